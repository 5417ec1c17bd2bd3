//! An assignment: a game, what must be written for it, and what each part is worth.

mod amounts;
mod file;
mod moves;
mod part;
mod ready;

use std::path::Path;

use dicerace_core::rules::{Game, Setting, Source};
use dicerace_shell::args::{GameArgs, rules_path, source};
use dicerace_shell::failure::Failure;
use dicerace_shell::progress::Progress;

pub(crate) use self::amounts::NamedAmount;
use self::file::{AssignmentFile, GameEntry};
pub(crate) use self::moves::{die_of, move_of, totals};
pub(crate) use self::part::{PartKind, PartSpec};
pub use self::ready::ready_file;
use crate::Language;

/// For a command whose game may be an assignment.
pub fn widen_help(arg: clap::Arg) -> clap::Arg {
    let help = "A built-in game's name, or the path of a rules file or an assignment file";
    if arg.get_id() == "game" { arg.help(help) } else { arg }
}

#[derive(Debug)]
pub struct Assignment {
    /// The one that the handout and the starter are for.
    pub(crate) language: Language,
    /// In the order of [`PartKind`].
    pub(crate) parts: Vec<PartSpec>,
    /// The numbers that must be constants, if that is asked for.
    pub(crate) amounts: Vec<NamedAmount>,
    /// Its file's name without the folders, and a text of that file which needs no other.
    pub(crate) file_name: String,
    pub(crate) text: String,
}

/// The game that the arguments name, and the assignment too if they name its file.
pub fn load(args: &GameArgs) -> Result<(Game, Option<Assignment>), Failure> {
    let named = source(&args.game)?;
    if !file::is_assignment(named.text()) {
        return Ok((Game::load_watched(named, &args.settings.set, &Progress::new())?, None));
    }
    let load_game = |rules, settings: &[Setting]| Ok(Game::load_watched(rules, settings, &Progress::new())?);
    let (game, assignment) = Assignment::read(&named, &args.game, &args.settings.set, source, load_game)?;
    Ok((game, Some(assignment)))
}

impl Assignment {
    /// Reads the file at `path`, with `overrides` on top of its own settings. `open` finds the game that it names.
    pub fn read(
        file: &Source,
        path: &Path,
        overrides: &[Setting],
        open: impl Fn(&Path) -> Result<Source, Failure>,
        load_game: impl Fn(Source, &[Setting]) -> Result<Game, Failure>,
    ) -> Result<(Game, Self), Failure> {
        let (written, mut faults) = AssignmentFile::read(file)?;
        let (rules, is_in_a_file) = match &written.game {
            GameEntry::Held(rules) => (rules.clone(), false),
            GameEntry::Named(name, span) => {
                let beside = path.with_file_name("").join(name);
                let named = if Source::built_in(name).is_some() && !beside.is_file() { name.into() } else { beside };
                match open(&named) {
                    Ok(rules) => (rules, rules_path(&named).is_some()),
                    Err(Failure::Refused(reason)) => {
                        let (message, help) = reason.split_once("\n  help: ").unwrap_or((&reason, ""));
                        faults.add(span, message, help);
                        return Err(faults.into_error().into());
                    }
                    Err(failure) => return Err(failure),
                }
            }
        };
        let is_kept = |own: &&Setting| overrides.iter().all(|other| other.name() != own.name());
        let settings: Vec<Setting> = written.settings.iter().filter(is_kept).chain(overrides).cloned().collect();
        let game = load_game(rules, &settings)?;
        let mut amounts = Vec::new();
        for (part, span) in &written.parts {
            let mut unfitness = moves::unfitness(part.kind, &game);
            if part.kind == PartKind::Constants && unfitness.is_none() {
                amounts = amounts::amounts(&game);
                unfitness = amounts.is_empty().then(|| "no constant changes its moves".to_owned());
            }
            if let Some(reason) = unfitness {
                faults.add(span, format!("`{}` cannot be asked of this game: {reason}", part.kind.key()), "");
            }
        }
        if !faults.is_empty() {
            return Err(faults.into_error().into());
        }
        let held = is_in_a_file.then(|| game.source().text());
        let assignment = Self {
            language: written.language,
            parts: written.parts.into_iter().map(|(part, _)| part).collect(),
            amounts,
            file_name: path.file_name().unwrap_or_default().to_string_lossy().into_owned(),
            text: ready::edited(file.text(), held, overrides)?,
        };
        Ok((game, assignment))
    }

    pub(crate) fn part(&self, kind: PartKind) -> Option<&PartSpec> {
        self.parts.iter().find(|part| part.kind == kind)
    }

    /// The marks of all its parts.
    pub(crate) fn total(&self) -> f64 {
        self.parts.iter().map(|part| part.marks).sum()
    }

    /// `roll` and `move`, as far as they are asked for.
    pub(crate) fn functions(&self) -> impl Iterator<Item = &PartSpec> {
        self.parts.iter().filter(|part| part.kind.is_function())
    }
}

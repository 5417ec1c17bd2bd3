//! Short runs of a whole program: whether it has the prescribed lines, and whether it relies on its functions.

use std::time::{Duration, Instant};

use dicerace_core::play::Generator;
use dicerace_core::rules::text::quoted;
use dicerace_core::rules::{Game, Line, Piece, Template, Watch};

use super::workshop::Built;
use crate::{Exit, Heard, Lines, Plan, Process, Ungraded, with_lines};

/// A program that plays by itself is stopped after so many lines.
const MAX_LINES: usize = 200;
const LINES_SHOWN: usize = 8;

/// The variables in which stubs find their results.
pub(super) const ROLL: &str = "DICERACE_ROLL";
pub(super) const MOVE: &str = "DICERACE_MOVE";

pub(super) struct Runs<'r> {
    pub game: &'r Game,
    pub built: &'r Built<'r>,
    pub plan: &'r Plan,
    pub watch: &'r dyn Watch,
}

impl Runs<'_> {
    /// What the program prints for these keys, always with the same random numbers.
    fn run(&self, keys: &[String], variables: &[(&str, i64)]) -> Result<Vec<String>, Ungraded> {
        let (mut process, mut random) = (self.built.start(variables)?, Generator::new(1));
        let (mut lines, mut printed, mut keys) = (Lines::default(), Vec::new(), self.plan.answers.iter().chain(keys));
        let deadline = Instant::now() + 2 * self.plan.timeout;
        while Instant::now() < deadline && printed.len() < MAX_LINES {
            self.watch.check("playing", None)?;
            match process.listen(Duration::from_millis(50)) {
                Some(Heard::Output(bytes)) => printed.extend(lines.feed(&bytes)),
                Some(Heard::Draws(draw)) => process.supply(random.below(draw.count.into()) as u32),
                Some(Heard::Waiting) => {
                    printed.extend(lines.take_partial());
                    let Some(key) = keys.next() else { break };
                    process.type_line(key);
                }
                Some(Heard::Ended(ending)) => match ending.exit {
                    Exit::Unstarted(reason) => return Err(Ungraded::Refused(reason)),
                    _ => break,
                },
                Some(Heard::Seeds) | None => {}
            }
        }
        printed.extend(lines.take_partial());
        printed.truncate(MAX_LINES);
        Ok(printed)
    }

    /// The first of the game's lines that a run of each action and then quitting does not print. Case, spacing and
    /// punctuation do not count.
    pub fn missing_line(&self) -> Result<Option<String>, Ungraded> {
        let (game, keys) = (self.game, &self.plan.keys);
        let typed: Vec<String> =
            game.action_ids().map(|action| keys.of(action)).chain([keys.quit().to_owned()]).collect();
        let printed = self.run(&typed, &[])?;
        let menu = [game.line(Line::Prompt), game.line(Line::MenuQuit)]
            .into_iter()
            .chain(game.action_ids().map(|id| game.menu_line(id)));
        let wanted = [game.line(Line::Position)]
            .into_iter()
            .chain(menu.filter(|_| game.has_choices()))
            .chain(game.action_ids().map(|action| game.move_line(action)))
            .chain([game.line(Line::Bye)]);
        // A line may be broken in two, or joined to the next.
        let all = letters(&printed.concat());
        let missing = wanted.into_iter().find(|template| {
            let mut rest = Some(all.as_str());
            for words in texts(template).map(letters).filter(|words| !words.is_empty()) {
                rest = rest.and_then(|rest| Some(rest.split_once(&words)?.1));
            }
            rest.is_none()
        });
        Ok(missing.map(|template| {
            let piece = |piece: &Piece| if let Piece::Text(text) = piece { text.to_string() } else { "…".to_owned() };
            let (line, typed) = (String::from_iter(template.pieces().iter().map(piece)), typed.join(", "));
            let did = if printed.is_empty() { "it printed nothing" } else { "it began" };
            let sentence = format!("with the keys {typed}, the program should print {}; {did}", quoted(&line));
            with_lines(&sentence, &printed[..printed.len().min(LINES_SHOWN)])
        }))
    }

    /// In a copy whose functions are stubs: the first action whose output is the same whatever the one of `variable`
    /// gives.
    pub fn action_without(&self, variable: &str) -> Result<Option<&str>, Ungraded> {
        let (game, start) = (self.game, self.game.board().start().number());
        for action in game.action_ids().filter(|&id| variable == MOVE || game.action(id).throws().len() > 1) {
            let keys = vec![self.plan.keys.of(action); 2];
            let run = |more: i64| {
                let results = [(ROLL, 1), (MOVE, start.max(0) + 8)];
                self.run(&keys, &results.map(|(name, result)| (name, result + more * i64::from(name == variable))))
            };
            if run(0)? == run(1)? {
                return Ok(Some(game.action(action).name()));
            }
        }
        Ok(None)
    }
}

fn texts(template: &Template) -> impl Iterator<Item = &str> {
    template.pieces().iter().filter_map(|piece| if let Piece::Text(text) = piece { Some(&**text) } else { None })
}

fn letters(text: &str) -> String {
    text.chars().filter(|letter| letter.is_alphabetic()).flat_map(char::to_lowercase).collect()
}

//! The part that is a whole program, and whether it relies on the functions.

use std::collections::BTreeSet;

use dicerace_core::rules::text::quoted;

use super::Grading;
use super::checks::{check, hidden, shared};
use super::dialogue::stub_variable;
use super::outline::Edits;
use super::search::{file_of, files_found};
use crate::assignment::{PartKind, PartSpec};
use crate::checks::MOVES_SEEN;
use crate::command::languages::{SourceFile, java, which_of};
use crate::command::sandbox::Executable;
use crate::language::snake_case;
use crate::report::Gap;
use crate::{Check, CheckStatus, Language, Report, Topic, Ungraded};

/// The share of a program's moves, where a function is marked for them and where none is.
const MOVES: [f64; 2] = [2.0, 12.0];
const DIALOGUE: f64 = 3.0;

impl Grading<'_> {
    pub(super) fn program(&mut self) -> Result<(), Ungraded> {
        let Some(part) = self.assignment.part(PartKind::Program) else { return Ok(()) };
        let mut candidates = self.project.programs(self.game);
        candidates.retain(|candidate| candidate.source.language == self.language);
        let programs: Vec<&SourceFile> = candidates.iter().map(|candidate| candidate.source).collect();
        if !part.owner.is_empty() && self.language != Language::C {
            file_of(&programs, part)?;
        } else if let [one, other, ..] = &candidates[..]
            && (one.has_main_name, one.clues) == (other.has_main_name, other.clues)
        {
            return Err(which_of(programs.into_iter()));
        }
        let is_named = |source: &&SourceFile| match self.language {
            _ if part.owner.is_empty() || self.project.is_compiled_only() => true,
            Language::Java => {
                java::main_class(source).is_some_and(|class| class.rsplit('.').next() == Some(&part.owner))
            }
            Language::Python | Language::JavaScript => snake_case(&source.stem()) == snake_case(&part.owner),
            Language::C | Language::Rust => true,
        };
        let named = programs.iter().copied().find(is_named);
        // One that is misnamed loses its marks, but can still show whether it uses the functions.
        let used = named.or(programs.first().copied()).map(|main| self.uses(main)).transpose()?.unwrap_or_default();
        let Some(main) = named else {
            let found = files_found(&programs, self.language == Language::Java);
            self.lacks(part, &if programs.is_empty() { "found no program".to_owned() } else { found });
            return Ok(());
        };
        match self.build(&main.path, None, &Edits::new())? {
            Ok(built) => self.play(part, &built, &used)?,
            Err(failure) => self.cannot_build(part, main, &failure),
        }
        Ok(())
    }

    /// Marks whether the program follows what each function gives, and gives those that it does.
    fn uses(&mut self, main: &SourceFile) -> Result<BTreeSet<PartKind>, Ungraded> {
        let (mut edits, mut stubbed, mut used) = (Edits::new(), BTreeSet::new(), BTreeSet::new());
        let Some(uses) = self.assignment.part(PartKind::Uses) else { return Ok(used) };
        for part in self.assignment.functions().filter(|part| !self.lost.contains(&part.kind)) {
            let Some(SourceFile { path, text, .. }) = file_of(&self.sources, part)? else { continue };
            let source = SourceFile::new(path, self.language, edits.get(path).unwrap_or(text).clone());
            let stub = |name: &String| source.with_stub(name, part.kind.parameters().len(), &stub_variable(part.kind));
            let Some(text) = [part.member.clone(), snake_case(&part.member)].iter().find_map(stub) else {
                let name = quoted(&part.member);
                let reason =
                    format!("cannot tell whether the program uses {name}, which is not written in the usual way");
                return Err(Ungraded::Refused(reason));
            };
            edits.insert(path.clone(), text);
            stubbed.insert(part.kind);
        }
        let copy = if stubbed.is_empty() { None } else { self.build(&main.path, None, &edits)?.ok() };
        let mut checks = Vec::new();
        for part in self.assignment.functions() {
            let (key, name) = (part.kind.key(), part.member_in(self.language));
            let judged = match &copy {
                _ if !stubbed.contains(&part.kind) => hidden(key, 1.0, "that function"),
                None => hidden(key, 1.0, "a program that compiles"),
                Some(copy) => {
                    let change = format!("in a copy where `{name}` gave another number");
                    let action = self.action_without(copy, part.kind)?.map(quoted);
                    let fault =
                        action.map(|action| format!("{change}, the program printed just the same for {action}"));
                    used.extend(fault.is_none().then_some(part.kind));
                    check(key, 1.0, "the program follows what it gives", fault)
                }
            };
            checks.push(Check { heading: name, ..judged });
        }
        self.mark(uses, checks);
        Ok(used)
    }

    fn play(&mut self, part: &PartSpec, built: &Executable<'_>, used: &BTreeSet<PartKind>) -> Result<(), Ungraded> {
        let (grader, is_prescribed) = (self.grader, self.grader.wording.is_prescribed);
        let missing_line = if is_prescribed { self.missing_line(built)? } else { None };
        let is_faulty = |kind| self.checks[&kind].iter().any(|check| check.status != CheckStatus::Passed);
        let faulty =
            self.assignment.functions().find(|function| used.contains(&function.kind) && is_faulty(function.kind));
        let cause = missing_line.as_ref().map(|_| "the dialogue".to_owned());
        let cause = cause.or(faulty.map(|function| format!("a right {}", function.title(self.language))));
        let played = match &grader.args.command[..] {
            [] => grader.play(built),
            command => grader.play(&self.work_dir.executable(command)),
        };
        let moves = MOVES[usize::from(self.assignment.part(PartKind::Move).is_none())];
        let mut checks = match (played, cause) {
            (Ok(report), _) => {
                let report = self.work_dir.sandbox.unless_refused(report)?;
                let checks =
                    shared(report.checks.iter().map(|check| self.settled(check, &report, used)).collect(), moves);
                self.played = Report { moves: self.played.moves + report.moves, ..report };
                if used.contains(&PartKind::Move) {
                    self.played.notes.retain(|note| !note.starts_with(MOVES_SEEN));
                }
                checks
            }
            // Its own fault has kept it from being understood.
            (Err(Ungraded::Unreadable(_) | Ungraded::Refused(_)), Some(cause)) => {
                vec![hidden("playing", 10.0 + moves, &cause)]
            }
            (Err(ungraded), _) => return Err(ungraded),
        };
        if is_prescribed {
            checks.insert(0, check("dialogue", DIALOGUE, "it has the prescribed lines", missing_line));
        }
        self.mark(part, checks);
        Ok(())
    }

    /// A check of play as it counts here. A fault that comes from a function is charged once, to that function, and
    /// where the dialogue is prescribed, other words excuse nothing.
    fn settled(&self, check: &Check, report: &Report, used: &BTreeSet<PartKind>) -> Check {
        let function =
            if matches!(check.topic, Topic::Range | Topic::Fairness) { PartKind::Roll } else { PartKind::Move };
        let has_same_fault =
            |own: &Check| own.status != CheckStatus::Passed && (function == PartKind::Roll || own.topic == check.topic);
        let is_inherited = used.contains(&function) && self.checks[&function].iter().any(has_same_fault);
        match check.gap {
            _ if is_inherited && check.status != CheckStatus::Passed => {
                let title = self.assignment.part(function).map(|part| part.title(self.language)).unwrap_or_default();
                let (summary, examples) = (format!("as in {title}, where it is marked"), Vec::new());
                Check { status: CheckStatus::Passed, gap: None, scored: true, summary, examples, ..check.clone() }
            }
            Some(Gap::Waived) if self.grader.wording.is_prescribed => {
                Check { gap: Some(Gap::Forfeit), scored: true, ..check.clone() }
            }
            // A program that cannot move has not earned the checks that it never came to fail.
            None if check.status == CheckStatus::Passed && report.credit() < 1.0 && !used.contains(&PartKind::Move) => {
                let summary = "hidden by the fault in ordinary moves".to_owned();
                Check { status: CheckStatus::Undecided, gap: Some(Gap::Forfeit), summary, ..check.clone() }
            }
            _ => check.clone(),
        }
    }
}

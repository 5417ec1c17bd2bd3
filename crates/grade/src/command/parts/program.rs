//! The part that is a whole program, and whether it relies on the functions.

use dicerace_core::rules::text::quoted;

use super::Grading;
use super::dialogue::{MOVE, ROLL, Runs};
use super::search::{files_found, home_of};
use super::workshop::{Built, Workshop};
use crate::assignment::{Kind, Part};
use crate::checks::MOVES_SEEN;
use crate::command::confinement::unless_confined;
use crate::command::languages::SourceFile;
use crate::command::submission::which_of;
use crate::language::snake_case;
use crate::report::Gap;
use crate::{Check, Language, Report, Status, Topic, Ungraded};

/// The share of a program's moves, where a function is marked for them and where none is.
const MOVES: [f64; 2] = [2.0, 12.0];
const DIALOGUE: f64 = 3.0;

impl<'g> Grading<'g> {
    pub(super) fn program(&mut self) -> Result<(), Ungraded> {
        let Some(part) = self.assignment.part(Kind::Program) else { return Ok(()) };
        let mut candidates = self.project.programs(self.coverage.game);
        candidates.retain(|candidate| candidate.source.language == self.language);
        let programs: Vec<&SourceFile> = candidates.iter().map(|candidate| candidate.source).collect();
        if !part.owner.is_empty() && self.language != Language::C {
            home_of(&programs, part)?;
        } else if let [one, other, ..] = &candidates[..]
            && (one.has_main_name, one.clues) == (other.has_main_name, other.clues)
        {
            return Err(which_of(programs.into_iter()));
        }
        let is_named = |source: &&SourceFile| match self.language {
            _ if part.owner.is_empty() || self.project.is_compiled_only() => true,
            Language::Java => source.main_class().is_some_and(|class| class.rsplit('.').next() == Some(&part.owner)),
            Language::Python | Language::JavaScript => snake_case(&source.stem()) == snake_case(&part.owner),
            Language::C | Language::Rust => true,
        };
        let named = programs.iter().copied().find(is_named);
        // One that is misnamed loses its marks, but can still show whether it uses the functions.
        if let Some(main) = named.or(programs.first().copied()) {
            self.uses(main)?;
        }
        let Some(main) = named else {
            let found = files_found(&programs, self.language == Language::Java);
            self.lacks(part, &if programs.is_empty() { "found no program".to_owned() } else { found });
            return Ok(());
        };
        match self.workshop.program(&main.path, &[])? {
            Ok(built) => self.play(part, &built)?,
            Err(failure) => self.cannot_build(part, main, &failure),
        }
        Ok(())
    }

    fn runs<'r>(&'r self, built: &'r Built<'r>) -> Runs<'r> {
        Runs { game: self.coverage.game, built, plan: &self.grader.plan, watch: self.workshop.watch }
    }

    fn uses(&mut self, main: &SourceFile) -> Result<(), Ungraded> {
        let Some(scheme) = self.assignment.part(Kind::Uses).map(|part| self.scheme(part)) else { return Ok(()) };
        let mut checks = Vec::new();
        let (mut edits, mut stubbed): (Vec<(_, String)>, Vec<(&Part, &str)>) = (Vec::new(), Vec::new());
        for part in self.assignment.functions() {
            let is_found = self.checks[&part.kind].iter().all(|check| check.name != part.kind.key());
            let Some(home) = home_of(&self.sources, part)?.filter(|_| is_found) else {
                checks.push(self.uses_check(part, scheme.hidden("", 1.0, "that function")));
                continue;
            };
            let variable = if part.kind == Kind::Roll { ROLL } else { MOVE };
            let earlier = edits.iter().position(|(path, _)| *path == home.path).map(|place| edits.remove(place).1);
            let home = SourceFile::new(&home.path, home.language, earlier.unwrap_or_else(|| home.text.clone()));
            let stub = |name: &String| home.with_stub(name, part.kind.parameters().len(), variable);
            edits.push([part.member.clone(), snake_case(&part.member)].iter().find_map(stub).ok_or_else(|| {
                Ungraded::Refused(format!(
                    "cannot tell whether the program uses {}, which is not written in the usual way",
                    quoted(&part.member)
                ))
            })?);
            stubbed.push((part, variable));
        }
        let built = if stubbed.is_empty() { None } else { self.workshop.program(&main.path, &edits)?.ok() };
        for (part, variable) in stubbed {
            let check = match &built {
                None => scheme.hidden("", 1.0, "a program that compiles"),
                Some(built) => {
                    let fault = self.runs(built).action_without(variable)?.map(|action| {
                        let name = part.member_in(self.language);
                        format!(
                            "in a copy where `{name}` gave another number, the program printed just the same for {}",
                            quoted(action)
                        )
                    });
                    scheme.check("", 1.0, "the program follows what it gives", fault)
                }
            };
            checks.push(self.uses_check(part, check));
        }
        checks.sort_by(|one, other| other.name.cmp(&one.name));
        self.checks.insert(Kind::Uses, scheme.marked(checks));
        Ok(())
    }

    fn uses_check(&self, function: &Part, check: Check) -> Check {
        Check { name: function.kind.key().to_owned(), heading: function.member_in(self.language), ..check }
    }

    fn play(&mut self, part: &'g Part, built: &Built<'g>) -> Result<(), Ungraded> {
        let (scheme, is_prescribed) = (self.scheme(part), self.grader.wording.is_prescribed);
        let missing_line = if is_prescribed { self.runs(built).missing_line()? } else { None };
        let faulty =
            self.assignment.functions().find(|function| !self.has_passed(function.kind) && self.is_used(function.kind));
        let cause = missing_line.as_ref().map(|_| "the dialogue".to_owned());
        let cause = cause.or(faulty.map(|function| format!("a right {}", function.title(self.language))));
        let Workshop { args, work_dir, watch } = self.workshop;
        let played = match args.command.is_empty() {
            true => self.grader.program(&built.command, &built.work_dir, watch),
            false => self.grader.program(&args.command, work_dir, watch),
        };
        let moves = MOVES[usize::from(self.assignment.part(Kind::Move).is_none())];
        let mut checks = match (played, cause) {
            (Ok(report), _) => {
                let report = unless_confined(built.work_dir.confinement, report)?;
                let checks =
                    scheme.shared(report.checks.iter().map(|check| self.settled(check, &report)).collect(), moves);
                self.played = Report { moves: self.played.moves + report.moves, ..report };
                if self.is_used(Kind::Move) {
                    self.played.notes.retain(|note| !note.starts_with(MOVES_SEEN));
                }
                checks
            }
            // Its own fault has kept it from being understood.
            (Err(Ungraded::Unreadable(_) | Ungraded::Refused(_)), Some(cause)) => {
                vec![scheme.hidden("playing", 10.0 + moves, &cause)]
            }
            (Err(ungraded), _) => return Err(ungraded),
        };
        if is_prescribed {
            checks.insert(0, scheme.check("dialogue", DIALOGUE, "it has the prescribed lines", missing_line));
        }
        self.checks.insert(part.kind, scheme.marked(checks));
        Ok(())
    }

    fn is_used(&self, function: Kind) -> bool {
        let name = format!("{}: {}", Kind::Uses.key(), function.key());
        self.checks
            .get(&Kind::Uses)
            .into_iter()
            .flatten()
            .any(|check| check.name == name && check.status == Status::Passed)
    }

    /// A check of play as it counts here. A fault that comes from a function is charged once, to that function, and
    /// where the dialogue is prescribed, other words excuse nothing.
    fn settled(&self, check: &Check, report: &Report) -> Check {
        let function = if matches!(check.topic, Topic::Range | Topic::Fairness) { Kind::Roll } else { Kind::Move };
        let has_same_fault =
            |own: &Check| own.status != Status::Passed && (function == Kind::Roll || own.topic == check.topic);
        let is_inherited = self.is_used(function) && self.checks[&function].iter().any(has_same_fault);
        match check.gap {
            _ if is_inherited && check.status != Status::Passed => {
                let title = self.assignment.part(function).map(|part| part.title(self.language)).unwrap_or_default();
                let summary = format!("as in {title}, where it is marked");
                Check {
                    status: Status::Passed,
                    gap: None,
                    scored: true,
                    summary,
                    examples: Vec::new(),
                    ..check.clone()
                }
            }
            Some(Gap::Waived) if self.grader.wording.is_prescribed => {
                Check { gap: Some(Gap::Forfeit), scored: true, ..check.clone() }
            }
            // A program that cannot move has not earned the checks that it never came to fail.
            None if check.status == Status::Passed && report.credit() < 1.0 && !self.is_used(Kind::Move) => {
                let summary = "hidden by the fault in ordinary moves".to_owned();
                Check { status: Status::Undecided, gap: Some(Gap::Forfeit), summary, ..check.clone() }
            }
            _ => check.clone(),
        }
    }
}

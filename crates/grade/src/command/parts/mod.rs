//! Grading a submission by an assignment's parts: each is found, called with chosen dice, and given its own marks.

mod caller;
mod checks;
mod class;
mod constants;
mod dialogue;
mod die;
mod drivers;
mod functions;
mod methods;
mod moves;
mod object;
mod outline;
mod program;
mod search;
mod tour;

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::{fs, io};

use dicerace_core::rules::Game;

use self::caller::{Caller, Member};
use self::checks::{check, hidden};
use self::drivers::Driver;
use self::outline::Edits;
use self::search::{member_for, members_found};
use super::files::unpack::{self, SubmissionPart};
use super::grader::Grader;
use super::languages::{Project, SourceFile};
use super::sandbox::build::{self, Compiled};
use super::sandbox::{Executable, WorkDir};
use crate::assignment::{Assignment, PartKind, PartSpec};
use crate::handout::part_requirement;
use crate::{Check, CheckStatus, Language, Report, Topic, Ungraded};

/// One submission, and what has been found of it so far.
struct Grading<'g> {
    assignment: &'g Assignment,
    game: &'g Game,
    grader: &'g Grader<'g>,
    work_dir: &'g WorkDir<'g>,
    project: &'g Project,
    language: Language,
    /// Those in its language.
    sources: Vec<&'g SourceFile>,
    checks: BTreeMap<PartKind, Vec<Check>>,
    /// The report's other fields.
    played: Report,
    /// The parts that are missing, cannot be run, or break down at once.
    lost: BTreeSet<PartKind>,
    /// Whether some part is missing or misnamed, which may keep others from compiling.
    lacks_a_part: bool,
    /// The first failure to build or load something, with what may make that this machine's fault.
    unbuilt: Option<(String, Option<String>)>,
}

pub(super) fn grade(assignment: &Assignment, grader: &Grader<'_>, work_dir: &WorkDir<'_>) -> Result<Report, Ungraded> {
    let project = Project::of_submission(&work_dir.root)?;
    let language = project.language(assignment.language).ok_or_else(|| Ungraded::Refused(project.why_no_program()))?;
    let is_callable = |part: &PartSpec| match part.kind {
        PartKind::Program => true,
        kind if kind == PartKind::Class || kind.is_method() => language.has_classes(),
        _ => language != Language::Rust,
    };
    if project.is_compiled_only() && assignment.parts.iter().any(|part| part.kind != PartKind::Program) {
        return Err(Ungraded::Refused("its jar has no source files, and the assignment's parts need them".to_owned()));
    } else if !assignment.parts.iter().all(is_callable) {
        return Err(Ungraded::Refused(format!("this assignment's parts cannot be called in {}", language.name())));
    }
    let mut grading = Grading {
        assignment,
        game: grader.coverage.game,
        grader,
        work_dir,
        project: &project,
        language,
        sources: project.sources_in(language),
        checks: BTreeMap::new(),
        played: Report::default(),
        lost: BTreeSet::new(),
        lacks_a_part: false,
        unbuilt: None,
    };
    grading.functions()?;
    grading.class()?;
    grading.program()?;
    grading.report()
}

impl<'g> Grading<'g> {
    /// Builds the program that starts at `main`, in a copy with these edits. `module` is one that `main` loads by name.
    fn build(&self, main: &Path, module: Option<&Path>, edits: &Edits) -> Compiled<Executable<'g>> {
        let refusal = |error: io::Error| Ungraded::Refused(format!("cannot build it: {error}"));
        let copy = unpack::gather(&[SubmissionPart::whole(&self.work_dir.root)]).map_err(Ungraded::Refused)?;
        edits.iter().try_for_each(|(path, text)| fs::write(copy.path().join(path), text)).map_err(refusal)?;
        let project = Project::read(copy.path()).map_err(refusal)?;
        let source = |path| project.source(path).ok_or_else(|| refusal(io::ErrorKind::FileTooLarge.into()));
        if let Some(module) = module {
            project.recipe(source(module)?).map_err(refusal)?;
        }
        build::program(&project, source(main)?, &WorkDir::of_copy(copy, self.work_dir.sandbox, self.work_dir.watch))
    }

    fn build_driver(&self, driver: &Driver<'_>, mut edits: Edits) -> Compiled<Caller<'g>> {
        edits.insert(driver.path.clone(), driver.text.clone());
        let module = (self.language == Language::JavaScript).then_some(&*driver.source.path);
        Ok(self.build(&driver.path, module, &edits)?.map(|built| Caller::new(built, self.grader.args.timeout)))
    }

    /// A running driver and what it can call, or else the `parts` are lost.
    fn open(
        &mut self,
        driver: &Driver<'_>,
        parts: &[&PartSpec],
    ) -> Result<Option<(Caller<'g>, Vec<Member>)>, Ungraded> {
        let failure = match self.build_driver(driver, Edits::new())? {
            Ok(mut caller) => match caller.members() {
                Ok(members) => return Ok(Some((caller, members))),
                Err(breakdown) => caller.check().map(|()| breakdown.of("loading it").words)?,
            },
            Err(failure) => failure,
        };
        parts.iter().for_each(|part| self.cannot_build(part, driver.source, &failure));
        Ok(None)
    }

    /// The name of the member that is just what a part asks for, or else the part is lost.
    fn require<'m>(&mut self, members: &'m [Member], part: &PartSpec) -> Option<&'m str> {
        let member = member_for(members, part, self.language);
        if member.is_none() {
            self.lacks(part, &members_found(members, part));
        }
        Some(&member?.name)
    }

    /// Files a part's checks under its name, and turns their shares into its marks.
    fn mark(&mut self, part: &PartSpec, mut checks: Vec<Check>) {
        let whole: f64 = checks.iter().filter(|check| check.scored).map(|check| check.weight).sum();
        let (key, title) = (part.kind.key(), part.title(self.language));
        for check in &mut checks {
            (check.name, check.heading) = match check.name.is_empty() {
                true => (key.to_owned(), title.clone()),
                false => (format!("{key}: {}", check.name), format!("{title}: {}", check.heading)),
            };
            check.weight *= part.marks / whole.max(f64::MIN_POSITIVE);
            check.scored &= part.marks > 0.0;
            if check.topic == Topic::Part {
                check.requirement = part_requirement(self.game, self.assignment, part, self.language);
            }
        }
        self.checks.insert(part.kind, checks);
    }

    fn lose(&mut self, part: &PartSpec, summary: &str, finding: String) {
        self.lost.insert(part.kind);
        self.mark(part, vec![Check { summary: summary.to_owned(), ..check("", 1.0, "", Some(finding)) }]);
    }

    /// Loses a part because what was `found` is not what was asked for.
    fn lacks(&mut self, part: &PartSpec, found: &str) {
        self.lacks_a_part = true;
        self.lose(part, "not found", format!("looked for {}; {found}", part.described(self.language)));
    }

    /// Loses a part whose file does not compile, or cannot be loaded.
    fn cannot_build(&mut self, part: &PartSpec, source: &SourceFile, failure: &str) {
        let finding = format!("{} cannot be used: {failure}", source.shown());
        self.lose(part, "it cannot be run", finding.clone());
        self.unbuilt.get_or_insert((finding, source.toolchain_warning()));
    }

    fn report(mut self) -> Result<Report, Ungraded> {
        let earns_nothing = self.checks.values().flatten().all(|check| check.status != CheckStatus::Passed);
        match self.unbuilt.take() {
            Some((finding, Some(warning))) if !self.lacks_a_part || earns_nothing => {
                return Err(Ungraded::Refused(format!("{finding}\n  {warning}")));
            }
            Some((finding, _)) if earns_nothing => return Err(Ungraded::Refused(finding)),
            _ => {}
        }
        for part in &self.assignment.parts {
            if !self.checks.contains_key(&part.kind) {
                self.mark(part, vec![hidden("", 1.0, "the parts that it needs")]);
            }
        }
        let Report { moves, mut notes, reading, .. } = self.played;
        if self.language != self.assignment.language {
            let (own, asked) = (self.language.name(), self.assignment.language.name());
            notes.push(format!("It is written in {own}, and the assignment is set in {asked}."));
        }
        let checks = self.checks.into_values().flatten().collect();
        Ok(Report { reading, ..Report::new(self.game, moves, checks, notes, false) })
    }
}

//! Grading a submission by an assignment's parts: each is found, called with chosen dice, and given its own marks.

mod caller;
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
mod scheme;
mod search;
mod tour;
mod workshop;

use std::collections::BTreeMap;

use dicerace_core::rules::Watch;

use self::caller::{Caller, Member};
use self::scheme::Scheme;
use self::workshop::Workshop;
use super::grader::Grader;
use super::invocation::WorkDir;
use super::languages::{Project, SourceFile};
use crate::assignment::{Assignment, Kind, Part};
use crate::{Check, Coverage, Language, Report, Status, Ungraded};

/// One submission, and what has been found of it so far.
struct Grading<'g> {
    assignment: &'g Assignment,
    coverage: &'g Coverage<'g>,
    grader: &'g Grader<'g>,
    workshop: Workshop<'g>,
    project: &'g Project,
    language: Language,
    /// Those in its language.
    sources: Vec<&'g SourceFile>,
    checks: BTreeMap<Kind, Vec<Check>>,
    /// The report's other fields.
    played: Report,
    /// Whether some part is missing or misnamed, which may keep others from compiling.
    lacks_a_part: bool,
    /// The first failure to build or load something, with what may make that this machine's fault.
    unbuilt: Option<(String, Option<String>)>,
}

pub(super) fn grade(
    assignment: &Assignment,
    grader: &Grader<'_>,
    work_dir: &WorkDir<'_>,
    watch: &dyn Watch,
) -> Result<Report, Ungraded> {
    let project =
        Project::read(&work_dir.root).map_err(|error| Ungraded::Refused(format!("cannot read it: {error}")))?;
    let language = project.language(assignment.language).ok_or_else(|| Ungraded::Refused(project.why_no_program()))?;
    let is_callable = |part: &Part| match part.kind {
        Kind::Program => true,
        kind if kind == Kind::Class || kind.is_method() => language.has_classes(),
        _ => language != Language::Rust,
    };
    if project.is_compiled_only() && assignment.parts.iter().any(|part| part.kind != Kind::Program) {
        return Err(Ungraded::Refused("its jar has no source files, and the assignment's parts need them".to_owned()));
    } else if !assignment.parts.iter().all(is_callable) {
        return Err(Ungraded::Refused(format!("this assignment's parts cannot be called in {}", language.name())));
    }
    let mut grading = Grading {
        assignment,
        coverage: grader.coverage,
        grader,
        workshop: Workshop { args: grader.args, work_dir, watch },
        project: &project,
        language,
        sources: project.sources_in(language),
        checks: BTreeMap::new(),
        played: Report::default(),
        lacks_a_part: false,
        unbuilt: None,
    };
    grading.functions()?;
    grading.class()?;
    grading.program()?;
    grading.report()
}

impl<'g> Grading<'g> {
    fn scheme(&self, part: &'g Part) -> Scheme<'g> {
        Scheme { game: self.coverage.game, part, language: self.language }
    }

    fn lacks(&mut self, part: &'g Part, found: &str) {
        self.lacks_a_part = true;
        self.checks.insert(part.kind, self.scheme(part).missing(found));
    }

    /// Loses a part whose file does not compile, or cannot be loaded.
    fn cannot_build(&mut self, part: &'g Part, source: &SourceFile, failure: &str) {
        let finding = format!("{} cannot be used: {failure}", source.shown());
        self.checks.insert(part.kind, self.scheme(part).lost("it cannot be run", finding.clone()));
        self.unbuilt.get_or_insert((finding, source.toolchain_warning()));
    }

    /// A driver and what it can call, or else the `parts` are lost.
    fn open(
        &mut self,
        built: Result<Caller<'g>, String>,
        source: &SourceFile,
        parts: &[&'g Part],
    ) -> Result<Option<(Caller<'g>, Vec<Member>)>, Ungraded> {
        let failure = match built {
            Ok(mut caller) => match caller.members()? {
                Ok(members) => return Ok(Some((caller, members))),
                Err(breakdown) => format!("loading it {}", breakdown.words),
            },
            Err(failure) => failure,
        };
        parts.iter().for_each(|part| self.cannot_build(part, source, &failure));
        Ok(None)
    }

    fn has_passed(&self, kind: Kind) -> bool {
        self.checks.get(&kind).is_some_and(|checks| checks.iter().all(|check| check.status == Status::Passed))
    }

    fn report(mut self) -> Result<Report, Ungraded> {
        let earns_nothing = self.checks.values().flatten().all(|check| check.status != Status::Passed);
        match self.unbuilt {
            Some((finding, Some(warning))) if !self.lacks_a_part || earns_nothing => {
                return Err(Ungraded::Refused(format!("{finding}\n  {warning}")));
            }
            Some((finding, _)) if earns_nothing => return Err(Ungraded::Refused(finding)),
            _ => {}
        }
        for part in &self.assignment.parts {
            let scheme = self.scheme(part);
            let hidden = || scheme.marked(vec![scheme.hidden("", 1.0, "the parts that it needs")]);
            self.checks.entry(part.kind).or_insert_with(hidden);
        }
        let Report { moves, mut notes, reading, .. } = self.played;
        if self.language != self.assignment.language {
            let (own, asked) = (self.language.name(), self.assignment.language.name());
            notes.push(format!("It is written in {own}, and the assignment is set in {asked}."));
        }
        let checks = self.checks.into_values().flatten().collect();
        Ok(Report { reading, ..Report::new(self.coverage.game, moves, checks, notes, false) })
    }
}

//! Reading another kind of TOML file, whose faults are to be told as a rules file's are.

use std::ops::Range;

use toml::de::DeTable;

use super::syntax;
use crate::rules::fault::{Problem, Problems, RulesError};
use crate::rules::source::Source;

/// The faults found so far in one file.
pub struct Faults<'s> {
    source: &'s Source,
    problems: Problems,
}

impl<'s> Faults<'s> {
    /// The file's tables, or else its faults of syntax.
    pub fn parse(source: &'s Source) -> Result<(DeTable<'s>, Self), RulesError> {
        let mut problems = Problems::default();
        match syntax::parse(source.text(), &mut problems) {
            Some(document) if problems.is_empty() => Ok((document.table, Self { source, problems })),
            _ => Err(problems.into_error(source)),
        }
    }

    /// `help` is empty where there is no likely fix.
    pub fn add(&mut self, span: &Range<usize>, message: impl Into<String>, help: impl Into<String>) {
        let help = Some(help.into()).filter(|help| !help.is_empty());
        self.problems.add(Problem { help, ..Problem::at(span, message) });
    }

    pub fn is_empty(&self) -> bool {
        self.problems.is_empty()
    }

    pub fn into_error(self) -> RulesError {
        self.problems.into_error(self.source)
    }
}

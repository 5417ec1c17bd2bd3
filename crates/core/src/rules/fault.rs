//! What is wrong with a rules file, and where.

use std::fmt;

use serde::Serialize;
use unicode_width::UnicodeWidthStr;

use super::text::{grouped, printable, quoted};
use super::{Source, Span};

/// A place in a rules file. It displays as the file, the line and a caret beneath.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Place {
    file: String,
    line: usize,
    column: usize,
    /// Characters marked, on this line.
    length: usize,
    #[serde(skip)]
    excerpt: String,
    #[serde(skip)]
    carets: String,
}

impl Place {
    /// Characters shown on each side of the mark, and within it, so that a huge line stays readable.
    const CONTEXT: usize = 48;

    #[doc(hidden)]
    pub fn new(source: &Source, span: &Span) -> Self {
        let text = source.text();
        let boundary = |at: usize| (0..=at.min(text.len())).rev().find(|&at| text.is_char_boundary(at)).unwrap_or(0);
        let start = boundary(span.start);
        let line_start = text[..start].rfind('\n').map_or(0, |at| at + 1);
        let line_end = text[start..].find('\n').map_or(text.len(), |at| start + at);
        let end = boundary(span.end).clamp(start, line_end);

        let column = text[line_start..start].chars().count();
        let hidden = column.saturating_sub(Self::CONTEXT);
        let before: String = "…".chars().take(hidden).chain(text[line_start..start].chars().skip(hidden)).collect();
        let marked: String = text[start..end].chars().take(Self::CONTEXT).collect();
        let mut rest = text[start + marked.len()..line_end].chars();
        let mut after: String = rest.by_ref().take(Self::CONTEXT).collect();
        after.extend(rest.next().map(|_| '…'));

        let (before, marked) = (printable(&before), printable(&marked));
        Self {
            file: source.name().to_owned(),
            line: text[..start].bytes().filter(|&byte| byte == b'\n').count() + 1,
            column: column + 1,
            length: text[start..end].chars().count(),
            carets: " ".repeat(before.width()) + &"^".repeat(marked.width().max(1)),
            excerpt: before + &marked + &printable(&after),
        }
    }

    /// The line, counted from 1.
    pub fn line(&self) -> usize {
        self.line
    }

    /// The column in characters, counted from 1.
    pub fn column(&self) -> usize {
        self.column
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { file, line, column, excerpt, carets, .. } = self;
        let margin = " ".repeat(line.to_string().len());
        write!(f, "{margin}--> {file}:{line}:{column}\n{line} | {excerpt}\n{margin} | {carets}")
    }
}

/// One thing wrong with a rules file or a setting.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Fault {
    message: String,
    help: Option<String>,
    place: Option<Place>,
}

impl Fault {
    /// The cause.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// The likely fix, where there is one.
    pub fn help(&self) -> Option<&str> {
        self.help.as_deref()
    }

    /// Where it is, unless it concerns a setting or the file as a whole.
    pub fn place(&self) -> Option<&Place> {
        self.place.as_ref()
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "error: {}", self.message)?;
        if let Some(place) = &self.place {
            write!(f, "\n{place}")?;
        }
        if let Some(help) = &self.help {
            write!(f, "\n  help: {help}")?;
        }
        Ok(())
    }
}

/// Every fault that keeps a rules file from loading, in the order of the file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RulesError {
    faults: Vec<Fault>,
    unlisted: usize,
}

impl RulesError {
    /// The faults; at most the first hundred.
    pub fn faults(&self) -> &[Fault] {
        &self.faults
    }
}

impl fmt::Display for RulesError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, fault) in self.faults.iter().enumerate() {
            write!(f, "{}{fault}", if index > 0 { "\n\n" } else { "" })?;
        }
        if self.unlisted > 0 {
            write!(f, "\n\nand {} more", grouped(self.unlisted as u64))?;
        }
        Ok(())
    }
}

impl std::error::Error for RulesError {}

/// A fault whose span has not yet been turned into a line and column.
#[derive(Debug)]
pub(crate) struct Problem {
    pub span: Option<Span>,
    pub message: String,
    pub help: Option<String>,
    /// What `help` says to write, where that is a guess at what was meant.
    pub fix: Option<Box<LineFix>>,
}

/// A line of the file, and a text to put in its place.
#[derive(Debug)]
pub(crate) struct LineFix {
    pub line: Span,
    pub text: String,
}

impl Problem {
    pub fn at(span: &Span, message: impl Into<String>) -> Self {
        Self { span: Some(span.clone()), ..Self::unplaced(message) }
    }

    /// For a value that a setting may have given. Its span is then empty, and there is nothing to point at.
    pub fn at_or_set(span: &Span, message: impl Into<String>) -> Self {
        if span.is_empty() { Self::unplaced(message) } else { Self::at(span, message) }
    }

    pub fn unplaced(message: impl Into<String>) -> Self {
        Self { span: None, message: message.into(), help: None, fix: None }
    }

    pub fn help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }

    /// Suggests writing `text` in place of a line.
    pub fn with_fix(self, line: &Span, text: String) -> Self {
        let help = Some(format!("write {}", quoted(&text)));
        Self { help, fix: Some(Box::new(LineFix { line: line.clone(), text })), ..self }
    }
}

/// The problems found so far, so that one run reports them all.
#[derive(Debug, Default)]
pub(crate) struct Problems {
    listed: Vec<Problem>,
    unlisted: usize,
}

impl Problems {
    const MAX_LISTED: usize = 100;

    pub fn add(&mut self, problem: Problem) {
        if self.is_full() {
            self.unlisted += 1;
        } else {
            self.listed.push(problem);
        }
    }

    /// Adds a problem at `span`. `help` is empty where there is no likely fix.
    pub fn report(&mut self, span: &Span, message: impl Into<String>, help: impl Into<String>) {
        let help = Some(help.into()).filter(|help| !help.is_empty());
        self.add(Problem { help, ..Problem::at(span, message) });
    }

    /// The value, or `None` once its problem is noted.
    pub fn note<T>(&mut self, result: Result<T, Problem>) -> Option<T> {
        result.map_err(|problem| self.add(problem)).ok()
    }

    pub fn is_empty(&self) -> bool {
        self.listed.is_empty()
    }

    pub fn is_full(&self) -> bool {
        self.listed.len() >= Self::MAX_LISTED
    }

    pub fn first_in(self, line: Span) -> Option<Problem> {
        let is_within = |span: &Span| (line.start..=line.end).contains(&span.start) && *span != (0..0);
        self.listed.into_iter().find(|problem| problem.span.as_ref().is_some_and(is_within))
    }

    /// Where a suggested line would have a fault of its own, the help tells that fault instead.
    pub fn check_fixes(&mut self, fault_after: impl Fn(&LineFix) -> Option<Problem>) {
        for problem in &mut self.listed {
            if let Some(Problem { message, help, fix, .. }) = problem.fix.as_deref().and_then(&fault_after) {
                let help = help.filter(|_| fix.is_none()).map_or(String::new(), |help| format!("; {help}"));
                problem.help = Some(format!("with that mended, {message}{help}"));
            }
        }
    }

    pub fn into_error(mut self, source: &Source) -> RulesError {
        self.listed.sort_by_key(|problem| problem.span.as_ref().map(|span| span.start));
        let place = |Problem { span, message, help, .. }| Fault {
            message: printable(&message),
            help: help.map(|help| printable(&help)),
            place: span.map(|span| Place::new(source, &span)),
        };
        RulesError { faults: self.listed.into_iter().map(place).collect(), unlisted: self.unlisted }
    }
}

impl From<Problem> for Problems {
    fn from(problem: Problem) -> Self {
        Self { listed: vec![problem], unlisted: 0 }
    }
}

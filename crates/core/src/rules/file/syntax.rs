//! Parsing TOML, with messages for the mistakes that people make when they type it.

use toml::de::DeTable;

use super::bad_line::{explain_line, jump_with_arrow};
use super::brackets::{in_list, too_deep, unclosed_triple_quotes, unquoted_characters};
use crate::rules::text::quoted;
use crate::rules::{Problem, Problems, RulesError, Source, Span};

const MAX_RECOVERED_BYTES: usize = 1 << 20;

pub(super) struct Document<'a> {
    pub table: DeTable<'a>,
    /// The lines whose value could not be parsed.
    pub broken: Vec<Span>,
}

/// The document, unless a fault of syntax leaves its shape in doubt.
pub(super) fn parse<'a>(text: &'a str, problems: &mut Problems) -> Option<Document<'a>> {
    // Recovering from millions of errors takes gigabytes, so a huge file is only told its first.
    let (table, mut errors) = if text.len() > MAX_RECOVERED_BYTES {
        DeTable::parse(text).map_or_else(|error| (None, vec![error]), |table| (Some(table), Vec::new()))
    } else {
        let (table, errors) = DeTable::parse_recoverable(text);
        (Some(table), errors)
    };
    errors.sort_by_key(|error| error.span().map(|span| span.start));
    let (mut broken, mut shape_is_sound) = (Vec::<Span>::new(), true);
    for error in errors {
        let span = error.span().filter(|span| text.is_char_boundary(span.start)).unwrap_or(0..0);
        if problems.is_full() {
            return None;
        }
        // One slip often gives several errors along its line.
        if broken.last().is_some_and(|line| span.start <= line.end) {
            continue;
        }
        let start = text[..span.start].rfind('\n').map_or(0, |at| at + 1);
        let line = start..text[start..].find('\n').map_or(text.len(), |at| start + at);
        let bare = String::from_iter(unquoted_characters(&text[line.clone()]).map(|(_, character)| character));
        let unclosed = || unclosed_triple_quotes(text, &span);
        let in_brackets = || too_deep(text, &span).or_else(|| in_list(text, &span));
        if let Some(problem) = jump_with_arrow(&bare, &line).or_else(unclosed).or_else(in_brackets) {
            // The parser has lost its place, so later errors may be none.
            problems.add(problem);
            return None;
        }
        let slip = explain_line(text, &line);
        shape_is_sound &= slip.is_some() && text[line.clone()].contains('=');
        let unexplained = || Problem::at(&span, format!("this is not valid TOML: {}", error.message()));
        problems.add(slip.or_else(|| repeated_key(text, &span)).unwrap_or_else(unexplained));
        broken.push(line);
    }
    table.filter(|_| shape_is_sound).map(|table| Document { table: table.into_inner(), broken })
}

/// An error on a key that also stands earlier in the file.
fn repeated_key(text: &str, span: &Span) -> Option<Problem> {
    let key = text.get(span.clone()).filter(|key| !key.is_empty())?;
    let is_key_at = |at: usize| {
        text[..at].trim_end_matches([' ', '\t']).chars().next_back().is_none_or(|before| "\n[{,.".contains(before))
            && text[at + key.len()..].trim_start_matches([' ', '\t']).starts_with(['=', ']', '.'])
    };
    let is_repeated = is_key_at(span.start) && text[..span.start].match_indices(key).any(|(at, _)| is_key_at(at));
    is_repeated.then(|| {
        Problem::at(span, format!("{} is given twice", quoted(key)))
            .help("each key may be given once; every rule begins with its own `[[rules]]` line, in double brackets")
    })
}

/// The faults found so far in another kind of TOML file, which are told as a rules file's are.
pub struct Faults<'s> {
    source: &'s Source,
    problems: Problems,
}

impl<'s> Faults<'s> {
    /// The file's tables, or else its faults of syntax.
    pub fn parse(source: &'s Source) -> Result<(DeTable<'s>, Self), RulesError> {
        let mut problems = Problems::default();
        match parse(source.text(), &mut problems) {
            Some(document) if problems.is_empty() => Ok((document.table, Self { source, problems })),
            _ => Err(problems.into_error(source)),
        }
    }

    /// `help` is empty where there is no likely fix.
    pub fn add(&mut self, span: &Span, message: impl Into<String>, help: impl Into<String>) {
        self.problems.report(span, message, help);
    }

    pub fn is_empty(&self) -> bool {
        self.problems.is_empty()
    }

    pub fn into_error(self) -> RulesError {
        self.problems.into_error(self.source)
    }
}

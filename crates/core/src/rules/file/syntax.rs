//! Parsing TOML, with messages for the slips that people make when they type it.

use toml::de::DeTable;

use super::mending::{Entry, jump_with_arrow};
use super::punctuation::{self, unquoted_characters};
use crate::rules::expr::is_name;
use crate::rules::fault::{Problem, Problems};
use crate::rules::source::Span;
use crate::rules::text::quoted;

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
        let unclosed = || punctuation::unclosed_triple_quotes(text, &span);
        let in_brackets = || punctuation::too_deep(text, &span).or_else(|| punctuation::in_list(text, &span));
        if let Some(problem) = jump_with_arrow(&bare, &line).or_else(unclosed).or_else(in_brackets) {
            // The parser has lost its place, so later errors may be none.
            problems.add(problem);
            return None;
        }
        let slip = known_slip(text, &line);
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

/// A fault confined to the value on this line whose cause can be named.
fn known_slip(text: &str, line: &Span) -> Option<Problem> {
    let written = &text[line.clone()];
    let mark = |at: usize, found: char| line.start + at..line.start + at + found.len_utf8();
    if written.starts_with("```") {
        return Some(Problem::at(line, "this line is a Markdown fence, and no part of the rules").help("delete it"));
    }
    let bare = Vec::from_iter(unquoted_characters(written));
    if let Some(&(at, quote)) = bare.iter().find(|(_, character)| "“”‘’„«»".contains(*character)) {
        return Some(curly_quote(&mark(at, quote), quote));
    }
    if let Some(&(at, space)) = bare.iter().find(|(_, character)| character.is_whitespace() && !character.is_ascii()) {
        let message = format!("this is a special space (U+{:04X}), which TOML does not allow here", u32::from(space));
        return Some(Problem::at(&mark(at, space), message).help("replace it with an ordinary space"));
    }

    let Some(&(equals, joint)) = bare.iter().find(|(_, character)| "=:".contains(*character)) else {
        return without_equals(text, line);
    };
    let (key, rest) = (written[..equals].trim(), &written[equals + 1..]);
    let value = rest.split('#').next().unwrap_or_default().trim();
    let start = line.start + written.len() - rest.trim_start().len();
    let span = start..start + value.len();
    let entry = Entry::new(key, text, line);
    if joint == ':' {
        return is_name(key).then(|| entry.has_colon(&mark(equals, joint), value));
    } else if value.is_empty() {
        return is_name(key).then(|| entry.has_no_value(&mark(equals, joint)));
    }
    if let Some(closing) =
        value.strip_prefix('"').filter(|inside| !inside.contains('"')).and_then(|inside| inside.rfind(['”', '“']))
    {
        return Some(curly_quote(&(start + 1 + closing..span.end), '”'));
    }
    if !key.is_ascii() && !key.contains(['"', '\'']) {
        let key_start = line.start + written.len() - written.trim_start().len();
        let problem = Problem::at(
            &(key_start..key_start + key.len()),
            "a key with accents or other special letters needs quotes",
        );
        return Some(problem.mended(line, format!("\"{key}\" = {value}")));
    }
    if let Some(problem) = punctuation::in_quotes(key, rest.trim(), start, line) {
        return Some(problem);
    }
    let is_value =
        value.parse::<f64>().is_ok() || value.parse::<bool>().is_ok() || value.starts_with(['"', '\'', '[', '{']);
    (!is_value).then(|| entry.has_bad_value(&span, value))
}

/// For `goal 40`, a heading that lacks a bracket, or a note with no `#`.
fn without_equals(text: &str, line: &Span) -> Option<Problem> {
    let written = text[line.clone()].split('#').next()?.trim();
    let name = written.trim_matches(['[', ']', ' ']);
    if name != written {
        let is_uneven = is_name(name) && written.matches('[').count() != written.matches(']').count();
        let heading =
            if written.contains("[[") || written.contains("]]") { format!("[[{name}]]") } else { format!("[{name}]") };
        return is_uneven
            .then(|| Problem::at(line, "this heading lacks a bracket").help(format!("write {}", quoted(&heading))));
    }
    let (key, value) = written.split_once(' ').unwrap_or((written, ""));
    is_name(&key.to_lowercase()).then(|| Entry::new(key, text, line).has_no_equals(value.trim()))
}

fn curly_quote(span: &Span, quote: char) -> Problem {
    Problem::at(span, format!("{quote} is a curly quote, which word processors put in"))
        .help("use straight quotes, \"like these\", and a plain text editor")
}

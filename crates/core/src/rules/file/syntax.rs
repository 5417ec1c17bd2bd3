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
        let unclosed = || punctuation::unclosed_triple_quotes(text, &span, error.message());
        let in_list = || punctuation::in_list(text, &span, error.message());
        if let Some(problem) = jump_with_arrow(&bare, &line).or_else(in_list).or_else(unclosed) {
            // The parser has lost its place, so later errors may be none.
            problems.add(problem);
            return None;
        }
        let slip = known_slip(text, &line);
        shape_is_sound &= slip.is_some() && text[line.clone()].contains('=');
        problems.add(slip.unwrap_or_else(|| explained(error.message(), &span)));
        broken.push(line);
    }
    table.filter(|_| shape_is_sound).map(|table| Document { table: table.into_inner(), broken })
}

fn explained(message: &str, span: &Span) -> Problem {
    if message.contains("recurs") {
        return Problem::at(span, "the file is nested past the limit of 80 levels");
    }
    let problem = Problem::at(span, format!("this is not valid TOML: {message}"));
    if message.contains("duplicate key") {
        problem.help("each key may be given once; every rule begins with its own `[[rules]]` line, in double brackets")
    } else {
        problem
    }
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

    let &(equals, joint) = bare.iter().find(|(_, character)| "=:".contains(*character))?;
    let (key, rest) = (written[..equals].trim(), &written[equals + 1..]);
    let value = rest.split('#').next().unwrap_or_default().trim();
    let start = line.start + written.len() - rest.trim_start().len();
    let span = start..start + value.len();
    let entry = Entry::new(key, &text[..line.start]);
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
        return Some(problem.help(format!("write {}", quoted(&format!("\"{key}\" = {value}")))));
    }
    if let Some(problem) = punctuation::in_quotes(key, rest.trim(), start) {
        return Some(problem);
    }
    let is_value =
        value.parse::<f64>().is_ok() || value.parse::<bool>().is_ok() || value.starts_with(['"', '\'', '[', '{']);
    (!is_value).then(|| entry.has_bad_value(&span, value))
}

fn curly_quote(span: &Span, quote: char) -> Problem {
    Problem::at(span, format!("{quote} is a curly quote, which word processors put in"))
        .help("use straight quotes, \"like these\", and a plain text editor")
}

//! Missing commas, brackets and quotes, which TOML's own messages blame on something else.

use crate::rules::fault::Problem;
use crate::rules::source::Span;
use crate::rules::text::quoted;

/// How far from an error its bracket is looked for.
const MAX_LINES: usize = 1000;

/// The characters of a line that are outside its strings and its comment.
pub(super) fn unquoted_characters(line: &str) -> impl Iterator<Item = (usize, char)> {
    let mut open = None;
    let each = line.char_indices().map_while(move |(at, character)| {
        match (open, character) {
            (None, '#') => return None,
            (None, '"' | '\'') => open = Some(character),
            (None, _) => return Some(Some((at, character))),
            (Some(quote), _) if quote == character => open = None,
            _ => {}
        }
        Some(None)
    });
    each.flatten()
}

fn brackets(line: &str) -> impl Iterator<Item = (usize, char)> {
    unquoted_characters(line).filter(|(_, character)| "[]{}".contains(*character))
}

/// The cause of the parser's `message` about `span`, if that is inside a list or an inline table.
pub(super) fn in_list(text: &str, span: &Span, message: &str) -> Option<Problem> {
    let (before, found) = (&text[..span.start], text.get(span.clone())?);
    let last_bracket = |line: &str| {
        // A line is a part of `text`, so its address tells where it begins.
        brackets(line).last().map(|(at, bracket)| (line.as_ptr().addr() - text.as_ptr().addr() + at, bracket))
    };
    let (opened_at, opening) = before.rsplit('\n').take(MAX_LINES).find_map(last_bracket)?;
    let (closing, example) = match opening {
        '[' if before[..opened_at].trim_end().ends_with('=') => (']', "`[3, 5, 8]`"),
        '{' => ('}', "`{ 3 = 11, 8 = 12 }`"),
        _ => return None,
    };
    let with_commas = |problem: Problem| problem.help(format!("put a comma after each item, as in {example}"));

    if message.contains("missing comma") || message.contains("unclosed") {
        let next = text[span.start..].split('\n').take(MAX_LINES).find_map(|line| brackets(line).next());
        return Some(if next.is_some_and(|(_, bracket)| bracket == closing) {
            with_commas(Problem::at(span, "a comma is missing before this"))
        } else {
            Problem::at(&(opened_at..opened_at + 1), format!("this `{opening}` is never closed"))
                .help(format!("put `{closing}` after its last item"))
        });
    }
    if opening == '{' && text[span.start..].starts_with(':') {
        return Some(Problem::at(span, "TOML pairs a key and its value with `=`").help(format!("write {example}")));
    }
    let (first, _) = found.split_once([' ', '\t', ';']).filter(|(first, _)| first.parse::<i64>().is_ok())?;
    Some(with_commas(Problem::at(span, format!("a comma is missing after {first}"))))
}

/// A fault in the quotes of `value`, which begins at `start` and runs to the end of its line.
pub(super) fn in_quotes(key: &str, value: &str, start: usize) -> Option<Problem> {
    let problem = |span: Span, message: &str, quote: char, inside: &str| {
        Problem::at(&(start + span.start..start + span.end), message)
            .help(format!("write {}", quoted(&format!("{key} = {quote}{inside}{quote}"))))
    };
    let quote = value.chars().next()?;
    let Some(inside) = value.strip_prefix(['"', '\'']) else {
        let inside = value.strip_suffix(['"', '\'']).filter(|inside| !inside.contains(['"', '[', '{', '#']))?;
        return Some(problem(0..value.len(), "this text has no opening quote", '"', inside));
    };
    let mut is_escaped = false;
    let end = inside.find(|character| {
        let ends = character == quote && !is_escaped;
        is_escaped = quote == '"' && character == '\\' && !is_escaped;
        ends
    });
    let Some(end) = end else {
        let inside = inside.strip_suffix(['"', '\'']).unwrap_or(inside);
        return Some(problem(0..value.len(), "this text has no closing quote", quote, inside));
    };
    let other = if quote == '"' { '\'' } else { '"' };
    let rest = inside[end + 1..].trim_start();
    let whole = inside.strip_suffix(quote).filter(|_| end > 0 && !rest.is_empty() && !rest.starts_with('#'))?;
    let problem = problem(end + 1..end + 2, "this quote ends the text too soon", other, whole);
    Some(if whole.contains(other) { problem.help("put three quotes at each end, '''like these'''") } else { problem })
}

/// Text in triple quotes that runs on to the end of the file.
pub(super) fn unclosed_triple_quotes(text: &str, span: &Span, message: &str) -> Option<Problem> {
    let quotes = if message.contains("literal") { "'''" } else { "\"\"\"" };
    let at = text.rfind(quotes).filter(|_| message.contains("multi-line") && span.start == text.len())?;
    Some(Problem::at(&(at..at + 3), "this text has no closing quotes").help(format!("end it with {quotes}")))
}

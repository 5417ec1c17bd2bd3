//! Faults of syntax that can run over several lines: missing commas, brackets and triple quotes. TOML's own messages
//! blame them on something else.

use crate::rules::{Problem, Span};

/// The parser's limit.
const MAX_NESTING: usize = 80;
/// How far from an error its bracket or heading is looked for.
pub(super) const MAX_LINES: usize = 1000;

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

/// How many more brackets are open after this one.
fn step((_, bracket): (usize, char)) -> isize {
    if "[{".contains(bracket) { 1 } else { -1 }
}

/// Brackets that go too deep at `span`, or a key of too many parts, for which the parser gives no place.
pub(super) fn too_deep(text: &str, span: &Span) -> Option<Problem> {
    let depth: isize = text.get(..span.end)?.lines().flat_map(brackets).map(step).sum();
    let dots = |line| unquoted_characters(line).take_while(|&(_, it)| it != '=').filter(|&(_, it)| it == '.').count();
    let is_too_deep =
        depth > MAX_NESTING as isize || span.end == 0 && text.lines().any(|line| dots(line) >= MAX_NESTING);
    is_too_deep.then(|| Problem::at(span, format!("the file is nested past the limit of {MAX_NESTING} levels")))
}

/// The cause of an error at `span`, if that is inside a list or an inline table.
pub(super) fn in_list(text: &str, span: &Span) -> Option<Problem> {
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

    // A stray quote would hide the closing bracket, so the line of the error is searched whole.
    let (after, mut depth) = (&text[span.start..], 1);
    let is_closed = after.lines().next().is_some_and(|line| line.contains(closing))
        || after.lines().take(MAX_LINES).flat_map(brackets).any(|bracket| {
            depth += step(bracket);
            depth == 0
        });
    if !is_closed {
        let problem = Problem::at(&(opened_at..opened_at + 1), format!("this `{opening}` is never closed"));
        return Some(problem.help(format!("put `{closing}` after its last item")));
    }
    if opening == '{' && after.starts_with(':') {
        return Some(Problem::at(span, "TOML pairs a key and its value with `=`").help(format!("write {example}")));
    }
    if let Some((first, _)) = found.split_once([' ', '\t', ';']).filter(|(first, _)| first.parse::<i64>().is_ok()) {
        return Some(with_commas(Problem::at(span, format!("a comma is missing after {first}"))));
    }
    let is_item = |character: char| character.is_alphanumeric() || "\"'-".contains(character);
    let mut items = before[opened_at..].rsplit('\n').map(|line| line.split('#').next().unwrap_or_default().trim_end());
    let follows_item = before.ends_with(char::is_whitespace) && items.find(|line| !line.is_empty())?.ends_with(is_item);
    (follows_item && after.starts_with(is_item))
        .then(|| with_commas(Problem::at(span, "a comma is missing before this")))
}

/// Text in triple quotes that runs on to the end of the file.
pub(super) fn unclosed_triple_quotes(text: &str, span: &Span) -> Option<Problem> {
    let last = |quotes| Some((text.rfind(quotes)?, quotes)).filter(|_| text.matches(quotes).count() % 2 == 1);
    let mut unpaired = ["\"\"\"", "'''"].into_iter().filter(|_| span.start == text.len()).filter_map(last);
    let (at, quotes) = unpaired.find(|&(at, _)| text[..at].trim_end().ends_with(['=', '[', ',']))?;
    Some(Problem::at(&(at..at + 3), "this text has no closing quotes").help(format!("end it with {quotes}")))
}

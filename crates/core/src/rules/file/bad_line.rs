//! What is wrong with one line that is not TOML, and what it was probably meant to say.

use toml::de::DeTable;

use super::brackets::{MAX_LINES, unquoted_characters};
use super::keys::{CONSTANT, SECTIONS, Shape};
use crate::rules::text::quoted;
use crate::rules::{Problem, Span, is_name};

const ARROWS: [&str; 3] = ["->", "=>", "→"];

/// The fault of a line, if its cause can be named and lies within the line.
pub(super) fn explain_line(text: &str, line: &Span) -> Option<Problem> {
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
    let known = KeyLine::new(key, text, line);
    if joint == ':' {
        let problem = Problem::at(&mark(equals, joint), "a key and its value are joined by `=`, not by a colon");
        return is_name(key).then(|| known.suggest(problem, known.usable(value)));
    } else if value.is_empty() {
        let problem = Problem::at(&mark(equals, joint), format!("{} has no value", quoted(key)));
        return is_name(key).then(|| known.suggest(problem, None));
    }
    let unclosed = value.strip_prefix('"').filter(|inside| !inside.contains('"'));
    if let Some(closing) = unclosed.and_then(|inside| inside.rfind(['”', '“'])) {
        return Some(curly_quote(&(start + 1 + closing..span.end), '”'));
    }
    if !key.is_ascii() && !key.contains(['"', '\'']) {
        let key_start = line.start + written.len() - written.trim_start().len();
        let message = "a key with accents or other special letters needs quotes";
        let problem = Problem::at(&(key_start..key_start + key.len()), message);
        return Some(problem.with_fix(line, format!("\"{key}\" = {value}")));
    }
    if let Some(problem) = in_quotes(key, rest.trim(), start, line) {
        return Some(problem);
    }
    let is_value =
        value.parse::<f64>().is_ok() || value.parse::<bool>().is_ok() || value.starts_with(['"', '\'', '[', '{']);
    let (fault, fix) = (!is_value).then(|| known.corrected(value))?;
    Some(known.suggest(Problem::at(&span, format!("{} {fault}", quoted(value))), fix))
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
    let known = KeyLine::new(key, text, line);
    let problem = Problem::at(line, "this line has no `=` between a key and its value");
    is_name(&key.to_lowercase()).then(|| match known.example {
        Some(_) => known.suggest(problem, known.usable(value.trim())),
        None => problem.help("if it is a note, begin it with `#`"),
    })
}

fn curly_quote(span: &Span, quote: char) -> Problem {
    Problem::at(span, format!("{quote} is a curly quote, which word processors put in"))
        .help("use straight quotes, \"like these\", and a plain text editor")
}

/// A fault in the quotes of `value`, which begins at `start` and runs to the end of `line`.
fn in_quotes(key: &str, value: &str, start: usize, line: &Span) -> Option<Problem> {
    let problem = |span: Span, message: &str, quote: char, inside: &str| {
        Problem::at(&(start + span.start..start + span.end), message)
            .with_fix(line, format!("{key} = {quote}{inside}{quote}"))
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
    let (span, message) = (end + 1..end + 2, "this quote ends the text too soon");
    Some(match whole.contains(other) {
        true => Problem::at(&(start + span.start..start + span.end), message)
            .help("put three quotes at each end, '''like these'''"),
        false => problem(span, message, other, whole),
    })
}

/// The key on a line, and the kind of value that the format gives it.
struct KeyLine<'a> {
    key: &'a str,
    line: &'a Span,
    shape: Option<Shape>,
    example: Option<&'static str>,
}

impl<'a> KeyLine<'a> {
    fn new(key: &'a str, text: &str, line: &'a Span) -> Self {
        let above = &text[..line.start];
        let heading = above.rsplit('\n').take(MAX_LINES).find_map(|line| line.trim().strip_prefix('['));
        let heading = heading.and_then(|rest| rest.trim_start_matches('[').split([']', '.']).next()).unwrap_or("");
        let section = SECTIONS.iter().find(|section| section.heading == heading.trim());
        let known = section.and_then(|section| section.keys.iter().find(|known| known.name == key));
        let shape = known.map(|known| known.guide.shape).or((heading == "constants").then_some(CONSTANT));
        Self { key, line, shape, example: known.map(|known| known.guide.example) }
    }

    /// Adds the advice to write this value, or else the key's example.
    fn suggest(&self, problem: Problem, value: Option<String>) -> Problem {
        match (value, self.example) {
            (Some(value), _) => problem.with_fix(self.line, format!("{} = {value}", self.key)),
            (None, Some(example)) => problem.help(format!("write it as in {}", quoted(example))),
            (None, None) => problem,
        }
    }

    /// The value as it is if TOML reads it, or else corrected.
    fn usable(&self, value: &str) -> Option<String> {
        let is_sound = DeTable::parse(&format!("key = {value}")).is_ok();
        if is_sound { Some(value.to_owned()) } else { self.corrected(value).1.filter(|_| !value.is_empty()) }
    }

    /// What is wrong with a value, and the one to write if that is clear.
    fn corrected(&self, value: &str) -> (&'static str, Option<String>) {
        let lower = value.to_lowercase().replace(['−', '–'], "-");
        // For a key that is not the format's, as in another kind of file, the value itself must tell.
        let shape = self.shape.unwrap_or(match whole_number(&lower) {
            Some(_) => Shape::Integer,
            None if numbers(&lower).is_some() => Shape::List(&Shape::Integer),
            None => Shape::Condition,
        });
        let (listed, leading) = (numbers(&lower), lower.split_once(' ').filter(|(_, rest)| is_words(rest)));
        let number = whole_number(&lower).or_else(|| leading?.0.parse().ok());
        match shape {
            Shape::Switch | Shape::Condition if lower.parse::<bool>().is_ok() => ("must be in lower case", Some(lower)),
            Shape::Switch => {
                let truth = [("yes", "true"), ("no", "false")].into_iter().find(|(word, _)| *word == lower);
                ("is not `true` or `false`", truth.map(|(_, truth)| truth.to_owned()))
            }
            _ if takes_number(shape) && number.is_some() => {
                ("is not a number as TOML writes them", number.map(|number| number.to_string()))
            }
            _ if takes_list(shape) && listed.is_some() => {
                ("is a list, and needs square brackets", listed.map(|items| format!("{items:?}")))
            }
            Shape::Integer | Shape::Either(Shape::Integer, _) => ("is not one whole number", None),
            Shape::Amount if listed.is_some() => ("is not one whole number", None),
            Shape::List(_) => ("is not a list", None),
            Shape::Map(_) | Shape::Table(_) | Shape::Wording => ("is not a table", None),
            _ => ("needs quotes", (!value.contains(['"', '\\'])).then(|| format!("\"{value}\""))),
        }
    }
}

/// For a line with `8 -> 9` or `8 to 9` outside its quotes.
pub(super) fn jump_with_arrow(bare: &str, line: &Span) -> Option<Problem> {
    // Elsewhere, "8 to 9" may be part of a text that lacks its quotes.
    let in_words = || bare.split_once(" to ").filter(|_| !bare.contains('=') || bare.trim_start().starts_with("jumps"));
    let (before, after) = ARROWS.iter().find_map(|arrow| bare.split_once(arrow)).or_else(in_words)?;
    let is_apart = |character: char| !character.is_ascii_digit();
    let from: u64 = before.trim_end().rsplit(is_apart).next()?.parse().ok()?;
    let to: u64 = after.trim_start().split(is_apart).next()?.parse().ok()?;
    let help = format!("in a rule, write `jumps = {{ {from} = {to} }}`, with a comma between one jump and the next");
    Some(Problem::at(line, "a jump is written with `=` between its squares").help(help))
}

fn takes_number(shape: Shape) -> bool {
    matches!(shape, Shape::Integer | Shape::Amount | Shape::Dice | Shape::Either(Shape::Integer, _))
}

fn takes_list(shape: Shape) -> bool {
    match shape {
        Shape::Either(one, other) => takes_list(*one) || takes_list(*other),
        _ => matches!(shape, Shape::Dice | Shape::List(Shape::Integer | Shape::Amount)),
    }
}

fn is_words(text: &str) -> bool {
    text.chars().all(|character| character.is_alphabetic() || character == ' ')
}

/// A number that may have its thousands set apart, as in `1,000`.
fn whole_number(text: &str) -> Option<i64> {
    let is_grouped = text.split([',', ' ']).skip(1).all(|group| group.len() == 3);
    text.replace([',', ' '], "").parse().ok().filter(|_| is_grouped)
}

/// The items of `26, 27` or `26 and 27`.
fn numbers(text: &str) -> Option<Vec<i64>> {
    let items = text.split([',', ';', ' ']).filter(|item| !["", "and"].contains(item));
    items.map(|item| item.parse().ok()).collect()
}

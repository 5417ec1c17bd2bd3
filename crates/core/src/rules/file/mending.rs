//! What a line that is not TOML was meant to say, judged by the kind of value that its key takes.

use toml::de::DeTable;

use super::keys::{self, Shape};
use crate::rules::fault::Problem;
use crate::rules::source::Span;
use crate::rules::text::quoted;

/// How far above a line its heading is looked for.
const MAX_LINES: usize = 1000;
const ARROWS: [&str; 3] = ["->", "=>", "→"];

/// A key, and what the format says of it.
pub(super) struct Entry<'a> {
    key: &'a str,
    line: &'a Span,
    shape: Option<Shape>,
    example: Option<&'static str>,
}

impl<'a> Entry<'a> {
    /// For the key on this line of `text`.
    pub fn new(key: &'a str, text: &str, line: &'a Span) -> Self {
        let above = &text[..line.start];
        let heading = above.rsplit('\n').take(MAX_LINES).find_map(|line| line.trim().strip_prefix('['));
        let heading = heading.and_then(|rest| rest.trim_start_matches('[').split([']', '.']).next()).unwrap_or("");
        let section = keys::SECTIONS.iter().find(|section| section.heading == heading.trim());
        let guide = section.and_then(|section| section.keys.iter().find(|known| known.name == key));
        let constant =
            (heading == "constants").then_some(Shape::Either(&Shape::Integer, &Shape::List(&Shape::Integer)));
        Self {
            key,
            line,
            shape: guide.map(|key| key.guide.shape).or(constant),
            example: guide.map(|key| key.guide.example),
        }
    }

    pub fn has_no_value(&self, span: &Span) -> Problem {
        self.with_fix(Problem::at(span, format!("{} has no value", quoted(self.key))), None)
    }

    /// For `goal: 40`.
    pub fn has_colon(&self, span: &Span, value: &str) -> Problem {
        self.with_value(Problem::at(span, "a key and its value are joined by `=`, not by a colon"), value)
    }

    /// For `goal 40`, or for words that are no key at all.
    pub fn has_no_equals(&self, value: &str) -> Problem {
        let problem = Problem::at(self.line, "this line has no `=` between a key and its value");
        match self.example {
            Some(_) => self.with_value(problem, value),
            None => problem.help("if it is a note, begin it with `#`"),
        }
    }

    fn with_value(&self, problem: Problem, value: &str) -> Problem {
        let is_sound = DeTable::parse(&format!("key = {value}")).is_ok();
        let fix = if is_sound { Some(value.to_owned()) } else { self.mended(value).1 };
        self.with_fix(problem, fix.filter(|_| !value.is_empty()))
    }

    /// For a value that is none of TOML's.
    pub fn has_bad_value(&self, span: &Span, value: &str) -> Problem {
        let (fault, fix) = self.mended(value);
        self.with_fix(Problem::at(span, format!("{} {fault}", quoted(value))), fix)
    }

    fn with_fix(&self, problem: Problem, fix: Option<String>) -> Problem {
        match (fix, self.example) {
            (Some(fix), _) => problem.mended(self.line, format!("{} = {fix}", self.key)),
            (None, Some(example)) => problem.help(format!("write it as in {}", quoted(example))),
            (None, None) => problem,
        }
    }

    /// What is wrong with a value, and the one to write if that is clear.
    fn mended(&self, value: &str) -> (&'static str, Option<String>) {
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

//! Typed access to TOML tables and values, where every mistake becomes a placed problem.

use std::cell::RefCell;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::keys::{BOARD, RULE, SECTIONS, TOP};
use crate::rules::text::{list, nearest, quoted, suggestion, synonym};
use crate::rules::{Problem, Problems, Span, is_name};

/// A value and where it was written.
#[derive(Clone, Debug)]
pub(crate) struct Written<T> {
    pub value: T,
    pub span: Span,
}

/// A string of the file.
#[derive(Clone, Debug)]
pub struct Text {
    pub value: String,
    pub span: Span,
    /// Where its first character is, unless escapes make the file differ from the value.
    inside: Option<usize>,
}

impl Text {
    /// Text whose problems are all shown at `span`, which is empty if the file does not have it.
    pub fn at(value: &str, span: Span) -> Self {
        Self { value: value.to_owned(), span, inside: None }
    }

    /// A table's key that must be a whole number.
    pub(super) fn into_integer(self) -> Result<Written<i64>, Problem> {
        let number = self.value.replace('_', "").parse().map(|value| Written { value, span: self.span.clone() });
        number.map_err(|_| Problem::at(&self.span, format!("{} is not a whole number", quoted(&self.value))))
    }

    /// A table's key that is a number or a constant's name.
    pub(super) fn into_square(self) -> Result<Amount, Problem> {
        if is_name(&self.value) { Ok(Amount::Text(self)) } else { self.into_integer().map(Amount::Number) }
    }

    /// Moves a problem found within the string to its place in the file.
    pub fn locate(&self, problem: Problem) -> Problem {
        let within = |span: Span| self.inside.map(|start| start + span.start..start + span.end);
        Problem { span: Some(problem.span.and_then(within).unwrap_or(self.span.clone())), ..problem }
    }
}

/// A whole number, or text that stands for one: a constant's name or an expression.
#[derive(Clone, Debug)]
pub enum Amount {
    Number(Written<i64>),
    Text(Text),
}

impl Amount {
    pub fn span(&self) -> &Span {
        let (Self::Number(Written { span, .. }) | Self::Text(Text { span, .. })) = self;
        span
    }
}

/// Keys, and what people write for them.
const SYNONYMS: &[(&str, &[&str])] = &[
    ("skip", &["miss", "misses", "wait", "pause", "miss_turn", "miss_turns", "lose_turn", "turns"]),
    ("to", &["go", "goto", "go_to", "destination", "target", "forward", "back", "move"]),
    ("when", &["if", "condition", "trigger"]),
    ("on", &["at", "square", "squares", "from"]),
    ("move", &["dice", "die", "roll", "throw", "steps"]),
    ("again", &["reroll", "roll_again", "extra_turn", "repeat"]),
    ("says", &["message", "text", "say", "print"]),
    ("about", &["description", "comment"]),
    ("goal", &["size", "end", "finish", "squares", "length", "target"]),
    ("chance", &["probability", "odds"]),
    ("lose", &["out", "eliminate", "game_over"]),
    ("name", &["title"]),
];

/// The meaning of one of a few fixed words.
pub fn word<T: Copy>(key: &str, written: &str, words: &[(&str, T)]) -> Result<T, Problem> {
    words.iter().find(|(word, _)| *word == written).map(|&(_, meaning)| meaning).ok_or_else(|| {
        let known = list(words.iter().map(|(word, _)| quoted(word)), "or");
        let problem = Problem::unplaced(format!("`{key}` must be {known}, not {}", quoted(written)));
        match nearest(written, words.iter().map(|(word, _)| *word)) {
            Some(near) => problem.help(format!("did you mean `{near}`?")),
            None => problem,
        }
    })
}

/// The file being read. Every table and value of it notes its problems here.
pub(super) struct TomlFile<'a> {
    pub text: &'a str,
    /// The lines whose fault of syntax is already noted.
    pub broken: &'a [Span],
    pub problems: RefCell<Problems>,
}

impl TomlFile<'_> {
    fn is_broken(&self, span: &Span) -> bool {
        self.broken.iter().any(|line| line.contains(&span.start))
    }

    fn note<T>(&self, result: Result<T, Problem>) -> Option<T> {
        self.problems.borrow_mut().note(result)
    }
}

pub(super) struct Table<'a> {
    file: &'a TomlFile<'a>,
    /// The key that holds it; empty at the top of the file.
    key: &'a str,
    entries: &'a DeTable<'a>,
    pub span: Span,
}

impl<'a> Table<'a> {
    pub fn top(file: &'a TomlFile<'a>, entries: &'a DeTable<'a>) -> Self {
        Self { file, key: "", entries, span: 0..0 }
    }

    pub fn report(&self, span: &Span, message: impl Into<String>, help: impl Into<String>) {
        self.file.problems.borrow_mut().report(span, message, help);
    }

    pub fn key_span(&self, key: &str) -> Span {
        self.entries.get_key_value(key).map_or(self.span.clone(), |(key, _)| key.span())
    }

    pub fn has(&self, key: &str) -> bool {
        self.entries.contains_key(key)
    }

    /// Whether the key is there or an unknown one looks like it, which is then the only fault worth telling.
    pub fn has_or_misspells(&self, key: &str) -> bool {
        let is_known =
            |written: &str| SECTIONS.iter().any(|section| !section.heading.is_empty() && section.has(written));
        let written = self.entries.keys().map(|written| written.get_ref().as_ref());
        let unknown: Vec<&str> = written.filter(|written| !is_known(written)).collect();
        let is_synonym = |written: &str| synonym(written, SYNONYMS, &[key]).is_some();
        self.has(key) || unknown.iter().copied().any(is_synonym) || nearest(key, unknown).is_some()
    }

    /// The keys in the order of the file.
    pub fn keys(&self) -> Vec<Text> {
        in_order(self.entries).into_iter().map(|(key, _)| key).collect()
    }

    /// Reports every key that is not `known`.
    pub fn allow(&self, known: &[&str]) {
        let is_unknown = |key: &Text| !known.contains(&key.value.as_str()) && !self.file.is_broken(&key.span);
        for key in self.keys().into_iter().filter(is_unknown) {
            let name = key.value.as_str();
            let help = if let Some(meant) = synonym(name, SYNONYMS, known) {
                format!("did you mean `{meant}`?")
            } else if BOARD.has(name) && !known.contains(&"each_turn") {
                "it belongs under `[board]`".to_owned()
            } else if TOP.names()[..4].contains(&name) {
                "it belongs at the top of the file, before the first `[heading]`".to_owned()
            } else if self.key.is_empty() && RULE.has(name) {
                "it belongs in a rule, under a `[[rules]]` line".to_owned()
            } else if self.file.problems.borrow().is_full() {
                String::new()
            } else {
                suggestion(name, known)
            };
            self.report(&key.span, format!("unknown key {}", quoted(name)), help);
        }
    }

    pub fn require(&self, key: &str, example: &str) {
        if !self.has_or_misspells(key) {
            self.report(&self.span, format!("`{key}` is missing here"), format!("add a line such as `{example}`"));
        }
    }

    /// The value of `key`, or `None` if it is absent or its problem has been noted.
    pub fn read<T>(&self, key: &str, convert: impl FnOnce(Value<'a>) -> Result<T, Problem>) -> Option<T> {
        let (key, value) = self.entries.get_key_value(key).filter(|(key, _)| !self.file.is_broken(&key.span()))?;
        self.file.note(convert(Value { file: self.file, key: key.get_ref(), value }))
    }

    /// Whether `key` is given as `true`.
    pub fn is_on(&self, key: &str) -> bool {
        self.read(key, Value::switch).is_some_and(|switch| switch.value)
    }
}

/// A table's keys and values in the order of the file.
fn in_order<'a>(table: &'a DeTable<'a>) -> Vec<(Text, &'a Spanned<DeValue<'a>>)> {
    let mut entries: Vec<_> = table.iter().map(|(key, value)| (Text::at(key.get_ref(), key.span()), value)).collect();
    entries.sort_by_key(|(key, _)| key.span.start);
    entries
}

#[derive(Clone, Copy)]
pub(super) struct Value<'a> {
    file: &'a TomlFile<'a>,
    key: &'a str,
    value: &'a Spanned<DeValue<'a>>,
}

impl<'a> Value<'a> {
    fn span(self) -> Span {
        self.value.span()
    }

    pub fn given<T>(self, value: T) -> Written<T> {
        Written { value, span: self.span() }
    }

    fn written(self) -> &'a str {
        self.file.text.get(self.span()).unwrap_or_default()
    }

    fn part(self, value: &'a Spanned<DeValue<'a>>) -> Self {
        Self { value, ..self }
    }

    /// The problem that this value is not what is `wanted`.
    pub fn not(self, wanted: &str) -> Problem {
        let found = match self.value.get_ref() {
            DeValue::String(_) => "text",
            DeValue::Integer(_) => "a number",
            DeValue::Float(_) => "a decimal",
            DeValue::Boolean(_) => "true or false",
            DeValue::Datetime(_) => "a date",
            DeValue::Array(_) => "a list",
            DeValue::Table(_) => "a table",
        };
        Problem::at(&self.span(), format!("{} takes {wanted}, not {found}", quoted(self.key)))
    }

    /// As [`Self::not`], with advice if the value would do without its quotes.
    fn not_unless_unquoted<T: std::str::FromStr>(self, wanted: &str) -> Problem {
        match self.value.get_ref().as_str().map(|text| text.trim().parse::<T>()) {
            Some(Ok(_)) => self.not(wanted).help("remove the quotes"),
            _ => self.not(wanted),
        }
    }

    pub fn is_list(self) -> bool {
        self.value.get_ref().is_array()
    }

    pub fn integer(self) -> Result<Written<i64>, Problem> {
        let digits =
            self.value.get_ref().as_integer().ok_or_else(|| self.not_unless_unquoted::<i64>("a whole number"))?;
        let number = i64::from_str_radix(digits.as_str(), digits.radix());
        Ok(self.given(number.map_err(|_| Problem::at(&self.span(), "this number is past the limit of 64 bits"))?))
    }

    pub fn switch(self) -> Result<Written<bool>, Problem> {
        let switch = self.value.get_ref().as_bool();
        switch.map(|on| self.given(on)).ok_or_else(|| self.not_unless_unquoted::<bool>("true or false"))
    }

    pub fn text(self) -> Result<Text, Problem> {
        let value = self.value.get_ref().as_str().ok_or_else(|| self.not("text in quotes"))?;
        let is_verbatim = self.written().get(1..value.len() + 1) == Some(value);
        Ok(Text { value: value.to_owned(), span: self.span(), inside: is_verbatim.then(|| self.span().start + 1) })
    }

    pub fn amount(self) -> Result<Amount, Problem> {
        self.text().map(Amount::Text).or_else(|_| self.integer().map(Amount::Number))
    }

    /// A number, or a constant's name.
    pub fn square(self) -> Result<Amount, Problem> {
        match self.text() {
            Ok(name) if name.value.trim().parse::<i64>().is_err() => Ok(Amount::Text(name)),
            _ => self.integer().map(Amount::Number),
        }
    }

    /// Text, or a number as it was written, so that no decimal is rounded.
    pub fn fraction(self) -> Result<Text, Problem> {
        match self.value.get_ref() {
            DeValue::Float(_) | DeValue::Integer(_) => {
                Ok(Text { value: self.written().to_owned(), span: self.span(), inside: Some(self.span().start) })
            }
            _ => self.text().map_err(|_| self.not("a fraction such as \"1/3\" or a decimal such as 0.25")),
        }
    }

    /// A condition, where a bare `true` or `false` will also do.
    pub fn condition(self) -> Result<Text, Problem> {
        match self.switch() {
            Ok(truth) => Ok(Text::at(&truth.value.to_string(), truth.span)),
            Err(_) => self.text().map_err(|_| self.not("a condition in quotes, such as \"square == 5\"")),
        }
    }

    pub fn word<T: Copy>(self, words: &[(&str, T)]) -> Result<Written<T>, Problem> {
        let text = self.text()?;
        word(self.key, &text.value, words).map(|meaning| self.given(meaning)).map_err(|problem| text.locate(problem))
    }

    /// A list of words, or one alone.
    pub fn words<T: Copy>(self, words: &[(&str, T)]) -> Result<Vec<T>, Problem> {
        let items = self.value.get_ref().as_array().map_or(std::slice::from_ref(self.value), |items| items);
        items.iter().map(|item| Ok(self.part(item).word(words)?.value)).collect()
    }

    pub fn table(self) -> Result<Table<'a>, Problem> {
        let wrong = || self.not("a table").help(format!("begin it with `[{}]`", self.key));
        let entries = self.value.get_ref().as_table().ok_or_else(wrong)?;
        Ok(Table { file: self.file, key: self.key, entries, span: self.span() })
    }

    pub fn tables(self) -> Result<Written<Vec<Table<'a>>>, Problem> {
        let wrong = |value: Self| {
            value.not("a list of tables").help(format!("begin each with `[[{}]]`, in double brackets", self.key))
        };
        let items = self.value.get_ref().as_array().ok_or_else(|| wrong(self))?;
        let tables = items.iter().map(|item| self.part(item).table().map_err(|_| wrong(self.part(item))));
        Ok(self.given(tables.collect::<Result<_, _>>()?))
    }

    /// A list, such as `example`, of items that `convert` reads. An item with a problem is noted and left out.
    pub fn list<T>(
        self,
        (items, example): (&str, &str),
        convert: impl Fn(Self) -> Result<T, Problem>,
    ) -> Result<Vec<T>, Problem> {
        let help = || format!("put them in square brackets, as in `{example}`");
        let wrong = || self.not(&format!("a list of {items}")).help(help());
        let items = self.value.get_ref().as_array().ok_or_else(wrong)?;
        Ok(items.iter().filter_map(|item| self.file.note(convert(self.part(item)))).collect())
    }

    pub fn integers(self) -> Result<Vec<Written<i64>>, Problem> {
        self.list(("whole numbers", "[5, 9]"), Self::integer)
    }

    pub fn squares(self) -> Result<Vec<Amount>, Problem> {
        self.list(("whole numbers", "[5, 9]"), Self::square)
    }

    /// As [`Self::list`], for a table whose keys and values the two functions read.
    pub fn pairs<K, V>(
        self,
        (items, example): (&str, &str),
        convert_key: impl Fn(Text) -> Result<K, Problem>,
        convert: impl Fn(Self) -> Result<V, Problem>,
    ) -> Result<Vec<(K, V)>, Problem> {
        let wrong = || self.not(&format!("a table of {items}")).help(format!("write them as in `{example}`"));
        let entries = in_order(self.value.get_ref().as_table().ok_or_else(wrong)?);
        let pair = |(key, value)| self.file.note(convert_key(key)).zip(self.file.note(convert(self.part(value))));
        Ok(entries.into_iter().filter_map(pair).collect())
    }
}

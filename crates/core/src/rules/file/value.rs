//! Typed access to TOML tables and values, where every mistake becomes a placed problem.

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::keys::{BOARD, RULE, SECTIONS, TOP};
use crate::rules::expr::is_name;
use crate::rules::fault::{Problem, Problems};
use crate::rules::source::Span;
use crate::rules::text::{list, nearest, quoted, suggestion, synonym};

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
    /// Text that a setting gave, and so has no place in the file.
    pub fn unplaced(value: &str) -> Self {
        Self { value: value.to_owned(), span: 0..0, inside: None }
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

#[derive(Clone, Copy)]
struct File<'a> {
    text: &'a str,
    broken: &'a [Span],
}

impl File<'_> {
    /// Whether this place is on a line whose syntax error is already noted.
    fn is_broken(&self, span: &Span) -> bool {
        self.broken.iter().any(|line| line.contains(&span.start))
    }
}

pub(super) struct Table<'a> {
    file: File<'a>,
    /// The key that holds it; empty at the top of the file.
    key: &'a str,
    entries: &'a DeTable<'a>,
    span: Span,
}

impl<'a> Table<'a> {
    pub fn top(entries: &'a DeTable<'a>, text: &'a str, broken: &'a [Span]) -> Self {
        Self { file: File { text, broken }, key: "", entries, span: 0..0 }
    }

    pub fn span(&self) -> Span {
        self.span.clone()
    }

    pub fn key_span(&self, key: &str) -> Span {
        self.entries.get_key_value(key).map_or(self.span(), |(key, _)| key.span())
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
    pub fn keys(&self) -> Vec<Written<String>> {
        let mut keys: Vec<_> =
            self.entries.keys().map(|key| Written { value: key.get_ref().to_string(), span: key.span() }).collect();
        keys.sort_by_key(|key| key.span.start);
        keys
    }

    pub fn allow(&self, known: &[&str], problems: &mut Problems) {
        for key in
            self.keys().iter().filter(|key| !known.contains(&key.value.as_str()) && !self.file.is_broken(&key.span))
        {
            let name = key.value.as_str();
            let help = if let Some(meant) = synonym(name, SYNONYMS, known) {
                format!("did you mean `{meant}`?")
            } else if BOARD.has(name) && !known.contains(&"each_turn") {
                "it belongs under `[board]`".to_owned()
            } else if TOP.names()[..4].contains(&name) {
                "it belongs at the top of the file, before the first `[heading]`".to_owned()
            } else if self.key.is_empty() && RULE.has(name) {
                "it belongs in a rule, under a `[[rules]]` line".to_owned()
            } else if problems.is_full() {
                String::new()
            } else {
                suggestion(name, known)
            };
            problems.add(Problem::at(&key.span, format!("unknown key {}", quoted(name))).help(help));
        }
    }

    pub fn require(&self, key: &str, example: &str, problems: &mut Problems) {
        if !self.has_or_misspells(key) {
            problems.add(
                Problem::at(&self.span, format!("`{key}` is missing here"))
                    .help(format!("add a line such as `{example}`")),
            );
        }
    }

    /// The value of `key` as `convert` reads it, which may note several problems.
    pub fn read_all<T>(
        &self,
        key: &str,
        problems: &mut Problems,
        convert: impl FnOnce(Value<'a>, &mut Problems) -> Option<T>,
    ) -> Option<T> {
        let (key, value) = self.entries.get_key_value(key).filter(|(key, _)| !self.file.is_broken(&key.span()))?;
        convert(Value { file: self.file, key: key.get_ref(), value }, problems)
    }

    /// The value of `key`, or `None` if it is absent or its problem has been noted.
    pub fn read<T>(
        &self,
        key: &str,
        problems: &mut Problems,
        convert: impl FnOnce(Value<'a>) -> Result<T, Problem>,
    ) -> Option<T> {
        self.read_all(key, problems, |value, problems| problems.note(convert(value)))
    }
}

#[derive(Clone, Copy)]
pub(super) struct Value<'a> {
    file: File<'a>,
    key: &'a str,
    value: &'a Spanned<DeValue<'a>>,
}

impl<'a> Value<'a> {
    pub fn span(self) -> Span {
        self.value.span()
    }

    fn given<T>(self, value: T) -> Written<T> {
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
        number
            .map(|number| self.given(number))
            .map_err(|_| Problem::at(&self.span(), "this number is past the limit of 64 bits"))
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
            Ok(truth) => Ok(Text { value: truth.value.to_string(), span: truth.span, inside: None }),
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
        let entries = self
            .value
            .get_ref()
            .as_table()
            .ok_or_else(|| self.not("a table").help(format!("begin it with `[{}]`", self.key)))?;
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

    /// A list, such as `example`, of items that `convert` reads.
    pub fn list<T>(
        self,
        (items, example): (&str, &str),
        problems: &mut Problems,
        convert: impl Fn(Self) -> Result<T, Problem>,
    ) -> Option<Vec<T>> {
        let wrong =
            || self.not(&format!("a list of {items}")).help(format!("put them in square brackets, as in `{example}`"));
        let items = problems.note(self.value.get_ref().as_array().ok_or_else(wrong))?;
        Some(items.iter().filter_map(|item| problems.note(convert(self.part(item)))).collect())
    }

    pub fn integers(self, problems: &mut Problems) -> Option<Vec<Written<i64>>> {
        self.list(("whole numbers", "[5, 9]"), problems, Self::integer)
    }

    pub fn squares(self, problems: &mut Problems) -> Option<Vec<Amount>> {
        self.list(("whole numbers", "[5, 9]"), problems, Self::square)
    }

    /// A table, such as `example`, whose keys and values the two functions read, in the order of the file.
    pub fn pairs<K, V>(
        self,
        (items, example): (&str, &str),
        problems: &mut Problems,
        convert_key: impl Fn(Text) -> Result<K, Problem>,
        convert: impl Fn(Self) -> Result<V, Problem>,
    ) -> Option<Vec<(K, V)>> {
        let wrong = || self.not(&format!("a table of {items}")).help(format!("write them as in `{example}`"));
        let mut entries = Vec::from_iter(problems.note(self.value.get_ref().as_table().ok_or_else(wrong))?);
        entries.sort_by_key(|(key, _)| key.span().start);
        let mut pairs = Vec::new();
        for (key, value) in entries {
            let key = convert_key(Text { value: key.get_ref().to_string(), span: key.span(), inside: None });
            pairs.extend(problems.note(key).zip(problems.note(convert(self.part(value)))));
        }
        Some(pairs)
    }
}

impl Text {
    /// A table's key that must be a whole number.
    pub(super) fn into_integer(self) -> Result<Written<i64>, Problem> {
        let number = self.value.replace('_', "").parse().map(|value| Written { value, span: self.span.clone() });
        number.map_err(|_| Problem::at(&self.span, format!("{} is not a whole number", quoted(&self.value))))
    }

    /// A table's key that is a number or a constant's name.
    pub(super) fn into_square(self) -> Result<Amount, Problem> {
        if is_name(&self.value) { Ok(Amount::Text(self)) } else { self.into_integer().map(Amount::Number) }
    }
}

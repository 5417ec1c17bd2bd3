//! An assignment file as it was written, with every fault in its place.

use clap::ValueEnum;
use dicerace_core::rules::text::{list, quoted, suggestion};
use dicerace_core::rules::{Faults, RulesError, Setting, Source, Span};
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::part::{PartKind, PartSpec};
use crate::Language;

/// The newest format that this version reads.
const FORMAT: &str = "1";
const KEYS: [&str; 6] = ["assignment", "game", "rules", "language", "parts", "set"];
const MAX_MARKS: f64 = 10_000.0;
const MAX_NAME: usize = 60;

type PlacedValue<'v> = Spanned<DeValue<'v>>;

pub(super) enum GameEntry {
    Named(String, Span),
    Held(Source),
}

pub(super) struct AssignmentFile {
    pub game: GameEntry,
    pub language: Language,
    pub settings: Vec<Setting>,
    pub parts: Vec<(PartSpec, Span)>,
}

/// Whether a text is meant as an assignment, though it may not even be TOML.
pub(super) fn is_assignment(text: &str) -> bool {
    let lines = || text.lines().map(|line| line.split('#').next().unwrap_or_default().trim());
    let mut top = lines().take_while(|line| !line.starts_with('['));
    top.any(|line| line.split(['=', ':']).next().is_some_and(|key| key.trim() == "assignment"))
        || lines().any(|line| line == "[parts]")
}

impl AssignmentFile {
    /// The file, and an empty list for the faults that only its game can show.
    pub fn read(source: &Source) -> Result<(Self, Faults<'_>), RulesError> {
        let (top, faults) = Faults::parse(source)?;
        let mut reader = FileReader { source, faults };
        // A newer file may use keys that we do not know, so its format is then the only fault worth telling.
        if !reader.has_known_format(&top) {
            return Err(reader.faults.into_error());
        }
        reader.allow(&top, &KEYS);
        let game = reader.game(&top);
        let language = top.get("language").and_then(|value| reader.language(value)).unwrap_or(Language::Java);
        let settings = top.get("set").map(|value| reader.settings(value)).unwrap_or_default();
        let parts = reader.parts(&top, language);
        match game.filter(|_| reader.faults.is_empty()) {
            Some(game) => Ok((Self { game, language, settings, parts }, reader.faults)),
            None => Err(reader.faults.into_error()),
        }
    }
}

struct FileReader<'s> {
    source: &'s Source,
    faults: Faults<'s>,
}

impl<'s> FileReader<'s> {
    fn written(&self, value: &PlacedValue<'_>) -> &'s str {
        self.source.text().get(value.span()).unwrap_or_default()
    }

    fn has_known_format(&mut self, top: &DeTable<'_>) -> bool {
        let first_line = format!("begin the file with the line `assignment = {FORMAT}`");
        match top.get("assignment") {
            None => self.faults.add(&(0..0), "the file does not give its format", first_line),
            Some(format) if self.written(format) == FORMAT => {}
            Some(format) if self.written(format).parse::<u64>().is_ok_and(|number| number > 1) => {
                let message =
                    format!("this file has format {}, but this dicerace reads format {FORMAT}", self.written(format));
                self.faults.add(&format.span(), message, "install a newer dicerace");
                return false;
            }
            Some(format) => self.faults.add(&format.span(), "`assignment` takes the number of the format", first_line),
        }
        true
    }

    fn allow(&mut self, table: &DeTable<'_>, known: &[&str]) {
        for key in table.keys().filter(|key| !known.contains(&key.get_ref().as_ref())) {
            let name = key.get_ref().as_ref();
            let help = match KEYS[..4].contains(&name) {
                true => "it belongs at the top of the file, before the first `[heading]`".to_owned(),
                false => suggestion(name, known),
            };
            self.faults.add(&key.span(), format!("unknown key {}", quoted(name)), help);
        }
    }

    fn text<'v>(&mut self, key: &str, value: &'v PlacedValue<'_>) -> Option<&'v str> {
        let text = value.get_ref().as_str();
        if text.is_none() {
            self.faults.add(&value.span(), format!("`{key}` takes text in quotes"), "");
        }
        text
    }

    fn table<'v, 't>(&mut self, key: &str, value: &'v PlacedValue<'t>, example: &str) -> Option<&'v DeTable<'t>> {
        let table = value.get_ref().as_table();
        if table.is_none() {
            self.faults.add(&value.span(), format!("`{key}` takes a table"), format!("write `{example}`"));
        }
        table
    }

    fn game(&mut self, top: &DeTable<'_>) -> Option<GameEntry> {
        match (top.get("game"), top.get("rules")) {
            (Some(name), None) => Some(GameEntry::Named(self.text("game", name)?.trim().to_owned(), name.span())),
            (None, Some(rules)) => {
                // With as many lines before them as in this file, the rules' faults are on the right lines.
                let text = self.text("rules", rules)?;
                let opening = self.written(rules).get(3..4).is_some_and(|next| next == "\n");
                let above = self.source.text()[..rules.span().start].matches('\n').count() + usize::from(opening);
                Some(GameEntry::Held(Source::new(self.source.name(), &("\n".repeat(above) + text))))
            }
            (Some(_), Some(rules)) => {
                self.faults.add(&rules.span(), "the file has both `game` and `rules`", "keep one of them");
                None
            }
            (None, None) => {
                self.faults.add(&(0..0), "the file names no game", "add a line such as `game = \"mine.toml\"`");
                None
            }
        }
    }

    fn language(&mut self, value: &PlacedValue<'_>) -> Option<Language> {
        let name = self.text("language", value)?;
        let language = Language::from_str(name.trim(), true).ok();
        if language.is_none() {
            let known = Language::value_variants().iter().map(|known| quoted(&known.name().to_lowercase()));
            let message = format!("`language` must be {}, not {}", list(known, "or"), quoted(name));
            self.faults.add(&value.span(), message, "");
        }
        language
    }

    fn settings(&mut self, value: &PlacedValue<'_>) -> Vec<Setting> {
        let table = self.table("set", value, "[set]").into_iter().flatten();
        let mut settings = Vec::new();
        for (name, value) in table {
            if KEYS[..4].contains(&name.get_ref().as_ref()) || value.get_ref().is_table() {
                let help = "`[set]` is only for the game's numbers, so move this line above it";
                self.faults.add(&name.span(), format!("{} is not a setting", quoted(name.get_ref())), help);
            }
            settings.push(Setting::new(name.get_ref(), self.written(value).replace('\n', " ")));
        }
        settings
    }

    fn parts(&mut self, top: &DeTable<'_>, language: Language) -> Vec<(PartSpec, Span)> {
        let example = "program = { marks = 100 }";
        let Some(value) = top.get("parts") else {
            self.faults.add(&(0..0), "the file has no `[parts]`", format!("add the lines `[parts]` and `{example}`"));
            return Vec::new();
        };
        let Some(table) = self.table("parts", value, "[parts]") else { return Vec::new() };
        self.allow(table, &PartKind::ALL.map(|(key, _)| key));
        let entries = PartKind::ALL.into_iter().filter_map(|(key, kind)| Some((kind, table.get_key_value(key)?)));
        let mut parts: Vec<(PartSpec, Span)> =
            entries.map(|(kind, (key, value))| (self.part(kind, value), key.span())).collect();

        let kinds: Vec<PartKind> = parts.iter().map(|(part, _)| part.kind).collect();
        let class = parts.iter().find(|(part, _)| part.kind == PartKind::Class).map(|(class, _)| class.owner.clone());
        for (part, span) in &mut parts {
            if let Some(lack) = lack(part.kind, &kinds) {
                self.faults.add(span, format!("`{}` needs {lack} as well", part.kind.key()), "");
            } else if part.kind == PartKind::Class && !language.has_classes() {
                self.faults.add(span, "a class can be asked for only in Java or Python", "");
            } else if part.kind.is_method() {
                part.owner = class.clone().unwrap_or_default();
            }
        }
        let named = Vec::from_iter(parts.iter().map(|(part, _)| part.clone()).filter(|part| !part.member.is_empty()));
        for (part, _) in &mut parts {
            let namesakes = named.iter().filter(|other| (&other.owner, &other.member) == (&part.owner, &part.member));
            part.overloads = namesakes.map(|other| other.kind).filter(|&kind| kind != part.kind).collect();
        }
        if self.faults.is_empty() && parts.iter().all(|(part, _)| part.marks == 0.0) {
            self.faults.add(&value.span(), "no part has any marks", format!("add a line such as `{example}`"));
        }
        parts
    }

    /// A faulty part is still given, so that those which need it are not faults as well.
    fn part(&mut self, kind: PartKind, value: &PlacedValue<'_>) -> PartSpec {
        let mut part =
            PartSpec { kind, owner: String::new(), member: String::new(), marks: 0.0, overloads: Vec::new() };
        let name = match kind {
            PartKind::Uses | PartKind::Constants => None,
            PartKind::Class => Some("Race"),
            PartKind::Program => Some("Game.main"),
            _ if kind.is_method() => Some("moveOn"),
            _ => Some("Utils.move"),
        };
        let named = name.map_or(String::new(), |name| format!("name = \"{name}\", "));
        let example = format!("{} = {{ {named}marks = 10 }}", kind.key());
        let Some(table) = self.table(kind.key(), value, &example) else { return part };
        let known: &[&str] = if name.is_some() { &["name", "marks"] } else { &["marks"] };
        self.allow(table, known);
        let is_misspelt = table.keys().any(|key| !known.contains(&key.get_ref().as_ref()));
        for key in known.iter().filter(|&&key| !table.contains_key(key) && (key, kind) != ("name", PartKind::Program)) {
            if !is_misspelt {
                self.faults.add(&value.span(), format!("`{key}` is missing here"), format!("write `{example}`"));
            }
        }
        if let Some(marks) = table.get("marks") {
            match self.written(marks).parse().ok().filter(|marks| (0.0..=MAX_MARKS).contains(marks)) {
                Some(number) => part.marks = number,
                None => self.faults.add(&marks.span(), format!("`marks` takes a number from 0 to {MAX_MARKS}"), ""),
            }
        }
        if let Some((written, like)) = table.get("name").zip(name)
            && let Some(text) = self.text("name", written)
        {
            let words: Vec<&str> = text.trim().trim_end_matches("()").split('.').collect();
            match (kind, &words[..]) {
                _ if !words.iter().copied().all(is_identifier) => {}
                (PartKind::Class, [owner]) | (PartKind::Program, [owner] | [owner, "main"]) => {
                    return PartSpec { owner: owner.to_string(), member: "main".to_owned(), ..part };
                }
                (_, [member]) if kind.is_method() => return PartSpec { member: member.to_string(), ..part },
                (_, [owner, member]) if kind.is_function() => {
                    return PartSpec { owner: owner.to_string(), member: member.to_string(), ..part };
                }
                _ => {}
            }
            let message = format!("{} is not a name for `{}`", quoted(text), kind.key());
            self.faults.add(&written.span(), message, format!("write one such as `{like}`"));
        }
        part
    }
}

/// The parts without which this one cannot be tested, if they are not among `kinds`.
fn lack(kind: PartKind, kinds: &[PartKind]) -> Option<&'static str> {
    let has = |other| kinds.contains(&other);
    let (is_met, needed) = match kind {
        PartKind::Uses => {
            (has(PartKind::Program) && (has(PartKind::Roll) || has(PartKind::Move)), "`program`, and `roll` or `move`,")
        }
        PartKind::Location => (has(PartKind::Class), "`class`"),
        _ if kind.is_method() => (has(PartKind::Class) && has(PartKind::Location), "`class` and `location`"),
        PartKind::Constants => (has(PartKind::Move) || has(PartKind::MoveBy), "`move` or `move_by`"),
        _ => (true, ""),
    };
    (!is_met).then_some(needed)
}

fn is_identifier(word: &str) -> bool {
    word.len() <= MAX_NAME
        && word.starts_with(|first: char| first.is_alphabetic() || first == '_')
        && word.chars().all(|letter| letter.is_alphabetic() || letter.is_ascii_digit() || letter == '_')
}

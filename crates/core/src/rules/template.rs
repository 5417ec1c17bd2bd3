//! Wording: plain text and placeholders, with no logic, so that it can also be matched backwards.

use super::text::{printable_lines, quoted, suggestion, synonym};
use super::{Meaning, Names, Problem};

/// A placeholder whose value is known only when the line is said.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Field {
    Game,
    Player,
    Rival,
    /// The players who tie, as a list.
    Winners,
    Action,
    /// An action's number in the menu.
    Number,
    /// What an action throws, such as `2d6`.
    Notation,
    Rule,
    Square,
    From,
    Move,
    /// The single dice and their total, such as `3 + 6 = 9`.
    Throw,
    Landed,
    To,
    /// `to` minus `from`.
    Distance,
    /// How far a rule moves the token, without its sign.
    Spaces,
    Turns,
    /// What a rule's own `roll` gave.
    Rolled,
    /// `yes` or `no`.
    Answer,
    /// Each of the player's variables with its value, such as `pot 9`.
    Variables,
    /// One variable, by its place among the game's.
    Variable(usize),
}

impl Field {
    pub fn name(self) -> &'static str {
        match self {
            Self::Game => "game",
            Self::Player => "player",
            Self::Rival => "rival",
            Self::Winners => "winners",
            Self::Action => "action",
            Self::Number => "number",
            Self::Notation => "notation",
            Self::Rule => "rule",
            Self::Square => "square",
            Self::From => "from",
            Self::Move => "move",
            Self::Throw => "throw",
            Self::Landed => "landed",
            Self::To => "to",
            Self::Distance => "distance",
            Self::Spaces => "spaces",
            Self::Turns => "turns",
            Self::Rolled => "rolled",
            Self::Answer => "answer",
            Self::Variables | Self::Variable(_) => "variables",
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Piece {
    Text(String),
    Field(Field),
}

/// A line of dialogue. Constants are already filled in, and its text is printable.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Template(Vec<Piece>);

impl Template {
    /// Parses `text`, in which `fields` and `names` may stand in braces. Spans count from the start of `text`.
    pub(super) fn parse(text: &str, fields: &[Field], names: &Names) -> Result<Self, Problem> {
        let mut template = Self::default();
        let mut at = 0;
        while let Some(brace) = text[at..].find(['{', '}']).map(|offset| at + offset) {
            template.push_text(&text[at..brace]);
            let rest = &text[brace..];
            if rest.starts_with("{{") || rest.starts_with("}}") {
                template.push_text(&rest[..1]);
                at = brace + 2;
                continue;
            }
            let Some((name, _)) = rest.strip_prefix('{').and_then(|inside| inside.split_once('}')) else {
                let help = "write `{{` or `}}` for a brace itself";
                return Err(Problem::at(&(brace..brace + 1), "this brace has no partner").help(help));
            };
            at = brace + name.len() + 2;
            let has_variables = fields.contains(&Field::Player);
            // The file's own names come first, so that a placeholder added later never changes an old file.
            match (names.get(name.trim()), fields.iter().find(|field| field.name() == name.trim())) {
                (Some(Meaning::Number(value)), _) => template.push_text(&value.to_string()),
                (Some(&Meaning::Variable(place)), _) if has_variables => {
                    template.0.push(Piece::Field(Field::Variable(place)));
                }
                (_, Some(&field)) => template.0.push(Piece::Field(field)),
                (meaning, None) => {
                    let help = match meaning {
                        Some(Meaning::List(_)) => "a list is no placeholder".to_owned(),
                        Some(_) => "a variable can stand only in the lines that can have `{player}`".to_owned(),
                        None => other_placeholder(name.trim(), fields, names),
                    };
                    let message = format!("this line has no placeholder {}", quoted(name));
                    return Err(Problem::at(&(brace..at), message).help(help));
                }
            }
        }
        template.push_text(&text[at..]);
        Ok(template)
    }

    fn push_text(&mut self, text: &str) {
        match self.0.last_mut() {
            _ if text.is_empty() => {}
            Some(Piece::Text(last)) => *last += &printable_lines(text),
            _ => self.0.push(Piece::Text(printable_lines(text))),
        }
    }

    pub fn pieces(&self) -> &[Piece] {
        &self.0
    }

    /// Whether the file has silenced this line.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn has(&self, field: Field) -> bool {
        self.0.contains(&Piece::Field(field))
    }

    pub fn fill(&self, value: impl Fn(Field) -> String) -> String {
        let text = |piece: &Piece| match piece {
            Piece::Text(text) => text.clone(),
            Piece::Field(field) => value(*field),
        };
        self.0.iter().map(text).collect()
    }
}

/// `text` with each constant in braces filled in. It is for a game's `about`, where any other brace is plain text.
pub(super) fn fill_constants(text: &str, names: &Names) -> String {
    let fill = |part: &str| {
        let value = part.split_once('}').and_then(|(name, rest)| Some(format!("{}{rest}", names.number(name.trim())?)));
        value.unwrap_or_else(|| format!("{{{part}"))
    };
    let mut parts = text.split('{');
    parts.next().map(str::to_owned).into_iter().chain(parts.map(fill)).collect()
}

/// Advice for an unknown placeholder.
fn other_placeholder(name: &str, fields: &[Field], names: &Names) -> String {
    const SYNONYMS: &[(&str, &[&str])] = &[
        ("player", &["name", "who", "user", "seat", "token", "player_name"]),
        ("square", &["position", "pos", "place", "space", "cell"]),
        ("move", &["roll", "die", "dice", "steps", "total"]),
        ("rival", &["other", "opponent"]),
        ("to", &["destination", "target", "new"]),
    ];
    let is_placeholder = |meaning: &Meaning| match meaning {
        Meaning::Number(_) => true,
        Meaning::Variable(_) => fields.contains(&Field::Player),
        Meaning::List(_) => false,
    };
    let known: Vec<&str> = fields.iter().map(|field| field.name()).chain(names.some(is_placeholder)).collect();
    suggestion(synonym(name, SYNONYMS, &known).unwrap_or(name), &known)
}

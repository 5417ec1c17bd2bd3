//! A program's own dialogue: what each blank of its lines stands for. It is learned, or given as patterns.

use dicerace_core::rules::text::{capitalised, quoted, suggestion};
use rustc_hash::FxHashMap;

use super::blanks::{ANY_NAME, Lexicon, Token, Value, tokens};
use super::glyphs::glyphs;
use super::pattern::Pattern;
use super::view::View;

/// The most seats that a line can list without naming them.
pub(super) const LISTED_SEATS: usize = 6;

/// What a blank stands for. The first four begin a move, and "the move" is the latest to have begun.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    Throw,
    Die,
    /// A square that a move reaches, in a program that prints no throws.
    New,
    /// The same, in a list of all the squares, where only the one that has changed tells of a move.
    Changed,
    /// The size of the move's throw, whose direction is not a number, and that of the next move's.
    Size,
    NextSize,
    /// Where the move ends.
    To,
    /// A square that the move touches.
    Landed,
    From,
    /// How far from the goal the move ends.
    Left,
    /// Where the next move begins.
    At,
    /// How far from the goal the next move begins.
    AtLeft,
    /// A square that the next move touches.
    Next,
    /// Where the player named beside it stands.
    Square,
    /// Where a seat's token stands.
    Seat(usize),
    /// Who makes the next move.
    Player,
    /// Who made the move.
    Mover,
}

impl Role {
    /// Whether moves that begin with it have no printed throw.
    pub fn infers_throws(self) -> bool {
        matches!(self, Self::New | Self::Changed)
    }
}

const PLACEHOLDERS: [(&str, Role); 22] = [
    ("move", Role::Throw),
    ("die", Role::Die),
    ("new", Role::New),
    ("changed", Role::Changed),
    ("size", Role::Size),
    ("next_size", Role::NextSize),
    ("to", Role::To),
    ("landed", Role::Landed),
    ("from", Role::From),
    ("left", Role::Left),
    ("at", Role::At),
    ("at_left", Role::AtLeft),
    ("next", Role::Next),
    ("square", Role::Square),
    ("square1", Role::Seat(0)),
    ("square2", Role::Seat(1)),
    ("square3", Role::Seat(2)),
    ("square4", Role::Seat(3)),
    ("square5", Role::Seat(4)),
    ("square6", Role::Seat(5)),
    ("player", Role::Player),
    ("mover", Role::Mover),
];
/// The placeholders of a number and of a name that tell nothing.
const IGNORED: [&str; 2] = ["number", "name"];

/// A blank of a line that has a role, with the player who is named nearest before it, or else after it.
#[derive(Clone, Debug)]
pub(super) struct Claim {
    pub role: Role,
    pub number: i64,
    pub name: Option<String>,
    pub key: String,
}

#[derive(Clone, Debug, Default)]
pub struct Dialogue {
    lexicon: Lexicon,
    /// As they are written for `--pattern line=`.
    lines: Vec<String>,
    roles: FxHashMap<String, Role>,
    /// The words that announce the end of a game.
    endings: Vec<Pattern>,
    pub seats: usize,
    pub view: View,
}

impl Dialogue {
    /// Fails on the first of `lines` that is no pattern.
    pub(super) fn new(
        lines: Vec<String>,
        names: &[String],
        seats: usize,
        endings: Vec<Pattern>,
        view: View,
    ) -> Result<Self, String> {
        let samples = lines.iter().map(|line| sample(line)).collect::<Result<Vec<_>, _>>()?;
        let labels = samples.iter().map(|(text, _)| text).chain(names).flat_map(|text| labels_in(text)).collect();
        let mut lexicon = Lexicon { labels, names: Vec::new() };
        let word = |name: &String| match lexicon.tokens(name).as_slice() {
            [(Token::Word(word), _)] => Ok(word.clone()),
            _ => Err(format!("a name is one word, or a word and a small number, and not {}", quoted(name))),
        };
        lexicon.names = names.iter().map(word).collect::<Result<_, _>>()?;
        let mut roles = FxHashMap::default();
        for (text, placed) in samples {
            for blank in lexicon.blanks(&text) {
                let role = placed.iter().find(|(start, _)| blank.span.contains(start));
                roles.extend(role.map(|&(_, role)| (blank.key, role)));
            }
        }
        Ok(Self { lexicon, lines, roles, endings, seats, view })
    }

    /// What a line claims, in order, and whether it announces the end.
    pub(super) fn read(&self, line: &str) -> (Vec<Claim>, bool) {
        let claims = self.view.lines(line).iter().flat_map(|line| self.claims(line)).collect();
        let glyphs = if self.endings.is_empty() { Vec::new() } else { glyphs(line) };
        (claims, self.endings.iter().any(|ending| !ending.find_all(&glyphs).is_empty()))
    }

    fn claims(&self, line: &str) -> Vec<Claim> {
        let blanks = self.lexicon.blanks(line);
        let name = |value: Value| if let Value::Name(name) = value { Some(name) } else { None };
        let (mut named, mut claims) = (blanks.iter().find_map(|blank| name(blank.value)), Vec::new());
        for blank in blanks {
            named = name(blank.value).or(named);
            if let Some(&role) = self.roles.get(&blank.key) {
                let number = if let Value::Number(number) = blank.value { number } else { 0 };
                let name = named.and_then(|name| self.lexicon.names.get(name)).cloned();
                claims.push(Claim { role, number, name, key: blank.key });
            }
        }
        claims
    }

    /// The values of `--pattern` that give this reading again.
    pub fn patterns(&self) -> Vec<String> {
        let names: Vec<String> = self.lexicon.names.iter().map(|name| capitalised(name)).collect();
        let names = (!names.is_empty()).then(|| format!("names={}", names.join(", ")));
        let lines = self.lines.iter().map(|line| format!("line={line}"));
        let endings = self.endings.iter().map(|ending| format!("won={}", ending.shown));
        let view = View::ALL[1..].iter().find(|(view, _)| *view == self.view).map(|(_, name)| format!("view={name}"));
        [format!("players={}", self.seats)].into_iter().chain(view).chain(names).chain(lines).chain(endings).collect()
    }
}

/// The beginning of `line` as a pattern, as far as its last blank with a role.
pub(super) fn as_pattern(lexicon: &Lexicon, line: &str, role_of: impl Fn(&str) -> Option<Role>) -> String {
    let blanks = lexicon.blanks(line);
    let end = blanks.iter().rfind(|blank| role_of(&blank.key).is_some()).map_or(0, |blank| blank.key_end);
    let text = |text: &str| text.replace('{', "{{").replace('}', "}}");
    let (mut pattern, mut copied) = (String::new(), 0);
    for blank in blanks.iter().take_while(|blank| blank.span.end <= end) {
        let known = PLACEHOLDERS.iter().find(|(_, role)| Some(*role) == role_of(&blank.key));
        let ignored = IGNORED[usize::from(matches!(blank.value, Value::Name(_)))];
        pattern += &format!("{}{{{}}}", text(&line[copied..blank.span.start]), known.map_or(ignored, |(name, _)| name));
        copied = blank.span.end;
    }
    (pattern + &text(&line[copied..end])).split_whitespace().collect::<Vec<_>>().join(" ")
}

/// A line that the pattern matches, and the role of the blank at each place in it.
pub(super) fn sample(pattern: &str) -> Result<(String, Vec<(usize, Role)>), String> {
    let (mut text, mut roles, mut rest) = (String::new(), Vec::new(), pattern);
    while let Some(brace) = rest.find(['{', '}']) {
        text += &rest[..brace];
        rest = &rest[brace..];
        if rest.starts_with("{{") || rest.starts_with("}}") {
            text += &rest[..1];
            rest = &rest[2..];
            continue;
        }
        let inside = rest.strip_prefix('{').and_then(|inside| inside.split_once('}'));
        let (word, after) = inside.ok_or("a brace has no partner")?;
        let role = PLACEHOLDERS.iter().find(|(name, _)| *name == word.trim()).map(|&(_, role)| role);
        if role.is_none() && !IGNORED.contains(&word.trim()) {
            let known: Vec<&str> = PLACEHOLDERS.iter().map(|(name, _)| *name).chain(IGNORED).collect();
            return Err(format!("this line has no placeholder {}; {}", quoted(word), suggestion(word, &known)));
        }
        roles.extend(role.map(|role| (text.len(), role)));
        match role {
            Some(Role::Player | Role::Mover) => text.push(ANY_NAME),
            None if word.trim() == IGNORED[1] => text.push(ANY_NAME),
            // Too great to be part of a name, and apart from a number that follows at once, as faces of dice do.
            _ => text += if after.starts_with('{') { "99 " } else { "99" },
        }
        rest = after;
    }
    Ok((text + rest, roles))
}

/// The words that have a small number written out after them.
pub(super) fn labels_in(text: &str) -> Vec<String> {
    let label = |pair: &[(Token, _)]| match (&pair[0].0, &pair[1].0) {
        (Token::Word(word), Token::Number(0..=super::blanks::GREATEST_LABEL, _)) => Some(word.clone()),
        _ => None,
    };
    tokens(text).windows(2).filter_map(label).collect()
}

//! The lines that a program is expected to print: the game's own, and any that the user has described.

use std::cmp::Reverse;
use std::ops::Range;
use std::str::FromStr;

use dicerace_core::rules::text::{list, quoted, suggestion};
use dicerace_core::rules::{ActionId, Field, Game, Line, Piece, Template};

use super::glyphs::{Glyph, Spacing, glyphs, name, words};
use super::pattern::Pattern;
use super::{LineKind, Said};

/// The kinds of line that `--pattern` can describe, each with its placeholders. The first one, if any, is required.
const OWN_KINDS: [(&str, LineKind, &[Field]); 5] = [
    ("turn", LineKind::Position, &[Field::Player]),
    ("position", LineKind::Position, &[Field::Square, Field::Player]),
    (
        "throw",
        LineKind::Move(None),
        &[Field::Move, Field::Player, Field::From, Field::Landed, Field::To, Field::Distance],
    ),
    ("jump", LineKind::Jump, &[Field::To, Field::Player]),
    ("won", LineKind::Won, &[Field::Player]),
];

/// A label is tried for the throw in so many places of a line.
const MAX_MENTIONS: usize = 3;

/// A line in a program's own wording, written `KIND=TEXT`.
#[derive(Clone, Debug)]
pub struct OwnPattern(LineKind, Pattern);

impl FromStr for OwnPattern {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let kinds = OWN_KINDS.map(|(name, ..)| name);
        let form = || format!("write KIND=TEXT, as in 'position=Square {{square}}'; KIND is {}", list(kinds, "or"));
        let (name, mut rest) = text.split_once('=').ok_or_else(form)?;
        let unknown = || format!("there is no kind of line called {}; {}", quoted(name), suggestion(name, &kinds));
        let (_, kind, fields) = OWN_KINDS.into_iter().find(|(known, ..)| *known == name.trim()).ok_or_else(unknown)?;
        let mut pieces = Vec::new();
        while let Some((before, inside)) = rest.split_once('{') {
            let (word, after) = inside.split_once('}').ok_or("a brace has no partner")?;
            let known: Vec<&str> = fields.iter().map(|field| field.name()).chain(["any"]).collect();
            let field = match fields.iter().find(|field| field.name() == word.trim()) {
                Some(&field) => field,
                // A pattern lets a rule's name be any text at all.
                None if word.trim() == "any" => Field::Rule,
                None => {
                    return Err(format!("this line has no placeholder {}; {}", quoted(word), suggestion(word, &known)));
                }
            };
            pieces.extend([Piece::Text(before.to_owned()), Piece::Field(field)]);
            rest = after;
        }
        pieces.push(Piece::Text(rest.to_owned()));
        let mut pattern = Pattern::new(&pieces).ok_or("the pattern has no words, so it would match any line")?;
        pattern.shown = text[name.len() + 1..].to_owned();
        if kind != LineKind::Won && !pattern.has(fields[0]) {
            return Err(format!("a {name} pattern needs {{{}}}", fields[0].name()));
        }
        Ok(Self(kind, pattern))
    }
}

pub struct Wording {
    /// The weightiest first.
    patterns: Vec<(LineKind, Pattern)>,
    has_several_players: bool,
    /// The names of throws, in lower case and the longest first, with their numbers.
    labels: Vec<(String, i64)>,
    /// Whether the rules file or the user has said how a throw is to be worded.
    pub(crate) is_prescribed: bool,
    /// The actions that move a fixed number and print nothing.
    pub(super) silent_actions: Vec<ActionId>,
    /// Whether the user has described lines, perhaps wrongly.
    pub(crate) has_own_patterns: bool,
}

impl Wording {
    pub fn new(game: &Game, own: &[OwnPattern]) -> Self {
        let phrases: Vec<(LineKind, Pattern)> = own.iter().map(|own| (own.0, own.1.clone())).collect();
        let is_neutral = |id: ActionId| game.action(id).says.is_none() && is_neutral(game, Line::Threw);
        let is_silent = |id: &ActionId| game.action(*id).dice.is_fixed() && game.move_line(*id).is_empty();
        let of_rules = game.rules().iter().filter_map(|rule| Some(&rule.roll.as_ref()?.labels));
        let labels =
            game.actions().iter().map(|action| &action.labels).chain(of_rules).flat_map(|labels| labels.iter());
        let mut labels: Vec<(String, i64)> = labels.map(|(total, label)| (label.to_lowercase(), total)).collect();
        labels.sort_by_key(|(label, _)| Reverse(label.len()));
        let mut wording = Self {
            is_prescribed: !game.action_ids().all(is_neutral)
                || phrases.iter().any(|own| own.0 == LineKind::Move(None)),
            patterns: phrases,
            has_several_players: game.players() > 1,
            labels,
            silent_actions: game.action_ids().filter(is_silent).collect(),
            has_own_patterns: !own.is_empty(),
        };
        for id in game.action_ids() {
            let (menu, action) = (game.menu_line(id), game.action(id));
            let stands_still = action.says.as_ref().is_none_or(|own| own.has(Field::From) && own.has(Field::Landed));
            let still = if action.dice.is_fixed() { Line::Stood } else { Line::ThrewOnly };
            let lines = [
                (LineKind::Move(Some(id)), game.move_line(id)),
                (LineKind::Move(Some(id)), if stands_still { game.line(still) } else { game.move_line(id) }),
                (LineKind::Chose(id), game.line(Line::BotChose)),
                (LineKind::Menu, if game.actions().len() == 1 { game.line(Line::OnlyAction) } else { menu }),
                (LineKind::Menu, game.line(Line::OnlyAction)),
            ];
            lines.into_iter().for_each(|(kind, template)| wording.add(kind, &filled(game, template, Some(id))));
        }
        for template in game.rules().iter().filter_map(|rule| rule.says.as_ref()) {
            wording.add(LineKind::Jump, &filled(game, template, None));
        }
        for &line in Line::ALL {
            if let Some(kind) = kind_of(line) {
                wording.add(kind, &filled(game, game.line(line), None));
            }
        }
        wording.patterns.sort_by_key(|(_, pattern)| Reverse(pattern.weight()));
        wording
    }

    /// Adds each line of a template.
    fn add(&mut self, kind: LineKind, pieces: &[Piece]) {
        let patterns: Vec<Pattern> = split_lines(pieces).iter().filter_map(|line| Pattern::new(line)).collect();
        let has_any = |pattern: &Pattern, fields: &[Field]| fields.iter().any(|&field| pattern.has(field));
        let tells = |pattern: &Pattern| match kind {
            LineKind::Position => pattern.has(Field::Square),
            LineKind::Move(_) => has_any(pattern, &[Field::Move, Field::Throw]),
            _ => true,
        };
        let chief = patterns.iter().position(tells).unwrap_or(0);
        for (place, pattern) in patterns.into_iter().enumerate() {
            let kind = match kind {
                _ if place == chief => kind,
                LineKind::Move(_) if place > chief => LineKind::Jump,
                LineKind::Menu | LineKind::Jump => kind,
                _ => LineKind::Aside,
            };
            match self.patterns.iter_mut().find(|(_, known)| known.shown == pattern.shown) {
                // Actions that share a line cannot be told apart by it.
                Some((known @ LineKind::Move(_), _)) if *known != kind => *known = LineKind::Move(None),
                Some((known @ LineKind::Chose(_), _)) => *known = LineKind::Aside,
                Some(_) => {}
                None => self.patterns.push((kind, pattern)),
            }
        }
    }

    /// What a line says, in order.
    pub(super) fn read(&self, line: &str) -> Vec<Said> {
        let line_in_lower_case = if self.labels.is_empty() { String::new() } else { line.to_lowercase() };
        // A player may be called by a label too, such as a colour.
        let places = self.labels.iter().flat_map(|(label, total)| {
            line_in_lower_case
                .rmatch_indices(label.as_str())
                .take(MAX_MENTIONS)
                .map(move |(at, _)| (at..at + label.len(), total))
        });
        let mut numbered = places.map(|(place, total)| {
            self.find(&format!("{} {total} {}", &line_in_lower_case[..place.start], &line_in_lower_case[place.end..]))
        });
        let has_throw = |all: &Vec<Said>| all.iter().any(|said| said.total.or(said.rolled).is_some());
        numbered.find(has_throw).unwrap_or_else(|| self.find(line))
    }

    fn find(&self, line: &str) -> Vec<Said> {
        let line = glyphs(line);
        let mut found: Vec<(Range<usize>, Said)> = Vec::new();
        for (kind, pattern) in &self.patterns {
            for (span, said) in pattern.find_all(&line) {
                if found.iter().all(|(taken, _)| taken.end <= span.start || span.end <= taken.start) {
                    let before = &line[..span.start];
                    let clause = line[..=span.start].iter().rposition(|glyph| glyph.gap == Spacing::Stop).unwrap_or(0);
                    let preamble = words(&before[clause..]).filter(|word| word[0].number().is_none()).count();
                    let player = said.player.clone().or_else(|| self.addressee(before, line[span.start]));
                    found.push((span, Said { kind: *kind, player, preamble, ..said }));
                }
            }
        }
        found.sort_by_key(|(span, _)| span.start);
        found.into_iter().map(|(_, said)| said).collect()
    }

    /// The name in `Ann: You rolled 4`. A game for one has only prompts there, unless they are plainly seats.
    fn addressee(&self, before: &[Glyph], first: Glyph) -> Option<String> {
        let clause = before.iter().rposition(|glyph| glyph.gap == Spacing::Stop).filter(|_| first.mark == Some(':'))?;
        let is_seat = |name: &str| name.starts_with("player ") || name.starts_with("bot ");
        name(&before[clause..]).filter(|name| self.has_several_players || is_seat(name))
    }

    pub(crate) fn tells_distance(&self) -> bool {
        self.patterns.iter().any(|(_, pattern)| pattern.has(Field::Distance))
    }

    /// The lines that were looked for, where the wording is prescribed.
    pub(crate) fn patterns_tried(&self) -> impl Iterator<Item = &str> {
        let is_needed = |kind: &LineKind| self.is_prescribed && matches!(kind, LineKind::Position | LineKind::Move(_));
        self.patterns.iter().filter(move |(kind, _)| is_needed(kind)).map(|(_, pattern)| pattern.shown.as_str())
    }
}

fn kind_of(line: Line) -> Option<LineKind> {
    Some(match line {
        Line::Position => LineKind::Position,
        Line::Prompt => LineKind::Menu,
        Line::MenuQuit => LineKind::MenuQuit,
        Line::RuleThrew
        | Line::RuleForward
        | Line::RuleBack
        | Line::RuleStay
        | Line::Bounce
        | Line::Stay
        | Line::Lowest
        | Line::Block => LineKind::Jump,
        Line::Missed | Line::Held => LineKind::Missed,
        Line::Won => LineKind::Won,
        Line::Tied | Line::AllHeld | Line::AllOut | Line::NoPath | Line::GaveUp => LineKind::Over,
        Line::Bye => LineKind::Bye,
        // These are added for each action.
        Line::MenuAction | Line::OnlyAction | Line::BotChose | Line::Threw | Line::Stepped => return None,
        Line::ThrewOnly | Line::Stood => return None,
        _ => LineKind::Aside,
    })
}

fn is_neutral(game: &Game, line: Line) -> bool {
    game.line(line).fill(|field| format!("{{{}}}", field.name())) == line.english()
}

/// A template with the values that are known beforehand written in.
fn filled(game: &Game, template: &Template, action: Option<ActionId>) -> Vec<Piece> {
    let fill = |piece: &Piece| match (piece, action) {
        (Piece::Field(Field::Game), _) => Piece::Text(game.name().to_owned()),
        (Piece::Field(Field::Action), Some(id)) => Piece::Text(game.action(id).name().to_owned()),
        (Piece::Field(Field::Number), Some(id)) => Piece::Text((id.index() + 1).to_string()),
        _ => piece.clone(),
    };
    template.pieces().iter().map(fill).collect()
}

fn split_lines(pieces: &[Piece]) -> Vec<Vec<Piece>> {
    let (mut lines, mut line) = (Vec::new(), Vec::new());
    for piece in pieces {
        let Piece::Text(text) = piece else {
            line.push(piece.clone());
            continue;
        };
        for (place, part) in text.split('\n').enumerate() {
            if place > 0 {
                lines.push(std::mem::take(&mut line));
            }
            line.push(Piece::Text(part.to_owned()));
        }
    }
    lines.push(line);
    lines
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(own: &[&str], line: &str) -> Vec<Said> {
        let own: Vec<OwnPattern> = own.iter().map(|text| text.parse().unwrap()).collect();
        Wording::new(&Game::built_in("hundred").unwrap(), &own).read(line)
    }

    #[test]
    fn case_spacing_and_punctuation_are_ignored() {
        for line in [
            "YOU ROLLED 10 AND MOVED -90 SPACES!",
            "> Yourolled:10, and  moved:-90 space(s).",
            "you rolled a 10 and moved −90 space",
        ] {
            let said = &read(&[], line)[0];
            assert_eq!((said.total, said.distance), (Some(10), Some(-90)), "{line}");
        }
    }

    #[test]
    fn a_match_is_of_whole_words() {
        assert_eq!(read(&[], "You won't; you wonder; maybe a goodbye"), []);
        assert_eq!(
            read(&[], "Well done, you won! Bye").iter().map(|said| said.kind).collect::<Vec<_>>(),
            [LineKind::Won, LineKind::Bye]
        );
    }

    #[test]
    fn a_label_may_be_in_a_name_too() {
        let wording = Wording::new(&Game::built_in("colour-trail").unwrap(), &[]);
        for (line, name, card) in [
            ("Red draws red.", "red", 1),
            ("Purple draws double red.", "purple", 7),
            ("Yellow draws red.", "yellow", 1),
        ] {
            let said = &wording.read(line)[0];
            assert_eq!((said.player.as_deref(), said.total), (Some(name), Some(card)), "{line}");
        }
    }

    #[test]
    fn own_patterns_read_names_dice_and_mangled_accents() {
        let own = ["throw={player} a lancé {move}{any}case {to}"];
        let said = &read(&own, "Tour 3 : Jean Luc a lanc? 3 + 6 = 9 et va en case 14")[0];
        assert_eq!(said.player.as_deref(), Some("jean luc"));
        assert_eq!((said.total, &said.faces[..], said.to), (Some(9), &[3, 6][..], Some(14)));
    }
}

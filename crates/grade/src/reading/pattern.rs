//! One line of wording, matched against a line of output.

use std::ops::Range;

use dicerace_core::rules::{Field, Piece};

use super::Said;
use super::glyphs::{Glyph, Spacing, Symbol, glyphs, name, words};

const LONGEST_NAME: usize = 60;
/// Matching backtracks, so a line gets this many steps for each pattern.
const MAX_STEPS: u32 = 50_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Element {
    Literal(Symbol),
    /// An accented letter, which a program may print without its accent or as a `?`.
    Accented,
    /// The `s` that may end the word after a number.
    Plural,
    Number(Field),
    Name(Field),
    Anything,
}

#[derive(Clone, Debug)]
pub(super) struct Pattern {
    /// As a rules file would write it.
    pub shown: String,
    elements: Vec<Element>,
}

impl Pattern {
    /// `None` if it has no text of its own and no number to read, since it would then match any line.
    pub fn new(pieces: &[Piece]) -> Option<Self> {
        let mut elements = Vec::new();
        for piece in pieces {
            match piece {
                Piece::Text(text) => push_text(&mut elements, text),
                Piece::Field(field @ (Field::Player | Field::Rival)) => elements.push(Element::Name(*field)),
                Piece::Field(Field::Game | Field::Action | Field::Notation | Field::Rule) => {
                    elements.push(Element::Anything)
                }
                Piece::Field(field) => elements.push(Element::Number(*field)),
            }
        }
        // A match may begin and end anywhere in a line.
        let first = elements.iter().position(|element| *element != Element::Anything)?;
        let last = elements.iter().rposition(|element| *element != Element::Anything)?;
        let show = |piece: &Piece| match piece {
            Piece::Text(text) => text.clone(),
            Piece::Field(field) => format!("{{{}}}", field.name()),
        };
        let pattern = Self { shown: pieces.iter().map(show).collect(), elements: elements[first..=last].to_vec() };
        pattern
            .elements
            .iter()
            .any(|element| matches!(element, Element::Literal(_) | Element::Number(_)))
            .then_some(pattern)
    }

    /// How much of a line it pins down. Of two patterns that match the same words, the weightier is right.
    pub fn weight(&self) -> usize {
        self.elements.len()
    }

    pub fn has(&self, field: Field) -> bool {
        self.elements.contains(&Element::Number(field)) || self.elements.contains(&Element::Name(field))
    }

    /// Each place where it matches, and the values there.
    pub fn find_all(&self, line: &[Glyph]) -> Vec<(Range<usize>, Said)> {
        let mut matcher = Matcher { line, said: Said::default(), steps: MAX_STEPS };
        let mut found: Vec<(Range<usize>, Said)> = Vec::new();
        for start in (0..line.len()).filter(|&start| line[start].gap >= Spacing::Space) {
            if found.last().is_none_or(|(taken, _)| taken.end <= start)
                && let Some(end) = matcher.run(&self.elements, start)
            {
                found.push((start..end, std::mem::take(&mut matcher.said)));
            }
        }
        found
    }
}

fn push_text(elements: &mut Vec<Element>, text: &str) {
    for word in words(&glyphs(text)) {
        let is_counted = matches!(elements.last(), Some(Element::Number(_) | Element::Literal(Symbol::Number(_))));
        elements.extend(word.iter().map(|glyph| match glyph.symbol {
            Symbol::Letter('\u{c0}'..='\u{24f}') => Element::Accented,
            symbol => Element::Literal(symbol),
        }));
        if is_counted && word.len() > 3 {
            elements.pop_if(|last| *last == Element::Literal(Symbol::Letter('s')));
            elements.push(Element::Plural);
        }
    }
}

struct Matcher<'l> {
    line: &'l [Glyph],
    /// Filled in on the way back from a whole match.
    said: Said,
    steps: u32,
}

impl Matcher<'_> {
    fn symbol(&self, at: usize) -> Option<Symbol> {
        self.line.get(at).map(|glyph| glyph.symbol)
    }

    fn gap(&self, at: usize) -> Spacing {
        self.line.get(at).map_or(Spacing::Stop, |glyph| glyph.gap)
    }

    /// Where a match of `elements` that begins at `at` ends.
    fn run(&mut self, mut elements: &[Element], mut at: usize) -> Option<usize> {
        self.steps = self.steps.checked_sub(1)?;
        while let [Element::Literal(symbol), rest @ ..] = elements {
            if self.symbol(at) != Some(*symbol) {
                return None;
            }
            (elements, at) = (rest, at + 1);
        }
        let Some((&element, rest)) = elements.split_first() else {
            return (self.gap(at) >= Spacing::Space).then_some(at);
        };
        match element {
            Element::Literal(_) => unreachable!("the loop has taken every literal"),
            Element::Accented | Element::Plural => {
                let is_there = matches!(self.symbol(at), Some(Symbol::Letter(letter)) if element != Element::Plural || letter == 's');
                is_there.then(|| self.run(rest, at + 1)).flatten().or_else(|| self.run(rest, at))
            }
            Element::Anything => (at..=self.line.len()).find_map(|next| self.run(rest, next)),
            Element::Name(field) => {
                let limit = self.line.len().min(at + LONGEST_NAME);
                let clause_end = (at + 1..limit).find(|&next| self.gap(next) == Spacing::Stop).unwrap_or(limit);
                let (next, end) = (at + 1..=clause_end).rev().find_map(|next| {
                    (self.gap(next) != Spacing::None).then(|| self.run(rest, next)).flatten().map(|end| (next, end))
                })?;
                if field == Field::Player {
                    self.said.player = name(&self.line[at..next]);
                }
                Some(end)
            }
            Element::Number(field @ (Field::Move | Field::Throw)) => {
                let articles: [&[char]; 3] = [&[], &['a'], &['a', 'n']];
                let is_at = |article: &[char]| {
                    (at..).zip(article).all(|(at, &letter)| self.symbol(at) == Some(Symbol::Letter(letter)))
                };
                let first = at + articles.into_iter().rfind(|article| is_at(article))?.len();
                let total = total_of_sum(&self.line[first..]).map_or(first, |place| first + place);
                let end = self.number(field, rest, total)?;
                self.said.faces = self.line[first..total].iter().filter_map(|glyph| glyph.number()).collect();
                Some(end)
            }
            Element::Number(field) => self.number(field, rest, at),
        }
    }

    fn number(&mut self, field: Field, rest: &[Element], at: usize) -> Option<usize> {
        let number = Some(self.line.get(at)?.number()?);
        let end = self.run(rest, at + 1)?;
        match field {
            Field::Square => self.said.square = number,
            Field::From => self.said.from = number,
            Field::Move | Field::Throw => self.said.total = number,
            Field::Rolled => self.said.rolled = number,
            Field::Landed => self.said.landed = number,
            Field::To => self.said.to = number,
            Field::Distance => self.said.distance = number,
            _ => {}
        }
        Some(end)
    }
}

/// The place of the 9, if the glyphs begin like `3 + 6 = 9`.
fn total_of_sum(glyphs: &[Glyph]) -> Option<usize> {
    glyphs.first()?.number()?;
    let is_term = |glyph: &Glyph| glyph.number().is_some() && matches!(glyph.mark, Some('+' | '-'));
    let total = 1 + glyphs[1..].iter().take_while(|glyph| is_term(glyph)).count();
    (total > 1 && glyphs.get(total)?.mark == Some('=')).then_some(total)
}

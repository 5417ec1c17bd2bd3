//! One line of wording, matched backwards against a line of output.

use std::ops::Range;

use dicerace_core::rules::{Field, Piece};

use super::Said;
use super::glyphs::{Gap, Glyph, Symbol, glyphs, name, words};

const LONGEST_NAME: usize = 60;
/// Matching backtracks, so a line gets this many steps for each pattern.
const MOST_STEPS: u32 = 50_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Part {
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
    parts: Vec<Part>,
}

impl Pattern {
    /// `None` if it has no text of its own and no number to read, since it would then match any line.
    pub fn new(pieces: &[Piece]) -> Option<Self> {
        let mut parts = Vec::new();
        for piece in pieces {
            match piece {
                Piece::Text(text) => push_text(&mut parts, text),
                Piece::Field(field @ (Field::Player | Field::Rival)) => parts.push(Part::Name(*field)),
                Piece::Field(Field::Game | Field::Action | Field::Notation | Field::Rule) => parts.push(Part::Anything),
                Piece::Field(field) => parts.push(Part::Number(*field)),
            }
        }
        // A match may begin and end anywhere in a line.
        let first = parts.iter().position(|part| *part != Part::Anything)?;
        let last = parts.iter().rposition(|part| *part != Part::Anything)?;
        let show = |piece: &Piece| match piece {
            Piece::Text(text) => text.clone(),
            Piece::Field(field) => format!("{{{}}}", field.name()),
        };
        let pattern = Self { shown: pieces.iter().map(show).collect(), parts: parts[first..=last].to_vec() };
        pattern.parts.iter().any(|part| matches!(part, Part::Literal(_) | Part::Number(_))).then_some(pattern)
    }

    /// How much of a line it pins down. Of two patterns that match the same words, the weightier is right.
    pub fn weight(&self) -> usize {
        self.parts.len()
    }

    pub fn has(&self, field: Field) -> bool {
        self.parts.contains(&Part::Number(field)) || self.parts.contains(&Part::Name(field))
    }

    /// Each place where it matches, and the values there.
    pub fn find_all(&self, line: &[Glyph]) -> Vec<(Range<usize>, Said)> {
        let mut search = Search { line, said: Said::default(), steps: MOST_STEPS };
        let mut found: Vec<(Range<usize>, Said)> = Vec::new();
        for start in (0..line.len()).filter(|&start| line[start].gap >= Gap::Space) {
            if found.last().is_none_or(|(taken, _)| taken.end <= start)
                && let Some(end) = search.run(&self.parts, start)
            {
                found.push((start..end, std::mem::take(&mut search.said)));
            }
        }
        found
    }
}

fn push_text(parts: &mut Vec<Part>, text: &str) {
    let glyphs = glyphs(text);
    for word in glyphs.chunk_by(|_, next| next.gap == Gap::None) {
        let is_counted = matches!(parts.last(), Some(Part::Number(_) | Part::Literal(Symbol::Number(_))));
        parts.extend(word.iter().map(|glyph| match glyph.symbol {
            Symbol::Letter('\u{c0}'..='\u{24f}') => Part::Accented,
            symbol => Part::Literal(symbol),
        }));
        if is_counted && word.len() > 3 {
            parts.pop_if(|last| *last == Part::Literal(Symbol::Letter('s')));
            parts.push(Part::Plural);
        }
    }
}

struct Search<'l> {
    line: &'l [Glyph],
    /// Filled in on the way back from a whole match.
    said: Said,
    steps: u32,
}

impl Search<'_> {
    fn symbol(&self, at: usize) -> Option<Symbol> {
        self.line.get(at).map(|glyph| glyph.symbol)
    }

    fn gap(&self, at: usize) -> Gap {
        self.line.get(at).map_or(Gap::Stop, |glyph| glyph.gap)
    }

    /// Where a match of `parts` that begins at `at` ends.
    fn run(&mut self, mut parts: &[Part], mut at: usize) -> Option<usize> {
        self.steps = self.steps.checked_sub(1)?;
        while let [Part::Literal(symbol), rest @ ..] = parts {
            if self.symbol(at) != Some(*symbol) {
                return None;
            }
            (parts, at) = (rest, at + 1);
        }
        let Some((&part, rest)) = parts.split_first() else { return (self.gap(at) >= Gap::Space).then_some(at) };
        match part {
            Part::Literal(symbol) => {
                self.symbol(at).filter(|&next| next == symbol).and_then(|_| self.run(rest, at + 1))
            }
            Part::Accented | Part::Plural => {
                let is_there =
                    matches!(self.symbol(at), Some(Symbol::Letter(letter)) if part != Part::Plural || letter == 's');
                is_there.then(|| self.run(rest, at + 1)).flatten().or_else(|| self.run(rest, at))
            }
            Part::Anything => (at..=self.line.len()).find_map(|next| self.run(rest, next)),
            Part::Name(field) => {
                let limit = self.line.len().min(at + LONGEST_NAME);
                let clause_end = (at + 1..limit).find(|&next| self.gap(next) == Gap::Stop).unwrap_or(limit);
                let (next, end) = (at + 1..=clause_end).rev().find_map(|next| {
                    (self.gap(next) != Gap::None).then(|| self.run(rest, next)).flatten().map(|end| (next, end))
                })?;
                if field == Field::Player {
                    self.said.player = name(&words(&self.line[at..next]));
                }
                Some(end)
            }
            Part::Number(field @ (Field::Move | Field::Throw)) => {
                let articles: [&[char]; 3] = [&[], &['a'], &['a', 'n']];
                let is_at = |article: &[char]| {
                    (at..).zip(article).all(|(at, &letter)| self.symbol(at) == Some(Symbol::Letter(letter)))
                };
                let first = articles
                    .into_iter()
                    .filter(|article| is_at(article))
                    .map(|article| at + article.len())
                    .next_back()?;
                let total = total_of_sum(&self.line[first..]).map_or(first, |place| first + place);
                let end = self.number(field, rest, total)?;
                self.said.faces = self.line[first..total].iter().filter_map(|glyph| glyph.number()).collect();
                Some(end)
            }
            Part::Number(field) => self.number(field, rest, at),
        }
    }

    fn number(&mut self, field: Field, rest: &[Part], at: usize) -> Option<usize> {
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

//! A line as its letters and numbers alone, so that case, spacing and punctuation cannot spoil a match.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Symbol {
    /// In lower case.
    Letter(char),
    Number(i64),
}

/// What stands between a glyph and the one before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Gap {
    None,
    Apostrophe,
    Space,
    /// The end of a sentence or a clause, or the start of the line.
    Stop,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Glyph {
    pub symbol: Symbol,
    pub gap: Gap,
    /// The last punctuation in the gap.
    pub mark: Option<char>,
}

impl Glyph {
    pub fn number(self) -> Option<i64> {
        match self.symbol {
            Symbol::Number(number) => Some(number),
            Symbol::Letter(_) => None,
        }
    }
}

pub(super) fn glyphs(line: &str) -> Vec<Glyph> {
    let characters: Vec<char> = line.chars().flat_map(char::to_lowercase).collect();
    let mut glyphs: Vec<Glyph> = Vec::new();
    let (mut gap, mut mark, mut at) = (Gap::Stop, None, 0);
    while let Some(&character) = characters.get(at) {
        let before = |back: usize| at.checked_sub(back).map(|place| characters[place]);
        let digits = characters[at..].iter().map_while(|digit| digit.to_digit(10));
        let length = digits.clone().count();
        if length > 0 {
            let size = digits.fold(0i64, |size, digit| size.saturating_mul(10).saturating_add(digit.into()));
            // A hyphen between numbers, or at the end of a rule of dashes, is no sign.
            let is_negative = matches!(before(1), Some('-' | '−' | '–'))
                && !before(2).is_some_and(|other| other.is_ascii_digit() || other == '-');
            let symbol = Symbol::Number(if is_negative { -size } else { size });
            glyphs.push(Glyph { symbol, gap: gap.max(Gap::Space), mark });
            (gap, mark) = (Gap::Space, None);
        } else if character.is_alphabetic() {
            // Chinese and Japanese put no spaces between words, so any character may begin one.
            let after = if character >= '\u{2e80}' { Gap::Space } else { Gap::None };
            glyphs.push(Glyph { symbol: Symbol::Letter(character), gap: gap.max(after), mark });
            (gap, mark) = (after, None);
        } else if !('\u{300}'..='\u{36f}').contains(&character) {
            gap = gap.max(match character {
                '\'' | '’' => Gap::Apostrophe,
                '.' | '!' | '?' | ':' | ';' | ',' | '>' | ']' | ')' | '|' | '—' | '。' | '！' | '：' | '，' => {
                    Gap::Stop
                }
                _ => Gap::Space,
            });
            let is_sign = character == '-' && mark.is_some();
            if !character.is_whitespace() && !is_sign {
                mark = Some(if character == '→' { '>' } else { character });
            }
        }
        at += length.max(1);
    }
    glyphs
}

/// A word or a number.
#[derive(Clone, Debug)]
pub(super) struct Word {
    pub text: String,
    pub number: Option<i64>,
}

pub(super) fn words(glyphs: &[Glyph]) -> Vec<Word> {
    let spell = |glyph: &Glyph| match glyph.symbol {
        Symbol::Letter(letter) => letter.to_string(),
        Symbol::Number(number) => number.to_string(),
    };
    let word = |run: &[Glyph]| Word { text: run.iter().map(spell).collect(), number: run[0].number() };
    glyphs.chunk_by(|_, next| next.gap == Gap::None).map(word).collect()
}

/// The name that these words give, without a count of turns in front of it.
pub(super) fn name(words: &[Word]) -> Option<String> {
    let words = match words {
        [counter, count, rest @ ..] if count.number.is_some() && is_counter(counter) => rest,
        [count, rest @ ..] if count.number.is_some() && !rest.is_empty() => rest,
        _ => words,
    };
    let words: Vec<&str> = words.iter().map(|word| word.text.as_str()).collect();
    Some(words.join(" ")).filter(|name| !name.is_empty())
}

fn is_counter(word: &Word) -> bool {
    matches!(word.text.as_str(), "turn" | "round" | "move" | "game")
}

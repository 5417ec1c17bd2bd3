//! A line as its letters and numbers alone, so that case, spacing and punctuation cannot spoil a match.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Symbol {
    /// In lower case.
    Letter(char),
    Number(i64),
}

/// What stands between a glyph and the one before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Spacing {
    None,
    Apostrophe,
    Space,
    /// The end of a sentence or a clause, or the start of the line.
    Stop,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Glyph {
    pub symbol: Symbol,
    pub gap: Spacing,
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
    let (mut gap, mut mark, mut at) = (Spacing::Stop, None, 0);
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
            glyphs.push(Glyph { symbol, gap: gap.max(Spacing::Space), mark });
            (gap, mark) = (Spacing::Space, None);
        } else if character.is_alphabetic() {
            // Chinese and Japanese put no spaces between words, so any character may begin one.
            let after = if character >= '\u{2e80}' { Spacing::Space } else { Spacing::None };
            glyphs.push(Glyph { symbol: Symbol::Letter(character), gap: gap.max(after), mark });
            (gap, mark) = (after, None);
        } else if !('\u{300}'..='\u{36f}').contains(&character) {
            gap = gap.max(match character {
                '\'' | '’' => Spacing::Apostrophe,
                '.' | '!' | '?' | ':' | ';' | ',' | '>' | ']' | ')' | '|' | '—' | '。' | '！' | '：' | '，' => {
                    Spacing::Stop
                }
                _ => Spacing::Space,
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

/// Each word or number.
pub(super) fn words(glyphs: &[Glyph]) -> impl Iterator<Item = &[Glyph]> {
    glyphs.chunk_by(|_, next| next.gap == Spacing::None)
}

/// The name that these glyphs give, without a count of turns in front of it.
pub(super) fn name(glyphs: &[Glyph]) -> Option<String> {
    let spell = |glyph: &Glyph| match glyph.symbol {
        Symbol::Letter(letter) => letter.to_string(),
        Symbol::Number(number) => number.to_string(),
    };
    let words: Vec<String> = words(glyphs).map(|word| word.iter().map(spell).collect()).collect();
    let is_number = |word: &str| word.parse::<i64>().is_ok();
    let words = match &words[..] {
        [counter, count, rest @ ..] if is_number(count) && matches!(&**counter, "turn" | "round" | "move" | "game") => {
            rest
        }
        [count, rest @ ..] if is_number(count) && !rest.is_empty() => rest,
        all => all,
    };
    Some(words.join(" ")).filter(|name| !name.is_empty())
}

//! One square of a drawn board, and what is written on it.

use dicerace_core::rules::{Game, Square};

use super::lettering::{TextBlock, shortened};
use super::sign::TileSign;
use crate::design::layout::{Point, TILE};
use crate::render::special::{Effect, SpecialSquare, is_safe};

/// Smaller lettering cannot be read on paper, so a word that needs it is broken.
const LEAST_CAPTION: u32 = 13;

#[derive(Debug)]
pub(super) struct BoardTile {
    pub first: Square,
    pub centre: Point,
    pub width: u32,
    pub height: u32,
    /// In degrees, clockwise.
    pub angle: f64,
    pub class: &'static str,
    /// The route whose colour it has.
    pub owner: Option<usize>,
    /// What `[looks]` paints it.
    pub colour: Option<&'static str>,
    pub sign: Option<TileSign>,
    /// Whether a snake's head lies where the sign would be.
    pub has_head: bool,
    /// The rule's own picture, which takes the place of the sign.
    pub icon: Option<String>,
    pub caption: String,
    /// Shown when the pointer rests on it.
    pub tip: String,
}

/// Where a tile's caption and sign go.
pub(super) struct Face {
    pub caption: TextBlock,
    top: f64,
    pub sign: Point,
    pub sign_scale: f64,
}

impl Face {
    pub fn lines(&self) -> impl Iterator<Item = (f64, &str)> {
        self.caption.placed(self.top)
    }
}

impl BoardTile {
    pub fn plain(first: Square, centre: Point, class: &'static str) -> Self {
        Self {
            first,
            centre,
            width: TILE,
            height: TILE,
            angle: 0.0,
            class,
            owner: None,
            colour: None,
            sign: None,
            has_head: false,
            icon: None,
            caption: String::new(),
            tip: String::new(),
        }
    }

    pub fn left(&self) -> f64 {
        self.centre.x - f64::from(self.width) / 2.0
    }

    pub fn top(&self) -> f64 {
        self.centre.y - f64::from(self.height) / 2.0
    }

    /// Whether it is the large tile on which a player's tokens wait.
    pub fn is_yard(&self) -> bool {
        self.height > TILE
    }

    pub fn number_size(&self) -> usize {
        (116 / self.first.to_string().len()).min(29)
    }

    /// A caption too long for one line takes the middle of the tile, and sends the sign to a corner.
    pub fn face(&self) -> Face {
        let (width, Point { x, y }) = (f64::from(self.width) - 6.0, self.centre);
        let line = TextBlock::line(&self.caption, width, if self.sign.is_some() { 20.0 } else { 27.0 });
        let (caption, sign, sign_scale, bottom) = match self.sign {
            None => (line, self.centre, 1.0, 32.0),
            Some(_) if self.caption.is_empty() => (line, Point { x, y: y + 4.0 }, 1.35, 41.0),
            Some(_) if line.size >= 16.0 => (line, Point { x: x + 6.0, y: y + 3.0 }, 1.0, 41.0),
            Some(_) => (
                TextBlock::fitted(&self.caption, (width, 56.0), LEAST_CAPTION..=19),
                Point { x: x + 23.0, y: y - 27.0 },
                0.62,
                42.0,
            ),
        };
        Face { top: y + bottom - caption.height(), caption, sign, sign_scale }
    }

    /// Makes it the start or the goal.
    pub fn mark_end(&mut self, sign: TileSign, caption: &str) {
        (self.class, self.sign, self.icon, self.caption) = (sign.class, Some(sign), None, caption.to_owned());
    }

    /// Gives it the sign and the words of a special square.
    pub fn mark(&mut self, game: &Game, square: Square, special: SpecialSquare<'_>) {
        let SpecialSquare { rule, effect, to, always } = special;
        let (sign, name) = (TileSign::of(effect), shortened(special.name(), 80));
        (self.class, self.sign, self.icon) = (sign.class, Some(sign), rule.and_then(|rule| rule.icon.clone()));
        // Where one rule has many jumps, their drawings say what its name would.
        let is_one_of_many = rule.and_then(|rule| rule.jumps.as_ref()).is_some_and(|jumps| jumps.len() > 1);
        (self.caption, self.tip) = match to {
            Some(to) if is_one_of_many => (format!("to {to}"), format!("{square}: {name}, to {to}")),
            Some(to) => (format!("{name} →{to}"), format!("{square}: {name}, to {to}")),
            None if effect == Effect::Safe && game.board().ring().is_some() => (String::new(), name),
            None => (name.clone(), format!("{square}: {name}")),
        };
        if !always {
            self.caption.push('?');
            self.tip += ", but not always";
        }
        if rule.is_some() && is_safe(game, square) {
            self.tip += "; safe";
        }
    }
}

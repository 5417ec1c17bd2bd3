//! A board as SVG: its winding track, special squares and jumps.

use askama::Template;
use dicerace_core::rules::text::{counted, grouped};
use dicerace_core::rules::{Game, Square};

use super::lettering::{TextBlock, shortened};
use super::link::{Link, LinkEnds, LinkShape};
use super::markup::markup;
use super::sign::TileSign;
use crate::design::layout::{Layout, Point, TILE};
use crate::render::special::{SpecialSquare, is_safe};

/// More jumps than this would hide the board. Their tiles still say where they lead.
const MAX_LINKS: usize = 150;
/// A board with more columns than this has numbers too small to read at a glance.
const MAX_LEGIBLE_COLUMNS: u32 = 20;
const PLAIN_CLASSES: [&str; 4] = ["plain-0", "plain-1", "plain-2", "plain-3"];

#[derive(Debug)]
pub(super) struct Tile {
    pub first: Square,
    pub centre: Point,
    pub width: u32,
    pub class: &'static str,
    pub sign: Option<TileSign>,
    /// The rule's own picture, which takes the place of the sign.
    pub icon: Option<String>,
    pub caption: String,
    /// Shown when the pointer rests on it.
    pub tip: String,
}

impl Tile {
    fn left(&self) -> f64 {
        self.centre.x - f64::from(self.width) / 2.0
    }

    fn top(&self) -> f64 {
        self.centre.y - f64::from(TILE) / 2.0
    }

    fn number_size(&self) -> usize {
        (116 / self.first.to_string().len()).min(29)
    }

    /// A caption too long for one line takes the middle of the tile, and sends the sign to a corner.
    fn face(&self) -> Face {
        let (width, Point { x, y }) = (f64::from(self.width) - 6.0, self.centre);
        let line = TextBlock::line(&self.caption, width, if self.sign.is_some() { 20.0 } else { 27.0 });
        let (caption, sign, sign_scale, bottom) = match self.sign {
            None => (line, self.centre, 1.0, 32.0),
            Some(_) if line.size >= 16.0 => (line, Point { x: x + 6.0, y: y + 3.0 }, 1.0, 41.0),
            Some(_) => (
                TextBlock::fitted(&self.caption, (width, 50.0), 9..=19),
                Point { x: x + 27.0, y: y - 25.0 },
                0.75,
                41.0,
            ),
        };
        Face { top: y + bottom - caption.height(), caption, sign, sign_scale }
    }
}

/// Where a tile's caption and sign go.
struct Face {
    caption: TextBlock,
    top: f64,
    sign: Point,
    sign_scale: f64,
}

impl Face {
    fn lines(&self) -> impl Iterator<Item = (f64, &str)> {
        self.caption.placed(self.top)
    }
}

/// A large number in the margin, by which to find one's way on a crowded board.
#[derive(Debug)]
struct Milestone {
    square: Square,
    y: f64,
}

/// The drawing of one board. It takes its look from `picture.css`.
#[derive(Debug, Template)]
#[template(path = "board.svg")]
pub struct BoardPicture {
    pub(super) layout: Layout,
    /// What a screen reader says of it.
    pub(super) label: String,
    pub(super) tiles: Vec<Tile>,
    links: Vec<Link>,
    /// Whether the tiles show figures in place of the rules.
    pub(super) is_shaded: bool,
    /// What the drawing leaves out.
    pub(super) notes: Vec<String>,
}

impl BoardPicture {
    /// The board to play on.
    pub fn new(game: &Game) -> Self {
        let mut picture = Self::bare(game);
        let jumps = if picture.layout.group() == 1 { picture.mark_squares(game) } else { listed_jumps(game) };
        if picture.layout.group() > 1 && !(game.rules().is_empty() && game.safe_squares().is_empty()) {
            picture.notes.push("Special squares are not marked.".to_owned());
        }
        if jumps.len() > MAX_LINKS {
            picture.notes.push(format!("Its {} are too many to draw.", counted(jumps.len() as u64, "jump")));
        } else {
            picture.draw_jumps(&jumps);
        }
        let (start, goal) = (picture.layout.tile_of(game.board().start()), picture.layout.goal_tile());
        for (tile, sign, caption) in [(start, TileSign::Start, "Start"), (goal, TileSign::Goal, "Goal")] {
            let tile = &mut picture.tiles[tile as usize];
            (tile.class, tile.sign, tile.icon, tile.caption) = (sign.class(), Some(sign), None, caption.to_owned());
        }
        picture
    }

    /// The numbered track and nothing else.
    pub(super) fn bare(game: &Game) -> Self {
        let (board, layout) = (game.board(), Layout::new(game.board()));
        let tile = |tile| {
            let (first, last) = layout.squares_of(tile).into_inner();
            Tile {
                first,
                centre: layout.centre(tile),
                width: layout.tile_width(tile),
                class: PLAIN_CLASSES[tile as usize % PLAIN_CLASSES.len()],
                sign: None,
                icon: None,
                caption: if last > first { format!("to {last}") } else { String::new() },
                tip: String::new(),
            }
        };
        let grouping =
            (layout.group() > 1).then(|| format!("Each tile stands for {} squares.", grouped(layout.group())));
        Self {
            layout,
            label: format!("The board of {}: squares {} to {}", game.name(), board.lowest(), board.goal()),
            tiles: (0..layout.tiles()).map(tile).collect(),
            links: Vec::new(),
            is_shaded: false,
            notes: Vec::from_iter(grouping),
        }
    }

    pub fn svg(&self) -> String {
        markup(self)
    }

    pub fn layout(&self) -> &Layout {
        &self.layout
    }

    /// What the drawing leaves out, as sentences; often nothing.
    pub fn note(&self) -> String {
        self.notes.join(" ")
    }

    /// Gives each special square its sign, and returns the jumps that leave them.
    fn mark_squares(&mut self, game: &Game) -> Vec<DrawnJump> {
        let (mut jumps, mut has_conditional_rule) = (Vec::new(), false);
        for tile in &mut self.tiles {
            let Some(special) = SpecialSquare::on(game, tile.first) else { continue };
            let SpecialSquare { rule, effect, to, always } = special;
            let listed = rule.and_then(|rule| rule.jumps.as_ref());
            let sign = TileSign::from(effect);
            (tile.class, tile.sign, tile.icon) = (sign.class(), Some(sign), rule.and_then(|rule| rule.icon.clone()));
            let (square, name) = (tile.first, shortened(special.name(), 80));
            // Where one rule has many jumps, their drawings say what its name would.
            let is_one_of_many = listed.is_some_and(|jumps| jumps.len() > 1);
            (tile.caption, tile.tip) = match to {
                Some(to) if is_one_of_many => (format!("to {to}"), format!("{square}: {name}, to {to}")),
                Some(to) => (format!("{name} →{to}"), format!("{square}: {name}, to {to}")),
                None => (name.clone(), format!("{square}: {name}")),
            };
            if !always {
                tile.caption.push('?');
                tile.tip += ", but not always";
                has_conditional_rule = true;
            }
            if rule.is_some() && is_safe(game, square) {
                tile.tip += "; safe";
            }
            jumps.extend(to.map(|to| DrawnJump { from: square, to, is_listed: listed.is_some() }));
        }
        self.notes.extend(
            has_conditional_rule.then(|| "A question mark shows a rule that does not always apply.".to_owned()),
        );
        jumps
    }

    fn draw_jumps(&mut self, jumps: &[DrawnJump]) {
        let span = |&DrawnJump { from, to, is_listed }: &DrawnJump| {
            let [start, end] = [from, to].map(|square| self.layout.centre(self.layout.tile_of(square)));
            let shape = match (is_listed, to > from) {
                (true, true) => LinkShape::Ladder,
                (true, false) => LinkShape::Chute,
                (false, _) => LinkShape::Arrow,
            };
            (start != end).then_some(LinkEnds { shape, from, to, start, end })
        };
        let corner = Point { x: self.layout.width().into(), y: self.layout.height().into() };
        self.links = Link::routed(&Vec::from_iter(jumps.iter().filter_map(span)), corner);
        // Ladders lie on top, since one can see through them.
        self.links.sort_by_key(|link| link.shape == LinkShape::Ladder);
    }

    /// Whether every square has a tile, and every jump is drawn.
    pub(super) fn is_complete(&self, game: &Game) -> bool {
        self.layout.group() == 1 && (!self.links.is_empty() || listed_jumps(game).is_empty())
    }

    /// An arrowhead between each tile and the next, as a path.
    fn way(&self) -> String {
        let head = |pair: &[Tile]| {
            let (here, next) = (pair[0].centre, pair[1].centre);
            match next.y < here.y {
                true => format!("M{} {}l12 15h-24z", next.x, next.y + 47.0),
                false if next.x > here.x => format!("M{} {}l-14 10v-20z", next.x - 42.0, next.y),
                false => format!("M{} {}l14 10v-20z", next.x + 42.0, next.y),
            }
        };
        self.tiles.windows(2).map(head).collect()
    }

    pub(super) fn is_crowded(&self) -> bool {
        self.layout.columns() > MAX_LEGIBLE_COLUMNS
    }

    fn milestone_size(&self) -> u32 {
        self.layout.width() / 60
    }

    /// The room on the left for milestones.
    fn gutter(&self) -> u32 {
        let digits = |tile: &Tile| tile.first.to_string().len() as u32;
        let longest = self.tiles.first().into_iter().chain(self.tiles.last()).map(digits).max().unwrap_or(0);
        if self.is_crowded() { (longest + 1) * self.milestone_size() * 7 / 10 } else { 0 }
    }

    /// The width and height of the whole drawing.
    pub(super) fn size(&self) -> (u32, u32) {
        (self.layout.width() + self.gutter(), self.layout.height())
    }

    fn milestones(&self) -> Vec<Milestone> {
        let rows_apart = 2 * self.layout.rows().div_ceil(20);
        let is_milestone = |&(index, _): &(u32, &Tile)| {
            let (row, column) = self.layout.row_and_column(index);
            self.is_crowded() && column == 0 && row % rows_apart == 1
        };
        let milestone = |(_, tile): (u32, &Tile)| Milestone { square: tile.first, y: tile.centre.y };
        (0..).zip(&self.tiles).filter(is_milestone).map(milestone).collect()
    }
}

#[derive(Clone, Copy, Debug)]
struct DrawnJump {
    from: Square,
    to: Square,
    /// Whether it stands in a `jumps` table, and is not the work of a formula.
    is_listed: bool,
}

/// The jumps of a board too long to ask of every square.
fn listed_jumps(game: &Game) -> Vec<DrawnJump> {
    let listed = game.rules().iter().filter(|rule| !rule.before).flat_map(|rule| rule.jumps.iter().flatten());
    listed.map(|&(from, to)| DrawnJump { from, to, is_listed: true }).collect()
}

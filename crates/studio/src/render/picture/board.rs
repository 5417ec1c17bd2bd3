//! A board as SVG: its winding track or its routes, special squares and jumps.

use askama::Template;
use dicerace_core::rules::text::{counted, grouped};
use dicerace_core::rules::{Game, Square};

use super::course::{Course, Spot};
use super::link::{LinkDrawing, LinkEnds, LinkShape};
use super::markup::markup;
use super::sign::TileSign;
use super::tile::BoardTile;
use crate::design::layout::{Point, TrackLayout};
use crate::render::special::SpecialSquare;

/// More jumps than this would hide the board. Their tiles still say where they lead.
const MAX_LINKS: usize = 150;
/// A board with more columns than this has numbers too small to read at a glance.
const MAX_LEGIBLE_COLUMNS: u32 = 20;
const PLAIN_CLASSES: [&str; 4] = ["plain-0", "plain-1", "plain-2", "plain-3"];

/// The drawing of one board. It takes its look from `picture.css`.
#[derive(Debug, Template)]
#[template(path = "board.svg")]
pub struct BoardPicture {
    /// The winding track, which a [`Course`] replaces where each player has a route.
    pub layout: TrackLayout,
    /// For each such route, the tile of every square from the lowest.
    pub routes: Option<Vec<Vec<usize>>>,
    /// How many tiles wide it is.
    pub columns: u32,
    /// The width and height, without the room for milestones.
    inner_size: (u32, u32),
    /// The ground under the tiles and the arrowheads between them, as paths.
    road: String,
    way: String,
    /// The classes that give it its look.
    style: String,
    /// What a screen reader says of it.
    pub(super) label: String,
    pub(super) tiles: Vec<BoardTile>,
    links: Vec<LinkDrawing>,
    /// Whether the tiles show figures in place of the rules.
    pub(super) is_shaded: bool,
    /// What the drawing leaves out.
    pub(super) notes: Vec<String>,
}

impl BoardPicture {
    /// The board to play on, for this many seats.
    pub fn new(game: &Game, seats: usize) -> Self {
        let (board, looks, mut picture) = (game.board(), game.looks(), Self::bare(game));
        picture.style = format!(" theme-{}", looks.theme.unwrap_or("plain"));
        match Course::new(board, seats) {
            Some(course) => picture.follow(game, course),
            None if board.ring().is_some() || board.shared().is_some() => {
                picture.notes.push("The players' routes are too long to draw apart.".to_owned());
            }
            None => {}
        }
        let is_grouped = picture.layout.group() > 1;
        let jumps = if is_grouped { listed_jumps(game) } else { picture.mark_squares(game) };
        if is_grouped && !(game.rules().is_empty() && game.safe_squares().is_empty()) {
            picture.notes.push("Special squares are not marked.".to_owned());
        }
        if jumps.len() > MAX_LINKS {
            picture.notes.push(format!("Its {} are too many to draw.", counted(jumps.len() as u64, "jump")));
        } else {
            picture.draw_jumps(game, &jumps);
        }
        for route in 0..picture.route_count() {
            let [start, goal] = [board.start(), board.goal()].map(|square| picture.tile_of(game, route, square));
            picture.tiles[start].mark_end(TileSign::START, "Start");
            picture.tiles[goal].mark_end(TileSign::GOAL, "Goal");
        }
        picture
    }

    /// Lays the tiles out afresh. Each has the number that the first route to cross it gives it.
    fn follow(&mut self, game: &Game, course: Course) {
        let board = game.board();
        let tile = |&Spot { centre, side, angle, owner }: &Spot| BoardTile {
            width: side,
            height: side,
            angle,
            owner,
            ..BoardTile::plain(board.start(), centre, PLAIN_CLASSES[0])
        };
        self.tiles = course.spots.iter().map(tile).collect();
        for route in course.routes.iter().rev() {
            (0..).zip(route).for_each(|(index, &spot)| self.tiles[spot].first = board.square(index));
        }
        self.style += if board.ring().is_some() { " routes cross" } else { " routes" };
        (self.columns, self.inner_size) = (course.columns(), course.size);
        (self.road, self.way, self.routes) = (course.road(), course.way(), Some(course.routes));
    }

    fn route_count(&self) -> usize {
        self.routes.as_ref().map_or(1, Vec::len)
    }

    fn tile_of(&self, game: &Game, route: usize, square: Square) -> usize {
        let on_route = |routes: &[Vec<usize>]| routes[route][game.board().index(square) as usize];
        self.routes.as_deref().map_or_else(|| self.layout.tile_of(square) as usize, on_route)
    }

    /// The numbered track and nothing else.
    pub(super) fn bare(game: &Game) -> Self {
        let (board, layout) = (game.board(), TrackLayout::new(game.board()));
        let tile = |tile| {
            let (first, last) = layout.squares_of(tile).into_inner();
            BoardTile {
                width: layout.tile_width(tile),
                caption: if last > first { format!("to {last}") } else { String::new() },
                ..BoardTile::plain(first, layout.centre(tile), PLAIN_CLASSES[tile as usize % PLAIN_CLASSES.len()])
            }
        };
        let grouping =
            (layout.group() > 1).then(|| format!("Each tile stands for {} squares.", grouped(layout.group())));
        Self {
            layout,
            routes: None,
            columns: layout.columns(),
            inner_size: (layout.width(), layout.height()),
            road: layout.road(),
            way: layout.way(),
            style: String::new(),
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

    /// What the drawing leaves out, as sentences; often nothing.
    pub fn note(&self) -> String {
        self.notes.join(" ")
    }

    /// Gives each square its colour and sign, and returns the jumps that leave them.
    fn mark_squares(&mut self, game: &Game) -> Vec<DrawnJump> {
        let (board, colours) = (game.board(), &game.looks().colours);
        let (mut jumps, mut has_conditional_rule) = (Vec::new(), false);
        // For each tile, how it is for each route that crosses it.
        let mut effects = vec![Vec::new(); self.tiles.len()];
        for square in board.squares().chain([board.goal()]) {
            let special = SpecialSquare::on(game, square);
            let past_start = square.number() - board.start().number();
            let is_painted = past_start > 0 && square < board.goal() && !colours.is_empty();
            for route in 0..self.route_count() {
                let place = self.tile_of(game, route, square);
                let tile = &mut self.tiles[place];
                effects[place].push(special.map(|special| special.effect));
                if is_painted && tile.first == square {
                    tile.colour = Some(colours[(past_start - 1) as usize % colours.len()]);
                }
                let Some(special) = special.filter(|_| tile.sign.is_none() || tile.first == square) else { continue };
                tile.mark(game, square, special);
                has_conditional_rule |= !special.always;
                let is_listed = special.rule.is_some_and(|rule| rule.jumps.is_some());
                jumps.extend(special.to.map(|to| DrawnJump { route, from: square, to, is_listed }));
            }
        }
        for (tile, effects) in self.tiles.iter_mut().zip(effects) {
            if effects.iter().any(|effect| *effect != effects[0]) && !tile.caption.ends_with('?') {
                tile.caption.push('?');
                tile.tip += ", but not for every player";
                has_conditional_rule = true;
            }
        }
        self.notes.extend(
            has_conditional_rule.then(|| "A question mark shows a rule that does not always apply.".to_owned()),
        );
        jumps
    }

    fn draw_jumps(&mut self, game: &Game, jumps: &[DrawnJump]) {
        let span = |&DrawnJump { route, from, to, is_listed }: &DrawnJump| {
            let [start, end] = [from, to].map(|square| self.tiles[self.tile_of(game, route, square)].centre);
            let look = if to > from { game.looks().up.or(Some("ladder")) } else { game.looks().down.or(Some("chute")) };
            let shape = match look.filter(|_| is_listed) {
                Some("ladder") => LinkShape::Ladder,
                Some("chute") => LinkShape::Chute,
                Some("snake") => LinkShape::Snake,
                _ => LinkShape::Arrow,
            };
            (start != end).then_some(LinkEnds { shape, from, to, start, end })
        };
        let mut spans = Vec::from_iter(jumps.iter().filter_map(span));
        // A jump along a shared lane is on every route.
        spans.dedup_by_key(|span| (span.start, span.end));
        for tile in &mut self.tiles {
            tile.has_head = spans.iter().any(|span| span.shape == LinkShape::Snake && span.start == tile.centre);
        }
        let corner = Point { x: self.inner_size.0.into(), y: self.inner_size.1.into() };
        self.links = LinkDrawing::routed(&spans, corner);
        // Ladders lie on top, since one can see through them.
        self.links.sort_by_key(|link| link.shape == LinkShape::Ladder);
    }

    /// Whether every square has a tile, and every jump is drawn.
    pub(super) fn is_complete(&self, game: &Game) -> bool {
        self.layout.group() == 1 && (!self.links.is_empty() || listed_jumps(game).is_empty())
    }

    fn is_crowded(&self) -> bool {
        self.routes.is_none() && self.columns > MAX_LEGIBLE_COLUMNS
    }

    fn milestone_size(&self) -> u32 {
        self.layout.width() / 60
    }

    /// The room on the left for milestones.
    fn gutter(&self) -> u32 {
        let digits = |tile: &BoardTile| tile.first.to_string().len() as u32;
        let longest = self.tiles.first().into_iter().chain(self.tiles.last()).map(digits).max().unwrap_or(0);
        if self.is_crowded() { (longest + 1) * self.milestone_size() * 7 / 10 } else { 0 }
    }

    /// The width and height of the whole drawing.
    pub(super) fn size(&self) -> (u32, u32) {
        (self.inner_size.0 + self.gutter(), self.inner_size.1)
    }

    /// The tiles whose numbers are repeated in the margin, by which to find one's way on a crowded board.
    fn milestones(&self) -> impl Iterator<Item = &BoardTile> {
        let rows_apart = 2 * self.layout.rows().div_ceil(20);
        let is_milestone = move |(row, column)| column == 0 && row % rows_apart == 1;
        let tiles = (0..).zip(&self.tiles).filter(|_| self.is_crowded());
        tiles.filter(move |&(index, _)| is_milestone(self.layout.row_and_column(index))).map(|(_, tile)| tile)
    }
}

#[derive(Clone, Copy, Debug)]
struct DrawnJump {
    route: usize,
    from: Square,
    to: Square,
    /// Whether it stands in a `jumps` table, and is not the work of a formula.
    is_listed: bool,
}

/// The jumps of a board too long to ask of every square.
fn listed_jumps(game: &Game) -> Vec<DrawnJump> {
    let listed = game.rules().iter().filter(|rule| !rule.before).flat_map(|rule| rule.jumps.iter().flatten());
    listed.map(|&(from, to)| DrawnJump { route: 0, from, to, is_listed: true }).collect()
}

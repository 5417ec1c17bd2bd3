//! A board as SVG: its winding track or its routes, special squares and jumps.

use askama::Template;
use dicerace_core::rules::text::{counted, grouped};
use dicerace_core::rules::{Game, Square};

use super::course::{Course, Spot};
use super::link::{Link, LinkEnds, LinkShape};
use super::markup::markup;
use super::sign::TileSign;
use super::tile::Tile;
use crate::design::layout::{Layout, Point, TILE};
use crate::render::special::SpecialSquare;

/// More jumps than this would hide the board. Their tiles still say where they lead.
const MAX_LINKS: usize = 150;
/// A board with more columns than this has numbers too small to read at a glance.
const MAX_LEGIBLE_COLUMNS: u32 = 20;
const PLAIN_CLASSES: [&str; 4] = ["plain-0", "plain-1", "plain-2", "plain-3"];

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
    /// It takes the place of the layout where each player has a route.
    course: Option<Course>,
    /// The classes that give it its look.
    style: String,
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
    /// The board to play on, for the file's number of players.
    pub fn new(game: &Game) -> Self {
        Self::for_seats(game, game.players())
    }

    pub fn for_seats(game: &Game, seats: usize) -> Self {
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
            picture.tiles[start].mark_end(TileSign::Start, "Start");
            picture.tiles[goal].mark_end(TileSign::Goal, "Goal");
        }
        picture
    }

    /// Lays the tiles out afresh. Each has the number that the first route to cross it gives it.
    fn follow(&mut self, game: &Game, course: Course) {
        let board = game.board();
        let tile = |&Spot { centre, side, angle, owner }: &Spot| Tile {
            width: side,
            height: side,
            angle,
            owner,
            ..Tile::plain(board.start(), centre, PLAIN_CLASSES[0])
        };
        self.tiles = course.spots.iter().map(tile).collect();
        for route in course.routes.iter().rev() {
            (0..).zip(route).for_each(|(index, &spot)| self.tiles[spot].first = board.square(index));
        }
        self.style += if board.ring().is_some() { " routes cross" } else { " routes" };
        self.course = Some(course);
    }

    fn route_count(&self) -> usize {
        self.routes().map_or(1, <[_]>::len)
    }

    fn tile_of(&self, game: &Game, route: usize, square: Square) -> usize {
        let on_route = |routes: &[Vec<usize>]| routes[route][game.board().index(square) as usize];
        self.routes().map_or_else(|| self.layout.tile_of(square) as usize, on_route)
    }

    /// For each route, if players have their own, the tile of every square from the lowest.
    pub fn routes(&self) -> Option<&[Vec<usize>]> {
        self.course.as_ref().map(|course| &course.routes[..])
    }

    /// How many tiles wide it is.
    pub fn columns(&self) -> u32 {
        self.course.as_ref().map_or(self.layout.columns(), Course::columns)
    }

    /// The numbered track and nothing else.
    pub(super) fn bare(game: &Game) -> Self {
        let (board, layout) = (game.board(), Layout::new(game.board()));
        let tile = |tile| {
            let (first, last) = layout.squares_of(tile).into_inner();
            Tile {
                width: layout.tile_width(tile),
                caption: if last > first { format!("to {last}") } else { String::new() },
                ..Tile::plain(first, layout.centre(tile), PLAIN_CLASSES[tile as usize % PLAIN_CLASSES.len()])
            }
        };
        let grouping =
            (layout.group() > 1).then(|| format!("Each tile stands for {} squares.", grouped(layout.group())));
        Self {
            layout,
            course: None,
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

    pub fn layout(&self) -> &Layout {
        &self.layout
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
        let corner = Point { x: self.inner_size().0.into(), y: self.inner_size().1.into() };
        self.links = Link::routed(&spans, corner);
        // Ladders lie on top, since one can see through them.
        self.links.sort_by_key(|link| link.shape == LinkShape::Ladder);
    }

    /// Whether every square has a tile, and every jump is drawn.
    pub(super) fn is_complete(&self, game: &Game) -> bool {
        self.layout.group() == 1 && (!self.links.is_empty() || listed_jumps(game).is_empty())
    }

    /// The ground under the tiles, as a path.
    fn road(&self) -> String {
        let Some(course) = &self.course else { return self.layout.road() };
        course.steps().iter().map(|[here, next]| format!("M{}L{}", here.centre, next.centre)).collect()
    }

    /// An arrowhead between each tile and the next, as a path.
    fn way(&self) -> String {
        if let Some(course) = &self.course {
            let head = |[here, next]: &[Spot; 2]| {
                let half = here.centre.distance(next.centre) / 2.0;
                let corner = |forward, right| here.centre.towards(next.centre, half + forward, right);
                format!("M{}L{}L{}z", corner(-7.0, 10.0), corner(8.0, 0.0), corner(-7.0, -10.0))
            };
            return course.steps().iter().filter(|[here, _]| here.side == TILE).map(head).collect();
        }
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
        self.course.is_none() && self.layout.columns() > MAX_LEGIBLE_COLUMNS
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
        (self.inner_size().0 + self.gutter(), self.inner_size().1)
    }

    fn inner_size(&self) -> (u32, u32) {
        self.course.as_ref().map_or((self.layout.width(), self.layout.height()), |course| course.size)
    }

    fn milestones(&self) -> Vec<Milestone> {
        if !self.is_crowded() {
            return Vec::new();
        }
        let rows_apart = 2 * self.layout.rows().div_ceil(20);
        let is_milestone = |&(index, _): &(u32, &Tile)| {
            let (row, column) = self.layout.row_and_column(index);
            column == 0 && row % rows_apart == 1
        };
        let milestone = |(_, tile): (u32, &Tile)| Milestone { square: tile.first, y: tile.centre.y };
        (0..).zip(&self.tiles).filter(is_milestone).map(milestone).collect()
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

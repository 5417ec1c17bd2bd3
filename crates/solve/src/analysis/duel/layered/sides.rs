//! Every way that one seat can stand, ranked so that a position is a pair of numbers.
//!
//! A side's *private* part is what a rival's move can neither heed nor change. Sides that differ only in that form a
//! group, and are its rows. Rows go by how many tokens are on private squares, so a capture, which leaves those where
//! they are, keeps a side's row. Groups fall into classes by how many tokens are past the point of no return.

use std::cmp::Reverse;
use std::ops::Range;

use dicerace_core::rules::{Game, Occupied, Position, Seat, Square, Token};

use crate::analysis::error::AnalysisError;
use crate::analysis::space::{Encoding, RestCode, Space};

/// A lone token's game is one block, in which a sweep looks one turn further. A longer one takes too many sweeps.
const MAX_LONE_SQUARES: u32 = 512;

#[derive(Debug)]
pub(super) struct Side {
    token: Token,
    /// Least first, and empty where a seat has one token.
    squares: Box<[Square]>,
    pub group: usize,
    pub row: usize,
}

#[derive(Debug)]
pub(super) struct Group {
    pub class: usize,
    first_side: usize,
    pub rows: usize,
    /// How many of the first rows can wait for a turn. The others are in the middle of one.
    pub columns: usize,
    /// How far the tokens that are not private have come.
    pub progress: u64,
    /// The squares that it keeps a rival off, by its own numbers and by the rival's.
    held: Vec<(Square, Square)>,
}

impl Group {
    pub fn can_face(&self, rival: &Self) -> bool {
        rival.columns > 0 && !self.held.iter().any(|&(own, _)| rival.held.iter().any(|&(_, seen)| seen == own))
    }
}

#[derive(Debug)]
pub(super) struct Sides {
    encoding: Encoding,
    placings: RestCode,
    /// By group and row.
    sides: Vec<Side>,
    /// By a token's digit and a placing's rank. A side that has won has no place.
    places: Vec<u32>,
    pub groups: Vec<Group>,
    /// Each class's groups.
    pub classes: Vec<Range<usize>>,
}

/// What the sides of one group have in common: the class, a token that is not private, and the squares that are not.
type Public = (usize, Option<Token>, Vec<Square>);

/// Whether two seats of this game can be laid out so. A lone token is private, so it must meet nobody.
pub(in crate::analysis::duel) fn suits_layers(game: &Game) -> bool {
    let are_alike = game.seat_kinds() == 1 && game.routes_are_alike(2) && !game.board().finishes_round();
    let is_short_and_apart = !game.tokens_interact() && game.board().size() <= MAX_LONE_SQUARES;
    are_alike && !game.has_decks() && !game.can_lose() && (game.has_several_tokens() || is_short_and_apart)
}

impl Sides {
    /// Refuses a game that is plainly over `budget`, so that it is not even listed.
    pub fn new(game: &Game, budget: u64) -> Result<Self, AnalysisError> {
        let outcomes = |state| game.table().offers(state).outcomes();
        let space = Space::new(game, &Position::new(game, [game.board().start(); 2]), outcomes, true);
        let placings = RestCode::new(game, 1, false);
        // Too many placings for a key are counted only roughly.
        let placing_count = if placings.count < 2f64.powi(63) { placings.placings as f64 } else { placings.count };
        let positions = space.encoding.mover_base as f64 * space.encoding.base as f64 * placing_count.powi(2);
        refuse_unless_possible(positions, positions, budget)?;

        let (final_square, mut listed) = (first_final_square(game), Vec::new());
        let is_final = |square| final_square.is_some_and(|first| square >= first);
        let mut lone = Position::new(game, [game.board().start()]);
        for rank in 0..placings.placings {
            placings.read(rank, &mut lone);
            let squares = &lone.rest.squares;
            if squares.first().is_some_and(|&last| last >= game.board().home()) {
                continue;
            }
            let class = squares.iter().filter(|&&square| is_final(square)).count();
            let is_private =
                |square| (square < game.board().home() || is_final(square)) && met_as(game, square).is_none();
            let on_the_way = squares.iter().rev().filter(|&&square| square != game.board().start());
            let (private, public): (Vec<Square>, Vec<Square>) = on_the_way.partition(|&&square| is_private(square));
            for token in space.tokens(Seat::FIRST) {
                let public: Public = (class, game.has_several_tokens().then_some(token), public.clone());
                let row_order = (space.digit(token), private.len(), private.clone());
                listed.push((public, row_order, Side { token, squares: squares[..].into(), group: 0, row: 0 }));
            }
        }
        listed.sort_unstable_by(|a, b| (&a.0, &a.1).cmp(&(&b.0, &b.1)));

        let places = vec![u32::MAX; (space.encoding.mover_base * placings.placings) as usize];
        let (sides, groups, classes) = (Vec::new(), Vec::new(), Vec::new());
        let mut ranked = Self { encoding: space.encoding, placings, sides, places, groups, classes };
        let mut last = None;
        for (public, _, side) in listed {
            if last.as_ref() != Some(&public) {
                ranked.begin_group(game, last.insert(public));
            }
            ranked.add(game, side);
        }
        // Each pair of groups takes a few vectors, however few rows they have.
        refuse_unless_possible(positions, 16.0 * (ranked.groups.len() as f64).powi(2), budget)?;
        Ok(ranked)
    }

    fn begin_group(&mut self, game: &Game, (class, _, squares): &Public) {
        let excludes = |square| game.occupied_on(square) != Occupied::Share;
        let met = squares.iter().filter_map(|&own| Some((own, met_as(game, own)?)));
        self.classes.resize(class + 1, self.groups.len()..self.groups.len());
        self.classes[*class].end += 1;
        self.groups.push(Group {
            class: *class,
            first_side: self.sides.len(),
            rows: 0,
            columns: 0,
            progress: squares.iter().map(|&square| u64::from(game.board().index(square))).sum(),
            held: met.filter(|&(own, seen)| excludes(own) && excludes(seen)).collect(),
        });
    }

    /// Adds a row to the last group.
    fn add(&mut self, game: &Game, side: Side) {
        let (key, group) = (self.key(side.token, &side.squares), self.groups.len() - 1);
        self.places[key] = self.sides.len() as u32;
        let row = self.groups[group].rows;
        self.groups[group].rows += 1;
        self.groups[group].columns += usize::from(game.is_waiting(side.token.state));
        self.sides.push(Side { group, row, ..side });
    }

    #[inline]
    fn key(&self, token: Token, squares: &[Square]) -> usize {
        (self.encoding.digit(&token) * self.placings.placings + self.placings.rank(squares)) as usize
    }

    /// How a seat of a position of two stands, if play from the usual opening can come to that.
    #[inline]
    pub fn of(&self, position: &Position, seat: Seat) -> Option<&Side> {
        let tokens = position.rest.squares.len() / 2;
        let (token, squares) = (position[seat], &position.rest.squares[seat.index() * tokens..][..tokens]);
        let side = self.sides.get(*self.places.get(self.key(token, squares))? as usize)?;
        (side.token == token && *side.squares == *squares).then_some(side)
    }

    pub fn blank(&self) -> Position {
        self.encoding.blank()
    }

    /// Puts a seat's tokens where this row of a group has them.
    pub fn put(&self, position: &mut Position, seat: Seat, group: usize, row: usize) {
        let Side { token, squares, .. } = &self.sides[self.groups[group].first_side + row];
        position[seat] = *token;
        position.rest.squares[seat.index() * squares.len()..][..squares.len()].copy_from_slice(squares);
    }

    /// Puts the first seat in this row, and the second in any row of its group, since the mover cannot tell them apart.
    pub fn put_pair(&self, position: &mut Position, [mover, rival]: [usize; 2], row: usize) {
        self.put(position, Seat::FIRST, mover, row);
        self.put(position, Seat::new(1), rival, 0);
    }

    /// Positions that play passes through later come first.
    pub fn order(&self, [mover, rival]: [usize; 2]) -> Reverse<u64> {
        Reverse(self.groups[mover].progress + self.groups[rival].progress)
    }

    pub fn bytes(&self) -> usize {
        let squares: usize = self.sides.iter().map(|side| size_of_val(&*side.squares)).sum();
        size_of_val(&self.sides[..]) + size_of_val(&self.places[..]) + size_of_val(&self.groups[..]) + squares
    }
}

/// Some pairs of sides cannot occur. This refuses what would not fit in `budget` even if seven in eight could not.
fn refuse_unless_possible(positions: f64, least_bytes: f64, budget: u64) -> Result<(), AnalysisError> {
    match least_bytes <= budget.min(isize::MAX as u64) as f64 {
        true => Ok(()),
        false => Err(AnalysisError::TooLarge { positions, bytes: 16.0 * least_bytes, budget }),
    }
}

/// The rival's number for a square, if a token there can be captured or be in its way.
fn met_as(game: &Game, square: Square) -> Option<Square> {
    let board = game.board();
    let seen = board.view(Seat::FIRST, Seat::new(1), 2).of(square)?;
    let matters = game.occupied_on(seen) != Occupied::Share || board.wall().is_some() && !game.is_safe(seen);
    (board.is_meeting_square(square) && board.is_meeting_square(seen) && matters).then_some(seen)
}

/// The point of no return: the first square past `start` from which on no token is captured or goes back before it.
fn first_final_square(game: &Game) -> Option<Square> {
    let board = game.board();
    let is_exposed = |square| met_as(game, square).is_some_and(|seen| game.occupied_on(seen) == Occupied::Bump);
    let (mut first, mut furthest_back) = (None, board.goal());
    for square in board.squares().chain([board.goal()]).rev().take_while(|&square| square > board.start()) {
        if !game.has_several_tokens() || is_exposed(square) {
            break;
        }
        let states = (square < board.goal()).then(|| game.states_on(square)).into_iter().flatten();
        let successors = states.flat_map(|state| game.table().successors(state)).filter_map(|next| next.state());
        furthest_back = successors.map(|state| game.square_of(state)).fold(furthest_back, Square::min);
        if furthest_back >= square {
            first = Some(square);
        }
    }
    first
}

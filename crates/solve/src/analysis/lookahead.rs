//! The `lookahead` strategy: try each choice, let the rivals answer it, and guess each one's chance from the turns that
//! the players still need. Its work is counted and not timed, and it draws nothing at random.

use dicerace_core::play::{Choice, Race};
use dicerace_core::rules::{Ending, Game, Offer, Position, PositionNeed, Seat};

use super::fastest::Fastest;
use super::policy::PositionPolicy;

/// A seat's strength is one over its turns to this power, which suits games whose length varies by about a third.
const SHARPNESS: i32 = 4;
/// The positions that one choice may look at: a few hundredths of a second at most.
const MAX_POSITIONS: f64 = 1e5;
/// Chances within this of the best are tied.
const TIE: f64 = 1e-12;
/// The turns of a seat that cannot finish alone.
const NEVER: f64 = 1e6;

/// The squares to a turn where nothing is solved: those of one die.
const STRIDE: f64 = 3.5;

/// For valuing one of several tokens: how often a move on to an open square ends in its capture, and the share of a turn
/// that it costs if the token cannot use a throw, as another may. Both suit Ludo and Ur.
const HAZARD: f64 = 0.03;
const WASTE: f64 = 0.85;
/// On a long route, the hazard is less: this many captures over all its squares.
const MAX_CAPTURES: f64 = 1.5;
const MAX_SWEEPS: usize = 100;
const MAX_SWEPT_MOVES: usize = 2_000_000;

#[derive(Debug)]
pub struct Lookahead {
    /// The turns that a token needs and its chance of finishing: by state, or for several tokens by kind of seat and square.
    /// Where there are none, a square is worth its distance.
    worths: Vec<(f64, f64)>,
    /// The most moves that one throw and its choices can lead to.
    width: f64,
    searches: bool,
}

impl Lookahead {
    /// `fastest` is for a game of one token.
    pub(super) fn new(game: &Game, fastest: Option<&Fastest>) -> Self {
        let worth = |(finish, turns): (f64, f64)| if finish > 0.0 { (turns, finish) } else { (NEVER, 1.0) };
        let worths = match fastest {
            Some(fastest) => game.states().map(|state| worth(fastest.worth(state.index()))).collect(),
            None if game.has_several_tokens() => {
                let by_seat = (0..game.seat_kinds()).flat_map(|seat| token_turns(game, Seat::new(seat)));
                by_seat.map(|turns| (turns, 1.0)).collect()
            }
            None => Vec::new(),
        };
        let widest = game.states().map(|state| game.table().cells(state).len()).max().unwrap_or(1);
        Self { worths, width: (widest * game.board().tokens()) as f64, searches: true }
    }

    /// For any game, with no memory spent on solving it. It can be kept for all of that game's moves.
    pub fn unsolved(game: &Game) -> Self {
        Self::new(game, None)
    }

    /// The same with no look at the rivals' answers.
    pub(super) fn without_search(self) -> Self {
        Self { searches: false, ..self }
    }

    /// Its choice for the seat to move, in a race of the game that it was made for.
    pub fn choice(&self, race: &Race) -> Choice {
        race.offers().at(self.place(race.game(), race.position())).decision.into()
    }

    /// `later` is the share of a round that goes by before the seat's go.
    fn strength(&self, game: &Game, position: &Position, seat: Seat, later: f64) -> f64 {
        let (token, board) = (position[seat], game.board());
        let (turns, finish) = match token.ending {
            Some(Ending::Out) => return 0.0,
            Some(Ending::Won) => (0.5, 1.0),
            None if game.has_several_tokens() => {
                let kind = if game.seat_kinds() > 1 { game.seat_of(token.state).index() } else { 0 };
                let worths = &self.worths[kind * (board.size() as usize + 1)..];
                (position.own(game, seat).iter().map(|&square| worths[board.index(square) as usize].0).sum(), 1.0)
            }
            None if self.worths.is_empty() => {
                (f64::from(board.size() - board.index(game.square_of(token.state))) / STRIDE, 1.0)
            }
            None => self.worths[token.state.index()],
        };
        let speed = (turns + f64::from(token.skip) + later + 0.5).recip();
        (0..SHARPNESS).fold(finish, |strength, _| strength * speed)
    }

    /// A guess at a seat's chance. One who has no rivals left is set against a fixed one, so that it still hurries.
    fn guess(&self, game: &Game, position: &Position, me: Seat) -> f64 {
        let (seats, mut own, mut rivals) = (position.tokens.len(), 0.0, 0.0);
        for turns in 0..seats {
            let seat = position.seat_after(turns);
            *(if seat == me { &mut own } else { &mut rivals }) +=
                self.strength(game, position, seat, turns as f64 / seats as f64);
        }
        own / (own + if rivals > 0.0 { rivals } else { (NEVER / 1e5).powi(-SHARPNESS) })
    }

    /// The mean of `value` over the positions that an offer leads to, with any token then chosen by [`best`].
    fn worth(game: &Game, position: &Position, offer: Offer<'_>, me: Seat, value: &dyn Fn(&Position) -> f64) -> f64 {
        let (mut next, mut sum, mut total) = (position.clone(), 0.0, 0.0);
        for (weight, outcome) in offer.outcomes().filter(|&(_, outcome)| position.is_possible(game, outcome)) {
            next.copy_from(position);
            next.advance(game, Some(outcome));
            let worth = if next.token_moves().is_empty() { value(&next) } else { Self::best(game, &next, me, value) };
            let weight = position.weight(game, weight, outcome) as f64;
            (sum, total) = (sum + weight * worth, total + weight);
        }
        sum / total
    }

    /// The worth of the mover's best offer. Every rival is taken to play against `me`.
    fn best(game: &Game, position: &Position, me: Seat, value: &dyn Fn(&Position) -> f64) -> f64 {
        let worths = position.offers(game).map(|offer| Self::worth(game, position, offer, me, value));
        worths.reduce(if position.mover == me { f64::max } else { f64::min }).unwrap_or(0.0)
    }

    /// `me`'s chance once this many more moves are made.
    fn search(&self, game: &Game, position: &Position, me: Seat, moves: u32) -> f64 {
        match position.needs(game) {
            PositionNeed::Nothing(standings) => standings.share(me),
            _ if moves == 0 => self.guess(game, position, me),
            PositionNeed::Choice(_) => Self::best(game, position, me, &|next| self.search(game, next, me, moves - 1)),
            PositionNeed::Pass(_) => {
                let mut next = position.clone();
                next.advance(game, None);
                self.search(game, &next, me, moves - 1)
            }
        }
    }

    /// For a round too long to search: the guess, and what each seat would change of it if it were to move next.
    fn with_every_answer(&self, game: &Game, position: &Position, me: Seat) -> f64 {
        let (guess, mut answered) = (self.search(game, position, me, 0), position.clone());
        let is_won = position.tokens.iter().any(|token| token.ending == Some(Ending::Won));
        let change = |turns| {
            answered.mover = position.seat_after(turns);
            self.search(game, &answered, me, 1) - self.guess(game, &answered, me)
        };
        guess + (0..position.tokens.len()).filter(|_| !is_won).map(change).sum::<f64>()
    }
}

impl PositionPolicy for Lookahead {
    fn place(&self, game: &Game, position: &Position) -> usize {
        let (me, seats) = (position.mover, position.tokens.len() as f64);
        let first = if position.token_moves().is_empty() { self.width } else { position.token_moves().len() as f64 };
        // Each guess looks at every seat.
        let affords = |answers: f64| self.searches && first * answers * seats <= MAX_POSITIONS;
        let value = |next: &Position| match () {
            () if seats <= 2.0 && affords(self.width * self.width) => self.search(game, next, me, 2),
            () if affords(self.width * seats) => self.with_every_answer(game, next, me),
            () => self.search(game, next, me, 0),
        };
        let worths = position.offers(game).map(|offer| Self::worth(game, position, offer, me, &value)).enumerate();
        let is_better = |next: f64, best: f64| next - best > TIE * best.abs();
        worths.reduce(|best, next| if is_better(next.1, best.1) { next } else { best }).map_or(0, |(place, _)| place)
    }
}

/// By square, the goal included: the turns that one of a seat's several tokens still needs, by value iteration.
fn token_turns(game: &Game, seat: Seat) -> Vec<f64> {
    let (board, index) = (game.board(), |square| game.board().index(square) as usize);
    let hazard = HAZARD.min(MAX_CAPTURES / f64::from(board.size()));
    let mut turns = vec![0.0; board.size() as usize + 1];
    for _ in 0..(MAX_SWEPT_MOVES * game.states_on(board.start()).count() / game.table().len()).clamp(1, MAX_SWEEPS) {
        for from in board.squares().rev().filter(|&square| square < board.home()) {
            let by_offer = |offer: Offer<'_>| {
                let (mut sum, mut moving) = (0.0, 0.0);
                for (weight, outcome) in offer.outcomes() {
                    let (weight, cost) = (weight as f64, f64::from(outcome.turns()));
                    let to = outcome.next.state().map_or(board.goal(), |state| game.square_of(state));
                    let risk = if game.is_exposed(to) { hazard } else { 0.0 };
                    let later = (1.0 - risk) * turns[index(to)] + risk * turns[index(board.start())];
                    sum += weight * if to == from { WASTE * cost } else { cost + later };
                    moving += if to == from { 0.0 } else { weight };
                }
                sum / moving
            };
            turns[index(from)] =
                game.table().offers(game.opening_state(seat, from)).map(by_offer).fold(NEVER, f64::min);
        }
    }
    turns
}

//! A seat's moves between the digits of an encoding, and what a rival on their square makes of each.
//!
//! All of it is learned by asking `Position::advance`, so no rule of meetings is restated here.

use std::collections::BTreeMap;

use dicerace_core::rules::{Outcome, Position, Seat, Square, Token};

use super::grid::RowLayout;
use crate::analysis::policy::Policy;
use crate::analysis::space::Space;

/// The square of a token that is out, and of a digit that stands for no token.
pub(super) const NOWHERE: u32 = u32::MAX;

pub(super) struct RowStep {
    pub chance: f64,
    /// The row that it leads to with no rival in the way.
    pub to: usize,
    pub meeting: Option<StepMeeting>,
}

pub(super) struct StepMeeting {
    pub square: u32,
    /// The row that the step leads to if any rival is there.
    pub to: usize,
    /// For each rival in order of play: its digits on that square, each with the digit that it is left with.
    pub rivals: Vec<Vec<(usize, usize)>>,
    pub displaces: bool,
}

impl StepMeeting {
    #[inline]
    pub fn of_last(&self) -> &[(usize, usize)] {
        self.rivals.last().map_or(&[], Vec::as_slice)
    }
}

/// What the mover does from one digit.
pub(super) struct Moves {
    pub digit: usize,
    /// The square on which it is held unless a rival is there too, if it is, and the row that this leads to.
    pub held: Option<(u32, usize)>,
    pub steps: Vec<RowStep>,
    /// The moves that one visit makes: none for a missed turn, and over one where a throw is simply made again.
    pub times: f64,
}

pub(super) struct RowSteps {
    /// Every step within a turn leads to a later one of these.
    pub moves: Vec<Moves>,
    /// For each rival in order of play: the square of each digit.
    pub rival_squares: Vec<Vec<u32>>,
}

struct StepFinder<'a> {
    space: &'a Space<'a>,
    rows: RowLayout,
    /// For each rival in order of play: the tokens that it can be, by square.
    rivals: Vec<BTreeMap<Square, Vec<Token>>>,
}

impl RowSteps {
    /// `None` if a turn can go round in a circle of several moves.
    pub fn new(space: &Space<'_>, rows: RowLayout, policy: &Policy, seat: usize, seats: usize) -> Option<Self> {
        let game = space.game;
        let by_square = |turns: usize| {
            let mut tokens: BTreeMap<Square, Vec<Token>> = BTreeMap::new();
            let is_waiting = |token: &Token| token.ending.is_none() && space.digit(*token) < rows.waiting;
            for token in space.tokens(Seat::new((seat + turns) % seats)).filter(is_waiting) {
                tokens.entry(token.square(game)).or_default().push(token);
            }
            tokens
        };
        let finder = StepFinder { space, rows, rivals: (1..seats).map(by_square).collect() };
        let squares = |tokens: &BTreeMap<Square, Vec<Token>>| {
            let mut squares = vec![NOWHERE; rows.waiting];
            for &token in tokens.values().flatten() {
                squares[space.digit(token)] = game.board().index(token.square(game));
            }
            squares
        };
        let moves = space.tokens(Seat::new(seat)).map(|token| finder.moves(token, policy));
        let moves = in_order_of_turn(moves.collect::<Option<_>>()?, rows)?;
        Some(Self { moves, rival_squares: finder.rivals.iter().map(squares).collect() })
    }
}

impl StepFinder<'_> {
    /// The row that the first of these tokens comes to, and what is then the last of them.
    fn advance(&self, tokens: &[Token], outcome: Option<Outcome>) -> (usize, Token) {
        let mut position = Position::of(tokens.to_vec());
        let advance = position.advance(self.space.game, outcome);
        let first_row = if advance.turn_over { self.rows.moving } else { 0 };
        let row = if advance.won { self.rows.won() } else { first_row + self.space.digit(position[Seat::FIRST]) };
        (row, position.tokens[tokens.len() - 1])
    }

    fn moves(&self, token: Token, policy: &Policy) -> Option<Moves> {
        let (game, digit) = (self.space.game, self.space.digit(token));
        let square = token.square(game);
        let misses = |tokens: Vec<Token>| Position::of(tokens).miss(game).is_some();
        let missed_to = self.advance(&[token], None).0;
        let mut moves = Moves { digit, held: None, steps: vec![], times: 0.0 };
        if misses(vec![token, Token::new(game.placed(token.state, square))]) {
            moves.steps.push(RowStep { chance: 1.0, to: missed_to, meeting: None });
            return Some(moves);
        }
        moves.held =
            (digit < self.rows.waiting && misses(vec![token])).then(|| (game.board().index(square), missed_to));

        let mut weights: BTreeMap<Outcome, u64> = BTreeMap::new();
        policy.draws(game, token.state).for_each(|draw| *weights.entry(draw.outcome).or_default() += draw.weight);
        // A move that changes nothing and is made again only scales the others.
        weights.retain(|&outcome, _| self.advance(&[token], Some(outcome)).0 != digit);
        let total = Some(weights.values().sum::<u64>()).filter(|&total| total > 0)? as f64;
        moves.times = policy.total_weight(game, token.state) as f64 / total;
        let step = |(outcome, weight)| self.step(token, outcome, weight as f64 / total);
        moves.steps.extend(weights.into_iter().map(step));
        Some(moves)
    }

    fn step(&self, token: Token, outcome: Outcome, chance: f64) -> RowStep {
        let (game, to) = (self.space.game, self.advance(&[token], Some(outcome)).0);
        let meeting = outcome.next.state().and_then(|state| {
            let square = game.square_of(state);
            let meet = |rival: Token| self.advance(&[token, rival], Some(outcome));
            let digits = |&rival: &Token| (self.space.digit(rival), self.space.digit(meet(rival).1));
            let on_square =
                |tokens: &BTreeMap<_, Vec<_>>| tokens.get(&square).into_iter().flatten().map(digits).collect();
            let rivals: Vec<Vec<(usize, usize)>> = self.rivals.iter().map(on_square).collect();
            let met_to = meet(Token::new(game.placed(state, square))).0;
            let displaces = rivals.iter().flatten().any(|(before, after)| before != after);
            let square = game.board().index(square);
            (met_to != to || displaces).then_some(StepMeeting { square, to: met_to, rivals, displaces })
        });
        RowStep { chance, to, meeting }
    }
}

/// Kahn's topological sort by the steps within a turn. `None` if they have a circle.
fn in_order_of_turn(mut moves: Vec<Moves>, rows: RowLayout) -> Option<Vec<Moves>> {
    let mut onward = vec![Vec::new(); rows.moving];
    for moves in &moves {
        for step in &moves.steps {
            onward[moves.digit].extend(Some(step.to).filter(|&row| row < rows.moving));
            // A meeting may end a turn, and otherwise leaves the mover as it would be alone.
            debug_assert!(step.meeting.as_ref().is_none_or(|met| met.to == step.to || met.to >= rows.moving));
        }
    }
    let mut arrivals = vec![0; rows.moving];
    onward.iter().flatten().for_each(|&row| arrivals[row] += 1);
    let mut ready = Vec::from_iter((0..rows.moving).rev().filter(|&row| arrivals[row] == 0));
    let (mut places, mut placed) = (vec![0; rows.moving], 0);
    while let Some(row) = ready.pop() {
        (places[row], placed) = (placed, placed + 1);
        for &next in &onward[row] {
            arrivals[next] -= 1;
            ready.extend((arrivals[next] == 0).then_some(next));
        }
    }
    moves.sort_by_key(|moves| places[moves.digit]);
    (placed == rows.moving).then_some(moves)
}

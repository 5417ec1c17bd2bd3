//! A lone player's mean length as a function of where the jumps are, with no fresh solve for each board.
//!
//! Moving one jump changes one column of the chain, so the Sherman–Morrison formula gives the new mean at once. It is
//! exact where a token is only its square and has no choices. Elsewhere it is a guide, which real solves correct.

use dicerace_core::rules::{Game, Next, Seat, State, Step};
use dicerace_solve::analysis::Policy;

/// Edges that may be followed to learn how often each state is visited.
const WEIGHING_WORK: usize = 50_000_000;
/// A divisor below this means a board that cannot be finished, or whose length rounding would swamp.
const MIN_DIVISOR: f64 = 1e-7;

/// Between two squares, counted from the lowest. One that ends where it begins is no jump.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct IndexJump {
    pub from: usize,
    pub to: usize,
}

#[derive(Clone, Debug)]
pub(super) struct Surrogate {
    start: usize,
    /// By square, the goal included: the mean turns left.
    means: Vec<f64>,
    /// At `[square][from]`: the mean landings still to come on `square` that a jump there would take.
    landings: Vec<Vec<f64>>,
}

impl Surrogate {
    /// `game` has no jumps to be moved, and its last rule takes just the landings that one would.
    pub fn new(game: &Game, policy: &Policy) -> Self {
        let (board, size) = (game.board(), game.board().size() as usize + 1);
        let index = |state| board.index(game.square_of(state)) as usize;
        // A token that is held is taken to be freed at once, and one that can never finish to be out.
        let is_live = game.paths_to_goal(|state| policy.offers(game, state).successors());
        let weights = weights(game, policy, &is_live);
        let mut on_square = vec![0.0; size];
        game.states().for_each(|state| on_square[index(state)] += weights[state.index()]);

        // Each row is `[I − moves | landings | turns]`, and states are lumped by square.
        let mut rows = vec![vec![0.0; 2 * size + 1]; size];
        rows.iter_mut().enumerate().for_each(|(square, row)| row[square] = 1.0);
        for state in game.states().filter(|state| is_live[state.index()]) {
            let (square, first_cell) = (index(state), game.table().cells(state).start);
            let each = weights[state.index()] / on_square[square] / policy.total_weight(game, state) as f64;
            let is_open =
                |step: &Step| matches!(step, Step::Rule { rule, .. } if rule.index() + 1 == game.rules().len());
            let moves = game.cell_moves(state);
            let open =
                Vec::from_iter(moves.map(|moved| moved.is_some_and(|moved| moved.steps().last().is_some_and(is_open))));
            for draw in policy.draws(game, state) {
                let chance = each * draw.weight as f64;
                rows[square][2 * size] += chance * f64::from(draw.outcome.turns());
                if let Some(next) = draw.outcome.next.state().filter(|next| is_live[next.index()]) {
                    rows[square][index(next)] -= chance;
                    rows[square][size + index(next)] += if open[draw.cell - first_cell] { chance } else { 0.0 };
                }
            }
        }
        eliminate(&mut rows);
        let column = |column: usize| Vec::from_iter(rows.iter().map(|row| row[column]));
        let start = board.index(board.start()) as usize;
        Self { start, means: column(2 * size), landings: (size..2 * size).map(column).collect() }
    }

    pub fn mean(&self) -> f64 {
        self.means[self.start]
    }

    /// Whether a jump from this square would ever be taken.
    pub fn is_landed_on(&self, square: usize) -> bool {
        self.landings[square][self.start] > 1e-6
    }

    /// Sends the landings on `square` to `new` in place of `old`.
    pub fn redirect(&mut self, square: usize, old: usize, new: usize) {
        let (means, there) = (&mut self.means, self.landings[square].clone());
        let divisor = 1.0 - there[new] + there[old];
        for values in self.landings.iter_mut().chain([means]) {
            let factor = (values[new] - values[old]) / divisor;
            values.iter_mut().zip(&there).for_each(|(value, landings)| *value += factor * landings);
        }
    }

    /// The board with one of its jumps removed, unless it could then not be finished.
    pub fn without(&self, jump: IndexJump) -> Option<WithoutJump<'_>> {
        let there = &self.landings[jump.from];
        let divisor = 1.0 - there[jump.from] + there[jump.to];
        let factor = (self.means[jump.from] - self.means[jump.to]) / divisor;
        let means = self.means.iter().zip(there).map(|(mean, landings)| mean + factor * landings).collect();
        (divisor > MIN_DIVISOR).then_some(WithoutJump { surrogate: self, jump, divisor, means })
    }
}

/// A board without one of its jumps, worked out only where it is looked at.
pub(super) struct WithoutJump<'a> {
    surrogate: &'a Surrogate,
    jump: IndexJump,
    divisor: f64,
    means: Vec<f64>,
}

impl WithoutJump<'_> {
    /// For each square that a new jump from `from` could go to, the board's mean length, if it can be finished.
    #[inline]
    pub fn means_from(&self, from: usize) -> impl Fn(usize) -> Option<f64> {
        let Surrogate { start, landings, .. } = self.surrogate;
        let (here, lifted) = (&landings[from], &landings[self.jump.from]);
        let factor = (here[self.jump.from] - here[self.jump.to]) / self.divisor;
        let landings = move |square: usize| here[square] + factor * lifted[square];
        let (mean, taken, returns, left) = (self.means[*start], landings(*start), landings(from), self.means[from]);
        move |to| {
            let divisor = 1.0 - landings(to) + returns;
            (divisor > MIN_DIVISOR && taken > MIN_DIVISOR).then(|| mean + taken * (self.means[to] - left) / divisor)
        }
    }
}

/// How much each state counts on its square: about as often as it is visited, and nothing if it cannot finish.
fn weights(game: &Game, policy: &Policy, is_live: &[bool]) -> Vec<f64> {
    let mut visits = Vec::from_iter(is_live.iter().map(|&live| if live { 1e-12 } else { 0.0 }));
    let mut chances = vec![0.0; game.state_count()];
    chances[game.opening_state(Seat::FIRST, game.board().start()).index()] = 1.0;
    let moves = if game.states_are_squares() { 0 } else { (WEIGHING_WORK / game.table().len()).min(500) };
    for _ in 0..moves {
        let before = std::mem::replace(&mut chances, vec![0.0; game.state_count()]);
        for (index, chance) in
            before.into_iter().enumerate().filter(|&(index, chance)| chance > 1e-12 && is_live[index])
        {
            visits[index] += chance;
            let each = chance / policy.total_weight(game, State::new(index)) as f64;
            for draw in policy.draws(game, State::new(index)) {
                if let Next::State(next) = draw.outcome.next {
                    chances[next.index()] += each * draw.weight as f64;
                }
            }
        }
    }
    visits
}

/// Gauss–Jordan elimination, from the goal down so that forward moves fill nothing in. Such a matrix needs no pivoting.
fn eliminate(rows: &mut [Vec<f64>]) {
    for square in (0..rows.len()).rev() {
        let mut pivot = std::mem::take(&mut rows[square]);
        let scale = pivot[square].recip();
        pivot.iter_mut().for_each(|value| *value *= scale);
        for row in rows.iter_mut().filter(|row| row.get(square).is_some_and(|&factor| factor != 0.0)) {
            let factor = row[square];
            row.iter_mut().zip(&pivot).for_each(|(value, pivot)| *value -= factor * pivot);
        }
        rows[square] = pivot;
    }
}

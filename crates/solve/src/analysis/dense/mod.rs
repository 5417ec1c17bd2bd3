//! The joint game with no list of positions and no stored edges: the chance of every position is carried forward a turn
//! at a time, until what is left dies out geometrically.

mod grid;
mod plan;
mod steps;
mod tail;
mod tile;
mod turn;

use dicerace_core::rules::{Occupied, Position, Seat, State, Watch};
use rayon::prelude::*;

use self::grid::{Grid, LANES, Quad};
use self::plan::TurnPlan;
use self::steps::RowSteps;
use self::tail::{Decay, MomentErrors, Moments};
use self::tile::Spill;
use self::turn::Turn;
use super::error::AnalysisError;
use super::joint::JointGame;
use super::solution::ACCURACY;
use super::space::Space;

/// Past this many turns, listing the positions is cheaper.
pub(super) const MAX_TURNS: usize = 6000;
/// Comparing two arrays costs about two turns.
const ROUNDS_BETWEEN_CHECKS: usize = 4;
/// Once a round adds less than this share of the wins, the games left are stuck, which only the list can solve.
const STUCK: f64 = 1e-40;

pub(super) struct Dense<'a> {
    space: &'a Space<'a>,
    opening: &'a Position,
    grid: Grid,
    /// By seat, from the first to move.
    plans: Vec<TurnPlan>,
}

/// A game followed to where the rest of it is known.
pub(super) struct DenseSolution {
    /// By turn, from 0.
    chances: Vec<f64>,
    decay: Decay,
    pub moments: Moments,
    pub mean_error: f64,
    pub positions: usize,
    /// For each seat and state: the mean moves from there in a game, if they were counted.
    pub moves: Vec<(Seat, State, f64)>,
}

impl<'a> Dense<'a> {
    /// Three arrays of chances, the marks of [`ReachedPositions`], and two turns' worth of spills where tokens are displaced.
    /// `None` for a game of a kind that it cannot solve.
    pub fn bytes_needed(JointGame { space, profile, opening, .. }: &JointGame<'_>) -> Option<f64> {
        let (game, encoding, seats) = (space.game, &space.encoding, opening.tokens.len());
        let is_plain = game.beyond_lone_moves().is_none() && game.rivals_matter_only_where_met();
        if profile.needs_positions() || game.board().finishes_round() || !is_plain {
            return None;
        }
        let (base, moving) = (encoding.base as f64, encoding.mover_base as f64);
        let spilled_rows = match game.board().occupied() {
            Occupied::Share | Occupied::Block => 0.0,
            Occupied::Bump => 2.0 * moving / game.board().size() as f64,
            Occupied::Swap => (game.table().len() as f64 / game.board().size() as f64).min(moving),
        };
        let spilled = 2.0 * (seats - 2) as f64 * spilled_rows * (8.0 + 100.0 / base) / base;
        // A tile's rows and a seat's plan are each as large as the array when there are two seats.
        let threads = base.powi(seats as i32 - 2).min(rayon::current_num_threads() as f64);
        let workspaces = 8.0 * base * ((moving + base) * threads + moving * seats as f64);
        Some(Grid::cells(encoding, seats) * (24.0 + encoding.movers as f64 * moving / base + spilled) + workspaces)
    }

    /// For a game whose [`Self::bytes_needed`] can be had. `None` if a turn can go round in a circle of several moves.
    pub fn new(JointGame { space, profile, opening, .. }: &'a JointGame<'a>, counts_moves: bool) -> Option<Self> {
        let seats = opening.tokens.len();
        let grid = Grid::new(&space.encoding, seats);
        let plan = |seat: Seat| {
            let steps = RowSteps::new(space, grid.rows, profile.policy(seat), seat.index(), seats)?;
            Some(TurnPlan::new(steps, grid, counts_moves))
        };
        let plans = (0..seats).map(|turns| plan(opening.seat_after(turns))).collect::<Option<_>>()?;
        Some(Self { space, opening, grid, plans })
    }

    /// `None` if the game does not settle within [`MAX_TURNS`].
    pub fn follow(&self, watch: &dyn Watch) -> Result<Option<DenseSolution>, AnalysisError> {
        let (grid, seats) = (self.grid, self.grid.seats);
        let (mut now, mut next, mut earlier) = (grid.zeros(), grid.zeros(), grid.zeros());
        let (mut spills, mut seen) =
            (vec![self.opening_spill()], ReachedPositions::new(grid, self.space.encoding.movers));
        let (mut chances, mut rounding, mut share) = (vec![0.0], 0.0f64, None);
        let mut moves = vec![vec![0.0; grid.rows.moving]; seats];
        let (may_go_unwon, mut next_check) = (self.space.game.may_go_unwon(seats), ROUNDS_BETWEEN_CHECKS);
        for round in 1..=MAX_TURNS / seats {
            let (is_checked, mut last_moves) = (round == next_check, Vec::new());
            for (place, plan) in self.plans.iter().enumerate() {
                watch.check("Following the game turn by turn", share)?;
                let (output, roundings) =
                    Turn { grid, plan }.play(&now, std::mem::take(&mut spills), &mut next, seen.of_mover(place));
                std::mem::swap(&mut now, &mut next);
                if is_checked && place == 0 {
                    std::mem::swap(&mut earlier, &mut next);
                }
                chances.push(output.won);
                rounding = rounding.max(roundings as f64 * f64::EPSILON / 2.0);
                moves[place].iter_mut().zip(&output.moves).for_each(|(sum, moves)| *sum += moves);
                last_moves.push(output.moves);
            }
            if !is_checked {
                continue;
            }

            next_check += ROUNDS_BETWEEN_CHECKS;
            seen.count();
            let is_dead = |cell| may_go_unwon && self.is_dead(cell);
            let (won, lately) = (chances.iter().sum::<f64>(), chances[chances.len() - seats..].iter().sum::<f64>());
            if let Some(decay) = Decay::between(&earlier, &now, (seats + 1) as f64 * rounding, is_dead) {
                let moments = Moments::new(&chances, seats, decay.factor);
                let errors = MomentErrors::new(&moments, chances.len(), decay, rounding);
                let excess = (4.0 * errors.chance).max(errors.mean / moments.mean()) / ACCURACY;
                if excess < 1.0 && won > 0.0 {
                    let moves = self.by_state(&moves, &last_moves, decay.factor);
                    let (mean_error, positions) = (errors.mean, seen.positions);
                    return Ok(Some(DenseSolution { chances, decay, moments, mean_error, positions, moves }));
                } else if decay.factor == 0.0 {
                    break;
                }
                share = Some((1.0 + excess.ln() / ACCURACY.ln()).clamp(0.0, 1.0));
                // The further the error is from its target, the later the next check.
                next_check += (excess.ln() / -decay.factor.ln() / 4.0).clamp(0.0, 32.0) as usize;
            }
            if lately < STUCK * won {
                break;
            }
        }
        Ok(None)
    }

    /// The opening comes in as a spill, which may be in the middle of a turn.
    fn opening_spill(&self) -> Spill {
        let (grid, digit) = (self.grid, |turns| self.space.digit(self.opening[self.opening.seat_after(turns)]));
        let mut chances: Vec<Quad> = vec![[0.0; LANES]; grid.width];
        chances.as_flattened_mut()[digit(grid.seats - 1)] = 1.0;
        let tile = (0..grid.seats - 2).map(|rival| digit(rival + 1) * grid.stride(rival)).sum();
        Spill { tile, row: digit(0), chances }
    }

    /// Whether nobody can win from a cell at the start of a round.
    fn is_dead(&self, cell: usize) -> bool {
        let key = self.space.encoding.key_of_digits(self.grid.digits(cell), self.opening.mover);
        self.space.cursor(key).position.status(self.space.game).is_over()
    }

    /// From each seat's moves by digit, so far and in the last round.
    fn by_state(&self, so_far: &[Vec<f64>], last: &[Vec<f64>], factor: f64) -> Vec<(Seat, State, f64)> {
        let of_seat = |place: usize| {
            let seat = self.opening.seat_after(place);
            self.space.tokens(seat).map(move |token| {
                let digit = self.space.digit(token);
                (seat, token.state, so_far[place][digit] + last[place][digit] * factor / (1.0 - factor))
            })
        };
        (0..self.grid.seats).flat_map(of_seat).collect()
    }
}

impl DenseSolution {
    /// Whether every game is won.
    pub fn is_certain(&self) -> bool {
        !self.decay.has_dead_ends
    }

    /// The first turn on which the game can be won.
    pub fn shortest(&self) -> u64 {
        self.chances.iter().take_while(|&&chance| chance == 0.0).count() as u64
    }

    /// The chance of a win on each turn until less than `remainder` is left, and what is left.
    pub fn distribution(&self, remainder: f64) -> (Vec<f64>, f64) {
        let (mut chances, seats, factor) = (self.chances.clone(), self.moments.wins.len(), self.decay.factor);
        loop {
            let last_round = chances.len() - seats;
            let left = chances[last_round..].iter().sum::<f64>() * factor / (1.0 - factor);
            if left < remainder {
                return (chances, left);
            }
            (last_round..last_round + seats).for_each(|turn| chances.push(chances[turn] * factor));
        }
    }
}

/// Counts the positions that play can reach. Once some whole rounds have shown no new one, there are no more.
struct ReachedPositions {
    /// For each mover, or one for all if they play alike. Empty once the count is final.
    marks: Vec<Vec<[bool; LANES]>>,
    positions: usize,
}

impl ReachedPositions {
    fn new(grid: Grid, movers: usize) -> Self {
        let marks = (0..movers).map(|_| vec![[false; LANES]; grid.tiles * grid.rows.moving * grid.width]).collect();
        Self { marks, positions: 0 }
    }

    fn of_mover(&mut self, place: usize) -> &mut [[bool; LANES]] {
        let movers = self.marks.len().max(1);
        self.marks.get_mut(place % movers).map_or(&mut [], Vec::as_mut_slice)
    }

    fn count(&mut self) {
        let chunks = self.marks.par_iter().flat_map(|marks| marks.as_flattened().par_chunks(1 << 20));
        match chunks.map(|marks| marks.iter().map(|&seen| u32::from(seen)).sum::<u32>() as usize).sum() {
            positions if positions > self.positions => self.positions = positions,
            _ => self.marks.clear(),
        }
    }
}

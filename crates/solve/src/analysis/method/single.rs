//! Games that one chain describes in full: a lone token, or the joint game.

use super::job::{AnalysisJob, Start};
use crate::analysis::chain::Chain;
use crate::analysis::error::{AnalysisError, optional};
use crate::analysis::exact;
use crate::analysis::flow::{ExtraMoves, Flow};
use crate::analysis::joint::JointGame;
use crate::analysis::linear::{Factors, Solver, WorkLimit};
use crate::analysis::lone::Lone;
use crate::analysis::result::{Analysis, LengthShape, Method, Turns};
use crate::analysis::rounds::{Rounds, RoundsQuery, Visits};
use crate::analysis::shortest::shortest;
use crate::analysis::solution::{Query, Solution, Summary};
use crate::analysis::usage::{Model, MoveCounts};

/// Past this many nodes a joint chain always fills in, so elimination is not tried first.
const SMALL_JOINT_GAME: usize = 1500;

const NO_DISTRIBUTION: &str =
    "The game is too long to follow turn by turn, so the distribution, median and mode are left out.";
pub(super) const NO_LANDINGS: &str = "Counting landings and rules would cost too much, so they are left out.";

impl AnalysisJob<'_> {
    /// The seat to move, as if it were the only one.
    pub fn solo(&self) -> Result<Analysis, AnalysisError> {
        let (policy, start) = (self.profile.policy(self.race.mover()), self.lone_start(self.race.mover()));
        let mut lone = Lone::new(self.race.game(), policy);
        lone.chain.restrict_to([start.place]);
        self.single_chain(Method::Solo, &lone, start, self.profile.known_means(policy), &Solver::new(self.watch))
    }

    /// A brief [`Self::solo`], if that can be solved.
    pub fn alone(&self) -> Result<Option<Analysis>, AnalysisError> {
        optional(Self { options: self.options.brief(true), ..*self }.solo())
    }

    /// The joint game from a list of its positions.
    pub fn listed(&self, joint: &JointGame<'_>) -> Result<Analysis, AnalysisError> {
        let list = joint.list(self.options.memory, self.watch)?;
        let (positions, start) = (list.chain.nodes(), Start { place: list.start, delay: 0 });
        let solver = if positions > SMALL_JOINT_GAME { Solver::iterative(self.watch) } else { Solver::new(self.watch) };
        Ok(Analysis { positions: Some(positions), ..self.single_chain(Method::Joint, &list, start, None, &solver)? })
    }

    /// Solves a game that one chain describes in full.
    fn single_chain(
        &self,
        method: Method,
        model: &dyn Model,
        start: Start,
        known_means: Option<&[f64]>,
        solver: &Solver<'_>,
    ) -> Result<Analysis, AnalysisError> {
        let (game, chain, place) = (self.race.game(), model.chain(), start.place as usize);
        let exact = self.options.exact.then(|| exact::solve(chain, place, start.delay, self.watch)).transpose()?;
        let (payoffs, starts, wants_spread) = (&model.payoffs(), &[start.place], !self.options.brief);
        let seats = if method == Method::Joint && payoffs.is_empty() { self.race.seats().len() } else { 1 };
        let solution = Solution::new(Query { chain, starts, seats, payoffs, wants_spread, known_means }, solver)?;
        let Summary { can_finish, finish, wins, payoffs, mean, mean_error, sd, .. } = solution.summaries[0].clone();
        let mut analysis = match payoffs.split_last() {
            Some((&tie_chance, shares)) => Analysis { tie_chance, ..self.blank(method, finish, shares.to_vec()) },
            None => self.blank(method, finish, if seats == 1 { wins } else { self.by_seat(wins) }),
        };
        let mean = mean + f64::from(start.delay);
        analysis.exact = exact;
        analysis.turns = can_finish.then_some(Turns { mean, error: mean_error, shape: None });
        let Some(turns) = analysis.turns.as_mut().filter(|_| !self.options.brief) else { return Ok(analysis) };

        let (min, moves) = shortest(model, game, place).unwrap_or_default();
        let shortest = moves.into_iter().map(|(turns_before, moved)| self.seat_move(turns_before, moved)).collect();
        let mut shape = LengthShape { sd, min: min + u64::from(start.delay), shortest, ..LengthShape::default() };

        let min_rounds = mean + 7.0 * sd.unwrap_or(0.0);
        let query = RoundsQuery {
            flow_of_seat: &[0],
            finishes_round: false,
            counts_visits: true,
            remainder: 1e-14,
            min_rounds,
        };
        let mut rounds = None;
        if let Some(extra_moves) = ExtraMoves::new(chain, self.watch)? {
            let flow = Flow::new(chain, &solution.finish, &extra_moves, place, start.delay);
            rounds = Rounds::play(vec![flow], query, solver)?;
        }
        let visits = match rounds {
            Some(mut rounds) => {
                shape = shape.with_chances(rounds.chances, rounds.remaining, finish);
                rounds.visits.pop()
            }
            None => {
                analysis.notes.push(NO_DISTRIBUTION);
                if solver.is_iterating() { None } else { self.solve_visits(chain, place)? }
            }
        };
        turns.shape = Some(shape);
        analysis.counts = visits.filter(|_| finish.is_normal()).map(|visits| {
            let mut usage = MoveCounts::new(game);
            usage.add(model, game, &visits, &solution.finish, finish);
            usage.tally(game)
        });
        analysis.notes.extend(analysis.counts.is_none().then_some(NO_LANDINGS));
        Ok(analysis)
    }

    /// A lone chain's visits without following it turn by turn.
    fn solve_visits(&self, chain: &Chain, start: usize) -> Result<Option<Visits>, AnalysisError> {
        let Some(factors) = optional(Factors::new(chain, WorkLimit::sparse(chain.edge_count()), self.watch))? else {
            return Ok(None);
        };
        let mut own_win = vec![0.0; chain.nodes()];
        own_win[start] = 1.0;
        factors.solve_transposed(&mut own_win);
        Ok(Some(Visits { rival_wins: vec![0.0; chain.nodes()], own_win }))
    }
}

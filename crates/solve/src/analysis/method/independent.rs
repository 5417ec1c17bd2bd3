//! Several tokens that do not affect each other: their own distributions are combined.

use super::job::{AnalysisJob, Start};
use crate::analysis::distinct::place_in;
use crate::analysis::error::AnalysisError;
use crate::analysis::flow::{ExtraMoves, Flow};
use crate::analysis::length::Lengths;
use crate::analysis::linear::Solver;
use crate::analysis::lone::Lone;
use crate::analysis::result::{Analysis, LengthShape, Method, SeatMove, Turns};
use crate::analysis::rounds::{Rounds, RoundsQuery};
use crate::analysis::shortest::shortest;
use crate::analysis::solution::{ACCURACY, Query, Solution, Summary};
use crate::analysis::usage::MoveCounts;

/// One policy's chain, solved.
struct SolvedChain<'a> {
    lone: Lone<'a>,
    solution: Solution,
    extra_moves: ExtraMoves,
}

/// The tokens of a race. Seats with the same policy and start share a flow, which is followed once.
struct Tokens<'a> {
    /// By policy.
    chains: Vec<SolvedChain<'a>>,
    /// Each flow's policy and start.
    flows: Vec<(usize, Start)>,
    /// From the mover on, or from the first seat where the round is finished.
    flow_of_seat: Vec<usize>,
    /// The seats listed before the mover. Each has had its turn in the first round, and so is taken to miss it.
    played: usize,
}

impl<'a> AnalysisJob<'a> {
    /// `None` if the game is too long to follow accurately.
    pub fn independent(&self) -> Result<Option<Analysis>, AnalysisError> {
        let (game, seats) = (self.race.game(), self.race.seats().len());
        let Some(tokens) = self.tokens()? else { return Ok(None) };
        let means = tokens.summaries().filter(|summary| summary.can_finish).map(|summary| summary.mean);
        let Some(quickest) = means.reduce(f64::min) else {
            return Ok(Some(self.blank(Method::Independent, 0.0, vec![0.0; seats])));
        };

        let flows = tokens.each_flow().map(|(SolvedChain { lone, solution, extra_moves }, start)| {
            Flow::new(&lone.chain, &solution.finish, extra_moves, start.place as usize, start.delay)
        });
        let query = RoundsQuery {
            flow_of_seat: &tokens.flow_of_seat,
            finishes_round: game.board().finishes_round(),
            counts_visits: !self.options.brief,
            remainder: 1e-18,
            min_rounds: quickest / 2.0,
        };
        let Some(mut rounds) = Rounds::play(flows.collect(), query, &Solver::new(self.watch))? else { return Ok(None) };
        rounds.chances.drain(..tokens.played);
        let (mean, sd) = Lengths::new((0..).zip(rounds.chances.iter().copied()), rounds.finish).moments();
        let Some(error) = tokens.mean_error(&rounds, mean, sd) else { return Ok(None) };

        rounds.wins.rotate_left(tokens.played);
        let wins = self.by_seat(rounds.wins.iter().map(|chance| chance.min(1.0)).collect());
        let mut analysis =
            Analysis { tie_chance: rounds.ties.min(1.0), ..self.blank(Method::Independent, rounds.finish, wins) };
        let mut turns = Turns { mean, error, shape: None };
        if !self.options.brief {
            let mut usage = MoveCounts::new(game);
            for ((solved, _), visits) in tokens.each_flow().zip(&rounds.visits) {
                usage.add(&solved.lone, game, visits, &solved.solution.finish, rounds.finish);
            }
            analysis.counts = Some(usage.tally(game));
            let (min, shortest) = self.earliest_win(&tokens).unwrap_or_default();
            let shape = LengthShape { sd: Some(sd), min, shortest, ..LengthShape::default() };
            turns.shape = Some(shape.with_chances(rounds.chances, rounds.remaining, rounds.finish));
        }
        analysis.turns = Some(turns);
        Ok(Some(analysis))
    }

    fn tokens(&self) -> Result<Option<Tokens<'a>>, AnalysisError> {
        let (profile, position) = (self.profile, self.race.position());
        let played = if self.race.game().board().finishes_round() { position.mover.index() } else { 0 };
        let mut tokens = Tokens { chains: Vec::new(), flows: Vec::new(), flow_of_seat: Vec::new(), played };
        for place in 0..position.tokens.len() {
            let seat = position.seat_after(place + position.tokens.len() - played);
            let mut start = self.lone_start(seat);
            start.delay = start.delay.saturating_add((place < played).into());
            tokens.flow_of_seat.push(place_in(&mut tokens.flows, (profile.place_of(seat), start)));
        }
        for (index, policy) in profile.policies.iter().enumerate() {
            let starts: Vec<u32> =
                tokens.flows.iter().filter(|(policy, _)| *policy == index).map(|(_, start)| start.place).collect();
            let mut lone = Lone::new(self.race.game(), policy);
            lone.chain.restrict_to(starts.iter().copied());
            let query = Query { known_means: profile.known_means(policy), ..Query::new(&lone.chain, &starts) };
            let solution = Solution::new(query, &Solver::new(self.watch))?;
            let Some(extra_moves) = ExtraMoves::new(&lone.chain, self.watch)? else { return Ok(None) };
            tokens.chains.push(SolvedChain { lone, solution, extra_moves });
        }
        Ok(Some(tokens))
    }

    /// The earliest turn on which the game can be won, and the winner's moves.
    fn earliest_win(&self, tokens: &Tokens<'_>) -> Option<(u64, Vec<SeatMove>)> {
        let quickest = |(solved, start): (&SolvedChain<'_>, Start)| {
            shortest(&solved.lone, self.race.game(), start.place as usize)
                .map(|(turns, moves)| (turns + u64::from(start.delay), moves))
        };
        let by_flow: Vec<_> = tokens.each_flow().map(quickest).collect();
        let seats = tokens.flow_of_seat.len() as u64;
        let by_seat = (0..).zip(&tokens.flow_of_seat).filter_map(|(place, &flow)| {
            by_flow[flow].as_ref().map(|(own_turns, moves)| ((own_turns - 1) * seats + place, moves))
        });
        let (before, moves) = by_seat.min_by_key(|&(before, _)| before)?;
        let end = (before + 1).next_multiple_of(if self.race.game().board().finishes_round() { seats } else { 1 });
        let (end, before) = (end - tokens.played as u64, before - tokens.played as u64);
        Some((end, moves.iter().map(|(_, moved)| self.seat_move(before, moved.clone())).collect()))
    }
}

impl Tokens<'_> {
    fn each_flow(&self) -> impl Iterator<Item = (&SolvedChain<'_>, Start)> {
        self.flows.iter().map(|&(policy, start)| (&self.chains[policy], start))
    }

    fn summaries(&self) -> impl Iterator<Item = &Summary> {
        self.chains.iter().flat_map(|solved| &solved.solution.summaries)
    }

    /// A bound on the error of the mean, unless the chances of winning cannot be proved accurate.
    fn mean_error(&self, rounds: &Rounds, mean: f64, sd: f64) -> Option<f64> {
        let most = |values: &mut dyn Iterator<Item = f64>| values.fold(0.0, f64::max);
        let seats = self.flow_of_seat.len() as f64;

        // Nothing is subtracted, so a chance gains at most this many roundings with each turn of each token.
        let roundings = |solved: &SolvedChain<'_>| {
            f64::from(solved.lone.chain.fan_in() + 4) * if solved.lone.chain.has_extra_moves() { 4.0 } else { 1.0 }
        };
        let each_turn = f64::EPSILON * most(&mut self.chains.iter().map(roundings));
        let inherited = seats * most(&mut self.summaries().map(|summary| summary.chance_error)) / rounds.finish;
        let share_wrong = |turns: f64| each_turn * (turns + seats) + 2.0 * inherited;

        let longest = |(solved, start): (&SolvedChain<'_>, Start)| {
            solved.solution.longest + f64::from(solved.lone.chain.longest_step()) + f64::from(start.delay)
        };
        let turns_at_most = rounds.chances.len() as f64 + seats * most(&mut self.each_flow().map(longest));
        let left_over = rounds.remaining / rounds.finish * seats * turns_at_most;
        (share_wrong(mean) * rounds.finish <= ACCURACY).then(|| mean * share_wrong(mean + sd * sd / mean) + left_over)
    }
}

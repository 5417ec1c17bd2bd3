//! Several tokens that do not affect each other: their own distributions are combined.

use super::{Job, Start};
use crate::analysis::error::AnalysisError;
use crate::analysis::flow::Flow;
use crate::analysis::length::Lengths;
use crate::analysis::linear::{Factors, Solver};
use crate::analysis::model::{Lone, Usage, shortest};
use crate::analysis::plan::{Plans, place_in};
use crate::analysis::result::{Analysis, Leg, Method, Shape, Turns};
use crate::analysis::rounds::{Rounds, Schedule};
use crate::analysis::solution::{ACCURACY, Question, Solution, Summary};

/// One plan's chain, solved.
struct Track<'a> {
    lone: Lone<'a>,
    solution: Solution,
    within_turn: Option<Factors<f64>>,
}

/// The tokens of a race. Seats with the same plan and start share a runner, which is followed once.
struct Field<'a> {
    /// By plan.
    tracks: Vec<Track<'a>>,
    /// Each runner's plan and start.
    runners: Vec<(usize, Start)>,
    /// From the mover on.
    runner_of_seat: Vec<usize>,
}

impl Job<'_> {
    /// `None` if the game is too long to follow accurately.
    pub fn independent(&self, plans: &Plans) -> Result<Option<Analysis>, AnalysisError> {
        let (game, seats) = (self.race.game(), self.race.seats().len());
        let Some(field) = self.field(plans)? else { return Ok(None) };
        let Some(quickest) =
            field.summaries().filter(|summary| summary.can_finish).map(|summary| summary.mean).reduce(f64::min)
        else {
            return Ok(Some(self.blank(Method::Independent, 0.0, vec![0.0; seats])));
        };

        let flows = field.each_runner().map(|(Track { lone, solution, within_turn }, start)| {
            Flow::new(&lone.chain, &solution.finish, within_turn.as_ref(), start.place as usize, start.delay)
        });
        let visited_nodes = (!self.options.brief).then(|| vec![game.board().size() as usize; field.runners.len()]);
        let schedule = Schedule {
            flow_of_seat: &field.runner_of_seat,
            visited_nodes,
            remainder: 1e-18,
            least_rounds: quickest / 2.0,
        };
        let Some(rounds) = Rounds::play(flows.collect(), schedule, self.watch)? else { return Ok(None) };
        let (mean, sd) = Lengths::new((0..).zip(rounds.chances.iter().copied()), rounds.finish).moments();
        let Some(error) = field.mean_error(&rounds, mean, sd) else { return Ok(None) };

        let wins_from = |first_turn| rounds.chances.iter().skip(first_turn).step_by(seats).sum::<f64>().min(1.0);
        let mut analysis =
            self.blank(Method::Independent, rounds.finish, self.by_seat((1..=seats).map(wins_from).collect()));
        let mut turns = Turns { mean, error, shape: None };
        if !self.options.brief {
            let mut usage = Usage::new(game);
            for ((track, _), visits) in field.each_runner().zip(&rounds.visits) {
                usage.add(&track.lone, game, visits, &track.solution.finish, rounds.finish);
            }
            analysis.counts = Some(usage.tally(game));
            let (min, shortest) = self.first_home(&field).unwrap_or_default();
            let shape = Shape { sd: Some(sd), min, shortest, ..Shape::default() };
            turns.shape = Some(shape.with_chances(rounds.chances, rounds.remaining, rounds.finish));
        }
        analysis.turns = Some(turns);
        Ok(Some(analysis))
    }

    fn field<'a>(&self, plans: &'a Plans) -> Result<Option<Field<'a>>, AnalysisError> {
        let position = self.race.position();
        let mut field = Field { tracks: Vec::new(), runners: Vec::new(), runner_of_seat: Vec::new() };
        for seat in (position.mover..position.seats()).chain(0..position.mover) {
            let token = position.tokens[seat];
            field.runner_of_seat.push(place_in(
                &mut field.runners,
                (plans.of_seat[seat], Start { place: token.square, delay: token.skip }),
            ));
        }
        for (index, plan) in plans.distinct.iter().enumerate() {
            let starts: Vec<u32> =
                field.runners.iter().filter(|(plan, _)| *plan == index).map(|(_, start)| start.place).collect();
            let mut chain = plan.lone_chain(self.race.game());
            chain.restrict_to(starts.iter().copied());
            let solution = Solution::new(
                Question {
                    chain: &chain,
                    starts: &starts,
                    seats: 1,
                    wants_spread: false,
                    known_means: plans.known_means(plan),
                },
                &Solver::new(self.watch),
            )?;
            let Some(within_turn) = self.within_turn(&chain)? else { return Ok(None) };
            field.tracks.push(Track { lone: Lone { plan, chain }, solution, within_turn });
        }
        Ok(Some(field))
    }

    /// The earliest turn on which any seat can win, and that seat's moves.
    fn first_home(&self, field: &Field<'_>) -> Option<(u64, Vec<Leg>)> {
        let dash = |(track, start): (&Track<'_>, Start)| {
            shortest(&track.lone, self.race.game(), start.place as usize)
                .map(|(turns, legs)| (turns + u64::from(start.delay), legs))
        };
        let dashes: Vec<_> = field.each_runner().map(dash).collect();
        let seats = field.runner_of_seat.len() as u64;
        let by_seat = (0..).zip(&field.runner_of_seat).filter_map(|(after_mover, &runner)| {
            dashes[runner].as_ref().map(|(own_turns, legs)| ((own_turns - 1) * seats + after_mover, legs))
        });
        let (turns_before, legs) = by_seat.min_by_key(|&(turns_before, _)| turns_before)?;
        Some((
            turns_before + 1,
            legs.iter().map(|(_, leg)| Leg { seat: self.seat_number(turns_before), ..leg.clone() }).collect(),
        ))
    }
}

impl Field<'_> {
    fn each_runner(&self) -> impl Iterator<Item = (&Track<'_>, Start)> {
        self.runners.iter().map(|&(plan, start)| (&self.tracks[plan], start))
    }

    fn summaries(&self) -> impl Iterator<Item = &Summary> {
        self.tracks.iter().flat_map(|track| &track.solution.summaries)
    }

    /// A bound on the error of the mean, unless the chances of winning cannot be vouched for.
    fn mean_error(&self, rounds: &Rounds, mean: f64, sd: f64) -> Option<f64> {
        let most = |values: &mut dyn Iterator<Item = f64>| values.fold(0.0, f64::max);
        let seats = self.runner_of_seat.len() as f64;

        // Nothing is subtracted, so a chance gains at most this many roundings with each turn of each token.
        let roundings = |track: &Track<'_>| {
            f64::from(track.lone.chain.fan_in() + 4) * if track.within_turn.is_some() { 4.0 } else { 1.0 }
        };
        let each_turn = f64::EPSILON * most(&mut self.tracks.iter().map(roundings));
        let inherited = seats * most(&mut self.summaries().map(|summary| summary.chance_error)) / rounds.finish;
        let share_wrong = |turns: f64| each_turn * (turns + seats) + 2.0 * inherited;

        let longest = |(track, start): (&Track<'_>, Start)| {
            track.solution.longest + f64::from(track.lone.chain.longest_step()) + f64::from(start.delay)
        };
        let turns_at_most = rounds.chances.len() as f64 + seats * most(&mut self.each_runner().map(longest));
        let left_over = rounds.remaining / rounds.finish * seats * turns_at_most;
        (share_wrong(mean) * rounds.finish <= ACCURACY).then(|| mean * share_wrong(mean + sd * sd / mean) + left_over)
    }
}

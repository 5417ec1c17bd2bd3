//! The whole distribution of a game's length, from the flows of tokens that do not affect each other.
//!
//! A seat wins on its nth turn if it finishes then and no other has yet, so no joint game is built.
//! Where the round is finished, it shares the win with all who finish on their nth turn too.
//! A lone token, or a whole joint game, is the case of one flow.

use super::error::AnalysisError;
use super::flow::Flow;
use super::linear::Solver;

/// Edges followed, which is some seconds of work.
const MAX_WORK: u64 = 5_000_000_000;
const MAX_TURNS: usize = 10_000_000;
const WORK_BEFORE_ESTIMATE: u64 = MAX_WORK / 40;
const WORK_BETWEEN_REPORTS: u64 = 20_000_000;

/// A chance split into what is still undecided and what is certain never to finish, so that nothing cancels.
#[derive(Clone, Copy)]
struct UnfinishedChance {
    open: f64,
    never: f64,
}

impl UnfinishedChance {
    /// The chance that all of these are unfinished.
    fn all(parts: impl Iterator<Item = Self>) -> Self {
        parts.fold(Self { open: 0.0, never: 1.0 }, |all, part| Self {
            open: all.open * (part.open + part.never) + all.never * part.open,
            never: all.never * part.never,
        })
    }
}

/// A flow's mean moves from each node, over the node's total weight, while the game goes on.
#[derive(Clone, Debug)]
pub(super) struct Visits {
    /// In games that another seat goes on to win.
    pub rival_wins: Vec<f64>,
    /// In games that no other seat can win, which count only if this token finishes.
    pub own_win: Vec<f64>,
}

#[derive(Debug)]
pub(super) struct Rounds {
    /// The chance that someone wins.
    pub finish: f64,
    /// By turn, from 0.
    pub chances: Vec<f64>,
    /// By seat, in the order of play.
    pub wins: Vec<f64>,
    pub ties: f64,
    /// The chance of a win after the last of `chances`.
    pub remaining: f64,
    /// By flow; empty unless asked for.
    pub visits: Vec<Visits>,
}

/// What [`Rounds::play`] is to find.
pub(super) struct RoundsQuery<'a> {
    /// Each seat's flow, in the order of play.
    pub flow_of_seat: &'a [usize],
    /// Whether the game goes on to the last of those seats once one has finished.
    pub finishes_round: bool,
    pub counts_visits: bool,
    /// The share of the chance of finishing that may be left over.
    pub remainder: f64,
    /// Rounds that will surely be needed, so that hopeless work is given up early.
    pub min_rounds: f64,
}

impl Rounds {
    /// `None` if the game is too long to follow to its end.
    pub fn play(
        mut flows: Vec<Flow<'_>>,
        query: RoundsQuery<'_>,
        solver: &Solver<'_>,
    ) -> Result<Option<Self>, AnalysisError> {
        let RoundsQuery { flow_of_seat, finishes_round, counts_visits, remainder, mut min_rounds } = query;
        let chances = flow_of_seat.iter().map(|&flow| flows[flow].remaining);
        let mut seats = Vec::from_iter(chances.map(|open| UnfinishedChance { open, never: 1.0 - open }));
        let finish = UnfinishedChance::all(seats.iter().copied()).open.min(1.0);
        let nodes = flows.iter().filter(|_| counts_visits).map(|flow| flow.chain.nodes());
        let visits = nodes.map(|nodes| Visits { rival_wins: vec![0.0; nodes], own_win: vec![0.0; nodes] });
        let wins = vec![0.0; seats.len()];
        let mut rounds =
            Self { finish, chances: vec![0.0], wins, ties: 0.0, remaining: finish, visits: visits.collect() };
        if min_rounds * seats.len() as f64 > MAX_TURNS as f64 || finish < 1e-200 {
            return Ok(None);
        }

        let (mut work, mut next_report, mut has_estimate) = (0, WORK_BETWEEN_REPORTS, false);
        // A chance of 0 reads as impossible, so a little more work goes into telling that from very unlikely.
        let can_win = Vec::from_iter(seats.iter().map(|seat| seat.open > 0.0));
        while rounds.remaining > remainder * finish
            || (can_win.iter().zip(&rounds.wins).any(|(&can_win, &chance)| can_win && chance == 0.0)
                && rounds.remaining.is_normal()
                && work < WORK_BEFORE_ESTIMATE / 8
                && rounds.chances.len() < MAX_TURNS / 8)
        {
            let before = work;
            let finished: Vec<f64> = flows.iter_mut().map(|flow| flow.step(&mut work)).collect();
            let mut weights = vec![UnfinishedChance { open: 0.0, never: 0.0 }; flows.len()];
            for (seat, &flow) in flow_of_seat.iter().enumerate() {
                let others = UnfinishedChance::all(seats[..seat].iter().chain(&seats[seat + 1..]).copied());
                weights[flow].open += others.open;
                weights[flow].never += others.never;
                if !finishes_round {
                    let chance = finished[flow] * (others.open + others.never);
                    rounds.chances.push(chance);
                    rounds.wins[seat] += chance;
                    seats[seat].open = flows[flow].remaining;
                }
            }
            if finishes_round {
                seats.iter_mut().zip(flow_of_seat).for_each(|(seat, &flow)| seat.open = flows[flow].remaining);
                let fates =
                    seats.iter().zip(flow_of_seat).map(|(seat, &flow)| [seat.open + seat.never, finished[flow]]);
                rounds.add_whole_round(&Vec::from_iter(fates));
                work += seats.len().pow(3) as u64;
            }
            for ((flow, visits), weight) in flows.iter().zip(&mut rounds.visits).zip(weights) {
                for (sums, factor) in [(&mut visits.rival_wins, weight.open), (&mut visits.own_win, weight.never)] {
                    if factor > 0.0 {
                        flow.add_moves(sums, factor);
                    }
                }
            }
            rounds.remaining = UnfinishedChance::all(seats.iter().copied()).open;

            work += (seats.len() * seats.len()) as u64;
            if work >= next_report || rounds.chances.len() > MAX_TURNS {
                next_report = work + WORK_BETWEEN_REPORTS;
                let done = (rounds.remaining / finish).ln() / remainder.ln();
                let is_slow = work > WORK_BEFORE_ESTIMATE && done < work as f64 / MAX_WORK as f64;
                if is_slow && !std::mem::replace(&mut has_estimate, true) {
                    // The chance that nobody has finished dies out at the sum of the seats' rates.
                    let rates: Option<Vec<f64>> = flows.iter().map(|flow| flow.decay_rate(solver)).collect();
                    let rate = rates.map(|rates| flow_of_seat.iter().map(|&flow| rates[flow]).sum::<f64>());
                    min_rounds = min_rounds.max(rate.map_or(0.0, |rate| -remainder.ln() / rate));
                }
                let rounds_to_come = (min_rounds - (rounds.chances.len() / seats.len()) as f64).max(0.0);
                if work as f64 + (work - before) as f64 * rounds_to_come > MAX_WORK as f64
                    || rounds.chances.len() > MAX_TURNS
                {
                    return Ok(None);
                }
                solver.watch.check("Following the game turn by turn", Some(done))?;
            }
        }
        Ok(Some(rounds))
    }

    /// From each seat's chances of being unfinished after this round, and of finishing in it.
    fn add_whole_round(&mut self, fates: &[[f64; 2]]) {
        // By number: the chance that so many seats finish now, and the others have yet to.
        let finishers = |left_out: Option<usize>| {
            let mut chances = vec![1.0];
            for (_, [later, now]) in fates.iter().enumerate().filter(|&(seat, _)| Some(seat) != left_out) {
                chances.push(0.0);
                for count in (1..chances.len()).rev() {
                    chances[count] = chances[count] * later + chances[count - 1] * now;
                }
                chances[0] *= later;
            }
            chances
        };
        for (seat, wins) in self.wins.iter_mut().enumerate() {
            let shares = (1..).zip(finishers(Some(seat))).map(|(winners, chance)| chance / f64::from(winners));
            *wins += fates[seat][1] * shares.sum::<f64>();
        }
        let all = finishers(None);
        self.ties += all[2..].iter().sum::<f64>();
        self.chances.extend(std::iter::repeat_n(0.0, fates.len() - 1).chain([all[1..].iter().sum()]));
    }
}

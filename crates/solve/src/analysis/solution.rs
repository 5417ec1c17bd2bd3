//! A chain's chance of finishing and its length, each with a proved bound on its error.

use super::chain::{Chain, Edge};
use super::error::AnalysisError;
use super::linear::{Certificate, LinearSystem, Real, Solver, Wide};

/// What chances are promised to, absolutely, and what lengths aim for, relatively.
pub(super) const ACCURACY: f64 = 1e-9;
/// A length known less well than this is not reported at all.
const MAX_RELATIVE_ERROR: f64 = 1e-3;
/// What iteration may leave in the residual of a length, which is also about the relative error that it causes.
const LENGTH_TOLERANCE: f64 = ACCURACY / 20.0;

/// By place: the chance of finishing, and the turns still to come, counted as zero in games that do not finish.
#[derive(Clone, Debug)]
pub(super) struct PlaceValues<N> {
    pub finish: Vec<N>,
    pub turns: Vec<N>,
}

/// Each place's chance of finishing. Where the graph shows it to be 0 or 1, it is exactly that.
pub(super) fn finish_chances<N: Real>(chain: &Chain, solver: &Solver<'_>) -> Result<(Vec<N>, bool), AnalysisError> {
    let at_risk = chain.at_risk();
    let by_graph = |place: usize| N::of(f64::from(u8::from(!at_risk[place])));
    let mut finish: Vec<N> = (0..at_risk.len()).map(by_graph).collect();
    let is_certain = chain.live_nodes().all(|node| !at_risk[node]);
    if !is_certain {
        solver.solve(&LinearSystem::new(chain, &[]), &mut finish, 0.0)?;
        chain.live_nodes().filter(|&node| !at_risk[node]).for_each(|node| finish[node] = by_graph(node));
    }
    Ok((finish, is_certain))
}

/// For each node, `Σ weight · turns · of[target]`.
pub(super) fn turn_costs<N: Real>(chain: &Chain, of: &[N]) -> Vec<N> {
    let add = |sum: N, edge: Edge| sum.plus(&of[edge.target].scaled(edge.weight).scaled(edge.turns.into()));
    (0..chain.nodes()).map(|node| chain.edges(node).fold(N::of(0.0), add)).collect()
}

/// The total of `costs` still to come from each place.
pub(super) fn accumulate<N: Real>(
    chain: &Chain,
    costs: &[N],
    solver: &Solver<'_>,
    tolerance: f64,
) -> Result<Vec<N>, AnalysisError> {
    let mut values = vec![N::of(0.0); chain.live.len()];
    solver.solve(&LinearSystem::new(chain, costs), &mut values, tolerance)?;
    Ok(values)
}

impl<N: Real> PlaceValues<N> {
    pub fn new(chain: &Chain, solver: &Solver<'_>) -> Result<Self, AnalysisError> {
        let (finish, _) = finish_chances(chain, solver)?;
        Ok(Self { turns: accumulate(chain, &turn_costs(chain, &finish), solver, 0.0)?, finish })
    }

    /// The mean turns from a place over the games that finish; zero if none do.
    pub fn mean(&self, place: usize) -> N {
        if self.finish[place] > N::of(0.0) { self.turns[place].over(&self.finish[place]) } else { N::of(0.0) }
    }
}

/// What is asked of a chain.
#[derive(Clone, Copy)]
pub(super) struct Query<'a> {
    pub chain: &'a Chain,
    pub starts: &'a [u32],
    /// Above 1, the chain is a joint one and each seat's chance is wanted.
    pub seats: usize,
    /// Rewards by node, each of whose mean totals is wanted as a chance.
    pub payoffs: &'a [Vec<f64>],
    pub wants_spread: bool,
    /// Each place's mean length, where the search for best play has found it. It is then checked, and not solved again.
    pub known_means: Option<&'a [f64]>,
}

impl<'a> Query<'a> {
    /// Only the chance of finishing and the mean length.
    pub fn new(chain: &'a Chain, starts: &'a [u32]) -> Self {
        Self { chain, starts, seats: 1, payoffs: &[], wants_spread: false, known_means: None }
    }
}

/// The answer for one start.
#[derive(Clone, Debug, Default)]
pub(super) struct Summary {
    pub can_finish: bool,
    pub finish: f64,
    /// By seat, counted on from the mover.
    pub wins: Vec<f64>,
    /// The mean total of each of the query's payoffs.
    pub payoffs: Vec<f64>,
    /// Bounds the error of `finish`, and of each of `wins` and `payoffs`.
    pub chance_error: f64,
    pub mean: f64,
    pub mean_error: f64,
    pub sd: Option<f64>,
}

#[derive(Debug)]
pub(super) struct Solution {
    pub summaries: Vec<Summary>,
    /// Each place's chance of finishing.
    pub finish: Vec<f64>,
    /// The greatest mean length from any node.
    pub longest: f64,
}

impl Solution {
    /// Solves in the machine's floats, and again in wide ones if the residual cannot prove those accurate.
    pub fn new(query: Query<'_>, solver: &Solver<'_>) -> Result<Self, AnalysisError> {
        let attempt = |result: Result<Option<Self>, AnalysisError>| match result {
            Err(AnalysisError::TooHard(_)) => Ok(None),
            other => other,
        };
        let plain = match attempt(Self::solve::<f64>(query, solver))? {
            Some(solution) if solution.is_within(ACCURACY) => return Ok(solution),
            doubtful => doubtful,
        };
        let wide = Self::solve::<Wide>(query, solver);
        let refusal = AnalysisError::TooHard(match wide {
            Ok(_) => "this game can be won, but it lasts over 1e300 turns on average, which is too long to compute",
            Err(_) => {
                "this game is too large, and too long or too unlikely to finish, for an answer that can be checked"
            }
        });
        attempt(wide)?.into_iter().chain(plain).find(|solution| solution.is_within(MAX_RELATIVE_ERROR)).ok_or(refusal)
    }

    fn is_within(&self, accuracy: f64) -> bool {
        let is_within = |summary: &Summary| {
            summary.chance_error <= ACCURACY
                && summary.mean.is_finite()
                && summary.mean_error <= accuracy * summary.mean
        };
        self.summaries.iter().all(is_within)
    }

    /// `None` if the answer cannot be checked in this kind of number.
    fn solve<N: Real>(query: Query<'_>, solver: &Solver<'_>) -> Result<Option<Self>, AnalysisError> {
        let Query { chain, seats, .. } = query;
        let lengths =
            || SolvedLengths::<N>::new(chain, query.known_means.filter(|_| N::as_floats(&[]).is_some()), solver);
        let (lengths, mut wins) = if seats == 1 {
            (lengths()?, Vec::new())
        } else {
            let (lengths, wins) = rayon::join(lengths, || first_wins::<N>(chain, seats, solver));
            (lengths?, wins?)
        };
        let SolvedLengths { values, costs, moves, is_certain } = lengths;
        let Some(certificate) = Certificate::new(chain, moves.as_ref().unwrap_or(&values.turns)) else {
            return Ok(None);
        };
        let potential = certificate.potential;

        let exact = |_| N::of(0.0);
        let (mut finish_ratio, mut cost_errors) = (N::of(0.0), Vec::new());
        if !is_certain {
            finish_ratio = certificate.ratio(&LinearSystem::new(chain, &[]), &values.finish, exact);
            cost_errors = turn_costs(chain, potential);
        }
        let cost_error = |node: usize| cost_errors.get(node).map_or(N::of(0.0), |cost| cost.times(&finish_ratio));
        let turns_ratio = certificate.ratio(&LinearSystem::new(chain, &costs), &values.turns, cost_error);

        let mut wins_ratio = N::of(0.0);
        if seats > 1 {
            let system = LinearSystem { chain, seats, costs: &[] };
            wins_ratio = certificate.ratio(&system, &wins, exact);
            if query.starts.iter().any(|&start| wins_ratio.times(&potential[start as usize]).to_f64() > ACCURACY / 2.0)
            {
                solver.solve(&system, &mut wins, 0.0)?;
                wins_ratio = certificate.ratio(&system, &wins, exact);
            }
        }
        let mut payoffs = vec![Vec::new(); query.starts.len()];
        for rewards in query.payoffs {
            let rewards = Vec::from_iter(rewards.iter().map(|&reward| N::of(reward)));
            let totals = accumulate(chain, &rewards, solver, 0.0)?;
            wins_ratio = wins_ratio.plus(&certificate.ratio(&LinearSystem::new(chain, &rewards), &totals, exact));
            for (payoffs, &start) in payoffs.iter_mut().zip(query.starts) {
                payoffs.push(totals[start as usize].to_f64().clamp(0.0, 1.0));
            }
        }
        let variances = query.wants_spread.then(|| variances(chain, &values, solver)).transpose()?;

        let summary = |(&start, payoffs): (&u32, Vec<f64>)| {
            let start = start as usize;
            if !chain.live[start] {
                return Summary { wins: vec![0.0; seats], payoffs, ..Summary::default() };
            }
            let (finish, mean, potential_here) = (&values.finish[start], values.mean(start), &potential[start]);
            let finish_error = finish_ratio.times(potential_here);
            let turns_error = turns_ratio.times(potential_here).plus(&mean.times(&finish_error));
            // Twice the error leaves room for the divisor to be too large by half.
            let mean_error = if finish_error.scaled(2.0) <= *finish {
                turns_error.over(&finish.minus(&finish_error)).to_f64()
            } else {
                f64::INFINITY
            };
            let chance = |chance: &N| chance.to_f64().clamp(0.0, 1.0);
            let wins = if seats == 1 { std::slice::from_ref(finish) } else { &wins[start * seats..][..seats] };
            Summary {
                can_finish: true,
                finish: chance(finish),
                wins: wins.iter().map(chance).collect(),
                payoffs,
                chance_error: finish_error.plus(&wins_ratio.times(potential_here)).to_f64(),
                mean: mean.to_f64(),
                mean_error: mean_error + 2.0 * f64::EPSILON * mean.to_f64(),
                // As a share of the mean, so that the square of a long game does not overflow.
                sd: variances.as_ref().map(|variances| {
                    variances[start].over(&values.turns[start]).over(&mean).to_f64().max(0.0).sqrt() * mean.to_f64()
                }),
            }
        };
        Ok(Some(Self {
            summaries: query.starts.iter().zip(payoffs).map(summary).collect(),
            finish: values.finish.iter().map(N::to_f64).collect(),
            longest: chain.live_nodes().map(|node| values.mean(node).to_f64()).fold(0.0, f64::max),
        }))
    }
}

/// [`PlaceValues`], and what is needed to check them.
struct SolvedLengths<N> {
    values: PlaceValues<N>,
    costs: Vec<N>,
    /// The moves still to come, where extra moves keep the turns from falling with each one.
    moves: Option<Vec<N>>,
    is_certain: bool,
}

impl<N: Real> SolvedLengths<N> {
    fn new(chain: &Chain, known_means: Option<&[f64]>, solver: &Solver<'_>) -> Result<Self, AnalysisError> {
        let (finish, is_certain) = finish_chances::<N>(chain, solver)?;
        let tolerance = if is_certain && !chain.has_extra_moves() { LENGTH_TOLERANCE } else { 0.0 };
        let costs = turn_costs(chain, &finish);
        let turns = match known_means {
            Some(means) => finish.iter().zip(means).map(|(finish, &mean)| finish.scaled(mean)).collect(),
            None => accumulate(chain, &costs, solver, tolerance)?,
        };
        let each_move = || (0..chain.nodes()).map(|node| finish[node].scaled(chain.total(node))).collect::<Vec<N>>();
        let moves = chain.has_extra_moves().then(|| accumulate(chain, &each_move(), solver, tolerance)).transpose()?;
        Ok(Self { values: PlaceValues { finish, turns }, costs, moves, is_certain })
    }
}

/// Each seat's chance from each node, to an accuracy that is enough unless the game is long.
fn first_wins<N: Real>(chain: &Chain, seats: usize, solver: &Solver<'_>) -> Result<Vec<N>, AnalysisError> {
    let mut wins = vec![N::of(0.0); chain.live.len() * seats];
    // Even chances are close, and leave out the part of the error that is slowest to die away.
    chain.live_nodes().for_each(|node| wins[node * seats..][..seats].fill(N::of(1.0 / seats as f64)));
    // The winning turn ends too, which puts the winner last, counting from the next mover.
    wins[chain.won() * seats + seats - 1] = N::of(1.0);
    solver.solve(&LinearSystem { chain, seats, costs: &[] }, &mut wins, ACCURACY / 200.0)?;
    Ok(wins)
}

/// The variance of the length times the chance of finishing, summed from each move's deviation so that nothing cancels.
fn variances<N: Real>(chain: &Chain, values: &PlaceValues<N>, solver: &Solver<'_>) -> Result<Vec<N>, AnalysisError> {
    let means: Vec<N> = (0..chain.live.len()).map(|place| values.mean(place)).collect();
    let cost = |node: usize| {
        chain.edges(node).fold(N::of(0.0), |sum, edge| {
            let deviation = means[edge.target].minus(&means[node]).plus(&N::of(edge.turns.into()));
            sum.plus(&deviation.times(&deviation).times(&values.finish[edge.target]).scaled(edge.weight))
        })
    };
    accumulate(chain, &(0..chain.nodes()).map(cost).collect::<Vec<N>>(), solver, 0.0)
}

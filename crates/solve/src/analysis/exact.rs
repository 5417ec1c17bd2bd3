//! Exact fractions, by Dixon's lifting: eliminate once modulo a prime, then gain one digit of the answer with each solve.
//!
//! Eliminating in fractions would spend nearly all its time on greatest common divisors.

use dashu_int::ops::{BitTest, DivRem, DivRemAssign, UnsignedAbs};
use dashu_int::{IBig, UBig};
use dashu_ratio::RBig;
use dicerace_core::rules::Watch;

use super::chain::{Chain, Edge};
use super::error::AnalysisError;
use super::linear::{Factors, Modular, PRIME_BITS, WorkLimit};

/// Nodes times digits, which is the memory in words; and products, which is the time.
const MAX_DIGITS: u64 = 60_000_000;
const MAX_PRODUCTS: u64 = 6_000_000_000;
const TOO_LONG: AnalysisError = AnalysisError::TooHard("the exact fractions of this game are too long to compute");

const BAD_PRIME: AnalysisError =
    AnalysisError::TooHard("the exact fractions cannot be found, since every prime tried divides a pivot of this game");

/// A prime that divides a pivot is of no use, and then the next is tried. 2⁶¹ − 1 itself divides too many sums of
/// powers of two, which are what dice give.
const PRIMES: [u64; 3] = [(1 << PRIME_BITS) - 31, (1 << PRIME_BITS) - 45, (1 << PRIME_BITS) - 229];

/// Fractions in lowest terms, as `p/q` or `p`.
#[derive(Clone, Debug, serde::Serialize)]
pub(super) struct Exact {
    /// Over the games that finish.
    pub mean: Option<String>,
    pub finish_chance: String,
}

pub(super) fn solve(chain: &Chain, start: usize, delay: u32, watch: &dyn Watch) -> Result<Exact, AnalysisError> {
    if !chain.live[start] {
        return Ok(Exact { mean: None, finish_chance: "0".to_owned() });
    }
    let attempts = [solve_modulo::<{ PRIMES[0] }>, solve_modulo::<{ PRIMES[1] }>, solve_modulo::<{ PRIMES[2] }>];
    let mut results = attempts.into_iter().map(|attempt| attempt(chain, start, watch));
    let [finish, mean] = results.find(|result| result.as_ref().err() != Some(&BAD_PRIME)).unwrap_or(Err(BAD_PRIME))?;
    Ok(Exact { mean: Some((mean + RBig::from(delay)).to_string()), finish_chance: finish.to_string() })
}

/// The chance of finishing, and the mean turns.
fn solve_modulo<const PRIME: u64>(chain: &Chain, start: usize, watch: &dyn Watch) -> Result<[RBig; 2], AnalysisError> {
    let lifter = Lifter::<PRIME>::new(chain, watch)?;
    let at_risk = chain.at_risk();
    let mut finish =
        Fractions { numerators: at_risk.iter().map(|&risk| UBig::from(!risk)).collect(), denominator: UBig::ONE };
    if at_risk[start] {
        let wins = |node| {
            chain.edges(node).filter(|edge| edge.target == chain.won()).map(|edge| UBig::from(edge.weight as u64)).sum()
        };
        finish = lifter.solve((0..chain.nodes()).map(wins).collect())?;
        finish.numerators[chain.won()] = finish.denominator.clone();
    }
    let edge_cost = |edge: Edge| &finish.numerators[edge.target] * (edge.weight as u128 * u128::from(edge.turns));
    let cost = |node| chain.edges(node).map(edge_cost).sum();
    let turns = lifter.solve((0..chain.nodes()).map(cost).collect())?;

    let chance = &finish.numerators[start];
    let mean = RBig::from_parts(turns.numerators[start].clone().into(), turns.denominator * chance);
    Ok([RBig::from_parts(chance.clone().into(), finish.denominator), mean])
}

/// A value for each place, over one denominator.
struct Fractions {
    numerators: Vec<UBig>,
    denominator: UBig,
}

struct Lifter<'a, const PRIME: u64> {
    chain: &'a Chain,
    factors: Factors<Modular<PRIME>>,
    /// The product of the rows' totals bounds the determinant and every cofactor.
    determinant_bits: usize,
    watch: &'a dyn Watch,
}

impl<'a, const PRIME: u64> Lifter<'a, PRIME> {
    fn new(chain: &'a Chain, watch: &'a dyn Watch) -> Result<Self, AnalysisError> {
        let determinant_bits = chain.live_nodes().map(|node| chain.total(node).log2()).sum::<f64>() as usize + 2;
        if chain.nodes() as u64 * (2 * determinant_bits / PRIME_BITS) as u64 > MAX_DIGITS {
            return Err(TOO_LONG);
        }
        Ok(Self { chain, factors: Factors::new(chain, WorkLimit::LAST_RESORT, watch)?, determinant_bits, watch })
    }

    fn solve(&self, costs: Vec<UBig>) -> Result<Fractions, AnalysisError> {
        let numerator_bits = self.determinant_bits + costs.iter().sum::<UBig>().bit_len();
        let digits = (numerator_bits + self.determinant_bits + 2) / (PRIME_BITS - 1) + 1;
        let cost = |each: usize| digits as u64 * each as u64;
        if cost(self.chain.nodes()) > MAX_DIGITS || cost(self.factors.size()) > MAX_PRODUCTS {
            return Err(TOO_LONG);
        }
        let expansions = self.lift(&costs, digits)?;
        let squares = std::iter::successors(Some(UBig::from(PRIME)), |power| Some(power.sqr()));
        let powers = Vec::from_iter(squares.take(digits.ilog2() as usize + 1));
        let modulus = UBig::from(PRIME).pow(digits);

        // Most values share the first one's denominator, and then need no search of their own.
        let mut fractions = Fractions { numerators: vec![UBig::ZERO; self.chain.live.len()], denominator: UBig::ONE };
        for (done, node) in self.chain.live_nodes().enumerate() {
            self.watch.check("Finding exact fractions", Some(0.5 + 0.5 * node as f64 / self.chain.nodes() as f64))?;
            let scaled = from_digits(&expansions[node], &powers) * &fractions.denominator % &modulus;
            let (numerator, factor) = reconstruct(scaled, &modulus, numerator_bits);
            if factor != UBig::ONE {
                self.chain.live_nodes().take(done).for_each(|earlier| fractions.numerators[earlier] *= &factor);
                fractions.denominator *= factor;
            }
            fractions.numerators[node] = numerator;
        }
        // Substituting the answer proves it.
        let holds = |node: usize| {
            let onward: UBig =
                self.chain.edges(node).map(|edge| &fractions.numerators[edge.target] * edge.weight as u64).sum();
            &fractions.numerators[node] * self.chain.total(node) as u64
                == onward + &costs[node] * &fractions.denominator
        };
        (fractions.denominator != UBig::ZERO && self.chain.live_nodes().all(holds))
            .then_some(fractions)
            .ok_or(BAD_PRIME)
    }

    /// Each node's value in base `PRIME`, lowest digit first.
    fn lift(&self, costs: &[UBig], digits: usize) -> Result<Vec<Vec<u64>>, AnalysisError> {
        let prime = i128::from(PRIME);
        let chain = self.chain;
        let mut unspent = costs.to_vec();
        let mut carries = vec![0i128; chain.nodes()];
        let mut expansions = vec![Vec::new(); chain.nodes()];
        let mut digit = vec![Modular(0); chain.live.len()];
        for place in 0..digits {
            self.watch.check("Finding exact fractions", Some(0.5 * place as f64 / digits as f64))?;
            for node in chain.live_nodes() {
                carries[node] += i128::from(unspent[node].div_rem_assign(PRIME));
                digit[node] = Modular(carries[node].rem_euclid(prime) as u64);
            }
            self.factors.solve(&mut digit);
            for node in chain.live_nodes() {
                let term = |edge: Edge| i128::from(edge.weight as u64) * i128::from(digit[edge.target].0);
                let onward: i128 = chain.edges(node).map(term).sum();
                let left = carries[node] + onward - i128::from(chain.total(node) as u64) * i128::from(digit[node].0);
                carries[node] = left / prime;
                if carries[node] * prime != left {
                    return Err(BAD_PRIME);
                }
                expansions[node].push(digit[node].0);
            }
        }
        Ok(expansions)
    }
}

/// The number with these digits, lowest first. `powers` has their base to the powers 1, 2, 4, 8 and so on.
fn from_digits(digits: &[u64], powers: &[UBig]) -> UBig {
    let Some(level) = (digits.len() - 1).checked_ilog2() else { return digits[0].into() };
    let (low, high) = digits.split_at(1 << level);
    from_digits(high, powers) * &powers[level as usize] + from_digits(low, powers)
}

/// The fraction with a numerator of at most `bits` bits that equals `residue`, by Euclid's algorithm stopped half way.
fn reconstruct(residue: UBig, modulus: &UBig, bits: usize) -> (UBig, UBig) {
    if residue.bit_len() <= bits {
        return (residue, UBig::ONE);
    }
    let (mut remainders, mut multiples) = ((modulus.clone(), residue), (IBig::ZERO, IBig::ONE));
    while remainders.1.bit_len() > bits {
        let (quotient, remainder) = (&remainders.0).div_rem(&remainders.1);
        let multiple = &multiples.0 - quotient * &multiples.1;
        (remainders, multiples) = ((remainders.1, remainder), (multiples.1, multiple));
    }
    (remainders.1, multiples.1.unsigned_abs())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::analysis::linear::Number;

    fn assert_multiplies<const PRIME: u64>() {
        assert!(primal_check::miller_rabin(PRIME));
        for (a, b) in [(PRIME - 1, PRIME - 1), (PRIME - 2, 1 << 60), (0, 5), (0x1234_5678_9abc_def0, PRIME / 3)] {
            let product = (u128::from(a) * u128::from(b) % u128::from(PRIME)) as u64;
            assert_eq!(Modular::<PRIME>(a).times(&Modular(b)), Modular(product));
            assert_eq!(Modular::<PRIME>(b).inverse().times(&Modular(b)), Modular(1));
        }
    }

    #[test]
    fn arithmetic_modulo_each_prime_is_right() {
        assert_multiplies::<{ PRIMES[0] }>();
        assert_multiplies::<{ PRIMES[1] }>();
        assert_multiplies::<{ PRIMES[2] }>();
    }
}

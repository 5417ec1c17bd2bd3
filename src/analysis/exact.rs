//! Exact fractions, by Dixon's lifting: eliminate once modulo a prime, then gain one digit of the answer with each solve.
//!
//! Eliminating in fractions would spend nearly all its time on greatest common divisors.

use dashu_int::ops::{BitTest, DivRem, DivRemAssign, UnsignedAbs};
use dashu_int::{IBig, UBig};
use dashu_ratio::RBig;

use super::chain::Chain;
use super::error::AnalysisError;
use super::linear::{Budget, Factors, Modular};
use crate::rules::Watch;

/// Nodes times digits, which is the memory in words; and products, which is the time.
const MOST_DIGITS: usize = 60_000_000;
const MOST_PRODUCTS: usize = 6_000_000_000;
const TOO_LONG: AnalysisError = AnalysisError::TooHard("the exact fractions of this game are too long to compute");

/// The chance of finishing, and the mean turns of the games that finish.
pub(super) fn solve(
    chain: &Chain,
    start: usize,
    delay: u32,
    watch: &dyn Watch,
) -> Result<(RBig, Option<RBig>), AnalysisError> {
    if !chain.live[start] {
        return Ok((RBig::ZERO, None));
    }
    let lifter = Lifter::new(chain, watch)?;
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
    let cost = |node| {
        chain
            .edges(node)
            .map(|edge| &finish.numerators[edge.target] * (edge.weight as u128 * u128::from(edge.turns)))
            .sum()
    };
    let turns = lifter.solve((0..chain.nodes()).map(cost).collect())?;

    let chance = &finish.numerators[start];
    let mean = RBig::from_parts(turns.numerators[start].clone().into(), turns.denominator * chance) + RBig::from(delay);
    Ok((RBig::from_parts(chance.clone().into(), finish.denominator), Some(mean)))
}

/// A value for each place, over one denominator.
struct Fractions {
    numerators: Vec<UBig>,
    denominator: UBig,
}

struct Lifter<'a> {
    chain: &'a Chain,
    factors: Factors<Modular>,
    /// The product of the rows' totals bounds the determinant and every cofactor.
    determinant_bits: usize,
    watch: &'a dyn Watch,
}

impl<'a> Lifter<'a> {
    fn new(chain: &'a Chain, watch: &'a dyn Watch) -> Result<Self, AnalysisError> {
        let determinant_bits = chain.live_nodes().map(|node| chain.total(node).log2()).sum::<f64>() as usize + 2;
        if chain.nodes() * (2 * determinant_bits / Modular::BITS) > MOST_DIGITS {
            return Err(TOO_LONG);
        }
        Ok(Self { chain, factors: Factors::new(chain, Budget::LAST_RESORT, watch)?, determinant_bits, watch })
    }

    fn solve(&self, costs: Vec<UBig>) -> Result<Fractions, AnalysisError> {
        let numerator_bits = self.determinant_bits + costs.iter().sum::<UBig>().bit_len();
        let digits = (numerator_bits + self.determinant_bits + 2) / (Modular::BITS - 1) + 1;
        if digits * self.chain.nodes() > MOST_DIGITS || digits * self.factors.size() > MOST_PRODUCTS {
            return Err(TOO_LONG);
        }
        let expansions = self.lift(&costs, digits)?;
        let radix = Radix::new(digits);
        let modulus = UBig::from(Modular::PRIME).pow(digits);

        // Most values share the first one's denominator, and then need no search of their own.
        let mut fractions = Fractions { numerators: vec![UBig::ZERO; self.chain.live.len()], denominator: UBig::ONE };
        for (done, node) in self.chain.live_nodes().enumerate() {
            self.watch.check("Finding exact fractions", Some(0.5 + 0.5 * node as f64 / self.chain.nodes() as f64))?;
            let scaled = radix.value(&expansions[node]) * &fractions.denominator % &modulus;
            let (numerator, factor) = reconstruct(scaled, &modulus, numerator_bits);
            if factor != UBig::ONE {
                self.chain.live_nodes().take(done).for_each(|earlier| fractions.numerators[earlier] *= &factor);
                fractions.denominator *= factor;
            }
            fractions.numerators[node] = numerator;
        }
        // Substituting the answer proves it, even if the prime happened to divide a pivot.
        let holds = |node: usize| {
            let onward: UBig =
                self.chain.edges(node).map(|edge| &fractions.numerators[edge.target] * edge.weight as u64).sum();
            &fractions.numerators[node] * self.chain.total(node) as u64
                == onward + &costs[node] * &fractions.denominator
        };
        if fractions.denominator != UBig::ZERO && self.chain.live_nodes().all(holds) {
            Ok(fractions)
        } else {
            Err(TOO_LONG)
        }
    }

    /// Each node's value in base [`Modular::PRIME`], lowest digit first.
    fn lift(&self, costs: &[UBig], digits: usize) -> Result<Vec<Vec<u64>>, AnalysisError> {
        const PRIME: i128 = Modular::PRIME as i128;
        let chain = self.chain;
        let mut unspent = costs.to_vec();
        let mut carries = vec![0i128; chain.nodes()];
        let mut expansions = vec![Vec::new(); chain.nodes()];
        let mut digit = vec![Modular(0); chain.live.len()];
        for place in 0..digits {
            self.watch.check("Finding exact fractions", Some(0.5 * place as f64 / digits as f64))?;
            for node in chain.live_nodes() {
                carries[node] += i128::from(unspent[node].div_rem_assign(Modular::PRIME));
                digit[node] = Modular(carries[node].rem_euclid(PRIME) as u64);
            }
            self.factors.solve(&mut digit);
            for node in chain.live_nodes() {
                let onward: i128 = chain
                    .edges(node)
                    .map(|edge| i128::from(edge.weight as u64) * i128::from(digit[edge.target].0))
                    .sum();
                carries[node] =
                    (carries[node] + onward - i128::from(chain.total(node) as u64) * i128::from(digit[node].0)) / PRIME;
                expansions[node].push(digit[node].0);
            }
        }
        Ok(expansions)
    }
}

/// The prime to the powers 1, 2, 4, 8 and so on.
struct Radix(Vec<UBig>);

impl Radix {
    fn new(digits: usize) -> Self {
        Self(
            std::iter::successors(Some(UBig::from(Modular::PRIME)), |power| Some(power.sqr()))
                .take(digits.ilog2() as usize + 1)
                .collect(),
        )
    }

    fn value(&self, digits: &[u64]) -> UBig {
        let Some(level) = (digits.len() - 1).checked_ilog2() else { return digits[0].into() };
        let (low, high) = digits.split_at(1 << level);
        self.value(high) * &self.0[level as usize] + self.value(low)
    }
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

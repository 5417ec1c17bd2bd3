//! Perfect play for two seats that play alike, with no list of positions and no edge for any one of them.
//!
//! A position is a place in an array, and a move is the same shift for a whole row of them, made in vector
//! instructions. The layers are solved from the end of the game back. Every move is learned from
//! [`Position::advance`], so no rule is known here.

mod branches;
mod chain;
mod flip;
mod layer;
mod layout;
mod part;
mod plan;
mod program;
mod sides;
mod size;
mod stored;
mod sweep;

use std::collections::BTreeMap;
use std::io::{self, Read, Write};

use dicerace_core::rules::{Game, Position, Watch};

use self::branches::{BranchWalker, Ends};
use self::chain::{Ties, preferred};
use self::layer::{Layer, LayerErrors};
pub(super) use self::layout::Layout;
use self::layout::{PartValues, exits_of, layers, leads_to, parts_of};
use self::part::{Classes, LayerPart};
use self::sides::Sides;
pub(super) use self::sides::suits_layers;
pub use self::stored::kept_bytes;
use self::stored::{KeptBytes, read_values, write_values};
use super::contest::{STALLS, best_choice};
use crate::analysis::error::AnalysisError;
use crate::analysis::policy::Policy;
use crate::analysis::solution::ACCURACY;

/// How many blocks of each part are held to the rules on loading, and how nearly.
const SPOT_CHECKS: usize = 32;
const SPOT_TOLERANCE: f64 = 1e-11;

/// How a game goes from its opening. Somebody always wins it.
#[derive(Clone, Copy, Debug)]
pub(in crate::analysis) struct Odds {
    pub mover_wins: f64,
    pub turns: f64,
    pub turns_error: f64,
    /// All that were solved.
    pub positions: usize,
}

#[derive(Debug)]
pub(super) struct Layered {
    layout: Layout,
    /// The mover's chance of winning less the rival's.
    values: PartValues,
    /// It settles ties.
    fastest: Policy,
    pub odds: Option<Odds>,
    /// If it came from the cache, and so is held once for all who use it.
    kept: Option<KeptBytes>,
}

impl Layered {
    /// `None` if the game cannot be laid out in layers from this opening. It fails only for lack of memory.
    pub fn lay_out(
        game: &Game,
        opening: &Position,
        wants_odds: bool,
        budget: u64,
    ) -> Result<Option<Layout>, AnalysisError> {
        // The length is known only from the start of a step.
        if !suits_layers(game) || wants_odds && opening.rest.thrown().is_some() {
            return Ok(None);
        }
        let sides = Sides::new(game, budget)?;
        let Some(classes) = classes_of(&sides, opening) else { return Ok(None) };
        let layers = layers(&sides, classes);
        size::check(game, &sides, &layers, wants_odds, budget)?;
        Ok(Some(Layout::new(sides, layers)))
    }

    /// Fails with [`STALLS`] if the answer cannot be proved, as where a game may go on for ever.
    pub fn solve(
        game: &Game,
        layout: Layout,
        fastest: &Policy,
        odds_from: Option<&Position>,
        watch: &dyn Watch,
    ) -> Result<Self, AnalysisError> {
        let mut layered = Self { layout, values: PartValues::new(), fastest: fastest.clone(), odds: None, kept: None };
        // From inside the pool, handing out a batch wakes no thread.
        rayon::scope(|_| layered.solve_layers(game, odds_from, watch))?;
        Ok(layered)
    }

    /// Finds the values, and the odds from a position if one is given.
    fn solve_layers(
        &mut self,
        game: &Game,
        odds_from: Option<&Position>,
        watch: &dyn Watch,
    ) -> Result<(), AnalysisError> {
        let (layout, positions) = (&self.layout, self.layout.positions());
        let ties = Ties { game, sides: &layout.sides, fastest: &self.fastest };
        let max_throws = game.offer_table().distributions().map(|throws| throws.weights.len()).max().unwrap_or(1);
        let rounding = (max_throws + 4) as f64 * f64::EPSILON;
        let (mut turns, mut errors) = (PartValues::new(), BTreeMap::<Classes, LayerErrors>::new());
        let (mut done, mut total) = (0, LayerErrors::default());
        for (place, &classes) in layout.layers.iter().enumerate() {
            turns.retain(|&part, _| leads_to(&layout.layers[place..], part));
            let size: usize = parts_of(classes).map(|part| layout.parts[&part].positions()).sum();
            let progress = [done, done + size].map(|done| done as f64 / positions as f64);
            let mut layer = Layer { layout, classes, ties, rounding, watch, progress };
            let own = layer.solve(&mut self.values, odds_from.map(|_| &mut turns))?;

            let exits = parts_of(classes).flat_map(exits_of).filter_map(|exit| errors.get(&exit));
            let inherited = exits.fold(LayerErrors::default(), |most, &exit| most.combine(exit, f64::max));
            total = own.combine(inherited, |own, inherited| own + inherited);
            // A chance is half of a value.
            if total.value.max(total.attained) / 2.0 > 0.99 * ACCURACY {
                return Err(STALLS);
            }
            errors.extend(parts_of(classes).map(|part| (part, total)));
            done += size;
        }
        if let Some(opening) = odds_from {
            let at_opening = |values| layout.look_up(values, opening).ok_or(STALLS);
            let (mover_wins, turns) = (chance(at_opening(&self.values)?), at_opening(&turns)?);
            self.odds = Some(Odds { mover_wins, turns, turns_error: total.turns, positions });
        }
        Ok(())
    }

    /// What each of the mover's offers is worth to it. The position must be one that it covers.
    fn worths(&self, game: &Game, position: &Position) -> Vec<f64> {
        self.try_worths(game, position).expect("every move was planned, so it leads to a position that has a value")
    }

    fn try_worths(&self, game: &Game, position: &Position) -> Option<Vec<f64>> {
        let (mut worths, mut mean, mut best_move) = (Vec::new(), 0.0, f64::MIN);
        BranchWalker::new(position).walk(game, position, |branch| {
            let worth = match branch.advance {
                advance if advance.won => 1.0,
                advance if advance.turn_over => -self.layout.look_up(&self.values, branch.next)?,
                _ => self.layout.look_up(&self.values, branch.next)?,
            };
            best_move = best_move.max(worth);
            if branch.ends != Ends::Nothing {
                mean += std::mem::replace(&mut best_move, f64::MIN) * branch.chance;
            }
            if branch.ends == Ends::Action {
                worths.push(std::mem::take(&mut mean));
            }
            Some(())
        })?;
        Some(worths)
    }

    /// The place of the mover's choice among its offers.
    pub fn place(&self, game: &Game, position: &Position) -> usize {
        if position.offers(game).len() == 1 {
            return 0;
        }
        let worths = self.worths(game, position);
        best_choice(0..worths.len(), |place| worths[place], || preferred(game, &self.fastest, position))
    }

    /// The mover's chance by each choice.
    pub fn chances(&self, game: &Game, position: &Position) -> Vec<f64> {
        self.worths(game, position).into_iter().map(chance).collect()
    }

    pub fn covers(&self, position: &Position) -> bool {
        position.tokens.len() == 2 && self.layout.look_up(&self.values, position).is_some()
    }

    /// Whether it is of the whole game, and not just of an ending.
    pub fn is_whole(&self) -> bool {
        self.layout.layers.last() == Some(&[0, 0])
    }

    pub fn positions(&self) -> usize {
        self.layout.positions()
    }

    pub fn write(&self, file: &mut dyn Write) -> io::Result<()> {
        write_values(&self.values, file)
    }

    /// A solution of the whole game, as it was written.
    pub fn read(game: &Game, fastest: &Policy, file: &mut dyn Read, watch: &dyn Watch) -> io::Result<Self> {
        let sides = Sides::new(game, u64::MAX).map_err(io::Error::other)?;
        let layers = layers(&sides, [0, 0]);
        let layout = Layout::new(sides, layers);
        let (kept, values) = (Some(KeptBytes::new(&layout)), read_values(&layout, file, watch)?);
        Ok(Self { layout, values, fastest: fastest.clone(), odds: None, kept })
    }

    /// Whether positions all over the game are worth what their best choice is. Another game's values are not.
    pub fn obeys_rules(&self, game: &Game) -> bool {
        let (layout, mut position) = (&self.layout, self.layout.sides.blank());
        let blocks = layout.parts.values().map(|part| &part.blocks);
        blocks.flat_map(|blocks| blocks.iter().step_by(blocks.len() / SPOT_CHECKS + 1)).all(|block| {
            layout.sides.put_pair(&mut position, block.groups, block.shape.rows / 2);
            let best = self.try_worths(game, &position).and_then(|worths| worths.into_iter().reduce(f64::max));
            let value = layout.look_up(&self.values, &position);
            best.zip(value).is_some_and(|(best, value)| (best - value).abs() < SPOT_TOLERANCE)
        })
    }

    /// What keeping it costs its holder.
    pub fn bytes(&self) -> u64 {
        if self.kept.is_some() {
            return 0;
        }
        let values: usize = self.values.values().map(|chunks| size_of_val(&chunks[..])).sum();
        (values + self.layout.sides.bytes() + self.layout.parts.values().map(LayerPart::bytes).sum::<usize>()) as u64
    }
}

fn chance(value: f64) -> f64 {
    value.midpoint(1.0).clamp(0.0, 1.0)
}

/// `None` for a position that play from the usual opening cannot come to.
fn classes_of(sides: &Sides, position: &Position) -> Option<Classes> {
    let [mover, rival] = [0, 1].map(|turns| sides.of(position, position.seat_after(turns)));
    let [mover, rival] = [mover?, rival?].map(|side| &sides.groups[side.group]);
    mover.can_face(rival).then_some([mover.class, rival.class])
}

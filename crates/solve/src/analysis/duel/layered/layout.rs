//! The layers of a game, in the order of solving them.
//!
//! A seat's class never falls. So a *layer*, the one or two parts of a pair of classes, leads only to itself and to
//! the layers in which one of them is one higher.

use std::collections::BTreeMap;

use dicerace_core::rules::Position;

use super::part::{Block, Chunk, Classes, LANES, LayerPart};
use super::sides::Sides;

/// A number for every position of some parts.
pub(super) type PartValues = BTreeMap<Classes, Vec<Chunk>>;

/// The layers that can follow this one, and then itself, each with its lesser class first.
pub(super) fn layers(sides: &Sides, opening: Classes) -> Vec<Classes> {
    let (least, most, count) = (opening[0].min(opening[1]), opening[0].max(opening[1]), sides.classes.len());
    (least..count).rev().flat_map(|less| (less.max(most)..count).rev().map(move |more| [less, more])).collect()
}

pub(super) fn parts_of([less, more]: Classes) -> impl Iterator<Item = Classes> {
    [[less, more], [more, less]].into_iter().take(if less == more { 1 } else { 2 })
}

/// Where the mover comes to by passing into the next class: if its turn goes on, and if it ends.
pub(super) fn exits_of([mover, rival]: Classes) -> [Classes; 2] {
    [[mover + 1, rival], [rival, mover + 1]]
}

/// Whether one of these layers leads straight to a part.
pub(super) fn leads_to(layers: &[Classes], part: Classes) -> bool {
    layers.iter().copied().flat_map(parts_of).flat_map(exits_of).any(|exit| exit == part)
}

#[derive(Debug)]
pub(in crate::analysis::duel) struct Layout {
    pub(super) sides: Sides,
    pub layers: Vec<Classes>,
    pub(super) parts: BTreeMap<Classes, LayerPart>,
}

impl Layout {
    pub(super) fn new(sides: Sides, layers: Vec<Classes>) -> Self {
        let parts = layers.iter().copied().flat_map(parts_of).map(|classes| (classes, LayerPart::new(&sides, classes)));
        Self { parts: parts.collect(), sides, layers }
    }

    #[inline]
    pub fn classes(&self, groups: [usize; 2]) -> Classes {
        groups.map(|group| self.sides.groups[group].class)
    }

    #[inline]
    pub(super) fn block(&self, groups: [usize; 2]) -> Option<&Block> {
        self.parts.get(&self.classes(groups))?.block(groups)
    }

    /// A position's number, leaving aside any throw that is open. `None` if it is not among these.
    pub(super) fn look_up(&self, values: &PartValues, position: &Position) -> Option<f64> {
        let mover = self.sides.of(position, position.mover)?;
        let rival = self.sides.of(position, position.seat_after(1))?;
        let groups = [mover.group, rival.group];
        let block = self.block(groups).filter(|block| rival.row < block.shape.columns)?;
        let chunk = block.at + mover.row * block.shape.width() + rival.row / LANES;
        Some(values.get(&self.classes(groups))?[chunk].0[rival.row % LANES])
    }

    pub fn positions(&self) -> usize {
        self.parts.values().map(LayerPart::positions).sum()
    }
}

//! The moves that perfect play makes, once its values are known.

use dicerace_core::rules::{Game, Position};
use fearless_simd::prelude::*;
use fearless_simd::{Level, Simd, dispatch, f64x8, mask64x8};

use super::branches::Ends;
use super::part::{Block, LANES};
use super::plan::{PlannedEdge, SweepPlan, rows};
use super::program::{EdgeKind, SourceTable, Sources, SweepProgram, TILE, Tile};
use super::sides::Sides;
use crate::analysis::duel::contest::TIE;
use crate::analysis::policy::Policy;

/// An edge that is taken in some columns of a tile.
#[derive(Clone, Copy, Debug)]
pub(super) struct TakenEdge {
    at: u32,
    chance: u16,
    source: SourceTable,
    /// By chunk: one bit for each column that takes it.
    columns: [u8; TILE],
}

pub(super) type TakenMoves = SweepProgram<TakenEdge>;

/// What settles ties.
#[derive(Clone, Copy)]
pub(super) struct Ties<'a> {
    pub game: &'a Game,
    pub sides: &'a Sides,
    pub fastest: &'a Policy,
}

impl Ties<'_> {
    /// The place of `fastest`'s action or, after this action and throw, of its token.
    #[cold]
    fn preferred(self, block: &Block, row: usize, thrown: Option<(usize, usize)>) -> usize {
        let (game, mut position) = (self.game, self.sides.blank());
        self.sides.put_pair(&mut position, block.groups, row);
        if let Some((action, throw)) = thrown {
            position.advance(game, Some(position.offers(game).at(action).outcome(throw)));
        }
        preferred(game, self.fastest, &position)
    }
}

pub(super) fn preferred(game: &Game, fastest: &Policy, position: &Position) -> usize {
    fastest.taken_at(game, position, position.offers(game)).places().start
}

/// `sources` has the values, with the task's own as [`SourceTable::Fresh`].
pub(super) fn chain(ties: Ties<'_>, blocks: &[Block], plan: &SweepPlan, sources: &Sources<'_>) -> TakenMoves {
    dispatch!(Level::new(), simd => {
        ChainBuilder { simd, ties, plan, sources, moves: Vec::new(), actions: Vec::new() }.chain(blocks)
    })
}

/// What a choice is worth in each column of a chunk, and the columns that take it.
type Rated<S> = (f64x8<S>, u8);

struct ChainBuilder<'a, S: Simd> {
    simd: S,
    ties: Ties<'a>,
    plan: &'a SweepPlan,
    sources: &'a Sources<'a>,
    /// By edge and by action, for the chunk in hand.
    moves: Vec<Rated<S>>,
    actions: Vec<Rated<S>>,
}

impl<S: Simd> ChainBuilder<'_, S> {
    #[inline(always)]
    fn chain(mut self, blocks: &[Block]) -> TakenMoves {
        let (plan, mut done) = (self.plan, 0);
        let places = rows(blocks)
            .flat_map(|(block, row)| (0..block.shape.width()).step_by(TILE).map(move |first| (block, row, first)));
        let (mut tiles, mut links, mut of_tile) = (Vec::new(), Vec::new(), Vec::new());
        for (&tile, (block, row, first)) in plan.tiles.iter().zip(places) {
            let edges = &plan.edges[done..][..tile.edges as usize];
            done += edges.len();
            let unused = |&PlannedEdge { at, chance, source, .. }: &PlannedEdge| TakenEdge {
                at,
                chance,
                source,
                columns: [0; TILE],
            };
            of_tile.extend(edges.iter().map(unused));
            for chunk in 0..tile.chunks as usize {
                let columns = u8::MAX >> ((first + chunk + 1) * LANES).saturating_sub(block.shape.columns);
                self.choose(block, row, edges, chunk, columns);
                let mut action = 0;
                for ((link, edge), (_, columns)) in of_tile.iter_mut().zip(edges).zip(&self.moves) {
                    link.columns[chunk] = columns & self.actions[action].1;
                    action += usize::from(edge.ends == Ends::Action);
                }
            }
            of_tile.retain(|link| link.columns != [0; TILE]);
            tiles.push(Tile { edges: of_tile.len() as u32, ..tile });
            links.append(&mut of_tile);
        }
        TakenMoves::new(tiles, links, plan.chances.clone())
    }

    /// Fills `moves` and `actions` for these columns of one chunk of a tile.
    #[inline(always)]
    fn choose(&mut self, block: &Block, row: usize, edges: &[PlannedEdge], chunk: usize, columns: u8) {
        let Self { simd, ties, plan, sources, .. } = *self;
        self.moves.clear();
        self.actions.clear();
        let (mut mean, mut throw, mut first_move) = (f64x8::splat(simd, 0.0), 0, 0);
        for edge in edges {
            let worth = f64x8::load_array_ref(simd, &sources.table(edge.source)[edge.at as usize + chunk].0);
            self.moves.push((worth, columns));
            if edge.ends == Ends::Nothing {
                continue;
            }
            let thrown = Some((self.actions.len(), throw));
            let best = share_out(&mut self.moves[first_move..], || ties.preferred(block, row, thrown));
            mean += best * plan.chances[usize::from(edge.chance)];
            (throw, first_move) = (throw + 1, self.moves.len());
            if edge.ends == Ends::Action {
                self.actions.push((mean, columns));
                (mean, throw) = (f64x8::splat(simd, 0.0), 0);
            }
        }
        share_out(&mut self.actions, || ties.preferred(block, row, None));
    }
}

/// Leaves each column to one choice: the preferred one if it is tied with the best, and else the earliest that is.
/// Gives what the best is worth.
#[inline(always)]
fn share_out<S: Simd>(choices: &mut [Rated<S>], preferred: impl FnOnce() -> usize) -> f64x8<S> {
    let mut best = choices[0].0;
    for &(worth, _) in &choices[1..] {
        best = best.max(worth);
    }
    let (mut claimed, mut disputed) = (0, 0);
    for (worth, columns) in choices.iter_mut() {
        *columns &= worth.simd_ge(best - TIE).to_bitmask() as u8;
        disputed |= claimed & *columns;
        claimed |= *columns;
    }
    if disputed != 0 {
        let preferred = preferred();
        claimed = choices[preferred].1;
        for (_, (_, columns)) in choices.iter_mut().enumerate().filter(|&(place, _)| place != preferred) {
            *columns &= !claimed;
            claimed |= *columns;
        }
    }
    best
}

impl EdgeKind for TakenEdge {
    /// The mean over the moves that are made. A table that is left empty counts as zeros.
    #[inline(always)]
    fn tile<'a, S: Simd, const N: usize>(
        simd: S,
        edges: impl Iterator<Item = (&'a Self, &'a Self)>,
        chances: &[f64],
        sources: &Sources<'_>,
    ) -> [f64x8<S>; N] {
        let mut mean = [f64x8::splat(simd, 0.0); N];
        for (link, later) in edges {
            sources.prefetch::<N>(later.source, later.at);
            let table = sources.table(link.source);
            if table.is_empty() {
                continue;
            }
            let (chunks, chance) = (&table[link.at as usize..][..N], chances[usize::from(link.chance)]);
            for i in 0..N {
                let with_link = mean[i] + f64x8::load_array_ref(simd, &chunks[i].0) * chance;
                mean[i] = mask64x8::from_bitmask(simd, link.columns[i].into()).select(with_link, mean[i]);
            }
        }
        mean
    }
}

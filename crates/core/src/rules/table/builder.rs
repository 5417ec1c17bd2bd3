//! Filling a move table.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{Decision, Distribution, MoveTable, OUT, Row, Slot, WON};
use crate::rules::{Action, ActionId, Extra, MaybeIndex, Next, Outcome, State};

/// Fills a table a cell, an offer and a row at a time.
pub(crate) struct TableBuilder {
    table: MoveTable,
    actions: usize,
    /// The memory of the distributions and layouts that were added, in cells.
    overhead: usize,
    /// The row in hand: where it begins, and each offer with its distribution.
    row_start: usize,
    offers: Vec<(Decision, usize)>,
    layouts: FxHashMap<Vec<(Decision, usize)>, u32>,
    distributions: FxHashMap<Arc<[u64]>, usize>,
    extras: FxHashMap<Extra, u32>,
}

impl TableBuilder {
    pub fn new(actions: &[Action]) -> Self {
        let mut builder = Self {
            table: MoveTable::default(),
            actions: 0,
            overhead: 0,
            row_start: 0,
            offers: Vec::new(),
            layouts: FxHashMap::default(),
            distributions: FxHashMap::default(),
            extras: FxHashMap::default(),
        };
        for action in actions {
            builder.table.width += action.throws.len();
            let id = builder.add_distribution(action.throws.iter().map(|throw| throw.weight).collect());
            builder.end_action(ActionId(id as u32));
        }
        builder.actions = builder.offers.len();
        builder.layout();
        builder.offers.clear();
        builder
    }

    /// Makes room for this many rows of the first layout.
    pub fn reserve(&mut self, rows: usize) {
        self.table.successors.reserve_exact(rows * self.table.width);
    }

    /// The cells so far, and as many again as would take the memory of the rest.
    pub fn size(&self) -> usize {
        self.table.len() + self.overhead
    }

    /// Counts memory that a row takes elsewhere.
    pub fn charge(&mut self, bytes: usize) {
        self.overhead += bytes / size_of::<u32>();
    }

    #[inline]
    pub fn push(&mut self, outcome: Outcome) {
        if outcome.extra != Extra::default() {
            self.push_extra(outcome.extra);
        }
        let table = &mut self.table;
        let swap = outcome.swap.map_or(0, |swap| swap as u32 + 1);
        let effects = outcome.skip << 3 | swap << 1 | u32::from(outcome.again);
        if effects != 0 {
            table.effects.resize(table.successors.len(), 0);
            table.effects.push(effects);
        }
        table.successors.push(match outcome.next {
            Next::State(state) => state.index() as u32,
            Next::WON => WON,
            Next::OUT => OUT,
        });
    }

    #[cold]
    fn push_extra(&mut self, extra: Extra) {
        let table = &mut self.table;
        let place = *self.extras.entry(extra).or_insert_with(|| {
            self.overhead += 10;
            table.extras.push(extra);
            table.extras.len() as u32
        });
        table.extra_of.resize(table.successors.len(), 0);
        table.extra_of.push(place);
    }

    /// Ends an offer that has one cell for each of the action's throws.
    pub fn end_action(&mut self, action: ActionId) {
        self.offers.push((Decision::Action(action), action.index()));
    }

    /// Ends an offer that has one cell for each of these weights.
    pub fn end_offer(&mut self, decision: Decision, weights: &[u64]) {
        let id = self.distributions.get(weights).copied().unwrap_or_else(|| {
            let weights = Arc::<[u64]>::from(weights);
            self.overhead += 2 * weights.len() + 20;
            let id = self.add_distribution(Arc::clone(&weights));
            self.distributions.insert(weights, id);
            id
        });
        self.offers.push((decision, id));
    }

    /// Ends a row, unless it has no offer.
    pub fn end_row(&mut self) -> bool {
        if self.offers.is_empty() {
            return false;
        }
        let is_usual = self.offers.len() == self.actions && (0..).zip(&self.offers).all(|(own, &(_, id))| id == own);
        if !is_usual || !self.table.rows.is_empty() {
            if self.table.rows.is_empty() {
                let starts = (0..self.row_start as u32).step_by(self.table.width);
                self.table.rows.extend(starts.map(|first_cell| Row { first_cell, layout: 0 }));
            }
            let layout = self.layout();
            self.table.rows.push(Row { first_cell: self.row_start as u32, layout });
        }
        self.table.has_choices |= self.offers.len() > 1;
        self.row_start = self.table.len();
        self.offers.clear();
        true
    }

    /// Adds the cells of whole rows of the first layout, to a table that has no others yet.
    pub fn append_plain(&mut self, Self { table: rows, .. }: Self) {
        if rows.has_effects() {
            self.table.effects.resize(self.table.len(), 0);
            self.table.effects.extend(rows.effects);
        }
        self.table.successors.extend(rows.successors);
        (self.row_start, self.table.has_choices) = (self.table.len(), self.actions > 1);
    }

    /// Adds another table's row, whose states are numbered anew.
    pub fn copy_row(&mut self, from: &MoveTable, row: State, renumbered: impl Fn(State) -> State) {
        for offer in from.offers(row) {
            for (_, outcome) in offer.outcomes() {
                let next = outcome.next.state().map_or(outcome.next, |state| Next::State(renumbered(state)));
                let onward = outcome.extra.onward().map(|state| MaybeIndex::of(renumbered(state).index()));
                self.push(Outcome {
                    next,
                    extra: Extra { onward: onward.unwrap_or_default(), ..outcome.extra },
                    ..outcome
                });
            }
            match offer.decision {
                Decision::Action(action) if offer.distribution.id == action.index() => self.end_action(action),
                decision => self.end_offer(decision, &offer.distribution.weights),
            }
        }
        self.end_row();
    }

    pub fn finish(self) -> MoveTable {
        self.table
    }

    fn add_distribution(&mut self, weights: Arc<[u64]>) -> usize {
        let id = self.table.distributions.len();
        self.table.distributions.push(Arc::new(Distribution { id, total: weights.iter().sum(), weights }));
        id
    }

    /// The place of the layout of the row in hand, which is added if new.
    fn layout(&mut self) -> u32 {
        if let Some(&known) = self.layouts.get(&self.offers) {
            return known;
        }
        let mut width = 0;
        let slot = |&(decision, id): &(Decision, usize)| {
            let distribution = Arc::clone(&self.table.distributions[id]);
            width += distribution.weights.len();
            Slot { decision, first_column: width - distribution.weights.len(), distribution }
        };
        let (layout, place) = (self.offers.iter().map(slot).collect(), self.table.layouts.len() as u32);
        self.overhead += if place == 0 { 0 } else { 10 * self.offers.len() + 20 };
        self.table.layouts.push(layout);
        self.layouts.insert(self.offers.clone(), place);
        place
    }
}

//! Recordings reduced to their blanks, so that a reading can be tried on them cheaply.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::known_moves::KnownMoves;
use crate::reading::blanks::{GREATEST_LABEL, Lexicon, Token, Value, tokens};
use crate::reading::is_art;
use crate::recording::{Entry, Input, Recording};

/// Learning looks at no more lines than this, nor at more different blanks.
pub(super) const MOST_LINES: usize = 60_000;
const MOST_SLOTS: usize = 5_000;
/// Players take their turns in order for so long, even where a fault or a rule upsets it later.
const TURNS_OF_AN_OPENING: usize = 20;
/// A square seldom goes up by the same throw so many times.
const STEPS_OF_A_COUNTER: usize = 5;
/// So many runs seldom open with the same throw.
const RUNS_TO_DIFFER: usize = 5;

/// All the blanks that have one key.
pub(super) struct Slot<'r> {
    pub key: String,
    /// The same number for slots of one family.
    pub family: usize,
    /// The first line that had it.
    pub example: &'r str,
    pub is_name: bool,
    /// Which of that line's blanks it is, and of how many.
    pub place: (usize, usize),
    /// How often each number, or each name, filled it.
    pub values: BTreeMap<i64, usize>,
    pub count: usize,
    in_art: usize,
    /// Whether it goes up in even steps, as a count of turns or a clock does.
    is_counter: bool,
}

#[derive(Clone, Copy)]
pub(super) enum Item<'r> {
    Blank { slot: usize, value: i64, named: Option<usize> },
    Typed(&'r Input),
}

pub(super) struct Run<'r> {
    pub lines: Vec<&'r str>,
    /// Each with its place in `lines`.
    pub items: Vec<(Item<'r>, usize)>,
}

pub(super) struct Corpus<'r> {
    pub lexicon: Lexicon,
    pub slots: Vec<Slot<'r>>,
    pub runs: Vec<Run<'r>>,
    pub known_moves: KnownMoves,
}

impl<'r> Corpus<'r> {
    pub fn new(recordings: &[&'r Recording], lexicon: Lexicon) -> Self {
        let mut corpus = Self { lexicon, slots: Vec::new(), runs: Vec::new(), known_moves: KnownMoves::default() };
        let (mut slots, mut families) = (FxHashMap::default(), FxHashMap::default());
        let mut known: FxHashMap<&str, (Vec<Item<'r>>, bool)> = FxHashMap::default();
        let mut room = MOST_LINES;
        for recording in recordings {
            let mut run = Run { lines: Vec::new(), items: Vec::new() };
            for entry in recording.entries.iter().take(room) {
                let line = match entry {
                    Entry::Printed(line) => line.as_str(),
                    Entry::Typed(_, input) => {
                        run.items.push((Item::Typed(input), run.lines.len().saturating_sub(1)));
                        continue;
                    }
                };
                let first_time = || (corpus.items_of(line, &mut slots, &mut families), is_art(line));
                let (items, is_art) = &*known.entry(line).or_insert_with(first_time);
                for &item in items {
                    if let Item::Blank { slot, value, .. } = item {
                        let slot = &mut corpus.slots[slot];
                        *slot.values.entry(value).or_default() += 1;
                        (slot.count, slot.in_art) = (slot.count + 1, slot.in_art + usize::from(*is_art));
                    }
                    run.items.push((item, run.lines.len()));
                }
                run.lines.push(line);
            }
            room = room.saturating_sub(recording.entries.len());
            corpus.runs.push(run);
        }
        corpus.find_instructions();
        for run in &mut corpus.runs {
            run.items.retain(|(item, _)| !matches!(item, Item::Blank { slot, .. } if corpus.slots[*slot].is_art()));
        }
        corpus.runs.retain(|run| !run.items.is_empty());
        corpus.find_counters();
        corpus
    }

    /// A number that never changes, in the lines with which every run opens, tells no more than a drawing does.
    fn find_instructions(&mut self) {
        let Some((first, others)) = self.runs.split_first().filter(|_| self.runs.len() >= RUNS_TO_DIFFER) else {
            return;
        };
        let shared = |run: &Run<'_>| run.lines.iter().zip(&first.lines).take_while(|(own, other)| own == other).count();
        let opening = others.iter().map(shared).min().unwrap_or(0);
        for &(item, _) in first.items.iter().take_while(|(_, line)| *line < opening) {
            if let Item::Blank { slot, .. } = item
                && let slot @ Slot { is_name: false, .. } = &mut self.slots[slot]
                && slot.values.len() == 1
            {
                slot.in_art = slot.count;
            }
        }
    }

    fn find_counters(&mut self) {
        let mut steps: Vec<FxHashMap<i64, usize>> = vec![FxHashMap::default(); self.slots.len()];
        for run in &self.runs {
            let mut last = FxHashMap::default();
            for &(item, _) in &run.items {
                if let Item::Blank { slot, value, .. } = item
                    && let Some(before) = last.insert(slot, value).filter(|&before| before != value)
                {
                    *steps[slot].entry(value.saturating_sub(before)).or_default() += 1;
                }
            }
        }
        for (slot, steps) in self.slots.iter_mut().zip(steps) {
            let all: usize = steps.values().sum();
            // The tops of two ladders are the same step apart in every game.
            slot.is_counter =
                all.min(slot.values.len()) >= STEPS_OF_A_COUNTER && steps.values().any(|&same| 10 * same >= 9 * all);
        }
    }

    fn items_of(
        &mut self,
        line: &'r str,
        slots: &mut FxHashMap<String, usize>,
        families: &mut FxHashMap<String, usize>,
    ) -> Vec<Item<'r>> {
        let blanks = self.lexicon.blanks(line);
        let name = |value: Value| if let Value::Name(name) = value { Some(name) } else { None };
        let (mut named, mut items) = (blanks.iter().find_map(|blank| name(blank.value)), Vec::new());
        let in_line = blanks.len();
        for (place, blank) in blanks.into_iter().enumerate() {
            named = name(blank.value).or(named);
            if !slots.contains_key(&blank.key) && self.slots.len() < MOST_SLOTS {
                let (next, is_name) = (families.len(), name(blank.value).is_some());
                let (key, family) = (blank.key.clone(), *families.entry(blank.family).or_insert(next));
                slots.insert(key.clone(), self.slots.len());
                self.slots.push(Slot {
                    key,
                    family,
                    example: line,
                    is_name,
                    place: (place, in_line),
                    values: BTreeMap::new(),
                    count: 0,
                    in_art: 0,
                    is_counter: false,
                });
            }
            let value = match blank.value {
                Value::Number(number) => number,
                Value::Name(name) => name as i64,
            };
            items.extend(slots.get(&blank.key).map(|&slot| Item::Blank { slot, value, named }));
        }
        items
    }

    /// The words whose number counts round and round, as a player's does and a die's does not.
    pub fn labels(&self) -> Vec<String> {
        let mut steps = vec![(0, 0); self.slots.len()];
        for run in &self.runs {
            let mut seen: FxHashMap<usize, Vec<i64>> = FxHashMap::default();
            for &(item, _) in &run.items {
                let Item::Blank { slot, value, .. } = item else { continue };
                let values = seen.entry(slot).or_default();
                let before = values.last().copied().filter(|_| values.len() <= TURNS_OF_AN_OPENING);
                values.push(value);
                let Some((before, (least, greatest))) = before.zip(self.slots[slot].range()) else {
                    continue;
                };
                let is_next = value == if before == greatest { least } else { before + 1 };
                // A count of turns is small at first too, but it never comes round.
                let comes_round = is_next && before == greatest;
                steps[slot].0 += if is_next { 1 } else { -2 };
                steps[slot].1 += usize::from(comes_round);
            }
        }
        let label = |(slot, &(lead, rounds)): (&Slot<'_>, &(i32, usize))| {
            let (least, greatest) = slot.range()?;
            let is_small = (0..=1).contains(&least) && (least + 1..=GREATEST_LABEL).contains(&greatest);
            let blank = self.lexicon.blanks(slot.example).into_iter().find(|blank| blank.key == slot.key);
            let start = blank.filter(|_| is_small && lead >= 3 && rounds > 0)?.span.start;
            if let (Token::Word(word), _) = tokens(&slot.example[..start]).pop()? { Some(word) } else { None }
        };
        let counting = self.slots.iter().zip(&steps).filter(|(_, (lead, _))| *lead > 0);
        counting.filter_map(label).collect()
    }

    /// The slots whose numbers lie within `range`, by family, the commonest first. Counters are left out.
    pub fn families_within(&self, range: std::ops::RangeInclusive<i64>) -> Vec<Vec<usize>> {
        let mut families: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
        let may_tell = |slot: &Slot<'_>| !slot.is_name && !slot.is_art() && !slot.is_counter;
        for (id, slot) in self.slots.iter().enumerate().filter(|(_, slot)| may_tell(slot)) {
            if 20 * slot.values.range(range.clone()).map(|(_, count)| count).sum::<usize>() >= 19 * slot.count {
                families.entry(slot.family).or_default().push(id);
            }
        }
        let mut families: Vec<Vec<usize>> = families.into_values().collect();
        families.sort_by_key(|family| std::cmp::Reverse(self.count(family)));
        families
    }

    pub fn has_typed_throws(&self) -> bool {
        let mut items = self.runs.iter().flat_map(|run| &run.items);
        items.any(|(item, _)| matches!(item, Item::Typed(Input::Throw(_) | Input::Dice(_))))
    }

    pub fn count(&self, slots: &[usize]) -> usize {
        slots.iter().map(|&slot| self.slots[slot].count).sum()
    }

    /// Whether more than one value fills these slots.
    pub fn varies(&self, slots: &[usize]) -> bool {
        let mut values = slots.iter().flat_map(|&slot| self.slots[slot].values.keys());
        values.next().is_some_and(|first| values.any(|other| other != first))
    }
}

impl Slot<'_> {
    fn is_art(&self) -> bool {
        2 * self.in_art > self.count
    }

    fn range(&self) -> Option<(i64, i64)> {
        Some((*self.values.first_key_value()?.0, *self.values.last_key_value()?.0))
    }
}

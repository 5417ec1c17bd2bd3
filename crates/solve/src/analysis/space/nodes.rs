//! Numbers for the positions that are found, in the order of finding them.

use rustc_hash::FxHashMap;

use super::encoding::Encoding;

/// Up to this many keys get a table, whose pages cost nothing until they are touched.
const MAX_TABLE_KEYS: f64 = (4 << 20) as f64;

#[derive(Debug)]
pub(crate) struct Nodes {
    /// By node.
    pub keys: Vec<u64>,
    /// By key: its node plus one, or 0. Empty if there are too many keys, which `map` then holds.
    table: Vec<u32>,
    map: FxHashMap<u64, u32>,
}

impl Nodes {
    /// The first `reserved` nodes stand for no position.
    pub fn new(encoding: &Encoding, reserved: usize) -> Self {
        let tabled = Some(encoding.positions()).filter(|&keys| keys <= MAX_TABLE_KEYS).unwrap_or(0.0);
        Self { keys: vec![0; reserved], table: vec![0; tabled as usize], map: FxHashMap::default() }
    }

    #[inline]
    pub fn find_or_add(&mut self, key: u64) -> u32 {
        let entry =
            if self.table.is_empty() { self.map.entry(key).or_default() } else { &mut self.table[key as usize] };
        if *entry == 0 {
            self.keys.push(key);
            *entry = self.keys.len() as u32;
        }
        *entry - 1
    }

    #[inline]
    pub fn find(&self, key: u64) -> Option<usize> {
        let entry = if self.table.is_empty() { self.map.get(&key) } else { self.table.get(usize::try_from(key).ok()?) };
        (*entry? as usize).checked_sub(1)
    }

    pub fn bytes(&self) -> usize {
        8 * self.keys.capacity() + 4 * self.table.len() + 17 * self.map.capacity()
    }
}

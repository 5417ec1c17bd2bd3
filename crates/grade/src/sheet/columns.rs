//! Which column of a table is which.

use super::number::is_numeric;

/// The headings that each column goes by, the surest first, in lower case and without punctuation.
const HEADINGS: [&[&str]; 6] = [
    &["from", "start", "starting", "old", "before", "initial", "current", "position", "pos", "square"],
    &["move", "movement", "throw", "roll", "rolled", "dice", "die", "steps", "spaces"],
    &["to", "result", "end", "ending", "new", "after", "final", "next", "destination", "actual", "output"],
    &["action"],
    &["low"],
    &["high"],
];
/// Words that may stand before or after a heading, as in `new position` or `dice roll`.
const FILLERS: [&str; 6] = ["position", "pos", "square", "value", "dice", "die"];

/// The place of each column in a row.
pub(super) struct Columns {
    /// `from`, `move` and `to`.
    pub numbers: [usize; 3],
    pub action: Option<usize>,
    /// `low` and `high`.
    pub extremes: Option<(usize, usize)>,
    /// Each of the game's further columns, if it is there.
    pub extras: Vec<Option<usize>>,
}

impl Columns {
    /// The columns that this row names, if it is a header.
    pub fn named(cells: &[&str], extras: &[String]) -> Option<Self> {
        let place_of = |heading: &String| {
            let exact = cells.iter().position(|cell| cell == heading);
            exact.or_else(|| cells.iter().position(|cell| cell.eq_ignore_ascii_case(heading)))
        };
        let extras: Vec<Option<usize>> = extras.iter().map(place_of).collect();
        let plain = |cell: &&str| cell.to_lowercase().chars().filter(|letter| letter.is_alphanumeric()).collect();
        let mut cells: Vec<String> = cells.iter().map(plain).collect();
        extras.iter().flatten().for_each(|&place| cells[place].clear());
        let place_of = |name: &&str| {
            let is_filled = |cell: &String| {
                cell.strip_prefix(name).or(cell.strip_suffix(name)).is_some_and(|rest| FILLERS.contains(&rest))
            };
            cells.iter().position(|cell| cell == name).or_else(|| cells.iter().position(is_filled))
        };
        let [from, total, to, action, low, high] = HEADINGS.map(|names| names.iter().find_map(place_of));
        let numbers @ [from, total, to] = [from?, total?, to?];
        let are_distinct = from != total && total != to && to != from;
        are_distinct.then_some(Self { numbers, action, extremes: low.zip(high), extras })
    }

    /// The columns of a table without a header, if this row is three numbers and nothing else.
    pub fn unnamed(cells: &[&str]) -> Option<Self> {
        let filled: Vec<usize> = (0..cells.len()).filter(|&place| !cells[place].is_empty()).collect();
        let numbers: [usize; 3] = filled.try_into().ok()?;
        let is_move = numbers[..2].iter().all(|&place| is_numeric(cells[place]));
        is_move.then_some(Self { numbers, action: None, extremes: None, extras: Vec::new() })
    }
}

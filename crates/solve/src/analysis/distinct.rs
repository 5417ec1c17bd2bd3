//! Numbering a few items, so that equal ones share a number.

/// The place of `item` among the distinct items seen so far, to which it is added if new.
pub(super) fn place_in<T: PartialEq>(seen: &mut Vec<T>, item: T) -> usize {
    seen.iter().position(|known| *known == item).unwrap_or_else(|| {
        seen.push(item);
        seen.len() - 1
    })
}

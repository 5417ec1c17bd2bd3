//! Dropping what a smaller board has no room for.

use toml_edit::Item;

use super::document::{SquareNames, edited, has_no_squares, retain_rules};
use super::error::EditError;

/// Removes the jumps, listed squares and rules that lie off the board. The file need not load: this is what mends it.
pub fn trim(text: &str) -> Result<String, EditError> {
    edited(text, |document| {
        let (names, before) = (SquareNames::of(document), document.to_string());
        let (lowest, goal) = names.of_key("lowest").zip(names.of_key("goal")).ok_or(EditError::NothingToDrop)?;
        let (can_rest, can_reach) =
            (|square| (lowest..goal).contains(&square), |square| (lowest..=goal).contains(&square));
        retain_rules(document, |_, rule| {
            let had_no_squares = has_no_squares(rule);
            if let Some(jumps) = rule.get_mut("jumps") {
                names.retain_jumps(jumps, |from, to| can_rest(from) && can_reach(to));
            }
            // Only a `before` rule is tried on the goal.
            let is_before = rule.get("before").and_then(Item::as_bool) == Some(true);
            if let Some(on) = rule.get_mut("on") {
                names.retain_squares(on, |square| can_rest(square) || is_before && square == goal);
            }
            (had_no_squares || !has_no_squares(rule)) && rule.get("to").and_then(Item::as_integer).is_none_or(can_reach)
        });
        let board = document.get_mut("board").and_then(Item::as_table_like_mut);
        if let Some(safe) = board.and_then(|board| board.get_mut("safe")) {
            names.retain_squares(safe, can_reach);
        }
        if document.to_string() == before { Err(EditError::NothingToDrop) } else { Ok(()) }
    })
}

//! Cutting a run into its moves, on a guess at which blanks begin them.

use std::ops::Range;

use dicerace_core::rules::Game;
use rustc_hash::FxHashMap;

use super::corpus::{Item, Run};
use super::replay::Guess;
use crate::positions::{self, Thrown, fixed_total};
use crate::reading::dialogue::Role;
use crate::recording::Input;

/// The items from the beginning of one move to that of the next. The first part of a run is what precedes any move.
#[derive(Default)]
pub(super) struct Part {
    pub thrown: Thrown,
    pub reached: Option<i64>,
    /// The slot that began it and the name beside that. A total does not show doubles, but the next teller may.
    pub teller: Option<(usize, Option<usize>)>,
    pub seems_to_go_again: bool,
    pub items: Range<usize>,
    pub lines: Range<usize>,
}

pub(super) fn parts(game: &Game, run: &Run<'_>, guess: &Guess, tells: &[bool], most_items: usize) -> Vec<Part> {
    let role = guess.role;
    let (mut parts, mut action, mut is_step) = (vec![Part::default()], None, false);
    let (mut listed, start) = (FxHashMap::default(), game.board().start().number());
    for (place, &(item, line)) in run.items.iter().enumerate() {
        let (role, numbers) = match &item {
            Item::Typed(Input::Action(chosen)) => {
                (action, is_step) = (Some(*chosen), false);
                (Role::Throw, Vec::from_iter(fixed_total(game, *chosen)))
            }
            Item::Typed(Input::Throw(total)) => (Role::Throw, vec![*total]),
            Item::Typed(Input::Dice(faces)) => (Role::Die, faces.clone()),
            Item::Typed(Input::Quit) => break,
            &Item::Blank { slot, value, named } if tells[slot] => {
                let last = role.infers_throws().then(|| listed.insert((slot, named), value)).flatten();
                let has_same_name = parts.last().and_then(|part| part.teller).is_some_and(|(_, own)| own == named);
                let reached = parts.last_mut().and_then(|part| part.reached.as_mut());
                let is_alone = guess.seats == 1 || named.is_some();
                let goes_on = |square: i64| {
                    (last == Some(square) || (role == Role::New && is_alone && has_same_name))
                        && positions::leads_on(game, square, value, is_alone)
                };
                let is_same_move = reached.filter(|square| goes_on(**square)).map(|square| *square = value).is_some();
                let is_unchanged = match role {
                    _ if is_same_move => true,
                    Role::New => parts.len() == 1 && value == start,
                    Role::Changed => last.unwrap_or(start) == value,
                    _ => false,
                };
                (role, Vec::from_iter((!is_unchanged && !std::mem::take(&mut is_step)).then_some(value)))
            }
            _ => (role, Vec::new()),
        };
        for number in numbers {
            if !parts.last().is_some_and(|part| part.thrown.wants_dice()) {
                if place > most_items {
                    return with_turns(parts);
                }
                is_step = matches!(item, Item::Typed(Input::Action(_)));
                let thrown = Thrown { action: action.take(), ..Thrown::default() };
                let teller = if let Item::Blank { slot, named, .. } = item { Some((slot, named)) } else { None };
                parts.push(Part { thrown, teller, items: place..place, lines: line..line, ..Part::default() });
            }
            let last = parts.len() - 1;
            match role {
                Role::Throw => parts[last].thrown.total = Some(number),
                Role::Die => parts[last].thrown.add_die(game, number),
                _ => parts[last].reached = Some(number),
            }
        }
        parts.last_mut().into_iter().for_each(|part| part.items.end = place + 1);
    }
    parts.pop_if(|part| part.thrown.wants_dice());
    with_turns(parts)
}

/// Marks the moves that are followed by one in the same words, unless all are.
fn with_turns(mut parts: Vec<Part>) -> Vec<Part> {
    if parts.iter().skip(2).any(|part| part.teller != parts[1].teller) {
        for next in 1..parts.len() {
            parts[next - 1].seems_to_go_again = parts[next - 1].teller == parts[next].teller;
        }
    }
    parts
}

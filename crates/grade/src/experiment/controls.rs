//! The ways in which a program may take its choices and throws, the likeliest first.

use std::collections::BTreeSet;

use dicerace_core::rules::{ActionId, Game};

use super::cups::Cup;
use super::dealer::Controls;
use crate::talking::{Answer, Keys, Typist};

/// So many of a prompt's keys are tried, in so many arrangements.
const MAX_KEYS: usize = 6;
const MAX_ARRANGEMENTS: usize = 16;

/// For a program that has asked for random numbers.
pub(super) fn with_keys(game: &Game, given: &Keys, typist: &Typist<'_>) -> Vec<Controls> {
    if !crate::positions::has_choices(game) {
        return vec![Controls::default()];
    }
    let mut ranked: Vec<(usize, Vec<String>)> = Vec::new();
    for (prompt, keys) in typist.keys_of_turns().into_iter().chain([(0, Vec::new())]) {
        let mut arrangements = vec![(0, Vec::<String>::new())];
        for action in game.action_ids() {
            let mut offered: Vec<(usize, &str)> = keys
                .iter()
                .enumerate()
                .map(|(place, key)| {
                    (
                        oddness(game, typist, action, key, place) + if typist.lists(prompt, &[key]) { 0 } else { 10 },
                        *key,
                    )
                })
                .collect();
            offered.sort();
            let offered = given.given(action).map_or(offered, |key| vec![(0, key)]);
            let extended = |(odd, keys): &(usize, Vec<String>)| -> Vec<_> {
                let is_taken = |key: &str| {
                    keys.iter().any(|own| {
                        own.to_lowercase().chars().next() == key.to_lowercase().chars().next()
                            && given.given(action).is_none()
                    })
                };
                let free = offered.iter().filter(|(_, key)| !is_taken(key)).take(MAX_KEYS);
                free.map(|(more, key)| (odd + more, [&keys[..], &[key.to_string()]].concat())).collect()
            };
            arrangements = arrangements.iter().flat_map(extended).collect();
            arrangements.sort();
            arrangements.truncate(MAX_ARRANGEMENTS);
        }
        ranked.extend(arrangements);
    }
    ranked.sort();
    let mut all: Vec<Vec<String>> = Vec::new();
    ranked.into_iter().for_each(|(_, keys)| all.extend((!all.contains(&keys)).then_some(keys)));
    let listed = all.into_iter().take(MAX_ARRANGEMENTS).map(|keys| Controls { keys, ..Controls::default() });
    by_number_of_dice(game, given).into_iter().chain(listed).collect()
}

/// Where the choice is how many dice to throw, a program asks for that number, and lists no keys.
fn by_number_of_dice(game: &Game, given: &Keys) -> Option<Controls> {
    let count = |action| match &game.action(action).dice {
        dice if dice.is_fixed() => Some(0),
        dice => dice.single_dice().map(|(sides, _)| sides.len()),
    };
    let counts: Vec<usize> = game.action_ids().map(count).collect::<Option<_>>()?;
    let is_choice = counts.len() > 2 && BTreeSet::from_iter(&counts).len() == counts.len();
    let key = |(action, count): (ActionId, usize)| given.given(action).map_or(count.to_string(), str::to_owned);
    is_choice.then(|| Controls {
        keys: game.action_ids().zip(counts).map(key).collect(),
        are_unlisted: true,
        typed: None,
    })
}

/// How unlikely it is that a key means an action. `place` is its place among what the prompt offers.
fn oddness(game: &Game, typist: &Typist<'_>, action: ActionId, key: &str, place: usize) -> usize {
    let (name, key) = (game.action(action).name().to_lowercase(), key.to_lowercase());
    let is_marked = key.chars().count() == 1;
    let yes_or_no = if action == typist.main_action { ["y", "yes"] } else { ["n", "no"] };
    match key.as_str() {
        _ if is_marked && name.starts_with(&key) => 0,
        _ if yes_or_no.contains(&key.as_str()) => 1,
        _ if key == (action.index() + 1).to_string() => 2,
        _ if key == name => 3,
        "" => 9,
        _ => 5 + place.min(8) + if is_marked { 0 } else { 12 },
    }
}

/// For a program that plays with no random number, by this answer.
pub(super) fn typed(game: &Game, main: ActionId, answer: &Answer) -> Vec<Controls> {
    let dice = &game.action(main).dice;
    let count = dice.single_dice().map_or(1, |(sides, _)| sides.len());
    let forms = match answer {
        _ if crate::positions::has_choices(game) || dice.is_fixed() => &[][..],
        Answer::Dice => &[(true, count)],
        Answer::Die => &[(true, 1)],
        _ if answer.is_number() || answer.is_dice() => &[(false, 1), (true, 1)][..count.min(2)],
        _ => &[],
    };
    forms
        .iter()
        .map(|&(is_by_die, count)| Controls {
            typed: Some((Cup::typed(dice, is_by_die), count)),
            ..Controls::default()
        })
        .collect()
}

//! The ways in which a program may take its choices and throws, the likeliest first.

use std::collections::BTreeSet;

use dicerace_core::rules::{ActionId, Game};

use super::dice_models::DiceModel;
use crate::positions::has_choices;

use crate::talking::{Answer, Keys, Responder};

/// So many of a prompt's keys are tried, in so many arrangements.
const MAX_KEYS: usize = 6;
const MAX_ARRANGEMENTS: usize = 16;

/// How a program takes its choices and throws.
#[derive(Clone, Default)]
pub(super) struct Controls {
    /// By action, if there is a choice of them.
    pub keys: Vec<String>,
    /// Whether its prompt need not show them.
    pub are_unlisted: bool,
    /// If the user types the throws: their model, and how many of its dice go on a line.
    pub typed: Option<(DiceModel, usize)>,
}

/// For a program that has asked for random numbers.
pub(super) fn with_keys(game: &Game, given: &Keys, responder: &Responder<'_>) -> Vec<Controls> {
    if !has_choices(game) {
        return vec![Controls::default()];
    }
    let mut ranked: Vec<(usize, Vec<String>)> = Vec::new();
    for (prompt, keys) in responder.keys_of_turns().into_iter().chain([(0, Vec::new())]) {
        let mut arrangements = vec![(0, Vec::<String>::new())];
        for action in game.action_ids() {
            let unlisted = |key: &str| if responder.lists(prompt, &[key]) { 0 } else { 10 };
            let rank = |place, key| oddness(game, responder, action, key, place) + unlisted(key);
            let mut offered = Vec::from_iter(keys.iter().enumerate().map(|(place, &key)| (rank(place, key), key)));
            offered.sort();
            let offered = given.given(action).map_or(offered, |key| vec![(0, key)]);
            let extended = |(odd, keys): &(usize, Vec<String>)| -> Vec<_> {
                let initial = |key: &str| key.to_lowercase().chars().next();
                let is_free =
                    |key| given.given(action).is_some() || keys.iter().all(|own| initial(own) != initial(key));
                let free = offered.iter().filter(|(_, key)| is_free(key)).take(MAX_KEYS);
                free.map(|(more, key)| (odd + more, [&keys[..], &[key.to_string()]].concat())).collect()
            };
            arrangements = arrangements.iter().flat_map(extended).collect();
            arrangements.sort();
            arrangements.truncate(MAX_ARRANGEMENTS);
        }
        ranked.extend(arrangements);
    }
    ranked.sort();
    let mut seen = BTreeSet::new();
    let distinct = ranked.into_iter().filter(|(_, keys)| seen.insert(keys.clone())).take(MAX_ARRANGEMENTS);
    let listed = distinct.map(|(_, keys)| Controls { keys, ..Controls::default() });
    let ways: Vec<Controls> = by_number_of_dice(game, given).into_iter().chain(listed).collect();
    // A program that never asks for a choice may still be tried.
    if ways.is_empty() { vec![Controls::default()] } else { ways }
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
    let keys = game.action_ids().zip(counts).map(key).collect();
    is_choice.then_some(Controls { keys, are_unlisted: true, typed: None })
}

/// How unlikely it is that a key means an action. `place` is its place among what the prompt offers.
fn oddness(game: &Game, responder: &Responder<'_>, action: ActionId, key: &str, place: usize) -> usize {
    let (name, key) = (game.action(action).name().to_lowercase(), key.to_lowercase());
    let is_marked = key.chars().count() == 1;
    let yes_or_no = if action == responder.main_action { ["y", "yes"] } else { ["n", "no"] };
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
        _ if has_choices(game) || dice.is_fixed() => &[][..],
        Answer::Dice => &[(true, count)],
        Answer::Die => &[(true, 1)],
        _ if answer.is_number() || answer.is_dice() => &[(false, 1), (true, 1)][..count.min(2)],
        _ => &[],
    };
    let typed = forms.iter().map(|&(is_by_die, count)| Some((DiceModel::typed(dice, is_by_die), count)));
    typed.map(|typed| Controls { typed, ..Controls::default() }).collect()
}

//! What the graph alone says of a lone token: where it can finish, and where it can make sure of it.

use dicerace_core::rules::graph::{drop_doomed_choices, spread_backwards, trace_backwards};
use dicerace_core::rules::{Cancelled, Game, Next, Offer, State, Watch};

use crate::analysis::lone::lone_place;

/// Moves that may be looked at in deciding what is sure. Past this, the computed chances decide instead.
const MAX_WORK: usize = 400_000_000;

/// The places, ends included, that a choice can lead to.
#[inline]
fn targets(game: &Game, offer: Offer<'_>) -> impl Iterator<Item = u32> {
    offer.successors().map(|next| lone_place(game, next) as u32)
}

fn only_the_win(game: &Game) -> Vec<bool> {
    (0..game.state_count() + 2).map(|place| place == lone_place(game, Next::WON)).collect()
}

/// The places that the allowed choices at a place can lead to. `allowed` is told each one's place among the offers.
fn successors<'a>(
    game: &'a Game,
    place: u32,
    allowed: impl Fn(State, usize, Offer<'_>) -> bool + Copy + 'a,
) -> impl Iterator<Item = u32> {
    let state = ((place as usize) < game.state_count()).then(|| State::new(place as usize));
    state.into_iter().flat_map(move |state| {
        let offers = game.table().offers(state).enumerate();
        offers.filter(move |&(choice, offer)| allowed(state, choice, offer)).flat_map(|(_, offer)| targets(game, offer))
    })
}

/// By state: whether a lone token that is free to move there can finish.
pub(crate) fn can_finish_alone(game: &Game) -> Vec<bool> {
    game.paths_to_goal(|state| game.table().successors(state).map(|next| game.when_alone(next)))
}

/// The vectors are by place.
pub(super) struct Reachability {
    pub can_finish: Vec<bool>,
    /// Whether some way of playing finishes with certainty.
    pub is_sure: Vec<bool>,
    /// Whether no move at all can throw away a finish.
    pub is_safe_everywhere: bool,
}

impl Reachability {
    pub fn new(game: &Game, watch: &dyn Watch) -> Result<Self, Cancelled> {
        let mut can_finish = can_finish_alone(game);
        can_finish.extend([true, false]);
        let is_safe = |state| game.table().successors(state).all(|next| can_finish[lone_place(game, next)]);
        let is_safe_everywhere = game.states().filter(|state| can_finish[state.index()]).all(is_safe);
        let is_sure =
            if is_safe_everywhere { can_finish.clone() } else { sure_places(game, can_finish.clone(), watch)? };
        Ok(Self { can_finish, is_sure, is_safe_everywhere })
    }

    /// Whether the choice keeps a sure finish sure. Any choice does where there is none to keep.
    pub fn keeps_certainty(&self, game: &Game, state: State, offer: Offer<'_>) -> bool {
        self.is_safe_everywhere || !self.is_sure[state.index()] || stays_within(&self.is_sure, game, offer)
    }

    /// A first policy that finishes wherever that is possible, and surely wherever that is. It follows the `estimate`
    /// or else goes far, if that works.
    pub fn first_guess(&self, game: &Game, estimate: Option<&[u32]>) -> Vec<u32> {
        let allowed = |state, _, offer: Offer<'_>| self.keeps_certainty(game, state, offer);
        let allowed_offers = |state| {
            (0..).zip(game.table().offers(state)).filter(move |&(_, offer)| self.keeps_certainty(game, state, offer))
        };
        let progress = |offer: Offer<'_>| {
            let onward = offer.outcomes().filter(|(_, outcome)| outcome.next != Next::OUT);
            let places = onward.map(|(weight, outcome)| weight as f64 * outcome.next.place(game.state_count()) as f64);
            places.sum::<f64>() / offer.distribution.total as f64
        };
        let farthest = |state: State| {
            let best = (allowed_offers(state).filter(|_| self.can_finish[state.index()]))
                .map(|(choice, offer)| (progress(offer), choice))
                .reduce(|best, next| if next.0 > best.0 { next } else { best });
            best.map_or(0, |(_, choice)| choice)
        };
        let guess = |state: State| match estimate.filter(|_| self.is_sure[state.index()]) {
            Some(estimate) => estimate[state.index()],
            None => farthest(state),
        };
        let mut choices: Vec<u32> = game.states().map(guess).collect();

        let mut finishes = only_the_win(game);
        spread_backwards(&mut finishes, |place| {
            successors(game, place, |state, choice, _| choices[state.index()] as usize == choice)
        });
        trace_backwards(
            &mut finishes,
            |place| successors(game, place, allowed),
            |place, next| {
                let leads_on = |&(_, offer): &(u32, Offer<'_>)| targets(game, offer).any(|target| target == next);
                let choice = allowed_offers(State::new(place as usize)).find(leads_on);
                choices[place as usize] = choice.map_or(0, |(choice, _)| choice);
            },
        );
        choices
    }
}

fn stays_within(places: &[bool], game: &Game, offer: Offer<'_>) -> bool {
    targets(game, offer).all(|target| places[target as usize])
}

/// The largest part of `candidates` within which play can stay and still reach the goal.
fn sure_places(game: &Game, mut candidates: Vec<bool>, watch: &dyn Watch) -> Result<Vec<bool>, Cancelled> {
    let won = lone_place(game, Next::WON) as u32;
    for _ in 0..=MAX_WORK / game.table().len().max(1) / 20 {
        watch.check("Finding what can finish", None)?;
        let choices = || {
            let states = game.states().filter(|state| candidates[state.index()]);
            states.flat_map(|state| game.table().offers(state).map(move |offer| (state.index() as u32, offer)))
        };
        let owners: Vec<u32> = choices().map(|(state, _)| state).collect();
        let leads =
            (0..).zip(choices()).flat_map(|(choice, (_, offer))| targets(game, offer).map(move |to| (choice, to)));
        let dropped = drop_doomed_choices(candidates.len(), &owners, leads.filter(|&(_, target)| target != won));
        let mut kept = only_the_win(game);
        owners.iter().zip(dropped).for_each(|(&state, dropped)| kept[state as usize] |= !dropped);

        candidates = only_the_win(game);
        spread_backwards(&mut candidates, |place| {
            successors(game, place, |state, _, offer| kept[state.index()] && stays_within(&kept, game, offer))
        });
        if candidates == kept {
            return Ok(candidates);
        }
    }
    Ok(only_the_win(game))
}

//! What the graph alone says of a lone token: where it can finish, and where it can make sure of it.

use super::place;
use crate::analysis::plan::lone_target;
use crate::rules::reach::{drop_doomed_choices, spread_backwards, trace_backwards};
use crate::rules::{ActionId, Cancelled, Game, Watch};

/// Moves that may be looked at in deciding what is sure. Past this, numbers decide instead.
const WORK_LIMIT: usize = 400_000_000;

/// The places, ends included, that an action from a square can lead to.
#[inline]
fn targets(game: &Game, square: u32, action: ActionId) -> impl Iterator<Item = u32> {
    game.table().destinations(game.cells(square, action)).iter().map(|&to| place(game, lone_target(game, to)) as u32)
}

fn only_the_win(game: &Game) -> Vec<bool> {
    let size = game.board().size() as usize;
    (0..size + 2).map(|place| place == size).collect()
}

/// The places that the allowed actions from a place can lead to.
fn successors<'a>(
    game: &'a Game,
    place: u32,
    allowed: impl Fn(u32, ActionId) -> bool + 'a,
) -> impl Iterator<Item = u32> {
    let actions = game.action_ids().filter(move |&action| place < game.board().size() && allowed(place, action));
    actions.flat_map(move |action| targets(game, place, action))
}

/// By dense index: whether a lone token that is free to move there can finish.
pub(crate) fn can_finish_alone(game: &Game) -> Vec<bool> {
    let mut can_finish = only_the_win(game);
    spread_backwards(&mut can_finish, |place| successors(game, place, |_, _| true));
    can_finish
}

pub(crate) struct Prospects {
    pub(super) can_finish: Vec<bool>,
    /// Whether some way of playing finishes with certainty.
    pub(super) is_sure: Vec<bool>,
    /// Whether no move at all can throw away a finish.
    pub(super) is_safe_everywhere: bool,
}

impl Prospects {
    pub(super) fn new(game: &Game, watch: &dyn Watch) -> Result<Self, Cancelled> {
        let can_finish = can_finish_alone(game);
        let squares = || (0..game.board().size()).filter(|&square| can_finish[square as usize]);
        let is_safe_everywhere =
            squares().all(|square| successors(game, square, |_, _| true).all(|next| can_finish[next as usize]));
        let is_sure =
            if is_safe_everywhere { can_finish.clone() } else { sure_places(game, can_finish.clone(), watch)? };
        Ok(Self { can_finish, is_sure, is_safe_everywhere })
    }

    /// Whether the action keeps a sure finish sure. Any action does where there is none to keep.
    pub(super) fn keeps_certainty(&self, game: &Game, square: u32, action: ActionId) -> bool {
        self.is_safe_everywhere || !self.is_sure[square as usize] || stays_within(&self.is_sure, game, square, action)
    }

    /// A first strategy that finishes wherever that is possible, and surely wherever that is: go far, if that works.
    pub(super) fn first_guess(&self, game: &Game) -> Vec<ActionId> {
        let allowed = |square, action| self.keeps_certainty(game, square, action);
        let reach = |square, action| {
            let squares =
                game.outcomes(square, action).map(|(throw, outcome)| throw.weight() as f64 * f64::from(outcome.to));
            squares.sum::<f64>() / game.action(action).total_weight() as f64
        };
        let farthest = |square| {
            let actions =
                game.action_ids().filter(|&action| self.can_finish[square as usize] && allowed(square, action));
            let best = actions
                .map(|action| (reach(square, action), action))
                .reduce(|best, next| if next.0 > best.0 { next } else { best });
            best.map_or(ActionId(0), |(_, action)| action)
        };
        let mut actions: Vec<ActionId> = (0..game.board().size()).map(farthest).collect();

        let mut finishes = only_the_win(game);
        spread_backwards(&mut finishes, |place| {
            successors(game, place, |square, action| actions[square as usize] == action)
        });
        trace_backwards(
            &mut finishes,
            |place| successors(game, place, allowed),
            |square, next| {
                let leads_on = |&action: &ActionId| {
                    allowed(square, action) && targets(game, square, action).any(|target| target == next)
                };
                actions[square as usize] = game.action_ids().find(leads_on).unwrap_or(ActionId(0));
            },
        );
        actions
    }
}

fn stays_within(places: &[bool], game: &Game, square: u32, action: ActionId) -> bool {
    targets(game, square, action).all(|target| places[target as usize])
}

/// The largest part of `candidates` within which play can stay and still reach the goal.
fn sure_places(game: &Game, mut candidates: Vec<bool>, watch: &dyn Watch) -> Result<Vec<bool>, Cancelled> {
    let size = game.board().size();
    for _ in 0..=WORK_LIMIT / game.table().len().max(1) / 20 {
        watch.check("Finding what can finish", None)?;
        let choices = (0..size)
            .filter(|&square| candidates[square as usize])
            .flat_map(|square| game.action_ids().map(move |action| (square, action)));
        let choices: Vec<(u32, ActionId)> = choices.collect();
        let owners: Vec<u32> = choices.iter().map(|&(square, _)| square).collect();
        let leads = (0..)
            .zip(&choices)
            .flat_map(|(choice, &(square, action))| targets(game, square, action).map(move |target| (choice, target)));
        let dropped = drop_doomed_choices(candidates.len(), &owners, leads.filter(|&(_, target)| target != size));
        let mut kept = only_the_win(game);
        owners.iter().zip(dropped).for_each(|(&square, dropped)| kept[square as usize] |= !dropped);

        candidates = only_the_win(game);
        spread_backwards(&mut candidates, |place| {
            successors(game, place, |square, action| kept[square as usize] && stays_within(&kept, game, square, action))
        });
        if candidates == kept {
            return Ok(candidates);
        }
    }
    Ok(only_the_win(game))
}

//! The parts of a move, in the order in which they are told. `dialogue` words each one, and `beats` acts it out.

use dicerace_core::play::{Event, Race, Roll};
use dicerace_core::rules::{Game, Miss, Move, Square};

use super::route::{TokenRoute, Walk};

#[derive(Clone, Copy)]
pub(super) enum StoryPart<'a> {
    /// A turn without a move, for a token that stands on `square`.
    Missed { is_held: bool, square: Square },
    /// The action and its dice. The whole move has brought the token to `to`.
    Throw { moved: &'a Move, roll: &'a Roll, to: Square },
    /// A throw that no token could use.
    Lost { event: &'a Event },
    /// What a rule or an end of the board did, in the step at this place in the move.
    Step { moved: &'a Move, place: usize },
    /// The action's walk, where it had to wait for a `before` rule's die or question.
    LateWalk { moved: &'a Move, roll: &'a Roll },
}

/// An event, up to where the token comes to rest.
pub(super) fn of_event<'a>(game: &Game, event: &'a Event) -> Vec<StoryPart<'a>> {
    match (event.moved().zip(event.roll()), event.missed()) {
        (Some((moved, roll)), _) => of_move(game, moved, roll, event.to()),
        (None, None) => vec![StoryPart::Lost { event }],
        (None, Some(Miss::Out)) => Vec::new(),
        (None, miss) => vec![StoryPart::Missed { is_held: miss == Some(Miss::Held), square: event.to() }],
    }
}

/// The move that is open in `race` so far, which is how [`of_event`] will begin.
pub(super) fn of_open_move(race: &Race) -> Vec<StoryPart<'_>> {
    race.open_move().map_or_else(Vec::new, |open| of_move(race.game(), &open.moved, &open.roll, open.moved.reached()))
}

fn of_move<'a>(game: &Game, moved: &'a Move, roll: &'a Roll, to: Square) -> Vec<StoryPart<'a>> {
    let (mut parts, walk) = (vec![StoryPart::Throw { moved, roll, to }], TokenRoute::new(game, moved).walk());
    for place in 0..moved.steps().len() {
        parts.push(StoryPart::Step { moved, place });
        if walk == Walk::After(place + 1) {
            parts.push(StoryPart::LateWalk { moved, roll });
        }
    }
    parts
}

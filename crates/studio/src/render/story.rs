//! The parts of a move, in the order in which they are told. `dialogue` words each one, and `beats` acts it out.

use dicerace_core::play::{Event, Race, Roll};
use dicerace_core::rules::{Game, Meeting, Miss, Move, Square};

use super::route::{TokenRoute, Walk};

#[derive(Clone, Copy)]
pub(super) enum StoryPart<'a> {
    /// A turn without a move, for a token that stands on `square`.
    Missed {
        is_held: bool,
        square: Square,
    },
    /// The action and its dice. The whole move has brought the token to `to`.
    Throw {
        moved: &'a Move,
        roll: &'a Roll,
        to: Square,
    },
    /// What a rule or an end of the board did, in the step at this place in the move.
    Step {
        moved: &'a Move,
        place: usize,
    },
    /// The action's walk, where it had to wait for a `before` rule's die or question.
    LateWalk {
        moved: &'a Move,
        roll: &'a Roll,
    },
    Aftermath {
        event: &'a Event,
        what: Aftermath<'a>,
    },
}

/// What follows once the token has come to rest.
#[derive(Clone, Copy)]
pub(super) enum Aftermath<'a> {
    /// It is at the goal, and later seats are still to move.
    Finished,
    Out,
    Variables(&'a Move),
    Meeting(Meeting, Square),
    Skip,
    Hold,
    Again,
}

/// The event that has just happened in `race`, without the ending.
pub(super) fn of_event<'a>(race: &Race, event: &'a Event) -> Vec<StoryPart<'a>> {
    match (event.moved().zip(event.roll()), event.missed()) {
        (Some((moved, roll)), _) => {
            let mut parts = of_move(race.game(), moved, roll, event.to());
            parts.extend(aftermath(race, event, moved).into_iter().map(|what| StoryPart::Aftermath { event, what }));
            parts
        }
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

fn aftermath<'a>(race: &Race, event: &Event, moved: &'a Move) -> Vec<Aftermath<'a>> {
    let goes_on = !event.status().is_over();
    if moved.won() {
        return Vec::from_iter(goes_on.then_some(Aftermath::Finished));
    } else if moved.lost() {
        return vec![Aftermath::Out];
    }
    let parts = [
        Some(Aftermath::Variables(moved)),
        event.meeting().map(|meeting| Aftermath::Meeting(meeting, moved.to())),
        (event.skip() > 0).then_some(Aftermath::Skip),
        (goes_on && race.position().is_held(race.game(), event.seat())).then_some(Aftermath::Hold),
        (goes_on && !event.turn_over()).then_some(Aftermath::Again),
    ];
    parts.into_iter().flatten().collect()
}

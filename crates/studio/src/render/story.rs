//! The parts of a move, in the order in which they are told. `dialogue` words each one, and `beats` acts it out.

use dicerace_core::play::{Event, Race, Roll};
use dicerace_core::rules::{Game, Meeting, Miss, Move, Seat, Square};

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
    /// A throw that no token could use.
    Lost {
        event: &'a Event,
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
        what: Aftermath,
    },
}

/// What follows once the token has come to rest.
#[derive(Clone, Copy)]
pub(super) enum Aftermath {
    /// It is at the goal, and later seats are still to move.
    Finished,
    Out,
    /// One of several tokens has come home.
    Home,
    Placed(Seat, usize),
    Variables,
    Sent(Seat, Square),
    Shuffled,
    Meeting(Meeting, Square),
    Skip,
    Hold,
    Again,
}

/// The event that has just happened in `race`, without the ending.
pub(super) fn of_event<'a>(race: &Race, event: &'a Event) -> Vec<StoryPart<'a>> {
    let mut parts = match (event.moved().zip(event.roll()), event.missed()) {
        (Some((moved, roll)), _) => of_move(race.game(), moved, roll, event.to()),
        (None, None) => vec![StoryPart::Lost { event }],
        (None, Some(Miss::Out)) => Vec::new(),
        (None, miss) => vec![StoryPart::Missed { is_held: miss == Some(Miss::Held), square: event.to() }],
    };
    let placed = event.placed().map(|(seat, place)| Aftermath::Placed(seat, place));
    parts.extend(
        aftermath(race, event).into_iter().flatten().chain(placed).map(|what| StoryPart::Aftermath { event, what }),
    );
    parts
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

fn aftermath(race: &Race, event: &Event) -> Vec<Option<Aftermath>> {
    let (game, seat, moved, goes_on) = (race.game(), event.seat(), event.moved(), !event.status().is_over());
    let sent = event.sent().map(|(rival, square)| Aftermath::Sent(rival, square));
    let meeting = event.meeting().zip(moved).map(|(meeting, moved)| Aftermath::Meeting(meeting, moved.to()));
    let shuffled = (goes_on && event.has_shuffled()).then_some(Aftermath::Shuffled);
    if event.missed().is_some() {
        return Vec::new();
    } else if moved.is_some_and(Move::lost) {
        return vec![sent, Some(Aftermath::Out), shuffled];
    } else if race.position()[seat].ending.is_some() {
        return vec![meeting, (goes_on && race.place(seat).is_none()).then_some(Aftermath::Finished), shuffled];
    }
    vec![
        Some(Aftermath::Variables),
        sent,
        meeting,
        moved.filter(|moved| moved.won() && moved.from() < game.board().home()).map(|_| Aftermath::Home),
        (event.skip() > 0).then_some(Aftermath::Skip),
        (goes_on && race.position().is_held(game, seat)).then_some(Aftermath::Hold),
        shuffled,
        (goes_on && !event.turn_over()).then_some(Aftermath::Again),
    ]
}

//! Why none of a player's tokens could use a throw.

use dicerace_core::play::{Event, Race};
use dicerace_core::rules::text::{capitalised, list};
use dicerace_core::rules::{Move, Occupied, Square, Step};

use super::words::rule_in_words;

#[derive(Clone, PartialEq, Eq)]
enum Hindrance {
    /// A rule, in words.
    Rule(String),
    Other(&'static str),
}

/// A sentence or two about the lost throw of `event`, which was made in `before`.
pub(super) fn reason(before: &Race, event: &Event) -> Option<String> {
    let mut squares = before.squares(event.seat());
    squares.dedup();
    let (mut rules, mut others) = (Vec::new(), Vec::new());
    for square in squares.into_iter().filter(|&square| before.game().board().can_move_from(square)) {
        match obstacle_on(before, event, square)? {
            Hindrance::Rule(words) if !rules.contains(&words) => rules.push(words),
            Hindrance::Other(words) if !others.contains(&words) => others.push(words),
            Hindrance::Rule(_) | Hindrance::Other(_) => {}
        }
    }
    rules.extend((!others.is_empty()).then(|| capitalised(&list(others, "and")) + "."));
    Some(rules.join(" "))
}

/// The move is tried for every count of waiting and finished tokens. If those disagree, no reason is given.
fn obstacle_on(before: &Race, event: &Event, square: Square) -> Option<Hindrance> {
    let (game, own, action, throw) = (before.game(), event.state()?, event.action()?, event.roll()?.throw());
    let is_own = |&state: &_| game.seat_of(state) == game.seat_of(own) && game.values_of(state) == game.values_of(own);
    let states = game.states_on(square).filter(is_own).filter(|&state| game.offer_of(state, action).is_some());
    let mut found =
        states.filter_map(|state| game.ways(state, action, throw).next()).map(|moved| of_move(before, &moved));
    found.next().filter(|first| found.all(|other| other == *first))
}

fn of_move(before: &Race, moved: &Move) -> Hindrance {
    let (game, board, seat, to) = (before.game(), before.game().board(), before.mover(), moved.to());
    let has_rival = before.seats().filter(|&rival| rival != seat).any(|rival| {
        let view = board.view(seat, rival, before.seats().len());
        before.squares(rival).into_iter().any(|square| view.of(square) == Some(to))
    });
    Hindrance::Other(match moved.steps().last() {
        _ if to != moved.from() && board.is_for_one(to) && before.squares(seat).contains(&to) => {
            "a token would end on one of its own"
        }
        _ if to != moved.from() && has_rival && game.occupied_on(to) == Occupied::Block => {
            "a rival holds the square where a token would end"
        }
        _ if to != moved.from() => "a wall is in the way",
        Some(&Step::Rule { rule, .. }) => return Hindrance::Rule(rule_in_words(game, game.rule(rule))),
        Some(Step::Overshoot { .. }) => "a token needs the exact number to reach the goal",
        _ if moved.throw().total() == 0 => "a throw of 0 moves nothing",
        _ if to == board.start() => "that throw brings no token out",
        _ => "a token would stay where it is",
    })
}

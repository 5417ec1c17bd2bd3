//! Where perfect play leaves `fastest`, and in what manner.

use std::collections::BTreeMap;

use dicerace_core::rules::{Decision, Game, Occupied, Offer, Position, Seat};

use super::listed::{Listed, OPENING};
use crate::analysis::fastest::Fastest;
use crate::analysis::lone::lone_place;

/// Smaller gains are within the error of the chances.
const MIN_GAIN: f64 = 1e-9;

/// How a choice differs from `fastest`'s.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Manner {
    /// It is likelier to send a rival back.
    Attacks,
    /// Its outcomes are further apart, in turns still to go.
    Gambles,
    /// They are closer together.
    PlaysSafe,
}

/// The positions in which perfect play departs in one way.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Departure {
    /// Whether the mover's chance is under an even share.
    pub is_behind: bool,
    pub manner: Manner,
    pub taken: Decision,
    pub passed: Decision,
}

/// One position, and the mover's chance by each of the two choices.
#[derive(Clone, Debug)]
pub struct Example {
    pub position: Position,
    pub taken: (Decision, f64),
    pub passed: (Decision, f64),
}

#[derive(Clone, Debug, Default)]
pub struct Departures {
    /// The positions in which a `duel` seat has a choice.
    pub choices: u64,
    /// With the number of positions.
    pub kinds: BTreeMap<Departure, u64>,
    /// Where leaving `fastest` gains most.
    pub greatest: Option<Example>,
    /// For each `duel` seat: its chance if it played `fastest` and the others played as they do.
    pub as_fastest: Vec<(Seat, f64)>,
}

impl Departures {
    pub(in crate::analysis) fn add(&mut self, game: &Game, duel: &Listed, fastest: &Fastest) {
        let (mut position, policy) = (duel.encoding.blank(), fastest.policy());
        for node in (OPENING..duel.places.len()).filter(|&node| duel.chances_at(node).len() > 1) {
            self.choices += 1;
            duel.encoding.read(game, duel.nodes.keys[node], &mut position);
            let offers = position.offers(game);
            let places = [duel.places[node] as usize, policy.taken(offers.clone()).places().start];
            let [chance, passed_chance] = places.map(|place| duel.chances_at(node)[place]);
            let Some(gain) = Some(chance - passed_chance).filter(|&gain| gain > MIN_GAIN) else { continue };

            let [taken, passed] = places.map(|place| offers.at(place));
            let manner = if attack_chance(game, &position, taken) > attack_chance(game, &position, passed) + MIN_GAIN {
                Manner::Attacks
            } else if spread(game, fastest, taken) > spread(game, fastest, passed) {
                Manner::Gambles
            } else {
                Manner::PlaysSafe
            };
            let (is_behind, taken, passed) =
                (chance * (position.tokens.len() as f64) < 1.0, taken.decision, passed.decision);
            *self.kinds.entry(Departure { is_behind, manner, taken, passed }).or_default() += 1;
            if self.greatest.as_ref().is_none_or(|known| gain > known.taken.1 - known.passed.1 + MIN_GAIN) {
                let (taken, passed) = ((taken, chance), (passed, passed_chance.max(0.0)));
                self.greatest = Some(Example { position: position.clone(), taken, passed });
            }
        }
    }

    pub fn positions(&self) -> u64 {
        self.kinds.values().sum()
    }
}

fn attack_chance(game: &Game, position: &Position, offer: Offer<'_>) -> f64 {
    if game.board().occupied() != Occupied::Bump && !game.tokens_exchange_squares() && !game.sends_rivals() {
        return 0.0;
    }
    let sets_back = |&(_, outcome): &(u64, _)| {
        let mut next = position.clone();
        next.advance(game, Some(outcome));
        position.seats().any(|seat| seat != position.mover && next[seat].square(game) < position[seat].square(game))
    };
    let weighed = offer.outcomes().map(|(weight, outcome)| (position.weight(game, weight, outcome), outcome));
    let weighed = Vec::from_iter(weighed.filter(|&(weight, _)| weight > 0));
    let total: u64 = weighed.iter().map(|&(weight, _)| weight).sum();
    weighed.into_iter().filter(sets_back).map(|(weight, _)| weight).sum::<u64>() as f64 / total as f64
}

/// The variance, over a choice's outcomes, of the turns that a lone token then has to go. Being put out is the worst.
fn spread(game: &Game, fastest: &Fastest, offer: Offer<'_>) -> (bool, f64) {
    let (mut mean, mut mean_square, mut risks_all) = (0.0, 0.0, false);
    for (weight, outcome) in offer.outcomes() {
        let (share, place) = (weight as f64 / offer.distribution.total as f64, lone_place(game, outcome.next));
        let turns = f64::from(outcome.turns()) + fastest.means()[place];
        (mean, mean_square) = (mean + share * turns, mean_square + share * turns * turns);
        risks_all |= !fastest.can_finish(place);
    }
    (risks_all, mean_square - mean * mean)
}

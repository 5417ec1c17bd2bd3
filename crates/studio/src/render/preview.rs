//! What a token's move would do and what it would risk: plain facts, for a game that is too large to solve.

use dicerace_core::play::{Choice, Race};
use dicerace_core::rules::{Game, Offer, Position, Seat, TokenMove};
use serde::Serialize;

use super::numbers::percent;

/// The throws of all seats that working out one risk may try. With larger dice none is given.
const MAX_THROWS: usize = 5000;

/// Something that a move does, from the most to the least worth telling.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum MoveEffect {
    Capture,
    Home,
    New,
    /// Only where another of the moves would end the turn.
    Again,
    Wall,
    Safe,
}

impl MoveEffect {
    fn in_words(self) -> &'static str {
        match self {
            Self::Capture => "captured a token",
            Self::Home => "brought a token home",
            Self::New => "brought a token out",
            Self::Again => "earned another throw",
            Self::Wall => "made a wall",
            Self::Safe => "moved a token to safety",
        }
    }
}

/// One of the moves that a throw allows.
pub(crate) struct MovePreview<'a> {
    game: &'a Game,
    before: &'a Position,
    moved: TokenMove,
    after: Position,
}

impl<'a> MovePreview<'a> {
    /// `None` unless the choice is of a token.
    pub fn of(race: &'a Race, choice: Choice) -> Option<Self> {
        let Choice::Token(place) = choice else { return None };
        let (game, before, moved) = (&**race.game(), race.position(), *race.token_moves().get(place)?);
        let mut after = before.clone();
        after.move_token(game, moved);
        Some(Self { game, before, moved, after })
    }

    pub fn effects(&self) -> Vec<MoveEffect> {
        let (game, board, from, to) = (self.game, self.game.board(), self.moved.from(), self.moved.to());
        let ends_turn = |&moved: &TokenMove| self.before.clone().move_token(game, moved).turn_over;
        let has_wall = |position: &Position| position.walls(game, position.mover).any(|square| square == to);
        let effects = [
            (MoveEffect::Capture, self.moved.captures() > 0),
            (MoveEffect::Home, from < board.home() && to >= board.home()),
            (MoveEffect::New, from == board.start()),
            (MoveEffect::Again, !ends_turn(&self.moved) && self.before.token_moves().iter().any(ends_turn)),
            (MoveEffect::Wall, has_wall(&self.after) && !has_wall(self.before)),
            (MoveEffect::Safe, game.is_exposed(from) && !game.is_exposed(to) && to != board.start()),
        ];
        effects.into_iter().filter_map(|(effect, is_done)| is_done.then_some(effect)).collect()
    }

    /// The chance that some rival could capture the token with one throw, if each threw as things would then stand.
    pub fn risk(&self) -> Option<f64> {
        let throws: usize = self.game.actions().iter().map(|action| action.throws().len()).sum();
        let is_free = |&seat: &Seat| self.after[seat].ending.is_none() && self.after[seat].skip == 0;
        let rivals = self.after.seats().filter(|&seat| seat != self.after.mover).filter(is_free);
        (throws * self.after.tokens.len() <= MAX_THROWS)
            .then(|| 1.0 - rivals.map(|rival| 1.0 - self.risk_from(rival)).product::<f64>())
    }

    fn risk_from(&self, rival: Seat) -> f64 {
        let (game, mut theirs) = (self.game, self.after.clone());
        let view = game.board().view(rival, self.after.mover, self.after.tokens.len());
        let target = view.of(self.moved.to());
        theirs.mover = rival;
        let by_action = |offer: Offer<'_>| {
            let (mut thrown, mut hits, mut all) = (theirs.clone(), 0.0, 0.0);
            for (weight, outcome) in offer.outcomes().filter(|&(_, outcome)| theirs.is_possible(game, outcome)) {
                thrown.copy_from(&theirs);
                thrown.advance(game, Some(outcome));
                let mut moves =
                    theirs.token_move_by(game, outcome).into_iter().chain(thrown.token_moves().iter().copied());
                let is_hit = moves.any(|next| next.captures() > 0 && Some(next.to()) == target);
                let weight = theirs.weight(game, weight, outcome) as f64;
                (hits, all) = (hits + if is_hit { weight } else { 0.0 }, all + weight);
            }
            hits / all
        };
        theirs.offers(game).map(by_action).fold(0.0, f64::max)
    }
}

/// What a good bot's move would have done that the move `made` does not, if anything can be named.
pub(crate) fn better_move(race: &Race, made: Choice, best: Choice) -> Option<String> {
    let (made, best) = (MovePreview::of(race, made)?, MovePreview::of(race, best)?);
    let (name, round) = (race.player(race.mover()).name(), race.turns() / race.seats().len() as u64 + 1);
    if let Some(effect) = best.effects().into_iter().find(|effect| !made.effects().contains(effect)) {
        return Some(format!("In round {round}, a good bot in {name}’s place would have {}.", effect.in_words()));
    }
    let [own, other] =
        Some([made.risk()?, best.risk()?]).filter(|[own, other]| own > other)?.map(|risk| percent(risk, 0));
    (own != other)
        .then(|| format!("In round {round}, {name} took a {own} risk of capture, where a good bot’s move had {other}."))
}

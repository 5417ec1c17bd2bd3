//! Moving one seat whoever's go it is, as a test of an assignment does.

use super::error::PlayError;
use super::event::{Event, Played};
use super::race::Race;
use super::roll::Roll;
use crate::rules::{ActionId, Extra, Input, Next, Outcome, Seat, Throw};

impl Race {
    /// Moves one seat by a random throw of the first action on offer that has dice. See [`Self::move_seat_by`].
    ///
    /// # Errors
    ///
    /// If the game is over, a move is open, or the seat is out, is at the goal, does not exist or has several tokens.
    pub fn move_seat(&mut self, seat: Seat) -> Result<Event, PlayError> {
        let action = self.dice_action(seat)?;
        let roll = self.roll(action);
        self.take_card(self.card(self.game.action(action).deck, roll.throw().total())?);
        self.move_out_of_turn(seat, action, roll)
    }

    /// Moves one seat by any number, with all the rules, whoever's go it is. The order of turns is left alone.
    ///
    /// The move is a turn of its own, and is otherwise made as by [`Self::play`].
    ///
    /// # Errors
    ///
    /// As [`Self::move_seat`], and if the move cannot be resolved.
    pub fn move_seat_by(&mut self, seat: Seat, spaces: i64) -> Result<Event, PlayError> {
        self.move_out_of_turn(seat, self.dice_action(seat)?, Throw::of(spaces).into())
    }

    /// The action by which a seat moves out of turn, if it may.
    fn dice_action(&self, seat: Seat) -> Result<ActionId, PlayError> {
        self.players.get(seat.index()).ok_or(PlayError::NoSuchSeat(seat))?;
        self.check_idle()?;
        if self.game.has_several_tokens() {
            return Err(PlayError::SeveralTokens);
        }
        let state = self.position.state_of(&self.game, seat);
        let offered = self.game.action_ids().filter(|&id| self.game.offer_of(state, id).is_some());
        let action = offered.min_by_key(|&id| self.game.action(id).dice.is_fixed());
        action.filter(|_| self.position[seat].ending.is_none()).ok_or(PlayError::Out(seat))
    }

    fn move_out_of_turn(&mut self, seat: Seat, action: ActionId, roll: Roll) -> Result<Event, PlayError> {
        let (state, mut inputs) = (self.position.state_of(&self.game, seat), Vec::new());
        let moved = loop {
            let moved = self.game.resolve_so_far(state, action, roll.throw(), &inputs)?;
            let Some(need) = moved.need() else { break moved };
            let deck = need.deck(&self.game);
            let roll = need.dice(&self.game).map(|dice| self.draw(&dice, deck));
            self.take_card(self.card(deck, roll.as_ref().map_or(0, |roll| roll.throw().total()))?);
            inputs.push(roll.map_or(Input::Answer(true), |roll| need.met_by(&self.game, roll.throw().total())));
        };
        let outcome = moved.outcome();
        let next = outcome.next.state().map_or(outcome.next, |state| Next::State(self.game.placed(state, moved.to())));
        let extra = Extra { rival_to: outcome.extra.rival_to, ..Extra::default() };
        let sent = self.position.sent_by(&self.game, seat, outcome);
        let advance = self.position.place(&self.game, seat, Outcome { next, again: false, extra, ..outcome });
        let values = moved.variables().into();
        Ok(Event { sent, ..self.event(seat, state, Played::Move(moved.into(), roll), values, advance) })
    }
}

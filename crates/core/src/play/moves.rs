//! The library's ways of making whole moves, in turn or out of it.

use std::sync::Arc;

use super::chooser::{Choice, Chooser};
use super::error::PlayError;
use super::event::{Event, Played};
use super::race::Race;
use super::roll::Roll;
use super::turn::Given;
use crate::rules::{ActionId, Extra, Input, Next, Outcome, Seat, Status, Throw};

pub const DEFAULT_MAX_TURNS: u64 = 1_000_000;

/// The moves that a game limited to `max_turns` may make, since one turn can be all but endless.
pub fn move_allowance(max_turns: u64) -> u64 {
    max_turns.saturating_mul(10).saturating_add(1_000_000)
}

impl Race {
    /// Throws an action's dice without moving. A card is one of those left, and stays in its deck until it is played.
    pub fn roll(&mut self, action: ActionId) -> Roll {
        let game = Arc::clone(&self.game);
        self.draw(&game.action(action).dice, game.action(action).deck)
    }

    /// Moves the seat whose go it is by a given roll, and passes the turn on if that ends it.
    ///
    /// Any dice that rules throw are random, the answer to any question is yes, and of several tokens the one furthest
    /// ahead moves. [`Self::begin`] stops to ask.
    ///
    /// # Errors
    ///
    /// If the game is over, the seat must miss its turn, a move is open, or this one cannot be resolved.
    pub fn play(&mut self, action: ActionId, roll: Roll) -> Result<Event, PlayError> {
        let ended = self.start_move(action, roll)?;
        ended.map_or_else(|| self.make_move(&mut Choice::Action(action)), Ok)
    }

    /// As [`Self::play`], but gives `None` if the move comes to a [`Self::question`], for [`Self::answer`] to go on, or to
    /// a choice among [`Self::token_moves`], for [`Self::make_move`].
    ///
    /// ```
    /// use dicerace::{Game, Race, Setup, Source, Square, Throw};
    ///
    /// let rules = "[board]\ngoal = 20\n[[rules]]\nname = 'ladder'\njumps = { 3 = 11 }\noptional = true";
    /// let mut race = Race::new(Game::load(Source::new("game.toml", rules), &[])?, &Setup::new())?;
    /// let roll = race.offered().next().unwrap();
    /// assert!(race.begin(roll, Throw::of(3).into())?.is_none() && race.question().is_some());
    /// assert_eq!(race.answer(false)?.unwrap().to(), Square::new(3));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As [`Self::play`].
    pub fn begin(&mut self, action: ActionId, roll: Roll) -> Result<Option<Event>, PlayError> {
        let ended = self.start_move(action, roll)?;
        self.until_question(ended)
    }

    /// Answers the open question and goes on with the move. It gives `None` if that comes to another question.
    ///
    /// # Errors
    ///
    /// If no question is open, or the move cannot be resolved.
    pub fn answer(&mut self, yes: bool) -> Result<Option<Event>, PlayError> {
        self.question().ok_or(PlayError::NoQuestion)?;
        let ended = self.apply(Given::Choice(Choice::Answer(yes)))?;
        self.until_question(ended)
    }

    /// Makes the next move with random throws, or finishes an open one, or lets the next seat miss its turn.
    ///
    /// # Errors
    ///
    /// If the game is over, or the chooser is unable to choose or picks an action that is not offered.
    pub fn make_move(&mut self, chooser: &mut impl Chooser) -> Result<Event, PlayError> {
        let choose = |race: &Self| Ok(Some(race.only_action().map_or_else(|| chooser.choose(race), Choice::Action)));
        self.drive::<PlayError>(choose, |race| Ok(race.random_roll()))?.ok_or(PlayError::NoChoice)
    }

    /// Plays one whole game from a fresh start. After a million turns it gives up, with [`Status::Playing`].
    pub fn play_one_game(&mut self, chooser: &mut impl Chooser) -> Status {
        self.reset();
        for _ in 0..move_allowance(DEFAULT_MAX_TURNS) {
            if self.turns == DEFAULT_MAX_TURNS || self.make_move(chooser).is_err() {
                break;
            }
        }
        self.status()
    }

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

    fn until_question(&mut self, ended: Option<Event>) -> Result<Option<Event>, PlayError> {
        if ended.is_some() { Ok(ended) } else { self.drive(|_| Ok(None), |race| Ok(race.random_roll())) }
    }
}

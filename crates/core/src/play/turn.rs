//! Making moves in a race: the choice, the throw, and any dice and answers that rules ask for on the way.

use super::chooser::{Choice, Chooser};
use super::event::{Event, Played};
use super::race::{PlayError, Race};
use super::roll::Roll;
use crate::rules::{ActionId, Advance, Decision, Input, Move, Need, Next, Outcome, RuleId, Seat, Throw};

/// A move that has begun and waits for something.
#[derive(Clone, Debug)]
pub struct OpenMove {
    pub moved: Move,
    pub roll: Roll,
}

/// A move's event once it has ended, and `None` while it is open.
type Progress = Result<Option<Event>, PlayError>;

impl Race {
    /// The actions that the seat to move can take, in menu order. There are none in mid-move, or once it has won or is out.
    pub fn offered(&self) -> impl Iterator<Item = ActionId> {
        let can_begin = self.open.is_none() && self.position[self.mover()].ending.is_none();
        let offers = self.game.table().offers(self.state()).filter(move |_| can_begin);
        offers.filter_map(|offer| if let Decision::Action(action) = offer.decision { Some(action) } else { None })
    }

    /// The optional rule that waits for the mover's yes or no, if one does.
    pub fn question(&self) -> Option<RuleId> {
        if let Need::Answer(rule) = self.need()? { Some(rule) } else { None }
    }

    /// Moves the seat whose go it is by a given roll, and passes the turn on if that ends it.
    ///
    /// Any dice that rules throw are random, and the answer to any question is yes. [`Self::begin`] stops to ask.
    ///
    /// # Errors
    ///
    /// If the game is over, the seat must miss its turn, a move is open, or this one cannot be resolved.
    pub fn play(&mut self, action: ActionId, roll: Roll) -> Result<Event, PlayError> {
        let begun = self.start_move(action, roll)?;
        self.finish_move(begun, &mut |_: &Self| action)
    }

    /// As [`Self::play`], but gives `None` if the move comes to a [`Self::question`], for [`Self::answer`] to go on.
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
        let begun = self.start_move(action, roll)?;
        self.throw_for_rules(begun)
    }

    /// Answers the open question and goes on with the move. It gives `None` if that comes to another question.
    ///
    /// # Errors
    ///
    /// If no question is open, or the move cannot be resolved.
    pub fn answer(&mut self, yes: bool) -> Result<Option<Event>, PlayError> {
        self.question().ok_or(PlayError::NoQuestion)?;
        let answered = self.supply(Input::Answer(yes))?;
        self.throw_for_rules(answered)
    }

    /// Makes the next move with random throws, or finishes an open one, or lets the next seat miss its turn.
    ///
    /// # Errors
    ///
    /// If the game is over, or the chooser is unable to choose or picks an action that is not offered.
    pub fn make_move(&mut self, chooser: &mut impl Chooser) -> Result<Event, PlayError> {
        if let Some(event) = self.pass() {
            return Ok(event);
        }
        self.check_playing()?;
        let mut begun = None;
        if self.open.is_none() {
            let action = self.choose(chooser)?;
            let roll = self.roll(action);
            begun = self.start_move(action, roll)?;
        }
        self.finish_move(begun, chooser)
    }

    /// Moves one seat by a random throw of the first action on offer that has dice. See [`Self::move_seat_by`].
    ///
    /// # Errors
    ///
    /// If the game is over, a move is open, or the seat is out or does not exist.
    pub fn move_seat(&mut self, seat: Seat) -> Result<Event, PlayError> {
        let action = self.dice_action(seat)?;
        let roll = self.roll(action);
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

    pub fn open_move(&self) -> Option<&OpenMove> {
        self.open.as_ref()
    }

    /// What the open move waits for.
    pub fn need(&self) -> Option<Need> {
        self.open.as_ref()?.moved.need()
    }

    /// Lets the seat to move miss its turn, if the game goes on and it must.
    pub fn pass(&mut self) -> Option<Event> {
        let miss = self.must_miss().filter(|_| !self.status().is_over())?;
        let (seat, square) = (self.mover(), self.square(self.mover()));
        if let Some(values) = self.last_values.get_mut(&seat) {
            *values = self.game.values_as_turn_begins(square, seat, values);
        }
        Some(self.advance(Played::Miss(miss)))
    }

    /// The action that `chooser` gives for the seat to move.
    pub fn choose(&mut self, chooser: &mut impl Chooser) -> Result<ActionId, PlayError> {
        let offered: Vec<ActionId> = self.offered().collect();
        match offered[..] {
            [] => Err(PlayError::MoveOpen),
            [only] => Ok(only),
            _ => match chooser.choose(self) {
                Choice::Action(action) => Ok(action),
                Choice::Random => Ok(offered[self.choices.below(offered.len() as u64) as usize]),
                Choice::Answer(_) | Choice::Unable => Err(PlayError::NoChoice),
            },
        }
    }

    /// The answer that `chooser` gives to the open question.
    pub fn choose_answer(&mut self, chooser: &mut impl Chooser) -> Result<bool, PlayError> {
        match chooser.choose(self) {
            Choice::Answer(yes) => Ok(yes),
            Choice::Action(_) => Ok(true),
            Choice::Random => Ok(self.choices.below(2) == 0),
            Choice::Unable => Err(PlayError::NoChoice),
        }
    }

    /// Takes a move as far as its throw alone does.
    pub fn start_move(&mut self, action: ActionId, roll: Roll) -> Progress {
        self.check_idle()?;
        if self.must_miss().is_some() {
            return Err(PlayError::MustMiss);
        }
        let moved = self.game.resolve_so_far(self.state(), action, roll.throw(), &[])?;
        Ok(self.reach(OpenMove { moved, roll }))
    }

    /// Gives the open move what it needs. If the rules then break down, the move is taken back.
    pub fn supply(&mut self, input: Input) -> Progress {
        let OpenMove { moved, roll } = self.open.take().ok_or(PlayError::NoQuestion)?;
        let (seat, inputs) = (self.mover(), [moved.inputs(), &[input]].concat());
        self.position[seat].state = moved.state();
        let moved = self.game.resolve_so_far(moved.state(), moved.action(), roll.throw(), &inputs)?;
        Ok(self.reach(OpenMove { moved, roll }))
    }

    /// Ends a move, or leaves it open.
    fn reach(&mut self, OpenMove { moved, roll }: OpenMove) -> Option<Event> {
        if moved.need().is_none() {
            return Some(self.advance(Played::Move(moved.into(), roll)));
        }
        // Solvers see an open question as a state. They see a move that waits for dice as at its last choice.
        let is_answer = |&count: &usize| matches!(moved.inputs().get(count), None | Some(Input::Answer(_)));
        let counts = (0..=moved.inputs().len()).rev().filter(is_answer).take(2);
        let mut asked = counts.filter_map(|count| {
            self.game.question_state(moved.state(), moved.action(), moved.throw(), &moved.inputs()[..count])
        });
        let (seat, state) = (self.mover(), asked.next().unwrap_or(moved.state()));
        self.position[seat].state = state;
        self.open = Some(OpenMove { moved, roll });
        None
    }

    /// Throws random dice for an open move until it ends or comes to a question.
    fn throw_for_rules(&mut self, mut ended: Option<Event>) -> Progress {
        while let Some(input) = self.need().and_then(|need| self.roll_for(need)) {
            ended = self.supply(input)?;
        }
        Ok(ended)
    }

    fn finish_move(&mut self, mut ended: Option<Event>, chooser: &mut impl Chooser) -> Result<Event, PlayError> {
        loop {
            if let Some(event) = self.throw_for_rules(ended)? {
                return Ok(event);
            }
            let yes = self.choose_answer(chooser)?;
            ended = self.supply(Input::Answer(yes))?;
        }
    }

    /// The action by which a seat moves out of turn, if it may.
    fn dice_action(&self, seat: Seat) -> Result<ActionId, PlayError> {
        self.players.get(seat.index()).ok_or(PlayError::NoSuchSeat(seat))?;
        self.check_idle()?;
        let offered = self.game.action_ids().filter(|&id| self.game.offer_of(self.position[seat].state, id).is_some());
        let action = offered.min_by_key(|&id| self.game.action(id).dice.is_fixed());
        action.filter(|_| !self.is_out(seat)).ok_or(PlayError::Out(seat))
    }

    fn check_playing(&self) -> Result<(), PlayError> {
        if self.status().is_over() { Err(PlayError::Over) } else { Ok(()) }
    }

    fn check_idle(&self) -> Result<(), PlayError> {
        self.check_playing()?;
        if self.open.is_some() { Err(PlayError::MoveOpen) } else { Ok(()) }
    }

    fn advance(&mut self, played: Played) -> Event {
        let seat = self.mover();
        let outcome = if let Played::Move(moved, _) = &played { Some(moved.outcome()) } else { None };
        let advance = self.position.advance(&self.game, outcome);
        self.turns = self.turns.saturating_add(advance.turn_over.into());
        self.event(seat, played, advance)
    }

    fn move_out_of_turn(&mut self, seat: Seat, action: ActionId, roll: Roll) -> Result<Event, PlayError> {
        let (state, mut inputs) = (self.position[seat].state, Vec::new());
        let moved = loop {
            let moved = self.game.resolve_so_far(state, action, roll.throw(), &inputs)?;
            let Some(need) = moved.need() else { break moved };
            inputs.push(self.roll_for(need).unwrap_or(Input::Answer(true)));
        };
        let outcome = moved.outcome();
        let next = outcome.next.state().map_or(outcome.next, |state| Next::State(self.game.placed(state, moved.to())));
        let advance = self.position.place(&self.game, seat, Outcome { next, again: false, ..outcome });
        Ok(self.event(seat, Played::Move(moved.into(), roll), advance))
    }

    fn event(&mut self, seat: Seat, played: Played, advance: Advance) -> Event {
        let variables = match &played {
            Played::Move(moved, _) => moved.variables().into(),
            Played::Miss(_) => self.variables(seat)[..].into(),
        };
        let squares = self.seats().map(|seat| self.square(seat)).collect();
        let out = self.seats().filter(|&seat| self.is_out(seat)).collect();
        let event = Event { seat, played, advance, squares, variables, out, status: self.status() };
        if self.position[seat].ending.is_some() {
            self.last_values.insert(seat, event.variables.clone());
        }
        event
    }
}

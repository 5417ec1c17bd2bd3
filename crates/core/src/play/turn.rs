//! What a game in progress needs next, and applying that. It takes a position's chance apart into the throws that make it.

use super::chooser::Choice;
use super::error::PlayError;
use super::event::{Event, Played};
use super::race::{OpenMove, Race};
use super::roll::Roll;
use crate::rules::{ActionId, Advance, Decision, Input, Miss, Offers, PositionNeed, RuleId, RuleNeed, Seat, Status};

/// The one thing that a game needs in order to go on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Needs {
    /// The mover's choice among the actions that are [offered](Race::offered).
    Action,
    /// The mover's yes or no to an optional rule.
    Answer(RuleId),
    /// A throw of the chosen action's dice.
    Throw(ActionId),
    /// A throw of a rule's own dice.
    RuleThrow(RuleNeed),
    /// For the mover to pass, since it must miss its turn.
    Pass(Miss),
    /// The game is over.
    Nothing(Status),
}

/// What meets [`Needs`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Given {
    Choice(Choice),
    Roll(Roll),
    Pass,
}

impl Race {
    #[doc(hidden)]
    pub fn needs(&self) -> Needs {
        match (self.need(), &self.chosen) {
            (Some(RuleNeed::Answer(rule)), _) => Needs::Answer(rule),
            (Some(need), _) => Needs::RuleThrow(need),
            (None, Some((action, _))) => Needs::Throw(*action),
            (None, None) => match (self.status(), self.position.needs(&self.game)) {
                (Status::Playing, PositionNeed::Choice(_)) => Needs::Action,
                (Status::Playing, PositionNeed::Pass(miss)) => Needs::Pass(miss),
                (status, _) => Needs::Nothing(status),
            },
        }
    }

    /// Gives the game what it needs. There is an event once that has ended a move, or a missed turn.
    #[doc(hidden)]
    pub fn apply(&mut self, given: Given) -> Result<Option<Event>, PlayError> {
        match (self.needs(), given) {
            (Needs::Action, Given::Choice(choice)) => self.choose_action(choice).map(|()| None),
            (Needs::Answer(_), Given::Choice(choice)) => {
                let yes = match choice {
                    Choice::Answer(yes) => yes,
                    Choice::Action(_) => true,
                    Choice::Random => self.choices.below(2) == 0,
                    Choice::Unable => return Err(PlayError::NoChoice),
                };
                self.supply(Input::Answer(yes))
            }
            (Needs::Throw(action), Given::Roll(roll)) => {
                self.chosen.take().into_iter().for_each(|(_, choices)| self.choices = choices);
                self.start_move(action, roll)
            }
            (Needs::RuleThrow(need), Given::Roll(roll)) => self.supply(need.met_by(&self.game, roll.throw().total())),
            (Needs::Pass(miss), Given::Pass) => Ok(Some(self.pass(miss))),
            (Needs::Nothing(_), _) => Err(PlayError::Over),
            _ => Err(PlayError::NotNeeded),
        }
    }

    /// The answer that the question which was open in `asked` has just been given, with `event` if that ended its move.
    #[doc(hidden)]
    pub fn answer_given(&self, asked: &Self, event: Option<&Event>) -> Option<bool> {
        let moved = event.map_or(self.open.as_ref().map(|open| &open.moved), Event::moved)?;
        let given = moved.inputs().get(asked.open.as_ref()?.moved.inputs().len())?;
        if let Input::Answer(yes) = given { Some(*yes) } else { None }
    }

    /// The game as it stood before the action whose throw it needs was chosen.
    #[doc(hidden)]
    pub fn before_choice(&self) -> Self {
        Self { chosen: None, ..self.clone() }
    }

    /// The actions that the seat to move can take, in menu order. There are none in mid-move, or once it is out or the game is won.
    pub fn offered(&self) -> impl Iterator<Item = ActionId> {
        let can_begin =
            self.open.is_none() && !self.is_out(self.mover()) && self.position.standings(&self.game).is_none();
        let offers = self.offers().filter(move |_| can_begin);
        offers.filter_map(|offer| if let Decision::Action(action) = offer.decision { Some(action) } else { None })
    }

    /// The mover's actions, or its answers to the open question.
    #[doc(hidden)]
    pub fn offers(&self) -> Offers<'_> {
        self.position.offers(&self.game)
    }

    /// The optional rule that waits for the mover's yes or no, if one does.
    pub fn question(&self) -> Option<RuleId> {
        if let RuleNeed::Answer(rule) = self.need()? { Some(rule) } else { None }
    }

    #[doc(hidden)]
    pub fn open_move(&self) -> Option<&OpenMove> {
        self.open.as_ref()
    }

    /// What the open move waits for.
    #[doc(hidden)]
    pub fn need(&self) -> Option<RuleNeed> {
        self.open.as_ref()?.moved.need()
    }

    fn choose_action(&mut self, choice: Choice) -> Result<(), PlayError> {
        let mut choices = self.choices.clone();
        let action = match choice {
            Choice::Action(action) => Some(action),
            Choice::Random => self.offered().nth(choices.below(self.offered().count() as u64) as usize),
            Choice::Answer(_) | Choice::Unable => None,
        };
        self.chosen = Some((action.ok_or(PlayError::NoChoice)?, choices));
        Ok(())
    }

    fn pass(&mut self, miss: Miss) -> Event {
        let (seat, square) = (self.mover(), self.square(self.mover()));
        if let Some(values) = self.last_values.get_mut(&seat) {
            *values = self.game.values_as_turn_begins(square, seat, values);
        }
        self.advance(Played::Miss(miss))
    }

    /// Takes a move as far as its throw alone does.
    pub(super) fn start_move(&mut self, action: ActionId, roll: Roll) -> Result<Option<Event>, PlayError> {
        self.check_idle()?;
        if self.must_miss().is_some() {
            return Err(PlayError::MustMiss);
        }
        let moved = self.game.resolve_so_far(self.state(), action, roll.throw(), &[])?;
        Ok(self.reach(OpenMove { moved, roll }))
    }

    /// Gives the open move what it needs. If the rules then break down, the move is taken back.
    pub(super) fn supply(&mut self, input: Input) -> Result<Option<Event>, PlayError> {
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

    pub(super) fn check_idle(&self) -> Result<(), PlayError> {
        match self.needs() {
            Needs::Action | Needs::Pass(_) => Ok(()),
            Needs::Nothing(_) => Err(PlayError::Over),
            Needs::Answer(_) | Needs::Throw(_) | Needs::RuleThrow(_) => Err(PlayError::MoveOpen),
        }
    }

    fn advance(&mut self, played: Played) -> Event {
        let seat = self.mover();
        let outcome = if let Played::Move(moved, _) = &played { Some(moved.outcome()) } else { None };
        let advance = self.position.advance(&self.game, outcome);
        self.turns = self.turns.saturating_add(advance.turn_over.into());
        self.event(seat, played, advance)
    }

    pub(super) fn event(&mut self, seat: Seat, played: Played, advance: Advance) -> Event {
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

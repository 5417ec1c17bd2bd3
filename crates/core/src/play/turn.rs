//! What a game in progress needs next, and applying that. It takes a position's chance apart into the throws that make it.

use super::chooser::Choice;
use super::error::PlayError;
use super::event::{Event, Played};
use super::race::{OpenMove, Race};
use super::roll::Roll;
use crate::rules::{
    ActionId, Advance, Decision, Ending, Extra, Input, Miss, Offers, Outcome, PositionNeed, RuleId, RuleNeed, Seat,
    State, Status, Values,
};

/// The one thing that a game needs in order to go on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Needs {
    /// The mover's choice among the actions that are [offered](Race::offered).
    Action,
    /// The mover's choice among its [tokens' moves](Race::token_moves).
    Token,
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
            (None, None) if self.thrown.is_some() => Needs::Token,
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
            (Needs::Token, Given::Choice(choice)) => self.choose_token(choice).map(Some),
            (Needs::Answer(_), Given::Choice(choice)) => {
                let yes = match choice {
                    Choice::Answer(yes) => yes,
                    Choice::Action(_) => true,
                    Choice::Random => self.choices.below(2) == 0,
                    Choice::Token(_) | Choice::Unable => return Err(PlayError::NoChoice),
                };
                self.supply(Input::Answer(yes))
            }
            (Needs::Throw(action), Given::Roll(roll)) => {
                self.chosen.take().into_iter().for_each(|(_, choices)| self.choices = choices);
                self.start_move(action, roll)
            }
            (Needs::RuleThrow(need), Given::Roll(roll)) => {
                self.take_card(self.card(need.deck(&self.game), roll.throw().total())?);
                self.supply(need.met_by(&self.game, roll.throw().total()))
            }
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
            self.open.is_none() && !self.position.is_out(self.mover()) && self.status().standings().is_none();
        let offers = self.offers().filter(move |_| can_begin);
        offers.filter_map(|offer| if let Decision::Action(action) = offer.decision { Some(action) } else { None })
    }

    /// The mover's actions, its tokens' moves, or its answers to the open question.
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
            Choice::Answer(_) | Choice::Token(_) | Choice::Unable => None,
        };
        self.chosen = Some((action.ok_or(PlayError::NoChoice)?, choices));
        Ok(())
    }

    fn choose_token(&mut self, choice: Choice) -> Result<Event, PlayError> {
        let place = match choice {
            Choice::Token(place) if place < self.token_moves().len() => place,
            Choice::Action(_) => 0,
            Choice::Random => self.choices.below(self.token_moves().len() as u64) as usize,
            _ => return Err(PlayError::NoChoice),
        };
        let (outcome, (action, roll)) =
            (self.offers().at(place).outcome(0), self.thrown.take().ok_or(PlayError::NotNeeded)?);
        self.go_on_with_tokens(action, roll, outcome).ok_or(PlayError::NoChoice)
    }

    /// Applies the outcome of a throw or of a token's choice. There is no event while a token is still to be chosen.
    fn go_on_with_tokens(&mut self, action: ActionId, roll: Roll, outcome: Outcome) -> Option<Event> {
        let (game, throw) = (&self.game, roll.throw());
        if let Some(moved) = self.position.token_move_by(game, outcome) {
            let moved = game.explain(moved.state, action, throw);
            let values = moved.variables().into();
            return Some(self.advance(Played::Move(moved.into(), roll), values, Some(outcome)));
        }
        self.position.throw(game, outcome.extra.pick.get());
        if !self.token_moves().is_empty() {
            self.thrown = Some((action, roll));
            return None;
        }
        self.position.throw(game, None);
        let values = game.values_of(outcome.extra.onward()?);
        Some(self.advance(Played::Lost(action, roll), values, Some(outcome)))
    }

    fn pass(&mut self, miss: Miss) -> Event {
        let (seat, square) = (self.mover(), self.game.square_of(self.state()));
        if let Some(values) = self.last_values.get_mut(&seat) {
            *values = self.game.values_as_turn_begins(square, seat, values);
        }
        self.advance(Played::Miss(miss), self.variables(seat).into(), None)
    }

    /// Takes a move as far as its throw alone does.
    pub(super) fn start_move(&mut self, action: ActionId, roll: Roll) -> Result<Option<Event>, PlayError> {
        self.check_idle()?;
        if self.must_miss().is_some() {
            return Err(PlayError::MustMiss);
        }
        let card = self.card(self.game.action(action).deck, roll.throw().total())?;
        if !self.game.has_several_tokens() {
            let moved = self.game.resolve_so_far(self.state(), action, roll.throw(), &[])?;
            self.take_card(card);
            return Ok(self.reach(OpenMove { moved, roll }));
        }
        let offer = self.offers().find(|offer| offer.decision == Decision::Action(action));
        let place = self.game.action(action).place_of(roll.throw(), self.game.detail());
        let outcome = offer.zip(place).map(|(offer, place)| offer.outcome(place)).ok_or(PlayError::SeveralTokens)?;
        self.take_card(card);
        let extra = Extra { card: Default::default(), ..outcome.extra };
        Ok(self.go_on_with_tokens(action, roll, Outcome { extra, ..outcome }))
    }

    /// Gives the open move what it needs. If the rules then break down, the move is taken back.
    pub(super) fn supply(&mut self, input: Input) -> Result<Option<Event>, PlayError> {
        let OpenMove { moved, roll } = self.open.take().ok_or(PlayError::NoQuestion)?;
        let (seat, inputs) = (self.mover(), [moved.inputs(), &[input]].concat());
        self.position[seat].state = self.game.with_context(moved.state(), 0);
        let moved = self.game.resolve_so_far(moved.state(), moved.action(), roll.throw(), &inputs)?;
        Ok(self.reach(OpenMove { moved, roll }))
    }

    /// Ends a move, or leaves it open.
    fn reach(&mut self, OpenMove { moved, roll }: OpenMove) -> Option<Event> {
        if moved.need().is_none() {
            let (values, outcome) = (moved.variables().into(), moved.outcome());
            return Some(self.advance(Played::Move(moved.into(), roll), values, Some(outcome)));
        }
        // Solvers see an open question or draw as a state. They see a move that waits for dice as at the last such.
        let mut asked = (0..=moved.inputs().len()).rev().filter_map(|count| {
            self.game.question_state(moved.state(), moved.action(), moved.throw(), &moved.inputs()[..count])
        });
        let (seat, state) = (self.mover(), asked.next().unwrap_or(self.game.with_context(moved.state(), 0)));
        self.position[seat].state = state;
        self.open = Some(OpenMove { moved, roll });
        None
    }

    pub(super) fn check_idle(&self) -> Result<(), PlayError> {
        match self.needs() {
            Needs::Action | Needs::Pass(_) => Ok(()),
            Needs::Nothing(_) => Err(PlayError::Over),
            Needs::Token | Needs::Answer(_) | Needs::Throw(_) | Needs::RuleThrow(_) => Err(PlayError::MoveOpen),
        }
    }

    /// `variables` are the mover's as its move ends.
    fn advance(&mut self, played: Played, variables: Values, outcome: Option<Outcome>) -> Event {
        let (seat, state) = (self.mover(), self.state());
        let sent = outcome.and_then(|outcome| self.position.sent_by(&self.game, seat, outcome));
        let advance = self.position.advance(&self.game, outcome);
        self.turns = self.turns.saturating_add(advance.turn_over.into());
        Event { sent, ..self.event(seat, state, played, variables, advance) }
    }

    pub(super) fn event(
        &mut self,
        seat: Seat,
        state: State,
        played: Played,
        variables: Values,
        advance: Advance,
    ) -> Event {
        let (game, token) = (&self.game, &mut self.position[seat]);
        if token.ending.is_some() {
            self.last_values.insert(seat, variables.clone());
        }
        // A lone token may win short of the goal, and is shown there.
        if let (Played::Move(moved, _), Some(Ending::Won), false) = (&played, token.ending, game.has_several_tokens()) {
            let is_short = game.board().can_move_from(moved.to());
            token.state = if is_short { game.placed(token.state, moved.to()) } else { token.state };
        }
        let (placed, tokens) = (self.give_places(), Vec::from_iter(self.seats().map(|seat| self.squares(seat))));
        Event {
            seat,
            state: (!matches!(played, Played::Miss(_))).then_some(state),
            played,
            advance,
            sent: None,
            has_shuffled: std::mem::take(&mut self.has_shuffled),
            squares: tokens.iter().map(|own| own[0]).collect(),
            tokens,
            places: self.places.clone(),
            placed,
            variables,
            out: self.seats().filter(|&seat| self.is_out(seat)).collect(),
            status: self.status(),
        }
    }
}

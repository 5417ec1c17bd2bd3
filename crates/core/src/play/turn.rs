//! What a game in progress needs next, and applying that. A position's chance is taken here one throw at a time.

use super::chooser::Choice;
use super::error::PlayError;
use super::event::{Event, Played};
use super::race::{OpenMove, Race};
use super::roll::{DiceSource, Roll, RollError};
use crate::rules::text::quoted;
use crate::rules::{
    ActionId, Advance, Decision, Deck, Dice, Ending, Extra, Input, Labels, Miss, Outcome, PositionNeed, RuleId,
    RuleNeed, Seat, State, Status, Values,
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

#[doc(hidden)]
impl Race {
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
                if let Some((_, choices)) = self.chosen.take() {
                    self.choices = choices;
                }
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

    /// The one driver of a game. It plays until a move ends, or until `choose` or `throw` has nothing to give.
    pub fn drive<E: From<PlayError>>(
        &mut self,
        mut choose: impl FnMut(&Self) -> Result<Option<Choice>, E>,
        mut throw: impl FnMut(&mut Self) -> Result<Option<Roll>, E>,
    ) -> Result<Option<Event>, E> {
        loop {
            let given = match self.needs() {
                Needs::Action | Needs::Token | Needs::Answer(_) => choose(self)?.map(Given::Choice),
                Needs::Throw(_) | Needs::RuleThrow(_) => throw(self)?.map(Given::Roll),
                Needs::Pass(_) => Some(Given::Pass),
                Needs::Nothing(_) => return Err(PlayError::Over.into()),
            };
            let Some(given) = given else { return Ok(None) };
            if let Some(event) = self.apply(given)? {
                return Ok(Some(event));
            }
        }
    }

    /// A throw of the dice that the game needs, if it needs any.
    pub fn random_roll(&mut self) -> Option<Roll> {
        match self.needs() {
            Needs::Throw(action) => Some(self.roll(action)),
            Needs::RuleThrow(need) => Some(self.draw(&need.dice(&self.game)?, need.deck(&self.game))),
            _ => None,
        }
    }

    /// The next throw from the race's source. `None` if it must be asked for, or if the list has run out.
    pub fn take_roll(&mut self) -> Result<Option<Roll>, RollError> {
        let is_fixed = matches!(self.needs(), Needs::Throw(action) if self.game.action(action).dice.is_fixed());
        match &mut self.dice_source {
            DiceSource::Listed(throws) if !is_fixed => {
                throws.pop_front().map(|throw| self.read_roll(&throw)).transpose()
            }
            DiceSource::Asked if !is_fixed => Ok(None),
            _ => Ok(self.random_roll()),
        }
    }

    /// Reads a throw that was typed. The game must need one.
    pub fn read_roll(&self, text: &str) -> Result<Roll, RollError> {
        let (game, unlabelled) = (&self.game, Labels::default());
        let (roll, deck) = if let Needs::Throw(action) = self.needs() {
            (Roll::parse_in(game, Some(self.state()), action, text)?, game.action(action).deck)
        } else {
            let need = self.need().and_then(|need| Some((need, need.dice(game)?)));
            let (need, dice) = need.expect("the game needs a throw");
            let roll = game.rule(need.rule()).roll.as_ref().filter(|_| matches!(need, RuleNeed::Roll(_)));
            (Roll::read(&dice, roll.map_or(&unlabelled, |roll| &roll.labels), text)?, need.deck(game))
        };
        let is_gone = |_| RollError(format!("no card {} is left in the deck", quoted(text.trim())));
        self.card(deck, roll.throw().total()).map(|_| roll).map_err(is_gone)
    }

    /// Throws dice, or picks one of the cards that are left without taking it.
    pub(super) fn draw(&mut self, dice: &Dice, deck: Option<Deck>) -> Roll {
        let left = deck.map(|deck| self.game.cards().as_dice(deck, &self.position.rest.cards));
        Roll::of_dice(left.as_ref().unwrap_or(dice), &mut self.dice)
    }

    /// The kind of card that a throw is, if there is a deck.
    pub(super) fn card(&self, deck: Option<Deck>, face: i64) -> Result<Option<usize>, PlayError> {
        let find = |deck| self.game.cards().kind_of(deck, face).filter(|&kind| self.position.rest.cards[kind] > 0);
        deck.map(|deck| find(deck).ok_or(PlayError::NoCard(face))).transpose()
    }

    pub(super) fn take_card(&mut self, kind: Option<usize>) {
        self.has_shuffled |= kind.is_some_and(|kind| self.game.cards().take(&mut self.position.rest.cards, kind));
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
            let moved = game.explain(moved.state, action, throw, &[]);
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
        let (seat, square) = (self.mover(), self.game.board().index(self.game.square_of(self.state())));
        if let Some(values) = self.last_values.get_mut(&seat) {
            *values = self.game.states.refreshed_values(square, seat, values);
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
        // Solvers see an open question or draw as a state. A move that waits for dice is left in the last such state.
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

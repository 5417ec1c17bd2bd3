//! A game in progress.

use std::collections::VecDeque;
use std::sync::Arc;

use super::chooser::{Choice, Chooser};
use super::event::Event;
use super::generator::Generator;
use super::player::{Player, Strategy};
use super::roll::Roll;
use super::setup::{Setup, SetupError, assign_strategies};
use crate::rules::{ActionId, Game, Meeting, Miss, Move, MoveError, Position, Seat, Square, Status, Throw};

pub(crate) const DEFAULT_MAX_TURNS: u64 = 1_000_000;

/// The moves that a game limited to `max_turns` may make, since one turn can be all but endless.
pub(crate) fn move_allowance(max_turns: u64) -> u64 {
    max_turns.saturating_mul(10).saturating_add(1_000_000)
}

/// Where a front end gets its throws. It is kept here so that it is saved with the game.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) enum Supply {
    #[default]
    Generated,
    /// The throws still to come, as typed.
    Listed(VecDeque<String>),
    Asked,
}

/// Something that cannot be done as the game stands.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum PlayError {
    /// The game has ended.
    #[error("the game is over")]
    Over,
    /// The seat to move must miss its turn.
    #[error("this seat must miss its turn")]
    MustMiss,
    /// The game has fewer seats.
    #[error("there is no seat {}", .0.number())]
    NoSuchSeat(Seat),
    /// The rules break down on a number that their dice cannot throw.
    #[error(transparent)]
    Move(#[from] MoveError),
}

/// A game in progress: its rules, players, tokens and dice. It is ready for single moves at once.
///
/// ```
/// use dicerace::{AtRandom, Game, Race, Seat, Setup, Square, Status};
///
/// let mut race = Race::new(Game::built_in("shots-and-lattes").unwrap(), &Setup::new().seed(1))?;
/// race.move_seat_by(Seat::new(0), 7)?; // a latté
/// assert_eq!(race.square(Seat::new(0)), Square::new(12));
///
/// assert!(matches!(race.play_one_game(&mut AtRandom), Status::Won(_)));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Race {
    pub(super) game: Arc<Game>,
    pub(super) players: Vec<Player>,
    pub(super) opening: Position,
    pub(super) position: Position,
    pub(super) turns: u64,
    pub(super) dice: Generator,
    pub(super) choices: Generator,
    pub(crate) supply: Supply,
}

impl Race {
    /// A new game.
    ///
    /// # Errors
    ///
    /// If the setup does not fit the game.
    pub fn new(game: impl Into<Arc<Game>>, setup: &Setup) -> Result<Self, SetupError> {
        let game = game.into();
        let (players, squares) = setup.seat(&game)?;
        let (opening, dice) = (Position::new(&game, squares), Generator::new(setup.seed));
        Ok(Self {
            game,
            players,
            position: opening.clone(),
            opening,
            turns: 0,
            choices: dice.apart(),
            dice,
            supply: Supply::Generated,
        })
    }

    /// The rules.
    pub fn game(&self) -> &Arc<Game> {
        &self.game
    }

    /// The players in turn order.
    pub fn players(&self) -> &[Player] {
        &self.players
    }

    /// The seats in turn order.
    pub fn seats(&self) -> impl ExactSizeIterator<Item = Seat> + Clone + use<> {
        (0..self.players.len()).map(Seat::new)
    }

    /// The seat whose go it is.
    pub fn mover(&self) -> Seat {
        Seat::new(self.position.mover)
    }

    /// Where a seat's token is.
    ///
    /// # Panics
    ///
    /// If there is no such seat.
    pub fn square(&self, seat: Seat) -> Square {
        self.game.board().square(self.position.tokens[seat.index()].square)
    }

    /// The turns completed so far, by all seats together.
    pub fn turns(&self) -> u64 {
        self.turns
    }

    /// Whether the game goes on, and if not, why.
    pub fn status(&self) -> Status {
        self.position.status(&self.game)
    }

    /// Why the seat to move must miss this turn, if it must.
    pub fn must_miss(&self) -> Option<Miss> {
        self.position.miss(&self.game)
    }

    /// Throws an action's dice without moving.
    pub fn roll(&mut self, action: ActionId) -> Roll {
        Roll::random(&self.game, action, &mut self.dice)
    }

    /// Moves the seat whose go it is by a given roll, and passes the turn on if that ends it.
    ///
    /// # Errors
    ///
    /// If the game is over, the seat must miss its turn, or the move cannot be resolved.
    pub fn play(&mut self, action: ActionId, roll: Roll) -> Result<Event, PlayError> {
        self.check_playing()?;
        if self.must_miss().is_some() {
            return Err(PlayError::MustMiss);
        }
        let moved = self.game.resolve(self.square(self.mover()), action, roll.throw())?;
        Ok(self.advance(Ok((moved, roll))))
    }

    /// Makes the next move with a random throw, or lets the next seat miss its turn.
    ///
    /// # Errors
    ///
    /// If the game is over.
    pub fn make_move(&mut self, chooser: &mut impl Chooser) -> Result<Event, PlayError> {
        if let Some(event) = self.pass() {
            return Ok(event);
        }
        self.check_playing()?;
        let action = self.choose(chooser);
        let roll = self.roll(action);
        self.play(action, roll)
    }

    /// Moves one seat by a random throw of the first action that has dice. See [`Self::move_seat_by`].
    ///
    /// # Errors
    ///
    /// If the game is over or there is no such seat.
    pub fn move_seat(&mut self, seat: Seat) -> Result<Event, PlayError> {
        self.check_seat(seat)?;
        let roll = self.roll(self.dice_action());
        self.move_out_of_turn(seat, roll)
    }

    /// Moves one seat by any number, with all the rules, whoever's go it is. The order of turns is left alone.
    ///
    /// # Errors
    ///
    /// If the game is over, there is no such seat, or the move cannot be resolved.
    pub fn move_seat_by(&mut self, seat: Seat, spaces: i64) -> Result<Event, PlayError> {
        self.check_seat(seat)?;
        self.move_out_of_turn(seat, Throw::of(spaces).into())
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

    /// Puts the tokens back where they began. The dice roll on, so the next game is a different one.
    pub fn reset(&mut self) {
        self.position.clone_from(&self.opening);
        self.turns = 0;
    }

    pub(crate) fn position(&self) -> &Position {
        &self.position
    }

    pub(crate) fn player(&self, seat: Seat) -> &Player {
        &self.players[seat.index()]
    }

    /// Hands every seat to the computer.
    pub(crate) fn automate(&mut self) {
        self.players.iter_mut().for_each(|player| player.is_bot = true);
    }

    pub(crate) fn set_strategies(&mut self, strategies: &[Strategy]) -> Result<(), SetupError> {
        assign_strategies(&self.game, &mut self.players, strategies)
    }

    /// Lets the seat to move miss its turn, if the game goes on and it must.
    pub(crate) fn pass(&mut self) -> Option<Event> {
        let miss = self.must_miss().filter(|_| !self.status().is_over())?;
        Some(self.advance(Err(miss)))
    }

    /// The action that `chooser` gives for the seat to move.
    pub(crate) fn choose(&mut self, chooser: &mut impl Chooser) -> ActionId {
        let actions = self.game.actions().len() as u64;
        match if actions == 1 { Choice::Action(ActionId(0)) } else { chooser.choose(self) } {
            Choice::Action(action) => action,
            Choice::Random => ActionId(self.choices.below(actions) as u32),
        }
    }

    fn dice_action(&self) -> ActionId {
        self.game.action_ids().find(|&action| !self.game.action(action).dice.is_fixed()).unwrap_or(ActionId(0))
    }

    fn check_playing(&self) -> Result<(), PlayError> {
        if self.status().is_over() { Err(PlayError::Over) } else { Ok(()) }
    }

    fn check_seat(&self, seat: Seat) -> Result<(), PlayError> {
        if seat.index() < self.players.len() { self.check_playing() } else { Err(PlayError::NoSuchSeat(seat)) }
    }

    fn advance(&mut self, played: Result<(Move, Roll), Miss>) -> Event {
        let seat = self.mover();
        let advance = self.position.advance(&self.game, played.as_ref().ok().map(|(moved, _)| moved.outcome()));
        self.turns = self.turns.saturating_add(advance.turn_over.into());
        self.event(seat, played, advance.meeting, advance.turn_over)
    }

    fn move_out_of_turn(&mut self, seat: Seat, roll: Roll) -> Result<Event, PlayError> {
        let moved = self.game.resolve(self.square(seat), self.dice_action(), roll.throw())?;
        let meeting = self.position.place(&self.game, seat.index(), moved.outcome());
        Ok(self.event(seat, Ok((moved, roll)), meeting, true))
    }

    fn event(
        &self,
        seat: Seat,
        played: Result<(Move, Roll), Miss>,
        meeting: Option<Meeting>,
        turn_over: bool,
    ) -> Event {
        Event {
            seat,
            played,
            meeting,
            turn_over,
            squares: self.seats().map(|seat| self.square(seat)).collect(),
            status: self.status(),
        }
    }
}

//! The one driver of a game, and the library's ways of making moves with it.

use super::chooser::{Choice, Chooser};
use super::error::PlayError;
use super::event::Event;
use super::race::Race;
use super::roll::Roll;
use super::turn::{Given, Needs};
use crate::rules::{ActionId, Status};

pub const DEFAULT_MAX_TURNS: u64 = 1_000_000;

/// The moves that a game limited to `max_turns` may make, since one turn can be all but endless.
pub fn move_allowance(max_turns: u64) -> u64 {
    max_turns.saturating_mul(10).saturating_add(1_000_000)
}

impl Race {
    /// Plays until a move ends, or until `choose` or `throw` has nothing to give.
    #[doc(hidden)]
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

    /// The action that is offered, where there is no other to choose.
    #[doc(hidden)]
    pub fn only_action(&self) -> Option<ActionId> {
        let mut offered = self.offered();
        offered.next().filter(|_| offered.next().is_none())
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

    fn until_question(&mut self, ended: Option<Event>) -> Result<Option<Event>, PlayError> {
        if ended.is_some() { Ok(ended) } else { self.drive(|_| Ok(None), |race| Ok(race.random_roll())) }
    }
}

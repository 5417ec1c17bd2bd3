//! A game in progress.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::dice_source::DiceSource;
use super::error::SetupError;
use super::generator::Generator;
use super::player::{Player, Strategy};
use super::roll::Roll;
use super::setup::{Setup, assign_strategies};
use crate::rules::{
    ActionId, Ending, Game, Miss, Move, Position, Seat, Square, State, Status, Token, TokenMove, Values,
};

/// A move that has begun and waits for something.
#[derive(Clone, Debug)]
pub struct OpenMove {
    pub moved: Move,
    pub roll: Roll,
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
    /// The action whose throw is awaited, and the stream of choices once it is made. Neither is saved, so that a game
    /// which is put away at that moment chooses the same again.
    pub(super) chosen: Option<(ActionId, Generator)>,
    pub(super) open: Option<OpenMove>,
    /// The throw for which one of several tokens must be chosen.
    pub(super) thrown: Option<(ActionId, Roll)>,
    /// Whether the move in hand has used up a deck.
    pub(super) has_shuffled: bool,
    /// By seat. Empty unless the game is played for places.
    pub(super) places: Vec<Option<usize>>,
    /// For the seats that have won or are out, whose tokens no longer hold them.
    pub(super) last_values: BTreeMap<Seat, Values>,
    pub(super) turns: u64,
    pub(super) dice: Generator,
    pub(super) choices: Generator,
    pub dice_source: DiceSource,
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
        let (opening, dice) = (Position::with_tokens(&game, &squares), Generator::new(setup.seed));
        Ok(Self {
            game,
            players,
            position: opening.clone(),
            opening,
            chosen: None,
            open: None,
            thrown: None,
            has_shuffled: false,
            places: Vec::new(),
            last_values: BTreeMap::new(),
            turns: 0,
            choices: dice.apart(),
            dice,
            dice_source: DiceSource::Generated,
        })
    }

    /// These players and tokens under other rules, to be solved. `None` if a token cannot be as it is there.
    #[doc(hidden)]
    pub fn under(&self, game: Game) -> Option<Self> {
        let mut position = Some(self.position.clone()).filter(|_| self.thrown.is_none())?;
        // A rule that is left out may take its deck along.
        if game.cards().copies.len() != position.rest.cards.len() {
            (position.rest.cards == self.game.cards().copies).then_some(())?;
            position.rest.cards.clone_from(&game.cards().copies);
        }
        for seat in self.seats() {
            let state = Some(position[seat].state).filter(|&state| self.game.question_of(state).is_none())?;
            position[seat].state = game.state_with(self.game.square_of(state), seat, &self.game.values_of(state))?;
        }
        Some(Self { game: Arc::new(game), opening: position.clone(), position, ..self.clone() })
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
        self.position.seats()
    }

    /// The seat whose go it is.
    pub fn mover(&self) -> Seat {
        self.position.mover
    }

    /// Where a seat's token is, or the last of several.
    ///
    /// # Panics
    ///
    /// If there is no such seat.
    pub fn square(&self, seat: Seat) -> Square {
        self.squares(seat)[0]
    }

    /// Where a seat's tokens are, least first.
    ///
    /// # Panics
    ///
    /// If there is no such seat.
    pub fn squares(&self, seat: Seat) -> Vec<Square> {
        if self.place(seat).is_some() && self.position.is_out(seat) && !self.game.has_several_tokens() {
            return vec![Token { ending: Some(Ending::Won), ..self.position[seat] }.square(&self.game)];
        }
        self.position.squares(&self.game, seat)
    }

    /// The moves that the seat to move must choose among, furthest ahead first, if several tokens can use its throw.
    pub fn token_moves(&self) -> &[TokenMove] {
        self.position.token_moves()
    }

    /// The action and the throw that those moves are for.
    pub fn thrown(&self) -> Option<(ActionId, &Roll)> {
        self.thrown.as_ref().map(|(action, roll)| (*action, roll))
    }

    /// A seat's values of [`Game::variables`]. Between its turns, they are those with which the next will begin.
    ///
    /// # Panics
    ///
    /// If there is no such seat.
    pub fn variables(&self, seat: Seat) -> Vec<i64> {
        match (self.open.as_ref().filter(|_| seat == self.mover()), self.last_values.get(&seat)) {
            (Some(open), _) => open.moved.variables().to_vec(),
            (None, Some(values)) => values.to_vec(),
            (None, None) => self.game.values_of(self.position[seat].state).to_vec(),
        }
    }

    /// Whether a rule has put a seat out of the game.
    ///
    /// # Panics
    ///
    /// If there is no such seat.
    pub fn is_out(&self, seat: Seat) -> bool {
        self.position.is_out(seat) && self.place(seat).is_none()
    }

    /// The turns completed so far, by all seats together.
    pub fn turns(&self) -> u64 {
        self.turns
    }

    /// Whether the game goes on, and if not, why.
    pub fn status(&self) -> Status {
        // A move that has begun is played out, even if no way that it can go leads to the goal.
        let is_open = self.open.is_some() || self.thrown.is_some();
        if is_open { Status::Playing } else { self.with_places(self.position.status(&self.game)) }
    }

    /// Why the seat to move must miss this turn, if it must.
    pub fn must_miss(&self) -> Option<Miss> {
        self.position.miss(&self.game)
    }

    /// Puts the tokens back where they began. The dice roll on, so the next game is a different one.
    pub fn reset(&mut self) {
        self.position.clone_from(&self.opening);
        (self.chosen, self.open, self.thrown, self.has_shuffled, self.turns) = (None, None, None, false, 0);
        self.places.fill(None);
        self.last_values.clear();
    }

    /// Moves each player up a seat, and the first to the last. It is for a game that has not begun.
    #[doc(hidden)]
    pub fn rotate_players(&mut self) {
        self.players.rotate_left(1);
    }

    #[doc(hidden)]
    pub fn position(&self) -> &Position {
        &self.position
    }

    #[doc(hidden)]
    pub fn opening(&self) -> &Position {
        &self.opening
    }

    /// The state of the token whose go it is, with the rival's square if the rules read it.
    #[doc(hidden)]
    pub fn state(&self) -> State {
        self.position.state_of(&self.game, self.mover())
    }

    #[doc(hidden)]
    pub fn player(&self, seat: Seat) -> &Player {
        &self.players[seat.index()]
    }

    /// Hands every seat to the computer.
    #[doc(hidden)]
    pub fn automate(&mut self) {
        self.players.iter_mut().for_each(|player| player.is_bot = true);
    }

    #[doc(hidden)]
    pub fn set_strategies(&mut self, strategies: &[Strategy]) -> Result<(), SetupError> {
        assign_strategies(&self.game, &mut self.players, strategies)
    }
}

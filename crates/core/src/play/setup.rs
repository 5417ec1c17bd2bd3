//! Who plays, from where, and with which dice.

use super::error::SetupError;
use super::player::{Player, Strategy};
use crate::rules::text::{counted, quoted, same_word};
use crate::rules::{Board, Game, MAX_PLAYERS, Square};

/// The seats of a game to be played, solved or sampled. What is left unsaid comes from the rules file.
///
/// ```
/// use dicerace::{Game, Race, Seat, Setup, Square};
///
/// let setup = Setup::new().seats(2).at([12, 20].map(Square::new)).seed(7);
/// let race = Race::new(Game::built_in("shots-and-lattes").unwrap(), &setup)?;
/// assert_eq!(race.square(Seat::new(1)), Square::new(20));
/// # Ok::<(), dicerace::SetupError>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Setup {
    seats: Option<usize>,
    players: Vec<Player>,
    squares: Option<Vec<Vec<Square>>>,
    strategies: Vec<Strategy>,
    pub(super) seed: u64,
}

impl Setup {
    /// The file's number of people, all on the start square, with seed 0.
    pub fn new() -> Self {
        Self::default()
    }

    /// This many people, named after their seats.
    pub fn seats(self, count: usize) -> Self {
        Self { seats: Some(count), players: Vec::new(), ..self }
    }

    /// These players, in turn order.
    #[doc(hidden)]
    pub fn players(self, players: impl IntoIterator<Item = Player>) -> Self {
        let players = Vec::from_iter(players);
        Self { seats: Some(players.len()), players, ..self }
    }

    /// Each seat's square at the outset, which also tells the number of seats. Any further tokens are on the start.
    pub fn at(self, squares: impl IntoIterator<Item = Square>) -> Self {
        self.tokens_at(squares.into_iter().map(|square| vec![square]))
    }

    /// As [`Self::at`], with the squares of some or all of each seat's tokens.
    pub fn tokens_at(self, seats: impl IntoIterator<Item = Vec<Square>>) -> Self {
        Self { squares: Some(Vec::from_iter(seats)), ..self }
    }

    /// One strategy for all seats, or one for each.
    #[doc(hidden)]
    pub fn strategies(self, strategies: impl IntoIterator<Item = Strategy>) -> Self {
        Self { strategies: Vec::from_iter(strategies), ..self }
    }

    /// The seed of the dice, and of the bots' separate stream.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Each seat's player and squares.
    pub(super) fn seat(&self, game: &Game) -> Result<(Vec<Player>, Vec<Vec<Square>>), SetupError> {
        let by_strategies = (self.strategies.len() > 1).then_some(self.strategies.len());
        let seats = self.seats.or(self.squares.as_ref().map(Vec::len)).or(by_strategies).unwrap_or(game.players());
        if !(1..=MAX_PLAYERS).contains(&seats) {
            let message = format!("the number of players must be from 1 to the limit of {MAX_PLAYERS}, not {seats}");
            return Err(SetupError::new(message));
        }
        let board = game.board();
        if let Some(arms) = board.ring().map(|ring| ring.arms).filter(|&arms| seats > arms as usize) {
            return Err(SetupError::new(format!("{seats} players cannot play on a ring whose `arms` are {arms}")));
        }
        let squares = self.squares.clone().unwrap_or_else(|| vec![vec![board.start()]; seats]);
        if squares.len() != seats {
            let (squares, seats) = (counted(squares.len() as u64, "square"), counted(seats as u64, "player"));
            return Err(SetupError::new(format!("{squares} given for {seats}: give one for each")));
        }
        squares.iter().try_for_each(|own| check_squares(board, own)).map_err(SetupError::new)?;

        let mut players = self.players.clone();
        players.resize(seats, Player::person(""));
        name_players(&mut players)?;
        assign_strategies(game, &mut players, &self.strategies)?;
        Ok((players, squares))
    }
}

/// Whether a seat that has not won can have tokens on these squares, and any others on the start.
fn check_squares(board: &Board, squares: &[Square]) -> Result<(), String> {
    let (tokens, lowest) = (board.tokens(), board.lowest());
    if !(1..=tokens).contains(&squares.len()) {
        let (squares, tokens) = (counted(squares.len() as u64, "square"), counted(tokens as u64, "token"));
        return Err(format!("{squares} given for a player who has {tokens}"));
    }
    let last = if tokens > 1 { board.goal() } else { Square::new(board.home().number() - 1) };
    if let Some(square) = squares.iter().find(|square| !(lowest..=last).contains(square)) {
        return Err(format!("no token can begin on {square}: choose a square from {lowest} to {last}"));
    }
    if squares.iter().filter(|&&square| square >= board.home()).count() == tokens {
        return Err("a player cannot begin with every token home".to_owned());
    }
    check_apart(board, squares)
}

pub(super) fn check_apart(board: &Board, squares: &[Square]) -> Result<(), String> {
    let is_doubled =
        |&(place, square): &(usize, &Square)| board.is_for_one(*square) && squares[..place].contains(square);
    let doubled = squares.iter().enumerate().find(is_doubled);
    doubled.map_or(Ok(()), |(_, square)| Err(format!("`own` lets only one of a player's tokens stand on {square}")))
}

fn name_players(players: &mut [Player]) -> Result<(), SetupError> {
    let unnamed_bots = players.iter().filter(|player| player.is_bot && player.name.is_empty()).count();
    for (seat, player) in (1..).zip(players.iter_mut()).filter(|(_, player)| player.name.is_empty()) {
        player.name = match (player.is_bot, unnamed_bots) {
            (true, 1) => "Bot".to_owned(),
            (true, _) => format!("Bot {seat}"),
            (false, _) => format!("Player {seat}"),
        };
    }
    let is_repeat =
        |seat: &usize| players[..*seat].iter().any(|earlier| same_word(&earlier.name, &players[*seat].name));
    let Some(seat) = (0..players.len()).find(is_repeat) else { return Ok(()) };
    let name = quoted(&players[seat].name);
    Err(SetupError::new(format!("two players are called {name}: give each a name of their own")))
}

/// Gives all seats the one strategy, or each its own.
pub(super) fn assign_strategies(
    game: &Game,
    players: &mut [Player],
    strategies: &[Strategy],
) -> Result<(), SetupError> {
    if strategies.len() > 1 && strategies.len() != players.len() {
        let (given, seats) = (strategies.len(), counted(players.len() as u64, "player"));
        let message = format!("{given} strategies given for {seats}: give one for all, or one for each");
        return Err(SetupError::new(message));
    }
    let is_foreign = |strategy: &Strategy| match *strategy {
        Strategy::Always(action) => action.index() >= game.actions().len(),
        Strategy::Own(place) => place >= game.strategies().len(),
        _ => false,
    };
    if strategies.iter().any(is_foreign) {
        return Err(SetupError::new("a strategy names an action or a strategy of another game".to_owned()));
    }
    players.iter_mut().zip(strategies.iter().cycle()).for_each(|(player, &strategy)| player.strategy = strategy);
    Ok(())
}

//! A game in progress, and how things stand in it.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::error::SetupError;
use super::event::Event;
use super::generator::Generator;
use super::player::{Player, Strategy};
use super::roll::{DiceSource, Roll};
use super::setup::{Setup, assign_strategies};
use crate::rules::{
    ActionId, Decision, Deck, Ending, Game, Input, Miss, Move, Offers, Position, RuleId, RuleNeed, Seat, Square,
    Standings, State, Status, Token, TokenMove, Values,
};

/// A move that has begun and waits for something.
#[derive(Clone, Debug)]
pub struct OpenMove {
    pub moved: Move,
    pub roll: Roll,
}

/// A game in progress: its rules, players, tokens and dice. It is ready for single moves at once.
///
/// Asking about a seat that the game does not have is a panic.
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
    /// By seat, if the game is played for places. A seat that has its place leaves the position, as one that is out does.
    pub(super) places: Vec<Option<usize>>,
    /// For the seats that have won or are out, whose tokens no longer hold them.
    pub(super) last_values: BTreeMap<Seat, Values>,
    pub(super) turns: u64,
    pub(super) dice: Generator,
    pub(super) choices: Generator,
    #[doc(hidden)]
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

    /// The rules.
    pub fn game(&self) -> &Arc<Game> {
        &self.game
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
    pub fn square(&self, seat: Seat) -> Square {
        self.squares(seat)[0]
    }

    /// Where a seat's tokens are, least first.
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

    /// A seat's values of [`Game::variables`]. Between its turns, they are those with which the next will begin.
    pub fn variables(&self, seat: Seat) -> Vec<i64> {
        match (self.open.as_ref().filter(|_| seat == self.mover()), self.last_values.get(&seat)) {
            (Some(open), _) => open.moved.variables().to_vec(),
            (None, Some(values)) => values.to_vec(),
            (None, None) => self.game.values_of(self.position[seat].state).to_vec(),
        }
    }

    /// Whether a rule has put a seat out of the game.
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
        if self.open.is_some() || self.thrown.is_some() {
            return Status::Playing;
        }
        // A game that is played for places ends with the status of those who came first.
        let status = self.position.status(&self.game);
        let first = Standings::of(self.seats().filter(|&seat| self.place(seat) == Some(1)));
        first.filter(|_| status.is_over() || self.unplaced().next().is_none()).map_or(status, Standings::status)
    }

    /// The actions that the seat to move can take, in menu order. There are none in mid-move, or once it is out or the game is won.
    pub fn offered(&self) -> impl Iterator<Item = ActionId> {
        let can_begin =
            self.open.is_none() && !self.position.is_out(self.mover()) && self.status().standings().is_none();
        let offers = self.offers().filter(move |_| can_begin);
        offers.filter_map(|offer| if let Decision::Action(action) = offer.decision { Some(action) } else { None })
    }

    /// The optional rule that waits for the mover's yes or no, if one does.
    pub fn question(&self) -> Option<RuleId> {
        if let RuleNeed::Answer(rule) = self.need()? { Some(rule) } else { None }
    }

    /// Puts the tokens back where they began. The dice roll on, so the next game is a different one.
    pub fn reset(&mut self) {
        self.position.clone_from(&self.opening);
        (self.chosen, self.open, self.thrown, self.has_shuffled, self.turns) = (None, None, None, false, 0);
        self.places.fill(None);
        self.last_values.clear();
    }
}

#[doc(hidden)]
impl Race {
    /// The players in turn order.
    pub fn players(&self) -> &[Player] {
        &self.players
    }

    pub fn player(&self, seat: Seat) -> &Player {
        &self.players[seat.index()]
    }

    /// The action and the throw that those moves are for.
    pub fn thrown(&self) -> Option<(ActionId, &Roll)> {
        self.thrown.as_ref().map(|(action, roll)| (*action, roll))
    }

    /// Why the seat to move must miss this turn, if it must.
    pub fn must_miss(&self) -> Option<Miss> {
        self.position.miss(&self.game)
    }

    pub fn position(&self) -> &Position {
        &self.position
    }

    pub fn opening(&self) -> &Position {
        &self.opening
    }

    /// The state of the token whose go it is, with the rival's square if the rules read it.
    pub fn state(&self) -> State {
        self.position.state_of(&self.game, self.mover())
    }

    /// Moves each player up a seat, and the first to the last. It is for a game that has not begun.
    pub fn rotate_players(&mut self) {
        self.players.rotate_left(1);
    }

    /// Hands every seat to the computer.
    pub fn automate(&mut self) {
        self.players.iter_mut().for_each(|player| player.is_bot = true);
    }

    pub fn set_strategies(&mut self, strategies: &[Strategy]) -> Result<(), SetupError> {
        assign_strategies(&self.game, &mut self.players, strategies)
    }

    /// These players and tokens under other rules, to be solved. `None` if a token cannot be as it is there.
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

    /// The mover's actions, its tokens' moves, or its answers to the open question.
    pub fn offers(&self) -> Offers<'_> {
        self.position.offers(&self.game)
    }

    pub fn open_move(&self) -> Option<&OpenMove> {
        self.open.as_ref()
    }

    /// What the open move waits for.
    pub fn need(&self) -> Option<RuleNeed> {
        self.open.as_ref()?.moved.need()
    }

    /// The game as it stood before the action whose throw it needs was chosen.
    pub fn before_choice(&self) -> Self {
        Self { chosen: None, ..self.clone() }
    }

    /// The answer that the question which was open in `asked` has just been given, with `event` if that ended its move.
    pub fn answer_given(&self, asked: &Self, event: Option<&Event>) -> Option<bool> {
        let moved = event.map_or(self.open.as_ref().map(|open| &open.moved), Event::moved)?;
        let given = moved.inputs().get(asked.open.as_ref()?.moved.inputs().len())?;
        if let Input::Answer(yes) = given { Some(*yes) } else { None }
    }

    /// The action that is offered, where there is no other to choose.
    pub fn only_action(&self) -> Option<ActionId> {
        let mut offered = self.offered();
        offered.next().filter(|_| offered.next().is_none())
    }

    /// Each deck's action or rule by name, and how many cards of each face it has left.
    pub fn decks(&self) -> impl Iterator<Item = (&str, Vec<(i64, u32)>)> {
        let (game, left) = (&self.game, &self.position.rest.cards);
        let of_actions = game.actions().iter().filter_map(|action| Some((action.name(), action.deck?)));
        let of_rules = game.rules().iter().filter_map(|rule| Some((rule.name(), rule.roll.as_ref()?.deck?)));
        let faces = |deck: Deck| deck.kinds().map(|kind| (game.cards().face(kind), left[kind])).collect();
        of_actions.chain(of_rules).map(move |(name, deck)| (name, faces(deck)))
    }

    /// Has the others play on when a seat wins, until only one is left. The status is then the first winner's.
    pub fn play_for_places(&mut self) {
        self.places.resize(self.players.len(), None);
        self.give_places();
    }

    /// A seat's place from 1, once it has one in a game that is played for places. Seats that tie share the better one.
    pub fn place(&self, seat: Seat) -> Option<usize> {
        self.places.get(seat.index()).copied().flatten()
    }

    /// Gives the seats that have just won their place, and then the last seat left. Tells which those are.
    pub(super) fn give_places(&mut self) -> Vec<Seat> {
        let standings = self.position.standings(&self.game).filter(|_| !self.places.is_empty());
        let Some(standings) = standings else { return Vec::new() };
        let (mut placed, place) = (Vec::from_iter(standings.winners()), self.places.iter().flatten().count() + 1);
        for &seat in &placed {
            (self.places[seat.index()], self.position[seat].ending) = (Some(place), Some(Ending::Out));
        }
        if !self.game.board().finishes_round() {
            self.position.mover = self.position.seat_after(1);
        }
        if let [last] = Vec::from_iter(self.unplaced())[..] {
            self.places[last.index()] = Some(place + placed.len());
            placed.push(last);
        }
        placed
    }

    fn unplaced(&self) -> impl Iterator<Item = Seat> {
        self.seats().filter(|&seat| self.place(seat).is_none() && !self.position.is_out(seat))
    }
}

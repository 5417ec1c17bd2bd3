//! The saved form of a game in progress: readable JSON that carries its own rules.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::error::Category;
use serde_json::{Map, Value};

use super::error::SetupError;
use super::generator::Generator;
use super::player::{Player, Strategy};
use super::race::Race;
use super::roll::{DiceSource, Roll};
use super::setup::{Setup, check_apart};
use crate::rules::text::{printable, quoted};
use crate::rules::{
    Ending, Game, Input, MAX_FILE_BYTES, RuleNeed, RulesError, Seat, Setting, Source, Square, Throw, Token, Values,
    Variable,
};

const KIND: &str = "dicerace saved game";
/// The newest format. A save has the oldest that will hold it: 2 adds variables, seats that are out and an open move, and
/// 3 adds several tokens, decks and places.
const FORMAT: u64 = 3;

/// Room for the largest rules file once it is written as JSON, a line to a string.
pub const MAX_SAVE_BYTES: usize = 12 * MAX_FILE_BYTES;

/// Why a text cannot be resumed.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SaveError {
    /// It was never a saved game.
    #[error("it is not a dicerace saved game")]
    Foreign,
    /// A later version wrote it, in this format.
    #[error(
        "it has the newer save format {0}, and this dicerace reads up to format {FORMAT}; install a newer dicerace"
    )]
    Newer(u64),
    /// It was a saved game, but this is wrong with it.
    #[error("it is a damaged save: {0}")]
    Damaged(String),
    /// The rules inside it do not load.
    #[error("it is a damaged save: its rules do not load\n\n{0}")]
    Rules(RulesError),
}

impl From<SetupError> for SaveError {
    fn from(error: SetupError) -> Self {
        Self::Damaged(error.to_string())
    }
}

/// What every format begins with.
#[derive(Deserialize)]
struct Header {
    kind: String,
    format: u64,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Save {
    kind: String,
    format: u64,
    seats: Vec<SavedSeat>,
    /// Counted from 1.
    to_move: usize,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    open_move: Option<SavedMove>,
    /// For each deck, the actions' first: how many cards of each face are left.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    decks: Vec<BTreeMap<i64, u32>>,
    /// Whether the open move has used one up.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    shuffled: bool,
    /// By seat, in a game that is played for places.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    places: Vec<Option<usize>>,
    turns: u64,
    dice_state: String,
    bots_state: String,
    ask_for_dice: bool,
    listed_throws: Vec<String>,
    settings: Vec<String>,
    rules_name: String,
    rules: Vec<String>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct SavedSeat {
    name: String,
    bot: bool,
    strategy: String,
    square: Squares,
    skip: u32,
    began_on: Squares,
    /// In the middle of a move, as they were when it began.
    #[serde(default, skip_serializing_if = "Map::is_empty")]
    variables: Map<String, Value>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    out: bool,
}

/// Where a seat's token is, or its several.
#[derive(Serialize, Deserialize)]
#[serde(untagged, expecting = "a seat's square must be a whole number, or a list of them")]
enum Squares {
    One(Square),
    Several(Vec<Square>),
}

impl Squares {
    fn of(squares: Vec<Square>) -> Self {
        if let [one] = squares[..] { Self::One(one) } else { Self::Several(squares) }
    }

    fn list(&self) -> &[Square] {
        match self {
            Self::One(square) => std::slice::from_ref(square),
            Self::Several(squares) => squares,
        }
    }
}

/// A move that has begun. Making it again from these brings it to where it stood.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct SavedMove {
    action: String,
    #[serde(rename = "move")]
    total: i64,
    low: i64,
    high: i64,
    doubles: bool,
    dice: Vec<i64>,
    /// What its rules have asked for so far.
    since: Vec<Input>,
}

fn damaged(what: impl Into<String>) -> SaveError {
    SaveError::Damaged(what.into())
}

fn parse(text: &str) -> Result<Save, SaveError> {
    let text = text.trim_start_matches('\u{feff}');
    let unreadable = |error: serde_json::Error| {
        SaveError::Damaged(match error.classify() {
            Category::Eof => "its end is missing, as when a copy or a download stops early".to_owned(),
            Category::Data => printable(&error.to_string()),
            Category::Syntax | Category::Io => format!("line {} is garbled", error.line()),
        })
    };
    match serde_json::from_str(text) {
        Ok(Header { kind, .. }) if kind != KIND => Err(SaveError::Foreign),
        Ok(Header { format: 1..=FORMAT, .. }) => serde_json::from_str(text).map_err(unreadable),
        Ok(Header { format: 0, .. }) => Err(damaged("there is no format 0")),
        Ok(Header { format, .. }) => Err(SaveError::Newer(format)),
        Err(error) if text.contains(KIND) => Err(unreadable(error)),
        Err(_) => Err(SaveError::Foreign),
    }
}

/// Whether `text` has the form of a save that this version wrote, without loading its rules.
pub fn check_save(text: &str) -> Result<(), SaveError> {
    parse(text).map(drop)
}

impl Race {
    /// The whole state as JSON, rules and dice included.
    ///
    /// ```
    /// use dicerace::{AtRandom, Game, Race, Setup};
    ///
    /// let mut race = Race::new(Game::built_in("goose").unwrap(), &Setup::new().seed(3))?;
    /// race.make_move(&mut AtRandom)?;
    /// let mut resumed = Race::resume(&race.save())?;
    /// assert_eq!(resumed.make_move(&mut AtRandom)?, race.make_move(&mut AtRandom)?);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn save(&self) -> String {
        let game = &self.game;
        let seat = |seat: Seat| SavedSeat {
            name: self.player(seat).name.clone(),
            bot: self.player(seat).is_bot,
            strategy: self.player(seat).strategy.name(game).to_owned(),
            square: Squares::of(self.squares(seat)),
            skip: self.position[seat].skip,
            began_on: Squares::of(self.opening.squares(game, seat)),
            variables: game.named_values(
                &self.last_values.get(&seat).cloned().unwrap_or_else(|| game.values_of(self.position[seat].state)),
            ),
            out: self.is_out(seat),
        };
        let open = self.open.as_ref().map(|open| (open.moved.action(), &open.roll, open.moved.inputs()));
        let open = open.or(self.thrown().map(|(action, roll)| (action, roll, &[][..])));
        let open_move = open.map(|(action, Roll { throw, dice }, since)| SavedMove {
            action: game.action(action).name().to_owned(),
            total: throw.total(),
            low: throw.low(),
            high: throw.high(),
            doubles: throw.doubles(),
            dice: dice.clone(),
            since: since.to_vec(),
        });
        let is_plain =
            open_move.is_none() && game.variables().is_empty() && !self.seats().any(|seat| self.is_out(seat));
        let save = Save {
            kind: KIND.to_owned(),
            format: if game.needs_positions() || !self.places.is_empty() { 3 } else { 1 + u64::from(!is_plain) },
            seats: self.seats().map(seat).collect(),
            to_move: self.mover().number(),
            open_move,
            decks: self.decks().map(|(_, left)| left.into_iter().collect()).collect(),
            shuffled: self.has_shuffled,
            places: self.places.clone(),
            turns: self.turns,
            dice_state: self.dice.state(),
            bots_state: self.choices.state(),
            ask_for_dice: self.dice_source == DiceSource::Asked,
            listed_throws: match &self.dice_source {
                DiceSource::Listed(throws) => throws.clone().into(),
                _ => Vec::new(),
            },
            settings: game.settings().iter().map(Setting::to_string).collect(),
            rules_name: game.source().name().to_owned(),
            rules: game.source().text().split('\n').map(str::to_owned).collect(),
        };
        serde_json::to_string_pretty(&save).expect("a save holds only text, numbers and lists") + "\n"
    }

    /// Rebuilds a game from [`Self::save`]. It carries on exactly as the unbroken game would have.
    ///
    /// # Errors
    ///
    /// If the text is damaged, is no save at all, or comes from a newer version.
    pub fn resume(text: &str) -> Result<Self, SaveError> {
        Self::resume_with(text, |source, settings| Game::load(source, settings).map(Arc::new).map_err(SaveError::Rules))
    }
}

#[doc(hidden)]
impl Race {
    /// As [`Self::resume`], with `load` making a game of the saved rules, so that a server can limit or cache that.
    pub fn resume_with<E: From<SaveError>>(
        text: &str,
        load: impl FnOnce(Source, &[Setting]) -> Result<Arc<Game>, E>,
    ) -> Result<Self, E> {
        let save = parse(text)?;
        let settings: Result<Vec<Setting>, _> = save.settings.iter().map(|setting| setting.parse()).collect();
        let settings = settings.map_err(|_| damaged("a setting has no `=`"))?;
        let game = load(Source::new(&save.rules_name, &save.rules.join("\n")), &settings)?;
        Ok(restore(game, save)?)
    }

    /// Whether `save` is this game at some earlier or later move: its rules, its players and its stream of dice.
    pub fn is_saved_in(&self, save: &str) -> bool {
        let game = self.game();
        let saved = Self::resume_with(save, |source, settings| {
            let is_same = source.text() == game.source().text() && settings == game.settings();
            is_same.then(|| Arc::clone(game)).ok_or(SaveError::Foreign)
        });
        saved.is_ok_and(|saved| {
            saved.players().iter().map(Player::name).eq(self.players().iter().map(Player::name))
                && (saved.dice.leads_to(&self.dice) || self.dice.leads_to(&saved.dice))
        })
    }
}

fn restore(game: Arc<Game>, save: Save) -> Result<Race, SaveError> {
    let strategies: Result<Vec<_>, _> = save.seats.iter().map(|seat| Strategy::named(&game, &seat.strategy)).collect();
    let players = save.seats.iter().map(|seat| Player { is_bot: seat.bot, ..Player::person(&seat.name) });
    let began_on = save.seats.iter().map(|seat| seat.began_on.list().to_vec());
    let setup = Setup::new().players(players).tokens_at(began_on).strategies(strategies?);
    let mut race = Race::new(Arc::clone(&game), &setup)?;

    let is_place = |place: &usize| (1..=save.seats.len()).contains(place);
    if ![0, save.seats.len()].contains(&save.places.len()) || !save.places.iter().flatten().all(is_place) {
        return Err(damaged("the places do not fit the seats"));
    }
    race.places = save.places;
    let mover = save.to_move.checked_sub(1).filter(|&mover| mover < save.seats.len()).map(Seat::new);
    race.position.mover = mover.ok_or_else(|| damaged(format!("there is no seat {} to move", save.to_move)))?;
    for (seat, saved) in race.seats().zip(&save.seats) {
        restore_token(&mut race, seat, saved)?;
    }
    let winners = race.position.tokens.iter().filter(|token| token.ending == Some(Ending::Won));
    if winners.count() > 1 && !game.board().finishes_round() {
        return Err(damaged("two players have won"));
    }
    // The open move is made again with whole decks, and the saved ones already lack its cards.
    save.open_move.map_or(Ok(()), |open| restore_move(&mut race, open))?;
    restore_decks(&mut race, &save.decks).ok_or_else(|| damaged("the cards that are left do not fit the rules"))?;
    race.has_shuffled = save.shuffled;
    race.turns = save.turns;
    let generator = |state| Generator::from_state(state).ok_or_else(|| damaged("the state of the dice is unreadable"));
    (race.dice, race.choices) = (generator(&save.dice_state)?, generator(&save.bots_state)?);
    race.dice_source = match (save.ask_for_dice, save.listed_throws.is_empty()) {
        (true, _) => DiceSource::Asked,
        (false, true) => DiceSource::Generated,
        (false, false) => DiceSource::Listed(save.listed_throws.into()),
    };
    Ok(race)
}

fn restore_decks(race: &mut Race, saved: &[BTreeMap<i64, u32>]) -> Option<()> {
    let cards = race.game.cards();
    (saved.len() == cards.decks().count()).then_some(())?;
    for (deck, left) in cards.decks().zip(saved) {
        (left.len() == deck.kinds().len() && left.values().any(|&count| count > 0)).then_some(())?;
        for kind in deck.kinds() {
            race.position.rest.cards[kind] =
                *left.get(&cards.face(kind)).filter(|&&count| count <= cards.copies[kind])?;
        }
    }
    Some(())
}

fn restore_token(race: &mut Race, seat: Seat, saved: &SavedSeat) -> Result<(), SaveError> {
    let (game, name, squares) = (&race.game, quoted(&saved.name), saved.square.list());
    let board = game.board();
    if squares.len() != board.tokens() || !squares.is_sorted() {
        return Err(damaged(format!("{name} must have one square for each token, least first")));
    } else if let Some(square) = squares.iter().find(|&&square| !board.contains(square)) {
        return Err(damaged(format!("square {square} is off the board")));
    }
    check_apart(board, squares).map_err(damaged)?;
    let (is_home, mut square) = (squares[0] >= board.home(), squares[0]);
    if game.has_several_tokens() {
        race.position.rest.squares[seat.index() * squares.len()..][..squares.len()].copy_from_slice(squares);
        square = board.start();
    }
    let value = |variable: &Variable| {
        let value = saved.variables.get(variable.name()).and_then(Value::as_i64);
        value
            .filter(|value| (variable.min()..=variable.max()).contains(value))
            .ok_or_else(|| damaged(format!("{name} has no value of {} within its range", quoted(variable.name()))))
    };
    let values: Values = game.variables().iter().map(value).collect::<Result<_, _>>()?;
    if saved.variables.len() > values.len() {
        return Err(damaged(format!("{name} has a variable that the rules lack")));
    }

    let opening = race.position[seat].state;
    let (state, ending) = match (is_home, saved.out) {
        (true, false) => {
            let state = if square == board.goal() { opening } else { game.placed(opening, square) };
            (state, Some(if race.place(seat).is_some() { Ending::Out } else { Ending::Won }))
        }
        (false, true) if game.can_lose() => (game.placed(opening, square), Some(Ending::Out)),
        (_, true) => return Err(damaged(format!("{name} cannot be out"))),
        (false, false) => {
            let may_be_in_mid_turn = seat == race.mover() && saved.skip == 0 && !game.holds(square);
            let state =
                game.state_with(square, seat, &values).filter(|&state| may_be_in_mid_turn || game.is_waiting(state));
            (state.ok_or_else(|| damaged(format!("no play gives {name} these values on square {square}")))?, None)
        }
    };
    race.position[seat] = Token { state, skip: saved.skip, ending };
    race.last_values.extend(ending.map(|_| (seat, values)));
    Ok(())
}

fn restore_move(race: &mut Race, saved: SavedMove) -> Result<(), SaveError> {
    let unfit = || damaged("the move in progress does not fit the rules");
    let action = race.game.action_named(&saved.action).ok_or_else(unfit)?;
    let throw = Throw { total: saved.total, low: saved.low, high: saved.high, doubles: saved.doubles, weight: 1 };
    if !saved.dice.is_empty() && race.game.action(action).dice.throw_of(&saved.dice) != Some(throw) {
        return Err(unfit());
    }
    race.start_move(action, Roll { throw, dice: saved.dice }).map_err(|_| unfit())?;
    for input in saved.since {
        let fits = |need: RuleNeed| need.inputs(&race.game).iter().any(|&(known, _)| known == input);
        if !race.need().is_some_and(fits) || race.supply(input).is_err() {
            return Err(unfit());
        }
    }
    (race.need().is_some() || race.thrown.is_some()).then_some(()).ok_or_else(unfit)
}

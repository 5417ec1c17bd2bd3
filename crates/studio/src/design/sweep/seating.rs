//! The names that a sweep varies which are about the seats, and not the rules.

use std::sync::Arc;

use dicerace_core::play::{Player, Race, Setup, Strategy};
use dicerace_core::rules::text::{counted, quoted};
use dicerace_core::rules::{Game, Seat, Setting, Square};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum SeatSetting {
    Players,
    At(Seat),
    /// Of one seat, or of all.
    Strategy(Option<Seat>),
}

impl SeatSetting {
    /// What a setting is about, if it is the seats. A constant of the same name comes first.
    pub fn of(setting: &Setting, constants: &[String]) -> Result<Option<Self>, String> {
        let (name, seat) =
            setting.name().split_once('.').map_or((setting.name(), None), |(name, seat)| (name, Some(seat)));
        let seat = seat.map(|number| number.parse::<usize>().ok()?.checked_sub(1).map(Seat::new));
        let seating = match (name, seat) {
            _ if constants.iter().any(|constant| constant == setting.name()) => return Ok(None),
            ("players", None) => Self::Players,
            ("strategy", None | Some(Some(_))) => return Ok(Some(Self::Strategy(seat.flatten()))),
            ("at" | "start", Some(Some(seat))) => Self::At(seat),
            ("at" | "strategy", _) => {
                return Err(format!("cannot vary {}: name a seat from 1, as in `{name}.2`", quoted(setting.name())));
            }
            _ => return Ok(None),
        };
        match setting.value().parse::<i64>() {
            Ok(_) => Ok(Some(seating)),
            Err(_) => Err(format!("cannot set {setting}: {} takes a whole number", quoted(setting.name()))),
        }
    }
}

/// The race that `setup` gives once these changes are made to it, in order.
pub(super) fn seated(game: Game, mut setup: Setup, changes: &[(SeatSetting, &str)]) -> Result<Race, String> {
    if let Some((_, seats)) = changes.iter().find(|(seating, _)| *seating == SeatSetting::Players) {
        setup = setup.seats(seats.parse().map_err(|_| format!("{} is not a number of players", quoted(seats)))?);
    }
    let race = Race::new(game, &setup).map_err(|error| error.to_string())?;
    let mut squares = Vec::from_iter(race.seats().map(|seat| race.squares(seat)));
    let mut strategies = Vec::from_iter(race.players().iter().map(Player::strategy));
    for &(seating, value) in changes {
        let strategy = || Strategy::named(race.game(), value).map_err(|error| error.to_string());
        match seating {
            SeatSetting::At(seat) | SeatSetting::Strategy(Some(seat)) if seat.index() >= squares.len() => {
                let players = counted(squares.len() as u64, "player");
                return Err(format!("a game of {players} has no seat {}", seat.number()));
            }
            SeatSetting::Players => {}
            SeatSetting::At(seat) => squares[seat.index()] = vec![Square::new(value.parse().unwrap_or_default())],
            SeatSetting::Strategy(Some(seat)) => strategies[seat.index()] = strategy()?,
            SeatSetting::Strategy(None) => strategies.fill(strategy()?),
        }
    }
    Race::new(Arc::clone(race.game()), &setup.tokens_at(squares).strategies(strategies))
        .map_err(|error| error.to_string())
}

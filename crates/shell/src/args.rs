//! The arguments that several commands share.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use dicerace_core::play::{MAX_SAVE_BYTES, Player, Race, SaveError, Setup, SetupError, Strategy, check_save};
use dicerace_core::rules::text::{list, nearest, quoted, same_word};
use dicerace_core::rules::{BUILT_INS, Game, MAX_FILE_BYTES, Setting, Source, Square};
use dicerace_studio::design::duration::Pace;

use super::failure::Failure;
use super::files::read_up_to;
use super::progress::Progress;
use super::text::read_text;

/// The game that is played when none is named.
pub const DEFAULT_GAME: &str = BUILT_INS[0].0;

#[derive(Debug, clap::Args)]
pub struct GameArgs {
    /// A built-in game's name, or the path of a rules file
    #[arg(value_name = "GAME")]
    pub game: PathBuf,
    #[command(flatten)]
    pub settings: SettingArgs,
}

#[derive(Debug, clap::Args)]
pub struct SettingArgs {
    /// Override a constant or a board key (repeatable)
    #[arg(long, value_name = "NAME=VALUE")]
    pub set: Vec<Setting>,
}

impl GameArgs {
    pub fn load(&self) -> Result<Game, Failure> {
        self.settings.load(&self.game)
    }

    /// The file that is read, unless the game is built in.
    pub fn input(&self) -> Option<PathBuf> {
        rules_path(&self.game)
    }
}

pub fn rules_path(game: &Path) -> Option<PathBuf> {
    built_in(game).is_none().then(|| game.to_owned())
}

/// A built-in's own name wins over a file of that name, which `./name` reaches. An alias yields to the file.
pub fn built_in(game: &Path) -> Option<Source> {
    let name = game.to_str()?;
    Source::built_in(name).filter(|_| Game::built_in_names().any(|own| own == name) || !game.is_file())
}

impl SettingArgs {
    pub fn load(&self, game: &Path) -> Result<Game, Failure> {
        Ok(Game::load_watched(source(game)?, &self.set, &Progress::new())?)
    }
}

/// The rules file that `game` names.
pub fn source(game: &Path) -> Result<Source, Failure> {
    let name = game.to_string_lossy();
    if let Some(source) = built_in(game) {
        return Ok(source);
    }
    match read_up_to(game, MAX_FILE_BYTES) {
        // Only its beginning was read, which must not pass for the whole.
        Ok(bytes) if bytes.len() > MAX_FILE_BYTES => Ok(Source::from_bytes(&name, &bytes)),
        Ok(bytes) => match read_text(&name, &bytes) {
            text if text.starts_with('{') && check_save(&text).is_ok() => {
                Err(Failure::new(format!("{name} is a saved game, not a rules file\n  help: use --resume {name}")))
            }
            text => Ok(Source::new(&name, &text)),
        },
        Err(error) if error.kind() == io::ErrorKind::NotFound => {
            let help = match nearest(&name, Game::built_in_names()) {
                _ if game.with_extension("toml").is_file() => {
                    format!("did you mean `{}`?", game.with_extension("toml").display())
                }
                Some(near) => format!("did you mean `{near}`?"),
                None => format!("the built-in games are {}", list(Game::built_in_names(), "and")),
            };
            Err(Failure::new(format!("there is no built-in game or file called {}\n  help: {help}", quoted(&name))))
        }
        Err(error) => Err(Failure::file("read", game, error)),
    }
}

#[derive(Debug, clap::Args)]
pub struct SeatArgs {
    /// The number of seats, or their names in turn order; `bot` is a computer player
    #[arg(long, value_name = "N|NAMES")]
    pub players: Option<String>,
    /// Each seat's square at the outset, as in 12,40, or its several tokens', as in 0+0+3,0+5+9
    #[arg(long, value_name = "SQUARES", value_delimiter = ',', allow_hyphen_values = true, value_parser = squares)]
    at: Vec<SeatSquares>,
    /// `fastest` (the default), `duel`, `lookahead`, `random`, or the name of an action or of the file's own: one for all seats, or one for each
    #[arg(long, value_name = "S[,S…]")]
    pub strategy: Option<String>,
}

#[derive(Clone, Debug)]
struct SeatSquares(Vec<Square>);

fn squares(text: &str) -> Result<SeatSquares, &'static str> {
    let each = text.trim().trim_start_matches('+').split('+').map(|square| square.trim().parse().map(Square::new));
    each.collect::<Result<_, _>>().map(SeatSquares).map_err(|_| "a square is a whole number")
}

impl SeatArgs {
    pub fn setup(&self, game: &Game) -> Result<Setup, SetupError> {
        let mut setup = Setup::new().strategies(self.strategies(game)?);
        if !self.at.is_empty() {
            setup = setup.tokens_at(self.at.iter().map(|own| own.0.clone()));
        }
        let Some(players) = self.players.as_deref().map(str::trim) else { return Ok(setup) };
        if players.parse::<f64>().is_ok() && players.contains(|digit: char| digit.is_ascii_digit()) {
            let refusal = |_| SetupError::new(format!("there cannot be {players} players: the limit is 1 to 64"));
            return Ok(setup.seats(players.parse().map_err(refusal)?));
        }
        if players.split(',').any(|name| name.trim().is_empty()) {
            return Err(SetupError::new(
                "--players has an empty name: give a number, or names as in Ann,Bob,bot".to_owned(),
            ));
        }
        let player = |name: &str| if same_word(name.trim(), "bot") { Player::bot("") } else { Player::person(name) };
        Ok(setup.players(players.split(',').map(player)))
    }

    fn strategies(&self, game: &Game) -> Result<Vec<Strategy>, SetupError> {
        let Some(names) = &self.strategy else { return Ok(Vec::new()) };
        // The whole is tried first, since an action's name may hold a comma.
        let each = |_| names.split(',').map(|name| Strategy::named(game, name)).collect();
        Strategy::named(game, names).map(|one| vec![one]).or_else(each)
    }

    /// The saved game at `path`, with any new strategies.
    pub fn resume(&self, path: &Path) -> Result<Race, Failure> {
        let bytes = read_up_to(path, MAX_SAVE_BYTES).map_err(|error| Failure::file("resume", path, error))?;
        let load = |source, settings: &[_]| {
            Game::load_watched(source, settings, &Progress::new()).map(Arc::new).map_err(SaveError::Rules)
        };
        let mut race = Race::resume_with(&read_text(&path.to_string_lossy(), &bytes), load)
            .map_err(|error| Failure::file("resume", path, error))?;
        race.set_strategies(&self.strategies(race.game())?)?;
        Ok(race)
    }
}

/// A game and its seats, or a saved game in their place.
#[derive(Debug, clap::Args)]
pub struct RaceArgs {
    /// A built-in game's name, or the path of a rules file
    #[arg(value_name = "GAME", required_unless_present = "resume")]
    game: Option<PathBuf>,
    #[command(flatten)]
    settings: SettingArgs,
    #[command(flatten)]
    seats: SeatArgs,
    /// Begin where a saved game stands
    #[arg(long, value_name = "FILE", conflicts_with_all = ["game", "set", "players", "at"])]
    resume: Option<PathBuf>,
}

impl RaceArgs {
    /// With `alone`, there is one seat unless the arguments ask for more.
    pub fn race(&self, alone: bool) -> Result<Race, Failure> {
        if let Some(path) = &self.resume {
            return self.seats.resume(path);
        }
        let game = self.settings.load(self.game.as_deref().unwrap_or(Path::new(DEFAULT_GAME)))?;
        let setup = self.seats.setup(&game)?;
        let is_unsaid = self.seats.players.is_none() && self.seats.at.is_empty();
        Ok(Race::new(game, &if alone && is_unsaid { setup.seats(1) } else { setup })?)
    }

    /// The file that is read, unless the game is built in.
    pub fn input(&self) -> Option<PathBuf> {
        self.resume.clone().or_else(|| rules_path(self.game.as_deref()?))
    }

    /// The same arguments, quoted for a shell.
    pub fn repeat(&self) -> String {
        let path = |path: &PathBuf| path.to_string_lossy().into_owned();
        let own = |own: &SeatSquares| Vec::from_iter(own.0.iter().map(Square::to_string)).join("+");
        let at = (!self.seats.at.is_empty()).then(|| Vec::from_iter(self.seats.at.iter().map(own)).join(","));
        let settings = self.settings.set.iter().map(|setting| ("--set", Some(setting.to_string())));
        let seats =
            [("--players", self.seats.players.clone()), ("--at", at), ("--strategy", self.seats.strategy.clone())];
        let flags = [("--resume", self.resume.as_ref().map(path))].into_iter().chain(settings).chain(seats);
        let words = flags.filter_map(|(flag, value)| Some([flag.to_owned(), value?])).flatten();
        shell_words::join(self.game.iter().map(path).chain(words))
    }
}

#[derive(Debug, clap::Args)]
pub struct MemoryArgs {
    /// The memory that solving interacting tokens may use, as in 512M or 8G
    #[arg(long, value_name = "SIZE", default_value = "2G", value_parser = bytes)]
    pub memory: u64,
}

pub fn bytes(text: &str) -> Result<u64, &'static str> {
    let text = text.trim().to_lowercase();
    let (number, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    let power = ["k", "m", "g", "t"].iter().position(|&known| known == unit.trim_end_matches(['i', 'b']));
    let size = number.trim().parse::<f64>().ok().filter(|size| *size > 0.0).zip(power);
    size.map(|(size, power)| (size * 1024f64.powi(power as i32 + 1)) as u64)
        .ok_or("give a size with its unit, as in 512M or 8G")
}

pub fn pace(text: &str) -> Result<Pace, &'static str> {
    text.trim().parse::<f64>().map_err(|_| "give a number of seconds")?.try_into()
}

/// The given seed, or a fresh one that JavaScript can hold exactly.
pub fn seed_or_fresh(seed: Option<u64>) -> Result<u64, Failure> {
    let fresh = || getrandom::u64().map(|bits| bits >> 11);
    seed.map_or_else(fresh, Ok).map_err(|error| Failure::new(format!("cannot pick a seed ({error}): give --seed")))
}

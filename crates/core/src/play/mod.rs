//! A game in progress: its players, dice and events, and its saved form.

mod chooser;
mod error;
mod event;
mod generator;
mod moves;
mod player;
mod race;
mod roll;
mod save;
mod setup;
mod turn;

pub use chooser::{AtRandom, Choice, Chooser};
pub use error::{PlayError, SetupError};
pub use event::Event;
pub use generator::Generator;
pub use moves::{DEFAULT_MAX_TURNS, move_allowance};
pub use player::{Player, Strategy};
pub use race::Race;
pub use roll::{DiceSource, Roll, RollError};
pub use save::{MAX_SAVE_BYTES, SaveError, check_save};
pub use setup::Setup;
pub use turn::{Given, Needs};

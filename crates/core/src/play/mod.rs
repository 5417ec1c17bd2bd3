//! A game in progress: its players, dice and events, and its saved form.

mod chooser;
mod dice_source;
mod event;
mod generator;
mod lineage;
mod player;
mod race;
mod roll;
mod save;
mod setup;
mod turn;

pub use chooser::{AtRandom, Choice, Chooser};
pub use dice_source::DiceSource;
pub use event::Event;
pub use generator::Generator;
pub use player::{Player, Strategy};
pub use race::{DEFAULT_MAX_TURNS, move_allowance};
pub use race::{PlayError, Race};
pub use roll::{Roll, RollError};
pub use save::SaveError;
pub use save::{MAX_SAVE_BYTES, check_save};
pub use setup::{Setup, SetupError};

//! A game in progress: its players, dice and events, and its saved form.

mod cards;
mod chooser;
mod dice_source;
mod driver;
mod error;
mod event;
mod generator;
mod lineage;
mod out_of_turn;
mod places;
mod player;
mod race;
mod roll;
mod save;
mod setup;
mod throwing;
mod turn;

pub use chooser::{AtRandom, Choice, Chooser};
pub use dice_source::DiceSource;
pub use driver::{DEFAULT_MAX_TURNS, move_allowance};
pub use error::{PlayError, SetupError};
pub use event::Event;
pub use generator::Generator;
pub use player::{Player, Strategy};
pub use race::Race;
pub use roll::{Roll, RollError};
pub use save::{MAX_SAVE_BYTES, SaveError, check_save};
pub use setup::Setup;
pub use turn::{Given, Needs};

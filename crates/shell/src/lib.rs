//! What every command needs of the system: arguments, files, streams, signals and the exit status.

pub mod args;
pub mod failure;
pub mod files;
pub mod interrupt;
pub mod output;
pub mod progress;
pub mod text;

//! The board that is asked for, and the result.

use dicerace_core::rules::text::counted;
use dicerace_core::rules::{Cancelled, Square};
use dicerace_solve::analysis::AnalysisError;

use crate::design::edit::EditError;

#[derive(Clone, Copy, Debug)]
pub enum InventTask {
    /// In place of the game's own jumps. A number that is left out is chosen to suit the length.
    Place { ladders: Option<usize>, chutes: Option<usize> },
    /// Moving the game's own jumps as little as will do.
    Tune,
}

#[derive(Debug)]
pub struct Target {
    pub task: InventTask,
    /// The mean length for the file's number of players.
    pub turns: f64,
    pub tolerance: f64,
    pub seed: u64,
    /// What solving a joint game may use.
    pub memory: u64,
}

impl Target {
    pub(crate) fn is_tuning(&self) -> bool {
        matches!(self.task, InventTask::Tune)
    }
}

#[derive(Debug)]
pub struct Invention {
    pub text: String,
    /// Solved, with a bound on its error.
    pub turns: f64,
    pub error: f64,
    pub players: usize,
    /// In tuning: each jump that was moved, as it was and as it is.
    pub moved: Vec<[(Square, Square); 2]>,
}

#[derive(Debug, thiserror::Error)]
pub enum InventError {
    #[error(transparent)]
    Edit(#[from] EditError),
    #[error(transparent)]
    Analysis(#[from] AnalysisError),
    #[error("{0}")]
    Unsuitable(String),
    /// With the nearest length reached, and a bound on its error.
    #[error("no board of that length was found")]
    Impossible((f64, f64)),
}

impl From<Cancelled> for InventError {
    fn from(cancelled: Cancelled) -> Self {
        Self::Analysis(cancelled.into())
    }
}

pub(super) fn no_room(jumps: usize) -> InventError {
    let jumps = counted(jumps as u64, "jump");
    InventError::Unsuitable(format!(
        "the board has no room for {jumps}: each needs two plain squares in different rows"
    ))
}

//! What the grader sends to a supervisor.

use std::ffi::OsString;

use serde::{Deserialize, Serialize};

/// One run of a command. Paths are `OsString`s, which need not be UTF-8 to be sent.
#[derive(Clone, Serialize, Deserialize)]
pub struct Invocation {
    pub command: Vec<OsString>,
    pub root: OsString,
    pub folder: OsString,
    /// Whether it changes `root` itself, as a build does, and not a copy of its own.
    pub is_build: bool,
    pub memory_mib: u64,
    /// What it may read beside `root`, if it is confined.
    pub readable: Option<Vec<OsString>>,
    /// What to add to its environment.
    pub variables: Vec<(String, OsString)>,
}

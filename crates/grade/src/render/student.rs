//! Whose submission it is.

use std::path::{Component, Path, PathBuf};

use dicerace_core::rules::text::printable;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Student {
    /// The path that was given, or the name within a class.
    pub submission: String,
    pub name: String,
    /// What the system that the download came from knows them by, or nothing.
    pub id: String,
    pub late: bool,
}

impl Student {
    /// Whether a submission of this name, which an earlier run knew by `path`, may be this one: `ann` may be
    /// `class/ann`, but `monday/ann` is not `friday/ann`.
    pub fn may_be_at(&self, path: &str) -> bool {
        let folder = |path: &str| -> PathBuf {
            let folders = Path::new(path).parent().into_iter().flat_map(Path::components);
            folders.filter(|part| matches!(part, Component::Normal(_))).collect()
        };
        let (own, other) = (folder(&printable(&self.submission)), folder(path));
        own.ends_with(&other) || other.ends_with(&own)
    }
}

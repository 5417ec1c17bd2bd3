//! What the name of a file or folder in a download says about it.

use super::attempts::AttemptDate;

/// Where a download comes from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Platform {
    #[default]
    Moodle,
    Brightspace,
    Blackboard,
    Canvas,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Named {
    pub platform: Platform,
    pub student: String,
    pub id: String,
    pub is_late: bool,
    /// The assignment's title or number, and which attempt at it this is, where the name tells them.
    pub assignment: String,
    pub attempt: AttemptDate,
    /// The name that the student gave the file. It is empty for a folder of their files, and for a receipt.
    pub file: String,
    /// Canvas's number for the file.
    pub file_id: Option<String>,
}

//! The kinds of finding, which are named here because a rule can say that it intends one.

/// What a finding is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Concern {
    Unwinnable,
    NoWinner,
    Trap,
    OffBoard,
    Overlap,
    DeadRule,
    DeadSquare,
    NoEffect,
    Unchained,
    NeverMeets,
}

impl Concern {
    /// Those that a rule may intend, by their codes. Nobody intends a game that cannot be won.
    pub const WARNINGS: [(&str, Self); 8] = [
        ("no-winner", Self::NoWinner),
        ("trap", Self::Trap),
        ("off-board", Self::OffBoard),
        ("overlap", Self::Overlap),
        ("dead-rule", Self::DeadRule),
        ("dead-square", Self::DeadSquare),
        ("no-effect", Self::NoEffect),
        ("unchained", Self::Unchained),
    ];

    pub fn code(self) -> &'static str {
        let of_board = if self == Self::NeverMeets { "never-meets" } else { "unwinnable" };
        Self::WARNINGS.iter().find(|(_, warning)| *warning == self).map_or(of_board, |(code, _)| code)
    }
}

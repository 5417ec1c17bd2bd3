//! What a check is about, and what it is called.

use dicerace_core::rules::{Game, RuleId};

/// The subject of one check, in the order of a report. Rules that share a name are one, under the first's id.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Topic {
    Building,
    Plain,
    Rule(RuleId),
    /// The rule that applies, and a later one that also matches.
    Overlap(RuleId, RuleId),
    PastGoal,
    Lowest,
    Meeting,
    Turns,
    Distance,
    Winning,
    Quitting,
    Range,
    Fairness,
    Running,
    /// Something that only a part of an assignment has. Its check brings its own name.
    Part,
}

impl Topic {
    /// The topics that are not named after a game's rules.
    pub const COMMON: [Self; 12] = [
        Self::Building,
        Self::Plain,
        Self::PastGoal,
        Self::Lowest,
        Self::Meeting,
        Self::Turns,
        Self::Distance,
        Self::Winning,
        Self::Quitting,
        Self::Range,
        Self::Fairness,
        Self::Running,
    ];

    /// Its name in JSON and CSV, which scripts rely on.
    pub fn name(self, game: &Game) -> String {
        let rule = |id| game.rule(id).name();
        match self {
            Self::Rule(id) => format!("{} {}", self.stem(), rule(id)),
            Self::Overlap(first, later) => format!("{} {} and {}", self.stem(), rule(first), rule(later)),
            _ => self.stem().to_owned(),
        }
    }

    /// Its name, as far as that is the same in every game.
    fn stem(self) -> &'static str {
        match self {
            Self::Rule(_) => "rule",
            Self::Overlap(..) => "overlap of",
            Self::Building => "building",
            Self::Plain => "plain moves",
            Self::PastGoal => "past the goal",
            Self::Lowest => "lowest square",
            Self::Meeting => "meeting a token",
            Self::Turns => "turn order",
            Self::Distance => "reported distance",
            Self::Winning => "winning",
            Self::Quitting => "quitting",
            Self::Range => "dice range",
            Self::Fairness => "dice fairness",
            Self::Running => "running cleanly",
            Self::Part => "part",
        }
    }

    /// Its name for a beginner.
    pub fn heading(self, game: &Game) -> String {
        let rule = |id| game.rule(id).name();
        let heading = match self {
            Self::Rule(id) => return format!("the {} rule", rule(id)),
            Self::Overlap(first, later) => return format!("when {} and {} both fit", rule(first), rule(later)),
            Self::PastGoal => return format!("going past {}", game.board().goal()),
            Self::Lowest => return format!("not going below {}", game.board().lowest()),
            Self::Building => "compiling",
            Self::Plain => "ordinary moves",
            Self::Meeting => "landing on another player",
            Self::Turns => "taking turns",
            Self::Distance => "saying how far you moved",
            Self::Winning => "winning",
            Self::Quitting => "quitting",
            Self::Range => "the numbers on the dice",
            Self::Fairness => "fair dice",
            Self::Running => "running without a crash",
            Self::Part => "this part",
        };
        heading.to_owned()
    }
}

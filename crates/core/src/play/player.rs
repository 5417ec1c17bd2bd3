//! Who sits in a seat, and how a computer would play for them.

use super::error::SetupError;
use crate::rules::text::{printable, quoted, same_word, suggestion};
use crate::rules::{Action, ActionId, Game};

/// A way of choosing among a game's actions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Strategy {
    /// As if alone: the greatest chance of finishing, and then the fewest turns on average.
    #[default]
    Fastest,
    /// Each action that is offered equally often, and yes half of the time.
    Random,
    /// This action wherever it is offered, and else the first that is; and yes to every question.
    Always(ActionId),
    /// With an eye on the rivals: the greatest chance of winning, or against one other `duel` seat, the greatest lead in it.
    Duel,
}

impl Strategy {
    /// Reads `fastest`, `random`, `duel` or the name of one of the game's actions.
    ///
    /// # Errors
    ///
    /// If it is none of these.
    pub fn named(game: &Game, name: &str) -> Result<Self, SetupError> {
        let name = name.trim();
        let general =
            [Self::Fastest, Self::Random, Self::Duel].into_iter().find(|strategy| same_word(strategy.name(game), name));
        game.action_named(name).map(Self::Always).or(general).ok_or_else(|| {
            let known: Vec<&str> =
                ["fastest", "random", "duel"].into_iter().chain(game.actions().iter().map(Action::name)).collect();
            SetupError::new(format!("unknown strategy {}; {}", quoted(name), suggestion(name, &known)))
        })
    }

    pub fn needs_solving(self) -> bool {
        matches!(self, Self::Fastest | Self::Duel)
    }

    /// The name that [`Self::named`] reads.
    pub fn name(self, game: &Game) -> &str {
        match self {
            Self::Fastest => "fastest",
            Self::Random => "random",
            Self::Duel => "duel",
            Self::Always(action) => game.action(action).name(),
        }
    }
}

/// A person or a bot.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Player {
    pub(super) name: String,
    pub(super) is_bot: bool,
    pub(super) strategy: Strategy,
}

impl Player {
    /// A person. With an empty name, they are named after their seat.
    pub fn person(name: &str) -> Self {
        Self { name: printable(name).trim().to_owned(), is_bot: false, strategy: Strategy::default() }
    }

    /// A computer player. With an empty name, it is named after its seat.
    pub fn bot(name: &str) -> Self {
        Self { is_bot: true, ..Self::person(name) }
    }

    /// The name, free of control characters.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Whether the computer plays this seat.
    pub fn is_bot(&self) -> bool {
        self.is_bot
    }

    /// How a bot plays this seat, and how analysis takes a person to.
    pub fn strategy(&self) -> Strategy {
        self.strategy
    }
}

//! Who sits in a seat, and how a computer would play for them.

use super::error::SetupError;
use crate::rules::text::{printable, quoted, same_word, suggestion};
use crate::rules::{Action, ActionId, Game, OwnStrategy, STRATEGY_WORDS};

/// A way of choosing among a game's actions, answers and tokens.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Strategy {
    /// As if alone: the greatest chance of finishing, and then the fewest turns on average.
    #[default]
    Fastest,
    /// Each action that is offered equally often, and yes half of the time.
    Random,
    /// This action wherever it is offered, and else the first that is; yes to every question; and the token
    /// that is furthest ahead.
    Always(ActionId),
    /// With an eye on the rivals: the greatest chance of winning, or against one other `duel` seat, the greatest lead in it.
    Duel,
    /// With an eye on the rivals, but only a few moves ahead, so that it serves games too large to solve.
    Lookahead,
    /// The one at this place among the file's own [`Game::strategies`].
    Own(usize),
}

impl Strategy {
    /// Reads `fastest`, `random`, `duel`, `lookahead`, or the name of one of the game's actions or own strategies.
    pub fn named(game: &Game, name: &str) -> Result<Self, SetupError> {
        let name = name.trim();
        let own = (0..game.strategies().len()).map(Self::Own);
        let mut others = [Self::Fastest, Self::Random, Self::Duel, Self::Lookahead].into_iter().chain(own);
        let other = others.find(|strategy| same_word(strategy.name(game), name));
        game.action_named(name).map(Self::Always).or(other).ok_or_else(|| {
            let own = game.strategies().iter().map(OwnStrategy::name).chain(game.actions().iter().map(Action::name));
            let known: Vec<&str> = STRATEGY_WORDS.into_iter().chain(own).collect();
            SetupError::new(format!("unknown strategy {}; {}", quoted(name), suggestion(name, &known)))
        })
    }

    pub fn needs_solving(self) -> bool {
        matches!(self, Self::Fastest | Self::Duel | Self::Lookahead)
    }

    /// The name that [`Self::named`] reads.
    pub fn name(self, game: &Game) -> &str {
        match self {
            Self::Fastest => "fastest",
            Self::Random => "random",
            Self::Duel => "duel",
            Self::Lookahead => "lookahead",
            Self::Own(place) => game.strategies()[place].name(),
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

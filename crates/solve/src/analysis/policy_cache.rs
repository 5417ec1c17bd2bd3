//! The policy that each strategy comes to in one game. Each is worked out once, when it is first wanted.

use std::sync::Arc;

use dicerace_core::play::{Race, Strategy};
use dicerace_core::rules::{Game, Position, Watch};

use super::error::AnalysisError;
use super::fastest::Fastest;
use super::lone_positions::LonePositions;
use super::lookahead::Lookahead;
use super::policy::{Policy, PositionPolicy};

type Known<T> = Option<Result<T, AnalysisError>>;

/// A refusal is remembered too, but not an interruption.
fn known<T>(slot: &mut Known<T>, find: impl FnOnce() -> Result<T, AnalysisError>) -> Result<&T, AnalysisError> {
    slot.take_if(|result| matches!(result, Err(AnalysisError::Cancelled)));
    slot.get_or_insert_with(find).as_ref().map_err(Clone::clone)
}

/// One of the file's strategies, by its place.
#[derive(Debug)]
struct Own(usize);

impl PositionPolicy for Own {
    #[inline]
    fn place(&self, game: &Game, position: &Position) -> usize {
        position.chosen_by(game, &game.strategies()[self.0])
    }
}

#[derive(Debug)]
pub(super) struct PolicyCache {
    pub game: Arc<Game>,
    /// What solving a lone player's whole positions may use.
    memory: u64,
    /// Whether a quick guess stands in for a `fastest` that is too large to work out.
    pub guesses_fastest: bool,
    fastest: Known<Fastest>,
    tokens: Known<Arc<LonePositions>>,
    counting: Known<Arc<LonePositions>>,
    lookahead: Known<Policy>,
}

impl PolicyCache {
    pub fn new(game: &Arc<Game>, memory: u64) -> Self {
        let game = Arc::clone(game);
        Self { game, memory, guesses_fastest: false, fastest: None, tokens: None, counting: None, lookahead: None }
    }

    /// Best play for a game of one token.
    pub fn fastest(&mut self, watch: &dyn Watch) -> Result<&Fastest, AnalysisError> {
        known(&mut self.fastest, || Fastest::find(&self.game, watch))
    }

    /// [`Self::fastest`], if any strategy has needed it.
    pub fn into_fastest(self) -> Option<Fastest> {
        self.fastest?.ok()
    }

    /// Best play for a game of several tokens.
    pub fn fastest_tokens(&mut self, watch: &dyn Watch) -> Result<&Arc<LonePositions>, AnalysisError> {
        known(&mut self.tokens, || LonePositions::everywhere(&self.game, self.memory, watch).map(Arc::new))
    }

    /// `duel` for a seat that has no rivals, if that is its strategy and there are cards to count.
    pub fn counting_cards(&mut self, race: &Race, watch: &dyn Watch) -> Option<Result<Policy, AnalysisError>> {
        let (game, position) = (&self.game, race.position());
        let is_lone_duel = matches!(race.players(), [only] if only.strategy() == Strategy::Duel);
        (is_lone_duel && game.has_decks() && game.has_choices()).then(|| {
            self.counting.take_if(|solved| solved.as_ref().is_ok_and(|solved| !solved.covers(game, position)));
            let solve = || LonePositions::counting_cards(game, position, self.memory, watch).map(Arc::new);
            Policy::by_position(game, known(&mut self.counting, solve)?.clone())
        })
    }

    /// A `duel` seat gets `fastest`, which settles its ties and is what other such seats take it for.
    pub fn policy(&mut self, strategy: Strategy, watch: &dyn Watch) -> Result<Policy, AnalysisError> {
        let game = &Arc::clone(&self.game);
        match strategy {
            Strategy::Always(action) => Ok(Policy::Always(action)),
            Strategy::Random => Policy::uniform(game),
            Strategy::Own(place) if game.has_several_tokens() || game.strategies()[place].reads_rival() => {
                Policy::by_position(game, Arc::new(Own(place)))
            }
            Strategy::Own(place) => {
                let own = &game.strategies()[place];
                Ok(Policy::ByState(game.states().map(|state| game.chosen_by(state, own) as u32).collect()))
            }
            Strategy::Lookahead => {
                let fastest =
                    (!game.has_several_tokens()).then(|| known(&mut self.fastest, || Fastest::find(game, watch)));
                let fastest = fastest.transpose()?;
                known(&mut self.lookahead, || Policy::by_position(game, Arc::new(Lookahead::new(game, fastest))))
                    .cloned()
            }
            Strategy::Fastest | Strategy::Duel if !game.has_several_tokens() => {
                self.fastest(watch).map(Fastest::policy)
            }
            _ if self.guesses_fastest => {
                Policy::by_position(game, Arc::new(Lookahead::unsolved(game).without_search()))
            }
            Strategy::Fastest | Strategy::Duel => Policy::by_position(game, self.fastest_tokens(watch)?.clone()),
        }
    }
}

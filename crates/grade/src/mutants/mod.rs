//! Likely misreadings of a game, each loaded as a game of its own, so that the engine says where it would lead.

mod changes;
mod keys;

use dicerace_core::rules::{Game, Move, Setting, Source, State, Step};

use self::changes::{Change, ChangeKind};
use crate::coverage::may_end_on;

/// The moves and bytes of rules that may be loaded in all. A huge game gets findings without causes.
const BUDGET: usize = 2_000_000;
const MAX_MUTANTS: usize = 300;
/// The changed copies of a game with more moves than this are loaded without trying them all.
const MAX_TRIED: usize = 100_000;

/// A game that differs from the real one in one way.
pub(crate) struct Mutant<'g> {
    original: &'g Game,
    pub game: Game,
    kind: ChangeKind,
    /// These follow "as if".
    pub words: String,
}

impl<'g> Mutant<'g> {
    /// Single moves are all that is asked of it, so it may have no move table.
    fn load(original: &'g Game, Change { text, settings, kind, words }: Change) -> Option<Self> {
        let game = match is_left_untried(original) {
            true => Game::load_untried(&Source::new("mutant", &text), &all_settings(original, &settings)),
            false => reload(original, &text, &settings),
        };
        Some(Self { original, game: game?, kind, words })
    }

    /// What this game makes of a move of the original, with the same seat, variables, dice and answers.
    fn replay(&self, moved: &Move) -> Option<Move> {
        let state = same_state(self.original, moved.state(), &self.game)?;
        let state = self.game.facing(state, self.original.rival_in(moved.state()));
        let own = self.game.resolve_so_far(state, moved.action(), moved.throw(), moved.inputs()).ok()?;
        own.need().is_none().then_some(own)
    }

    /// Whether this game ends the move on `end`.
    pub fn ends_on(&self, moved: &Move, end: i64) -> bool {
        let Some(own) = self.replay(moved) else { return false };
        match (self.kind, own.steps().first()) {
            (ChangeKind::Forced(rule), Some(Step::Rule { to, square, .. })) => {
                to.number() == end && to != square && moved.rules().next() != Some(rule)
            }
            (ChangeKind::Forced(_), _) => false,
            _ => may_end_on(&self.game, &own, end),
        }
    }

    /// The name of the first rule that this game applies to the move.
    pub fn rule_applied(&self, moved: &Move) -> Option<&str> {
        match self.kind {
            ChangeKind::Forced(rule) => Some(self.original.rule(rule).name()),
            _ => Some(self.game.rule(self.replay(moved)?.rules().next()?).name()),
        }
    }

    /// Whether it is worth naming for one move though other moves contradict it. A constant fits by chance too often.
    pub fn may_be_local(&self) -> bool {
        self.kind != ChangeKind::Constant
    }

    /// The words that follow "as if" for one move.
    pub fn as_if(&self, moved: &Move) -> String {
        match self.kind {
            ChangeKind::Forced(_) => format!("{} on {}", self.words, moved.landed()),
            _ => self.words.clone(),
        }
    }
}

/// The mutants that may explain single wrong moves, the likeliest first.
pub(crate) fn mutants(game: &Game) -> Vec<Mutant<'_>> {
    changes_of_moves(game).filter_map(|change| Mutant::load(game, change)).collect()
}

/// The mutants that a whole program might play, which may differ in their turns and meetings too.
pub(crate) fn playable_mutants(game: &Game) -> impl Iterator<Item = Mutant<'_>> {
    let others = changes::of_board(game).into_iter().chain(changes::of_keys(game).unwrap_or_default());
    let of_moves = changes_of_moves(game).filter(|change| !matches!(change.kind, ChangeKind::Forced(_)));
    others.take(affordable(game)).chain(of_moves).filter_map(|change| Mutant::load(game, change))
}

fn changes_of_moves(game: &Game) -> impl Iterator<Item = Change> {
    changes::of_rule_order(game).into_iter().flatten().chain(changes::of_settings(game)).take(affordable(game))
}

/// How many changed copies of a game there is time to load.
fn affordable(game: &Game) -> usize {
    let work = if is_left_untried(game) { game.board().size() as usize } else { game.table().len() };
    (BUDGET / (work + game.source().text().len())).min(MAX_MUTANTS)
}

fn is_left_untried(game: &Game) -> bool {
    !(1..=MAX_TRIED).contains(&game.table().len()) && game.actions().iter().all(|action| action.when.is_none())
}

/// A game from another text, with `changed` on top of its own settings.
pub(crate) fn reload(game: &Game, text: &str, changed: &[Setting]) -> Option<Game> {
    Game::load(Source::new("mutant", text), &all_settings(game, changed)).ok()
}

fn all_settings(game: &Game, changed: &[Setting]) -> Vec<Setting> {
    let is_kept = |setting: &&Setting| changed.iter().all(|other| other.name() != setting.name());
    game.settings().iter().filter(is_kept).chain(changed).cloned().collect()
}

/// The state of the `other` game with the same square, seat and variables, if it has one.
pub(crate) fn same_state(game: &Game, state: State, other: &Game) -> Option<State> {
    other.state_with(game.square_of(state), game.seat_of(state), &game.values_of(state))
}

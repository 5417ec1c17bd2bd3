//! Placing ladders and chutes so that a game has a wanted length.
//!
//! A surrogate gives a lone player's length for any one jump moved, in a few operations. The search steers by that, and
//! each board that it settles on is solved and checked for real. Budgets are counts, so a seed always gives the same board.

mod evaluator;
mod inventor;
mod looks;
mod search;
mod surrogate;
mod task;

use std::sync::Arc;

use dicerace_core::play::{Race, Setup};
use dicerace_core::rules::text::grouped;
use dicerace_core::rules::{Board, Game, Part, Quiet, Setting, Source, Watch};
use dicerace_solve::analysis::Profile;

use self::evaluator::Evaluator;
use self::inventor::Inventor;
use self::looks::JumpLooks;
use self::search::JumpSearch;
use self::surrogate::{IndexJump, Surrogate};
use self::task::no_room;
pub use self::task::{InventError, InventTask, Invention, Target};
use super::edit;
use super::layout::TrackLayout;

const MAX_SQUARES: u32 = 1000;
const MAX_JUMPS: usize = 200;
/// Squares to each ladder or chute, unless their number is given.
const DEFAULT_SPACING: usize = 6;

/// A plain board of 100 with one die.
pub fn blank() -> Source {
    Source::new("my-board.toml", include_str!("blank.toml"))
}

/// The game to work on, with its settings and players written in. What a smaller board has no room for is dropped.
pub fn prepare<E>(
    source: &Source,
    settings: &[Setting],
    players: Option<usize>,
    load: impl Fn(Source, &[Setting]) -> Result<Arc<Game>, E>,
) -> Result<Arc<Game>, E> {
    let with_text = |text: &str| Source::new(source.name(), text);
    let set = |text: String, setting: &Setting| edit::set_value(&text, setting.name(), setting.value()).unwrap_or(text);
    let game = load(source.clone(), settings).or_else(|error| {
        let mut ends = settings.iter().filter(|setting| Board::KEYS.contains(&setting.name())).peekable();
        let trimmed = ends.peek().is_some().then(|| edit::trim(&ends.fold(source.text().to_owned(), set)).ok());
        trimmed.flatten().map_or(Err(error), |text| load(with_text(&text), settings))
    })?;
    let players = players.map(|players| Setting::new("players", players));
    load(with_text(&players.iter().fold(edit::with_settings(&game), set)), &[])
}

/// What the surrogates take, beside the solving.
pub(crate) fn working_bytes(game: &Game) -> u64 {
    32 * u64::from(game.board().size().min(MAX_SQUARES)).pow(2)
}

pub fn invent(game: &Game, target: &Target, watch: &dyn Watch) -> Result<Invention, InventError> {
    // The search steers by one token's own table, which tells too little of such games.
    if let Some(key) = game.beyond_lone_moves() {
        return Err(InventError::Unsuitable(format!("a board cannot be invented for a game that uses `{key}`")));
    }
    if game.board().size() > MAX_SQUARES {
        return Err(InventError::Unsuitable(format!("inventing has a limit of {} squares", grouped(MAX_SQUARES))));
    }
    let goes = |part: &Part| part.jump.is_some() && (!target.is_tuning() || edit::is_movable(game.rule(part.rule)));
    let old = Vec::from_iter(game.parts().filter(goes));
    let bare = edit::reload(game, &edit::replace_jumps(game, &old, &[])?, &Quiet(watch))?;
    let (search, evaluator) = (begin(&bare, target, &old, watch)?, Evaluator::new([game, &bare], target, &old, watch)?);
    let mut inventor = Inventor::new(search, evaluator, game.players());
    if !target.is_tuning() {
        inventor.shape()?;
    }
    inventor.approach()
}

/// The search, on a game that is without its `old` jumps.
fn begin(bare: &Game, target: &Target, old: &[Part], watch: &dyn Watch) -> Result<JumpSearch, InventError> {
    let (board, quiet) = (bare.board(), Quiet(watch));
    let probe = edit::reload(bare, &edit::with_catch_all(bare.source().text())?, &quiet)?;
    let race = Race::new(probe, &Setup::new().seats(1)).map_err(|error| InventError::Unsuitable(error.to_string()))?;
    let surrogate = Surrogate::new(race.game(), &Profile::alone(&race, &quiet)?.policies[0]);
    if !(surrogate.mean() > 0.0 && surrogate.mean().is_finite()) {
        return Err(InventError::Unsuitable("without its jumps, nobody can finish this game".to_owned()));
    }

    let mut is_open = Vec::from_iter(
        board.squares().map(|square| square > board.start() && surrogate.is_landed_on(board.index(square) as usize)),
    );
    is_open.push(false);
    let listed = bare.rules().iter().flat_map(|rule| rule.listed_squares()).chain(bare.safe_squares().iter().copied());
    let reached = bare.parts().filter_map(|part| part.jump).map(|(_, to)| to);
    listed.chain(reached).for_each(|square| is_open[board.index(square) as usize] = false);

    let index = |square| board.index(square) as usize;
    let original = Vec::from_iter(
        old.iter().filter_map(|part| part.jump).map(|(from, to)| IndexJump { from: index(from), to: index(to) }),
    );
    let goes_up = match target.task {
        InventTask::Tune if original.is_empty() => {
            return Err(InventError::Unsuitable("this game has no ladders or chutes to move".to_owned()));
        }
        InventTask::Tune => Vec::from_iter(original.iter().map(|jump| jump.to > jump.from).take(MAX_JUMPS + 1)),
        InventTask::Place { ladders, chutes } => {
            let room = is_open.iter().filter(|&&open| open).count();
            let (usual_ladders, usual_chutes) =
                usual_counts(room, target.turns / bare.players() as f64 / surrogate.mean());
            let [ladders, chutes] = [ladders.unwrap_or(usual_ladders), chutes.unwrap_or(usual_chutes)];
            if ladders.saturating_add(chutes) > room / 2 {
                return Err(no_room(ladders.saturating_add(chutes)));
            }
            Vec::from_iter((0..ladders + chutes).map(|slot| slot < ladders))
        }
    };
    if goes_up.len() > MAX_JUMPS {
        return Err(InventError::Unsuitable(format!("inventing has a limit of {MAX_JUMPS} jumps")));
    }
    let looks = JumpLooks::new(&TrackLayout::new(board), &goes_up);
    Ok(JumpSearch::new(surrogate, looks, goes_up, target.is_tuning().then_some(original), is_open, target.seed))
}

/// The ladders and chutes for so many plain squares, where a game should take `stretch` times as long as without any.
fn usual_counts(room: usize, stretch: f64) -> (usize, usize) {
    let jumps = (room / DEFAULT_SPACING).max(2).min(room / 2);
    let chutes = (jumps as f64 * (0.52 * stretch).clamp(0.3, 0.7)).round() as usize;
    (jumps - chutes, chutes)
}

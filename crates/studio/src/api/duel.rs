//! Perfect play: for bots, for hints, and for what a choice cost.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, Weak};

use dicerace_core::play::{PlayError, Race};
use dicerace_core::rules::Game;
use dicerace_solve::analysis::{AnalysisError, Bots, Duel, Lineup, WinChance};
use serde::Deserialize;
use serde_json::{Value, json};

use super::budget::Budget;
use super::cache::lock;
use super::error::ApiError;
use super::odds;
use super::play::choice_named;
use super::{Answer, Context, written};
use crate::render::duel::Mistake;

const MOST_BYTES: u64 = 80 << 20;
/// What an entry counts for at least, which bounds their number.
const LEAST_BYTES: u64 = 256 << 10;

/// A solution, or why no budget will give one.
type Solved = Result<Arc<Duel>, AnalysisError>;

/// The latest solutions that fit, newest first. They do not keep their games loaded.
#[derive(Debug, Default)]
pub(super) struct Duels(Mutex<VecDeque<(Weak<Game>, Lineup, Solved)>>);

impl Duels {
    fn find(&self, race: &Race, lineup: &Lineup) -> Option<Solved> {
        let mut duels = lock(&self.0);
        let place = duels.iter().position(|(game, known, solved)| {
            game.as_ptr() == Arc::as_ptr(race.game())
                && known == lineup
                && solved.as_ref().map_or(true, |duel| duel.covers(race.position()))
        })?;
        duels.make_contiguous()[..=place].rotate_right(1);
        Some(duels[0].2.clone())
    }

    fn keep(&self, race: &Race, lineup: Lineup, solved: Solved) {
        let (mut duels, mut room) = (lock(&self.0), MOST_BYTES);
        duels.push_front((Arc::downgrade(race.game()), lineup, solved));
        duels.retain(|(game, _, solved)| {
            let bytes = solved.as_ref().map_or(0, |duel| duel.bytes()).max(LEAST_BYTES);
            game.strong_count() > 0 && room.checked_sub(bytes).map(|left| room = left).is_some()
        });
    }
}

impl Context<'_> {
    /// Perfect play for the seat to move. `None` if there is no rival, or never a choice.
    pub(super) fn duel(&self, race: &Race) -> Result<Option<Solved>, ApiError> {
        let Some(lineup) = Lineup::in_play(race) else { return Ok(None) };
        if let Some(solved) = self.caches.duels.find(race, &lineup) {
            return Ok(Some(solved));
        }
        let is_last_resort = *self.budget == Budget::FULL;
        self.budget.allow_solving(race.game())?;
        match Bots::within(self.budget.joint_bytes).duel(race, self.watch) {
            Some(Err(error @ AnalysisError::Cancelled)) => Err(error.into()),
            Some(Err(error @ AnalysisError::TooLarge { .. })) if !is_last_resort => Err(error.into()),
            solved => Ok(solved.inspect(|solved| self.caches.duels.keep(race, lineup, solved.clone()))),
        }
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct DuelRequest {
    save: String,
    action: Option<String>,
}

pub(super) fn chances(request: DuelRequest, context: &Context) -> Answer {
    let (race, _) = context.resume(&request.save)?;
    if race.status().is_over() {
        return Err(PlayError::Over.into());
    }
    let choice = request.action.map(|name| choice_named(&race, &name)).transpose()?;
    let (chances, refusal) = match context.duel(&race)? {
        Some(Ok(duel)) => (duel.chances(&race), None),
        Some(Err(error)) => (None, Some(error.to_string())),
        None => (None, None),
    };
    let mistake = chances.as_ref().zip(choice).and_then(|(chances, choice)| Mistake::of(&race, chances, choice));
    let chance = |chance: &WinChance| json!({ "action": chance.choice().name(race.game()), "win_chance": chance.chance(), "best": chance.is_best() });
    written(&json!({
        "odds": chances.as_ref().and_then(|chances| odds::from_chances(&race, chances)),
        "chances": chances.map(|chances| Value::from_iter(chances.iter().map(chance))),
        "refusal": refusal,
        "mistake": mistake.map(|Mistake { cost, says }| json!({ "cost": cost, "says": says })),
    }))
}

//! Advice: `hint` during a game, and the costliest choices after it.

use std::time::{Duration, Instant};

use dicerace_core::play::{Choice, Race, Strategy};
use dicerace_core::rules::Watch;
use dicerace_core::rules::text::capitalised;
use dicerace_shell::progress::Progress;
use dicerace_solve::analysis::{AnalysisError, Bots, Options, analyze};
use dicerace_solve::simulate::{Sampling, simulate};
use dicerace_studio::render::duel::Mistake;
use dicerace_studio::render::lines::wrap;

use crate::terminal::hint::{choices, odds, sampled_odds};

/// A player waits for these odds, so only a small joint game is solved for them, and only briefly.
const MEMORY: u64 = 128 << 20;
const PATIENCE: Duration = Duration::from_secs(2);
const SAMPLED_GAMES: u64 = 100_000;
/// Perfect play is solved only once in a game.
const DUEL_PATIENCE: Duration = Duration::from_secs(6);
const MAX_MISTAKES: usize = 3;

struct Deadline(Instant);

impl Watch for Deadline {
    fn cancelled(&self) -> bool {
        Instant::now() > self.0
    }
}

pub(super) fn give(race: &Race, bots: &mut Bots, width: usize) -> Vec<String> {
    let chances = bots.win_chances(race, &Deadline(Instant::now() + DUEL_PATIENCE)).unwrap_or_default();
    let mut lines = match bots.hints(race, &Progress::new()) {
        Ok(hints) => choices(race, &hints, &chances),
        Err(AnalysisError::TooLarge { .. }) if race.offers().len() == 1 => Vec::new(),
        Err(AnalysisError::TooLarge { .. }) => {
            let choice = bots.choice_by(Strategy::Lookahead, race).name_in(race);
            vec![format!("This game is too large to solve. Looking a few moves ahead suggests: {choice}.")]
        }
        Err(error) => vec![format!("{}.", capitalised(&error.to_string()))],
    };
    if race.seats().len() > 1 && chances.is_empty() && race.seats().all(|seat| race.place(seat).is_none()) {
        let solved = analyze(race, &Options::new().brief(true).memory(MEMORY), &Deadline(Instant::now() + PATIENCE));
        let sample =
            || simulate(race, &Sampling::new(SAMPLED_GAMES).memory(MEMORY), &Deadline(Instant::now() + PATIENCE)).ok();
        lines.push(solved.map_or_else(|_| sampled_odds(race, sample().as_ref()), |solved| odds(race, solved.wins())));
    }
    lines.iter().map(|line| wrap(line, width, 2)).collect()
}

/// The few choices that cost most, each given with the game as it then stood. Nothing if perfect play is out of reach.
pub(super) fn review(choices: &[(Race, Choice)], bots: &mut Bots, width: usize) -> Vec<String> {
    let deadline = Deadline(Instant::now() + DUEL_PATIENCE);
    let judge =
        |(race, choice): &(Race, Choice)| Some(Mistake::of(race, &bots.win_chances(race, &deadline).ok()?, *choice));
    let Some(judged) = choices.iter().map(judge).collect::<Option<Vec<_>>>().filter(|judged| !judged.is_empty()) else {
        return Vec::new();
    };
    let mut mistakes = Vec::from_iter(judged.into_iter().flatten());
    mistakes.sort_by(|a, b| b.cost.total_cmp(&a.cost));
    mistakes.dedup_by(|a, b| a.says == b.says);
    let heading =
        if mistakes.is_empty() { "Every choice was as good as perfect play's." } else { "The choices that cost most:" };
    let lines = mistakes.iter().take(MAX_MISTAKES).map(|mistake| wrap(&format!("- {}", mistake.says), width, 2));
    [heading.to_owned()].into_iter().chain(lines).collect()
}

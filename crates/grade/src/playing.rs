//! Grading a running program: by experiment where its dice can be chosen, and else by watching it.

use dicerace_core::rules::Watch;

use super::coverage::Coverage;
use super::experiment::{self, Conclusion};
use super::positions::has_choices;
use super::program::Program;
use super::reading::Wording;
use super::report::{Report, Ungraded};
use super::rubric::{PlayChecks, Rubric};
use super::talking::{Plan, Runner};
use super::watching;

pub fn grade_program(
    coverage: &Coverage<'_>,
    wording: &Wording,
    plan: &Plan,
    rubric: &Rubric,
    program: &mut dyn Program,
    watch: &dyn Watch,
) -> Result<Report, Ungraded> {
    let quitting = has_choices(coverage.game) || plan.keys.is_quit_given();
    let checklist =
        rubric.for_play(coverage, PlayChecks { distance: wording.tells_distance(), quitting, running: true });
    let mut runner = Runner::new(program, plan, watch);
    // A deck is shuffled before the game, so no draw marks a move, and nothing shows on which one a game ends.
    let can_be_predicted = !coverage.game.has_decks();
    let conclusion =
        can_be_predicted.then(|| experiment::grade(coverage, wording, &checklist, &mut runner)).transpose()?;
    match conclusion.unwrap_or(Conclusion::MustBeWatched) {
        Conclusion::Graded(report) => Ok(report),
        Conclusion::MustBeWatched if plan.replay.is_some() => {
            Err(Ungraded::Refused("cannot replay a game, since this program's dice cannot be chosen".to_owned()))
        }
        Conclusion::MustBeWatched => watching::grade(coverage, wording, &checklist, &mut runner),
    }
}

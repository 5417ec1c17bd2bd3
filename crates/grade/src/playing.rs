//! Grading a running program: by experiment where its dice can be chosen, and else by watching it.

use dicerace_core::rules::Watch;

use super::coverage::Coverage;
use super::experiment;
use super::positions::has_choices;
use super::reading::Wording;
use super::report::{Report, Ungraded};
use super::rubric::{PlayChecks, Rubric};
use super::talking::{Plan, Program, Runner};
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
    if !coverage.game.has_decks()
        && let Some(report) = experiment::grade(coverage, wording, &checklist, &mut runner)?
    {
        return Ok(report);
    } else if plan.replay.is_some() {
        return Err(Ungraded::Refused("cannot replay a game, since this program's dice cannot be chosen".to_owned()));
    }
    watching::grade(coverage, wording, &checklist, &mut runner)
}

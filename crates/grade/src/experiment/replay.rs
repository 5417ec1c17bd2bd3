//! Games as `--replay` spells them.

use dicerace_core::rules::{Detail, Input, Seat};

use super::planner::{MAX_MOVES, Planner, Script};
use super::theory::{Habit, Theory, TheoryStep};

/// The game that these words of [`spell`] begin, or else the first word that does not fit.
pub(super) fn parse<'w>(planner: &Planner, mut words: &'w [&'w str]) -> Result<Script, &'w str> {
    let (theory, mut script, mut position) = (&planner.theory, Script::default(), planner.theory.opening());
    while let Some(&next) = words.first() {
        let (seat, goes_on) = (position.mover, !theory.status(&position).is_over() && script.steps.len() < MAX_MOVES);
        let ways = planner.list_ways(position.state_of(theory.game(), seat), false);
        let fits = |own: &[String]| {
            own.len() <= words.len() && own.iter().zip(words).all(|(own, word)| own.eq_ignore_ascii_case(word))
        };
        let (way, own) =
            ways.iter().map(|way| (way, spell(theory, &way.step))).find(|(_, own)| goes_on && fits(own)).ok_or(next)?;
        let is_sharing = theory.habit == Some(Habit::SharesDraws) && seat != Seat::FIRST;
        script.cues.extend(way.parts.iter().take(if is_sharing { 1 } else { usize::MAX }).flat_map(|part| &part[0]));
        theory.advance(&mut position, &TheoryStep { seat, ..way.step.clone() });
        script.steps.push(way.step.clone());
        words = &words[own.len()..];
    }
    Ok(script)
}

/// One move: any choice of action, the throw, and what its rules threw and were told.
pub(super) fn spell(theory: &Theory, step: &TheoryStep) -> Vec<String> {
    let (game, throw) = (theory.game(), step.moved.throw());
    let action = game.action(step.moved.action());
    let chosen = (step.is_chosen || action.dice.is_fixed()).then(|| action.name().replace(',', " "));
    let thrown = match action.dice.single_dice().map_or(1, |(sides, _)| sides.len()) {
        _ if action.dice.is_fixed() => None,
        2 if game.detail() != Detail::Total => Some(format!("{}+{}", throw.low(), throw.high())),
        3.. if game.detail() != Detail::Total => Some(format!("{}:{}:{}", throw.total(), throw.low(), throw.high())),
        _ => Some(throw.total().to_string()),
    };
    let inputs = step.moved.inputs().iter().map(|input| match *input {
        Input::Chance(comes_up) => if comes_up { "hit" } else { "miss" }.to_owned(),
        Input::Answer(yes) => if yes { "yes" } else { "no" }.to_owned(),
        Input::Rolled(total) => total.to_string(),
    });
    chosen.into_iter().chain(thrown).chain(inputs).collect()
}

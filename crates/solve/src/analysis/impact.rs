//! What each jump and rule does to a game's length, found by solving the game without it.

use std::sync::Arc;

use dicerace_core::play::Race;
use dicerace_core::rules::{Game, Part, Quiet, RuleId, Square, Watch};
use serde::{Serialize, Serializer};
use serde_json::{Map, Value, json};

use super::error::{AnalysisError, optional};
use super::method::analyze;
use super::options::Options;
use super::result::Turns;
use super::visits::visits;

const MAX_PARTS: usize = 1000;

/// What one listed jump, or one rule that lists none, does to the length.
#[derive(Clone, Copy, Debug)]
pub struct RuleImpact {
    part: Part,
    /// The turns and a bound on their error, or why there are none.
    pub change: Result<(f64, f64), &'static str>,
}

impl RuleImpact {
    /// The rule.
    pub fn rule(&self) -> RuleId {
        self.part.rule
    }

    /// The squares that it goes from and to, if it is a jump.
    pub fn jump(&self) -> Option<(Square, Square)> {
        self.part.jump
    }

    /// The mean length with it minus the mean without it, if both games have one.
    pub fn turns(&self) -> Option<f64> {
        self.change.ok().map(|(turns, _)| turns)
    }
}

/// How much each part of a board matters. It serialises as the fields that `dicerace analyze --impact --json` adds.
#[derive(Clone, Debug)]
pub struct Impact {
    game: Arc<Game>,
    rules: Vec<RuleImpact>,
    visits: Option<Vec<(Square, f64)>>,
}

impl Impact {
    /// Each jump and each other rule, from the one that lengthens the game most to the one that shortens it most.
    pub fn rules(&self) -> &[RuleImpact] {
        &self.rules
    }

    /// For each square in order, the chance that the seat to move ever lands there alone. `None` on a very large board.
    pub fn visits(&self) -> Option<&[(Square, f64)]> {
        self.visits.as_deref()
    }
}

/// Solves a race once for each of its jumps and other rules, with that one left out.
///
/// # Errors
///
/// If the race itself cannot be solved, or has over 1,000 jumps and rules.
pub fn impact(race: &Race, options: &Options, watch: &dyn Watch) -> Result<Impact, AnalysisError> {
    let (game, options, quiet) = (race.game(), options.brief(true).exact(false), Quiet(watch));
    let parts = Vec::from_iter(game.parts());
    if parts.len() > MAX_PARTS {
        return Err(AnalysisError::Unsuitable("impact has a limit of 1,000 jumps and rules, as each needs a solve"));
    }
    let whole = analyze(race, &options, watch)?;
    let change = |part, with: &Turns| {
        let Ok(game) = game.without(part, &quiet) else { return Ok(Err("the other rules need it")) };
        let Some(race) = race.under(game) else { return Ok(Err("the game could not stand as it does without it")) };
        let Some(without) = optional(analyze(&race, &options, &quiet))? else {
            return Ok(Err("the game cannot be solved without it"));
        };
        let change = |without: &Turns| (with.mean - without.mean, with.error + without.error);
        Ok::<_, AnalysisError>(without.turns().map(change).ok_or("nobody can win without it"))
    };
    let mut rules = Vec::new();
    for &part in &parts {
        watch.check("Leaving out each rule", Some(rules.len() as f64 / parts.len() as f64))?;
        let change = whole.turns().map_or(Ok(Err("nobody can win with it")), |with| change(part, with))?;
        rules.push(RuleImpact { part, change });
    }
    let rank = |rule: &RuleImpact| rule.turns().unwrap_or(f64::NEG_INFINITY);
    rules.sort_by(|a, b| rank(b).total_cmp(&rank(a)));
    Ok(Impact { game: Arc::clone(game), rules, visits: optional(visits(race, watch))? })
}

impl Serialize for Impact {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let rule = |rule: &RuleImpact| {
            let ((from, to), (turns, error)) = (rule.jump().unzip(), rule.change.ok().unzip());
            let (name, note) = (self.game.rule(rule.rule()).name(), rule.change.err());
            json!({ "rule": name, "from": from, "to": to, "turns": turns, "error": error, "note": note })
        };
        let visit = |&(square, chance): &(Square, f64)| (square.to_string(), Value::from(chance));
        let visits = self.visits().map(|visits| Map::from_iter(visits.iter().map(visit)));
        json!({ "impact": Value::from_iter(self.rules.iter().map(rule)), "visits": visits }).serialize(serializer)
    }
}

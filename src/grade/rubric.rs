//! How much each check counts, as a teacher sets it.

use std::collections::{BTreeMap, BTreeSet};

use super::coverage::Coverage;
use super::report::{Gap, Report, Ungraded};
use super::topic::Topic;
use crate::rules::Game;
use crate::rules::text::{quoted, same_word, suggestion};

const MOST_WEIGHT: f64 = 1e6;

pub struct Rubric {
    /// A check that is not here weighs 1.
    weights: BTreeMap<Topic, f64>,
    /// Whether a check that never came up earns nothing, instead of being left out of the score.
    is_strict: bool,
}

impl Rubric {
    /// Each of `weights` is `CHECK=N`, and a later one overrides an earlier.
    pub fn new(coverage: &Coverage<'_>, weights: &[String], is_strict: bool) -> Result<Self, String> {
        let topics: BTreeSet<Topic> = coverage.move_topics().into_iter().chain(Topic::COMMON).collect();
        let mut rubric = Self { weights: BTreeMap::new(), is_strict };
        for text in weights {
            let form = || format!("a weight is written CHECK=N, as in winning=2, and not {}", quoted(text));
            let (name, number) = text.rsplit_once('=').ok_or_else(form)?;
            let weight = number.trim().parse().ok().filter(|weight| (0.0..=MOST_WEIGHT).contains(weight));
            let range = || format!("a weight is a number from 0 to {MOST_WEIGHT}, and not {}", quoted(number));
            let weight = weight.ok_or_else(range)?;
            rubric.weights.extend(named(coverage.game, &topics, name.trim())?.into_iter().map(|topic| (topic, weight)));
        }
        Ok(rubric)
    }

    pub fn apply(&self, report: Report) -> Result<Report, Ungraded> {
        // Whatever its weight, a failed build leaves nothing to earn.
        let weight = |topic| self.weights.get(&topic).copied().filter(|_| topic != Topic::Building).unwrap_or(1.0);
        let report = report.scored(weight, if self.is_strict { Gap::Unseen } else { Gap::Forfeit });
        if report.checks.iter().any(|check| check.scored) {
            Ok(report)
        } else {
            Err(Ungraded::Refused("there is no score, since every check that came up has weight 0".to_owned()))
        }
    }
}

/// The checks that a name stands for: one by its name or heading, or else by its rule's name, or else a group.
fn named(game: &Game, topics: &BTreeSet<Topic>, name: &str) -> Result<Vec<Topic>, String> {
    let words_for = |topic: Topic| match topic {
        Topic::Rule(id) => [Some(game.rule(id).name()), Some("rules")],
        Topic::Overlap(..) => [None, Some("overlaps")],
        Topic::Range | Topic::Fairness => [None, Some("dice")],
        _ => [None, None],
    };
    let is_own = |topic: Topic| same_word(&topic.name(game), name) || same_word(&topic.heading(game), name);
    let rank =
        |topic: Topic| match words_for(topic).iter().position(|word| word.is_some_and(|word| same_word(word, name))) {
            _ if is_own(topic) => Some(0),
            place => place.map(|place| place + 1),
        };
    match topics.iter().filter_map(|&topic| rank(topic)).min() {
        Some(best) => Ok(topics.iter().copied().filter(|&topic| rank(topic) == Some(best)).collect()),
        None => {
            let names: Vec<String> = topics.iter().map(|topic| topic.name(game)).collect();
            let words: BTreeSet<&str> = topics.iter().flat_map(|&topic| words_for(topic)).flatten().collect();
            let known: Vec<&str> = names.iter().map(String::as_str).chain(words).collect();
            Err(format!("there is no check {} to weight; {}", quoted(name), suggestion(name, &known)))
        }
    }
}

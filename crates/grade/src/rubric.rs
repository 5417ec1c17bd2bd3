//! Which checks count, and how much. The game and the teacher's options settle that, the same for every student.

use std::collections::{BTreeMap, BTreeSet};

use dicerace_core::rules::text::{quoted, same_word, suggestion};
use dicerace_core::rules::{Game, Occupied};

use super::coverage::Coverage;
use super::topic::Topic;

const MAX_WEIGHT: f64 = 1e6;

/// The weights that the teacher has given. Any other check weighs 1.
#[derive(Default)]
pub struct Rubric {
    weights: BTreeMap<Topic, f64>,
}

/// The checks that one table, transcript or program is held to.
pub(crate) struct Checklist<'r> {
    rubric: &'r Rubric,
    pub topics: BTreeSet<Topic>,
}

impl Checklist<'_> {
    pub fn weight(&self, topic: Topic) -> f64 {
        if self.topics.contains(&topic) { self.rubric.weights.get(&topic).copied().unwrap_or(1.0) } else { 0.0 }
    }

    /// Whether the teacher has asked for it by name, so that a program's own words or typed dice are no excuse.
    pub fn insists_on(&self, topic: Topic) -> bool {
        self.rubric.asks_for(topic)
    }
}

/// What there is to check in play, beside the game's moves.
#[derive(Clone, Copy)]
pub(crate) struct PlayChecks {
    pub distance: bool,
    pub quitting: bool,
    pub running: bool,
}

impl Rubric {
    /// Each of `weights` is `CHECK=N`, and a later one overrides an earlier.
    pub fn new(coverage: &Coverage<'_>, weights: &[String]) -> Result<Self, String> {
        let topics: BTreeSet<Topic> = coverage.move_topics().into_iter().chain(Topic::COMMON).collect();
        let mut rubric = Self::default();
        for text in weights {
            let form = || format!("a weight is written CHECK=N, as in winning=2, and not {}", quoted(text));
            let (name, number) = text.rsplit_once('=').ok_or_else(form)?;
            let weight = number.trim().parse().ok().filter(|weight| (0.0..=MAX_WEIGHT).contains(weight));
            let range = || format!("a weight is a number from 0 to {MAX_WEIGHT}, and not {}", quoted(number));
            let weight = weight.ok_or_else(range)?;
            rubric.weights.extend(named(coverage.game, &topics, name.trim())?.into_iter().map(|topic| (topic, weight)));
        }
        Ok(rubric)
    }

    fn asks_for(&self, topic: Topic) -> bool {
        self.weights.get(&topic).is_some_and(|&weight| weight > 0.0)
    }

    /// For a table whose rows test `topics`. Its dice count only if the teacher asks, and no play will show them.
    pub(crate) fn for_table(
        &self,
        coverage: &Coverage<'_>,
        mut topics: BTreeSet<Topic>,
        is_alone: bool,
    ) -> Checklist<'_> {
        topics.extend(dice_topics(coverage).filter(|&topic| is_alone && self.asks_for(topic)));
        Checklist { rubric: self, topics }
    }

    pub(crate) fn for_play(&self, coverage: &Coverage<'_>, checks: PlayChecks) -> Checklist<'_> {
        let game = coverage.game;
        let others = [
            (Topic::Meeting, game.players() > 1 && game.board().occupied() != Occupied::Share),
            (Topic::Turns, game.players() > 1),
            (Topic::Distance, checks.distance),
            (Topic::Quitting, checks.quitting || self.asks_for(Topic::Quitting)),
            (Topic::Running, checks.running),
        ];
        let others = others.into_iter().filter_map(|(topic, applies)| applies.then_some(topic));
        let topics = coverage.reachable_topics.iter().copied().chain(others).chain(dice_topics(coverage));
        Checklist { rubric: self, topics: topics.collect() }
    }
}

fn dice_topics(coverage: &Coverage<'_>) -> impl Iterator<Item = Topic> {
    coverage.dice_actions().take(1).flat_map(|_| [Topic::Range, Topic::Fairness])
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

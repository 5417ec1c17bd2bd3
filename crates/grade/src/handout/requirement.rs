//! What each check asks of a program, in the handout's words.

use dicerace_core::rules::text::{capitalised, list};
use dicerace_core::rules::{Game, RuleId};
use dicerace_studio::render::words::{meeting_in_words, rule_in_words, winning_in_words};

use crate::{Check, Topic};

/// What a check asks.
pub(crate) fn rule_of(game: &Game, check: &Check) -> String {
    requirement(game, check.topic) + &check.requirement
}

pub(super) fn requirement(game: &Game, topic: Topic) -> String {
    let name = |id: RuleId| game.rule(id).name();
    let rule = |id: RuleId| {
        let namesakes = game.rules().iter().filter(|rule| rule.name() == name(id));
        let sentences: Vec<String> = namesakes.map(|rule| rule_in_words(game, rule)).collect();
        format!("{}. {}", capitalised(name(id)), sentences.join(" "))
    };
    let board = game.board();
    match topic {
        Topic::Building => "The program compiles without errors.".to_owned(),
        Topic::Plain => {
            format!("Start on {}. Where no rule fits, a move ends on the square that it lands on.", board.start())
        }
        Topic::Rule(id) => rule(id),
        Topic::Overlap(first, later) => {
            format!("Where {} and {} both fit, only the first applies. {}", name(first), name(later), rule(first))
        }
        Topic::PastGoal | Topic::Winning => winning_in_words(game),
        Topic::Lowest => format!("Nobody goes below {}.", board.lowest()),
        Topic::Meeting => meeting_in_words(game).unwrap_or("Players may share a square.".to_owned()),
        Topic::Turns => "The players take turns in order, unless a rule says otherwise.".to_owned(),
        Topic::Distance => {
            "The distance printed is the square where the move ends minus the square where it began.".to_owned()
        }
        Topic::Quitting => "Typing 0 ends the program, and is no win.".to_owned(),
        Topic::Range => {
            let thrown = game.actions().iter().filter(|action| action.throws().len() > 1);
            let ranges = thrown.map(|action| {
                let throws = action.throws();
                format!("{} gives {} to {}", action.name(), throws[0].total(), throws[throws.len() - 1].total())
            });
            format!("Every throw is one that the dice can make, and both ends come up: {}.", list(ranges, "and"))
        }
        Topic::Fairness => {
            "Each die is thrown on its own, and each face comes up as often as it would on a real one.".to_owned()
        }
        Topic::Part => String::new(),
        Topic::Running => "The program never crashes, hangs or prints without end.".to_owned(),
    }
}

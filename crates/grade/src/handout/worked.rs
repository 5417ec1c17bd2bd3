//! One move, worked out step by step.

use dicerace_core::rules::text::{capitalised, counted};
use dicerace_core::rules::{Detail, Game, Move, Overshoot, Step, Swap};

use crate::Topic;

pub(super) const HEADINGS: [&str; 5] = ["To show", "From", "Move", "Ends on", "Why"];

pub(super) fn row(game: &Game, topic: Topic, moved: &Move) -> Vec<String> {
    let throw = moved.throw();
    let dice = match game.detail() {
        Detail::Extremes if throw.low() != throw.high() => {
            format!(" (lowest die {}, highest {})", throw.low(), throw.high())
        }
        Detail::Extremes | Detail::Doubles if throw.doubles() => " (doubles)".to_owned(),
        _ => String::new(),
    };
    let action = game.action(moved.action());
    let action = format!("{} {}{dice}", action.name(), action.labels.shown(throw.total()));
    let from = format!("{}{}", moved.from(), game.beyond_square(moved.state()));
    vec![capitalised(&topic.heading(game)), from, action, moved.to().to_string(), why(game, moved)]
}

fn why(game: &Game, moved: &Move) -> String {
    let name = |rule| game.rule(rule).name();
    let overlaps = game.overlaps(moved);
    let verb = if moved.landed() == moved.from() { "stays" } else { "lands" };
    let mut sentences = vec![format!("It {verb} on {}.", moved.landed())];
    for step in moved.steps() {
        match *step {
            Step::Spared { rule, .. } => sentences.push(format!("{} does not come up.", capitalised(name(rule)))),
            Step::Declined { rule, .. } => sentences.push(format!("The player says no to {}.", name(rule))),
            Step::Rule { rule, square, to, rolled, .. } => {
                let roll = game.rule(rule).roll.as_ref().zip(rolled);
                let thrown =
                    roll.map_or(String::new(), |(roll, total)| format!("gives {}, and ", roll.labels.shown(total)));
                let effect =
                    if to == square { format!("applies on {to}") } else { format!("takes it from {square} to {to}") };
                sentences.push(format!("{} {thrown}{effect}.", capitalised(name(rule))));
                let passed_over = overlaps.iter().filter(|(on, first, _)| (*on, *first) == (square, rule));
                sentences.extend(
                    passed_over.map(|&(.., later)| format!("{} fits too, but comes later.", capitalised(name(later)))),
                );
            }
            Step::Overshoot { to, .. } => sentences.push(match game.board().overshoot() {
                Overshoot::Bounce => format!("That is past the goal, so it bounces back to {to}."),
                Overshoot::Stay => format!("That is past the goal, so it stays on {to}."),
                Overshoot::Win | Overshoot::Rules => "That is past the goal, which is far enough.".to_owned(),
            }),
            Step::Lowest { to, .. } => sentences.push(format!("The board ends at {to}, so it stops there.")),
        }
    }
    if moved.steps().is_empty() && !game.rules().is_empty() {
        sentences.push("No rule applies.".to_owned());
    }
    let last_rule = moved.rules().last();
    let unused = game.rule_on(moved.to()).filter(|&rule| last_rule.is_some_and(|last| last != rule) && !moved.won());
    let is_rest_on_rule = moved.to() != moved.landed() && overlaps.iter().all(|(on, ..)| *on != moved.to());
    let values = game.variables().iter().zip(game.values_of(moved.state())).zip(moved.variables());
    let changed = values.filter(|((_, before), after)| before != *after);
    sentences.extend(changed.map(|((variable, _), after)| format!("Now {} is {after}.", variable.name())));
    let endings = [
        moved.outcome().swap.map(|swap| match swap {
            Swap::Leader => "The player swaps with the leader, if anyone is ahead.".to_owned(),
            Swap::Last => "The player swaps with the last, if anyone is behind.".to_owned(),
        }),
        game.sends_to(moved.outcome()).map(|square| format!("The leading rival goes to {square}.")),
        moved.lost().then(|| "The player is out.".to_owned()),
        unused.filter(|_| is_rest_on_rule).map(|rule| format!("{} is not tried after that.", capitalised(name(rule)))),
        (moved.skip() > 0).then(|| format!("The player misses {}.", counted(moved.skip().into(), "turn"))),
        moved.again().then(|| "The player moves again.".to_owned()),
        moved.won().then(|| "The player wins.".to_owned()),
    ];
    sentences.extend(endings.into_iter().flatten());
    sentences.join(" ")
}

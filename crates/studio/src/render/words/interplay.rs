//! The rules of play that no single entry of the file states. Each is told only for a game in which it can matter.

use std::collections::BTreeSet;

use dicerace_core::rules::{Action, Game, Occupied, Overshoot, Rule};
use dicerace_solve::analysis::unchained_jumps;

use super::lists::short_list;

/// The rules' names, each once.
fn names<'a>(rules: impl IntoIterator<Item = &'a &'a Rule>, conjunction: &str) -> String {
    short_list(BTreeSet::from_iter(rules.into_iter().map(|rule| format!("“{}”", rule.name()))).into_iter(), conjunction)
}

/// In which order rules are tried, and where none is.
pub(super) fn how_rules_combine(game: &Game, rules: &[&Rule], is_drawn: bool) -> Vec<String> {
    let (before, landing): (Vec<&Rule>, Vec<&Rule>) = rules.iter().partition(|rule| rule.before);
    if game.looks().scores && matches!(rules, [only] if !only.before && !only.chain) {
        return vec![format!("Check {} once after each of your own moves, unless it wins.", names(rules, "and"))];
    }
    let goal = game.board().goal();
    let can_stand = |action: &Action| action.to.is_some() || action.throws().iter().any(|throw| throw.total() == 0);
    let lines = [
        (!before.is_empty()).then(|| {
            let several = if before.len() > 1 { ", and use only the first that fits" } else { "" };
            let then = if landing.is_empty() { "" } else { " Then follow the rule of the square that you come to." };
            format!("Check {} before you move, even for a winning throw{several}.{then}", names(&before, "and"))
        }),
        (landing.len() > 1 && (!is_drawn || could_overlap(&landing)))
            .then(|| "Where several of these fit a square, only the first applies.".to_owned()),
        [&before, &landing]
            .iter()
            .any(|rules| could_overlap(rules) && rules.iter().rev().skip(1).any(|rule| !rule.is_certain()))
            .then(|| "If you say no to a rule, or its die spares you, try the next one that fits.".to_owned()),
        after_a_jump(game, &landing),
        landing.iter().any(|rule| rule.may_match(goal, &mut 0)).then(|| format!("No square’s rule applies on {goal}.")),
        (!landing.is_empty() && !game.has_several_tokens() && game.actions().iter().any(can_stand)).then(|| {
            let unless =
                if game.board().overshoot() == Overshoot::Stay { ", unless the throw was too high" } else { "" };
            format!("If your move leaves you where you are, follow that square’s rule again{unless}.")
        }),
        (can_move_again(game, rules) && rules.iter().any(|rule| rule.skip > 0 || rule.hold))
            .then(|| "If you must miss a turn or wait, you lose any extra move.".to_owned()),
    ];
    lines.into_iter().flatten().collect()
}

fn can_move_again(game: &Game, rules: &[&Rule]) -> bool {
    rules.iter().any(|rule| rule.again) || game.actions().iter().any(|action| action.again.is_some())
}

fn could_overlap(rules: &[&Rule]) -> bool {
    let mut listed = BTreeSet::new();
    !rules
        .iter()
        .all(|rule| rule.listed_squares().next().is_some() && rule.listed_squares().all(|square| listed.insert(square)))
}

/// Whether a rule may put a token on a square that has a rule.
fn could_lead_to_a_rule(game: &Game, rule: &Rule) -> bool {
    let board = game.board();
    let may_have_rule = |to| match to {
        Some(to) if to == board.goal() => false,
        Some(to) => !board.contains(to) || !game.is_plain(to),
        None => true,
    };
    let mut destinations = rule.listed_squares().map(|from| rule.fixed_destination(from)).peekable();
    (rule.to.is_some() || rule.jumps.is_some()) && (destinations.peek().is_none() || destinations.any(may_have_rule))
}

/// Whether rules also apply on the square that a rule sends a token to. An author's description seldom says.
fn after_a_jump(game: &Game, landing: &[&Rule]) -> Option<String> {
    let (chaining, stopping): (Vec<&Rule>, Vec<&Rule>) =
        landing.iter().filter(|rule| could_lead_to_a_rule(game, rule)).partition(|rule| rule.chain);
    let goes_on = (!chaining.is_empty())
        .then(|| format!("When {} moves you, follow the rule of the new square too.", names(&chaining, "or")));
    let stops = (!stopping.is_empty()).then(|| {
        let which = if chaining.is_empty() { "a rule" } else { "any other rule" };
        let exceptions = [
            game.has_holds().then_some(" it makes you wait for another player"),
            (game.board().overshoot() == Overshoot::Rules).then_some(" you are past the goal"),
        ];
        let exceptions = Vec::from_iter(exceptions.into_iter().flatten()).join(" or");
        let unless = if exceptions.is_empty() { "" } else { ", unless" };
        format!("When {which} moves you, ignore any rule on the new square{unless}{exceptions}.")
    });
    let example = unchained_jumps(game)
        .first()
        .map(|jump| format!("If a jump ends where another begins, as from {} to {}, stay there.", jump.from, jump.to));
    let example = example.filter(|_| chaining.is_empty());
    Some(Vec::from_iter([goes_on, stops, example].into_iter().flatten()).join(" ")).filter(|words| !words.is_empty())
}

/// What follows from meeting, swapping, waiting and dropping out.
pub(super) fn how_players_affect_each_other(game: &Game, rules: &[&Rule]) -> Vec<String> {
    let occupied = game.board().occupied();
    let any = |has: fn(&Rule) -> bool| rules.iter().any(|rule| has(rule));
    let (swaps, has_rivals) = (any(|rule| rule.swap.is_some()), game.players() > 1);
    let can_move_again = can_move_again(game, rules);
    let is_blocking =
        (occupied == Occupied::Block || !game.protected_squares().is_empty()) && !game.has_several_tokens();
    let is_displacing = swaps || game.sends_rivals() || matches!(occupied, Occupied::Bump | Occupied::Swap);
    let lines = [
        (has_rivals && occupied == Occupied::Share && !game.looks().scores, "Players may share a square."),
        (
            is_displacing && any(|rule| !rule.before) && !game.has_several_tokens() && !game.looks().scores,
            "A player who is sent back or swapped ignores any rule on the new square.",
        ),
        (swaps && can_move_again, "Swapping places with the leader or the last player ends your turn."),
        (
            is_blocking && (can_move_again || any(|rule| !rule.before)),
            "Being blocked ends your turn: you miss no turns, and follow no rule where you go back to.",
        ),
        (
            has_rivals && game.has_holds(),
            "You may join a player who is waiting. That frees them, and whoever is left there alone waits.",
        ),
        (has_rivals && any(|rule| rule.lose), "The last player left must still finish to win."),
    ];
    lines.into_iter().filter(|(matters, _)| *matters).map(|(_, line)| line.to_owned()).collect()
}

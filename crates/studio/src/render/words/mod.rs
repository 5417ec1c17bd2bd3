//! A game's rules as plain sentences.

mod expression;
mod interplay;
mod lists;
mod tokens;

use dicerace_core::rules::text::{capitalised, counted, list, stretches};
use dicerace_core::rules::{Action, Dice, Game, Labels, Occupied, Overshoot, Rule, Square, Swap, Variable};

use self::expression::Phrases;
use self::interplay::{how_players_affect_each_other, how_rules_combine};
use self::lists::{MAX_LISTED, short_list};

/// The whole game, a sentence or two at a time.
pub fn rules_in_words(game: &Game) -> Vec<String> {
    sentences(game, false)
}

/// As [`rules_in_words`], but for what goes without saying beside a board that shows every jump and special square.
pub(crate) fn rules_beside_board(game: &Game) -> Vec<String> {
    sentences(game, true)
}

fn sentences(game: &Game, is_drawn: bool) -> Vec<String> {
    let mut lines = vec![winning_in_words(game)];
    let variables = game.variables().iter().filter(|variable| variable.is_shown());
    lines.extend(variables.map(|variable| variable_in_words(game, variable)));
    lines.extend(turn_in_words(game));
    // A rule that a constant has switched off, or that has lost its last square, is no part of the game.
    let is_on = |rule: &&Rule| {
        let is_nowhere = rule.jumps.as_ref().is_some_and(Vec::is_empty) || rule.on.as_ref().is_some_and(Vec::is_empty);
        !is_nowhere && !rule.when.as_ref().is_some_and(|when| Phrases::new(game).never_holds(when))
    };
    let rules = Vec::from_iter(game.rules().iter().filter(is_on));
    lines.extend(rules.iter().map(|rule| {
        let stop = if rule.name().ends_with(['.', '!', '?', '…', ':']) { "" } else { "." };
        format!("{}{stop} {}", capitalised(rule.name()), rule_beside_board(game, rule, is_drawn))
    }));
    lines.extend(how_rules_combine(game, &rules, is_drawn));
    lines.extend(meeting_in_words(game));
    lines.extend(tokens::routes_and_tokens(game));
    lines.extend(game.has_decks().then(|| "A card is not put back. When a deck runs out, shuffle it all.".to_owned()));
    lines.extend(how_players_affect_each_other(game, &rules));
    let (is_score, lowest) = (game.looks().scores, game.board().lowest());
    let has_floor =
        if is_score || game.has_several_tokens() { does_go_back(game) } else { !is_drawn || could_go_back(game) };
    lines.extend(has_floor.then(|| format!("{} goes below {lowest}.", if is_score { "No score" } else { "Nobody" })));
    lines
}

/// One sentence, or a line for each action where that would be too long to follow.
fn turn_in_words(game: &Game) -> Vec<String> {
    const MAX_LENGTH: usize = 200;
    if let [only] = game.actions() {
        return vec![format!("On your turn, {}.", action_in_words(game, only))];
    }
    let each = Vec::from_iter(game.actions().iter().map(|action| (action.name(), action_in_words(game, action))));
    let chooses = game.table().has_choices();
    let joined = list(each.iter().map(|(name, words)| format!("{name} ({words})")), "or");
    if joined.len() <= MAX_LENGTH {
        return vec![format!("On your turn{} {joined}.", if chooses { ", choose:" } else { "," })];
    }
    let names = list(each.iter().map(|&(name, _)| name), "or");
    let first = format!("On your turn, {}{names}.", if chooses { "choose " } else { "" });
    let each = each.iter().map(|(name, words)| format!("{}. {}.", capitalised(name), capitalised(words)));
    [first].into_iter().chain(each).collect()
}

/// Whether any move ends behind where it began.
fn does_go_back(game: &Game) -> bool {
    game.states().any(|state| {
        let mut ends = game.table().offers(state).outcomes().filter_map(|outcome| outcome.next.state());
        ends.any(|next| game.square_of(next) < game.square_of(state))
    })
}

/// Whether a throw or a formula could take a token below the lowest square.
fn could_go_back(game: &Game) -> bool {
    let board = game.board();
    let longest =
        if board.overshoot() == Overshoot::Bounce { board.goal().number() - board.lowest().number() } else { i64::MAX };
    let is_free = |action: &Action| {
        action.to.is_some() || action.throws().iter().any(|throw| !(0..=longest).contains(&throw.total()))
    };
    game.actions().iter().any(is_free) || game.rules().iter().any(|rule| rule.to.is_some())
}

pub fn winning_in_words(game: &Game) -> String {
    let board = game.board();
    let (start, goal) = (board.start(), board.goal());
    let winning = match board.overshoot() {
        _ if game.has_several_tokens() => tokens::winning(game),
        _ if board.home() < goal => {
            format!("Start on {start}. The first to end a move on {} to {goal} wins.", board.home())
        }
        Overshoot::Win if game.looks().scores => {
            format!("Everyone's score begins at {start}. The first to score {goal} or more wins.")
        }
        Overshoot::Win => format!("Start on {start}. The first to reach {goal} or beyond wins."),
        Overshoot::Stay => {
            format!("Start on {start}. Land exactly on {goal} to win; if you would go past it, stay where you are.")
        }
        Overshoot::Bounce => {
            format!("Start on {start}. Land exactly on {goal} to win; if you go past it, count the rest backwards.")
        }
        Overshoot::Rules => format!("Start on {start}. Land exactly on {goal} to win."),
    };
    let round = " When someone gets there, finish the round, so that everyone has had as many turns. \
                 All who get there in that round share the win.";
    winning + if board.finishes_round() { round } else { "" }
}

pub(super) fn landing_on_rivals(game: &Game) -> Option<String> {
    let (board, start) = (game.board(), game.board().start());
    match board.occupied() {
        Occupied::Share => None,
        Occupied::Bump if tokens::has_yards(game) => {
            Some("If you end on rivals' tokens, they go back to their yard.".to_owned())
        }
        Occupied::Bump if game.has_several_tokens() => {
            Some(format!("If you end on rivals' tokens, they go back to {start}."))
        }
        Occupied::Block if game.has_several_tokens() => Some("You cannot end on a rival's token.".to_owned()),
        Occupied::Bump => Some(format!("If you end on another player, they go back to {start}.")),
        Occupied::Swap => Some("If you end on another player, they go to the square that you came from.".to_owned()),
        Occupied::Block => {
            Some("If you would end on another player, go back to the square that you came from.".to_owned())
        }
    }
}

pub fn meeting_in_words(game: &Game) -> Option<String> {
    let safe = game.safe_squares().iter().map(|square| square.number());
    let safe = (safe.len() > 0)
        .then(|| format!(" On {}, players are safe and share the square.", stretches(safe, MAX_LISTED)));
    Some(landing_on_rivals(game)? + &safe.unwrap_or_default())
}

fn variable_in_words(game: &Game, variable: &Variable) -> String {
    if let Some(about) = &variable.about {
        return about.clone();
    }
    let first = match &variable.each_turn {
        Some(value) => format!("As each of your turns begins, it is {}", Phrases::standing(game).number_of(value)),
        None if variable.starts().len() > 1 => {
            format!("It begins at {}, in the order of play", list(variable.starts(), "and"))
        }
        None => format!("It begins at {}", variable.start()),
    };
    let (name, min, max) = (variable.name(), variable.min(), variable.max());
    format!("Keep count of your {name}, which never goes below {min} or above {max}. {first}.")
}

/// "throw a die with 6 sides". `as_numbers` if the numbers behind any labels matter to a player.
fn throw_in_words(dice: &Dice, labels: &Labels, is_deck: bool, as_numbers: bool) -> String {
    let face = |total: i64| match labels.of(total) {
        Some(label) if as_numbers => format!("{label} ({total})"),
        _ => labels.shown(total),
    };
    let Some((sides, bonus)) = dice.single_dice() else {
        let Dice::Faces(faces) = dice else { return format!("throw a die that shows {dice}") };
        if is_deck {
            let cards = faces.iter().map(|&(total, copies)| format!("{} on {}", face(total), counted(copies, "card")));
            return format!("draw from a deck that shows {}", short_list(cards, "and"));
        } else if faces.iter().all(|&(_, weight)| weight == faces[0].1) {
            let shown = short_list(faces.iter().map(|&(total, _)| face(total)), "or");
            // Nobody has a die with five sides, or with seven.
            let is_a_die = [2, 3, 4, 6, 8, 10, 12, 20].contains(&faces.len());
            let how = if is_a_die { "throw a die that shows" } else { "pick a card from a face-down set of" };
            return format!("{how} {shown}");
        }
        let sides = faces.iter().map(|&(total, weight)| format!("{} on {}", face(total), counted(weight, "side")));
        return format!("throw a die that shows {}", short_list(sides, "and"));
    };
    let group = |alike: &[i64]| match alike.len() {
        1 => format!("a die with {} sides", alike[0]),
        count => format!("{count} dice with {} sides", alike[0]),
    };
    let mut words = format!("throw {}", list(sides.chunk_by(|a, b| a == b).map(group), "and"));
    if labels.iter().len() > 0 {
        words +=
            &format!(" ({})", short_list(labels.iter().map(|(total, label)| format!("{total} is {label}")), "and"));
    }
    if bonus != 0 {
        words += &format!(", {} {},", if bonus > 0 { "add" } else { "take away" }, bonus.unsigned_abs());
    }
    words
}

fn action_in_words(game: &Game, action: &Action) -> String {
    if let Some(about) = &action.about {
        return about.trim_end_matches('.').to_owned();
    }
    let phrases = Phrases::of_action(game, action);
    let goes = action.to.as_ref().map(|to| phrases.destination(to));
    let mut words = match action.dice {
        Dice::Fixed(total) => goes.unwrap_or_else(|| {
            format!("{} {}", if total < 0 { "go back" } else { "move" }, counted(total.unsigned_abs(), "square"))
        }),
        _ => {
            let throw = throw_in_words(&action.dice, &action.labels, action.deck.is_some(), goes.is_none());
            format!("{throw} and {}", goes.unwrap_or("move that far".to_owned()))
        }
    };
    if let Some(when) = action.when.as_ref().and_then(|when| Phrases::standing(game).condition_of(when)) {
        words = format!("only {when}: {words}");
    }
    // `again` reads the variables from before `set`, so it is told first.
    if let Some(again) = action.again.as_ref().filter(|again| !phrases.never_holds(again)) {
        words += "; move again";
        words.extend(phrases.shown_condition_of(again).map(|when| format!(" {when}")));
    }
    words.extend(phrases.changes(&action.set).map(|change| format!("; {change}")));
    words
}

/// What one rule does, in its author's words if it has any.
pub fn rule_in_words(game: &Game, rule: &Rule) -> String {
    rule_beside_board(game, rule, false)
}

fn jumps_in_words(jumps: &[(Square, Square)], is_drawn: bool) -> String {
    match jumps.iter().filter(|(from, to)| to > from).count() {
        _ if !is_drawn || jumps.len() == 1 => {
            format!("go {}", short_list(jumps.iter().map(|(from, to)| format!("from {from} to {to}")), "and"))
        }
        0 => "at the top of one, slide down to where it points".to_owned(),
        forward if forward == jumps.len() => "at the foot of one, climb to its top".to_owned(),
        _ => "go to the square that yours names".to_owned(),
    }
}

fn rule_beside_board(game: &Game, rule: &Rule, is_drawn: bool) -> String {
    if let Some(about) = &rule.about {
        return about.clone();
    }
    let phrases = Phrases::of_rule(game, rule);
    let triggers = [
        rule.before.then(|| "straight after the throw".to_owned()),
        rule.on.as_ref().map(|on| format!("on {}", stretches(on.iter().map(|square| square.number()), MAX_LISTED))),
        rule.when.as_ref().and_then(|when| phrases.condition_of(when)),
        rule.actions.as_ref().map(|actions| {
            format!("if you chose {}", short_list(actions.iter().map(|&id| game.action(id).name().to_owned()), "or"))
        }),
        rule.chance.map(|chance| {
            let at_most = if chance.at_most == 1 { "1".to_owned() } else { format!("{} or less", chance.at_most) };
            format!("if a die with {} sides shows {at_most}", chance.sides)
        }),
    ];

    let jumps = rule.jumps.as_ref().filter(|jumps| !jumps.is_empty());
    let first = [
        rule.roll.as_ref().map(|roll| throw_in_words(&roll.dice, &roll.labels, roll.deck.is_some(), true)),
        jumps.map(|jumps| jumps_in_words(jumps, is_drawn && !rule.before && !rule.optional)),
        rule.to.as_ref().map(|to| phrases.destination(to)),
    ];
    let last = [
        rule.rival_to.as_ref().map(|to| format!("send the leading rival to {}", phrases.number_of(to))),
        rule.chain.then(|| "follow the rules there too".to_owned()),
        rule.swap.map(|swap| match swap {
            Swap::Leader => "swap places with the leader, if they are ahead of you".to_owned(),
            Swap::Last => "swap places with the last player, if they are behind you".to_owned(),
        }),
        (rule.skip > 0).then(|| format!("miss {}", counted(rule.skip.into(), "turn"))),
        rule.hold.then(|| "wait until another player lands there".to_owned()),
        rule.again.then(|| "move again".to_owned()),
        rule.lose.then(|| "drop out of the game".to_owned()),
    ];
    let effects = first.into_iter().flatten().chain(phrases.changes(&rule.set)).chain(last.into_iter().flatten());
    let effects = match list(effects, "and") {
        effects if effects.is_empty() => "nothing happens".to_owned(),
        effects if rule.optional => format!("you may {effects}"),
        effects => effects,
    };
    let parts: Vec<String> = triggers.into_iter().flatten().chain([effects]).collect();
    capitalised(&parts.join(", ")) + "."
}

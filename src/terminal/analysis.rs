//! An analysis as plain sentences that fit one screen.

use std::collections::BTreeMap;
use std::fmt::Display;

use dicerace_core::play::Race;
use dicerace_core::rules::text::{counted, grouped, list};
use dicerace_core::rules::{Game, Move};
use dicerace_solve::analysis::{Analysis, Method, Turns};
use dicerace_studio::render::lines::paragraph;
use dicerace_studio::render::numbers::{bound, decimals, percent, within, without_rounding};
use dicerace_studio::render::questions::ties;
use dicerace_studio::render::strategy::best_play;
use dicerace_studio::render::summary::{few, heading, quantiles};

use super::departures::perfect_play;
use super::histogram;

const MAX_MOVES: usize = 10;

pub(crate) fn text(race: &Race, analysis: &Analysis) -> String {
    let method = match (analysis.method(), analysis.positions()) {
        // The paragraph on perfect play counts all that any play can reach, which is more than these strategies do.
        (_, Some(_)) if analysis.departures.is_some() => "solved as a joint game".to_owned(),
        (_, Some(positions)) => format!("solved as a joint game of {}", counted(positions as u64, "position")),
        (Method::Independent, _) => "solved by combining independent tokens".to_owned(),
        _ => "solved directly".to_owned(),
    };
    let mut text = paragraph(&format!("{}, {method}.", heading(race)));
    text += &paragraph(&chances(race, analysis));
    if let Some(turns) = analysis.turns() {
        text += &paragraph(&length(race, analysis, turns));
        text.extend(turns.lengths().map(histogram::bars));
    }
    let details = [
        analysis.turns().and_then(|turns| shortest(race, turns)),
        perfect_play(race, analysis),
        best_play(race.game(), analysis),
        counts(race.game(), analysis),
    ];
    text.extend(
        details.into_iter().flatten().chain(analysis.notes().map(str::to_owned)).map(|detail| paragraph(&detail)),
    );
    text.extend(analysis.exact_finish_chance().map(|chance| format!("Exact chance of finishing: {chance}\n")));
    text.extend(analysis.exact_mean().map(|mean| format!("Exact mean: {mean}\n")));
    text
}

pub(crate) fn final_values(name: &str, values: &BTreeMap<i64, f64>) -> String {
    if values.is_empty() {
        return paragraph(&format!("A lone player never finishes, so `{name}` has no final value."));
    }
    let margin = values.keys().map(|value| value.to_string().len()).max().unwrap_or(0);
    let line =
        |(value, &chance): (&i64, &f64)| format!("  {value:>margin$}  {:>9}\n", percent(without_rounding(chance), 4));
    paragraph(&format!("The chance of each value of `{name}` as a lone player's game ends:"))
        + &String::from_iter(values.iter().map(line))
}

/// Each player's name with a figure for that seat's index.
pub(super) fn seat_list(race: &Race, figure: impl Fn(usize) -> String) -> String {
    few(race.seats().map(|seat| format!("{} has {}", race.player(seat).name(), figure(seat.index()))))
}

fn chances(race: &Race, analysis: &Analysis) -> String {
    let (finish, is_solo) = (analysis.finish_chance(), race.seats().len() == 1);
    let is_certain = without_rounding(finish) >= 1.0;
    let ending = match analysis.turns() {
        None if race.game().has_choices() => return "Nobody can win by playing that way.".to_owned(),
        None => return "Nobody can win.".to_owned(),
        Some(_) if is_certain => "Every game is won.".to_owned(),
        Some(_) if is_solo => format!(
            "The chance of finishing is {}; the figures below are for the games that finish.",
            percent(finish, 4)
        ),
        Some(_) => format!("Nobody wins {} of games; lengths below are for the rest.", percent(1.0 - finish, 4)),
    };
    if is_solo {
        ending
    } else {
        let ties = analysis.tie_chance().map(|chance| ties(&percent(without_rounding(chance), 4))).unwrap_or_default();
        format!("{ending} Chances of winning: {}.{ties}", seat_list(race, |seat| percent(analysis.wins()[seat], 4)))
    }
}

fn length(race: &Race, analysis: &Analysis, turns: &Turns) -> String {
    let together = if analysis.wins().len() > 1 { ", counting every player's" } else { "" };
    let spread =
        turns.sd().map(|sd| format!("standard deviation {}, ", within(sd, turns.error(), 2))).unwrap_or_default();
    let (mean, error) = (within(turns.mean(), turns.error(), 4), bound(turns.error()));
    let mut text = format!("A game lasts {mean} turns on average{together} ({spread}error under {error}).");
    if let Some((lengths, mode)) = turns.lengths().zip(turns.mode()) {
        text += &format!(" {} The likeliest length is {}.", quantiles(lengths), grouped(mode));
    }
    if let Some(alone) = analysis.alone() {
        let alike = |seat| {
            race.position()[seat].state == race.state()
                && race.player(seat).strategy() == race.player(race.mover()).strategy()
        };
        let who = if race.seats().all(alike) { "A player" } else { race.player(race.mover()).name() };
        text += &match alone.turns().map(|turns| within(turns.mean(), turns.error(), 2)) {
            None => format!(" {who} alone could not finish."),
            Some(turns) if alone.finish_chance() >= 1.0 => format!(" {who} alone takes {turns} turns."),
            Some(turns) => {
                format!(" {who} alone finishes {} of games, in {turns} turns.", percent(alone.finish_chance(), 1))
            }
        };
    }
    text
}

fn shortest(race: &Race, turns: &Turns) -> Option<String> {
    let (game, mut home) = (race.game(), turns.shortest_game().filter(|(_, moved)| moved.won()));
    let (winner, _) = if game.has_several_tokens() { home.next_back() } else { home.next() }?;
    let own: Vec<&Move> = turns.shortest_game().filter(|&(seat, _)| seat == winner).map(|(_, moved)| moved).collect();
    let shown = |moved: &&Move| {
        let (action, total) = (game.action(moved.action()), moved.throw().total());
        let is_plain = moved.from().number().checked_add(total) == Some(moved.to().number());
        let is_plain = is_plain && !game.has_several_tokens() || action.to.is_some() && moved.to() == moved.from();
        let total = action.labels.shown(total);
        let jump = if is_plain { String::new() } else { format!(" (to {})", moved.to()) };
        match (game.actions().len() > 1 && game.has_choices(), action.dice.is_fixed()) {
            (true, false) => format!("{} {total}{jump}", action.name()),
            (true, true) => format!("{}{jump}", action.name()),
            (false, _) => format!("{total}{jump}"),
        }
    };
    let mut moves: Vec<String> = own.iter().take(MAX_MOVES).map(shown).collect();
    moves.extend((own.len() > MAX_MOVES).then(|| format!("and {} more", grouped((own.len() - MAX_MOVES) as u64))));
    let by = if race.seats().len() > 1 { format!("{} moves ", race.player(winner).name()) } else { String::new() };
    Some(format!("The shortest game takes {}: {by}{}.", counted(turns.min()?, "turn"), moves.join(", ")))
}

fn counts(game: &Game, analysis: &Analysis) -> Option<String> {
    let landings = analysis.landings()?.filter(|&(square, mean)| mean > 0.0 && game.board().can_move_from(square));
    let mut by_name = BTreeMap::new();
    analysis.rule_counts()?.for_each(|(rule, mean)| *by_name.entry(game.rule(rule).name()).or_default() += mean);

    let busiest = greatest(landings, 3, |mean| decimals(mean, 2));
    let applied = greatest(by_name, 5, |mean| decimals(mean, 2));
    let applied = if applied.is_empty() { applied } else { format!(" Rules applied most: {applied}.") };
    (!busiest.is_empty()).then(|| format!("Landed on most, in times a game: {busiest}.{applied}"))
}

/// The few with the greatest figures, as in "4 (0.51) and 9 (0.33)".
pub(super) fn greatest(
    all: impl IntoIterator<Item = (impl Display, f64)>,
    few: usize,
    shown: fn(f64) -> String,
) -> String {
    let mut all = Vec::from_iter(all);
    all.sort_by(|a, b| b.1.total_cmp(&a.1));
    list(all.iter().take(few).map(|(name, figure)| format!("{name} ({})", shown(*figure))), "and")
}

//! Moves in a few words each, for a screen that has no room for their whole story.

use dicerace_core::play::{Event, Race};
use dicerace_core::rules::Occupied;
use dicerace_studio::render::lines::pack;

/// The event that has just happened in `race`, as in "Bot 2: 4 to 12 (bridge)". Nothing is said of a seat that is out.
pub(crate) fn summary(race: &Race, event: &Event) -> Option<String> {
    let (game, name) = (race.game(), race.player(event.seat()).name());
    let Some(moved) = event.moved() else {
        let what = if event.is_lost_throw() { "cannot move" } else { "waits" };
        return (!race.position().is_out(event.seat())).then(|| format!("{name} {what}."));
    };
    let mut causes: Vec<String> = moved.rules().map(|rule| game.rule(rule).name().to_owned()).collect();
    causes.dedup();
    causes.truncate(2);
    causes.extend(event.meeting().and_then(|meeting| {
        let verb = match meeting.kind() {
            Occupied::Block => "blocked by",
            Occupied::Swap => "swaps with",
            Occupied::Bump => "bumps",
            Occupied::Share => "meets",
        };
        Some(format!("{verb} {}", race.player(meeting.rivals().next()?).name()))
    }));
    causes.extend(event.sent().map(|(rival, to)| format!("sends {} to {to}", race.player(rival).name())));
    let causes = if causes.is_empty() { String::new() } else { format!(" ({})", causes.join(", ")) };
    let changes = game.variables().iter().zip(game.values_of(moved.state()).into_iter().zip(event.variables()));
    let changes = changes.filter(|(variable, (before, after))| variable.is_shown() && before != *after);
    let changes: String = changes.map(|(variable, (_, value))| format!(", {} {value}", variable.name())).collect();
    Some(match (moved.from(), event.to()) {
        _ if moved.lost() => format!("{name} is out{causes}."),
        (from, to) if from == to => format!("{name}: still on {to}{causes}{changes}."),
        (from, to) => format!("{name}: {from} to {to}{causes}{changes}."),
    })
}

/// The summaries in at most `height` lines, without the oldest if need be.
pub(crate) fn fit(summaries: &[String], width: usize, height: usize) -> Vec<String> {
    let from = |first: usize| {
        let left_out = (first > 0).then_some("…");
        pack(left_out.into_iter().chain(summaries[first..].iter().map(String::as_str)), "  ", width)
    };
    (0..summaries.len()).map(from).find(|lines| lines.len() <= height).unwrap_or_default()
}

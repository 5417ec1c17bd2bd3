//! Where perfect play leaves `fastest`, and what that gains, in words.

use std::cmp::Reverse;

use dicerace_core::play::{Choice, Race};
use dicerace_core::rules::Game;
use dicerace_core::rules::text::{counted, grouped, list};
use dicerace_solve::analysis::{Analysis, Departure, Manner};
use dicerace_studio::render::duel::{standing, win_percent};
use dicerace_studio::render::numbers::{decimals, percent};

const MAX_KINDS: usize = 3;

/// "roll", or "yes".
fn named(game: &Game, choice: impl Into<Choice>) -> String {
    format!("`{}`", choice.into().name(game))
}

/// `None` unless some seat plays `duel`.
pub(super) fn perfect_play(race: &Race, analysis: &Analysis) -> Option<String> {
    let (game, departures) = (race.game(), analysis.departures.as_ref()?);
    let Some(greatest) = &departures.greatest else {
        return Some("Perfect play gains nothing over `fastest` here, wherever the rivals stand.".to_owned());
    };
    let mut text = format!(
        "Perfect play leaves `fastest` in {} of the {} with a choice that any play can reach.",
        grouped(departures.positions()),
        counted(departures.choices, "position")
    );
    let mut kinds = Vec::from_iter(&departures.kinds);
    kinds.sort_by_key(|&(_, positions)| Reverse(positions));
    for (&Departure { is_behind, manner, taken, passed }, &positions) in kinds.into_iter().take(MAX_KINDS) {
        let how = match manner {
            Manner::Attacks => "goes after a rival",
            Manner::Gambles => "takes more risk",
            Manner::PlaysSafe => "plays safer",
        };
        let (when, taken, passed) =
            (if is_behind { "behind" } else { "ahead" }, named(game, taken), named(game, passed));
        text += &format!(" When {when} it {how}, with {taken} for {passed} ({}).", grouped(positions));
    }
    text += &format!(
        " It matters most {}, where {} wins {} and {} {}.",
        standing(game, &greatest.position),
        named(game, greatest.taken.0),
        win_percent(greatest.taken.1),
        named(game, greatest.passed.0),
        win_percent(greatest.passed.1),
    );
    let gains =
        departures.as_fastest.iter().map(|&(seat, chance)| (seat, chance, analysis.wins()[seat.index()] - chance));
    let gains = gains.filter(|(.., gain)| gain.abs() >= 5e-5).map(|(seat, chance, gain)| {
        let (name, change) = (race.player(seat).name(), if gain > 0.0 { "less" } else { "more" });
        format!("{name} would win {} ({} points {change})", percent(chance, 2), decimals(100.0 * gain.abs(), 2))
    });
    let gains = list(gains, "and");
    Some(if gains.is_empty() { text } else { format!("{text} By switching to `fastest`, {gains}.") })
}

//! A hint in words.

use dicerace_core::play::Race;
use dicerace_core::rules::text::{capitalised, counted, grouped};
use dicerace_solve::analysis::{Hint, WinChance};
use dicerace_solve::simulate::Sample;
use dicerace_studio::render::duel::win_percent;
use dicerace_studio::render::numbers::{decimals, percent};

use super::analysis::seat_list;

/// A line for each choice of the seat to move. Where chances of winning are known, they say which is best.
pub(crate) fn choices(race: &Race, hints: &[Hint], chances: &[WinChance]) -> Vec<String> {
    let alone = if race.seats().len() > 1 { " on your own" } else { "" };
    let line = |(place, hint): (usize, &Hint)| {
        let finish = percent(hint.finish_chance(), 1);
        let worth = match hint.turns().map(|turns| decimals(turns, 2)) {
            None => format!("you could never finish{alone}"),
            Some(turns) if hint.finish_chance() >= 1.0 => format!("{turns} turns to go{alone}, on average"),
            Some(turns) => format!("a {finish} chance of finishing{alone}, in {turns} turns on average"),
        };
        let is_best = chances.get(place).map_or(hint.is_best(), WinChance::is_best);
        let best = if is_best && hints.len() > 1 { " (best)" } else { "" };
        let worth = match chances.get(place) {
            Some(chance) => format!("a {} chance of winning{best}; {worth}", win_percent(chance.chance())),
            None => format!("{worth}{best}"),
        };
        let fewest = hint.fewest_turns().filter(|_| hint.turns().is_some());
        let fewest = fewest.map(|turns| format!(" At the fewest, {}.", grouped(turns))).unwrap_or_default();
        format!("{}: {worth}.{fewest}", capitalised(&hint.choice().name_in(race)))
    };
    hints.iter().enumerate().map(line).collect()
}

/// Each seat's solved chance of winning.
pub(crate) fn odds(race: &Race, wins: &[f64]) -> String {
    format!("Chances of winning: {}.", seat_list(race, |seat| percent(wins[seat], 1)))
}

/// What a sample shows of each seat's chance. Games that were cut off could have gone to anyone.
pub(crate) fn sampled_odds(race: &Race, sample: Option<&Sample>) -> String {
    let Some(sample) = sample.filter(|sample| sample.games() > 2 * sample.cut_off()) else {
        return "The chances of winning are unknown: this game is too long to solve or to sample here.".to_owned();
    };
    let (games, wins) = (counted(sample.games(), "sampled game"), sample.wins());
    let cut_off = (sample.cut_off() > 0).then(|| format!(" {} went on too long to tell.", grouped(sample.cut_off())));
    let shares = seat_list(race, |seat| percent(wins[seat], usize::from(sample.games() >= 1000)));
    format!("Chances of winning, from {games}: {shares}.{}", cut_off.unwrap_or_default())
}

#[cfg(test)]
mod tests {
    use dicerace_core::play::Setup;
    use dicerace_core::rules::{Game, Unwatched};
    use dicerace_solve::simulate::{Sampling, simulate};

    use super::*;

    #[test]
    fn games_that_were_cut_off_give_no_odds() {
        let race = Race::new(Game::built_in("shots-and-lattes").unwrap(), &Setup::new()).unwrap();
        let said = |turns| {
            sampled_odds(&race, Some(&simulate(&race, &Sampling::new(200).max_turns(turns), &Unwatched).unwrap()))
        };
        assert!(said(2).contains("unknown") && !said(2).contains('%'));
        assert!(said(22).contains("from 200 sampled games") && said(22).ends_with("too long to tell."));
        assert!(said(1000).ends_with("%."));
    }
}

//! The answers to a designer's questions, in the words that the terminal, the report and the page share.

use dicerace_core::rules::Game;
use dicerace_core::rules::text::{counted, grouped, list};
use dicerace_solve::analysis::{Impact, RuleImpact};
use dicerace_solve::simulate::{Drama, Estimate};
use serde::Serialize;

use super::numbers::{decimals, percent, within, without_rounding};
use crate::design::duration::{Pace, PlayingTime};
use crate::design::questions::HeadStart;

/// How many times the worst seat's chance the best one's may be, for each verdict.
const VERDICTS: [(f64, &str); 3] = [(1.1, "Fair"), (1.35, "Nearly fair"), (f64::INFINITY, "Unfair")];

/// One line of the table of impact.
#[derive(Debug, Serialize)]
pub struct ImpactRow {
    pub part: String,
    /// Signed, or empty if there is no figure.
    pub turns: String,
    /// How often its square is landed on, or why there is no figure.
    pub remark: String,
}

pub fn impact_rows(game: &Game, impact: &Impact, places: usize) -> Vec<ImpactRow> {
    let row = |rule: &RuleImpact| {
        let name = game.rule(rule.rule()).name();
        let visited = rule.jump().zip(impact.visits()).map(|((from, _), visits)| {
            format!("{} of lone games land there", percent(visits[game.board().index(from) as usize].1, 0))
        });
        let signed = |(turns, error): (f64, f64)| match within(turns.abs(), error, places) {
            size if size.bytes().all(|digit| b"0.".contains(&digit)) => size,
            size => format!("{}{size}", if turns < 0.0 { '-' } else { '+' }),
        };
        ImpactRow {
            part: rule.jump().map_or(name.to_owned(), |(from, to)| format!("{name} from {from} to {to}")),
            turns: rule.change.map(signed).unwrap_or_default(),
            remark: rule.change.err().map(str::to_owned).or(visited).unwrap_or_default(),
        }
    };
    impact.rules().iter().map(row).collect()
}

pub fn won_within(turns: u64, chance: Option<f64>) -> String {
    let turn = grouped(turns);
    match chance {
        Some(chance) => format!("Someone has won by turn {turn} in {} of games.", percent(chance, 4)),
        None => format!("The game is too long to follow, so the chance of a win by turn {turn} is not known."),
    }
}

pub fn drama(drama: &Drama) -> String {
    let told = |estimate: Estimate, scale: f64, unit: &str| {
        let [low, high] = estimate.interval().map(|end| end * scale);
        // No more decimals than the interval leaves any meaning.
        let places = (0..2).find(|&places| high - low >= 0.1f64.powi(places)).unwrap_or(2) as usize;
        let [value, low, high] = [estimate.value() * scale, low, high].map(|value| decimals(value, places));
        format!("{value}{unit} ({low} to {high})")
    };
    let near = counted(drama.close_squares(), "square");
    let sentences = [
        Some(format!("From a sample of {}, with 95% intervals.", counted(drama.games(), "won game"))),
        drama.lead_changes().map(|mean| format!("The lead changes {} times a game.", told(mean, 1.0, ""))),
        drama.halfway_leader_wins().map(|share| format!("The halfway leader wins {}.", told(share, 100.0, "%"))),
        drama.margin().map(|mean| format!("The runner-up ends {} squares from the goal.", told(mean, 1.0, ""))),
        drama.close_finishes().map(|share| format!("It is within {near} in {}.", told(share, 100.0, "%"))),
    ];
    Vec::from_iter(sentences.into_iter().flatten()).join(" ")
}

/// `chance` is in words.
pub fn ties(chance: &str) -> String {
    format!(" Ties are {chance} of games, and each is shared equally in those figures.")
}

/// `None` if there are no rivals, or nobody wins.
pub fn fairness(wins: &[f64], tie_chance: Option<f64>) -> Option<String> {
    let seats = || (1..).zip(wins.iter().copied());
    let (best, most) = seats().min_by(|a, b| b.1.total_cmp(&a.1)).filter(|&(_, most)| most > 0.0 && wins.len() > 1)?;
    let (worst, least) = seats().min_by(|a, b| a.1.total_cmp(&b.1).then(b.0.cmp(&a.0)))?;
    let (_, verdict) = VERDICTS.iter().find(|(ratio, _)| most / least <= *ratio)?;
    let who = |seat: usize| match seat {
        1 => "whoever goes first".to_owned(),
        2 => "whoever goes second".to_owned(),
        _ if seat == wins.len() => "whoever goes last".to_owned(),
        _ => format!("the player in seat {seat}"),
    };
    let [most, least] = [most, least].map(|chance| percent(chance, 0));
    let ties = tie_chance.map(|chance| ties(&percent(without_rounding(chance), 1))).unwrap_or_default();
    Some(format!("{verdict}: {} wins {most} of games, and {} {least}.{ties}", who(best), who(worst)))
}

/// What to try if the game is unfair.
pub(crate) fn fairness_advice(wins: &[f64]) -> Option<&'static str> {
    let (most, least) = (wins.iter().copied().reduce(f64::max)?, wins.iter().copied().reduce(f64::min)?);
    (most > VERDICTS[1].0 * least)
        .then_some("A longer game usually evens this out. So can a head start: see the questions below.")
}

pub(crate) fn head_start(game: &Game, HeadStart { squares, wins }: &HeadStart) -> String {
    let moved = (1..).zip(squares).filter(|(_, square)| **square != game.board().start());
    let starts = list(moved.map(|(seat, square): (u32, _)| format!("player {seat} on {square}")), "and");
    let chances = list(wins.iter().map(|&win| percent(win, 1)), "and");
    format!("To even it out, start {starts}: the chances are then {chances}.")
}

pub(crate) fn how_long(duration: PlayingTime, players: usize, pace: Pace) -> Option<String> {
    let (mean, most, sample) = match duration {
        PlayingTime::Turns { mean, most, sample } => (mean, most, sample),
        PlayingTime::Unwinnable => return Some("Nobody can win this game.".to_owned()),
        PlayingTime::Unknown => return None,
    };
    let minutes = |minutes: f64| counted(minutes.max(1.0) as u64, "minute");
    let (usual, long) = (minutes(pace.minutes(mean).round()), minutes(pace.minutes(most as f64).ceil()));
    let (players, turns) = (counted(players as u64, "player"), counted(mean.round() as u64, "turn"));
    let sample = sample.map(|games| format!(", in a sample of {}", grouped(games))).unwrap_or_default();
    Some(format!(
        "About {usual} for {players}: {turns} in all, at {} seconds each. Nine games in ten are over within {long}{sample}.",
        pace.seconds()
    ))
}

//! Best play as a person would state it.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;

use dicerace_core::rules::text::{capitalised, counted, grouped, list, stretches};
use dicerace_core::rules::{ActionId, Decision, Game, Move, Seat, Square, State, Values};
use dicerace_solve::analysis::Analysis;

use super::numbers::{decimals, percent, without_rounding};

const MAX_STRETCHES: usize = 10;
/// Sets of values, or thresholds, that are told one by one.
const MAX_CASES: usize = 4;
const MAX_EXCEPTIONS: usize = 6;
const WHOLE_TABLE: &str = "The JSON has the whole table.";

/// The action that `fastest` takes in one state.
struct BestAction {
    square: Square,
    values: Values,
    action: ActionId,
}

/// A rule's question in one state, and how `fastest` answers it.
struct BestAnswer {
    from: Square,
    throw: i64,
    /// The square that it is asked on, if the token has come to one.
    square: Option<Square>,
    yes: bool,
}

/// `None` where there is no choice. States that no token comes to, or cannot finish from, are left out.
pub fn best_play(game: &Game, analysis: &Analysis) -> Option<String> {
    let can_finish = |&(state, _): &(State, Decision)| analysis.hints_in(state).any(|hint| hint.is_best());
    let decisions: Vec<(State, Decision)> = analysis.decisions()?.filter(can_finish).collect();
    let mut by_seat: BTreeMap<Seat, Vec<BestAction>> = BTreeMap::new();
    // A player knows a rule only by its name, which several may share.
    let mut by_rule: BTreeMap<&str, Vec<BestAnswer>> = BTreeMap::new();
    for &(state, decision) in &decisions {
        match decision {
            Decision::Action(action) => {
                let row = BestAction { square: game.square_of(state), values: game.values_of(state), action };
                by_seat.entry(game.seat_of(state)).or_default().push(row);
            }
            Decision::Token(_) | Decision::Draw => {}
            Decision::Answer(yes) => {
                let open = game.open_move(state)?;
                let questions = by_rule.entry(game.rule(open.need()?.rule()).name()).or_default();
                let (from, throw) = (open.from(), open.throw().total());
                questions.push(BestAnswer { from, throw, square: asked_on(game, &open), yes });
            }
        }
    }

    let of_seat = |(seat, rows): (&Seat, &Vec<BestAction>)| match game.seat_kinds() {
        1 => actions(game, rows),
        _ => format!("for player {}, {}", seat.number(), actions(game, rows)),
    };
    let of_rules = by_rule.iter().take(MAX_EXCEPTIONS).map(|(rule, questions)| answers(rule, questions));
    let mut sentences = by_seat.iter().take(MAX_CASES).map(of_seat).chain(of_rules);
    let title = match (analysis.wins().len(), game.has_decks()) {
        (_, true) => "Fastest play, which ignores rivals and counts no cards",
        (1, _) => "Best play",
        _ => "Fastest play, which ignores rivals",
    };
    let mut text = format!("{title}: {}", sentences.next()?);
    text.extend(
        sentences.chain(costliest_mistake(game, analysis, &decisions)).map(|more| format!(" {}", capitalised(&more))),
    );
    if (by_seat.len() > MAX_CASES || by_rule.len() > MAX_EXCEPTIONS) && !text.contains(WHOLE_TABLE) {
        text += &format!(" {WHOLE_TABLE}");
    }
    Some(text)
}

fn squares<'a>(squares: impl IntoIterator<Item = &'a Square>) -> String {
    stretches(squares.into_iter().map(|square| square.number()), MAX_STRETCHES)
}

/// "with pot 3 and lives 1".
fn with_values(game: &Game, values: &[i64]) -> String {
    let varying = game.variables().iter().zip(values).filter(|(variable, _)| variable.min() < variable.max());
    format!("with {}", list(varying.map(|(variable, value)| format!("{} {value}", variable.name())), "and"))
}

fn actions(game: &Game, rows: &[BestAction]) -> String {
    if rows.chunk_by(|a, b| a.square == b.square).all(|alike| alike.iter().all(|row| row.action == alike[0].action)) {
        return by_square(game, rows.iter());
    }
    let cases = BTreeSet::from_iter(rows.iter().map(|row| &row.values));
    let of_case = |values: &Values| {
        format!("{}, {}", with_values(game, values), by_square(game, rows.iter().filter(|row| row.values == *values)))
    };
    if cases.len() <= MAX_CASES {
        let sentence = |(place, values)| if place == 0 { of_case(values) } else { capitalised(&of_case(values)) };
        return Vec::from_iter(cases.into_iter().enumerate().map(sentence)).join(" ");
    }
    by_threshold(game, rows).unwrap_or_else(|| by_count(game, rows))
}

/// How often each action is best, where no short rule says when.
fn by_count(game: &Game, rows: &[BestAction]) -> String {
    let counts = game.action_ids().map(|action| (action, rows.iter().filter(|row| row.action == action).count()));
    let mut counts = Vec::from_iter(counts.filter(|&(_, count)| count > 0));
    counts.sort_by_key(|&(_, count)| Reverse(count));
    let told = counts.iter().take(MAX_EXCEPTIONS);
    let told = told.map(|&(action, count)| format!("{} in {}", game.action(action).name(), grouped(count as u64)));
    let rest = (counts.len() > MAX_EXCEPTIONS).then(|| "another in the rest".to_owned());
    format!(
        "the action depends on more than the square. Of the {} with a choice, it is {}. {WHOLE_TABLE}",
        counted(rows.len() as u64, "case"),
        list(told.chain(rest), "and")
    )
}

/// "step on 4 and 94; otherwise roll."
fn by_square<'a>(game: &Game, rows: impl Iterator<Item = &'a BestAction>) -> String {
    let mut squares_of: BTreeMap<ActionId, BTreeSet<Square>> = BTreeMap::new();
    for row in rows {
        squares_of.entry(row.action).or_default().insert(row.square);
    }
    let mut squares_of = Vec::from_iter(squares_of);
    squares_of.sort_by_key(|(_, squares)| squares.len());
    let name = |action: &ActionId| game.action(*action).name();
    let usual = squares_of.pop().map(|(usual, _)| name(&usual)).unwrap_or_default();
    let exceptions: String =
        squares_of.iter().map(|(action, on)| format!("{} on {}; ", name(action), squares(on))).collect();
    format!("{exceptions}{} {usual}.", if exceptions.is_empty() { "always" } else { "otherwise" })
}

/// On each square, the thresholds of a variable that would give these rows, if `high` is taken from there up and never
/// below. There are none on a square where no threshold does.
fn thresholds(rows: &[BestAction], variable: usize, high: ActionId) -> Vec<(Square, RangeInclusive<i64>)> {
    let on_square = |alike: &[BestAction]| {
        let values =
            |is_high| alike.iter().filter(move |row| (row.action == high) == is_high).map(|row| row.values[variable]);
        let least = values(false).max().map_or(i64::MIN, |low| low.saturating_add(1));
        (alike[0].square, least..=values(true).min().unwrap_or(i64::MAX))
    };
    rows.chunk_by(|a, b| a.square == b.square).map(on_square).collect()
}

/// The threshold that fits the most squares, which it takes from `open`. `i64::MAX` stands for never.
fn take_commonest(open: &mut Vec<(Square, RangeInclusive<i64>)>) -> Option<(i64, Vec<Square>)> {
    let candidates = BTreeSet::from_iter(open.iter().filter(|(_, fits)| !fits.is_empty()).map(|(_, fits)| *fits.end()));
    let fitted = |threshold: &i64| open.iter().filter(|(_, fits)| fits.contains(threshold)).count();
    let threshold = candidates.into_iter().rev().take(1000).max_by_key(fitted)?;
    Some((threshold, open.extract_if(.., |(_, fits)| fits.contains(&threshold)).map(|(square, _)| square).collect()))
}

/// "hold once your pot reaches 21, and otherwise roll", with exceptions, if there are two actions and that nearly fits.
fn by_threshold(game: &Game, rows: &[BestAction]) -> Option<String> {
    let [first, second] = Vec::from_iter(BTreeSet::from_iter(rows.iter().map(|row| row.action)))[..] else {
        return None;
    };
    let trials =
        (0..game.variables().len()).flat_map(|variable| [(variable, first, second), (variable, second, first)]);
    let misfits = |&(variable, _, high): &(usize, _, _)| {
        thresholds(rows, variable, high).iter().filter(|(_, fits)| fits.is_empty()).count()
    };
    let trial @ (variable, low, high) = trials.min_by_key(misfits)?;
    let mut open = thresholds(rows, variable, high);
    if 2 * misfits(&trial) > open.len() {
        return None;
    }

    // The usual threshold is a number, even where never reaching one is commoner.
    let never = Vec::from_iter(open.extract_if(.., |(_, fits)| *fits.end() == i64::MAX));
    let (usual, _) = take_commonest(&mut open)?;
    open.extend(never.into_iter().filter(|(_, fits)| !fits.contains(&usual)));
    open.sort_by_key(|(square, _)| *square);
    let exception = |(threshold, on): (i64, Vec<Square>)| match threshold {
        i64::MAX => format!("not at all on {}", squares(&on)),
        _ => format!("at {threshold} on {}", squares(&on)),
    };
    let exceptions =
        Vec::from_iter(std::iter::from_fn(|| take_commonest(&mut open)).take(MAX_EXCEPTIONS).map(exception));

    let (name, [low, high]) = (game.variables()[variable].name(), [low, high].map(|action| game.action(action).name()));
    let mut text = format!("{high} once your {name} reaches {usual}, and otherwise {low}.");
    if !exceptions.is_empty() {
        text += &format!(" Exceptions: {high} {}.", exceptions.join("; "));
    }
    if !open.is_empty() {
        let ends = open.iter().map(|(_, fits)| Some(*fits.end()).filter(|&end| !fits.is_empty() && end < i64::MAX));
        let range = ends.collect::<Option<BTreeSet<i64>>>().and_then(|ends| Some((*ends.first()?, *ends.last()?)));
        let how =
            range.map_or("it depends on more".to_owned(), |(least, most)| format!("it is from {least} to {most}"));
        text += &format!(" On {}, {how}. {WHOLE_TABLE}", squares(open.iter().map(|(square, _)| square)));
    }
    Some(text)
}

/// The square of the board on which an open move's question is asked. A `before` rule asks about a throw instead.
fn asked_on(game: &Game, open: &Move) -> Option<Square> {
    let is_before = game.rule(open.need()?.rule()).before;
    Some(open.reached()).filter(|&square| !is_before && game.board().contains(square))
}

/// The name of the rule whose question is open in a state.
pub(super) fn asking_rule(game: &Game, state: State) -> Option<&str> {
    Some(game.rule(game.open_move(state)?.need()?.rule()).name())
}

/// "on 12", or for a question that is asked on no square, "on a throw of 5 from 28".
pub(super) fn whereabouts(game: &Game, state: State) -> String {
    let Some(open) = game.open_move(state) else { return format!("on {}", game.square_of(state)) };
    let throw = game.action(open.action()).labels.shown(open.throw().total());
    asked_on(game, &open)
        .map_or_else(|| format!("on a throw of {throw} from {}", open.from()), |square| format!("on {square}"))
}

/// The numbers for which a question is answered no, and yes.
fn split(questions: &[BestAnswer], number: impl Fn(&BestAnswer) -> Option<i64>) -> Option<[BTreeSet<i64>; 2]> {
    let answered = |yes| questions.iter().filter(|question| question.yes == yes).map(&number).collect::<Option<_>>();
    Some([answered(false)?, answered(true)?])
}

/// "as to ladder, say yes on 3; say no on 20.", by the square, the square left or the throw, whichever settles most.
fn answers(rule: &str, questions: &[BestAnswer]) -> String {
    if questions.iter().all(|question| question.yes == questions[0].yes) {
        return format!("always say {} to {rule}.", if questions[0].yes { "yes" } else { "no" });
    }
    type Measure = (&'static str, fn(&BestAnswer) -> Option<i64>);
    let measures: [Measure; 3] = [
        ("on", |question| question.square.map(Square::number)),
        ("coming from", |question| Some(question.from.number())),
        ("on a throw of", |question| Some(question.throw)),
    ];
    let splits = measures.into_iter().filter_map(|measure| Some((measure, split(questions, measure.1)?)));
    let unsettled = |((_, number), [no, yes]): &(Measure, [BTreeSet<i64>; 2])| {
        questions.iter().filter_map(number).filter(|number| no.contains(number) && yes.contains(number)).count()
    };
    let ((on, _), [no, yes]) = splits.min_by_key(unsettled).expect("every question has a throw");
    let parts = [("say yes", &yes - &no), ("say no", &no - &yes), ("the answer varies", &no & &yes)];
    let parts = parts.into_iter().filter(|(_, numbers)| !numbers.is_empty());
    let parts = parts.map(|(answer, numbers)| format!("{answer} {on} {}", stretches(numbers, MAX_STRETCHES)));
    format!("as to {rule}, {}.", Vec::from_iter(parts).join("; "))
}

/// The choice that loses the most chance of finishing, or if none loses any, the most turns.
fn costliest_mistake(game: &Game, analysis: &Analysis, decisions: &[(State, Decision)]) -> Option<String> {
    let mistakes = decisions.iter().flat_map(|&(state, _)| {
        let best = analysis.hints_in(state).find(|hint| hint.is_best());
        analysis.hints_in(state).filter_map(move |hint| {
            let (best, chance) = (best?, hint.finish_chance());
            let cost = match chance < best.finish_chance() * (1.0 - 1e-9) {
                true => (best.finish_chance() - chance, 0.0),
                false => (0.0, Some(hint.turns()? - best.turns()?).filter(|&turns| turns > 0.005)?),
            };
            Some((cost, state, best, hint))
        })
    });
    let ((lost_chance, turns), state, best, hint) =
        mistakes.reduce(|worst, next| if next.0 > worst.0 { next } else { worst })?;
    let effect = match [best, hint].map(|hint| percent(without_rounding(hint.finish_chance()), 2)) {
        _ if lost_chance == 0.0 => format!("costs {} turns", decimals(turns, 2)),
        _ if hint.finish_chance() == 0.0 => "leaves no chance of finishing".to_owned(),
        [before, after] if before == after => "makes finishing slightly less likely".to_owned(),
        [before, after] => format!("cuts the chance of finishing from {before} to {after}"),
    };
    let choice = match asking_rule(game, state) {
        Some(rule) => format!("say {} to {rule}", hint.choice().name(game)),
        None => format!("choose {}", hint.choice().name(game)),
    };
    let who =
        if game.seat_kinds() > 1 { format!("for player {} ", game.seat_of(state).number()) } else { String::new() };
    let has_values = game.variables().iter().any(|variable| variable.min() < variable.max());
    let values = if has_values { format!(" {}", with_values(game, &game.values_of(state))) } else { String::new() };
    Some(format!("the dearest mistake is {who}to {choice} {}{values}, which {effect}.", whereabouts(game, state)))
}

//! Grading a table of moves, as a harness around a program's own functions prints it.

use std::collections::BTreeSet;

use dicerace_core::rules::text::{counted, list, quoted, suggestion};
use dicerace_core::rules::{Action, ActionId, Detail, Game, Move, RuleId, Seat, Square, State, Throw};

use super::completeness::Completeness;
use super::coverage::{Coverage, may_end_on, splits};
use super::dice::impossible;
use super::evidence::Evidence;
use super::extras::ExtraColumn;
use super::findings::the_move;
use super::reading::with_lines;
use super::report::{Report, Ungraded};
use super::rubric::Rubric;
use super::sheet::{MoveRow, MoveSheet, SheetEntry};
use super::topic::Topic;

/// The rows that are tried in other orders, where the headings are unknown.
const ROWS_TRIED: usize = 500;

/// What the teacher asks of every table.
#[derive(Clone, Copy)]
pub struct TableTask<'t> {
    pub rubric: &'t Rubric,
    /// Whether it needs only the rows of `table --cover`.
    pub is_cover: bool,
    /// Whether there is no program or transcript beside it.
    pub is_alone: bool,
}

pub fn grade_table(coverage: &Coverage<'_>, task: TableTask<'_>, text: &str) -> Result<Report, Ungraded> {
    judge_table(coverage, task, text).map_err(Ungraded::Refused)
}

fn judge_table(coverage: &Coverage<'_>, task: TableTask<'_>, text: &str) -> Result<Report, String> {
    let board = coverage.game.board();
    let extras = ExtraColumn::of(coverage.game);
    let headings: Vec<String> = extras.iter().map(|extra| extra.heading(coverage.game)).collect();
    let sheet = MoveSheet::new(text, &headings, board.lowest().number() > -900 && board.goal().number() < 900)?;
    check_order(coverage, &sheet)?;
    let absent: Vec<ExtraColumn> =
        (0..extras.len()).filter(|&place| !sheet.has_extra(place)).map(|place| extras[place]).collect();
    let mut completeness = Completeness::new(coverage, task.is_cover, &absent);
    let checklist = task.rubric.for_table(coverage, completeness.topics(), task.is_alone);
    let asks_for_dice = [Topic::Range, Topic::Fairness].iter().any(|topic| checklist.topics.contains(topic));
    let mut evidence = Evidence::new(coverage);
    let is_missing = |place: &usize| !sheet.has_extra(*place) && !extras[*place].is_result();
    let missing = list((0..extras.len()).filter(is_missing).map(|place| quoted(&headings[place])), "or");
    if !missing.is_empty() {
        evidence.notes.push(format!("With no column for {missing}, a row is right if any value there explains it."));
    }
    // Without those columns rows repeat, and each one has to be tried with every value.
    let mut known = BTreeSet::new();
    let mut is_repeat = |row: &MoveRow| {
        !missing.is_empty()
            && !known.insert((row.from, row.total, row.to, row.extremes, row.action.clone(), row.extras.clone()))
    };
    let (mut faces, mut bad_row, mut unthrowable) = (Vec::new(), None, Vec::new());
    let (mut unasked_moves, mut unasked_dice) = (0, 0);
    for entry in sheet.entries() {
        match entry {
            Ok(SheetEntry::Move(row)) if is_repeat(&row) => {}
            Ok(SheetEntry::Move(row)) => match readings(coverage, &extras, &row)? {
                Some(readings) if completeness.enter(&readings, row.to) => {
                    judge_move(&mut evidence, &extras, &row, &readings);
                }
                Some(_) => unasked_moves += 1,
                None => unthrowable.push(row.line),
            },
            Ok(SheetEntry::Die(face)) if asks_for_dice => judge_die(&mut evidence, &mut faces, face),
            Ok(SheetEntry::Die(_)) => unasked_dice += 1,
            Ok(SheetEntry::Crash(line)) if !evidence.broke_down => {
                let example = || with_lines("the program crashed while the table was made:", &sheet.trace(line));
                evidence.fault(Topic::Running, "crash", (0, 0), example);
                evidence.broke_down = true;
            }
            Ok(SheetEntry::Crash(_)) => {}
            Err(fault) => bad_row = bad_row.or(Some(fault)),
        }
    }
    // A crash may cut a row short, and the lines of its trace may look like broken rows.
    if !evidence.broke_down {
        bad_row.map_or(Ok(()), Err)?;
        match (evidence.moves + unasked_moves, evidence.off_board, unthrowable.first()) {
            (1.., ..) => {}
            (_, _, Some(line)) => {
                return Err(format!("none of its moves is possible: no action can make the one on line {line}"));
            }
            (_, 0, None) => return Err("it has a header but no moves".to_owned()),
            (_, _, None) => {
                let (lowest, last) = (board.lowest(), board.goal().number() - 1);
                return Err(format!("none of its moves begins on the board, from {lowest} to {last}"));
            }
        }
    }
    if let Some(line) = unthrowable.first() {
        let rows = counted(unthrowable.len() as u64, "row");
        evidence.notes.push(format!("Not judged: {rows} with a move that no action can make, as on line {line}."));
    }
    if unasked_moves > 0 {
        evidence.notes.push(format!("Not judged: {} beyond those of `table --cover`.", counted(unasked_moves, "row")));
    }
    if unasked_dice > 0 && task.is_alone {
        let rows = counted(unasked_dice, "row");
        evidence.notes.push(format!("Not judged: {rows} of dice. --weight dice=1 asks for them."));
    }
    (evidence.missing_rows, evidence.missing_ordinary_moves) = completeness.missing();
    Ok(evidence.report(&checklist))
}

/// Refuses a table with unknown headings whose rows make sense only in another order than the usual one.
fn check_order(coverage: &Coverage<'_>, sheet: &MoveSheet) -> Result<(), String> {
    const NAMES: [&str; 3] = ["from", "move", "to"];
    const ORDERS: [[usize; 3]; 6] = [[0, 1, 2], [1, 0, 2], [0, 2, 1], [1, 2, 0], [2, 0, 1], [2, 1, 0]];
    let Some(headings) = sheet.unknown_headings() else { return Ok(()) };
    let numbers =
        |entry| if let Ok(SheetEntry::Move(row)) = entry { Some([row.from, row.total, row.to]) } else { None };
    let rows: Vec<[i64; 3]> = sheet.entries().filter_map(numbers).take(ROWS_TRIED).collect();
    let right_rows = |order: &[usize; 3]| {
        let is_right = |row: &&[i64; 3]| {
            let [from, total, to] = order.map(|place| row[place]);
            let readings = readings(coverage, &[], &MoveRow { from, total, to, ..MoveRow::default() });
            readings.into_iter().flatten().flatten().any(|moved| may_end_on(coverage.game, &moved, to))
        };
        rows.iter().filter(is_right).count()
    };
    let usual = right_rows(&ORDERS[0]);
    let best = ORDERS.iter().map(|order| (right_rows(order), order)).max();
    let Some((_, order)) = best.filter(|&(right, _)| right > usual && 2 * right > rows.len()) else { return Ok(()) };
    let mut names = NAMES;
    order.iter().zip(NAMES).for_each(|(&place, name)| names[place] = name);
    let (headings, names) = (quoted(&headings), names.join(","));
    Err(format!("its headings {headings} are unknown, and its rows look like {names}: head them so"))
}

/// Judges where a row's move ends and, if that is right, whatever else the row says comes of it.
fn judge_move(evidence: &mut Evidence<'_>, extras: &[ExtraColumn], row: &MoveRow, readings: &[Move]) {
    let (coverage, game) = (evidence.coverage, evidence.coverage.game);
    evidence.judge(readings, row.to, String::new);
    let wrong_cell =
        |moved: &Move| given(extras, row).find(|&(extra, cell)| extra.is_result() && !extra.accepts(game, moved, cell));
    let mut fitting = readings.iter().filter(|moved| may_end_on(game, moved, row.to));
    let Some((moved, (extra, cell))) = fitting.next().and_then(|moved| Some((moved, wrong_cell(moved)?))) else {
        return;
    };
    if fitting.all(|other| wrong_cell(other).is_some()) {
        let is_cause = |rule: &RuleId| match extra {
            ExtraColumn::After(place) => game.rule(*rule).set.0.iter().any(|(variable, _)| *variable == place),
            _ => true,
        };
        let topic = moved.rules().filter(is_cause).last().map_or(Topic::Plain, |rule| coverage.rule_topic(rule));
        let shown = |cell: &str| if cell.is_empty() { "nothing".to_owned() } else { quoted(cell) };
        let (heading, right) = (extra.heading(game), shown(&extra.cell(game, moved)));
        let example =
            || format!("{} should give {right} for {heading}; the table has {}", the_move(game, moved), shown(cell));
        evidence.overrule(topic, &heading, moved, example);
    }
}

/// The further columns that a row has, with its cell in each.
fn given<'r>(extras: &'r [ExtraColumn], row: &'r MoveRow) -> impl Iterator<Item = (ExtraColumn, &'r str)> {
    extras.iter().zip(&row.extras).filter_map(|(&extra, cell)| Some((extra, cell.as_deref()?)))
}

/// Gathers single dice into throws of the first action that has any, and judges each throw.
fn judge_die(evidence: &mut Evidence<'_>, faces: &mut Vec<i64>, face: i64) {
    let game = evidence.coverage.game;
    let Some(action) = evidence.coverage.dice_actions().next() else { return };
    faces.push(face);
    let (total, shown) = match game.action(action).dice.single_dice() {
        Some((sides, _)) if faces.len() < sides.len() => return,
        Some((_, bonus)) => (faces.iter().fold(bonus, |sum, &face| sum.saturating_add(face)), &faces[..]),
        None => (face, &[][..]),
    };
    match impossible(game, action, total, shown) {
        Some(example) => evidence.fault(Topic::Range, "", (0, total.unsigned_abs()), || example),
        None => {
            evidence.credit(Topic::Range);
            evidence.dice.record(action, total, shown);
        }
    }
    faces.clear();
}

/// The moves that a row may stand for: none if it begins off the board, and `None` if play has no such move.
fn readings(coverage: &Coverage<'_>, extras: &[ExtraColumn], row: &MoveRow) -> Result<Option<Vec<Move>>, String> {
    let game = coverage.game;
    let named = row.action.as_ref().map(|name| action_named(game, name, row.line)).transpose()?;
    let is_shown = |throw: &&Throw| match (row.extremes, game.detail()) {
        (None, _) | (_, Detail::Total) => false,
        (Some((low, high)), Detail::Doubles) => throw.doubles() == (low == high && low != row.total),
        (Some(extremes), Detail::Extremes) => extremes == (throw.low(), throw.high()),
    };
    let mut throws = Vec::new();
    for action in game.action_ids().filter(|&id| named.is_none_or(|named| named == id)) {
        let splits = splits(game, action, row.total).1;
        let shown = splits.iter().find(is_shown).map_or(splits, std::slice::from_ref);
        throws.extend(shown.iter().map(|&throw| (action, throw)));
    }
    if !game.board().can_move_from(Square::new(row.from)) {
        return Ok((!throws.is_empty()).then(Vec::new));
    }
    let mut moves = Vec::new();
    for state in states(game, extras, row) {
        let offered = throws.iter().filter(|&&(action, _)| game.offer_of(state, action).is_some());
        moves.extend(offered.flat_map(|&(action, throw)| game.ways(state, action, throw)));
    }
    let is_input = |extra| matches!(extra, ExtraColumn::Chance | ExtraColumn::Answer | ExtraColumn::Rolled);
    moves.retain(|moved| given(extras, row).all(|(extra, cell)| !is_input(extra) || extra.cell(game, moved) == cell));
    Ok(Some(moves).filter(|moves| !moves.is_empty()))
}

/// The states on a row's square that agree with whatever it says of the seat, the rival and the variables.
fn states(game: &Game, extras: &[ExtraColumn], row: &MoveRow) -> Vec<State> {
    let (mut seat, mut values) = ((game.seat_kinds() == 1).then_some(Seat::FIRST), vec![None; game.variables().len()]);
    let mut rival = (!game.reads_rival()).then(|| game.board().start());
    for (extra, cell) in given(extras, row) {
        match (extra, cell.parse::<i64>()) {
            (ExtraColumn::Seat, Ok(number @ 1..)) => seat = Some(Seat::new((number - 1) as usize % game.seat_kinds())),
            (ExtraColumn::Before(place), Ok(value)) => values[place] = Some(value),
            (ExtraColumn::Rival, Ok(square)) if game.board().can_move_from(Square::new(square)) => {
                rival = Some(Square::new(square))
            }
            (ExtraColumn::Seat | ExtraColumn::Before(_) | ExtraColumn::Rival, _) => return Vec::new(),
            _ => {}
        }
    }
    let square = Square::new(row.from);
    if let Some(((seat, rival), values)) = seat.zip(rival).zip(values.iter().copied().collect::<Option<Vec<i64>>>()) {
        return Vec::from_iter(game.state_with(square, seat, &values).map(|state| game.facing(state, rival)));
    }
    let agrees = |&state: &State| {
        seat.is_none_or(|seat| seat == game.seat_of(state))
            && rival.is_none_or(|rival| rival == game.rival_in(state))
            && values.iter().zip(game.values_of(state)).all(|(given, value)| given.is_none_or(|given| given == value))
    };
    game.states_on(square).filter(agrees).collect()
}

fn action_named(game: &Game, name: &str, line: u64) -> Result<ActionId, String> {
    // `table` puts an apostrophe before a name that a spreadsheet would take for a formula.
    game.action_named(name)
        .or_else(|| game.action_named(&name.strip_prefix('\'').unwrap_or(name).replace(";'", ";")))
        .ok_or_else(|| {
            let known: Vec<&str> = game.actions().iter().map(Action::name).collect();
            format!("line {line} has the unknown action {}; {}", quoted(name), suggestion(name, &known))
        })
}

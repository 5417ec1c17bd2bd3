//! Applying settings to a file, and checking its board.

use crate::rules::board::{Board, Occupied, Overshoot};
use crate::rules::fault::{Problem, Problems};
use crate::rules::file::keys::BOARD;
use crate::rules::file::{Amount, BoardFile, Constant, RulesFile, SquaresFile, Text, Written, word};
use crate::rules::ids::Square;
use crate::rules::setting::Setting;
use crate::rules::text::{quoted, suggestion};

/// The board, unless it is at fault. `written_start` is the file's own, from before the settings.
pub(super) fn settle(
    board: &BoardFile,
    written_start: i64,
    settings: &[Setting],
    problems: &mut Problems,
) -> Option<Board> {
    let goal = board.goal.as_ref()?;
    let start = board.start.as_ref().map_or(0, |start| start.value);
    let mut lowest = board.lowest.as_ref().map_or(written_start, |lowest| lowest.value);
    let is_set = |name| settings.iter().any(|setting| setting.name() == name);
    if is_set("start") && !is_set("lowest") {
        lowest = lowest.min(start);
    }

    // A value that a setting gave is not in the file, so there is nothing to point at.
    let blame = |given: &Written<i64>, keys: [&'static str; 2], message: String| {
        if keys.into_iter().any(is_set) { Problem::unplaced(message) } else { Problem::at(&given.span, message) }
    };
    if start >= goal.value {
        let message = format!("`start` ({start}) must be below `goal` ({})", goal.value);
        problems.add(blame(board.start.as_ref().unwrap_or(goal), ["start", "goal"], message));
        return None;
    }
    if lowest > start {
        let message = format!("`lowest` ({lowest}) cannot be above `start` ({start})");
        problems.add(blame(board.lowest.as_ref().unwrap_or(goal), ["start", "lowest"], message));
        return None;
    }
    Some(Board {
        lowest: Square(lowest),
        start: Square(start),
        goal: Square(goal.value),
        overshoot: board.overshoot.as_ref().map(|given| given.value).unwrap_or_default(),
        occupied: board.occupied.as_ref().map(|given| given.value).unwrap_or_default(),
        finishes_round: board.finish_round,
        states_lowest: board.lowest.is_some(),
        // These may be constants, so they are settled once the names are known.
        shared: None,
        ring: None,
        capture_again: false,
        tokens: 1,
        own: Occupied::Share,
        wall: None,
        home: Square(goal.value),
    })
}

pub(super) fn apply(file: &mut RulesFile, setting: &Setting) -> Result<(), Problem> {
    fn replace<T>(slot: &mut Option<Written<T>>, value: T) {
        *slot = Some(Written { value, span: slot.take().map_or(0..0, |old| old.span) });
    }
    let (name, value) = (setting.name(), setting.value());
    let number = || {
        value.replace('_', "").parse().map_err(|_| Problem::unplaced(format!("{} takes a whole number", quoted(name))))
    };
    let numbers = || {
        let wrong = || Problem::unplaced(format!("{} takes whole numbers with commas between them", quoted(name)));
        setting.numbers().ok_or_else(wrong)
    };
    let unplaced = |value| Amount::Number(Written { value, span: 0..0 });
    let amount = || number().map(|number| Some(unplaced(number)));
    let squares = || numbers().map(|numbers: Vec<i64>| Vec::from_iter(numbers.into_iter().map(unplaced)));
    let switch = || word(name, value, &[("true", true), ("false", false)]);
    // A constant comes before the keys that came after the first release.
    let constant = file.constants.iter_mut().find(|(constant, _)| constant.value == name);
    match (name, constant.map(|(_, constant)| constant)) {
        ("goal", _) => replace(&mut file.board.goal, number()?),
        ("start", _) => replace(&mut file.board.start, number()?),
        ("lowest", _) => replace(&mut file.board.lowest, number()?),
        ("overshoot", _) => replace(&mut file.board.overshoot, word(name, value, &Overshoot::WORDS)?),
        ("occupied", _) => replace(&mut file.board.occupied, word(name, value, &Occupied::WORDS)?),
        (_, Some(Constant::Number(constant))) => *constant = number()?,
        (_, Some(Constant::List(items))) => *items = numbers()?,
        ("safe", None) => file.board.safe = SquaresFile { listed: squares()?, when: None },
        ("protected", None) => file.board.protected = SquaresFile { listed: squares()?, when: None },
        ("finish_round", None) => file.board.finish_round = switch()?,
        ("shared", None) => file.board.shared = Some(Written { value: squares()?, span: 0..0 }),
        ("ring", None) => file.board.ring = amount()?,
        ("arms", None) => file.board.arms = amount()?,
        ("capture_again", None) => file.board.capture_again = Some(Text::unplaced(&switch()?.to_string())),
        ("tokens", None) => file.board.tokens = amount()?,
        ("own", None) => replace(&mut file.board.own, word(name, value, &Occupied::OWN_WORDS)?),
        ("wall", None) => file.board.wall = amount()?,
        ("home", None) => file.board.home = amount()?,
        ("must", None) => file.board.must = Some(Text::unplaced(value)),
        (_, None) => {
            let constants = file.constants.iter().map(|(name, _)| name.value.as_str());
            let known: Vec<&str> = constants.chain(BOARD.names()).collect();
            let help = match name {
                "players" => "use --players".to_owned(),
                _ if file.variables.iter().any(|variable| variable.name.value == name) => {
                    "it is a variable: give it a constant as its `start`, and set that".to_owned()
                }
                _ => suggestion(name, &known),
            };
            return Err(
                Problem::unplaced(format!("this game has no constant or board key {}", quoted(name))).help(help)
            );
        }
    }
    Ok(())
}

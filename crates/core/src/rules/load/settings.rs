//! Writing a setting into a file that has been read.

use crate::rules::file::{Amount, Constant, RulesFile, SquaresFile, Text, Written, word};
use crate::rules::keys::BOARD;
use crate::rules::text::{quoted, suggestion};
use crate::rules::{Occupied, Overshoot, Problem, Setting};

pub(super) fn apply_setting(file: &mut RulesFile, setting: &Setting) -> Result<(), Problem> {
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
    // Keys that were added after the first release give way to a constant of the same name.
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
        ("capture_again", None) => file.board.capture_again = Some(Text::at(&switch()?.to_string(), 0..0)),
        ("tokens", None) => file.board.tokens = amount()?,
        ("own", None) => replace(&mut file.board.own, word(name, value, &Occupied::OWN_WORDS)?),
        ("wall", None) => file.board.wall = amount()?,
        ("home", None) => file.board.home = amount()?,
        ("must", None) => file.board.must = Some(Text::at(value, 0..0)),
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
            let message = format!("this game has no constant or board key {}", quoted(name));
            return Err(Problem::unplaced(message).help(help));
        }
    }
    Ok(())
}

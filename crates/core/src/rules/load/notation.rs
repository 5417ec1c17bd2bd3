//! Dice notation: `d6`, `2d6+1`, `d6+d4`, `(n)d(sides)`.

use winnow::ascii::{digit1, space0};
use winnow::combinator::{alt, delimited, opt, separated};
use winnow::error::EmptyError;
use winnow::prelude::*;
use winnow::token::one_of;

use crate::rules::text::{quoted, suggestion};
use crate::rules::{Dice, MAX_DICE, MAX_WEIGHT, Names, Problem, is_name, lex_name};

/// Digits, or the name of a constant in brackets.
fn amount<'a>(input: &mut &'a str) -> Result<&'a str, EmptyError> {
    let constant = delimited(('(', space0), alt((lex_name, digit1)), (space0, ')'));
    delimited(space0, alt((digit1, constant)), space0).parse_next(input)
}

fn sign(input: &mut &str) -> Result<char, EmptyError> {
    one_of(['+', '-']).parse_next(input)
}

/// A count, if one is written, and the sides.
fn group<'a>(input: &mut &'a str) -> Result<(Option<&'a str>, &'a str), EmptyError> {
    (space0, opt(amount), one_of(['d', 'D']), amount).map(|(_, count, _, sides)| (count, sides)).parse_next(input)
}

pub(super) fn parse_dice(text: &str, names: &Names) -> Result<Dice, Problem> {
    let refuse = |reason: &str| Problem::unplaced(format!("{} {reason}", quoted(text)));
    let value = |amount: &str| match names.number(amount) {
        Some(value) => Ok(value),
        None if is_name(amount) => {
            let known = names.some_numbers();
            Err(Problem::unplaced(format!("unknown constant {}", quoted(amount))).help(suggestion(amount, &known)))
        }
        None => amount.parse::<i64>().map_err(|_| refuse("holds a number past the limit of 64 bits")),
    };
    let signed = |sign: char, amount: &str| {
        value(amount)?.checked_mul(if sign == '-' { -1 } else { 1 }).ok_or_else(|| refuse("overflows 64 bits"))
    };

    if let Ok((sign, amount)) = (opt(sign), amount).parse(text.trim()) {
        return Ok(Dice::Fixed(signed(sign.unwrap_or('+'), amount)?));
    }
    let Ok((groups, bonus)): Result<(Vec<_>, _), _> =
        (separated(1.., group, '+'), opt((sign, amount))).parse(text.trim())
    else {
        return Err(refuse("is not dice").help(
            "write dice as \"d6\", \"2d6\", \"2d6+1\" or \"d6+d4\", with any constant in brackets: \"(n)d(sides)\"",
        ));
    };
    let bonus = bonus.map_or(Ok(0), |(sign, amount)| signed(sign, amount))?;
    let mut each = Vec::new();
    for (count, sides) in groups {
        let (count, sides) = (count.map_or(Ok(1), value)?, value(sides)?);
        if count < 1 || sides < 1 {
            return Err(refuse(&format!("has {count} dice of {sides} sides, but the lower limit for each is 1")));
        }
        let all = count.saturating_add(each.len() as i64);
        if all > MAX_DICE {
            return Err(refuse(&format!("has {all} dice, over the limit of {MAX_DICE}")));
        }
        each.resize(all as usize, sides);
    }
    let falls = each.iter().try_fold(1u64, |falls, &sides| falls.checked_mul(sides as u64));
    if falls.is_none_or(|falls| falls > MAX_WEIGHT) {
        return Err(refuse("can fall in too many ways: the limit on total weight is 2^53"));
    }
    if each.iter().sum::<i64>().checked_add(bonus).is_none() {
        Err(refuse("overflows 64 bits"))
    } else if each.iter().all(|&sides| sides == each[0]) {
        Ok(Dice::Sum { count: each.len() as i64, sides: each[0], bonus })
    } else {
        Ok(Dice::Mixed { sides: each, bonus })
    }
}

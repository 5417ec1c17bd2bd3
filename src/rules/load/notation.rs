//! Dice notation: `d6`, `2d6+1`, `(n)d(sides)`.

use winnow::ascii::{digit1, space0};
use winnow::combinator::{alt, delimited, opt};
use winnow::error::EmptyError;
use winnow::prelude::*;
use winnow::token::one_of;

use crate::rules::dice::{Dice, MAX_DICE, MAX_WEIGHT};
use crate::rules::expr::{self, Names};
use crate::rules::fault::Problem;
use crate::rules::text::{quoted, suggestion};

/// Digits, or the name of a constant in brackets.
fn amount<'a>(input: &mut &'a str) -> Result<&'a str, EmptyError> {
    let constant = delimited(('(', space0), alt((expr::name, digit1)), (space0, ')'));
    delimited(space0, alt((digit1, constant)), space0).parse_next(input)
}

fn sign(input: &mut &str) -> Result<char, EmptyError> {
    one_of(['+', '-']).parse_next(input)
}

pub(super) fn parse(text: &str, names: &Names) -> Result<Dice, Problem> {
    let refuse = |reason: &str| Problem::unplaced(format!("{} {reason}", quoted(text)));
    let value = |amount: &str| match names.get(amount) {
        Some(&value) => Ok(value),
        None if expr::is_name(amount) => {
            let known: Vec<&str> = names.keys().take(100).map(String::as_str).collect();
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
    let Ok((count, _, sides, bonus)) =
        (opt(amount), one_of(['d', 'D']), amount, opt((sign, amount))).parse(text.trim())
    else {
        return Err(refuse("is not dice")
            .help("write dice as \"d6\", \"2d6\" or \"2d6+1\", with any constant in brackets: \"(n)d(sides)\""));
    };
    let (count, sides) = (count.map_or(Ok(1), value)?, value(sides)?);
    let bonus = bonus.map_or(Ok(0), |(sign, amount)| signed(sign, amount))?;
    if count < 1 || sides < 1 {
        return Err(refuse(&format!("has {count} dice of {sides} sides, but the lower limit for each is 1")));
    }
    if count > MAX_DICE {
        return Err(refuse(&format!("has {count} dice, over the limit of {MAX_DICE}")));
    }
    if (sides as u64).checked_pow(count as u32).is_none_or(|falls| falls > MAX_WEIGHT) {
        return Err(refuse("can fall in too many ways: the limit on total weight is 2^53"));
    }
    match (count * sides).checked_add(bonus) {
        Some(_) => Ok(Dice::Sum { count, sides, bonus }),
        None => Err(refuse("overflows 64 bits")),
    }
}

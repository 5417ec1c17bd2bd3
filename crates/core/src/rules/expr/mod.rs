//! Expressions over checked whole numbers and conditions.

mod eval;
mod lexer;
mod names;
mod parse;
mod tree;

pub(super) use eval::{Arithmetic, Scope, evaluate, search_cost};
pub use eval::{Expr, Values};
pub(super) use lexer::{is_name, lex_name};
pub use names::{BuiltIn, Function, List};
pub(super) use names::{ExprContext, Meaning, Names, is_reserved};
pub(super) use parse::{Kind, parse_expression};
pub use tree::{Node, Operator};

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::{Seat, Square, Throw};

    fn value(text: &str, kind: Kind) -> Result<i64, String> {
        let mut names = Names::default();
        names.insert("goal", Meaning::Number(100));
        names.insert("latté", Meaning::Number(7));
        names.insert("red", Meaning::List(List::new(Some("red"), vec![13, 1, 20])));
        names.insert("pot", Meaning::Variable(0));
        let expr = parse_expression(text, kind, &names, ExprContext::MOVE);
        let expr = expr.map_err(|problem| format!("{} ({:?})", problem.message, problem.help))?;
        let mut scope = Scope::standing(Square(10), Seat::new(1), Values::from_slice(&[5]));
        scope.set_throw(Throw::of(3));
        scope.set(BuiltIn::Square, 13);
        expr.evaluate(&scope, &mut 0).map_err(|error| error.to_string())
    }

    #[test]
    fn arithmetic_follows_java() {
        for (text, expected) in [
            ("1 + 2 * 3", 7),
            ("(1 + 2) * 3", 9),
            ("10 - 3 - 2", 5),
            ("-7 / 2", -3),
            ("-7 % 2", -1),
            ("- -from", 10),
            ("goal - latté * move", 79),
            ("abs(-4) + min(3, 1, 2) + max(1, square)", 18),
            ("digit_sum(-1_234)", 10),
            ("if(pot > seat, pot, 1 / 0) + if(doubles, 1 / 0, seat)", 7),
            ("next(red, 0) + next(red, square) + next(red, 20)", 121),
            ("next([4, latté], 4)", 7),
        ] {
            assert_eq!(value(text, Kind::Number), Ok(expected), "{text}");
        }
    }

    #[test]
    fn conditions_short_circuit() {
        for (text, expected) in [
            ("true || 1 / 0 == 1", 1),
            ("false and 1 / 0 == 1", 0),
            ("not square == 13", 0),
            ("!doubles && is_prime(square) && !is_prime(1) && !is_prime(-7)", 1),
            ("true || false && false", 1),
            ("doubles == false", 1),
            ("doubles != !true", 0),
            ("square in red and move + 4 in [-1, latté,] and not from in []", 1),
        ] {
            assert_eq!(value(text, Kind::Condition), Ok(expected), "{text}");
        }
    }

    #[test]
    fn mistakes_are_named() {
        for (text, expected) in [
            ("square = 3", "`==`"),
            ("square % 5", "`square % 5` is a number"),
            ("1 < square < 5", "&&"),
            ("sqare == 1", "did you mean `square`"),
            ("square ≤ 3", "`<=`"),
            ("(square == 1", "never closed"),
            ("doubles + 1 == 2", "`doubles` is a condition"),
            ("abs(1, 2) == 1", "one number"),
            ("square == 1.5", "whole"),
            ("square / (move - 3) == 1", "zero"),
            ("9223372036854775807 + square > 0", "overflow"),
            ("", "empty"),
            ("red == 1", "`red` is a list"),
            ("square in latté", "a list"),
            ("square in [pot]", "whole numbers or constants"),
            ("square in [1, 2", "never closed"),
            ("square not in red", "`not square in"),
            ("square in red == true", "cannot follow"),
            ("if(1, 2, 3) == 2", "a condition is needed"),
            ("if(true, 2) == 2", "a condition and two numbers"),
            ("rolled == 1", "has a `roll`"),
        ] {
            let message = value(text, Kind::Condition).unwrap_err();
            assert!(message.contains(expected), "{text}: {message}");
        }
    }

    #[test]
    fn nesting_is_limited_but_length_is_not() {
        let nested = |depth| format!("{}1{}", "(".repeat(depth), ")".repeat(depth));
        assert_eq!(value(&nested(64), Kind::Number), Ok(1));
        assert!(value(&nested(65), Kind::Number).unwrap_err().contains("64"));
        assert_eq!(value(&["move"; 100_000].join("+"), Kind::Number), Ok(300_000));
    }
}

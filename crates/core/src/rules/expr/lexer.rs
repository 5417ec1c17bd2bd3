//! Cutting an expression into numbers, names and signs.

use winnow::ascii::multispace0;
use winnow::combinator::{alt, preceded};
use winnow::error::EmptyError;
use winnow::prelude::*;
use winnow::stream::{LocatingSlice, Stream};
use winnow::token::{any, one_of, take_while};

use super::tree::Operator;
use crate::rules::text::quoted;
use crate::rules::{Problem, Span};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Lexeme<'a> {
    Number(i64),
    Name(&'a str),
    Operator(Operator),
    Not,
    Open,
    Close,
    OpenList,
    CloseList,
    Comma,
    End,
}

fn continues_name(character: char) -> bool {
    // Some systems save an accent as a mark of its own after the letter.
    character.is_alphanumeric() || matches!(character, '_' | '\u{300}'..='\u{36f}')
}

/// A name: a letter or `_`, then letters, digits and `_`.
pub fn lex_name<'a, I>(input: &mut I) -> Result<&'a str, EmptyError>
where
    I: Stream<Token = char, Slice = &'a str> + winnow::stream::StreamIsPartial,
{
    (one_of(|first: char| first.is_alphabetic() || first == '_'), take_while(0.., continues_name))
        .take()
        .parse_next(input)
}

pub fn is_name(mut text: &str) -> bool {
    lex_name(&mut text).is_ok() && text.is_empty()
}

/// The lexemes of `text`, ending with [`Lexeme::End`].
pub(super) fn lexemes(text: &str) -> Result<Vec<(Lexeme<'_>, Span)>, Problem> {
    let mut input = LocatingSlice::new(text);
    let number = (one_of('0'..='9'), take_while(0.., |next| continues_name(next) || next == '.')).take();
    let pair = alt((alt(("==", "!=", "<=", ">=", "&&", "||")), alt(("=<", "=>", "<>", "**", "//"))));
    let mut next_word = preceded(multispace0, alt((number, lex_name, pair, any.take())).with_span());
    let mut lexemes = Vec::new();
    while let Ok((word, span)) = next_word.parse_next(&mut input) {
        if !word.chars().all(char::is_whitespace) {
            lexemes.push((lexeme(word, &span)?, span));
        }
    }
    lexemes.push((Lexeme::End, text.len()..text.len()));
    Ok(lexemes)
}

fn lexeme<'a>(word: &'a str, span: &Span) -> Result<Lexeme<'a>, Problem> {
    Ok(match word {
        "||" | "or" => Lexeme::Operator(Operator::Or),
        "&&" | "and" => Lexeme::Operator(Operator::And),
        "==" => Lexeme::Operator(Operator::Equal),
        "!=" => Lexeme::Operator(Operator::Unequal),
        "<" => Lexeme::Operator(Operator::Less),
        "<=" => Lexeme::Operator(Operator::AtMost),
        ">" => Lexeme::Operator(Operator::Greater),
        ">=" => Lexeme::Operator(Operator::AtLeast),
        "+" => Lexeme::Operator(Operator::Add),
        "-" => Lexeme::Operator(Operator::Subtract),
        "*" => Lexeme::Operator(Operator::Multiply),
        "/" => Lexeme::Operator(Operator::Divide),
        "%" => Lexeme::Operator(Operator::Remainder),
        "!" | "not" => Lexeme::Not,
        "(" => Lexeme::Open,
        ")" => Lexeme::Close,
        "[" => Lexeme::OpenList,
        "]" => Lexeme::CloseList,
        "," => Lexeme::Comma,
        _ if is_name(word) => Lexeme::Name(word),
        _ if word.starts_with(|first: char| first.is_ascii_digit()) => Lexeme::Number(number(word, span)?),
        _ => return Err(stray_sign(word, span)),
    })
}

fn number(word: &str, span: &Span) -> Result<i64, Problem> {
    let digits = word.replace('_', "");
    digits.parse().map_err(|_| {
        let fault = if digits.bytes().all(|byte| byte.is_ascii_digit()) {
            "overflows 64 bits"
        } else {
            "is not a whole number"
        };
        Problem::at(span, format!("{} {fault}", quoted(word)))
    })
}

fn stray_sign(sign: &str, span: &Span) -> Problem {
    let problem = Problem::at(span, format!("{} has no meaning in an expression", quoted(sign)));
    let meant = match sign {
        "=" => return problem.help("write `==` to compare"),
        "“" | "”" | "‘" | "’" => return problem.help("remove these curly quotes: an expression holds no text"),
        "&" => "&&",
        "|" => "||",
        "≤" | "=<" => "<=",
        "≥" | "=>" => ">=",
        "≠" | "<>" => "!=",
        "−" | "–" | "—" => "-",
        "×" | "·" => "*",
        "÷" | "//" => "/",
        "{" => "(",
        "}" => ")",
        _ => return problem,
    };
    problem.help(format!("write `{meant}`"))
}

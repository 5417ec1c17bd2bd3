//! Checking the keys of a board that are about routes and several tokens, and what does not go with them.

use std::ops::RangeInclusive;

use super::checker::Checker;
use super::size;
use crate::rules::board::{Board, Occupied};
use crate::rules::expr::{BuiltIn, ExprContext, Meaning};
use crate::rules::fault::{Problem, Problems};
use crate::rules::file::{Amount, BoardFile};
use crate::rules::game::{Game, MAX_PLAYERS};
use crate::rules::ids::{Seat, Square};
use crate::rules::route::Ring;
use crate::rules::source::Span;
use crate::rules::text::quoted;
use crate::rules::token_table::MAX_TOKENS;

const MAX_RING: i64 = 1_000_000_000;

/// A value that a setting gave is not in the file, so there is nothing to point at.
fn blame(span: &Span, message: String) -> Problem {
    if span.is_empty() { Problem::unplaced(message) } else { Problem::at(span, message) }
}

impl Checker<'_> {
    /// Completes the board, and makes `tokens` a name unless the file has its own.
    pub(super) fn routes(&mut self, file: &BoardFile, players: usize) {
        let tokens = self.within("tokens", file.tokens.as_ref(), 1..=MAX_TOKENS as i64).unwrap_or(1);
        if self.names.get("tokens").is_none() {
            self.names.insert("tokens", Meaning::Number(tokens));
        }
        let Some(mut board) = self.board else { return };
        board.tokens = tokens as usize;
        board.own = file.own.as_ref().map(|own| own.value).unwrap_or_default();
        let wall = self.within("wall", file.wall.as_ref(), 0..=MAX_TOKENS as i64);
        board.wall = wall.filter(|&wall| wall > 0 && tokens > 1).map(|wall| wall as usize);
        board.home =
            self.within("home", file.home.as_ref(), board.start.0 + 1..=board.goal.0).map_or(board.goal, Square);
        let again = self.condition(file.capture_again.as_ref(), ExprContext::BOARD);
        board.capture_again = again.and_then(|again| self.fixed_value(&again, Seat::FIRST)) == Some(1);
        board.shared = file.shared.as_ref().and_then(|shared| self.shared(&shared.value, &shared.span, &board));
        board.ring = self.ring(file, &board, players);
        self.board = Some(board);
    }

    fn within(&mut self, key: &str, amount: Option<&Amount>, range: RangeInclusive<i64>) -> Option<i64> {
        let (number, span) = (self.fixed_number(amount, ExprContext::BOARD)?, amount?.span());
        let message = || format!("`{key}` ({number}) must be from {} to the limit of {}", range.start(), range.end());
        self.problems.note(if range.contains(&number) { Ok(number) } else { Err(blame(span, message())) })
    }

    fn shared(&mut self, ends: &[Amount], span: &Span, board: &Board) -> Option<(Square, Square)> {
        let [first, last] = ends else {
            let problem = blame(span, "`shared` takes the first and the last square that are shared".to_owned());
            return self.problems.note(Err(problem.help("write it as in `shared = [5, 12]`")));
        };
        let first = self.within("shared", Some(first), board.lowest.0..=board.goal.0)?;
        Some((Square(first), Square(self.within("shared", Some(last), first..=board.goal.0)?)))
    }

    fn ring(&mut self, file: &BoardFile, board: &Board, players: usize) -> Option<Ring> {
        if let (None, Some(arms)) = (&file.ring, &file.arms) {
            let problem = blame(arms.span(), "`arms` are where players join a `ring`, and there is none".to_owned());
            self.problems.add(problem.help("add the number of its places, as in `ring = 52`"));
        }
        let (places, span) = (self.within("ring", file.ring.as_ref(), 1..=MAX_RING)?, file.ring.as_ref()?.span());
        let arms = match &file.arms {
            Some(arms) => self.within("arms", Some(arms), 1..=MAX_PLAYERS as i64)?,
            None => players as i64,
        };
        let whole_board = (board.lowest, Square(board.goal.0 - i64::from(board.home == board.goal)));
        let (first, last) = board.shared.unwrap_or(whole_board);
        self.problems.note(if places % arms != 0 {
            Err(blame(span, format!("`ring` ({places}) must be a multiple of `arms` ({arms})")))
        } else if last.0.abs_diff(first.0) >= places as u64 {
            let message = format!("`ring` ({places}) is shorter than the `shared` squares, {first} to {last}");
            Err(blame(span, message).help("lengthen the ring, or share fewer squares"))
        } else if players as i64 > arms {
            let message = format!("there are more `players` ({players}) than `arms` ({arms})");
            Err(blame(file.arms.as_ref().map_or(span, Amount::span), message))
        } else {
            Ok(Ring { arms: arms as u32, arm_length: (places / arms) as u32 })
        })
    }
}

/// Refuses what has no meaning with several tokens, or where seats number their squares differently.
pub(super) fn note_clashes(game: &Game, file: &BoardFile, problems: &mut Problems) {
    let (board, several) = (&game.board, game.has_several_tokens());
    let with = match (board.shared, board.ring) {
        _ if several => "several `tokens`",
        (Some(_), _) => "`shared`",
        (None, Some(_)) => "a `ring`",
        (None, None) => return,
    };
    let mut refuse =
        |span: &Span, what: String| problems.add(blame(span, format!("{what} cannot be used with {with}")));
    if let Some(occupied) = file.occupied.as_ref().filter(|occupied| occupied.value == Occupied::Swap) {
        refuse(&occupied.span, "`occupied = \"swap\"`".to_owned());
    }
    for rule in &game.rules {
        let keys = [
            ("hold", rule.hold),
            ("swap", rule.swap.is_some()),
            ("rival_to", rule.rival_to.is_some()),
            ("chance", several && rule.chance.is_some()),
            ("roll", several && rule.roll.is_some()),
            ("optional", several && rule.optional),
            ("lose", several && rule.lose),
        ];
        for (key, _) in keys.into_iter().filter(|&(_, is_used)| is_used) {
            refuse(&rule.span, format!("the `{key}` of rule {}", quoted(rule.name())));
        }
    }
    for expression in size::all_expressions(game).filter(|read| several && read.reads.has(BuiltIn::Rival)) {
        refuse(&expression.span, "`rival`".to_owned());
    }
}

/// See [`Game::beyond_lone_moves`].
pub(super) fn beyond_lone_moves(game: &Game) -> Option<&'static str> {
    let board = &game.board;
    let keys = [
        ("tokens", game.has_several_tokens()),
        ("rival", game.contexts.rival),
        ("rival_to", game.sends_rivals()),
        ("deck", game.has_decks()),
        ("shared", board.shared.is_some()),
        ("ring", board.ring.is_some()),
        ("protected", !game.protected.is_empty() || game.protected_when.is_some()),
        ("capture_again", board.capture_again),
        ("home", board.home < board.goal),
    ];
    keys.into_iter().find(|&(_, is_used)| is_used).map(|(key, _)| key)
}

//! Checking a file's board: its ends first, and once the constants are known, its routes and tokens.

use std::ops::RangeInclusive;

use super::checker::Checker;
use crate::rules::file::{Amount, BoardFile, Written};
use crate::rules::{
    Board, ExprContext, MAX_PLAYERS, MAX_TOKENS, Meaning, Occupied, Problem, Problems, Ring, Seat, Setting, Span,
    Square,
};

const MAX_RING: i64 = 1_000_000_000;

/// The board, unless it is at fault. `written_start` is the file's own, from before the settings.
pub(super) fn check_ends(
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
        self.problems.note(if range.contains(&number) { Ok(number) } else { Err(Problem::at_or_set(span, message())) })
    }

    fn shared(&mut self, ends: &[Amount], span: &Span, board: &Board) -> Option<(Square, Square)> {
        let [first, last] = ends else {
            let problem =
                Problem::at_or_set(span, "`shared` takes the first and the last square that are shared".to_owned());
            return self.problems.note(Err(problem.help("write it as in `shared = [5, 12]`")));
        };
        let first = self.within("shared", Some(first), board.lowest.0..=board.goal.0)?;
        Some((Square(first), Square(self.within("shared", Some(last), first..=board.goal.0)?)))
    }

    fn ring(&mut self, file: &BoardFile, board: &Board, players: usize) -> Option<Ring> {
        if let (None, Some(arms)) = (&file.ring, &file.arms) {
            let problem =
                Problem::at_or_set(arms.span(), "`arms` are where players join a `ring`, and there is none".to_owned());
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
            Err(Problem::at_or_set(span, format!("`ring` ({places}) must be a multiple of `arms` ({arms})")))
        } else if last.0.abs_diff(first.0) >= places as u64 {
            let message = format!("`ring` ({places}) is shorter than the `shared` squares, {first} to {last}");
            Err(Problem::at_or_set(span, message).help("lengthen the ring, or share fewer squares"))
        } else if players as i64 > arms {
            let message = format!("there are more `players` ({players}) than `arms` ({arms})");
            Err(Problem::at_or_set(file.arms.as_ref().map_or(span, Amount::span), message))
        } else {
            Ok(Ring { arms: arms as u32, arm_length: (places / arms) as u32 })
        })
    }
}

//! Short runs of a whole program: whether it has the prescribed lines, and whether it relies on its functions.

use std::time::{Duration, Instant};

use dicerace_core::play::Generator;
use dicerace_core::rules::text::quoted;
use dicerace_core::rules::{Line, Piece, Template};

use super::Grading;
use crate::assignment::PartKind;
use crate::command::sandbox::Executable;
use crate::{Exit, Heard, Lines, Ungraded, with_lines};

/// A program that plays by itself is stopped after so many lines.
const MAX_LINES: usize = 200;
const LINES_SHOWN: usize = 8;

/// The variable in which the stub of a function finds its result.
pub(super) fn stub_variable(function: PartKind) -> String {
    format!("DICERACE_{}", function.key().to_uppercase())
}

impl Grading<'_> {
    /// What the program prints for these keys, always with the same random numbers.
    fn run(
        &self,
        program: &Executable<'_>,
        keys: &[String],
        variables: &[(String, i64)],
    ) -> Result<Vec<String>, Ungraded> {
        let plan = &self.grader.plan;
        let (mut process, mut random) = (program.start(variables).map_err(Ungraded::Refused)?, Generator::new(1));
        let (mut lines, mut printed, mut keys) = (Lines::default(), Vec::new(), plan.answers.iter().chain(keys));
        let deadline = Instant::now() + 2 * plan.timeout;
        while Instant::now() < deadline && printed.len() < MAX_LINES {
            self.work_dir.watch.check("playing", None)?;
            match process.listen(Duration::from_millis(50)) {
                Some(Heard::Output(bytes)) => printed.extend(lines.feed(&bytes)),
                Some(Heard::Draws(draw)) => process.supply(random.below(draw.count.into()) as u32),
                Some(Heard::Waiting) => {
                    printed.extend(lines.take_partial());
                    let Some(key) = keys.next() else { break };
                    process.type_line(key);
                }
                Some(Heard::Ended(ending)) => match ending.exit {
                    Exit::Unstarted(reason) => return Err(Ungraded::Refused(reason)),
                    _ => break,
                },
                Some(Heard::Seeds) | None => {}
            }
        }
        printed.extend(lines.take_partial());
        printed.truncate(MAX_LINES);
        Ok(printed)
    }

    /// The first of the game's lines that a run of each action and then quitting does not print. Case, spacing and
    /// punctuation do not count.
    pub(super) fn missing_line(&self, program: &Executable<'_>) -> Result<Option<String>, Ungraded> {
        let (game, keys) = (self.game, &self.grader.plan.keys);
        let typed: Vec<String> =
            game.action_ids().map(|action| keys.of(action)).chain([keys.quit().to_owned()]).collect();
        let printed = self.run(program, &typed, &[])?;
        let menu = [game.line(Line::Prompt), game.line(Line::MenuQuit)]
            .into_iter()
            .chain(game.action_ids().map(|id| game.menu_line(id)));
        let wanted = [game.line(Line::Position)]
            .into_iter()
            .chain(menu.filter(|_| game.has_choices()))
            .chain(game.action_ids().map(|action| game.move_line(action)))
            .chain([game.line(Line::Bye)]);
        // A line may be broken in two, or joined to the next.
        let all = letters(&printed.concat());
        let missing = wanted.into_iter().find(|template| {
            let mut rest = Some(all.as_str());
            for words in texts(template).map(letters).filter(|words| !words.is_empty()) {
                rest = rest.and_then(|rest| Some(rest.split_once(&words)?.1));
            }
            rest.is_none()
        });
        Ok(missing.map(|template| {
            let piece = |piece: &Piece| if let Piece::Text(text) = piece { text.to_string() } else { "…".to_owned() };
            let (line, typed) = (String::from_iter(template.pieces().iter().map(piece)), typed.join(", "));
            let did = if printed.is_empty() { "it printed nothing" } else { "it began" };
            let sentence = format!("with the keys {typed}, the program should print {}; {did}", quoted(&line));
            with_lines(&sentence, &printed[..printed.len().min(LINES_SHOWN)])
        }))
    }

    /// In a copy whose functions are stubs: the first action whose output is the same whatever `function` gives.
    pub(super) fn action_without(&self, copy: &Executable<'_>, function: PartKind) -> Result<Option<&str>, Ungraded> {
        let (game, start) = (self.game, self.game.board().start().number());
        for action in game.action_ids().filter(|&id| function == PartKind::Move || game.action(id).throws().len() > 1) {
            let keys = vec![self.grader.plan.keys.of(action); 2];
            let run = |more: i64| {
                let results = [(PartKind::Roll, 1), (PartKind::Move, start.max(0) + 8)];
                let variable = |(kind, result)| (stub_variable(kind), result + more * i64::from(kind == function));
                self.run(copy, &keys, &results.map(variable))
            };
            if run(0)? == run(1)? {
                return Ok(Some(game.action(action).name()));
            }
        }
        Ok(None)
    }
}

fn texts(template: &Template) -> impl Iterator<Item = &str> {
    template.pieces().iter().filter_map(|piece| if let Piece::Text(text) = piece { Some(&**text) } else { None })
}

fn letters(text: &str) -> String {
    text.chars().filter(|letter| letter.is_alphabetic()).flat_map(char::to_lowercase).collect()
}

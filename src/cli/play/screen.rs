//! Where the dialogue goes, and the board that comes with it in a terminal.

use std::io::{self, IsTerminal, Write};

use anstream::AutoStream;
use terminal_size::{Height, Width, terminal_size};
use unicode_width::UnicodeWidthStr;

use crate::cli::failure::Failure;
use crate::cli::output::print_json;
use crate::play::{Event, Race};
use crate::render::track;

const USUAL_SIZE: (usize, usize) = (80, 24);
const LEAST_BOARD_HEIGHT: usize = 9;

pub(super) struct Screen {
    stream: Box<dyn Write>,
    json: bool,
    draws_board: bool,
    /// Lines kept back so that they come below the next board, beside the prompt.
    held: Vec<String>,
}

impl Screen {
    pub fn new(json: bool, plain: bool) -> Self {
        let stream: Box<dyn Write> = match (json, plain) {
            (true, _) => Box::new(AutoStream::never(io::stderr())),
            (false, true) => Box::new(AutoStream::never(io::stdout())),
            (false, false) => Box::new(AutoStream::auto(io::stdout())),
        };
        Self { stream, json, draws_board: !json && !plain && io::stdout().is_terminal(), held: Vec::new() }
    }

    /// Columns and rows.
    pub fn size(&self) -> (usize, usize) {
        let size = terminal_size().filter(|_| self.draws_board);
        size.map_or(USUAL_SIZE, |(Width(columns), Height(rows))| (columns.into(), rows.into()))
    }

    /// Says lines of the story, which in a terminal wait for the next board.
    pub fn say(&mut self, lines: impl IntoIterator<Item = String>) -> io::Result<()> {
        self.held.extend(lines);
        let overflow = self.held.len().saturating_sub(if self.draws_board { USUAL_SIZE.1 } else { 0 });
        self.release(overflow)
    }

    /// Says lines at once, after any that were kept back.
    pub fn reply(&mut self, lines: impl IntoIterator<Item = String>) -> io::Result<()> {
        self.held.extend(lines);
        self.release(self.held.len())
    }

    /// Draws the board, in a terminal, with all that has happened since the last one and then `lines` below it.
    pub fn present(&mut self, race: &Race, lines: impl IntoIterator<Item = String>) -> io::Result<()> {
        self.held.extend(lines);
        if self.draws_board { self.draw(race) } else { self.reply([]) }
    }

    /// Draws the board, terminal or not, in the room that the waiting lines leave.
    pub fn draw(&mut self, race: &Race) -> io::Result<()> {
        let (columns, rows) = self.size();
        let height_of =
            |text: &String| text.split('\n').map(|line| line.width().div_ceil(columns).max(1)).sum::<usize>();
        // One row is left blank below the board, and one is for the answer.
        let room = |held: &[String]| rows.saturating_sub(held.iter().map(height_of).sum::<usize>() + 2);
        // The oldest lines go above the board if they would crowd it out.
        while self.held.len() > 1 && room(&self.held) < LEAST_BOARD_HEIGHT {
            self.release(1)?;
        }
        let height = room(&self.held);
        writeln!(self.stream, "\n{}\n", track::draw(race, columns, height).join("\n"))?;
        self.reply([])
    }

    /// Prints the event's line of JSON, if that was asked for.
    pub fn record(&self, race: &Race, event: &Event) -> Result<(), Failure> {
        if self.json { print_json(&event.record(race.game())).map(drop) } else { Ok(()) }
    }

    fn release(&mut self, count: usize) -> io::Result<()> {
        let text: String = self.held.drain(..count).map(|line| line + "\n").collect();
        self.stream.write_all(text.as_bytes())?;
        self.stream.flush()
    }
}

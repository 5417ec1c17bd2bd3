//! Where the dialogue goes, and the board that comes with it in a terminal.

use std::io::{self, IsTerminal, Write};
use std::mem::take;

use anstream::AutoStream;
use dicerace_core::play::{Event, Player, Race};
use dicerace_shell::failure::Failure;
use dicerace_shell::output::print_json;
use dicerace_studio::render::dialogue::Speaker;
use terminal_size::{Height, Width, terminal_size};
use unicode_width::UnicodeWidthStr;

use crate::terminal::{recap, track};

const DEFAULT_SIZE: (usize, usize) = (80, 24);
const MIN_BOARD_HEIGHT: usize = 9;
/// A tall board is cut short to leave this many rows for the recent moves.
const MIN_RECENT_HEIGHT: usize = 5;
const MAX_SUMMARIES: usize = 100;

pub(super) struct Screen {
    stream: Box<dyn Write>,
    json: bool,
    draws_board: bool,
    recent: RecentMoves,
    /// The lines about the current move, which go just above the answer.
    question: Vec<String>,
    /// The lines of an open move's story that have been said.
    told: usize,
}

/// What has happened since the last board. It is kept back so that it comes below the next.
#[derive(Default)]
struct RecentMoves {
    story: Vec<String>,
    /// Where the story has no room: a person's own move in full, and then each other one in brief.
    own_move: Vec<String>,
    summaries: Vec<String>,
}

impl Screen {
    pub fn new(json: bool, plain: bool) -> Self {
        let stream: Box<dyn Write> = match (json, plain) {
            (true, _) => Box::new(AutoStream::never(io::stderr())),
            (false, true) => Box::new(AutoStream::never(io::stdout())),
            (false, false) => Box::new(AutoStream::auto(io::stdout())),
        };
        let draws_board = !json && !plain && io::stdout().is_terminal();
        Self { stream, json, draws_board, recent: RecentMoves::default(), question: Vec::new(), told: 0 }
    }

    /// Columns and rows.
    pub fn size(&self) -> (usize, usize) {
        let size = terminal_size().filter(|_| self.draws_board);
        size.map_or(DEFAULT_SIZE, |(Width(columns), Height(rows))| (columns.into(), rows.into()))
    }

    /// Says lines about the current move, which in a terminal wait for the next board.
    pub fn say(&mut self, lines: impl IntoIterator<Item = String>) -> io::Result<()> {
        self.question.extend(lines);
        if self.draws_board { Ok(()) } else { self.reply([]) }
    }

    /// Says what is new in the story of the open move, if there is one.
    pub fn tell_so_far(&mut self, race: &Race) -> io::Result<()> {
        let lines = Speaker::narrate_open_move(race);
        let told = std::mem::replace(&mut self.told, lines.len());
        self.say(lines.into_iter().skip(told))
    }

    /// Tells the event that has just happened, and prints its line of JSON if that was asked for.
    pub fn tell(&mut self, race: &Race, event: &Event) -> Result<(), Failure> {
        let mut lines = Speaker::narrate(race, event);
        lines.drain(..take(&mut self.told).min(lines.len()));
        if !self.draws_board || race.players().iter().all(Player::is_bot) {
            self.reply(lines)?;
        } else {
            let RecentMoves { story, own_move, summaries } = &mut self.recent;
            if event.roll().is_some() && !race.player(event.seat()).is_bot() {
                own_move.clone_from(&lines);
            } else {
                summaries.drain(..(summaries.len() + 1).saturating_sub(MAX_SUMMARIES));
                summaries.extend(recap::summary(race, event));
            }
            story.extend(self.question.drain(..).chain(lines));
            // Lines beyond a screenful are printed now, since bots may play on for long while a person is held.
            let overflow = self.recent.story.len().saturating_sub(self.size().1);
            let oldest: Vec<String> = self.recent.story.drain(..overflow).collect();
            self.write(oldest)?;
        }
        if self.json { print_json(&event.record(race.game())).map(drop) } else { Ok(()) }
    }

    /// After this, the story of an open move is told from its beginning.
    pub fn forget_move(&mut self) {
        self.told = 0;
    }

    /// Says lines at once, after any that were kept back.
    pub fn reply(&mut self, lines: impl IntoIterator<Item = String>) -> io::Result<()> {
        let (story, question) = (take(&mut self.recent).story, take(&mut self.question));
        self.write(story.into_iter().chain(question).chain(lines))
    }

    /// Says what is no part of the game's dialogue, and so stays out of a file or pipe that takes it.
    pub fn aside(&mut self, lines: Vec<String>) -> io::Result<()> {
        if io::stdout().is_terminal() {
            return self.reply(lines);
        }
        lines.iter().try_for_each(|line| writeln!(io::stderr(), "{line}"))
    }

    /// Draws the board, in a terminal, with what has happened since the last one and then `lines` below it.
    pub fn present(&mut self, race: &Race, lines: impl IntoIterator<Item = String>) -> io::Result<()> {
        self.question.extend(lines);
        if self.draws_board { self.draw(race) } else { self.reply([]) }
    }

    /// Draws the board, terminal or not, so that it fits one screen with the lines below it.
    pub fn draw(&mut self, race: &Race) -> io::Result<()> {
        let (columns, rows) = self.size();
        let height = |lines: &[String]| -> usize {
            lines.iter().flat_map(|text| text.split('\n')).map(|line| line.width().div_ceil(columns).max(1)).sum()
        };
        // One row is left blank below the board, and one is for the answer.
        let room = rows.saturating_sub(height(&self.question) + 2);
        let mut board = track::draw(race, columns, room);
        let RecentMoves { story, own_move, summaries } = take(&mut self.recent);
        let wanted = MIN_RECENT_HEIGHT.max(height(&own_move) + usize::from(!summaries.is_empty()));
        let spare = room.saturating_sub(board.len()).max(wanted.min(room.saturating_sub(MIN_BOARD_HEIGHT)));

        let recent = if height(&story) <= spare {
            story
        } else {
            // The full story goes above the board, where the reader can scroll back to it.
            self.write(story)?;
            let first = (0..own_move.len()).find(|&first| height(&own_move[first..]) <= spare);
            let own_move = &own_move[first.unwrap_or(own_move.len())..];
            [own_move, &recap::fit(&summaries, columns, spare - height(own_move))].concat()
        };
        if board.len() + height(&recent) > room {
            board = track::draw(race, columns, room.saturating_sub(height(&recent)));
        }
        self.write([format!("\n{}\n", board.join("\n"))].into_iter().chain(recent))?;
        self.reply([])
    }

    fn write(&mut self, lines: impl IntoIterator<Item = String>) -> io::Result<()> {
        let text: String = lines.into_iter().map(|line| line + "\n").collect();
        self.stream.write_all(text.as_bytes())?;
        self.stream.flush()
    }
}

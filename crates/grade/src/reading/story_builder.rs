//! Gathering what single lines say into the moves of a [`Story`].

use dicerace_core::rules::{ActionId, Game, Move, Square};

use super::recording::{End, Intent, RecordedLine, Recording};
use super::story::{Story, StoryEvent, Told, ToldMove};
use super::{LineKind, LineReader, Said};
use crate::coverage::{is_home, may_end_on};
use crate::positions::{self, Thrown, fixed_total};

/// Builds one recording's story, which may still be growing.
pub(crate) struct StoryBuilder<'g> {
    game: &'g Game,
    pub story: Story,
    /// The number of entries that have been read.
    read: usize,
    /// The event of the move that lines may still add to.
    open: Option<usize>,
    /// What has been said of the next move before it has begun.
    coming: ToldMove,
    /// Whether the menu has come since the last square or move.
    is_asking: bool,
    /// Whether a line that says nothing known has come since the last move began.
    has_unread_line: bool,
}

impl<'g> StoryBuilder<'g> {
    pub fn new(game: &'g Game) -> Self {
        let (story, coming) = Default::default();
        Self { game, story, read: 0, open: None, coming, is_asking: false, has_unread_line: false }
    }

    /// Reads the entries that are new.
    pub fn catch_up(&mut self, reader: &mut LineReader<'_>, recording: &Recording) {
        while let Some(entry) = recording.entries.get(self.read) {
            match entry {
                RecordedLine::Typed(_, Intent::Action(action)) => self.chosen(*action),
                RecordedLine::Typed(_, Intent::Quit) => self.close(Told::Quit),
                RecordedLine::Typed(_, Intent::Other) => {}
                RecordedLine::Printed(line) => {
                    let all = reader.read(line);
                    self.has_unread_line |= all.is_empty();
                    all.iter().for_each(|said| self.said(reader, said));
                }
            }
            self.read += 1;
        }
    }

    pub fn finish(mut self, end: &End) -> Story {
        if let End::Exited { .. } = end {
            self.push(Told::Exit { silent: !self.has_unread_line });
        }
        self.story
    }

    /// Where the token that is about to move stands, in a game of so many `seats`.
    pub fn next_square(&self, seats: usize) -> Option<i64> {
        self.coming.from.or_else(|| self.story.moves().rev().nth(seats - 1)?.last_square())
    }

    fn push(&mut self, told: Told) {
        self.story.events.push(StoryEvent { told, entry: self.read });
    }

    fn open(&mut self) -> Option<&mut ToldMove> {
        if let Told::Move(told) = &mut self.story.events[self.open?].told { Some(told) } else { None }
    }

    fn begin(&mut self) {
        let told = std::mem::take(&mut self.coming);
        (self.open, self.is_asking, self.has_unread_line) = (Some(self.story.events.len()), false, false);
        self.push(Told::Move(told));
    }

    /// Begins a move, unless this is the first word on a step that has just been chosen.
    fn begin_or_join(&mut self, action: Option<ActionId>) {
        let is_chosen = self.coming.thrown.action.is_none()
            && !self.is_asking
            && self.open().is_some_and(|open| !open.is_answered());
        if !is_chosen || self.coming.player.is_some() {
            self.coming.thrown.action = self.coming.thrown.action.or(action);
            self.begin();
        }
    }

    fn close(&mut self, told: Told) {
        (self.open, self.coming, self.is_asking) = (None, ToldMove::default(), false);
        self.push(told);
    }

    fn won(&mut self, winner: Option<String>) {
        // Before any move, such words are part of the instructions.
        if self.open.is_some() || self.story.events.last().is_some_and(|last| last.told == Told::Quit) {
            self.story.wins += 1;
            self.close(Told::Won(winner));
        }
    }

    /// A step is made at once, and may print nothing. A throw begins when it is told.
    fn chosen(&mut self, action: ActionId) {
        self.coming.thrown.action = Some(action);
        if fixed_total(self.game, action).is_some() {
            self.begin();
        }
    }

    fn reached(&mut self, square: i64, is_end: bool) {
        self.story.has_squares = true;
        if let Some(open) = self.open() {
            open.via.extend(open.to.take().filter(|&earlier| earlier != square));
            if is_end { open.to = Some(square) } else { open.via.push(square) }
        }
    }

    /// Acts on a line in the game's wording, or in one that the user has described.
    fn said(&mut self, reader: &LineReader<'_>, said: &Said) {
        match said.kind {
            LineKind::Position => self.position(reader, said),
            LineKind::Move(action) => {
                self.begin_or_join(action);
                let chosen = self.open().and_then(|open| open.thrown.action);
                let count = positions::dice_thrown(self.game, action.or(chosen)).0;
                if let Some(open) = self.open() {
                    (open.player, open.from) = (said.player.clone().or(open.player.take()), said.from.or(open.from));
                    (open.thrown.total, open.landed) = (said.total, said.landed);
                    open.thrown.faces = said.faces.get(..count).filter(|_| count > 1).unwrap_or_default().to_vec();
                }
                self.progress(said, true);
            }
            LineKind::Jump => {
                // The player whose turn was announced is moving, so a throw has gone unread.
                if said.player.is_some()
                    && said.player == self.coming.player
                    && self.coming.from.is_some()
                    && said.to.is_some()
                    && self.open().is_none_or(|open| open.player != said.player)
                {
                    self.begin();
                }
                let is_other = |open: &mut ToldMove| open.player.is_some() && open.player != said.player;
                if said.player.is_none() || !self.open().is_some_and(is_other) {
                    self.open().into_iter().for_each(|open| open.thrown.cards.extend(said.rolled));
                    self.progress(said, false);
                }
            }
            LineKind::Chose(action) => {
                self.coming.player = said.player.clone().or(self.coming.player.take());
                self.chosen(action);
            }
            LineKind::Missed => {
                self.coming = ToldMove::default();
                self.push(Told::MissedTurn);
            }
            LineKind::Won => {
                if self.is_asking && self.coming.from.is_some_and(|from| !is_home(self.game, from)) {
                    self.infer_move(reader, Some(self.game.board().goal().number()));
                }
                self.won(said.player.clone());
            }
            LineKind::Over => self.close(Told::Break),
            LineKind::Bye if reader.is_transcript => self.close(Told::Break),
            LineKind::Menu | LineKind::MenuQuit => {
                self.story.offers_quit |= said.kind == LineKind::MenuQuit;
                if !std::mem::replace(&mut self.is_asking, true) {
                    self.push(Told::Menu);
                }
            }
            LineKind::Bye | LineKind::Aside => {}
        }
    }

    fn progress(&mut self, said: &Said, is_end: bool) {
        self.open().into_iter().for_each(|open| open.distance = said.distance.or(open.distance));
        said.landed.into_iter().for_each(|square| self.reached(square, false));
        said.to.into_iter().for_each(|square| self.reached(square, is_end));
    }

    fn position(&mut self, reader: &LineReader<'_>, said: &Said) {
        let is_other = said.player.is_some() && self.coming.player.is_some() && said.player != self.coming.player;
        let has_moved = said.square.zip(self.coming.from).is_some_and(|(square, last)| square != last);
        if is_other || has_moved || self.coming.thrown.action.is_some() {
            self.infer_move(reader, said.square.filter(|_| !is_other));
        }
        self.is_asking = false;
        if said.player.is_some() {
            (self.coming.player, self.coming.from) = (said.player.clone(), None);
        }
        let Some(square) = said.square else { return };
        match self.coming.player.clone() {
            Some(name) => {
                self.coming.from = Some(square);
                self.story.has_squares = true;
                self.push(Told::Stands(name, square));
            }
            // Among named players, a square with no name to it is where the move just told has ended.
            None if self.open().is_some_and(|open| open.player.is_some()) => self.reached(square, true),
            None => {
                (self.coming.from, self.story.has_nameless_square) = (Some(square), true);
                self.reached(square, true);
            }
        }
    }

    /// A token has gone on to `end` with nothing said: by a throw that we chose, or by an action that says nothing.
    fn infer_move(&mut self, reader: &LineReader<'_>, end: Option<i64>) {
        let game = self.game;
        if self.coming.thrown.action.is_some() {
            return self.begin();
        }
        // Only in a transcript can an action leave no trace.
        let unrecorded = if reader.is_transcript { &reader.wording.silent_actions[..] } else { &[] };
        let (Some(from), Some(&first)) = (self.coming.from, unrecorded.first()) else { return };
        let Some(position) = positions::alone_on(game, from) else { return };
        let moves = |action| positions::moves(game, &position, &Thrown { action: Some(action), ..Thrown::default() });
        let fits = |moved: &Move| end.is_some_and(|end| may_end_on(game, moved, end));
        let action = unrecorded.iter().copied().find(|&action| moves(action).iter().any(fits));
        let is_new_game = end == Some(game.board().start().number()) && !moves(first).iter().any(Move::won);
        let landing = self.open().and_then(|open| Some(open.from?.saturating_add(open.thrown.total?)));
        if action.is_some() || (self.is_asking && !is_new_game) {
            self.chosen(action.unwrap_or(first));
        } else if end.is_some() && (landing != Some(from) || game.rule_on(Square::new(from)).is_none()) {
            // One game has been cut off and another pasted after it.
            self.close(Told::Break);
        }
    }
}

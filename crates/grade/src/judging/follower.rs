//! Following a story, game by game, by the rules.

use dicerace_core::rules::{Game, Move, Seat};

use super::ReadingMode;
use super::account::{Account, FollowedMove, Mismatch, ToldFault};
use super::seating::{ALL_AHEAD, Made, Possibilities, Seating};
use crate::coverage::{Coverage, is_home, may_end_on};
use crate::evidence::{Size, size};
use crate::findings::should_end;
use crate::positions;
use crate::reading::{Recording, Story, StoryEvent, Told, ToldMove};
use crate::topic::Topic;

/// What last decided where a token is, by the place of a move in the account.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum PlacedBy {
    Start,
    OwnMove(usize),
    /// A rival's move sent it elsewhere.
    Displaced(usize),
    /// A rival's move ended beside it, and should have left it alone.
    Joined {
        own: Option<usize>,
        rival: usize,
    },
}

/// Follows one game.
pub(super) struct Follower<'s> {
    pub coverage: &'s Coverage<'s>,
    pub mode: ReadingMode,
    pub seating: Seating<'s>,
    pub possible: Possibilities,
    pub account: Account<'s>,
    /// For each seat.
    pub placed_by: Vec<PlacedBy>,
    /// The event in hand and those after it.
    pub events: &'s [StoryEvent],
    /// The turns said to be missed since the last move, once any has been.
    said_missed: Option<u32>,
    has_seen_a_menu: bool,
}

/// Where to go on after an event.
pub(super) enum Continuation {
    NextEvent,
    /// The game is over, and the events that are left may hold another.
    NextGame,
    /// Nothing more can be made of the story.
    Nothing,
}

pub(super) fn follow<'s>(
    coverage: &'s Coverage<'s>,
    recording: &'s Recording,
    story: &'s Story,
    mode: ReadingMode,
) -> Vec<Account<'s>> {
    let (mut events, mut accounts) = (&story.events[..], Vec::new());
    while !events.is_empty() {
        let seating = Seating::new(coverage.game, events, mode.seats);
        let (possible, placed_by) = (seating.opening(), vec![PlacedBy::Start; seating.seats]);
        let (account, said_missed, has_seen_a_menu) = (Account::new(recording, seating.seats), None, false);
        let mut follower =
            Follower { coverage, mode, seating, possible, account, placed_by, events, said_missed, has_seen_a_menu };
        events = loop {
            match follower.events.first().map_or(Continuation::Nothing, |event| follower.hear(event)) {
                Continuation::NextEvent => follower.events = &follower.events[1..],
                Continuation::NextGame => break &follower.events[usize::from(follower.events.len() == events.len())..],
                Continuation::Nothing => break &[],
            }
        };
        accounts.push(follower.account);
    }
    accounts
}

impl<'s> Follower<'s> {
    pub fn game(&self) -> &'s Game {
        self.coverage.game
    }

    pub fn entry(&self) -> usize {
        self.events[0].entry
    }

    fn hear(&mut self, event: &'s StoryEvent) -> Continuation {
        let fitted = || self.seating.after(&self.possible, &event.told);
        match &event.told {
            Told::Move(told) if self.seating.is_over(&self.possible) && told.is_answered() => {
                return self.after_the_end(false);
            }
            Told::Move(_) if self.seating.is_over(&self.possible) => {}
            Told::Move(told) => match self.seating.after_move(&self.possible, told) {
                Some((possible, made)) => self.accept(told, possible, made),
                None => return self.explain_move(told),
            },
            Told::Stands(name, square) => match (self.seating.seat_named(Some(name)), fitted()) {
                (Some(seat), Some(possible)) => {
                    self.possible = possible;
                    self.confirm(seat, *square);
                }
                (Some(seat), None) if self.is_passing(seat, *square) => {}
                (Some(seat), None) => return self.explain_sighting(seat, *square),
                (None, _) => {}
            },
            Told::MissedTurn => *self.said_missed.get_or_insert(0) += 1,
            Told::Menu if fitted().is_none() => {
                self.wrong_ending("played on", &format!("went to {} and played on", self.game().board().goal()));
                return Continuation::Nothing;
            }
            Told::Menu => self.has_seen_a_menu = true,
            Told::Won(winner) => return self.won(fitted(), winner.as_deref()),
            Told::Exit { silent } => match fitted() {
                Some(possible) => {
                    self.finish(possible);
                    if *silent && self.mode.is_prescribed {
                        self.wrong_ending("silent", "ended without announcing the win");
                    }
                }
                None => self.ended_early(false),
            },
            Told::Quit => return self.quit(),
            Told::Break => {
                self.events = &self.events[1..];
                return Continuation::NextGame;
            }
        }
        Continuation::NextEvent
    }

    /// Takes in a move that the rules allow.
    pub fn accept(&mut self, told: &'s ToldMove, possible: Possibilities, made: Made) {
        let (seat, entry, place) = (made.seat, self.entry(), self.account.moves.len());
        let from = made.moves.first().map(|moved| moved.from().number());
        let is_pinned =
            told.last_square().is_some() && made.moves.iter().all(|moved| Some(moved.from().number()) == from);
        if let Some(from) = told.from.or(from.filter(|_| is_pinned && !self.possible.is_lost(seat))) {
            self.confirm(seat, from);
        }
        self.check_missed_turns(&made);
        if self.seating.seats > 1 && place > 0 && self.is_sure() {
            self.account.credits.push(Topic::Turns);
        }
        let next = self.events[1..].iter().find(|event| matches!(event.told, Told::Move(_) | Told::Break));
        let entries = entry..next.map_or(usize::MAX, |next| next.entry).max(entry + 1);
        let stated =
            told.via.last().copied().filter(|&last| made.moves.iter().all(|moved| moved.to().number() == last));
        let is_out = !made.moves.is_empty() && made.moves.iter().all(Move::lost);
        let end = if is_out { Some(made.rests_on) } else { told.to.or(stated.filter(|&last| last == made.rests_on)) };
        for rival in made.meeting.iter().flat_map(|meeting| meeting.rivals()).chain(made.sent) {
            let own = self.own_move(rival);
            let is_moved = self.seating.square(&possible, rival) != self.seating.square(&self.possible, rival);
            self.placed_by[rival.index()] =
                if is_moved { PlacedBy::Displaced(place) } else { PlacedBy::Joined { own, rival: place } };
        }
        self.account.moves.push(FollowedMove { told, is_cut_short: false, made, end, entries });
        (self.possible, self.placed_by[seat.index()]) = (possible, PlacedBy::OwnMove(place));
    }

    /// The place in the account of the last move that a seat made, unless it has been displaced since.
    pub fn own_move(&self, seat: Seat) -> Option<usize> {
        match self.placed_by[seat.index()] {
            PlacedBy::OwnMove(own) => Some(own),
            PlacedBy::Joined { own, .. } => own,
            PlacedBy::Start | PlacedBy::Displaced(_) => None,
        }
    }

    /// Whether a token is seen on the way of its move, and seen again before the next.
    fn is_passing(&self, seat: Seat, square: i64) -> bool {
        let moves = self.own_move(seat).into_iter().flat_map(|own| &self.account.moves[own].made.moves);
        let sighted = |event: &'s StoryEvent| if let Told::Stands(name, _) = &event.told { Some(name) } else { None };
        moves.flat_map(positions::path).any(|touched| touched == square)
            && self.events[1..].iter().map_while(sighted).any(|name| self.seating.seat_named(Some(name)) == Some(seat))
    }

    /// A token has been seen where the rules have it.
    fn confirm(&mut self, seat: Seat, square: i64) {
        if let Some(own) = self.own_move(seat) {
            self.account.moves[own].end.get_or_insert(square);
        } else if let PlacedBy::Displaced(rival) = self.placed_by[seat.index()]
            && self.account.moves[rival].made.sent != Some(seat)
        {
            self.account.credits.push(Topic::Meeting);
        }
    }

    /// Whether no fault is so recent that it may have upset the order of turns or met another token.
    pub fn is_sure(&self) -> bool {
        let recent = &self.account.moves[self.account.moves.len().saturating_sub(2 * self.seating.seats)..];
        let latest_finding = self.account.findings.last().zip(recent.first());
        latest_finding.is_none_or(|(finding, oldest)| finding.entries.start < oldest.entries.start)
            && !recent.iter().any(|followed| followed.made.moves.is_empty() || followed.is_wrong(self.game()))
    }

    /// A lone player's missed turns show only in what is said.
    fn check_missed_turns(&mut self, made: &Made) {
        let said = self.said_missed.as_mut().map(std::mem::take).filter(|&said| said != made.missed);
        if let Some(said) = said.filter(|_| self.seating.seats == 1 && self.is_sure()) {
            let square = self.seating.square(&self.possible, made.seat);
            let text = format!("on {square}, the turns to miss should be {}; the program missed {said}", made.missed);
            self.find(self.turn_topic(made.seat), "turn", (square.unsigned_abs(), 0), text);
        }
    }

    /// The check that answers for the turns that a seat's last move gains or loses.
    pub fn turn_topic(&self, seat: Seat) -> Topic {
        let moved = self.own_move(seat).and_then(|own| self.account.moves[own].made.moves.first());
        let rule =
            moved.filter(|moved| positions::changes_turns(self.game(), moved)).and_then(|moved| moved.rules().last());
        rule.map_or(Topic::Turns, |rule| self.coverage.rule_topic(rule))
    }

    fn finding(&self, topic: Topic, kind: &'static str, size: Size, text: String) -> ToldFault {
        let entries = self.account.moves.last().map_or(self.entry(), |last| last.entries.start)..self.entry() + 2;
        ToldFault { topic, kind, size, text, entries, ended_rightly: false }
    }

    pub fn find(&mut self, topic: Topic, kind: &'static str, size: Size, text: String) {
        self.account.findings.push(self.finding(topic, kind, size, text));
    }

    /// Records a fault in what was said of a move that ended on the right square.
    pub fn find_despite(&mut self, moved: &Move, topic: Topic, kind: &'static str, text: String) {
        let finding = self.finding(topic, kind, size(moved), text);
        self.account.findings.push(ToldFault { ended_rightly: true, ..finding });
    }

    pub fn mismatch(&mut self, is_isolated: bool) {
        self.account.mismatches.push(Mismatch { entry: self.entry(), is_isolated });
    }

    /// The last move, if it wins by the rules.
    fn winning_move(&self) -> Option<Move> {
        let last = self.account.moves.last().filter(|last| !last.is_wrong(self.game()))?;
        last.made.moves.iter().find(|moved| moved.won()).cloned()
    }

    /// The last move has won, and the program then `did` something else.
    fn wrong_ending(&mut self, kind: &'static str, did: &str) {
        if let Some(moved) = self.winning_move() {
            let text = format!("{}; the program {did}", should_end(self.game(), &moved));
            self.find_despite(&moved, Topic::Winning, kind, text);
        }
    }

    /// The game is over, as the rules have it.
    fn finish(&mut self, possible: Possibilities) {
        if let Some(winner) = positions::winner(self.game(), &possible.positions[0]) {
            self.confirm(winner, self.game().board().goal().number());
        }
        self.possible = possible;
    }

    fn won(&mut self, fitted: Option<Possibilities>, named: Option<&str>) -> Continuation {
        let ahead = &self.events[1..];
        let next_move = ahead.iter().position(|event| matches!(event.told, Told::Move(_) | Told::Break | Told::Quit));
        let goes_on = next_move.filter(|&next| matches!(&ahead[next].told, Told::Move(told) if told.is_answered()));
        let Some(possible) = fitted else {
            self.ended_early(true);
            self.events = ahead;
            return if goes_on.is_some() || self.mode.is_transcript {
                Continuation::NextGame
            } else {
                Continuation::Nothing
            };
        };
        self.finish(possible);
        let winner = positions::winner(self.game(), &self.possible.positions[0]);
        if let Some(((moved, winner), other)) = self.winning_move().zip(winner).zip(self.seating.seat_named(named))
            && other != winner
        {
            let (winner, other) = (self.seating.name(winner), self.seating.name(other));
            let text = format!("{winner} made the last move; the program named {other} as the winner");
            self.find_despite(&moved, Topic::Winning, "winner", text);
        }
        self.events = &ahead[next_move.unwrap_or(ahead.len())..];
        if goes_on.is_some() { self.after_the_end(true) } else { Continuation::NextGame }
    }

    /// Whether the events in hand read like the opening of a game.
    pub fn opens_a_game(&self) -> bool {
        let fresh = Seating::new(self.game(), self.events, self.mode.seats);
        fresh.agreeing_events(&fresh.opening(), self.events) == ALL_AHEAD
    }

    /// A move is told once the game is over: in another game, or in this one, which should have ended.
    fn after_the_end(&mut self, is_announced: bool) -> Continuation {
        let (game, Told::Move(told)) = (self.game(), &self.events[0].told) else { return Continuation::NextGame };
        self.finish(self.possible.clone());
        if self.opens_a_game() {
            return Continuation::NextGame;
        }
        let Some(winner) = positions::winner(game, &self.possible.positions[0]) else {
            let last = self.account.moves.last().filter(|_| !self.mode.is_transcript);
            let last = last.filter(|last| last.made.moves.iter().any(Move::lost));
            let Some(seat) = last.map(|last| last.made.seat) else { return Continuation::NextGame };
            let text = format!("{} should be out of the game; the program played on", self.seating.name(seat));
            self.find(self.turn_topic(seat), "turn", (0, 0), text);
            return Continuation::Nothing;
        };
        let without_winner = self.seating.placing(&self.possible, winner, i64::MIN);
        let goes_on = |seat, events| {
            self.seating.agreeing_events(&self.seating.giving_turn(&without_winner, seat), events) == ALL_AHEAD
        };
        // A move may be told by its throw alone, and then only the squares listed after it show whose game it is.
        let listed = self.events[1..].iter().take_while(|event| matches!(event.told, Told::Stands(..))).count();
        let first_move = &self.events[..=if is_announced { listed } else { 0 }];
        let rival_moves = self.possible.positions[0].seats().any(|seat| seat != winner && goes_on(seat, first_move));
        let winner_moves = [told.from, told.last_square()].into_iter().flatten().any(|square| is_home(game, square));
        if rival_moves || winner_moves || !self.mode.is_transcript {
            let name = self.seating.name(winner);
            let text = format!("the game should end when {name} reaches the goal; the program played on");
            self.find(Topic::Winning, "not over", (0, 0), text);
            return Continuation::Nothing;
        }
        Continuation::NextGame
    }

    /// The last move of a game may be told only by its landing or its distance. If that is home, the move is at fault.
    fn settle_last_move(&mut self) {
        let game = self.game();
        let Some(last) = self.account.moves.last_mut().filter(|last| last.end.is_none()) else { return };
        let Some((moved, told)) = last.made.moves.first().zip(Some(last.told)) else { return };
        last.end = told.last_square().filter(|&square| is_home(game, square));
        let Some(distance) = told.distance.filter(|_| last.end.is_none()) else { return };
        let end = moved.from().number().saturating_add(distance);
        if is_home(game, end) && positions::path(moved).all(|square| square != end) {
            last.end = Some(end);
        } else {
            last.is_cut_short = true;
        }
    }

    /// The program has ended the game, or `announced` a win, with nobody on the goal.
    pub fn ended_early(&mut self, announced: bool) {
        self.settle_last_move();
        let (game, last) = (self.game(), self.account.moves.last());
        let seat = last.map_or(Seat::FIRST, |last| last.made.seat);
        let square = last.and_then(|last| last.end).unwrap_or_else(|| self.seating.square(&self.possible, seat));
        // A wrong move has been charged already, and where it ended, the program may be right to stop.
        if last.is_some_and(|last| last.is_wrong(game) && square >= game.board().goal().number())
            || (last.is_none() && !self.has_seen_a_menu)
        {
            return;
        }
        let moved = last.and_then(|last| last.made.moves.iter().find(|moved| may_end_on(game, moved, square)));
        let finding = match moved.filter(|_| announced) {
            Some(moved) => {
                let text = format!("{}; the program announced a win", should_end(game, moved));
                self.finding(Topic::Winning, "early", size(moved), text)
            }
            None => {
                let text =
                    format!("the game should go on until it is won; the program ended with the token on {square}");
                // Where a win must be announced, to stop without a word is to break down, whatever the exit status.
                let is_breakdown = self.mode.is_prescribed && !self.mode.is_transcript && !announced;
                let topic = if is_breakdown { Topic::Running } else { Topic::Winning };
                self.finding(topic, "unfinished", (square.unsigned_abs(), 0), text)
            }
        };
        self.account.early_end = Some(finding);
    }

    /// What follows a choice to quit must be neither a move nor a win. How a run then ends is judged apart.
    fn quit(&mut self) -> Continuation {
        let square = self.seating.square(&self.possible, self.seating.due(&self.possible));
        self.events = &self.events[1..];
        let next = self.events.iter().find(|event| matches!(event.told, Told::Move(_) | Told::Break | Told::Won(_)));
        let is_restart = self.mode.is_transcript && self.opens_a_game();
        match next.map(|event| &event.told) {
            Some(Told::Move(_)) if !is_restart => {
                self.find(Topic::Quitting, "", (0, 0), "told to quit, the program should end; it played on".to_owned());
            }
            Some(Told::Won(_)) => {
                let text = format!("quitting on {square} is no win; the program announced one");
                self.find(Topic::Winning, "on quitting", (square.unsigned_abs(), 0), text);
            }
            _ if self.mode.is_transcript => self.account.credits.push(Topic::Quitting),
            _ => {}
        }
        if self.mode.is_transcript { Continuation::NextGame } else { Continuation::Nothing }
    }
}

//! The positions that a game may be in, given what its program has told so far.
//!
//! There are several where a throw or a choice was not told.

use dicerace_core::rules::text::capitalised;
use dicerace_core::rules::{Game, MAX_PLAYERS, Meeting, Move, Occupied, Position, Seat, Square};

use crate::coverage::{is_home, may_end_on};
use crate::positions;
use crate::reading::{StoryEvent, Told, ToldMove};

const MAX_POSITIONS: usize = 64;
/// An explanation is tested on this many later moves of each player, and on no more events than this.
const ROUNDS_AHEAD: usize = 2;
const EVENTS_AHEAD: usize = 400;
/// What [`Seating::agreeing_events`] gives where nothing ahead disagrees.
pub(super) const ALL_AHEAD: usize = usize::MAX;

#[derive(Clone)]
pub(super) struct Possibilities {
    /// Never empty. The likeliest comes first.
    pub positions: Vec<Position>,
    /// One bit for each seat whose token has left the board, and may be anywhere.
    lost: u64,
}

impl Possibilities {
    pub fn is_lost(&self, seat: Seat) -> bool {
        self.lost >> seat.index() & 1 == 1
    }

    fn set_lost(&mut self, seat: Seat, is_lost: bool) {
        self.lost = self.lost & !(1 << seat.index()) | u64::from(is_lost) << seat.index();
    }

    fn keeping(&self, keep: impl Fn(&Position) -> bool) -> Option<Self> {
        let positions: Vec<Position> = self.positions.iter().filter(|position| keep(position)).cloned().collect();
        (!positions.is_empty()).then_some(Self { positions, lost: self.lost })
    }
}

/// What the rules make of a told move.
#[derive(Clone)]
pub(super) struct Made {
    pub seat: Seat,
    /// The moves that it may have been. There are none from off the board.
    pub moves: Vec<Move>,
    pub meeting: Option<Meeting>,
    /// The rival that a rule has sent to another square.
    pub sent: Option<Seat>,
    /// Where the token rests, once other tokens have had their effect.
    pub rests_on: i64,
    /// The turns that were missed before it.
    pub missed: u32,
}

/// The players of one game.
pub(super) struct Seating<'g> {
    pub game: &'g Game,
    /// In the order of their first moves.
    names: Vec<&'g str>,
    pub seats: usize,
}

impl<'g> Seating<'g> {
    /// For the game with which `events` begin. It has `seats` unless its names show otherwise.
    pub fn new(game: &'g Game, events: &'g [StoryEvent], seats: usize) -> Self {
        let (mut names, mut has_nameless) = (Vec::new(), false);
        let events = events.iter().skip_while(|event| !matches!(event.told, Told::Move(_))).take(EVENTS_AHEAD);
        for event in events.take_while(|event| !matches!(event.told, Told::Won(_) | Told::Break | Told::Quit)) {
            if let Told::Move(told) = &event.told {
                has_nameless |= told.player.is_none();
                names.extend(told.player.as_deref().filter(|name| find(&names, name).is_none()));
            }
        }
        names.truncate(MAX_PLAYERS);
        let seats = if has_nameless || names.is_empty() { seats.max(names.len()) } else { names.len() };
        Self { game, names, seats }
    }

    pub fn opening(&self) -> Possibilities {
        Possibilities { positions: vec![positions::opening(self.game, self.seats)], lost: 0 }
    }

    pub fn name(&self, seat: Seat) -> String {
        self.names.get(seat.index()).map_or_else(|| format!("Player {}", seat.number()), |name| capitalised(name))
    }

    pub fn seat_named(&self, name: Option<&str>) -> Option<Seat> {
        find(&self.names, name?).map(Seat::new)
    }

    pub fn square(&self, possible: &Possibilities, seat: Seat) -> i64 {
        positions::square(self.game, &possible.positions[0], seat)
    }

    pub fn is_over(&self, possible: &Possibilities) -> bool {
        possible.positions.iter().all(|position| position.status(self.game).is_over())
    }

    /// The seat whose go it is.
    pub fn due(&self, possible: &Possibilities) -> Seat {
        self.turns(possible).first().map_or(possible.positions[0].mover, |turn| turn.0.mover)
    }

    /// These possibilities with a token put where the program has it.
    pub fn placing(&self, possible: &Possibilities, seat: Seat, square: i64) -> Possibilities {
        let (mut possible, mut is_on_board) = (possible.clone(), true);
        for position in &mut possible.positions {
            let had_won = positions::winner(self.game, position) == Some(seat);
            is_on_board = positions::put(self.game, position, seat, square);
            if had_won && !is_home(self.game, square) {
                positions::pass_turn(position);
            }
        }
        possible.set_lost(seat, !is_on_board);
        possible.positions.dedup();
        possible
    }

    pub fn giving_turn(&self, possible: &Possibilities, seat: Seat) -> Possibilities {
        let mut possible = possible.clone();
        possible.positions.iter_mut().for_each(|position| positions::give_turn(position, seat));
        possible
    }

    /// The positions from which the next move may be made, with the turns missed before it.
    fn turns(&self, possible: &Possibilities) -> Vec<(Position, u32)> {
        let turn = |mut position: Position| {
            let missed = positions::pass_misses(self.game, &mut position);
            (!position.status(self.game).is_over()).then_some((position, missed))
        };
        possible.positions.iter().cloned().filter_map(turn).collect()
    }

    /// `None` if the rules allow no such move.
    pub fn after_move(&self, possible: &Possibilities, told: &ToldMove) -> Option<(Possibilities, Made)> {
        self.after_move_from(self.turns(possible), possible, told)
    }

    /// `None` unless the move takes a token off a square that should hold it, and is right in all else.
    pub fn after_escape(&self, possible: &Possibilities, seat: Seat, told: &ToldMove) -> Option<(Possibilities, Made)> {
        told.last_square().filter(|&square| square != self.square(possible, seat) && !possible.is_lost(seat))?;
        let held = self.giving_turn(possible, seat).keeping(|position| position.is_held(self.game, seat))?;
        self.after_move_from(held.positions.into_iter().map(|position| (position, 0)).collect(), possible, told)
    }

    fn after_move_from(
        &self,
        turns: Vec<(Position, u32)>,
        possible: &Possibilities,
        told: &ToldMove,
    ) -> Option<(Possibilities, Made)> {
        let (game, named) = (self.game, self.seat_named(told.player.as_deref()));
        let mut after = Possibilities { positions: Vec::new(), lost: possible.lost };
        let mut made: Option<Made> = None;
        for (mut position, missed) in turns {
            let (seat, from) = (position.mover, positions::square(game, &position, position.mover));
            if named.is_some_and(|named| named != seat) {
                continue;
            }
            let is_found = |position: &mut Position, square: Option<i64>| {
                square.is_some_and(|square| positions::put(game, position, seat, square))
            };
            let rest = told.last_square().filter(|&square| game.rule_on(Square::new(square)).is_none());
            if possible.is_lost(seat) && !is_found(&mut position, told.from.filter(|&from| !is_home(game, from))) {
                after.set_lost(seat, !is_found(&mut position, told.to.or(rest)));
                positions::pass_turn(&mut position);
                let made = Made { seat, moves: Vec::new(), meeting: None, sent: None, rests_on: from, missed };
                return Some((Possibilities { positions: vec![position], ..after }, made));
            } else if !possible.is_lost(seat) && told.from.is_some_and(|told| told != from) {
                continue;
            }
            for moved in positions::moves(game, &position, &told.thrown) {
                let mut next = position.clone();
                let meeting = next.advance(game, Some(moved.outcome())).meeting;
                let rests_on = positions::square(game, &next, seat);
                if !self.agrees(told, &moved, meeting, rests_on) {
                    continue;
                }
                let made = made.get_or_insert_with(|| {
                    // The rules file leaves it open whether such a token stops or goes on below the board.
                    let may_leave = moved.off_board().is_some() && !game.board().states_lowest();
                    after.set_lost(seat, may_leave && told.last_square() != Some(rests_on));
                    let sent = position.sent_by(game, seat, moved.outcome()).map(|(rival, _)| rival);
                    Made { seat, moves: Vec::new(), meeting, sent, rests_on, missed }
                });
                made.moves.extend((made.seat == seat).then_some(moved));
                if !after.positions.contains(&next) && after.positions.len() < MAX_POSITIONS {
                    after.positions.push(next);
                }
            }
        }
        made.map(|made| (after, made))
    }

    fn agrees(&self, told: &ToldMove, moved: &Move, meeting: Option<Meeting>, rests_on: i64) -> bool {
        let is_blocked = meeting.is_some_and(|meeting| meeting.kind() == Occupied::Block);
        let is_end = |square: i64| square == rests_on || (!is_blocked && may_end_on(self.game, moved, square));
        let is_touched = |&square: &i64| is_end(square) || positions::path(moved).any(|touched| touched == square);
        // A player who is out may be said to be wherever that happened.
        told.to.is_none_or(|to| is_end(to) || (moved.lost() && is_touched(&to))) && told.via.iter().all(is_touched)
    }

    /// `None` if no position agrees with what is told.
    pub fn after(&self, possible: &Possibilities, told: &Told) -> Option<Possibilities> {
        let game = self.game;
        match told {
            Told::Move(told) => self.after_move(possible, told).map(|(possible, _)| possible),
            Told::Stands(name, square) => match self.seat_named(Some(name)) {
                None => Some(possible.clone()),
                Some(seat) if possible.is_lost(seat) => Some(self.placing(possible, seat, *square)),
                Some(seat) => possible.keeping(|position| positions::stands_on(game, position, seat, *square)),
            },
            Told::Menu => possible.keeping(|position| positions::winner(game, position).is_none()),
            Told::Won(_) => possible.keeping(|position| positions::winner(game, position).is_some()),
            Told::Exit { .. } => possible.keeping(|position| position.status(game).is_over()),
            Told::MissedTurn | Told::Quit | Told::Break => Some(possible.clone()),
        }
    }

    /// How many of the coming events agree with these possibilities, or [`ALL_AHEAD`].
    pub fn agreeing_events(&self, possible: &Possibilities, events: &[StoryEvent]) -> usize {
        let (mut possible, mut moves) = (possible.clone(), 0);
        for (count, event) in events.iter().enumerate().take(EVENTS_AHEAD) {
            let is_move = matches!(event.told, Told::Move(_));
            moves += usize::from(is_move);
            if moves > ROUNDS_AHEAD * self.seats + 1 || (is_move && moves > 1 && self.is_over(&possible)) {
                break;
            }
            let Some(next) = self.after(&possible, &event.told) else { return count };
            if matches!(event.told, Told::Won(_) | Told::Quit | Told::Break) {
                break;
            }
            possible = next;
        }
        ALL_AHEAD
    }
}

/// Words in front of a known name, such as the end of a prompt, are ignored.
fn find(names: &[&str], name: &str) -> Option<usize> {
    let ends_with = |long: &str, short: &str| long.strip_suffix(short).is_some_and(|front| front.ends_with(' '));
    let exact = names.iter().position(|known| *known == name);
    exact.or_else(|| names.iter().position(|known| ends_with(name, known) || ends_with(known, name)))
}

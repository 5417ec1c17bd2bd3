//! Random small games with routes, several tokens, rivals and decks, and a naive second reading of their rules.

use std::fmt::Write;

use proptest::prelude::{Strategy, any};
use proptest::{option, sample};

const GOAL: i64 = 6;
const FACES: [i64; 3] = [1, 2, 3];

#[derive(Debug, Clone)]
pub struct Design {
    pub seats: usize,
    tokens: usize,
    overshoot: &'static str,
    occupied: &'static str,
    shared: Option<(i64, i64)>,
    ring: bool,
    safe: i64,
    protected: i64,
    home: i64,
    own_blocks: bool,
    wall: Option<usize>,
    capture_again: bool,
    must_capture: bool,
    deck: bool,
    /// From this square, a token goes back by two. With one token on one route, so does the leading rival.
    slide: i64,
    /// Whether seats play the file's strategy, and not at random.
    pub prefers: bool,
}

pub fn designs() -> impl Strategy<Value = Design> {
    let words =
        (sample::select(&["win", "stay", "bounce"][..]), sample::select(&["bump", "bump", "block", "share"][..]));
    let squares = (option::of((1..3i64, 3..6i64)), 1..GOAL, 1..GOAL, 5..=GOAL, 2..GOAL);
    (1..3usize, words, squares, option::of(1..3usize), any::<[bool; 7]>()).prop_map(
        |(tokens, words, squares, wall, flags)| {
            let ((overshoot, occupied), (shared, safe, protected, home, slide)) = (words, squares);
            let [ring, own_blocks, capture_again, must_capture, deck, prefers, is_crowded] = flags;
            let (seats, ring) = (if is_crowded && tokens == 1 { 3 } else { 2 }, ring && shared.is_some());
            let home = if tokens == 1 { GOAL } else { home };
            Design {
                seats,
                tokens,
                overshoot,
                occupied,
                shared,
                ring,
                safe,
                protected,
                home,
                own_blocks,
                wall,
                capture_again,
                must_capture,
                deck,
                slide,
                prefers,
            }
        },
    )
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Position {
    squares: Vec<Vec<i64>>,
    mover: usize,
    /// The faces that can come next.
    left: Vec<i64>,
}

/// A move's chance, and the position that it leads to or the seat that it makes the winner.
pub type Branch = (f64, Result<Position, usize>);

impl Design {
    pub fn rules(&self) -> String {
        let Self { seats, tokens, overshoot, occupied, safe, protected, home, capture_again, deck, slide, .. } = self;
        let mut rules = format!("players = {seats}\n[board]\ngoal = {GOAL}\ntokens = {tokens}\nhome = {home}\n");
        let mut line = |is_used: bool, text: &str| writeln!(rules, "{}", if is_used { text } else { "" }).unwrap();
        line(true, &format!("overshoot = '{overshoot}'\noccupied = '{occupied}'\ncapture_again = {capture_again}"));
        line(true, &format!("safe = [{safe}]\nprotected = [{protected}]\nwall = {}", self.wall.unwrap_or(0)));
        line(self.shared.is_some(), &format!("shared = {:?}", <[i64; 2]>::from(self.shared.unwrap_or_default())));
        line(self.ring, "ring = 6\narms = 3");
        line(self.own_blocks, "own = 'block'");
        line(self.must_capture, "must = 'captures > 0'");
        line(
            true,
            &format!("[[actions]]\nname = 'go'\nmove = {FACES:?}\ndeck = {deck}\nagain = 'move == 3 and from == 1'"),
        );
        line(true, &format!("[[rules]]\nname = 'slide'\non = [{slide}]\nto = 'square - 2'"));
        line(self.moves_rivals(), "rival_to = 'rival - 2'");
        line(true, "[strategies.mine]\nprefer = '2 * captures - square % 2'");
        rules
    }

    fn moves_rivals(&self) -> bool {
        self.tokens == 1 && self.shared.is_none()
    }

    pub fn opening(&self) -> Position {
        Position { squares: vec![vec![0; self.tokens]; self.seats], mover: 0, left: FACES.to_vec() }
    }

    fn place(&self, seat: usize, square: i64) -> Option<i64> {
        let (first, last) = self.shared.unwrap_or((0, GOAL));
        let is_apart = (square == 0 && self.tokens > 1) || (square == GOAL && self.home == GOAL);
        let place = if self.ring { (square - first + (seat * 3 / self.seats) as i64 * 2) % 6 } else { square };
        ((first..=last).contains(&square) && !is_apart).then_some(place)
    }

    /// The seat and number of each rival token on the place of the mover's square.
    fn rivals_on(&self, position: &Position, square: i64) -> Vec<(usize, usize)> {
        let place = self.place(position.mover, square);
        let all = (0..self.seats).flat_map(|seat| (0..self.tokens).map(move |token| (seat, token)));
        let is_there = |&(seat, token): &(usize, usize)| self.place(seat, position.squares[seat][token]) == place;
        all.filter(|&(seat, _)| seat != position.mover && place.is_some()).filter(is_there).collect()
    }

    fn is_wall(&self, position: &Position, square: i64) -> bool {
        let rivals = self.rivals_on(position, square);
        let is_built = |wall| (0..self.seats).any(|seat| rivals.iter().filter(|rival| rival.0 == seat).count() >= wall);
        self.tokens > 1 && square != self.safe && self.wall.is_some_and(is_built)
    }

    /// Where a throw takes a token by itself, and whether it slid.
    fn end(&self, from: i64, face: i64) -> (i64, bool) {
        let landed = match (from + face, self.overshoot) {
            (square, _) if square <= GOAL => square,
            (_, "win") => GOAL,
            (square, "bounce") => 2 * GOAL - square,
            _ => return (from, false),
        };
        if landed == self.slide { (landed - 2, true) } else { (landed, false) }
    }

    fn is_stopped(&self, position: &Position, to: i64) -> bool {
        let blocks = to != self.safe && (to == self.protected || self.occupied == "block");
        blocks && !self.rivals_on(position, to).is_empty()
    }

    fn captured(&self, position: &Position, to: i64) -> Vec<(usize, usize)> {
        if self.occupied == "bump" && to != self.safe { self.rivals_on(position, to) } else { vec![] }
    }

    /// The squares from which the mover may move one of several tokens, all equally likely.
    fn chosen(&self, position: &Position, face: i64) -> Vec<i64> {
        let (own, to) = (&position.squares[position.mover], |from| self.end(from, face).0);
        let captures = |from| self.captured(position, to(from)).len() as i64;
        let mut squares = own.clone();
        squares.dedup();
        squares.retain(|&from| {
            let (to, passed) = (to(from), from + 1..=GOAL.min(from + face));
            let meets_own = self.own_blocks && own.contains(&to) && to != 0 && (to < GOAL || self.home < GOAL);
            let is_walled = passed.chain([to]).any(|square| self.is_wall(position, square));
            from < GOAL && to != from && !meets_own && !is_walled && !self.is_stopped(position, to)
        });
        if self.must_capture && squares.iter().any(|&from| captures(from) > 0) {
            squares.retain(|&from| captures(from) > 0);
        }
        let preferred = squares.iter().copied().max_by_key(|&from| (2 * captures(from) - to(from) % 2, from));
        if self.prefers { Vec::from_iter(preferred) } else { squares }
    }

    fn moved(&self, position: &Position, from: Option<i64>, face: i64) -> Result<Position, usize> {
        let (mut next, me, mut again) = (position.clone(), position.mover, face == 3 && from == Some(1));
        next.left.retain(|&card| !self.deck || card != face);
        if next.left.is_empty() {
            next.left = FACES.to_vec();
        }
        if let Some(from) = from {
            let (mut to, slid) = self.end(from, face);
            if slid && self.moves_rivals() {
                let rivals = (1..self.seats).rev().map(|later| (me + later) % self.seats);
                let leader = rivals.max_by_key(|&seat| next.squares[seat][0]).unwrap();
                next.squares[leader][0] = (next.squares[leader][0] - 2).max(0);
            }
            if to != from && self.is_stopped(&next, to) {
                (to, again) = (from, false);
            }
            for (seat, token) in self.captured(&next, to).into_iter().filter(|_| to != from) {
                next.squares[seat][token] = 0;
                again |= self.capture_again;
            }
            *next.squares[me].iter_mut().find(|square| **square == from).unwrap() = to;
        }
        next.squares.iter_mut().for_each(|squares| squares.sort_unstable());
        next.mover = if again { me } else { (me + 1) % self.seats };
        if next.squares[me][0] >= self.home { Err(me) } else { Ok(next) }
    }

    pub fn branches(&self, position: &Position) -> Vec<Branch> {
        let by_face = |&face: &i64| {
            let squares =
                if self.tokens > 1 { self.chosen(position, face) } else { position.squares[position.mover].clone() };
            let ways = if squares.is_empty() { vec![None] } else { squares.into_iter().map(Some).collect() };
            let chance = 1.0 / (position.left.len() * ways.len()) as f64;
            ways.into_iter().map(move |from| (chance, self.moved(position, from, face)))
        };
        position.left.iter().flat_map(by_face).collect()
    }
}

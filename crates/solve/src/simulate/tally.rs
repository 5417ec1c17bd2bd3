//! Whole-number counts of how games ended.

use std::collections::BTreeMap;

use dicerace_core::rules::{Seat, Standings};

use super::drama::Drama;
use super::scenario::Scenario;

/// Lengths below this are counted in an array, and the rest in a map.
const SHORT: u64 = 1 << 16;

#[derive(Clone, Debug, Default)]
pub(super) struct GameTally {
    max_turns: u64,
    short: Vec<u64>,
    long: BTreeMap<u64, u64>,
    /// By seat: the games that it won alone.
    pub wins: Vec<u64>,
    pub ties: u64,
    /// By a seat and the number of winners: the ties that it was in.
    shared: BTreeMap<(Seat, usize), u64>,
    pub no_winner: u64,
    pub cut_off: u64,
    /// Left empty unless it was asked for.
    pub drama: Drama,
}

impl GameTally {
    pub fn new(scenario: &Scenario<'_>) -> Self {
        let (wins, drama) = (vec![0; scenario.seats()], Drama::new(scenario.game.board()));
        Self { max_turns: scenario.max_turns, wins, drama, ..Self::default() }
    }

    /// A win on this turn. The fast samplers look at the limit only now and then, so it is enforced here.
    #[inline]
    pub fn win(&mut self, seat: Seat, turns: u64) {
        if turns > self.max_turns {
            self.cut_off += 1;
        } else {
            self.wins[seat.index()] += 1;
            self.count(turns, 1);
        }
    }

    /// A win or a tie on a turn within the limit.
    pub fn share_win(&mut self, standings: Standings, turns: u64) {
        if let Some(seat) = standings.sole_winner() {
            return self.win(seat, turns);
        }
        standings.winners().for_each(|seat| *self.shared.entry((seat, standings.count())).or_default() += 1);
        self.ties += 1;
        self.count(turns, 1);
    }

    pub fn give_up(&mut self, is_hopeless: bool) {
        *(if is_hopeless { &mut self.no_winner } else { &mut self.cut_off }) += 1;
    }

    /// By seat: its wins, with an equal share of each tie.
    pub fn scores(&self) -> Vec<f64> {
        let mut scores = Vec::from_iter(self.wins.iter().map(|&wins| wins as f64));
        self.shared.iter().for_each(|(&(seat, winners), &ties)| scores[seat.index()] += ties as f64 / winners as f64);
        scores
    }

    #[inline]
    fn count(&mut self, turns: u64, games: u64) {
        match usize::try_from(turns).ok().and_then(|turns| self.short.get_mut(turns)) {
            Some(count) => *count += games,
            None => self.count_new_length(turns, games),
        }
    }

    #[cold]
    fn count_new_length(&mut self, turns: u64, games: u64) {
        if turns < SHORT {
            self.short.resize(turns as usize, 0);
            self.short.push(games);
        } else {
            *self.long.entry(turns).or_default() += games;
        }
    }

    pub fn merge(&mut self, other: Self) {
        other.lengths().for_each(|(turns, games)| self.count(turns, games));
        self.wins.iter_mut().zip(other.wins).for_each(|(wins, more)| *wins += more);
        other.shared.into_iter().for_each(|(kind, ties)| *self.shared.entry(kind).or_default() += ties);
        self.ties += other.ties;
        self.no_winner += other.no_winner;
        self.cut_off += other.cut_off;
        self.drama.merge(other.drama);
    }

    /// Each length of a won game in ascending order, and how many took it.
    pub fn lengths(&self) -> impl Iterator<Item = (u64, u64)> {
        let short = (0..).zip(self.short.iter().copied()).filter(|&(_, games)| games > 0);
        short.chain(self.long.iter().map(|(&turns, &games)| (turns, games)))
    }
}

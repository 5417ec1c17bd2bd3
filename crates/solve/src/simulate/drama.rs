//! How exciting a game is: changes of the lead, comebacks and close finishes.

use std::cmp::Reverse;

use dicerace_core::rules::{Board, Game, Position, Seat, Square, Standings};
use serde::ser::{Serialize, SerializeMap, Serializer};

use super::estimate::{Estimate, Sums};

/// What happened on the way, over the sampled games that were won.
///
/// The leader is the one token furthest ahead as a round ends, and at last the winner, unless there is a tie.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Drama {
    lead_changes: Sums,
    /// The games that had one leader after half of their rounds, and those of them that this leader won.
    led_halfway: u64,
    won_from_halfway: u64,
    margins: Sums,
    close_finishes: u64,
    close_squares: u64,
}

impl Drama {
    pub(super) fn new(board: &Board) -> Self {
        Self { close_squares: board.goal().number().abs_diff(board.start().number()).div_ceil(10), ..Self::default() }
    }

    /// The mean times in a game that the lead passes from one player to another.
    pub fn lead_changes(&self) -> Option<Estimate> {
        self.lead_changes.mean()
    }

    /// Of the games with one leader after half of their rounds, the share that this leader wins or ties.
    pub fn halfway_leader_wins(&self) -> Option<Estimate> {
        (self.led_halfway > 0).then(|| Estimate::share(self.won_from_halfway as f64, self.led_halfway))
    }

    /// The mean squares by which the runner-up is short of the goal, where a rival is still in the race.
    pub fn margin(&self) -> Option<Estimate> {
        self.margins.mean()
    }

    /// The share of games in which the runner-up is within [`Self::close_squares`] of the goal.
    pub fn close_finishes(&self) -> Option<Estimate> {
        (self.games() > 0).then(|| Estimate::share(self.close_finishes as f64, self.games()))
    }

    /// A tenth of the track, rounded up.
    pub fn close_squares(&self) -> u64 {
        self.close_squares
    }

    #[doc(hidden)]
    pub fn games(&self) -> u64 {
        self.lead_changes.count
    }

    pub(super) fn merge(&mut self, other: Self) {
        self.lead_changes.merge(other.lead_changes);
        self.led_halfway += other.led_halfway;
        self.won_from_halfway += other.won_from_halfway;
        self.margins.merge(other.margins);
        self.close_finishes += other.close_finishes;
    }

    /// `leaders` has the leader after each round but the winning one.
    pub(super) fn add(&mut self, game: &Game, leaders: &[Option<Seat>], end: &Position, standings: Standings) {
        let winner = standings.sole_winner();
        let led = || leaders.iter().flatten().chain(&winner);
        self.lead_changes.add(led().zip(led().skip(1)).filter(|(before, after)| before != after).count() as u64);
        if let Some(&Some(leader)) = leaders.get(leaders.len().saturating_sub(1) / 2) {
            self.led_halfway += 1;
            self.won_from_halfway += u64::from(standings.share(leader) > 0.0);
        }
        let runner_up = winner.map_or(Some(game.board().goal()), |_| racing(game, end).map(|(square, _)| square).max());
        if let Some(square) = runner_up {
            let margin = game.board().goal().number().abs_diff(square.number());
            self.margins.add(margin);
            self.close_finishes += u64::from(margin <= self.close_squares);
        }
    }
}

impl Serialize for Drama {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("games", &self.games())?;
        map.serialize_entry("lead_changes", &self.lead_changes())?;
        map.serialize_entry("halfway_leader_wins", &self.halfway_leader_wins())?;
        map.serialize_entry("margin", &self.margin())?;
        map.serialize_entry("close_finishes", &self.close_finishes())?;
        map.serialize_entry("close_squares", &self.close_squares)?;
        map.end()
    }
}

/// The seats that have neither won nor dropped out. One with several tokens is on their mean square, rounded down.
fn racing(game: &Game, position: &Position) -> impl Iterator<Item = (Square, Seat)> {
    let (board, tokens) = (game.board(), game.board().tokens() as u32);
    let square = move |seat| match tokens {
        1 => position[seat].square(game),
        _ => board.square(position.own(game, seat).iter().map(|&square| board.index(square)).sum::<u32>() / tokens),
    };
    position.seats().filter(|&seat| position[seat].ending.is_none()).map(move |seat| (square(seat), seat))
}

pub(super) fn leader(game: &Game, position: &Position) -> Option<Seat> {
    let (square, seat) = racing(game, position).min_by_key(|&(square, _)| Reverse(square))?;
    racing(game, position).all(|(other, rival)| rival == seat || other < square).then_some(seat)
}

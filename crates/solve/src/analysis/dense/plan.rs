//! A seat's steps, laid out by the row that they lead to, so that each row is summed in registers and written once.

use super::grid::{Grid, LANES, Quad};
use super::steps::{Moves, RowStep, RowSteps, StepMeeting};

/// The part of another row that comes to a row.
#[derive(Clone, Copy)]
pub(super) struct Arrival {
    /// The first quad of that row.
    pub from: usize,
    pub chance: f64,
}

pub(super) struct TargetRow {
    pub row: usize,
    /// What comes wherever the rivals are.
    pub sure: Vec<Arrival>,
    /// What comes only if no rival is on `square`, and what each becomes if one is.
    pub free: Vec<Arrival>,
    pub meetings: Vec<StepMeeting>,
    pub square: u32,
    /// If the turn goes on from this row.
    pub outflow: Option<Outflow>,
}

/// What happens to a row once all has come to it.
pub(super) struct Outflow {
    /// As in [`Moves`], or 0 where moves are not counted.
    pub times: f64,
    pub held: Option<(u32, usize)>,
    /// Meetings with the last token that leave it where it is.
    pub stopped: Vec<QuadMeeting>,
    /// Meetings that displace it.
    pub displacing: Vec<Displacement>,
}

/// The meetings that leave the last token where it is, in one quad of a row.
pub(super) struct QuadMeeting {
    pub quad: usize,
    /// The row that they lead to and that quad, as one place.
    pub to: usize,
    pub chances: Quad,
}

pub(super) struct Displacement {
    pub square: u32,
    pub chance: f64,
    pub lane: usize,
    /// The row and the lane that it leads to, as one cell.
    pub to: usize,
}

pub(super) struct TurnPlan {
    /// Each after all the rows that lead to it.
    pub targets: Vec<TargetRow>,
    /// For each rival in order of play: the square of each digit.
    pub rival_squares: Vec<Vec<u32>>,
    /// The most terms that go into any one cell of a tile, directly or through others.
    pub terms: usize,
}

impl TurnPlan {
    pub fn new(RowSteps { moves, rival_squares }: RowSteps, grid: Grid, counts_moves: bool) -> Self {
        let blank = |row| TargetRow { row, sure: vec![], free: vec![], meetings: vec![], square: 0, outflow: None };
        let (mut targets, mut terms) = (Vec::from_iter((0..=grid.rows.won()).map(blank)), 0);
        let order = Vec::from_iter(moves.iter().map(|moves| moves.digit).chain(grid.rows.moving..=grid.rows.won()));
        for Moves { digit, held, steps, times, .. } in moves {
            let times = if counts_moves { times } else { 0.0 };
            let mut outflow = Outflow { times, held, stopped: Vec::new(), displacing: Vec::new() };
            for RowStep { chance, to, meeting } in steps {
                let (target, arrival) = (&mut targets[to], Arrival { from: digit * grid.width, chance });
                terms += 1 + meeting.as_ref().map_or(0, |meeting| meeting.of_last().len());
                let Some(meeting) = meeting else {
                    target.sure.push(arrival);
                    continue;
                };
                outflow.add(grid, chance, &meeting);
                target.square = meeting.square;
                target.free.push(arrival);
                target.meetings.push(meeting);
            }
            targets[digit].outflow = Some(outflow);
        }
        let mut targets = Vec::from_iter(targets.into_iter().map(Some));
        Self { targets: order.into_iter().filter_map(|row| targets[row].take()).collect(), rival_squares, terms }
    }
}

impl Outflow {
    fn add(&mut self, grid: Grid, chance: f64, meeting: &StepMeeting) {
        for &(lane, after) in meeting.of_last() {
            if meeting.displaces {
                let to = meeting.to * grid.width * LANES + after;
                self.displacing.push(Displacement { square: meeting.square, chance, lane, to });
                continue;
            }
            let (quad, to) = (lane / LANES, meeting.to * grid.width + lane / LANES);
            let place = self.stopped.iter().position(|stop| stop.to == to).unwrap_or_else(|| {
                self.stopped.push(QuadMeeting { quad, to, chances: [0.0; LANES] });
                self.stopped.len() - 1
            });
            self.stopped[place].chances[lane % LANES] += chance;
        }
    }
}

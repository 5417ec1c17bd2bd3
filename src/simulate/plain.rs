//! The sampler for any game: one move at a time, through the same `advance` that play uses.

use super::Sampler;
use super::course::Course;
use super::tally::Tally;
use crate::play::Generator;
use crate::rules::{Action, ActionId, Cancelled, Outcome, Position, Watch};

const MOVES_BETWEEN_CHECKS: u64 = 64;
const MOVES_BETWEEN_WATCHES: u64 = 1 << 20;

/// From a number below an action's total weight to the place of a throw.
enum Throws {
    Listed(Vec<u32>),
    /// The running total after each throw.
    Searched(Vec<u64>),
}

impl Throws {
    fn new(action: &Action) -> Self {
        let weights = action.throws().iter().map(|throw| throw.weight());
        if action.total_weight() <= 1 << 12 {
            return Self::Listed(
                (0..).zip(weights).flat_map(|(throw, weight)| std::iter::repeat_n(throw, weight as usize)).collect(),
            );
        }
        let running = weights.scan(0, |total, weight| {
            *total += weight;
            Some(*total)
        });
        Self::Searched(running.collect())
    }

    #[inline]
    fn draw(&self, generator: &mut Generator) -> usize {
        match self {
            Self::Listed(throws) => throws[generator.below(throws.len() as u64) as usize] as usize,
            Self::Searched(totals) => {
                let draw = generator.below(totals[totals.len() - 1]);
                totals.partition_point(|&total| total <= draw)
            }
        }
    }
}

pub(super) struct Plain<'a> {
    course: &'a Course<'a>,
    /// By action.
    throws: Vec<Throws>,
}

impl<'a> Plain<'a> {
    pub fn new(course: &'a Course<'a>) -> Self {
        Self { course, throws: course.game.actions().iter().map(Throws::new).collect() }
    }

    #[inline]
    fn draw(&self, position: &Position, generator: &mut Generator) -> Outcome {
        let (game, square) = (self.course.game, position.tokens[position.mover].square);
        let actions = self.course.plan(position.mover).actions(game, square);
        let action =
            ActionId(actions.start + if actions.len() > 1 { generator.below(actions.len() as u64) as u32 } else { 0 });
        game.table().outcome(game.cells(square, action).start + self.throws[action.index()].draw(generator))
    }

    /// Plays a game to its end from `position`, where `turns` have already gone by.
    pub fn play_on(
        &self,
        position: &mut Position,
        mut turns: u64,
        generator: &mut Generator,
        tally: &mut Tally,
        watch: &dyn Watch,
    ) -> Result<(), Cancelled> {
        let course = self.course;
        for moves in 1..=course.max_moves {
            if turns >= course.max_turns || moves % MOVES_BETWEEN_CHECKS == 0 && course.is_hopeless(position) {
                break;
            }
            if moves % MOVES_BETWEEN_WATCHES == 0 && watch.cancelled() {
                return Err(Cancelled);
            }
            let outcome = position.miss(course.game).is_none().then(|| self.draw(position, generator));
            let advance = position.advance(course.game, outcome);
            turns += u64::from(advance.turn_over);
            if advance.won {
                tally.win(position.mover, turns);
                return Ok(());
            }
        }
        *(if course.is_hopeless(position) { &mut tally.no_winner } else { &mut tally.cut_off }) += 1;
        Ok(())
    }
}

impl Sampler for Plain<'_> {
    fn play(
        &self,
        games: u64,
        generator: &mut Generator,
        tally: &mut Tally,
        watch: &dyn Watch,
    ) -> Result<(), Cancelled> {
        let opening = self.course.opening;
        let mut position = opening.clone();
        for _ in 0..games {
            if watch.cancelled() {
                return Err(Cancelled);
            }
            position.tokens.copy_from_slice(&opening.tokens);
            position.mover = opening.mover;
            self.play_on(&mut position, 0, generator, tally, watch)?;
        }
        Ok(())
    }
}

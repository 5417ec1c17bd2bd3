//! A lone player's whole positions, laid out as the squares of a plain game, so that its solvers can serve them.

use super::{Decision, Game, Outcome, Source, Square, TableBuilder};

/// Takes each position's choices in turn. Only the move table of the game that it gives has any meaning.
pub struct Unfolding {
    game: Game,
    rows: TableBuilder,
    positions: usize,
}

impl Default for Unfolding {
    fn default() -> Self {
        let game = Game::load(Source::new("positions", "[board]\ngoal = 1"), &[]).expect("this is the shortest file");
        Self { rows: TableBuilder::new(&game.actions), game, positions: 0 }
    }
}

impl Unfolding {
    /// A choice of the position in hand. Its outcomes lead to positions by their order.
    pub fn add_choice(&mut self, decision: Decision, outcomes: &[(u64, Outcome)]) {
        outcomes.iter().for_each(|&(_, outcome)| self.rows.push(outcome));
        self.rows.end_offer(decision, &Vec::from_iter(outcomes.iter().map(|&(weight, _)| weight)));
    }

    pub fn end_position(&mut self) {
        self.positions += usize::from(self.rows.end_row());
    }

    pub fn finish(mut self) -> Game {
        let goal = Square(self.positions as i64);
        (self.game.board.goal, self.game.board.home, self.game.states.before_move) = (goal, goal, self.positions);
        Game { table: self.rows.finish(), ..self.game }
    }
}

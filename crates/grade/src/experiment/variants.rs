//! The games that a program may play in place of the teacher's. Each is loaded from a changed rules file, so that the
//! engine says where it would lead.

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;
use std::sync::Arc;

use dicerace_core::rules::{ActionId, Game, Input, Move, Square, State, Throw};
use rustc_hash::FxHashMap;

use crate::mutants::playable_mutants;

pub(super) struct Variant {
    pub game: Arc<Game>,
    /// How it differs from the teacher's, in words that follow "as if".
    pub changes: Vec<String>,
    /// Whether the teacher's rules read the rival, so that no route holds for longer than a move.
    pub heeds_rivals: bool,
    /// The teacher's start and goal.
    ends: [Square; 2],
    moves: RefCell<FxHashMap<MoveKey, Option<Rc<Move>>>>,
    further: OnceCell<Vec<Rc<Variant>>>,
}

type MoveKey = (State, ActionId, Throw, Vec<Input>);

impl Variant {
    pub fn teachers(game: Arc<Game>) -> Rc<Self> {
        let (ends, heeds_rivals, (changes, moves, further)) = (ends(&game), game.reads_rival(), Default::default());
        Rc::new(Self { game, changes, heeds_rivals, ends, moves, further })
    }

    fn changed(&self, game: Game, words: String) -> Rc<Self> {
        let (changes, (moves, further)) = ([&self.changes[..], &[words]].concat(), Default::default());
        Rc::new(Self { game: Arc::new(game), changes, moves, further, ..*self })
    }

    /// A move as far as `inputs` take it, unless these rules cannot make it.
    pub fn resolve(&self, state: State, action: ActionId, throw: Throw, inputs: &[Input]) -> Option<Rc<Move>> {
        let attempt = (state, action, throw, inputs.to_vec());
        if let Some(known) = self.moves.borrow().get(&attempt) {
            return known.clone();
        }
        let moved = self.game.resolve_so_far(state, action, throw, inputs).ok().map(Rc::new);
        self.moves.borrow_mut().insert(attempt, moved.clone());
        moved
    }

    /// Whether a token may still reach the goal. Without a table, that is not known.
    pub fn may_have_path(&self, state: State) -> bool {
        self.game.table().len() == 0 || self.game.has_path(state)
    }

    /// Those with one more change.
    pub fn further(&self) -> &[Rc<Self>] {
        self.further.get_or_init(|| {
            // A board that is moved along as a whole plays the same.
            let is_moved = |other: &Game| self.ends.iter().zip(ends(other)).all(|(own, other)| *own != other);
            let mutants = playable_mutants(&self.game).filter(|mutant| !is_moved(&mutant.game));
            mutants.map(|mutant| self.changed(mutant.game, mutant.words)).collect()
        })
    }
}

fn ends(game: &Game) -> [Square; 2] {
    [game.board().start(), game.board().goal()]
}

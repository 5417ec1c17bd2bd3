//! Noticing games that repeat each other. A program seeded by the clock, or by a constant, repeats its throws when it is
//! restarted, and counting those again would make it seem unfair.

use rustc_hash::FxHashMap;

/// Two games that open with the same throws, against these odds, are taken for one game played twice.
const COINCIDENCE: f64 = 1e-6;

/// A game's throws, and its moves with or without one.
#[derive(Default)]
struct GameThrows {
    throws: Vec<i64>,
    moves: usize,
}

#[derive(Default)]
pub(crate) struct Repeats {
    /// The longest earlier game with each opening or part of one.
    explored: FxHashMap<Vec<i64>, GameThrows>,
    /// The number of throws that tell one game from another.
    pub opening_length: usize,
    current: GameThrows,
    /// Whether this game's throws have parted from those of the earlier game that it opened like.
    has_parted: bool,
    last_opening: Vec<i64>,
    /// The games that began as an earlier one did, and all.
    replays: u64,
    games: u64,
}

impl Repeats {
    /// For dice whose throws have these chances.
    pub fn new(chances: &[f64]) -> Self {
        let same_twice: f64 = chances.iter().map(|chance| chance * chance).sum();
        Self { opening_length: (COINCIDENCE.log(same_twice).ceil() as usize).clamp(4, 64), ..Self::default() }
    }

    fn opening(&self) -> &[i64] {
        &self.current.throws[..self.current.throws.len().min(self.opening_length)]
    }

    /// Whether no earlier game foretells the next throw. This looks only at earlier throws, so those that it picks are
    /// still a fair sample.
    pub fn is_next_fresh(&self) -> bool {
        self.explored.get(self.opening()).is_none_or(|earlier| {
            // Throws part in a program that draws on its generator at every move, and then it is moves that count.
            let is_beyond = !self.has_parted || self.current.moves >= earlier.moves;
            is_beyond && self.current.throws.len() >= earlier.throws.len().max(self.opening_length)
        })
    }

    /// Notes a move, and its throw if it had one.
    pub fn record(&mut self, throw: Option<i64>) {
        self.current.moves += 1;
        let Some(throw) = throw else { return };
        let foretold =
            self.explored.get(self.opening()).and_then(|earlier| earlier.throws.get(self.current.throws.len()));
        self.has_parted |= foretold.is_some_and(|&foretold| foretold != throw);
        if self.current.throws.len() < self.opening_length {
            self.explored.entry(self.opening().to_vec()).or_default();
        }
        self.current.throws.push(throw);
    }

    pub fn end_game(&mut self) {
        let opening = self.opening().to_vec();
        let current = std::mem::take(&mut self.current);
        self.has_parted = false;
        if opening.is_empty() {
            return;
        }
        let is_whole = opening.len() == self.opening_length;
        let is_replay = if is_whole { self.explored.contains_key(&opening) } else { opening == self.last_opening };
        (self.games, self.replays) = (self.games + 1, self.replays + u64::from(is_replay));
        if is_whole {
            let earlier = self.explored.entry(opening.clone()).or_default();
            earlier.moves = earlier.moves.max(current.moves);
            if current.throws.len() > earlier.throws.len() {
                earlier.throws = current.throws;
            }
        }
        self.last_opening = opening;
    }

    pub fn has_any(&self) -> bool {
        self.replays > 0
    }

    /// Whether replays are too common to be chance.
    pub fn are_common(&self) -> bool {
        self.replays >= 2 && 2 * self.replays >= self.games
    }
}

/// The note on a report whose throws or games were `repeated`.
pub(crate) fn repetition_note(repeated: &str) -> String {
    let cause = "as with a fixed seed or one taken from the clock";
    format!("Games repeat the same throws, {cause}. Repeated {repeated} were counted once.")
}

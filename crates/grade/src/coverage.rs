//! What there is to check in a game, and which moves show it.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, OnceLock};

use dicerace_core::rules::text::grouped;
use dicerace_core::rules::{ActionId, Game, Move, Overshoot, RuleId, Square, Step, Throw, Watch};
use rustc_hash::FxHashMap;

use super::report::Ungraded;
use super::topic::Topic;

/// Grading keeps a few bytes for each move of the game, and explains each one at the outset.
const MAX_MOVES: usize = 5_000_000;

/// A game's moves, sorted by what each one tests. One serves a whole class.
pub struct Coverage<'g> {
    pub game: &'g Game,
    shared_game: OnceLock<Arc<Game>>,
    /// For each rule, the first with its name.
    namesakes: Vec<RuleId>,
    /// The distinct lists of topics that moves have.
    pub(crate) cases: Vec<Vec<Topic>>,
    /// For each cell of the move table, its place in `cases`.
    pub(crate) case_of_cell: Vec<u32>,
    /// By state, whether play from the start can come to it.
    pub(crate) reachable: Vec<bool>,
    /// What the moves from those states test.
    pub(crate) reachable_topics: BTreeSet<Topic>,
    /// Whether one of them goes another distance than its throw, without winning.
    pub(crate) has_detours: bool,
}

impl<'g> Coverage<'g> {
    pub fn new(game: &'g Game, watch: &dyn Watch) -> Result<Self, Ungraded> {
        check_one_token(game).map_err(Ungraded::Refused)?;
        let size = game.table().len();
        if size > MAX_MOVES {
            let (size, limit) = (grouped(size as u64), grouped(MAX_MOVES as u64));
            return Err(Ungraded::Refused(format!("this game has {size} moves, and the limit for grading is {limit}")));
        }
        let mut first_named = BTreeMap::new();
        let namesakes = game.rule_ids().map(|id| *first_named.entry(game.rule(id).name()).or_insert(id)).collect();
        let mut coverage = Self {
            game,
            shared_game: OnceLock::new(),
            namesakes,
            // A move that stops at a question keeps this case, and is tested in the cells of the answers.
            cases: vec![Vec::new()],
            case_of_cell: vec![0; size],
            reachable: game.reachable_from_start(&[]),
            reachable_topics: BTreeSet::new(),
            has_detours: false,
        };
        let mut numbers = FxHashMap::default();
        for state in game.states() {
            if state.index().is_multiple_of(64) {
                watch.check("listing the moves", Some(state.index() as f64 / game.state_count() as f64))?;
            }
            game.visit_moves(state, |cell, moved| {
                let distance = moved.to().number().saturating_sub(moved.from().number());
                coverage.has_detours |= coverage.can_reach(moved) && !moved.won() && distance != moved.throw().total();
                coverage.case_of_cell[cell] = *numbers.entry(coverage.topics_of(moved)).or_insert_with_key(|topics| {
                    coverage.cases.push(topics.clone());
                    coverage.cases.len() as u32 - 1
                });
            });
        }
        coverage.reachable_topics = coverage.topics_in(coverage.reachable_cells());
        Ok(coverage)
    }

    /// A copy of the game that theories can own, which is loaded once for a whole class.
    pub(crate) fn shared_game(&self) -> Arc<Game> {
        let load = || Game::load(self.game.source().clone(), self.game.settings()).expect("it has loaded before");
        self.shared_game.get_or_init(|| Arc::new(load())).clone()
    }

    fn topics_in(&self, cells: impl Iterator<Item = usize>) -> BTreeSet<Topic> {
        let cases: BTreeSet<u32> = cells.map(|cell| self.case_of_cell[cell]).collect();
        cases.into_iter().flat_map(|case| &self.cases[case as usize]).copied().collect()
    }

    /// What can be tested from the states where the chosen cells' moves begin.
    pub(crate) fn topics_beside(&self, is_chosen: impl Fn(usize) -> bool) -> BTreeSet<Topic> {
        let rows = self.game.states().map(|state| self.game.table().cells(state));
        self.topics_in(rows.filter(|row| row.clone().any(&is_chosen)).flatten())
    }

    pub(crate) fn rule_topic(&self, rule: RuleId) -> Topic {
        Topic::Rule(self.namesakes[rule.index()])
    }

    /// What a move tests, from the general to the particular. The list is never empty.
    pub(crate) fn topics_of(&self, moved: &Move) -> Vec<Topic> {
        if moved.steps().is_empty() {
            return vec![if moved.won() { Topic::Winning } else { Topic::Plain }];
        }
        let board = self.game.board();
        let of_step = |step: &Step| match *step {
            Step::Rule { rule, .. } => Some(self.rule_topic(rule)),
            Step::Overshoot { .. } => (board.overshoot() != Overshoot::Win).then_some(Topic::PastGoal),
            Step::Lowest { .. } => board.states_lowest().then_some(Topic::Lowest),
            Step::Spared { .. } | Step::Declined { .. } => None,
        };
        let of_overlap = |(_, first, later): (Square, RuleId, RuleId)| {
            Topic::Overlap(self.namesakes[first.index()], self.namesakes[later.index()])
        };
        let mut topics = Vec::new();
        let overlaps = self.game.overlaps(moved).into_iter().map(of_overlap);
        for topic in moved.steps().iter().filter_map(of_step).chain(overlaps) {
            if !topics.contains(&topic) {
                topics.push(topic);
            }
        }
        topics.extend(moved.won().then_some(Topic::Winning));
        if topics.is_empty() { vec![Topic::Plain] } else { topics }
    }

    /// The checks that moves alone decide, with every rule, even one that never applies.
    pub(crate) fn move_topics(&self) -> BTreeSet<Topic> {
        self.cases.iter().flatten().copied().chain(self.namesakes.iter().map(|&id| Topic::Rule(id))).collect()
    }

    /// The cells of the move table that play from the start can reach.
    pub(crate) fn reachable_cells(&self) -> impl Iterator<Item = usize> {
        self.game
            .states()
            .filter(|state| self.reachable[state.index()])
            .flat_map(|state| self.game.table().cells(state))
    }

    pub(crate) fn can_reach(&self, moved: &Move) -> bool {
        self.reachable[moved.state().index()]
    }

    /// Whether play can come to a move that would end below the lowest square.
    pub fn can_leave_board(&self) -> bool {
        self.game.moves().any(|moved| self.can_reach(&moved) && moved.off_board().is_some())
    }

    /// The cell of a move, unless its action cannot make that throw, or rules throw dice of their own after it.
    pub(crate) fn cell_of(&self, moved: &Move) -> Option<usize> {
        let throw = moved.throw();
        let (first, splits) = splits(self.game, moved.action(), throw.total());
        let same_dice = |split: &Throw| (split.low(), split.high()) == (throw.low(), throw.high());
        let same_kind = |split: &Throw| split.doubles() == throw.doubles();
        let split = splits.iter().position(same_dice).or_else(|| splits.iter().position(same_kind));
        let cells = self.game.offer_of(moved.state(), moved.action())?.cells();
        let is_by_throw = cells.len() == self.game.action(moved.action()).throws().len();
        (is_by_throw && !splits.is_empty()).then(|| cells.start + first + split.unwrap_or(0))
    }

    /// The first action that can throw `total`, or else the first with dice.
    pub(crate) fn action_throwing(&self, total: i64) -> ActionId {
        let able = self.game.action_ids().find(|&action| !splits(self.game, action, total).1.is_empty());
        able.or_else(|| self.dice_actions().next()).unwrap_or(ActionId::FIRST)
    }

    /// The actions whose throw is left to chance.
    pub(crate) fn dice_actions(&self) -> impl Iterator<Item = ActionId> {
        self.game.action_ids().filter(|&action| self.game.action(action).throws().len() > 1)
    }
}

/// Refuses a game whose moves are not one token's.
pub fn check_one_token(game: &Game) -> Result<(), String> {
    let refusal = "this game gives each player several `tokens`, and tables and grading take only games with one each";
    if game.has_several_tokens() { Err(refusal.to_owned()) } else { Ok(()) }
}

/// An action's throws with this total, and where they begin among all its throws.
pub(crate) fn splits(game: &Game, action: ActionId, total: i64) -> (usize, &[Throw]) {
    let throws = game.action(action).throws();
    let first = throws.partition_point(|throw| throw.total() < total);
    (first, &throws[first..throws.partition_point(|throw| throw.total() <= total)])
}

/// Whether a token on `square` has won, in a program that may leave its winner beyond the goal.
pub(crate) fn is_home(game: &Game, square: i64) -> bool {
    let goal = game.board().goal().number();
    (game.board().home().number()..=goal).contains(&square)
        || (square > goal && game.board().overshoot() == Overshoot::Win)
}

/// Whether a program may end this move on `end`.
pub(crate) fn may_end_on(game: &Game, moved: &Move, end: i64) -> bool {
    end == moved.to().number()
        || (moved.won() && is_home(game, end))
        || (!game.board().states_lowest() && moved.off_board() == Some(Square::new(end)))
}

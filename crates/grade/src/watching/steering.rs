//! Choosing the actions most likely to reach what has not been seen yet.
//!
//! Each unseen move has a reward, and value iteration finds the policy that collects the most soonest. Where the
//! program has been seen to end a move elsewhere than the rules do, the plan goes by the program.

use dicerace_core::play::Generator;
use dicerace_core::rules::{ActionId, Game, Move, Next, Position, State};
use rustc_hash::FxHashSet;

use crate::coverage::{Coverage, is_home};
use crate::positions::{self, Thrown, fixed_total};
use crate::reading::{StoryBuilder, Told};

const UNSEEN_CASE: f64 = 10_000.0;
const UNSEEN_LANDING: f64 = 20.0;
const UNSEEN_MOVE: f64 = 1.0;
const WANTED_THROW: f64 = 1.0;
/// What a win costs, since the program must then be started again.
const RESTART: f64 = 40.0;
const BREAKDOWN: f64 = 2000.0;
const DISCOUNT: f64 = 0.97;
/// Each sweep runs down the board, and so looks ahead by one more move backwards.
const SWEEPS: usize = 5;
/// One choice in this many is made at random, in case the program is unlike what the plan assumes.
const RANDOM_CHOICE: u64 = 25;
/// The same, in a program that repeats its throws, where they lead to new squares only by new choices.
const RANDOM_CHOICE_IF_REPEATING: u64 = 8;
/// Of the throws that such a program repeats, only the first so many are used to reach new squares.
const THROWS_STEERED: usize = 100;
/// A move that does not win may leave only throws that do, so a way is sought through a few throws, in a few moves.
const THROWS_FORESEEN: usize = 3;
const MOVES_FORESEEN: u32 = 6;
/// A case is sought until it has been seen this often, so that a fault in it shows in more than one game.
const TIMES_A_CASE: u8 = 2;

/// One run's game as far as it has been told, which is enough to steer by.
pub(super) struct Tracker {
    /// `None` while the token is off the board.
    pub position: Option<Position>,
    /// The events of the story that have been taken in.
    events: usize,
    throws: Vec<i64>,
    last_choice: Option<(State, ActionId)>,
}

impl Tracker {
    pub fn new(game: &Game, seats: usize) -> Self {
        Self { position: Some(positions::opening(game, seats)), events: 0, throws: Vec::new(), last_choice: None }
    }
}

pub(super) struct Steering<'s> {
    coverage: &'s Coverage<'s>,
    /// For each cell of the move table that has been tried, where it led.
    ends: Vec<Option<Next>>,
    /// By case and then action.
    cases_seen: Vec<u8>,
    landings_seen: FxHashSet<i64>,
    /// By state.
    policy: Vec<Option<ActionId>>,
    /// Where the program has crashed or hung.
    hazards: Vec<(State, ActionId)>,
    choices_until_plan: usize,
    stepped_from: FxHashSet<State>,
    random: Generator,
    /// The throws of the longest run so far, which a program with a fixed seed will make again.
    longest_throws: Vec<i64>,
    /// For each action, whether the test of its dice wants more throws.
    pub wants_throws: Vec<bool>,
    pub is_repeating: bool,
}

impl<'s> Steering<'s> {
    pub fn new(coverage: &'s Coverage<'s>) -> Self {
        let game = coverage.game;
        let (landings_seen, hazards, stepped_from, longest_throws) = Default::default();
        Self {
            coverage,
            ends: vec![None; game.table().len()],
            cases_seen: vec![0; coverage.cases.len() * game.actions().len()],
            landings_seen,
            policy: vec![None; game.state_count()],
            hazards,
            choices_until_plan: 0,
            stepped_from,
            random: Generator::new(0),
            longest_throws,
            wants_throws: vec![true; game.actions().len()],
            is_repeating: false,
        }
    }

    /// Takes in the moves that a run has told since it was last asked.
    pub fn follow(&mut self, tracker: &mut Tracker, builder: &StoryBuilder<'_>, seats: usize) {
        let (game, events) = (self.coverage.game, &builder.story.events);
        let mut last = None;
        for event in &events[std::mem::replace(&mut tracker.events, events.len())..] {
            if matches!(event.told, Told::Won(_)) {
                tracker.position = Some(positions::opening(game, seats));
            }
            let Told::Move(told) = &event.told else { continue };
            let is_thrown = told.thrown.action.is_none_or(|id| fixed_total(game, id).is_none());
            tracker.throws.extend(told.thrown.total.filter(|_| is_thrown));
            let Some(position) = &mut tracker.position else { continue };
            let mut moves = positions::moves(game, position, &told.thrown);
            moves.sort_by_key(|moved| Some(moved.to().number()) != told.last_square());
            if let Some(moved) = moves.into_iter().next() {
                position.advance(game, Some(moved.outcome()));
                positions::pass_misses(game, position);
                last = Some(self.visit(moved));
            }
        }
        let has_ended = events.last().is_some_and(|last| matches!(last.told, Told::Won(_) | Told::Quit));
        let Some(square) = builder.next_square(seats).filter(|_| !has_ended) else { return };
        let position = tracker.position.get_or_insert_with(|| positions::opening(game, seats));
        let is_on_board = positions::put(game, position, position.mover, square) && !is_home(game, square);
        if let Some(cell) = last.flatten().filter(|_| seats == 1 && is_on_board) {
            self.ends[cell] = Some(Next::State(position[position.mover].state));
        }
        tracker.position.take_if(|_| !is_on_board);
    }

    /// Notes that a move has been tried, and gives its cell.
    fn visit(&mut self, moved: Move) -> Option<usize> {
        let cell = self.coverage.cell_of(&moved)?;
        let case = self.case(cell, moved.action());
        self.cases_seen[case] = self.cases_seen[case].saturating_add(1);
        self.landings_seen.insert(moved.from().number().saturating_add(moved.throw().total()));
        self.ends[cell] = Some(self.coverage.game.table().outcome(cell).next);
        Some(cell)
    }

    /// Programs often have a branch for each action, so a case is sought with each.
    fn case(&self, cell: usize, action: ActionId) -> usize {
        self.coverage.case_of_cell[cell] as usize * self.coverage.game.actions().len() + action.index()
    }

    /// Notes how a run ended.
    pub fn close(&mut self, tracker: Tracker, has_broken_down: bool) {
        if let Some(hazard) = tracker.last_choice.filter(|_| has_broken_down) {
            self.hazards.push(hazard);
            self.choices_until_plan = 0;
        }
        if tracker.throws.len() > self.longest_throws.len() || !self.longest_throws.starts_with(&tracker.throws) {
            self.longest_throws = tracker.throws;
        }
    }

    /// The next action. `wanted` is taken wherever the rules offer it.
    pub fn choose(&mut self, tracker: &mut Tracker, wanted: Option<ActionId>) -> ActionId {
        let game = self.coverage.game;
        let Some(position) = &tracker.position else {
            return ActionId::new(self.random.below(game.actions().len() as u64) as usize);
        };
        let state = position.state_of(game, position.mover);
        let mut open: Vec<ActionId> =
            game.action_ids().filter(|&action| game.offer_of(state, action).is_some()).collect();
        if open.is_empty() {
            open.extend(game.action_ids());
        }
        let odds = if self.is_repeating { RANDOM_CHOICE_IF_REPEATING } else { RANDOM_CHOICE };
        let planned = wanted.or_else(|| (self.random.below(odds) > 0).then(|| self.planned(state)).flatten());
        let mut action = planned
            .filter(|action| open.contains(action))
            .unwrap_or_else(|| open[self.random.below(open.len() as u64) as usize]);
        // The throws are an earlier game's, and new ones lie only beyond its end. So this game must not be won.
        if self.is_repeating && self.wants_throws.contains(&true) {
            let foretold = self.longest_throws.strip_prefix(&tracker.throws[..]).unwrap_or_default();
            // Every game goes through them again, so a long stretch is thrown through, with few steps between.
            let is_hurrying = tracker.throws.len() > THROWS_STEERED && !foretold.is_empty();
            let throwing = open.iter().copied().filter(|&action| is_hurrying && fixed_total(game, action).is_none());
            let is_safe = |&action: &ActionId| {
                can_play_on(game, position, action, &foretold[..foretold.len().min(THROWS_FORESEEN)], MOVES_FORESEEN)
            };
            action = throwing.chain([action]).chain(open.iter().copied()).find(is_safe).unwrap_or(action);
        }
        tracker.last_choice = Some((state, action));
        action
    }

    fn planned(&mut self, state: State) -> Option<ActionId> {
        let game = self.coverage.game;
        if self.choices_until_plan == 0 {
            self.plan();
            self.stepped_from.clear();
            // Planning then takes about the same share of the time on a board of any size.
            self.choices_until_plan = 10 + game.table().len() / 40;
        }
        self.choices_until_plan -= 1;
        let action = self.policy[state.index()]?;
        if fixed_total(game, action).is_some() && !self.stepped_from.insert(state) {
            // A step taken twice under one plan is a loop, for a reward that is gone.
            self.choices_until_plan /= 4;
        }
        Some(action)
    }

    fn plan(&mut self) {
        let game = self.coverage.game;
        let (states, start) = (game.state_count(), positions::opening(game, 1).tokens[0].state);
        let choices: Vec<Vec<ActionEstimate>> = game.states().map(|state| self.choices(state)).collect();
        // Old values would keep a loop of steps attractive long after its rewards had been collected.
        let mut values = vec![0.0; states];
        for _ in 0..SWEEPS {
            for state in (0..states).rev() {
                let value_of =
                    |next: Next| next.state().map_or(values[start.index()] - RESTART, |next| values[next.index()]);
                let ahead = |choice: &ActionEstimate| {
                    choice.ends.iter().map(|&(chance, next)| chance * value_of(next)).sum::<f64>()
                };
                let valued =
                    choices[state].iter().rev().map(|choice| (choice.reward + DISCOUNT * ahead(choice), choice.action));
                if let Some((value, action)) = valued.max_by(|a, b| a.0.total_cmp(&b.0)) {
                    (values[state], self.policy[state]) = (value, Some(action));
                }
            }
        }
    }

    fn choices(&self, state: State) -> Vec<ActionEstimate> {
        let game = self.coverage.game;
        let choice = |action: ActionId| {
            let (offer, whole) = (game.offer_of(state, action)?, game.action(action).total_weight() as f64);
            let is_wanted = self.wants_throws[action.index()] && fixed_total(game, action).is_none();
            let mut choice =
                ActionEstimate { action, reward: if is_wanted { WANTED_THROW } else { 0.0 }, ends: Vec::new() };
            for (cell, throw) in offer.cells().zip(game.action(action).throws()) {
                let (chance, landing) =
                    (throw.weight() as f64 / whole, game.square_of(state).number().saturating_add(throw.total()));
                choice.reward += chance
                    * match self.ends[cell] {
                        _ if self.cases_seen[self.case(cell, action)] < TIMES_A_CASE => UNSEEN_CASE,
                        Some(_) => 0.0,
                        None if !self.landings_seen.contains(&landing) => UNSEEN_LANDING,
                        None => UNSEEN_MOVE,
                    };
                choice.ends.push((chance, self.ends[cell].unwrap_or(game.table().outcome(cell).next)));
            }
            choice.reward -= if self.hazards.contains(&(state, action)) { BREAKDOWN } else { 0.0 };
            Some(choice)
        };
        game.action_ids().filter_map(choice).collect()
    }
}

/// One action from one state, as the plan sees it.
struct ActionEstimate {
    action: ActionId,
    reward: f64,
    /// With their chances.
    ends: Vec<(f64, Next)>,
}

/// Whether these `throws` can all be made within so many `moves`, beginning with this action, without winning.
fn can_play_on(game: &Game, position: &Position, action: ActionId, throws: &[i64], moves: u32) -> bool {
    let (total, later) = match (fixed_total(game, action), throws) {
        (Some(total), _) => (total, throws),
        (None, [total, later @ ..]) => (*total, later),
        (None, []) => return true,
    };
    let thrown = Thrown { action: Some(action), total: Some(total), ..Thrown::default() };
    positions::moves(game, position, &thrown).iter().all(|moved| {
        let mut next = position.clone();
        next.advance(game, Some(moved.outcome()));
        let is_open = |action| game.offer_of(next.state_of(game, next.mover), action).is_some();
        let plays_on = |action| is_open(action) && can_play_on(game, &next, action, later, moves - 1);
        !moved.won() && (later.is_empty() || (moves > 1 && game.action_ids().any(plays_on)))
    })
}

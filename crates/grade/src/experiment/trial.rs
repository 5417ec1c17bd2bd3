//! Putting a theory to the test: each game is the one that tells it from the most alternatives, until none is left.

use std::hash::BuildHasher;

use dicerace_core::play::Generator;
use dicerace_core::rules::{ActionId, Next, Seat, Square};
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::baseline::Baseline;
use super::controller::Controller;
use super::hints::{new_scope, patched, worth};
use super::planner::{Planner, Script, Style};
use super::search::{FAULT, TheorySearch};
use super::theory::{Followed, PatchEffect, PatchScope, Prediction, Theory, TheoryStep};
use super::trace::RunTrace;
use crate::report::Ungraded;

/// A theory must predict so many games in a row, all planned after its last change.
const FRESH_GAMES: usize = 4;
/// Games are added for the sake of single moves, and then of landings, only up to these numbers.
const GAMES_FOR_MOVES: usize = 16;
const GAMES_FOR_LANDINGS: usize = 24;
const MIN_LANDINGS: usize = 15;
const MAX_GAMES: usize = 250;
/// The search is given up after so many games in a row that leave some run unexplained.
const MAX_UNEXPLAINED: usize = 40;
/// Each game is the best of so many plans, and twice that many must fail before the alternatives are given up.
const PLANS: usize = 8;

pub(super) struct TheoryTrial {
    pub search: TheorySearch,
    pub planner: Planner,
    /// The theories near it that no run has told from it, and the moves on which each differs, where that is known.
    alternatives: Option<Vec<(Theory, Option<PatchScope>)>>,
    /// The moves and landings that predicted games have tested.
    tested: FxHashSet<u64>,
    random: Generator,
    pub games: usize,
    pub predicted: usize,
    /// The games that it has predicted since it last failed, and those since it last explained every run.
    streak: usize,
    unexplained: usize,
}

impl TheoryTrial {
    pub fn new(search: TheorySearch, theory: Theory) -> Self {
        let (planner, random) = (Planner::new(search.repair(&theory)), Generator::new(2));
        let (alternatives, tested) = Default::default();
        Self { search, planner, alternatives, tested, random, games: 0, predicted: 0, streak: 0, unexplained: 0 }
    }

    pub fn theory(&self) -> &Theory {
        &self.planner.theory
    }

    pub fn is_confirmed(&self) -> bool {
        self.streak >= FRESH_GAMES && self.search.allows(self.theory())
    }

    /// Whether most of each action's moves need no patch. Otherwise its key may well be another's.
    pub fn has_right_keys(&self) -> bool {
        let followed = self.search.traces.iter().map(|trace| self.theory().follow(trace));
        let steps =
            followed.filter(|followed| followed.prediction == Prediction::Right).flat_map(|followed| followed.steps);
        let moves: FxHashSet<_> =
            steps.map(|step| (step.moved.action(), step.effect.is_some(), keys(&step)[1])).collect();
        let count =
            |action: ActionId, is_patched| moves.iter().filter(|own| (own.0, own.1) == (action, is_patched)).count();
        self.theory().game().action_ids().all(|action| count(action, false) > 2 * count(action, true))
    }

    /// Whether its games have tested so few of the teacher's landings that almost any rules would predict them.
    pub fn is_narrow(&self) -> bool {
        let (steps, game) = (self.planner.steps(), self.theory().game());
        let tested = steps.iter().filter(|step| self.tested.contains(&keys(step)[0])).map(|step| step.moved.landed());
        tested.collect::<FxHashSet<Square>>().len() < (game.board().size() as usize / 3).min(MIN_LANDINGS)
    }

    /// Plays games until there is nothing more to learn.
    pub fn run(&mut self, controller: &mut Controller<'_, '_>) -> Result<(), Ungraded> {
        while self.games < MAX_GAMES && !self.is_hopeless() && !controller.runner.is_out_of_time() {
            let is_needed = self.streak < FRESH_GAMES.max(2 * self.theory().seats.min(4)) || self.unexplained > 0;
            match self.next_game(is_needed, controller.runner.plan.seeks_every_move) {
                Some(script) => _ = self.play(controller, &script)?,
                // A theory in which no game can be won is no use for finding a better one.
                None if is_needed && !self.theory().patches.is_empty() => {
                    (self.planner, self.alternatives) = (Planner::new(self.search.bare(self.theory())), None);
                    self.unexplained += 1;
                }
                None if self.simplify() => {}
                None => break,
            }
        }
        // A round that is played out ends on the same draw as one whose dice are all thrown first. Only its moves tell.
        let finishes =
            |other: &Theory| other.game().board().finishes_round() && !self.theory().game().board().finishes_round();
        let mut others = self.search.faults(self.theory()).into_iter().filter(finishes);
        if let Some(other) =
            others.find(|other| self.predicts_as_much(other) && self.search.fit(other) > self.search.fit(self.theory()))
        {
            self.planner = Planner::new(other);
        }
        Ok(())
    }

    fn is_hopeless(&self) -> bool {
        self.unexplained >= MAX_UNEXPLAINED || (self.games >= MAX_UNEXPLAINED / 3 && self.predicted == 0)
    }

    /// Plays one game, and mends the theory if that is not predicted.
    pub fn play(&mut self, controller: &mut Controller<'_, '_>, script: &Script) -> Result<bool, Ungraded> {
        let mut cues = script.cues.clone();
        if self.theory().restarts {
            let second = self.planner.plan(Style::DIRECT, &|_| false, &mut self.random);
            cues.extend(second.unwrap_or_default().cues);
        }
        let finished = controller.play_script(&cues, self.theory().dice_sites, self.theory().restarts)?;
        self.games += 1;
        if controller.runner.is_out_of_time() {
            return Ok(false);
        }
        let is_predicted = self.theory().predicts(&finished.trace);
        if is_predicted {
            self.predicted += 1;
            self.take_in(&finished.trace);
        }
        if is_predicted || !finished.is_invalid {
            self.search.add(finished.trace);
        }
        self.streak = if is_predicted { self.streak + 1 } else { 0 };
        if !is_predicted || (self.unexplained > 0 && self.streak.is_multiple_of(FRESH_GAMES)) {
            self.adopt(self.search.repair(self.theory()));
        }
        let explains_last = self.search.traces.last().is_some_and(|last| self.theory().predicts(last));
        self.unexplained = match (self.search.allows(self.theory()), is_predicted, explains_last) {
            (true, true, _) | (true, _, true) => 0,
            // It has just been mended, so the search is getting somewhere.
            (false, false, true) => self.unexplained.saturating_sub(1).max(1),
            _ => self.unexplained + 1,
        };
        Ok(is_predicted)
    }

    fn adopt(&mut self, theory: Theory) {
        if self.search.fit(&theory) != self.search.fit(self.theory()) {
            (self.planner, self.alternatives, self.streak) = (Planner::new(theory), None, 0);
            self.tested = self.search.traces.iter().flat_map(|trace| tested_by(self.theory(), trace)).collect();
        }
    }

    /// Drops a fault that no run needs, or takes other faults that explain the runs more simply.
    fn simplify(&mut self) -> bool {
        let (search, theory) = (&self.search, self.theory());
        let afresh = theory.has_faults().then(|| search.descend(search.bare(theory)));
        let afresh = afresh
            .filter(|afresh| search.fit(afresh) > search.fit(theory) && search.cost(afresh) < search.cost(theory));
        let mut simpler = search.simpler(theory).into_iter().chain(afresh);
        let simpler = simpler.find(|simpler| self.predicts_as_much(simpler) && search.allows(simpler));
        simpler
            .map(|simpler| (self.planner, self.alternatives, self.streak) = (Planner::new(simpler), None, 0))
            .is_some()
    }

    fn take_in(&mut self, trace: &RunTrace) {
        self.tested.extend(tested_by(&self.planner.theory, trace));
        let Some(alternatives) = &mut self.alternatives else { return };
        // A wrong move may have been undone by a later one, and then only its printed square tells of it.
        alternatives.extend(hinted(&self.planner.theory, trace));
        let baseline = Baseline::new(&self.planner.theory, trace);
        alternatives.retain(|(other, _)| baseline.is_predicted_by(other));
    }

    /// Whether a theory predicts all that ours does.
    fn predicts_as_much(&self, other: &Theory) -> bool {
        self.search.traces.iter().rev().all(|trace| other.predicts(trace) || !self.theory().predicts(trace))
    }

    fn list_alternatives(&self) -> Vec<(Theory, Option<PatchScope>)> {
        let (theory, board, mut seen) = (self.theory(), self.theory().game().board(), FxHashSet::default());
        let mut alternatives: Vec<_> = self.search.faults(theory).into_iter().map(|other| (other, None)).collect();
        for step in self.planner.steps() {
            let (scope, [to, landed]) =
                (PatchScope::of(&step.moved)[1], [step.to, step.moved.landed()].map(Square::number));
            let others =
                if to == landed && step.effect.is_none() { vec![to + 1, to - 1] } else { vec![landed, to + 1, to - 1] };
            let squares =
                others.into_iter().map(Square::new).filter(|&square| board.can_move_from(square) && square != step.to);
            let may_end = to + 2 >= board.goal().number() && !step.moved.won();
            let effects = squares.map(PatchEffect::EndsOn).chain(may_end.then_some(PatchEffect::EndsGame));
            let new = effects.filter(|&effect| seen.insert((scope, effect)));
            alternatives.extend(new.map(|effect| (theory.with_patch(scope, effect), Some(scope))));
        }
        alternatives.extend(self.search.traces.iter().flat_map(|trace| hinted(theory, trace)));
        let mut predicted = self.search.baselines(theory);
        predicted.retain(|run| run.is_predicted);
        alternatives.retain(|(other, _)| predicted.iter().rev().all(|run| run.is_predicted_by(other)));
        alternatives
    }

    /// The game that would show the most. There is none if none would show anything, unless one `is_needed`.
    fn next_game(&mut self, is_needed: bool, seeks_every_move: bool) -> Option<Script> {
        // Until a theory has predicted something, its games are short, so that each has few faults in it.
        let is_unproven = self.streak < 2 || self.unexplained > 0;
        if self.alternatives.is_none() && !is_unproven {
            self.alternatives = Some(self.list_alternatives());
        }
        let (theory, alternatives) = (&self.planner.theory, self.alternatives.as_deref().unwrap_or_default());
        let mut scopes: FxHashSet<PatchScope> = alternatives.iter().filter_map(|(_, scope)| *scope).collect();
        scopes.extend(theory.patches.keys().filter(|_| is_unproven));
        // The moves of the games that went wrong are tried again, a few at a time.
        let failed = is_unproven.then(|| self.search.unexplained(theory)).into_iter().flatten().take(2);
        let failed = failed.flat_map(|trace| theory.follow(trace).steps).flat_map(|step| keys(&step));
        let suspects: FxHashSet<u64> = failed.filter(|key| !self.tested.contains(key)).collect();
        let hinted =
            if is_unproven && self.games.is_multiple_of(2) { self.search.suspects(theory) } else { Vec::new() };
        let is_contested = |step: &TheoryStep| PatchScope::of(&step.moved).iter().any(|scope| scopes.contains(scope));
        let wants_landings = self.streak < GAMES_FOR_LANDINGS;
        let wants_moves = self.streak < GAMES_FOR_MOVES && seeks_every_move;
        let is_untested =
            |step: &TheoryStep, kinds: usize| keys(step)[..kinds].iter().any(|key| !self.tested.contains(key));
        let mut best: Option<((usize, usize), Script)> = None;
        for attempt in 0..if is_unproven { 2 } else { 2 * PLANS } {
            if attempt >= PLANS && best.as_ref().is_some_and(|(gain, _)| *gain > (0, 0)) {
                break;
            }
            let subjects = theory.controlled_seats();
            let subject = subjects[if attempt < PLANS { self.games } else { attempt } % subjects.len()];
            let visits = 1 << self.random.below(if is_unproven { 2 } else { 9 });
            let meets = !is_unproven && self.random.below(3) == 0;
            let is_plain = self.random.below(3) > 0 && is_unproven;
            let style = Style { subject, visits, meets, is_plain, ..Style::DIRECT };
            // One move in some is wanted for no reason, so that the ways there and back vary.
            let (salt, kinds) = (self.random.bits(), if wants_moves && attempt % 2 == 0 { 2 } else { 1 });
            let is_picked = |step: &TheoryStep, share: u64| Generator::new(keys(step)[1] ^ salt).below(share) == 0;
            let is_wanted = |step: &TheoryStep| match is_unproven {
                true if !hinted.is_empty() => {
                    PatchScope::of(&step.moved).contains(&hinted[self.unexplained / 2 % hinted.len()])
                }
                true if !suspects.is_empty() && self.games % 4 != 3 => {
                    keys(step).iter().any(|key| suspects.contains(key)) && is_picked(step, 2)
                }
                true => is_picked(step, 24) || (is_contested(step) && is_picked(step, 3)),
                false if theory.variant.heeds_rivals && attempt % 2 == 1 => {
                    step.moved.rules().next().is_some() || theory.game().action(step.moved.action()).dice.is_fixed()
                }
                false => is_contested(step) || is_untested(step, kinds) || (attempt % 4 == 3 && is_picked(step, 8)),
            };
            let Some(script) = self.planner.plan(style, &is_wanted, &mut Generator::new(salt)) else { continue };
            let trace = script.imagined();
            let baseline = Baseline::new(theory, &trace);
            let refuted = alternatives.iter().filter(|(other, _)| !baseline.is_predicted_by(other)).count();
            let new = |kind: usize| {
                let keys = observed(&script.steps).map(|step| keys(step)[kind]);
                FxHashSet::from_iter(keys.filter(|key| !self.tested.contains(key))).len()
            };
            let gain = (refuted + if wants_landings { new(0) } else { 0 }, if wants_moves { new(1) } else { 0 });
            if baseline.is_predicted && best.as_ref().is_none_or(|(most, _)| gain > *most) {
                best = Some((gain, script));
            }
        }
        best.filter(|(gain, _)| is_needed || *gain > (0, 0)).map(|(_, script)| script)
    }
}

/// The moves that decide when a game ends: those of its winners, and any that ends a token's race.
pub(super) fn observed(steps: &[TheoryStep]) -> impl Iterator<Item = &TheoryStep> {
    let is_final = |step: &&TheoryStep| step.outcome.next == Next::WON || step.effect == Some(PatchEffect::BreaksDown);
    let seats: Vec<Seat> = steps.iter().filter(is_final).map(|step| step.seat).collect();
    steps.iter().filter(move |step| seats.contains(&step.seat) || step.outcome.next == Next::OUT)
}

/// The same for moves that land and end alike, and then for those that are alike altogether.
fn keys(step: &TheoryStep) -> [u64; 2] {
    let moved = &step.moved;
    let landing =
        (moved.action(), moved.landed(), moved.to(), moved.steps().len(), moved.inputs(), moved.outcome().again);
    let whole = (moved.state(), moved.action(), moved.throw(), moved.inputs());
    [FxBuildHasher.hash_one(landing), FxBuildHasher.hash_one(whole)]
}

fn tested_by(theory: &Theory, trace: &RunTrace) -> Vec<u64> {
    let Followed { prediction, steps, first_game } = theory.follow(trace);
    observed(&steps[..first_game]).filter(|_| prediction == Prediction::Right).flat_map(keys).collect()
}

/// The patches that would agree better with what a run printed.
fn hinted(theory: &Theory, trace: &RunTrace) -> Vec<(Theory, Option<PatchScope>)> {
    let own = worth(theory, trace);
    let better = patched(theory, trace, false).into_iter().filter(|other| worth(other, trace) > own + FAULT / 3);
    better.map(|other| (other.clone(), new_scope(theory, &other))).collect()
}

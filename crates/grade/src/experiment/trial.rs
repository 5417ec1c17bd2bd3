//! Putting a theory to the test: each game is the one that tells it from the most rivals, until none is left.

use std::hash::BuildHasher;

use dicerace_core::play::Generator;
use dicerace_core::rules::{ActionId, Next, Seat, Square};
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::dealer::Dealer;
use super::hints::{new_spot, patched, with_patch, worth};
use super::planner::{Planner, Script, Style};
use super::search::{FAULT, Search};
use super::tape::Tape;
use super::theory::{Effect, Followed, Spot, Step, Theory, Verdict};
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
/// Each game is the best of so many plans, and twice that many must fail before the rivals are left be.
const PLANS: usize = 8;

pub(super) struct Trial {
    pub search: Search,
    pub planner: Planner,
    /// The theories near it that no run has told from it, and the moves on which each differs, where that is known.
    rivals: Option<Vec<(Theory, Option<Spot>)>>,
    /// The moves and landings that predicted games have tested.
    tested: FxHashSet<u64>,
    random: Generator,
    pub games: usize,
    pub predicted: usize,
    /// The games that it has predicted since it last failed, and those since it last explained every run.
    pub streak: usize,
    unexplained: usize,
}

impl Trial {
    pub fn new(search: Search, theory: Theory) -> Self {
        let (planner, tested) = (Planner::new(search.repair(&theory)), FxHashSet::default());
        Self {
            search,
            planner,
            rivals: None,
            tested,
            random: Generator::new(2),
            games: 0,
            predicted: 0,
            streak: 0,
            unexplained: 0,
        }
    }

    pub fn theory(&self) -> &Theory {
        &self.planner.theory
    }

    pub fn is_confirmed(&self) -> bool {
        self.streak >= FRESH_GAMES && self.search.allows(self.theory())
    }

    /// Whether most of each action's moves need no patch. If they do, its key may well be another's.
    pub fn has_right_keys(&self) -> bool {
        let followed = self
            .search
            .tapes
            .iter()
            .map(|tape| self.theory().follow(tape))
            .filter(|followed| followed.verdict == Verdict::Predicted);
        let moves: FxHashSet<_> = followed
            .flat_map(|followed| followed.steps)
            .map(|step| (step.moved.action(), keys(&step)[1], step.effect.is_some()))
            .collect();
        let count = |action: ActionId, is_patched: bool| {
            moves.iter().filter(|(own, _, patched)| (*own, *patched) == (action, is_patched)).count()
        };
        self.theory().game().action_ids().all(|action| count(action, false) > 2 * count(action, true))
    }

    /// Whether its games have tested so few of the teacher's landings that almost any rules would predict them.
    pub fn is_narrow(&self) -> bool {
        let (steps, game) = (self.planner.steps(), self.theory().game());
        let tested = steps.iter().filter(|step| self.tested.contains(&keys(step)[0])).map(|step| step.moved.landed());
        tested.collect::<FxHashSet<Square>>().len() < (game.board().size() as usize / 3).min(MIN_LANDINGS)
    }

    /// Plays games until there is nothing more to learn.
    pub fn run(&mut self, dealer: &mut Dealer<'_, '_>) -> Result<(), Ungraded> {
        while self.games < MAX_GAMES && !self.is_hopeless() && !dealer.runner.is_out_of_time() {
            let is_needed = self.streak < FRESH_GAMES.max(2 * self.theory().seats.min(4)) || self.unexplained > 0;
            match self.next_game(is_needed, dealer.runner.plan.seeks_every_move) {
                Some(script) => _ = self.play(dealer, &script)?,
                // A theory in which no game can be won is no use for finding a better one.
                None if is_needed && !self.theory().patches.is_empty() => {
                    (self.planner, self.rivals) = (Planner::new(self.search.bare(self.theory())), None);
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
            others.find(|other| self.is_rival(other) && self.search.fit(other) > self.search.fit(self.theory()))
        {
            self.planner = Planner::new(other);
        }
        Ok(())
    }

    fn is_hopeless(&self) -> bool {
        self.unexplained >= MAX_UNEXPLAINED || (self.games >= MAX_UNEXPLAINED / 3 && self.predicted == 0)
    }

    /// Plays one game, and mends the theory if that is not predicted.
    pub fn play(&mut self, dealer: &mut Dealer<'_, '_>, script: &Script) -> Result<bool, Ungraded> {
        let mut cues = script.cues.clone();
        if self.theory().restarts {
            let style = Style::DIRECT;
            cues.extend(self.planner.plan(style, &|_| false, &mut self.random).into_iter().flat_map(|next| next.cues));
        }
        let dealt = dealer.deal(&cues, self.theory().dice_sites, self.theory().restarts)?;
        self.games += 1;
        if dealer.runner.is_out_of_time() {
            return Ok(false);
        }
        let is_predicted = self.theory().follow(&dealt.tape).verdict == Verdict::Predicted;
        if is_predicted {
            self.predicted += 1;
            self.take_in(&dealt.tape);
        }
        if is_predicted || !dealt.is_spoilt {
            self.search.add(dealt.tape);
        }
        self.streak = if is_predicted { self.streak + 1 } else { 0 };
        if !is_predicted || (self.unexplained > 0 && self.streak.is_multiple_of(FRESH_GAMES)) {
            self.adopt(self.search.repair(self.theory()));
        }
        self.unexplained = match (self.search.allows(self.theory()), is_predicted, self.explains_last()) {
            (true, true, _) | (true, _, true) => 0,
            // It has just been mended, so the search is getting somewhere.
            (false, false, true) => self.unexplained.saturating_sub(1).max(1),
            _ => self.unexplained + 1,
        };
        Ok(is_predicted)
    }

    fn explains_last(&self) -> bool {
        self.search.tapes.last().is_some_and(|last| self.theory().follow(last).verdict == Verdict::Predicted)
    }

    fn adopt(&mut self, theory: Theory) {
        if self.search.fit(&theory) != self.search.fit(self.theory()) {
            (self.planner, self.rivals, self.streak) = (Planner::new(theory), None, 0);
            self.tested = self.search.tapes.iter().flat_map(|tape| tested_by(self.theory(), tape)).collect();
        }
    }

    /// Drops a fault that no run needs, or takes other faults that explain the runs more simply.
    fn simplify(&mut self) -> bool {
        let (search, theory) = (&self.search, self.theory());
        let afresh = theory.has_faults().then(|| search.descend(search.bare(theory)));
        let afresh = afresh
            .filter(|afresh| search.fit(afresh) > search.fit(theory) && search.cost(afresh) < search.cost(theory));
        let mut simpler = search.simpler(theory).into_iter().chain(afresh);
        let simpler = simpler.find(|simpler| self.is_rival(simpler) && search.allows(simpler));
        simpler.map(|simpler| (self.planner, self.rivals, self.streak) = (Planner::new(simpler), None, 0)).is_some()
    }

    fn take_in(&mut self, tape: &Tape) {
        self.tested.extend(tested_by(&self.planner.theory, tape));
        let Some(rivals) = &mut self.rivals else { return };
        // A wrong move may have been undone by a later one, and then only its printed square tells of it.
        rivals.extend(hinted(&self.planner.theory, tape));
        rivals.retain(|(rival, _)| rival.follow(tape).verdict == Verdict::Predicted);
    }

    /// Whether a theory predicts all that ours does.
    fn is_rival(&self, other: &Theory) -> bool {
        let predicts = |theory: &Theory, tape| theory.follow(tape).verdict == Verdict::Predicted;
        self.search.tapes.iter().rev().all(|tape| predicts(other, tape) || !predicts(self.theory(), tape))
    }

    fn list_rivals(&self) -> Vec<(Theory, Option<Spot>)> {
        let (theory, board, mut seen) = (self.theory(), self.theory().game().board(), FxHashSet::default());
        let mut rivals: Vec<_> = self.search.faults(theory).into_iter().map(|rival| (rival, None)).collect();
        for step in self.planner.steps() {
            let (spot, [to, landed]) = (Spot::of(&step.moved)[1], [step.to, step.moved.landed()].map(Square::number));
            let others =
                if to == landed && step.effect.is_none() { vec![to + 1, to - 1] } else { vec![landed, to + 1, to - 1] };
            let squares =
                others.into_iter().map(Square::new).filter(|&square| board.can_move_from(square) && square != step.to);
            let effects = squares
                .map(Effect::EndsOn)
                .chain((to + 2 >= board.goal().number() && !step.moved.won()).then_some(Effect::EndsGame));
            rivals.extend(
                effects
                    .filter(|&effect| seen.insert((spot, effect)))
                    .map(|effect| (with_patch(theory, spot, effect), Some(spot))),
            );
        }
        rivals.extend(self.search.tapes.iter().flat_map(|tape| hinted(theory, tape)));
        rivals.retain(|(rival, _)| self.is_rival(rival));
        rivals
    }

    /// The game that would show the most. There is none if none would show anything, unless one `is_needed`.
    fn next_game(&mut self, is_needed: bool, seeks_every_move: bool) -> Option<Script> {
        // Until a theory has predicted something, its games are short, so that each has few faults in it.
        let is_young = self.streak < 2 || self.unexplained > 0;
        if self.rivals.is_none() && !is_young {
            self.rivals = Some(self.list_rivals());
        }
        let (theory, rivals) = (&self.planner.theory, self.rivals.as_deref().unwrap_or_default());
        let spots: FxHashSet<Spot> = rivals
            .iter()
            .filter_map(|(_, spot)| *spot)
            .chain(theory.patches.keys().copied().filter(|_| is_young))
            .collect();
        // The moves of the games that went wrong are tried again, a few at a time.
        let failed = self.search.unexplained(theory).into_iter().take(if is_young { 2 } else { 0 });
        let suspects: FxHashSet<u64> = failed
            .flat_map(|tape| theory.follow(tape).steps)
            .flat_map(|step| keys(&step))
            .filter(|key| !self.tested.contains(key))
            .collect();
        let hinted = if is_young && self.games.is_multiple_of(2) { self.search.suspects(theory) } else { Vec::new() };
        let is_contested = |step: &Step| Spot::of(&step.moved).iter().any(|spot| spots.contains(spot));
        let wants_landings = self.streak < GAMES_FOR_LANDINGS;
        let wants_moves = self.streak < GAMES_FOR_MOVES && seeks_every_move;
        let is_untested = |step: &Step, kinds: usize| keys(step)[..kinds].iter().any(|key| !self.tested.contains(key));
        let mut best: Option<((usize, usize), Script)> = None;
        for attempt in 0..if is_young { 2 } else { 2 * PLANS } {
            if attempt >= PLANS && best.as_ref().is_some_and(|(gain, _)| *gain > (0, 0)) {
                break;
            }
            let heroes: Vec<Seat> =
                (0..theory.seats).map(Seat::new).filter(|&seat| theory.computer != Some(seat)).collect();
            let hero = heroes[if attempt < PLANS { self.games } else { attempt } % heroes.len()];
            let visits = 1 << self.random.below(if is_young { 2 } else { 9 });
            let style = Style {
                hero,
                visits,
                meets: !is_young && self.random.below(3) == 0,
                is_plain: self.random.below(3) > 0 && is_young,
                ..Style::DIRECT
            };
            // One move in some is wanted for no reason, so that the ways there and back vary.
            let (salt, kinds) = (self.random.bits(), if wants_moves && attempt % 2 == 0 { 2 } else { 1 });
            let is_picked = |step: &Step, share: u64| Generator::new(keys(step)[1] ^ salt).below(share) == 0;
            let is_wanted = |step: &Step| match is_young {
                true if !hinted.is_empty() => {
                    Spot::of(&step.moved).contains(&hinted[self.unexplained / 2 % hinted.len()])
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
            let tape = script.imagined();
            let refuted = rivals.iter().filter(|(rival, _)| rival.follow(&tape).verdict != Verdict::Predicted).count();
            let new = |kind: usize| {
                observed(&script.steps)
                    .map(|step| keys(step)[kind])
                    .filter(|key| !self.tested.contains(key))
                    .collect::<FxHashSet<_>>()
                    .len()
            };
            let gain = (refuted + if wants_landings { new(0) } else { 0 }, if wants_moves { new(1) } else { 0 });
            if theory.follow(&tape).verdict == Verdict::Predicted && best.as_ref().is_none_or(|(most, _)| gain > *most)
            {
                best = Some((gain, script));
            }
        }
        best.filter(|(gain, _)| is_needed || *gain > (0, 0)).map(|(_, script)| script)
    }
}

/// The moves that decide when a game ends: those of its winners, and any that ends a token's race.
pub(super) fn observed(steps: &[Step]) -> impl Iterator<Item = &Step> {
    let is_final = |step: &&Step| step.outcome.next == Next::WON || step.effect == Some(Effect::BreaksDown);
    let seats: Vec<Seat> = steps.iter().filter(is_final).map(|step| step.seat).collect();
    steps.iter().filter(move |step| seats.contains(&step.seat) || step.outcome.next == Next::OUT)
}

/// The same for moves that land and end alike, and then for those that are alike altogether.
fn keys(step: &Step) -> [u64; 2] {
    let moved = &step.moved;
    let landing =
        (moved.action(), moved.landed(), moved.to(), moved.steps().len(), moved.inputs(), moved.outcome().again);
    [
        FxBuildHasher.hash_one(landing),
        FxBuildHasher.hash_one((moved.state(), moved.action(), moved.throw(), moved.inputs())),
    ]
}

fn tested_by(theory: &Theory, tape: &Tape) -> Vec<u64> {
    let Followed { verdict, steps, first_game } = theory.follow(tape);
    observed(&steps[..first_game]).filter(|_| verdict == Verdict::Predicted).flat_map(keys).collect()
}

/// The patches that would agree better with what a run printed.
fn hinted(theory: &Theory, tape: &Tape) -> Vec<(Theory, Option<Spot>)> {
    let own = worth(theory, tape);
    let better = patched(theory, tape, false).into_iter().filter(|other| worth(other, tape) > own + FAULT / 3);
    better.map(|other| (other.clone(), new_spot(theory, &other))).collect()
}

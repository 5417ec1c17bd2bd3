//! Seeking the theory with the fewest faults that predicts the runs so far.

use std::cmp::{Ordering, Reverse};
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use dicerace_core::rules::{Dice, Game, RuleNeed, Seat, Square};

use super::baseline::Baseline;
use super::dice_models::{DiceModel, models};
use super::hints::{PREDICTED, measured, new_scope, patched, worth};
use super::theory::{
    DiceSites, Followed, Habit, PatchEffect, PatchScope, Prediction, Theory, ThrowSource, leaves_board,
};
use super::trace::{RunTrace, Site};
use super::variants::Variant;
use crate::talking::WORD;

/// What a fault costs a theory, and what anything else costs that is out of the ordinary.
pub(super) const FAULT: i64 = 150;
const ODDITY: i64 = 40;
/// Some patch predicts almost any one run, so a patch needs a second run or a hint as well.
const PATCH: i64 = PREDICTED + 10;
/// Of the theories that do best on one run, so many are tried on all.
const FINALISTS: usize = 25;
const MAX_READINGS: usize = 30_000;
const SUSPECTS: usize = 3;
const MAX_SEATS: usize = 6;
const MAX_PATCHES: usize = 150;

pub(super) struct TheorySearch {
    teachers: Rc<Variant>,
    /// The dice that each source should have.
    ruled: BTreeMap<ThrowSource, Dice>,
    /// The models to choose from, and the counts of the draws that they were listed for.
    models: BTreeMap<ThrowSource, Vec<Rc<DiceModel>>>,
    counts: BTreeSet<u32>,
    /// Whether the user types the throws, so that there is no model to choose.
    is_typed: bool,
    /// Those that draw during a game, the commonest first, and those that draw only before it.
    sites: Vec<Site>,
    opening_sites: Vec<Site>,
    pub traces: Vec<RunTrace>,
}

impl TheorySearch {
    /// With `typed`, the first action's throws are typed in that way.
    pub fn new(teachers: Rc<Variant>, typed: Option<&DiceModel>) -> Self {
        let ruled = sources(&teachers.game);
        let first = ruled.keys().next().zip(typed);
        let models = first.map(|(source, model)| (source.clone(), vec![Rc::new(model.clone())])).into_iter().collect();
        let (counts, sites, opening_sites, traces) = Default::default();
        Self { teachers, ruled, models, counts, is_typed: typed.is_some(), sites, opening_sites, traces }
    }

    pub fn add(&mut self, trace: RunTrace) {
        let known = self.counts.len();
        self.counts.extend(trace.draws().map(|site| site.count));
        if self.counts.len() > known && !self.is_typed {
            for (source, dice) in &self.ruled {
                let mut counts = self.counts.clone();
                // A rule's dice may not have been thrown yet, and a fraction can stand for any.
                counts.extend((!matches!(source, ThrowSource::Action(_))).then_some(WORD));
                self.models.insert(source.clone(), models(dice, &counts).into_iter().map(Rc::new).collect());
            }
        }
        self.traces.push(trace);
        let mut times: BTreeMap<u8, (usize, Site)> = BTreeMap::new();
        self.traces.iter().flat_map(RunTrace::draws).for_each(|site| times.entry(site.id).or_insert((0, site)).0 += 1);
        let mut ranked: Vec<(usize, Site)> = times.into_values().collect();
        ranked.sort_by_key(|(times, _)| Reverse(*times));
        let in_play = || self.traces.iter().flat_map(|trace| trace.draws().skip_while(|&site| site != ranked[0].1));
        (self.sites, self.opening_sites) =
            ranked.iter().map(|(_, site)| *site).partition(|&site| in_play().any(|own| own == site));
    }

    /// The best theory in which only the dice may be wrong. There is none if no draw can be a throw.
    pub fn first_theory(&self) -> Option<Theory> {
        let game = &self.teachers.game;
        let plainest =
            self.ruled.keys().map(|source| Some((source.clone(), self.models.get(source)?.first()?.clone())));
        let plain = Theory {
            dice_sites: DiceSites::default(),
            models: Rc::new(plainest.collect::<Option<_>>()?),
            seats: game.players(),
            first: 0,
            computer: None,
            restarts: false,
            variant: self.teachers.clone(),
            patches: BTreeMap::new(),
            habit: None,
        };
        let sited = self.likely_sites().into_iter().map(|dice_sites| Theory { dice_sites, ..plain.clone() });
        let mut theories: Vec<Theory> = sited.flat_map(starters).collect();
        for (source, models) in self.models.iter().filter(|(source, _)| matches!(source, ThrowSource::Action(_))) {
            let reduces_alike = |theory: &Theory, model: &DiceModel| {
                theory.models.range(..source.clone()).all(|(_, other)| is_alike(model, other))
            };
            let all = models.iter().flat_map(|model| {
                theories
                    .iter()
                    .filter(|theory| reduces_alike(theory, model))
                    .map(|theory| theory.with_model(source, model))
            });
            theories = all.take(MAX_READINGS).collect();
        }
        if theories.len() * MAX_SEATS < MAX_READINGS / 4 && game.seat_kinds() == 1 {
            theories = theories.into_iter().flat_map(|theory| self.seatings(theory)).collect();
        }
        let computers = (1..game.players()).filter(|_| game.has_choices()).map(|seat| Some(Seat::new(seat)));
        let computers = Vec::from_iter(computers.chain([None]).rev());
        let with_computers =
            |theory: Theory| computers.iter().map(move |&computer| Theory { computer, ..theory.clone() });
        theories = theories.into_iter().flat_map(with_computers).collect();
        // Hints may mislead, as where a program prints the draw that it looks up its move by.
        let is_right = |theory: &&Theory| {
            self.traces.len() > 2 && self.cost(theory) < FAULT && self.traces.iter().all(|trace| theory.predicts(trace))
        };
        let right = theories.iter().filter(is_right).cloned().collect();
        let best = |theories: Vec<Theory>| theories.into_iter().rev().max_by_key(|theory| self.fit(theory));
        best(right).or_else(|| best(theories))
    }

    /// A theory with each number of players, that of the rules first.
    fn seatings(&self, theory: Theory) -> impl Iterator<Item = Theory> + use<> {
        let players = self.teachers.game.players();
        let seats = [players].into_iter().chain((1..=MAX_SEATS).filter(move |&seats| seats != players));
        seats.map(move |seats| Theory { seats, ..theory.clone() })
    }

    /// Throws come again and again, from one origin or a few. Draws before the game, as for who starts, are none.
    fn likely_sites(&self) -> Vec<DiceSites> {
        let (playing, opening) = (&self.sites, &self.opening_sites);
        let mut origins: Vec<u8> = Vec::new();
        playing.iter().for_each(|site| origins.extend((!origins.contains(&site.origin)).then_some(site.origin)));
        let mut subsets: Vec<u32> = (1..1 << origins.len().min(4)).collect();
        subsets.sort_by_key(|subset| subset.count_ones());
        let set_of = |subset: u32| {
            let chosen = origins.iter().take(4).enumerate().filter(|(at, _)| subset >> at & 1 == 1);
            chosen.map(|(_, origin)| 1u128 << origin).sum::<u128>()
        };
        let (all, mut likely) = (origins.iter().map(|origin| 1u128 << origin).sum(), Vec::new());
        for origins in subsets.into_iter().map(set_of).chain([all]) {
            let ids = |sites: &[Site]| -> Vec<u128> {
                sites.iter().filter(|site| origins >> site.origin & 1 == 1).map(|site| 1 << site.id).collect()
            };
            let (before, during): (u128, Vec<u128>) = (ids(opening).iter().sum(), ids(playing));
            let singled_out = during.iter().take(if during.len() > 1 { 4 } else { 0 });
            let each = singled_out.flat_map(|id| [before | id, before | (during.iter().sum::<u128>() - id)]);
            for exceptions in [before, 0].into_iter().chain(each) {
                likely.extend(Some(DiceSites { origins, exceptions }).filter(|sites| !likely.contains(sites)));
            }
        }
        likely
    }

    pub fn site_count(&self) -> usize {
        self.sites.len() + self.opening_sites.len()
    }

    pub fn baselines<'b>(&'b self, theory: &'b Theory) -> Vec<Baseline<'b>> {
        self.traces.iter().map(|trace| Baseline::new(theory, trace)).collect()
    }

    /// Whether no run refutes a theory.
    pub fn allows(&self, theory: &Theory) -> bool {
        self.traces.iter().all(|trace| theory.follow(trace).prediction != Prediction::Wrong)
    }

    /// A theory that does better on the runs, if one can be found.
    pub fn repair(&self, theory: &Theory) -> Theory {
        let mended = self.descend(theory.clone());
        if self.unexplained(&mended).is_empty() || !theory.has_faults() {
            return mended;
        }
        // An early guess may be in the way.
        let afresh = self.descend(self.bare(theory));
        if self.fit(&afresh) > self.fit(&mended) { afresh } else { mended }
    }

    /// A theory without its faults, but for any in its dice.
    pub fn bare(&self, theory: &Theory) -> Theory {
        Theory { variant: self.teachers.clone(), patches: BTreeMap::new(), habit: None, ..theory.clone() }
    }

    /// The runs that refute a theory, or were planned and are not predicted, the newest first.
    pub fn unexplained(&self, theory: &Theory) -> Vec<&RunTrace> {
        let is_unexplained = |trace: &&RunTrace| {
            let Followed { prediction, steps, .. } = theory.follow(trace);
            let must_end = trace.planned > 0 && !steps.iter().any(|step| leaves_board(theory.game(), step));
            prediction < if must_end { Prediction::Right } else { Prediction::Open }
        };
        self.traces.iter().rev().filter(is_unexplained).collect()
    }

    pub fn descend(&self, mut theory: Theory) -> Theory {
        while theory.patches.len() < MAX_PATCHES {
            let unexplained = self.unexplained(&theory);
            if unexplained.is_empty() {
                break;
            }
            let baselines = self.baselines(&theory);
            let fit_of =
                |other: &Theory| baselines.iter().map(|run| run.worth_to(other)).sum::<i64>() - self.cost(other);
            let better = |theories, trace| {
                best(self.improving(&theory, theories, trace), theory.patches.len(), fit_of)
                    .filter(|(fit, _)| *fit > fit_of(&theory))
            };
            let others = [self.readings(&theory), self.faults(&theory), self.exchanges(&theory)].concat();
            let near = |trace| better([&others[..], &patched(&theory, trace, false)].concat(), trace);
            let found = unexplained.iter().take(2).copied().filter_map(near).max_by_key(|(fit, _)| *fit);
            // Without a hint, a patch must explain two runs.
            let anywhere =
                || unexplained.iter().take(3).min_by_key(|trace| trace.ticks.len()).filter(|_| unexplained.len() > 1);
            match found.or_else(|| anywhere().and_then(|trace| better(patched(&theory, trace, true), trace))) {
                Some((_, next)) => theory = next,
                None => break,
            }
        }
        theory
    }

    /// The moves whose patches would do most for the runs that a theory fails on.
    pub fn suspects(&self, theory: &Theory) -> Vec<PatchScope> {
        let of_trace = |trace| {
            let best = self.improving(theory, patched(theory, trace, false), trace).into_iter().take(SUSPECTS);
            best.filter_map(|(_, other)| new_scope(theory, &other))
        };
        self.unexplained(theory).into_iter().take(3).flat_map(of_trace).collect()
    }

    /// Those of some theories that do better on a run or cost less, with their gains, the greatest first.
    fn improving(&self, theory: &Theory, others: Vec<Theory>, trace: &RunTrace) -> Vec<(i64, Theory)> {
        let baseline = Baseline::new(theory, trace);
        let (own, cost) = (baseline.worth_to(theory), self.cost(theory));
        let gain = |other: Theory| {
            let (gain, saving) = (baseline.worth_to(&other) - own, cost - self.cost(&other));
            (gain > 0 || (gain == 0 && saving > 0)).then_some((gain + saving / 4, other))
        };
        let mut ranked: Vec<(i64, Theory)> = others.into_iter().filter_map(gain).collect();
        ranked.sort_by_key(|(gain, _)| Reverse(*gain));
        ranked
    }

    pub fn fit(&self, theory: &Theory) -> i64 {
        self.traces.iter().map(|trace| worth(theory, trace)).sum::<i64>() - self.cost(theory)
    }

    pub fn cost(&self, theory: &Theory) -> i64 {
        // A player is easily lost by taking their throws for something else.
        let is_like_a_throw =
            |site: &Site| self.sites.iter().any(|other| theory.dice_sites.has(*other) && other.count == site.count);
        let has_stray_throws = || self.sites.iter().any(|site| !theory.dice_sites.has(*site) && is_like_a_throw(site));
        let reseatings = match theory.seats.cmp(&self.teachers.game.players()) {
            Ordering::Equal => 0,
            Ordering::Greater => 1,
            Ordering::Less if has_stray_throws() => 50,
            Ordering::Less => 2,
        };
        let mut models = Vec::from_iter(theory.models.values());
        models
            .dedup_by(|model, other| model.faults == other.faults && model.sides().is_some() && is_alike(model, other));
        let faults = reseatings + theory.variant.changes.len() + models.iter().map(|model| model.faults).sum::<usize>();
        let patch = |(scope, effect): (&PatchScope, &PatchEffect)| {
            (if *effect == PatchEffect::BreaksDown { FAULT } else { PATCH })
                + if matches!(scope, PatchScope::Move { .. }) { 10 } else { 0 }
        };
        let early_throws = self.opening_sites.iter().filter(|&&site| theory.dice_sites.has(site)).count();
        let oddities =
            [theory.first > 0, theory.computer.is_some(), theory.restarts].into_iter().filter(|&is_odd| is_odd).count();
        let habit = theory.habit.map_or(0, |_| FAULT - 1);
        let patches: i64 = theory.patches.iter().map(patch).sum();
        FAULT * faults as i64 + habit + patches + ODDITY * (early_throws + oddities) as i64
    }

    /// The theories that take the draws otherwise, or seat the players otherwise.
    fn readings(&self, theory: &Theory) -> Vec<Theory> {
        let (DiceSites { origins, exceptions }, game) = (theory.dice_sites, theory.game());
        let toggled = |site: &Site| {
            [
                DiceSites { origins: origins ^ 1 << site.origin, exceptions },
                DiceSites { origins, exceptions: exceptions ^ 1 << site.id },
            ]
        };
        let sites: BTreeSet<DiceSites> =
            self.sites.iter().chain(&self.opening_sites).flat_map(toggled).chain(self.likely_sites()).collect();
        let mut found: Vec<Theory> = sites.iter().map(|&dice_sites| Theory { dice_sites, ..theory.clone() }).collect();
        let (mut remodelled, followed) =
            (Vec::new(), Vec::from_iter(self.traces.iter().map(|trace| (trace, theory.follow(trace)))));
        for (source, models) in self.models.iter().filter(|_| !self.is_typed) {
            let sizes = (2..=16).filter(|_| self.ruled[source].single_dice().is_none());
            let sizes = sizes.flat_map(|cells| [(cells, false), (cells, true)]);
            let measured =
                sizes.filter_map(|(cells, by_remainder)| measured(theory, source, &followed, cells, by_remainder));
            let edited = theory.models[source].neighbours().into_iter().chain(measured).map(Rc::new);
            remodelled.extend(models.iter().cloned().chain(edited).map(|model| theory.with_model(source, &model)));
            remodelled.extend(models.iter().filter_map(|model| self.with_all_like(theory, model)));
            // A rule's dice have a site of their own, which shows only once the rule is met.
            let own = models.iter().filter(|model| model.is_fair() && !matches!(source, ThrowSource::Action(_)));
            remodelled.extend(own.flat_map(|model| found.iter().map(|theory| theory.with_model(source, model))));
        }
        found.extend(remodelled);
        found.extend(self.seatings(theory.clone()).chain(starters(theory.clone())));
        let computers =
            (0..theory.seats).filter(|_| game.has_choices() && theory.seats > 1).map(|seat| Some(Seat::new(seat)));
        found.extend(computers.chain([None]).map(|computer| Theory { computer, ..theory.clone() }));
        let asks_at_the_end = self.traces.iter().any(|trace| trace.horizon < usize::MAX);
        found.push(Theory { restarts: !theory.restarts && !asks_at_the_end, ..theory.clone() });
        found
    }

    /// A theory in which several sources throw the single die of this model, if there are several that could.
    fn with_all_like(&self, theory: &Theory, single: &DiceModel) -> Option<Theory> {
        let is_like = |model: &&Rc<DiceModel>| {
            single.dice.len() == 1
                && single.sides().is_some()
                && model.sides() == single.sides()
                && is_alike(model, single)
        };
        let like = Vec::from_iter(
            self.models.iter().filter_map(|(source, models)| Some((source, models.iter().find(is_like)?))),
        );
        (like.len() > 1)
            .then(|| like.into_iter().fold(theory.clone(), |theory, (source, model)| theory.with_model(source, model)))
    }

    /// The theories with one fault fewer.
    pub fn simpler(&self, theory: &Theory) -> Vec<Theory> {
        let without = |scope: &PatchScope| {
            let mut simpler = theory.clone();
            simpler.patches.remove(scope);
            simpler
        };
        let mut found: Vec<Theory> = theory.patches.keys().map(without).collect();
        found.extend(theory.habit.map(|_| Theory { habit: None, ..theory.clone() }));
        let changes = &theory.variant.changes;
        for dropped in changes {
            let further = |variant: Rc<Variant>, change| {
                variant.further().iter().find(|next| next.changes.last() == Some(change)).cloned()
            };
            let variant = changes.iter().filter(|&change| change != dropped).try_fold(self.teachers.clone(), further);
            found.extend(variant.map(|variant| theory.with_variant(&variant)));
        }
        for (source, _) in theory.models.iter().filter(|(_, model)| !model.is_fair()) {
            found.extend(
                self.models[source]
                    .iter()
                    .filter(|model| model.is_fair())
                    .map(|model| theory.with_model(source, model)),
            );
        }
        found
    }

    /// The theories with another change to the rules in place of one.
    fn exchanges(&self, theory: &Theory) -> Vec<Theory> {
        let variants = Vec::from_iter(self.simpler(theory).into_iter().map(|simpler| simpler.variant));
        let fewer = variants.iter().filter(|variant| variant.changes.len() < theory.variant.changes.len());
        fewer.flat_map(|variant| variant.further()).map(|variant| theory.with_variant(variant)).collect()
    }

    /// The theories with one fault fewer, or with one more that is no patch.
    pub fn faults(&self, theory: &Theory) -> Vec<Theory> {
        let mut found = self.simpler(theory);
        found.extend(theory.variant.further().iter().map(|variant| theory.with_variant(variant)));
        let (game, teachers) = (theory.game(), &self.teachers.game);
        let mut habits =
            Vec::from_iter((0..2).filter(|left| theory.seats > left + 1).map(|left| Habit::PlaysOn { left }));
        // Skipping a player after a swap of squares ends a game just as leaving out the swap does.
        if theory.seats > 1 && !teachers.sends_rivals() {
            habits.extend([Ordering::Less, Ordering::Greater].map(Habit::SkipsNext));
        }
        habits.extend((theory.seats > 1 && game.seat_kinds() > 1).then_some(Habit::SharesDraws));
        if game.board().start() == teachers.board().start() {
            habits.extend((1..=5).map(|short| Habit::WinsFrom(Square::new(game.board().goal().number() - short))));
        }
        found.extend(habits.into_iter().map(|habit| Theory { habit: Some(habit), ..theory.clone() }));
        found
    }
}

/// The best on all the runs, of those that are ranked highest on one. `patches` are the present theory's.
fn best(ranked: Vec<(i64, Theory)>, patches: usize, fit: impl Fn(&Theory) -> i64) -> Option<(i64, Theory)> {
    // Without hints, many predict one run by chance, and only the other runs tell them apart.
    let tied = ranked.first()?.0.max(PREDICTED / 2) - ODDITY;
    let (mut finalists, mut unpatched) = (Vec::new(), 0);
    // Patches are many, and must not crowd out the other changes.
    for (place, (gain, theory)) in ranked.into_iter().enumerate() {
        let is_unpatched = theory.patches.len() <= patches;
        unpatched += usize::from(is_unpatched);
        let is_finalist = place < FINALISTS || (place < 20 * FINALISTS && gain >= tied);
        finalists.extend((is_finalist || (is_unpatched && unpatched <= FINALISTS)).then(|| (fit(&theory), theory)));
    }
    finalists.into_iter().reduce(|best, next| if next.0 > best.0 { next } else { best })
}

/// A theory with each seat of the rules moving first.
fn starters(theory: Theory) -> impl Iterator<Item = Theory> {
    (0..theory.game().seat_kinds()).map(move |first| Theory { first, ..theory.clone() })
}

/// The dice of the rules. For a chance, they show 1 where it comes up and else their highest face.
fn sources(game: &Game) -> BTreeMap<ThrowSource, Dice> {
    let actions = game.action_ids().map(|id| (ThrowSource::Action(id), game.action(id).dice.clone()));
    let of_rule = |need: RuleNeed| {
        let dice = match (need, game.rule(need.rule()).chance) {
            (RuleNeed::Chance(_), Some(chance)) => {
                Dice::Faces(vec![(1, chance.at_most as u64), (chance.sides, (chance.sides - chance.at_most) as u64)])
            }
            _ => need.dice(game)?,
        };
        Some((ThrowSource::of(game, need)?, dice))
    };
    let needs = game.rule_ids().flat_map(|id| [RuleNeed::Chance(id), RuleNeed::Roll(id)]);
    actions.filter(|(_, dice)| !dice.is_fixed()).chain(needs.filter_map(of_rule)).collect()
}

/// A program makes all its draws into faces in one way, and has one piece of code for dice of one kind.
fn is_alike(model: &DiceModel, other: &DiceModel) -> bool {
    match model.sides().is_some() && model.sides() == other.sides() {
        true => model.dice[0] == other.dice[0],
        false => model.dice[0].by_remainder == other.dice[0].by_remainder,
    }
}

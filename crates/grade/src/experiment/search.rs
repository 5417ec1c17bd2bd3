//! Seeking the theory with the fewest faults that predicts the runs so far.

use std::cmp::{Ordering, Reverse};
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use dicerace_core::rules::{Dice, Game, RuleNeed, Seat, Square};

use super::cups::{Cup, cups};
use super::hints::{PREDICTED, measured, new_spot, patched, worth};
use super::tape::{Given, Site, Tape};
use super::theory::{DiceSites, Effect, Followed, Habit, Source, Spot, Theory, Verdict, leaves_board};
use super::variants::Variant;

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

pub(super) struct Search {
    teachers: Rc<Variant>,
    /// The dice that each source should have.
    ruled: BTreeMap<Source, Dice>,
    /// The cups to choose from, and the counts of the draws that they were listed for.
    cups: BTreeMap<Source, Vec<Rc<Cup>>>,
    counts: BTreeSet<u32>,
    /// Whether the user types the throws, so that there is no cup to choose.
    is_typed: bool,
    /// Those that draw during a game, the commonest first, and those that draw only before it.
    sites: Vec<Site>,
    opening_sites: Vec<Site>,
    pub tapes: Vec<Tape>,
}

impl Search {
    /// With `typed`, the first action's throws are typed in that way.
    pub fn new(teachers: Rc<Variant>, typed: Option<&Cup>) -> Self {
        let ruled = sources(&teachers.game);
        let cups =
            ruled.keys().take(1).zip(typed).map(|(source, cup)| (source.clone(), vec![Rc::new(cup.clone())])).collect();
        Self {
            teachers,
            ruled,
            cups,
            counts: BTreeSet::new(),
            is_typed: typed.is_some(),
            sites: Vec::new(),
            opening_sites: Vec::new(),
            tapes: Vec::new(),
        }
    }

    pub fn add(&mut self, tape: Tape) {
        let known = self.counts.len();
        self.counts.extend(draws(&tape).map(|(_, count)| count));
        if self.counts.len() > known && !self.is_typed {
            // A rule's dice may not have been thrown yet, and a fraction can stand for any.
            let counts = |source: &Source| {
                self.counts
                    .iter()
                    .copied()
                    .chain((!matches!(source, Source::Action(_))).then_some(crate::WORD))
                    .collect()
            };
            let listed = |(source, dice): (&Source, &Dice)| {
                (source.clone(), cups(dice, &counts(source)).into_iter().map(Rc::new).collect())
            };
            self.cups = self.ruled.iter().map(listed).collect();
        }
        self.tapes.push(tape);
        let mut times: BTreeMap<u8, (usize, Site)> = BTreeMap::new();
        self.tapes.iter().flat_map(draws).for_each(|(site, _)| times.entry(site.id).or_insert((0, site)).0 += 1);
        let mut ranked: Vec<(usize, Site)> = times.into_values().collect();
        ranked.sort_by_key(|(times, _)| Reverse(*times));
        let in_play = |site: &Site| {
            self.tapes
                .iter()
                .any(|tape| draws(tape).skip_while(|(own, _)| *own != ranked[0].1).any(|(own, _)| own == *site))
        };
        (self.sites, self.opening_sites) = ranked.iter().map(|(_, site)| *site).partition(in_play);
    }

    /// The best theory in which only the dice may be wrong. There is none if no draw can be a throw.
    pub fn first_theory(&self) -> Option<Theory> {
        let game = &self.teachers.game;
        let plainest = self.ruled.keys().map(|source| Some((source.clone(), self.cups.get(source)?.first()?.clone())));
        let plain = Theory {
            dice_sites: DiceSites::default(),
            cups: Rc::new(plainest.collect::<Option<_>>()?),
            seats: game.players(),
            first: 0,
            computer: None,
            restarts: false,
            variant: self.teachers.clone(),
            patches: BTreeMap::new(),
            habit: None,
        };
        let mut theories: Vec<Theory> =
            self.likely_sites().into_iter().map(|dice_sites| Theory { dice_sites, ..plain.clone() }).collect();
        theories = theories
            .iter()
            .flat_map(|theory| (0..game.seat_kinds()).map(|first| Theory { first, ..theory.clone() }))
            .collect();
        for (source, cups) in self.cups.iter().filter(|(source, _)| matches!(source, Source::Action(_))) {
            let reduces_alike =
                |theory: &Theory, cup: &Cup| theory.cups.range(..source.clone()).all(|(_, other)| is_alike(cup, other));
            let all = cups.iter().flat_map(|cup| {
                theories.iter().filter(|theory| reduces_alike(theory, cup)).map(|theory| with_cup(theory, source, cup))
            });
            theories = all.take(MAX_READINGS).collect();
        }
        if theories.len() * MAX_SEATS < MAX_READINGS / 4 && game.seat_kinds() == 1 {
            theories = theories
                .iter()
                .flat_map(|theory| self.seatings().map(|seats| Theory { seats, ..theory.clone() }))
                .collect();
        }
        let computers =
            || (1..game.players()).filter(|_| game.has_choices()).map(|seat| Some(Seat::new(seat))).chain([None]).rev();
        theories = theories
            .iter()
            .flat_map(|theory| computers().map(|computer| Theory { computer, ..theory.clone() }))
            .collect();
        // Hints may mislead, as where a program prints the draw that it looks up its move by.
        let is_right =
            |theory: &&Theory| self.tapes.iter().all(|tape| theory.follow(tape).verdict == Verdict::Predicted);
        let right = theories
            .iter()
            .filter(|theory| self.tapes.len() > 2 && self.cost(theory) < FAULT)
            .filter(is_right)
            .cloned()
            .collect();
        let best = |theories: Vec<Theory>| theories.into_iter().rev().max_by_key(|theory| self.fit(theory));
        best(right).or_else(|| best(theories))
    }

    fn seatings(&self) -> impl Iterator<Item = usize> + use<> {
        let players = self.teachers.game.players();
        [players].into_iter().chain((1..=MAX_SEATS).filter(move |&seats| seats != players))
    }

    /// Throws come again and again, from one origin or a few. Draws before the game, as for who starts, are none.
    fn likely_sites(&self) -> Vec<DiceSites> {
        let (playing, opening) = (&self.sites, &self.opening_sites);
        let mut origins: Vec<u8> = Vec::new();
        playing.iter().for_each(|site| origins.extend((!origins.contains(&site.origin)).then_some(site.origin)));
        let mut subsets: Vec<u32> = (1..1 << origins.len().min(4)).collect();
        subsets.sort_by_key(|subset| subset.count_ones());
        let subset = |subset: u32| {
            origins
                .iter()
                .enumerate()
                .filter(|(at, _)| subset >> at & 1 == 1)
                .fold(0, |set, (_, origin)| set | 1 << origin)
        };
        let mut likely = Vec::new();
        for origins in subsets.into_iter().map(subset).chain([origins.iter().fold(0, |set, origin| set | 1 << origin)])
        {
            let ids = |sites: &[Site]| -> Vec<u128> {
                sites.iter().filter(|site| origins >> site.origin & 1 == 1).map(|site| 1 << site.id).collect()
            };
            let (before, during): (u128, Vec<u128>) = (ids(opening).iter().sum(), ids(playing));
            let each = during
                .iter()
                .take(if during.len() > 1 { 4 } else { 0 })
                .flat_map(|id| [before | id, before | (during.iter().sum::<u128>() - id)]);
            for exceptions in [before, 0].into_iter().chain(each) {
                likely.extend(Some(DiceSites { origins, exceptions }).filter(|sites| !likely.contains(sites)));
            }
        }
        likely
    }

    pub fn site_count(&self) -> usize {
        self.sites.len() + self.opening_sites.len()
    }

    /// Whether no run refutes a theory.
    pub fn allows(&self, theory: &Theory) -> bool {
        self.tapes.iter().all(|tape| theory.follow(tape).verdict != Verdict::Refuted)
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
    pub fn unexplained(&self, theory: &Theory) -> Vec<&Tape> {
        let is_unexplained = |tape: &&Tape| {
            let Followed { verdict, steps, .. } = theory.follow(tape);
            let must_end = tape.planned > 0 && !steps.iter().any(|step| leaves_board(theory.game(), step));
            verdict < if must_end { Verdict::Predicted } else { Verdict::Open }
        };
        self.tapes.iter().rev().filter(is_unexplained).collect()
    }

    pub fn descend(&self, mut theory: Theory) -> Theory {
        while theory.patches.len() < MAX_PATCHES {
            let (fit, unexplained) = (self.fit(&theory), self.unexplained(&theory));
            let better = |theories, tape| {
                self.best(self.improving(&theory, theories, tape), theory.patches.len()).filter(|(own, _)| *own > fit)
            };
            let mut others = Vec::new();
            if !unexplained.is_empty() {
                others = [self.readings(&theory), self.faults(&theory), self.exchanges(&theory)].concat();
            }
            let near = |tape| better([&others[..], &patched(&theory, tape, false)].concat(), tape);
            let found = unexplained.iter().take(2).copied().filter_map(near).max_by_key(|(fit, _)| *fit);
            // Without a hint, a patch must explain two runs.
            let anywhere =
                || unexplained.iter().take(3).min_by_key(|tape| tape.ticks.len()).filter(|_| unexplained.len() > 1);
            match found.or_else(|| anywhere().and_then(|tape| better(patched(&theory, tape, true), tape))) {
                Some((_, next)) => theory = next,
                None => break,
            }
        }
        theory
    }

    /// The moves whose patches would do most for the runs that a theory fails on.
    pub fn suspects(&self, theory: &Theory) -> Vec<Spot> {
        let of_tape = |tape| {
            let best = self.improving(theory, patched(theory, tape, false), tape).into_iter().take(SUSPECTS);
            best.filter_map(|(_, other)| new_spot(theory, &other))
        };
        self.unexplained(theory).into_iter().take(3).flat_map(of_tape).collect()
    }

    /// Those of some theories that do better on a run or cost less, with their gains, the greatest first.
    fn improving(&self, theory: &Theory, others: Vec<Theory>, tape: &Tape) -> Vec<(i64, Theory)> {
        let (own, cost) = (worth(theory, tape), self.cost(theory));
        let gain = |other: Theory| {
            let (gain, saving) = (worth(&other, tape) - own, cost - self.cost(&other));
            (gain > 0 || (gain == 0 && saving > 0)).then_some((gain + saving / 4, other))
        };
        let mut ranked: Vec<(i64, Theory)> = others.into_iter().filter_map(gain).collect();
        ranked.sort_by_key(|(gain, _)| Reverse(*gain));
        ranked
    }

    /// The best on all the runs, of those that are ranked highest on one. `patches` are the present theory's.
    fn best(&self, ranked: Vec<(i64, Theory)>, patches: usize) -> Option<(i64, Theory)> {
        // Without hints, many predict one run by chance, and only the other runs tell them apart.
        let tied = ranked.first()?.0.max(PREDICTED / 2) - ODDITY;
        let (mut finalists, mut unpatched) = (Vec::new(), 0);
        // Patches are many, and must not crowd out the other changes.
        for (place, (gain, theory)) in ranked.into_iter().enumerate() {
            let is_unpatched = theory.patches.len() <= patches;
            unpatched += usize::from(is_unpatched);
            let is_finalist = place < FINALISTS || (place < 20 * FINALISTS && gain >= tied);
            finalists
                .extend((is_finalist || (is_unpatched && unpatched <= FINALISTS)).then(|| (self.fit(&theory), theory)));
        }
        finalists.into_iter().reduce(|best, next| if next.0 > best.0 { next } else { best })
    }

    pub fn fit(&self, theory: &Theory) -> i64 {
        self.tapes.iter().map(|tape| worth(theory, tape)).sum::<i64>() - self.cost(theory)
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
        let mut cups = Vec::from_iter(theory.cups.values());
        cups.dedup_by(|cup, other| cup.faults == other.faults && cup.sides().is_some() && is_alike(cup, other));
        let faults = reseatings + theory.variant.changes.len() + cups.iter().map(|cup| cup.faults).sum::<usize>();
        let patch = |(spot, effect): (&Spot, &Effect)| {
            (if *effect == Effect::BreaksDown { FAULT } else { PATCH })
                + if matches!(spot, Spot::Move { .. }) { 10 } else { 0 }
        };
        let early_throws = self.opening_sites.iter().filter(|&&site| theory.dice_sites.has(site)).count();
        let oddities =
            [theory.first > 0, theory.computer.is_some(), theory.restarts].into_iter().filter(|&is_odd| is_odd).count();
        let habit = theory.habit.map_or(0, |_| FAULT - 1);
        FAULT * faults as i64
            + habit
            + theory.patches.iter().map(patch).sum::<i64>()
            + ODDITY * (early_throws + oddities) as i64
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
        let (mut with_cups, followed) =
            (Vec::new(), Vec::from_iter(self.tapes.iter().map(|tape| (tape, theory.follow(tape)))));
        for (source, cups) in self.cups.iter().filter(|_| !self.is_typed) {
            let sizes = (2..=16)
                .flat_map(|cells| [(cells, false), (cells, true)])
                .filter(|_| self.ruled[source].single_dice().is_none());
            let measured =
                sizes.filter_map(|(cells, by_remainder)| measured(theory, source, &followed, cells, by_remainder));
            let edited = theory.cups[source].neighbours().into_iter().chain(measured).map(Rc::new);
            with_cups.extend(cups.iter().cloned().chain(edited).map(|cup| with_cup(theory, source, &cup)));
            with_cups.extend(cups.iter().filter_map(|cup| self.with_all_like(theory, cup)));
            // A rule's dice have a site of their own, which shows only once the rule is met.
            let own = cups.iter().filter(|cup| cup.is_fair() && !matches!(source, Source::Action(_)));
            with_cups.extend(own.flat_map(|cup| found.iter().map(|theory| with_cup(theory, source, cup))));
        }
        found.extend(with_cups);
        found.extend(self.seatings().map(|seats| Theory { seats, ..theory.clone() }));
        found.extend((0..game.seat_kinds()).map(|first| Theory { first, ..theory.clone() }));
        let computers =
            (0..theory.seats).filter(|_| game.has_choices() && theory.seats > 1).map(|seat| Some(Seat::new(seat)));
        found.extend(computers.chain([None]).map(|computer| Theory { computer, ..theory.clone() }));
        let asks_at_the_end = self.tapes.iter().any(|tape| tape.horizon < usize::MAX);
        found.push(Theory { restarts: !theory.restarts && !asks_at_the_end, ..theory.clone() });
        found
    }

    /// A theory in which several sources throw the single die of this cup, if there are several that could.
    fn with_all_like(&self, theory: &Theory, single: &Cup) -> Option<Theory> {
        let is_like = |cup: &&Rc<Cup>| {
            single.dice.len() == 1 && single.sides().is_some() && cup.sides() == single.sides() && is_alike(cup, single)
        };
        let like =
            Vec::from_iter(self.cups.iter().filter_map(|(source, cups)| Some((source, cups.iter().find(is_like)?))));
        (like.len() > 1)
            .then(|| like.into_iter().fold(theory.clone(), |theory, (source, cup)| with_cup(&theory, source, cup)))
    }

    /// The theories with one fault fewer.
    pub fn simpler(&self, theory: &Theory) -> Vec<Theory> {
        let without = |spot: &Spot| Theory {
            patches: theory
                .patches
                .iter()
                .filter(|(own, _)| *own != spot)
                .map(|(spot, effect)| (*spot, *effect))
                .collect(),
            ..theory.clone()
        };
        let mut found: Vec<Theory> = theory.patches.keys().map(without).collect();
        found.extend(theory.habit.map(|_| Theory { habit: None, ..theory.clone() }));
        let changes = &theory.variant.changes;
        for dropped in changes {
            let further = |variant: Rc<Variant>, change| {
                variant.further().iter().find(|next| next.changes.last() == Some(change)).cloned()
            };
            let variant = changes.iter().filter(|&change| change != dropped).try_fold(self.teachers.clone(), further);
            found.extend(variant.map(|variant| Theory { variant, ..theory.clone() }));
        }
        for (source, _) in theory.cups.iter().filter(|(_, cup)| !cup.is_fair()) {
            found.extend(self.cups[source].iter().filter(|cup| cup.is_fair()).map(|cup| with_cup(theory, source, cup)));
        }
        found
    }

    /// The theories with another change to the rules in place of one.
    fn exchanges(&self, theory: &Theory) -> Vec<Theory> {
        let simpler = self
            .simpler(theory)
            .into_iter()
            .filter(|simpler| simpler.variant.changes.len() < theory.variant.changes.len());
        simpler
            .flat_map(|simpler| {
                Vec::from_iter(
                    simpler
                        .variant
                        .further()
                        .iter()
                        .map(|variant| Theory { variant: variant.clone(), ..theory.clone() }),
                )
            })
            .collect()
    }

    /// The theories with one fault fewer, or with one more that is no patch.
    pub fn faults(&self, theory: &Theory) -> Vec<Theory> {
        let mut found = self.simpler(theory);
        found.extend(
            theory.variant.further().iter().map(|variant| Theory { variant: variant.clone(), ..theory.clone() }),
        );
        let habits = [
            Habit::PlaysOn { left: 0 },
            Habit::PlaysOn { left: 1 },
            Habit::SkipsNext(Ordering::Less),
            Habit::SkipsNext(Ordering::Greater),
        ];
        let sharing = Some(Habit::SharesDraws).filter(|_| theory.game().seat_kinds() > 1);
        let habits = habits
            .into_iter()
            .chain(sharing)
            // Skipping a player after a swap of squares ends a game just as leaving out the swap does.
            .filter(|habit| !(matches!(habit, Habit::SkipsNext(_)) && self.teachers.game.sends_rivals()))
            .filter(|&habit| theory.seats > 1 + usize::from(habit == Habit::PlaysOn { left: 1 }));
        let habits = habits.chain(
            (1..=5)
                .filter(|_| theory.game().board().start() == self.teachers.game.board().start())
                .map(|short| Habit::WinsFrom(Square::new(theory.game().board().goal().number() - short))),
        );
        found.extend(habits.map(|habit| Theory { habit: Some(habit), ..theory.clone() }));
        found
    }
}

/// The dice of the rules. For a chance, they show 1 where it comes up and else their highest face.
fn sources(game: &Game) -> BTreeMap<Source, Dice> {
    let actions = game
        .action_ids()
        .map(|id| (Source::Action(id), game.action(id).dice.clone()))
        .filter(|(_, dice)| !dice.is_fixed());
    let of_rule = |need: RuleNeed| {
        let dice = match (need, game.rule(need.rule()).chance) {
            (RuleNeed::Chance(_), Some(chance)) => {
                Dice::Faces(vec![(1, chance.at_most as u64), (chance.sides, (chance.sides - chance.at_most) as u64)])
            }
            _ => need.dice(game)?,
        };
        Some((Source::of(game, need)?, dice))
    };
    actions
        .chain(game.rule_ids().flat_map(|id| [RuleNeed::Chance(id), RuleNeed::Roll(id)]).filter_map(of_rule))
        .collect()
}

/// Each draw's site, and the number of its values.
fn draws(tape: &Tape) -> impl Iterator<Item = (Site, u32)> {
    tape.ticks
        .iter()
        .filter_map(|tick| if let Given::Draw { site, count, .. } = tick.given { Some((site, count)) } else { None })
}

/// A program makes all its draws into faces in one way, and has one piece of code for dice of one kind.
fn is_alike(cup: &Cup, other: &Cup) -> bool {
    match cup.sides().is_some() && cup.sides() == other.sides() {
        true => cup.dice[0] == other.dice[0],
        false => cup.dice[0].by_remainder == other.dice[0].by_remainder,
    }
}

fn with_cup(theory: &Theory, source: &Source, cup: &Rc<Cup>) -> Theory {
    let mut theory = theory.clone();
    Rc::make_mut(&mut theory.cups).insert(source.clone(), cup.clone());
    theory
}

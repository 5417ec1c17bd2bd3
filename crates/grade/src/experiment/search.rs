//! Seeking the theory with the fewest faults that predicts the runs so far.

use std::cmp::{Ordering, Reverse};
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use dicerace_core::rules::{Dice, Game, Overshoot, RuleNeed, Seat, Square};

use super::cups::{Cup, Die, cups};
use super::tape::{Given, Hint, Site, Tape};
use super::theory::{DiceSites, Effect, Followed, Habit, Source, Spot, Step, Theory, Verdict};
use super::variants::Variant;

/// What a run is worth to a theory that predicts it, or leaves it open.
const PREDICTED: i64 = 300;
const OPEN: i64 = 60;
/// What each of a move's [`hints`] is worth, and the share of that which it must earn to count at all.
const HINTS: [f64; 4] = [6.0, 6.0, 30.0, 15.0];
const DOUBT: f64 = 0.15;
/// The longest move that is looked for among the hints.
const MAX_MEASURED: i64 = 20;
/// What a fault costs a theory, and what anything else costs that is out of the ordinary.
pub(super) const FAULT: i64 = 150;
const ODDITY: i64 = 40;
/// Some patch predicts almost any one run, so a patch needs a second run or a hint as well.
const PATCH: i64 = PREDICTED + 10;
/// Of the theories that do best on one run, so many are tried on all.
const FINALISTS: usize = 25;
const MAX_READINGS: usize = 30_000;
/// Patches are tried on so many moves of a run.
const MAX_PATCHED: usize = 60;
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
            let reduces_alike = |theory: &Theory, cup: &Cup| {
                theory
                    .cups
                    .range(..source.clone())
                    .all(|(_, other)| other.dice[0].by_remainder == cup.dice[0].by_remainder)
            };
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
        let least = |tape: &Tape| if tape.planned > 0 { Verdict::Predicted } else { Verdict::Open };
        self.tapes.iter().rev().filter(|tape| theory.follow(tape).verdict < least(tape)).collect()
    }

    fn descend(&self, mut theory: Theory) -> Theory {
        while theory.patches.len() < MAX_PATCHES {
            let (fit, unexplained) = (self.fit(&theory), self.unexplained(&theory));
            let better =
                |theories, tape| self.best(self.improving(&theory, theories, tape)).filter(|(own, _)| *own > fit);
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

    /// The best on all the runs, of those that are ranked highest on one.
    fn best(&self, ranked: Vec<(i64, Theory)>) -> Option<(i64, Theory)> {
        // Without hints, many predict one run by chance, and only the other runs tell them apart.
        let tied = ranked.first()?.0.max(PREDICTED / 2) - ODDITY;
        let finalists = ranked
            .into_iter()
            .enumerate()
            .take_while(|(place, (gain, _))| *place < FINALISTS || (*place < 20 * FINALISTS && *gain >= tied));
        finalists
            .map(|(_, (_, theory))| (self.fit(&theory), theory))
            .reduce(|best, next| if next.0 > best.0 { next } else { best })
    }

    pub fn fit(&self, theory: &Theory) -> i64 {
        self.tapes.iter().map(|tape| worth(theory, tape)).sum::<i64>() - self.cost(theory)
    }

    fn cost(&self, theory: &Theory) -> i64 {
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
        let faults =
            reseatings + theory.variant.changes.len() + theory.cups.values().map(|cup| cup.faults).sum::<usize>();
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
        found.push(Theory { restarts: !theory.restarts, ..theory.clone() });
        found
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

fn with_cup(theory: &Theory, source: &Source, cup: &Rc<Cup>) -> Theory {
    let mut theory = theory.clone();
    Rc::make_mut(&mut theory.cups).insert(source.clone(), cup.clone());
    theory
}

/// The moves that `other` patches and `theory` does not, or not alike.
pub(super) fn new_spot(theory: &Theory, other: &Theory) -> Option<Spot> {
    other.patches.keys().copied().find(|spot| other.patches.get(spot) != theory.patches.get(spot))
}

pub(super) fn with_patch(theory: &Theory, spot: Spot, effect: Effect) -> Theory {
    let mut theory = theory.clone();
    theory.patches.insert(spot, effect);
    theory
}

/// The ticks in which a move may be told: its own, and those of the next `ahead`.
fn window(steps: &[Step], place: usize, ahead: usize, tape: &Tape) -> std::ops::Range<usize> {
    let own = &steps[place].ticks;
    own.start
        ..steps
            .get(place + ahead)
            .map_or(tape.ticks.len().min(own.end + 2 * ahead), |later| later.ticks.start.max(own.end))
}

/// What would show a move: its throw, its end, and how far it went. An end that is also the throw shows nothing, nor does
/// standing still.
fn hints(step: &Step) -> [Option<Hint>; 4] {
    let (to, total) = (step.to.number(), step.moved.throw().total());
    let shift = Some(to - step.moved.from().number()).filter(|&shift| shift != 0);
    let end = shift.filter(|_| to != total && step.first_face != Some(to)).map(|_| Hint::Number(to));
    [step.first_face.map(Hint::Number), step.first_face.map(|_| Hint::Number(total.abs())), end, shift.map(Hint::Shift)]
}

/// Each kind of hint counts only as far as it goes on agreeing, since what follows a wrong move agrees by chance alone.
pub(super) fn worth(theory: &Theory, tape: &Tape) -> i64 {
    let Followed { verdict, steps, first_game } = theory.follow(tape);
    let (mut sums, mut most) = ([0.0; 4], [0.0f64; 4]);
    for (place, step) in steps[..first_game].iter().enumerate().take_while(|(_, step)| step.ticks.start < tape.horizon)
    {
        let windows = [1, theory.seats].map(|ahead| window(&steps, place, ahead, tape));
        for (kind, hint) in hints(step).into_iter().enumerate() {
            sums[kind] += hint.map_or(0.0, |hint| tape.surprise(hint, windows[kind / 2].clone()) - DOUBT);
            most[kind] = most[kind].max(sums[kind]);
        }
    }
    most.iter().zip(HINTS).map(|(most, worth)| most * worth).sum::<f64>() as i64
        + [0, OPEN, PREDICTED][verdict as usize]
}

/// The faces of a die of so many `cells` that its moves' hints suggest. The ends of the board only shorten a move, so
/// of several the longest is taken.
fn measured(
    theory: &Theory,
    source: &Source,
    tapes: &[(&Tape, Followed)],
    cells: usize,
    by_remainder: bool,
) -> Option<Cup> {
    let (ruled, numbered) =
        (&theory.cups[source].ruled, Die { faces: (0..cells as i64).map(Some).collect(), by_remainder });
    // For each cell, and then for all: the moves, and how many of them had each shift.
    let mut tallies = vec![(0.0, [0.0; 2 * MAX_MEASURED as usize + 1]); cells + 1];
    for (tape, Followed { steps, .. }) in tapes {
        for (place, step) in steps.iter().enumerate().filter(|(_, step)| *source == Source::Action(step.moved.action()))
        {
            let Given::Draw { value, count, .. } = tape.ticks[step.ticks.end.checked_sub(1)?].given else { continue };
            let round = window(steps, place, theory.seats - step.seat.index(), tape);
            for cell in [numbered.face(value, count)?? as usize, cells] {
                tallies[cell].0 += 1.0;
                (-MAX_MEASURED..)
                    .zip(&mut tallies[cell].1)
                    .for_each(|(face, tally)| *tally += f64::from(tape.has(Hint::Shift(face), round.clone())));
            }
        }
    }
    let (all_moves, overall) = tallies.pop()?;
    let face = |(moves, tally): &(f64, [f64; _])| {
        let is_likely =
            |(own, all): (&f64, f64)| *own > 1.0 && own / moves - all / all_moves > 0.3 * (1.0 - all / all_moves);
        let likely = (-MAX_MEASURED..).zip(tally.iter().zip(overall)).filter(|(_, tallies)| is_likely(*tallies));
        likely.map(|(face, _)| face).max_by_key(|&face| (ruled.can_make(face), face.abs())).unwrap_or(0)
    };
    Some(Cup::single(ruled, tallies.iter().map(face).collect(), by_remainder))
}

/// The theories with one more patch on a move of this run: to what the program printed, or else `anywhere`.
pub(super) fn patched(theory: &Theory, tape: &Tape, anywhere: bool) -> Vec<Theory> {
    let (Followed { steps, first_game, .. }, board) = (theory.follow(tape), theory.game().board());
    let is_doubtful = |place: usize| {
        hints(&steps[place])[2].is_none_or(|end| !tape.has(end, window(&steps, place, theory.seats, tape)))
    };
    let is_suspect = |&place: &usize| {
        let next = (place + 1..first_game).find(|&next| steps[next].seat == steps[place].seat);
        anywhere || is_doubtful(place) || next.is_none_or(is_doubtful)
    };
    let mut patches = BTreeSet::new();
    // The likeliest are those near where the printed squares stop agreeing.
    let lead = |lead: &mut f64, place: usize| {
        *lead += hints(&steps[place])[2]
            .map_or(0.0, |end| tape.surprise(end, window(&steps, place, theory.seats, tape)) - DOUBT);
        Some((*lead, place))
    };
    let (_, parting) =
        (0..first_game).scan(0.0, lead).fold((0.0, 0), |best, next| if next.0 > best.0 { next } else { best });
    let mut suspects: Vec<usize> = (0..first_game).filter(is_suspect).collect();
    suspects.sort_by_key(|&place| place.abs_diff(parting).min(2 * place));
    for place in suspects.into_iter().take(MAX_PATCHED) {
        let (step, [own, landing, square]) = (&steps[place], Spot::of(&steps[place].moved));
        let passed = step.moved.steps().iter().map(|step| step.reached()).chain([
            step.moved.landed(),
            step.moved.from(),
            step.moved.to(),
        ]);
        let squares: Vec<Square> = match anywhere {
            true => board.squares().filter(|square| square.number().abs_diff(step.to.number()) <= 150).collect(),
            false => tape.numbers(window(&steps, place, theory.seats, tape)).map(Square::new).chain(passed).collect(),
        };
        // A square is worth a patch of its own only where a rule or a bounce makes its landings differ.
        let is_varied =
            square != Spot::Square(None) && (!step.moved.steps().is_empty() || board.overshoot() == Overshoot::Bounce);
        let spots = [Some(landing), is_varied.then_some(square), (!anywhere).then_some(own)];
        let changes_turn = step.moved.rules().next().is_some() && (step.moved.again() || step.moved.skip() > 0);
        let effects = |to: Square| {
            [(to != step.to).then_some(Effect::EndsOn(to)), changes_turn.then_some(Effect::OnlyEndsOn(to))]
        };
        let effects = squares.into_iter().filter(|&to| board.can_move_from(to)).flat_map(effects).flatten();
        patches.extend(effects.flat_map(|effect| spots.into_iter().flatten().map(move |spot| (spot, effect))));
    }
    for (place, step) in steps[..first_game].iter().enumerate() {
        let asks_anew =
            tape.ticks[window(&steps, place, 1, tape)].iter().any(|tick| tick.asks_since <= steps[0].ticks.start);
        let is_last = place + 1 == first_game;
        let effects = [
            (is_last && tape.has_broken_down, Effect::BreaksDown),
            ((is_last || asks_anew || theory.restarts) && !step.moved.won(), Effect::EndsGame),
            (step.moved.won(), Effect::EndsOn(Square::new(board.goal().number() - 1))),
            (step.moved.won(), Effect::EndsOn(step.moved.from())),
        ];
        let effects = effects.into_iter().filter(|(applies, _)| *applies);
        patches.extend(
            effects.flat_map(|(_, effect)| Spot::of(&step.moved).into_iter().take(2).map(move |spot| (spot, effect))),
        );
    }
    patches.into_iter().map(|(spot, effect)| with_patch(theory, spot, effect)).collect()
}

//! The search for the guess that explains the most, and the tests that it must pass.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use dicerace_core::rules::Game;

use super::corpus::Corpus;
use super::replay::{Fit, Guess, Replayed, Sample, fit};
use crate::positions::{dice_thrown, fixed_total, is_throw};
use crate::reading::dialogue::Role;

/// Guesses are compared on a few games, and the best is then fitted to many.
const FEW: Sample = Sample { runs: 12, items: 160 };
const MANY: Sample = Sample { runs: 150, items: 8000 };
/// The families of blanks that are tried as the ones that tell moves, the commonest first.
const MOST_FAMILIES: usize = 12;
const MOST_SEATS: usize = 6;
const MOST_IMPROVEMENTS: usize = 12;
/// A square fits by chance about once in six, so fewer moves than this prove nothing.
const FEWEST_MOVES: usize = 4;
/// Over so many moves, a player who has been overlooked leaves a number that varies like a die.
const MOVES_TO_SHOW_A_DIE: usize = 60;

/// The game's own number of players is preferred. A reading of one player's lines alone often scores more, since it
/// is blind to every fault in the order of turns and in how the game ends.
pub(super) fn best_of_any_count(game: &Game, corpus: &Corpus<'_>) -> Option<Fit> {
    let search = |seats: Vec<usize>| Search { game, corpus, seats, naming_line: 0 };
    let others = search((1..=MOST_SEATS).filter(|&seats| seats != game.players()).collect());
    let Some(own) = search(vec![game.players()]).best() else { return others.best() };
    let other = match own.guess.role.infers_throws() {
        true => others.best(),
        false
            if unexplained_die(game, corpus, &own).is_none()
                && borne_out(&own) >= MOVES_TO_SHOW_A_DIE
                && misfit(&own) < 0.25 =>
        {
            None
        }
        false => others.best_with_throws(),
    };
    let is_better = |other: &Fit| {
        let fits_better = match other.guess.seats < own.guess.seats {
            true => {
                let times = if own.guess.role.infers_throws() { 1 } else { 3 };
                4.0 * misfit(other) < misfit(&own) && borne_out(other) > times * borne_out(&own)
            }
            false => {
                // Squares that are told twice would otherwise pass for the moves of one more player.
                let news = Vec::from_iter(other.guess.slots.iter().copied().filter(|&slot| !own.explains(slot)));
                let has_news = 10 * corpus.count(&news) > corpus.count(&other.guess.slots);
                (has_news || misfit(&own) > 0.02)
                    && misfit(other) <= misfit(&own) + 0.05
                    && borne_out(other) > borne_out(&own)
            }
        };
        fits_better && unexplained_die(game, corpus, other).is_none()
    };
    Some(other.filter(is_better).unwrap_or(own))
}

/// The best guess once the players' names are known, if it does nearly as well as the one without them.
pub(super) fn best_with_names(game: &Game, corpus: &Corpus<'_>, nameless: &Fit, naming_line: isize) -> Option<Fit> {
    let best = Search { game, corpus, seats: vec![nameless.guess.seats], naming_line }.best();
    best.filter(|best| 10 * borne_out(best) >= 9 * borne_out(nameless))
}

/// A number such as the sum of the throws follows a token until its first jump, and then spoils the replay.
pub(super) fn without_impostors(game: &Game, corpus: &Corpus<'_>, mut best: Fit) -> Fit {
    let mut families = corpus.families_within(i64::MIN..=i64::MAX);
    let is_square = |slot: &usize| !best.guess.slots.contains(slot) && best.role(*slot).is_some();
    families.retain(|family| family.iter().any(is_square));
    for family in families.iter().take(MOST_FAMILIES) {
        if misfit(&best) > 0.02 {
            let ignored = [&best.guess.ignored[..], family].concat();
            let without = fit(game, corpus, Guess { ignored, ..best.guess.clone() }, MANY);
            if 2.0 * misfit(&without) < misfit(&best) && borne_out(&without) > borne_out(&best) {
                best = without;
            }
        }
    }
    best
}

struct Search<'a> {
    game: &'a Game,
    corpus: &'a Corpus<'a>,
    seats: Vec<usize>,
    naming_line: isize,
}

impl Search<'_> {
    fn best(&self) -> Option<Fit> {
        let told = self.best_with_throws();
        if self.corpus.has_typed_throws() || told.as_ref().is_some_and(|told| self.needs_no_inference(told)) {
            return told;
        }
        // Inferred throws fit more easily than printed ones, so they must explain clearly more, and every die.
        let inferred = [Role::New, Role::Changed].into_iter().filter_map(|role| self.best_in_role(role));
        let is_better = |inferred: &Fit| {
            told.as_ref().is_none_or(|told| {
                let has_more_players = told.guess.seats < self.game.players().min(inferred.guess.seats);
                let fits_better = inferred.guess.seats == told.guess.seats && 2.0 * misfit(inferred) < misfit(told);
                let is_junk = told.guess.seats > inferred.guess.seats && 4.0 * misfit(inferred) < misfit(told);
                10 * borne_out(inferred) > 11 * borne_out(told) && (has_more_players || fits_better || is_junk)
            })
        };
        let inferred = inferred.filter(|inferred| is_better(inferred) && self.is_whole(inferred));
        // Any new square can be read as a changed one, and that reading forgives more.
        inferred.reduce(|new, changed| if 2.0 * misfit(&changed) < misfit(&new) { changed } else { new }).or(told)
    }

    /// The best reading in which the throws are typed or printed.
    fn best_with_throws(&self) -> Option<Fit> {
        if self.corpus.has_typed_throws() {
            let typed = self.best_of([Vec::new()], Role::Throw, &self.seats)?;
            return Some(fit(self.game, self.corpus, typed.guess, MANY)).filter(|fit| self.is_beyond_chance(fit));
        }
        let dice = (dice_thrown(self.game, None).0 > 1).then_some(Role::Die);
        highest([Role::Throw].into_iter().chain(dice).filter_map(|role| self.best_in_role(role)))
    }

    /// Whether it fits closely, or else plainly has the dice, so that inferring them would only excuse wrong moves.
    fn needs_no_inference(&self, told: &Fit) -> bool {
        let has_dice =
            told.guess.role == Role::Die || told.guess.slots.iter().all(|&slot| is_die(self.game, self.corpus, slot));
        let is_close = 20 * borne_out(told) >= 19 * told.moves.len();
        (is_close || (has_dice && !can_throw_backwards(self.game) && misfit(told) < 0.3)) && self.is_whole(told)
    }

    fn is_whole(&self, fit: &Fit) -> bool {
        let has_all_players = fit.guess.seats >= self.game.players() || fit.guess.role.infers_throws();
        // A list of squares is so easy to fit that it must not stand in for a die that is printed.
        let is_printed = |slot: usize| fit.size_role(slot).is_some() && is_die(self.game, self.corpus, slot);
        let hides_a_die = fit.guess.role == Role::Changed
            && !can_throw_backwards(self.game)
            && (0..self.corpus.slots.len()).any(is_printed);
        has_all_players && !hides_a_die && unexplained_die(self.game, self.corpus, fit).is_none()
    }

    fn best_in_role(&self, role: Role) -> Option<Fit> {
        let mut all = self.corpus.families_within(plausible(self.game, role));
        if role.infers_throws() {
            // Any die reads like the first moves of many players.
            let dice = self.corpus.families_within(0..=plausible(self.game, Role::Throw).end() / 2);
            all.retain(|family| !dice.contains(family) || self.corpus.count(family) < FEWEST_MOVES);
        }
        // One throw may have a wording of its own, but a number that never changes, and comes often, is text.
        let most =
            all.iter().filter(|family| self.corpus.varies(family)).map(|family| self.corpus.count(family)).max()?;
        let may_tell = |family: &Vec<usize>| {
            2 * self.corpus.count(family) <= most
                && (role != Role::Throw
                    || self.corpus.slots[family[0]].values.keys().all(|total| is_throw(self.game, *total)))
        };
        all.retain(|family| self.corpus.varies(family) || may_tell(family));
        let families: Vec<&Vec<usize>> =
            all.iter().filter(|family| self.corpus.varies(family)).take(MOST_FAMILIES).collect();
        let joined = |families: &[&Vec<usize>]| families.iter().flat_map(|family| family.iter().copied()).collect();
        let mut starts: Vec<Vec<usize>> = families.iter().map(|&family| family.clone()).collect();
        starts.extend((2..=families.len()).map(|count| joined(&families[..count])));
        // The old square and the new may follow the same word.
        let commonest = |family: &&Vec<usize>| family.iter().copied().max_by_key(|&slot| self.corpus.slots[slot].count);
        let mixed = families.iter().take(2).filter(|family| family.len() > 1 && role == Role::New);
        starts.extend(mixed.filter_map(commonest).map(|slot| vec![slot]));
        let is_die = |family: &&Vec<usize>| family.iter().all(|&slot| self.has_only_faces(slot, role));
        starts.push(joined(&families.iter().copied().filter(is_die).collect::<Vec<_>>()));
        // Lines that differ in a word, such as the direction, mostly keep their numbers in the same order.
        let mut by_place: BTreeMap<(usize, usize), Vec<usize>> = BTreeMap::new();
        for &slot in families.iter().copied().flatten() {
            by_place.entry(self.corpus.slots[slot].place).or_default().push(slot);
        }
        let is_new = |slots: &Vec<usize>| !families.contains(&slots);
        starts.extend(by_place.into_values().filter(is_new));
        for (place, &first) in families.iter().enumerate().filter(|_| role != Role::Throw) {
            starts.extend(families.iter().skip(place + 1).take(3).map(|&second| joined(&[first, second])));
        }
        let seats = if role == Role::Changed { &self.seats[usize::from(self.seats[0] == 1)..] } else { &self.seats };
        // One throw may have a wording of its own, as in `1 step` and `2 steps`, and then neither fits alone.
        let with_a_rarer = families.iter().take(3).flat_map(|&first| {
            let rarer = all.iter().filter(move |second| self.corpus.count(second) < self.corpus.count(first));
            rarer.take(4).map(move |second| joined(&[first, second]))
        });
        let mut best = self.best_of(starts, role, seats).or_else(|| self.best_of(with_a_rarer, role, seats))?;
        for _ in 0..MOST_IMPROVEMENTS {
            let near: Vec<usize> =
                seats.iter().copied().filter(|seats| seats.abs_diff(best.guess.seats) <= 1).collect();
            let mut own = best.guess.slots.clone();
            own.sort_by_key(|&slot| std::cmp::Reverse(self.corpus.slots[slot].count));
            let single = own.iter().take(MOST_FAMILIES).map(std::slice::from_ref);
            let changes = all.iter().take(2 * MOST_FAMILIES).map(Vec::as_slice).chain(single);
            match self.best_of(changes.map(|change| toggled(&best.guess.slots, change)), role, &near) {
                Some(better) if self.improves(&better, &best) => best = better,
                _ => break,
            }
        }
        // Moves that are told in a way of their own, as near the goal, may be too rare to be among the few.
        best = fit(self.game, self.corpus, best.guess, MANY);
        let is_open = |fit: &Fit, slot: usize| fit.role(slot).is_none() && !fit.guess.slots.contains(&slot);
        let rest = all.iter().map(|family| family.iter().copied().filter(|&slot| is_open(&best, slot)).collect());
        let rest: Vec<Vec<usize>> = rest.filter(|family: &Vec<usize>| !family.is_empty()).take(MOST_FAMILIES).collect();
        for family in rest {
            if 4 * self.corpus.count(&family) < self.corpus.count(&best.guess.slots) {
                let slots = toggled(&best.guess.slots, &family);
                let more = fit(self.game, self.corpus, Guess { slots, ..best.guess.clone() }, MANY);
                best = if self.improves(&more, &best) { more } else { best };
            }
        }
        Some(best).filter(|best| self.is_beyond_chance(best))
    }

    /// Whether a slot holds nothing that the dice cannot show, in a role that begins a move.
    fn has_only_faces(&self, slot: usize, role: Role) -> bool {
        let faces = 1..=plausible(self.game, Role::Die).end() - 2;
        let is_face = |value: &i64| if role == Role::Die { faces.contains(value) } else { is_throw(self.game, *value) };
        !role.infers_throws() && self.corpus.slots[slot].values.keys().all(is_face)
    }

    fn best_of(&self, slots: impl IntoIterator<Item = Vec<usize>>, role: Role, seats: &[usize]) -> Option<Fit> {
        let naming_line = self.naming_line;
        let guesses = |slots: Vec<usize>| {
            seats.iter().map(move |&seats| Guess {
                role,
                slots: slots.clone(),
                seats,
                naming_line,
                ignored: Vec::new(),
            })
        };
        let fits = slots.into_iter().flat_map(guesses).map(|guess| fit(self.game, self.corpus, guess, FEW));
        highest(fits.filter(|fit| fit.score > 0.0 && has_varied_throws(self.game, fit)))
    }

    fn improves(&self, new: &Fit, old: &Fit) -> bool {
        new.score > old.score && (self.is_beyond_chance(new) || !self.is_beyond_chance(old))
    }

    fn is_beyond_chance(&self, fit: &Fit) -> bool {
        // A program may get every rule wrong and still be read rightly.
        let belied = fit.moves.iter().filter(|moved| moved.is_belied && moved.is_plain).count();
        // An inferred throw fits by chance far more often than a printed one.
        let fewest = FEWEST_MOVES
            * match (fit.guess.role.infers_throws(), fit.guess.seats == self.game.players()) {
                (false, _) => 1,
                (true, true) => 3,
                (true, false) => 3 * fit.guess.seats,
            };
        let is_enough = borne_out(fit) >= fewest + belied / 2 && 4 * borne_out(fit) >= fit.moves.len();
        is_enough && has_no_idle_seat(fit) && 3 * belied <= fit.moves.len() && has_varied_throws(self.game, fit)
    }
}

/// Whether a slot holds several throws and nothing else. The distance moved would show each jump too.
pub(super) fn is_die(game: &Game, corpus: &Corpus<'_>, slot: usize) -> bool {
    corpus.varies(&[slot]) && corpus.slots[slot].values.keys().all(|&total| is_throw(game, total))
}

fn can_throw_backwards(game: &Game) -> bool {
    game.actions().iter().any(|action| action.throws()[0].total() < 0)
}

/// The first of the best.
fn highest(fits: impl Iterator<Item = Fit>) -> Option<Fit> {
    fits.reduce(|best, other| if other.score > best.score { other } else { best })
}

/// The share of the moves that are belied.
fn misfit(fit: &Fit) -> f64 {
    fit.moves.iter().filter(|moved| moved.is_belied).count() as f64 / fit.moves.len() as f64
}

fn borne_out(fit: &Fit) -> usize {
    fit.moves.iter().filter(|moved| moved.is_borne_out && !moved.is_belied).count()
}

/// A count of rounds can pass for the throws of one more player, whose squares are never told.
fn has_no_idle_seat(fit: &Fit) -> bool {
    (0..fit.guess.seats).all(|seat| {
        let own = || fit.moves.iter().filter(move |moved| moved.seat == seat);
        8 * own().filter(|moved| moved.is_borne_out).count() + 3 >= own().count()
    })
}

/// A count of turns moves like a token that always throws 1, and so does a token whose die we keep typing as 1.
/// A move that is told twice, as on a scoreboard, looks like two players who throw alike.
fn has_varied_throws(game: &Game, fit: &Fit) -> bool {
    // No blank tells the throws that we choose ourselves, and those may well be alike.
    if fit.guess.slots.is_empty() {
        return true;
    }
    let mut counts: BTreeMap<i64, usize> = BTreeMap::new();
    fit.moves.iter().filter_map(|moved| moved.total).for_each(|total| *counts.entry(total).or_default() += 1);
    let chosen = |id| {
        game.action(id).throws().iter().map(move |throw| throw.weight() as f64 / game.action(id).total_weight() as f64)
    };
    let of_dice = game.action_ids().filter(|&id| fixed_total(game, id).is_none());
    let Some(likeliest) = of_dice.flat_map(chosen).reduce(f64::max) else { return true };
    let (commonest, all) = (counts.values().max().copied().unwrap_or(0), counts.values().sum::<usize>());
    let is_chance = |same: usize, all: usize| same as f64 <= all as f64 * (2.0 * likeliest + 1.0) / 3.0 + 3.0;
    let is_repeat = |moves: &&[Replayed]| moves[0].total.is_some() && moves[0].total == moves[moves.len() - 1].total;
    let is_echoed = |seat: usize, lag: usize| {
        let own = || fit.moves.windows(lag + 1).filter(|moves| moves[0].seat == seat);
        !is_chance(own().filter(is_repeat).count(), own().count())
    };
    let seats = fit.guess.seats;
    let has_echo = || (0..seats).any(|seat| (1..2 * seats).any(|lag| is_echoed(seat, lag)));
    counts.len() > 1
        && is_chance(commonest.max(fit.moves.windows(2).filter(is_repeat).count()), all)
        && !(fit.guess.role.infers_throws() && has_echo())
}

/// `slots` with those of `change`, or without them if it has them all.
fn toggled(slots: &[usize], change: &[usize]) -> Vec<usize> {
    let others = slots.iter().copied().filter(|slot| !change.contains(slot));
    let is_there = change.iter().all(|slot| slots.contains(slot));
    others.chain(change.iter().copied().filter(|_| !is_there)).collect()
}

/// The numbers that a blank in this role may hold, with room for faulty dice.
fn plausible(game: &Game, role: Role) -> RangeInclusive<i64> {
    let totals = || game.actions().iter().flat_map(|action| action.throws()).map(|throw| throw.total());
    let (least, greatest) = (totals().min().unwrap_or(0), totals().max().unwrap_or(0));
    let sides = game.actions().iter().filter_map(|action| action.dice.single_dice()).flat_map(|(sides, _)| sides);
    let (least, greatest) = match role {
        Role::Throw => (least.min(0), greatest.saturating_mul(2)),
        Role::Die => (0, sides.max().unwrap_or(0).saturating_add(2)),
        _ => (
            game.board().lowest().number().saturating_sub(greatest),
            game.board().goal().number().saturating_add(greatest),
        ),
    };
    least..=greatest.max(least)
}

/// A line that comes with many of the moves, with a number that varies like a die and that nothing accounts for.
pub(super) fn unexplained_die<'r>(game: &Game, corpus: &Corpus<'r>, fit: &Fit) -> Option<&'r str> {
    let totals = game.actions().iter().flat_map(|action| action.throws()).map(|throw| throw.total().saturating_abs());
    let (moves, greatest) = (corpus.count(&fit.guess.slots), totals.max()?);
    // Single dice are accounted for by their total.
    let is_part = |slot: usize| {
        dice_thrown(game, None).0 > 1
            && corpus.slots[slot].values.keys().all(|face| plausible(game, Role::Die).contains(face))
    };
    let is_open = |&slot: &usize| !fit.explains(slot) && !is_part(slot) && corpus.slots[slot].values.len() >= 5;
    let mut families = corpus.families_within(0..=greatest.saturating_add(1));
    families.iter_mut().for_each(|family| family.retain(is_open));
    let family = families.into_iter().find(|family| !family.is_empty() && 4 * corpus.count(family) >= moves)?;
    Some(corpus.slots[family[0]].example)
}

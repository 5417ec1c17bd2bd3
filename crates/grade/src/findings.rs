//! From wrong moves to findings: one for each bug, under the check that a student would look at.

use std::collections::{BTreeMap, BTreeSet};

use dicerace_core::rules::{Game, Move, Overshoot, RuleId, Square, Step};

use super::coverage::Coverage;
use super::evidence::{CheckTally, SeenMove, size};
use super::mutants::{Mutant, mutants};
use super::topic::Topic;

/// Wrong moves past this many are counted and shown, but no cause is sought for them.
const MAX_DIAGNOSED: usize = 3000;

/// What two wrong moves may have in common.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Symptom {
    Mutant(usize),
    OffBy(i64),
}

/// Files each wrong move under the most particular check that it tests, unless a more general one fails in the same
/// way: a wrong rule is then not found again in each of its overlaps. An ordinary move that the program applied a
/// rule to is filed under that rule.
pub fn file<'s>(
    coverage: &Coverage<'_>,
    seen: impl Iterator<Item = &'s SeenMove>,
    tallies: &mut BTreeMap<Topic, CheckTally>,
) {
    let (right, mut wrong): (Vec<&SeenMove>, Vec<&SeenMove>) = seen.partition(|seen| seen.is_right);
    if wrong.is_empty() {
        return;
    }
    wrong.sort_by_cached_key(|seen| if seen.is_plain { 0 } else { coverage.topics_of(&seen.moved).len() });
    let diagnosed = &wrong[..wrong.len().min(MAX_DIAGNOSED)];
    let diagnosis = Diagnosis::new(coverage, &right, diagnosed);
    let misapplied = diagnosis.misapplied(coverage, diagnosed);

    let mut symptoms_of: BTreeMap<Topic, BTreeSet<Symptom>> = BTreeMap::new();
    for (index, seen) in wrong.iter().enumerate() {
        let causes = diagnosis.likeliest(index);
        let mut as_if: Vec<String> = causes.iter().map(|&cause| diagnosis.mutants[cause].as_if(&seen.moved)).collect();
        let off_by = Symptom::OffBy(seen.end.saturating_sub(seen.moved.to().number()));
        let symptoms: BTreeSet<Symptom> = causes.iter().map(|&cause| Symptom::Mutant(cause)).chain([off_by]).collect();
        let topics = coverage.topics_of(&seen.moved);
        let own = topics[topics.len() - 1];
        let fails_alike = |topic: &Topic| symptoms_of.get(topic).is_some_and(|known| !known.is_disjoint(&symptoms));
        // A rule that applies on the wrong squares may do so on the goal too.
        let applied = causes.iter().filter_map(|&cause| diagnosis.mutants[cause].rule_applied(&seen.moved));
        let applied = applied.filter_map(|name| rule_named(coverage.game, name)).map(|rule| coverage.rule_topic(rule));
        let filed = match misapplied.get(&index) {
            Some((rule, words)) => {
                as_if.extend(words.clone());
                *rule
            }
            None => [Topic::Plain].into_iter().chain(topics).chain(applied).find(fails_alike).unwrap_or(own),
        };
        symptoms_of.entry(filed).or_default().extend(symptoms);
        if filed != own {
            let tally = tallies.entry(own).or_default();
            (tally.excused, tally.excused_by) = (tally.excused + seen.times, Some(filed));
        }

        let (from, throw) = size(&seen.moved);
        // An example of the check's own kind is clearer than one that it has taken over.
        let rank = (if filed == own { from } else { from.saturating_add(u64::MAX / 2) }, throw);
        let example = || {
            let links = [", as if ", ", or as if "];
            let as_if: String = links.iter().zip(as_if).map(|(link, cause)| format!("{link}{cause}")).collect();
            let should = should_end(coverage.game, &seen.moved);
            format!("{should}; the program went to {}{as_if}{}", seen.end, seen.proof)
        };
        tallies.entry(filed).or_default().add_fault(&format!("{:?}", causes.first()), rank, seen.times, example);
    }
}

/// The changes to the rules that would account for the wrong moves.
struct Diagnosis<'g> {
    mutants: Vec<Mutant<'g>>,
    /// For each wrong move, the mutants that end it where the program did.
    causes: Vec<Vec<usize>>,
    /// For each mutant: whether it agrees with every right move, and how many wrong ones it accounts for.
    merit: Vec<(bool, usize)>,
}

impl<'g> Diagnosis<'g> {
    fn new(coverage: &Coverage<'g>, right: &[&SeenMove], wrong: &[&SeenMove]) -> Self {
        let mutants = mutants(coverage.game);
        let mut by_case: BTreeMap<Vec<Topic>, Vec<usize>> = BTreeMap::new();
        for (index, seen) in wrong.iter().enumerate() {
            by_case.entry(coverage.topics_of(&seen.moved)).or_default().push(index);
        }
        let (mut causes, mut merit) = (vec![Vec::new(); wrong.len()], Vec::new());
        for (number, mutant) in mutants.iter().enumerate() {
            let fits = |seen: &&SeenMove| mutant.ends_on(&seen.moved, seen.end);
            let is_consistent = right.iter().all(fits);
            let mut explained = 0;
            for alike in by_case.values().filter(|_| is_consistent || mutant.may_be_local()) {
                let fitting: Vec<usize> = alike.iter().copied().filter(|&index| fits(&wrong[index])).collect();
                // Among many wrong moves of one kind, a few fit almost any mutant by chance.
                if 2 * fitting.len() >= alike.len() || (is_consistent && 4 * fitting.len() >= alike.len()) {
                    fitting.iter().for_each(|&index| causes[index].push(number));
                    explained += fitting.len();
                }
            }
            merit.push((is_consistent, explained));
        }
        Self { mutants, causes, merit }
    }

    /// The rules that account for the wrong ordinary moves, if together they account for nearly all.
    /// Each comes with words for the cause, where no mutant gives them.
    fn misapplied(&self, coverage: &Coverage<'_>, wrong: &[&SeenMove]) -> BTreeMap<usize, (Topic, Option<String>)> {
        let game = coverage.game;
        let explain = |index: usize| {
            let SeenMove { moved, end, .. } =
                Some(wrong[index]).filter(|seen| seen.end != seen.moved.from().number())?;
            if let Some(&cause) = self.likeliest(index).first() {
                return Some((rule_named(game, self.mutants[cause].rule_applied(moved)?)?, None));
            }
            let forced = self.mutants.iter().filter(|mutant| mutant.may_be_local() && mutant.ends_on(moved, *end));
            // A miscount by a square or two often ends where some jump does.
            let is_leap = end.abs_diff(moved.to().number()) > 2;
            let jumps_there =
                |jumps: &Vec<(Square, Square)>| is_leap && jumps.iter().any(|(_, to)| to.number() == *end);
            let by_jump = || game.rule_ids().find(|&id| game.rule(id).jumps.as_ref().is_some_and(jumps_there));
            let rule =
                forced.filter_map(|mutant| rule_named(game, mutant.rule_applied(moved)?)).next().or_else(by_jump)?;
            Some((rule, Some(format!("{} applied on {}", game.rule(rule).name(), moved.landed()))))
        };
        let plain = (0..wrong.len()).filter(|&index| wrong[index].is_plain);
        let explained = plain.clone().filter_map(|index| Some((index, explain(index)?)));
        let found: BTreeMap<_, _> =
            explained.map(|(index, (rule, words))| (index, (coverage.rule_topic(rule), words))).collect();
        if 4 * found.len() >= 3 * plain.count() { found } else { BTreeMap::new() }
    }

    /// The best causes of one wrong move: several only if the evidence cannot tell them apart.
    fn likeliest(&self, wrong: usize) -> Vec<usize> {
        let causes = self.causes.get(wrong).map_or(&[][..], Vec::as_slice);
        let merit = |cause: usize| (self.merit[cause], self.mutants[cause].may_be_local());
        let best = causes.iter().map(|&cause| merit(cause)).max();
        let tied = causes.iter().copied().filter(|&cause| Some(merit(cause)) == best);
        tied.take(if best.is_some_and(|((is_consistent, _), _)| is_consistent) { usize::MAX } else { 1 }).collect()
    }
}

pub(crate) fn rule_named(game: &Game, name: &str) -> Option<RuleId> {
    game.rule_ids().find(|&id| game.rule(id).name() == name)
}

/// "from 94, a throw of 10".
pub(crate) fn the_move(game: &Game, moved: &Move) -> String {
    let (from, throw) = (moved.from(), moved.throw());
    let noun = if game.action(moved.action()).dice.is_fixed() { "move" } else { "throw" };
    let dice = match (throw.low(), throw.high()) {
        (low, high) if low != high => format!(" (lowest die {low}, highest {high})"),
        _ if throw.doubles() => " (doubles)".to_owned(),
        _ => String::new(),
    };
    let action = game.action(moved.action());
    // Where actions differ in more than their dice, the throw alone does not say what happens.
    let is_own_way = action.to.is_some() || game.rules().iter().any(|rule| rule.actions.is_some());
    let by = if is_own_way && game.actions().len() > 1 { format!(" by {}", action.name()) } else { String::new() };
    let label = action.labels.of(throw.total()).map_or(String::new(), |label| format!(" ({label})"));
    format!("from {from}{}, a {noun} of {}{label}{dice}{by}", game.beyond_square(moved.state()), throw.total())
}

/// The finding on a throw that went astray before any rule.
pub(crate) fn landed_wrongly(game: &Game, moved: &Move, landed: i64) -> String {
    format!("{} should land on {}; the program landed on {landed}", the_move(game, moved), moved.landed())
}

/// "from 94, a throw of 10 should end on 4 (wrap)".
pub(crate) fn should_end(game: &Game, moved: &Move) -> String {
    let reason = |step: &Step| match *step {
        Step::Rule { rule, rolled: Some(rolled), .. } => format!("{}, which threw {rolled}", game.rule(rule).name()),
        Step::Rule { rule, .. } => game.rule(rule).name().to_owned(),
        Step::Spared { rule, .. } => format!("{} did not come up", game.rule(rule).name()),
        Step::Declined { rule, .. } => format!("no to {}", game.rule(rule).name()),
        Step::Overshoot { .. } if game.board().overshoot() == Overshoot::Bounce => "a bounce off the goal".to_owned(),
        Step::Overshoot { .. } => "past the goal".to_owned(),
        Step::Lowest { .. } => "the lowest square".to_owned(),
    };
    let mut reasons: Vec<String> = moved.steps().iter().map(reason).collect();
    reasons.dedup();
    let reasons = if reasons.is_empty() { String::new() } else { format!(" ({})", reasons.join(", then ")) };
    let wins = if moved.won() { " and win" } else { "" };
    format!("{} should end on {}{reasons}{wins}", the_move(game, moved), moved.to())
}

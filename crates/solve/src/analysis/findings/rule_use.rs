//! Where each rule applies in play, and the findings about rules that do less than they seem to.

use std::collections::{BTreeMap, BTreeSet};

use dicerace_core::rules::text::list;
use dicerace_core::rules::{Concern, Game, Move, RuleId, Square, Step};
use rustc_hash::FxHashSet;

use super::finding::{Finding, MAX_LISTED, named_rules, named_squares};
use super::jumps::unchained_jumps;

/// A file with thousands of rules could otherwise give thousands of findings of one kind.
const MAX_PER_KIND: usize = 100;
/// Rules that may be tried in the search for overlaps, which loading's budget does not cover.
const OVERLAP_BUDGET: u64 = 1_000_000_000;

pub(super) struct RuleUse<'a> {
    game: &'a Game,
    /// By rule.
    applies: Vec<bool>,
    /// Where each rule that lists its squares has applied.
    applies_on: FxHashSet<(RuleId, Square)>,
    /// The holding squares that a token can stand on. They hold even where an earlier rule hides theirs.
    holding: BTreeSet<Square>,
    /// By the rule that applied and a later one that matched too.
    overlaps: BTreeMap<(RuleId, RuleId), BTreeSet<Square>>,
    steps: u64,
}

impl<'a> RuleUse<'a> {
    /// `stood_on` is every square that a token can stand on.
    pub fn new(game: &'a Game, stood_on: impl Iterator<Item = Square>) -> Self {
        Self {
            game,
            applies: vec![false; game.rules().len()],
            applies_on: FxHashSet::default(),
            holding: stood_on.filter(|&square| game.holds(square)).collect(),
            overlaps: BTreeMap::new(),
            steps: 0,
        }
    }

    pub fn add(&mut self, moved: &Move) {
        for step in moved.steps() {
            if let Step::Rule { rule, square, .. } = *step {
                self.applies[rule.index()] = true;
                self.applies_on.extend(self.game.rule(rule).listed_squares().next().map(|_| (rule, square)));
            }
        }
        if self.steps < OVERLAP_BUDGET && !moved.steps().is_empty() {
            for (square, first, later) in self.game.overlaps_counted(moved, &mut self.steps) {
                self.steps += 20;
                self.overlaps.entry((first, later)).or_default().insert(square);
            }
        }
    }

    pub fn findings(&self) -> Vec<Finding> {
        let mut findings: Vec<Finding> = self.overlapping().take(MAX_PER_KIND).collect();
        let hidden = self.overlaps.iter().flat_map(|(&(_, later), on)| on.iter().map(move |&square| (later, square)));
        let hidden: FxHashSet<(RuleId, Square)> = hidden.collect();
        let hiding: FxHashSet<RuleId> = self.overlaps.keys().map(|&(first, _)| first).collect();
        let mut add = |concern, find: &dyn Fn(RuleId) -> Option<Finding>| {
            let rules = self.game.rule_ids().filter(|&id| !self.game.rule(id).intends(concern));
            findings.extend(rules.filter_map(find).take(MAX_PER_KIND));
        };
        add(Concern::DeadRule, &|id| (!self.is_used(id)).then(|| self.dead_rule(id)));
        add(Concern::DeadSquare, &|id| self.dead_squares(id, &hidden));
        // Keeping a later rule off a square is an effect too.
        add(Concern::NoEffect, &|id| self.without_effect(id).filter(|_| !hiding.contains(&id)));
        findings.extend(self.unchained());
        findings
    }

    fn holds_on(&self, id: RuleId, square: Square) -> bool {
        self.game.rule(id).hold && self.holding.contains(&square)
    }

    fn is_used(&self, id: RuleId) -> bool {
        self.applies[id.index()] || self.game.rule(id).listed_squares().any(|square| self.holds_on(id, square))
    }

    fn overlapping(&self) -> impl Iterator<Item = Finding> {
        let game = self.game;
        let is_intended = |id: RuleId| game.rule(id).intends(Concern::Overlap);
        let unintended =
            self.overlaps.iter().filter(move |((first, later), _)| !is_intended(*first) && !is_intended(*later));
        unintended.map(|(&(first, later), squares)| {
            let (applied, hidden) = (named_rules(game, &[first]), named_rules(game, &[later]));
            let message = format!("on {}, {hidden} matches too, but only {applied} applies", named_squares(squares));
            let help = "the first matching rule wins: reorder them, or narrow one, if that is not what you mean";
            Finding::new(game, Concern::Overlap, squares.iter().copied(), &[later, first], message, help)
        })
    }

    fn dead_rule(&self, id: RuleId) -> Finding {
        let game = self.game;
        let squares: Vec<Square> = game.rule(id).listed_squares().collect();
        let hiding: Vec<RuleId> =
            self.overlaps.keys().filter(|(_, later)| *later == id).map(|&(first, _)| first).collect();
        let (reason, help) = if hiding.is_empty() {
            (format!("no landing matches it{}", self.note_on_start(&squares)), "correct its trigger, or remove it")
        } else {
            (format!("wherever it matches, it comes after {}", named_rules(game, &hiding)), "move it up, or remove it")
        };
        let message = format!("{} never applies: {reason}", named_rules(game, &[id]));
        Finding::new(game, Concern::DeadRule, squares, &[&[id], &hiding[..]].concat(), message, help)
    }

    /// The listed squares where a rule that applies elsewhere never does, unless an overlap already says so.
    fn dead_squares(&self, id: RuleId, hidden: &FxHashSet<(RuleId, Square)>) -> Option<Finding> {
        let game = self.game;
        let is_live = |square| self.applies_on.contains(&(id, square)) || self.holds_on(id, square);
        let dead = game.rule(id).listed_squares().filter(|&square| !is_live(square) && !hidden.contains(&(id, square)));
        let dead = Some(Vec::from_iter(dead)).filter(|dead| !dead.is_empty() && self.is_used(id))?;
        let (rule, squares, note) = (named_rules(game, &[id]), named_squares(&dead), self.note_on_start(&dead));
        let message = format!("{rule} never applies on {squares}: no landing there matches it{note}");
        Some(Finding::new(game, Concern::DeadSquare, dead, &[id], message, "choose another square, or remove this one"))
    }

    fn note_on_start(&self, squares: &[Square]) -> &'static str {
        if squares.contains(&self.game.board().start()) { ", and beginning on the start is no landing" } else { "" }
    }

    fn without_effect(&self, id: RuleId) -> Option<Finding> {
        let (game, rule) = (self.game, self.game.rule(id));
        let has_wording = rule.says.as_ref().is_some_and(|says| !says.is_empty()) || rule.about.is_some();
        (self.is_used(id) && !rule.has_effect() && !has_wording).then(|| {
            let message = format!("{} has no effect and no wording", named_rules(game, &[id]));
            let help = "say what happens with an effect such as `to`, `skip` or `set`, or give it a line with `says`";
            Finding::new(game, Concern::NoEffect, rule.listed_squares(), &[id], message, help)
        })
    }

    fn unchained(&self) -> Vec<Finding> {
        let game = self.game;
        let mut jumps = unchained_jumps(game);
        jumps.retain(|jump| {
            self.applies_on.contains(&(jump.rule, jump.from)) && !game.rule(jump.rule).intends(Concern::Unchained)
        });
        let by_rule = jumps.chunk_by(|a, b| a.rule == b.rule).take(MAX_PER_KIND);
        let findings = by_rule.map(|jumps| {
            let (rule, next) = (jumps[0].rule, Vec::from_iter(BTreeSet::from_iter(jumps.iter().map(|jump| jump.next))));
            let routes = jumps.iter().take(MAX_LISTED).map(|jump| format!("from {} to {}", jump.from, jump.to));
            let (name, routes, next_name) = (named_rules(game, &[rule]), list(routes, "and"), named_rules(game, &next));
            let message =
                format!("{name} goes {routes}, where {next_name} would jump again, but the token stays there");
            let help = "add `chain = true` to follow the second jump, or move one of them";
            let squares = BTreeSet::from_iter(jumps.iter().flat_map(|jump| [jump.from, jump.to]));
            let rules = Vec::from_iter([rule].into_iter().chain(next.into_iter().filter(|&next| next != rule)));
            Finding::new(game, Concern::Unchained, squares, &rules, message, help)
        });
        findings.collect()
    }
}

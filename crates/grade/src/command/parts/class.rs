//! The parts that make up a class: its constructor, and the methods that play its game.

use std::collections::{BTreeMap, BTreeSet};

use super::Grading;
use super::caller::Caller;
use super::checks::{check, hidden};
use super::constants::Behaviour;
use super::drivers::driver;
use super::methods::Methods;
use super::moves::MoveEnds;
use super::object::{Object, PLAYERS};
use super::search::{file_of, files_found, likeliest_class};
use super::tour::Tour;
use crate::Ungraded;
use crate::assignment::{PartKind, PartSpec, totals};

/// So many whole games show whether a changed constant has changed them.
const GAMES_OBSERVED: u64 = 6;

/// The name of each method that is as its part asks.
type MethodNames<'n> = BTreeMap<PartKind, &'n str>;

impl Grading<'_> {
    pub(super) fn class(&mut self) -> Result<(), Ungraded> {
        let Some(class) = self.assignment.part(PartKind::Class) else { return Ok(()) };
        let parts: Vec<&PartSpec> = self.assignment.parts.iter().filter(|part| part.kind.is_method()).collect();
        let mut found = file_of(&self.sources, class)?.map(|source| (source, class.owner.as_str()));
        if found.is_none() {
            self.lacks(class, &files_found(&self.sources, true));
            found = likeliest_class(&self.sources, &parts);
        }
        let Some((source, owner)) = found else { return Ok(()) };
        let driver = driver(source, owner, &[]);
        let Some((mut caller, members)) = self.open(&driver, &[&parts[..], &[class]].concat())? else { return Ok(()) };
        let mut names = parts.iter().filter_map(|part| Some((part.kind, self.require(&members, part)?))).collect();
        if owner == class.owner && self.require(&members, class).is_some() {
            let made = caller.ask("new", "game", &[PLAYERS as i64]);
            let fault =
                made.err().map(|breakdown| format!("for {PLAYERS} players, the constructor {}", breakdown.words));
            self.mark(class, vec![check("", 1.0, "it makes a game", fault)]);
        }
        let Some(object) = &self.find_object(&mut caller, &members) else { return caller.check() };
        let ends = self.methods(&mut caller, object, &mut names);

        let (coverage, methods) =
            (self.grader.coverage, Methods { game: self.game, object, own_ends: MoveEnds::new() });
        self.constants(&driver, caller, ends, &|caller, known| {
            let mut seen = Behaviour::default();
            if let Some(name) = names.get(&PartKind::MoveBy) {
                let tour = || Some(Tour::make(coverage, caller, object, name).ok()?.moves.ends);
                seen.ends = known.or_else(tour).unwrap_or_default();
            }
            if let Some(name) = names.get(&PartKind::MoveAtRandom) {
                seen.throws = methods.die(name).results(caller);
            }
            if let Some(name) = names.get(&PartKind::WholeGame) {
                seen.finishes = methods.finishes(caller, name, GAMES_OBSERVED).unwrap_or_default();
            }
            seen
        })
    }

    /// Marks each method, and gives the moves that were made. One that hangs is taken out of `names`, since it would
    /// hang again in every copy.
    fn methods(&mut self, caller: &mut Caller<'_>, object: &Object, names: &mut MethodNames<'_>) -> MoveEnds {
        let (all, mut ends) = (names.clone(), MoveEnds::new());
        let mut methods = Methods { game: self.game, object, own_ends: MoveEnds::new() };
        // They come in the order of their kinds, so the moves are known before the methods that rely on them.
        for part in &self.assignment.parts {
            let Some(&name) = all.get(&part.kind).filter(|_| !caller.has_given_up()) else { continue };
            let earlier_hangs = caller.hangs;
            let judged = match part.kind {
                PartKind::Location => Ok(methods.location(caller)),
                PartKind::MoveBy => {
                    let Ok(tour) = Tour::make(self.grader.coverage, caller, object, name) else { continue };
                    self.played.moves += tour.moves.count();
                    ends = tour.moves.ends.clone();
                    if self.can_move(&ends) {
                        methods.own_ends = ends.clone();
                    }
                    let alone = match !methods.own_ends.is_empty() || tour.bystander.is_some() {
                        true => check("moving nobody else", 2.0, "the others stay where they are", tour.bystander),
                        false => hidden("moving nobody else", 2.0, "a move"),
                    };
                    Ok([tour.moves.checks(self.grader.coverage.reachable_topics.clone()), vec![alone]].concat())
                }
                PartKind::MoveAtRandom => methods.die(name).judge(caller),
                PartKind::NextMove => Ok(methods.next_move(caller, name)),
                _ => {
                    let arguments = [object.number(1), 2];
                    let call = |kind: PartKind| Some((*all.get(&kind)?, &arguments[..kind.parameters().len()]));
                    methods.whole_game(caller, name, call(PartKind::NextMove).or(call(PartKind::MoveBy)))
                }
            };
            match judged {
                Ok(checks) => self.mark(part, checks),
                Err(breakdown) => self.lose(part, "it breaks down", breakdown.words),
            }
            // Only a tour goes on after a hang of its own.
            if caller.has_just_hung || (part.kind == PartKind::MoveBy && caller.hangs > earlier_hangs) {
                names.remove(&part.kind);
            }
        }
        ends
    }

    /// Code that hardly moves must not excuse the methods that rely on it.
    fn can_move(&self, ends: &MoveEnds) -> bool {
        let start = self.game.board().start().number();
        let firsts: BTreeSet<_> = ends.range((start, i64::MIN)..=(start, i64::MAX)).map(|(_, end)| end).collect();
        2 * firsts.len() > totals(self.game).len()
    }
}

//! The parts that make up a class: its constructor, and the methods that play its game.

use std::collections::{BTreeMap, BTreeSet};

use dicerace_core::rules::text::{counted, list};

use super::Grading;
use super::caller::{Called, Caller, HUNG, Member, attempt};
use super::constants::{Behaviour, Experiment};
use super::methods::Methods;
use super::object::{Object, PLAYERS};
use super::search::{files_found, home_of, likeliest_class, member_for, members_found};
use super::tour::Tour;
use crate::Ungraded;
use crate::assignment::{Kind, Part, totals};

/// So many whole games show whether a changed constant has changed them.
const GAMES_OBSERVED: u64 = 6;

/// The name of each method that is as its part asks.
type Names<'n> = BTreeMap<Kind, &'n str>;

impl<'g> Grading<'g> {
    pub(super) fn class(&mut self) -> Result<(), Ungraded> {
        let Some(class) = self.assignment.part(Kind::Class) else { return Ok(()) };
        let methods: Vec<&Part> = self.assignment.parts.iter().filter(|part| part.kind.is_method()).collect();
        let mut home = home_of(&self.sources, class)?.map(|source| (source, class.owner.as_str()));
        if home.is_none() {
            self.lacks(class, &files_found(&self.sources, true));
            home = likeliest_class(&self.sources, &methods);
        }
        let Some((source, owner)) = home else { return Ok(()) };
        let workshop = self.workshop;
        let build = |edits: &[_]| workshop.caller(source, owner, &[], edits);
        let Some((mut caller, members)) = self.open(build(&[])?, source, &[&methods[..], &[class]].concat())? else {
            return Ok(());
        };
        let mut names = Names::new();
        for &part in &methods {
            match member_for(&members, part, self.language) {
                Some(member) => _ = names.insert(part.kind, &member.name),
                None => self.lacks(part, &members_found(&members, part)),
            }
        }
        if owner == class.owner {
            self.constructor(&mut caller, &members, class)?;
        }
        let start = self.coverage.game.board().start().number();
        let Some(object) = Object::find(&mut caller, &members, self.assignment, self.language, start)? else {
            return Ok(());
        };
        self.methods(&mut caller, &object, &names)?;
        if let Some(part) = self.assignment.part(Kind::Constants) {
            let observe = |caller: &mut Caller<'g>| self.observe(caller, &object, &names);
            let experiment =
                Experiment { game: self.coverage.game, sources: &self.sources, build: &build, observe: &observe };
            let checks = experiment.judge(&observe(&mut caller)?, self.scheme(part))?;
            self.checks.insert(part.kind, checks);
        }
        Ok(())
    }

    fn constructor(&mut self, caller: &mut Caller<'g>, members: &[Member], part: &'g Part) -> Result<(), Ungraded> {
        if member_for(members, part, self.language).is_none() {
            self.lacks(part, &members_found(members, part));
            return Ok(());
        }
        let (scheme, made) = (self.scheme(part), caller.ask("new", "game", &[PLAYERS as i64])?);
        let fault = made.err().map(|breakdown| format!("for {PLAYERS} players, the constructor {}", breakdown.words));
        self.checks.insert(part.kind, scheme.marked(vec![scheme.check("", 1.0, "it makes a game", fault)]));
        Ok(())
    }

    fn methods(&mut self, caller: &mut Caller<'g>, object: &Object, names: &Names<'_>) -> Result<(), Ungraded> {
        let (coverage, mut own_ends) = (self.coverage, BTreeMap::new());
        // They come in the order of their kinds, so the moves are known before the methods that rely on them.
        for (&kind, &name) in names {
            let Some(scheme) = self.assignment.part(kind).map(|part| self.scheme(part)) else { continue };
            let methods = Methods { game: coverage.game, object, own_ends: &own_ends };
            let checks = match kind {
                _ if caller.has_given_up() => continue,
                Kind::Location => {
                    let fault = self.misplaced(caller, object)?.unwrap_or_else(|breakdown| Some(breakdown.words));
                    scheme.marked(vec![scheme.check("", 1.0, "a new game has everyone on the start", fault)])
                }
                Kind::MoveBy => {
                    let Ok(mut tour) = Tour::make(coverage, caller, object, name)? else { continue };
                    self.played.moves += tour.moves.count();
                    // Code that hardly moves must not excuse the methods that rely on it.
                    let start = coverage.game.board().start().number();
                    let firsts: BTreeSet<_> =
                        tour.moves.ends.range((start, i64::MIN)..=(start, i64::MAX)).map(|(_, end)| end).collect();
                    if 2 * firsts.len() > totals(coverage.game).len() {
                        own_ends = std::mem::take(&mut tour.moves.ends);
                    }
                    let alone = match own_ends.is_empty() && tour.bystander.is_none() {
                        true => scheme.hidden("moving nobody else", 2.0, "a move"),
                        false => {
                            scheme.check("moving nobody else", 2.0, "the others stay where they are", tour.bystander)
                        }
                    };
                    scheme.marked([tour.moves.checks(scheme, coverage.reachable_topics.clone()), vec![alone]].concat())
                }
                Kind::MoveAtRandom => methods.throwing(name, |die| die.judge(caller, scheme))?,
                Kind::NextMove => methods.next_move(caller, name, scheme)?,
                _ => {
                    let arguments = [object.first + 1, 2];
                    let call = |kind: Kind| Some((*names.get(&kind)?, &arguments[..kind.parameters().len()]));
                    methods.whole_game(caller, name, call(Kind::NextMove).or(call(Kind::MoveBy)), scheme)?
                }
            };
            self.checks.insert(kind, checks);
        }
        Ok(())
    }

    /// What is wrong with where the players of new games stand, when they are counted from 0.
    fn misplaced(&self, caller: &mut Caller<'g>, object: &Object) -> Called<Option<String>> {
        let (object, start) = (Object { first: 0, ..object.clone() }, self.coverage.game.board().start().number());
        for size in [PLAYERS, 2, 6] {
            let players = attempt!(object.begin(caller, size));
            let squares = attempt!(object.squares(caller, players));
            if squares.iter().any(|&square| square != start) {
                let (players, squares) = (counted(players as u64, "player"), list(squares, "and"));
                return Ok(Ok(Some(format!(
                    "a new game should have everyone on {start}; one of {players} has them on {squares}"
                ))));
            }
        }
        Ok(Ok(None))
    }

    fn observe(&self, caller: &mut Caller<'g>, object: &Object, names: &Names<'_>) -> Result<Behaviour, Ungraded> {
        let (methods, mut seen) =
            (Methods { game: self.coverage.game, object, own_ends: &BTreeMap::new() }, Behaviour::default());
        // A call that hangs would hang again in every copy.
        let has_broken_down = |kind: &Kind| {
            let mut examples = self.checks.get(kind).into_iter().flatten().flat_map(|check| &check.examples);
            examples.any(|example| example.contains(HUNG))
        };
        for (kind, name) in names.iter().filter(|(kind, _)| !has_broken_down(kind)) {
            match kind {
                Kind::MoveBy => {
                    seen.moves = Tour::make(self.coverage, caller, object, name)?
                        .map(|tour| tour.moves.judged())
                        .unwrap_or_default();
                }
                Kind::MoveAtRandom => seen.throws = methods.throwing(name, |die| die.results(caller))?,
                Kind::WholeGame => seen.finishes = methods.finishes(caller, name, GAMES_OBSERVED)?.unwrap_or_default(),
                _ => {}
            }
        }
        Ok(seen)
    }
}

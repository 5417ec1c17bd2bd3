//! The parts that are plain functions: one that throws a die, and one that makes a move.

use super::Grading;
use super::caller::{Called, Caller};
use super::constants::{Behaviour, Experiment};
use super::die::{Throwing, Thrown};
use super::moves::Moves;
use super::search::{files_found, home_of, member_for, members_found};
use crate::assignment::{Kind, Part, die_of, totals};
use crate::command::languages::SourceFile;
use crate::{Coverage, Language, Ungraded};

impl<'g> Grading<'g> {
    pub(super) fn functions(&mut self) -> Result<(), Ungraded> {
        // Those in one file share a build.
        let mut files: Vec<(&SourceFile, Vec<&Part>)> = Vec::new();
        for part in self.assignment.functions() {
            let has_parameters = |home: &&SourceFile| {
                let mut definitions = home.definitions(&part.member);
                definitions.any(|(at, _)| home.parameter_count(at) == part.kind.parameters().len())
            };
            match home_of(&self.sources, part)?.filter(|home| self.language != Language::C || has_parameters(home)) {
                None => self.lacks(part, &files_found(&self.sources, self.language == Language::Java)),
                Some(home) => {
                    match files.iter_mut().find(|(file, parts)| file.path == home.path && parts[0].owner == part.owner)
                    {
                        Some((_, parts)) => parts.push(part),
                        None => files.push((home, vec![part])),
                    }
                }
            }
        }
        files.iter().try_for_each(|(source, parts)| self.functions_in(source, parts))
    }

    fn functions_in(&mut self, source: &SourceFile, parts: &[&'g Part]) -> Result<(), Ungraded> {
        let (coverage, workshop) = (self.coverage, self.workshop);
        let build = |edits: &[_]| workshop.caller(source, &parts[0].owner, parts, edits);
        let Some((mut caller, members)) = self.open(build(&[])?, source, parts)? else { return Ok(()) };
        let name_of = |kind| {
            let part = parts.iter().find(|part| part.kind == kind)?;
            Some(member_for(&members, part, source.language)?.name.as_str())
        };
        for part in parts {
            let scheme = self.scheme(part);
            let checks = match name_of(part.kind) {
                None => {
                    self.lacks(part, &members_found(&members, part));
                    continue;
                }
                Some(name) if part.kind == Kind::Roll => {
                    throwing(coverage, name, |die| die.judge(&mut caller, scheme))?
                }
                Some(name) => {
                    let mut moves = moves(coverage, &mut caller, name)?;
                    self.played.moves += moves.count();
                    scheme.marked(moves.checks(scheme, coverage.cases.iter().flatten().copied().collect()))
                }
            };
            self.checks.insert(part.kind, checks);
        }
        if let (Some(part), Some(name)) = (self.assignment.part(Kind::Constants), name_of(Kind::Move)) {
            let observe = |caller: &mut Caller<'g>| {
                let throws =
                    name_of(Kind::Roll).map(|name| throwing(coverage, name, |die| die.results(caller))).transpose()?;
                let moves = moves(coverage, caller, name)?.judged();
                Ok(Behaviour { moves, throws: throws.unwrap_or_default(), finishes: Vec::new() })
            };
            let experiment =
                Experiment { game: coverage.game, sources: &self.sources, build: &build, observe: &observe };
            self.checks.insert(part.kind, experiment.judge(&observe(&mut caller)?, self.scheme(part))?);
        }
        Ok(())
    }
}

/// Gives `judge` the throws of the function `name`.
fn throwing<'c, T>(coverage: &Coverage<'_>, name: &str, judge: impl FnOnce(&Throwing<'_, 'c>) -> T) -> T {
    let throw = |caller: &mut Caller<'c>, ready: &mut dyn FnMut(&mut Caller<'c>)| -> Called<Thrown> {
        ready(caller);
        Ok(caller.number("call", name, &[])?.map(|face| (face, caller.used.seeds > 0)))
    };
    let chances = die_of(coverage.game).into_iter().collect();
    judge(&Throwing { call: format!("`{name}()`"), verb: "gave", chances, throw: &throw })
}

/// Calls the function `name` for every square and every number.
fn moves<'m>(coverage: &'m Coverage<'m>, caller: &mut Caller<'_>, name: &str) -> Result<Moves<'m>, Ungraded> {
    let (board, totals, mut moves) = (coverage.game.board(), totals(coverage.game), Moves::new(coverage));
    for from in board.squares().filter(|&square| board.can_move_from(square)).map(|square| square.number()) {
        for &total in &totals {
            if moves.wants(from, total) && !caller.has_given_up() {
                let end = caller.number("call", name, &[from, total])?;
                moves.enter(from, total, &end, &format!("{name}({from}, {total})"), "gave");
            }
        }
    }
    Ok(moves)
}

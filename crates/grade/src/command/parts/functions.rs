//! The parts that are plain functions: one that throws a die, and one that makes a move.

use super::Grading;
use super::caller::Caller;
use super::constants::Behaviour;
use super::die::CalledDie;
use super::drivers::driver;
use super::moves::{CalledMoves, MoveEnds};
use super::search::{file_of, files_found};
use crate::assignment::{PartKind, PartSpec, totals};
use crate::command::languages::SourceFile;
use crate::{Coverage, Language, Ungraded};

impl Grading<'_> {
    pub(super) fn functions(&mut self) -> Result<(), Ungraded> {
        // Those in one file share a build.
        let mut files: Vec<(&SourceFile, Vec<&PartSpec>)> = Vec::new();
        for part in self.assignment.functions() {
            let has_parameters = |source: &&SourceFile| {
                let mut definitions = source.definitions(&part.member);
                definitions.any(|(at, _)| source.parameter_count(at) == part.kind.parameters().len())
            };
            let found = file_of(&self.sources, part)?.filter(|own| self.language != Language::C || has_parameters(own));
            let Some(source) = found else {
                self.lacks(part, &files_found(&self.sources, self.language == Language::Java));
                continue;
            };
            match files.iter_mut().find(|(file, parts)| file.path == source.path && parts[0].owner == part.owner) {
                Some((_, parts)) => parts.push(part),
                None => files.push((source, vec![part])),
            }
        }
        files.iter().try_for_each(|(source, parts)| self.functions_in(source, parts))
    }

    fn functions_in(&mut self, source: &SourceFile, parts: &[&PartSpec]) -> Result<(), Ungraded> {
        let (coverage, driver) = (self.grader.coverage, driver(source, &parts[0].owner, parts));
        let Some((mut caller, members)) = self.open(&driver, parts)? else { return Ok(()) };
        let (mut die, mut moved) = (None, None);
        for part in parts {
            let Some(name) = self.require(&members, part) else { continue };
            if part.kind == PartKind::Roll {
                match die.insert(CalledDie::of_function(self.game, name)).judge(&mut caller) {
                    Ok(checks) => self.mark(part, checks),
                    Err(breakdown) => self.lose(part, "it breaks down", breakdown.words),
                }
            } else {
                let moves = every_move(coverage, &mut caller, name);
                self.played.moves += moves.count();
                moved = Some((name, if caller.has_given_up() { MoveEnds::new() } else { moves.ends.clone() }));
                self.mark(part, moves.checks(coverage.cases.iter().flatten().copied().collect()));
            }
        }
        let Some((name, ends)) = moved else { return caller.check() };
        self.constants(&driver, caller, ends, &|caller, known| Behaviour {
            throws: die.as_ref().map(|die| die.results(caller)).unwrap_or_default(),
            ends: known.unwrap_or_else(|| every_move(coverage, caller, name).ends),
            finishes: Vec::new(),
        })
    }
}

/// Calls the function `name` for every square and every number.
fn every_move<'m>(coverage: &'m Coverage<'m>, caller: &mut Caller<'_>, name: &str) -> CalledMoves<'m> {
    let (board, totals, mut moves) = (coverage.game.board(), totals(coverage.game), CalledMoves::new(coverage));
    for from in board.squares().filter(|&square| board.can_move_from(square)).map(|square| square.number()) {
        for &total in &totals {
            if moves.wants(from, total) && !caller.has_given_up() {
                let end = caller.number("call", name, &[from, total]);
                moves.enter(from, total, &end, &format!("{name}({from}, {total})"), "gave");
            }
        }
    }
    moves
}

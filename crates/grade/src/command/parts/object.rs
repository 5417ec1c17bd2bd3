//! A student's game as an object: making one, and seeing where its players stand.

use super::Grading;
use super::caller::{Breakdown, Called, Caller, Member};
use super::search::{has_shape, is_named, member_for};
use crate::assignment::PartKind;

/// Enough to show whose turn comes after the last player's, and who else a move has moved.
pub(super) const PLAYERS: usize = 3;
const MAX_PLAYERS: i64 = 12;

/// How to work an object. Where a part is misnamed, something else stands in for it, so that the rest can be tested.
#[derive(Clone, Debug)]
pub(super) struct Object {
    pub takes_players: bool,
    /// The verb and the name that give a player's square.
    pub locator: (&'static str, String),
    /// The number by which it knows its first player.
    pub first: i64,
    /// How many play, where its constructor is not told.
    pub fixed_players: usize,
}

impl Object {
    /// Makes a new game, and gives its number of players.
    pub fn begin(&self, caller: &mut Caller<'_>, players: usize) -> Called<usize> {
        let arguments = if self.takes_players { &[players as i64][..] } else { &[] };
        caller.ask("new", "game", arguments).map_err(|breakdown| breakdown.of("the constructor"))?;
        Ok(if self.takes_players { players } else { self.fixed_players })
    }

    pub fn number(&self, player: usize) -> i64 {
        self.first + player as i64
    }

    pub fn square(&self, caller: &mut Caller<'_>, player: usize) -> Called<i64> {
        let ((verb, name), player) = (&self.locator, self.number(player));
        caller.number(verb, name, &[player]).map_err(|breakdown| breakdown.of(&format!("`{name}({player})`")))
    }

    pub fn squares(&self, caller: &mut Caller<'_>, players: usize) -> Called<Vec<i64>> {
        (0..players).map(|player| self.square(caller, player)).collect()
    }

    /// This with a locator, and with the players that it knows of.
    fn by(&self, caller: &mut Caller<'_>, verb: &'static str, name: &str) -> Self {
        let mut known = Vec::new();
        let most = if self.takes_players { PLAYERS as i64 } else { MAX_PLAYERS };
        if self.begin(caller, PLAYERS).is_ok() {
            for player in 0..=most {
                match caller.number(verb, name, &[player]) {
                    Err(Breakdown { is_fatal: true, .. }) => break,
                    square => known.extend(square.is_ok().then_some(player)),
                }
            }
        }
        let first = i64::from(known.first() == Some(&1));
        Self { locator: (verb, name.to_owned()), first, fixed_players: known.len(), ..*self }
    }
}

impl Grading<'_> {
    /// The way to work a class with these members, if it can be made and shows its squares at all.
    pub(super) fn find_object(&self, caller: &mut Caller<'_>, members: &[Member]) -> Option<Object> {
        let makes =
            |count| members.iter().any(|member| member.kind == "constructor" && member.parameters == Some(count));
        let location = self.assignment.part(PartKind::Location).filter(|_| makes(1) || makes(0))?;
        let blank = Object { takes_players: makes(1), locator: ("call", String::new()), first: 0, fixed_players: 0 };
        if let Some(member) = member_for(members, location, self.language) {
            return Some(blank.by(caller, "call", &member.name));
        }
        // Python's fields are known only once there is an object.
        let members = blank.begin(caller, PLAYERS).and_then(|_| caller.members()).ok()?;
        let others = || self.assignment.parts.iter().filter(|part| part.kind != PartKind::Location);
        let methods = members.iter().filter(|member| {
            member.kind != "constructor" && has_shape(member, location) && !others().any(|part| is_named(member, part))
        });
        let fields = members.iter().filter(|member| member.kind == "field");
        for (verb, member) in methods.map(|member| ("call", member)).chain(fields.map(|member| ("field", member))) {
            let object = blank.by(caller, verb, &member.name);
            if !caller.has_given_up() && self.shows_squares(caller, &object, &members) == Ok(true) {
                return Some(object);
            }
        }
        None
    }

    /// Whether what an object's locator reads begins on the start, and follows a move.
    fn shows_squares(&self, caller: &mut Caller<'_>, object: &Object, members: &[Member]) -> Called<bool> {
        let (players, start) = (object.begin(caller, PLAYERS)?, self.game.board().start().number());
        let is_on_start = players > 0 && object.squares(caller, players)? == vec![start; players];
        let found = |kind| Some((kind, member_for(members, self.assignment.part(kind)?, self.language)?));
        let mover = [PartKind::MoveBy, PartKind::MoveAtRandom, PartKind::NextMove].into_iter().find_map(found);
        let Some((kind, member)) = mover.filter(|_| is_on_start) else { return Ok(false) };
        caller.ask("call", &member.name, &[object.first, 2][..kind.parameters().len()])?;
        let square = object.square(caller, 0)?;
        Ok(if kind == PartKind::MoveBy { square == start + 2 } else { square != start })
    }
}

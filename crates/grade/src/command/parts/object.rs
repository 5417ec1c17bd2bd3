//! A student's game as an object: making one, and seeing where its players stand.

use super::caller::{Breakdown, Called, Caller, Member, attempt, within};
use super::search::{has_shape, is_named, member_for};
use crate::Ungraded;
use crate::assignment::{Assignment, Kind};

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
        attempt!(within(|| "the constructor".to_owned(), caller.ask("new", "game", arguments)));
        Ok(Ok(if self.takes_players { players } else { self.fixed_players }))
    }

    pub fn square(&self, caller: &mut Caller<'_>, player: usize) -> Called<i64> {
        let ((verb, name), player) = (&self.locator, self.first + player as i64);
        within(|| format!("`{name}({player})`"), caller.number(verb, name, &[player]))
    }

    pub fn squares(&self, caller: &mut Caller<'_>, players: usize) -> Called<Vec<i64>> {
        let mut squares = Vec::new();
        for player in 0..players {
            squares.push(attempt!(self.square(caller, player)));
        }
        Ok(Ok(squares))
    }

    /// The way to work a class with these members, if it can be made and shows its squares at all.
    pub fn find(
        caller: &mut Caller<'_>,
        members: &[Member],
        assignment: &Assignment,
        language: crate::Language,
        start: i64,
    ) -> Result<Option<Self>, Ungraded> {
        let makes =
            |count| members.iter().any(|member| member.kind == "constructor" && member.parameters == Some(count));
        let Some(location) = assignment.part(Kind::Location).filter(|_| makes(1) || makes(0)) else { return Ok(None) };
        let blank = Self { takes_players: makes(1), locator: ("call", String::new()), first: 0, fixed_players: 0 };
        if let Some(member) = member_for(members, location, language) {
            return blank.by(caller, "call", &member.name).map(Some);
        }
        // Python's fields are known only once there is an object.
        let made = blank.begin(caller, PLAYERS)?;
        let members = if made.is_ok() { caller.members()?.unwrap_or_default() } else { Vec::new() };
        let is_other_part =
            |member: &Member| assignment.parts.iter().any(|part| part.kind != Kind::Location && is_named(member, part));
        let methods = members
            .iter()
            .filter(|member| member.kind != "constructor" && has_shape(member, location) && !is_other_part(member));
        let fields = members.iter().filter(|member| member.kind == "field");
        for (verb, member) in methods.map(|member| ("call", member)).chain(fields.map(|member| ("field", member))) {
            let object = blank.by(caller, verb, &member.name)?;
            if !caller.has_given_up() && object.shows_squares(caller, assignment, &members, language, start)? {
                return Ok(Some(object));
            }
        }
        Ok(None)
    }

    /// This with a locator, and with the players that it knows of.
    fn by(&self, caller: &mut Caller<'_>, verb: &'static str, name: &str) -> Result<Self, Ungraded> {
        let mut known = Vec::new();
        let most = if self.takes_players { PLAYERS as i64 } else { MAX_PLAYERS };
        if self.begin(caller, PLAYERS)?.is_ok() {
            for player in 0..=most {
                match caller.number(verb, name, &[player])? {
                    Err(Breakdown { is_fatal: true, .. }) => break,
                    square => known.extend(square.is_ok().then_some(player)),
                }
            }
        }
        let first = known.first().copied().filter(|&first| first == 1).unwrap_or(0);
        Ok(Self { locator: (verb, name.to_owned()), first, fixed_players: known.len(), ..self.clone() })
    }

    /// Whether what it reads begins on `start`, and follows a move or a game.
    fn shows_squares(
        &self,
        caller: &mut Caller<'_>,
        assignment: &Assignment,
        members: &[Member],
        language: crate::Language,
        start: i64,
    ) -> Result<bool, Ungraded> {
        let Ok(players) = self.begin(caller, PLAYERS)? else { return Ok(false) };
        if players == 0 || self.squares(caller, players)? != Ok(vec![start; players]) {
            return Ok(false);
        }
        let found = |kind| Some((kind, member_for(members, assignment.part(kind)?, language)?));
        let Some((kind, member)) = [Kind::MoveBy, Kind::MoveAtRandom, Kind::NextMove].into_iter().find_map(found)
        else {
            return Ok(false);
        };
        let has_moved = caller.ask("call", &member.name, &[self.first, 2][..kind.parameters().len()])?.is_ok();
        let is_right = |square| if kind == Kind::MoveBy { square == start + 2 } else { square != start };
        Ok(has_moved && self.square(caller, 0)?.is_ok_and(is_right))
    }
}

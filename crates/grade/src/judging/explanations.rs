//! Explaining what the rules do not allow.
//!
//! Each explanation is tested on the play that follows. A real fault shows there, because the program goes on from its
//! own mistake. A mismatch that leaves no trace there was only a line misprinted or misread.

use dicerace_core::rules::{Occupied, Seat};

use super::follower::{Continuation, Follower, PlacedBy};
use super::seating::{ALL_AHEAD, Made, Possibilities};
use crate::coverage::{is_home, may_end_on};
use crate::evidence::size;
use crate::findings::{should_end, the_move};
use crate::positions;
use crate::reading::{Told, ToldMove};
use crate::topic::Topic;

/// A game is taken to have begun afresh only on the word of this many moves.
const MOVES_OF_AN_OPENING: usize = 3;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Explanation {
    /// The move is right, but for a seat whose turn it was not.
    OutOfTurn,
    /// The move is right, but from this square.
    BeganOn(i64),
    EndedOn(i64),
    /// The rules were kept, whatever the line says.
    Misread,
}

impl<'s> Follower<'s> {
    pub fn explain_move(&mut self, told: &'s ToldMove) -> Continuation {
        let tested = self.explanations(told).into_iter().map(|(explanation, possible, made)| {
            (self.seating.agreeing_events(&possible, &self.events[1..]), explanation, possible, made)
        });
        let best = tested.rev().max_by_key(|tested| tested.0);
        if best.as_ref().is_none_or(|best| best.0 < ALL_AHEAD) && self.is_fresh_game() {
            return self.began_afresh();
        }
        let Some((agreeing, explanation, possible, made)) = best else {
            self.mismatch(false);
            return if self.mode.is_transcript { Continuation::NextGame } else { Continuation::Nothing };
        };
        let seat = made.seat;
        match explanation {
            Explanation::Misread => self.misread_move(told, &made, agreeing == ALL_AHEAD),
            Explanation::OutOfTurn => self.out_of_turn(seat),
            Explanation::BeganOn(square) => self.found_on(seat, square),
            Explanation::EndedOn(_) => {
                let from = made.moves.first().map(|moved| moved.from().number());
                from.filter(|&from| from != self.seating.square(&self.possible, seat))
                    .inspect(|&from| self.found_on(seat, from));
            }
        }
        let (place, credits) = (self.account.moves.len(), self.account.credits.len());
        self.accept(told, possible, made);
        self.account.credits.truncate(credits);
        match explanation {
            Explanation::EndedOn(square) => self.found_on(seat, square),
            // Its end is not to be confirmed later either.
            Explanation::Misread => {
                (self.account.moves[place].end, self.placed_by[seat.index()]) =
                    (None, PlacedBy::Joined { own: None, rival: place });
            }
            Explanation::OutOfTurn | Explanation::BeganOn(_) => {}
        }
        Continuation::NextEvent
    }

    /// In the order of preference.
    fn explanations(&self, told: &ToldMove) -> Vec<(Explanation, Possibilities, Made)> {
        let (game, seating, possible) = (self.game(), &self.seating, &self.possible);
        let (named, due) = (seating.seat_named(told.player.as_deref()), seating.due(possible));
        let seat = named.unwrap_or(due);
        let own_turn = if seat == due { possible.clone() } else { seating.giving_turn(possible, seat) };
        let escapes = possible.positions[0].seats().filter_map(|held| seating.after_escape(possible, held, told));
        let escapes = escapes.filter(|(after, _)| seating.agreeing_events(after, &self.events[1..]) == ALL_AHEAD);
        let mut found = Vec::from_iter(escapes.map(|(after, made)| (Explanation::OutOfTurn, after, made)));
        let mut add = |explanation, possible: &Possibilities, told: &ToldMove| {
            found.extend(seating.after_move(possible, told).map(|(after, made)| (explanation, after, made)));
        };
        for other in possible.positions[0].seats().filter(|&other| named.is_none_or(|named| named == other)) {
            add(Explanation::OutOfTurn, &seating.giving_turn(possible, other), told);
        }
        // A token is likelier to have stopped on the way of its last move than to have leapt from where it was seen.
        let last = self.own_move(seat).map(|own| &self.account.moves[own]);
        let way = last.iter().flat_map(|last| last.made.moves.iter().take(1));
        let way: Vec<i64> = way.flat_map(|moved| positions::path(moved).chain([moved.from().number()])).collect();
        let implied =
            told.via.first().or(told.to.as_ref()).zip(told.thrown.total).map(|(to, total)| to.saturating_sub(total));
        let placed_by = self.placed_by[seat.index()];
        let is_seen = last.map_or(!matches!(placed_by, PlacedBy::Displaced(_)), |last| last.end.is_some());
        let way_if_met = matches!(placed_by, PlacedBy::Joined { .. }).then_some(game.board().start().number());
        let is_excerpt = self.mode.is_transcript && placed_by == PlacedBy::Start;
        let likely =
            implied.filter(|implied| way[..way.len().saturating_sub(1)].contains(implied) || !is_seen || is_excerpt);
        // Without a throw, or where this one goes nowhere, the line does not show where it began.
        let is_open = |square: i64| told.thrown.total.is_none() || told.last_square() == Some(square);
        let unsaid = way.iter().copied().filter(|&square| !is_seen || (is_open(square) && way.last() != Some(&square)));
        let origins: Vec<i64> =
            told.from.map_or_else(|| unsaid.chain(likely).chain(way_if_met).collect(), |from| vec![from]);
        for square in origins.into_iter().filter(|&square| !is_home(game, square)) {
            add(Explanation::BeganOn(square), &seating.placing(&own_turn, seat, square), told);
        }
        let unsquared = ToldMove { from: None, via: Vec::new(), to: None, ..told.clone() };
        // One wrong move may follow another, whose end shows only in where this one lands.
        let on_the_way = found.iter().find_map(|(explanation, ..)| match explanation {
            Explanation::BeganOn(square) if !is_seen && way.contains(square) => Some(*square),
            _ => None,
        });
        let origin = told.from.or(on_the_way);
        let began = origin.map_or(own_turn.clone(), |from| seating.placing(&own_turn, seat, from));
        if let Some((end, (_, made))) = told.last_square().zip(seating.after_move(&began, &unsquared))
            && (made.rests_on != end || made.moves.len() > 1)
        {
            let mut after = seating.placing(&began, seat, end);
            for position in after.positions.iter_mut().filter(|position| !position.status(game).is_over()) {
                positions::give_turn(position, seat);
                if !made.moves.first().is_some_and(|moved| moved.again()) {
                    positions::pass_turn(position);
                }
            }
            found.push((Explanation::EndedOn(end), after, made));
        }
        for told in [ToldMove { player: None, ..told.clone() }, unsquared] {
            found.extend(seating.after_move(possible, &told).map(|(after, made)| (Explanation::Misread, after, made)));
        }
        found
    }

    pub fn explain_sighting(&mut self, seat: Seat, square: i64) -> Continuation {
        let moved = self.seating.placing(&self.possible, seat, square);
        let [if_moved, if_misread] =
            [&moved, &self.possible].map(|possible| self.seating.agreeing_events(possible, &self.events[1..]));
        let is_start = square == self.game().board().start().number();
        if is_start
            && self.seating.is_over(&self.possible)
            && self.own_move(seat).is_none_or(|own| self.account.moves[own].end.is_some() || if_moved < ALL_AHEAD)
        {
            return Continuation::NextEvent;
        } else if is_start && if_moved.max(if_misread) < ALL_AHEAD && self.is_fresh_game() {
            return self.began_afresh();
        }
        let last = self.own_move(seat).and_then(|own| self.account.moves[own].made.moves.first());
        let is_on_the_way = last.is_some_and(|moved| positions::path(moved).any(|touched| touched == square));
        if if_moved >= if_misread {
            self.found_on(seat, square);
            self.possible = moved;
        } else if !is_on_the_way {
            self.mismatch(if_misread == ALL_AHEAD && if_moved < ALL_AHEAD);
        }
        Continuation::NextEvent
    }

    fn is_fresh_game(&self) -> bool {
        let mut moves =
            self.events.iter().filter(|event| matches!(&event.told, Told::Move(told) if told.is_answered()));
        !self.account.moves.is_empty() && moves.nth(MOVES_OF_AN_OPENING - 1).is_some() && self.opens_a_game()
    }

    fn began_afresh(&mut self) -> Continuation {
        // A transcript may be made of excerpts.
        match self.game().board().occupied() {
            _ if self.mode.is_transcript => {}
            // Tokens that have sent each other back look like those of a new game.
            Occupied::Bump => self.mismatch(false),
            _ => self.ended_early(false),
        }
        Continuation::NextGame
    }

    fn misread_move(&mut self, told: &ToldMove, made: &Made, is_isolated: bool) {
        let is_on_the_way =
            |square: &i64| made.moves.iter().any(|moved| positions::path(moved).any(|own| own == *square));
        let mut squares = told.via.iter().chain(&told.to).filter(|&&square| square != made.rests_on);
        match squares.rfind(|square| !is_on_the_way(square)).zip(made.moves.first()) {
            Some((said, moved)) if is_isolated => {
                let text = format!("{}; the program went there but said {said}", should_end(self.game(), moved));
                let topic = self.coverage.topics_of(moved).pop().unwrap_or(Topic::Plain);
                self.find_despite(moved, topic, "misreported", text);
            }
            None if is_isolated && told.player.is_none() => {}
            _ => self.mismatch(is_isolated),
        }
    }

    fn out_of_turn(&mut self, seat: Seat) {
        let Some(last) = self.account.moves.last().map(|last| last.made.seat).filter(|_| self.is_sure()) else {
            return;
        };
        let (seating, possible) = (&self.seating, &self.possible);
        let (mover, due) = (seating.name(seat), seating.due(possible));
        let (blamed, should) = if positions::must_miss(self.game(), &possible.positions[0], seat) {
            let should = if possible.positions[0].is_out(seat) { "be out of the game" } else { "miss this turn" };
            (seat, format!("{should}; the program let them move"))
        } else {
            (due, format!("{}; the program moved {mover}", if due == last { "move again" } else { "be next" }))
        };
        let square = seating.square(possible, blamed);
        let text = format!("{}, on {square}, should {should}", seating.name(blamed));
        self.find(self.turn_topic(blamed), "turn", (square.unsigned_abs(), 0), text);
    }

    /// A token is not where the rules have it. Whatever last put it anywhere is to blame.
    fn found_on(&mut self, seat: Seat, square: i64) {
        let (game, start) = (self.game(), self.game().board().start().number());
        let first = |place: usize| self.account.moves[place].made.moves.first();
        let meeting = match self.placed_by[seat.index()] {
            PlacedBy::Start if self.mode.is_transcript => None,
            PlacedBy::Start => {
                let text = format!("a token should begin on {start}; the program began on {square}");
                return self.find(Topic::Plain, "start", (0, 0), text);
            }
            PlacedBy::Displaced(rival) => first(rival).map(|moved| {
                let (name, ruled) = (self.seating.name(seat), self.seating.square(&self.possible, seat));
                let story = match game.sends_to(moved.outcome()) {
                    Some(_) => format!("{}, and send {name} to {ruled}", should_end(game, moved)),
                    None => {
                        format!("{} ends on {}, which should send {name} to {ruled}", the_move(game, moved), moved.to())
                    }
                };
                (size(moved), format!("{story}; the program has them on {square}"))
            }),
            PlacedBy::Joined { own, rival }
                if own.is_none_or(|own| self.account.moves[own].end.is_some())
                    && first(rival).is_some_and(|moved| [start, moved.from().number()].contains(&square)) =>
            {
                first(rival).map(|moved| {
                    let (story, name) = (should_end(game, moved), self.seating.name(seat));
                    (size(moved), format!("{story}, and leave {name} there; the program put them on {square}"))
                })
            }
            PlacedBy::Joined { own: None, .. } => None,
            PlacedBy::OwnMove(own) | PlacedBy::Joined { own: Some(own), .. } => return self.ended_on(own, square),
        };
        let rule = match self.placed_by[seat.index()] {
            PlacedBy::Displaced(rival) => first(rival).and_then(|moved| positions::displacing_rule(game, moved)),
            _ => None,
        };
        if let Some((size, text)) = meeting.filter(|_| self.is_sure() && self.seating.seats > 1) {
            self.find(rule.map_or(Topic::Meeting, |rule| self.coverage.rule_topic(rule)), "", size, text);
        }
    }

    fn ended_on(&mut self, place: usize, square: i64) {
        let (game, entry, is_sure) = (self.game(), self.entry(), self.is_sure());
        let (board, has_waited) = (game.board(), place + 1 < self.account.moves.len());
        let has_routes = board.shared().is_some() || board.ring().is_some();
        let may_be_bumped =
            has_routes && has_waited && board.occupied() == Occupied::Bump && square == board.start().number();
        let followed = &mut self.account.moves[place];
        let Some(moved) = followed.made.moves.first().cloned() else { return };
        let is_usual = may_end_on(game, &moved, square);
        let should = should_end(game, &moved);
        let text = match followed.made.meeting.map(|meeting| meeting.kind()) {
            Some(Occupied::Block) if is_usual => {
                let the_move = the_move(game, &moved);
                format!("{the_move} ends on another token, so it should go back; the program stayed on {square}")
            }
            Some(_) if square == moved.from().number() && moved.steps().is_empty() => {
                format!("{should}, and stay there when it meets another token; the program put it on {square}")
            }
            _ if may_be_bumped && followed.told.last_square() == Some(moved.to().number()) => {
                format!("{should}, where no rival has met it since; the program sent it to {square}")
            }
            // After a rival's wrong move, a token that had been seen in its place may have been hit.
            _ if !is_sure && game.tokens_interact() && followed.end.is_some() && followed.entries.start < entry => {
                return;
            }
            _ => {
                (followed.end, followed.entries.end) = (Some(square), followed.entries.end.max(entry + 2));
                return;
            }
        };
        (followed.end, self.placed_by[followed.made.seat.index()]) =
            (None, PlacedBy::Joined { own: None, rival: place });
        if is_sure {
            self.find(Topic::Meeting, "own", size(&moved), text);
        }
    }
}

//! The story of a move as a list of beats, so that the page can act it out without knowing any rule.

use dicerace_core::play::{Event, Race, Roll};
use dicerace_core::rules::text::{capitalised, counted, list};
use dicerace_core::rules::{Action, Field, Game, Line, Move, Overshoot, Rule, Seat, Square, Status, Step, Template};
use serde::Serialize;

use super::dialogue::Speaker;
use super::lost_throw;
use super::route::{TokenRoute, Walk};
use super::story::{self, StoryPart};
use super::words::{landing_on_rivals, rule_in_words};

/// A longer walk is shown in this many strides.
const MAX_STRIDES: i64 = 24;
/// Once a move has taken this much text, the rest of its chain of rules is shown without words.
const MAX_TEXT_BYTES: usize = 256 << 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
enum Motion {
    /// Square by square.
    Walk,
    /// Straight there, along a ladder or chute if one is drawn.
    Jump,
    Stay,
}

/// One thing to say, and one token to move meanwhile.
#[derive(Debug, Serialize)]
pub(crate) struct Beat {
    /// Counted from 1.
    seat: usize,
    says: Option<String>,
    /// The rule at work, in words.
    because: Option<String>,
    /// The picture of the rule at work.
    icon: Option<String>,
    motion: Motion,
    /// Where the token stands, which tells it from the seat's others.
    from: Option<Square>,
    /// The squares of the board that the token visits, in order.
    path: Vec<Square>,
    /// Whether the token runs past the goal, so that it must not be seen to rest there.
    overshoots: bool,
    /// Dice to show first.
    throw: Option<ShownThrow>,
}

/// The throw of an action, or of a rule's own dice.
#[derive(Debug, Serialize)]
struct ShownThrow {
    action: Option<String>,
    #[serde(rename = "move")]
    total: i64,
    dice: Vec<i64>,
    label: Option<String>,
}

impl ShownThrow {
    fn of(action: &Action, roll: &Roll) -> Self {
        let total = roll.throw().total();
        let label = action.label(total).map(str::to_owned);
        Self { action: Some(action.name().to_owned()), total, dice: roll.dice().to_vec(), label }
    }
}

/// The beats of one seat's move, as they are added.
struct Narration<'a> {
    /// As it was before the beats.
    start: &'a Race,
    race: &'a Race,
    seat: Seat,
    /// Where each token stands after the beats so far: of the mover's several, the one that moves.
    squares: Vec<Square>,
    beats: Vec<Beat>,
    text_bytes: usize,
}

/// The beats that lead from `earlier` to `race`. There is an `event` if the move has ended, and none if it is open.
pub(crate) fn beats_since(earlier: &Race, race: &Race, event: Option<&Event>) -> Vec<Beat> {
    if let Some((action, roll)) = race.thrown() {
        let says = Speaker::of_mover(race).about_throw(Line::ThrewOnly, action, roll);
        let throw = Some(ShownThrow::of(race.game().action(action), roll));
        return vec![Beat { throw, ..Beat::still(race.mover(), says) }];
    }
    let answer = Speaker::answer_given(earlier, race, event).map(|says| Beat::still(earlier.mover(), Some(says)));
    let told = beats(earlier, earlier, None).len();
    let whole_move = beats(if event.is_some() { earlier } else { race }, race, event);
    answer.into_iter().chain(whole_move.into_iter().skip(told)).collect()
}

/// The beats of `event`, or else of the move that is open in `race`. The tokens begin where they stand in `start`.
fn beats(start: &Race, race: &Race, event: Option<&Event>) -> Vec<Beat> {
    let seat = event.map_or_else(|| race.mover(), Event::seat);
    let (speaker, squares) = (Speaker::new(race, seat), race.seats().map(|seat| start.square(seat)).collect());
    let mut narration = Narration { start, race, seat, squares, beats: Vec::new(), text_bytes: 0 };
    for part in event.map_or_else(|| story::of_open_move(race), |event| story::of_event(race.game(), event)) {
        let beat = match part {
            StoryPart::Missed { square, .. } => {
                let plain = || format!("{} misses this turn.", race.player(seat).name());
                Some(narration.moving(seat, Some(speaker.line(part).unwrap_or_else(plain)), Motion::Stay, square))
            }
            StoryPart::Throw { moved, roll, .. } => Some(narration.throw(moved, roll)),
            StoryPart::Step { moved, place } => narration.step(moved, place, || speaker.line(part)),
            StoryPart::LateWalk { moved, .. } => {
                Some(narration.moving(seat, speaker.line(part), Motion::Walk, moved.landed()))
            }
            StoryPart::Lost { event } => {
                let throw =
                    event.action().zip(event.roll()).map(|(id, roll)| ShownThrow::of(race.game().action(id), roll));
                Some(Beat { throw, because: lost_throw::reason(start, event), ..Beat::still(seat, speaker.line(part)) })
            }
        };
        narration.beats.extend(beat);
    }
    if let Some(event) = event {
        narration.beats.extend(lost_pot(race, event).map(|says| Beat::still(seat, Some(says))));
        let lines = speaker.consequences(event);
        if event.moved().is_some() || !lines.is_empty() {
            narration.add_consequences(lines);
        }
    }
    narration.beats
}

/// What a move that empties the pot without scoring has cost.
fn lost_pot(race: &Race, event: &Event) -> Option<String> {
    let (game, moved, name) = (race.game(), event.moved()?, race.player(event.seat()).name());
    let pot = game.looks().pot.filter(|&pot| event.variables()[pot] == 0 && moved.to() <= moved.from())?;
    match (game.values_of(event.state()?)[pot], event.turn_over()) {
        (..=0, false) => None,
        (..=0, true) => Some(format!("{name} scores nothing, and the turn is over.")),
        (points, false) => Some(format!("Oh no! {name} loses {}.", counted(points as u64, "point"))),
        (points, true) => Some(format!("Oh no! {name} loses {} and the turn.", counted(points as u64, "point"))),
    }
}

/// How the game has ended, if it has.
pub(crate) fn ending(race: &Race) -> Option<String> {
    match race.status() {
        Status::Playing => None,
        Status::Won(seat) => {
            let own = Speaker::ending(race).filter(|_| suits_table(race, race.game().line(Line::Won)));
            Some(own.unwrap_or_else(|| format!("{} wins!", race.player(seat).name())))
        }
        Status::Tied(_) => Some(Speaker::ending(race).unwrap_or_else(|| "It is a tie!".to_owned())),
        _ => Some(Speaker::ending(race).unwrap_or_else(|| "Nobody wins.".to_owned())),
    }
}

/// A line that names nobody, such as "You won", was written for one person alone.
fn suits_table(race: &Race, line: &Template) -> bool {
    line.has(Field::Player) || matches!(race.players(), [only] if !only.is_bot())
}

/// The line of an action. It tells of the walk alone, since each rule that follows has a beat of its own.
fn opening(race: &Race, seat: Seat, moved: &Move, roll: &Roll) -> String {
    let (game, name, from) = (race.game(), race.player(seat).name(), moved.from());
    let (action, line) = (game.action(moved.action()), game.move_line(moved.action()));
    let (route, speaker) = (TokenRoute::new(game, moved), Speaker::new(race, seat));
    let stops_on_goal = game.board().overshoot() == Overshoot::Win && action.to.is_none() && moved.won();
    let landed = if stops_on_goal { route.landing().min(game.board().goal()) } else { route.landing() };
    let sums_up_move = !line.has(Field::Player) && (line.has(Field::To) || line.has(Field::Distance));
    let own = speaker.throw(moved, roll, landed, landed);
    // The page needs words for every throw, even where the file has silenced its line.
    own.filter(|_| suits_table(race, line) && !sums_up_move).unwrap_or_else(|| {
        let throw = match action.label(moved.throw().total()) {
            Some(label) => Some(format!("gets {label}")),
            None => (!action.dice.is_fixed()).then(|| format!("throws {roll}")),
        };
        let walk = match route.walk() {
            Walk::AtOnce => Some(format!("moves from {from} to {landed}")),
            _ => (moved.landed() == from && !route.is_diverted()).then(|| format!("stays on {from}")),
        };
        match list(throw.into_iter().chain(walk), "and") {
            clauses if clauses.is_empty() => format!("{name} chooses to {}.", action.name()),
            clauses => format!("{name} {clauses}."),
        }
    })
}

impl Beat {
    fn still(seat: Seat, says: Option<String>) -> Self {
        let (seat, motion, path) = (seat.number(), Motion::Stay, Vec::new());
        Self { seat, says, because: None, icon: None, motion, from: None, path, overshoots: false, throw: None }
    }
}

impl Narration<'_> {
    fn throw(&mut self, moved: &Move, roll: &Roll) -> Beat {
        let (game, seat, name) = (self.race.game(), self.seat, self.race.player(self.seat).name());
        let (action, is_told) = (game.action(moved.action()), self.start.thrown().is_some());
        let landed = moved.landed().clamp(game.board().lowest(), game.board().goal());
        let says = match is_told {
            true => format!("{name} moves from {} to {landed}.", moved.from()),
            false => opening(self.race, seat, moved, roll),
        };
        // Where `to` takes the place of a fixed move, its number means nothing to the players.
        let throw = Some(ShownThrow::of(action, roll))
            .filter(|throw| !is_told && (!action.dice.is_fixed() || action.to.is_none() || throw.label.is_some()));
        if game.has_several_tokens() {
            self.squares[seat.index()] = moved.from();
        }
        let route = TokenRoute::new(self.race.game(), moved);
        let waits = route.is_interrupted() || route.is_diverted();
        let to = if waits { moved.from() } else { moved.landed() };
        Beat { throw, ..self.moving(seat, Some(says), Motion::Walk, to) }
    }

    /// `line` is only called while there is room for more text, since a chain of rules can be very long.
    fn step(&mut self, moved: &Move, place: usize, line: impl FnOnce() -> Option<String>) -> Option<Beat> {
        let (game, seat, name) = (self.race.game(), self.seat, self.race.player(self.seat).name());
        let (route, here) = (TokenRoute::new(game, moved), self.squares[seat.index()]);
        let (mut throw, mut icon) = (None, None);
        let (motion, to, plain, because) = match moved.steps()[place] {
            Step::Declined { .. } => return None,
            Step::Spared { .. } if self.text_bytes > MAX_TEXT_BYTES => return None,
            Step::Spared { rule, square } => {
                let (rule, square) = (game.rule(rule), if route.is_waiting(place) { here } else { square });
                (Motion::Stay, square, format!("{}? Not this time.", capitalised(rule.name())), explanation(game, rule))
            }
            Step::Rule { to, .. } if self.text_bytes > MAX_TEXT_BYTES => {
                return Some(self.moving(seat, None, Motion::Jump, to));
            }
            Step::Rule { rule, square, to, rolled } => {
                let rule = game.rule(rule);
                icon.clone_from(&rule.icon);
                throw = rule.roll.as_ref().zip(rolled).map(|(roll, total)| ShownThrow {
                    action: None,
                    total,
                    dice: Vec::new(),
                    label: roll.labels.of(total).map(str::to_owned),
                });
                let (from, reached) = route.hop(place, square, to);
                let goes = reached != from && !route.is_off_board(to);
                let effect = if goes { format!(" {name} goes from {from} to {to}.") } else { String::new() };
                let to = if route.is_waiting(place) { here } else { to };
                (Motion::Jump, to, format!("{}!{effect}", capitalised(rule.name())), explanation(game, rule))
            }
            Step::Overshoot { .. } if game.board().overshoot() == Overshoot::Win => return None,
            Step::Overshoot { to, .. } if game.board().overshoot() == Overshoot::Stay => {
                (Motion::Stay, to, format!("Too far! {name} stays on {to}."), None)
            }
            Step::Overshoot { to, .. } => {
                (Motion::Walk, to, format!("Too far! {name} goes back to {}.", to.max(game.board().lowest())), None)
            }
            Step::Lowest { to, .. } => (Motion::Stay, to, format!("The board ends here: {name} stops on {to}."), None),
        };
        let says = line().unwrap_or(plain);
        self.text_bytes += says.len() + because.as_ref().map_or(0, String::len);
        Some(Beat { because, icon, throw, ..self.moving(seat, Some(says), motion, to) })
    }

    /// Moves every token to where the event has left it, while these lines are said.
    fn add_consequences(&mut self, lines: Vec<(Line, String)>) {
        let (game, seat) = (self.race.game(), self.seat);
        let explained = |(line, says)| (Some(says), landing_on_rivals(game).filter(|_| line == Line::Bump));
        let mut lines = lines.into_iter().map(explained).peekable();
        // Of several tokens, only those that are captured move now, and one line tells of them all.
        let is_lone = !game.has_several_tokens();
        for (other, from, to) in self.displaced() {
            let (says, because) = lines.next_if(|(_, because)| is_lone || because.is_some()).unwrap_or_default();
            self.squares[other.index()] = from;
            let beat = Beat { because, ..self.moving(other, says, Motion::Jump, to) };
            self.beats.push(beat);
        }
        self.beats.extend(lines.map(|(says, because)| Beat { because, ..Beat::still(seat, says) }));
    }

    /// The tokens that are not yet where the move has left them: each one's seat, square and destination.
    fn displaced(&self) -> Vec<(Seat, Square, Square)> {
        let (race, start) = (self.race, self.race.game().board().start());
        if !race.game().has_several_tokens() {
            // A token that is out leaves the board from wherever its move had brought it.
            let seats = race.seats().filter(|&seat| !race.is_out(seat));
            let moves = seats.map(|seat| (seat, self.squares[seat.index()], race.square(seat)));
            return moves.filter(|(_, from, to)| from != to).collect();
        }
        let captured = |seat: Seat| {
            let (before, left) = (self.start.squares(seat), race.squares(seat));
            before.into_iter().filter(move |square| !left.contains(square)).map(move |from| (seat, from, start))
        };
        race.seats().filter(|&seat| seat != self.seat).flat_map(captured).collect()
    }

    /// A token that is sent off the board is shown waiting at its end, unless the move is too long to be made at all.
    fn moving(&mut self, seat: Seat, says: Option<String>, motion: Motion, to: Square) -> Beat {
        let board = self.race.game().board();
        let is_refused = to > board.goal() && board.overshoot() == Overshoot::Stay;
        let to = if is_refused { self.squares[seat.index()] } else { to };
        let overshoots = to > board.goal() && board.overshoot() != Overshoot::Win;
        let to = to.clamp(board.lowest(), board.goal());
        let from = std::mem::replace(&mut self.squares[seat.index()], to);
        let (motion, path) = match motion {
            _ if from == to => (Motion::Stay, Vec::new()),
            Motion::Walk => (Motion::Walk, walk_path(from, to)),
            Motion::Jump | Motion::Stay => (Motion::Jump, vec![to]),
        };
        Beat { motion, from: Some(from), path, overshoots, ..Beat::still(seat, says) }
    }
}

/// A bare table of jumps needs no more words than the jump itself, which the board shows.
fn explanation(game: &Game, rule: &Rule) -> Option<String> {
    (rule.about.is_some() || rule.jumps.is_none() || rule.when.is_some()).then(|| rule_in_words(game, rule))
}

fn walk_path(from: Square, to: Square) -> Vec<Square> {
    let distance = to.number() - from.number();
    let strides = distance.abs().min(MAX_STRIDES);
    (1..=strides).map(|stride| Square::new(from.number() + distance * stride / strides)).collect()
}

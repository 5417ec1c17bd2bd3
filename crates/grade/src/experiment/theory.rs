//! A theory of a program: which draws are its throws, and the rules that it plays by. A theory predicts when each game ends.

use std::cmp::Ordering;
use std::collections::BTreeMap;
use std::ops::Range;
use std::rc::Rc;

use dicerace_core::rules::{
    ActionId, Decision, Dice, Ending, Game, Input, Meeting, Move, Next, Outcome, Position, RuleNeed, Seat, Square,
    State, Status, Throw,
};

use super::cups::Cup;
use super::tape::{Given, Site, Tape};
use super::variants::Variant;
use crate::positions::opening;

#[derive(Clone)]
pub(super) struct Theory {
    pub dice_sites: DiceSites,
    /// By [`Source`].
    pub cups: Rc<BTreeMap<Source, Rc<Cup>>>,
    pub seats: usize,
    /// The seat of the rules that moves first.
    pub first: usize,
    /// A seat that makes its own choices.
    pub computer: Option<Seat>,
    /// Whether another game follows unasked.
    pub restarts: bool,
    // The rest are its faults, as are unfair cups.
    pub variant: Rc<Variant>,
    pub patches: BTreeMap<Spot, Effect>,
    pub habit: Option<Habit>,
}

/// What a throw is for. A rule is known by its name, since a variant may have its rules in another order.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Source {
    Action(ActionId),
    Rule { name: String, sides: u64, is_chance: bool },
}

impl Source {
    pub fn of(game: &Game, need: RuleNeed) -> Option<Self> {
        let (name, sides) = (game.rule(need.rule()).name().to_owned(), need.dice(game)?.total_weight());
        Some(Self::Rule { name, sides, is_chance: matches!(need, RuleNeed::Chance(_)) })
    }
}

/// The sites whose draws are throws, one bit each: those of some origins, and then the reverse for some sites.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct DiceSites {
    pub origins: u128,
    pub exceptions: u128,
}

impl DiceSites {
    pub fn has(self, site: Site) -> bool {
        site == Site::IMAGINED || (self.origins >> site.origin ^ self.exceptions >> site.id) & 1 == 1
    }
}

/// Some moves that the program ends in its own way.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Spot {
    /// Every move that lands here, though it be by a bounce.
    Square(Option<Square>),
    Landing {
        landed: Square,
        to: Square,
    },
    Move {
        from: Square,
        action: ActionId,
        total: i64,
    },
}

impl Spot {
    /// The particular one first.
    pub fn of(moved: &Move) -> [Self; 3] {
        let own = Self::Move { from: moved.from(), action: moved.action(), total: moved.throw().total() };
        let square = moved.first_landing().filter(|&square| square != moved.from() && !moved.won());
        [own, Self::Landing { landed: moved.landed(), to: moved.to() }, Self::Square(square)]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Effect {
    EndsOn(Square),
    /// The same, without the turn that the rules give or take.
    OnlyEndsOn(Square),
    EndsGame,
    BreaksDown,
}

/// A fault that no rules file can have.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Habit {
    /// After a win, the others play on until so many are left.
    PlaysOn { left: usize },
    /// The next player loses a turn after a jump this way.
    SkipsNext(Ordering),
    /// A token wins on this square, or beyond.
    WinsFrom(Square),
    /// The first seat's draws serve the whole round.
    SharesDraws,
}

/// One move, as a theory has it.
#[derive(Clone)]
pub(super) struct Step {
    pub seat: Seat,
    /// Where the leading rival was.
    pub rival: Square,
    /// By the variant, before any patch.
    pub moved: Rc<Move>,
    pub effect: Option<Effect>,
    pub outcome: Outcome,
    pub to: Square,
    /// Whether there was another action to take.
    pub is_chosen: bool,
    pub first_face: Option<i64>,
    /// The ticks that made it.
    pub ticks: Range<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Verdict {
    Refuted,
    /// The run was cut short, or went where the rules do not say what happens.
    Open,
    Predicted,
}

pub(super) struct Followed {
    pub verdict: Verdict,
    pub steps: Vec<Step>,
    /// How many of the steps are the first game's.
    pub first_game: usize,
}

impl Theory {
    pub fn game(&self) -> &Game {
        &self.variant.game
    }

    pub fn has_faults(&self) -> bool {
        !(self.variant.changes.is_empty()
            && self.patches.is_empty()
            && self.habit.is_none()
            && self.cups.values().all(|cup| cup.is_fair()))
    }

    pub fn opening(&self) -> Position {
        let mut position = opening(self.game(), self.seats);
        position.tokens.rotate_left(self.first % self.seats);
        position
    }

    pub fn actions(&self, state: State) -> impl Iterator<Item = ActionId> {
        self.game().action_ids().filter(move |&action| {
            self.game().action(action).when.is_none() || self.game().offer_of(state, action).is_some()
        })
    }

    /// A move that has ended by the variant, with any patch on it.
    pub fn step(&self, seat: Seat, moved: Rc<Move>, is_chosen: bool) -> Step {
        let (game, mut outcome, mut to) = (self.game(), moved.outcome(), moved.to());
        let wins_early = matches!(self.habit, Some(Habit::WinsFrom(square)) if to >= square && !moved.won());
        let effect = (!self.patches.is_empty())
            .then(|| Spot::of(&moved).iter().find_map(|spot| self.patches.get(spot).copied()))
            .flatten();
        let effect = effect.or(wins_early.then_some(Effect::EndsGame));
        match effect {
            Some(Effect::EndsOn(square) | Effect::OnlyEndsOn(square)) if game.board().can_move_from(square) => {
                if effect == Some(Effect::OnlyEndsOn(square)) {
                    outcome = Outcome::plain(outcome.next);
                }
                let own = outcome.next.state().unwrap_or(moved.state());
                let kept = game.state_with(square, game.seat_of(own), &game.values_of(own)).filter(|_| outcome.again);
                (outcome.next, to) = (Next::State(kept.unwrap_or_else(|| game.placed(own, square))), square);
            }
            Some(Effect::EndsGame) => outcome = Outcome::plain(Next::WON),
            _ => {}
        }
        Step {
            seat,
            rival: game.rival_in(moved.state()),
            moved,
            effect,
            outcome,
            to,
            is_chosen,
            first_face: None,
            ticks: 0..0,
        }
    }

    /// Plays a step, and any turns that must then be missed.
    pub fn advance(&self, position: &mut Position, step: &Step) -> Option<Meeting> {
        let advance = position.advance(self.game(), Some(step.outcome));
        match self.habit {
            Some(Habit::PlaysOn { .. }) if step.outcome.next == Next::WON => {
                (position[step.seat].ending, position.mover) =
                    (Some(Ending::Out), Seat::new((step.seat.index() + 1) % self.seats));
            }
            Some(Habit::SkipsNext(way)) if advance.turn_over && !advance.won && jump(step) == way => {
                position.mover = position.seat_after(1)
            }
            _ => {}
        }
        pass_misses(self.game(), position);
        advance.meeting
    }

    pub fn status(&self, position: &Position) -> Status {
        match self.habit {
            Some(Habit::PlaysOn { left })
                if position.seats().filter(|&seat| !position.is_out(seat)).count() <= left =>
            {
                Status::AllOut
            }
            _ => status(self.game(), position),
        }
    }

    /// What this theory makes of a run.
    pub fn follow(&self, tape: &Tape) -> Followed {
        let mut reader = TapeReader { theory: self, tape, at: 0, round: 0 };
        let (mut steps, mut ends, mut position) = (Vec::<Step>::new(), Vec::new(), self.opening());
        let mut may_have_left = false;
        let verdict = loop {
            let step = match reader.step(&position) {
                Ok(step) if steps.len() <= 4 * reader.at + 16 => step,
                Ok(_) => break Verdict::Refuted,
                Err(verdict) => break verdict,
            };
            self.advance(&mut position, &step);
            let effect = step.effect;
            may_have_left |= leaves_board(self.game(), &step);
            // A crash is no way to win.
            let is_own_end = effect.is_some()
                || (step.moved.landed() > self.game().board().goal() && !self.variant.changes.is_empty());
            steps.push(step);
            match (effect, self.status(&position)) {
                (Some(Effect::BreaksDown), _) if tape.has_broken_down && reader.peek().is_none() => {
                    break Verdict::Predicted;
                }
                (Some(Effect::BreaksDown), _) => break Verdict::Refuted,
                (_, Status::AllHeld) => break Verdict::Open,
                (_, Status::Playing) => continue,
                _ if tape.has_broken_down && is_own_end => break Verdict::Refuted,
                _ => {}
            }
            let first = steps[0].ticks.start;
            let closing = reader.at.saturating_sub(1)..reader.peek().map_or(tape.ticks.len(), |(next, _)| next);
            match reader.ending(first, closing.clone()) {
                Verdict::Predicted if ends.is_empty() || tape.is_over => break Verdict::Predicted,
                verdict if !self.restarts => break verdict,
                _ => ends.push((steps.len(), closing)),
            }
            if let [(_, one), (_, other)] = &ends[..] {
                // Some word must mark both ends, and nothing between them.
                let marks = |ticks: &Vec<usize>| {
                    let own = || ticks.iter().filter(|&tick| (first..other.end).contains(tick));
                    own().all(|tick| one.contains(tick) || other.contains(tick))
                        && [one, other].iter().all(|end| own().any(|tick| end.contains(tick)))
                };
                break if tape.rare_words.iter().any(marks) { Verdict::Predicted } else { Verdict::Refuted };
            }
            position = self.opening();
        };
        let verdict = if may_have_left { verdict.max(Verdict::Open) } else { verdict };
        Followed { verdict, first_game: ends.first().map_or(steps.len(), |(steps, _)| *steps), steps }
    }
}

/// A program cannot be expected to see that nobody can win any more.
pub(super) fn status(game: &Game, position: &Position) -> Status {
    position.status_by(game, |_, _| true)
}

pub(super) fn pass_misses(game: &Game, position: &mut Position) {
    while position.miss(game).is_some() && !status(game, position).is_over() {
        position.advance(game, None);
    }
}

/// Whether the rules leave it open if the token stops or goes below the board.
pub(super) fn leaves_board(game: &Game, step: &Step) -> bool {
    step.effect.is_none() && !game.board().states_lowest() && step.moved.off_board().is_some()
}

/// Which way the rules took the token after it had landed.
fn jump(step: &Step) -> Ordering {
    step.moved
        .first_landing()
        .filter(|_| step.moved.rules().next().is_some())
        .map_or(Ordering::Equal, |landed| step.to.cmp(&landed))
}

struct TapeReader<'t> {
    theory: &'t Theory,
    tape: &'t Tape,
    at: usize,
    /// Where the first seat's last throw began.
    round: usize,
}

impl TapeReader<'_> {
    /// The next key, or draw for a throw.
    fn peek(&self) -> Option<(usize, Given)> {
        let matters = |given: &Given| !matches!(*given, Given::Draw { site, .. } if !self.theory.dice_sites.has(site));
        (self.at..).zip(self.tape.ticks[self.at..].iter().map(|tick| tick.given)).find(|(_, given)| matters(given))
    }

    fn take(&mut self) -> Result<Given, Verdict> {
        let (at, given) = self.peek().ok_or(if self.tape.is_over { Verdict::Refuted } else { Verdict::Open })?;
        self.at = at + 1;
        Ok(given)
    }

    /// Whether the program's game has ended here: it stops, or asks what it has not asked since its `first` tick.
    fn ending(&self, first: usize, closing: Range<usize>) -> Verdict {
        let ticks = &self.tape.ticks;
        // A program may throw for a whole round before it moves anybody.
        let silent =
            ticks[closing.start..].iter().take(2 * (self.theory.seats - 1)).take_while(|tick| tick.is_silent).count();
        let end = Self { at: ticks.len().min(self.at + silent), ..*self }.peek().map_or(ticks.len(), |(next, _)| next);
        match end == ticks.len() {
            _ if ticks[closing.start..end].iter().any(|tick| tick.asks_since <= first) => Verdict::Predicted,
            true if self.tape.is_over => Verdict::Predicted,
            true => Verdict::Open,
            false => Verdict::Refuted,
        }
    }

    fn step(&mut self, position: &Position) -> Result<Step, Verdict> {
        let (theory, seat, state) =
            (self.theory, position.mover, position.state_of(self.theory.game(), position.mover));
        let (game, begun) = (theory.game(), self.peek().map_or(self.at, |(at, _)| at));
        let (action, is_chosen) = self.action(seat, state)?;
        let (throw, first_face) = match game.action(action).dice {
            Dice::Fixed(total) => (Throw::of(total), None),
            _ if theory.habit != Some(Habit::SharesDraws) => self.throw(&Source::Action(action))?,
            _ if seat != Seat::FIRST => Self { at: self.round, ..*self }.throw(&Source::Action(action))?,
            _ => {
                self.round = self.at;
                self.throw(&Source::Action(action))?
            }
        };
        let mut inputs = Vec::new();
        let moved = loop {
            let moved = theory.variant.resolve(state, action, throw, &inputs).ok_or(Verdict::Refuted)?;
            let Some(need) = moved.need() else { break moved };
            inputs.push(match Source::of(game, need) {
                Some(source) => need.met_by(game, self.throw(&source)?.0.total()),
                None if theory.computer == Some(seat) => return Err(Verdict::Open),
                None => match self.take()? {
                    Given::Key(Decision::Answer(yes)) => Input::Answer(yes),
                    _ => return Err(Verdict::Refuted),
                },
            });
        };
        Ok(Step {
            first_face,
            rival: position.rival_square(game, seat),
            ticks: begun.min(self.at.saturating_sub(1))..self.at,
            ..theory.step(seat, moved, is_chosen)
        })
    }

    /// The action, and whether it was a choice. A program may ask for the only one, or take it unasked.
    fn action(&mut self, seat: Seat, state: State) -> Result<(ActionId, bool), Verdict> {
        let theory = self.theory;
        let mut offered = theory.actions(state);
        let (first, has_choice) = (offered.next().ok_or(Verdict::Refuted)?, offered.next().is_some());
        match self.peek() {
            Some((_, Given::Key(Decision::Action(action))))
                if theory.actions(state).any(|own| own == action) && !(has_choice && theory.computer == Some(seat)) =>
            {
                self.take().map(|_| (action, has_choice))
            }
            _ if has_choice && theory.computer == Some(seat) => Err(Verdict::Open),
            Some((at, Given::Key(Decision::Action(_))))
                if has_choice || at > self.tape.planned || !theory.game().action(first).dice.is_fixed() =>
            {
                Err(Verdict::Open)
            }
            _ if has_choice => self.take().and(Err(Verdict::Refuted)),
            _ => Ok((first, false)),
        }
    }

    fn throw(&mut self, source: &Source) -> Result<(Throw, Option<i64>), Verdict> {
        let cup = self.theory.cups.get(source).ok_or(Verdict::Refuted)?;
        let (mut faces, mut drawn) = ([0; 64], 0);
        while let Some(die) = cup.dice.get(drawn) {
            let Given::Draw { value, count, .. } = self.take()? else { return Err(Verdict::Refuted) };
            match die.face(value, count).ok_or(Verdict::Refuted)? {
                Some(face) => (faces[drawn], drawn) = (face, drawn + 1),
                None if self.tape.ticks[self.at - 1].is_silent => {}
                None => return Err(Verdict::Refuted),
            }
        }
        Ok((cup.throw(&faces[..drawn], self.theory.game().detail()), Some(faces[0])))
    }
}

//! A theory of a program: which draws are its throws, and the rules that it plays by. A theory predicts when each game ends.

use std::cmp::Ordering;
use std::collections::BTreeMap;
use std::ops::Range;
use std::rc::Rc;

use dicerace_core::rules::{
    ActionId, Decision, Dice, Ending, Game, Input, Meeting, Move, Next, Outcome, Position, RuleNeed, Seat, Square,
    State, Status, Throw,
};

use super::dice_models::DiceModel;
use super::trace::{RunTrace, Site, Supplied};
use super::variants::Variant;
use crate::positions::opening;

#[derive(Clone)]
pub(super) struct Theory {
    pub dice_sites: DiceSites,
    /// By [`ThrowSource`].
    pub models: Rc<BTreeMap<ThrowSource, Rc<DiceModel>>>,
    pub seats: usize,
    /// The seat of the rules that moves first.
    pub first: usize,
    /// A seat that makes its own choices.
    pub computer: Option<Seat>,
    /// Whether another game follows unasked.
    pub restarts: bool,
    // The rest are its faults, as are unfair models.
    pub variant: Rc<Variant>,
    pub patches: BTreeMap<PatchScope, PatchEffect>,
    pub habit: Option<Habit>,
}

/// What a throw is for. A rule is known by its name, since a variant may have its rules in another order.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum ThrowSource {
    Action(ActionId),
    Rule { name: String, sides: u64, is_chance: bool },
}

impl ThrowSource {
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
pub(super) enum PatchScope {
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

impl PatchScope {
    /// The particular one first.
    pub fn of(moved: &Move) -> [Self; 3] {
        let own = Self::Move { from: moved.from(), action: moved.action(), total: moved.throw().total() };
        let square = moved.first_landing().filter(|&square| square != moved.from() && !moved.won());
        [own, Self::Landing { landed: moved.landed(), to: moved.to() }, Self::Square(square)]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum PatchEffect {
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
pub(super) struct TheoryStep {
    pub seat: Seat,
    /// Where the leading rival was.
    pub rival: Square,
    /// By the variant, before any patch.
    pub moved: Rc<Move>,
    pub effect: Option<PatchEffect>,
    pub outcome: Outcome,
    pub to: Square,
    /// Whether there was another action to take.
    pub is_chosen: bool,
    pub first_face: Option<i64>,
    /// The ticks that made it.
    pub ticks: Range<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Prediction {
    Wrong,
    /// The run was cut short, or went where the rules do not say what happens.
    Open,
    Right,
}

pub(super) struct Followed {
    pub prediction: Prediction,
    pub steps: Vec<TheoryStep>,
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
            && self.models.values().all(|model| model.is_fair()))
    }

    pub fn with_patch(&self, scope: PatchScope, effect: PatchEffect) -> Self {
        let mut theory = self.clone();
        theory.patches.insert(scope, effect);
        theory
    }

    pub fn with_model(&self, source: &ThrowSource, model: &Rc<DiceModel>) -> Self {
        let mut theory = self.clone();
        Rc::make_mut(&mut theory.models).insert(source.clone(), model.clone());
        theory
    }

    pub fn with_variant(&self, variant: &Rc<Variant>) -> Self {
        Self { variant: variant.clone(), ..self.clone() }
    }

    /// The seats whose choices are ours to make.
    pub fn controlled_seats(&self) -> Vec<Seat> {
        (0..self.seats).map(Seat::new).filter(|&seat| self.computer != Some(seat)).collect()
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
    pub fn step(&self, seat: Seat, moved: Rc<Move>, is_chosen: bool) -> TheoryStep {
        let (game, mut outcome, mut to) = (self.game(), moved.outcome(), moved.to());
        let wins_early = matches!(self.habit, Some(Habit::WinsFrom(square)) if to >= square && !moved.won());
        let patch = || PatchScope::of(&moved).iter().find_map(|scope| self.patches.get(scope).copied());
        let effect = (!self.patches.is_empty()).then(patch).flatten().or(wins_early.then_some(PatchEffect::EndsGame));
        match effect {
            Some(PatchEffect::EndsOn(square) | PatchEffect::OnlyEndsOn(square))
                if game.board().can_move_from(square) =>
            {
                if effect == Some(PatchEffect::OnlyEndsOn(square)) {
                    outcome = Outcome::plain(outcome.next);
                }
                let own = outcome.next.state().unwrap_or(moved.state());
                let kept = game.state_with(square, game.seat_of(own), &game.values_of(own)).filter(|_| outcome.again);
                (outcome.next, to) = (Next::State(kept.unwrap_or_else(|| game.placed(own, square))), square);
            }
            Some(PatchEffect::EndsGame) => outcome = Outcome::plain(Next::WON),
            _ => {}
        }
        let rival = game.rival_in(moved.state());
        TheoryStep { seat, rival, moved, effect, outcome, to, is_chosen, first_face: None, ticks: 0..0 }
    }

    /// Plays a step, and any turns that must then be missed.
    pub fn advance(&self, position: &mut Position, step: &TheoryStep) -> Option<Meeting> {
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
        let playing = || position.seats().filter(|&seat| !position.is_out(seat)).count();
        match self.habit {
            Some(Habit::PlaysOn { left }) if playing() <= left => Status::AllOut,
            _ => status(self.game(), position),
        }
    }

    pub fn predicts(&self, trace: &RunTrace) -> bool {
        self.follow(trace).prediction == Prediction::Right
    }

    /// What this theory makes of a run.
    pub fn follow(&self, trace: &RunTrace) -> Followed {
        let mut reader = TraceReader { theory: self, trace, at: 0, round: 0 };
        let (mut steps, mut ends, mut position) = (Vec::with_capacity(trace.ticks.len()), Vec::new(), self.opening());
        let mut may_have_left = false;
        let prediction = loop {
            let step = match reader.step(&position) {
                Ok(step) if steps.len() <= 4 * reader.at + 16 => step,
                Ok(_) => break Prediction::Wrong,
                Err(prediction) => break prediction,
            };
            self.advance(&mut position, &step);
            let effect = step.effect;
            may_have_left |= leaves_board(self.game(), &step);
            // A crash is no way to win.
            let is_own_end = effect.is_some()
                || (step.moved.landed() > self.game().board().goal() && !self.variant.changes.is_empty());
            steps.push(step);
            match (effect, self.status(&position)) {
                (Some(PatchEffect::BreaksDown), _) if trace.has_broken_down && reader.peek().is_none() => {
                    break Prediction::Right;
                }
                (Some(PatchEffect::BreaksDown), _) => break Prediction::Wrong,
                (_, Status::AllHeld) => break Prediction::Open,
                (_, Status::Playing) => continue,
                _ if trace.has_broken_down && is_own_end => break Prediction::Wrong,
                _ => {}
            }
            let first = steps[0].ticks.start;
            let closing = reader.at.saturating_sub(1)..reader.peek().map_or(trace.ticks.len(), |(next, _)| next);
            match reader.ending(first, closing.clone()) {
                Prediction::Right if ends.is_empty() || trace.is_over => break Prediction::Right,
                prediction if !self.restarts => break prediction,
                _ => ends.push((steps.len(), closing)),
            }
            if let [(_, one), (_, other)] = &ends[..] {
                // Some word must mark both ends, and nothing between them.
                let marks = |ticks: &Vec<usize>| {
                    let own = || ticks.iter().filter(|&tick| (first..other.end).contains(tick));
                    own().all(|tick| one.contains(tick) || other.contains(tick))
                        && [one, other].iter().all(|end| own().any(|tick| end.contains(tick)))
                };
                break if trace.rare_words.iter().any(marks) { Prediction::Right } else { Prediction::Wrong };
            }
            position = self.opening();
        };
        let prediction = if may_have_left { prediction.max(Prediction::Open) } else { prediction };
        Followed { prediction, first_game: ends.first().map_or(steps.len(), |(steps, _)| *steps), steps }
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
pub(super) fn leaves_board(game: &Game, step: &TheoryStep) -> bool {
    step.effect.is_none() && !game.board().states_lowest() && step.moved.off_board().is_some()
}

/// Which way the rules took the token after it had landed.
fn jump(step: &TheoryStep) -> Ordering {
    let landed = step.moved.first_landing().filter(|_| step.moved.rules().next().is_some());
    landed.map_or(Ordering::Equal, |landed| step.to.cmp(&landed))
}

struct TraceReader<'t> {
    theory: &'t Theory,
    trace: &'t RunTrace,
    at: usize,
    /// Where the first seat's last throw began.
    round: usize,
}

impl TraceReader<'_> {
    /// The next key, or draw for a throw.
    fn peek(&self) -> Option<(usize, Supplied)> {
        for at in self.at..self.trace.ticks.len() {
            match self.trace.ticks[at].given {
                Supplied::Draw { site, .. } if !self.theory.dice_sites.has(site) => {}
                given => return Some((at, given)),
            }
        }
        None
    }

    fn take(&mut self) -> Result<Supplied, Prediction> {
        let (at, given) = self.peek().ok_or(if self.trace.is_over { Prediction::Wrong } else { Prediction::Open })?;
        self.at = at + 1;
        Ok(given)
    }

    /// Whether the program's game has ended here: it stops, or asks what it has not asked since its `first` tick.
    fn ending(&self, first: usize, closing: Range<usize>) -> Prediction {
        let ticks = &self.trace.ticks;
        // A program may throw for a whole round before it moves anybody.
        let silent =
            ticks[closing.start..].iter().take(2 * (self.theory.seats - 1)).take_while(|tick| tick.is_silent).count();
        let end = Self { at: ticks.len().min(self.at + silent), ..*self }.peek().map_or(ticks.len(), |(next, _)| next);
        match end == ticks.len() {
            _ if ticks[closing.start..end].iter().any(|tick| tick.asks_since <= first) => Prediction::Right,
            true if self.trace.is_over => Prediction::Right,
            true => Prediction::Open,
            false => Prediction::Wrong,
        }
    }

    fn step(&mut self, position: &Position) -> Result<TheoryStep, Prediction> {
        let (theory, game, seat) = (self.theory, self.theory.game(), position.mover);
        let (state, begun) = (position.state_of(game, seat), self.peek().map_or(self.at, |(at, _)| at));
        let (action, is_chosen) = self.action(seat, state)?;
        let (throw, first_face) = match game.action(action).dice {
            Dice::Fixed(total) => (Throw::of(total), None),
            _ if theory.habit != Some(Habit::SharesDraws) => self.throw(&ThrowSource::Action(action))?,
            _ if seat != Seat::FIRST => Self { at: self.round, ..*self }.throw(&ThrowSource::Action(action))?,
            _ => {
                self.round = self.at;
                self.throw(&ThrowSource::Action(action))?
            }
        };
        let mut inputs = Vec::new();
        let moved = loop {
            let moved = theory.variant.resolve(state, action, throw, &inputs).ok_or(Prediction::Wrong)?;
            let Some(need) = moved.need() else { break moved };
            inputs.push(match ThrowSource::of(game, need) {
                Some(source) => need.met_by(game, self.throw(&source)?.0.total()),
                None if theory.computer == Some(seat) => return Err(Prediction::Open),
                None => match self.take()? {
                    Supplied::Key(Decision::Answer(yes)) => Input::Answer(yes),
                    _ => return Err(Prediction::Wrong),
                },
            });
        };
        let (rival, ticks) = (position.rival_square(game, seat), begun.min(self.at.saturating_sub(1))..self.at);
        Ok(TheoryStep { first_face, rival, ticks, ..theory.step(seat, moved, is_chosen) })
    }

    /// The action, and whether it was a choice. A program may ask for the only one, or take it unasked.
    fn action(&mut self, seat: Seat, state: State) -> Result<(ActionId, bool), Prediction> {
        let theory = self.theory;
        let mut offered = theory.actions(state);
        let (first, has_choice) = (offered.next().ok_or(Prediction::Wrong)?, offered.next().is_some());
        match self.peek() {
            Some((_, Supplied::Key(Decision::Action(action))))
                if theory.actions(state).any(|own| own == action) && !(has_choice && theory.computer == Some(seat)) =>
            {
                self.take().map(|_| (action, has_choice))
            }
            _ if has_choice && theory.computer == Some(seat) => Err(Prediction::Open),
            Some((at, Supplied::Key(Decision::Action(_))))
                if has_choice || at > self.trace.planned || !theory.game().action(first).dice.is_fixed() =>
            {
                Err(Prediction::Open)
            }
            _ if has_choice => self.take().and(Err(Prediction::Wrong)),
            _ => Ok((first, false)),
        }
    }

    fn throw(&mut self, source: &ThrowSource) -> Result<(Throw, Option<i64>), Prediction> {
        let model = self.theory.models.get(source).ok_or(Prediction::Wrong)?;
        let (mut faces, mut drawn) = ([0; 64], 0);
        while let Some(die) = model.dice.get(drawn) {
            let Supplied::Draw { value, count, .. } = self.take()? else { return Err(Prediction::Wrong) };
            match die.face(value, count).ok_or(Prediction::Wrong)? {
                Some(face) => (faces[drawn], drawn) = (face, drawn + 1),
                None if self.trace.ticks[self.at - 1].is_silent => {}
                None => return Err(Prediction::Wrong),
            }
        }
        Ok((model.throw(&faces[..drawn], self.theory.game().detail()), Some(faces[0])))
    }
}

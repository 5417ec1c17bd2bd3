//! Planning games by a theory: one token tours the moves that are wanted and then wins, while its rivals keep out of the way.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::rc::Rc;

use dicerace_core::play::Generator;
use dicerace_core::rules::{ActionId, Decision, Detail, Dice, Input, Next, Position, Seat, State, Status, Throw};
use rustc_hash::{FxHashMap, FxHashSet};

use super::dice_models::Cell;
use super::theory::{Habit, PatchEffect, Theory, TheoryStep, ThrowSource, leaves_board};
use super::trace::{RunTrace, Site, Supplied, TraceTick};

pub(super) const MAX_MOVES: usize = 1500;
/// After so many moves, every token makes for the goal.
const MAX_TOURING: usize = 400;
/// A tour seeks its later moves among so many states, since a game with variables has thousands.
const NEARBY: usize = 250;
/// Where rules read the rival, each square has a state for each of the rival's, and each is planned with so many of an
/// action's throws.
const SAMPLED_THROWS: usize = 8;

/// The next thing to give a program.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Cue {
    Draw(Cell),
    /// It need not be asked for if it is the only one.
    Choice {
        decision: Decision,
        is_only: bool,
    },
    Quit,
}

#[derive(Clone, Default)]
pub(super) struct Script {
    pub cues: Vec<Cue>,
    pub steps: Vec<TheoryStep>,
}

impl Script {
    /// The run that a program would give if the theory held.
    pub fn imagined(&self) -> RunTrace {
        let given = |cue: &Cue| match *cue {
            Cue::Draw(cell) => Some(Supplied::Draw { site: Site::IMAGINED, value: cell.index, count: cell.of }),
            Cue::Choice { decision, is_only } => (!is_only).then_some(Supplied::Key(decision)),
            Cue::Quit => None,
        };
        let ticks: Vec<TraceTick> = self.cues.iter().filter_map(given).map(|given| TraceTick::new(given, 0)).collect();
        let has_broken_down = self.steps.last().is_some_and(|last| last.effect == Some(PatchEffect::BreaksDown));
        RunTrace { planned: ticks.len(), ticks, is_over: true, has_broken_down, ..RunTrace::default() }
    }
}

/// One way in which a move can go. Each part can be given in several ways.
pub(super) struct Way {
    pub step: TheoryStep,
    pub parts: Vec<WaysToGive>,
}

type WaysToGive = Rc<[Vec<Cue>]>;

#[derive(Clone, Copy)]
pub(super) struct Style {
    /// The seat whose moves are tested, and that wins.
    pub subject: Seat,
    /// How many wanted moves it makes before it turns for home.
    pub visits: usize,
    /// Whether tokens seek each other.
    pub meets: bool,
    /// Whether the game stops at the last of those moves.
    pub stops_short: bool,
    /// Whether the ways there and back meet no rule, where they need not.
    pub is_plain: bool,
}

impl Style {
    pub const DIRECT: Self =
        Self { subject: Seat::FIRST, visits: 0, meets: false, stops_short: false, is_plain: false };
}

pub(super) struct Planner {
    pub theory: Theory,
    throws: Vec<(ThrowSource, Vec<(Throw, WaysToGive)>)>,
    ways: RefCell<FxHashMap<State, Rc<[Way]>>>,
}

impl Planner {
    pub fn new(theory: Theory) -> Self {
        let part =
            |ways: Vec<Vec<Cell>>| ways.into_iter().map(|cells| cells.into_iter().map(Cue::Draw).collect()).collect();
        let throws = theory.models.iter().map(|(source, model)| {
            let detail = if matches!(source, ThrowSource::Action(_)) { theory.game().detail() } else { Detail::Total };
            (source.clone(), model.throws(detail).into_iter().map(|(throw, ways)| (throw, part(ways))).collect())
        });
        Self { throws: throws.collect(), theory, ways: RefCell::default() }
    }

    fn throws(&self, source: &ThrowSource) -> &[(Throw, WaysToGive)] {
        self.throws.iter().find(|(own, _)| own == source).map_or(&[], |(_, throws)| throws)
    }

    fn ways(&self, state: State) -> Rc<[Way]> {
        let list = || self.list_ways(state, self.theory.variant.heeds_rivals).into();
        self.ways.borrow_mut().entry(state).or_insert_with(list).clone()
    }

    pub fn list_ways(&self, state: State, is_sample: bool) -> Vec<Way> {
        let (theory, game) = (&self.theory, self.theory.game());
        let choice = |decision, is_only| -> WaysToGive { Rc::new([vec![Cue::Choice { decision, is_only }]]) };
        let is_only = theory.actions(state).count() == 1;
        let mut open: Vec<(ActionId, Throw, Vec<Input>, Vec<WaysToGive>)> = Vec::new();
        for action in theory.actions(state) {
            let chosen = choice(Decision::Action(action), is_only);
            match game.action(action).dice {
                Dice::Fixed(total) => open.push((action, Throw::of(total), Vec::new(), vec![chosen])),
                _ => {
                    let throws = self.throws(&ThrowSource::Action(action));
                    let stride = if is_sample { throws.len().div_ceil(SAMPLED_THROWS).max(1) } else { 1 };
                    let first = Generator::new(state.index() as u64).below(stride as u64) as usize;
                    for (throw, part) in throws.iter().skip(first).step_by(stride) {
                        open.push((action, *throw, Vec::new(), vec![chosen.clone(), part.clone()]));
                    }
                }
            }
        }
        let mut ways = Vec::new();
        while let Some((action, throw, inputs, parts)) = open.pop() {
            let Some(moved) = theory.variant.resolve(state, action, throw, &inputs) else { continue };
            let Some(need) = moved.need() else {
                ways.push(Way { step: theory.step(Seat::FIRST, moved, !is_only), parts });
                continue;
            };
            let as_input = |(throw, part): &(Throw, WaysToGive)| (need.met_by(game, throw.total()), part.clone());
            let next: Vec<(Input, WaysToGive)> = match ThrowSource::of(game, need) {
                Some(source) => self.throws(&source).iter().map(as_input).collect(),
                None => [true, false].map(|yes| (Input::Answer(yes), choice(Decision::Answer(yes), false))).to_vec(),
            };
            open.extend(next.into_iter().map(|(input, part)| {
                (action, throw, [&inputs[..], &[input]].concat(), [&parts[..], &[part]].concat())
            }));
        }
        ways.retain(|way| !leaves_board(game, &way.step));
        ways
    }

    /// Every move that a token can come to alone.
    pub fn steps(&self) -> Vec<TheoryStep> {
        let mut states: Vec<State> = self.theory.opening().tokens.iter().map(|token| token.state).collect();
        let (mut seen, mut steps) = (FxHashSet::default(), Vec::new());
        while let Some(state) = states.pop() {
            for way in seen.insert(state).then(|| self.ways(state)).iter().flat_map(|ways| ways.iter()) {
                states.extend(self.onward(&way.step));
                steps.push(way.step.clone());
            }
        }
        steps
    }

    /// The state that a token can play on from after a move, with nobody's help.
    fn onward(&self, step: &TheoryStep) -> Option<State> {
        let is_stuck = step.effect == Some(PatchEffect::BreaksDown) || self.theory.game().holds(step.to);
        let may_win = |&state: &State| self.theory.variant.may_have_path(state) || !self.theory.patches.is_empty();
        let next = step.outcome.next.state().filter(|state| !is_stuck && may_win(state))?;
        Some(self.theory.game().facing(next, step.rival))
    }

    /// One of the shortest routes to a wanted move, as states and places among their ways, the last first. The search
    /// stops after `reach` states.
    fn route(
        &self,
        from: State,
        is_plain: bool,
        reach: usize,
        random: &mut Generator,
        is_wanted: &dyn Fn(&TheoryStep) -> bool,
    ) -> Option<Vec<(State, usize)>> {
        let (mut queue, mut reached) = (VecDeque::from([from]), FxHashMap::from_iter([(from, None)]));
        for _ in 0..reach {
            let Some(state) = queue.pop_front() else { break };
            let ways = self.ways(state);
            let offset = random.below(ways.len().max(1) as u64) as usize;
            for place in (offset..ways.len()).chain(0..offset) {
                if is_wanted(&ways[place].step) {
                    return Some(std::iter::successors(Some((state, place)), |(state, _)| reached[state]).collect());
                } else if let Some(next) = self.onward(&ways[place].step).filter(|next| !reached.contains_key(next))
                    && (!is_plain
                        || state == from && ways.iter().all(|way| !way.step.moved.steps().is_empty())
                        || ways[place].step.moved.steps().is_empty())
                {
                    reached.insert(next, Some((state, place)));
                    queue.push_back(next);
                }
            }
        }
        is_plain.then(|| self.route(from, false, reach, random, is_wanted))?
    }

    /// A route to the square before the goal, and from there on to the goal exactly. A token that is a square too far on
    /// then wins too soon, and one that is a square behind does not win.
    fn narrow_win(&self, from: State, random: &mut Generator) -> Option<Vec<(State, usize)>> {
        let (game, goal) = (self.theory.game(), self.theory.game().board().home().number());
        let is_short = game.square_of(from).number() == goal - 1;
        let square = if is_short { goal } else { goal - 1 };
        self.route(from, true, NEARBY, random, &|step| {
            step.moved.landed().number() == square && step.to.number() == square
        })
    }

    /// A game, unless none is found to end.
    pub fn plan(
        &self,
        style: Style,
        is_wanted: &dyn Fn(&TheoryStep) -> bool,
        random: &mut Generator,
    ) -> Option<Script> {
        let (theory, mut script, mut position) = (&self.theory, Script::default(), self.theory.opening());
        let (mut routes, mut visits) = (vec![Vec::new(); theory.seats], style.visits);
        let (mut made, mut shared) = (FxHashSet::default(), Vec::new());
        let has_plain_win = style.is_plain
            && self.steps().iter().any(|step| step.outcome.next == Next::WON && step.moved.steps().is_empty());
        while !theory.status(&position).is_over() {
            let (seat, state) = (position.mover, position.state_of(theory.game(), position.mover));
            let (ways, is_late) = (self.ways(state), script.steps.len() > MAX_TOURING);
            let is_new = |step: &TheoryStep| is_wanted(step) && !made.contains(&Rc::as_ptr(&step.moved));
            let is_sharing = theory.habit == Some(Habit::SharesDraws) && seat != Seat::FIRST;
            let is_leading = (seat == style.subject || position[style.subject].ending.is_some() || is_late)
                && theory.computer != Some(seat)
                && !is_sharing;
            let route = &mut routes[seat.index()];
            if is_leading && route.last().is_none_or(|&(own, _)| own != state) {
                let is_touring = seat == style.subject && visits > 0 && !is_late;
                let ends = |step: &TheoryStep| step.outcome.next.state().is_none();
                let is_met = |step: &TheoryStep| theory.game().holds(step.to) && theory.seats > 1;
                let tour = |step: &TheoryStep| {
                    is_new(step) && (style.stops_short || self.onward(step).is_some() || is_met(step))
                };
                let reach = if made.is_empty() { usize::MAX } else { NEARBY };
                let reach = if theory.variant.heeds_rivals { 1 } else { reach };
                let toured = is_touring.then(|| self.route(state, style.is_plain, reach, random, &tour)).flatten();
                visits = if toured.is_some() { visits } else { 0 };
                let is_exact = |step: &TheoryStep| !style.is_plain || step.moved.steps().is_empty() || !has_plain_win;
                let wins = |step: &TheoryStep| step.outcome.next == Next::WON && is_exact(step);
                let last = || self.route(state, style.is_plain, reach, random, &|step| ends(step) && is_new(step));
                *route = toured
                    .or_else(last)
                    .or_else(|| self.theory.variant.heeds_rivals.then(|| self.narrow_win(state, random)).flatten())
                    .or_else(|| self.route(state, style.is_plain, usize::MAX, random, &wins))
                    .unwrap_or_default();
            }
            let meets = |way: &&Way| self.meets(&position, &way.step);
            let way = match route.pop().filter(|_| is_leading) {
                _ if is_sharing => {
                    ways.iter().find(|way| way.parts.get(1).is_some_and(|part| part.contains(&shared)))?
                }
                _ if style.meets && !is_late && random.below(3) == 0 && ways.iter().any(|way| meets(&way)) => {
                    ways.iter().find(meets)?
                }
                Some((_, place)) => &ways[place],
                None => self.out_of_the_way(&position, &ways, style, random)?,
            };
            let parts = way.parts.iter().map(|part| &part[random.below(part.len() as u64) as usize]);
            for (place, part) in parts.enumerate().filter(|(place, _)| !(is_sharing && *place == 1)) {
                script.cues.extend(part);
                if place == 1 && seat == Seat::FIRST {
                    shared.clone_from(part);
                }
            }
            let step = TheoryStep { seat, rival: position.rival_square(theory.game(), seat), ..way.step.clone() };
            if seat == style.subject && is_new(&step) {
                made.insert(Rc::as_ptr(&step.moved));
                visits = visits.saturating_sub(1);
            }
            theory.advance(&mut position, &step);
            let is_last = step.effect == Some(PatchEffect::BreaksDown) || (style.stops_short && !made.is_empty());
            script.steps.push(step);
            if is_last {
                return Some(script);
            } else if script.steps.len() > MAX_MOVES {
                return None;
            }
        }
        (theory.status(&position) != Status::AllHeld).then_some(script)
    }

    fn meets(&self, position: &Position, step: &TheoryStep) -> bool {
        let game = self.theory.game();
        let is_there = |seat: Seat| {
            let view = game.board().view(position.mover, seat, self.theory.seats);
            seat != position.mover
                && position[seat].ending.is_none()
                && view.of(position[seat].square(game)) == Some(step.to)
        };
        step.to != step.moved.from()
            && step.outcome.next.state().is_some()
            && step.effect.is_none()
            && position.seats().any(is_there)
    }

    /// A rival's move: an ordinary one that ends its turn, and stays far back or else near the subject.
    fn out_of_the_way<'w>(
        &self,
        position: &Position,
        ways: &'w [Way],
        style: Style,
        random: &mut Generator,
    ) -> Option<&'w Way> {
        let (game, subject) = (self.theory.game(), position[style.subject].square(self.theory.game()));
        let is_held = position.is_held(game, style.subject);
        // Rules that read the rival must be tried with it on many squares.
        let reach = u64::from(game.board().size()) * 3 / 4 + 1;
        let roams_to = self.theory.variant.heeds_rivals.then(|| game.board().square(random.below(reach) as u32));
        let near = roams_to.filter(|_| !is_held).or((style.meets || is_held).then_some(subject));
        ways.iter().min_by_key(|Way { step, parts }| {
            let chooses = parts.iter().any(|part| matches!(part[0][..], [Cue::Choice { is_only: false, .. }]));
            let distance = near.map_or(step.to.number(), |near| step.to.number().abs_diff(near.number()) as i64);
            let frees = is_held && step.to == subject;
            let is_final = self.onward(step).is_none() && !frees;
            let is_uncontrolled = chooses && self.theory.computer == Some(position.mover);
            let is_odd = step.effect.is_some() || (!style.meets && (step.outcome.again || step.outcome.swap.is_some()));
            (is_final, is_uncontrolled, is_odd, self.meets(position, step) != frees, distance + random.below(2) as i64)
        })
    }
}

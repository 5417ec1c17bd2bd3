//! Planning games by a theory: one token tours the moves that are wanted and then wins, while its rivals keep out of the way.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::rc::Rc;

use dicerace_core::play::Generator;
use dicerace_core::rules::{ActionId, Decision, Detail, Dice, Input, Next, Position, Seat, State, Throw};
use rustc_hash::{FxHashMap, FxHashSet};

use super::cups::Cell;
use super::tape::{Given, Site, Tape, Tick};
use super::theory::{Effect, Habit, Source, Step, Theory, leaves_board};

const MAX_MOVES: usize = 1500;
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
    pub steps: Vec<Step>,
}

impl Script {
    /// The run that a program would give if the theory held.
    pub fn imagined(&self) -> Tape {
        let given = |cue: &Cue| match *cue {
            Cue::Draw(cell) => Some(Given::Draw { site: Site::IMAGINED, value: cell.index, count: cell.of }),
            Cue::Choice { decision, is_only } => (!is_only).then_some(Given::Key(decision)),
            Cue::Quit => None,
        };
        let ticks: Vec<Tick> = self.cues.iter().filter_map(given).map(|given| Tick::new(given, 0)).collect();
        let has_broken_down = self.steps.last().is_some_and(|last| last.effect == Some(Effect::BreaksDown));
        Tape { planned: ticks.len(), ticks, is_over: true, has_broken_down, ..Tape::default() }
    }
}

/// One way in which a move can go. Each part can be given in several ways.
struct Way {
    step: Step,
    parts: Vec<Part>,
}

type Part = Rc<[Vec<Cue>]>;

#[derive(Clone, Copy)]
pub(super) struct Style {
    pub hero: Seat,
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
    pub const DIRECT: Self = Self { hero: Seat::FIRST, visits: 0, meets: false, stops_short: false, is_plain: false };
}

pub(super) struct Planner {
    pub theory: Theory,
    falls: Vec<(Source, Vec<(Throw, Part)>)>,
    ways: RefCell<FxHashMap<State, Rc<[Way]>>>,
}

impl Planner {
    pub fn new(theory: Theory) -> Self {
        let part =
            |ways: Vec<Vec<Cell>>| ways.into_iter().map(|cells| cells.into_iter().map(Cue::Draw).collect()).collect();
        let falls = theory.cups.iter().map(|(source, cup)| {
            let detail = if matches!(source, Source::Action(_)) { theory.game().detail() } else { Detail::Total };
            (source.clone(), cup.falls(detail).into_iter().map(|(throw, ways)| (throw, part(ways))).collect())
        });
        Self { falls: falls.collect(), theory, ways: RefCell::default() }
    }

    fn falls(&self, source: &Source) -> &[(Throw, Part)] {
        self.falls.iter().find(|(own, _)| own == source).map_or(&[], |(_, falls)| falls)
    }

    fn ways(&self, state: State) -> Rc<[Way]> {
        self.ways
            .borrow_mut()
            .entry(state)
            .or_insert_with(|| self.list_ways(state, self.theory.variant.heeds_rivals).into())
            .clone()
    }

    fn list_ways(&self, state: State, is_sample: bool) -> Vec<Way> {
        let (theory, game) = (&self.theory, self.theory.game());
        let choice = |decision, is_only| -> Part { Rc::new([vec![Cue::Choice { decision, is_only }]]) };
        let is_only = theory.actions(state).count() == 1;
        let mut open: Vec<(ActionId, Throw, Vec<Input>, Vec<Part>)> = Vec::new();
        for action in theory.actions(state) {
            let chosen = choice(Decision::Action(action), is_only);
            match game.action(action).dice {
                Dice::Fixed(total) => open.push((action, Throw::of(total), Vec::new(), vec![chosen])),
                _ => {
                    let falls = self.falls(&Source::Action(action));
                    let stride = if is_sample { falls.len().div_ceil(SAMPLED_THROWS).max(1) } else { 1 };
                    let first = Generator::new(state.index() as u64).below(stride as u64) as usize;
                    let falls = falls.iter().skip(first).step_by(stride);
                    open.extend(
                        falls.map(|(throw, part)| (action, *throw, Vec::new(), vec![chosen.clone(), part.clone()])),
                    );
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
            let next: Vec<(Input, Part)> = match Source::of(game, need) {
                Some(source) => self
                    .falls(&source)
                    .iter()
                    .map(|(throw, part)| (need.met_by(game, throw.total()), part.clone()))
                    .collect(),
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
    pub fn steps(&self) -> Vec<Step> {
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
    fn onward(&self, step: &Step) -> Option<State> {
        let is_stuck = step.effect == Some(Effect::BreaksDown) || self.theory.game().holds(step.to);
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
        is_wanted: &dyn Fn(&Step) -> bool,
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
    pub fn plan(&self, style: Style, is_wanted: &dyn Fn(&Step) -> bool, random: &mut Generator) -> Option<Script> {
        let (theory, mut script, mut position) = (&self.theory, Script::default(), self.theory.opening());
        let (mut routes, mut visits) = (vec![Vec::new(); theory.seats], style.visits);
        let (mut made, mut shared) = (FxHashSet::default(), Vec::new());
        let has_plain_win = style.is_plain
            && self.steps().iter().any(|step| step.outcome.next == Next::WON && step.moved.steps().is_empty());
        while !theory.status(&position).is_over() {
            let (seat, state) = (position.mover, position.state_of(theory.game(), position.mover));
            let (ways, is_late) = (self.ways(state), script.steps.len() > MAX_TOURING);
            let is_new = |step: &Step| is_wanted(step) && !made.contains(&Rc::as_ptr(&step.moved));
            let is_sharing = theory.habit == Some(Habit::SharesDraws) && seat != Seat::FIRST;
            let is_leading = (seat == style.hero || position[style.hero].ending.is_some() || is_late)
                && theory.computer != Some(seat)
                && !is_sharing;
            let route = &mut routes[seat.index()];
            if is_leading && route.last().is_none_or(|&(own, _)| own != state) {
                let is_touring = seat == style.hero && visits > 0 && !is_late;
                let ends = |step: &Step| step.outcome.next.state().is_none();
                let is_met = |step: &Step| theory.game().holds(step.to) && theory.seats > 1;
                let tour =
                    |step: &Step| is_new(step) && (style.stops_short || self.onward(step).is_some() || is_met(step));
                let reach = if self.theory.variant.heeds_rivals {
                    1
                } else if made.is_empty() {
                    usize::MAX
                } else {
                    NEARBY
                };
                let toured = is_touring.then(|| self.route(state, style.is_plain, reach, random, &tour)).flatten();
                visits = if toured.is_some() { visits } else { 0 };
                let is_exact = |step: &Step| !style.is_plain || step.moved.steps().is_empty() || !has_plain_win;
                let wins = |step: &Step| step.outcome.next == Next::WON && is_exact(step);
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
            let step = Step { seat, rival: position.rival_square(theory.game(), seat), ..way.step.clone() };
            if seat == style.hero && is_new(&step) {
                made.insert(Rc::as_ptr(&step.moved));
                visits = visits.saturating_sub(1);
            }
            theory.advance(&mut position, &step);
            let is_last = step.effect == Some(Effect::BreaksDown) || (style.stops_short && !made.is_empty());
            script.steps.push(step);
            if is_last {
                return Some(script);
            } else if script.steps.len() > MAX_MOVES {
                return None;
            }
        }
        (theory.status(&position) != dicerace_core::rules::Status::AllHeld).then_some(script)
    }

    fn meets(&self, position: &Position, step: &Step) -> bool {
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

    /// A rival's move: an ordinary one that ends its turn, and stays far back or else near the hero.
    fn out_of_the_way<'w>(
        &self,
        position: &Position,
        ways: &'w [Way],
        style: Style,
        random: &mut Generator,
    ) -> Option<&'w Way> {
        let (game, hero) = (self.theory.game(), position[style.hero].square(self.theory.game()));
        let is_held = position.is_held(game, style.hero);
        // Rules that read the rival must be tried with it on many squares.
        let roams_to = self
            .theory
            .variant
            .heeds_rivals
            .then(|| game.board().square(random.below(u64::from(game.board().size()) * 3 / 4 + 1) as u32));
        let near = roams_to.filter(|_| !is_held).or((style.meets || is_held).then_some(hero));
        ways.iter().min_by_key(|Way { step, parts }| {
            let chooses = parts.iter().any(|part| matches!(part[0][..], [Cue::Choice { is_only: false, .. }]));
            let distance = near.map_or(step.to.number(), |near| step.to.number().abs_diff(near.number()) as i64);
            let is_rash = (
                self.onward(step).is_none() && !(is_held && step.to == hero),
                chooses && self.theory.computer == Some(position.mover),
            );
            let is_odd = step.effect.is_some() || (!style.meets && (step.outcome.again || step.outcome.swap.is_some()));
            (
                is_rash,
                is_odd,
                self.meets(position, step) != (is_held && step.to == hero),
                distance + random.below(2) as i64,
            )
        })
    }

    /// The game that these words of [`spell`] begin, or else the first word that does not fit.
    pub fn recite<'w>(&self, mut words: &'w [&'w str]) -> Result<Script, &'w str> {
        let (mut script, mut position) = (Script::default(), self.theory.opening());
        while let Some(&next) = words.first() {
            let (ways, seat) =
                (self.list_ways(position.state_of(self.theory.game(), position.mover), false), position.mover);
            let spelt = ways.iter().map(|way| (way, spell(&self.theory, &way.step)));
            let mut fitting = spelt.filter(|(_, own)| {
                own.len() <= words.len() && own.iter().zip(words).all(|(own, word)| own.eq_ignore_ascii_case(word))
            });
            let (way, own) = fitting
                .next()
                .filter(|_| !self.theory.status(&position).is_over() && script.steps.len() < MAX_MOVES)
                .ok_or(next)?;
            let is_sharing = self.theory.habit == Some(Habit::SharesDraws) && seat != Seat::FIRST;
            script
                .cues
                .extend(way.parts.iter().take(if is_sharing { 1 } else { usize::MAX }).flat_map(|part| &part[0]));
            self.theory.advance(&mut position, &Step { seat, ..way.step.clone() });
            script.steps.push(way.step.clone());
            words = &words[own.len()..];
        }
        Ok(script)
    }
}

/// A move as `--replay` takes it: any choice of action, the throw, and what its rules threw and were told.
pub(super) fn spell(theory: &Theory, step: &Step) -> Vec<String> {
    let (game, throw) = (theory.game(), step.moved.throw());
    let action = game.action(step.moved.action());
    let thrown = match action.dice.single_dice().map_or(1, |(sides, _)| sides.len()) {
        _ if action.dice.is_fixed() => None,
        2 if game.detail() != Detail::Total => Some(format!("{}+{}", throw.low(), throw.high())),
        3.. if game.detail() != Detail::Total => Some(format!("{}:{}:{}", throw.total(), throw.low(), throw.high())),
        _ => Some(throw.total().to_string()),
    };
    let inputs = step.moved.inputs().iter().map(|input| match *input {
        Input::Chance(comes_up) => if comes_up { "hit" } else { "miss" }.to_owned(),
        Input::Answer(yes) => if yes { "yes" } else { "no" }.to_owned(),
        Input::Rolled(total) => total.to_string(),
    });
    (step.is_chosen || action.dice.is_fixed())
        .then(|| action.name().replace(',', " "))
        .into_iter()
        .chain(thrown)
        .chain(inputs)
        .collect()
}

//! Playing one run by a script: giving each draw its value and each menu its key, and keeping a trace of it all.

use std::collections::VecDeque;
use std::hash::BuildHasher;

use dicerace_core::play::Generator;
use dicerace_core::rules::{Decision, Game};
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::controls::Controls;
use super::dice_models::DiceModel;
use super::planner::Cue;
use super::theory::DiceSites;
use super::trace::{RunTrace, Site, Supplied, TraceTick};
use crate::reading::{End, Intent};
use crate::report::Ungraded;
use crate::talking::Draw;
use crate::talking::{Answer, Conversation, PromptId, Responder, Run, Runner, Wants};

/// A game is played on at random for so many draws past its script, to see where it ends.
const FREE_DRAWS: usize = 400;
/// The most draws and keys that a round of turns is expected to take.
const MAX_ROUND: usize = 8;
/// [`TraceTick::asks_since`] for a prompt that ends no game.
const IN_PLAY: usize = usize::MAX - 1;
const MAX_TICKS: usize = 20_000;
/// For no and for yes.
const ANSWERS: [[&str; 2]; 6] = [["n", "y"], ["no", "yes"], ["n", "j"], ["n", "s"], ["n", "o"], ["2", "1"]];
/// How runtimes report a crash. Other programs that end with a status mean nothing by it.
const CRASH_WORDS: [&str; 4] = ["Traceback", "Exception", "Error", "panicked"];

pub(super) struct Controller<'d, 'r> {
    pub game: &'d Game,
    pub runner: &'d mut Runner<'r>,
    pub responder: Responder<'d>,
    pub controls: Controls,
    sites: FxHashMap<Draw, Site>,
    origins: Vec<(Option<String>, u32)>,
    random: Generator,
}

/// A run that has been played.
pub(super) struct FinishedRun {
    pub trace: RunTrace,
    /// Whether an answer was still being sought, so that the run shows nothing of the game.
    pub is_invalid: bool,
    /// The answer that played the game with no draw at all.
    pub plays_by: Option<Answer>,
}

/// A run in progress.
struct ActiveRun {
    run: Run,
    talk: Conversation,
    trace: RunTrace,
    cues: VecDeque<Cue>,
    /// `None` if there is no script, so that every draw is at random.
    dice_sites: Option<DiceSites>,
    /// The tick of the first throw.
    first_throw: Option<usize>,
    free_draws: usize,
    /// How often each site has drawn.
    drawn: FxHashMap<Site, u32>,
    /// How many ticks had passed when each prompt last came, and whether it gave that tick its `asks_since`.
    asked: FxHashMap<PromptId, (usize, bool)>,
    /// Whether the last line typed was no guess.
    is_sure: bool,
}

impl<'d, 'r> Controller<'d, 'r> {
    pub fn new(game: &'d Game, runner: &'d mut Runner<'r>) -> Self {
        let (responder, (controls, sites, origins)) = (Responder::new(game, runner.plan), Default::default());
        Self { game, runner, responder, controls, sites, origins, random: Generator::new(1) }
    }

    /// A run with every draw at random.
    pub fn play_at_random(&mut self) -> Result<FinishedRun, Ungraded> {
        self.play(&[], None, FREE_DRAWS)
    }

    /// A run by a script. It is played on if it does not end there, unless it `stops`.
    pub fn play_script(&mut self, cues: &[Cue], dice_sites: DiceSites, stops: bool) -> Result<FinishedRun, Ungraded> {
        self.play(cues, Some(dice_sites), if stops { 0 } else { FREE_DRAWS / 2 })
    }

    fn play(
        &mut self,
        cues: &[Cue],
        dice_sites: Option<DiceSites>,
        free_draws: usize,
    ) -> Result<FinishedRun, Ungraded> {
        let (run, (talk, trace, drawn, asked)) = (self.runner.start()?, Default::default());
        let cues = cues.iter().copied().collect();
        let mut active = ActiveRun {
            run,
            talk,
            trace,
            cues,
            dice_sites,
            first_throw: None,
            free_draws,
            drawn,
            asked,
            is_sure: false,
        };
        let mut plays_by = None;
        for _ in 0..MAX_TICKS {
            let wants = self.runner.next(&mut active.run)?;
            let is_silent = matches!(wants, Wants::Draw(_)) && active.run.is_silent();
            if let Some(last) = active.trace.ticks.last_mut() {
                last.is_silent = is_silent && last.asks_since == usize::MAX;
            }
            let goes_on = match wants {
                Wants::Draw(draw) => self.draw(&mut active, &draw).map(|value| active.run.supply(value)),
                Wants::Line => self.line(&mut active).map(|(text, input)| active.run.type_line(text, input)),
                Wants::Nothing => None,
            };
            plays_by = self.responder.playing(&active.talk).cloned();
            if plays_by.is_some() {
                self.responder.set_aside(&active.talk);
            }
            if goes_on.is_none() || plays_by.is_some() {
                break;
            }
        }
        let ActiveRun { run: Run { mut recording, seeds, .. }, talk, mut trace, is_sure, .. } = active;
        // An answer may well make one move and then quit.
        let is_hasty =
            dice_sites.is_none() && (1..3).contains(&trace.ticks.len()) && matches!(recording.end, End::Exited { .. });
        let is_guess = match is_hasty {
            true => self.responder.rule_out_last(&talk),
            false => recording.end != End::Cut && !is_sure && self.responder.rule_out_guess(&talk),
        };
        let last_lines = recording.printed(recording.entries.len().saturating_sub(30)..usize::MAX).collect::<String>();
        match recording.end {
            _ if is_guess => recording.end = End::Cut,
            End::Failed(_) if !CRASH_WORDS.iter().any(|word| last_lines.contains(word)) && !trace.ticks.is_empty() => {
                recording.end = End::Exited { strays: 0 }
            }
            _ => {}
        }
        (trace.is_over, trace.has_broken_down) =
            (trace.is_over || recording.end != End::Cut, recording.end.is_breakdown());
        (trace.recording, trace.seeds) = (recording, seeds);
        trace.index();
        let is_invalid = (talk.has_refusal && !trace.is_over) || (trace.ticks.len() < 3 && is_guess);
        Ok(FinishedRun { trace, is_invalid, plays_by })
    }

    fn site(&mut self, draw: &Draw) -> Site {
        let (last, origin) = (usize::from(Site::IMAGINED.id - 1), (draw.callers.first().cloned(), draw.count));
        if let Some(&site) = self.sites.get(draw) {
            return site;
        } else if !self.origins.contains(&origin) {
            self.origins.push(origin.clone());
        }
        let origin = self.origins.iter().position(|own| *own == origin).unwrap_or(last);
        let site = Site { id: self.sites.len().min(last) as u8, origin: origin.min(last) as u8, count: draw.count };
        self.sites.insert(draw.clone(), site);
        site
    }

    /// The value of a draw, or `None` if the run has gone far enough.
    fn draw(&mut self, active: &mut ActiveRun, draw: &Draw) -> Option<u32> {
        let (site, count) = (self.site(draw), draw.count);
        self.responder.moved(&mut active.talk);
        let times = *active.drawn.entry(site).and_modify(|times| *times += 1).or_default();
        let value = if active.dice_sites.is_some_and(|sites| !sites.has(site)) {
            // The same in every run, so that the same player begins.
            Generator::new(FxBuildHasher.hash_one((site.id, times))).below(count.into()) as u32
        } else {
            active.first_throw.get_or_insert(active.trace.ticks.len());
            match active.cue(|cue| matches!(cue, Cue::Draw(_))) {
                Some(Cue::Draw(cell)) => cell.value(count, &mut self.random),
                _ if active.run.recording.lines_since_quit().is_some() => return active.give_up(),
                _ => active.spend_free_draw().map(|()| self.random.below(count.into()) as u32)?,
            }
        };
        active.tick(Supplied::Draw { site, value, count });
        Some(value)
    }

    /// The line for a prompt, or `None` if the run is to stop there.
    fn line(&mut self, active: &mut ActiveRun) -> Option<(String, Intent)> {
        active.is_sure = false;
        if let Some(given) = self.responder.given_answer(&mut active.talk) {
            return Some((given, Intent::Other));
        }
        let prompt = self.responder.hear(&mut active.talk, &active.run);
        // A pause that ends the program would have done so on any answer.
        active.is_sure = active.first_throw.is_some_and(|first| active.trace.ticks.len() > first + 2)
            && !self.responder.is_question(prompt);
        let keys: Vec<&str> = self.controls.keys.iter().map(String::as_str).collect();
        let is_given = self.controls.are_unlisted
            || self.game.action_ids().all(|action| self.runner.plan.keys.given(action).is_some());
        let is_menu = !keys.is_empty()
            && match self.responder.takes(prompt, &keys) {
                true => self.responder.recurs(prompt) || active.first_throw.is_some(),
                false => is_given && self.responder.recurs(prompt) && !self.responder.has_menu(&keys),
            };
        let is_new = active
            .note_prompt(prompt, self.responder.is_question(prompt) && !(is_menu && self.responder.recurs(prompt)));
        let is_done = active.dice_sites.is_some()
            && active.cues.iter().all(|cue| matches!(cue, Cue::Choice { is_only: true, .. }));
        if let Some(lines) = active.run.recording.lines_since_quit() {
            // "Are you sure?"
            let confirms = lines == 0 && !self.responder.recurs(prompt) && !is_menu;
            return if confirms { Some(("y".to_owned(), Intent::Other)) } else { active.give_up() };
        } else if is_done && is_new {
            active.trace.is_over = true;
            return None;
        } else if (is_menu || keys.is_empty()) && active.cues.front() == Some(&Cue::Quit) {
            (active.cues, active.is_sure) = (VecDeque::new(), true);
            return Some((self.runner.plan.keys.quit().to_owned(), Intent::Quit));
        } else if is_menu {
            let action = match active.cue(|cue| matches!(cue, Cue::Choice { decision: Decision::Action(_), .. })) {
                Some(Cue::Choice { decision: Decision::Action(action), .. }) => action,
                _ => active.spend_free_draw().map(|()| self.responder.main_action)?,
            };
            active.choose(Decision::Action(action));
            return Some((keys[action.index()].to_owned(), Intent::Action(action)));
        } else if let Some(answers) =
            self.answers_at(prompt).filter(|_| active.first_throw.is_some() && !self.responder.opens_with(prompt))
        {
            let is_answer = |cue: &Cue| matches!(cue, Cue::Choice { decision: Decision::Answer(_), .. });
            let yes = !matches!(active.cue(is_answer), Some(Cue::Choice { decision: Decision::Answer(false), .. }));
            active.choose(Decision::Answer(yes));
            return Some((answers[usize::from(yes)].clone(), Intent::Other));
        }
        let text = match self.controls.typed.clone() {
            Some((model, count)) => {
                let opening = self.responder.opening_answer(&mut active.talk, prompt);
                opening.or_else(|| self.typed_throw(active, prompt, &model, count))?
            }
            None => self.responder.answer(&mut active.talk, prompt, &active.run).or_else(|| active.give_up())?,
        };
        Some((text, Intent::Other))
    }

    /// The keys for no and for yes, if the rules have a question and this prompt may be one.
    fn answers_at(&self, prompt: PromptId) -> Option<[String; 2]> {
        let given = &self.runner.plan.keys.answers;
        let pairs = ANSWERS.iter().map(|pair| [0, 1].map(|yes| given[yes].clone().unwrap_or(pair[yes].to_owned())));
        pairs
            .filter(|_| self.game.rules().iter().any(|rule| rule.optional))
            .find(|[no, yes]| self.responder.lists(prompt, &[no, yes]))
    }

    /// Each prompt is a site, since only the games can show which of them ask for a throw.
    fn typed_throw(
        &mut self,
        active: &mut ActiveRun,
        prompt: PromptId,
        model: &DiceModel,
        count: usize,
    ) -> Option<String> {
        let thrown = active.trace.ticks.len();
        let mut faces = Vec::new();
        for die in model.dice.iter().cycle().skip(if count > 1 { 0 } else { thrown % model.dice.len() }).take(count) {
            let value =
                self.draw(active, &Draw { count: die.faces.len() as u32, callers: vec![prompt.to_string()] })?;
            faces
                .push((die.faces[value as usize]? + if model.dice.len() == 1 { model.bonus() } else { 0 }).to_string());
        }
        Some(faces.join(" "))
    }
}

impl ActiveRun {
    /// The next cue if it is of the wanted kind, passing over choices that were none. Any other ends the script.
    fn cue(&mut self, is_wanted: impl Fn(&Cue) -> bool) -> Option<Cue> {
        while let Some(cue) = self.cues.pop_front() {
            if is_wanted(&cue) {
                self.trace.planned = self.trace.ticks.len() + 1;
                return Some(cue);
            } else if !matches!(cue, Cue::Choice { is_only: true, .. }) {
                self.cues.clear();
            }
        }
        None
    }

    /// Notes a prompt, and says whether it is a question that this game has not asked.
    fn note_prompt(&mut self, prompt: PromptId, is_question: bool) -> bool {
        let now = self.trace.ticks.len();
        let (last, was_new) = self.asked.get(&prompt).copied().unwrap_or_default();
        // What is asked again so soon belongs to a turn, and not to the end of a game.
        if was_new && (1..=MAX_ROUND).contains(&(now - last)) {
            self.trace.ticks[last - 1].asks_since = IN_PLAY;
        }
        let (since, tick) = (if is_question { last } else { IN_PLAY }, self.trace.ticks.last_mut());
        let is_oldest = tick.filter(|tick| since < tick.asks_since).map(|tick| tick.asks_since = since).is_some();
        self.asked.insert(prompt, (now, is_oldest || (was_new && now == last)));
        self.first_throw.is_some_and(|first| since <= first)
    }

    fn tick(&mut self, given: Supplied) {
        self.trace.ticks.push(TraceTick::new(given, self.run.recording.entries.len()));
    }

    fn choose(&mut self, decision: Decision) {
        self.tick(Supplied::Key(decision));
        self.is_sure = true;
    }

    /// `None` once the run has gone far enough past its script.
    fn spend_free_draw(&mut self) -> Option<()> {
        self.free_draws.checked_sub(1).map(|left| self.free_draws = left)
    }

    fn give_up<T>(&mut self) -> Option<T> {
        self.run.recording.end = End::Asking;
        None
    }
}

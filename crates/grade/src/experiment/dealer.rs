//! Playing one run by a script: giving each draw its value and each menu its key, and taping it all.

use std::collections::VecDeque;
use std::hash::BuildHasher;

use dicerace_core::play::Generator;
use dicerace_core::rules::{ActionId, Decision, Game};
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::cups::Cup;
use super::planner::Cue;
use super::tape::{Given, Site, Tape, Tick};
use super::theory::DiceSites;
use crate::program::Draw;
use crate::recording::{End, Input};
use crate::report::Ungraded;
use crate::talking::{Answer, Conversation, PromptId, Run, Runner, Typist, Wants};

/// A game is played on at random for so many draws past its script, to see where it ends.
const FREE_DRAWS: usize = 400;
/// The most draws and keys that a round of turns is expected to take.
const MAX_ROUND: usize = 8;
/// [`Tick::asks_since`] for a prompt that ends no game.
const IN_PLAY: usize = usize::MAX - 1;
const MAX_TICKS: usize = 20_000;
/// For no and for yes.
const ANSWERS: [[&str; 2]; 6] = [["n", "y"], ["no", "yes"], ["n", "j"], ["n", "s"], ["n", "o"], ["2", "1"]];
/// How runtimes report a crash. Other programs that end with a status mean nothing by it.
const CRASH_WORDS: [&str; 4] = ["Traceback", "Exception", "Error", "panicked"];

/// How a program takes its choices and throws.
#[derive(Clone, Default)]
pub(super) struct Controls {
    /// By action, if there is a choice of them.
    pub keys: Vec<String>,
    /// Whether its prompt need not show them.
    pub are_unlisted: bool,
    /// If the user types the throws: their cup, and how many of its dice go on a line.
    pub typed: Option<(Cup, usize)>,
}

pub(super) struct Dealer<'d, 'r> {
    pub game: &'d Game,
    pub runner: &'d mut Runner<'r>,
    pub typist: Typist<'d>,
    pub controls: Controls,
    sites: FxHashMap<Draw, Site>,
    origins: Vec<(Option<String>, u32)>,
    random: Generator,
}

/// A run that has been played.
pub(super) struct Dealt {
    pub tape: Tape,
    /// Whether an answer was still being sought, so that the run shows nothing of the game.
    pub is_spoilt: bool,
    /// The answer that played the game with no draw at all.
    pub plays_by: Option<Answer>,
}

/// A run in progress.
struct Deal {
    run: Run,
    talk: Conversation,
    tape: Tape,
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

impl<'d, 'r> Dealer<'d, 'r> {
    pub fn new(game: &'d Game, runner: &'d mut Runner<'r>) -> Self {
        let (typist, (controls, sites, origins)) = (Typist::new(game, runner.plan), Default::default());
        Self { game, runner, typist, controls, sites, origins, random: Generator::new(1) }
    }

    /// A run with every draw at random.
    pub fn scout(&mut self) -> Result<Dealt, Ungraded> {
        self.play(&[], None, FREE_DRAWS)
    }

    /// A run by a script. It is played on if it does not end there, unless it `stops`.
    pub fn deal(&mut self, cues: &[Cue], dice_sites: DiceSites, stops: bool) -> Result<Dealt, Ungraded> {
        self.play(cues, Some(dice_sites), if stops { 0 } else { FREE_DRAWS / 2 })
    }

    fn play(&mut self, cues: &[Cue], dice_sites: Option<DiceSites>, free_draws: usize) -> Result<Dealt, Ungraded> {
        let (run, (talk, tape, drawn, asked)) = (self.runner.start()?, Default::default());
        let cues = cues.iter().copied().collect();
        let mut deal =
            Deal { run, talk, tape, cues, dice_sites, first_throw: None, free_draws, drawn, asked, is_sure: false };
        let mut plays_by = None;
        for _ in 0..MAX_TICKS {
            let wants = self.runner.next(&mut deal.run)?;
            let is_silent = matches!(wants, Wants::Draw(_)) && deal.run.is_silent();
            deal.tape
                .ticks
                .last_mut()
                .into_iter()
                .for_each(|last| last.is_silent = is_silent && last.asks_since == usize::MAX);
            let goes_on = match wants {
                Wants::Draw(draw) => self.draw(&mut deal, &draw).map(|value| deal.run.supply(value)),
                Wants::Line => self.line(&mut deal).map(|(text, input)| deal.run.type_line(text, input)),
                Wants::Nothing => None,
            };
            plays_by = self.typist.playing(&deal.talk).cloned();
            if plays_by.is_some() {
                self.typist.set_aside(&deal.talk);
            }
            if goes_on.is_none() || plays_by.is_some() {
                break;
            }
        }
        let Deal { run: Run { mut recording, seeds, .. }, talk, mut tape, is_sure, .. } = deal;
        // An answer may well make one move and then quit.
        let is_hasty =
            dice_sites.is_none() && (1..3).contains(&tape.ticks.len()) && matches!(recording.end, End::Exited { .. });
        let is_guess = match is_hasty {
            true => self.typist.rule_out_last(&talk),
            false => recording.end != End::Cut && !is_sure && self.typist.rule_out_guess(&talk),
        };
        let last_lines = recording.printed(recording.entries.len().saturating_sub(30)..usize::MAX).collect::<String>();
        match recording.end {
            _ if is_guess => recording.end = End::Cut,
            End::Failed(_) if !CRASH_WORDS.iter().any(|word| last_lines.contains(word)) && !tape.ticks.is_empty() => {
                recording.end = End::Exited { strays: 0 }
            }
            _ => {}
        }
        (tape.is_over, tape.has_broken_down) =
            (tape.is_over || recording.end != End::Cut, recording.end.is_breakdown());
        (tape.recording, tape.seeds) = (recording, seeds);
        tape.index();
        Ok(Dealt {
            is_spoilt: (talk.has_refusal && !tape.is_over) || (tape.ticks.len() < 3 && is_guess),
            tape,
            plays_by,
        })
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
    fn draw(&mut self, deal: &mut Deal, draw: &Draw) -> Option<u32> {
        let (site, count) = (self.site(draw), draw.count);
        self.typist.moved(&mut deal.talk);
        let times = *deal.drawn.entry(site).and_modify(|times| *times += 1).or_default();
        let value = if deal.dice_sites.is_some_and(|sites| !sites.has(site)) {
            // The same in every run, so that the same player begins.
            Generator::new(FxBuildHasher.hash_one((site.id, times))).below(count.into()) as u32
        } else {
            deal.first_throw.get_or_insert(deal.tape.ticks.len());
            match deal.cue(|cue| matches!(cue, Cue::Draw(_))) {
                Some(Cue::Draw(cell)) => cell.value(count, &mut self.random),
                _ if deal.has_quit() => return deal.give_up(),
                _ => {
                    deal.free_draws = deal.free_draws.checked_sub(1)?;
                    self.random.below(count.into()) as u32
                }
            }
        };
        deal.tick(Given::Draw { site, value, count });
        Some(value)
    }

    /// The line for a prompt, or `None` if the run is to stop there.
    fn line(&mut self, deal: &mut Deal) -> Option<(String, Input)> {
        deal.is_sure = false;
        if let Some(given) = self.typist.given_answer(&mut deal.talk) {
            return Some((given, Input::Other));
        }
        let prompt = self.typist.hear(&mut deal.talk, &deal.run);
        // A pause that ends the program would have done so on any answer.
        deal.is_sure =
            deal.first_throw.is_some_and(|first| deal.tape.ticks.len() > first + 2) && !self.typist.is_question(prompt);
        let keys: Vec<&str> = self.controls.keys.iter().map(String::as_str).collect();
        let is_given = self.controls.are_unlisted
            || self.game.action_ids().all(|action| self.runner.plan.keys.given(action).is_some());
        let is_menu = !keys.is_empty()
            && match self.typist.takes(prompt, &keys) {
                true => self.typist.recurs(prompt) || deal.first_throw.is_some(),
                false => is_given && self.typist.recurs(prompt) && !self.typist.has_menu(&keys),
            };
        let is_new =
            deal.note_prompt(prompt, self.typist.is_question(prompt) && !(is_menu && self.typist.recurs(prompt)));
        let is_done =
            deal.dice_sites.is_some() && deal.cues.iter().all(|cue| matches!(cue, Cue::Choice { is_only: true, .. }));
        if deal.has_quit() {
            // "Are you sure?"
            let was_asked_once =
                deal.run.recording.inputs().next_back().is_some_and(|(_, input)| *input == Input::Quit);
            return if was_asked_once && !self.typist.recurs(prompt) && !is_menu {
                Some(("y".to_owned(), Input::Other))
            } else {
                deal.give_up()
            };
        } else if is_done && is_new {
            deal.tape.is_over = true;
            return None;
        } else if (is_menu || keys.is_empty()) && deal.cues.front() == Some(&Cue::Quit) {
            (deal.cues, deal.is_sure) = (VecDeque::new(), true);
            return Some((self.runner.plan.keys.quit().to_owned(), Input::Quit));
        } else if is_menu {
            let action = match deal.cue(|cue| matches!(cue, Cue::Choice { decision: Decision::Action(_), .. })) {
                Some(Cue::Choice { decision: Decision::Action(action), .. }) => action,
                _ => deal
                    .free_draws
                    .checked_sub(1)
                    .map(|left| deal.free_draws = left)
                    .and(Some(self.typist.main_action))?,
            };
            return Some(self.choose(deal, Decision::Action(action), keys[action.index()].to_owned(), Some(action)));
        } else if let Some(answers) =
            self.answers_at(prompt).filter(|_| deal.first_throw.is_some() && !self.typist.opens_with(prompt))
        {
            let is_answer = |cue: &Cue| matches!(cue, Cue::Choice { decision: Decision::Answer(_), .. });
            let yes = !matches!(deal.cue(is_answer), Some(Cue::Choice { decision: Decision::Answer(false), .. }));
            return Some(self.choose(deal, Decision::Answer(yes), answers[usize::from(yes)].clone(), None));
        }
        let text = match self.controls.typed.clone() {
            Some((cup, count)) => self
                .typist
                .opening_answer(&mut deal.talk, prompt)
                .or_else(|| self.typed_throw(deal, prompt, &cup, count))?,
            None => self.typist.answer(&mut deal.talk, prompt, &deal.run).or_else(|| deal.give_up())?,
        };
        Some((text, Input::Other))
    }

    fn choose(&self, deal: &mut Deal, decision: Decision, key: String, action: Option<ActionId>) -> (String, Input) {
        deal.tick(Given::Key(decision));
        deal.is_sure = true;
        (key, action.map_or(Input::Other, Input::Action))
    }

    /// The keys for no and for yes, if the rules have a question and this prompt may be one.
    fn answers_at(&self, prompt: PromptId) -> Option<[String; 2]> {
        let given = &self.runner.plan.keys.answers;
        let pairs = ANSWERS.iter().map(|pair| [0, 1].map(|yes| given[yes].clone().unwrap_or(pair[yes].to_owned())));
        pairs
            .filter(|_| self.game.rules().iter().any(|rule| rule.optional))
            .find(|[no, yes]| self.typist.lists(prompt, &[no, yes]))
    }

    /// Each prompt is a site, since only the games can show which of them ask for a throw.
    fn typed_throw(&mut self, deal: &mut Deal, prompt: PromptId, cup: &Cup, count: usize) -> Option<String> {
        let thrown = deal.tape.ticks.len();
        let mut faces = Vec::new();
        for die in cup.dice.iter().cycle().skip(if count > 1 { 0 } else { thrown % cup.dice.len() }).take(count) {
            let value = self.draw(deal, &Draw { count: die.faces.len() as u32, callers: vec![prompt.to_string()] })?;
            faces.push((die.faces[value as usize]? + if cup.dice.len() == 1 { cup.bonus() } else { 0 }).to_string());
        }
        Some(faces.join(" "))
    }
}

impl Deal {
    /// The next cue if it is of the wanted kind, passing over choices that were none. Any other ends the script.
    fn cue(&mut self, is_wanted: impl Fn(&Cue) -> bool) -> Option<Cue> {
        while let Some(cue) = self.cues.pop_front() {
            if is_wanted(&cue) {
                self.tape.planned = self.tape.ticks.len() + 1;
                return Some(cue);
            } else if !matches!(cue, Cue::Choice { is_only: true, .. }) {
                self.cues.clear();
            }
        }
        None
    }

    /// Notes a prompt, and says whether it is a question that this game has not asked.
    fn note_prompt(&mut self, prompt: PromptId, is_question: bool) -> bool {
        let now = self.tape.ticks.len();
        let (last, was_new) = self.asked.get(&prompt).copied().unwrap_or_default();
        // What is asked again so soon belongs to a turn, and not to the end of a game.
        if was_new && (1..=MAX_ROUND).contains(&(now - last)) {
            self.tape.ticks[last - 1].asks_since = IN_PLAY;
        }
        let (since, tick) = (if is_question { last } else { IN_PLAY }, self.tape.ticks.last_mut());
        let is_oldest = tick.filter(|tick| since < tick.asks_since).map(|tick| tick.asks_since = since).is_some();
        self.asked.insert(prompt, (now, is_oldest || (was_new && now == last)));
        self.first_throw.is_some_and(|first| since <= first)
    }

    fn tick(&mut self, given: Given) {
        self.tape.ticks.push(Tick::new(given, self.run.recording.entries.len()));
    }

    fn has_quit(&self) -> bool {
        self.run.recording.inputs().rev().take(2).any(|(_, input)| *input == Input::Quit)
    }

    fn give_up<T>(&mut self) -> Option<T> {
        self.run.recording.end = End::Asking;
        None
    }
}

//! Finding what to type, by trying what each prompt offers.
//!
//! An answer is refused if its prompt comes back with nothing new said in between, and proven once it has brought new
//! numbers several times. That it is accepted does not make it right, so a proven answer is still dropped if no reading
//! can be found of the play that it leads to.

use std::hash::BuildHasher;

use dicerace_core::play::Generator;
use dicerace_core::rules::{ActionId, Game};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::offers::{Answer, NAMES, is_menu_entry, list_endings, marked_offers, offers, word_back};
use super::plan::Plan;
use crate::positions::{fixed_total, has_choices};
use crate::reading::{Token, tokens};
use crate::recording::{Input, Recording};

/// A prompt is known by its last few words, since a name or a square often comes before them.
const WORDS_OF_A_PROMPT: usize = 5;
const REPLIES_TO_PROVE: u32 = 3;
const MOST_TRIALS: usize = 64;
/// A run is given up after so many answers in a row that bring nothing new.
const MOST_IDLE: u32 = 90;
/// By this answer, the questions that come only once have been told from those of each turn.
const END_OF_SETUP: usize = 8;
/// An answer that is refused in more runs than this is part of the program's usual course, and spoils no run.
const SPOILT_RUNS: u32 = 3;
/// A prompt for a number survives one of its first few answers.
const FATAL_ANSWERS: usize = 5;

/// What has been learned of one answer at one prompt.
struct Trial {
    answer: Answer,
    is_proven: bool,
    /// Whether it has brought more than the one new reply that any refusal is.
    is_useful: bool,
    refusals: u32,
    ends_run: bool,
    typed: u64,
}

impl Trial {
    fn new(answer: Answer) -> Self {
        Self { answer, is_proven: false, is_useful: false, refusals: 0, ends_run: false, typed: 0 }
    }
}

/// What one run has been asked and told.
#[derive(Default)]
pub(super) struct Conversation {
    replies: FxHashSet<u64>,
    /// How many of the replies have held numbers.
    numbered: u32,
    idle: u32,
    /// Each prompt in order, with the place of its answer among its trials, the text typed, and whether it was refused.
    exchanges: Vec<Exchange>,
    /// The last exchange at each prompt.
    latest: FxHashMap<usize, usize>,
    /// By prompt and trial.
    tallies: FxHashMap<(usize, usize), Tally>,
    given: usize,
    names: usize,
    /// Whether an answer was refused. A refusal may have cost a player a turn, so such a run is not judged.
    pub is_spoilt: bool,
}

struct Exchange {
    prompt: usize,
    trial: usize,
    text: String,
    /// The numbers of replies, and of those with numbers, that had come before it.
    before: (usize, u32),
}

#[derive(Clone, Copy, Default)]
struct Tally {
    typed: usize,
    fruitful: u32,
    /// The latest answers that brought nothing new.
    stale: usize,
    refused: u32,
    /// Whether it has brought anything new since it was last refused.
    has_news: bool,
}

pub(super) struct Typist<'s> {
    game: &'s Game,
    plan: &'s Plan,
    /// The action whose key is sought first: the one that throws dice.
    pub main_action: ActionId,
    prompts: FxHashMap<String, usize>,
    /// By prompt, in the order to be tried.
    trials: Vec<Vec<Trial>>,
    /// By prompt, what may end a list of names there.
    list_endings: Vec<Vec<String>>,
    /// The answers that end a run when they are its first.
    bad_openings: Vec<Answer>,
    /// The main answers that were given up. They are accepted, so they may be the keys of other actions.
    dropped: Vec<String>,
    has_tried_names: bool,
    /// The prompts that came before the game in the first run to reach it, with their answers.
    setup: Option<Vec<(usize, String)>>,
    dice: Generator,
    /// Counts the changes of mind after which earlier runs are of no use.
    pub revision: u32,
}

impl<'s> Typist<'s> {
    pub fn new(game: &'s Game, plan: &'s Plan) -> Self {
        let main_action =
            game.action_ids().find(|&action| fixed_total(game, action).is_none()).unwrap_or(ActionId::FIRST);
        let (prompts, trials, bad_openings) = Default::default();
        let dice = Generator::new(0);
        Self {
            game,
            plan,
            main_action,
            prompts,
            trials,
            list_endings: Vec::new(),
            bad_openings,
            dropped: Vec::new(),
            has_tried_names: false,
            setup: None,
            dice,
            revision: 0,
        }
    }

    /// The next of the answers that the user has given.
    pub fn given_answer(&self, talk: &mut Conversation) -> Option<String> {
        self.plan.answers.get(talk.given).cloned().inspect(|_| talk.given += 1)
    }

    /// What to type after the entries from `reply` on. `None` if nothing brings the run any further.
    pub fn answer(&mut self, talk: &mut Conversation, recording: &Recording, reply: usize) -> Option<(String, Input)> {
        let lines: Vec<&str> = recording.printed(reply..usize::MAX).collect();
        talk.hear(&lines);
        let prompt = match (lines.last(), talk.exchanges.last()) {
            (None, Some(last)) => last.prompt,
            _ => self.prompt(&lines, recording),
        };
        if talk.idle == 0 && talk.latest.contains_key(&prompt) {
            self.add_offers(prompt, &lines);
        }
        let kept = self.weigh_last_answer(talk, prompt);
        let trial = kept.or_else(|| self.next_trial(talk, prompt)).filter(|_| talk.idle < MOST_IDLE)?;
        if self.trials[prompt][trial].answer == Answer::NewName {
            self.begin_naming(talk);
        }
        let tally = talk.tallies.entry((prompt, trial)).or_default();
        tally.typed += 1;
        self.trials[prompt][trial].typed += 1;
        let (text, input) = self.spell(prompt, trial, tally.typed - 1, &mut talk.names, &lines);
        let last_visit = talk.latest.insert(prompt, talk.exchanges.len());
        talk.exchanges.push(Exchange {
            prompt,
            trial,
            text: text.clone(),
            before: (talk.replies.len(), talk.numbered),
        });
        if talk.exchanges.len() == END_OF_SETUP {
            self.review_setup(talk);
        } else if let Some(last) = last_visit.filter(|_| kept.is_none() && !self.has_proven()) {
            // What was refused may have been the answers since, and not this prompt's.
            self.try_names(&talk.exchanges[last + 1..talk.exchanges.len() - 1], 2);
        }
        Some((text, input))
    }

    /// Another game in the same run gets the same names again, so that it reads like the first.
    fn begin_naming(&self, talk: &mut Conversation) {
        let is_naming = |prompt: usize, trial: usize| {
            self.trials[prompt].get(trial).is_some_and(|trial| trial.answer == Answer::NewName)
        };
        let last = talk.exchanges.iter().rfind(|exchange| is_naming(exchange.prompt, exchange.trial));
        if last.is_some_and(|last| talk.numbered > last.before.1 + REPLIES_TO_PROVE) {
            talk.names = 0;
            talk.tallies.retain(|&(prompt, trial), _| !is_naming(prompt, trial));
        }
    }

    fn prompt(&mut self, reply: &[&str], recording: &Recording) -> usize {
        let is_name = |word: &String| NAMES.iter().any(|name| name.eq_ignore_ascii_case(word));
        let words = tokens(reply.last().unwrap_or(&""))
            .into_iter()
            .filter_map(|(token, _)| if let Token::Word(word) = token { Some(word) } else { None });
        let words: Vec<String> = words.rev().filter(|word| !is_name(word)).take(WORDS_OF_A_PROMPT).collect();
        // Two menus may end in the same prompt.
        let menu: String = reply.iter().rev().skip(1).copied().take_while(|line| is_menu_entry(line)).collect();
        *self.prompts.entry(words.join(" ") + &menu).or_insert_with(|| {
            let given = self.plan.keys.given(self.main_action).map(Answer::of_key);
            // Where there is a choice, Enter may well be taken for one.
            let numbered = has_choices(self.game).then(|| Answer::Text(self.plan.keys.of(self.main_action)));
            let mut answers = offers(self.game, &recording.printed(0..usize::MAX).collect::<Vec<_>>());
            // An answer that has worked for one player will work for the next, if this prompt offers it too.
            let is_proven =
                |answer: &Answer| self.trials.iter().flatten().any(|trial| trial.is_proven && trial.answer == *answer);
            answers.sort_by_key(|answer| !is_proven(answer));
            if let Some(first) = given.clone().or(numbered) {
                answers.retain(|answer| *answer != first);
                answers.insert(0, first);
            }
            let trial = |answer| Trial { is_useful: given.as_ref() == Some(&answer), ..Trial::new(answer) };
            self.trials.push(answers.into_iter().map(trial).collect());
            self.list_endings.push(list_endings(reply));
            self.trials.len() - 1
        })
    }

    /// A prompt may tell what it takes only in its reply to a wrong answer, or to a call for help.
    fn add_offers(&mut self, prompt: usize, reply: &[&str]) {
        let trials = &mut self.trials[prompt];
        if trials.len() < MOST_TRIALS && !trials.iter().any(|trial| trial.is_proven) {
            let mut more = marked_offers(reply);
            more.retain(|answer| trials.iter().all(|trial| trial.answer != *answer));
            trials.extend(more.into_iter().map(Trial::new));
        }
    }

    /// Notes what came of the last answer at this prompt, and gives it again if it is worth repeating.
    fn weigh_last_answer(&mut self, talk: &mut Conversation, prompt: usize) -> Option<usize> {
        let last = &talk.exchanges[*talk.latest.get(&prompt)?];
        let (place, has_rival) = (last.trial, self.trials[prompt].iter().filter(|trial| trial.is_proven).count() > 1);
        let knows_a_refusal = talk.tallies.iter().any(|((own, _), tally)| *own == prompt && tally.refused > 0);
        let (trial, tally) = (self.trials[prompt].get_mut(place)?, talk.tallies.entry((prompt, place)).or_default());
        tally.stale = if talk.replies.len() > last.before.0 { 0 } else { tally.stale + 1 };
        if tally.stale == 0 {
            tally.has_news = true;
            tally.fruitful += u32::from(talk.numbered > last.before.1);
            trial.is_useful |=
                (tally.typed > 1 || (knows_a_refusal && trial.answer.is_command())) && tally.refused == 0;
            trial.is_proven |= tally.fruitful >= REPLIES_TO_PROVE;
            return Some(place);
        }
        // The same throw from the same square brings the same reply, many times over near the goal.
        if (trial.is_proven && tally.fruitful > 0 && !has_rival) || (tally.fruitful > 1 && talk.idle < 3) {
            return Some(place);
        }
        // Each player's name may be asked for in the same words.
        if trial.answer == Answer::NewName && tally.typed < self.game.players() + self.list_endings[prompt].len() {
            return Some(place);
        }
        // A command may be right, and only its name out of turn.
        if matches!(trial.answer, Answer::WithName(_)) && !tally.stale.is_multiple_of(self.game.players()) {
            return Some(place);
        }
        trial.refusals += u32::from(tally.refused == 0);
        tally.refused += 1;
        talk.is_spoilt |= !trial.is_useful && !trial.is_proven && trial.refusals <= SPOILT_RUNS;
        if std::mem::take(&mut tally.has_news) && trial.is_useful && !trial.is_proven {
            // It has changed something, after which the answers that were refused before may do.
            let others = talk.tallies.iter_mut().filter(|((own, other), _)| *own == prompt && *other != place);
            let may_do = |other: &Trial| other.is_useful || other.answer.is_command();
            others
                .filter(|((_, other), _)| may_do(&self.trials[prompt][*other]))
                .for_each(|(_, tally)| tally.refused = 0);
        }
        None
    }

    fn next_trial(&self, talk: &Conversation, prompt: usize) -> Option<usize> {
        let trials = self.trials[prompt].iter().enumerate();
        let open = trials.filter(|(_, trial)| !talk.exchanges.is_empty() || !self.bad_openings.contains(&trial.answer));
        let rank = |(place, trial): &(usize, &Trial)| {
            let refused = talk.tallies.get(&(prompt, *place)).map_or(0, |tally| tally.refused);
            let ends_run = trial.ends_run && !trial.is_proven;
            (refused + u32::from(ends_run), !trial.is_proven, !trial.is_useful || ends_run, trial.refusals)
        };
        open.min_by_key(rank).map(|(place, _)| place)
    }

    /// The line for an answer that has been typed `times` at its prompt.
    fn spell(
        &mut self,
        prompt: usize,
        trial: usize,
        times: usize,
        names: &mut usize,
        reply: &[&str],
    ) -> (String, Input) {
        let answer = self.trials[prompt][trial].answer.clone();
        let (action, players) = (self.game.action(self.main_action), self.game.players());
        let sides = action.dice.single_dice().map_or(vec![1], |(sides, _)| sides);
        let mut faces = |count: usize| {
            spell_dice(sides.iter().take(count).map(|&sides| self.dice.below(sides as u64) as i64 + 1).collect())
        };
        let ending = times.checked_sub(players.max(2)).and_then(|place| self.list_endings[prompt].get(place));
        match answer {
            Answer::Text(text) => (text, Input::Other),
            Answer::WithName(command) => (command + NAMES[times % players.min(NAMES.len())], Input::Other),
            Answer::WithWord(command, place) => (command + word_back(reply, place).unwrap_or_default(), Input::Other),
            // A list of names may be waiting for what ends it.
            Answer::NewName if ending.is_some() => (ending.cloned().unwrap_or_default(), Input::Other),
            Answer::NewName => {
                *names += 1;
                (NAMES[(*names - 1) % NAMES.len()].to_owned(), Input::Other)
            }
            Answer::Dice => faces(sides.len()),
            Answer::Die => faces(1),
            Answer::Throw => {
                spell_total(action.throws()[self.dice.below(action.throws().len() as u64) as usize].total())
            }
        }
    }

    /// Finds the questions that came before the game, and tries names at them.
    fn review_setup(&mut self, talk: &Conversation) {
        let exchanges = &talk.exchanges;
        let recurs = |early: &Exchange| exchanges.iter().skip(END_OF_SETUP - 2).any(|late| late.prompt == early.prompt);
        // With several players, the prompt of a turn may take a round to come again.
        let is_turn = |place: usize| {
            let has_moved = exchanges.get(place + 1).is_some_and(|next| next.before.1 > exchanges[place].before.1);
            let again = exchanges.iter().skip(place + 1).position(|later| later.prompt == exchanges[place].prompt);
            recurs(&exchanges[place]) || (has_moved && again.is_some_and(|gap| gap > 0))
        };
        let setup = &exchanges[..(0..exchanges.len()).find(|&place| is_turn(place)).unwrap_or(exchanges.len())];
        if !talk.is_spoilt && self.game.players() > 1 {
            self.try_names(setup, 2);
        }
    }

    /// Players who all have the same name may be refused, or taken for one, so if there are at least `fewest` such
    /// questions, they get names next time.
    fn try_names(&mut self, setup: &[Exchange], fewest: usize) {
        let is_nameless = |exchange: &&Exchange| {
            let answer = &self.trials[exchange.prompt][exchange.trial].answer;
            *answer == Answer::ENTER || (exchange.trial == 0 && !answer.is_dice() && *answer != Answer::NewName)
        };
        let nameless: Vec<usize> = setup.iter().filter(is_nameless).map(|exchange| exchange.prompt).collect();
        if nameless.len() >= fewest && !std::mem::replace(&mut self.has_tried_names, true) {
            for prompt in nameless {
                self.trials[prompt].iter_mut().for_each(|trial| (trial.is_proven, trial.is_useful) = (false, false));
                self.trials[prompt].sort_by_key(|trial| trial.answer != Answer::NewName);
            }
            self.revise();
        }
    }

    fn revise(&mut self) {
        (self.revision, self.setup) = (self.revision + 1, None);
        self.trials.iter_mut().flatten().for_each(|trial| trial.typed = 0);
    }

    /// Whether the last answer of a run is one that is known to play the game.
    pub fn was_sure(&self, talk: &Conversation) -> bool {
        talk.exchanges
            .last()
            .is_none_or(|last| self.trials[last.prompt].get(last.trial).is_some_and(|trial| trial.is_proven))
    }

    /// Notes that a run has played a game, and so has got past the questions before it.
    pub fn played(&mut self, talk: &Conversation) {
        if talk.exchanges.len() < END_OF_SETUP && !self.has_proven() {
            self.review_setup(talk);
        }
        if !talk.is_spoilt && self.setup.is_none() {
            let main = self.main_answer().cloned();
            let answer = |exchange: &Exchange| &self.trials[exchange.prompt][exchange.trial].answer;
            let is_refused = |exchange: &Exchange| {
                !self.trials[exchange.prompt][exchange.trial].is_useful
                    && talk.tallies.get(&(exchange.prompt, exchange.trial)).is_some_and(|tally| tally.refused > 0)
            };
            let is_turn = |exchange: &Exchange| {
                self.trials[exchange.prompt][exchange.trial].is_proven && Some(answer(exchange)) == main.as_ref()
            };
            let before = talk
                .exchanges
                .iter()
                .filter(|exchange| !is_refused(exchange))
                .take_while(|exchange| !is_turn(exchange));
            self.setup =
                Some(before.take(2 * NAMES.len()).map(|exchange| (exchange.prompt, exchange.text.clone())).collect());
        }
    }

    /// Notes that a run has ended on an answer before it had played. Says whether that is the answer's doing.
    pub fn ended_on_a_guess(&mut self, talk: &Conversation, is_clean: bool) -> bool {
        let Some(last) = talk.exchanges.last() else { return false };
        let trial = &mut self.trials[last.prompt][last.trial];
        let is_guess = !trial.is_proven || (is_clean && talk.exchanges.len() == 1);
        if is_guess && trial.is_proven {
            self.bad_openings.push(trial.answer.clone());
        }
        (trial.ends_run, trial.refusals) = (trial.ends_run || is_guess, trial.refusals + u32::from(is_guess));
        let fatal = self.trials[last.prompt].iter().filter(|trial| trial.ends_run).count();
        if is_guess && !is_clean && fatal == FATAL_ANSWERS {
            // It breaks down here whatever is typed, so the cause may be an earlier answer, such as an empty name.
            let revision = self.revision;
            self.try_names(&talk.exchanges[..talk.exchanges.len() - 1], 1);
            if self.revision != revision {
                self.trials[last.prompt].iter_mut().for_each(|trial| (trial.ends_run, trial.refusals) = (false, 0));
            }
        }
        is_guess
    }

    pub fn has_proven(&self) -> bool {
        self.trials.iter().flatten().any(|trial| trial.is_proven)
    }

    /// The proven answer that has been typed most. Enter may be only the way past a pause.
    pub fn main_answer(&self) -> Option<&Answer> {
        let proven = || self.trials.iter().flatten().filter(|trial| trial.is_proven);
        let typed = |answer: &Answer| proven().filter(|trial| trial.answer == *answer).map(|trial| trial.typed).sum();
        let counted = proven().map(|trial| (&trial.answer, typed(&trial.answer)));
        counted
            .max_by_key(|&(answer, typed): &(_, u64)| typed * if *answer == Answer::ENTER { 1 } else { 3 })
            .map(|(answer, _)| answer)
    }

    /// Whether the last answer was the main one, at a prompt where it is proven.
    pub fn is_at_a_turn(&self, talk: &Conversation) -> bool {
        let last = talk.exchanges.last().map(|last| &self.trials[last.prompt][last.trial]);
        last.is_some_and(|trial| trial.is_proven && Some(&trial.answer) == self.main_answer())
    }

    /// What else the prompt of a turn offers.
    pub fn other_keys(&self) -> Vec<String> {
        let main = self.main_answer();
        let turn =
            self.trials.iter().find(|trials| trials.iter().any(|trial| trial.is_proven && Some(&trial.answer) == main));
        let others = turn.into_iter().flatten().filter(|trial| Some(&trial.answer) != main && !trial.ends_run);
        let mut others: Vec<&Trial> = others.filter(|trial| matches!(trial.answer, Answer::Text(_))).collect();
        others.sort_by_key(|trial| trial.refusals);
        self.dropped.iter().cloned().chain(others.into_iter().map(|trial| trial.answer.as_key())).collect()
    }

    /// Gives up the main answer, whose play cannot be read. A number that was accepted may have been taken for a die.
    pub fn drop_main_answer(&mut self) {
        let Some(main) = self.main_answer().cloned().filter(|_| self.plan.keys.given(self.main_action).is_none())
        else {
            return;
        };
        // A small total passes for one die, so where both were typed, it is the totals that have spoilt the play.
        let was_typed =
            |answer: &Answer| self.trials.iter().flatten().any(|trial| trial.typed > 0 && trial.answer == *answer);
        let main = Some(Answer::Throw).filter(|total| main.is_dice() && was_typed(total)).unwrap_or(main);
        let is_main = |trial: &Trial| trial.answer == main && (trial.is_proven || (main.is_dice() && trial.typed > 0));
        for trials in self.trials.iter_mut().filter(|trials| trials.iter().any(is_main)) {
            trials.retain(|trial| trial.answer != main);
            trials.sort_by_key(|trial| !(trial.answer.is_dice() && (main.is_number() || main.is_dice())));
            trials.iter_mut().for_each(|trial| (trial.is_proven, trial.is_useful) = (false, false));
        }
        self.dropped.extend(matches!(main, Answer::Text(_)).then(|| main.as_key()));
        self.revise();
    }

    /// Whether more numbers were guessed before the game than its players and one entry of a menu account for.
    /// Any of them may have changed its rules.
    pub fn has_guessed_numbers(&self) -> bool {
        let setup = || self.setup.iter().flatten();
        // What is asked of each player is about that player.
        let is_for_each = |prompt: usize| {
            self.game.players() > 1 && setup().filter(|(own, _)| *own == prompt).count() == self.game.players()
        };
        let numbers =
            setup().filter(|(prompt, _)| !is_for_each(*prompt)).filter_map(|(_, text)| text.parse::<usize>().ok());
        let (counts, others): (Vec<usize>, Vec<usize>) = numbers.partition(|&number| number == self.game.players());
        counts.len() > 1 || others.len() > 1
    }

    /// The lines to give as `--answer`, so that the questions before the game are answered in the same way.
    pub fn setup_answers(&self) -> impl Iterator<Item = &String> {
        self.plan.answers.iter().chain(self.setup.iter().flatten().map(|(_, text)| text))
    }
}

pub(super) fn spell_total(total: i64) -> (String, Input) {
    (total.to_string(), Input::Throw(total))
}

pub(super) fn spell_dice(faces: Vec<i64>) -> (String, Input) {
    (faces.iter().map(i64::to_string).collect::<Vec<_>>().join(" "), Input::Dice(faces))
}

impl Conversation {
    fn hear(&mut self, lines: &[&str]) {
        // A refusal may quote what it refuses.
        let typed = self
            .exchanges
            .last()
            .map(|last| last.text.as_str())
            .filter(|text| text.parse::<i64>().is_ok() || NAMES.iter().any(|name| text.ends_with(name)));
        let reply = typed.map_or_else(|| lines.concat(), |name| lines.concat().replace(name, ""));
        if self.replies.insert(FxBuildHasher.hash_one(&reply)) {
            let has_number =
                lines.iter().any(|line| tokens(line).iter().any(|(token, _)| matches!(token, Token::Number(..))));
            (self.idle, self.numbered) = (0, self.numbered + u32::from(has_number));
        } else {
            self.idle += 1;
        }
    }

    pub fn answers(&self) -> usize {
        self.exchanges.len()
    }
}

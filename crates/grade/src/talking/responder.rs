//! Finding what to type, by trying what each prompt offers.
//!
//! An answer is refused if its prompt comes back with nothing new said in between, and proven once it has led to a move.

use std::hash::BuildHasher;

use dicerace_core::play::Generator;
use dicerace_core::rules::{ActionId, Game};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::offers::{Answer, NAMES, is_menu_entry, is_question, list_endings, marked_offers, offers, word_back};
use super::plan::Plan;
use super::runner::Run;
use crate::positions::fixed_total;
use crate::reading::{numbers_in, words_in};

/// A prompt is known by its last few words, since a name or a square often comes before them.
const WORDS_OF_A_PROMPT: usize = 5;
/// Its keys may be listed in so many lines.
const LINES_OF_A_PROMPT: usize = 8;
const MAX_CANDIDATES: usize = 100;
/// A run is given up after so many answers in a row that bring nothing new, or so many of a proven one.
const MAX_IDLE: usize = 200;
const MAX_PROVEN_IDLE: usize = 12;
/// A prompt that ends the run on so many answers is the end of the game, or suffers from an earlier answer.
const FATAL_ANSWERS: usize = 5;
/// An answer that brings so many new replies is playing the game. A number needs fewer, since nobody pages through
/// instructions with one.
const REPLIES_OF_A_GAME: [usize; 2] = [12, 4];

pub(crate) type PromptId = usize;

struct Prompt {
    candidates: Vec<TriedAnswer>,
    proven: Option<usize>,
    /// What may end a list of names there.
    list_endings: Vec<String>,
    /// The words and numbers that it has shown each time.
    shown: FxHashSet<String>,
    /// Whether it has come again after a move.
    recurs: bool,
    /// Whether it offers a choice, and is not just a pause.
    is_question: bool,
}

struct TriedAnswer {
    answer: Answer,
    is_ruled_out: bool,
}

/// What one run has been asked and told.
#[derive(Default)]
pub(crate) struct Conversation {
    exchanges: Vec<Exchange>,
    /// How many of them came before the last move, once there has been one.
    before_move: Option<usize>,
    /// How often each reply has come.
    replies: FxHashMap<u64, usize>,
    idle: usize,
    prompt: Option<PromptId>,
    /// By prompt and candidate.
    counts: FxHashMap<(PromptId, usize), AnswerCounts>,
    /// The lines typed of the user's answers, and then of the opening.
    scripted: usize,
    names: usize,
    /// Whether an answer was refused, which may have cost a player a turn.
    pub has_refusal: bool,
}

struct Exchange {
    prompt: PromptId,
    candidate: usize,
    text: String,
    /// The number of different replies before it.
    news: usize,
    /// Its reply, if that was the same prompt again.
    refusal: Option<u64>,
}

#[derive(Clone, Copy, Default)]
struct AnswerCounts {
    typed: usize,
    /// The times that it brought something new, and the latest times that it did not.
    fruitful: usize,
    stale: usize,
    refused: usize,
}

pub(crate) struct Responder<'s> {
    game: &'s Game,
    plan: &'s Plan,
    /// The action whose key is sought: the first that throws dice.
    pub main_action: ActionId,
    ids: FxHashMap<String, PromptId>,
    prompts: Vec<Prompt>,
    /// The answers that have led to a first move.
    opening: Option<Vec<(PromptId, String)>>,
    dice: Generator,
}

impl<'s> Responder<'s> {
    pub fn new(game: &'s Game, plan: &'s Plan) -> Self {
        let main_action = game.action_ids().find(|&id| fixed_total(game, id).is_none()).unwrap_or(ActionId::FIRST);
        let (ids, prompts) = Default::default();
        Self { game, plan, main_action, ids, prompts, opening: None, dice: Generator::new(0) }
    }

    /// The next of the answers that the user has given.
    pub fn given_answer(&self, talk: &mut Conversation) -> Option<String> {
        self.plan.answers.get(talk.scripted).cloned().inspect(|_| talk.scripted += 1)
    }

    /// The prompt that a run waits at.
    pub fn hear(&mut self, talk: &mut Conversation, run: &Run) -> PromptId {
        let reply = run.reply();
        let id = talk.prompt.filter(|_| reply.is_empty()).unwrap_or_else(|| self.identify(&reply, run));
        // A refusal may quote what it refuses.
        let last = talk.exchanges.last_mut().filter(|last| Some(last.prompt) == talk.prompt);
        let quoted = last.as_ref().map(|last| format!("'{}'", last.text)).unwrap_or_default();
        let hash = FxBuildHasher.hash_one(reply.concat().replace('"', "'").replace(&quoted, ""));
        last.into_iter().for_each(|last| last.refusal = (last.prompt == id).then_some(hash));
        let times = talk.replies.entry(hash).or_insert(reply.is_empty().into());
        *times += 1;
        (talk.idle, talk.prompt) = (if *times == 1 { 0 } else { talk.idle + 1 }, Some(id));

        let prompt = &mut self.prompts[id];
        if !reply.is_empty() {
            let shown = shown_in(&reply);
            prompt.shown.retain(|word| shown.contains(word));
        }
        // A prompt may tell what it takes only in its reply to a wrong answer, or to a call for help.
        if prompt.proven.is_none() && prompt.candidates.len() < MAX_CANDIDATES && talk.idle == 0 {
            let mut more = marked_offers(&reply);
            more.retain(|answer| prompt.candidates.iter().all(|candidate| candidate.answer != *answer));
            prompt.candidates.extend(more.into_iter().map(|answer| TriedAnswer { answer, is_ruled_out: false }));
        }
        id
    }

    fn identify(&mut self, reply: &[&str], run: &Run) -> PromptId {
        let is_name = |word: &String| NAMES.iter().any(|name| name.eq_ignore_ascii_case(word));
        let words = words_in(reply.last().unwrap_or(&"")).rev().filter(|word| !is_name(word));
        let words: Vec<String> = words.take(WORDS_OF_A_PROMPT).collect();
        // Two menus may end in the same prompt.
        let menu = reply.iter().rev().skip(1).take_while(|line| is_menu_entry(line)).flat_map(|line| words_in(line));
        let name = words.join(" ") + &menu.filter(|word| !is_name(word)).collect::<String>();
        let id = *self.ids.entry(name).or_insert(self.prompts.len());
        if id == self.prompts.len() {
            self.prompts.push(self.new_prompt(reply, run));
        }
        id
    }

    fn new_prompt(&self, reply: &[&str], run: &Run) -> Prompt {
        let (key, shown) = (self.plan.keys.given(self.main_action).map(Answer::of_key), shown_in(reply));
        let mut answers = offers(self.game, key, &run.recording.printed(0..usize::MAX).collect::<Vec<_>>());
        // What has worked for one player will work for the next, if this prompt shows it too.
        let is_shown = |answer: &Answer| answer.text().is_none_or(|text| shown.contains(&text.to_lowercase()));
        let recurring = self.prompts.iter().filter(|prompt| prompt.recurs);
        let proven: Vec<&Answer> =
            recurring.filter_map(|prompt| Some(&prompt.candidates[prompt.proven?].answer)).collect();
        answers.sort_by_key(|answer| !(is_shown(answer) && proven.contains(&answer)));
        let candidates = answers.into_iter().map(|answer| TriedAnswer { answer, is_ruled_out: false }).collect();
        let last = reply.iter().rev().take(2);
        let is_question = last.clone().any(|line| is_menu_entry(line)) || last.take(1).any(|line| is_question(line));
        Prompt { candidates, proven: None, list_endings: list_endings(reply), shown, recurs: false, is_question }
    }

    /// The next line of the opening, if this is its prompt.
    pub fn opening_answer(&self, talk: &mut Conversation, prompt: PromptId) -> Option<String> {
        let (own, text) = self.opening.as_ref()?.get(talk.scripted - self.plan.answers.len())?;
        (*own == prompt && talk.before_move.is_none()).then(|| text.clone()).inspect(|text| {
            talk.scripted += 1;
            talk.names += usize::from(NAMES.contains(&text.as_str()));
        })
    }

    /// What to type at a prompt. `None` if nothing brings the run any further.
    pub fn answer(&mut self, talk: &mut Conversation, prompt: PromptId, run: &Run) -> Option<String> {
        if let Some(text) = self.opening_answer(talk, prompt) {
            return Some(text);
        }
        let (kept, own) = (self.weigh_last_answer(talk, prompt), &self.prompts[prompt]);
        let rank = |&candidate: &usize| {
            let refused = talk.counts.get(&(prompt, candidate)).map_or(0, |counts| counts.refused);
            (own.candidates[candidate].is_ruled_out, refused, own.proven != Some(candidate))
        };
        let patience = if own.recurs { MAX_PROVEN_IDLE } else { MAX_IDLE };
        let candidate =
            kept.or_else(|| (0..own.candidates.len()).min_by_key(rank)).filter(|_| talk.idle <= patience)?;
        let counts = talk.counts.entry((prompt, candidate)).or_default();
        counts.typed += 1;
        let text = self.spell(prompt, candidate, counts.typed - 1, &mut talk.names, &run.reply());
        let news = talk.replies.len();
        talk.exchanges.push(Exchange { prompt, candidate, text: text.clone(), news, refusal: None });
        Some(text)
    }

    /// Notes what came of the last answer at this prompt, and gives it if it is worth repeating.
    fn weigh_last_answer(&mut self, talk: &mut Conversation, prompt: PromptId) -> Option<usize> {
        let place = talk.exchanges.iter().rposition(|exchange| exchange.prompt == prompt)?;
        let (own, last, players) = (&mut self.prompts[prompt], &talk.exchanges[place], self.game.players());
        let counts = talk.counts.entry((prompt, last.candidate)).or_default();
        if talk.before_move.is_some_and(|moved| moved > place) {
            (own.recurs, counts.stale, counts.fruitful) = (true, 0, 0);
            return Some(last.candidate);
        }
        (counts.stale, counts.fruitful) =
            if talk.replies.len() > last.news { (0, counts.fruitful + 1) } else { (counts.stale + 1, counts.fruitful) };
        let is_kept = match own.candidates[last.candidate].answer {
            _ if own.candidates[last.candidate].is_ruled_out => false,
            _ if counts.stale == 0 || (own.recurs && own.proven == Some(last.candidate)) => true,
            // Each player's name may be asked for in the same words.
            Answer::NewName => counts.typed < players.max(2) + own.list_endings.len(),
            // A command may be right, and only its name out of turn.
            Answer::WithName(_) => !counts.stale.is_multiple_of(players),
            _ => false,
        };
        counts.refused += usize::from(!is_kept);
        talk.has_refusal |= counts.stale > 0 && own.proven != Some(last.candidate);
        is_kept.then_some(last.candidate)
    }

    /// The line for an answer that has been typed `times` at its prompt.
    fn spell(&mut self, prompt: PromptId, candidate: usize, times: usize, names: &mut usize, reply: &[&str]) -> String {
        let (action, players, prompt) =
            (self.game.action(self.main_action), self.game.players(), &self.prompts[prompt]);
        let sides = action.dice.single_dice().map_or(vec![1], |(sides, _)| sides);
        let mut faces = |count: usize| {
            let faces = sides.iter().take(count).map(|&sides| self.dice.die(sides as u64).to_string());
            faces.collect::<Vec<_>>().join(" ")
        };
        let ending = times.checked_sub(players.max(2)).and_then(|place| prompt.list_endings.get(place));
        match prompt.candidates[candidate].answer.clone() {
            Answer::Text(text) => text,
            Answer::WithName(command) => command + NAMES[times % players.min(NAMES.len())],
            Answer::WithWord(command, place) => command + word_back(reply, place).unwrap_or_default(),
            // A list of names may be waiting for what ends it.
            Answer::NewName if ending.is_some() && !prompt.recurs => ending.cloned().unwrap_or_default(),
            Answer::NewName => NAMES[std::mem::replace(names, *names + 1) % NAMES.len()].to_owned(),
            Answer::Dice => faces(sides.len()),
            Answer::Die => faces(1),
            Answer::Throw => {
                action.throws()[self.dice.below(action.throws().len() as u64) as usize].total().to_string()
            }
        }
    }

    /// Notes that a run has thrown or moved, which proves the answers that led there.
    pub fn moved(&mut self, talk: &mut Conversation) {
        let since = &talk.exchanges[talk.before_move.unwrap_or(0)..];
        since.iter().for_each(|exchange| self.prompts[exchange.prompt].proven = Some(exchange.candidate));
        if self.opening.is_none() {
            self.opening = Some(opening(&self.prompts, talk, since));
        }
        (talk.before_move, talk.idle) = (Some(talk.exchanges.len()), 0);
    }

    /// The last answer, if it plays the game though no move has been seen.
    pub fn playing(&self, talk: &Conversation) -> Option<&Answer> {
        let last = talk.exchanges.last().filter(|_| talk.before_move.is_none())?;
        let answer = &self.prompts[last.prompt].candidates[last.candidate].answer;
        let needed = REPLIES_OF_A_GAME[usize::from(answer.is_number() || answer.is_dice())];
        (*answer != Answer::NewName && talk.counts[&(last.prompt, last.candidate)].fruitful >= needed).then_some(answer)
    }

    /// Tries others in place of a [`Self::playing`] answer. The opening ends where its prompt first came.
    pub fn set_aside(&mut self, talk: &Conversation) {
        if let Some(last) = talk.exchanges.last() {
            self.prompts[last.prompt].candidates[last.candidate].is_ruled_out = true;
        }
        if let Some(prompt) = talk.prompt {
            self.prompts[prompt].recurs = true;
        }
        let before = talk.exchanges.iter().take_while(|exchange| Some(exchange.prompt) != talk.prompt).count();
        self.opening = Some(opening(&self.prompts, talk, &talk.exchanges[..before]));
    }

    /// Rules out a run's last answer, though it led to a move, unless it has led to others. False if it stays.
    pub fn rule_out_last(&mut self, talk: &Conversation) -> bool {
        let Some(last) = talk.exchanges.last().filter(|last| !self.recurs(last.prompt)) else { return false };
        let own = &mut self.prompts[last.prompt];
        (own.candidates[last.candidate].is_ruled_out, own.proven, self.opening) = (true, None, None);
        true
    }

    /// Rules out a run's last answer if that was a guess, and says whether the run may have ended through it.
    pub fn rule_out_guess(&mut self, talk: &Conversation) -> bool {
        let [earlier @ .., last] = &talk.exchanges[talk.before_move.unwrap_or(0)..] else { return false };
        let own = &mut self.prompts[last.prompt];
        if own.proven == Some(last.candidate) || Some(last.prompt) != talk.prompt {
            return false;
        }
        own.candidates[last.candidate].is_ruled_out = true;
        let fatal = own.candidates.iter().filter(|candidate| candidate.is_ruled_out).count();
        let cause = earlier.iter().rfind(|exchange| exchange.prompt != last.prompt);
        if let Some(cause) = cause.filter(|_| fatal >= FATAL_ANSWERS && talk.before_move.is_none()) {
            own.candidates.iter_mut().for_each(|candidate| candidate.is_ruled_out = false);
            self.prompts[cause.prompt].candidates[cause.candidate].is_ruled_out = true;
        }
        fatal < FATAL_ANSWERS || talk.before_move.is_none()
    }

    /// Whether a prompt is one that takes these keys. Their initials will do only where no prompt lists them.
    pub fn takes(&self, prompt: PromptId, keys: &[&str]) -> bool {
        let is_listed =
            (0..self.prompts.len()).any(|other| self.prompts[other].proven.is_some() && self.lists(other, keys));
        if is_listed { self.lists(prompt, keys) } else { self.shows(prompt, keys) }
    }

    /// Whether a prompt has shown each of these keys, or a word that begins with it, every time.
    fn shows(&self, prompt: PromptId, keys: &[&str]) -> bool {
        let is_shown = |key: String| {
            let is_initial = key.chars().count() == 1 && key.chars().all(char::is_alphabetic);
            key.is_empty()
                || self.prompts[prompt].shown.iter().any(|word| *word == key || (is_initial && word.starts_with(&key)))
        };
        keys.iter().all(|key| is_shown(key.to_lowercase()))
    }

    /// Whether it has shown each of these keys, as a word of its own, every time.
    pub fn lists(&self, prompt: PromptId, keys: &[&str]) -> bool {
        keys.iter().all(|key| self.prompts[prompt].shown.contains(&key.to_lowercase()))
    }

    pub fn has_menu(&self, keys: &[&str]) -> bool {
        (0..self.prompts.len()).any(|prompt| self.recurs(prompt) && self.shows(prompt, keys))
    }

    /// Whether a prompt comes before the first move.
    pub fn opens_with(&self, prompt: PromptId) -> bool {
        self.opening.iter().flatten().any(|(own, _)| *own == prompt)
    }

    pub fn is_question(&self, prompt: PromptId) -> bool {
        self.prompts[prompt].is_question
    }

    pub fn recurs(&self, prompt: PromptId) -> bool {
        self.prompts[prompt].recurs
    }

    /// For each prompt that comes turn after turn, the keys that it shows, the likeliest first.
    pub fn keys_of_turns(&self) -> Vec<(PromptId, Vec<&str>)> {
        let keys = |prompt: PromptId| {
            let texts = self.prompts[prompt].candidates.iter().filter_map(|candidate| candidate.answer.text());
            (prompt, texts.filter(|text| self.shows(prompt, &[text])).collect())
        };
        let is_turn =
            |&prompt: &PromptId| self.recurs(prompt) || (self.is_question(prompt) && !self.opens_with(prompt));
        (0..self.prompts.len()).filter(is_turn).map(keys).collect()
    }

    /// The lines before the game that were found by trying.
    pub fn guessed_answers(&self) -> impl Iterator<Item = &str> {
        self.opening.iter().flatten().filter(|(prompt, _)| !self.recurs(*prompt)).map(|(_, text)| text.as_str())
    }

    /// Whether more numbers were guessed before the game than its players and one entry of a menu account for.
    /// Any of them may have changed its rules.
    pub fn has_guessed_numbers(&self) -> bool {
        let (players, opening) = (self.game.players(), || self.opening.iter().flatten());
        // What is asked of each player is about that player.
        let is_once = |prompt: PromptId| {
            !self.recurs(prompt) && (players == 1 || opening().filter(|(own, _)| *own == prompt).count() != players)
        };
        let numbers =
            opening().filter(|(prompt, _)| is_once(*prompt)).filter_map(|(_, text)| text.parse::<usize>().ok());
        let (counts, others): (Vec<usize>, Vec<usize>) = numbers.partition(|&number| number == players);
        counts.len() > 1 || others.len() > 1
    }
}

/// These exchanges without the refused ones, which are those whose refusal came more than once.
fn opening(prompts: &[Prompt], talk: &Conversation, exchanges: &[Exchange]) -> Vec<(PromptId, String)> {
    let is_kept = |exchange: &&Exchange| {
        prompts[exchange.prompt].candidates[exchange.candidate].answer == Answer::NewName
            || exchange.refusal.is_none_or(|reply| talk.replies[&reply] == 1)
    };
    exchanges.iter().filter(is_kept).map(|exchange| (exchange.prompt, exchange.text.clone())).collect()
}

fn shown_in(reply: &[&str]) -> FxHashSet<String> {
    let lines = reply.iter().rev().take(LINES_OF_A_PROMPT);
    lines.flat_map(|line| words_in(line).chain(numbers_in(line).map(|number| number.to_string()))).collect()
}

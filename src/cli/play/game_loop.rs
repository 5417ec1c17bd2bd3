//! The loop of prompts, throws and moves.

use std::io::{self, IsTerminal};

use dicerace_core::play::{Choice, Chooser, DiceSource, Event, Given, Needs, Player, Race, move_allowance};
use dicerace_core::rules::Line;
use dicerace_core::rules::text::{capitalised, printable};
use dicerace_shell::failure::{Failure, warn};
use dicerace_shell::progress::Progress;
use dicerace_solve::analysis::{AnalysisError, Bots};
use dicerace_studio::render::dialogue::Speaker;
use dicerace_studio::render::lines::wrap;
use dicerace_studio::render::summary::squares;
use dicerace_studio::render::words::rules_in_words;

use super::hint;
use super::prompt::{self, Request};
use super::screen::Screen;
use super::store::Store;

/// More memory than this is not worth suggesting.
const LIKELY_MEMORY: f64 = (16u64 << 30) as f64;

pub(super) struct GameLoop {
    /// The game as it stood after the last throw or answer, which is what gets saved.
    race: Race,
    /// With real dice: the game before each move that anything was typed for, and the number of choices by then.
    history: Vec<(Race, usize)>,
    /// Against bots: each choice of a person, with the game as it then stood.
    choices: Vec<(Race, Choice)>,
    screen: Screen,
    bots: Bots,
    store: Store,
    max_turns: u64,
    has_warned_of_stand_in: bool,
}

/// Why a move was not made.
enum Halt {
    /// The player quit, or the listed throws ran out.
    Quit,
    Undo,
    Failed(Failure),
}

impl<E: Into<Failure>> From<E> for Halt {
    fn from(error: E) -> Self {
        Self::Failed(error.into())
    }
}

impl GameLoop {
    pub fn new(race: Race, bots: Bots, screen: Screen, store: Store, max_turns: u64) -> Self {
        let (history, choices) = (Vec::new(), Vec::new());
        Self { race, history, choices, screen, bots, store, max_turns, has_warned_of_stand_in: false }
    }

    fn speaker(&self) -> Speaker<'_> {
        Speaker::of_mover(&self.race)
    }

    fn has_real_dice(&self) -> bool {
        self.race.dice_source == DiceSource::Asked
    }

    pub fn run(mut self) -> Result<(), Failure> {
        self.screen.reply(self.speaker().announce(Line::Intro))?;
        loop {
            match self.play() {
                Ok(()) | Err(Halt::Quit) => return Ok(self.screen.reply(self.speaker().announce(Line::Bye))?),
                Err(Halt::Undo) => self.undo()?,
                Err(Halt::Failed(failure)) => {
                    self.screen.reply([])?;
                    return Err(failure);
                }
            }
        }
    }

    fn play(&mut self) -> Result<(), Halt> {
        let unattended = self.race.players().iter().all(Player::is_bot);
        let (mut turn, mut turn_began) = (self.race.turns(), 0);
        for moves in 0.. {
            if turn != self.race.turns() {
                (turn, turn_began) = (self.race.turns(), moves);
            }
            // Rivals can leave a bot throwing again for ever, and nobody would be asked whether to go on.
            let is_given_up = moves - turn_began >= move_allowance(0) && !unattended
                || unattended && (turn >= self.max_turns || moves >= move_allowance(self.max_turns));
            let event = match self.race.needs() {
                Needs::Nothing(_) => return self.finish(),
                Needs::Action | Needs::Pass(_) if is_given_up => break,
                Needs::Pass(_) => self.race.apply(Given::Pass)?,
                Needs::Action | Needs::Throw(_) => self.begin_move()?,
                Needs::Token | Needs::Answer(_) => self.give_choice()?,
                Needs::RuleThrow(_) => {
                    self.screen.tell_so_far(&self.race)?;
                    self.give_throw(true)?
                }
            };
            self.store.after_move(&self.race);
            event.map_or(Ok(()), |event| self.screen.tell(&self.race, &event))?;
        }
        Ok(self.screen.present(&self.race, self.speaker().announce(Line::GaveUp))?)
    }

    /// The throw that ends a game may be mistyped too. Only a person is asked, since a script expects the end.
    fn finish(&mut self) -> Result<(), Halt> {
        let may_undo = !self.history.is_empty() && io::stdin().is_terminal();
        let offer = may_undo.then(|| "Press Enter to finish, or type undo.".to_owned());
        self.screen.present(&self.race, Speaker::ending(&self.race).into_iter().chain(offer))?;
        let line = if may_undo { prompt::read_line()? } else { None };
        if line.and_then(|line| prompt::request(&line)) == Some(Request::Undo) {
            return Err(Halt::Undo);
        }
        Ok(self.screen.aside(hint::review(&self.choices, &mut self.bots, self.screen.size().0))?)
    }

    fn undo(&mut self) -> io::Result<()> {
        let choices;
        (self.race, choices) = self.history.pop().expect("undo is refused when there is no history");
        self.choices.truncate(choices);
        self.store.after_move(&self.race);
        self.screen.forget_move();
        let mover = self.race.mover();
        let (name, square) = (self.race.player(mover).name(), squares(&self.race.squares(mover)));
        self.screen.say([format!("Undone: {name} is back on {square}.")])
    }

    fn is_bots_go(&self) -> bool {
        self.race.player(self.race.mover()).is_bot()
    }

    fn prepare_bots(&mut self) -> Result<(), Failure> {
        let help = "help: give the bots another --strategy, such as `random`";
        self.bots.prepare(&self.race, &Progress::new()).map_err(|error| Failure::new(format!("{error}\n  {help}")))?;
        let stand_in = self.bots.stand_in(&self.race, &Progress::new());
        if let Some((stand_in, refusal)) = stand_in.filter(|_| !self.has_warned_of_stand_in) {
            self.has_warned_of_stand_in = true;
            let [stand_in, own] =
                [stand_in, self.race.player(self.race.mover()).strategy()].map(|it| it.name(self.race.game()));
            warn(&format!("warning: bots play `{stand_in}` in place of `{own}`, since {refusal}"));
            if matches!(refusal, AnalysisError::TooLarge { bytes, .. } if bytes <= LIKELY_MEMORY) {
                warn("  help: raise --memory");
            }
        }
        Ok(())
    }

    /// Plays a move as far as its throw takes it.
    fn begin_move(&mut self) -> Result<Option<Event>, Halt> {
        let (is_bot, only) = (self.is_bots_go(), self.race.only_action());
        self.screen.say(self.speaker().position())?;
        // With real dice and one action, asking for the throw is the only prompt that a person needs.
        let unasked =
            only.filter(|&only| !is_bot && self.has_real_dice() && !self.race.game().action(only).dice.is_fixed());
        let choice = unasked.map_or_else(|| self.choose(), |only| Ok(Choice::Action(only)))?;
        self.race.apply(Given::Choice(choice))?;
        let Needs::Throw(action) = self.race.needs() else { return Ok(None) };
        if is_bot && only.is_none() {
            self.screen.say(self.speaker().tell_action(Line::BotChose, action))?;
        }
        self.give_throw(is_bot || unasked.is_some())
    }

    /// Gives a move that has begun the token or the answer that it needs.
    fn give_choice(&mut self) -> Result<Option<Event>, Halt> {
        self.screen.tell_so_far(&self.race)?;
        let asked = (self.is_bots_go() && self.race.question().is_some()).then(|| self.race.clone());
        let choice = self.choose()?;
        let event = self.race.apply(Given::Choice(choice))?;
        self.screen.say(asked.and_then(|asked| Speaker::answer_given(&asked, &self.race, event.as_ref())))?;
        Ok(event)
    }

    /// The mover's action, token or answer: a bot's own, or what a person types.
    fn choose(&mut self) -> Result<Choice, Halt> {
        if self.is_bots_go() {
            self.prepare_bots()?;
            return Ok(self.race.only_action().map_or_else(|| self.bots.choose(&self.race), Choice::Action));
        }
        let complaint = self.speaker().announce(Line::NotUnderstood);
        let choice = self.ask(true, |race, line| prompt::choice(race, line).ok_or_else(|| complaint.clone()))?;
        if self.race.offers().len() > 1 && self.race.players().iter().any(Player::is_bot) {
            self.choices.push((self.race.clone(), choice));
        }
        Ok(choice)
    }

    /// Gives the race the throw that it needs, and asks for it if its source of dice has none.
    fn give_throw(&mut self, is_first: bool) -> Result<Option<Event>, Halt> {
        let roll = match self.race.take_roll()? {
            Some(roll) => roll,
            None if self.has_real_dice() => self.ask(is_first, |race, line| {
                race.read_roll(line).map_err(|error| (!line.is_empty()).then(|| capitalised(&error.to_string()) + "."))
            })?,
            None => {
                self.screen.reply([])?;
                warn("The listed throws have run out, so the game stops here.");
                return Err(Halt::Quit);
            }
        };
        Ok(self.race.apply(Given::Roll(roll))?)
    }

    /// Asks for what the race needs until `read` accepts a line. Its error is the reply to any other.
    /// `is_first` unless this follows straight on a typed choice, with which it shares its board and its `undo`.
    fn ask<T>(&mut self, is_first: bool, read: impl Fn(&Race, &str) -> Result<T, Option<String>>) -> Result<T, Halt> {
        let question = prompt::question(&self.race);
        if is_first {
            self.screen.present(&self.race, question.clone())?;
        } else {
            self.screen.reply(question.clone())?;
        }
        while let Some(line) = prompt::read_line()? {
            match (read(&self.race, &line), prompt::request(&line)) {
                (Ok(given), _) => {
                    if is_first && self.has_real_dice() {
                        self.history.push((self.race.before_choice(), self.choices.len()));
                    }
                    return Ok(given);
                }
                // 0 quits, unless the dice can show it.
                (Err(_), _) if line == "0" => break,
                (Err(_), Some(request)) => self.answer(request)?,
                (Err(complaint), None) => self.screen.reply(complaint)?,
            }
            self.screen.reply(question.clone())?;
        }
        Err(Halt::Quit)
    }

    fn answer(&mut self, request: Request) -> Result<(), Halt> {
        let lines = match request {
            Request::Help => prompt::help(&self.race, self.has_real_dice()),
            Request::Rules => {
                rules_in_words(self.race.game()).iter().map(|line| wrap(line, self.screen.size().0, 2)).collect()
            }
            Request::Board => return Ok(self.screen.draw(&self.race)?),
            Request::Hint => hint::give(&self.race, &mut self.bots, self.screen.size().0),
            Request::Save(path) => vec![printable(&self.store.on_request(path.as_deref(), &self.race))],
            Request::Undo if !self.has_real_dice() => {
                vec!["Only a game with real dice (--dice ask) can be undone.".to_owned()]
            }
            Request::Undo if self.history.is_empty() => vec!["There is nothing to undo.".to_owned()],
            Request::Undo => return Err(Halt::Undo),
            Request::Quit => return Err(Halt::Quit),
        };
        Ok(self.screen.reply(lines)?)
    }
}

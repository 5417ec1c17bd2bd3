//! One running copy of the program: what it has said, and what is typed to it next.

use std::time::Duration;

use dicerace_core::rules::{ActionId, Game};

use super::Session;
use super::steering::Tracker;
use super::typist::{Conversation, spell_dice, spell_total};
use crate::positions::fixed_total;
use crate::program::CopyId;
use crate::reading::{Kind, Lines, Narrator, Told};
use crate::recording::{End, Entry, Input, Recording};

/// A run may print no more than this without asking anything.
const MOST_BYTES: usize = 1 << 20;
const MOST_LINES: usize = 10_000;
/// A fault early in a later game looks like a misreading, so first games must be common.
const MOST_GAMES: usize = 3;
/// A run whose games never end, or are not seen to, is started afresh after so many answers.
const MOST_ANSWERS: usize = 1500;
/// Moves in a row from off the board, before the run is given up.
const MOST_OFF_BOARD: u32 = 40;
/// Moves that are made after a win, to see whether the program lets them be.
const MOVES_AFTER_A_WIN: usize = 3;
/// The first runs all open with throws, so that a repeated seed shows.
const OPENED_RUNS: u64 = 4;

pub(super) struct Run<'s> {
    pub id: CopyId,
    /// Its place among all the runs.
    number: u64,
    pub recording: Recording,
    lines: Lines,
    /// The entry after the last line typed, and the bytes printed since.
    pub reply: usize,
    reply_bytes: usize,
    /// When it last printed or was typed to.
    pub last_active: Duration,
    pub talk: Conversation,
    pub narrator: Narrator<'s>,
    pub tracker: Option<Tracker>,
    /// Whether the last line typed was for the game's own menu, and so no guess.
    pub is_sure: bool,
    /// The rest of a chosen throw, for a program that asks for one die at a time.
    dice_to_type: Vec<i64>,
    chosen: usize,
    off_board: u32,
}

impl<'s> Run<'s> {
    pub fn new(game: &'s Game, id: CopyId, number: u64, now: Duration) -> Self {
        let (recording, lines, talk) = Default::default();
        Self {
            id,
            number,
            recording,
            lines,
            reply: 0,
            reply_bytes: 0,
            last_active: now,
            talk,
            narrator: Narrator::new(game),
            tracker: None,
            is_sure: true,
            dice_to_type: Vec::new(),
            chosen: 0,
            off_board: 0,
        }
    }

    /// False once it has printed more than a run may.
    pub fn hear(&mut self, bytes: &[u8]) -> bool {
        self.recording.entries.extend(self.lines.feed(bytes).into_iter().map(Entry::Printed));
        self.reply_bytes += bytes.len();
        self.reply_bytes <= MOST_BYTES && self.recording.entries.len() - self.reply <= MOST_LINES
    }

    /// Hears the unfinished last line, now that no more of it will come.
    pub fn hear_the_rest(&mut self) {
        self.recording.entries.extend(self.lines.take_partial().map(Entry::Printed));
    }

    pub fn has_replied(&self) -> bool {
        self.reply_bytes > 0
    }

    pub fn has_begun(&self) -> bool {
        self.has_replied() || self.reply > 0
    }

    pub fn note_typed(&mut self, text: String, input: Input) {
        self.recording.entries.push(Entry::Typed(text, input));
        (self.reply, self.reply_bytes) = (self.recording.entries.len(), 0);
    }

    /// Forgets what was made of its lines, which are now to be read in another way.
    pub fn read_afresh(&mut self, game: &'s Game) {
        (self.narrator, self.tracker) = (Narrator::new(game), None);
    }

    pub fn has_quit(&self) -> bool {
        self.recording.inputs().rev().take(2).any(|(_, input)| *input == Input::Quit)
    }
}

impl<'s> Session<'s> {
    /// The kinds of the game's own lines in the reply so far.
    pub(super) fn worded_reply(&mut self, run: &Run<'_>) -> Vec<Kind> {
        let (reader, partial) = (self.assessor.reader(false), run.lines.partial());
        run.recording
            .printed(run.reply..usize::MAX)
            .chain(partial.as_deref())
            .flat_map(|line| reader.kinds(line))
            .collect()
    }

    /// The line to type to a run that is waiting, or else how the run is to end.
    pub(super) fn next_line(&mut self, run: &mut Run<'s>) -> Result<(String, Input), End> {
        let (game, keys, kinds) = (self.coverage.game, &self.plan.keys, self.worded_reply(run));
        // Many a dialogue of its own offers to quit in the game's words.
        let has_menu = kinds.contains(&Kind::Menu) || (kinds.contains(&Kind::MenuQuit) && self.has_choices);
        let most_answers = if self.pace.plays_past_wins { MOST_ANSWERS / 8 } else { MOST_ANSWERS };
        if run.has_quit() {
            let is_playing = has_menu || kinds.iter().any(|kind| matches!(kind, Kind::Move(_) | Kind::Position));
            let was_asked_once = run.recording.inputs().next_back().is_some_and(|(_, input)| *input == Input::Quit);
            // "Are you sure?"
            return if was_asked_once && run.has_replied() && !is_playing {
                Ok(("y".to_owned(), Input::Other))
            } else {
                Err(End::Asking)
            };
        } else if let Some(given) = self.typist.given_answer(&mut run.talk) {
            return Ok((given, Input::Other));
        } else if run.chosen.max(run.talk.answers()) >= most_answers && !self.steering.is_repeating {
            return Err(End::Cut);
        }
        run.narrator.catch_up(self.assessor.reader(self.manner.is_learned), &run.recording);
        if run.narrator.story.wins >= MOST_GAMES && self.pace.repeats == 0 && !self.steering.is_repeating {
            return Err(End::Cut);
        }
        let mut since_win = run.narrator.story.events.iter().rev().take(8 * MOVES_AFTER_A_WIN);
        let mut moves = 0;
        let has_won = since_win.any(|event| {
            moves += usize::from(matches!(event.told, Told::Move(_)));
            matches!(event.told, Told::Won(_))
        });
        let is_keyed = game.action_ids().all(|action| keys.given(action).is_some());
        let is_worded = has_menu || (kinds.contains(&Kind::Position) && (is_keyed || run.chosen > 0 && run.is_sure));
        // After a win a program may offer another game, but not another move.
        if has_won
            && !self.manner.is_learned
            && (moves >= MOVES_AFTER_A_WIN || !(is_worded || kinds.contains(&Kind::Position)))
        {
            return Err(End::Cut);
        }
        run.is_sure = is_worded;
        let offers_quit = is_worded && (self.has_choices || run.narrator.story.offers_quit);
        let (typed, is_turn) = if is_worded {
            ((keys.of(self.typist.main_action), Input::Other), true)
        } else {
            let typed = self.typist.answer(&mut run.talk, &run.recording, run.reply).ok_or(End::Cut)?;
            (typed, self.is_understood && self.typist.is_at_a_turn(&run.talk))
        };
        if !is_turn {
            return Ok(typed);
        }
        run.chosen += 1;
        if (offers_quit || keys.is_quit_given())
            && !self.has_tried_quitting
            && run.chosen > self.opening_length
            && !has_won
        {
            (self.has_tried_quitting, run.is_sure) = (true, true);
            return Ok((keys.quit().to_owned(), Input::Quit));
        }
        match game.actions().len() {
            1 if is_worded && fixed_total(game, ActionId::FIRST).is_some() => {
                return Ok((typed.0, Input::Action(ActionId::FIRST)));
            }
            // The one action that is offered has a number that depends on the player.
            2.. if is_worded && !self.has_choices && !is_keyed => return Ok((String::new(), Input::Other)),
            _ if !self.has_choices => return Ok(self.chosen_throw(run, &typed.1).unwrap_or(typed)),
            _ => {}
        }
        let main = self.typist.main_action;
        let key = |action: ActionId| match action {
            _ if is_worded => Some(keys.of(action)),
            _ if action == main => Some(typed.0.clone()),
            _ => self.menu.key(action).map(str::to_owned),
        };
        let keyed: Vec<ActionId> = game.action_ids().filter(|&action| key(action).is_some()).collect();
        let tracker = run.tracker.get_or_insert_with(|| Tracker::new(game, self.manner.seats));
        self.steering.follow(tracker, &run.narrator, self.manner.seats);
        run.off_board = if tracker.state().is_some() { 0 } else { run.off_board + 1 };
        let is_opening = (run.number < OPENED_RUNS || self.steering.is_repeating) && run.chosen <= self.opening_length;
        let on_trial = self
            .menu
            .on_trial()
            .filter(|_| !is_worded)
            .map(|tried| if run.chosen.is_multiple_of(2) { tried } else { main });
        let action = self.steering.choose(tracker, &keyed, on_trial.or(is_opening.then_some(main)));
        match typed.1 {
            _ if run.off_board > MOST_OFF_BOARD => Err(End::Cut),
            Input::Throw(_) | Input::Dice(_) if action == main => Ok(self.chosen_throw(run, &typed.1).unwrap_or(typed)),
            _ => Ok((key(action).unwrap_or_default(), Input::Action(action))),
        }
    }

    /// What to type in place of a throw `at_random`, in the same form.
    fn chosen_throw(&mut self, run: &mut Run<'s>, at_random: &Input) -> Option<(String, Input)> {
        let (game, main, seats) = (self.coverage.game, self.typist.main_action, self.manner.seats);
        let count = match at_random {
            Input::Throw(_) => None,
            Input::Dice(faces) => Some(faces.len()),
            _ => return None,
        };
        if !run.narrator.story.moves().next_back().is_some_and(|told| told.thrown.wants_dice()) {
            let tracker = run.tracker.get_or_insert_with(|| Tracker::new(game, seats));
            self.steering.follow(tracker, &run.narrator, seats);
            let throw = self.tour.next_throw(tracker.state()?, main)?;
            if count.is_none() {
                return Some(spell_total(throw.total()));
            }
            run.dice_to_type = self.tour.faces(main, throw).unwrap_or_default();
        }
        let count = count.filter(|&count| count <= run.dice_to_type.len())?;
        Some(spell_dice(run.dice_to_type.drain(..count).collect()))
    }
}

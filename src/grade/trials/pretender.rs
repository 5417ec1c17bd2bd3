//! A [`Program`] in memory that plays any rules file in that file's wording, by a clock of its own.

use std::sync::Arc;
use std::time::Duration;

use crate::grade::{Ending, Exit, Heard, Program};
use crate::play::{AtRandom, Event, Generator, Race, Setup};
use crate::render::dialogue::Speaker;
use crate::rules::{ActionId, Game, Line};

/// The pace of a slow Java program, so that the time limit binds as it would there.
const START: Duration = Duration::from_millis(150);
const MOVE: Duration = Duration::from_millis(1);

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Seeding {
    Fresh,
    Fixed,
    /// By the second.
    Clock,
}

pub(super) struct Pretender {
    game: Arc<Game>,
    seeds: Generator,
    pub seeding: Seeding,
    pub plays_itself: bool,
    race: Option<Race>,
    output: Vec<String>,
    clock: Duration,
}

impl Pretender {
    pub fn new(game: Arc<Game>, seed: u64) -> Self {
        let (plays_itself, seeds) = (game.actions().len() == 1, Generator::new(seed));
        Self {
            game,
            seeds,
            seeding: Seeding::Fresh,
            plays_itself,
            race: None,
            output: Vec::new(),
            clock: Duration::ZERO,
        }
    }

    /// Tells what happened, and goes on to the next prompt or the end.
    fn tell(&mut self, mut race: Race, mut event: Option<Event>) {
        self.clock += MOVE;
        while let Some(told) = event {
            self.output.extend(Speaker::narrate(&race, &told));
            event = race.pass();
        }
        let speaker = Speaker::of_mover(&race);
        if race.status().is_over() {
            return self.output.extend(Speaker::ending(&race).into_iter().chain(speaker.announce(Line::Bye)));
        }
        self.output.extend(speaker.tell(Line::Position));
        if !self.plays_itself {
            self.output.extend(speaker.prompt());
        }
        self.race = Some(race);
    }
}

impl Program for Pretender {
    fn start(&mut self) -> Result<(), String> {
        self.stop();
        self.clock += START;
        let seed = match self.seeding {
            Seeding::Fresh => self.seeds.bits(),
            Seeding::Fixed => self.seeds.clone().bits(),
            Seeding::Clock => self.seeds.clone().bits() ^ self.clock.as_secs(),
        };
        let race = Race::new(self.game.clone(), &Setup::new().seed(seed)).unwrap();
        self.output.extend(Speaker::of_mover(&race).announce(Line::Intro));
        self.tell(race, None);
        Ok(())
    }

    fn listen(&mut self, _patience: Duration) -> Heard {
        if let Some(mut race) = self.race.take_if(|_| self.plays_itself) {
            let event = race.make_move(&mut AtRandom).ok();
            self.tell(race, event);
        }
        if !self.output.is_empty() {
            Heard::Output((std::mem::take(&mut self.output).join("\n") + "\n").into_bytes())
        } else if self.race.is_some() {
            Heard::Waiting
        } else {
            Heard::Ended(Ending { exit: Exit::Status(0), strays: 0 })
        }
    }

    fn type_line(&mut self, line: &str) {
        if let Some((mut race, index)) =
            self.race.take().zip(line.parse::<u32>().ok().and_then(|key| key.checked_sub(1)))
        {
            let roll = race.roll(ActionId(index));
            let event = race.play(ActionId(index), roll).ok();
            self.tell(race, event);
        }
    }

    fn stop(&mut self) {
        self.race = None;
        self.output.clear();
    }

    fn elapsed(&self) -> Duration {
        self.clock
    }

    fn rest(&mut self, time: Duration) {
        self.clock += time;
    }
}

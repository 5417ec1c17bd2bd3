//! The game as a student's program keeps it, with or without a fault, and the grading of such a program.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use dicerace::{ActionId, Game, Generator, Source, Square, Throw};
use dicerace_core::rules::{Dice, Occupied, Overshoot, Step};
use dicerace_grade::command::in_memory::{self, Program};
use serde_json::Value;

use crate::fake::{Console, FakeProgram};

pub type Script = fn(Console, Student) -> Option<()>;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fault {
    None,
    /// One piece of the rules file is replaced by another.
    Edit(&'static str, &'static str),
    /// Jumps are announced, and the token stays where it landed.
    Unapplied,
    /// The two squares before the goal win too.
    WinsEarly,
    /// The round is played out after a win.
    EndsRound,
    /// Play goes on until everyone is home.
    PlaysOn,
    /// The next player misses a turn after a jump backwards.
    SkipsTurn,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Seeding {
    /// The grader gives the random numbers. With the others, the program has a generator that it cannot reach.
    Supplied,
    Fresh,
    Fixed,
    /// By the second.
    Clock,
}

pub enum Random {
    Supplied(Console),
    Own(Generator),
}

impl Random {
    #[track_caller]
    pub fn die(&mut self, sides: u64) -> u64 {
        match self {
            Self::Supplied(console) => u64::from(console.draw(sides as u32)) + 1,
            Self::Own(generator) => generator.die(sides),
        }
    }

    /// The single dice, or else the one face.
    pub fn faces(&mut self, dice: &Dice) -> Vec<i64> {
        match (dice, dice.single_dice()) {
            (Dice::Fixed(total), _) => vec![*total],
            (Dice::Faces(faces), _) => {
                let mut all = faces.iter().flat_map(|&(face, weight)| std::iter::repeat_n(face, weight as usize));
                all.nth(self.die(dice.total_weight()) as usize - 1).into_iter().collect()
            }
            (_, single) => single.unwrap().0.into_iter().map(|sides| self.die(sides as u64) as i64).collect(),
        }
    }
}

pub struct Student {
    pub game: Arc<Game>,
    fault: Fault,
    pub random: Random,
    pub squares: Vec<i64>,
    pub seat: usize,
    pub winner: Option<usize>,
    pub turns: usize,
}

pub struct Turn {
    pub seat: usize,
    pub from: i64,
    pub dice: Vec<i64>,
    pub throw: i64,
    /// Once the ends of the board have had their say.
    pub landed: i64,
    pub jumps: Vec<(i64, i64)>,
    pub to: i64,
    pub is_refused: bool,
    pub again: bool,
    pub bumped: Option<usize>,
}

impl Student {
    pub fn begin(&mut self, seats: usize) {
        (self.squares, self.seat, self.winner) = (vec![self.game.board().start().number(); seats], 0, None);
    }

    pub fn goal(&self) -> i64 {
        self.game.board().goal().number()
    }

    pub fn square(&self) -> i64 {
        self.squares[self.seat]
    }

    pub fn plays(&self) -> bool {
        match self.fault {
            Fault::EndsRound => self.winner.is_none() || self.seat > 0,
            Fault::PlaysOn => self.square() < self.goal(),
            _ => self.winner.is_none(),
        }
    }

    pub fn roll(&mut self) -> Turn {
        self.act(self.game.action_ids().last().unwrap())
    }

    pub fn act(&mut self, action: ActionId) -> Turn {
        let ruled = self.game.action(action).dice.clone();
        let dice = self.random.faces(&ruled);
        let throw = ruled.throw_of(&dice).unwrap_or(Throw::of(dice[0]));
        Turn { dice, ..self.make(action, throw) }
    }

    pub fn move_by(&mut self, throw: i64) -> Turn {
        self.make(self.game.action_ids().last().unwrap(), Throw::of(throw))
    }

    fn make(&mut self, action: ActionId, throw: Throw) -> Turn {
        let (seat, from, board) = (self.seat, self.square(), self.game.board());
        let moved = self.game.resolve(Square::new(from), action, throw).unwrap();
        let jump = |step: &Step| {
            if let Step::Rule { square, to, .. } = step { Some((square.number(), to.number())) } else { None }
        };
        let jumps: Vec<(i64, i64)> = moved.steps().iter().filter_map(jump).collect();
        let landed = jumps.first().map_or(moved.to().number(), |jump| jump.0);
        let to = if self.fault == Fault::Unapplied { landed } else { moved.to().number() };
        let bumped =
            self.squares.iter().position(|&square| square == to && to != from && board.occupied() == Occupied::Bump);
        bumped.inspect(|&rival| self.squares[rival] = board.start().number());
        if to >= self.goal() - if self.fault == Fault::WinsEarly { 2 } else { 0 } {
            self.winner.get_or_insert(seat);
        }
        let passes = if self.fault == Fault::SkipsTurn && to < landed { 2 } else { usize::from(!moved.again()) };
        (self.squares[seat], self.seat, self.turns) = (to, (seat + passes) % self.squares.len(), self.turns + 1);
        let (seats, goal) = (self.squares.len(), self.goal());
        let still_out = (self.seat..self.seat + seats).map(|seat| seat % seats).find(|&seat| self.squares[seat] < goal);
        self.seat = still_out.filter(|_| self.fault == Fault::PlaysOn).unwrap_or(self.seat);
        let is_refused = board.overshoot() == Overshoot::Stay && moved.landed() > board.goal();
        Turn {
            seat,
            from,
            dice: Vec::new(),
            throw: throw.total(),
            landed,
            jumps,
            to,
            is_refused,
            again: moved.again(),
            bumped,
        }
    }
}

/// Each game is loaded once, since a large one takes longer to load than to grade.
pub fn load(rules: &str) -> Arc<Game> {
    static LOADED: Mutex<BTreeMap<String, Arc<Game>>> = Mutex::new(BTreeMap::new());
    if let Some(game) = LOADED.lock().unwrap().get(rules) {
        return game.clone();
    }
    let game = Game::load(Source::built_in(rules).unwrap_or_else(|| Source::new("game.toml", rules)), &[]).unwrap();
    LOADED.lock().unwrap().entry(rules.to_owned()).or_insert(Arc::new(game)).clone()
}

/// A program that plays `rules`, a built-in's name or the text of a file, with a fault.
pub fn program(rules: &str, script: Script, fault: Fault, seeding: Seeding, seed: u64) -> FakeProgram {
    let mut text = load(rules).source().text().to_owned();
    if let Fault::Edit(old, new) = fault {
        assert!(text.contains(old), "{old}");
        text = text.replace(old, new);
    }
    playing(load(&text), script, fault, seeding, seed)
}

pub fn playing(game: Arc<Game>, script: Script, fault: Fault, seeding: Seeding, seed: u64) -> FakeProgram {
    FakeProgram::new(move |console, run, time| {
        let own = |number: u64| Random::Own(Generator::new(seed << 32 | number));
        let random = match seeding {
            Seeding::Supplied => Random::Supplied(console.clone()),
            Seeding::Fresh => own(run),
            Seeding::Fixed => own(0),
            Seeding::Clock => own(time.as_secs()),
        };
        let mut student =
            Student { game: game.clone(), fault, random, squares: Vec::new(), seat: 0, winner: None, turns: 0 };
        student.begin(game.players());
        script(console, student)
    })
}

pub struct Graded {
    /// The report as JSON, or why there is none.
    pub result: Result<Value, String>,
    /// By the program's own clock.
    pub time: Duration,
}

pub fn grade(rules: &str, mut program: FakeProgram, options: &[&str]) -> Graded {
    Graded { result: in_memory::grade(&load(rules), options, &mut program), time: program.elapsed() }
}

impl Graded {
    /// The names of the checks with this status.
    pub fn checks(&self, status: &str) -> Vec<&str> {
        let checks = self.result.iter().flat_map(|report| report["checks"].as_array().unwrap());
        checks.filter(|check| check["status"] == status).map(|check| check["name"].as_str().unwrap()).collect()
    }

    /// Whether every check was decided, but for those that its own words or typed throws hide.
    pub fn is_decided(&self) -> bool {
        let mut checks = self.result.iter().flat_map(|report| report["checks"].as_array().unwrap());
        checks.all(|check| {
            check["status"] != "undecided" || check["summary"].as_str().unwrap().starts_with("not checked")
        })
    }

    /// Whether it fails some of these checks, and no other.
    pub fn fails_only(&self, checks: &[&str]) -> bool {
        let failed = self.checks("failed");
        !failed.is_empty() && failed.iter().all(|failed| checks.contains(failed))
    }

    pub fn has_passed(&self) -> bool {
        self.result.as_ref().is_ok_and(|report| report["passed"] == true)
    }

    pub fn examples(&self) -> Vec<&str> {
        let checks = self.result.iter().flat_map(|report| report["checks"].as_array().unwrap());
        checks.flat_map(|check| check["examples"].as_array().unwrap()).map(|text| text.as_str().unwrap()).collect()
    }

    /// The options that the report gives to repeat what was typed.
    pub fn reading(&self) -> Vec<&str> {
        let words = self.result.iter().flat_map(|report| report["reading"].as_array().unwrap());
        words.map(|word| word.as_str().unwrap()).collect()
    }
}

impl std::fmt::Display for Graded {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let report = self.result.as_ref().map_err(|refusal| write!(f, "{refusal}"));
        let Ok(report) = report else { return Ok(()) };
        let checks = report["checks"].as_array().unwrap().iter().filter(|check| check["status"] != "passed");
        for check in checks {
            writeln!(f, "{} {}: {} {}", check["status"], check["name"], check["summary"], check["examples"][0])?;
        }
        write!(f, "{} moves in {:.1?}, typed as {:?}", report["moves"], self.time, self.reading())
    }
}

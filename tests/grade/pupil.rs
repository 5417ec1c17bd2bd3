//! A beginner's Hundred, with whichever faults its arguments name. The tests compile it on its own.

use std::hash::{BuildHasher, RandomState};
use std::io::{self, Write};
use std::process::{Command, exit};
use std::time::Duration;
use std::{env, fs, thread};

unsafe extern "C" {
    safe fn rand() -> i32;
}

struct Pupil {
    habits: Vec<String>,
    state: u64,
}

impl Pupil {
    fn has(&self, habit: &str) -> bool {
        self.habits.iter().any(|own| own == habit)
    }

    fn fraction(&mut self) -> f64 {
        if self.has("uses-rand") {
            return f64::from(rand()) / 2f64.powi(31);
        }
        self.state = self.state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (self.state >> 11) as f64 / (1u64 << 53) as f64
    }

    fn die(&mut self) -> i64 {
        let fraction = self.fraction();
        match () {
            () if self.has("rounded-die") => (fraction * 5.0).round() as i64 + 1,
            () if self.has("die-from-0") => (fraction * 6.0) as i64,
            () if self.has("die-to-5") => (fraction * 5.0) as i64 + 1,
            () => (fraction * 6.0) as i64 + 1,
        }
    }

    fn end_of_move(&self, square: i64, movement: i64) -> i64 {
        let is_past = square > 100 || (square == 100 && self.has("wraps-on-100"));
        let is_boost = square % 10 == 5 || (square % 5 == 0 && square < 100 && self.has("boosts-on-tens"));
        let boost = if self.has("boosts-by-4") { 4 } else { 5 };
        let end = match () {
            () if is_past && self.has("wins-past-100") => 100,
            () if is_past && self.has("rules-after-wrap") => self.end_of_move(square - 100, movement),
            () if is_past && !(self.has("wrap-last") && (is_boost || square % 13 == 0)) => square - 100,
            () if is_boost => square + boost,
            () if square % 13 == 0 => square - 2 * movement,
            () => square,
        };
        if end > 100 { end - 100 } else { end.max(if self.has("stops-on-0") { 0 } else { end }) }
    }

    fn say(&self, line: &str) {
        match () {
            () if self.has("shouts") => println!("\x1b[1m*** {}! ***\x1b[0m\n", line.to_uppercase().replace(' ', "  ")),
            () if self.has("no-numbers") => println!("{}", line.replace(|mark: char| mark.is_ascii_digit(), "")),
            () if self.has("own-words") => println!(
                "{}",
                line.replace("You are now at position", "Square:")
                    .replace("You rolled", "Dice:")
                    .replace("You won", "Hooray")
            ),
            () => println!("{line}"),
        }
    }

    fn ask(&self) -> String {
        self.say("What do you want to do?\n0 to exit\n1 to move 1 space,\n2 to roll");
        if self.has("chats") {
            print!("3 to see the rules\nYour choice: ");
        }
        read_line()
    }

    fn misbehave(&self, position: i64) {
        if self.has("crashes") && position > 30 {
            eprintln!("\x1b[2J<b>index out of bounds</b>\u{202e}");
            exit(3);
        }
        while self.has("hangs") && position > 30 {
            thread::sleep(Duration::from_secs(60));
        }
        while self.has("floods") && position > 30 {
            println!("again and again");
        }
        let mut hoard = Vec::new();
        while self.has("hoards") && position > 30 {
            hoard.extend((hoard.len() < 50).then(|| vec![1u8; 4 << 20]));
            thread::sleep(Duration::from_millis(1));
        }
    }

    /// Whether it was played to its end.
    fn play(&mut self) -> bool {
        if self.has("chats") {
            print!("Welcome! Land on 100 and you won.\nWhat is your name? ");
            read_line();
        }
        let mut position = i64::from(self.has("starts-on-1"));
        while position != 100 || self.has("never-wins") {
            self.misbehave(position);
            if self.has("keeps-a-file") {
                fs::write("square", position.to_string()).unwrap();
            }
            self.say(&format!("You are now at position {position}"));
            let movement = match self.ask().as_str() {
                "0" if self.has("cannot-quit") => continue,
                "0" if self.has("wins-by-quitting") => break,
                "0" => {
                    self.say("Bye");
                    return false;
                }
                "1" => 1,
                _ => self.die() + self.die(),
            };
            if self.has("keeps-a-file") {
                position = fs::read_to_string("square").unwrap().parse().unwrap();
            }
            if position + movement == 104 && (self.has("exits-on-104") || self.has("crashes-on-104")) {
                exit(self.has("crashes-on-104").into());
            }
            let is_plain = movement == 1 && position == 94 && self.has("steps-to-95");
            let end = if is_plain { 95 } else { self.end_of_move(position + movement, movement) };
            let distance = if self.has("reports-throw") { movement } else { end - position };
            if movement != 1 || self.has("die-from-0") {
                self.say(&format!("You rolled {movement} and moved {distance} spaces"));
            }
            position = end;
            if self.has("chats") && position != 100 {
                self.say(&format!("You are now at position {position}"));
            }
        }
        if !self.has("wins-silently") {
            self.say("You won");
        }
        self.say("Bye");
        true
    }
}

fn read_line() -> String {
    io::stdout().flush().unwrap();
    if env::args().any(|habit| habit == "reads-keys") {
        return read_keys();
    }
    let mut line = String::new();
    if io::stdin().read_line(&mut line).unwrap_or(0) == 0 {
        exit(0);
    }
    line.trim().to_owned()
}

/// As Node's prompt-sync does: several bytes at once are an arrow key, only CR is Enter, and each key redraws the line.
fn read_keys() -> String {
    let (mut line, mut keys) = (String::new(), [0; 3]);
    loop {
        match (io::Read::read(&mut io::stdin(), &mut keys).unwrap(), keys[0]) {
            (1, b'\r') => return line,
            (1, key @ 32..) => line.push(key.into()),
            (0, _) => exit(0),
            _ => {}
        }
        print!("\x1b[2K\x1b[0G{line} ");
        io::stdout().flush().unwrap();
    }
}

fn main() {
    let written = fs::read_to_string("habits").unwrap_or_default();
    let habits = env::args().skip(1).chain(written.split_whitespace().map(str::to_owned)).collect();
    let mut pupil = Pupil { habits, state: RandomState::new().hash_one(0) };
    if pupil.has("lingers") {
        return thread::sleep(Duration::from_secs(600));
    }
    let mut to_end = None;
    if pupil.has("leaves-a-child") {
        // In a process group of its own, so that killing its parent's group does not reach it.
        let mut command = Command::new(env::current_exe().unwrap());
        let child = std::os::unix::process::CommandExt::process_group(&mut command, 0).arg("lingers").spawn().unwrap();
        let path = env::args().next_back().unwrap();
        let mut record = fs::OpenOptions::new().create(true).append(true).open(&path).unwrap();
        writeln!(record, "{}", child.id()).unwrap();
        // The grader waits a while for each child that is left, so later games that are won leave none.
        to_end = (fs::read_to_string(path).unwrap().lines().count() > 10).then_some(child);
    }
    if pupil.has("reads-keys") {
        Command::new("stty").args(["raw", "-echo"]).status().unwrap();
    }
    if let (true, Some(mut child)) = (pupil.play(), to_end) {
        child.kill().and_then(|()| child.wait()).unwrap();
    }
}

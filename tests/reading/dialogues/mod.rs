//! Programs in dialogues that are unlike each other, each with a part of the reading that it should get.

mod asking;
mod engine;
mod misleading;
mod telling;

pub use self::engine::{by_the_engine, hundred, in_its_wording};
use crate::student::Script;

pub struct Dialogue {
    pub name: &'static str,
    /// A built-in's name, or the text of a rules file.
    pub rules: String,
    pub script: Script,
    /// Each is part of one of the options that the report prints.
    pub reading: &'static [&'static str],
}

/// Any game in its own wording, which plays by itself where there is nothing to choose.
pub const AS_PLAYED: Script = |console, student| Box::pin(in_its_wording(console, student, false));

/// A small board of snakes and ladders. `board` has the goal's rule, and `action` the throw.
pub fn ladders(players: usize, board: &str, action: &str) -> String {
    format!(
        "players = {players}\n[board]\ngoal = 40\n{board}\n[[actions]]\nname = 'roll'\n{action}\n\
         [[rules]]\nname = 'ladder'\njumps = {{ 7 = 19, 12 = 24, 24 = 33 }}\n\
         [[rules]]\nname = 'snake'\njumps = {{ 21 = 9, 30 = 16, 37 = 26 }}\n"
    )
}

const STAY: &str = "overshoot = 'stay'";
const BOUNCE: &str = "overshoot = 'bounce'\nstart = 1";
const WIN: &str = "overshoot = 'win'";
const D6: &str = "move = 'd6'";
const TWO: &str = "move = '2d6'";
const EITHER_WAY: &str = "[board]\ngoal = 20\novershoot = 'stay'\n[[actions]]\nname = 'roll'\n\
                          move = [1, 2, 3, 4, 5, 6, -1, -2, -3, -4, -5, -6, 0, 0, 0, 0, 0, 0]";
const NAMES: [&str; 4] = ["Mira", "Otto", "Pia", "Quin"];

macro_rules! dialogue {
    ($module:ident::$script:ident, $rules:expr, $($reading:literal),*) => {
        Dialogue {
            name: stringify!($script),
            rules: $rules.into(),
            script: |console, student| Box::pin($module::$script(console, student)),
            reading: &[$($reading),*],
        }
    };
}

pub fn all() -> Vec<Dialogue> {
    vec![
        dialogue!(telling::table, ladders(3, STAY, D6), "{number} | {player} | {move} | {from} | {to}"),
        dialogue!(telling::json, ladders(2, BOUNCE, TWO), "[{die}, {die}]", "\"pos\": {to}"),
        dialogue!(asking::computer, ladders(2, WIN, D6), "roll=r", "cube shows {move}", "players=2"),
        dialogue!(asking::menu, ladders(1, STAY, D6), "roll=2", "Mara", "{move}"),
        dialogue!(asking::countdown, ladders(2, STAY, D6), "{left} to"),
        dialogue!(telling::emoji, ladders(2, BOUNCE, D6), "{move} ➜ {to}"),
        dialogue!(asking::chinese, ladders(2, STAY, D6), "{move}点"),
        dialogue!(telling::spelt, ladders(2, WIN, D6), "{new}"),
        dialogue!(asking::square_first, ladders(2, STAY, D6), "{next} thanks to a {move}"),
        dialogue!(telling::whole_round, ladders(2, WIN, D6), "Bob {move}->{to}"),
        dialogue!(telling::leaderboard, ladders(3, BOUNCE, D6), "{square}", "names=Player 1, Player 2, Player 3"),
        dialogue!(asking::lots, ladders(3, STAY, D6), "players=3", "{move}"),
        dialogue!(asking::roster, ladders(2, STAY, D6), "Ann", "Bob", "roll=y"),
        dialogue!(
            telling::sixes,
            ladders(2, "overshoot = 'stay'\noccupied = 'bump'", "move = 'd6'\nagain = 'move == 6'"),
            "{move}"
        ),
        dialogue!(telling::flavour, ladders(2, STAY, D6), "hurls {move}", "tosses {move}"),
        dialogue!(telling::quiet_refusal, ladders(2, STAY, D6), "{move}"),
        dialogue!(asking::own_dice, ladders(2, BOUNCE, TWO), "roll={dice}"),
        dialogue!(asking::commands, ladders(2, BOUNCE, TWO), "roll=go {name}"),
        dialogue!(telling::scoreboard, ladders(2, WIN, D6), "{changed}"),
        dialogue!(asking::hidden_win, ladders(1, WIN, D6), "{new}"),
        dialogue!(asking::endless, ladders(2, WIN, D6), "won="),
        dialogue!(asking::drawn, ladders(2, BOUNCE, D6), "Würfel {move}"),
        dialogue!(telling::sleeper, ladders(2, STAY, D6), "{move}"),
        dialogue!(telling::numbers_only, ladders(1, BOUNCE, D6), "{move} {to}"),
        dialogue!(asking::own_single_dice, ladders(2, BOUNCE, TWO), "roll={die}"),
        dialogue!(asking::own_throw, ladders(3, STAY, D6), "roll={move}"),
        dialogue!(asking::rounds, ladders(2, STAY, D6), "players=2", "[{square1}, {square2}"),
        dialogue!(asking::pips, ladders(2, STAY, D6), "players=2", "{new}"),
        dialogue!(telling::headings, EITHER_WAY, "{next_size}", "{new}"),
        dialogue!(asking::main_menu, ladders(2, BOUNCE, D6), "roll=R"),
        dialogue!(asking::help_first, ladders(2, BOUNCE, TWO), "roll=/throw"),
        dialogue!(asking::french_hundred, "hundred", "step=p", "roll=d", "{move}"),
        dialogue!(asking::guest_list, ladders(2, STAY, D6), "players=2", "ready"),
        dialogue!(asking::space_bar, ladders(2, BOUNCE, D6), "Ann, Bob", "roll= "),
        dialogue!(asking::own_total, ladders(2, BOUNCE, TWO), "roll={move}"),
        dialogue!(asking::initials, ladders(2, STAY, D6), "Ann", "Bob"),
        dialogue!(asking::board_size, ladders(2, STAY, D6), "40"),
        dialogue!(telling::rows_of_scores, ladders(2, WIN, D6), "players=2", "{changed}"),
        dialogue!(telling::directions, EITHER_WAY, "{next_size}", "{new}"),
        dialogue!(telling::round_up, ladders(3, WIN, D6), "players=3", "{square1}, {square2}, {square3}"),
        dialogue!(misleading::trail, ladders(2, WIN, D6), "view=last-number"),
        dialogue!(misleading::walking, ladders(2, STAY, D6), "view=last-line", "gets {move}"),
        dialogue!(misleading::board_only, ladders(2, STAY, D6), "view=drawings", "T2 is drawn on {square2}"),
        dialogue!(misleading::waypoints, ladders(1, STAY, D6), "{new}"),
        dialogue!(misleading::commentary, ladders(2, BOUNCE, D6), "draws {move}"),
        dialogue!(misleading::resting, EITHER_WAY, "{next_size}", "{new}"),
        dialogue!(misleading::totals, ladders(2, BOUNCE, D6), "so far {number}"),
        dialogue!(misleading::logged, ladders(2, BOUNCE, TWO), "({die}+{die})-{to}"),
        dialogue!(misleading::hidden_doubles, ladders(2, BOUNCE, "move = '2d6'\nagain = 'doubles'"), "scores {move}"),
        dialogue!(asking::own_names, ladders(2, STAY, D6), "roll=advance {word4}"),
        dialogue!(misleading::jumps_instead, ladders(1, STAY, D6), "walk to {new}", "You climb from"),
        dialogue!(misleading::on_and_on, ladders(2, WIN, D6), "players=2", "Stopped on {new}"),
    ]
}

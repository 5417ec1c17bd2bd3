//! Programs in dialogues that are unlike each other.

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
}

/// Any game in its own wording, which plays by itself where there is nothing to choose.
pub const AS_PLAYED: Script = |console, student| in_its_wording(console, student, false);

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
    ($module:ident::$script:ident, $rules:expr) => {
        Dialogue { name: stringify!($script), rules: $rules.into(), script: $module::$script }
    };
}

pub fn all() -> Vec<Dialogue> {
    vec![
        dialogue!(telling::table, ladders(3, STAY, D6)),
        dialogue!(telling::json, ladders(2, BOUNCE, TWO)),
        dialogue!(asking::computer, ladders(2, WIN, D6)),
        dialogue!(asking::menu, ladders(1, STAY, D6)),
        dialogue!(asking::countdown, ladders(2, STAY, D6)),
        dialogue!(telling::emoji, ladders(2, BOUNCE, D6)),
        dialogue!(asking::chinese, ladders(2, STAY, D6)),
        dialogue!(telling::spelt, ladders(2, WIN, D6)),
        dialogue!(asking::square_first, ladders(2, STAY, D6)),
        dialogue!(telling::whole_round, ladders(2, WIN, D6)),
        dialogue!(telling::leaderboard, ladders(3, BOUNCE, D6)),
        dialogue!(asking::lots, ladders(3, STAY, D6)),
        dialogue!(asking::roster, ladders(2, STAY, D6)),
        dialogue!(
            telling::sixes,
            ladders(2, "overshoot = 'stay'\noccupied = 'bump'", "move = 'd6'\nagain = 'move == 6'")
        ),
        dialogue!(telling::flavour, ladders(2, STAY, D6)),
        dialogue!(telling::quiet_refusal, ladders(2, STAY, D6)),
        dialogue!(asking::own_dice, ladders(2, BOUNCE, TWO)),
        dialogue!(asking::commands, ladders(2, BOUNCE, TWO)),
        dialogue!(telling::scoreboard, ladders(2, WIN, D6)),
        dialogue!(asking::hidden_win, ladders(1, WIN, D6)),
        dialogue!(asking::endless, ladders(2, WIN, D6)),
        dialogue!(asking::drawn, ladders(2, BOUNCE, D6)),
        dialogue!(telling::numbers_only, ladders(1, BOUNCE, D6)),
        dialogue!(asking::own_single_dice, ladders(2, BOUNCE, TWO)),
        dialogue!(asking::own_throw, ladders(3, STAY, D6)),
        dialogue!(asking::rounds, ladders(2, STAY, D6)),
        dialogue!(asking::pips, ladders(2, STAY, D6)),
        dialogue!(telling::headings, EITHER_WAY),
        dialogue!(asking::main_menu, ladders(2, BOUNCE, D6)),
        dialogue!(asking::help_first, ladders(2, BOUNCE, TWO)),
        dialogue!(asking::french_hundred, "hundred"),
        dialogue!(asking::guest_list, ladders(2, STAY, D6)),
        dialogue!(asking::space_bar, ladders(2, BOUNCE, D6)),
        dialogue!(asking::own_total, ladders(2, BOUNCE, TWO)),
        dialogue!(asking::initials, ladders(2, STAY, D6)),
        dialogue!(asking::board_size, ladders(2, STAY, D6)),
        dialogue!(telling::rows_of_scores, ladders(2, WIN, D6)),
        dialogue!(telling::directions, EITHER_WAY),
        dialogue!(telling::round_up, ladders(3, WIN, D6)),
        dialogue!(misleading::trail, ladders(2, WIN, D6)),
        dialogue!(misleading::walking, ladders(2, STAY, D6)),
        dialogue!(misleading::board_only, ladders(2, STAY, D6)),
        dialogue!(misleading::waypoints, ladders(1, STAY, D6)),
        dialogue!(misleading::commentary, ladders(2, BOUNCE, D6)),
        dialogue!(misleading::resting, EITHER_WAY),
        dialogue!(misleading::totals, ladders(2, BOUNCE, D6)),
        dialogue!(misleading::logged, ladders(2, BOUNCE, TWO)),
        dialogue!(misleading::hidden_doubles, ladders(2, BOUNCE, "move = '2d6'\nagain = 'doubles'")),
        dialogue!(asking::own_names, ladders(2, STAY, D6)),
        dialogue!(misleading::jumps_instead, ladders(1, STAY, D6)),
        dialogue!(misleading::on_and_on, ladders(2, WIN, D6)),
    ]
}

//! Programs whose lines cannot be taken one by one at their word.

use super::NAMES;
use crate::fake::Console;
use crate::student::{Student, Turn};

/// Each player's squares so far are listed after every move.
pub fn trail(console: Console, mut game: Student) -> Option<()> {
    let mut trails = [vec![0], vec![0]];
    while game.plays() {
        let Turn { seat, throw, to, .. } = game.roll();
        trails[seat].push(to);
        console.say(format!("{} casts {throw}, having been on {:?}", NAMES[seat], trails[seat]));
    }
    console.say("The trail ends");
    Some(())
}

/// Each square that the token walks over has a line.
pub fn walking(console: Console, mut game: Student) -> Option<()> {
    while game.plays() {
        let turn = game.roll();
        console.say(format!("{} gets {}", NAMES[turn.seat], turn.throw));
        (turn.from + 1..=turn.landed).for_each(|square| console.say(format!("over {square}")));
        turn.jumps.iter().for_each(|(_, to)| console.say(format!("and whisked to {to}")));
    }
    console.say("Settled");
    Some(())
}

/// The squares are only drawn.
pub fn board_only(console: Console, mut game: Student) -> Option<()> {
    while game.plays() {
        console.say(format!("The spinner stops at {}", game.roll().throw));
        for row in (0..4).rev() {
            let cell = |square| match game.squares.iter().position(|&own| own == square) {
                Some(seat) => format!("T{}", seat + 1),
                None => format!("{square:2}"),
            };
            console.say((1..=10).map(|column| cell(10 * row + column)).collect::<Vec<_>>().join(" | "));
        }
    }
    console.say("All done");
    Some(())
}

/// No throw is printed, and one wording serves for every square that the token touches.
pub fn waypoints(console: Console, mut game: Student) -> Option<()> {
    while game.plays() {
        let turn = game.roll();
        let mut squares = vec![turn.from + turn.throw, turn.landed, turn.to];
        squares.dedup();
        squares.iter().for_each(|square| console.say(format!("Peg in {square}")));
    }
    console.say("Pegged out");
    Some(())
}

/// The same, with the throw and the square before it.
pub fn commentary(console: Console, mut game: Student) -> Option<()> {
    while game.plays() {
        let (name, turn) = (NAMES[game.seat], game.roll());
        console.say(format!("{name} has {}\n{name} draws {}", turn.from, turn.throw));
        let mut squares = vec![turn.from + turn.throw, turn.landed, turn.to];
        squares.dedup();
        squares.iter().for_each(|square| console.say(format!("{name} has {square}")));
    }
    console.say("Enough");
    Some(())
}

/// Nothing is said of the square when the token rests.
pub fn resting(console: Console, mut game: Student) -> Option<()> {
    while game.plays() {
        let turn = game.roll();
        let die = if turn.throw == 0 { game.random.die(6) } else { turn.throw.unsigned_abs() };
        console.say(format!("Strength {die}"));
        console.say(if turn.throw == 0 { "Calm".to_owned() } else { format!("Blown to {}", turn.to) });
    }
    console.say("Ashore");
    Some(())
}

/// The sum of a player's throws is their square too, until their first jump.
pub fn totals(console: Console, mut game: Student) -> Option<()> {
    let mut sums = [0; 2];
    while game.plays() {
        let Turn { seat, throw, from, to, .. } = game.roll();
        sums[seat] += throw;
        console.say(format!("{}: place {to}, was {from}, pips so far {}, this time {throw}", NAMES[seat], sums[seat]));
    }
    console.say("Counted");
    Some(())
}

/// A clock and a count of turns stand beside dice that are worded apart for each player.
pub fn logged(console: Console, mut game: Student) -> Option<()> {
    while game.plays() {
        let Turn { seat, dice, from, to, .. } = game.roll();
        let (minute, second) = (game.turns / 60, game.turns % 60);
        console.say(format!("[09:{minute:02}:{second:02}] {}: {from}-({}+{})-{to}", NAMES[seat], dice[0], dice[1]));
    }
    console.say("Log closed");
    Some(())
}

/// Doubles give another move, and only their total is printed.
pub fn hidden_doubles(console: Console, mut game: Student) -> Option<()> {
    while game.plays() {
        let turn = game.roll();
        console.say(format!("Side {} scores {}\n{:?}", turn.seat + 1, turn.throw, game.squares));
    }
    console.say("Full time");
    Some(())
}

/// No throw is printed, a jump is told in place of its move, and a throw past the goal in no numbers at all.
pub fn jumps_instead(console: Console, mut game: Student) -> Option<()> {
    console.say("Ladders: 7 to 19, 12 to 24, 24 to 33");
    while game.plays() {
        let turn = game.roll();
        console.say(match turn.to - turn.from {
            0 => "Too far".to_owned(),
            distance if distance == turn.throw => format!("You walk to {}", turn.to),
            ..0 => format!("A snake drags you to {}", turn.to),
            _ => format!("You climb from {} to {}", turn.from + turn.throw, turn.to),
        });
    }
    console.say("Home at last");
    Some(())
}

/// No throw is printed, and the old square follows the same word as the new one.
pub fn on_and_on(console: Console, mut game: Student) -> Option<()> {
    while game.plays() {
        console.ask(format!("{} waits on {}. Ready? ", super::NAMES[game.seat], game.square()));
        console.say(format!("Stopped on {}", game.roll().to));
    }
    console.say("That is the end");
    Some(())
}

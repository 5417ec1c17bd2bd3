//! Programs that play by themselves.

use super::NAMES;
use crate::fake::Console;
use crate::student::{Student, Turn};

pub fn table(console: Console, mut game: Student) -> Option<()> {
    console.say("Turn | Who | Die | From | To\n-----+-----+-----+------+---");
    while game.plays() {
        let Turn { seat, throw, from, to, .. } = game.roll();
        console.say(format!("{:4} | {} | {throw} | {from:4} | {to:2}", game.turns, NAMES[seat]));
    }
    console.say(format!("{} is the champion after {} turns", NAMES[game.winner?], game.turns));
    Some(())
}

pub fn json(console: Console, mut game: Student) -> Option<()> {
    while game.plays() {
        let Turn { seat, dice, to, .. } = game.roll();
        let won = game.winner.is_some();
        console
            .say(format!(r#"{{"n": {}, "player": {seat}, "dice": {dice:?}, "pos": {to}, "won": {won}}}"#, game.turns));
    }
    Some(())
}

pub fn emoji(console: Console, mut game: Student) -> Option<()> {
    while game.plays() {
        let turn = game.roll();
        let (token, face) = (["🐸", "🦊"][turn.seat], ['⚀', '⚁', '⚂', '⚃', '⚄', '⚅'].get(turn.throw as usize - 1)?);
        let jump = turn.jumps.first().map_or("", |(from, to)| if to > from { "🪜" } else { "🐍" });
        console.say(format!("\x1b[3{}m{token}\x1b[0m {face} ➜ {} {jump}", turn.seat + 1, turn.to));
        console.say(format!("{}{token}{}", "🟩".repeat(turn.to as usize / 4), "⬜".repeat(10 - turn.to as usize / 4)));
    }
    console.say("🏆");
    Some(())
}

pub fn spelt(console: Console, mut game: Student) -> Option<()> {
    while game.plays() {
        let turn = game.roll();
        let word = ["cero", "uno", "dos", "tres", "cuatro", "cinco", "seis"][turn.throw as usize];
        console.say(format!("{} saca un {word} y queda en la casilla {}", NAMES[turn.seat], turn.to));
    }
    console.say(format!("¡Gana {}!", NAMES[game.winner?]));
    Some(())
}

pub fn whole_round(console: Console, mut game: Student) -> Option<()> {
    for round in 1.. {
        let mut line = format!("Round {round}:");
        for name in ["Ann", "Bob"] {
            if game.plays() && ["Ann", "Bob"][game.seat] == name {
                let turn = game.roll();
                line += &format!(" {name} {}->{};", turn.throw, turn.to);
            }
        }
        console.say(line);
        if !game.plays() {
            break;
        }
    }
    Some(())
}

pub fn leaderboard(console: Console, mut game: Student) -> Option<()> {
    while game.plays() {
        let turn = game.roll();
        console.say(format!("--- Turn {} ---\nPlayer {} rolled {}", game.turns, turn.seat + 1, turn.throw));
        let mut seats: Vec<usize> = (0..game.squares.len()).collect();
        seats.sort_by_key(|&seat| -game.squares[seat]);
        seats.into_iter().for_each(|seat| console.say(format!("  Player {}: {}", seat + 1, game.squares[seat])));
    }
    console.say(format!("Player {} wins", game.winner? + 1));
    Some(())
}

pub fn sixes(console: Console, mut game: Student) -> Option<()> {
    while game.plays() {
        let turn = game.roll();
        console.say(format!("P{} rolled a {} and is on {}", turn.seat + 1, turn.throw, turn.to));
        turn.bumped.inspect(|rival| console.say(format!("P{} is knocked back to 0", rival + 1)));
        if turn.again {
            console.say("You rolled a 6, so go again");
        }
    }
    console.say("That is the game");
    Some(())
}

pub fn flavour(console: Console, mut game: Student) -> Option<()> {
    while game.plays() {
        let (turn, verb) = (game.roll(), ["hurls", "tosses", "gently drops"][game.random.die(3) as usize - 1]);
        let name = NAMES[turn.seat];
        console.say(match turn.jumps[..] {
            _ if turn.is_refused => {
                format!("A {} is too much for {name}, who needs {}", turn.throw, game.goal() - turn.from)
            }
            [(foot, _), ..] => format!("Surprise! With {} {name} hits {foot} and ends up at {}", turn.throw, turn.to),
            [] if game.winner.is_some() => format!("{name} finishes by means of {}", turn.throw),
            [] => format!("{name} {verb} {} and walks to {}", turn.throw, turn.to),
        });
        console.say(format!("Mood: {}%", game.random.die(100)));
    }
    Some(())
}

pub fn quiet_refusal(console: Console, mut game: Student) -> Option<()> {
    while game.plays() {
        let turn = game.roll();
        if !turn.is_refused {
            console.say(format!("dice {}\nsquare {}", turn.throw, turn.to));
        }
    }
    console.say("done");
    Some(())
}

pub fn scoreboard(console: Console, mut game: Student) -> Option<()> {
    while game.plays() {
        game.roll();
        console.say(format!("Hare {:3}   Tortoise {:3}", game.squares[0], game.squares[1]));
    }
    console.say("The race is run");
    Some(())
}

pub fn numbers_only(console: Console, mut game: Student) -> Option<()> {
    while game.plays() {
        let turn = game.roll();
        console.say(format!("{} {} {}", game.turns, turn.throw, turn.to));
    }
    Some(())
}

/// A die is shown even when the token rests.
pub fn headings(console: Console, mut game: Student) -> Option<()> {
    while game.plays() {
        let turn = game.roll();
        let die = if turn.throw == 0 { game.random.die(6) } else { turn.throw.unsigned_abs() };
        let heading = ["back", "rest", "ahead"][(turn.throw.signum() + 1) as usize];
        console.say(format!("Die : {die}\nWay : {heading}\nPlace after go {} : {}", game.turns, turn.to));
    }
    console.say(format!("Goes in all: {}", game.turns));
    Some(())
}

/// Every second showing of a score would fit a player of its own.
pub fn rows_of_scores(console: Console, mut game: Student) -> Option<()> {
    while game.plays() {
        game.roll();
        console.say(format!("Home score: {}\nAway score: {}", game.squares[0], game.squares[1]));
    }
    console.say("Final whistle");
    Some(())
}

/// The word for the direction stands before both squares.
pub fn directions(console: Console, mut game: Student) -> Option<()> {
    while game.plays() {
        let Turn { throw, from, to, .. } = game.roll();
        let die = if throw == 0 { game.random.die(6) } else { throw.unsigned_abs() };
        console.say(format!("With {die} {} {from} ~ {to}", ["down", "level", "up"][(throw.signum() + 1) as usize]));
    }
    console.say("Summit");
    Some(())
}

/// All the throws of a round come on one line, and all the squares on the next.
pub fn round_up(console: Console, mut game: Student) -> Option<()> {
    while game.plays() {
        let throws: Vec<i64> = (0..3).map_while(|_| game.plays().then(|| game.roll().throw)).collect();
        console.say(format!("Cups: {throws:?}\nPlaces: {:?}", game.squares));
    }
    console.say("Last round");
    Some(())
}

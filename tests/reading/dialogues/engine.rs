//! Programs in the games' own wording, or that leave their turns to the library.

use dicerace::{AtRandom, Race, Roll, Setup, Status};
use dicerace_grade::command::in_memory;

use crate::fake::Console;
use crate::student::Student;

/// Hundred as its assignment words it.
pub async fn hundred(console: Console, mut game: Student) -> Option<()> {
    while game.plays() {
        console.say(format!("You are now at position {}", game.square()));
        match console.ask("What do you want to do?\n0 to exit\n1 to move 1 space,\n2 to roll\n").await.as_str() {
            "0" => break,
            "1" => drop(game.act(game.game.action_named("step")?)),
            _ => {
                let turn = game.roll();
                console.say(format!("You rolled {} and moved {} spaces", turn.throw, turn.to - turn.from));
            }
        }
    }
    console.say(if game.plays() { "Bye" } else { "You won\nBye" });
    Some(())
}

/// Any game of one action, by the library's own turns: in the neutral wording, or else in words of its own.
pub async fn by_the_engine(console: Console, mut game: Student, is_neutral: bool) -> Option<()> {
    let mut race = Race::new(game.game.clone(), &Setup::new().seed(game.random.die(1 << 40))).ok()?;
    while !race.status().is_over() {
        let (seat, square) = (race.mover().number(), race.square(race.mover()));
        let event = race.make_move(&mut AtRandom).ok()?;
        let Some((moved, roll)) = event.moved().zip(event.roll()) else { continue };
        let (throw, landed) = (moved.throw().total(), moved.landed());
        let dice: Vec<String> = roll.dice().iter().map(i64::to_string).collect();
        let dice = if dice.len() > 1 { format!("{} = {throw}", dice.join(" + ")) } else { throw.to_string() };
        console.say(match is_neutral {
            true => format!("It is Player {seat}'s turn, on square {square}.\nPlayer {seat} throws {dice} and moves from {square} to {landed}."),
            false => format!("Speler {seat} gooit {dice} en staat op {}", event.to()),
        });
    }
    if let Status::Won(seat) = race.status() {
        console.say(format!("Player {} wins!", seat.number()));
    }
    Some(())
}

/// Any game as `play` tells it. One with a single action plays by itself unless it `asks`.
pub async fn in_its_wording(console: Console, mut game: Student, asks: bool) -> Option<()> {
    let mut race = Race::new(game.game.clone(), &Setup::new().seed(game.random.die(1 << 40))).ok()?;
    let asks = asks || game.game.actions().len() > 1;
    // Tokens can block each other for good.
    while !race.status().is_over() && race.turns() < 20_000 {
        let moves = race.must_miss().is_none();
        in_memory::announce(&race, asks).iter().filter(|_| moves).for_each(|line| console.say(line));
        let event = if moves && asks {
            let action = match console.ask("").await.parse().unwrap_or(1) {
                0 => return Some(()),
                number => game.game.action_ids().nth(number - 1)?,
            };
            race.play(action, Roll::random(&game.game, action, &mut game.random))
        } else {
            race.make_move(&mut AtRandom)
        };
        in_memory::narrate(&race, &event.ok()?).iter().for_each(|line| console.say(line));
    }
    in_memory::announce(&race, asks).iter().for_each(|line| console.say(line));
    Some(())
}

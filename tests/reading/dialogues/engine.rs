//! Programs in the games' own wording, or that leave their turns to the library.

use dicerace::{Choice, Event, Race, Setup, Status};
use dicerace_core::play::{Given, Needs};
use dicerace_grade::command::in_memory;

use crate::fake::Console;
use crate::student::Student;

/// Hundred as its assignment words it.
pub fn hundred(console: Console, mut game: Student) -> Option<()> {
    while game.plays() {
        console.say(format!("You are now at position {}", game.square()));
        match console.ask("What do you want to do?\n0 to exit\n1 to move 1 space,\n2 to roll\n").as_str() {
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

/// Plays one move or missed turn. `choose` gives the action, or `None` to quit. Questions are asked as `y/n`.
fn take_turn(
    console: &Console,
    race: &mut Race,
    student: &mut Student,
    choose: &dyn Fn(&Race) -> Option<Choice>,
) -> Option<Event> {
    loop {
        let game = race.game().clone();
        let mut thrown = |dice| {
            let faces: Vec<String> = student.random.faces(&dice).iter().map(i64::to_string).collect();
            Given::Roll(race.read_roll(&faces.join("+")).unwrap())
        };
        let given = match race.needs() {
            Needs::Action => Given::Choice(choose(race)?),
            Needs::Answer(_) => Given::Choice(Choice::Answer(console.ask("Wil je dat? (y/n) ") == "y")),
            Needs::Throw(action) => thrown(game.action(action).dice.clone()),
            Needs::RuleThrow(need) => thrown(need.dice(&game)?),
            _ => Given::Pass,
        };
        if let Some(event) = race.apply(given).unwrap() {
            return Some(event);
        }
    }
}

/// Any game, by the library's own turns: in the neutral wording, or else in words of its own.
pub fn by_the_engine(console: Console, mut game: Student, is_neutral: bool) -> Option<()> {
    let mut race = Race::new(game.game.clone(), &Setup::new()).ok()?;
    let choose = |race: &Race| loop {
        let offered: Vec<_> = race.offered().collect();
        let name = |action| race.game().action(action).name();
        if let [only] = offered[..] {
            break Some(Choice::Action(only));
        }
        let menu: Vec<String> =
            offered.iter().map(|&action| format!("({}){}", &name(action)[..1], &name(action)[1..])).collect();
        let key = console.ask(format!("Kies {}: ", menu.join(" of ")));
        if let Some(&action) = offered.iter().find(|&&action| key == name(action)[..1]) {
            break Some(Choice::Action(action));
        }
    };
    while !race.status().is_over() {
        let (seat, square) = (race.mover().number(), race.square(race.mover()));
        let event = take_turn(&console, &mut race, &mut game, &choose)?;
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
pub fn in_its_wording(console: Console, mut game: Student, asks: bool) -> Option<()> {
    let mut race = Race::new(game.game.clone(), &Setup::new()).ok()?;
    let asks = asks || game.game.has_choices();
    let choose = |race: &Race| {
        in_memory::announce(race, asks).iter().for_each(|line| console.say(line));
        let number: usize = if asks { console.ask("").parse().unwrap_or(1) } else { 1 };
        let chosen = race.game().action_ids().nth(number.checked_sub(1)?);
        race.offered().find(|&action| Some(action) == chosen).or(race.offered().next()).map(Choice::Action)
    };
    while !race.status().is_over() {
        let Some(event) = take_turn(&console, &mut race, &mut game, &choose) else { return Some(()) };
        in_memory::narrate(&race, &event).iter().for_each(|line| console.say(line));
    }
    in_memory::announce(&race, asks).iter().for_each(|line| console.say(line));
    Some(())
}

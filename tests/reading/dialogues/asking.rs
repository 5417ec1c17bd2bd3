//! Programs that wait for their user.

use super::NAMES;
use crate::fake::Console;
use crate::student::{Student, Turn};

pub fn computer(console: Console, mut game: Student) -> Option<()> {
    while game.plays() {
        if game.seat == 0 && console.ask("Press 'r' to play on, anything else leaves: ") != "r" {
            console.say("Coward.");
            return Some(());
        }
        let turn = game.roll();
        console.say(match turn.seat {
            0 => format!("You got {}, which puts you on {}.", turn.throw, turn.to),
            _ => format!("My turn. The cube shows {}\nI stand at field {} of 40", turn.throw, turn.to),
        });
    }
    console.say(if game.winner? == 0 { "You beat me." } else { "Victory is mine." });
    Some(())
}

pub fn menu(console: Console, mut game: Student) -> Option<()> {
    while console.ask("1) Rules\n2) Leave\n3) Start\nChoice: ").parse::<u8>().ok().filter(|&choice| choice != 2)? != 3 {
        console.say("Reach 40 exactly.");
    }
    while game.plays() {
        match console.ask("1) Where am I?\n2) Throw\n3) Give up\nChoice: ").parse::<u8>().ok()? {
            1 => console.say(format!("On {}", game.square())),
            2 => {
                let turn = game.roll();
                console.say(format!("Mara throws {}\nMara: {} -> {}", turn.throw, turn.from, turn.to));
            }
            3 => return Some(()),
            _ => console.say("No such choice"),
        }
    }
    console.say("Home at last");
    Some(())
}

pub fn countdown(console: Console, mut game: Student) -> Option<()> {
    while game.plays() {
        console.ask(format!("[{}] ", NAMES[game.seat]));
        let turn = game.roll();
        console.say(format!("{} {}", turn.throw, if turn.throw == 1 { "pip" } else { "pips" }));
        console.say(format!("{} to go", game.goal() - turn.to));
    }
    console.say("Finished!");
    Some(())
}

pub fn chinese(console: Console, mut game: Student) -> Option<()> {
    while game.plays() {
        console.ask(format!("玩家{}，请按回车键：", game.seat + 1));
        let turn = game.roll();
        console.say(format!("掷出了{}点，走到第{}格。", turn.throw, turn.landed));
        turn.jumps.iter().for_each(|(_, to)| console.say(format!("跳到第{to}格！")));
    }
    console.say(format!("玩家{}获胜", game.winner? + 1));
    Some(())
}

pub fn square_first(console: Console, mut game: Student) -> Option<()> {
    while game.plays() {
        while console.ask("Type ROLL: ") != "ROLL" {}
        let turn = game.roll();
        console.say(format!("{} is now on {} thanks to a {}", NAMES[turn.seat], turn.to, turn.throw));
    }
    console.say("Game over");
    Some(())
}

/// The players draw lots for the first turn.
pub fn lots(console: Console, mut game: Student) -> Option<()> {
    let first = game.random.die(3) as usize;
    (0..3).for_each(|seat| console.say(format!("{} draws straw {}", NAMES[seat], game.random.die(6))));
    while game.plays() {
        let name = NAMES[(game.seat + first) % 3];
        console.ask(format!("{name} is at {}. Enter to go", game.square()));
        let turn = game.roll();
        console.say(format!("Dice:-{}", turn.throw));
        turn.jumps.iter().for_each(|(from, to)| console.say(format!("Whoosh, {from} leads to {to}")));
    }
    console.say("We have a winner");
    Some(())
}

/// Players of one name are one player, and any answer but `y` costs the turn.
pub fn roster(console: Console, mut game: Student) -> Option<()> {
    let (count, mut names) = (console.ask("How many players? ").parse::<usize>().ok()?, Vec::new());
    for number in 1..=count {
        let name = console.ask(format!("Name of player {number}: "));
        names.extend((!names.contains(&name)).then_some(name));
    }
    game.begin(names.len());
    while game.plays() {
        if console.ask(format!("{}, will you throw? (y/n) ", names[game.seat])) == "y" {
            let turn = game.roll();
            console.say(format!("Old position: {}\nDie: {}\nNew position: {}", turn.from, turn.throw, turn.to));
        } else {
            game.seat = (game.seat + 1) % names.len();
        }
    }
    console.say(format!("Congratulations, {}", names[game.winner?]));
    console.ask("Press Enter to close the window");
    Some(())
}

pub fn own_dice(console: Console, mut game: Student) -> Option<()> {
    while game.plays() {
        let typed = console.ask(format!("{}, both dice please: ", NAMES[game.seat]));
        let dice: Vec<i64> =
            typed.split(' ').filter_map(|die| die.parse().ok().filter(|die| (1..=6).contains(die))).collect();
        match dice[..] {
            [one, other] => console.say(format!("That takes you to {}", game.move_by(one + other).to)),
            _ => console.say("Two numbers from 1 to 6."),
        }
    }
    console.say("Well played");
    Some(())
}

pub fn commands(console: Console, mut game: Student) -> Option<()> {
    console.say("new player <name> | go <name> | exit");
    let mut names: Vec<String> = Vec::new();
    while game.plays() {
        let line = console.ask("$ ");
        match line.rsplit_once(' ') {
            Some(("new player", name)) if names.len() < 2 && !names.iter().any(|own| own == name) => {
                names.push(name.to_owned());
                console.say(format!("players: {}", names.join(", ")));
            }
            Some(("go", name)) if names.len() == 2 && names[game.seat] == name => {
                let Turn { dice, from, to, .. } = game.roll();
                console.say(format!("{name} rolls {}, {}. {name} moves from {from} to {to}", dice[0], dice[1]));
            }
            _ if line == "exit" => return Some(()),
            _ => console.say(format!("cannot do '{line}'")),
        }
    }
    console.say(format!("{} Wins!!", names[game.winner?]));
    Some(())
}

/// Neither the throw nor the winning move is printed.
pub fn hidden_win(console: Console, mut game: Student) -> Option<()> {
    while game.plays() {
        console.ask(format!("You are on rung {}. Climb? ", game.square()));
        game.roll();
    }
    console.say("Top!");
    Some(())
}

pub fn endless(console: Console, mut game: Student) -> Option<()> {
    loop {
        console.say("First to 40 wins. A: 0, B: 0");
        while game.plays() {
            console.ask("");
            let turn = game.roll();
            console.say(format!(
                "{} +{}\nA: {}, B: {}",
                ["A", "B"][turn.seat],
                turn.throw,
                game.squares[0],
                game.squares[1]
            ));
        }
        console.say(format!("{} takes the cup", ["A", "B"][game.winner?]));
        game.begin(2);
    }
}

pub fn drawn(console: Console, mut game: Student) -> Option<()> {
    while game.plays() {
        console.ask("Weiter mit [w]: ").eq("w").then_some(())?;
        let turn = game.roll();
        console.say("\x1b[2J\x1b[H");
        for row in (0..4).rev() {
            let cell = |square| {
                game.squares
                    .iter()
                    .position(|&own| own == square)
                    .map_or(format!("{square:3}"), |seat| format!(" S{}", seat + 1))
            };
            console.say((1..=10).map(|column| cell(10 * row + column)).collect::<Vec<_>>().join("│"));
        }
        console.say(format!("Spieler {}: Würfel {}, Feld {}", turn.seat + 1, turn.throw, turn.to));
    }
    console.say("Gewonnen");
    Some(())
}

fn die(console: &Console, prompt: &str) -> i64 {
    loop {
        match console.ask(prompt).parse() {
            Ok(face @ 1..=6) => return face,
            _ => console.say("That is not on a die."),
        }
    }
}

pub fn own_single_dice(console: Console, mut game: Student) -> Option<()> {
    while game.plays() {
        console.say(format!("{} to throw", NAMES[game.seat]));
        let turn = game.move_by(die(&console, "red die: ") + die(&console, "white die: "));
        console.say(format!("{}: {} -> {}", NAMES[turn.seat], turn.from, turn.to));
    }
    console.say("Taken");
    Some(())
}

pub fn own_throw(console: Console, mut game: Student) -> Option<()> {
    while game.plays() {
        let throw = die(&console, &format!("P{}, what did you throw? ", game.seat + 1));
        game.move_by(throw);
        let stands = |(seat, square)| format!("P{}: {square}", seat + 1);
        console.say(game.squares.iter().enumerate().map(stands).collect::<Vec<_>>().join(" | "));
    }
    console.say("Game over");
    Some(())
}

/// Each player's lines could be read alone, as a game for one.
pub fn rounds(console: Console, mut game: Student) -> Option<()> {
    while game.plays() {
        console.ask(format!("Round {}. Enter plays it: ", game.turns / 2 + 1));
        for _ in 0..2 {
            if game.plays() {
                let turn = game.roll();
                console.say(format!("{} rolls {}", NAMES[turn.seat], turn.throw));
                console.say(if turn.to == game.goal() { "Home!" } else { "" });
            }
        }
        console.say(format!("Positions: {:?}", game.squares));
    }
    Some(())
}

pub fn pips(console: Console, mut game: Student) -> Option<()> {
    while game.plays() {
        console.ask(format!("Player {}: press ENTER", game.seat + 1));
        let turn = game.roll();
        console.say(format!("[{:6}]\nPlayer {} is on {}", "o".repeat(turn.throw as usize), turn.seat + 1, turn.to));
    }
    console.say("That settles it");
    Some(())
}

pub fn main_menu(console: Console, mut game: Student) -> Option<()> {
    loop {
        match console.ask("MENU\n[1] New game\n[2] How to play\n[0] Leave\nSelect: ").as_str() {
            "0" => return Some(()),
            "1" => {
                let names = [console.ask("First name: "), console.ask("Second name: ")];
                if names[0] == names[1] {
                    console.say("The names must differ");
                    continue;
                }
                game.begin(2);
                while game.plays() {
                    while console.ask(format!("{}, enter R to roll: ", names[game.seat])) != "R" {}
                    let (turn, squares) = (game.roll(), &game.squares);
                    console.say(format!("{} rolled {}", names[turn.seat], turn.throw));
                    (0..2).for_each(|seat| console.say(format!("{} is at {}", names[seat], squares[seat])));
                }
                console.say("Congratulations");
            }
            "2" => drop(console.ask("Get to 40.\nEnter to return")),
            _ => console.say("?"),
        }
    }
}

pub fn help_first(console: Console, mut game: Student) -> Option<()> {
    console.say("Type /help for the commands.");
    let (mut names, mut has_begun) = (Vec::new(), false);
    while game.plays() {
        match console.ask("$ ").split_whitespace().collect::<Vec<_>>()[..] {
            ["/help"] => console.say("/seat NAME - add a player\n/begin - start\n/throw - move\n/leave - stop"),
            ["/seat", name] if names.len() < 2 && !names.iter().any(|own| own == name) => {
                names.push(name.to_owned());
                console.say(format!("seated {name}"));
            }
            ["/begin"] if names.len() == 2 && !has_begun => {
                has_begun = true;
                console.say("begun");
            }
            ["/throw"] if has_begun => {
                let Turn { seat, dice, from, to, .. } = game.roll();
                console.say(format!("{} [{}][{}] {from}>{to}", names[seat], dice[0], dice[1]));
            }
            ["/leave"] => return Some(()),
            _ => console.say("not now; try /help"),
        }
    }
    console.say("finished");
    Some(())
}

pub fn french_hundred(console: Console, mut game: Student) -> Option<()> {
    while game.plays() {
        console.say(format!("Case {}", game.square()));
        match console.ask("(q)uitter, un (p)as ou les (d)és ? ").as_str() {
            "q" => return Some(()),
            "p" => drop(game.act(game.game.action_named("step")?)),
            "d" => console.say(format!("Les dés font {}", game.roll().throw)),
            _ => console.say("Pardon ?"),
        }
    }
    console.say("Gagné");
    Some(())
}

/// Any line but the one that ends the list is another player's name.
pub fn guest_list(console: Console, mut game: Student) -> Option<()> {
    let mut names = Vec::new();
    loop {
        match console.ask("Who else plays (if nobody, say ready)? ") {
            line if line == "ready" && names.len() > 1 => break,
            line if line == "ready" || line.is_empty() => {}
            line => names.push(line),
        }
    }
    game.begin(names.len());
    while game.plays() {
        console.ask(format!("{} holds the cup", names[game.seat]));
        let turn = game.roll();
        console.say(format!("{} pips, so on to {}", turn.throw, turn.to));
    }
    console.say("Party over");
    Some(())
}

/// All the names go on one line, and only the space bar throws.
pub fn space_bar(console: Console, mut game: Student) -> Option<()> {
    while console.ask("Both names, with a comma between: ").split(',').count() != 2 {}
    while game.plays() {
        while console.ask("Tap the long key") != " " {}
        let turn = game.roll();
        console.say(format!("Seat {} gets {} and has {}", turn.seat + 1, turn.throw, turn.to));
    }
    console.say("Tapped out");
    Some(())
}

/// It offers to quit in the game's own words, and has no other line of theirs.
pub fn own_total(console: Console, mut game: Student) -> Option<()> {
    console.say("Give what both dice make, or 0 to quit");
    while game.plays() {
        let Ok(total @ 2..=12) = console.ask(format!("{}: ", NAMES[game.seat])).parse() else { return Some(()) };
        console.say(format!("Now at {}", game.move_by(total).to));
    }
    console.say("Made it");
    Some(())
}

/// An empty name is accepted, and crashes it only after another prompt.
pub fn initials(console: Console, mut game: Student) -> Option<()> {
    let names = [console.ask("Who is first? "), console.ask("And who next? ")];
    console.ask("Ready when you are");
    while game.plays() {
        console.ask(format!("{}. to throw", names[game.seat].chars().next()?));
        let turn = game.roll();
        console.say(format!("Up {} to {}", turn.throw, turn.to));
    }
    console.say("Signed off");
    Some(())
}

/// It takes any size, and plays the rules' game only on the one that it suggests.
pub fn board_size(console: Console, mut game: Student) -> Option<()> {
    if console.ask("Length of the track, say 40: ").parse::<i64>().ok()? != game.goal() {
        console.say("Won already");
        return Some(());
    }
    while game.plays() {
        let turn = game.roll();
        console.say(format!("{} adds {} for {}", NAMES[turn.seat], turn.throw, turn.to));
    }
    console.say("End of the track");
    Some(())
}

/// The players' names are the program's own, and a command must give the right one.
pub fn own_names(console: Console, mut game: Student) -> Option<()> {
    console.say("To move, enter: advance <who>");
    while game.plays() {
        let name = super::NAMES[game.seat];
        if console.ask(format!("{name} is up next\n? ")) != format!("advance {name}") {
            console.say("No.");
            continue;
        }
        let Turn { throw, to, .. } = game.roll();
        console.say(format!("{name} gets {throw} and stands on {to}"));
    }
    console.say(format!("{} wins!", super::NAMES[game.winner?]));
    Some(())
}

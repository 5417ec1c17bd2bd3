//! What a handout says of an assignment's parts.

use dicerace_core::rules::Game;
use dicerace_core::rules::text::{capitalised, list, stretches};

use super::markup::{code_block, escaped};
use crate::Language;
use crate::assignment::{Assignment, PartKind, PartSpec, die_of, totals};

/// What a part must do, in a sentence or two.
pub(crate) fn part_requirement(game: &Game, assignment: &Assignment, part: &PartSpec, language: Language) -> String {
    let duty = duty(game, assignment, part, language);
    if language != Language::Python || part.overloads.is_empty() {
        return duty;
    }
    format!("Called as {}: {}{}", part.title(language), duty[..1].to_lowercase(), &duty[1..])
}

fn duty(game: &Game, assignment: &Assignment, part: &PartSpec, language: Language) -> String {
    let (board, movements) = (game.board(), numbers(totals(game)));
    let (start, goal) = (board.start(), board.goal());
    match part.kind {
        PartKind::Roll => {
            let faces = die_of(game);
            let is_even = faces.iter().all(|(_, chance)| *chance == faces[0].1);
            let chances = if is_even { "each as likely as the others" } else { "each as often as the rules say" };
            format!("It throws one die and gives {}, {chances}.", numbers(faces.iter().map(|(face, _)| *face)))
        }
        PartKind::Move => format!(
            "It gives the square on which a move ends, for every position from {} to {} and every movement of {movements}.",
            board.lowest(),
            goal.number() - 1
        ),
        PartKind::Program if game.has_choices() => "It plays the game, with the lines of the sample games.".to_owned(),
        PartKind::Program => "It plays the game.".to_owned(),
        PartKind::Uses => {
            let how = if language == Language::Java { "methods" } else { "functions" };
            format!("The program gets its throws and its moves from the {how} that are asked for, and has no copy of their work.")
        }
        PartKind::Class => format!("It makes a game for that many players, with everyone on {start}, ready for its first move."),
        PartKind::Location => "It gives the square on which a player stands. Players are counted from 0.".to_owned(),
        PartKind::MoveBy => format!("It moves that player by {movements} spaces, applies the rules, and moves nobody else."),
        PartKind::MoveAtRandom => "It makes one fair throw, and moves that player by it.".to_owned(),
        PartKind::NextMove => {
            "It moves the player whose turn it is by a throw, and passes the turn on. Player 0 begins, and it works on a new game."
                .to_owned()
        }
        PartKind::WholeGame => format!(
            "It puts everyone back on {start}, plays from player 0 until somebody reaches {goal}, and returns at once, leaving \
             the players where they are. It can be called again."
        ),
        PartKind::Constants => format!(
            "Each of these is a constant of its own, under any name: {}. The game must follow when one of them is changed.",
            list(assignment.amounts.iter().map(|amount| &amount.name), "and")
        ),
    }
}

/// The sections on what to write, and on how to check it.
pub(super) fn sections(game: &Game, assignment: &Assignment) -> [Vec<String>; 2] {
    let language = assignment.language;
    let item = |part: &PartSpec| {
        let marks = if part.marks == 1.0 { "1 mark".to_owned() } else { format!("{} marks", part.marks) };
        // Names are plain words, so that they need no escapes.
        let described = capitalised(&part.described(language));
        format!("- {described} (**{marks}**). {}", escaped(&part_requirement(game, assignment, part, language)))
    };
    let to_write = vec![
        "## What to write".to_owned(),
        format!(
            "Write these in {}, with exactly these names. They are worth {} marks in all. A part that is missing or \
             misnamed loses its marks, and the others are still marked.",
            language.name(),
            assignment.total()
        ),
        assignment.parts.iter().map(item).collect::<Vec<_>>().join("\n"),
    ];
    let to_check = vec![
        "## Check your work".to_owned(),
        format!("Put the file {} in your project's folder, and run this there:", escaped(&assignment.file_name)),
        code_block(&[check_command(assignment)]),
        "It gives the marks that your teacher will see, with an example of each fault.".to_owned(),
    ];
    [to_write, to_check]
}

pub(super) fn check_command(assignment: &Assignment) -> String {
    shell_words::join(["dicerace", "grade", &assignment.file_name, "--submission", "."])
}

/// "1 to 6". The words go into source files, where a dash outside ASCII may not compile.
fn numbers(all: impl IntoIterator<Item = i64>) -> String {
    stretches(all, 8).replace('–', " to ")
}

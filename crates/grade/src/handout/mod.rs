//! The assignment for a game: its rules, worked moves and sample games, as Markdown or HTML.

mod markup;
mod parts;
mod requirement;
mod samples;
mod starter;
mod unit_tests;
mod worked;

use std::sync::Arc;

use dicerace_core::rules::text::{capitalised, counted, list, stretches};
use dicerace_core::rules::{Field, Game, Rule, Watch};
use dicerace_studio::render::words::rules_in_words;

pub use self::markup::html;
use self::markup::{bullets, code_block, escaped, table};
pub(crate) use self::parts::part_requirement;
use self::requirement::requirement;
pub(crate) use self::requirement::rule_of;
use self::samples::{SampleGame, TYPED};
pub use self::starter::starter;
use crate::assignment::{Assignment, PartKind};
use crate::{Coverage, Topic, Ungraded, worked_moves};

/// A rule with more squares or jumps than this has them listed apart from its sentence.
const MAX_IN_A_SENTENCE: usize = 5;
/// With more than this, the handout only refers to the rules file.
const MAX_TABULATED: usize = 2000;

pub fn markdown(
    game: &Arc<Game>,
    assignment: Option<&Assignment>,
    seed: u32,
    watch: &dyn Watch,
) -> Result<String, Ungraded> {
    let mut blocks = vec![format!("# {}", escaped(game.name())), escaped(game.about())];
    let players = if game.players() == 1 { "one player".to_owned() } else { counted(game.players() as u64, "player") };
    let has_program = assignment.is_none_or(|assignment| assignment.part(PartKind::Program).is_some());
    blocks
        .extend(has_program.then(|| format!("Write a program that plays this game, for {players}, in the terminal.")));
    let [to_write, to_check] = assignment.map(|assignment| parts::sections(game, assignment)).unwrap_or_default();

    blocks.extend(["## The rules".to_owned(), bullets(rules_in_words(game))]);
    blocks.extend(game.rules().iter().filter_map(squares_of));
    let constants = [("goal", game.board().goal().number())].into_iter().chain(game.constants());
    blocks.extend([
        "These numbers are worth a name in your program:".to_owned(),
        table(&["Name", "Value"], constants.map(|(name, value)| vec![name.to_owned(), value.to_string()])),
    ]);

    // Among several tokens, a square and a throw do not make an example.
    if !game.has_several_tokens() {
        blocks.extend(worked_section(&Coverage::new(game, watch)?));
    }
    blocks.extend(to_write);
    if has_program {
        blocks.extend(program_sections(game, seed, watch)?);
    }
    blocks.extend(to_check);
    blocks.retain(|block| !block.is_empty());
    Ok(blocks.join("\n\n") + "\n")
}

fn worked_section(coverage: &Coverage<'_>) -> Vec<String> {
    let (game, lowest) = (coverage.game, coverage.game.board().lowest());
    let rows = worked_moves(coverage).into_iter().map(|(topic, moved)| worked::row(game, topic, &moved));
    let mut blocks = vec!["## Worked moves".to_owned(), table(&worked::HEADINGS, rows)];
    if !game.board().states_lowest() && coverage.can_leave_board() {
        blocks.push(format!(
            "A few moves would end below {lowest}, where the rules stop them. Going below loses no marks."
        ));
    }
    blocks
}

/// How a program must behave, and its sample games.
fn program_sections(game: &Arc<Game>, seed: u32, watch: &dyn Watch) -> Result<Vec<String>, Ungraded> {
    let has_dice = game.actions().iter().any(|action| action.throws().len() > 1);
    let conduct = [
        (Topic::Distance, game.action_ids().any(|action| game.move_line(action).has(Field::Distance))),
        (Topic::Turns, game.players() > 1),
        (Topic::Range, has_dice),
        (Topic::Fairness, has_dice),
        (Topic::Quitting, true),
        (Topic::Running, true),
    ];
    let conduct = conduct.into_iter().filter(|(_, applies)| *applies).map(|(topic, _)| requirement(game, topic));
    let mut blocks = vec!["## Your program".to_owned(), bullets(conduct)];

    blocks.push("## Sample games".to_owned());
    let mark = TYPED.trim();
    blocks.push(format!("A line that begins with `{mark}` is typed by the player. The program prints the rest."));
    for (number, sample) in (1..).zip(samples::choose(game, seed, watch)?) {
        blocks.extend([format!("### Game {number}"), escaped(&introduction(&sample)), code_block(&sample.lines)]);
    }
    Ok(blocks)
}

/// Every square that a rule lists, where its sentence is its author's own or would be long.
fn squares_of(rule: &Rule) -> Option<String> {
    let listed = rule.jumps.as_ref().map(Vec::len).or(rule.on.as_ref().map(Vec::len))?;
    let name = capitalised(rule.name());
    Some(match (&rule.jumps, &rule.on) {
        _ if rule.about.is_none() && listed <= MAX_IN_A_SENTENCE => return None,
        _ if listed > MAX_TABULATED => format!("**{}**: see the rules file for its squares.", escaped(&name)),
        (Some(jumps), _) => table(
            &[&format!("{name} on"), "Leads to"],
            jumps.iter().map(|(from, to)| vec![from.to_string(), to.to_string()]),
        ),
        (None, on) => {
            let squares = stretches(on.iter().flatten().map(|square| square.number()), listed);
            format!("**{}**: on {squares}.", escaped(&name))
        }
    })
}

fn introduction(sample: &SampleGame) -> String {
    let ending = if sample.is_finished { "This game is played to its end." } else { "Here the player quits." };
    match list(&sample.throws, "and").as_str() {
        "" => ending.to_owned(),
        throws => format!("{ending} The dice give {throws}."),
    }
}

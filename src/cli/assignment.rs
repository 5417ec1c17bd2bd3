//! `assignment`.

use dicerace_grade::assignment::ready_file;
use dicerace_grade::{Language, check_one_token};
use dicerace_shell::args::GameArgs;
use dicerace_shell::failure::{Failure, Verdict};
use dicerace_shell::files::Format;
use dicerace_shell::output::{OutputArgs, write_or_print};

use super::games::escape_controls;

#[derive(Debug, clap::Args)]
pub(super) struct AssignmentArgs {
    #[command(flatten)]
    game: GameArgs,
    /// The language that the handout and the starter are for
    #[arg(long, value_name = "NAME", default_value = "java", ignore_case = true)]
    language: Language,
    #[command(flatten)]
    to: OutputArgs,
}

pub(super) fn run(args: &AssignmentArgs) -> Result<Verdict, Failure> {
    let game = args.game.load()?;
    check_one_token(&game).map_err(Failure::new)?;
    let text = escape_controls(&ready_file(&game, &args.game.game, args.language)?);
    write_or_print(args.to.file(Format::Rules, args.game.input())?, &text)
}

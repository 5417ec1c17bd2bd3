//! `assignment`.

use std::path::PathBuf;

use dicerace_grade::assignment::ready_file;
use dicerace_grade::{Language, check_one_token};
use dicerace_shell::args::GameArgs;
use dicerace_shell::failure::{Failure, Verdict};
use dicerace_shell::files::{Destination, Force, Format};
use dicerace_shell::output;

use super::games::harmless;

#[derive(Debug, clap::Args)]
pub(super) struct Args {
    #[command(flatten)]
    game: GameArgs,
    /// The language that the handout and the starter are for
    #[arg(long, value_name = "NAME", default_value = "java", ignore_case = true)]
    language: Language,
    /// Write to this file, as UTF-8 whatever the shell
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    force: Force,
}

pub(super) fn run(args: &Args) -> Result<Verdict, Failure> {
    let game = args.game.load()?;
    check_one_token(&game).map_err(Failure::new)?;
    let text = harmless(&ready_file(&game, &args.game.game, args.language)?);
    let Some(path) = &args.output else { return output::print(&text) };
    Destination::new(path, Format::Rules, args.game.input(), args.force)?.write(text)?;
    Ok(Verdict::Done)
}

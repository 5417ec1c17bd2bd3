//! `handout`.

use std::path::PathBuf;
use std::sync::Arc;

use dicerace_grade::handout;
use dicerace_shell::args::GameArgs;
use dicerace_shell::failure::{Failure, Verdict};
use dicerace_shell::files::{Destination, Force, Format};
use dicerace_shell::output;
use dicerace_shell::progress::Progress;

#[derive(Debug, clap::Args)]
pub(super) struct Args {
    #[command(flatten)]
    game: GameArgs,
    /// Write HTML instead of Markdown, as --output does for a name that ends in .html
    #[arg(long)]
    html: bool,
    /// Write the handout to this file, as UTF-8 whatever the shell
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    force: Force,
    /// Another number gives other sample games
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u32,
}

pub(super) fn run(args: &Args) -> Result<Verdict, Failure> {
    let ending = args.output.as_ref().and_then(|path| path.extension()).unwrap_or_default().to_ascii_lowercase();
    if args.html && ending == "md" {
        return Err(Failure::new("--html writes HTML, so give --output a name that ends in .html"));
    }
    let format = if args.html || ending == "html" || ending == "htm" { Format::Html } else { Format::Markdown };
    let file =
        args.output.as_ref().map(|path| Destination::new(path, format, args.game.input(), args.force)).transpose()?;
    let game = Arc::new(args.game.load()?);
    let markdown = handout::markdown(&game, args.seed, &Progress::new())?;
    let text = if format == Format::Html { handout::html(&game, &markdown) } else { markdown };
    match file {
        Some(file) => file.write(text).map(|()| Verdict::Done).map_err(Failure::from),
        None => output::print(&text),
    }
}

//! `handout`.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use dicerace_grade::archive::zipped;
use dicerace_grade::{assignment, handout};
use dicerace_shell::args::GameArgs;
use dicerace_shell::failure::{Failure, Verdict};
use dicerace_shell::files::{Destination, Force, Format};
use dicerace_shell::output::write_or_print;
use dicerace_shell::progress::Progress;

#[derive(Debug, clap::Args)]
#[command(mut_args(assignment::widen_help))]
pub(super) struct HandoutArgs {
    #[command(flatten)]
    game: GameArgs,
    /// Write HTML instead of Markdown, as --output does for a name that ends in .html
    #[arg(long)]
    html: bool,
    /// Write the handout to this file, as UTF-8 whatever the shell
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Also write a project for students to begin from, in this folder, jar or zip
    #[arg(long, value_name = "DIR")]
    starter: Option<PathBuf>,
    #[command(flatten)]
    force: Force,
    /// Another number gives other sample games
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u32,
}

pub(super) fn run(args: &HandoutArgs) -> Result<Verdict, Failure> {
    let ending = args.output.as_ref().and_then(|path| path.extension()).unwrap_or_default().to_ascii_lowercase();
    if args.html && ending == "md" {
        return Err(Failure::new("--html writes HTML, so give --output a name that ends in .html"));
    }
    let format = if args.html || ending == "html" || ending == "htm" { Format::Html } else { Format::Markdown };
    let file =
        args.output.as_ref().map(|path| Destination::new(path, format, args.game.input(), args.force)).transpose()?;
    let (game, assignment) = assignment::load(&args.game)?;
    let game = Arc::new(game);
    let markdown = handout::markdown(&game, assignment.as_ref(), args.seed, &Progress::new())?;
    if let Some(path) = &args.starter {
        let help =
            "--starter needs an assignment file\n  help: write one with `dicerace assignment GAME --output FILE`";
        let files = handout::starter(&game, &assignment.ok_or(Failure::new(help))?).map_err(Failure::new)?;
        write_starter(args, path, files)?;
    }
    let text = if format == Format::Html { handout::html(&game, &markdown) } else { markdown };
    write_or_print(file, &text)
}

fn write_starter(args: &HandoutArgs, path: &Path, files: Vec<(String, String)>) -> Result<(), Failure> {
    if path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("jar") || ending.eq_ignore_ascii_case("zip")) {
        return Ok(Destination::new(path, Format::Zip, args.game.input(), args.force)?.write(zipped(files)?)?);
    }
    fs::create_dir_all(path).map_err(|error| Failure::file("make the folder", path, error))?;
    // Every file is checked before any is written.
    let mut writes = Vec::new();
    for (name, text) in &files {
        if !fs::read(path.join(name)).is_ok_and(|bytes| bytes == text.as_bytes()) {
            writes.push((Destination::new(&path.join(name), Format::Source, args.game.input(), args.force)?, text));
        }
    }
    Ok(writes.into_iter().try_for_each(|(file, text)| file.write(text))?)
}

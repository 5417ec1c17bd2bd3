//! The `dicerace` command: arguments, streams, files and child processes.

mod analyze;
mod assignment;
mod check;
mod games;
mod handout;
mod invent;
mod play;
mod serve;
mod simulate;
mod sweep;
mod table;

use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};
use dicerace_grade::command as grade;
use dicerace_shell::failure::{Failure, Verdict};
use dicerace_shell::output;

/// Play, solve and grade dice races along a numbered track, from one short rules file.
#[derive(Debug, Parser)]
#[command(
    name = "dicerace",
    version,
    max_term_width = 100,
    after_help = "Run `dicerace` alone to list the built-in games."
)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Debug, Subcommand)]
enum Command {
    /// Play a game in the terminal
    Play(play::Args),
    /// Play and design games in a browser
    Serve(serve::Args),
    /// List the built-in games
    Games(games::ListArgs),
    /// Print a rules file to copy and edit, or draw its board
    Show(games::ShowArgs),
    /// Make a board of ladders and chutes that takes as long as you want
    Invent(invent::Args),
    /// Find faults of design in a game
    Check(check::Args),
    /// Solve a game: its length, fairness and best play
    Analyze(analyze::Args),
    /// Solve a game for each value of some settings
    Sweep(sweep::Args),
    /// Estimate a game's length and fairness by playing it many times
    Simulate(simulate::Args),
    /// Print every move as CSV, for unit tests
    Table(table::Args),
    /// Write an assignment file: what students must write for a game, and what each part is worth
    Assignment(assignment::Args),
    /// Write the handout for a game or an assignment, with worked moves, and a project to begin from
    Handout(handout::Args),
    /// Play someone's program and judge it by the rules
    Grade(Box<grade::Args>),
    /// Print a JSON Schema of the rules file, for editors
    Schema(games::SchemaArgs),
    /// Print a completion script for a shell
    Completions {
        /// The shell that will read the script
        shell: clap_complete::Shell,
    },
}

/// Runs the command that this process was started with.
pub fn main() -> ExitCode {
    let result = match Cli::parse().command {
        None => games::welcome(),
        Some(Command::Play(args)) => play::run(&args),
        Some(Command::Serve(args)) => serve::run(&args),
        Some(Command::Games(args)) => games::list(&args),
        Some(Command::Show(args)) => games::show(&args),
        Some(Command::Invent(args)) => invent::run(&args),
        Some(Command::Check(args)) => check::run(&args),
        Some(Command::Analyze(args)) => analyze::run(&args),
        Some(Command::Sweep(args)) => sweep::run(&args),
        Some(Command::Simulate(args)) => simulate::run(&args),
        Some(Command::Table(args)) => table::run(&args),
        Some(Command::Assignment(args)) => assignment::run(&args),
        Some(Command::Handout(args)) => handout::run(&args),
        Some(Command::Grade(args)) => grade::run(&args),
        Some(Command::Schema(args)) => games::schema(&args),
        Some(Command::Completions { shell }) => completions(shell),
    };
    result.map_or_else(Failure::report, ExitCode::from)
}

fn completions(shell: clap_complete::Shell) -> Result<Verdict, Failure> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "dicerace", &mut script);
    output::print(&String::from_utf8_lossy(&script))
}

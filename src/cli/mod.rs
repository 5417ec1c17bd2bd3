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
    command: Option<CliCommand>,
}

#[derive(Debug, Subcommand)]
enum CliCommand {
    /// Play a game in the terminal
    Play(play::PlayGameArgs),
    /// Play and design games in a browser
    Serve(serve::ServeArgs),
    /// List the built-in games
    Games(games::GamesArgs),
    /// Print a rules file to copy and edit, or draw its board
    Show(games::ShowArgs),
    /// Make a board of ladders and chutes that takes as long as you want
    Invent(invent::InventArgs),
    /// Find faults of design in a game
    Check(check::CheckArgs),
    /// Solve a game: its length, fairness and best play
    Analyze(analyze::AnalyzeArgs),
    /// Solve a game for each value of some settings
    Sweep(sweep::SweepArgs),
    /// Estimate a game's length and fairness by playing it many times
    Simulate(simulate::SimulateArgs),
    /// Print every move as CSV, for unit tests
    Table(table::TableArgs),
    /// Write an assignment file: what students must write for a game, and what each part is worth
    Assignment(assignment::AssignmentArgs),
    /// Write the handout for a game or an assignment, with worked moves, and a project to begin from
    Handout(handout::HandoutArgs),
    /// Play someone's program and judge it by the rules
    Grade(Box<grade::Args>),
    /// Print a JSON Schema of the rules file, for editors
    Schema(output::OutputArgs),
    /// Print a completion script for a shell
    Completions {
        /// The shell that will read the script
        shell: clap_complete::Shell,
    },
}

/// Runs the command that this process was started with.
pub fn main() -> ExitCode {
    Cli::parse().command.map_or_else(games::welcome, run).map_or_else(Failure::report, ExitCode::from)
}

fn run(command: CliCommand) -> Result<Verdict, Failure> {
    match command {
        CliCommand::Play(args) => play::run(&args),
        CliCommand::Serve(args) => serve::run(&args),
        CliCommand::Games(args) => games::list(&args),
        CliCommand::Show(args) => games::show(&args),
        CliCommand::Invent(args) => invent::run(&args),
        CliCommand::Check(args) => check::run(&args),
        CliCommand::Analyze(args) => analyze::run(&args),
        CliCommand::Sweep(args) => sweep::run(&args),
        CliCommand::Simulate(args) => simulate::run(&args),
        CliCommand::Table(args) => table::run(&args),
        CliCommand::Assignment(args) => assignment::run(&args),
        CliCommand::Handout(args) => handout::run(&args),
        CliCommand::Grade(args) => grade::run(&args),
        CliCommand::Schema(args) => games::schema(&args),
        CliCommand::Completions { shell } => completions(shell),
    }
}

fn completions(shell: clap_complete::Shell) -> Result<Verdict, Failure> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "dicerace", &mut script);
    output::print(&String::from_utf8_lossy(&script))
}

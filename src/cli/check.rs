//! `check`.

use dicerace_core::rules::text::counted;
use dicerace_shell::args::GameArgs;
use dicerace_shell::failure::{Failure, Verdict};
use dicerace_shell::interrupt::catch_interrupts;
use dicerace_shell::output::{print, print_json};
use dicerace_shell::progress::Progress;
use dicerace_solve::analysis::{Level, check};
use serde_json::json;

#[derive(Debug, clap::Args)]
pub(super) struct CheckArgs {
    #[command(flatten)]
    game: GameArgs,
    /// Print the findings as JSON
    #[arg(long)]
    json: bool,
}

pub(super) fn run(args: &CheckArgs) -> Result<Verdict, Failure> {
    let game = args.game.load()?;
    catch_interrupts();
    let findings = check(&game, &Progress::new())?;
    let errors = findings.iter().filter(|finding| finding.level() == Level::Error).count();
    let printed = if args.json {
        print_json(&json!({ "findings": findings }))
    } else {
        let listed: String = findings.iter().map(|finding| format!("{finding}\n\n")).collect();
        let total = match findings.len() {
            0 => "no faults found".to_owned(),
            all => format!("{} and {}", counted(errors as u64, "error"), counted((all - errors) as u64, "warning")),
        };
        print(&format!("{listed}{}: {total}.\n", game.name()))
    };
    Verdict::after(printed, errors == 0)
}

//! The `dicerace` command.

fn main() -> std::process::ExitCode {
    dicerace::cli::main()
}

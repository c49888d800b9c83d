//! The `touchstone` command.

fn main() -> std::process::ExitCode {
    touchstone::cli::main()
}

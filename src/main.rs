//! The `fatconf` program.

mod cli;

fn main() -> std::process::ExitCode {
    fatconf_producers::serve_if_worker();
    cli::main()
}

use std::process::ExitCode;

fn main() -> ExitCode {
    croupier::cli::run().unwrap_or_else(|error| {
        eprintln!("croupier: {error:#}");
        ExitCode::FAILURE
    })
}

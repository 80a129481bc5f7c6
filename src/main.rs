use std::process::ExitCode;

/// A bet makes dozens of small allocations, many of them freed on another thread.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    croupier::cli::run().unwrap_or_else(|error| {
        eprintln!("croupier: {error:#}");
        ExitCode::FAILURE
    })
}

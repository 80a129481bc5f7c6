//! Croupier with a fourth game: roll under a number of your choice. `cargo run --example dice`, then open `/dice`.

mod edge;
mod host;
mod player;
mod rolls;
mod rules;

fn main() -> std::process::ExitCode {
    croupier::cli::main(&[croupier::games::BUILT_IN, &[edge::plugin]].concat())
}

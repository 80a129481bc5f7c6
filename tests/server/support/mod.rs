mod api;
pub mod books;
mod casino;
pub mod contract;
pub mod mines;
pub mod platform;
mod process;
mod socket;
mod sources;

use std::time::Duration;

pub use api::{Api, OPERATOR_ID, OPERATOR_KEY, Player, Reply, STAFF_PASSWORD};
pub use casino::Casino;
pub use process::{Process, audit, croupier, outcome};
pub use socket::Socket;
pub use sources::{ManualClock, ScriptedSeeds, at};

/// How long a test waits for something that should happen at once. Only a failing test takes this long.
pub const PATIENCE: Duration = Duration::from_secs(30);

/// Asks until `probe` gives a value, for the few outcomes that no message announces.
pub async fn eventually<T>(what: &str, mut probe: impl AsyncFnMut() -> Option<T>) -> T {
    let asking = async {
        loop {
            match probe().await {
                Some(value) => return value,
                None => tokio::time::sleep(Duration::from_millis(5)).await,
            }
        }
    };
    tokio::time::timeout(PATIENCE, asking).await.unwrap_or_else(|_| panic!("never happened: {what}"))
}

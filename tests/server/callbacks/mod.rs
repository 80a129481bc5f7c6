//! The operator's own wallet.

mod bets;

mod console;
mod drills;
mod faults;
mod games;
mod outages;
mod payments;

mod sign_in;
mod switching;
mod transport;

use std::time::Duration;

use serde_json::{Value, json};

use crate::support::mines::{Board, MinesClient, play, step};
use crate::support::platform::Platform;
use crate::support::{Api, Casino, Player, Reply, eventually};

const SECOND: Duration = Duration::from_secs(1);

/// A server whose real money, the colour game's too, is on a platform, and the player `p` with 100 USD there.
pub async fn start() -> (Casino, Platform, Player) {
    let platform = Platform::start(None).await;
    let casino = Casino::with(&format!("[color]\ncurrency = \"USD\"\n{}", platform.settings())).await;
    let player = platform.player(&casino, "p").await;
    (casino, platform, player)
}

/// `restore` draws new seeds from the operating system. This swaps them for one whose board the test can know.
fn reseed(casino: &Casino) {
    let seed = croupier_ledger::runtime::Seeds::server_seed(&*casino.seeds);
    casino.sql(&format!("UPDATE mines_players SET server_seed = '{}'", seed.reveal()));
}

async fn color_bet(api: &Api, player: &Player, amount: u32) -> Reply {
    api.post("/api/game/bet", &player.token, json!({"color": "red", "amount": amount})).await
}

/// Stakes 10 USD on Mines. Returns the board and the `bet`.
async fn begin(casino: &Casino, platform: &Platform, client: &mut MinesClient) -> (Board, Value) {
    let board = client.next_board(casino, 3).await;
    let (ack, bet) = platform.accepting("bet", client.call(play(10, 3))).await;
    assert_eq!(ack["status"], "in-game", "{ack}");
    (board, bet)
}

/// Turns 10 USD into 10.70, and leaves the `withdraw` to the test. Returns the `bet`.
async fn win(casino: &Casino, platform: &Platform, player: &Player) -> Value {
    let mut client = MinesClient::connect(casino, &player.token).await;
    let (board, bet) = begin(casino, platform, &mut client).await;
    client.call(step(board.safe[0])).await;
    assert_eq!(client.action("payout").await["winAmount"], "10.70");
    bet
}

fn queued(casino: &Casino) -> i64 {
    casino.number("SELECT count(*) FROM wallet_calls WHERE due_at IS NOT NULL")
}

async fn all_paid(casino: &Casino) {
    eventually("nothing is queued", async || (queued(casino) == 0).then_some(())).await;
}

/// Waits until the one queued payment has failed this often, and returns the time to its next attempt.
async fn next_retry(casino: &Casino, failures: u32) -> Duration {
    use croupier_ledger::runtime::Clock;
    let query = format!("SELECT coalesce(max(due_at), 0) FROM wallet_calls WHERE attempts = {failures}");
    let due =
        eventually("the failure is stored", async || Some(casino.number(&query)).filter(|&due| due > 0));
    casino.clock.now().until(croupier_rules::time::Timestamp(due.await))
}

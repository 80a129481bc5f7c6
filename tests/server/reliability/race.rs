//! Two games reach for one balance.

use std::sync::atomic::Ordering::Relaxed;

use serde_json::json;

use crate::monopoly::client::stall_the_wallet;
use crate::support::mines::{MinesClient, play};
use crate::support::{Casino, eventually};

#[tokio::test]
async fn of_a_colour_bet_and_a_mines_play_for_the_whole_balance_exactly_one_is_taken() {
    let casino = Casino::start().await;
    let queued = async |jobs| {
        let waiting = &casino.services().wallet.stats().queued;
        eventually("the jobs are queued", async || (waiting.load(Relaxed) >= jobs).then_some(())).await;
    };
    for bet_is_first in [true, false] {
        let player = casino.funded("DEMO", "100").await;
        let mut mines = MinesClient::connect(&casino, &player.token).await;
        // Both are admitted, and wait in the writer's queue, before either is carried out.
        let stall = stall_the_wallet(&casino);
        let bet = async {
            queued(if bet_is_first { 1 } else { 2 }).await;
            casino.post("/api/game/bet", &player.token, json!({"color": "red", "amount": 100})).await
        };
        let round = async {
            queued(if bet_is_first { 2 } else { 1 }).await;
            mines.call(play(100, 3)).await
        };
        let release = async {
            queued(3).await;
            drop(stall);
        };
        let (bet, round, ()) = tokio::join!(bet, round, release);
        if bet_is_first {
            assert_eq!(
                (bet.status, round),
                (200, json!({"error": "Insufficient balance", "code": "insufficient_balance"}))
            );
        } else {
            bet.refused(400, "Insufficient balance");
            assert_eq!(round["status"], "in-game");
        }
        assert_eq!(casino.balance(&player).await, "0.00");
    }
    assert_eq!(casino.number("SELECT count(*) FROM stakes"), 2);
}

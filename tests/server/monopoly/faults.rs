//! Failed commits and crashed rooms.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::SeqCst;

use croupier_actors::games::monopoly::{
    Action, Frame, MonopolyGame, Offer, Outlet, Payer, TableError, Visitor,
};
use croupier_rules::monopoly::{Entrant, Rake};
use serde_json::json;

use super::client::*;
use crate::support::{Casino, eventually};

const STORAGE_FAILED: &str = "The server's storage failed; nothing was changed";

/// Fails every commit that would do `what`, such as `INSERT ON monopoly_moves`.
fn break_storage(casino: &Casino, what: &str) {
    casino.sql(&format!("CREATE TRIGGER fault BEFORE {what} BEGIN SELECT RAISE(ROLLBACK, 'fault'); END"));
}

/// Lets two more commits fail, so that there has been a retry, and then ends the fault.
async fn mend_storage(casino: &Casino) {
    let failures = || casino.services().wallet.stats().failed_commits.load(SeqCst);
    let before = failures();
    eventually("the commit is tried again", async || (failures() >= before + 2).then_some(())).await;
    casino.sql("DROP TRIGGER fault");
}

#[tokio::test]
async fn a_move_that_storage_refused_costs_the_player_no_time() {
    let casino = Casino::start().await;
    load_dice(&casino, 3, &[3]);
    let [mut a, mut b, mut c] = started(&casino, [json!({}), json!({}), resumable()]).await;
    c.hang_up().await;
    b.expect("PLAYER_DISCONNECTED").await;
    break_storage(&casino, "INSERT ON monopoly_moves");
    assert_eq!(a.refusal("ROLL_DICE", json!({})).await, STORAGE_FAILED);
    c.ask_to_rejoin(&casino).await;
    assert_eq!(c.expect("ERROR").await["message"], STORAGE_FAILED);
    casino.clock.advance(seconds(600));
    mend_storage(&casino).await;
    moves_reach(&casino, 6).await;

    assert_eq!(c.rejoin(&casino).await["turnEndsAt"], "2025-10-18T00:11:00.000Z");
    b.expect("PLAYER_RECONNECTED").await;
    a.send("ROLL_DICE").await;
    assert_eq!(b.expect("DICE_ROLLED").await["diceRoll"], 3);
}

#[tokio::test]
async fn a_room_that_cannot_be_loaded_costs_nobody_their_seat() {
    let casino = Casino::start().await;
    let (_, fields) = stakers::<2>(&casino).await;
    let [mut a, mut b] = started(&casino, fields).await;
    b.hang_up().await;
    a.expect("PLAYER_DISCONNECTED").await;
    casino.sql("ALTER TABLE monopoly_seats RENAME TO unreadable");
    assert!(casino.services().registry.restart(ROOM_KIND, &a.code));
    b.ask_to_rejoin(&casino).await;
    assert_eq!(b.expect("ERROR").await["message"], STORAGE_FAILED);
    casino.clock.advance(seconds(600));
    casino.sql("ALTER TABLE unreadable RENAME TO monopoly_seats");
    moves_reach(&casino, 5).await;

    assert_eq!(b.rejoin(&casino).await["turnEndsAt"], "2025-10-18T00:11:00.000Z");
    a.expect("PLAYER_RECONNECTED").await;
}

#[tokio::test]
async fn a_timer_and_a_disconnect_are_retried() {
    let casino = Casino::start().await;
    let [mut a, mut b, c] = started(&casino, plain()).await;
    break_storage(&casino, "INSERT ON monopoly_moves");
    casino.clock.advance(seconds(60));
    mend_storage(&casino).await;
    a.expect("TURN_TIMED_OUT").await;
    a.until("NEXT_TURN").await;

    break_storage(&casino, "INSERT ON monopoly_moves");
    drop(c);
    mend_storage(&casino).await;
    assert_eq!(a.expect("PLAYER_DISCONNECTED").await["playerId"], "c");
    b.send("ROLL_DICE").await;
    assert_eq!(a.expect("DICE_ROLLED").await["playerId"], "b");
}

#[tokio::test]
async fn a_timer_does_not_overtake_a_disconnect_that_storage_refused() {
    let casino = Casino::start().await;
    let [a, mut b, _c] = started(&casino, plain()).await;
    break_storage(&casino, "INSERT ON monopoly_moves WHEN new.command LIKE '%disconnect%'");
    drop(a);
    let wallet = &casino.services().wallet;
    eventually("the disconnect fails", async || wallet.stats().is_failing().then_some(())).await;
    casino.clock.advance(seconds(60));
    mend_storage(&casino).await;
    assert_eq!(b.expect("PLAYER_DISCONNECTED").await["playerId"], "a");
}

#[tokio::test]
async fn a_settlement_that_fails_half_way_is_retried_and_pays_once() {
    let casino = Casino::with("monopoly.grace_seconds = 5").await;
    let (players, fields) = stakers::<2>(&casino).await;
    let [mut a, mut b] = started(&casino, fields).await;
    b.hang_up().await;
    a.expect("PLAYER_DISCONNECTED").await;
    // The winner is paid first, so this strikes after their payment.
    break_storage(&casino, "UPDATE ON stakes WHEN new.payout = 0");
    casino.clock.advance(seconds(5));
    mend_storage(&casino).await;
    a.expect("PLAYER_DISCONNECTED").await;
    a.expect("GAME_ENDED").await;
    assert_eq!(balances(&casino, &players).await, ["110.00", "90.00"]);
}

#[tokio::test]
async fn a_buy_in_that_cannot_be_seated_is_refunded_at_once_or_after_a_restart() {
    let mut casino = Casino::start().await;
    let (players, [a, b]) = stakers(&casino).await;
    let [creator] = lobby(&casino, [a]).await;
    let mut joiner = Client::connect(&casino, "b", &creator.code).await;
    // Both sitting down and the refund update the seat.
    break_storage(&casino, "UPDATE ON monopoly_seats");
    assert_eq!(joiner.refusal("JOIN_GAME", b.clone()).await, STORAGE_FAILED);
    assert_eq!(casino.balance(&players[1]).await, "90.00");
    mend_storage(&casino).await;
    eventually("the refund", async || (casino.balance(&players[1]).await == "100.00").then_some(())).await;

    break_storage(&casino, "UPDATE ON monopoly_seats");
    assert_eq!(joiner.refusal("JOIN_GAME", b).await, STORAGE_FAILED);
    casino.stop().await;
    casino.sql("DROP TRIGGER fault");
    casino.resume().await;
    assert_eq!(balances(&casino, &players).await, ["90.00", "100.00"]);
}

#[tokio::test]
async fn a_room_rebuilt_at_every_turn_goes_unnoticed() {
    let casino = Casino::with("monopoly.max_turns = 8").await;
    let (_, fields) = stakers::<2>(&casino).await;
    let mut both = lobby(&casino, fields).await;
    let mut turn = start(&mut both).await;
    for _ in 0..6 {
        assert!(casino.services().registry.restart(ROOM_KIND, &both[0].code));
        turn = take_turn(&mut both, usize::from(turn["currentPlayer"]["id"] == "b"), "PASS_PROPERTY").await;
        assert_eq!(column(&turn["players"], "connected"), json!([true, true]));
    }
    let ended = play_out(&mut both, &turn["currentPlayer"]["id"]).await[0].pop().unwrap();
    assert_eq!(column(&ended["payouts"], "amount"), json!(["20.00", "0.00"]));
}

#[tokio::test]
async fn a_write_over_a_version_that_has_moved_on_is_refused() {
    let casino = Casino::start().await;
    let [mut a, mut b] = started(&casino, plain()).await;
    casino.sql(
        r#"INSERT INTO monopoly_moves VALUES (1, 4, 0, '{"do":"chat","player":"b","text":"unseen"}', NULL);
           UPDATE monopoly_tables SET version = 4"#,
    );
    assert_eq!(a.refusal("ROLL_DICE", json!({})).await, "The game has moved on; nothing was changed");
    assert_eq!(b.expect("GAME_STATE").await["chat"][0]["message"], "unseen");
    a.send("ROLL_DICE").await;
    b.expect("DICE_ROLLED").await;
}

/// A connection that makes its room panic, or that has been cut for falling behind.
#[derive(Default)]
struct Faulty {
    panics: AtomicBool,
    is_cut: AtomicBool,
}

impl Outlet for Faulty {
    fn send(&self, _: &Frame) {
        assert!(!self.panics.swap(false, SeqCst), "the test asked for this panic");
    }

    fn close(&self) {}

    fn is_open(&self) -> bool {
        !self.is_cut.load(SeqCst)
    }
}

#[tokio::test]
async fn a_room_that_panics_after_a_commit_resends_the_table() {
    let casino = Casino::start().await;
    // This handle only joins, so neither its settings nor its encoder is used.
    let unused = MonopolyGame {
        rake: Rake::NONE,
        turn_time: seconds(1),
        grace: seconds(1),
        max_turns: 1,
        max_open_tables: 1,
    };
    let game = unused.start(casino.services().kit_of(&unused), |_| Frame::new()).await.unwrap();
    let [mut a] = lobby(&casino, plain()).await;
    let outlet = Arc::new(Faulty::default());
    let mut visitor = Visitor::new(game, outlet.clone());
    let entrant = Entrant {
        player: "b".to_owned().try_into().unwrap(),
        name: None,
        color: None,
        client_seed: None,
        resumable: false,
    };
    visitor
        .join(a.code.parse().unwrap(), entrant, Offer { payer: Payer::Nobody, amount: None })
        .await
        .unwrap();
    a.expect("PLAYER_JOINED").await;

    outlet.panics.store(true, SeqCst);
    let chat = Action::Chat("boom".to_owned().try_into().unwrap());
    assert_eq!(visitor.act(None, None, chat).await, Err(TableError::Crashed));
    assert_eq!(a.until("GAME_STATE").await["chat"][0]["message"], "boom");

    outlet.is_cut.store(true, SeqCst);
    a.send_with("MESSAGE", json!({"message": "anyone?"})).await;
    assert_eq!(a.until("PLAYER_DISCONNECTED").await["playerId"], "b");
}

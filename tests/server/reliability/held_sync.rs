//! Nothing leaves the server between a commit's writes and the return of its sync.

use std::time::Duration;

use futures_util::FutureExt;
use futures_util::future::{join_all, select_all};
use serde_json::json;

use super::disk::Disk;
use super::rig::Rig;
use crate::monopoly::client::{all_expect, current, lobby, paying};
use crate::support::mines::{MinesClient, play, step};
use crate::support::{Api, Socket, eventually};

/// No event marks a message that is not sent, so this is how long an early one is given to arrive.
const LISTEN: Duration = Duration::from_millis(150);

/// Holds the next sync, hears nothing but pings on any of the sockets meanwhile, and releases it.
async fn silence_until_synced<const COUNT: usize>(disk: &Disk, api: &Api, mut sockets: [&mut Socket; COUNT]) {
    disk.sync_is_held().await;
    assert_eq!(api.get("/api/site", "").await.status, 200, "the server is otherwise answering");
    let past_pings = sockets.iter_mut().map(|socket| {
        Box::pin(async {
            loop {
                match socket.receive().await {
                    Ok(ping) if ping == "2" => socket.send("3").await,
                    other => return other,
                }
            }
        })
    });
    let heard = tokio::time::timeout(LISTEN, select_all(past_pings).map(|(heard, ..)| heard)).await;
    assert_eq!(heard.ok(), None);
    disk.release_sync();
}

#[tokio::test]
async fn no_ack_or_push_of_mines_leaves_before_its_sync() {
    let (rig, disk) = Disk::under(Rig::new().with_one_period());
    let server = rig.start();
    let player = server.funded("DEMO", "100").await;
    let mut own = MinesClient::connect(&server, &player.token).await;
    let mut other = MinesClient::connect(&server, &player.token).await;
    disk.hold_syncs();
    let mut state = json!(null);
    while state["status"] != "win" {
        let call = match (state["status"].as_str(), state["openedCells"][0].is_null()) {
            (Some("in-game"), true) => step(1),
            (Some("in-game"), false) => json!({"action": "payout"}),
            _ => play(1, 1),
        };
        let id = own.send(call).await;
        silence_until_synced(&disk, &server, [&mut own.socket, &mut other.socket]).await;
        state = own.ack(id).await;
        own.drain().await;
        assert!(other.drain().await.contains(&("onGameState".into(), state.clone())));
    }
}

#[tokio::test]
async fn no_reply_or_balance_of_a_bet_or_a_deposit_leaves_before_its_sync() {
    let (rig, disk) = Disk::under(Rig::new().with_one_period());
    let server = rig.start();
    let player = server.funded("DEMO", "100").await;
    let mut mines = MinesClient::connect(&server, &player.token).await;
    let mut feed = Socket::connect(&server, &format!("/ws/color?token={}", player.token)).await;
    while feed.json().await["type"] != "BALANCE" {}
    disk.hold_syncs();
    let bet =
        server.post("/api/game/bet", &player.token, json!({"color": "red", "amount": 10})).boxed_local();
    let deposit = server.transfer(&player, "deposit", "5").boxed_local();
    for (mut request, before, after) in [(bet, "100.00", "90.00"), (deposit, "90.00", "95.00")] {
        let held = async {
            disk.sync_is_held().await;
            assert_eq!(server.balance(&player).await, before, "nor does a reader see it");
            silence_until_synced(&disk, &server, [&mut mines.socket, &mut feed]).await;
        };
        tokio::select! {
            biased;
            early = &mut request => panic!("answered before the sync: {early:?}"),
            () = held => {}
        }
        request.await.data();
        assert_eq!(mines.push("onBalanceChange").await["balance"], after);
        assert_eq!(feed.json().await["balance"], after);
    }
}

#[tokio::test]
async fn no_broadcast_of_a_table_leaves_before_its_sync() {
    let (rig, disk) = Disk::under(Rig::new().with_one_period());
    let server = rig.start();
    let players = join_all([(); 2].map(|()| server.funded("DEMO", "100"))).await;
    let mut both = lobby(&server, [paying(&players[0], "10"), paying(&players[1], "10")]).await;
    disk.hold_syncs();

    both[0].send("START_GAME").await;
    silence_until_synced(&disk, &server, both.each_mut().map(|client| &mut client.socket)).await;
    let turn = all_expect(&mut both, "GAME_STARTED").await;

    current(&mut both, &turn).send("ROLL_DICE").await;
    silence_until_synced(&disk, &server, both.each_mut().map(|client| &mut client.socket)).await;
    all_expect(&mut both, "DICE_ROLLED").await;

    // A chat line comes after whatever else the roll brought.
    both[0].send_with("MESSAGE", json!({"message": "bye"})).await;
    disk.sync_is_held().await;
    disk.release_sync();
    join_all(both.iter_mut().map(|client| client.until("MESSAGE"))).await;

    both[0].send("LEAVE_GAME").await;
    silence_until_synced(&disk, &server, both.each_mut().map(|client| &mut client.socket)).await;
    assert_eq!(both[1].until("GAME_ENDED").await["winnerId"], "b");
    assert_eq!(server.balance(&players[1]).await, "110.00");
}

/// The clock commits unasked, so the feed may still be carrying the last commit's news while the next is held.
/// Another connection sees no commit before its sync, and so tells the two apart.
#[tokio::test]
async fn no_period_or_result_is_announced_before_its_sync() {
    let (rig, disk) = Disk::under(Rig::new());
    let server = rig.start();
    let player = server.funded("DEMO", "100").await;
    let mut feed = Socket::connect(&server, &format!("/ws/color?token={}", player.token)).await;
    let body = json!({"color": "red", "amount": 10});
    let place = async || {
        Some(server.post("/api/game/bet", &player.token, &body).await).filter(|reply| reply.status == 200)
    };
    eventually("a bet is taken", place).await;
    disk.hold_syncs();
    let mut completions = 0;
    while completions == 0 {
        disk.sync_is_held().await;
        while let Ok(message) = tokio::time::timeout(LISTEN, feed.json()).await {
            let (period, bet) = (&message["period"]["id"], &message["bet"]["id"]);
            let stored = match message["type"].as_str().unwrap() {
                "PERIOD_STARTED" => format!("color_periods WHERE id = {period}"),
                "BETTING_CLOSED" => format!("color_periods WHERE id = {period} AND status <> 'active'"),
                "PERIOD_COMPLETED" => format!("color_periods WHERE id = {period} AND status = 'completed'"),
                "BET_SETTLED" => format!("stakes WHERE id = {bet} AND status = 'settled'"),
                _ => continue,
            };
            assert_eq!(rig.number(&format!("SELECT count(*) FROM {stored}")), 1, "{message} came early");
            completions += i32::from(message["type"] == "BET_SETTLED");
        }
        disk.release_sync();
    }
}

use std::time::Duration;

use super::*;
use crate::monopoly::client::{Client, lobby, no_rooms_left};

async fn export(api: &Api, id: &str) -> Value {
    api.get(&format!("/api/operator/players/{id}/export"), OPERATOR_KEY).await.data()
}

async fn erase(api: &Api, id: &str) -> Reply {
    api.post(&format!("/api/operator/players/{id}/erase"), OPERATOR_KEY, "").await
}

/// All that the database holds, as a backup would have it.
fn stored(casino: &Casino) -> String {
    let copy = casino.folder().join("copy.db");
    casino.sql(&format!("VACUUM INTO '{}'", copy.display()));
    let bytes = std::fs::read(&copy).unwrap();
    std::fs::remove_file(copy).unwrap();
    String::from_utf8_lossy(&bytes).into_owned()
}

#[tokio::test]
async fn what_a_player_typed_is_exported_and_then_erased_as_far_as_the_audit_allows() {
    let mut casino = Casino::start().await;
    let login = json!({"username": "gone-login", "password": "a long password", "currency": "DEMO"});
    let session = casino.post("/api/auth/register", "", &login).await.data();
    let (id, token) = (text(&session["user"]["playerId"]), text(&session["token"]));
    let launch = json!({"playerId": id, "currency": "DEMO", "game": "mines", "country": "MT", "returnUrl": "https://casino.example/gone-link"});
    casino.post("/api/operator/launch", OPERATOR_KEY, launch).await.data();

    let mut mines = MinesClient::connect(&casino, token).await;
    mines.call(json!({"action": "set-user-seed", "payload": {"userSeed": "kept-mines"}})).await;
    let board = mines.begin(&casino, "10", 2).await;
    erase(&casino, id).await.refused(409, "open round");
    let open = &export(&casino, id).await["minesRounds"][0];
    assert_eq!(pick(open, "serverSeed openedCells"), json!([null, board.safe[..2]]));
    mines.action("payout").await;
    mines.call(json!({"action": "set-user-seed", "payload": {"userSeed": "gone-next"}})).await;

    for seed in ["kept-1", "kept-2", "kept-3", "gone-fourth"] {
        let bet = casino.request(reqwest::Method::POST, "/api/game/bet?table=fair", token);
        let bet = bet.header("Idempotency-Key", format!("gone-key-{seed}"));
        Reply::to(bet.json(&json!({"color": "red", "amount": 1, "clientSeed": seed}))).await.data();
    }
    assert_eq!(export(&casino, id).await["colorBets"][0]["color"], json!(null));
    casino.clock.advance(Duration::from_secs(30));
    casino.get("/api/game/period/current?table=fair", "").await.data();
    let open_stakes = || casino.number("SELECT count(*) FROM stakes WHERE closed_at IS NULL");
    crate::support::eventually("the bets are settled", async || (open_stakes() == 0).then_some(())).await;

    // They leave a lobby and come back, and a stranger has their first seat's id meanwhile.
    let own = |seed: &str| json!({"token": token, "resumable": true, "playerName": "gone-name", "clientSeed": seed});
    let [mut host, mut left] = lobby(&casino, [json!({"playerName": "kept-host"}), own("gone-lobby")]).await;
    left.send_with("MESSAGE", json!({"message": "gone-early"})).await;
    left.send("LEAVE_GAME").await;
    host.until("PLAYER_DISCONNECTED").await;
    let mut stranger = Client::connect(&casino, &left.id, &host.code).await;
    stranger.sit(json!({"playerName": "kept-stranger"})).await;
    stranger.send_with("MESSAGE", json!({"message": "kept-chat"})).await;
    stranger.until("MESSAGE").await;
    let mut back = Client::connect(&casino, "c", &host.code).await;
    back.sit(own("kept-dice")).await;
    back.send_with("MESSAGE", json!({"message": "gone-chat"})).await;
    back.until("MESSAGE").await;
    host.send("START_GAME").await;
    host.until("GAME_STARTED").await;
    erase(&casino, id).await.refused(409, "open round");
    stranger.send("LEAVE_GAME").await;
    back.send("LEAVE_GAME").await;
    host.until("GAME_ENDED").await;
    drop((host, left, stranger, back));
    no_rooms_left(&casino).await;
    grant(&casino, json!({"bonusId": "b", "playerId": id})).await.data();
    casino.put("/api/user/limits", token, json!({"excludedUntil": "2026-10-18T00:00:00Z"})).await.data();

    let file = export(&casino, id).await;
    let gone = ["login", "link", "next", "fourth", "key", "name", "lobby", "early", "chat"]
        .map(|what| format!("gone-{what}"));
    let (exported, before) = (file.to_string(), stored(&casino));
    assert!(gone.iter().all(|text| exported.contains(text) && before.contains(text)), "{exported}");
    for secret in ["argon2", "kept-host", "kept-stranger", "kept-chat", "127.0.0.1"] {
        assert!(!exported.contains(secret), "{secret} in {exported}");
    }
    assert_eq!(pick(&file["player"], "playerId launchCountry"), json!([id, "MT"]));
    assert_eq!(rows(&file["breaks"], "kind until"), json!([["exclusion", "2026-10-18T00:00:00.000Z"]]));
    assert_eq!(
        pick(&file["stakes"][4], "game amount payout placedAt"),
        json!(["mines", "10.00", "12.30", "2025-10-18T00:00:00.000Z"])
    );
    assert_eq!(
        pick(file["transactions"].as_array().unwrap().last().unwrap(), "kind change"),
        json!(["deposit", "10000.00"])
    );

    for _ in 0..2 {
        erase(&casino, id).await.data();
    }
    let after = stored(&casino);
    assert_eq!(gone.iter().filter(|text| after.contains(*text)).collect::<Vec<_>>(), [""; 0]);
    assert!(
        ["mines", "1", "3", "dice", "host", "stranger", "chat"]
            .iter()
            .all(|what| after.contains(&format!("kept-{what}")))
    );
    let left = export(&casino, id).await;
    assert_eq!(pick(&left, "stakes transactions breaks"), pick(&file, "stakes transactions breaks"));
    assert_eq!(
        pick(&left["player"], "username launchCountry erasedAt"),
        json!([null, null, "2025-10-18T00:00:30.000Z"])
    );
    assert_eq!(left["freeBets"][0]["cancelled"], true);
    assert_eq!(casino.get("/api/user/profile", token).await.status, 401);
    casino.post("/api/auth/login", "", &login).await.refused(401, "Wrong");

    // The exclusion holds for the id, and keeps the username until it ends.
    let mut mines = MinesClient::connect(&casino, &casino.launch(id, "DEMO").await.token).await;
    assert_eq!(export(&casino, id).await["player"]["erasedAt"], json!(null));
    assert_ne!(mines.action("get-game-seeds").await["userSeed"], "gone-next");
    assert_eq!(mines.call(play(1, 3)).await["code"], "excluded");
    let again = json!({"username": "GONE-login", "password": "a long password"});
    casino.post("/api/auth/register", "", &again).await.refused(409, "taken");
    casino.clock.set(at("2026-10-19T00:00:00Z"));
    casino.post("/api/auth/register", "", &again).await.data();
    assert_eq!(casino.changes("action=player.erase").await.len(), 2);

    // Nor does the file itself keep them, in the room that they left.
    casino.stop().await;
    let bytes = std::fs::read(casino.folder().join("croupier.db")).unwrap();
    assert_eq!(
        gone.iter().filter(|text| String::from_utf8_lossy(&bytes).contains(*text)).collect::<Vec<_>>(),
        [""; 0]
    );
}

#[tokio::test]
async fn an_erasure_waits_for_money_and_a_long_history_is_exported_whole() {
    let casino = Casino::start().await;
    let player = player(&casino, "p").await;
    for _ in 0..11 {
        futures_util::future::join_all((0..50).map(|_| casino.transfer(&player, "withdrawal", "0.10"))).await;
    }
    erase(&casino, "p").await.refused(409, "money in USD");
    assert_eq!(casino.get("/api/user/profile", &player.token).await.status, 200, "a refusal changes nothing");
    casino.transfer(&player, "withdrawal", "45").await.data();
    erase(&casino, "p").await.data();
    assert_eq!(export(&casino, "p").await["transactions"].as_array().unwrap().len(), 552);
    erase(&casino, "nobody").await.refused(404, "not found");
    casino.get("/api/operator/players/nobody/export", OPERATOR_KEY).await.refused(404, "not found");
    refused_at(act(&casino, "players/p/erase", json!({})).await, 400, "reason");

    let (casino, platform, player) = crate::callbacks::start().await;
    let mut mines = MinesClient::connect(&casino, &player.token).await;
    platform.accepting("bet", mines.begin(&casino, "10", 1)).await;
    mines.action("payout").await;
    let payment = platform.next("withdraw").await;
    erase(&casino, "p").await.refused(409, "has yet to reach");
    payment.accept();
    crate::support::eventually("it is paid", async || erase(&casino, "p").await.into_result().ok()).await;
}

use serde_json::json;

use super::*;
use crate::monopoly::client::{Client, paying};
use crate::support::books::token_of;
use crate::support::platform::{signed_in, trade};
use crate::support::{OPERATOR_ID, OPERATOR_KEY};

#[tokio::test]
async fn init_vouches_for_the_operators_token_and_may_replace_it() {
    let (casino, platform, _) = start().await;
    platform.books.lock().open("1234", 0);
    let vouch = async {
        let reply = r#"{"code":"OK","userId":1234,"nickname":"Zoë\n","balance":250.5,"currency":"usd","token":"New"}"#;
        platform.next("init").await.answer(200, reply)
    };
    let (reply, init) = tokio::join!(trade(&casino, "Any Text", "usd"), vouch);
    let data = json!({"operator": OPERATOR_ID, "currency": "USD", "gameMode": "platform-mines"});
    assert_eq!(
        init,
        json!({"action": "init", "token": "Any Text", "gameMode": "platform-mines", "data": data})
    );
    let player = signed_in("1234", &reply);
    let user = casino.get("/api/user/profile", &player.token).await.data();
    assert_eq!([&user["playerId"], &user["nickname"], &user["balance"]], ["1234", "Zoë", "250.50"]);

    let (refusal, bet) = platform.accepting("bet", color_bet(&casino, &player, 10)).await;
    assert_eq!([&bet["token"], &bet["gameMode"]], ["New", "color"]);
    refusal.refused(400, "Insufficient balance");
    assert_eq!(casino.balance(&player).await, "0.00");
}

#[tokio::test]
async fn each_session_bets_with_its_own_token_in_every_game() {
    let (mut casino, platform, older) = start().await;
    let vouch = async {
        platform.next("init").await.answer(200, json!({"code": "OK", "userId": "p", "balance": 100}))
    };
    let newer = signed_in("p", &tokio::join!(trade(&casino, "newer", "USD"), vouch).0);
    casino.restart().await;
    for (player, token) in [(&older, token_of("p")), (&newer, "newer".to_owned())] {
        let mut mines = MinesClient::connect(&casino, &player.token).await;
        let mut table = Client::connect(&casino, "a", "").await;
        let refuse = async || assert_eq!(platform.next("bet").await.refuse("INVALID_TOKEN")["token"], token);
        tokio::join!(color_bet(&casino, player, 10), refuse()).0.refused(401, "ended");
        tokio::join!(mines.refused(play(10, 3), "ended"), refuse());
        assert!(
            tokio::join!(table.refusal("CREATE_GAME", paying(player, "10")), refuse()).0.contains("ended")
        );
    }
}

#[tokio::test]
async fn an_ended_session_is_still_paid_and_its_launch_stays_dead_whatever_the_wallet_says() {
    let (casino, platform, player) = start().await;
    let body = json!({"playerId": "p", "currency": "USD", "game": "mines"});
    let launch = casino.post("/api/operator/launch", OPERATOR_KEY, body).await.data();
    let bet = win(&casino, &platform, &player).await;
    let end = casino.request(reqwest::Method::DELETE, "/api/operator/players/p/sessions", OPERATOR_KEY);
    Reply::to(end).await.data();
    assert_eq!(platform.next("withdraw").await.accept()["token"], bet["token"]);
    casino.clock.advance(2 * 3600 * SECOND);
    trade(&casino, launch["authToken"].as_str().unwrap(), "USD").await.refused(401, "ended");
}

#[tokio::test]
async fn an_init_that_fails_signs_nobody_in() {
    let (casino, platform, _) = start().await;
    let guest = casino.guest().await;
    for (reply, status, words) in [
        (json!({"code": "INVALID_TOKEN"}), 401, "unknown or has expired"),
        (json!({"code": "ACCOUNT_LOCKED"}), 401, "blocked"),
        (json!({"code": "GAME_DISABLED"}), 401, "refused"),
        (json!({"code": "TEMPORARY_ERROR"}), 503, "did not answer"),
        (json!("<html>"), 503, "did not answer"),
        (json!({"code": "OK", "userId": "q", "balance": "1", "currency": "EUR"}), 401, "not in USD"),
        (json!({"code": "OK", "balance": "1"}), 502, "no userId"),
        (json!({"code": "OK", "userId": "q"}), 502, "no balance"),
        (json!({"code": "OK", "userId": guest.player_id, "balance": "1"}), 502, "croupier:"),
    ] {
        let answer = async { platform.next("init").await.answer(200, reply) };
        tokio::join!(trade(&casino, "token", "USD"), answer).0.refused(status, words);
    }
    trade(&casino, "", "USD").await.refused(401, "auth_token");
    trade(&casino, "token", "JPY").await.refused(400, "not enabled");
    trade(&casino, &token_of("p"), "DEMO").await.refused(401, "unknown or has expired");
    assert_eq!(casino.number("SELECT count(*) FROM players"), 2);
}

#[tokio::test]
async fn an_init_counts_as_a_login_of_its_address() {
    let platform = Platform::start(None).await;
    let casino = Casino::with(&format!("[limits]\nrate_limiting = true\n{}", platform.settings())).await;
    let guess = async {
        for _ in 0..1000 {
            let reply = trade(&casino, "a guess", "USD").await;
            if reply.status != 401 {
                return reply;
            }
        }
        panic!("no guess was turned away");
    };
    let answer = async {
        loop {
            platform.any_call().await.accept();
        }
    };
    tokio::select! {
        reply = guess => reply.refused(429, "logins"),
        () = answer => {}
    }
}

#[tokio::test]
async fn a_launch_makes_a_token_that_init_must_still_vouch_for() {
    let (casino, platform, _) = start().await;
    let body =
        json!({"playerId": "q", "currency": "USD", "game": "mines", "returnUrl": "https://casino.example/"});
    let launch = casino.post("/api/operator/launch", OPERATOR_KEY, body).await.data();
    let token = launch["authToken"].as_str().unwrap();
    let as_user = async |user| {
        let vouch = async {
            platform.next("init").await.answer(200, json!({"code": "OK", "userId": user, "balance": 5}))
        };
        tokio::join!(trade(&casino, token, "USD"), vouch).0
    };
    platform.accepting("init", trade(&casino, token, "USD")).await.0.refused(401, "unknown");
    as_user("p").await.refused(401, "another player's");
    trade(&casino, token, "EUR").await.refused(401, "this launch is in USD");
    assert_eq!(as_user("q").await.body["returnUrl"], "https://casino.example/");
}

#[tokio::test]
async fn demo_stays_here_and_real_money_never_enters() {
    let (casino, _platform, player) = start().await;
    for kind in ["deposit", "withdrawal"] {
        casino.transfer(&player, kind, "1").await.refused(400, "USD is held in the operator's own wallet");
    }
    let login = |currency: Option<&str>| json!({"username": "ann", "password": "a long password", "currency": currency});
    casino.post("/api/auth/register", "", login(Some("USD"))).await.refused(400, "DEMO only");
    let session = casino.post("/api/auth/register", "", login(None)).await.data();
    assert_eq!(session["user"]["currency"], "DEMO");
    casino.post("/api/auth/login", "", login(Some("USD"))).await.refused(400, "DEMO only");
    let switch =
        casino.post("/api/auth/currency", session["token"].as_str().unwrap(), json!({"currency": "EUR"}));
    switch.await.refused(400, "DEMO only");
    assert_eq!(casino.get("/api/site", "").await.data()["operatorWallet"], true);

    let launched = casino.funded("DEMO", "20").await;
    MinesClient::connect(&casino, &launched.token).await.begin(&casino, "5", 1).await;
    assert_eq!(casino.balance(&launched).await, "15.00");
    assert_eq!(casino.number("SELECT count(*) FROM wallet_calls"), 0);
}

async fn refresh(casino: &Casino, player: &Player) -> Reply {
    casino.post("/api/user/balance/refresh", &player.token, json!({"game": "color"})).await
}

#[tokio::test]
async fn a_deposit_shows_when_the_balance_is_asked_for_again_and_a_crowd_of_requests_makes_one_call() {
    let (casino, platform, player) = start().await;
    let mut client = MinesClient::connect(&casino, &player.token).await;
    platform.books.lock().open("p", 15_000);
    let (reply, init) = platform.accepting("init", refresh(&casino, &player)).await;
    assert_eq!([&init["token"], &init["gameMode"]], [&token_of("p"), "color"]);
    assert_eq!((&reply.data()["balance"], &init["data"]["refresh"]), (&json!("150.00"), &json!(true)));
    assert_eq!(client.push("onBalanceChange").await["balance"], "150.00");

    // Each would wait for its own answer if it made a call. The one call is answered for another player.
    let crowd = futures_util::future::join_all((0..20).map(|_| refresh(&casino, &player)));
    let mistake =
        async { platform.next("init").await.answer(200, json!({"code": "OK", "userId": "q", "balance": 7})) };
    let (replies, _) = tokio::join!(crowd, mistake);
    assert_eq!(replies.iter().filter(|reply| reply.status == 502).count(), 1);
    assert_eq!(casino.balance(&player).await, "150.00");
}

#[tokio::test]
async fn a_slow_answer_about_the_balance_does_not_undo_a_bets() {
    let (casino, platform, player) = start().await;
    let overtake = async {
        let init = platform.next("init").await;
        platform.accepting("bet", color_bet(&casino, &player, 10)).await.0.data();
        init.answer(200, json!({"code": "OK", "userId": "p", "balance": 100}))
    };
    assert_eq!(tokio::join!(refresh(&casino, &player), overtake).0.data()["balance"], "90.00");
}

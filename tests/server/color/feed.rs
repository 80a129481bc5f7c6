use tokio::net::TcpStream;
use tokio_tungstenite::tungstenite::Error;

use super::*;

async fn listen(api: &Api, player: &Player) -> Socket {
    let mut feed = Socket::connect(api, &format!("/ws/color?token={}", player.token)).await;
    assert_eq!(feed.json().await["type"], "PERIOD_STARTED");
    assert_eq!(feed.json().await, json!({"type": "BALANCE", "currency": "DEMO", "balance": "10000.00"}));
    feed
}

#[tokio::test]
async fn everyone_hears_each_phase_and_nothing_of_the_bets() {
    let casino = Casino::start().await;
    let mut feed = Socket::connect(&casino, "/ws/color").await;
    assert_eq!(feed.json().await, json!({"type": "PERIOD_STARTED", "period": current(&casino).await}));
    feed.send("not even JSON").await;
    three_bets(&casino).await;

    casino.clock.advance(Duration::from_secs(150));
    let closed = feed.json().await;
    assert_eq!(closed, json!({"type": "BETTING_CLOSED", "period": current(&casino).await}));
    let hidden = ["totalGreenBets", "totalPurpleBets", "totalRedBets", "winningColor"];
    assert_eq!(pick(&closed["period"], &hidden), json!([0, 0, 0, null]));
    assert_eq!(Socket::connect(&casino, "/ws/color?token=").await.json().await, closed);
    let console = casino.get("/api/admin/actors/color_clock/main", OPERATOR_KEY).await;
    assert_eq!(console.body["data"]["state"]["periodId"], "20251018001");
    let seed = seed_of(&casino, &closed["period"]);
    assert!(!console.text.contains(&seed) && !closed.to_string().contains(&seed));

    casino.clock.advance(Duration::from_secs(30));
    assert_eq!(feed.json().await, json!({"type": "PERIOD_COMPLETED", "period": results(&casino).await[0]}));
    assert_eq!(feed.json().await, json!({"type": "PERIOD_STARTED", "period": current(&casino).await}));
}

#[tokio::test]
async fn each_of_a_players_sockets_hears_their_own_bets_and_balance() {
    let casino = Casino::start().await;
    let (player, other) = (casino.guest().await, casino.guest().await);
    let mut feeds = [listen(&casino, &player).await, listen(&casino, &player).await];
    bet(&casino, &other, "purple", 200).await.data();
    bet(&casino, &other, "red", 300).await.data();
    bet(&casino, &player, "green", 100).await.data();
    for feed in &mut feeds {
        assert_eq!(feed.json().await["balance"], "9900.00");
    }
    next_period(&casino).await;
    let won = history(&casino, &player).await.remove(0);
    assert_eq!(won["winAmount"], 180);
    for feed in &mut feeds {
        let mut heard = Vec::new();
        for _ in 0..5 {
            heard.push(feed.json().await);
        }
        // The balance comes from the wallet, so its place among the others is not fixed.
        let (balance, rest): (Vec<_>, Vec<_>) =
            heard.into_iter().partition(|message| message["type"] == "BALANCE");
        assert_eq!(column(&balance, "balance"), json!(["10080.00"]));
        let order = json!(["BETTING_CLOSED", "BET_SETTLED", "PERIOD_COMPLETED", "PERIOD_STARTED"]);
        assert_eq!((column(&rest, "type"), &rest[1]["bet"]), (order, &won));
    }
    casino.transfer(&player, "withdrawal", "80").await.data();
    assert_eq!(feeds[0].json().await["balance"], "10000.00");
}

#[tokio::test]
async fn a_bad_token_or_a_plain_request_is_refused() {
    let casino = Casino::start().await;
    let stream = TcpStream::connect(casino.address).await.unwrap();
    let refused =
        tokio_tungstenite::client_async(format!("ws://{}/ws/color?token=x", casino.address), stream).await;
    assert!(matches!(refused, Err(Error::Http(response)) if response.status() == 401));
    casino.get("/ws/color", "").await.refused(400, "WebSocket");
}

use std::time::Duration;

use futures_util::future::join_all;
use serde_json::{Value, json};

use crate::support::{Casino, OPERATOR_ID, OPERATOR_KEY};

fn with(base: &Value, field: &str, value: Value) -> Value {
    let mut changed = base.clone();
    changed[field] = value;
    changed
}

#[tokio::test]
async fn a_launch_is_good_for_an_hour_in_its_own_currency() {
    let casino = Casino::start().await;
    let request = json!({"playerId": "a/b c", "currency": "usd", "game": "mines", "nickname": "Ace", "returnUrl": "https://casino.example/lobby"});
    let launch = casino.post("/api/operator/launch", OPERATOR_KEY, &request).await.data();
    let token = launch["authToken"].as_str().unwrap();
    assert_eq!(
        launch["url"],
        format!("http://{}/mines?operator={OPERATOR_ID}&authToken={token}&currency=USD", casino.address)
    );

    let trade = json!({"operator": launch["operator"], "auth_token": token, "currency": "USD", "game_mode": "platform-mines"});
    for mode in ["platform-mines", "color", "monopoly"] {
        let reply = casino.post("/api/auth", "", with(&trade, "game_mode", json!(mode))).await;
        assert_eq!(reply.body["returnUrl"], request["returnUrl"]);
        let profile = casino.get("/api/user/profile", reply.body["data"].as_str().unwrap()).await.data();
        assert_eq!((&profile["playerId"], &profile["nickname"]), (&json!("a/b c"), &json!("Ace")));
    }
    assert_eq!(
        casino.get("/api/operator/players/a%2Fb%20c", OPERATOR_KEY).await.data(),
        json!({"playerId": "a/b c", "nickname": "Ace", "balances": {"USD": "0.00"}})
    );
    for (field, value, status, words) in [
        ("operator", token, 401, "unknown operator"),
        ("auth_token", OPERATOR_ID, 401, "unknown"),
        ("currency", "EUR", 401, "in USD"),
        ("game_mode", "poker", 400, "game_mode"),
    ] {
        casino.post("/api/auth", "", with(&trade, field, json!(value))).await.refused(status, words);
    }
    casino.clock.advance(Duration::from_secs(3600));
    casino.post("/api/auth", "", trade).await.refused(401, "expired");
}

#[tokio::test]
async fn a_demo_launch_gives_a_funded_guest_with_the_casinos_links_and_language() {
    let casino = Casino::with("demo.enabled = false").await;
    let links = ["returnUrl", "depositUrl", "inviteUrl"];
    let request = json!({"demo": true, "game": "monopoly", "table": "00ABCDEF", "lang": "pt-BR"});
    let request = links
        .iter()
        .fold(request, |request, name| with(&request, name, json!(format!("https://casino.example/{name}"))));
    let launch = casino.post("/api/operator/launch", OPERATOR_KEY, &request).await.data();
    assert!(launch["url"].as_str().unwrap().ends_with("&currency=DEMO&table=00ABCDEF&lang=pt"));
    let trade = json!({"operator": OPERATOR_ID, "auth_token": launch["authToken"], "currency": "DEMO"});
    let traded = casino.post("/api/auth", "", trade).await.body;
    assert_eq!(links.map(|name| &traded[name]), links.map(|name| &request[name]));
    assert_eq!([&traded["user"]["kind"], &traded["user"]["balance"]], ["guest", "10000.00"]);
    assert_eq!(
        casino.get("/api/user/profile", traded["data"].as_str().unwrap()).await.data(),
        traded["user"]
    );
    casino
        .post("/api/operator/launch", OPERATOR_KEY, with(&request, "table", json!("&x")))
        .await
        .refused(400, "Invalid table");
}

#[tokio::test]
async fn the_list_of_games_follows_the_settings_and_the_pauses() {
    let casino = Casino::with("monopoly.rake_percent = 2.5").await;
    let list =
        async |query: &str| casino.get(&format!("/api/operator/games{query}"), OPERATOR_KEY).await.data();
    let column = |games: &Value, field: &str| json!([0, 1, 2].map(|index| &games[index][field]));
    casino.post("/api/admin/pause", OPERATOR_KEY, json!({"game": "mines"})).await.data();
    let games = list("").await;
    assert_eq!(column(&games, "game"), json!(["mines", "color", "monopoly"]));
    assert_eq!(column(&games, "returnToPlayer"), json!(["95.00", "95.00", "97.50"]));
    assert_eq!(column(&games, "paused"), json!([true, false, false]));
    assert_eq!(games[1]["languages"], json!(["en", "hi", "pt", "es", "ru", "tr", "id", "ar"]));
    assert_eq!(games[1]["currencies"], games[0]["currencies"]);
    let cover =
        games[1]["thumbnailUrl"].as_str().unwrap().strip_prefix(&format!("http://{}", casino.address));
    assert_eq!(casino.get(cover.unwrap(), "").await.headers["content-type"], "image/svg+xml");
    assert_ne!(list("?lang=ru").await[1]["name"], games[1]["name"]);
    casino.put("/api/admin/color/tables/fair", OPERATOR_KEY, json!({"enabled": false})).await.data();
    assert_eq!(list("").await[1]["currencies"], json!(["DEMO"]));
}

#[tokio::test]
async fn a_bad_launch_creates_nobody() {
    let casino = Casino::start().await;
    let good = json!({"playerId": "p", "currency": "USD", "game": "mines"});
    let cases = [
        ("playerId", json!("x".repeat(129)), 400, "Invalid playerId"),
        ("playerId", json!("croupier:new"), 404, "Player not found"),
        ("currency", json!("JPY"), 400, "not enabled"),
        ("game", json!("poker"), 400, "game"),
        ("returnUrl", json!("javascript:alert(1)"), 400, "returnUrl"),
        ("depositUrl", json!("data:text/html,x"), 400, "depositUrl"),
        ("playerId", Value::Null, 400, "playerId"),
        ("currency", Value::Null, 400, "`currency` is required"),
        ("nickname", json!("a\nb"), 400, "Invalid nickname"),
    ];
    for (field, value, status, words) in cases {
        casino
            .post("/api/operator/launch", OPERATOR_KEY, with(&good, field, value))
            .await
            .refused(status, words);
    }
    assert_eq!(casino.number("SELECT count(*) FROM players"), 0);
    casino.post("/api/operator/launch", "wrong", &good).await.refused(401, "Unauthorized");
    casino.post("/api/operator/launch", &casino.guest().await.token, &good).await.refused(403, "Forbidden");
}

#[tokio::test]
async fn a_transfer_happens_once_however_often_it_is_sent() {
    let mut casino = Casino::start().await;
    let deposit = json!({"id": "t1", "playerId": "p", "currency": "USD", "type": "deposit", "amount": "100"});
    for reply in
        join_all((0..20).map(|_| casino.post("/api/operator/transfers", OPERATOR_KEY, &deposit))).await
    {
        assert_eq!(reply.data(), json!({"balance": "100.00"}));
    }
    let player = casino.launch("p", "USD").await;
    assert_eq!(casino.transfer(&player, "withdrawal", "40.5").await.data()["balance"], "59.50");
    casino.restart().await;
    let repeat =
        casino.post("/api/operator/transfers", OPERATOR_KEY, with(&deposit, "amount", json!(1e2))).await;
    assert_eq!(repeat.data()["balance"], "100.00");
    for (field, value) in [("amount", "1"), ("type", "withdrawal"), ("playerId", "q"), ("currency", "EUR")] {
        casino
            .post("/api/operator/transfers", OPERATOR_KEY, with(&deposit, field, json!(value)))
            .await
            .refused(409, "different transfer");
    }
    casino.get("/api/operator/players/q", OPERATOR_KEY).await.refused(404, "Player not found");
    casino.transfer(&player, "withdrawal", "59.51").await.refused(400, "Insufficient balance");
    casino.transfer(&player, "deposit", "1,50").await.refused(400, "ambiguous");
    casino.transfer(&player, "deposit", "1.005").await.refused(400, "USD has 2 decimal places");
    assert_eq!(casino.balance(&player).await, "59.50");
}

#[tokio::test]
async fn the_cashier_funds_our_own_players_by_their_id() {
    let casino = Casino::start().await;
    let guest = casino.guest().await;
    assert_eq!(casino.transfer(&guest, "deposit", "5").await.data()["balance"], "10005.00");
}

#[tokio::test]
async fn deposits_stop_at_the_currencys_ceiling() {
    let casino = Casino::start().await;
    let player = casino.launch("p", "USD").await;
    let replies = join_all((0..8).map(|_| casino.transfer(&player, "deposit", "10000000000000000"))).await;
    assert_eq!(replies.iter().filter(|reply| reply.status == 200).count(), 2);
    casino.transfer(&player, "deposit", "0.01").await.refused(400, "past the limit");
    casino.transfer(&player, "withdrawal", "0.01").await.data();
    assert_eq!(casino.transfer(&player, "deposit", "0.01").await.data()["balance"], "20000000000000000.00");
}

#[tokio::test]
async fn every_listed_currency_can_be_enabled_with_its_own_decimals() {
    let casino = Casino::start().await;
    let codes = [
        (0, "JPY KRW VND CLP PYG XOF ISK"),
        (
            2,
            "INR USD EUR UAH RUB DEMO BRL KZT UZS IDR AZN KGS PKR BDT PEN COP MXN ARS BOB CRC SVC GTQ NIO PAB UYU CAD CZK ZAR BGN DKK RON AUD NZD CHF NOK HUF TRY PLN GBP NGN SEK ZMW TZS GHS SGD KES AED",
        ),
        (3, "KWD BHD"),
        (4, "CLF XAU"),
        (6, "ADA TRX USDT USDC XRP"),
        (8, "TON BTC ETC LTC ETH BCH BNB DASH DOGE XMR ZEC"),
    ];
    for (decimals, code) in
        codes.iter().flat_map(|(decimals, codes)| codes.split(' ').map(move |code| (decimals, code)))
    {
        let limits = json!({"minBetAmount": 1, "maxBetAmount": 5, "maxWinAmount": 500});
        let terms = casino.put(&format!("/api/admin/currencies/{code}"), OPERATOR_KEY, limits).await.data();
        assert_eq!((&terms["decimals"], &terms["enabled"]), (&json!(decimals), &json!(true)), "{code}");
    }
}

#[tokio::test]
async fn a_currencys_terms_are_checked_and_its_decimals_freeze_with_use() {
    let casino = Casino::start().await;
    let put = async |code: &str, body: Value| {
        casino.put(&format!("/api/admin/currencies/{code}"), OPERATOR_KEY, body).await
    };
    put("ABC", json!({})).await.refused(400, "neither an ISO 4217 code");
    put("JPY", json!({})).await.refused(400, "minBetAmount: is required");
    let limits =
        json!({"minBetAmount": 10, "maxBetAmount": 1000, "maxWinAmount": 50_000, "betPresets": [10, "50"]});
    for (field, value) in [
        ("minBetAmount", json!(0.5)),
        ("maxBetAmount", json!(5)),
        ("maxWinAmount", json!(999)),
        ("maxWinAmount", json!(1e16)),
        ("betPresets", json!([1])),
        ("decimals", json!(9)),
    ] {
        let reply = put("JPY", with(&limits, field, value)).await;
        reply.refused(400, field);
        assert_eq!(reply.body["field"], field);
    }
    put("jpy", limits).await.data();
    assert_eq!(put("JPY", json!({"decimals": 1})).await.data()["betPresets"], json!(["10.0", "50.0"]));

    let player = casino.funded("JPY", "70.5").await;
    put("JPY", json!({"decimals": 0})).await.refused(409, "cannot change");
    put("JPY", json!({"enabled": false})).await.data();
    casino.transfer(&player, "deposit", "1").await.refused(400, "JPY is not enabled");
    assert_eq!(casino.transfer(&player, "withdrawal", "70.5").await.data()["balance"], "0.0");
}

#[tokio::test]
async fn rates_are_set_exactly_or_not_at_all() {
    let casino = Casino::start().await;
    let reply = casino
        .put("/api/operator/rates", OPERATOR_KEY, r#"{"eur": 0.91234567890123456789, "JPY": "150"}"#)
        .await;
    assert!(reply.text.contains(r#""EUR":0.91234567890123456789,"INR":87.503,"JPY":150,"#), "{}", reply.text);
    casino.put("/api/operator/rates", OPERATOR_KEY, json!({"EUR": 2, "ZZZ": 1})).await.refused(400, "ZZZ");
    casino.put("/api/operator/rates", OPERATOR_KEY, json!({"EUR": -2})).await.refused(400, "EUR");
    assert_eq!(casino.put("/api/operator/rates", OPERATOR_KEY, "{}").await.text, reply.text);
}

#[tokio::test]
async fn a_search_ignores_case_and_unicode_form() {
    let casino = Casino::start().await;
    for (id, nickname) in [("1", "Иван"), ("2", "Jose\u{301}"), ("Zoë", "x")] {
        let launch = json!({"playerId": id, "currency": "USD", "game": "mines", "nickname": nickname});
        casino.post("/api/operator/launch", OPERATOR_KEY, launch).await.data();
    }
    for (text, id) in [("иван", "1"), ("ИВ", "1"), ("JOSÉ", "2"), ("zoe\u{308}", "Zoë")] {
        let found = casino.get(&format!("/api/admin/search?q={text}"), OPERATOR_KEY).await.data();
        assert_eq!(found["players"].as_array().unwrap().len(), 1, "{text}");
        assert_eq!(found["players"][0]["playerId"], id, "{text}");
    }
}

#[tokio::test]
async fn a_password_is_the_same_in_either_unicode_form() {
    use argon2::password_hash::PasswordHasher;
    let casino = Casino::start().await;
    let (composed, decomposed) = ("café au lait", "cafe\u{301} au lait");
    let enter = async |route: &str, password: &str| {
        let body = json!({"username": "ann", "password": password});
        casino.post(&format!("/api/auth/{route}"), "", body).await.status
    };
    assert_eq!([enter("register", decomposed).await, enter("login", composed).await], [200, 200]);
    // As 0.1.0 stored it.
    let hash = argon2::Argon2::default().hash_password(decomposed.as_bytes()).unwrap();
    casino.sql(&format!("UPDATE players SET password_hash = '{hash}'"));
    for (password, status) in [(decomposed, 200), (composed, 200), ("cafe au lait", 401)] {
        assert_eq!(enter("login", password).await, status);
    }
}

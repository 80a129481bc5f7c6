use std::time::Duration;

use reqwest::Method;
use serde_json::json;

use crate::support::{Casino, OPERATOR_ID, OPERATOR_KEY, Reply, Socket};

#[tokio::test]
async fn a_guest_starts_with_play_money() {
    let casino = Casino::start().await;
    let data = casino.post("/api/auth/guest", "", "").await.data();
    let (token, user) = (data["token"].as_str().unwrap(), &data["user"]);
    assert_eq!((&user["balance"], &user["currency"]), (&json!("10000.00"), &json!("DEMO")));
    assert!(user["id"].is_i64() && user["playerId"].as_str().unwrap().starts_with("croupier:"));
    user["userId"].as_str().unwrap().parse::<uuid::Uuid>().unwrap();
    assert_eq!(&casino.get("/api/user/profile", token).await.data(), user);
    assert_eq!(
        casino.get("/api/user/transactions", token).await.data(),
        json!([{"id": 1, "type": "deposit", "game": null, "currency": "DEMO", "amount": "10000.00",
                "balanceAfter": "10000.00", "pending": false, "createdAt": "2025-10-18T00:00:00.000Z"}])
    );
}

#[tokio::test]
async fn a_registered_player_logs_in_again_in_any_currency() {
    let mut casino = Casino::start().await;
    let registered = casino
        .post("/api/auth/register", "", json!({"username": "Ace_1", "password": "long enough"}))
        .await
        .data();
    casino.restart().await;
    let again = casino
        .post("/api/auth/login", "", json!({"username": "ace_1", "password": "long enough"}))
        .await
        .data();
    assert_eq!(again["user"], registered["user"]);
    assert_eq!(again["user"]["balance"], "10000.00");

    let body = json!({"username": "Ace_1", "password": "long enough", "currency": " btc "});
    let in_coin = casino.post("/api/auth/login", "", body).await.data();
    assert_eq!(
        (&in_coin["user"]["id"], &in_coin["user"]["balance"]),
        (&again["user"]["id"], &json!("0.00000000"))
    );
    let switched = casino
        .post("/api/auth/currency", in_coin["token"].as_str().unwrap(), json!({"currency": "EUR"}))
        .await
        .data();
    assert_eq!(
        casino.get("/api/user/profile", switched["token"].as_str().unwrap()).await.data()["currency"],
        "EUR"
    );
    casino
        .post("/api/auth/currency", &casino.guest().await.token, json!({"currency": "EUR"}))
        .await
        .refused(403, "registered");
    assert_eq!(casino.number("SELECT count(*) FROM players WHERE password_hash LIKE '$argon2id$%'"), 1);
}

#[tokio::test]
async fn a_bad_sign_up_or_login_names_its_cause_and_creates_nobody() {
    let casino = Casino::start().await;
    casino
        .post("/api/auth/register", "", json!({"username": "taken", "password": "long enough"}))
        .await
        .data();
    let cases = [
        ("register", r#"{"username":"TAKEN","password":"long enough"}"#, 409, "taken"),
        ("register", r#"{"username":"<b>x</b>","password":"long enough"}"#, 400, "Invalid username"),
        ("register", r#"{"username":"new","password":"short"}"#, 400, "Invalid password"),
        (
            "register",
            r#"{"username":"new","password":"long enough","currency":"JPY"}"#,
            400,
            "JPY is not enabled",
        ),
        (
            "register",
            r#"{"username":"new","password":"long enough","currency":"$"}"#,
            400,
            "Invalid currency",
        ),
        ("register", r#"{"username":7,"password":"long enough"}"#, 400, "username: invalid type"),
        ("register", r#"{"username":"new"}"#, 400, "`password` is required"),
        ("register", r#"{"username":"#, 400, "Invalid JSON"),
        ("register", r#"["new","long enough",null]"#, 400, "a JSON object"),
        ("register", &" ".repeat(70_000), 413, "larger than"),
        ("login", r#"{"username":"taken","password":"not that one"}"#, 401, "Wrong username or password"),
        ("login", r#"{"username":"' OR 1 --","password":"long enough"}"#, 401, "Wrong username or password"),
    ];
    for (route, body, status, words) in cases {
        casino.post(&format!("/api/auth/{route}"), "", body).await.refused(status, words);
    }
    assert_eq!(casino.number("SELECT count(*) FROM players"), 1);
}

#[tokio::test]
async fn demo_and_registration_can_be_switched_off() {
    let casino = Casino::with("demo.enabled = false").await;
    casino.post("/api/auth/guest", "", "").await.refused(403, "Guest play is switched off");
    let body = json!({"username": "plain", "password": "long enough"});
    assert_eq!(casino.post("/api/auth/register", "", &body).await.data()["user"]["balance"], "0.00");
    Casino::with("accounts.registration = false")
        .await
        .post("/api/auth/register", "", body)
        .await
        .refused(403, "Registration");
}

#[tokio::test]
async fn a_token_that_is_expired_forged_or_foreign_gets_401() {
    let casino = Casino::start().await;
    let token = casino.guest().await.token;
    let claims: serde_json::Value = json!({"sid": 1, "player": 1, "currency": "DEMO", "exp": 1_760_832_000});
    let secret = std::fs::read_to_string(casino.folder().join("token.key")).unwrap();
    let key = jsonwebtoken::EncodingKey::from_secret(
        format!("{}:{}", secret.trim(), casino.services().epoch).as_bytes(),
    )
    .unwrap();
    let signed = jsonwebtoken::encode(&jsonwebtoken::Header::default(), &claims, &key).unwrap();
    casino.get("/api/user/profile", &signed).await.data();

    // The header is that of HS512, over a signature that is good for it under HS256.
    let other = format!("eyJhbGciOiJIUzUxMiJ9.{}", signed.split('.').nth(1).unwrap());
    let signature =
        jsonwebtoken::crypto::sign(other.as_bytes(), &key, jsonwebtoken::Algorithm::HS256).unwrap();
    let unsigned = format!("eyJhbGciOiJub25lIn0.{}.", token.split('.').nth(1).unwrap());
    let foreign = Casino::start().await.guest().await.token;
    for bad in [&format!("{other}.{signature}"), &unsigned, &foreign, "nonsense", OPERATOR_KEY] {
        casino.get("/api/user/profile", bad).await.refused(401, "invalid");
    }
    casino.get("/api/user/profile", "").await.refused(401, "required");
    casino.clock.advance(Duration::from_secs(24 * 3600 - 1));
    casino.get("/api/user/profile", &token).await.data();
    casino.clock.advance(Duration::from_secs(6));
    casino.get("/api/user/profile", &token).await.refused(401, "expired");
}

#[tokio::test]
async fn transactions_are_paged_newest_first() {
    let casino = Casino::start().await;
    let (player, other) = (casino.funded("USD", "1").await, casino.funded("USD", "9").await);
    for amount in ["2", "3"] {
        casino.transfer(&player, "deposit", amount).await.data();
        casino.transfer(&other, "withdrawal", amount).await.data();
    }
    let page =
        async |query: &str| casino.get(&format!("/api/user/transactions?{query}"), &player.token).await;
    let first = page("limit=2").await.data();
    assert_eq!(
        [&first[0]["balanceAfter"], &first[1]["balanceAfter"], &first[2]],
        [&json!("6.00"), &json!("3.00"), &json!(null)]
    );
    let rest = page(&format!("limit=99999999999&before={}", first[1]["id"])).await.data();
    assert_eq!([&rest[0]["amount"], &rest[1]], [&json!("1.00"), &json!(null)]);
    let others_newest = casino.get("/api/user/transactions", &other.token).await.data()[0]["id"].clone();
    assert_eq!(page(&format!("before={others_newest}")).await.data(), json!([]));
    page("limit=0").await.refused(400, "Invalid limit");
    page("before=x").await.refused(400, "Invalid query");
}

#[tokio::test]
async fn preflights_and_refusals_carry_cors_headers_for_allowed_origins_alone() {
    let casino = Casino::with("web.allowed_origins = ['https://casino.example']").await;
    for (origin, allowed) in [("https://casino.example", true), ("https://other.example", false)] {
        let preflight = casino
            .request(Method::OPTIONS, "/api/user/profile", "")
            .header("access-control-request-method", "GET");
        let preflight = Reply::to(
            preflight.header("access-control-request-headers", "authorization").header("origin", origin),
        )
        .await;
        let refusal =
            Reply::to(casino.request(Method::GET, "/api/user/profile", "").header("origin", origin)).await;
        assert_eq!((preflight.status == 200, refusal.status), (allowed, 401));
        for reply in [&preflight, &refusal] {
            assert_eq!(
                reply.headers.get("access-control-allow-origin").is_some_and(|value| value == origin),
                allowed
            );
        }
        assert!(
            !allowed
                || refusal.headers["access-control-expose-headers"]
                    .to_str()
                    .unwrap()
                    .contains("country-code")
        );
    }
}

#[tokio::test]
async fn the_country_counts_only_from_a_trusted_proxy() {
    for (trusted, expected) in [("127.0.0.0/8", "DE"), ("192.0.2.1", "XX")] {
        let casino =
            Casino::with(&format!("[proxy]\ntrusted = ['{trusted}']\ncountry_header = 'CF-IPCountry'")).await;
        let launch = json!({"playerId": "p", "currency": "USD", "game": "mines"});
        let token =
            casino.post("/api/operator/launch", OPERATOR_KEY, launch).await.data()["authToken"].clone();
        let body = json!({"operator": OPERATOR_ID, "auth_token": token, "currency": "USD", "game_mode": "platform-mines"});
        let reply =
            Reply::to(casino.request(Method::POST, "/api/auth", "").header("cf-ipcountry", "de").json(&body))
                .await;
        assert_eq!(reply.headers["country-code"], expected);
    }
}

#[tokio::test]
async fn the_balance_feed_follows_a_player_until_their_session_ends() {
    let casino = Casino::start().await;
    casino.get("/ws/balance", "").await.refused(401, "Unauthorized");
    let player = casino.guest().await;
    let mut feed = Socket::connect(&casino, &format!("/ws/balance?token={}", player.token)).await;
    assert_eq!(feed.json().await, json!({"type": "BALANCE", "currency": "DEMO", "balance": "10000.00"}));
    casino.post("/api/game/bet", &player.token, json!({"color": "red", "amount": 10})).await.data();
    assert_eq!(feed.json().await["balance"], "9990.00");
    casino.post("/api/auth/logout", &player.token, "").await;
    assert_eq!(feed.closed().await, Some(1008));
}

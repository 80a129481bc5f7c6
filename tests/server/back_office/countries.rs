use reqwest::Method;

use super::*;

const SETTINGS: &str = "proxy.country_header = 'CF-IPCountry'\ncolor.currency = 'USD'";

async fn deny(api: &Api, codes: Value) -> Reply {
    api.put("/api/admin/countries", OPERATOR_KEY, json!({"denied": codes})).await
}

async fn post_from(api: &Api, country: &str, path: &str, token: &str, body: Value) -> Reply {
    Reply::to(api.request(Method::POST, path, token).header("CF-IPCountry", country).json(&body)).await
}

/// Signs in from one country, with a launch that names another.
async fn launch(api: &Api, id: &str, named: Option<&str>, from: &str) -> Reply {
    let body = json!({"playerId": id, "currency": "USD", "game": "mines", "country": named});
    let launch = api.post("/api/operator/launch", OPERATOR_KEY, body).await.data();
    let trade = json!({"operator": launch["operator"], "auth_token": launch["authToken"], "currency": "USD"});
    post_from(api, from, "/api/auth", "", trade).await
}

#[track_caller]
fn kept_out(reply: Reply) {
    assert_eq!(
        (reply.status, pick(&reply.body, "code values")),
        (403, json!(["country_denied", {"country": "US"}]))
    );
}

#[tokio::test]
async fn no_way_of_signing_in_works_from_a_denied_country() {
    let casino = Casino::with(SETTINGS).await;
    let login = |name: &str| json!({"username": name, "password": "a long password"});
    let token = casino.post("/api/auth/register", "", login("ann")).await.data()["token"].clone();
    assert_eq!(deny(&casino, json!([" us", "FR", "US"])).await.data()["denied"], json!(["FR", "US"]));
    let players = casino.number("SELECT count(*) FROM players");
    kept_out(post_from(&casino, "US", "/api/auth/guest", "", json!({})).await);
    kept_out(post_from(&casino, "us", "/api/auth/register", "", login("bob")).await);
    assert_eq!(casino.number("SELECT count(*) FROM players"), players);
    kept_out(post_from(&casino, "US", "/api/auth/login", "", login("ann")).await);
    kept_out(post_from(&casino, "US", "/api/auth/currency", text(&token), json!({"currency": "EUR"})).await);
    kept_out(launch(&casino, "p", None, "US").await);
    kept_out(launch(&casino, "p", Some("us"), "DE").await);
    kept_out(launch(&casino, "p", None, "DE").await);
    assert_eq!(launch(&casino, "p", Some("MT"), "DE").await.status, 200);
    assert_eq!(read(&casino, "players/p").await["countries"], json!({"launch": "MT", "seen": "DE"}));
    post_from(&casino, "DE", "/api/auth/login", "", login("ann")).await.data();
    deny(&casino, json!([])).await.data();
    post_from(&casino, "US", "/api/auth/guest", "", json!({})).await.data();
}

#[tokio::test]
async fn a_player_who_is_signed_in_finishes_their_round_and_withdraws_but_stakes_no_real_money() {
    let casino = Casino::with(SETTINGS).await;
    let token = text(&launch(&casino, "p", None, "US").await.body["data"]).to_owned();
    let american = Player { token, player_id: "p".into(), currency: "USD".into() };
    casino.transfer(&american, "deposit", "100").await.data();
    let (traveller, demo) = (player(&casino, "q").await, casino.launch("p", "DEMO").await);
    casino.transfer(&demo, "deposit", "5").await.data();
    let mut mines = MinesClient::connect(&casino, &american.token).await;
    mines.begin(&casino, "10", 1).await;
    deny(&casino, json!(["US"])).await.data();

    assert_eq!(mines.action("payout").await["winAmount"], "10.70");
    assert_eq!(mines.call(play(1, 3)).await["code"], "country_denied");
    casino.transfer(&american, "withdrawal", "100.70").await.data();
    lose(&casino, &mut MinesClient::connect(&casino, &demo.token).await, "1").await;

    // A token that was given out elsewhere is no way in.
    let bet = json!({"color": "red", "amount": 10});
    kept_out(post_from(&casino, "US", "/api/game/bet?table=fair", &traveller.token, bet.clone()).await);
    let mut table = crate::support::Socket::with_headers(&casino, "/", &[("cf-ipcountry", "US")]).await;
    table.json().await;
    table
        .send(json!({"type": "CREATE_GAME", "playerId": "a", "token": traveller.token, "stakeAmount": 10}))
        .await;
    assert_eq!(table.json().await["code"], "country_denied");
    assert_eq!(casino.balance(&traveller).await, "100.00");
    post_from(&casino, "DE", "/api/game/bet?table=fair", &traveller.token, bet).await.data();
}

#[tokio::test]
async fn a_list_that_can_keep_nobody_out_says_so_and_a_wrong_code_is_refused() {
    let casino = Casino::start().await;
    let saved = deny(&casino, json!(["US"])).await.data();
    assert!(text(&saved["warning"]).contains("Set proxy.country_header"), "{saved}");
    assert_eq!(read(&casino, "controls").await["warnings"], json!([saved["warning"]]));
    assert_eq!(casino.put("/api/admin/countries", OPERATOR_KEY, &saved).await.data(), saved);
    // No proxy vouches for this header.
    assert_eq!(launch(&casino, "p", None, "US").await.status, 200);
    assert_eq!(launch(&casino, "p", Some("DE"), "US").await.status, 200);
    assert_eq!(read(&casino, "countries").await, json!({"denied": ["US"], "warning": null}));

    deny(&casino, json!(["UK"])).await.refused(400, "GB for the United Kingdom");
    let stale = json!({"denied": [], "expected": {"denied": ["FR"]}});
    refused_at(casino.put("/api/admin/countries", OPERATOR_KEY, stale).await, 409, "denied");
    let body = json!({"playerId": "p", "currency": "USD", "game": "mines", "country": "USA"});
    refused_at(casino.post("/api/operator/launch", OPERATOR_KEY, body).await, 400, "country");
    assert_eq!(rows(&json!(casino.changes("action=countries").await), "to"), json!([[{"denied": ["US"]}]]));
}

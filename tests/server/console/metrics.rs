use super::*;
use crate::monopoly::client::{lobby, plain};
use crate::support::mines::{play, step};
use crate::support::platform::trade;
use crate::support::{Process, eventually};

#[tokio::test]
async fn the_metrics_count_play_and_name_no_player_or_room() {
    let casino = Casino::start().await;
    let scrape = async || casino.get("/metrics", OPERATOR_KEY).await.text;
    let player = casino.funded("USD", "100").await;
    let mut mines = MinesClient::connect(&casino, &player.token).await;
    // Days apart, so that the sums come from both what is kept and what is read again.
    for _ in 0..3 {
        casino.clock.advance(Duration::from_secs(2 * 86_400));
        mines.begin(&casino, "10", 1).await;
        mines.action("payout").await;
        scrape().await;
    }
    let [host] = lobby(&casino, plain()).await;
    casino.get("/api/user/profile", "").await.refused(401, "token");
    act(&casino, "pause", json!({"game": "color"})).await.data();
    let text = scrape().await;
    for line in [
        r#"croupier_stakes_minor_units_total{game="mines",currency="USD"} 3000"#,
        r#"croupier_wins_minor_units_total{game="mines",currency="USD"} 3210"#,
        r#"croupier_rounds_total{game="mines",currency="USD"} 3"#,
        r#"croupier_actors{kind="monopoly_room"} 1"#,
        r#"croupier_game_paused{game="color"} 1"#,
        r#"croupier_http_requests_total{area="user",status="4xx"} 1"#,
        r#"croupier_http_request_duration_seconds_bucket{area="user",le="+Inf"} 1"#,
        "croupier_sockets 2",
        "croupier_wallet_failing 0",
    ] {
        assert!(text.lines().any(|found| found.trim_end_matches(".0") == line), "no {line} in {text}");
    }
    assert!(!text.contains(&player.player_id) && !text.contains(&host.code));
    assert!(!text.contains("wallet_call"), "there is no operator's wallet to call");
}

#[tokio::test]
async fn the_metrics_give_the_wallets_calls_the_disk_and_all_that_the_alerts_name() {
    let (casino, platform, player) = crate::callbacks::start().await;
    let mut mines = MinesClient::connect(&casino, &player.token).await;
    let board = mines.next_board(&casino, 3).await;
    tokio::join!(mines.call(play(10, 3)), async { platform.next("bet").await.refuse("INSUFFICIENT_FUNDS") });
    platform.accepting("bet", mines.call(play(10, 3))).await;
    mines.call(step(board.safe[0])).await;
    mines.action("payout").await;
    platform.next("withdraw").await.answer(500, "");
    tokio::join!(trade(&casino, "a token", "USD"), async { drop(platform.next("init").await) });

    let value = |text: &str, name: &str| -> f64 {
        let line = text.lines().find_map(|line| line.strip_prefix(&format!("croupier_{name} ")));
        line.unwrap_or_else(|| panic!("no {name} in {text}")).parse().unwrap()
    };
    let text = eventually("the failed withdraw is counted", async || {
        let text = casino.get("/metrics", OPERATOR_KEY).await.text;
        (value(&text, r#"wallet_call_seconds_count{action="withdraw"}"#) == 1.0).then_some(text)
    })
    .await;
    for (action, counts) in [
        ("init", [1, 0, 0, 1]),
        ("bet", [1, 1, 0, 0]),
        ("withdraw", [0, 0, 1, 0]),
        ("rollback", [0, 0, 0, 0]),
    ] {
        let found = ["ok", "refused", "error", "no_reply"].map(|outcome| {
            value(&text, &format!(r#"wallet_calls_total{{action="{action}",outcome="{outcome}"}}"#))
        });
        assert_eq!(found, counts.map(f64::from), "{action}");
    }
    assert!(value(&text, r#"wallet_call_seconds_sum{action="bet"}"#) > 0.0);
    assert_eq!(value(&text, concat!("build_info{version=\"", env!("CARGO_PKG_VERSION"), "\"}")), 1.0);
    // The files may have grown since.
    for (name, file) in [("database_bytes", "croupier.db"), ("database_log_bytes", "croupier.db-wal")] {
        let bytes = casino.folder().join(file).metadata().unwrap().len() as f64;
        assert!((1.0..=bytes).contains(&value(&text, name)), "{name} of {bytes} in {text}");
    }
    let size = fs4::total_space(casino.folder()).unwrap() as f64;
    assert_eq!(value(&text, r#"disk_size_bytes{folder="data"}"#), size);
    assert!((1.0..size).contains(&value(&text, r#"disk_free_bytes{folder="data"}"#)));

    let rules = include_str!("../../../deploy/alerts.yml");
    for name in rules
        .split(|letter: char| !letter.is_ascii_lowercase() && letter != '_')
        .filter(|word| word.starts_with("croupier_"))
    {
        assert!(
            text.lines().any(|line| line.split(['{', ' ']).next() == Some(name)),
            "an alert names {name}"
        );
    }
}

#[tokio::test]
async fn logs_are_json_on_request() {
    let folder = tempfile::tempdir().unwrap();
    let server = Process::start(folder.path(), &[("CROUPIER_LOG__FORMAT", "json")]);
    server
        .post("/api/admin/login", "", json!({"name": "x", "password": "a guess"}))
        .await
        .refused(401, "Wrong");
    let log = server.logged("a staff login failed").await;
    let lines: Vec<Value> = log.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let failure = lines.iter().find(|line| line["message"] == "a staff login failed").unwrap();
    assert_eq!(pick(failure, "level cause"), json!(["WARN", "unknown name"]));
}

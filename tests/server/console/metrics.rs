use super::*;
use crate::monopoly::client::{lobby, plain};
use crate::support::Process;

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

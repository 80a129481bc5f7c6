//! Time-outs and exclusions.

use super::*;

const NOON: &str = "2025-10-18T12:00:00.000Z";

#[tokio::test]
async fn a_break_stops_every_stake_until_its_end() {
    for (party, field, name) in [
        ("player", "timeoutUntil", "Time-out"),
        ("player", "excludedUntil", "Self-exclusion"),
        ("staff", "timeoutUntil", "Time-out"),
        ("operator", "excludedUntil", "Exclusion"),
    ] {
        let (mut casino, player) = start().await;
        assert_eq!(set(&casino, party, &player, json!({field: NOON})).await.data()[field], NOON);
        casino.restart().await;
        casino.clock.advance(12 * HOUR - MILLISECOND);
        let words = format!("{name}: this account cannot bet until {NOON}");
        let in_euros = casino.launch(&player.player_id, "EUR").await;
        MinesClient::connect(&casino, &in_euros.token).await.refused(play(1, 3), &words).await;
        let mut mines = MinesClient::connect(&casino, &player.token).await;
        mines.refused(grant_free_bet(&casino, &player).await, &words).await;

        casino.clock.advance(MILLISECOND);
        assert_eq!(limits(&casino, &player).await[field], Value::Null);
        lose(&casino, &mut mines, "1").await;
    }
}

#[tokio::test]
async fn an_excluded_player_stakes_nowhere_but_finishes_and_withdraws() {
    let (casino, player) = start().await;
    let mut mines = MinesClient::connect(&casino, &player.token).await;
    let board = mines.begin(&casino, "10", 0).await;
    set(&casino, "player", &player, json!({"excludedUntil": NOON})).await.data();
    mines.call(step(board.safe[0])).await;
    assert_eq!(mines.action("payout").await["winAmount"], "10.70");
    let words = format!("Self-exclusion: this account cannot bet until {NOON}");
    refused_everywhere(&casino, &player, "10", &words).await;
    assert_eq!(casino.transfer(&player, "withdrawal", "1000.70").await.data()["balance"], "0.00");
}

#[tokio::test]
async fn nobody_can_shorten_a_break() {
    let (casino, player) = start().await;
    let (sooner, later) = ("2025-10-18T11:59:59.999Z", "2030-01-01T00:00:00.000Z");
    for field in ["timeoutUntil", "excludedUntil"] {
        set(&casino, "player", &player, json!({field: NOON})).await.data();
        for wanted in [json!(sooner), json!("2020-01-01T00:00:00Z"), Value::Null] {
            let reply = set(&casino, "player", &player, json!({field: wanted, "dailyLoss": 5})).await;
            reply.refused(409, &format!("cannot be shortened: it runs until {NOON}"));
            assert_eq!(reply.body["field"], field);
        }
        for party in ["staff", "operator"] {
            for wanted in [Value::Null, json!(sooner)] {
                assert_eq!(set(&casino, party, &player, json!({field: wanted})).await.data()[field], NOON);
            }
        }
        assert_eq!(set(&casino, "player", &player, json!({field: NOON})).await.data()["inForce"], json!([]));
    }
    set(&casino, "staff", &player, json!({"timeoutUntil": later})).await.data();
    color_bet(&casino, &player, "10")
        .await
        .refused(403, &format!("Time-out: this account cannot bet until {later}"));
}

#[tokio::test]
async fn the_operator_can_exclude_a_player_who_has_not_played_yet() {
    let (casino, _) = start().await;
    let path = "/api/operator/players/new%2Fplayer/limits";
    casino.get(path, OPERATOR_KEY).await.refused(404, "Player not found");
    casino.put(path, OPERATOR_KEY, json!({"excludedUntil": "9999-12-31T23:59:59Z"})).await.data();
    let player = casino.launch("new/player", "USD").await;
    color_bet(&casino, &player, "10").await.refused(403, "until 9999-12-30T00:00:00.000Z");
}

#[tokio::test]
async fn a_refused_change_reads_no_history() {
    let (casino, player) = start().await;
    lose(&casino, &mut MinesClient::connect(&casino, &player.token).await, "10").await;
    let body = json!({"dailyLoss": 1, "timeoutUntil": "2000-01-01T00:00:00Z"});
    assert_eq!(set(&casino, "player", &player, body).await.status, 400);
    assert_eq!(casino.number("SELECT count(*) FROM loss_marks"), 0);
    set(&casino, "player", &player, json!({"dailyLoss": 1})).await.data();
    assert_eq!(casino.number("SELECT count(*) FROM loss_marks"), 1);
}

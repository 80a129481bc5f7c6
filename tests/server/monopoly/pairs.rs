//! The report of accounts that keep meeting.

use serde_json::{Value, json};

use super::client::*;
use crate::support::{Casino, OPERATOR_KEY, Player};

/// Everybody but the last leaves, in order.
async fn forfeit<const SEATS: usize>(casino: &Casino, players: [&Player; SEATS]) -> String {
    let mut seats = started(casino, players.map(|player| paying(player, "10"))).await;
    for seat in 0..SEATS - 1 {
        seats[seat].send("LEAVE_GAME").await;
        seats[SEATS - 1].until("PLAYER_DISCONNECTED").await;
    }
    text(&seats[SEATS - 1].until("GAME_ENDED").await["gameId"])
}

#[tokio::test]
async fn pairs_are_listed_with_their_forfeits_and_net_flow() {
    let casino = Casino::start().await;
    let ([mule, boss, other], _) = stakers::<3>(&casino).await;
    forfeit(&casino, [&mule, &boss]).await;
    forfeit(&casino, [&mule, &boss]).await;
    forfeit(&casino, [&boss, &mule]).await;
    let last = forfeit(&casino, [&mule, &other, &boss]).await;
    // As at a table that ended before forfeits were stored.
    casino.sql("UPDATE monopoly_seats SET forfeited = NULL WHERE table_id = 1");
    let get =
        async |query: &str| casino.get(&format!("/api/admin/monopoly/pairs?{query}"), OPERATOR_KEY).await;
    let pair = json!({
        "fromPlayerId": mule.player_id, "toPlayerId": boss.player_id, "currency": "DEMO", "games": 4,
        "fromForfeits": 3, "toForfeits": 1, "netFlow": "15.00", "lastGameId": last,
    });
    assert_eq!(get("").await.data(), json!([pair]));
    assert_eq!(column(&get("minGames=1&offset=1").await.data(), "netFlow"), json!(["5.00", "0.00"]));
    for query in ["currency=USD", "to=2025-10-17", "from=2025-10-19"] {
        assert_eq!(get(query).await.data(), Value::Array(Vec::new()), "{query}");
    }
    assert!(get("format=csv").await.text.contains(",DEMO,4,3,1,15.00,"));
    get("from=yesterday").await.refused(400, "Invalid from");
}

#[tokio::test]
async fn a_rake_that_rounds_to_nothing_is_not_in_the_theoretical_return() {
    let casino = Casino::with("monopoly.rake_percent = 0.01").await;
    let ([one, other], _) = stakers::<2>(&casino).await;
    forfeit(&casino, [&one, &other]).await;
    let report = casino.get("/api/admin/reports/ggr", OPERATOR_KEY).await.data();
    assert_eq!(column(&report, "theoreticalReturn"), json!(["100.00"]));
}

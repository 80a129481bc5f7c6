use super::*;

#[tokio::test]
async fn an_annulled_break_ends_in_seven_days_and_is_logged() {
    let (casino, player) = start().await;
    let forever = json!({"excludedUntil": "9999-12-31T23:59:59Z", "timeoutUntil": "2025-10-19T00:00:00Z"});
    set(&casino, "player", &player, forever).await.data();
    let (path, ada) =
        (format!("/api/admin/players/{}/breaks/annul", player.player_id), casino.staff("ada", "admin").await);
    casino.post(&path, &ada, "{}").await.refused(400, "reason");
    casino.post(&path, &ada, json!({"reason": "Stolen", "setBy": "thief"})).await.refused(400, "setBy");

    let after = casino.post(&path, &ada, json!({"reason": "Stolen"})).await.data();
    assert_eq!(
        [&after["excludedUntil"], &after["timeoutUntil"]],
        ["2025-10-25T00:00:00.000Z", "2025-10-19T00:00:00.000Z"]
    );
    casino.post(&path, &ada, json!({"reason": "Again"})).await.refused(409, "more than 7 days");
    let logged = &casino.changes("action=player.annul-break").await[0];
    assert_eq!([&logged["who"], &logged["reason"]], ["ada", "Stolen"]);
    assert!(logged["from"]["excludedUntil"].as_str().unwrap().starts_with("9999"));

    casino.clock.advance(7 * DAY - MILLISECOND);
    let player = casino.launch(&player.player_id, "USD").await;
    let mut mines = MinesClient::connect(&casino, &player.token).await;
    mines.refused(play(1, 3), "Self-exclusion").await;
    casino.clock.advance(MILLISECOND);
    mines.begin(&casino, "1", 0).await;
}

#[tokio::test]
async fn an_annulment_leaves_the_other_parties_breaks() {
    let (casino, player) = start().await;
    set(&casino, "player", &player, json!({"excludedUntil": "2099-01-01T00:00:00Z"})).await.data();
    set(&casino, "operator", &player, json!({"excludedUntil": "2030-01-01T00:00:00Z"})).await.data();
    let path = format!("/api/admin/players/{}/breaks/annul", player.player_id);
    for (party, until) in [("player", "2030-01-01T00:00:00.000Z"), ("operator", "2025-10-25T00:00:00.000Z")] {
        let after =
            casino.post(&path, OPERATOR_KEY, json!({"reason": "A mistake", "setBy": party})).await.data();
        assert_eq!(after["excludedUntil"], until);
    }
}

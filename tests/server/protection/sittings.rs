use super::*;

async fn report(api: &Api, player: &Player, count: Value) -> Value {
    api.post("/api/user/activity", &player.token, count).await.data()["sitting"].take()
}

async fn sitting(api: &Api, player: &Player) -> Value {
    api.get("/api/user/activity", &player.token).await.data()["sitting"].take()
}

#[tokio::test]
async fn a_sitting_counts_each_currency_by_itself_on_every_device_until_a_long_absence() {
    let (mut casino, player) = start().await;
    color_bet(&casino, &player, "10").await.data();
    assert_eq!(sitting(&casino, &player).await, json!(null));
    assert_eq!(report(&casino, &player, json!({})).await["results"], json!([]));
    color_bet(&casino, &player, "45").await.data();
    let in_demo = casino.launch(&player.player_id, "DEMO").await;
    casino.transfer(&in_demo, "deposit", "20").await.data();
    lose(&casino, &mut MinesClient::connect(&casino, &in_demo.token).await, "3").await;
    casino.clock.advance(Duration::from_secs(20));
    report(&casino, &player, json!({})).await;
    casino.restart().await;
    assert_eq!(
        report(&casino, &in_demo, json!({})).await,
        json!({"startedAt": "2025-10-18T00:00:00.000Z", "playedMs": 20_000, "checkedMs": 0, "results": [
            {"currency": "DEMO", "decimals": 2, "netResult": "-3.00"},
            {"currency": "USD", "decimals": 2, "netResult": "-45.00"},
        ]})
    );

    casino.clock.advance(HOUR / 2 - MILLISECOND);
    let paused = report(&casino, &player, json!({})).await;
    assert_eq!(paused["playedMs"], 20_000);
    casino.clock.advance(HOUR / 2);
    assert_eq!(sitting(&casino, &player).await, json!(null));
    let next = report(&casino, &player, json!({"startedAt": paused["startedAt"], "playedMs": 99_000})).await;
    assert_eq!([&next["playedMs"], &next["results"]], [&json!(0), &json!([])]);
}

#[tokio::test]
async fn a_page_can_raise_the_count_and_cannot_lower_it_or_answer_a_check_in_advance() {
    let (casino, player) = start().await;
    let started_at = report(&casino, &player, json!({})).await["startedAt"].take();
    for (told, kept) in
        [([5000, 1000], [5000, 1000]), ([0, 0], [5000, 1000]), ([6000, 900_000], [6000, 6000])]
    {
        let count = json!({"startedAt": started_at, "playedMs": told[0], "checkedMs": told[1]});
        let sitting = report(&casino, &player, count).await;
        assert_eq!([&sitting["playedMs"], &sitting["checkedMs"]], kept);
    }
}

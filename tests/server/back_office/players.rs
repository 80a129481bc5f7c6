use std::time::Duration;

use super::*;

/// `ann` wins, then `bob` loses, and `cy` never plays.
async fn three_players(casino: &Casino) {
    let (ann, bob) = (player(casino, "ann").await, player(casino, "bob").await);
    player(casino, "cy").await;
    casino.launch("ann", "EUR").await;
    win(casino, &mut MinesClient::connect(casino, &ann.token).await, "10").await;
    casino.clock.advance(Duration::from_secs(1));
    lose(casino, &mut MinesClient::connect(casino, &bob.token).await, "5").await;
    casino.transfer(&bob, "deposit", "50").await.data();
}

#[tokio::test]
async fn the_list_sorts_filters_and_pages() {
    let casino = Casino::start().await;
    three_players(&casino).await;
    casino
        .put("/api/admin/players/bob/blocked", OPERATOR_KEY, json!({"blocked": true, "reason": "r"}))
        .await
        .data();
    let exclusion = json!({"excludedUntil": "2027-01-01T00:00:00Z"});
    casino.put("/api/operator/players/cy/limits", OPERATOR_KEY, exclusion).await.data();
    for (query, expected) in [
        ("sort=&currency=&blocked=", json!(["bob", "ann", "ann", "cy"])),
        ("currency=usd&sort=balance", json!(["bob", "ann", "cy"])),
        ("currency=USD&sort=netResult", json!(["ann", "cy", "bob"])),
        ("currency=USD&sort=netResult&order=asc", json!(["bob", "cy", "ann"])),
        ("blocked=true", json!(["bob"])),
        ("excluded=true", json!(["cy"])),
        ("currency=USD&blocked=false&excluded=false", json!(["ann"])),
    ] {
        let (mut after, mut found) = (json!(""), Vec::new());
        while let Some(cursor) = after.as_str() {
            let page = read(&casino, &format!("players?{query}&limit=1&after={cursor}")).await;
            found.push(page["players"][0]["playerId"].clone());
            after = page["next"].clone();
        }
        assert_eq!(json!(found), expected, "{query}");
    }
    assert_eq!(
        rows(
            &read(&casino, "players?blocked=true").await["players"],
            "currency balance netResult lastPlayedAt excluded"
        ),
        json!([["USD", "145.00", "-5.00", "2025-10-18T00:00:01.000Z", false]])
    );
    for (query, field) in
        [("sort=balance", "currency"), ("sort=age", "sort"), ("blocked=1", "blocked"), ("after=7", "after")]
    {
        refused_at(casino.get(&format!("/api/admin/players?{query}"), OPERATOR_KEY).await, 400, field);
    }
}

#[tokio::test]
async fn a_search_goes_on_in_the_list() {
    let casino = Casino::start().await;
    let ids: Vec<String> = (0..101).map(|number| format!("Crowd-{number}")).collect();
    futures_util::future::join_all(ids.iter().map(|id| casino.launch(id, "USD"))).await;
    player(&casino, "other").await;
    let found = read(&casino, "search?q=crowd-").await;
    assert_eq!((found["players"].as_array().unwrap().len(), &found["morePlayers"]), (100, &json!(true)));
    assert_eq!(read(&casino, "players?q=crowd-&limit=500").await["players"].as_array().unwrap().len(), 101);
}

#[tokio::test]
async fn the_report_ranks_winners_first_and_its_sums_are_remade_when_they_do_not_fit() {
    let mut casino = Casino::start().await;
    three_players(&casino).await;
    let report =
        async |api: &Api, query: &str| read(api, &format!("reports/players?currency=USD&{query}")).await;
    let expected = json!([
        {"playerId": "ann", "stakes": "10.00", "wins": "10.70", "ggr": "-0.70", "rounds": 1},
        {"playerId": "bob", "stakes": "5.00", "wins": "0.00", "ggr": "5.00", "rounds": 1},
    ]);
    assert_eq!(report(&casino, "").await, expected);
    assert_eq!(report(&casino, "limit=1").await, json!([expected[0]]));
    assert_eq!(report(&casino, "to=2025-10-17").await, json!([]));
    for query in ["", "currency=XYZ", "currency=!"] {
        refused_at(
            casino.get(&format!("/api/admin/reports/players?{query}"), OPERATOR_KEY).await,
            400,
            "currency",
        );
    }

    let file = casino.folder().join("reports.db");
    std::fs::write(&file, "no database at all, and longer than a header").unwrap();
    assert_eq!(report(&casino, "").await, expected);
    // As in a copy of the folder whose ledger was copied first.
    let mut sums =
        <diesel::SqliteConnection as diesel::Connection>::establish(file.to_str().unwrap()).unwrap();
    let ahead = "UPDATE progress SET through = through + 2; UPDATE player_days SET wins = 999";
    diesel::connection::SimpleConnection::batch_execute(&mut sums, ahead).unwrap();
    drop(sums);
    assert_eq!(report(&casino, "").await, expected);

    casino.settings = "reports.time_zone = 'america/new_york'".into();
    casino.restart().await;
    assert_eq!(report(&casino, "to=2025-10-17").await, expected);
}

use super::*;

#[tokio::test]
async fn a_grant_ends_when_its_rounds_together_have_won_its_cap() {
    let casino = Casino::start().await;
    let player = casino.launch("p", "USD").await;
    let capped =
        json!({"bonusId": "b", "playerId": "p", "count": 5, "maxWinAmount": "4.50", "campaign": " May "});
    assert_eq!(
        pick(&grant(&casino, capped.clone()).await.data(), "campaign maxWinAmount"),
        json!(["May", "4.50"])
    );
    let mut mines = MinesClient::connect(&casino, &player.token).await;
    free_bet(&casino, &mut mines, "b", 1).await;
    assert_eq!(mines.action("payout").await["winAmount"], "2.14");
    assert_eq!(
        pick(&free_bet(&casino, &mut mines, "b", 2).await, "status winAmount"),
        json!(["win", "2.36"])
    );
    assert_eq!(free_bet(&casino, &mut mines, "b", 0).await["code"], "bonus_unavailable");
    let last = mines.drain().await.into_iter().rfind(|(event, _)| event == "onBonusChange").unwrap().1;
    assert!(last.to_string().contains("COMPLETED"), "{last}");
    assert_eq!(casino.balance(&player).await, "4.50");
    assert_eq!(
        pick(&grant(&casino, capped).await.data(), "status bonusAvailable played cost"),
        json!(["COMPLETED", 0, 2, "4.50"])
    );
    grant(&casino, json!({"bonusId": "b", "playerId": "p", "count": 5, "campaign": "May"}))
        .await
        .refused(409, "different");
    for (field, value) in
        [("maxWinAmount", json!(0)), ("maxWinAmount", json!("1.005")), ("campaign", json!("x".repeat(65)))]
    {
        refused_at(grant(&casino, json!({"bonusId": "c", "playerId": "p", field: value})).await, 400, field);
    }
}

#[tokio::test]
async fn a_pasted_list_is_granted_once_and_is_listed_and_reported_by_its_campaign() {
    let casino = Casino::start().await;
    let ann = player(&casino, "ann").await;
    for id in ["42", "bo b"] {
        casino.launch(id, "USD").await;
    }
    let list = async |text: &str| act(&casino, "player-lists", json!({"text": text})).await;
    let reading =
        list("Name;Player ID\r\nA;ann\r\nB; bo b\r\n\r\nC;4.2E+01\r\nD;42\r\nE;ann\r\n").await.data();
    assert_eq!(
        reading,
        json!({"playerIds": ["ann", "bo b", "42"], "unknown": [{"line": 5, "value": "4.2E+01"}], "repeated": 1, "column": "Player ID"})
    );
    list("42,ann\n7,bo b").await.refused(400, "line 1 has several columns");
    refused_at(list(" \n").await, 400, "text");

    let bulk = async |fields: Value| {
        let mut body = terms(
            json!({"bonusId": "june", "campaign": "June", "playerIds": ["ann", 42, "nobody"], "reason": "r"}),
        );
        body.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
        act(&casino, "bonuses/bulk", body).await
    };
    refused_at(bulk(json!({"betAmount": 1000})).await, 400, "betAmount");
    refused_at(bulk(json!({"playerIds": []})).await, 400, "playerIds");
    assert_eq!(
        bulk(json!({})).await.data(),
        json!({"granted": 2, "repeated": 0, "refused": [{"playerId": "nobody", "message": "Player not found"}]})
    );
    assert_eq!(
        bulk(json!({"playerIds": reading["playerIds"]})).await.data(),
        json!({"granted": 1, "repeated": 2, "refused": []})
    );
    casino.launch("away", "USD").await;
    casino
        .put(
            "/api/operator/players/away/limits",
            OPERATOR_KEY,
            json!({"excludedUntil": "2027-01-01T00:00:00Z"}),
        )
        .await
        .data();
    assert!(
        text(&bulk(json!({"playerIds": ["away"]})).await.data()["refused"][0]["message"])
            .contains("on a break")
    );
    assert_eq!(casino.changes("action=bonus.grant").await.len(), 3);
    grant(&casino, json!({"bonusId": "single", "playerId": "ann"})).await.data();
    let mut mines = MinesClient::connect(&casino, &ann.token).await;
    free_bet(&casino, &mut mines, "june-1", 1).await;
    mines.action("payout").await;

    let page = read(&casino, "bonuses?campaign=June&limit=2").await;
    assert_eq!(column(&page["bonuses"], "/playerId"), json!(["bo b", "42"]));
    let page = read(&casino, &format!("bonuses?campaign=June&after={}", text(&page["next"]))).await;
    assert_eq!(
        json!([rows(&page["bonuses"], "playerId played cost"), page["next"]]),
        json!([[["ann", 1, "2.14"]], null])
    );
    let own = casino.get("/api/operator/bonuses?playerId=ann&currency=usd", OPERATOR_KEY).await.data();
    assert_eq!(column(&own["bonuses"], "/campaign"), json!([null, "June"]));
    assert_eq!(
        csv(&casino, "/api/admin/reports/bonuses?").await,
        [
            "campaign,currency,grants,players,freeBets,played,cost",
            "June,USD,3,3,9,1,2.14",
            ",USD,1,1,3,0,0.00"
        ]
    );
    assert_eq!(read(&casino, "reports/bonuses?from=2025-10-19").await, json!([]));
    assert_eq!(
        act(&casino, "bonuses/june-2/cancel", json!({"reason": "r"})).await.data()["status"],
        "CANCELLED"
    );
}

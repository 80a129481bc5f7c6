//! Who may change what, and when it takes hold.

use super::*;
use crate::monopoly::client::column;

const PARTIES: [&str; 3] = ["player", "staff", "operator"];

#[tokio::test]
async fn tightening_holds_at_once_and_loosening_after_a_day() {
    for party in PARTIES {
        let (casino, player) = start().await;
        let mut mines = MinesClient::connect(&casino, &player.token).await;
        set(&casino, party, &player, json!({"weeklyLoss": 50, "monthlyLoss": 50})).await.data();
        set(&casino, party, &player, json!({"weeklyLoss": 20})).await.data();
        let loosen = json!({"weeklyLoss": "80.5", "monthlyLoss": null});
        let view = set(&casino, party, &player, loosen.clone()).await.data();
        let due = "2025-10-19T00:00:00.000Z";
        let pending = |limit, amount: Value| json!({"currency": "USD", "limit": limit, "setBy": party, "amount": amount, "effectiveAt": due});
        assert_eq!(column(&view["inForce"], "amount"), json!(["20.00", "50.00"]));
        assert_eq!(
            view["pending"],
            json!([pending("weeklyLoss", json!("80.50")), pending("monthlyLoss", Value::Null)])
        );

        casino.clock.advance(DAY - MILLISECOND);
        assert_eq!(set(&casino, party, &player, loosen).await.data()["pending"], view["pending"]);
        mines.refused(play("20.01", 3), &format!("20.00 USD left: this bet is refused until {due}")).await;
        casino.clock.advance(MILLISECOND);
        let view = limits(&casino, &player).await;
        assert_eq!((column(&view["inForce"], "amount"), &view["pending"]), (json!(["80.50"]), &json!([])));
        mines.refused(play("80.51", 3), "weekly loss limit of 80.50 USD").await;
        lose(&casino, &mut mines, "80.50").await;
    }
}

#[tokio::test]
async fn the_strictest_party_wins_and_no_other_can_loosen_it() {
    for strict in PARTIES {
        let (casino, player) = start().await;
        for party in PARTIES {
            set(&casino, party, &player, json!({"dailyLoss": if party == strict { 10 } else { 30 }}))
                .await
                .data();
        }
        let others = PARTIES.into_iter().filter(|&party| party != strict);
        for (party, wanted) in others.zip([json!(100), Value::Null]) {
            set(&casino, party, &player, json!({"dailyLoss": wanted})).await.data();
        }
        casino.clock.advance(2 * DAY);
        let player = casino.launch(&player.player_id, "USD").await;
        let view = casino.get("/api/user/limits", &player.token).await.data();
        assert_eq!(column(&view["inForce"], "setBy"), json!([strict]));
        assert_eq!(view["byParty"].as_array().unwrap().len(), 2);
        color_bet(&casino, &player, "10.01").await.refused(403, "daily loss limit of 10.00 USD");
    }
}

#[tokio::test]
async fn each_change_is_logged_once_with_its_author() {
    let (casino, player) = start().await;
    let (path, support) =
        (format!("/api/admin/players/{}/limits", player.player_id), casino.staff("sam", "support").await);
    let mut body = json!({"currency": "USD", "dailyLoss": 20});
    casino.put(&path, &support, &body).await.refused(400, "Invalid reason");
    body["reason"] = json!("chasing losses");
    for _ in 0..2 {
        casino.put(&path, &support, &body).await.data();
    }
    set(&casino, "operator", &player, json!({"timeoutUntil": "2025-10-20T00:00:00Z"})).await.data();
    casino.put("/api/user/limits", &player.token, json!({"weeklyLoss": 5})).await.data();

    let query = format!("action=player.limits&subject=player:{}", player.player_id);
    let log = json!(casino.changes(&query).await);
    assert_eq!(column(&log, "who"), json!(["the player", "operator key", "sam"]));
    assert_eq!(column(&log, "reason"), json!([null, "asked by phone", "chasing losses"]));
    let after = json!([
        {"weeklyLoss USD": "5.00"}, {"timeoutUntil": "2025-10-20T00:00:00.000Z"}, {"dailyLoss USD": "20.00"},
    ]);
    assert_eq!((column(&log, "from"), column(&log, "to")), (json!([{}, {}, {}]), after));
}

#[tokio::test]
async fn bad_input_names_its_field_and_changes_nothing() {
    let (casino, player) = start().await;
    let path = format!("/api/operator/players/{}/limits", player.player_id);
    let untouched = limits(&casino, &player).await;
    let cases = [
        (json!({"dailyLoss": 5}), "`currency` is required", Some("currency")),
        (json!({"dailyLoss": 5, "currency": "XYZ"}), "Invalid currency", Some("currency")),
        (json!({"dailyloss": 5, "currency": "USD"}), "unknown field", Some("dailyloss")),
        (json!({}), "one of dailyLoss", None),
        (
            json!({"dailyLoss": 5, "weeklyLoss": "1.005", "currency": "USD"}),
            "2 decimal places",
            Some("weeklyLoss"),
        ),
        (json!({"monthlyLoss": 0, "currency": "USD"}), "above zero", Some("monthlyLoss")),
        (json!({"dailyLoss": -1, "currency": "USD"}), "negative", Some("dailyLoss")),
        (json!({"dailyLoss": "1e30", "currency": "USD"}), "too large", Some("dailyLoss")),
        (json!({"dailyLoss": [], "currency": "USD"}), "not a number", Some("dailyLoss")),
        (json!({"excludedUntil": "2030-01-01"}), "a time with its offset", Some("excludedUntil")),
        (
            json!({"timeoutUntil": "2030-01-01T00:00:00Z", "excludedUntil": "2025-10-18T00:00:00Z"}),
            "must end in the future",
            Some("excludedUntil"),
        ),
    ];
    for (body, words, field) in cases {
        let reply = casino.put(&path, OPERATOR_KEY, &body).await;
        reply.refused(400, words);
        assert_eq!(reply.body["field"].as_str(), field, "{body}");
    }
    assert_eq!(limits(&casino, &player).await, untouched);
    let stranger = Player { player_id: "nobody".into(), ..player };
    set(&casino, "staff", &stranger, json!({"dailyLoss": 5})).await.refused(404, "Player not found");
}

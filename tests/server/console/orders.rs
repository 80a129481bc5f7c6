use super::*;

#[tokio::test]
async fn an_order_is_either_booked_or_called_off_for_good() {
    let mut casino = Casino::start().await;
    let player = casino.launch("p", "USD").await;
    let order = |id: &str| {
        json!({"id": id, "bonusId": id, "playerId": "p", "currency": "USD", "type": "deposit", "amount": 50,
               "count": 2, "betAmount": 1, "expiresAt": "2030-01-01T00:00:00Z", "reason": "ticket 7"})
    };
    for route in ["transfers", "bonuses"] {
        let (arrived, late) = (format!("{route}-1"), format!("{route}-2"));
        assert_eq!(read(&casino, &format!("orders/{arrived}")).await["outcome"], "unknown");
        act(&casino, route, order(&arrived)).await.data();
        for (id, outcome) in [(&arrived, "booked"), (&late, "cancelled"), (&late, "cancelled")] {
            assert_eq!(
                act(&casino, &format!("orders/{id}/cancel"), json!({})).await.data()["outcome"],
                outcome
            );
            assert_eq!(read(&casino, &format!("orders/{id}")).await["outcome"], outcome);
        }
        casino.restart().await;
        act(&casino, route, order(&late)).await.refused(409, "called off");
        act(&casino, route, order(&arrived)).await.data();
    }
    assert_eq!(casino.balance(&player).await, "50.00");
    assert_eq!(column(&read(&casino, "players/p").await["bonuses"], "/bonusId"), json!(["bonuses-1"]));
    assert_eq!(
        column(&json!(casino.changes("action=cashier.cancel").await), "/subject"),
        json!(["order:bonuses-2", "order:transfers-2"])
    );
}

//! Refusals carry a code and their values, in all three protocols.

use serde_json::{Value, json};

use crate::monopoly::client::{Client, paying};
use crate::support::Casino;
use crate::support::mines::{MinesClient, play, step};

fn reason(refusal: &Value) -> Value {
    json!([refusal["code"], refusal["values"]])
}

#[tokio::test]
async fn one_cause_has_one_code_in_every_game() {
    let casino = Casino::start().await;
    casino.enable_currency("USD", "1", "100", "1000").await;
    let player = casino.funded("USD", "5").await;
    let (mut mines, mut table) =
        (MinesClient::connect(&casino, &player.token).await, Client::connect(&casino, "a", "").await);
    let mut check = async |amount: &str, expected: Value| {
        let bet = casino
            .post("/api/game/bet?table=fair", &player.token, json!({"color": "red", "amount": amount}))
            .await;
        table.send_with("CREATE_GAME", paying(&player, amount)).await;
        for refusal in [bet.body, mines.call(play(amount, 3)).await, table.until("ERROR").await] {
            assert_eq!(reason(&refusal), expected, "{refusal}");
        }
    };
    check("6", json!(["insufficient_balance", null])).await;
    check("0.5", json!(["below_minimum", {"amount": "1.00", "currency": "USD"}])).await;
    check("1.001", json!(["amount_too_fine", {"decimals": 2, "currency": "USD"}])).await;
    casino.put("/api/user/limits", &player.token, json!({"dailyLoss": "2"})).await.data();
    let values = json!({"period": "daily", "amount": "2.00", "remaining": "2.00", "currency": "USD"});
    check("3", json!(["above_loss_limit", values])).await;
    let until = "2025-10-20T00:00:00.000Z";
    casino.put("/api/user/limits", &player.token, json!({"timeoutUntil": until})).await.data();
    check("1", json!(["time_out", {"until": until}])).await;

    assert_eq!(mines.call(step(1)).await["code"], "mines.no_round");
    assert_eq!(casino.get("/api/user/profile", "").await.body["code"], "unauthorized");
    assert_eq!(casino.post("/api/game/bet", &player.token, "{").await.body["code"], "invalid_request");
}

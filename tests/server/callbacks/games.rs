//! The three games, and free bets, on the operator's wallet.

use serde_json::json;

use super::*;
use crate::monopoly::client::{self as table, Client, paying};
use crate::support::books::token_of;
use crate::support::{OPERATOR_ID, OPERATOR_KEY};

#[tokio::test]
async fn a_mines_round_is_a_bet_and_a_withdraw() {
    let (casino, platform, player) = start().await;
    let mut client = MinesClient::connect(&casino, &player.token).await;
    let (board, bet) = begin(&casino, &platform, &mut client).await;
    let mut data = json!({
        "operator": OPERATOR_ID, "user_id": "p", "currency": "USD", "amount": "10.00",
        "transactionId": bet["data"]["transactionId"], "gameId": bet["data"]["gameId"],
    });
    let call = |action, data: &Value| json!({"action": action, "token": token_of("p"), "gameMode": "platform-mines", "data": data});
    assert_eq!(bet, call("bet", &data));
    assert_eq!(client.push("onBalanceChange").await["balance"], "90.00");

    client.call(step(board.safe[0])).await;
    assert_eq!(client.action("payout").await["winAmount"], "10.70");
    let withdraw = platform.next("withdraw").await;
    let history = async || {
        let rows = casino.get("/api/user/transactions", &player.token).await.data();
        ["type", "amount", "balanceAfter"].map(|field| table::column(&rows, field))
    };
    assert_eq!(
        history().await,
        [json!(["bet_win_credit", "bet_debit"]), json!(["10.70", "10.00"]), json!([null, "90.00"])]
    );
    let closing = json!({
        "transactionId": withdraw.data("transactionId"), "debitId": data["transactionId"],
        "result": "10.70", "coefficient": "1.07", "isFinished": true,
    });
    assert_ne!(closing["transactionId"], data["transactionId"]);
    data.as_object_mut().unwrap().extend(closing.as_object().unwrap().clone());
    // The player has meanwhile deposited 50 at the casino.
    platform.books.lock().open("p", 14_000);
    assert_eq!(withdraw.accept(), call("withdraw", &data));
    assert_eq!(client.push("onBalanceChange").await["balance"], "150.70");
    assert_eq!(history().await[2], json!(["150.70", "90.00"]));

    let (board, _) = begin(&casino, &platform, &mut client).await;
    assert_eq!(client.call(step(board.mines[0])).await["status"], "lose");
    let loss = platform.next("withdraw").await.accept();
    assert_eq!([&loss["data"]["result"], &loss["data"]["coefficient"]], ["0.00", "0.00"]);
    assert_eq!(casino.number("SELECT balance FROM accounts WHERE kind = 'house'"), 930);
}

#[tokio::test]
async fn a_free_bet_is_a_bet_of_zero_with_its_bonus_id() {
    let (casino, platform, player) = start().await;
    let grant = json!({"bonusId": "b", "playerId": "p", "currency": "USD", "count": 1, "betAmount": "10", "expiresAt": "2030-01-01T00:00:00Z"});
    casino.post("/api/operator/bonuses", OPERATOR_KEY, grant).await.data();
    let mut client = MinesClient::connect(&casino, &player.token).await;
    let mut free = play(10, 3);
    free["payload"]["bonusId"] = json!("b");

    // A failed call costs the player no free bet.
    tokio::join!(client.refused(&free, "did not answer"), async { platform.next("bet").await.book() });
    assert_eq!(platform.next("rollback").await.accept()["data"]["amount"], "0.00");

    let board = client.next_board(&casino, 3).await;
    let (_, bet) = platform.accepting("bet", client.call(&free)).await;
    assert_eq!([&bet["data"]["amount"], &bet["data"]["bonusId"]], ["0.00", "b"]);
    client.call(step(board.safe[0])).await;
    client.action("payout").await;
    let data = platform.next("withdraw").await.accept()["data"].take();
    assert_eq!(
        [&data["amount"], &data["bonusId"], &data["result"], &data["coefficient"]],
        ["0.00", "b", "10.70", "1.07"]
    );
    assert_eq!(platform.cents("p"), 11_070);
}

#[tokio::test]
async fn a_colour_bet_confirmed_after_the_lock_is_rolled_back_and_an_earlier_one_settled() {
    let (casino, platform, player) = start().await;
    platform.accepting("bet", color_bet(&casino, &player, 10)).await.0.data();
    let confirm_late = async {
        let bet = platform.next("bet").await;
        casino.clock.advance(150 * SECOND);
        assert_eq!(casino.get("/api/game/period/current", "").await.data()["status"], "betting_closed");
        bet.accept()
    };
    tokio::join!(color_bet(&casino, &player, 20), confirm_late).0.refused(400, "Betting is closed");
    assert_eq!(platform.next("rollback").await.accept()["data"]["amount"], "20.00");
    casino.clock.advance(30 * SECOND);
    let settled = platform.next("withdraw").await.accept();
    assert_eq!([&settled["gameMode"], &settled["data"]["result"]], ["color", "0.00"]);
    assert_eq!(platform.cents("p"), 9000);
}

#[tokio::test]
async fn a_monopoly_pot_is_paid_by_withdraws() {
    let (casino, platform, host) = start().await;
    let guest = platform.player(&casino, "q").await;
    let pay_both = async { [platform.next("bet").await.accept(), platform.next("bet").await.accept()] };
    let (mut seats, bets) =
        tokio::join!(table::started(&casino, [paying(&host, "10"), paying(&guest, "10")]), pay_both);
    assert_eq!([&bets[0]["gameMode"], &bets[1]["data"]["amount"]], ["monopoly", "10.00"]);
    seats[0].send("LEAVE_GAME").await;
    seats[1].until("GAME_ENDED").await;
    let withdraws = [platform.next("withdraw").await.accept(), platform.next("withdraw").await.accept()];
    assert!(bets.iter().chain(&withdraws).all(|call| call["data"]["tableId"] == seats[0].code));
    assert_eq!([platform.cents("p"), platform.cents("q")], [9000, 11_000]);
}

#[tokio::test]
async fn a_seat_taken_before_a_restart_closes_with_its_table_id() {
    let (mut casino, platform, host) = start().await;
    let ([mut creator], _) = platform.accepting("bet", table::lobby(&casino, [paying(&host, "10")])).await;
    casino.restart().await;
    creator.rejoin(&casino).await;
    creator.send("LEAVE_GAME").await;
    assert_eq!(platform.next("rollback").await.accept()["data"]["tableId"], creator.code);
}

#[tokio::test]
async fn a_buy_in_confirmed_after_its_seat_is_gone_is_rolled_back() {
    let (casino, platform, host) = start().await;
    let late = platform.player(&casino, "q").await;
    let ([mut creator], _) = platform.accepting("bet", table::lobby(&casino, [paying(&host, "10")])).await;

    // The player leaves while the wallet thinks.
    let mut joiner = Client::connect(&casino, "b", &creator.code).await;
    joiner.send_with("JOIN_GAME", paying(&late, "10")).await;
    let buy_in = platform.next("bet").await;
    joiner.hang_up().await;
    buy_in.accept();
    assert_eq!(platform.next("rollback").await.accept()["data"]["user_id"], "q");

    // The table closes while the wallet thinks.
    let mut joiner = Client::connect(&casino, "b", &creator.code).await;
    joiner.send_with("JOIN_GAME", paying(&late, "10")).await;
    let buy_in = platform.next("bet").await;
    creator.send("LEAVE_GAME").await;
    assert_eq!(platform.next("rollback").await.accept()["data"]["user_id"], "p");
    buy_in.accept();
    assert_eq!(platform.next("rollback").await.accept()["data"]["user_id"], "q");
    assert_eq!([platform.cents("p"), platform.cents("q")], [10_000, 10_000]);
}

#[tokio::test]
async fn a_quick_match_waits_for_a_stake_that_is_being_taken() {
    let (casino, platform, first) = start().await;
    let (second, late) = (platform.player(&casino, "q").await, platform.player(&casino, "r").await);
    let ask = async |name: &str, player: &Player| {
        let mut client = Client::connect(&casino, name, "").await;
        client.send_with("QUICK_MATCH", paying(player, "10")).await;
        (client, platform.next("bet").await)
    };
    let (mut a, bet) = ask("a", &first).await;
    bet.accept();
    a.until("GAME_CREATED").await;
    let (_b, bet) = ask("b", &second).await;
    bet.accept();
    a.until("PLAYER_JOINED").await;
    casino.clock.advance(14 * SECOND);
    let (mut c, bet) = ask("c", &late).await;
    casino.clock.advance(2 * SECOND);
    // One who comes after the time is sent to another table.
    let (_d, elsewhere) = ask("d", &platform.player(&casino, "s").await).await;
    assert_ne!(elsewhere.accept()["data"]["tableId"], bet.accept()["data"]["tableId"]);
    assert_eq!(c.until("GAME_STARTED").await["players"].as_array().unwrap().len(), 3);
}

//! Tables with wallet money on them.

use std::sync::atomic::Ordering::Relaxed;

use croupier_rules::monopoly::Dice;
use serde_json::{Value, json};

use super::client::*;
use crate::support::{Casino, eventually};

/// Plays a whole game in which everybody stakes their whole balance. `prizes` are from first out to winner.
async fn staked_game<const SEATS: usize>(
    casino: &Casino,
    currency: &str,
    stake: &str,
    pot: &str,
    prizes: [&str; SEATS],
) {
    let players = futures_util::future::join_all((0..SEATS).map(|_| casino.funded(currency, stake))).await;
    let mut clients = lobby::<SEATS>(casino, std::array::from_fn(|seat| paying(&players[seat], stake))).await;
    assert_eq!(balances(casino, &players).await, [prizes[0]; SEATS]);
    let room = casino.get(&format!("/api/monopoly/rooms/{}", clients[0].code), "").await.data();
    assert_eq!(room["split"][SEATS.to_string()], json!(prizes[..]));
    let state = clients[0].rejoin(casino).await;
    assert_eq!([&state["playerStake"], &state["poolBalance"], &state["currency"]], [stake, pot, currency]);
    all_expect(&mut clients, "PLAYER_RECONNECTED").await;

    let started = start(&mut clients).await;
    let dice = Dice {
        server_seed: &casino.seeds.behind(&text(&started["hashedServerSeed"])),
        client_seed: &NAMES[..SEATS].join("|"),
    };
    assert_eq!(started["currentPlayer"]["id"], NAMES[dice.first_seat(SEATS)]);
    let ended = play_out(&mut clients, &started["currentPlayer"]["id"]).await[0].pop().unwrap();
    assert_eq!(column(&ended["payouts"], "playerId"), column(&ended["standings"], "playerId"));
    assert_eq!(
        (&ended["payouts"][0]["playerId"], &ended["currency"]),
        (&ended["winnerId"], &json!(currency))
    );
    for (payout, prize) in ended["payouts"].as_array().unwrap().iter().zip(prizes.into_iter().rev()) {
        let seat = NAMES.iter().position(|name| payout["playerId"] == *name).unwrap();
        assert_eq!((&*text(&payout["amount"]), &*casino.balance(&players[seat]).await), (prize, prize));
    }
    assert_eq!(casino.number("SELECT sum(abs(balance)) FROM accounts WHERE kind = 'escrow'"), 0);
}

fn house(casino: &Casino) -> i64 {
    casino.number("SELECT sum(balance) FROM accounts WHERE kind = 'house'")
}

#[tokio::test]
async fn four_stakes_are_paid_out_in_full() {
    let casino = Casino::start().await;
    staked_game(&casino, "USD", "10.00", "40.00", ["0.00", "8.88", "13.33", "17.79"]).await;
    assert_eq!(house(&casino), 0);
}

#[tokio::test]
async fn the_rake_rounds_down_in_every_currency() {
    let casino = Casino::with("[monopoly]\nrake_percent = 2.5\nmax_turns = 20").await;
    casino.enable_currency("JPY", "1", "30000", "3000000").await;
    casino.enable_currency("KWD", "0.001", "60", "6000").await;
    staked_game(&casino, "JPY", "333", "999", ["0", "487", "488"]).await;
    staked_game(&casino, "KWD", "1.001", "2.002", ["0.000", "1.952"]).await;
    staked_game(
        &casino,
        "BTC",
        "0.00001000",
        "0.00004000",
        ["0.00000000", "0.00000866", "0.00001300", "0.00001734"],
    )
    .await;
    assert_eq!(house(&casino), 24 + 50 + 100);
}

#[tokio::test]
async fn a_wrong_stake_is_refused_and_moves_nothing() {
    let casino = Casino::start().await;
    let (rich, poor, euros) = (
        casino.funded("USD", "500").await,
        casino.funded("USD", "9.99").await,
        casino.funded("EUR", "500").await,
    );
    let mut client = Client::connect(&casino, "b", "").await;
    for (fields, message) in [
        (paying(&rich, "1.005"), "Invalid amount: USD has 2 decimal places"),
        (paying(&rich, "200.01"), "Invalid amount: the maximum bet is 200.00 USD"),
        (paying(&rich, "-1"), "Invalid amount: it must not be negative"),
        (paying(&rich, "1e400"), "Invalid amount: it is too large"),
        (json!({"token": rich.token, "stakeAmount": true}), "Invalid amount: it is not a number"),
        (json!({"token": "forged", "stakeAmount": "1"}), "Unauthorized: the token is invalid"),
        (paying(&poor, "10"), "Insufficient balance"),
    ] {
        assert_eq!(client.refusal("CREATE_GAME", fields).await, message);
    }
    no_rooms_left(&casino).await;

    let [creator] = lobby(&casino, [json!({"token": rich.token, "stakeAmount": 10})]).await;
    client.code = creator.code.clone();
    for (fields, message) in [
        (json!({"stakeAmount": "10"}), "A token is required: this table's stake is 10.00 USD"),
        (json!({"token": "forged", "stakeAmount": "10"}), "Unauthorized: the token is invalid"),
        (paying(&euros, "10"), "Invalid currency: this table is played in USD"),
        (paying(&poor, "9.99"), "Invalid amount: this table's stake is 10.00 USD"),
        (paying(&poor, "0"), "Invalid amount: this table's stake is 10.00 USD"),
        (json!({"token": poor.token}), "Invalid amount: this table's stake is 10.00 USD"),
        (paying(&poor, "10"), "Insufficient balance"),
        (paying(&rich, "10"), "This account already has a seat at this table"),
    ] {
        assert_eq!(client.refusal("JOIN_GAME", fields).await, message);
    }
    assert_eq!(balances(&casino, &[rich, poor.clone(), euros]).await, ["490.00", "9.99", "500.00"]);
    casino.transfer(&poor, "deposit", "0.01").await.data();
    assert_eq!(client.sit(paying(&poor, "1e1")).await["poolBalance"], "20.00");
}

#[tokio::test]
async fn a_free_table_ignores_tokens_and_stakes() {
    let casino = Casino::start().await;
    let (players, [_, joining]) = stakers(&casino).await;
    let offer = |mut fields: Value| {
        fields["resumable"] = json!(true);
        fields
    };
    let clients = lobby(&casino, [offer(paying(&players[0], "0.00")), offer(joining)]).await;
    let room = casino.get(&format!("/api/monopoly/rooms/{}", clients[0].code), "").await.data();
    assert_eq!((&room["stakeAmount"], &room["currency"]), (&json!("0"), &Value::Null));
    assert_eq!(balances(&casino, &players).await, ["100.00", "100.00"]);
}

#[tokio::test]
async fn leaving_refunds_before_the_start_and_forfeits_after_it() {
    let casino = Casino::start().await;
    let (players, fields) = stakers::<2>(&casino).await;
    let mut both = lobby(&casino, fields.clone()).await;
    both[1].send("LEAVE_GAME").await;
    assert_eq!(all_expect(&mut both, "PLAYER_DISCONNECTED").await["poolBalance"], "10.00");
    assert_eq!(balances(&casino, &players).await, ["90.00", "100.00"]);
    let spent = both[1].refusal("REJOIN_GAME", json!({"seatToken": both[1].seat_token})).await;
    assert_eq!(spent, "Invalid seat token");

    both[1].sit(fields[1].clone()).await;
    both[0].expect("PLAYER_JOINED").await;
    start(&mut both).await;
    both[1].send("LEAVE_GAME").await;
    both[1].hang_up().await;
    let payouts = json!([{"playerId": "a", "amount": "20.00"}, {"playerId": "b", "amount": "0.00"}]);
    assert_eq!(both[0].until("GAME_ENDED").await["payouts"], payouts);
    assert_eq!(balances(&casino, &players).await, ["110.00", "90.00"]);
}

#[tokio::test]
async fn the_look_up_routes_show_the_terms_before_anyone_pays() {
    let casino = Casino::with("monopoly.rake_percent = 5").await;
    let player = casino.funded("USD", "10").await;
    let mut a = Client::connect(&casino, "a", "").await;
    let created = a
        .sit(json!({"token": player.token, "stakeAmount": "10", "playerName": "Ann", "colorCode": "#123456"}))
        .await;
    assert_eq!(
        [&created["poolBalance"], &created["playerStake"], &created["currency"]],
        ["10.00", "10.00", "USD"]
    );
    let split = json!({"2": ["0.00", "19.00"], "3": ["0.00", "14.25", "14.25"], "4": ["0.00", "8.44", "12.66", "16.90"]});
    let path = format!("/api/monopoly/rooms/{}", a.code.to_lowercase());
    assert_eq!(
        casino.get(&path, "").await.data(),
        json!({
            "gameId": a.code, "started": false, "stakeAmount": "10.00", "currency": "USD", "seats": 1, "maxSeats": 4,
            "players": [{"name": "Ann", "colorCode": "#123456"}], "rakePercent": "5",
            "hashedServerSeed": created["hashedServerSeed"], "split": split,
        })
    );
    let planned = casino.get("/api/monopoly/split?currency=usd&stakeAmount=10", "").await.data();
    assert_eq!(planned, json!({"rakePercent": "5", "split": split}));
    for (query, words) in [
        ("currency=USD", "missing"),
        ("currency=USD&stakeAmount=1e20", "too large"),
        ("currency=USD&stakeAmount=201", "maximum bet"),
        ("currency=CHF&stakeAmount=1", "not enabled"),
        ("stakeAmount=1", "currency"),
    ] {
        casino.get(&format!("/api/monopoly/split?{query}"), "").await.refused(400, words);
    }
    a.send("LEAVE_GAME").await;
    a.expect("PLAYER_DISCONNECTED").await;
    casino.get(&path, "").await.refused(404, "Game not found");
    casino.get("/api/monopoly/rooms/nonsense", "").await.refused(404, "Game not found");
}

async fn held_seats_reach(casino: &Casino, code: &str, count: usize) {
    let held = async || {
        casino.services().registry.describe(ROOM_KIND, code).await.filter(|state| state["heldSeats"] == count)
    };
    eventually("the seat is held", held).await;
}

#[tokio::test]
async fn a_seat_is_held_during_its_buy_in_and_a_late_one_is_refunded() {
    let casino = Casino::start().await;
    let (players, [a, b, c, d, e]) = stakers(&casino).await;
    let mut both = lobby(&casino, [a, b]).await;
    let code = both[0].code.clone();
    let (mut late, mut later) =
        (Client::connect(&casino, "c", &code).await, Client::connect(&casino, "d", &code).await);
    let mut fifth = Client::connect(&casino, "e", &code).await;

    let stall = stall_the_wallet(&casino);
    late.send_with("JOIN_GAME", c.clone()).await;
    held_seats_reach(&casino, &code, 1).await;
    assert_eq!(fifth.refusal("JOIN_GAME", c).await, "This account already has a seat at this table");
    later.send_with("JOIN_GAME", d).await;
    held_seats_reach(&casino, &code, 2).await;
    assert_eq!(fifth.refusal("JOIN_GAME", e).await, "Game is full");
    both[0].send("START_GAME").await;
    let queued = &casino.services().wallet.stats().queued;
    eventually("the start is queued behind both buy-ins", async || (queued.load(Relaxed) == 4).then_some(()))
        .await;
    drop(stall);

    assert_eq!(column(&all_expect(&mut both, "GAME_STARTED").await["players"], "id"), json!(["a", "b"]));
    for client in [&mut late, &mut later] {
        assert_eq!(client.expect("ERROR").await["message"], "Game already started");
    }
    assert_eq!(balances(&casino, &players).await, ["90.00", "90.00", "100.00", "100.00", "100.00"]);
    assert_eq!(casino.number("SELECT count(*) FROM stakes WHERE status = 'refunded'"), 2);
}

#[tokio::test]
async fn a_buy_in_whose_socket_has_closed_is_refunded() {
    let casino = Casino::start().await;
    let (players, [a, b]) = stakers(&casino).await;
    let [creator] = lobby(&casino, [a]).await;
    let mut gone = Client::connect(&casino, "b", &creator.code).await;
    let stall = stall_the_wallet(&casino);
    gone.send_with("JOIN_GAME", b).await;
    held_seats_reach(&casino, &creator.code, 1).await;
    gone.hang_up().await;
    drop(stall);
    held_seats_reach(&casino, &creator.code, 0).await;
    assert_eq!(balances(&casino, &players).await, ["90.00", "100.00"]);
    assert_eq!(casino.number("SELECT count(*) FROM stakes WHERE status = 'refunded'"), 1);
}

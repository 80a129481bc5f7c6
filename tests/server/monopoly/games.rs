//! Free tables, as a client that knows only the base protocol sees them.

use std::collections::HashMap;

use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use super::client::*;
use crate::support::{Casino, croupier};

fn cents(value: &Value) -> i64 {
    (value.as_f64().unwrap() * 100.0).round() as i64
}

/// Follows everybody's cash through the broadcasts alone, and holds it against each `NEXT_TURN`.
fn check_cash(heard: &[Value]) {
    let mut cash: HashMap<String, i64> = NAMES.map(|name| (name.to_owned(), 50_000)).into();
    for message in heard {
        let mut add = |who: &str, percent: i64, field: &str| {
            *cash.get_mut(&text(&message[who])).unwrap() += cents(&message[field]) * percent / 100;
        };
        match &*text(&message["type"]) {
            "PASSED_GO" => add("playerId", 100, "amount"),
            "CORNER_BLOCK_EFFECT" => add("playerId", 100, "amountChange"),
            "PROPERTY_BOUGHT" => add("playerId", -101, "price"),
            "PROPERTY_SOLD" => add("playerId", 99, "sellPrice"),
            "RENT_PAID" => {
                add("payerId", -101, "amount");
                add("ownerId", 100, "amount");
            }
            "NEXT_TURN" => {
                for player in message["players"].as_array().unwrap() {
                    assert_eq!(cents(&player["poolAmt"]), cash[&text(&player["id"])], "{message}");
                }
            }
            _ => {}
        }
    }
}

async fn whole_game<const SEATS: usize>(rewards: &[(i64, i64)], winner_reward: i64, remaining_pool: i64) {
    let casino = Casino::start().await;
    let mut clients = lobby(&casino, plain::<SEATS>()).await;
    let started = start(&mut clients).await;
    assert_eq!((&started["totalPool"], &started["currentPlayer"]["id"]), (&json!(SEATS * 600), &json!("a")));
    let heard = play_out(&mut clients, &json!("a")).await;

    let is_private =
        |message: &&Value| ["BUY_OR_PASS", "INSUFFICIENT_FUNDS", "ERROR"].contains(&&*text(&message["type"]));
    let public =
        |heard: &[Value]| heard.iter().filter(|message| !is_private(message)).cloned().collect::<Vec<_>>();
    let game = public(&heard[0]);
    for (name, heard) in NAMES.into_iter().zip(&heard) {
        assert!(public(heard) == game, "{name} hears the whole game, also when out");
        assert!(
            heard
                .iter()
                .filter(is_private)
                .all(|message| message["playerId"] == name || message["type"] == "ERROR")
        );
    }
    check_cash(&game);

    let bankruptcies: Vec<&[Value]> =
        game.windows(2).filter(|pair| pair[1]["type"] == "PLAYER_BANKRUPT").collect();
    assert_eq!(bankruptcies.len(), rewards.len());
    for (order, (pair, (reward, pool))) in (1..).zip(bankruptcies.iter().zip(rewards)) {
        let (id, name) = (&pair[1]["playerId"], &pair[1]["playerName"]);
        let expected = json!({"type": "REWARDS_RECEIVED", "playerId": id, "playerName": name, "rewardAmount": reward, "eliminationOrder": order, "remainingPool": pool});
        assert_eq!(pair[0], expected);
        assert_eq!((&pair[1]["rewardAmount"], &pair[1]["eliminationOrder"]), (&json!(reward), &json!(order)));
        assert_eq!(pair[1]["players"].as_array().unwrap().len(), SEATS - order);
        assert!(pair[1]["creditorId"].is_string() && pair[1]["creditorName"].is_string());
    }
    let ended = game.last().unwrap();
    assert_eq!(ended["reason"], "player_won");
    assert_eq!(
        (&ended["winnerReward"], &ended["remainingPool"]),
        (&json!(winner_reward), &json!(remaining_pool))
    );
    assert_eq!(column(&ended["players"], "id"), json!([ended["winnerId"]]));
    assert_eq!(column(&ended["players"], "name"), json!([ended["winnerName"]]));
    assert_eq!((&ended["payouts"], &ended["currency"]), (&json!([]), &Value::Null));

    let fairness = &ended["fairness"];
    let rolls: Vec<&Value> = game.iter().filter_map(|message| message.get("diceRoll")).collect();
    assert_eq!(fairness["rolls"], json!(rolls));
    assert_eq!(started["hashedServerSeed"], hex::encode(Sha256::digest(text(&fairness["serverSeed"]))));
    assert_eq!(fairness["clientSeed"], NAMES[..SEATS].join("|"));
    assert!(!json!(game[..game.len() - 1]).to_string().contains(&text(&fairness["serverSeed"])));
    no_rooms_left(&casino).await;
}

#[tokio::test]
async fn two_players_play_to_the_end() {
    whole_game::<2>(&[(0, 1200)], 600, 600).await;
}

#[tokio::test]
async fn three_players_play_to_the_end() {
    whole_game::<3>(&[(0, 1800), (900, 900)], 900, 0).await;
}

#[tokio::test]
async fn four_players_play_to_the_end() {
    whole_game::<4>(&[(0, 2400), (600, 1800), (900, 900)], 1200, -300).await;
}

#[tokio::test]
async fn each_message_has_its_fields_and_their_types() {
    let casino = Casino::start().await;
    load_dice(&casino, 2, &[1, 1, 6, 2]);
    let mut a = Client::connect(&casino, "a", "").await;
    let mut created = a
        .sit(json!({"playerName": "Ann", "colorCode": "#FF0000", "walletId": "w", "stakeAmount": "5"}))
        .await;
    assert!(a.code.len() == 8 && a.code.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'A'..=b'F')));
    let ann = |cash: Value, owned: Value, position: u8| json!({"id": "a", "name": "Ann", "poolAmt": cash, "ownedBlocks": owned, "colorCode": "#FF0000", "position": position, "connected": true});
    let avenue = |owner: Value| json!({"name": "Mediterranean Avenue", "price": 60, "rent": 10, "imageURL": "/images/mediterranean.png", "owner": owner, "cornerBlock": false});
    let (board, hash) = (created["board"].take(), created["hashedServerSeed"].clone());
    assert_eq!(
        created,
        json!({"type": "GAME_CREATED", "gameId": a.code, "playerId": "a", "player": ann(json!(500), json!([]), 0), "board": null, "poolBalance": "0", "playerStake": "0", "currency": null, "hashedServerSeed": hash})
    );
    assert_eq!(board.as_array().unwrap().len(), 14);
    assert_eq!(
        board[0],
        json!({"name": "GO", "imageURL": "/images/go.png", "owner": null, "cornerBlock": true})
    );
    assert_eq!(board[1], avenue(Value::Null));

    let mut b = Client::connect(&casino, "b", &a.code.to_lowercase()).await;
    let joined = b.sit(json!({})).await;
    assert_eq!(a.expect("PLAYER_JOINED").await, joined);
    assert_eq!(column(&joined["players"], "name"), json!(["Ann", "Player 2"]));
    for (field, value) in [
        ("canStart", json!(true)),
        ("creatorId", json!("a")),
        ("poolBalance", json!("0")),
        ("board", board),
        ("hashedServerSeed", hash),
    ] {
        assert_eq!(joined[field], value, "{field}");
    }
    let both = &mut [a, b];
    let started = start(both).await;
    assert_eq!(
        (&started["serverTime"], &started["turnEndsAt"]),
        (&json!("2025-10-18T00:00:00.000Z"), &json!("2025-10-18T00:01:00.000Z"))
    );

    both[0].send("ROLL_DICE").await;
    assert_eq!(
        all_expect(both, "DICE_ROLLED").await,
        json!({"type": "DICE_ROLLED", "playerId": "a", "diceRoll": 1, "newPosition": 1, "landedBlock": avenue(Value::Null), "player": ann(json!(500), json!([]), 1)})
    );
    assert_eq!(
        both[0].expect("BUY_OR_PASS").await,
        json!({"type": "BUY_OR_PASS", "playerId": "a", "block": avenue(Value::Null), "playerMoney": 500})
    );
    both[0].send("BUY_PROPERTY").await;
    let owned = json!(["Mediterranean Avenue"]);
    assert_eq!(
        all_expect(both, "PROPERTY_BOUGHT").await,
        json!({"type": "PROPERTY_BOUGHT", "playerId": "a", "blockName": "Mediterranean Avenue", "price": 60, "player": ann(json!(439.4), owned.clone(), 1), "block": avenue(json!("a"))})
    );
    assert_eq!(all_expect(both, "NEXT_TURN").await["currentPlayer"]["id"], "b");

    both[1].socket.send(json!({"type": "ROLL_DICE"})).await;
    assert_eq!(all_expect(both, "DICE_ROLLED").await["landedBlock"], avenue(json!("a")));
    let mut rent = all_expect(both, "RENT_PAID").await;
    assert_eq!(rent["payer"].take()["poolAmt"], 489.9);
    assert_eq!(
        rent,
        json!({"type": "RENT_PAID", "payerId": "b", "ownerId": "a", "amount": 10, "blockName": "Mediterranean Avenue", "payer": null, "owner": ann(json!(449.4), owned.clone(), 1)})
    );
    all_expect(both, "NEXT_TURN").await;

    both[0].send("ROLL_DICE").await;
    all_expect(both, "DICE_ROLLED").await;
    assert_eq!(
        all_expect(both, "CORNER_BLOCK_EFFECT").await,
        json!({"type": "CORNER_BLOCK_EFFECT", "playerId": "a", "blockName": "Free Parking", "amountChange": -100, "player": ann(json!(349.4), owned, 7)})
    );
    all_expect(both, "NEXT_TURN").await;

    both[0].send_with("SELL_PROPERTY", json!({"blockName": "Mediterranean Avenue"})).await;
    assert_eq!(
        all_expect(both, "PROPERTY_SOLD").await,
        json!({"type": "PROPERTY_SOLD", "playerId": "a", "blockName": "Mediterranean Avenue", "sellPrice": 30, "player": ann(json!(379.1), json!([]), 7), "block": avenue(Value::Null)})
    );

    both[1].send("ROLL_DICE").await;
    both[1].send("PASS_PROPERTY").await;
    all_expect(both, "DICE_ROLLED").await;
    both[1].expect("BUY_OR_PASS").await;
    assert_eq!(
        all_expect(both, "PROPERTY_PASSED").await,
        json!({"type": "PROPERTY_PASSED", "playerId": "b", "blockName": "Oriental Avenue"})
    );
    all_expect(both, "NEXT_TURN").await;

    let line = "<b>'); DROP TABLE \"x\"; --\n\u{0}😀";
    both[0].send_with("MESSAGE", json!({"message": line})).await;
    assert_eq!(
        all_expect(both, "MESSAGE").await,
        json!({"type": "MESSAGE", "playerId": "a", "playerName": "Ann", "message": line, "timestamp": "2025-10-18T00:00:00.000Z"})
    );
}

#[tokio::test]
async fn the_seats_seeds_decide_the_dice_and_verify_repeats_them() {
    let casino = Casino::with("monopoly.max_turns = 12").await;
    let mut clients = lobby(&casino, [json!({}), json!({}), json!({"clientSeed": "-from c"})]).await;
    clients[0].send_with("START_GAME", json!({"clientSeed": "-from a"})).await;
    all_expect(&mut clients, "GAME_STARTED").await;
    let ended = play_out(&mut clients, &json!("a")).await[0].pop().unwrap();
    let fairness = &ended["fairness"];
    assert_eq!(
        (&ended["reason"], &fairness["clientSeed"]),
        (&json!("turn_limit"), &json!("-from a|b|-from c"))
    );
    assert_eq!(column(&ended["standings"], "rewardAmount"), json!([900, 900, 0]));

    let verify = |server_seed: &str, client_seed: &str, more: &[&str]| {
        let arguments = ["verify", "monopoly", "--server-seed", server_seed, "--client-seed", client_seed];
        String::from_utf8(croupier().args(arguments).args(more).output().unwrap().stdout).unwrap()
    };
    let printed = verify(&text(&fairness["serverSeed"]), "-from a|b|-from c", &["--rolls", "12"]);
    assert_eq!(
        json!(printed.split_whitespace().map(|die| die.parse().unwrap()).collect::<Vec<u8>>()),
        fairness["rolls"]
    );
    assert_eq!(
        verify("server seed", "a|b", &["--rolls", "10", "--seats", "2"]),
        "4 6 6 1 4 6 1 3 2 6\nfirst seat: 2\n"
    );
}

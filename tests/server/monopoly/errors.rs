//! Every refusal has its exact text, changes nothing and leaves the socket usable.

use futures_util::SinkExt;
use serde_json::json;
use tokio_tungstenite::tungstenite::Message;

use super::client::*;
use crate::support::Casino;

#[tokio::test]
async fn lobby_errors() {
    let casino = Casino::start().await;
    let [mut a] = lobby(&casino, plain()).await;
    let mut stranger = Client::connect(&casino, "e", &a.code).await;
    assert_eq!(a.refusal("START_GAME", json!({})).await, "Need at least 2 players to start");
    for (kind, fields, message) in [
        ("CREATE_GAME", json!({"playerId": null}), "Player ID is required"),
        ("JOIN_GAME", json!({"playerId": " "}), "Player ID is required"),
        ("JOIN_GAME", json!({"playerId": "a"}), "Player ID already exists in this game"),
        ("JOIN_GAME", json!({"gameId": "00000000"}), "Game not found"),
        ("JOIN_GAME", json!({"gameId": "no such game"}), "Game not found"),
        ("JOIN_GAME", json!({"gameId": null}), "Game not found"),
        ("START_GAME", json!({"gameId": "00000000"}), "Game not found"),
        ("START_GAME", json!({"playerId": "a"}), "Player not found"),
        ("MESSAGE", json!({"message": "hello"}), "Player not found"),
        ("LEAVE_GAME", json!({"gameId": null}), "Game not found"),
        ("REJOIN_GAME", json!({"seatToken": ""}), "Invalid seat token"),
        ("REJOIN_GAME", json!({"seatToken": "x", "gameId": "00000000"}), "Game not found"),
    ] {
        assert_eq!(stranger.refusal(kind, fields.clone()).await, message, "{kind} {fields}");
    }
    assert_eq!(a.refusal("CREATE_GAME", json!({})).await, "This connection already holds a seat");
    assert_eq!(
        a.refusal("JOIN_GAME", json!({"playerId": "z"})).await,
        "This connection already holds a seat"
    );
    assert_eq!(casino.number("SELECT sum(version) FROM monopoly_tables"), 1);

    let mut four = lobby(&casino, plain::<4>()).await;
    let there = json!({"gameId": four[0].code});
    assert_eq!(stranger.refusal("JOIN_GAME", there.clone()).await, "Game is full");
    assert_eq!(a.refusal("JOIN_GAME", there.clone()).await, "This connection already holds a seat");
    assert_eq!(a.refusal("START_GAME", there.clone()).await, "Player not found");
    assert_eq!(four[1].refusal("START_GAME", json!({})).await, "Only the game creator can start the game");
    start(&mut four).await;
    assert_eq!(four[0].refusal("START_GAME", json!({})).await, "Game already started");
    assert_eq!(stranger.refusal("JOIN_GAME", there).await, "Game already started");
    stranger.sit(json!({})).await;
}

#[tokio::test]
async fn turn_errors() {
    let casino = Casino::start().await;
    load_dice(&casino, 2, &[6, 1, 4, 1, 3]);
    let mut both = started(&casino, plain::<2>()).await;
    take_turn(&mut both, 0, "BUY_PROPERTY").await;
    take_turn(&mut both, 1, "PASS_PROPERTY").await;
    take_turn(&mut both, 0, "BUY_PROPERTY").await;
    take_turn(&mut both, 1, "PASS_PROPERTY").await;
    assert_eq!(both[0].refusal("BUY_PROPERTY", json!({})).await, "No pending action or not your turn");
    both[0].send("ROLL_DICE").await;
    assert_eq!(both[0].until("BUY_OR_PASS").await["playerMoney"], 136.4);
    let moves = casino.number("SELECT count(*) FROM monopoly_moves");
    for (seat, kind, fields, message) in [
        (0, "BUY_PROPERTY", json!({}), "Cannot buy property"),
        (0, "ROLL_DICE", json!({}), "Not your turn or complete current action first"),
        (1, "ROLL_DICE", json!({}), "Not your turn or complete current action first"),
        (1, "BUY_PROPERTY", json!({}), "No pending action or not your turn"),
        (1, "PASS_PROPERTY", json!({}), "No pending action or not your turn"),
        (1, "PASS_PROPERTY", json!({"playerId": "a"}), "Player not found"),
        (1, "SELL_PROPERTY", json!({"blockName": "Virginia Avenue"}), "Property not owned or cannot sell"),
        (0, "SELL_PROPERTY", json!({"blockName": "GO"}), "Property not owned or cannot sell"),
        (0, "SELL_PROPERTY", json!({"blockName": "Boardwalk"}), "Property not owned or cannot sell"),
        (0, "SELL_PROPERTY", json!({}), "Invalid request"),
        (0, "PASS_PROPERTY", json!({"gameId": "00000000"}), "Game not found"),
    ] {
        assert_eq!(both[seat].refusal(kind, fields.clone()).await, message, "{kind} {fields}");
    }
    assert_eq!(casino.number("SELECT count(*) FROM monopoly_moves"), moves);
    both[0].send("PASS_PROPERTY").await;
    assert_eq!(all_expect(&mut both, "PROPERTY_PASSED").await["blockName"], "Marvin Gardens");
}

#[tokio::test]
async fn bad_input_is_named_and_moves_nothing() {
    let casino = Casino::start().await;
    let mut client = Client::connect(&casino, "a", "").await;
    let nested = format!(r#"{{"type":"FLY","x":{}{}}}"#, "[".repeat(20_000), "]".repeat(20_000));
    for (frame, message) in [
        ("", "Invalid JSON format"),
        (r#"{"type":"#, "Invalid JSON format"),
        ("null", "Invalid request"),
        (r#"["CREATE_GAME"]"#, "Invalid request"),
        (r#"{"type":7}"#, "Invalid request"),
        ("{}", "Unknown message type"),
        (r#"{"type":"create_game"}"#, "Unknown message type"),
        (&nested, "Invalid request"),
    ] {
        client.socket.send(frame).await;
        assert_eq!(client.expect("ERROR").await["message"], message, "{frame:.40}");
    }
    client.socket.0.send(Message::binary(vec![0xff, 0xfe])).await.unwrap();
    assert_eq!(
        client.expect("ERROR").await,
        json!({"type": "ERROR", "message": "Invalid JSON format", "code": "invalid_request"})
    );

    for (kind, field, value) in [
        ("CREATE_GAME", "playerId", json!(7)),
        ("CREATE_GAME", "resumable", json!("yes")),
        ("JOIN_GAME", "gameId", json!({})),
        ("MESSAGE", "message", json!(["hello"])),
        ("MESSAGE", "message", json!(null)),
    ] {
        client.send_with(kind, json!({field: value})).await;
        let error = client.expect("ERROR").await;
        assert_eq!(error["message"], "Invalid request");
        assert!(text(&error["detail"]).contains(field), "{error}");
    }
    for (fields, cause) in [
        (json!({"playerId": "x".repeat(129)}), "playerId must be 1 to 128"),
        (json!({"playerName": "x".repeat(65)}), "playerName must be 1 to 64"),
        (json!({"playerName": "a\nb"}), "printable"),
        (json!({"colorCode": "red;background:url(x)"}), "colorCode must be"),
        (json!({"clientSeed": "x".repeat(65)}), "Invalid seed"),
    ] {
        let message = client.refusal("CREATE_GAME", fields).await;
        assert!(message.contains(cause), "{message}");
    }
    assert_eq!(casino.number("SELECT count(*) FROM monopoly_tables"), 0);

    client.sit(json!({"unknown": {"field": 1}, "playerName": "", "token": "stale", "stakeAmount": 0, "resumable": true})).await;
    let too_long = client.refusal("MESSAGE", json!({"message": "x".repeat(501)})).await;
    assert_eq!(too_long, "Invalid request: message must be 1 to 500 characters");
    client.send_with("MESSAGE", json!({"message": "x".repeat(70_000)})).await;
    assert_ne!(client.socket.closed().await, Some(1000));
}

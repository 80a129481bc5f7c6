use std::time::Duration;

use futures_util::SinkExt;
use serde_json::json;
use tokio_tungstenite::tungstenite::Message;
use tokio_tungstenite::tungstenite::protocol::frame::Frame;
use tokio_tungstenite::tungstenite::protocol::frame::coding::{Data, OpCode};

use crate::support::Casino;
use crate::support::mines::{MinesClient, play, step};

fn play_raw(amount: &str) -> String {
    format!(
        r#"{{"payload":{{"value":{{"minesCount":3}},"currency":" usd ","extra":[],"amount":{amount}}},"action":"play"}}"#
    )
}

#[tokio::test]
async fn an_amount_is_taken_at_its_exact_value() {
    let casino = Casino::start().await;
    let mut client = MinesClient::connect(&casino, &casino.funded("USD", "100").await.token).await;
    for (amount, exact) in [
        ("1", "1.00"),
        ("1.00", "1.00"),
        ("0.48", "0.48"),
        ("1e0", "1.00"),
        ("1.000", "1.00"),
        ("\"0.29\"", "0.29"),
    ] {
        let board = client.next_board(&casino, 3).await;
        assert_eq!(client.call(play_raw(amount)).await["bet"]["amount"], exact);
        client.call(step(board.mines[0])).await;
    }
}

#[tokio::test]
async fn every_bad_call_gets_one_error_that_names_the_cause_and_nothing_moves() {
    let casino = Casino::start().await;
    let player = casino.funded("USD", "100").await;
    let mut client = MinesClient::connect(&casino, &player.token).await;
    let seeds = client.action("get-game-seeds").await;
    let amounts = [
        ("1e-8", "2 decimal places"),
        ("0.005", "2 decimal places"),
        ("1.005", "2 decimal places"),
        ("0", "above zero"),
        ("-1", "negative"),
        ("1e28", "too large"),
        ("1e400", "too large"),
        ("\"1,50\"", "ambiguous"),
        ("true", "not a number"),
        ("null", "missing"),
        ("200.01", "maximum bet is 200.00 USD"),
        ("100.01", "Insufficient balance"),
    ];
    for (amount, words) in amounts {
        client.refused(play_raw(amount), words).await;
    }
    let deep = format!("{}{}", "[".repeat(20_000), "]".repeat(20_000));
    let calls = [
        ("null", "a JSON object"),
        ("\"x\"", "a JSON object"),
        ("[\"payout\"]", "a JSON object"),
        (&deep, "nested more than 64 deep"),
        ("{}", "`action` is required"),
        (r#"{"action":7}"#, "action: invalid type"),
        (r#"{"action":"fly"}"#, "Unknown action: fly"),
        (r#"{"action":"#, "Invalid JSON"),
        (r#"{"action":"play"}"#, "Invalid amount"),
        (r#"{"action":"play","payload":3}"#, "a JSON object"),
        (r#"{"action":"play","payload":{"amount":1,"currency":"EUR"}}"#, "this token is for USD"),
        (r#"{"action":"play","payload":{"amount":1,"gameType":"dice"}}"#, "Invalid gameType"),
        (r#"{"action":"play","payload":{"amount":1}}"#, "Invalid minesCount"),
        (&play(1, 25).to_string(), "Invalid minesCount"),
        (&play(1, 0).to_string(), "Invalid minesCount"),
        (r#"{"action":"set-user-seed","payload":{"userSeed":""}}"#, "Invalid seed"),
        (r#"{"action":"get-game-history","payload":{"limit":-1}}"#, "Invalid limit"),
        (&step(1).to_string(), "Cannot step: game not in progress"),
        (r#"{"action":"payout"}"#, "Cannot payout: game not in progress"),
    ];
    for (argument, words) in calls {
        client.refused(argument, words).await;
    }
    let id = client.emit(r#"["gameService"]"#).await;
    assert!(client.ack(id).await["error"].is_string());
    assert_eq!((client.action("get-game-seeds").await, client.drain().await), (seeds, vec![]));

    let board = client.begin(&casino, "1", 0).await;
    client.refused(json!({"action": "payout"}), "open at least one cell").await;
    let state = client.call(step(board.safe[0])).await;
    for cell in ["1.5", "0", "26", "-1", "1e400", "null", "{}"] {
        client
            .refused(
                format!(r#"{{"action":"step","payload":{{"cellPosition":{cell}}}}}"#),
                "Invalid cellPosition",
            )
            .await;
    }
    client.refused(step(board.safe[0]), "already open").await;
    client.refused(play(1, 3), "already in progress").await;
    assert_eq!(client.action("get-game-state").await, state);
    assert_eq!(casino.balance(&player).await, "99.00");
}

#[tokio::test]
async fn what_has_no_ack_to_carry_its_error_gets_an_exception() {
    let casino = Casino::start().await;
    let mut client = MinesClient::connect(&casino, &casino.guest().await.token).await;
    let frames = [
        (r#"42["dance",{}]"#, "Unknown event: dance"),
        (r#"42["gameService",{"action":"payout"}]"#, "Cannot payout"),
        (r#"42["changeGameAvatar",{"gameAvatar":"<img>"}]"#, "Invalid gameAvatar"),
        (r#"42["gameService",{"#, "Invalid JSON"),
        ("42[]", "Invalid JSON"),
        ("42[7]", "Invalid JSON"),
        (r#"44{"message":"x"}"#, "Invalid JSON"),
        ("hello", "Invalid JSON"),
        ("45", "Invalid JSON"),
        ("451-[7]", "Invalid JSON"),
        ("bad", "Invalid JSON"),
        ("bAAAA", "Invalid JSON"),
        ("", "Invalid JSON"),
    ];
    for (frame, words) in frames {
        client.socket.send(frame).await;
        assert!(client.push("exception").await["message"].as_str().unwrap().contains(words), "{frame}");
    }
    assert_eq!(client.drain().await, []);
}

#[tokio::test]
async fn a_call_with_binary_data_is_answered_whether_or_not_its_attachments_come() {
    let casino = Casino::start().await;
    let mut client = MinesClient::connect(&casino, &casino.guest().await.token).await;
    let call = r#"["gameService",{"action":"get-game-state","photo":{"_placeholder":true,"num":0}}]"#;
    for attachments in [0, 1, 100_000] {
        client.socket.send(format!("45{attachments}-99{call}")).await;
        assert_eq!(client.ack(99).await["status"], "none");
    }
    client.socket.0.send(Message::binary(vec![0xff, 0])).await.unwrap();
    client.push("exception").await;
    assert_eq!(client.drain().await, []);
}

#[tokio::test]
async fn a_message_in_fragments_is_mended_and_bounded_like_a_whole_one() {
    async fn send_in_fragments(client: &mut MinesClient, packet: &str) {
        let pieces: Vec<_> = packet.as_bytes().chunks(7).collect();
        for (index, piece) in pieces.iter().enumerate() {
            let code = OpCode::Data(if index == 0 { Data::Text } else { Data::Continue });
            let fragment = Frame::message(piece.to_vec(), code, index + 1 == pieces.len());
            _ = client.socket.0.send(Message::Frame(fragment)).await;
            _ = client.socket.0.send(Message::Ping("".into())).await;
        }
    }
    let casino = Casino::with("socketio.max_payload = 1000").await;
    let mut client = MinesClient::connect(&casino, &casino.guest().await.token).await;
    send_in_fragments(&mut client, r#"4271["gameService",{"action":"get-game-state","note":"€€€€€€€"}]"#)
        .await;
    assert_eq!(client.ack(71).await["status"], "none");
    send_in_fragments(&mut client, r#"4272["gameService",{"action":"#).await;
    assert!(client.ack(72).await["error"].as_str().unwrap().contains("Invalid JSON"));
    send_in_fragments(&mut client, &format!(r#"4273["{}"]"#, "x".repeat(1000))).await;
    assert!(client.socket.receive().await.is_err());
}

#[tokio::test]
async fn an_oversized_frame_closes_its_socket_and_leaves_the_round() {
    let casino = Casino::with("socketio.max_payload = 1000").await;
    let token = casino.guest().await.token;
    let mut client = MinesClient::connect(&casino, &token).await;
    client.begin(&casino, "1", 1).await;
    client.refused(json!({"action": "x".repeat(900)}), "Unknown action").await;
    client.send(json!({"action": "payout", "padding": "x".repeat(1000)})).await;
    client.socket.closed().await;
    assert_eq!(
        MinesClient::connect(&casino, &token).await.action("get-game-state").await["status"],
        "in-game"
    );
}

#[tokio::test]
async fn a_bad_token_gets_connect_error_and_a_fresh_one_finds_the_round() {
    let casino = Casino::with("mines.abandon_hours = 48").await;
    let player = casino.funded("USD", "5").await;
    let mut client = MinesClient::connect(&casino, &player.token).await;
    let board = client.begin(&casino, "1", 1).await;
    casino.clock.advance(Duration::from_secs(24 * 3600 + 5));
    for (token, words) in [(&*player.token, "expired"), ("nonsense", "invalid")] {
        let error = MinesClient::open(&casino, token).await.err().unwrap();
        assert!(error.starts_with("44{") && error.contains(words), "{error}");
    }
    assert_eq!(client.call(step(board.safe[1])).await["coeff"], 1.23, "an open socket outlives its token");
    let fresh = casino.launch(&player.player_id, "USD").await;
    assert_eq!(MinesClient::connect(&casino, &fresh.token).await.action("payout").await["winAmount"], "1.23");
}

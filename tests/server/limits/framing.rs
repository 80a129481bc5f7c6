//! Frames that break RFC 6455, and Engine.IO's first ping.

use tokio::io::AsyncWriteExt;

use super::*;

/// A client's frame. Its mask is all zeros, and so changes nothing.
fn frame(first_byte: u8, payload: &[u8]) -> Vec<u8> {
    let length = match payload.len() {
        short @ ..126 => vec![0x80 | short as u8],
        long => [&[0x80 | 126][..], &(long as u16).to_be_bytes()].concat(),
    };
    [&[first_byte], &length[..], &[0; 4], payload].concat()
}

#[tokio::test]
async fn every_socket_closes_with_the_code_that_names_the_fault() {
    let casino = Casino::start().await;
    let too_long = [&[0x81, 0x80 | 127][..], &100_000_u64.to_be_bytes(), &[0; 4]].concat();
    let cases = [
        ("text that is not UTF-8", frame(0x81, b"\xFF"), 1007),
        ("the same in fragments", [frame(0x01, b"\xC3"), frame(0x80, b"(")].concat(), 1007),
        ("a reserved bit", frame(0xC1, b"x"), 1002),
        ("a reserved opcode", frame(0x83, b""), 1002),
        ("no mask", vec![0x81, 1, b'x'], 1002),
        ("a long ping", frame(0x89, &[0; 126]), 1002),
        ("a ping in fragments", frame(0x09, b"x"), 1002),
        ("a continuation of nothing", frame(0x80, b"x"), 1002),
        ("a message inside another", [frame(0x01, b"x"), frame(0x81, b"y")].concat(), 1002),
        ("half a close code", frame(0x88, &[3]), 1002),
        ("a reserved close code", frame(0x88, &1005_u16.to_be_bytes()), 1002),
        ("too long a frame", too_long, 1009),
        ("a proper close", frame(0x88, &1000_u16.to_be_bytes()), 1000),
    ];
    for path in [MINES, MONOPOLY, COLOR] {
        for (what, bytes, code) in &cases {
            let mut socket = Socket::connect(&casino, path).await;
            socket.receive().await.unwrap();
            socket.0.get_mut().write_all(bytes).await.unwrap();
            assert_eq!(socket.closed().await, Some(*code), "{what} at {path}");
        }
    }
}

#[tokio::test]
async fn the_first_ping_waits_for_its_interval() {
    let casino = Casino::with("socketio.ping_interval_ms = 3600000").await;
    let mut socket = Socket::connect(&casino, MINES).await;
    assert!(socket.receive().await.unwrap().starts_with("0{"));
    socket.send("40").await;
    assert!(socket.receive().await.unwrap().starts_with("44{"));
    let session = polling_from(&casino, GREEDY).await;
    casino.post(&session, "", "40").await;
    assert!(casino.get(&session, "").await.text.starts_with("44{"));

    let casino = Casino::with("socketio.ping_interval_ms = 50").await;
    let mut socket = Socket::connect(&casino, MINES).await;
    socket.receive().await.unwrap();
    assert_eq!(socket.receive().await.unwrap(), "2");
    assert_eq!(casino.get(&polling_from(&casino, GREEDY).await, "").await.text, "2");
}

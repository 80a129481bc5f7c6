//! A quiet lobby behind a proxy that cuts silent connections, with a minute scaled down to two seconds.

use std::net::SocketAddr;
use std::time::Duration;

use croupier::settings::WebSocketSettings;
use serde_json::json;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpListener, TcpStream};

use crate::monopoly::client::{Client, lobby, plain};
use crate::support::{Api, Casino};

const SCALE: u32 = 30;
const CUT_AFTER: Duration = Duration::from_millis(60_000 / SCALE as u64);
const SILENCE: Duration = Duration::from_millis(90_000 / SCALE as u64);

/// Carries one connection, until the server has sent nothing for [`CUT_AFTER`].
async fn proxy_to(server: SocketAddr) -> Api {
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let api = Api::new(listener.local_addr().unwrap());
    tokio::spawn(async move {
        let (mut from_client, mut to_client) = listener.accept().await.unwrap().0.into_split();
        let (mut from_server, mut to_server) = TcpStream::connect(server).await.unwrap().into_split();
        let downstream = async {
            let mut buffer = [0; 4096];
            while let Ok(Ok(count @ 1..)) =
                tokio::time::timeout(CUT_AFTER, from_server.read(&mut buffer)).await
            {
                to_client.write_all(&buffer[..count]).await.unwrap();
            }
        };
        tokio::select! {
            _ = tokio::io::copy(&mut from_client, &mut to_server) => {}
            () = downstream => {}
        }
    });
    api
}

async fn lobby_behind_the_proxy(ping_interval_ms: u32) -> (Casino, Client) {
    let casino = Casino::with(&format!("websocket.ping_interval_ms = {ping_interval_ms}")).await;
    let [creator] = lobby(&proxy_to(casino.address).await, plain()).await;
    (casino, creator)
}

#[tokio::test]
async fn pings_carry_a_silent_lobby_through_a_proxy_that_cuts_idle_connections() {
    let usual = WebSocketSettings::default().ping_interval_ms.get();
    let (casino, mut creator) = lobby_behind_the_proxy(usual / SCALE).await;
    let heard = tokio::time::timeout(SILENCE, creator.socket.receive()).await;
    assert_eq!(heard.ok(), None);
    Client::connect(&casino, "b", &creator.code).await.sit(json!({})).await;
    creator.expect("PLAYER_JOINED").await;
}

#[tokio::test]
async fn without_pings_that_proxy_cuts_the_lobby() {
    let (_casino, mut creator) = lobby_behind_the_proxy(3_600_000).await;
    assert_eq!(creator.socket.receive().await, Err(None));
}

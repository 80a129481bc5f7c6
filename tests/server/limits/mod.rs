//! The limits. The test's own address is a trusted proxy, so that it can speak for several clients.

mod framing;
mod messages;
mod proxy;
mod requests;
mod sizes;
mod sockets;
mod storage;

use reqwest::Method;
use tokio::net::TcpStream;
use tokio_tungstenite::tungstenite::client::IntoClientRequest;
use tokio_tungstenite::tungstenite::{Error, http};

use crate::support::{Api, Casino, Reply, Socket};

const GREEDY: &str = "192.0.2.1";
const MODEST: &str = "192.0.2.2";
const MINES: &str = "/socket.io/?EIO=4&transport=websocket";
const POLLING: &str = "/socket.io/?EIO=4&transport=polling";
const MONOPOLY: &str = "/";
const COLOR: &str = "/ws/color";

async fn limited(limits: &str) -> Casino {
    Casino::with(&format!("[limits]\nrate_limiting = true\n{limits}")).await
}

async fn get_from(api: &Api, address: &str, path: &str) -> Reply {
    Reply::to(api.request(Method::GET, path, "").header("x-forwarded-for", address)).await
}

async fn post_from(api: &Api, address: &str, path: &str, body: impl ToString) -> Reply {
    Reply::to(api.request(Method::POST, path, "").header("x-forwarded-for", address).body(body.to_string()))
        .await
}

/// `Err` is the status of a refused handshake, which must say when to try again.
async fn socket_from(api: &Api, address: &str, path: &str) -> Result<Socket, http::StatusCode> {
    let mut request = format!("ws://{}{path}", api.address).into_client_request().unwrap();
    request.headers_mut().insert("x-forwarded-for", address.parse().unwrap());
    match tokio_tungstenite::client_async(request, TcpStream::connect(api.address).await.unwrap()).await {
        Ok((stream, _)) => Ok(Socket(stream)),
        Err(Error::Http(refusal)) if refusal.headers().contains_key("retry-after") => Err(refusal.status()),
        Err(other) => panic!("{other:?}"),
    }
}

/// Opens a polling session, and returns the path of its requests.
async fn polling_from(api: &Api, address: &str) -> String {
    let open: serde_json::Value =
        serde_json::from_str(&get_from(api, address, POLLING).await.text[1..]).unwrap();
    format!("{POLLING}&sid={}", open["sid"].as_str().unwrap())
}

#[track_caller]
fn retry_after(reply: &Reply) -> u64 {
    reply.headers["retry-after"].to_str().unwrap().parse().unwrap()
}

//! Requests and sockets for a server that may die at any moment.

use futures_util::SinkExt;
use reqwest::RequestBuilder;
use serde_json::Value;
use tokio::net::TcpStream;
use tokio_tungstenite::tungstenite::Message;

use super::Setback;
use crate::support::{Api, Socket};

/// The reply's body, unless storage failed.
pub async fn ask(request: RequestBuilder) -> Result<Value, Setback> {
    let lost = |error: reqwest::Error| {
        assert!(!error.is_timeout(), "{error}");
        Setback::ConnectionLost
    };
    let response = request.send().await.map_err(lost)?;
    let status = response.status();
    let body: Value = serde_json::from_slice(&response.bytes().await.map_err(lost)?).unwrap();
    if status.is_server_error() { Err(Setback::refusal(&body["message"])) } else { Ok(body) }
}

pub async fn connect(api: &Api, path: &str) -> Result<Socket, Setback> {
    let stream = TcpStream::connect(api.address).await.map_err(|_| Setback::ConnectionLost)?;
    _ = stream.set_nodelay(true);
    let opened = tokio_tungstenite::client_async(format!("ws://{}{path}", api.address), stream).await;
    Ok(Socket(opened.map_err(|_| Setback::ConnectionLost)?.0))
}

pub async fn send(socket: &mut Socket, text: impl ToString) -> Result<(), Setback> {
    socket.0.send(Message::text(text.to_string())).await.map_err(|_| Setback::ConnectionLost)
}

pub async fn receive(socket: &mut Socket) -> Result<String, Setback> {
    socket.receive().await.map_err(|_| Setback::ConnectionLost)
}

pub async fn json(socket: &mut Socket) -> Result<Value, Setback> {
    Ok(serde_json::from_str(&receive(socket).await?).unwrap())
}

//! A plain WebSocket client.

use futures_util::{SinkExt, StreamExt};
use serde_json::Value;
use tokio::net::TcpStream;
use tokio_tungstenite::WebSocketStream;
use tokio_tungstenite::tungstenite::Message;
use tokio_tungstenite::tungstenite::client::IntoClientRequest;

use super::{Api, PATIENCE};

pub struct Socket(pub WebSocketStream<TcpStream>);

impl Socket {
    pub async fn connect(api: &Api, path: &str) -> Socket {
        Socket::with_headers(api, path, &[]).await
    }

    pub async fn with_headers(api: &Api, path: &str, headers: &[(&'static str, &str)]) -> Socket {
        let mut request = format!("ws://{}{path}", api.address).into_client_request().unwrap();
        headers
            .iter()
            .for_each(|&(name, value)| _ = request.headers_mut().insert(name, value.parse().unwrap()));
        let stream = TcpStream::connect(api.address).await.unwrap();
        stream.set_nodelay(true).unwrap();
        Socket(tokio_tungstenite::client_async(request, stream).await.unwrap().0)
    }

    pub async fn send(&mut self, text: impl ToString) {
        self.0.send(Message::text(text.to_string())).await.unwrap();
    }

    /// The next text, or how the socket closed: with its code, if it got one.
    pub async fn receive(&mut self) -> Result<String, Option<u16>> {
        let deadline = tokio::time::Instant::now() + PATIENCE;
        loop {
            match tokio::time::timeout_at(deadline, self.0.next()).await.expect("the server says something") {
                Some(Ok(Message::Text(text))) => return Ok(text.to_string()),
                Some(Ok(Message::Close(frame))) => return Err(frame.map(|frame| frame.code.into())),
                Some(Ok(_)) => {}
                Some(Err(_)) | None => return Err(None),
            }
        }
    }

    pub async fn json(&mut self) -> Value {
        serde_json::from_str(&self.receive().await.expect("the socket is open")).unwrap()
    }

    /// Reads to the end, and returns the closing code.
    pub async fn closed(&mut self) -> Option<u16> {
        loop {
            if let Err(code) = self.receive().await {
                return code;
            }
        }
    }
}

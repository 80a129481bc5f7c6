//! An operator's platform on loopback. It hands each signed call to the test, which decides its fate.

use std::sync::Arc;

use bytes::Bytes;
use hmac::{Hmac, KeyInit, Mac};
use http_body_util::{BodyExt, Full};
use hyper::{Request, Response};
use hyper_util::rt::TokioIo;
use parking_lot::Mutex;
use serde_json::{Value, json};
use sha2::Sha256;
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::net::TcpListener;
use tokio::sync::{mpsc, oneshot};
use tokio_rustls::TlsAcceptor;

use super::books::Books;
use crate::support::{Api, OPERATOR_ID, PATIENCE, Player, Reply};

pub const SECRET: &str = "the secret that signs callbacks";

pub struct Platform {
    pub url: String,
    pub books: Arc<Mutex<Books>>,
    calls: tokio::sync::Mutex<mpsc::UnboundedReceiver<Incoming>>,
}

/// A call that waits for its answer. Dropping it drops the connection.
pub struct Incoming {
    pub body: Value,
    books: Arc<Mutex<Books>>,
    reply: oneshot::Sender<Response<Full<Bytes>>>,
}

impl Incoming {
    pub fn data(&self, field: &str) -> &str {
        self.body["data"][field].as_str().unwrap_or_else(|| panic!("no {field} in {}", self.body))
    }

    /// Books the call, and returns the honest reply without sending it.
    pub fn book(&self) -> Value {
        self.books.lock().book(&self.body)
    }

    pub fn respond(self, response: http::response::Builder, body: impl ToString) -> Value {
        _ = self.reply.send(response.body(Full::from(body.to_string())).unwrap());
        self.body
    }

    pub fn answer_packed(self, encoding: &str, body: Vec<u8>) {
        _ = self
            .reply
            .send(Response::builder().header("content-encoding", encoding).body(body.into()).unwrap());
    }

    pub fn answer(self, status: u16, body: impl ToString) -> Value {
        self.respond(Response::builder().status(status), body)
    }

    pub fn refuse(self, code: &str) -> Value {
        self.answer(200, json!({"code": code}))
    }

    pub fn accept(self) -> Value {
        let reply = self.book();
        self.answer(200, reply)
    }
}

impl Platform {
    pub async fn start(tls: Option<TlsAcceptor>) -> Platform {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let url = format!(
            "http{}://{}/wallet",
            if tls.is_some() { "s" } else { "" },
            listener.local_addr().unwrap()
        );
        let (books, (arrivals, calls)) = (Arc::<Mutex<Books>>::default(), mpsc::unbounded_channel());
        let shared = books.clone();
        tokio::spawn(async move {
            while let Ok((stream, _)) = listener.accept().await {
                _ = stream.set_nodelay(true);
                let (tls, books, arrivals) = (tls.clone(), shared.clone(), arrivals.clone());
                tokio::spawn(async move {
                    match tls {
                        None => serve(stream, books, arrivals).await,
                        Some(tls) => serve(tls.accept(stream).await.ok()?, books, arrivals).await,
                    }
                });
            }
        });
        Platform { url, books, calls: calls.into() }
    }

    /// The `[wallet]` section, with a time-out that a busy machine does not reach.
    pub fn settings(&self) -> String {
        format!(
            "[wallet]\ncallback_url = {:?}\ncallback_secret = {SECRET:?}\ncallback_timeout_ms = 60000\n",
            self.url
        )
    }

    /// The same, for a process.
    pub fn environment(&self) -> [(&'static str, String); 3] {
        [
            ("CROUPIER_WALLET__CALLBACK_URL", self.url.clone()),
            ("CROUPIER_WALLET__CALLBACK_SECRET", SECRET.to_owned()),
            ("CROUPIER_WALLET__CALLBACK_TIMEOUT_MS", "60000".to_owned()),
        ]
    }

    pub async fn any_call(&self) -> Incoming {
        self.calls.lock().await.recv().await.unwrap()
    }

    pub async fn next_call(&self) -> Incoming {
        tokio::time::timeout(PATIENCE, self.any_call()).await.expect("a call comes")
    }

    /// The next call, which must be this action.
    pub async fn next(&self, action: &str) -> Incoming {
        let call = self.next_call().await;
        assert_eq!(call.body["action"], action, "{}", call.body);
        call
    }

    /// Accepts the next call while `request` waits for it. Returns the request's result and the call.
    pub async fn accepting<T>(&self, action: &str, request: impl Future<Output = T>) -> (T, Value) {
        tokio::join!(request, async { self.next(action).await.accept() })
    }

    /// A player with 100 USD, signed in to our server.
    pub async fn player(&self, api: &Api, id: &str) -> Player {
        let token = self.books.lock().open(id, 10_000);
        let (reply, _) = self.accepting("init", trade(api, &token, "USD")).await;
        signed_in(id, &reply)
    }

    pub fn cents(&self, id: &str) -> i64 {
        self.books.lock().balances[id]
    }
}

pub async fn trade(api: &Api, token: &str, currency: &str) -> Reply {
    let body = json!({"operator": OPERATOR_ID, "auth_token": token, "currency": currency, "game_mode": "platform-mines"});
    api.post("/api/auth", "", body).await
}

#[track_caller]
pub fn signed_in(id: &str, reply: &Reply) -> Player {
    let token = reply.body["data"].as_str().unwrap_or_else(|| panic!("{}", reply.text));
    Player { token: token.into(), player_id: id.into(), currency: "USD".into() }
}

async fn serve(
    stream: impl AsyncRead + AsyncWrite + Unpin,
    books: Arc<Mutex<Books>>,
    arrivals: mpsc::UnboundedSender<Incoming>,
) -> Option<()> {
    let handle = async |request: Request<hyper::body::Incoming>| {
        let (head, body) = request.into_parts();
        let body = body.collect().await.map_err(|_| "the body was cut off")?.to_bytes();
        let signature =
            Hmac::<Sha256>::new_from_slice(SECRET.as_bytes()).unwrap().chain_update(&body).finalize();
        assert_eq!(head.headers["x-request-sign"], hex::encode(signature.into_bytes()));
        assert_eq!((head.method.as_str(), head.uri.path()), ("POST", "/wallet"));
        assert_eq!(head.headers["content-type"], "application/json");
        let (reply, response) = oneshot::channel();
        _ = arrivals.send(Incoming {
            body: serde_json::from_slice(&body).unwrap(),
            books: books.clone(),
            reply,
        });
        response.await.map_err(|_| "the test dropped the connection")
    };
    let service = hyper::service::service_fn(&handle);
    hyper::server::conn::http1::Builder::new().serve_connection(TokioIo::new(stream), service).await.ok()
}

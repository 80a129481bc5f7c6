//! The servers under test, each a child process with a data folder on the real disk.

use std::fs;
use std::net::{Ipv4Addr, SocketAddr, TcpListener};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use futures_util::{StreamExt, stream};
use serde_json::{Value, json};
use tempfile::TempDir;
use tokio::net::{TcpSocket, TcpStream};
use tokio_tungstenite::WebSocketStream;
use tokio_tungstenite::tungstenite::protocol::WebSocketConfig;

pub const BINARY: &str = env!("CARGO_BIN_EXE_croupier");
const BASELINE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/speed/peer");
pub const OPERATOR_KEY: &str = "the operator key of the benchmark";
const LONGEST_START: Duration = Duration::from_secs(60);
/// `/proc` counts CPU time in hundredths of a second.
const TICK: Duration = Duration::from_millis(10);

pub type Socket = WebSocketStream<TcpStream>;

/// Under `target/`, since `/tmp` is often in memory and a sync there costs nothing.
pub fn scratch() -> TempDir {
    TempDir::new_in(env!("CARGO_TARGET_TMPDIR")).unwrap()
}

pub struct Server {
    pub address: SocketAddr,
    /// From the start of the process to its first HTTP answer.
    pub ready_after: Duration,
    child: Child,
    client: reqwest::Client,
}

impl Server {
    pub async fn croupier(folder: &Path, environment: &[(&str, &str)]) -> Server {
        Server::build(Path::new(BINARY), folder, environment).await
    }

    pub async fn build(binary: &Path, folder: &Path, environment: &[(&str, &str)]) -> Server {
        let address = free_address();
        let mut command = Command::new(binary);
        command.args(["--listen", &address.to_string(), "--data-dir"]).arg(folder).env("RUST_LOG", "warn");
        command.env("CROUPIER_OPERATOR__KEY", OPERATOR_KEY).env("CROUPIER_LIMITS__RATE_LIMITING", "false");
        // The backup at a start would fall into the measurement.
        command.env("CROUPIER_BACKUP__EVERY_MINUTES", "0");
        Server::start(command.envs(environment.iter().copied()), address).await
    }

    /// `bun`, or one of the Node baseline's modes.
    pub async fn baseline(mode: &str, folder: &Path) -> Server {
        if !Path::new(BASELINE).join("node_modules/bun").exists() {
            assert!(
                Command::new("npm")
                    .arg("ci")
                    .current_dir(BASELINE)
                    .status()
                    .expect("the baseline needs Node")
                    .success()
            );
        }
        let address = free_address();
        let (mut command, arguments) = match mode {
            "bun" => {
                (Command::new(Path::new(BASELINE).join("node_modules/.bin/bun")), ["bun-peer.mjs", "tuned"])
            }
            _ => (Command::new("node"), ["peer.mjs", mode]),
        };
        command.args(arguments).arg(address.port().to_string()).arg(folder).current_dir(BASELINE);
        Server::start(&mut command, address).await
    }

    async fn start(command: &mut Command, address: SocketAddr) -> Server {
        let (client, began) = (reqwest::Client::builder().no_proxy().build().unwrap(), Instant::now());
        let mut server = Server {
            address,
            ready_after: Duration::ZERO,
            child: command.stdout(Stdio::null()).spawn().unwrap(),
            client,
        };
        while server.client.get(format!("http://{address}/healthz")).send().await.is_err() {
            assert!(
                began.elapsed() < LONGEST_START && server.child.try_wait().unwrap().is_none(),
                "the server did not start"
            );
            tokio::time::sleep(Duration::from_millis(2)).await;
        }
        server.ready_after = began.elapsed();
        server
    }

    pub fn cpu(&self) -> Duration {
        let stat = fs::read_to_string(format!("/proc/{}/stat", self.child.id())).unwrap();
        let user_and_system = stat.rsplit_once(')').unwrap().1.split_whitespace().skip(11).take(2);
        TICK * user_and_system.map(|ticks| ticks.parse::<u32>().unwrap()).sum::<u32>()
    }

    /// Resident memory.
    pub fn memory_kib(&self) -> f64 {
        let status = fs::read_to_string(format!("/proc/{}/status", self.child.id())).unwrap();
        status.split_once("VmRSS:").unwrap().1.split_whitespace().next().unwrap().parse().unwrap()
    }

    pub async fn get(&self, path: &str) -> Value {
        data(self.client.get(format!("http://{}{path}", self.address))).await
    }

    /// Reads a reply of any length, and keeps none of it.
    pub async fn download(&self, path: &str) {
        let request = self.client.get(format!("http://{}{path}", self.address)).bearer_auth(OPERATOR_KEY);
        let mut reply = request.send().await.unwrap().error_for_status().unwrap();
        while reply.chunk().await.unwrap().is_some() {}
    }

    pub async fn post(&self, path: &str, body: Value) -> Value {
        data(self.client.post(format!("http://{}{path}", self.address)).json(&body)).await
    }

    /// Tokens for the players `p<number>`, each funded once.
    pub async fn players(&self, numbers: impl Iterator<Item = usize>, currency: &str) -> Vec<String> {
        let sign_in = async |number| {
            let (id, key) = (format!("p{number}"), format!("{currency} for p{number}"));
            let deposit = json!({"id": key, "playerId": id, "currency": currency, "type": "deposit", "amount": "10000000"});
            self.post("/api/operator/transfers", deposit).await;
            let launch = self
                .post("/api/operator/launch", json!({"playerId": id, "currency": currency, "game": "mines"}))
                .await;
            let trade = json!({"operator": launch["operator"], "auth_token": launch["authToken"], "currency": currency});
            self.post("/api/auth", trade).await.as_str().unwrap().to_owned()
        };
        stream::iter(numbers.map(sign_in)).buffered(64).collect().await
    }

    pub async fn connect(&self) -> TcpStream {
        self.connect_from(Ipv4Addr::LOCALHOST).await
    }

    pub async fn connect_from(&self, source: Ipv4Addr) -> TcpStream {
        let socket = TcpSocket::new_v4().unwrap();
        socket.bind((source, 0).into()).unwrap();
        let stream = socket.connect(self.address).await.unwrap();
        stream.set_nodelay(true).unwrap();
        stream
    }

    pub async fn websocket(&self, path: &str) -> Socket {
        let (url, config) =
            (format!("ws://{}{path}", self.address), WebSocketConfig::default().read_buffer_size(2048));
        tokio_tungstenite::client_async_with_config(url, self.connect().await, Some(config)).await.unwrap().0
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

async fn data(request: reqwest::RequestBuilder) -> Value {
    let response = request.bearer_auth(OPERATOR_KEY).send().await.unwrap();
    let (status, mut body): (_, Value) = (response.status(), response.json().await.unwrap());
    assert!(status.is_success(), "{body}");
    body["data"].take()
}

fn free_address() -> SocketAddr {
    TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap()
}

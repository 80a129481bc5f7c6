//! A Mines client that takes as little as it can of the cores that it shares with the server. Its frames are masked
//! with zeros, and it reads no JSON.

use std::net::Ipv4Addr;
use std::ops::Range;

use futures_util::{StreamExt, stream};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;

use crate::servers::Server;

/// One address has some 28,000 ports, and finding a free one slows down long before.
const PLAYERS_PER_ADDRESS: usize = 5_000;
const READ_BYTES: usize = 1024;

pub struct Player {
    stream: TcpStream,
    outgoing: Vec<u8>,
    incoming: Vec<u8>,
    /// How much of `incoming` has been looked at.
    taken: usize,
}

impl Player {
    /// The baselines take any token.
    async fn connect(server: &Server, token: &str, from: Ipv4Addr) -> Player {
        let stream = server.connect_from(from).await;
        let mut player = Player { stream, outgoing: Vec::new(), incoming: Vec::new(), taken: 0 };
        let request = format!(
            "GET /socket.io/?EIO=4&transport=websocket&token={token} HTTP/1.1\r\nHost: {}\r\nConnection: Upgrade\r\n\
             Upgrade: websocket\r\nSec-WebSocket-Version: 13\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n",
            server.address
        );
        player.stream.write_all(request.as_bytes()).await.unwrap();
        player.taken = loop {
            player.read().await;
            if let Some(end) = player.incoming.windows(4).position(|bytes| bytes == b"\r\n\r\n") {
                break end + 4;
            }
        };
        assert!(
            player.incoming.starts_with(b"HTTP/1.1 101"),
            "{}",
            String::from_utf8_lossy(&player.incoming)
        );
        player.until("0{").await;
        player.send("40").await;
        player.until(r#"42["onBalanceChange""#).await;
        player
    }

    pub async fn connect_all(server: &Server, tokens: &[String]) -> Vec<Player> {
        let address = |index: usize| Ipv4Addr::new(127, 0, 0, 1 + (index / PLAYERS_PER_ADDRESS) as u8);
        let players =
            tokens.iter().enumerate().map(|(index, token)| Player::connect(server, token, address(index)));
        stream::iter(players).buffered(64).collect().await
    }

    /// Returns the ack's JSON. The call's id must be one digit.
    pub async fn call(&mut self, packet: &str) -> &str {
        self.send(packet).await;
        let ack = self.until("43").await;
        let json = str::from_utf8(&self.incoming[ack][3..]).unwrap();
        assert!(!json.starts_with(r#"[{"error""#), "{json}");
        json
    }

    async fn send(&mut self, packet: &str) {
        assert!(packet.len() < 126, "a longer frame has a longer head");
        self.outgoing.clear();
        self.outgoing.extend([0x81, 0x80 | packet.len() as u8, 0, 0, 0, 0]);
        self.outgoing.extend(packet.as_bytes());
        self.stream.write_all(&self.outgoing).await.unwrap();
    }

    async fn until(&mut self, start: &str) -> Range<usize> {
        loop {
            match self.next_frame() {
                Some(text) if self.incoming[text.clone()].starts_with(start.as_bytes()) => return text,
                Some(text) if self.incoming[text.clone()] == *b"2" => self.send("3").await,
                Some(_) => {}
                None => self.read().await,
            }
        }
    }

    fn next_frame(&mut self) -> Option<Range<usize>> {
        let (head, length) = match self.incoming[self.taken..] {
            [_, length @ ..=125, ..] => (2, length.into()),
            [_, 126, high, low, ..] => (4, usize::from(u16::from_be_bytes([high, low]))),
            [_, 127, ..] => panic!("no reply of the benchmark has 64 KiB"),
            _ => return None,
        };
        let text = self.taken + head..self.taken + head + length;
        (text.end <= self.incoming.len()).then(|| {
            self.taken = text.end;
            text
        })
    }

    async fn read(&mut self) {
        self.incoming.drain(..std::mem::take(&mut self.taken));
        self.incoming.reserve(READ_BYTES);
        assert!(self.stream.read_buf(&mut self.incoming).await.unwrap() > 0, "the socket was closed");
    }
}

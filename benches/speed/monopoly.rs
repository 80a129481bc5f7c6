//! Four-player rooms that each make a move a second: a roll, or a pass on the property rolled to.

use std::time::{Duration, Instant};

use futures_util::future::join_all;
use futures_util::{SinkExt, StreamExt, stream};
use serde_json::{Value, json};
use tokio_tungstenite::tungstenite::Message;

use crate::Options;
use crate::figures::{Figures, Timing, WARM_UP, Window};
use crate::servers::{Server, Socket, scratch};

const ROOMS: usize = 1000;
const SEATS: usize = 4;
const PACE: Duration = Duration::from_secs(1);

pub async fn run(options: &Options) {
    let (mut figures, count) = (Figures::default(), options.size(ROOMS));
    while figures.next_pass(options) {
        let folder = scratch();
        let server = Server::croupier(folder.path(), &[]).await;
        let rooms: Vec<_> = stream::iter((0..count).map(|_| open_room(&server))).buffered(32).collect().await;
        let (began, moves) = (Instant::now(), (WARM_UP + options.span()).as_secs() + 1);
        let spread = |index: usize| began + PACE.mul_f64(index as f64 / count as f64);
        let games: Vec<_> = rooms
            .into_iter()
            .enumerate()
            .map(|(index, seats)| actix::spawn(play(seats, spread(index), moves)))
            .collect();
        let window = Window::after_warm_up(&server, options.span()).await;
        let (timings, _still_open): (Vec<_>, Vec<_>) =
            join_all(games).await.into_iter().map(Result::unwrap).unzip();
        figures.add("croupier", window.figures(&timings.concat(), &server));
    }
    figures.print();
}

async fn send(socket: &mut Socket, message: Value) {
    socket.send(Message::text(message.to_string())).await.unwrap();
}

/// Reads up to a message of one of these types.
async fn until(socket: &mut Socket, types: &[&str]) -> String {
    loop {
        if let Message::Text(text) = socket.next().await.expect("the socket is open").unwrap() {
            assert!(!text.contains("\"ERROR\""), "{text}");
            if types.iter().any(|kind| text.contains(kind)) {
                return text.to_string();
            }
        }
    }
}

async fn open_room(server: &Server) -> Vec<Socket> {
    let mut seats = join_all((0..SEATS).map(|_| server.websocket("/"))).await;
    send(&mut seats[0], json!({"type": "CREATE_GAME", "playerId": "0", "resumable": true})).await;
    let created: Value = serde_json::from_str(&until(&mut seats[0], &["GAME_CREATED"]).await).unwrap();
    for (index, seat) in seats.iter_mut().enumerate().skip(1) {
        send(seat, json!({"type": "JOIN_GAME", "gameId": created["gameId"], "playerId": index.to_string(), "resumable": true})).await;
        until(seat, &["PLAYER_JOINED"]).await;
    }
    send(&mut seats[0], json!({"type": "START_GAME"})).await;
    join_all(seats.iter_mut().map(|seat| until(seat, &["GAME_STARTED"]))).await;
    seats
}

/// Times each move from when it was due until all four seats have its last message.
async fn play(mut seats: Vec<Socket>, first_move: Instant, moves: u64) -> (Vec<Timing>, Vec<Socket>) {
    let (mut timings, mut current, mut choosing) = (Vec::new(), 0, false);
    for due in (0..moves as u32).map(|number| first_move + PACE * number) {
        tokio::time::sleep_until(due.into()).await;
        send(&mut seats[current], json!({"type": if choosing { "PASS_PROPERTY" } else { "ROLL_DICE" }}))
            .await;
        choosing = until(&mut seats[current], &["NEXT_TURN", "BUY_OR_PASS"]).await.contains("BUY_OR_PASS");
        for other in (0..SEATS).filter(|&seat| seat != current) {
            until(&mut seats[other], &[if choosing { "DICE_ROLLED" } else { "NEXT_TURN" }]).await;
        }
        timings.push((Instant::now(), due.elapsed()));
        current = (current + usize::from(!choosing)) % SEATS;
    }
    (timings, seats)
}

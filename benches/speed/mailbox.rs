//! What the actors' figures cost. The server cannot switch them off, so this times a message through the shared
//! mailbox and through a bare actix actor. The difference also holds the bound and the supervisor, so it is an
//! upper limit. It is then set against the messages and the CPU time of a Mines action.

use std::time::Instant;

use actix::{Actor, Context, Handler};
use croupier_ledger::runtime::{Behavior, Registry, Sources};
use tokio::sync::oneshot;

use crate::Options;
use crate::figures::{Figures, Window};
use crate::mines::{Load, PLAYERS};
use crate::player::Player;
use crate::servers::{Server, scratch};

const BURSTS: usize = 10_000;
const BURST: usize = 100;

struct Ping(Option<oneshot::Sender<()>>);

impl actix::Message for Ping {
    type Result = ();
}

struct Sink;

impl Actor for Sink {
    type Context = Context<Self>;
}

impl Handler<Ping> for Sink {
    type Result = ();

    fn handle(&mut self, Ping(done): Ping, _: &mut Context<Self>) {
        drop(done);
    }
}

impl Behavior for Sink {
    const KIND: &'static str = "sink";
    const CAPACITY: usize = BURST;

    type Message = Ping;

    async fn handle(&mut self, Ping(done): Ping) {
        drop(done);
    }

    fn rebuild(&mut self) {}

    fn describe(&self) -> serde_json::Value {
        serde_json::Value::Null
    }
}

async fn micros_per_message(send: impl Fn(Ping)) -> f64 {
    let began = Instant::now();
    for _ in 0..BURSTS {
        let (done, handled) = oneshot::channel();
        (1..BURST).for_each(|_| send(Ping(None)));
        send(Ping(Some(done)));
        _ = handled.await;
    }
    began.elapsed().as_secs_f64() * 1e6 / (BURSTS * BURST) as f64
}

async fn messages_handled(server: &Server) -> f64 {
    let actors = server.get("/api/admin/actors?limit=1000").await;
    actors.as_array().unwrap().iter().map(|actor| actor["messagesHandled"].as_f64().unwrap()).sum()
}

pub async fn run(options: &Options) {
    let (bare, shared) =
        (Actor::start(Sink), Registry::new(Sources::system().clock).get_or_start("one", |_| Sink));
    let mut figures = Figures::default();
    while figures.next_pass(options) {
        let extra = micros_per_message(|ping| shared.notify(ping)).await
            - micros_per_message(|ping| bare.do_send(ping)).await;
        let folder = scratch();
        let server = Server::croupier(folder.path(), &[]).await;
        let load = Load::start(
            Player::connect_all(&server, &server.players(1..=options.size(PLAYERS), "USD").await).await,
        );
        let window = Window::after_warm_up(&server, options.span()).await;
        let (messages, counted_at) = (messages_handled(&server).await, Instant::now());
        let timings = load.stop().await;
        let per_action = messages / timings.iter().filter(|(ended, _)| *ended < counted_at).count() as f64;
        let action_micros = window.cpu.as_secs_f64() * 1e6 / window.latencies(&timings).len() as f64;
        let share = 100.0 * extra * per_action / action_micros;
        figures.add(
            "croupier",
            [("extra µs/message", extra), ("messages/action", per_action), ("% of an action's CPU", share)],
        );
    }
    figures.print();
}

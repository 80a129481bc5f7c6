//! The shared mailbox and its supervisor, with an actor made for the purpose.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use croupier_ledger::runtime::{Behavior, Mailbox, Quota, Registry};
use croupier_rules::time::Timestamp;
use tokio::sync::oneshot;

use crate::support::{ManualClock, eventually};

enum Message {
    Note(u32),
    Wait(oneshot::Receiver<()>),
    Panic,
    Report(oneshot::Sender<Vec<u32>>),
}

#[derive(Default)]
struct Notebook(Vec<u32>);

impl Behavior for Notebook {
    const KIND: &'static str = "notebook";
    const CAPACITY: usize = 3;

    type Message = Message;

    async fn handle(&mut self, message: Message) {
        match message {
            Message::Note(note) => self.0.push(note),
            Message::Wait(gate) => _ = gate.await,
            Message::Panic => panic!("the test asked for this panic"),
            Message::Report(reply) => _ = reply.send(self.0.clone()),
        }
    }

    fn rebuild(&mut self) {
        self.0.clear();
    }

    fn is_idle(&self) -> bool {
        true
    }

    fn describe(&self) -> serde_json::Value {
        self.0.len().into()
    }
}

async fn notes(mailbox: &Mailbox<Notebook>) -> Vec<u32> {
    let (reply, answer) = oneshot::channel();
    mailbox.notify(Message::Report(reply));
    answer.await.unwrap()
}

fn with_notebook(test: impl AsyncFnOnce(Registry, Mailbox<Notebook>)) {
    actix::System::new().block_on(async {
        let registry = Registry::new(Arc::new(ManualClock::new(Timestamp(0))));
        let mailbox = registry.get_or_start("one", |_| Notebook::default());
        notes(&mailbox).await;
        test(registry, mailbox).await;
    });
}

#[test]
fn a_flood_fills_only_its_own_share_and_a_stuck_actor_still_shows() {
    with_notebook(async |registry, mailbox| {
        let stats = registry.row("notebook", "one").unwrap().stats;
        let (open, gate) = oneshot::channel();
        mailbox.notify(Message::Wait(gate));
        eventually("the actor is stuck", async || stats.busy_for().filter(|_| stats.depth() == 1)).await;

        let (flooder, opponent) = (Quota::new(2), Quota::new(2));
        let admitted = [1, 2, 3].map(|note| mailbox.request_from(&flooder, Message::Note(note)).is_ok());
        assert_eq!(admitted, [true, true, false]);
        assert!(mailbox.request(Message::Note(4)).is_err());
        assert!(mailbox.request_from(&opponent, Message::Note(5)).is_ok());
        mailbox.notify(Message::Note(6));
        assert_eq!((stats.depth(), stats.high_water(), stats.own.refusals.load(Relaxed)), (5, 5, 2));

        drop(open);
        assert_eq!(notes(&mailbox).await, [1, 2, 5, 6]);
        assert!(mailbox.request_from(&flooder, Message::Note(7)).is_ok());
    });
}

#[test]
fn a_panic_rebuilds_the_state_and_keeps_the_queue() {
    with_notebook(async |registry, mailbox| {
        [Message::Note(1), Message::Panic, Message::Note(2)]
            .into_iter()
            .for_each(|message| mailbox.notify(message));
        assert_eq!(notes(&mailbox).await, [2]);
        assert_eq!(registry.row("notebook", "one").unwrap().stats.own.restarts.load(Relaxed), 1);
    });
}

#[test]
fn an_idle_actor_retires_only_once_nobody_holds_it() {
    with_notebook(async |registry, mailbox| {
        mailbox.notify(Message::Note(1));
        assert_eq!(notes(&mailbox).await, [1]);
        assert_eq!(registry.describe("notebook", "one").await, Some(1.into()));
        drop(mailbox);
        eventually("the actor retires", async || (registry.count("notebook") == 0).then_some(())).await;
        assert!(notes(&registry.get_or_start("one", |_| Notebook::default())).await.is_empty());
    });
}

//! Every live actor, by kind and id.

use std::any::Any;
use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use actix::{Actor, Arbiter, ArbiterHandle};
use parking_lot::Mutex;
use tokio::sync::oneshot;

use super::behavior::{Behavior, Runner};
use super::mailbox::{Address, Content, Mailbox, WeakMailbox};
use super::sources::Clock;
use super::stats::{ActorStats, Counters};

/// An [`Address`] of any kind.
trait Registered: Any + Send + Sync {
    fn stats(&self) -> &Arc<ActorStats>;
    fn describe(&self, reply: oneshot::Sender<serde_json::Value>);
    fn restart(&self);
    fn check_deadline(&self);
}

impl<B: Behavior> Registered for Address<B> {
    fn stats(&self) -> &Arc<ActorStats> {
        &self.stats
    }

    fn describe(&self, reply: oneshot::Sender<serde_json::Value>) {
        if self.stats.depth() < B::CAPACITY {
            self.post(Content::Describe(reply));
        }
    }

    fn restart(&self) {
        self.post(Content::Restart);
    }

    fn check_deadline(&self) {
        self.post(Content::Deadline);
    }
}

#[derive(Default)]
struct Kind {
    counters: Arc<Counters>,
    actors: HashMap<Arc<str>, Arc<dyn Registered>>,
}

/// A live actor and its figures.
pub struct ActorRow {
    pub kind: &'static str,
    pub id: Arc<str>,
    pub stats: Arc<ActorStats>,
}

#[derive(Clone)]
pub struct Registry {
    kinds: Arc<Mutex<BTreeMap<&'static str, Kind>>>,
    clock: Arc<dyn Clock>,
}

impl Registry {
    /// Call it inside an actix system.
    pub fn new(clock: Arc<dyn Clock>) -> Self {
        let registry = Registry { kinds: Arc::default(), clock };
        actix::spawn(registry.clone().announce_lapses());
        registry
    }

    /// Every actor looks at its deadline again, which a clock that was set back may have put out of reach.
    async fn announce_lapses(self) {
        let mut seen = 0;
        loop {
            for lapse in self.clock.lapses().next(&mut seen).await {
                tracing::warn!("{lapse}; that time is not counted against any player");
            }
            self.kinds
                .lock()
                .values()
                .flat_map(|kind| kind.actors.values())
                .for_each(|actor| actor.check_deadline());
        }
    }

    pub fn get<B: Behavior>(&self, id: &str) -> Option<Mailbox<B>> {
        self.find(B::KIND, id).map(downcast)
    }

    /// The actor with this id, started if need be on the calling thread's arbiter: an actor that shares a
    /// thread with its first socket saves two wake-ups a message.
    pub fn get_or_start<B: Behavior>(
        &self,
        id: &str,
        create: impl FnOnce(WeakMailbox<B>) -> B + Send + 'static,
    ) -> Mailbox<B> {
        self.get_or_start_in(Arbiter::current(), id, create)
    }

    pub(crate) fn get_or_start_in<B: Behavior>(
        &self,
        arbiter: ArbiterHandle,
        id: &str,
        create: impl FnOnce(WeakMailbox<B>) -> B + Send + 'static,
    ) -> Mailbox<B> {
        let mut kinds = self.kinds.lock();
        let kind = kinds.entry(B::KIND).or_default();
        if let Some(address) = kind.actors.get(id) {
            return downcast(address.clone());
        }
        let id: Arc<str> = id.into();
        let stats = Arc::new(ActorStats::new(kind.counters.clone()));
        let address = Arc::new_cyclic(|own| {
            let (id, own, host_stats, registry) =
                (id.clone(), WeakMailbox(own.clone()), stats.clone(), self.clone());
            let actor = Runner::start_in_arbiter(&arbiter, move |_| {
                Runner::new(id, create(own.clone()), own, host_stats, registry)
            });
            Address { actor, stats }
        });
        address.post(Content::Start);
        kind.actors.insert(id, address.clone());
        Mailbox(address)
    }

    pub fn count(&self, kind: &str) -> usize {
        self.kinds.lock().get(kind).map_or(0, |kind| kind.actors.len())
    }

    pub fn ids(&self, kind: &str) -> Vec<Arc<str>> {
        self.kinds.lock().get(kind).map_or(Vec::new(), |kind| kind.actors.keys().cloned().collect())
    }

    pub fn rows(&self) -> Vec<ActorRow> {
        let kinds = self.kinds.lock();
        let actors =
            kinds.iter().flat_map(|(&name, kind)| kind.actors.iter().map(move |actor| (name, actor)));
        actors
            .map(|(kind, (id, address))| ActorRow { kind, id: id.clone(), stats: address.stats().clone() })
            .collect()
    }

    pub fn row(&self, kind: &str, id: &str) -> Option<ActorRow> {
        let kinds = self.kinds.lock();
        let (&kind, members) = kinds.get_key_value(kind)?;
        let (id, address) = members.actors.get_key_value(id)?;
        Some(ActorRow { kind, id: id.clone(), stats: address.stats().clone() })
    }

    /// The totals of each kind since the server started.
    pub fn totals(&self) -> Vec<(&'static str, Arc<Counters>)> {
        self.kinds.lock().iter().map(|(&name, kind)| (name, kind.counters.clone())).collect()
    }

    /// Asks an actor for its state. The answer waits behind the actor's other messages, and is `None` if the
    /// actor is gone or its mailbox is full.
    pub async fn describe(&self, kind: &str, id: &str) -> Option<serde_json::Value> {
        let (reply, answer) = oneshot::channel();
        self.find(kind, id)?.describe(reply);
        answer.await.ok()
    }

    /// Has an actor drop its state and load it again, as after a panic. Returns whether there is such an actor.
    pub fn restart(&self, kind: &str, id: &str) -> bool {
        self.find(kind, id).inspect(|address| address.restart()).is_some()
    }

    pub(super) fn clock(&self) -> &Arc<dyn Clock> {
        &self.clock
    }

    /// Forgets an actor if nobody holds its address and its queue is empty. Addresses are handed out under the
    /// same lock, so no message can reach it afterwards.
    pub(super) fn retire(&self, kind: &str, id: &str) -> bool {
        let mut kinds = self.kinds.lock();
        let Some(kind) = kinds.get_mut(kind) else { return false };
        let unused = kind
            .actors
            .get(id)
            .is_some_and(|address| Arc::strong_count(address) == 1 && address.stats().depth() == 0);
        unused && kind.actors.remove(id).is_some()
    }

    /// Lets go of every actor. They hold the registry in turn, so nothing is freed without this.
    pub(crate) fn clear(&self) {
        let kinds = std::mem::take(&mut *self.kinds.lock());
        drop(kinds);
    }

    fn find(&self, kind: &str, id: &str) -> Option<Arc<dyn Registered>> {
        self.kinds.lock().get(kind)?.actors.get(id).cloned()
    }
}

fn downcast<B: Behavior>(address: Arc<dyn Registered>) -> Mailbox<B> {
    let address: Arc<dyn Any + Send + Sync> = address;
    Mailbox(address.downcast().expect("each kind has one behaviour"))
}

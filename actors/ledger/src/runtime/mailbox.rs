//! The way to reach an actor. actix's own capacity is ignored by `do_send`, and its `send` is cancelled when
//! the caller goes away, so the bound is kept here and every message travels by `do_send`.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Weak};
use std::time::Instant;

use actix::Addr;
use tokio::sync::oneshot;

use super::behavior::{Behavior, Runner};
use super::stats::ActorStats;

/// A full queue's answer to a new request. It hands the message back, so that its sender can be told.
pub struct Busy<M>(pub M);

/// How many requests one sender may have queued. A sender that floods fills only its own share.
#[derive(Clone)]
pub struct Quota(Arc<AtomicUsize>);

impl Quota {
    pub fn new(places: usize) -> Self {
        Quota(Arc::new(AtomicUsize::new(places)))
    }

    pub(crate) fn take(&self) -> Option<Place> {
        let taken = self.0.fetch_update(Relaxed, Relaxed, |free| free.checked_sub(1));
        taken.ok().map(|_| Place(self.clone()))
    }
}

/// One place of a [`Quota`], given back when dropped.
pub(crate) struct Place(Quota);

impl Drop for Place {
    fn drop(&mut self) {
        self.0.0.fetch_add(1, Relaxed);
    }
}

pub(super) enum Content<M> {
    Message(M),
    Start,
    Deadline,
    Restart,
    Describe(oneshot::Sender<serde_json::Value>),
}

pub(super) struct Envelope<M> {
    pub content: Content<M>,
    pub queued_at: Instant,
    pub place: Option<Place>,
}

impl<M: 'static> actix::Message for Envelope<M> {
    type Result = ();
}

pub(super) struct Address<B: Behavior> {
    pub actor: Addr<Runner<B>>,
    pub stats: Arc<ActorStats>,
}

impl<B: Behavior> Address<B> {
    pub fn post(&self, content: Content<B::Message>) {
        self.stats.enter(usize::MAX);
        self.deliver(content, None);
    }

    fn deliver(&self, content: Content<B::Message>, place: Option<Place>) {
        self.actor.do_send(Envelope { content, queued_at: Instant::now(), place });
    }
}

/// An actor's address. Messages are handled one at a time, in the order sent. The actor is not retired
/// while a `Mailbox` to it exists.
pub struct Mailbox<B: Behavior>(pub(super) Arc<Address<B>>);

impl<B: Behavior> Mailbox<B> {
    /// Queues a new request from anybody.
    ///
    /// # Errors
    /// The mailbox holds [`Behavior::CAPACITY`] messages.
    pub fn request(&self, message: B::Message) -> Result<(), Busy<B::Message>> {
        if !self.0.stats.enter(B::CAPACITY) {
            return Err(self.refuse(message));
        }
        self.0.deliver(Content::Message(message), None);
        Ok(())
    }

    /// Queues a new request from one of a bounded number of senders, however full the others made the mailbox.
    ///
    /// # Errors
    /// The sender's quota is used up.
    pub fn request_from(&self, sender: &Quota, message: B::Message) -> Result<(), Busy<B::Message>> {
        let Some(place) = sender.take() else { return Err(self.refuse(message)) };
        self.0.stats.enter(usize::MAX);
        self.0.deliver(Content::Message(message), Some(place));
        Ok(())
    }

    /// Queues what must never be refused: a settlement, a disconnect. Each of those follows from an earlier
    /// admitted request, which is what bounds them.
    pub fn notify(&self, message: B::Message) {
        self.0.post(Content::Message(message));
    }

    pub fn downgrade(&self) -> WeakMailbox<B> {
        WeakMailbox(Arc::downgrade(&self.0))
    }

    /// For an actor whose bound reaches further than its mailbox.
    pub(crate) fn count_refusal(&self) {
        self.0.stats.refused();
    }

    fn refuse(&self, message: B::Message) -> Busy<B::Message> {
        self.count_refusal();
        Busy(message)
    }
}

impl<B: Behavior> Clone for Mailbox<B> {
    fn clone(&self) -> Self {
        Mailbox(self.0.clone())
    }
}

/// An address that lets the actor retire. This is how an actor knows itself.
pub struct WeakMailbox<B: Behavior>(pub(super) Weak<Address<B>>);

impl<B: Behavior> WeakMailbox<B> {
    pub fn upgrade(&self) -> Option<Mailbox<B>> {
        self.0.upgrade().map(Mailbox)
    }
}

impl<B: Behavior> Clone for WeakMailbox<B> {
    fn clone(&self) -> Self {
        WeakMailbox(self.0.clone())
    }
}

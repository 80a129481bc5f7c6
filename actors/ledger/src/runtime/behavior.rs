//! The actix actor that runs a [`Behavior`]: it times each message, keeps the timer, rebuilds the state after
//! a panic (actix's `Supervisor` does not catch those) and retires when idle.

use std::panic::AssertUnwindSafe;
use std::sync::Arc;
use std::time::Duration;

use actix::fut::wrap_future;
use actix::{Actor, ActorContext, ActorFutureExt, AsyncContext, Context, Handler};
use croupier_rules::time::Timestamp;
use futures_util::FutureExt;
use tokio::task::JoinHandle;

use super::mailbox::{Content, Envelope, WeakMailbox};
use super::registry::Registry;
use super::stats::ActorStats;

/// The pause before a deadline that its handler could not clear is tried again.
const RETRY_AFTER: Duration = Duration::from_millis(100);
/// The pause before an idle actor that somebody still holds tries again to retire.
const RETIRE_AFTER: Duration = Duration::from_millis(250);

/// One kind of actor: its state, and what it does with each message.
#[expect(async_fn_in_trait, reason = "these futures stay on their actor's thread")]
pub trait Behavior: Sized + 'static {
    /// The name that the registry and the console know this kind by.
    const KIND: &'static str;
    /// The depth at which `Mailbox::request` answers "busy".
    const CAPACITY: usize;

    type Message: Send + 'static;

    /// Runs before the first message, and again after [`Self::rebuild`].
    async fn start(&mut self) {}

    /// The next message waits until this one is done, so a shared actor must not await a stake here.
    async fn handle(&mut self, message: Self::Message);

    /// When [`Self::on_deadline`] is next due. It is asked after every message.
    fn deadline(&self) -> Option<Timestamp> {
        None
    }

    /// Runs once the clock has reached the deadline, and again after a short pause for as long as that
    /// deadline stays due. So a failed commit is retried by leaving the state as it was.
    async fn on_deadline(&mut self) {}

    /// After a panic: keep the connections, and drop all that storage can give back. Queued messages stay.
    fn rebuild(&mut self);

    /// Whether the actor may retire. It does so once its queue is empty and nobody holds its `Mailbox`.
    fn is_idle(&self) -> bool {
        false
    }

    /// The state for the console, with secrets withheld.
    fn describe(&self) -> serde_json::Value;
}

pub(super) struct Runner<B: Behavior> {
    id: Arc<str>,
    /// Lent to the running handler, and so empty meanwhile.
    behavior: Option<Box<B>>,
    own_mailbox: WeakMailbox<B>,
    stats: Arc<ActorStats>,
    registry: Registry,
    timer: Option<Timer>,
    retirement_scheduled: bool,
}

struct Timer {
    deadline: Timestamp,
    task: JoinHandle<()>,
}

impl Drop for Timer {
    fn drop(&mut self) {
        self.task.abort();
    }
}

impl<B: Behavior> Actor for Runner<B> {
    type Context = Context<Self>;
}

impl<B: Behavior> Handler<Envelope<B::Message>> for Runner<B> {
    type Result = ();

    fn handle(&mut self, envelope: Envelope<B::Message>, context: &mut Context<Self>) {
        let Envelope { content, queued_at, place } = envelope;
        let mut behavior = self.behavior.take().expect("`wait` holds back the next envelope");
        let began = self.stats.begin(queued_at);
        let mut tried = None;
        let due = matches!(content, Content::Deadline) && {
            self.timer = None;
            let now = self.registry.clock().now();
            tried = behavior.deadline();
            tried.is_some_and(|deadline| deadline <= now)
        };
        let work = async move {
            let outcome = AssertUnwindSafe(dispatch(&mut *behavior, content, due)).catch_unwind().await;
            let healthy = outcome.unwrap_or(false);
            if !healthy {
                behavior.rebuild();
                // A state that cannot even start is left to fail each message, instead of looping here.
                _ = AssertUnwindSafe(behavior.start()).catch_unwind().await;
            }
            (behavior, healthy)
        };
        context.wait(wrap_future(work).map(move |(behavior, healthy), host: &mut Self, context| {
            if !healthy {
                tracing::error!(kind = B::KIND, id = ?host.id, "actor rebuilt from storage");
                host.stats.restarted();
            }
            host.set_timer(behavior.deadline(), tried);
            host.behavior = Some(behavior);
            host.stats.finish(began);
            drop(place);
            host.retire_if_idle(context);
        }));
    }
}

/// Returns whether the state may be kept.
async fn dispatch<B: Behavior>(behavior: &mut B, content: Content<B::Message>, due: bool) -> bool {
    match content {
        Content::Message(message) => behavior.handle(message).await,
        Content::Start => behavior.start().await,
        Content::Deadline if due => behavior.on_deadline().await,
        Content::Deadline => {}
        Content::Describe(reply) => _ = reply.send(behavior.describe()),
        Content::Restart => return false,
    }
    true
}

impl<B: Behavior> Runner<B> {
    pub fn new(
        id: Arc<str>,
        behavior: B,
        own_mailbox: WeakMailbox<B>,
        stats: Arc<ActorStats>,
        registry: Registry,
    ) -> Self {
        Runner {
            id,
            behavior: Some(Box::new(behavior)),
            own_mailbox,
            stats,
            registry,
            timer: None,
            retirement_scheduled: false,
        }
    }

    /// The timer is a task of its own, since a busy mailbox starves the futures of an actix context. It
    /// queues an envelope, so a move that arrived before the deadline is handled before it.
    fn set_timer(&mut self, deadline: Option<Timestamp>, just_tried: Option<Timestamp>) {
        if self.timer.as_ref().map(|timer| timer.deadline) == deadline {
            return;
        }
        self.timer = deadline.map(|deadline| {
            let (clock, mailbox) = (self.registry.clock().clone(), self.own_mailbox.clone());
            let task = actix::spawn(async move {
                if just_tried == Some(deadline) && deadline <= clock.now() {
                    tokio::time::sleep(RETRY_AFTER).await;
                }
                clock.sleep_until(deadline).await;
                if let Some(mailbox) = mailbox.upgrade() {
                    mailbox.0.post(Content::Deadline);
                }
            });
            Timer { deadline, task }
        });
    }

    fn retire_if_idle(&mut self, context: &mut Context<Self>) {
        if !self.behavior.as_ref().is_some_and(|behavior| behavior.is_idle()) {
            return;
        }
        if self.registry.retire(B::KIND, &self.id) {
            context.stop();
        } else if !self.retirement_scheduled {
            self.retirement_scheduled = true;
            context.run_later(RETIRE_AFTER, |host, context| {
                host.retirement_scheduled = false;
                host.retire_if_idle(context);
            });
        }
    }
}

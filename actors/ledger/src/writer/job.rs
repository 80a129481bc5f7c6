//! A job on its way to the writer, and its result on the way back.

use std::pin::Pin;
use std::task::{Context, Poll};

use tokio::sync::oneshot;

use crate::books::Tx;
use crate::error::WalletError;
use crate::runtime::Place;

pub(super) trait Job: Send {
    /// Does the work and keeps the result. Returns whether its writes should stand.
    fn run(&mut self, tx: &mut Tx) -> bool;

    /// Hands over the result, now that the batch has been committed or has failed.
    fn reply(self: Box<Self>, commit: &Result<(), WalletError>);
}

struct Closure<F, T, E> {
    work: Option<F>,
    result: Option<Result<T, E>>,
    reply: oneshot::Sender<Result<T, E>>,
    _place: Option<Place>,
}

pub(super) fn new<F, T, E>(work: F, place: Option<Place>) -> (Box<dyn Job>, Pending<T, E>)
where
    F: FnOnce(&mut Tx) -> Result<T, E> + Send + 'static,
    T: Send + 'static,
    E: From<WalletError> + Send + 'static,
{
    let (reply, answer) = oneshot::channel();
    (Box::new(Closure { work: Some(work), result: None, reply, _place: place }), Pending(answer))
}

impl<F, T, E> Job for Closure<F, T, E>
where
    F: FnOnce(&mut Tx) -> Result<T, E> + Send,
    T: Send,
    E: From<WalletError> + Send,
{
    fn run(&mut self, tx: &mut Tx) -> bool {
        self.result = self.work.take().map(|work| work(tx));
        matches!(self.result, Some(Ok(_)))
    }

    fn reply(self: Box<Self>, commit: &Result<(), WalletError>) {
        // Even a refusal may rest on a neighbour's write, so a failed batch answers all its jobs alike.
        let result = match commit {
            Ok(()) => self.result.unwrap_or_else(|| Err(WalletError::Storage.into())),
            Err(error) => Err(error.clone().into()),
        };
        _ = self.reply.send(result);
    }
}

/// The result of a job that is already queued. Dropping this does not cancel the job.
#[must_use = "the job runs either way, but only its result tells whether it was committed"]
pub struct Pending<T, E = WalletError>(oneshot::Receiver<Result<T, E>>);

impl<T, E> Pending<T, E> {
    pub(crate) fn channel() -> (oneshot::Sender<Result<T, E>>, Self) {
        let (reply, answer) = oneshot::channel();
        (reply, Pending(answer))
    }

    pub fn refused(error: impl Into<E>) -> Self {
        let (reply, pending) = Pending::channel();
        _ = reply.send(Err(error.into()));
        pending
    }
}

impl<T, E: From<WalletError>> Future for Pending<T, E> {
    type Output = Result<T, E>;

    fn poll(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<Result<T, E>> {
        // The sender is dropped only with work that was cut short because the wallet had closed.
        Pin::new(&mut self.0)
            .poll(context)
            .map(|answer| answer.unwrap_or_else(|_| Err(WalletError::Busy.into())))
    }
}

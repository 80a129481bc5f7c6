//! The count of open sockets, of every kind.

use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use actix_web::HttpRequest;

use super::ApiError;
use croupier_actors::wallet::WalletError;

const MAX_SOCKETS: usize = 50_000;

#[derive(Default)]
pub struct OpenSockets(Arc<AtomicUsize>);

/// One socket's place in the count, given back when dropped.
pub struct SocketPlace(Arc<AtomicUsize>);

impl OpenSockets {
    /// Every new socket passes here before its handshake.
    pub fn admit(&self, _request: &HttpRequest) -> Result<SocketPlace, ApiError> {
        let admitted = self.0.fetch_update(Relaxed, Relaxed, |open| (open < MAX_SOCKETS).then_some(open + 1));
        admitted.map(|_| SocketPlace(self.0.clone())).map_err(|_| WalletError::Busy.into())
    }

    pub fn count(&self) -> usize {
        self.0.load(Relaxed)
    }
}

impl Drop for SocketPlace {
    fn drop(&mut self) {
        self.0.fetch_sub(1, Relaxed);
    }
}

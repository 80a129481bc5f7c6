//! The count of open sockets, of every kind.

use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use actix_web::http::StatusCode;

use super::ApiError;
use crate::transport::limits::{Allowance, Held, Resource};

const RETRY_WHEN_FULL_SECONDS: u64 = 5;

pub struct OpenSockets {
    open: Arc<AtomicUsize>,
    most: usize,
}

/// One socket's place in the server's count and in its address's, given back when dropped.
pub struct SocketPlace {
    open: Arc<AtomicUsize>,
    _of_address: Held,
}

impl OpenSockets {
    pub fn new(most: usize) -> Self {
        OpenSockets { open: Arc::default(), most }
    }

    /// Every new socket passes here before its handshake.
    pub fn admit(&self, allowance: &Allowance) -> Result<SocketPlace, ApiError> {
        let held = allowance.hold(Resource::Socket)?;
        self.open.fetch_update(Relaxed, Relaxed, |open| (open < self.most).then_some(open + 1)).map_err(
            |_| {
                ApiError::new(StatusCode::SERVICE_UNAVAILABLE, "The server is full; try again later")
                    .retry_after(RETRY_WHEN_FULL_SECONDS)
            },
        )?;
        Ok(SocketPlace { open: self.open.clone(), _of_address: held })
    }

    pub fn count(&self) -> usize {
        self.open.load(Relaxed)
    }
}

impl Drop for SocketPlace {
    fn drop(&mut self) {
        self.open.fetch_sub(1, Relaxed);
    }
}

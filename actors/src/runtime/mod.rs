//! What all actors share: one instrumented, bounded mailbox, a supervisor, the registry, and the sources of
//! time and randomness.

mod host;
mod lapses;
mod mailbox;
mod registry;
mod sources;
mod stats;

pub use host::Behavior;
pub(crate) use lapses::steady_hour;
pub use lapses::{Lapse, Lapses};
pub(crate) use mailbox::Place;
pub use mailbox::{Busy, Mailbox, Quota, WeakMailbox};
pub use registry::{ActorRow, Registry};
pub use sources::{Clock, Seeds, Sleep, Sources};
pub use stats::{ActorStats, Counters, Histogram};

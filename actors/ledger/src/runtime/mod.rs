//! What all actors share: one instrumented, bounded mailbox, a supervisor, the registry, and the sources of
//! time and randomness.

mod behavior;
mod lapses;
mod mailbox;
mod priority;
mod registry;
mod sources;
mod stats;

pub use behavior::Behavior;
pub use lapses::{Lapse, Lapses, steady_hour};
pub(crate) use mailbox::Place;
pub use mailbox::{Busy, Mailbox, Quota, WeakMailbox};
pub use priority::yield_to_play;
pub use registry::{ActorRow, Registry};
pub use sources::{Clock, Seeds, Sleep, Sources};
pub use stats::{ActorStats, Counters, Histogram};

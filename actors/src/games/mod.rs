//! The games that come with Croupier. Each is built on the `kit` alone.

pub mod color;
pub mod mines;
pub mod monopoly;

//! The one list of games.

pub mod color;
pub mod mines;
pub mod monopoly;

use crate::kit::Plugin;

/// In the lobby's order. A launch that names no game is for the first.
pub const BUILT_IN: &[Plugin] = &[mines::plugin, color::plugin, monopoly::plugin];

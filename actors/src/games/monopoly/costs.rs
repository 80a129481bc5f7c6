//! What a connection has us store at a table without real money, so that the edge can hold it to a share.

use croupier_rules::money::Currency;
use croupier_rules::monopoly::{Command, Stake, Table};

use crate::kit::Writing;

/// A table's row with its ending, and its indexes.
const TABLE_BYTES: usize = 600;
/// A seat's row, and its stake with two transfers.
const SEAT_BYTES: usize = 400;
const ROW_BYTES: usize = 48;
/// A roll and a choice.
const BOT_TURN_BYTES: usize = 160;
/// SQLite gives a longer row of `monopoly_moves` a page of its own.
const LONGEST_INLINE_BYTES: usize = 960;
const PAGE_BYTES: usize = 4096;

#[derive(Clone, Copy)]
pub struct Cost {
    pub writing: Writing,
    pub bytes: usize,
}

impl Cost {
    pub(super) fn of_table(stake: Option<Stake>) -> Option<Cost> {
        is_free(stake).then_some(Cost { writing: Writing::Beginning, bytes: TABLE_BYTES })
    }

    /// An arrival pays for the departure too, which is never refused, and a roll for the bots' turns that follow.
    pub(super) fn of(command: &Command, table: &Table) -> Option<Cost> {
        if !is_free(table.terms().stake) {
            return None;
        }
        let text = serde_json::to_vec(command).ok()?.len();
        let row = ROW_BYTES + if text > LONGEST_INLINE_BYTES { PAGE_BYTES + text / 2 } else { text };
        let (writing, bytes) = match command {
            Command::Leave { .. } => return None,
            Command::Join(_) => (Writing::Beginning, SEAT_BYTES + 3 * row),
            Command::Reconnect { .. } => (Writing::Move, 2 * row),
            Command::Roll { .. } => {
                let bots = table.still_playing().filter(|player| player.is_bot).count();
                (Writing::Move, row + bots * BOT_TURN_BYTES)
            }
            Command::Chat { .. } => (Writing::Chat, row),
            _ => (Writing::Move, row),
        };
        Some(Cost { writing, bytes })
    }
}

fn is_free(stake: Option<Stake>) -> bool {
    stake.is_none_or(|stake| stake.denomination.currency == Currency::DEMO)
}

//! Finds abandoned rounds. Their players have usually left, so no actor is there to keep a timer for them.

use std::time::Duration;

use futures_util::future::join_all;
use tokio::sync::oneshot;

use super::messages::Message;
use super::{Mines, rounds};

const ROUNDS_PER_SWEEP: u32 = 256;
/// Keeps a backlog, or a failing disk, from taking the wallet's time from players.
const PAUSE_BETWEEN_SWEEPS: Duration = Duration::from_millis(250);

pub(super) async fn run(mines: Mines) {
    let Mines { services, abandon_after, .. } = &mines;
    loop {
        let now = services.clock.now();
        let moved_by = now - *abandon_after;
        if let Ok(waiting) = services.readers().read(|db| rounds::longest_waiting(db, ROUNDS_PER_SWEEP)).await
        {
            // A round that begins after this reading cannot be due before `now` would be.
            let oldest_move = waiting.first().map_or(now, |&(_, moved_at)| moved_at.min(now));
            if oldest_move > moved_by {
                services.clock.sleep_until(oldest_move + *abandon_after).await;
                continue;
            }
            let due = waiting.into_iter().filter(|&(_, moved_at)| moved_at <= moved_by);
            join_all(due.map(|(player, _)| {
                let (done, handled) = oneshot::channel();
                mines.session(player).notify(Message::Abandon { moved_by, done });
                handled
            }))
            .await;
        }
        tokio::time::sleep(PAUSE_BETWEEN_SWEEPS).await;
    }
}

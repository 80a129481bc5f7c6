//! Finds abandoned rounds. Their players have usually left, so no actor is there to keep a timer for them.

use std::time::Duration;

use croupier_ledger::Kit;
use croupier_rules::time::Timestamp;
use futures_util::future::join_all;
use tokio::sync::oneshot;

use super::messages::Message;
use super::{MinesGame, rounds};

const ROUNDS_PER_SWEEP: u32 = 256;
/// Keeps a backlog from taking the wallet's time from players.
const PAUSE_BETWEEN_SWEEPS: Duration = Duration::from_millis(250);
/// The pause doubles up to this while no round can be ended.
const LONGEST_PAUSE: Duration = Duration::from_secs(60);
const LONGEST_SLEEP: Duration = Duration::from_secs(3600);

pub(super) async fn run(game: MinesGame, kit: Kit) {
    let abandon_after = &game.abandon_after;
    let clock = &*kit.clock;
    let (started, mut lapses_seen) = (clock.now(), 0);
    let mut pause = PAUSE_BETWEEN_SWEEPS;
    loop {
        let (lapses_before, now, lapses) = (clock.lapses().count(), clock.now(), clock.lapses());
        let moved_by = lapses.before(now, *abandon_after);
        // A move that is dated far in the future was made before the clock was last set back.
        let set_back = lapses.newest_first().into_iter().find(|lapse| lapse.to < lapse.from);
        let is_long_ago = set_back.map_or(started, |lapse| lapse.to) <= now - *abandon_after;
        let moved_after = if is_long_ago { now + *abandon_after } else { Timestamp(i64::MAX) };
        if lapses.count() != lapses_before {
            continue;
        }
        let read = kit.readers.read(move |db| rounds::longest_waiting(db, moved_after, ROUNDS_PER_SWEEP));
        if let Ok(waiting) = read.await {
            // A round that begins after this reading cannot be due before `now` would be.
            let oldest_move = waiting.first().map_or(now, |&(_, moved_at)| moved_at.min(now));
            if oldest_move > moved_by {
                tokio::select! {
                    () = clock.sleep_until(now + moved_by.until(oldest_move).min(LONGEST_SLEEP)) => {}
                    _ = lapses.next(&mut lapses_seen) => {}
                }
                continue;
            }
            let due = waiting.into_iter().filter(|&(.., moved_at)| moved_at <= moved_by);
            let outcomes = join_all(due.map(|(player, _)| {
                let (done, outcome) = oneshot::channel();
                game.session(&kit, player).notify(Message::Abandon { moved_by, moved_after, done });
                outcome
            }))
            .await;
            let has_ended_any = outcomes.iter().any(|outcome| matches!(outcome, Ok(Ok(()))));
            pause = if has_ended_any { PAUSE_BETWEEN_SWEEPS } else { LONGEST_PAUSE.min(pause * 2) };
        }
        tokio::time::sleep(pause).await;
    }
}

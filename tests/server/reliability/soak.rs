//! Players of every game come and go for `SOAK_SECONDS`, each on a new account, and nothing may climb.

use std::cell::Cell;
use std::time::{Duration, Instant};

use futures_util::future::join_all;

use super::crowd::{Kind, Member};
use super::rig::Rig;
use super::size;
use super::usage::{Counts, memory_kib};
use crate::support::{Api, Process, audit};

const VISITORS: u64 = 12;
const MOVES_PER_VISIT: u64 = 6;
const PACE: Duration = Duration::from_millis(80);
const SAMPLES: u32 = 20;
/// The first quarter is for the allocator and the thread pools to reach their working size.
const WARM_SAMPLE: usize = SAMPLES as usize / 4 - 1;
/// SQLite's page caches grow with the database, up to these caps: the writer's and four readers'.
const CACHE_CAPS_KIB: [u64; 5] = [16_384, 2000, 2000, 2000, 2000];
const SLACK_KIB: u64 = 3072;

#[derive(Debug)]
struct Sample {
    seconds: u64,
    visits: u64,
    moves: u64,
    memory_kib: u64,
    database_kib: u64,
    counts: Counts,
}

impl Sample {
    fn most_cached_kib(&self) -> u64 {
        CACHE_CAPS_KIB.iter().map(|&cap| cap.min(self.database_kib)).sum()
    }
}

#[derive(Default)]
struct Progress {
    visits: Cell<u64>,
    moves: Cell<u64>,
    is_over: Cell<bool>,
}

#[tokio::test]
async fn memory_descriptors_and_actors_stay_level_while_players_come_and_go() {
    let rig = Rig::new();
    let server = rig.start();
    let (at_rest, progress) = (Counts::of(&server).await, Progress::default());
    let visitors = join_all((0..VISITORS).map(|lane| come_and_go(&server, lane, &progress)));
    let (samples, _) = tokio::join!(watch(&rig, &server, &progress), visitors);

    at_rest.return_in(&server).await;
    for Sample { seconds, counts, .. } in &samples {
        // A visitor has up to two sockets and two HTTP connections, and those of the last one may be closing.
        assert!(counts.actors <= at_rest.actors + 4 * VISITORS, "{counts:?} after {seconds} s");
        assert!(counts.descriptors <= at_rest.descriptors + 8 * VISITORS, "{counts:?} after {seconds} s");
    }
    let (warm, last) = (&samples[WARM_SAMPLE], samples.last().unwrap());
    let allowed = last.most_cached_kib() - warm.most_cached_kib() + SLACK_KIB;
    let grown = last.memory_kib.saturating_sub(warm.memory_kib);
    println!(
        "memory grew {grown} KiB of {allowed} allowed, over {} visits and {} moves",
        last.visits - warm.visits,
        last.moves - warm.moves
    );
    assert!(grown <= allowed);
    println!("{}", audit(rig.folder()).unwrap());
    assert_eq!(server.log(), "");
}

async fn come_and_go(server: &Process, lane: u64, progress: &Progress) {
    while !progress.is_over.get() {
        let (api, visit) = (Api::new(server.address), progress.visits.replace(progress.visits.get() + 1));
        let kind = Kind::ALL[lane as usize % Kind::ALL.len()];
        let mut member = Member::enrol(&api, kind, visit).await;
        for made in 0.. {
            if made >= MOVES_PER_VISIT && member.is_between_games() {
                break;
            }
            let taken = member.act(&api).await.unwrap();
            progress.moves.set(progress.moves.get() + u64::from(taken.is_some()));
            if made == MOVES_PER_VISIT / 2 {
                member.check(&api).await;
            }
            tokio::time::sleep(PACE).await;
        }
        member.check(&api).await;
    }
}

async fn watch(rig: &Rig, server: &Process, progress: &Progress) -> Vec<Sample> {
    let (began, mut samples) = (Instant::now(), Vec::new());
    let length = Duration::from_secs(size("SOAK_SECONDS", 6));
    for number in 1..=SAMPLES {
        tokio::time::sleep_until((began + length * number / SAMPLES).into()).await;
        let sample = Sample {
            seconds: began.elapsed().as_secs(),
            visits: progress.visits.get(),
            moves: progress.moves.get(),
            memory_kib: memory_kib(server),
            database_kib: rig
                .number("SELECT page_count * page_size / 1024 FROM pragma_page_count, pragma_page_size")
                as u64,
            counts: Counts::of(server).await,
        };
        println!("{sample:?}");
        samples.push(sample);
    }
    progress.is_over.set(true);
    samples
}

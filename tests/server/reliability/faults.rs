//! Failed writes, failed syncs and a full disk, under the real binary.

use futures_util::future::join_all;
use rand::SeedableRng;
use rand::rngs::StdRng;

use super::crowd::{self, Kind, Member, Move, Setback};
use super::disk::{Call, Disk, Errno};
use super::rig::Rig;
use super::size;
use crate::support::{Api, Process, eventually};

const EX_IOERR: i32 = 74;
/// With a limit of one turn, a purchase ends the game, so its commit pays the table out.
const MOVES: [(Kind, Move); 9] = [
    (Kind::Cashier, Move::Transfer),
    (Kind::Mines, Move::Play),
    (Kind::Mines, Move::Step),
    (Kind::Mines, Move::Payout),
    (Kind::Color, Move::Bet),
    (Kind::Table, Move::Create),
    (Kind::Table, Move::Join),
    (Kind::Table, Move::Start),
    (Kind::Table, Move::Buy),
];

async fn health(api: &Api) -> u16 {
    api.get("/healthz", "").await.status
}

async fn exit_code(server: &mut Process) -> Option<i32> {
    eventually("the server exits", async || server.child.try_wait().unwrap()).await.code()
}

/// Every member has this many moves acknowledged.
async fn play(api: &Api, crowd: &mut [Member], moves: usize) {
    join_all(crowd.iter_mut().map(async |member| {
        for _ in 0..moves {
            eventually("a move is taken", async || member.act(api).await.unwrap()).await;
        }
    }))
    .await;
}

/// Fails each `stride`th of the `calls` of each kind of move in turn. `FAULT_STRIDE=1` leaves none out.
async fn sweep(calls: &'static [Call], errno: Errno, stride: u64, crash_after_refusal: bool) {
    let (rig, disk) = Disk::under(Rig::new().with_one_period().with("CROUPIER_MONOPOLY__MAX_TURNS", "1"));
    let (mut server, mut crowd, mut faults) = (rig.start(), Vec::new(), 0);
    for (index, (kind, wanted)) in (0..).zip(MOVES) {
        let mut member = [Member::enrol(&server, kind, index).await];
        // A frame of the log is two writes, its header and its page. A stride meets both kinds.
        let first = 1 + index % stride.min(2);
        for nth in (first..).step_by(stride as usize) {
            while member[0].next_move() != wanted {
                member[0].act(&server).await.unwrap();
            }
            disk.fail(calls, nth, errno);
            let outcome = member[0].act(&server).await;
            let Some(struck) = disk.struck() else {
                assert_eq!(outcome, Ok(Some(wanted)));
                assert!(nth > first, "no call of {wanted:?} was failed");
                disk.mend();
                break;
            };
            faults += 1;
            // Only a write that found no room tells for certain that the commit is not on the disk.
            let is_certain = (struck, errno) == (Call::LogWrite, Errno::NoSpace);
            if is_certain {
                assert_eq!(outcome, Err(Setback::StorageFailed), "{wanted:?}, call {nth}");
            } else {
                assert_eq!(outcome, Err(Setback::ConnectionLost), "{wanted:?}, call {nth}");
                assert_eq!(exit_code(&mut server).await, Some(EX_IOERR));
            }
            if is_certain && !crash_after_refusal {
                assert_eq!(health(&server).await, 503);
                disk.mend();
                assert_eq!(health(&server).await, 200);
                member[0].check(&server).await;
            } else {
                drop(server);
                disk.mend();
                server = rig.start();
                rig.verify(&server, &mut member).await;
            }
        }
        member[0].finish(&server).await;
        crowd.extend(member);
    }
    rig.close(server, &mut crowd).await;
    println!("{calls:?} failed {faults} times with {errno:?}");
}

#[tokio::test]
async fn no_room_for_any_write_of_a_commit_refuses_the_move_and_play_goes_on() {
    sweep(&[Call::LogWrite], Errno::NoSpace, 1, false).await;
}

#[tokio::test]
async fn a_refused_move_does_not_come_back_after_a_crash() {
    sweep(&[Call::LogWrite], Errno::NoSpace, size("FAULT_STRIDE", 11), true).await;
}

#[tokio::test]
async fn an_io_error_in_any_write_of_a_commit_stops_the_server_and_nothing_is_half_applied() {
    sweep(&[Call::LogWrite], Errno::Io, size("FAULT_STRIDE", 11), true).await;
}

#[tokio::test]
async fn a_failed_sync_stops_the_server_without_an_answer() {
    sweep(&[Call::LogSync], Errno::Io, 1, true).await;
}

#[tokio::test]
async fn a_sync_that_finds_no_room_is_no_refusal_either() {
    sweep(&[Call::LogSync], Errno::NoSpace, 1, true).await;
}

/// After a failed sync Linux goes on serving the pages from its cache, and never writes them again.
#[tokio::test]
async fn a_commit_whose_sync_failed_is_written_anew_before_the_next_start_builds_on_it() {
    let (rig, disk) = Disk::under(Rig::new().with_one_period());
    let mut server = rig.start();
    let mut cashier = Member::enrol(&server, Kind::Cashier, 1).await;
    disk.fail(&[Call::LogSync], 1, Errno::Io);
    assert_eq!(cashier.act(&server).await, Err(Setback::ConnectionLost));
    assert_eq!(exit_code(&mut server).await, Some(EX_IOERR));

    disk.mend();
    let server = rig.start();
    assert_eq!(rig.number("SELECT count(*) FROM transfers"), 2);
    drop(server);
    std::fs::remove_file(rig.folder().join("croupier.db-wal")).unwrap();
    assert_eq!(rig.number("SELECT count(*) FROM transfers"), 2, "it no longer rests on the log");
}

#[tokio::test]
async fn a_full_disk_refuses_every_game_until_there_is_room_again() {
    let (rig, disk) = Disk::under(Rig::new());
    let server = rig.start();
    let mut crowd = crowd::gather(&server, 2, &mut StdRng::seed_from_u64(1)).await;
    let pending = || rig.number("SELECT count(*) FROM stakes WHERE game = 'color' AND closed_at IS NULL");
    eventually("the disk fills while colour bets are open", async || {
        disk.mend();
        play(&server, &mut crowd, 4).await;
        disk.fill();
        // A commit that had made its writes before the disk filled is over once another has failed.
        assert_eq!(crowd[0].act(&server).await, Err(Setback::StorageFailed));
        (pending() > 0).then_some(())
    })
    .await;

    let owed = pending();
    let period_is_over = async || {
        for outcome in join_all(crowd.iter_mut().map(|member| member.act(&server))).await {
            assert!(matches!(outcome, Err(Setback::StorageFailed) | Ok(None)), "{outcome:?}");
        }
        assert_eq!(health(&server).await, 503);
        (server.get("/api/game/period/current", "").await.data()["timeRemaining"] == 0).then_some(())
    };
    eventually("the period ends on a full disk", period_is_over).await;
    assert_eq!(pending(), owed);

    disk.mend();
    assert_eq!(health(&server).await, 200);
    eventually("the period is paid unasked", async || (pending() == 0).then_some(())).await;
    rig.verify(&server, &mut crowd).await;
    play(&server, &mut crowd, 4).await;
    rig.close(server, &mut crowd).await;
}

#[tokio::test]
async fn a_start_on_a_full_disk_fails_in_words_and_the_next_one_recovers() {
    let (rig, disk) = Disk::under(Rig::new().with_one_period());
    let server = rig.start();
    let mut crowd = crowd::gather(&server, 1, &mut StdRng::seed_from_u64(1)).await;
    play(&server, &mut crowd, 3).await;
    drop(server);

    disk.fill();
    let output = rig.spawn().wait_with_output().unwrap();
    assert!(!output.status.success() && output.stdout.is_empty(), "{output:?}");
    assert!(String::from_utf8_lossy(&output.stderr).contains("disk is full"), "{output:?}");
    disk.mend();
    let server = rig.start();
    rig.verify(&server, &mut crowd).await;
    rig.close(server, &mut crowd).await;
}

/// Makes the log long enough for a checkpoint. It stays so for as long as those fail.
fn lengthen_the_log(rig: &Rig) {
    let one_page = "UPDATE installation SET probes = probes + 1;";
    rig.sql(&format!("PRAGMA wal_autocheckpoint = 0; PRAGMA synchronous = OFF; {}", one_page.repeat(17_000)));
}

#[tokio::test]
async fn a_checkpoint_that_finds_no_room_loses_nothing_even_with_a_crash_after_it() {
    let (rig, disk) = Disk::under(Rig::new().with_one_period());
    let server = rig.start();
    let mut crowd = crowd::gather(&server, 1, &mut StdRng::seed_from_u64(1)).await;
    disk.fail(&[Call::DatabaseWrite], 1, Errno::NoSpace);
    lengthen_the_log(&rig);

    for nth in [1, 9, 5] {
        disk.fail(&[Call::DatabaseWrite], nth, Errno::NoSpace);
        let struck = async || {
            play(&server, &mut crowd, 1).await;
            disk.struck()
        };
        eventually("a checkpoint fails", struck).await;
        play(&server, &mut crowd, 1).await;
        assert_eq!(health(&server).await, 200);
        rig.verify(&server, &mut crowd).await;
    }
    drop(server);
    disk.mend();
    let server = rig.start();
    rig.verify(&server, &mut crowd).await;
    play(&server, &mut crowd, 2).await;
    assert_eq!(rig.number("SELECT count(*) FROM pragma_integrity_check WHERE integrity_check <> 'ok'"), 0);
    rig.close(server, &mut crowd).await;
}

#[tokio::test]
async fn any_other_failure_of_a_checkpoint_stops_the_server_while_the_log_still_has_everything() {
    let faults: [(&[Call], _); 3] = [
        (&[Call::DatabaseWrite], Errno::Io),
        (&[Call::DatabaseSync], Errno::Io),
        (&[Call::DatabaseSync], Errno::NoSpace),
    ];
    let (rig, disk) = Disk::under(Rig::new().with_one_period());
    let mut server = rig.start();
    let mut cashier = [Member::enrol(&server, Kind::Cashier, 1).await];
    for (calls, errno) in faults {
        disk.fail(calls, 1, errno);
        lengthen_the_log(&rig);
        let stopped = async || (cashier[0].act(&server).await == Err(Setback::ConnectionLost)).then_some(());
        eventually("a checkpoint stops the server", stopped).await;
        assert_eq!(exit_code(&mut server).await, Some(EX_IOERR));
        disk.mend();
        server = rig.start();
        rig.verify(&server, &mut cashier).await;
    }
    rig.close(server, &mut cashier).await;
}

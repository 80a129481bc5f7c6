//! Random tables, checked after every move by a model that only counts stakes.

use proptest::prelude::*;
use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};

use super::*;

const NAMES: [&str; 5] = ["a", "b", "c", "d", "e"];

/// Mostly the move that the table waits for, so that games get somewhere; otherwise anything at all.
fn random_command(table: &Table, random: &mut StdRng) -> Command {
    let name = NAMES[random.random_range(0..NAMES.len())];
    if let Some((current, _)) = table.current_turn().filter(|_| random.random_bool(0.85)) {
        let name = current.id.as_str();
        return match table.choice() {
            None => roll(name),
            Some(Choice::BuyOrPass { .. }) if random.random_bool(0.8) => buy(name),
            Some(Choice::BuyOrPass { .. }) => pass(name),
            Some(Choice::RaiseRent { player, .. }) => sell(name, player.properties[0].position()),
        };
    }
    match random.random_range(0..200) {
        0..40 => join(name, random.random_bool(0.8)),
        40..60 => start(name),
        60..80 => roll(name),
        80..90 => buy(name),
        90..100 => pass(name),
        100..130 => sell(name, random.random_range(0..14)),
        130..140 => chat(name),
        140..170 => come_back(name),
        170..178 => drop_out(name),
        178..180 => leave(name),
        180..188 => Command::TimeOut,
        188..196 => Command::EndGrace,
        196 => Command::CloseIdleLobby,
        197 if random.random() => Command::ResumeAfterLapse,
        197 => Command::RenewTimers,
        198 => Command::Restart,
        _ if random.random_bool(0.2) => Command::Void,
        _ => chat(name),
    }
}

fn check_board(table: &Table) {
    let players = table.players();
    let held: usize = players.iter().map(|player| player.properties.len()).sum();
    let owners: Vec<PlayerId> = table.board().into_iter().filter_map(|block| block.owner).collect();
    assert_eq!(owners.len(), held, "a square has two owners, or one who is out");
    if let Some((current, _)) = table.current_turn() {
        assert!(players.len() >= MIN_SEATS && players.contains(current));
    }
    assert_eq!(table.deadline().is_none(), table.ending().is_some());
}

proptest! {
    #![proptest_config(crate::seeded(200))]

    #[test]
    fn every_table_ends_and_closes_each_stake_once(
        seed: u64,
        stake in prop_oneof![1..1_000_i64, 1..=Money::MAX_LIMIT.0],
        is_staked: bool,
        hundredths in 0..=10_000_i64,
        max_turns in 1..400_u32,
        attempts in 0..800,
    ) {
        let mut random = StdRng::seed_from_u64(seed);
        let rake = Rake::from_hundredths(hundredths).unwrap();
        let terms = Terms { rake, max_turns, ..if is_staked { staked(stake) } else { FREE } };
        let empty = Table::new(terms, ServerSeed::from_bytes(random.random()), Timestamp(0));
        let (mut table, mut now, mut moves) = (empty.clone(), Timestamp(0), Vec::new());
        let (mut open_stakes, mut escrow) = (Vec::new(), 0);

        // After `attempts` nobody moves again, and the timers alone must end the table.
        for attempt in 0.. {
            let Some((deadline, due)) = table.deadline() else { break };
            prop_assert!(attempt < attempts + 20, "the timers did not end the table");
            now.0 += random.random_range(0..8_000);
            let is_timer = attempt >= attempts || deadline <= now;
            let next = if is_timer {
                now = now.max(deadline);
                Move { at: now, command: due }
            } else {
                Move { at: now, command: random_command(&table, &mut random) }
            };
            let Ok(step) = table.apply(&next) else {
                prop_assert!(!is_timer, "a timer was refused");
                continue;
            };
            if let (Command::Join(entrant), true) = (&next.command, is_staked) {
                open_stakes.push(entrant.player.clone());
                escrow += stake;
            }
            for payment in step.payments {
                let (player, paid) = match payment {
                    Payment::Refund { player } => (player, stake),
                    Payment::Prize { player, amount } => (player, amount.0),
                };
                let open = open_stakes.iter().position(|open| *open == player);
                open_stakes.remove(open.expect("only an open stake is paid"));
                prop_assert!(paid >= 0);
                escrow -= paid;
            }
            table = step.table;
            check_board(&table);
            moves.push(next);
        }
        prop_assert_eq!(open_stakes, []);
        prop_assert_eq!(Money(escrow), table.ending().unwrap().rake);

        // The stored form of the accepted moves alone gives the same table: the refused ones changed nothing.
        for stored in &mut moves {
            stored.command = serde_json::from_str(&serde_json::to_string(&stored.command).unwrap()).unwrap();
        }
        let mut rolls = Vec::new();
        prop_assert_eq!(&empty.replay(&moves, |step| rolls.extend(step.die())).unwrap(), &table);
        prop_assert_eq!(rolls, table.revealed_dice().unwrap().rolls(table.roll_count()));
    }

    #[test]
    fn prizes_and_rake_equal_the_stakes(
        stake in prop_oneof![1..100_i64, 1..=Money::MAX_LIMIT.0],
        seats in MIN_SEATS..=MAX_SEATS,
        hundredths in 0..=10_000_i64,
    ) {
        let Split { prizes, rake } = Split::of(Money(stake), seats, Rake::from_hundredths(hundredths).unwrap());
        let pot = stake * seats as i64;
        prop_assert_eq!(prizes.iter().map(|prize| prize.0).sum::<i64>() + rake.0, pot);
        prop_assert_eq!(i128::from(rake.0), i128::from(pot) * i128::from(hundredths) / 10_000);
        prop_assert!(prizes.is_sorted() && prizes[0] == Money::ZERO && prizes.len() == seats);
    }
}

#[test]
fn a_replay_names_the_first_illegal_move() {
    let moves = [join("a", true), join("b", true), start("a"), roll("b")]
        .map(|command| Move { at: Timestamp(0), command });
    let error = Game::lobby(FREE, "").table.replay(&moves, |_| {}).unwrap_err();
    assert_eq!(error, ReplayError { number: 4, refusal: Refusal::NotYourTurn });
}

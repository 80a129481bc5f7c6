use std::collections::HashSet;
use std::time::Duration;

use proptest::prelude::*;

use super::*;
use crate::fairness::ServerSeed;
use crate::money::{Currency, Denomination, Money};
use crate::time::Timestamp;

const HOUR: i32 = 3600;
const CENTS: Denomination = Denomination { currency: Currency::DEMO, decimals: 2 };
const STANDARD: Settings = Settings {
    period_seconds: 180,
    betting_seconds: 150,
    multiplier: Multiplier::STANDARD,
    draw_mode: DrawMode::LowestTotal,
    limits: Limits { min: Money(1000), max: Money(1_000_000) },
    limits_denomination: CENTS,
};

fn at(time: &str) -> Timestamp {
    Timestamp(time.parse::<jiff::Timestamp>().unwrap().as_millisecond())
}

fn schedule(period_seconds: u32, utc_offset_seconds: i32) -> Schedule {
    Schedule { period_seconds, betting_seconds: period_seconds / 2, utc_offset_seconds }
}

#[test]
fn an_id_is_the_local_date_and_the_number_in_it() {
    for (seconds, offset, time, id) in [
        (180, 0, "2025-10-18T00:00:00Z", "20251018001"),
        (180, 0, "2025-10-18T00:02:59.999Z", "20251018001"),
        (180, 0, "2025-12-31T23:59:59.999Z", "20251231480"),
        (180, 0, "2028-02-29T12:00:00Z", "20280229241"),
        (180, 11 * HOUR / 2, "2025-12-31T18:30:00Z", "20260101001"),
        (180, -5 * HOUR, "2026-01-01T04:59:00Z", "20251231480"),
        (86_400, 0, "2025-10-18T23:00:00Z", "20251018001"),
        (60, 0, "2025-10-18T00:00:00Z", "202510180001"),
        (2, 0, "2025-10-18T23:59:59Z", "2025101843200"),
    ] {
        assert_eq!(schedule(seconds, offset).slot_at(at(time)).id(), id, "{time}");
    }
}

#[test]
fn a_new_grid_waits_for_a_midnight_that_begins_a_new_date() {
    let last = schedule(180, 0).slot_at(at("2025-10-18T12:00:00Z"));
    for (wanted, now, id, seconds) in [
        (schedule(600, 0), "2025-10-18T23:59:59Z", "20251018480", 180),
        (schedule(600, 0), "2025-10-19T00:00:00Z", "20251019001", 600),
        (schedule(600, 0), "2025-10-21T00:10:00Z", "20251021002", 600),
        // Eastwards the day is cut short, and westwards it grows.
        (schedule(180, 3 * HOUR), "2025-10-18T20:59:00Z", "20251018420", 180),
        (schedule(180, 3 * HOUR), "2025-10-18T21:00:00Z", "20251019001", 180),
        (schedule(180, -5 * HOUR), "2025-10-19T04:59:00Z", "20251018580", 180),
        (schedule(180, -5 * HOUR), "2025-10-19T05:00:00Z", "20251019001", 180),
    ] {
        let slot = wanted.slot_after(Some(last), at(now)).unwrap();
        assert_eq!((&*slot.id(), slot.schedule), (id, schedule(seconds, slot.schedule.utc_offset_seconds)));
    }
}

#[test]
fn draws_match_an_independent_hmac() {
    // The first words of these periods are 1838327264, 2243722281 and 3944038115.
    let seed = ServerSeed::from_text("server seed");
    for (period, mode, totals, winner) in [
        ("20251018001", DrawMode::Random, [0, 9, 9], Color::Purple),
        ("20251018004", DrawMode::Random, [0, 0, 9], Color::Red),
        ("20251018001", DrawMode::LowestTotal, [0, 0, 0], Color::Purple),
        ("20251018001", DrawMode::LowestTotal, [5, 9, 5], Color::Green),
        ("20251018003", DrawMode::LowestTotal, [5, 9, 5], Color::Red),
        ("20251018004", DrawMode::LowestTotal, [100, 200, 300], Color::Green),
    ] {
        assert_eq!(
            winning_color(&seed, period, mode, Totals(totals.map(Money))),
            winner,
            "{period} {totals:?}"
        );
    }
}

#[test]
fn a_multiplier_is_exact_and_bounded() {
    for (text, stake, winnings) in [
        ("1.8", 10_000, 18_000),
        ("1.15", 100, 115),
        ("1.8", 1, 1),
        ("3", 7, 21),
        ("1.000001", 999_999, 999_999),
    ] {
        assert_eq!(text.parse::<Multiplier>().unwrap().winnings(Money(stake)), Money(winnings), "{text}");
    }
    for text in ["1", "0", "-2", "3.000001", "1.8000001", "1e27", "4296.9", "1,8", ""] {
        assert_eq!(text.parse::<Multiplier>().unwrap_err().field(), "winMultiplier", "{text}");
    }
    assert_eq!(Multiplier::STANDARD.return_basis_points(), 6000);
}

#[test]
fn limits_do_not_carry_over_to_another_currency() {
    let bitcoin = Denomination { currency: "BTC".parse().unwrap(), decimals: 8 };
    let mut change = SettingsChange { multiplier: Some("2".into()), ..SettingsChange::default() };
    assert_eq!(STANDARD.changed(&change, bitcoin).unwrap().limits_in(bitcoin), None);
    change.min_bet = Some("0.0001".into());
    assert_eq!(STANDARD.changed(&change, bitcoin).unwrap_err().field(), "maxBetAmount");
    change.max_bet = Some("0.01".into());
    let limits = Limits { min: Money(10_000), max: Money(1_000_000) };
    assert_eq!(STANDARD.changed(&change, bitcoin).unwrap().limits_in(bitcoin), Some(limits));
}

fn schedules() -> impl Strategy<Value = Schedule> {
    (prop::sample::select(vec![60, 180, 3600, 28_800, 86_400]), -56..=56)
        .prop_map(|(seconds, quarter_hours)| schedule(seconds, quarter_hours * 900))
}

proptest! {
    #![proptest_config(crate::seeded(256))]

    #[test]
    fn no_change_of_schedule_or_downtime_repeats_an_id(
        changes in prop::collection::vec((schedules(), prop::collection::vec(prop_oneof![Just(0), 0..30_000_000_u64], 1..12)), 1..8),
    ) {
        let (mut now, mut last, mut ids) = (at("2025-12-30T09:00:00Z"), None::<Slot>, HashSet::new());
        for (wanted, delays_ms) in changes {
            for delay_ms in delays_ms {
                now = last.map_or(now, Slot::end) + Duration::from_millis(delay_ms);
                let slot = wanted.slot_after(last, now).unwrap();
                prop_assert!(slot.start <= now && now < slot.end());
                prop_assert!(last.is_none_or(|last| last.start < slot.start && last.day <= slot.day));
                prop_assert!(ids.insert(slot.id()), "{} repeats", slot.id());
                prop_assert_eq!(wanted.slot_after(Some(slot), slot.end() - Duration::from_millis(1)), None);
                last = Some(slot);
            }
        }
    }

    #[test]
    fn a_new_schedule_is_reached_however_the_old_one_ran(old in schedules(), wanted in schedules(), minute in 0..1440_u64) {
        let changed_at = at("2025-10-18T00:00:00Z") + Duration::from_secs(minute * 60);
        let mut slot = old.slot_at(changed_at);
        while slot.schedule != wanted {
            prop_assert!(changed_at.until(slot.start) < Duration::from_secs(52 * 3600));
            slot = wanted.slot_after(Some(slot), slot.end()).unwrap();
        }
    }

    #[test]
    fn stakes_decide_the_lowest_total_and_never_a_fair_draw(seed: [u8; 32], totals in [0..4_i64, 0..4_i64, 0..4_i64]) {
        let (seed, lowest) = (ServerSeed::from_bytes(seed), *totals.iter().min().unwrap());
        let totals = Totals(totals.map(Money));
        let draw = |mode, totals| winning_color(&seed, "20251018001", mode, totals);
        prop_assert_eq!(totals.on(draw(DrawMode::LowestTotal, totals)), Money(lowest));
        prop_assert_eq!(draw(DrawMode::Random, totals), draw(DrawMode::Random, Totals::default()));
    }

    #[test]
    fn winnings_round_down_and_never_beat_three_stakes(stake in 1..=Money::MAX_LIMIT.0, millionths in 1_000_001..=3_000_000_i64) {
        let multiplier = Multiplier::from_millionths(millionths).unwrap();
        let winnings = multiplier.winnings(Money(stake)).0;
        let shortfall = i128::from(stake) * i128::from(millionths) - i128::from(winnings) * 1_000_000;
        prop_assert!((0..1_000_000).contains(&shortfall) && (stake..=3 * stake).contains(&winnings));
        prop_assert_eq!(multiplier.decimal().to_string().parse(), Ok(multiplier));
    }

    #[test]
    fn whatever_change_is_accepted_is_in_bounds(texts in prop::array::uniform5(prop::option::weighted(0.3, "-?[0-9]{1,3}(\\.[0-9]{1,3})?(e[0-9]{1,2})?"))) {
        let [period_seconds, betting_seconds, multiplier, min_bet, max_bet] = texts;
        let change = SettingsChange { period_seconds, betting_seconds, multiplier, min_bet, max_bet, draw_mode: None };
        if let Ok(Settings { period_seconds, betting_seconds, limits, multiplier, .. }) = STANDARD.changed(&change, CENTS) {
            prop_assert!(86_400 % period_seconds == 0 && 0 < betting_seconds && betting_seconds < period_seconds);
            prop_assert!(Money::ZERO < limits.min && limits.min <= limits.max && limits.max <= Money::MAX_LIMIT);
            prop_assert!((1_000_001..=3_000_000).contains(&multiplier.millionths()));
        }
    }
}

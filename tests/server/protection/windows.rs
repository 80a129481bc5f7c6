//! The stored windows against a model that keeps every round and adds them all up for each question.

use std::collections::BTreeMap;

use croupier_ledger::runtime::Clock;
use croupier_ledger::{AccountKey, Ending, PlayerId, StakeId, StakeRequest, WalletError};
use croupier_rules::money::Money;
use croupier_rules::protection::Refusal;
use rand::rngs::StdRng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use super::*;
use crate::wallet::NoGame;

const DAY_MS: i64 = 86_400_000;
const WINDOWS: [(&str, i64); 3] =
    [("dailyLoss", DAY_MS), ("weeklyLoss", 7 * DAY_MS), ("monthlyLoss", 30 * DAY_MS)];
const NO_LIMIT: i64 = i64::MAX;

/// A rich player in a currency with no decimals, so that the model and the wire have the same numbers.
async fn newcomer(casino: &Casino) -> (Player, AccountKey) {
    casino.enable_currency("JPY", "1", "1000", "100000").await;
    let player = casino.funded("JPY", "100000000").await;
    let grant = json!({
        "bonusId": player.player_id, "playerId": player.player_id, "currency": "JPY", "count": 1000, "betAmount": 50,
        "expiresAt": "2999-01-01T00:00:00Z",
    });
    casino.post("/api/operator/bonuses", OPERATOR_KEY, grant).await.data();
    let id = casino.get("/api/user/profile", &player.token).await.data()["id"].as_i64().unwrap();
    (player, AccountKey { player: PlayerId(id), currency: "JPY".parse().unwrap() })
}

async fn stake(
    casino: &Casino,
    account: AccountKey,
    amount: i64,
    free: bool,
) -> Result<StakeId, WalletError> {
    let filter = croupier_ledger::GrantFilter { player: Some(account.player), ..Default::default() };
    let grants = casino.services().readers.grants(filter, 1).await.unwrap();
    let bonus_id = free.then(|| grants[0].terms.bonus_id.clone());
    let request = StakeRequest {
        account,
        session: None,
        max_payout: Money(i64::MAX),
        rules_version: 1,
        table_id: None,
        amount: Money(amount),
        bonus_id,
        return_basis_points: 0,
    };
    casino.wallet_of("test").stake(request, NoGame).await
}

/// `None` refunds.
async fn close(casino: &Casino, id: StakeId, payout: Option<i64>) {
    let ending = payout.map_or(Ending::Refunded, |payout| Ending::Settled(Money(payout)));
    casino.wallet_of("test").submit(move |tx| tx.close(id, ending)).await.unwrap();
}

#[derive(Default)]
struct Model {
    /// What each open stake cost.
    open: Vec<(StakeId, i64)>,
    /// When each round ended, and what it lost.
    ended: Vec<(i64, i64)>,
    /// By window and party: the amount, and the amount from a later time on.
    limits: BTreeMap<(i64, &'static str), (i64, i64, i64)>,
}

impl Model {
    fn set(&mut self, key: (i64, &'static str), wanted: i64, now: i64) {
        let (early, late, from) = self.limits.get(&key).copied().unwrap_or((NO_LIMIT, NO_LIMIT, 0));
        let held = if now < from { early } else { late };
        let from = if now < from && wanted <= late { from } else { now + DAY_MS };
        self.limits.insert(key, (held.min(wanted), wanted, from));
    }

    fn limit(&self, window: i64, time: i64) -> i64 {
        let of_window = self.limits.iter().filter(|((span, _), _)| *span == window);
        of_window
            .map(|(_, &(early, late, from))| if time < from { early } else { late })
            .min()
            .unwrap_or(NO_LIMIT)
    }

    /// At `time`, if what is open were lost `now`.
    fn lost(&self, window: i64, time: i64, now: i64) -> i64 {
        let rounds = self.ended.iter().copied().chain(self.open.iter().map(|&(_, cost)| (now, cost)));
        rounds.filter(|&(ended_at, _)| ended_at > time - window).map(|(_, loss)| loss).sum()
    }

    fn first_fit(&self, amount: i64, now: i64) -> Option<i64> {
        let ends = self.ended.iter().map(|&(ended_at, _)| ended_at).chain([now]);
        let departures = ends.flat_map(|ended_at| WINDOWS.map(|(_, window)| ended_at + window));
        let moments = departures.chain(self.limits.values().map(|&(_, _, from)| from)).chain([now]);
        let fits = |&time: &i64| {
            WINDOWS
                .iter()
                .all(|&(_, window)| self.lost(window, time, now) + amount <= self.limit(window, time))
        };
        moments.filter(|&time| time >= now).filter(fits).min()
    }

    fn in_force(&self, now: i64) -> Value {
        let limited = WINDOWS.iter().filter(|&&(_, window)| self.limit(window, now) != NO_LIMIT);
        let row = |&(field, window)| {
            json!([field, self.limit(window, now).to_string(), self.lost(window, now, now).to_string()])
        };
        limited.map(row).collect()
    }
}

fn in_force(view: &Value) -> Value {
    view["inForce"]
        .as_array()
        .unwrap()
        .iter()
        .map(|row| json!([row["limit"], row["amount"], row["lost"]]))
        .collect()
}

#[tokio::test]
async fn every_verdict_and_its_time_match_the_model() {
    const STEPS_MS: [i64; 9] =
        [1, 1, 240_000, 600_000, 3_600_000, DAY_MS / 4, DAY_MS - 1, DAY_MS, 6 * DAY_MS];
    let casino = Casino::start().await;
    // Stakes that were taken under a limit, refused for a time, and refused for good.
    let mut seen = [0; 3];
    for seed in 0..8 {
        let (mut random, mut model) = (StdRng::seed_from_u64(seed), Model::default());
        let (player, account) = newcomer(&casino).await;
        for turn in 0..300 {
            let (now, context) = (casino.clock.now().0, format!("seed {seed}, turn {turn}"));
            match random.random_range(0..20) {
                0..4 => {
                    casino.clock.advance(Duration::from_millis(*STEPS_MS.choose(&mut random).unwrap() as u64))
                }
                // The later seeds have a longer past when their first limit comes.
                4 if turn > seed * 25 => {
                    let (field, window) = *WINDOWS.choose(&mut random).unwrap();
                    let party = *["staff", "operator"].choose(&mut random).unwrap();
                    let wanted =
                        random.random_bool(0.7).then(|| random.random_range(1..12 + window / DAY_MS) * 10);
                    model.set((window, party), wanted.unwrap_or(NO_LIMIT), now);
                    let view = set(&casino, party, &player, json!({field: wanted})).await.data();
                    assert_eq!(in_force(&view), model.in_force(now), "{context}");
                }
                5..11 if !model.open.is_empty() => {
                    let (id, cost) = model.open.swap_remove(random.random_range(0..model.open.len()));
                    let payout =
                        *[None, Some(0), Some(0), Some(0), Some(10), Some(70)].choose(&mut random).unwrap();
                    close(&casino, id, payout).await;
                    model.ended.push((now, cost - payout.unwrap_or(cost)));
                }
                11 => model.open.push((stake(&casino, account, 50, true).await.expect(&context), 0)),
                _ => {
                    let amount = random.random_range(1..6) * 10 + i64::from(random.random_bool(0.2));
                    let expected = model.first_fit(amount, now);
                    match stake(&casino, account, amount, false).await {
                        Ok(id) => {
                            assert_eq!(expected, Some(now), "{context}");
                            seen[0] += usize::from(model.in_force(now) != json!([]));
                            model.open.push((id, amount));
                        }
                        Err(WalletError::Protected(refusal)) => {
                            let Refusal::Loss(excess, _) = *refusal else { panic!("{context}: {refusal}") };
                            assert_ne!(expected, Some(now), "{context}");
                            assert_eq!(excess.until.map(|until| until.0), expected, "{context}");
                            let window = excess.limit.period.span().as_millis() as i64;
                            let left = (model.limit(window, now) - model.lost(window, now, now)).max(0);
                            assert!(excess.remaining.0 == left && left < amount, "{context}: {excess:?}");
                            seen[1 + usize::from(expected.is_none())] += 1;
                        }
                        Err(other) => panic!("{context}: {other}"),
                    }
                }
            }
        }
    }
    assert!(seen.iter().all(|&count| count >= 20), "the cases are too one-sided: {seen:?}");
}

#[tokio::test]
async fn a_first_limit_counts_a_long_past_while_play_goes_on_and_old_marks_are_dropped() {
    let casino = Casino::start().await;
    let (player, account) = newcomer(&casino).await;
    let lose_one = async || {
        casino.clock.advance(MILLISECOND);
        close(&casino, stake(&casino, account, 1, false).await.unwrap(), Some(0)).await;
    };
    let open_for_ages = stake(&casino, account, 7000, false).await.unwrap();
    lose_one().await;
    casino.clock.advance(40 * DAY);
    for _ in 0..600 {
        lose_one().await;
    }
    let keep_playing = async {
        for _ in 0..60 {
            lose_one().await;
        }
        close(&casino, open_for_ages, Some(0)).await;
    };
    let limit = |party| set(&casino, party, &player, json!({"monthlyLoss": 9000}));
    let (first, second, ()) = tokio::join!(limit("operator"), limit("staff"), keep_playing);
    assert_eq!([first.status, second.status], [200, 200]);
    assert_eq!(limits(&casino, &player).await["inForce"][0]["lost"], "7660");
    casino.clock.advance(30 * DAY - 100 * MILLISECOND);
    assert_eq!(limits(&casino, &player).await["inForce"][0]["lost"], "7100");

    casino.clock.advance(2 * DAY);
    for _ in 0..100 {
        lose_one().await;
    }
    assert_eq!(limits(&casino, &player).await["inForce"][0]["lost"], "100");
    assert_eq!(casino.number("SELECT count(*) FROM loss_marks"), 101);
}

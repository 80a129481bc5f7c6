//! `croupier verify color` and `croupier audit`.

use super::*;
use crate::support::croupier;

/// The colour that the command prints for a completed period, whose commitment it must confirm.
fn verify(period: &Value) -> String {
    let mut command = croupier();
    command.args(["verify", "color"]);
    for (flag, field) in [
        ("--server-seed", "serverSeed"),
        ("--period-id", "periodId"),
        ("--draw-mode", "drawMode"),
        ("--green", "totalGreenBets"),
        ("--purple", "totalPurpleBets"),
        ("--red", "totalRedBets"),
    ] {
        command.args([flag, period[field].to_string().trim_matches('"')]);
    }
    let output = command.output().unwrap();
    assert!(String::from_utf8(output.stderr).unwrap().contains(period["hashedServerSeed"].as_str().unwrap()));
    String::from_utf8(output.stdout).unwrap().trim().to_owned()
}

#[tokio::test]
async fn a_stranger_can_verify_results_under_both_rules() {
    for (mode, possible) in [("lowest_total", &["green", "red"][..]), ("random", &["green", "purple", "red"])]
    {
        let casino = Casino::start().await;
        let player = casino.guest().await;
        configure(&casino, json!({"drawMode": mode})).await.data();
        next_period(&casino).await;
        let mut winners = std::collections::BTreeSet::new();
        for _ in 0..12 {
            bet(&casino, &player, "purple", 10.5).await.data();
            next_period(&casino).await;
            let period = results(&casino).await.remove(0);
            let winner = verify(&period);
            assert_eq!(period["winningColor"], winner);
            let paid = if winner == "purple" { json!(18.9) } else { Value::Null };
            assert_eq!(history(&casino, &player).await[0]["winAmount"], paid);
            winners.insert(winner);
        }
        assert_eq!(Vec::from_iter(winners), possible);
    }
}

#[test]
fn verify_names_what_is_wrong_with_its_input() {
    for (arguments, words) in [
        ("--green 1 --purple 2", "--red is required"),
        ("--green 1,5 --purple 2 --red 3", "comma"),
        ("--draw-mode highest", "lowest_total or random"),
    ] {
        let mut command = croupier();
        command
            .args("verify color --server-seed s --period-id 20251018001".split(' '))
            .args(arguments.split(' '));
        let output = command.output().unwrap();
        assert!(
            !output.status.success() && String::from_utf8(output.stderr).unwrap().contains(words),
            "{arguments}"
        );
    }
}

#[tokio::test]
async fn the_audit_names_a_tampered_period_or_bet() {
    let period = |change| format!("UPDATE color_periods SET {change} WHERE id = 1");
    let first_bet = |change| format!("UPDATE color_bets SET {change} WHERE stake_id = 1");
    for (edit, words) in [
        (period("winning_color = 'red'"), "colour period 20251018001 was won by red, but replays to green"),
        (period("winning_color = NULL"), "should be refunded with 100.00 DEMO"),
        (period("server_seed = 'another'"), "does not match its commitment"),
        (period("total_red = 5"), "has 0.05 DEMO on red, but its bets add up to 300.00 DEMO"),
        (period("multiplier_millionths = 2000000"), "180.00 DEMO, but should be settled with 200.00 DEMO"),
        (period("starts_at = starts_at + 180000"), "does not start where its id puts it"),
        (period("status = 'active'"), "is over but has no result"),
        (period("draw_mode = 'mine'"), "cannot be read"),
        (period("max_bet = 20000"), "bet 3 of colour period 20251018001 is outside the period's limits"),
        (first_bet("color = 'red'"), "bet 1 of colour period 20251018001 is settled with 180.00 DEMO, but"),
        (first_bet("amount = 9000"), "does not match its stake"),
        (first_bet("player_id = 2"), "does not match its stake"),
        (first_bet("placed_at = placed_at + 150000"), "was placed after betting closed"),
        ("DELETE FROM color_bets WHERE stake_id = 3".into(), "stake 3 of color belongs to no round"),
    ] {
        let mut casino = Casino::start().await;
        three_bets(&casino).await;
        next_period(&casino).await;
        let report = casino.tamper(&edit);
        assert!(report.contains(words), "{edit}: {report}");
    }
}

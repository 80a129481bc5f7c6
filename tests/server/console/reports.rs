use super::*;
use crate::monopoly::client::{stakers, started};
use crate::support::at;

fn minor_units(amount: &Value) -> i64 {
    text(amount).replace('.', "").parse().unwrap()
}

#[tokio::test]
async fn revenue_goes_by_the_day_a_round_ended_and_matches_the_ledger() {
    let casino = Casino::with("reports.utc_offset = '+05:45'\nmonopoly.rake_percent = 5").await;
    casino.clock.set(at("2025-10-18T18:09:00Z"));
    let (player, guest) = (casino.launch("p", "USD").await, casino.guest().await);
    casino.transfer(&player, "deposit", "100").await.data();
    let grant = json!({"bonusId": "b", "playerId": "p", "currency": "USD", "count": 1, "betAmount": 2, "expiresAt": "2030-01-01T00:00:00Z"});
    casino.post("/api/operator/bonuses", OPERATOR_KEY, grant).await.data();
    let mut mines = MinesClient::connect(&casino, &player.token).await;
    let board = mines.begin(&casino, "3.33", 0).await;
    mines.call(step(board.mines[0])).await;
    mines.begin(&casino, "7", 0).await;
    act(&casino, "rounds/2/void", json!({"reason": "a fault"})).await.data();
    let (board, mut free) = (mines.next_board(&casino, 3).await, crate::support::mines::play("2", 3));
    free["payload"]["bonusId"] = json!("b");
    mines.call(free).await;
    mines.call(step(board.safe[0])).await;
    mines.action("payout").await;
    bet(&casino, &guest, "red", "10").await.data();
    let mut seats = started(&casino, stakers::<2>(&casino).await.1).await;
    seats[1].send("LEAVE_GAME").await;
    seats[0].until("GAME_ENDED").await;
    mines.begin(&casino, "10", 1).await;
    casino.clock.set(at("2025-10-18T18:14:59.999Z"));
    period(&casino).await;
    // Midnight, at +05:45.
    casino.clock.set(at("2025-10-18T18:15:00Z"));
    mines.action("payout").await;
    mines.begin(&casino, "4", 0).await;

    let csv =
        casino.get("/api/admin/reports/ggr?from=2025-10-18&to=2025-10-19&format=csv", OPERATOR_KEY).await;
    assert_eq!(
        csv.headers["content-disposition"],
        "attachment; filename=\"ggr-2025-10-18-to-2025-10-19.csv\""
    );
    assert_eq!(
        csv.text.lines().collect::<Vec<_>>(),
        [
            "day,game,currency,stakes,wins,refunds,bonusWins,ggr,rounds,theoreticalWins,actualReturn,theoreticalReturn",
            "2025-10-18,color,DEMO,10.00,0.00,0.00,0.00,10.00,1,0.00,0.00,0.00",
            "2025-10-18,mines,USD,10.33,0.00,7.00,2.14,1.19,3,3.13,0.00,94.07",
            "2025-10-18,monopoly,DEMO,20.00,19.00,0.00,0.00,1.00,2,19.00,95.00,95.00",
            "2025-10-19,mines,USD,10.00,10.70,0.00,0.00,-0.70,1,9.41,107.00,94.16",
        ]
    );
    let last_day = read(&casino, "reports/ggr?from=2025-10-19&to=2025-10-19").await;
    assert_eq!(column(&last_day, "/ggr"), json!(["-0.70"]));
    assert_eq!(read(&casino, "reports/ggr?from=1900-01-01&to=2025-10-17").await, json!([]));

    let rows = read(&casino, "reports/ggr?from=&to=&format=").await;
    for held in read(&casino, "reports/balances").await.as_array().unwrap() {
        let currency = text(&held["currency"]);
        let ledger = |entries| {
            casino.number(&format!("SELECT sum({entries}) FROM transfers JOIN accounts a ON a.id = account_id WHERE currency = '{currency}'"))
        };
        let own = rows.as_array().unwrap().iter().filter(|row| row["currency"] == currency);
        assert_eq!(own.map(|row| minor_units(&row["ggr"])).sum::<i64>(), ledger("house + bonus"));
        for (field, entries) in [
            ("playerBalances", "player"),
            ("openStakes", "escrow"),
            ("ggr", "house + bonus"),
            ("netDeposits", "-cashier"),
        ] {
            assert_eq!(minor_units(&held[field]), ledger(entries), "{field} of {currency}");
        }
    }
    let balances = casino.get("/api/admin/reports/balances?format=csv", OPERATOR_KEY).await.text;
    assert_eq!(balances.lines().last(), Some("USD,1,95.51,1,4.00,0.49,100.00"));
}

#[tokio::test]
async fn bad_ranges_are_refused_at_their_field() {
    let casino = Casino::start().await;
    for (query, field) in [
        ("from=yesterday", "from"),
        ("to=2025-02-30", "to"),
        ("to=-9999-01-01", "to"),
        ("from=2025-10-02&to=2025-10-01", "to"),
        ("format=xls", "format"),
    ] {
        refused_at(casino.get(&format!("/api/admin/reports/ggr?{query}"), OPERATOR_KEY).await, 400, field);
    }
    assert_eq!(read(&casino, "reports/ggr?from=1000-01-01&to=9999-12-31").await, json!([]));
}

#[tokio::test]
async fn typed_text_cannot_become_a_formula() {
    let casino = Casino::start().await;
    act(&casino, "pause", json!({"reason": "=HYPERLINK(\"x\",1)"})).await.data();
    let file = casino.get("/api/admin/changes?format=csv", OPERATOR_KEY).await.text;
    let row = csv::Reader::from_reader(file.as_bytes()).records().next().unwrap().unwrap();
    assert_eq!(&row[6], "'=HYPERLINK(\"x\",1)");
}

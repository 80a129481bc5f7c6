use serde_json::json;

use super::*;
use crate::support::{OPERATOR_KEY, eventually};

/// Asks until it is refused. Returns how many requests got through, and the refusal.
async fn exhaust(api: &Api, address: &str) -> (usize, Reply) {
    for served in 0..1000 {
        let reply = get_from(api, address, "/api/site").await;
        if reply.status != 200 {
            return (served, reply);
        }
    }
    panic!("never refused");
}

#[tokio::test]
async fn one_address_runs_out_of_requests_while_others_and_the_operator_are_served() {
    let casino =
        limited("requests_per_second = 1\n[web]\nallowed_origins = ['https://casino.example']").await;
    let (served, refusal) = exhaust(&casino, GREEDY).await;
    assert!(served >= 20, "{served}");
    refusal.refused(429, "Too many requests from this address");
    assert_eq!(retry_after(&refusal), 1);
    get_from(&casino, MODEST, "/api/site").await.data();
    let as_greedy = |path, token| casino.request(Method::GET, path, token).header("x-forwarded-for", GREEDY);
    for _ in 0..50 {
        Reply::to(as_greedy("/api/admin/actors", OPERATOR_KEY)).await.data();
    }

    // A page, a wrong key and a session that does not exist are all counted, and a browser can read the refusal.
    for (path, token) in [("/mines", ""), ("/api/admin/actors", "guess"), ("/socket.io/?sid=unknown", "")] {
        let refusal = eventually("a refusal", async || {
            let reply = Reply::to(as_greedy(path, token).header("origin", "https://casino.example")).await;
            (reply.status == 429).then_some(reply)
        })
        .await;
        assert_eq!(refusal.headers["access-control-allow-origin"], "https://casino.example");
    }
    eventually("it is served again", async || {
        (get_from(&casino, GREEDY, "/healthz").await.status == 200).then_some(())
    })
    .await;
}

#[tokio::test]
async fn guests_sign_ups_and_logins_are_counted_apart_for_each_address() {
    let casino = limited("guests_per_hour = 2\nsignups_per_hour = 2\nlogins_per_minute = 1").await;
    let account = |number: u32| json!({"username": format!("user{number}"), "password": "long enough"});
    for (path, allowed, words, longest_wait) in [
        ("/api/auth/guest", 2, "Too many new guests", 1800),
        ("/api/auth/register", 2, "Too many sign-ups", 1800),
        ("/api/auth/login", 1, "Too many logins", 60),
    ] {
        for number in 0..allowed {
            post_from(&casino, GREEDY, path, account(number)).await.data();
        }
        let refusal = post_from(&casino, GREEDY, path, account(9)).await;
        refusal.refused(429, words);
        assert!((1..=longest_wait).contains(&retry_after(&refusal)));
        post_from(&casino, MODEST, path, account(9)).await.data();
    }
    assert_eq!(casino.number("SELECT count(*) FROM players"), 6);
}

#[tokio::test]
async fn a_client_cannot_choose_its_address() {
    let guest =
        async |casino: &Casino, address| post_from(casino, address, "/api/auth/guest", "").await.status;
    let behind_proxy = limited("guests_per_hour = 1").await;
    for (forwarded, status) in [
        ("192.0.2.1", 200),
        ("203.0.113.5, 192.0.2.1", 429),
        ("2001:db8:0:1::1", 200),
        ("2001:db8:0:1::2", 429),
        ("2001:db8:0:2::1", 200),
    ] {
        assert_eq!(guest(&behind_proxy, forwarded).await, status, "{forwarded}");
    }
    let direct =
        Casino::with("proxy.trusted = []\n[limits]\nrate_limiting = true\nguests_per_hour = 1").await;
    assert_eq!((guest(&direct, GREEDY).await, guest(&direct, MODEST).await), (200, 429));
}

#[tokio::test]
async fn an_exempt_address_and_a_load_test_have_no_rates() {
    let strict = "requests_per_second = 1\nguests_per_hour = 1\nsockets_per_address = 1\nsocket_messages_per_second = 1";
    let exempt = limited(&format!("{strict}\nexempt = ['192.0.2.0/24']")).await;
    let lifted =
        Casino::with(&format!("[limits]\nrate_limiting = false\nconnections_per_address = 1\n{strict}"))
            .await;
    for casino in [exempt, lifted] {
        for _ in 0..50 {
            post_from(&casino, GREEDY, "/api/auth/guest", "").await.data();
        }
        let _first = socket_from(&casino, GREEDY, COLOR).await.unwrap();
        let mut second = socket_from(&casino, GREEDY, MONOPOLY).await.unwrap();
        second.json().await;
        for _ in 0..200 {
            second.send("{}").await;
            assert_eq!(second.json().await["message"], "Unknown message type");
        }
        post_from(&casino, GREEDY, "/api/auth/login", "x".repeat(65_537)).await.refused(413, "65536 bytes");
    }
}

use futures_util::future::join_all;
use totp_rs::{Builder, Secret};

use super::*;
use crate::support::{Process, STAFF_PASSWORD, croupier};

const MINUTE: Duration = Duration::from_secs(60);

async fn log_in(api: &Api, name: &str, password: &str, code: &str) -> Reply {
    api.post("/api/admin/login", "", json!({"name": name, "password": password, "code": code})).await
}

async fn me(api: &Api, token: &str) -> u16 {
    api.get("/api/admin/me", token).await.status
}

#[tokio::test]
async fn the_first_start_prints_a_link_that_works_once() {
    let folder = tempfile::tempdir().unwrap();
    let replaced = Process::start(folder.path(), &[]).banner.clone();
    let server = Process::start(folder.path(), &[]);
    server.set_up(&replaced, "eve").await.refused(400, "was replaced");
    log_in(&server, "admin", "admin", "").await.refused(401, "Wrong name or password");
    refused_at(server.set_up(&server.banner, "a b").await, 400, "name");

    let replies = join_all(["ada", "bob"].map(|name| server.set_up(&server.banner, name))).await;
    let winners: Vec<_> = replies.into_iter().filter(|reply| reply.status == 200).map(Reply::data).collect();
    assert_eq!(column(&json!(winners), "/me/role"), json!(["admin"]));
    assert_eq!(read(&server, "staff").await.as_array().unwrap().len(), 1);
    assert!(!server.log().contains("setup="));
    drop(server);

    let server = Process::start(folder.path(), &[]);
    assert!(!server.banner.contains("setup="), "{}", server.banner);
    assert_eq!(me(&server, text(&winners[0]["token"])).await, 200);
}

#[tokio::test]
async fn the_command_line_adds_and_resets_with_or_without_a_server() {
    let parent = tempfile::tempdir().unwrap();
    let folder = parent.path().join("new");
    let staff = |arguments: &str| {
        let output = croupier()
            .arg("staff")
            .args(arguments.split(' '))
            .arg("--data-dir")
            .arg(&folder)
            .output()
            .unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        if output.status.success() { Ok(text(output.stdout)) } else { Err(text(output.stderr)) }
    };
    assert!(staff("reset ada").unwrap_err().contains("there is no database"));
    let link = staff("add ada --role admin").unwrap();
    let server = Process::start(&folder, &[]);
    assert!(!server.banner.contains("setup="));
    let session = server.set_up(&link, "ignored").await.data();
    assert_eq!(session["me"]["name"], "ada");

    assert!(staff("add ADA --role finance").unwrap_err().contains("That name is taken"));
    assert!(staff("add bob --role boss").unwrap_err().contains("use admin, finance, support or read-only"));
    assert!(staff("reset bob").unwrap_err().contains("no such member"));
    let link = staff("reset ada").unwrap();
    assert_eq!(me(&server, text(&session["token"])).await, 401);
    log_in(&server, "ada", STAFF_PASSWORD, "").await.refused(401, "Wrong");
    server.set_up(&link, "").await.data();
    assert_eq!(server.changes("action=staff.reset").await[0]["who"], "command line");
}

#[tokio::test]
async fn an_admin_made_another_way_ends_the_first_link() {
    let folder = tempfile::tempdir().unwrap();
    let server = Process::start(folder.path(), &[]);
    server.staff("ada", "admin").await;
    server.set_up(&server.banner, "eve").await.refused(400, "This link");
}

#[tokio::test]
async fn links_and_sessions_expire_and_are_stored_hashed() {
    let casino = Casino::with("staff.idle_minutes = 50").await;
    let late = act(&casino, "staff", json!({"name": "late", "role": "support"})).await.data();
    let (idle, busy) = (casino.staff("idle", "support").await, casino.staff("busy", "support").await);
    assert_eq!(
        casino.number(&format!("SELECT count(*) FROM staff_sessions WHERE instr('{idle}', token_hash)")),
        0
    );
    for step in 1..=18 {
        casino.clock.advance(40 * MINUTE);
        let polled = casino.request(reqwest::Method::GET, "/api/admin/me", &idle).header("X-Background", "1");
        assert_eq!(Reply::to(polled).await.status, if step == 1 { 200 } else { 401 });
        assert_eq!(me(&casino, &busy).await, if step < 18 { 200 } else { 401 }, "twelve hours at most");
        // Queued behind the note of that use.
        casino.guest().await;
    }
    casino.clock.advance(12 * 60 * MINUTE);
    casino.set_up(text(&late["setupUrl"]), "").await.refused(400, "expired");
}

#[tokio::test]
async fn guesses_are_throttled_and_logged_without_what_was_typed() {
    let casino = Casino::with("proxy.trusted = ['127.0.0.1']").await;
    casino.staff("ada", "admin").await;
    let replies = join_all((0..12).map(|_| log_in(&casino, "Ada", "a wrong guess", ""))).await;
    assert_eq!(replies.iter().filter(|reply| reply.status == 401).count(), 5);
    let locked = log_in(&casino, "ada", STAFF_PASSWORD, "").await;
    locked.refused(429, "try again in 15 min");
    assert_eq!(locked.headers["retry-after"], "900");

    let elsewhere =
        casino.request(reqwest::Method::POST, "/api/admin/login", "").header("X-Forwarded-For", "192.0.2.7");
    Reply::to(elsewhere.json(&json!({"name": "ada", "password": STAFF_PASSWORD}))).await.data();
    log_in(&casino, "my-password-by-mistake", "x", "").await.refused(401, "Wrong name or password");
    casino.clock.advance(15 * MINUTE);
    log_in(&casino, "ada", STAFF_PASSWORD, "").await.data();

    let failures = casino.changes("action=login.failed").await;
    assert_eq!(failures.len(), 6);
    assert_eq!(pick(&failures[0], "subject to"), json!(["staff", "unknown name"]));
    assert_eq!(pick(&failures[1], "subject to address"), json!(["staff:ada", "wrong password", "127.0.0.1"]));
    let log = json!(casino.changes("").await).to_string();
    assert!(["wrong guess", "by-mistake", "argon2"].iter().all(|secret| !log.contains(secret)), "{log}");
}

#[tokio::test]
async fn a_second_factor_is_asked_for_and_each_code_works_once() {
    use croupier_ledger::runtime::Clock;

    let casino = Casino::start().await;
    let token = casino.staff("ada", "finance").await;
    let offer = casino.post("/api/admin/me/totp", &token, "").await.data();
    assert!(text(&offer["url"]).starts_with("otpauth://totp/Croupier:ada?"));
    let device =
        Builder::new().with_secret(Secret::try_from_base32(text(&offer["secret"])).unwrap()).build().unwrap();
    let code = || device.generate(casino.clock.now().0 as u64 / 1000).to_string();
    let set = async |secret: &Value, code: &str, password: &str| {
        casino
            .put(
                "/api/admin/me/totp",
                &token,
                json!({"secret": secret, "code": code, "currentPassword": password}),
            )
            .await
    };
    refused_at(set(&offer["secret"], "12345", STAFF_PASSWORD).await, 400, "code");
    refused_at(set(&offer["secret"], &code(), "a wrong guess").await, 400, "currentPassword");
    set(&offer["secret"], &code(), STAFF_PASSWORD).await.data();

    let stale = code();
    casino.clock.advance(2 * MINUTE);
    refused_at(log_in(&casino, "ada", STAFF_PASSWORD, "").await, 401, "code");
    refused_at(log_in(&casino, "ada", STAFF_PASSWORD, &stale).await, 401, "code");
    refused_at(log_in(&casino, "ada", "a wrong guess", &code()).await, 401, "password");
    assert_eq!(log_in(&casino, "ada", STAFF_PASSWORD, &code()).await.data()["me"]["hasTotp"], true);
    log_in(&casino, "ada", STAFF_PASSWORD, &code()).await.refused(400, "has been used");
    assert!(
        !json!([casino.changes("").await, vec![read(&casino, "staff").await]])
            .to_string()
            .contains(text(&offer["secret"]))
    );

    set(&Value::Null, "", STAFF_PASSWORD).await.data();
    casino.clock.advance(15 * MINUTE);
    log_in(&casino, "ada", STAFF_PASSWORD, "").await.data();
}

#[tokio::test]
async fn changes_to_an_account_hold_from_its_next_request() {
    let casino = Casino::start().await;
    let (ada, bob) = (casino.staff("ada", "admin").await, casino.staff("bob", "finance").await);
    let change =
        async |name: &str, body: Value| casino.put(&format!("/api/admin/staff/{name}"), &ada, body).await;
    change("ada", json!({"role": "support"})).await.refused(409, "only admin");
    change("ada", json!({"disabled": true})).await.refused(409, "only admin");
    refused_at(change("bob", json!({"role": "boss"})).await, 400, "role");
    change("bob", json!({"role": "support", "reason": "moved desks"})).await.data();
    casino.get("/api/admin/reports/ggr", &bob).await.refused(403, "support role");
    let logged = &casino.changes("action=staff.change").await[0];
    assert_eq!(pick(logged, "who subject reason"), json!(["ada", "staff:bob", "moved desks"]));
    assert_eq!([&logged["from"]["role"], &logged["to"]["role"]], ["finance", "support"]);
    change("bob", json!({"disabled": true})).await.data();
    assert_eq!(me(&casino, &bob).await, 401);
    log_in(&casino, "bob", STAFF_PASSWORD, "").await.refused(401, "Wrong");

    let other = log_in(&casino, "ada", STAFF_PASSWORD, "").await.data();
    let set = async |password| {
        casino
            .put(
                "/api/admin/me/password",
                &ada,
                json!({"currentPassword": STAFF_PASSWORD, "password": password}),
            )
            .await
    };
    refused_at(set("short").await, 400, "password");
    set("a longer one").await.data();
    assert_eq!([me(&casino, &ada).await, me(&casino, text(&other["token"])).await], [200, 401]);
    casino.post("/api/admin/logout", &ada, "").await.data();
    assert_eq!(me(&casino, &ada).await, 401);
    log_in(&casino, "ada", "a longer one", "").await.data();
}

#[tokio::test]
async fn strangers_cannot_lock_a_member_out_of_their_usual_address() {
    let casino = Casino::with("proxy.trusted = ['127.0.0.1']").await;
    casino.staff("ada", "admin").await;
    let from = async |host: u32, password: &str| {
        let request = casino.request(reqwest::Method::POST, "/api/admin/login", "");
        let request = request.header("X-Forwarded-For", format!("192.0.2.{host}"));
        Reply::to(request.json(&json!({"name": "ada", "password": password}))).await.status
    };
    for guess in 0..50 {
        assert_eq!(from(guess / 4, "a wrong guess").await, 401);
    }
    // Neither a new address, nor one that has only failed.
    assert_eq!([from(99, STAFF_PASSWORD).await, from(0, STAFF_PASSWORD).await], [429, 429]);
    log_in(&casino, "ada", STAFF_PASSWORD, "").await.data();
}

use super::*;
use crate::console::access::documented;
use crate::support::eventually;

/// All that each scope opens. Every other route in the OpenAPI document, a new one too, must refuse it.
const OPENED: [(&str, &[&str]); 7] = [
    (
        "launch",
        &[
            "POST /api/operator/launch",
            "GET /api/operator/games",
            "DELETE /api/operator/players/{playerId}/sessions",
        ],
    ),
    (
        "cashier",
        &[
            "POST /api/operator/transfers",
            "GET /api/operator/transfers",
            "GET /api/operator/players/{playerId}",
        ],
    ),
    (
        "bonuses",
        &[
            "POST /api/operator/bonuses",
            "DELETE /api/operator/bonuses/{bonusId}",
            "GET /api/operator/bonuses",
            "POST /api/operator/bonuses/bulk",
        ],
    ),
    (
        "protection",
        &[
            "GET /api/operator/players/{playerId}/limits",
            "PUT /api/operator/players/{playerId}/limits",
            "DELETE /api/operator/players/{playerId}/sessions",
        ],
    ),
    (
        "reports",
        &[
            "GET /api/admin/reports/ggr",
            "GET /api/admin/reports/balances",
            "GET /api/admin/reports/players",
            "GET /api/admin/reports/bonuses",
            "GET /api/admin/dashboard",
            "GET /api/admin/players",
            "GET /api/operator/stakes",
            "GET /api/operator/transfers",
        ],
    ),
    (
        "privacy",
        &["GET /api/operator/players/{playerId}/export", "POST /api/operator/players/{playerId}/erase"],
    ),
    ("metrics", &["GET /metrics"]),
];

#[tokio::test]
async fn a_key_opens_the_routes_of_its_scopes_and_no_other() {
    let casino = Casino::start().await;
    let operations = documented(&casino).await;
    let mut choices: Vec<&[(&str, &[&str])]> = OPENED.chunks(1).collect();
    choices.push(&OPENED);
    for chosen in choices {
        let scopes: Vec<&str> = chosen.iter().map(|&(scope, _)| scope).collect();
        let (_, key) = new_key(&casino, &scopes.join(" "), &scopes).await;
        let mut unmet: Vec<&str> = chosen.iter().flat_map(|&(_, routes)| routes).copied().collect();
        for (route, operation) in
            operations.iter().filter(|(_, operation)| operation["security"] != json!([]))
        {
            let (method, template) = route.split_once(' ').unwrap();
            let parts = template.split('/').map(|part| if part.starts_with('{') { "1" } else { part });
            let path = parts.collect::<Vec<_>>().join("/");
            let reply = Reply::to(casino.request(method.parse().unwrap(), &path, &key).body("[")).await;
            let is_opened = unmet.extract_if(.., |opened| opened == route).count() > 0;
            let expected: &[u16] = if is_opened { &[200, 400, 404] } else { &[403] };
            assert!(expected.contains(&reply.status), "{route} with {scopes:?}: {}", reply.text);
            let security = operation["security"].as_array().unwrap();
            let is_stated = scopes.iter().any(|scope| security.contains(&json!({"key": [scope]})));
            assert_eq!(is_stated, is_opened, "what the document says of {route} and {scopes:?}");
        }
        assert_eq!(unmet, [""; 0]);
    }
}

#[tokio::test]
async fn a_key_is_shown_once_named_in_the_log_and_deleted_at_once() {
    let mut casino = Casino::start().await;
    let (id, key) = new_key(&casino, " Till ", &["cashier", "launch", "cashier"]).await;
    let listed = |used_at: Value| {
        json!([{"id": id, "name": "Till", "scopes": ["launch", "cashier"], "suspended": false,
                "createdAt": "2025-10-18T00:00:00.000Z", "lastUsedAt": used_at}])
    };
    assert_eq!(casino.get("/api/admin/keys", OPERATOR_KEY).await.data(), listed(json!(null)));
    casino.clock.advance(Duration::from_secs(90));
    let deposit = json!({"id": "d", "playerId": "p", "currency": "USD", "type": "deposit", "amount": 5});
    casino.post("/api/operator/transfers", &key, &deposit).await.data();
    assert_eq!(casino.changes("action=cashier").await[0]["who"], "key Till");
    casino.restart().await;
    assert_eq!(
        casino.get("/api/admin/keys", OPERATOR_KEY).await.data(),
        listed(json!("2025-10-18T00:01:30.000Z"))
    );
    casino.get("/metrics", &key).await.refused(403, "lacks the metrics scope");
    for file in casino.folder().read_dir().unwrap() {
        // Closing a file of the running database would drop the server's locks, so `grep` reads it.
        let grep =
            std::process::Command::new("grep").arg("-rqF").arg(&key[4..]).arg(file.unwrap().path()).status();
        assert_eq!(grep.unwrap().code(), Some(1));
    }

    let (path, ada) = (format!("/api/admin/keys/{id}"), casino.staff("ada", "admin").await);
    delete(&casino, &path, &ada).await.data();
    casino.get("/api/operator/players/p", &key).await.refused(401, "Unauthorized");
    casino.restart().await;
    casino.get("/api/operator/players/p", &key).await.refused(401, "Unauthorized");
    assert_ne!(new_key(&casino, "Till", &["cashier"]).await.0, id);
    delete(&casino, &path, &ada).await.refused(404, "not found");
    let logged = &casino.changes("action=key.delete").await[0];
    assert_eq!([&logged["who"], &logged["subject"]], ["ada", "key:Till"]);
}

#[tokio::test]
async fn a_bad_request_for_a_key_names_its_cause() {
    let casino = Casino::start().await;
    new_key(&casino, "taken", &["launch"]).await;
    for (body, status, words) in [
        (json!({"name": "TAKEN", "scopes": ["launch"]}), 409, "exists"),
        (json!({"name": " ", "scopes": ["launch"]}), 400, "Invalid name"),
        (json!({"name": "new", "scopes": []}), 400, "at least one"),
        (json!({"name": "new", "scopes": ["launch", "staff"]}), 400, "`staff`"),
        (json!({"name": "new", "scopes": ["launch"], "expires": 1}), 400, "expires"),
    ] {
        casino.post("/api/admin/keys", OPERATOR_KEY, body).await.refused(status, words);
    }
    assert_eq!(casino.number("SELECT count(*) FROM api_keys"), 1);
}

#[tokio::test]
async fn a_key_is_free_of_its_addresss_rate_limit() {
    let casino = Casino::with("[limits]\nrate_limiting = true\nrequests_per_second = 1").await;
    let (_, key) = new_key(&casino, "site", &["metrics"]).await;
    eventually("the address is limited", async || {
        (casino.get("/api/site", "").await.status == 429).then_some(())
    })
    .await;
    for _ in 0..3 {
        assert_eq!(casino.get("/metrics", &key).await.status, 200);
    }
}

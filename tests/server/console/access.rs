//! Every REST route, tried by every kind of caller.

use std::collections::BTreeSet;
use std::path::Path;

use serde_json::Value;

use crate::support::{Casino, OPERATOR_KEY, Reply};

const ANYBODY: &str = "nobody player read-only support finance admin key";
const PLAYER: &str = "player";
const KEY: &str = "key";
const STAFF: &str = "read-only support finance admin key";
const REVIEWERS: &str = "read-only finance admin key";
const FINANCE: &str = "finance admin key";
const SUPPORT: &str = "support admin key";
const ADMIN: &str = "admin key";

/// Who gets past each route's guard. A route in the OpenAPI document that has no row here fails the test.
const ACCESS: &[(&str, &str)] = &[
    ("GET /healthz", ANYBODY),
    ("GET /api/openapi.json", ANYBODY),
    ("GET /api/site", ANYBODY),
    ("POST /api/auth", ANYBODY),
    ("POST /api/auth/guest", ANYBODY),
    ("POST /api/auth/register", ANYBODY),
    ("POST /api/auth/login", ANYBODY),
    ("POST /api/auth/currency", PLAYER),
    ("POST /api/auth/password-reset", ANYBODY),
    ("PUT /api/user/password", PLAYER),
    ("GET /api/user/balances", PLAYER),
    ("GET /api/user/payments", PLAYER),
    ("POST /api/user/activity", PLAYER),
    ("DELETE /api/operator/players/{playerId}/sessions", KEY),
    ("DELETE /api/admin/players/{playerId}/sessions", SUPPORT),
    ("POST /api/admin/players/{playerId}/password-reset", SUPPORT),
    ("POST /api/admin/players/{playerId}/breaks/annul", ADMIN),
    ("GET /api/admin/keys", ADMIN),
    ("POST /api/admin/keys", ADMIN),
    ("POST /api/admin/keys/{id}/confirm", ADMIN),
    ("DELETE /api/admin/keys/{id}", ADMIN),
    ("GET /api/user/profile", PLAYER),
    ("GET /api/user/transactions", PLAYER),
    ("GET /api/game/period/current", ANYBODY),
    ("GET /api/game/period/history", ANYBODY),
    ("POST /api/game/bet", PLAYER),
    ("GET /api/game/bet/current", PLAYER),
    ("GET /api/game/bet/history", PLAYER),
    ("GET /api/game/settings", ANYBODY),
    ("PUT /api/game/settings", ADMIN),
    ("GET /api/monopoly/rooms/{gameId}", ANYBODY),
    ("GET /api/monopoly/split", ANYBODY),
    ("GET /api/monopoly/rooms", ANYBODY),
    ("GET /api/monopoly/seats", PLAYER),
    ("GET /api/monopoly/history", PLAYER),
    ("GET /api/admin/monopoly/pairs", REVIEWERS),
    ("POST /api/operator/launch", KEY),
    ("GET /api/operator/games", KEY),
    ("POST /api/user/balance/refresh", PLAYER),
    ("GET /api/admin/brand", STAFF),
    ("PUT /api/admin/brand", ADMIN),
    ("POST /api/operator/transfers", KEY),
    ("GET /api/operator/players/{playerId}", KEY),
    ("POST /api/operator/bonuses", KEY),
    ("DELETE /api/operator/bonuses/{bonusId}", KEY),
    ("PUT /api/operator/rates", KEY),
    ("GET /api/user/activity", PLAYER),
    ("GET /api/user/limits", PLAYER),
    ("PUT /api/user/limits", PLAYER),
    ("GET /api/operator/players/{playerId}/limits", KEY),
    ("PUT /api/operator/players/{playerId}/limits", KEY),
    ("GET /api/admin/players/{playerId}/limits", STAFF),
    ("PUT /api/admin/players/{playerId}/limits", SUPPORT),
    ("POST /api/admin/setup", ANYBODY),
    ("POST /api/admin/login", ANYBODY),
    ("GET /api/admin/me", STAFF),
    ("PUT /api/admin/me/password", STAFF),
    ("POST /api/admin/me/totp", STAFF),
    ("PUT /api/admin/me/totp", STAFF),
    ("GET /api/admin/staff", ADMIN),
    ("POST /api/admin/staff", ADMIN),
    ("PUT /api/admin/staff/{name}", ADMIN),
    ("POST /api/admin/staff/{name}/reset", ADMIN),
    ("GET /api/admin/changes", REVIEWERS),
    ("GET /api/admin/actors", STAFF),
    ("GET /api/admin/actors/{kind}/{id}", STAFF),
    ("GET /api/admin/totals", STAFF),
    ("GET /api/admin/currencies", STAFF),
    ("PUT /api/admin/currencies/{code}", ADMIN),
    ("PUT /api/admin/rates", ADMIN),
    ("POST /api/admin/bonuses", FINANCE),
    ("POST /api/admin/bonuses/{bonusId}/cancel", FINANCE),
    ("GET /api/admin/totals/history", STAFF),
    ("GET /api/admin/search", STAFF),
    ("GET /api/admin/timeline/{kind}/{id}", STAFF),
    ("GET /api/admin/players/{playerId}", STAFF),
    ("GET /api/admin/players/{playerId}/transactions", STAFF),
    ("PUT /api/admin/players/{playerId}/blocked", SUPPORT),
    ("POST /api/admin/rounds/{id}/void", SUPPORT),
    ("POST /api/admin/periods/{id}/void", SUPPORT),
    ("POST /api/admin/rooms/{id}/void", SUPPORT),
    ("POST /api/admin/transfers", FINANCE),
    ("GET /api/admin/orders/{id}", FINANCE),
    ("POST /api/admin/orders/{id}/cancel", FINANCE),
    ("GET /api/admin/reports/ggr", REVIEWERS),
    ("GET /api/admin/reports/balances", REVIEWERS),
    ("GET /api/admin/controls", STAFF),
    ("POST /api/admin/pause", ADMIN),
    ("POST /api/admin/resume", ADMIN),
    ("GET /metrics", REVIEWERS),
    ("GET /api/admin/payments", STAFF),
    ("POST /api/admin/payments/retry", FINANCE),
    ("POST /api/admin/payments/{id}/retry", FINANCE),
    ("GET /api/admin/payments/held", STAFF),
    ("POST /api/admin/payments/release", FINANCE),
    ("POST /api/admin/payments/{id}/release", FINANCE),
    ("POST /api/admin/payments/drop", FINANCE),
    ("POST /api/admin/payments/{id}/drop", FINANCE),
    ("POST /api/admin/stakes/{id}/refund", FINANCE),
    ("GET /api/admin/color/tables", STAFF),
    ("PUT /api/admin/color/tables/{id}", ADMIN),
    ("GET /api/game/tables", ANYBODY),
    ("GET /api/game/period/{periodId}/bets", ANYBODY),
    ("GET /api/game/bet/{id}", PLAYER),
    ("GET /api/operator/stakes", KEY),
    ("GET /api/operator/transfers", KEY),
    ("GET /api/admin/stakes", REVIEWERS),
    ("GET /api/admin/transfers", REVIEWERS),
    ("GET /api/admin/dashboard", REVIEWERS),
    ("GET /api/admin/players", STAFF),
    ("GET /api/admin/reports/players", REVIEWERS),
    ("GET /api/admin/reports/bonuses", REVIEWERS),
    ("GET /api/operator/bonuses", KEY),
    ("GET /api/admin/bonuses", STAFF),
    ("POST /api/operator/bonuses/bulk", KEY),
    ("POST /api/admin/bonuses/bulk", FINANCE),
    ("POST /api/admin/player-lists", FINANCE),
    ("GET /api/admin/countries", STAFF),
    ("PUT /api/admin/countries", ADMIN),
    ("GET /api/operator/players/{playerId}/export", KEY),
    ("POST /api/operator/players/{playerId}/erase", KEY),
    ("GET /api/admin/players/{playerId}/export", ADMIN),
    ("POST /api/admin/players/{playerId}/erase", ADMIN),
    // Last, since they end the sessions.
    ("POST /api/admin/logout", STAFF),
    ("POST /api/auth/logout", PLAYER),
];

/// Each operation of the served document, as `METHOD /path`.
pub async fn documented(casino: &Casino) -> Vec<(String, Value)> {
    let document = casino.get("/api/openapi.json", "").await.body;
    let mut operations = Vec::new();
    for (path, methods) in document["paths"].as_object().unwrap() {
        for (method, operation) in methods.as_object().unwrap() {
            operations.push((format!("{} {path}", method.to_uppercase()), operation.clone()));
        }
    }
    operations
}

#[tokio::test]
async fn each_route_opens_to_exactly_its_callers() {
    let casino = Casino::start().await;
    let operations = documented(&casino).await;
    let routes: BTreeSet<&str> = operations.iter().map(|(route, _)| route.as_str()).collect();
    let rows: BTreeSet<&str> = ACCESS.iter().map(|&(route, _)| route).collect();
    let unmatched: Vec<_> = routes.symmetric_difference(&rows).collect();
    assert!(unmatched.is_empty(), "in the document or in ACCESS, but not in both: {unmatched:?}");

    let mut callers = vec![
        ("nobody", String::new()),
        ("nobody", "a wrong token".to_owned()),
        ("player", casino.guest().await.token),
        ("key", OPERATOR_KEY.to_owned()),
    ];
    for role in ["read-only", "support", "finance", "admin"] {
        callers.push((role, casino.staff(role, role).await));
    }
    for &(route, allowed) in ACCESS {
        let (method, template) = route.split_once(' ').unwrap();
        let parts = template.split('/').map(|part| if part.starts_with('{') { "1" } else { part });
        let path = parts.collect::<Vec<_>>().join("/");
        for (caller, token) in &callers {
            // Whoever gets past the guard is stopped by this body, so nothing changes.
            let reply = Reply::to(casino.request(method.parse().unwrap(), &path, token).body("[")).await;
            let context = format!("{route} as {caller}: {} {}", reply.status, reply.text);
            if allowed.split(' ').any(|name| name == *caller) {
                assert!(![401, 403, 405].contains(&reply.status) && reply.status < 500, "{context}");
                assert!(!reply.text.contains("at this address"), "{context}");
            } else {
                let unknown = *caller == "nobody" || allowed == PLAYER;
                assert_eq!(reply.status, if unknown { 401 } else { 403 }, "{context}");
            }
        }

        let (_, operation) = operations.iter().find(|(name, _)| name == route).unwrap();
        let stated = operation["security"].as_array().unwrap().iter();
        let schemes = stated.flat_map(|choice| choice.as_object().unwrap().keys());
        // Keys with scopes have a test of their own.
        let stated: Vec<&String> = schemes.filter(|&scheme| scheme != "key").collect();
        let expected: &[&str] = match allowed {
            ANYBODY => &[],
            PLAYER => &["player"],
            KEY => &["operator"],
            _ => &["staff", "operator"],
        };
        assert_eq!(stated, expected, "the security that the document states for {route}");
    }
}

fn sources(folder: &Path) -> String {
    let entries = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    entries
        .map(|path| if path.is_dir() { sources(&path) } else { std::fs::read_to_string(path).unwrap() })
        .collect()
}

#[tokio::test]
async fn no_rest_route_is_missing_from_the_document() {
    let casino = Casino::start().await;
    let operations = documented(&casino).await;
    let code = sources(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src"));
    let quoted_after = |opening: &str| -> Vec<String> {
        code.split(opening).skip(1).map(|rest| rest.split('"').next().unwrap().to_owned()).collect()
    };
    let mut declared = BTreeSet::new();
    for method in ["get", "post", "put", "patch", "delete"] {
        let paths = quoted_after(&format!("#[{method}(\""));
        declared.extend(paths.iter().map(|path| format!("{} {path}", method.to_uppercase())));
    }
    assert!(declared.remove("POST /api/admin/{kind}s/{id}/void"));
    declared.extend(["round", "period", "room"].map(|kind| format!("POST /api/admin/{kind}s/{{id}}/void")));
    declared.retain(|route| !route.starts_with("GET /ws/"));
    assert_eq!(declared, operations.iter().map(|(route, _)| route.clone()).collect());
    for path in ["resource(\"", "route(\"", "scope(\""].into_iter().flat_map(quoted_after) {
        let is_socket_or_page =
            ["/", "/{path:.*}"].contains(&path.as_str()) || path.starts_with("/socket.io");
        assert!(is_socket_or_page, "{path} is served without an entry in the document");
    }
}

#[tokio::test]
async fn the_document_is_whole() {
    let casino = Casino::start().await;
    let reply = casino.get("/api/openapi.json", "").await;
    for reference in reply.text.split("\"$ref\":\"#").skip(1).map(|rest| rest.split('"').next().unwrap()) {
        assert!(reply.body.pointer(reference).is_some(), "{reference} is not defined");
    }
    for (route, operation) in documented(&casino).await {
        assert!(operation["summary"].is_string(), "{route} has no doc comment");
        assert!(operation["responses"]["200"]["content"].is_object(), "{route} has no reply");
        let parameters = operation["parameters"].as_array().cloned().unwrap_or_default();
        let in_path = parameters.iter().filter(|parameter| parameter["in"] == "path");
        let in_path: Vec<_> =
            in_path.map(|parameter| format!("{{{}}}", parameter["name"].as_str().unwrap())).collect();
        assert_eq!(
            in_path,
            route.split('/').filter(|part| part.starts_with('{')).collect::<Vec<_>>(),
            "{route}"
        );
    }
}

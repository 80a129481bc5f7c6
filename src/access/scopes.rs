//! What each scope opens. A route that is not listed here is closed to every key with scopes.

use croupier_actors::staff::Scope::{self, *};

const ROUTES: &[(Scope, &str, &str)] = &[
    (Launch, "POST", "/api/operator/launch"),
    (Launch, "GET", "/api/operator/games"),
    (Launch, "DELETE", "/api/operator/players/{playerId}/sessions"),
    (Cashier, "POST", "/api/operator/transfers"),
    (Cashier, "GET", "/api/operator/players/{playerId}"),
    (Cashier, "GET", "/api/operator/transfers"),
    (Bonuses, "GET", "/api/operator/bonuses"),
    (Bonuses, "POST", "/api/operator/bonuses"),
    (Bonuses, "POST", "/api/operator/bonuses/bulk"),
    (Bonuses, "DELETE", "/api/operator/bonuses/{bonusId}"),
    (Protection, "GET", "/api/operator/players/{playerId}/limits"),
    (Protection, "PUT", "/api/operator/players/{playerId}/limits"),
    (Protection, "DELETE", "/api/operator/players/{playerId}/sessions"),
    (Reports, "GET", "/api/admin/reports/ggr"),
    (Reports, "GET", "/api/admin/reports/balances"),
    (Reports, "GET", "/api/admin/reports/players"),
    (Reports, "GET", "/api/admin/reports/bonuses"),
    (Reports, "GET", "/api/admin/dashboard"),
    (Reports, "GET", "/api/admin/players"),
    (Reports, "GET", "/api/operator/stakes"),
    (Reports, "GET", "/api/operator/transfers"),
    (Privacy, "GET", "/api/operator/players/{playerId}/export"),
    (Privacy, "POST", "/api/operator/players/{playerId}/erase"),
    (Metrics, "GET", "/metrics"),
];

/// The scopes of which any one opens the route.
pub fn opening(method: &str, pattern: &str) -> impl Iterator<Item = Scope> {
    let rows = ROUTES.iter().filter(move |route| route.1.eq_ignore_ascii_case(method) && route.2 == pattern);
    rows.map(|route| route.0)
}

//! What lets somebody in, and how it is taken away: players' sessions and passwords, and the operator's keys.

mod guests;
mod keys;
mod passwords;
mod restores;
mod sessions;

use std::time::Duration;

use reqwest::Method;
use serde_json::{Value, json};

use crate::monopoly::client::text;
use crate::support::{Api, Casino, OPERATOR_ID, OPERATOR_KEY, Player, Reply};

const PASSWORD: &str = "the first password";
const DAY: Duration = Duration::from_secs(24 * 3600);

fn player_of(session: &Value) -> Player {
    let user = &session["user"];
    Player {
        token: text(&session["token"]),
        player_id: text(&user["playerId"]),
        currency: text(&user["currency"]),
    }
}

/// `route` is `register` or `login`.
async fn as_ann(api: &Api, route: &str, password: &str) -> Reply {
    api.post(&format!("/api/auth/{route}"), "", json!({"username": "ann", "password": password})).await
}

async fn ann(api: &Api, route: &str) -> Player {
    player_of(&as_ann(api, route, PASSWORD).await.data())
}

async fn in_currency(api: &Api, player: &Player, currency: &str) -> Player {
    player_of(&api.post("/api/auth/currency", &player.token, json!({"currency": currency})).await.data())
}

async fn profile(api: &Api, player: &Player) -> Reply {
    api.get("/api/user/profile", &player.token).await
}

async fn delete(api: &Api, path: &str, token: &str) -> Reply {
    Reply::to(api.request(Method::DELETE, path, token)).await
}

/// The body with which a new launch link is traded.
async fn launch_link(api: &Api, player_id: &str) -> Value {
    let body = json!({"playerId": player_id, "currency": "USD", "game": "mines"});
    let launch = api.post("/api/operator/launch", OPERATOR_KEY, body).await.data();
    json!({"operator": OPERATOR_ID, "auth_token": launch["authToken"], "currency": "USD"})
}

/// The token of a new reset link.
async fn reset_link(api: &Api, player: &Player, staff: &str) -> String {
    let path = format!("/api/admin/players/{}/password-reset", player.player_id);
    let url = text(&api.post(&path, staff, json!({"reason": "Forgot it"})).await.data()["url"]);
    url.strip_prefix(&format!("http://{}/#reset=", api.address)).unwrap().to_owned()
}

async fn use_reset_link(api: &Api, token: &str, password: &str) -> Reply {
    api.post("/api/auth/password-reset", "", json!({"token": token, "newPassword": password})).await
}

/// A new key's id, and the key.
async fn new_key(api: &Api, name: &str, scopes: &[&str]) -> (Value, String) {
    let made =
        api.post("/api/admin/keys", OPERATOR_KEY, json!({"name": name, "scopes": scopes})).await.data();
    (made["id"].clone(), text(&made["key"]))
}

use super::*;
use crate::support::mines::MinesClient;

const NEW: &str = "the second password";

async fn change(api: &Api, player: &Player, current: &str, new: &str) -> Reply {
    api.put("/api/user/password", &player.token, json!({"currentPassword": current, "newPassword": new}))
        .await
}

#[tokio::test]
async fn a_new_password_ends_every_earlier_token() {
    let casino = Casino::start().await;
    let other_device = ann(&casino, "register").await;
    let player = in_currency(&casino, &ann(&casino, "login").await, "EUR").await;
    let mut thief = MinesClient::connect(&casino, &player.token).await;
    let link = reset_link(&casino, &player, OPERATOR_KEY).await;
    for (current, new, field) in [("a guess", NEW, "currentPassword"), (PASSWORD, "short", "newPassword")] {
        let refusal = change(&casino, &player, current, new).await;
        assert_eq!((refusal.status, &refusal.body["field"]), (400, &json!(field)));
    }
    change(&casino, &casino.guest().await, "", NEW).await.refused(400, "registered");
    profile(&casino, &other_device).await.data();

    let renewed = player_of(&change(&casino, &player, PASSWORD, NEW).await.data());
    assert_eq!(profile(&casino, &renewed).await.data()["currency"], "EUR");
    thief.socket.closed().await;
    for ended in [&player, &other_device] {
        profile(&casino, ended).await.refused(401, "has ended");
    }
    use_reset_link(&casino, &link, PASSWORD).await.refused(400, "has been used");
    as_ann(&casino, "login", PASSWORD).await.refused(401, "Wrong");
    as_ann(&casino, "login", NEW).await.data();
}

#[tokio::test]
async fn the_old_password_opens_no_session_that_outlasts_the_change() {
    let casino = Casino::start().await;
    let player = ann(&casino, "register").await;
    let logins = async || {
        let mut opened = Vec::new();
        while let reply @ Reply { status: 200, .. } = as_ann(&casino, "login", PASSWORD).await {
            opened.push(player_of(&reply.data()));
        }
        opened
    };
    let changing = async { change(&casino, &player, PASSWORD, NEW).await.data() };
    let (_, some, others) = tokio::join!(changing, logins(), logins());
    for opened in some.iter().chain(&others) {
        profile(&casino, opened).await.refused(401, "has ended");
    }
}

#[tokio::test]
async fn a_reset_link_works_once_and_for_a_day() {
    let casino = Casino::start().await;
    let (player, sue) = (ann(&casino, "register").await, casino.staff("sue", "support").await);
    let (replaced, link) =
        (reset_link(&casino, &player, &sue).await, reset_link(&casino, &player, &sue).await);
    use_reset_link(&casino, &replaced, NEW).await.refused(400, "ask for a new one");
    use_reset_link(&casino, &link, "short").await.refused(400, "Invalid password");
    assert_eq!(
        casino.number(&format!("SELECT count(*) FROM password_resets WHERE token_hash = '{link}'")),
        0
    );
    profile(&casino, &player).await.data();

    let (one, other) = tokio::join!(use_reset_link(&casino, &link, NEW), use_reset_link(&casino, &link, NEW));
    assert_eq!([one.status.min(other.status), one.status.max(other.status)], [200, 400]);
    profile(&casino, &player).await.refused(401, "has ended");
    assert_eq!(as_ann(&casino, "login", NEW).await.data()["user"]["balance"], "10000.00");
    let logged = casino.changes("action=player.password").await;
    assert_eq!(
        [&logged[0]["who"], &logged[1]["who"], &logged[1]["reason"]],
        ["the player", "sue", "Forgot it"]
    );
    assert!(!json!(logged).to_string().contains(&link));

    let path = |player: &Player| format!("/api/admin/players/{}/password-reset", player.player_id);
    casino.post(&path(&player), &sue, "{}").await.refused(400, "reason");
    for without in [casino.guest().await, casino.launch("p", "USD").await] {
        casino.post(&path(&without), &sue, json!({"reason": "Asked"})).await.refused(400, "registered");
    }
    let late = reset_link(&casino, &player, &sue).await;
    casino.clock.advance(DAY);
    use_reset_link(&casino, &late, PASSWORD).await.refused(400, "expired");
}

//! What the host stores about a player. No password, token or hash of one is exported.

use crate::kit::{Keys, Records};

/// It has one row, and is exported as that object.
pub(super) const PROFILE: Records = Records {
    name: "player",
    keys: Keys::Player,
    export: "SELECT json_object(
                 'playerId', external_id, 'id', id, 'userId', uuid, 'nickname', nickname, 'avatar', avatar,
                 'username', username, 'blocked', json(iif(blocked, 'true', 'false')), 'launchCountry', launch_country,
                 'seenCountry', seen_country, 'createdAt', iso_time(created_at), 'erasedAt', iso_time(erased_at))
             FROM players WHERE id = ?1 ->> 0",
    erase: &[
        "UPDATE players SET avatar = NULL, username = NULL, password_hash = NULL, launch_country = NULL,
                            seen_country = NULL
         WHERE id = ?1 ->> 0",
        "DELETE FROM password_resets WHERE player_id = ?1 ->> 0",
        "UPDATE launches SET return_url = NULL, deposit_url = NULL, invite_url = NULL WHERE player_id = ?1 ->> 0",
    ],
};

const fn kept(name: &'static str, keys: Keys, export: &'static str) -> Records {
    Records { name, keys, export, erase: &[] }
}

pub(super) const OTHERS: &[Records] = &[
    kept(
        "accounts",
        Keys::Player,
        "SELECT json_object(
             'currency', currency, 'balance', decimal_text(coalesce(reported_balance, balance), decimals),
             'netResult', decimal_text(net_result, decimals), 'lastPlayedAt', iso_time(played_at))
         FROM accounts JOIN currencies ON code = currency WHERE player_id = ?1 ->> 0",
    ),
    kept(
        "sessions",
        Keys::Player,
        "SELECT json_object('expiresAt', iso_time(expires_at)) FROM player_sessions WHERE player_id = ?1 ->> 0",
    ),
    kept(
        "launches",
        Keys::Player,
        "SELECT json_object('currency', currency, 'returnUrl', return_url, 'depositUrl', deposit_url,
                            'inviteUrl', invite_url, 'expiresAt', iso_time(expires_at))
         FROM launches WHERE player_id = ?1 ->> 0",
    ),
    kept(
        "sittings",
        Keys::Player,
        "SELECT json_object('startedAt', iso_time(started_at), 'seenAt', iso_time(seen_at), 'playedMs', played_ms)
         FROM sittings WHERE player_id = ?1 ->> 0",
    ),
    kept(
        "lossLimits",
        Keys::Player,
        "SELECT json_object(
             'currency', currency, 'period', period, 'setBy', party, 'amount', decimal_text(amount, decimals),
             'loosensAt', iso_time(loosens_at), 'loosensTo', decimal_text(loosens_to, decimals))
         FROM loss_limits JOIN currencies ON code = currency WHERE player_id = ?1 ->> 0",
    ),
    kept(
        "breaks",
        Keys::Player,
        "SELECT json_object('kind', kind, 'setBy', party, 'until', iso_time(until)) FROM breaks WHERE player_id = ?1 ->> 0",
    ),
    kept(
        "freeBets",
        Keys::Player,
        "SELECT json_object(
             'bonusId', bonus_id, 'campaign', campaign, 'currency', currency, 'count', count, 'unplayed', available,
             'betAmount', decimal_text(bet_amount, decimals), 'winSum', decimal_text(win_sum, decimals),
             'maxWinAmount', decimal_text(bonuses.max_win, decimals), 'cancelled', json(iif(cancelled, 'true', 'false')),
             'createdAt', iso_time(created_at), 'expiresAt', iso_time(expires_at))
         FROM bonuses JOIN currencies ON code = currency WHERE player_id = ?1 ->> 0 ORDER BY created_at DESC",
    ),
    // The name and address of a member of staff are not the player's data.
    kept(
        "changes",
        Keys::Player,
        "SELECT json_object('at', iso_time(at), 'by', iif(who = 'the player', who, 'the casino'), 'action', action,
                            'reason', reason, 'from', json(old_value), 'to', json(new_value))
         FROM changes WHERE subject = (SELECT 'player:' || external_id FROM players WHERE id = ?1 ->> 0)
         ORDER BY id DESC",
    ),
    kept(
        "transactions",
        Keys::Transfers,
        "SELECT json_object(
             'id', t.id, 'kind', t.kind, 'stakeId', t.stake_id, 'orderId', o.key, 'currency', a.currency,
             'change', decimal_text(iif(t.stake_id IS NULL, t.player, t.player + t.cashier), decimals),
             'balanceAfter', decimal_text(iif(c.id IS NULL, t.balance_after, c.balance), decimals),
             'walletTransactionId', c.transaction_id, 'createdAt', iso_time(t.created_at))
         FROM json_each(?1) CROSS JOIN transfers t ON t.id = value
         JOIN accounts a ON a.id = t.account_id JOIN currencies ON code = a.currency
         LEFT JOIN cashier_orders o ON o.transfer_id = t.id LEFT JOIN wallet_calls c ON c.id = t.id",
    ),
    kept(
        "stakes",
        Keys::Stakes,
        "SELECT json_object(
             'id', s.id, 'game', game, 'currency', currency, 'amount', decimal_text(amount, decimals),
             'payout', decimal_text(payout, decimals), 'status', status, 'bonusId', bonus_id,
             'placedAt', iso_time(opened_at), 'endedAt', iso_time(closed_at))
         FROM json_each(?1) CROSS JOIN stakes s ON s.id = value JOIN currencies ON code = currency",
    ),
];

-- A player's token is good while its session has a row here. No id is used twice, or an ended token would work again.
CREATE TABLE player_sessions (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    player_id INTEGER NOT NULL REFERENCES players,
    expires_at INTEGER NOT NULL,
    wallet_token TEXT -- the operator's token from this session's `init`
) STRICT;
CREATE INDEX player_sessions_by_player ON player_sessions (player_id);
DROP TABLE wallet_sessions;

-- An ended launch stays for a while, since the operator's wallet may still vouch for its token.
ALTER TABLE launches ADD COLUMN ended INTEGER NOT NULL DEFAULT 0;
CREATE INDEX launches_by_player ON launches (player_id);

CREATE TABLE password_resets (
    player_id INTEGER PRIMARY KEY REFERENCES players,
    token_hash TEXT NOT NULL UNIQUE,
    expires_at INTEGER NOT NULL
) STRICT;

-- A restore renews the epoch, and any of these may have been ended or used since the backup.
CREATE TRIGGER a_new_epoch_ends_sessions AFTER UPDATE OF epoch ON installation
BEGIN
    DELETE FROM player_sessions;
    DELETE FROM password_resets;
    UPDATE launches SET ended = 1;
END;

-- Each player's latest sitting at the games, which the reality check is about.
CREATE TABLE sittings (
    player_id INTEGER PRIMARY KEY REFERENCES players,
    started_at INTEGER NOT NULL,
    seen_at INTEGER NOT NULL,
    played_ms INTEGER NOT NULL,
    checked_ms INTEGER NOT NULL -- `played_ms` when the last reality check was answered
) STRICT;

-- An account's net result when that sitting began. One with no row began at zero.
CREATE TABLE sitting_openings (
    account_id INTEGER PRIMARY KEY REFERENCES accounts,
    net_result INTEGER NOT NULL
) STRICT;

-- The session that paid for a seat. Once it is gone, the seat's token alone no longer resumes the seat.
ALTER TABLE monopoly_seats ADD COLUMN session_id INTEGER;

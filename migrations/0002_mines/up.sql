-- What a player's next round will be dealt from.
CREATE TABLE mines_players (
    player_id INTEGER PRIMARY KEY REFERENCES players,
    version INTEGER NOT NULL,
    nonce INTEGER NOT NULL,
    server_seed TEXT NOT NULL,
    user_seed TEXT NOT NULL,
    last_rounds TEXT NOT NULL -- JSON: the id of the latest round in each currency
) STRICT;

-- The mines are not stored: the seeds give them.
CREATE TABLE mines_rounds (
    stake_id INTEGER PRIMARY KEY REFERENCES stakes,
    previous_id INTEGER, -- the player's round before this one, in this currency
    mines_count INTEGER NOT NULL CHECK (mines_count BETWEEN 1 AND 24),
    max_win INTEGER NOT NULL,
    server_seed TEXT NOT NULL,
    client_seed TEXT NOT NULL,
    nonce INTEGER NOT NULL,
    opened BLOB NOT NULL, -- a byte for each cell, in order; its length is the round's version
    status TEXT NOT NULL, -- in-game; then win, lose or refunded
    moved_at INTEGER NOT NULL,
    move_times TEXT NOT NULL -- for each move, its milliseconds since the one before, and a space
) STRICT;

-- Grants of free bets. A grant's status follows from these columns and the time.
CREATE TABLE bonuses (
    bonus_id TEXT PRIMARY KEY,
    player_id INTEGER NOT NULL REFERENCES players,
    currency TEXT NOT NULL REFERENCES currencies,
    count INTEGER NOT NULL CHECK (count > 0),
    bet_amount INTEGER NOT NULL CHECK (bet_amount > 0),
    expires_at INTEGER NOT NULL,
    available INTEGER NOT NULL CHECK (available BETWEEN 0 AND count),
    open_rounds INTEGER NOT NULL CHECK (open_rounds >= 0),
    win_sum INTEGER NOT NULL,
    activated INTEGER NOT NULL,
    cancelled INTEGER NOT NULL,
    created_at INTEGER NOT NULL
) STRICT, WITHOUT ROWID;
CREATE INDEX bonuses_by_player ON bonuses (player_id);

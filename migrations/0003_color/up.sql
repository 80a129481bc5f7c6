-- Colour prediction. The server writes the row of game_settings at its first start.

-- Operators may edit this table by hand, so its values are checked as each period opens.
CREATE TABLE game_settings (
    id INTEGER PRIMARY KEY CHECK (id = 1),
    period_duration INTEGER NOT NULL, -- seconds, like the next
    betting_duration INTEGER NOT NULL,
    win_multiplier ANY,
    draw_mode TEXT NOT NULL,
    min_bet_minor_units INTEGER NOT NULL,
    max_bet_minor_units INTEGER NOT NULL,
    limits_currency TEXT NOT NULL,
    limits_decimals INTEGER NOT NULL
) STRICT;

-- The last game_settings that passed the check.
CREATE TABLE color_good_settings (
    id INTEGER PRIMARY KEY CHECK (id = 1),
    period_duration INTEGER NOT NULL,
    betting_duration INTEGER NOT NULL,
    win_multiplier TEXT NOT NULL,
    draw_mode TEXT NOT NULL,
    min_bet_minor_units INTEGER NOT NULL,
    max_bet_minor_units INTEGER NOT NULL,
    limits_currency TEXT NOT NULL,
    limits_decimals INTEGER NOT NULL
) STRICT;

CREATE TABLE color_periods (
    id INTEGER PRIMARY KEY,
    period_id TEXT NOT NULL UNIQUE,
    status TEXT NOT NULL, -- active, betting_closed, paying, completed
    day INTEGER NOT NULL, -- the date in period_id, as days since 1970
    starts_at INTEGER NOT NULL,
    period_seconds INTEGER NOT NULL CHECK (period_seconds BETWEEN 2 AND 86400),
    betting_seconds INTEGER NOT NULL CHECK (betting_seconds BETWEEN 1 AND period_seconds - 1),
    utc_offset_seconds INTEGER NOT NULL,
    currency TEXT NOT NULL,
    decimals INTEGER NOT NULL CHECK (decimals BETWEEN 0 AND 8),
    multiplier_millionths INTEGER NOT NULL,
    draw_mode TEXT NOT NULL,
    min_bet INTEGER, -- both limits are empty while the game waits for limits in a new currency
    max_bet INTEGER,
    server_seed TEXT NOT NULL,
    hashed_server_seed TEXT NOT NULL,
    -- The result, from 'paying' on. Without a winning colour the period is void, and its bets are refunded.
    winning_color TEXT,
    total_green INTEGER NOT NULL DEFAULT 0,
    total_purple INTEGER NOT NULL DEFAULT 0,
    total_red INTEGER NOT NULL DEFAULT 0,
    paid_through INTEGER NOT NULL DEFAULT 0, -- the last bet that the settlement has reached
    completed_at INTEGER
) STRICT;
CREATE INDEX color_periods_being_paid ON color_periods (id) WHERE status = 'paying';

-- A bet is written once. How it ended is in its stake.
CREATE TABLE color_bets (
    stake_id INTEGER PRIMARY KEY REFERENCES stakes,
    period INTEGER NOT NULL REFERENCES color_periods,
    player_id INTEGER NOT NULL,
    color TEXT NOT NULL,
    amount INTEGER NOT NULL,
    placed_at INTEGER NOT NULL,
    previous_id INTEGER -- the player's bet before this one, which pages their history without an index
) STRICT;
-- Periods follow each other, so this index only grows at its end.
CREATE INDEX color_bets_by_period ON color_bets (period);

CREATE TABLE color_players (
    player_id INTEGER PRIMARY KEY,
    last_bet_id INTEGER NOT NULL,
    last_period INTEGER NOT NULL,
    bets_in_last_period INTEGER NOT NULL
) STRICT;

-- Only a bet that carries an Idempotency-Key pays for this random-order write.
CREATE TABLE color_bet_keys (
    player_id INTEGER NOT NULL,
    key TEXT NOT NULL,
    stake_id INTEGER NOT NULL,
    PRIMARY KEY (player_id, key)
) STRICT, WITHOUT ROWID;

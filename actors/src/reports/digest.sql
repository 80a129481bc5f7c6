CREATE TABLE progress (
    made_for TEXT NOT NULL, -- the schema, the ledger's epoch and the time zone
    through INTEGER NOT NULL, -- the last transfer that is summed, and its time
    through_at INTEGER
) STRICT;

-- A clock can be set back, so other days' transfers may lie between these two.
CREATE TABLE days (day INTEGER PRIMARY KEY, first_transfer INTEGER NOT NULL, last_transfer INTEGER NOT NULL) STRICT;

CREATE TABLE player_days (
    day INTEGER NOT NULL,
    currency TEXT NOT NULL,
    game TEXT NOT NULL,
    player_id INTEGER NOT NULL,
    stakes INTEGER NOT NULL,
    wins INTEGER NOT NULL,
    rounds INTEGER NOT NULL,
    PRIMARY KEY (day, currency, game, player_id)
) STRICT, WITHOUT ROWID;

-- Statistics and not money: see `Spread`.
CREATE TABLE spreads (
    day INTEGER NOT NULL,
    currency TEXT NOT NULL,
    game TEXT NOT NULL,
    excess REAL NOT NULL,
    excess_squared REAL NOT NULL,
    excess_by_payout REAL NOT NULL,
    expected_squared REAL NOT NULL,
    PRIMARY KEY (day, currency, game)
) STRICT, WITHOUT ROWID;

CREATE TABLE largest_wins (
    day INTEGER NOT NULL,
    currency TEXT NOT NULL,
    payout INTEGER NOT NULL,
    transfer_id INTEGER NOT NULL,
    PRIMARY KEY (day, currency, payout, transfer_id)
) STRICT, WITHOUT ROWID;

-- Amounts are whole minor units. Times are milliseconds since 1970, UTC.

CREATE TABLE installation (
    id INTEGER PRIMARY KEY CHECK (id = 1),
    -- Random, and part of the token key: a token is good only for the database whose ids it names.
    epoch TEXT NOT NULL,
    probes INTEGER NOT NULL DEFAULT 0 -- what a health check writes
) STRICT;
INSERT INTO installation (id, epoch) VALUES (1, lower(hex(randomblob(8))));

CREATE TABLE currencies (
    code TEXT PRIMARY KEY,
    decimals INTEGER NOT NULL CHECK (decimals BETWEEN 0 AND 8),
    enabled INTEGER NOT NULL,
    min_bet INTEGER NOT NULL CHECK (min_bet > 0),
    max_bet INTEGER NOT NULL CHECK (max_bet >= min_bet),
    max_win INTEGER NOT NULL CHECK (max_win >= max_bet),
    default_bet INTEGER NOT NULL CHECK (default_bet BETWEEN min_bet AND max_bet),
    presets TEXT NOT NULL -- a JSON array of amounts
) STRICT, WITHOUT ROWID;
INSERT INTO currencies VALUES
    ('DEMO', 2, 1, 1, 20000, 2000000, 48, '[50,100,200,700]'),
    ('USD', 2, 1, 1, 20000, 2000000, 48, '[50,100,200,700]'),
    ('EUR', 2, 1, 1, 18000, 1800000, 50, '[50,100,200,700]'),
    ('INR', 2, 1, 100, 1750000, 175000000, 4000, '[5000,10000,20000,60000]'),
    ('BTC', 8, 1, 20, 300000, 30000000, 750, '[750,1500,3000,10000]'),
    ('ETH', 8, 1, 500, 10000000, 1000000000, 25000, '[25000,50000,100000,350000]');

-- Units per US dollar, as decimal text. For display only.
CREATE TABLE rates (code TEXT PRIMARY KEY, rate TEXT NOT NULL) STRICT, WITHOUT ROWID;
INSERT INTO rates VALUES
    ('USD', '1'), ('DEMO', '1'), ('EUR', '0.8755'), ('INR', '87.503'),
    ('BTC', '0.000015591603'), ('ETH', '0.000529073794');

CREATE TABLE players (
    id INTEGER PRIMARY KEY,
    external_id TEXT NOT NULL UNIQUE, -- the API's playerId
    uuid TEXT NOT NULL,
    nickname TEXT NOT NULL,
    avatar TEXT,
    username TEXT COLLATE NOCASE,
    password_hash TEXT,
    blocked INTEGER NOT NULL DEFAULT 0,
    created_at INTEGER NOT NULL
) STRICT;
CREATE UNIQUE INDEX players_by_username ON players (username) WHERE username IS NOT NULL;

CREATE TABLE launches (
    token_hash TEXT PRIMARY KEY,
    player_id INTEGER NOT NULL REFERENCES players,
    currency TEXT NOT NULL REFERENCES currencies,
    return_url TEXT,
    expires_at INTEGER NOT NULL
) STRICT, WITHOUT ROWID;
CREATE INDEX launches_by_expiry ON launches (expires_at);

-- A game named here takes no new stakes; 'all' names every game.
CREATE TABLE pauses (game TEXT PRIMARY KEY) STRICT, WITHOUT ROWID;

CREATE TABLE accounts (
    id INTEGER PRIMARY KEY,
    kind TEXT NOT NULL,
    player_id INTEGER REFERENCES players,
    currency TEXT NOT NULL REFERENCES currencies,
    balance INTEGER NOT NULL DEFAULT 0,
    version INTEGER NOT NULL DEFAULT 0,
    last_transfer_id INTEGER,
    CONSTRAINT never_overdrawn CHECK (balance >= 0 OR kind = 'house' OR kind = 'bonus' OR kind = 'cashier'),
    CHECK ((kind = 'player') = (player_id IS NOT NULL))
) STRICT;
CREATE UNIQUE INDEX accounts_by_player ON accounts (player_id, currency) WHERE player_id IS NOT NULL;
CREATE UNIQUE INDEX accounts_of_the_casino ON accounts (currency, kind) WHERE player_id IS NULL;

CREATE TABLE stakes (
    id INTEGER PRIMARY KEY,
    player_id INTEGER NOT NULL,
    account_id INTEGER NOT NULL REFERENCES accounts,
    holder TEXT NOT NULL, -- whose wallet holds the money
    game TEXT NOT NULL,
    currency TEXT NOT NULL,
    amount INTEGER NOT NULL CHECK (amount > 0),
    bonus_id TEXT, -- set on a free bet
    return_basis_points INTEGER NOT NULL, -- the game's theoretical return
    status TEXT NOT NULL, -- reserved, open; then settled, refunded or void
    payout INTEGER CHECK (payout >= 0),
    opened_at INTEGER NOT NULL,
    closed_at INTEGER
) STRICT;
CREATE INDEX stakes_in_play ON stakes (id) WHERE closed_at IS NULL;
CREATE TRIGGER stakes_close_once BEFORE UPDATE ON stakes WHEN old.closed_at IS NOT NULL
BEGIN SELECT RAISE(ABORT, 'a closed stake is final'); END;

-- The ledger. A row is one transfer, and its five amounts are its entries: to the player's account and to
-- the casino's four accounts in that currency. So the schema can hold every transfer to a sum of zero.
CREATE TABLE transfers (
    id INTEGER PRIMARY KEY,
    kind TEXT NOT NULL,
    account_id INTEGER NOT NULL REFERENCES accounts,
    stake_id INTEGER REFERENCES stakes,
    player INTEGER NOT NULL,
    escrow INTEGER NOT NULL,
    house INTEGER NOT NULL,
    bonus INTEGER NOT NULL,
    cashier INTEGER NOT NULL,
    -- A player's rows are chained newest to oldest, which pages their history without an index.
    -- A stake that closes with nothing to pay stays out of the chain, and leaves both columns empty.
    balance_after INTEGER,
    previous_id INTEGER,
    created_at INTEGER NOT NULL,
    CONSTRAINT sums_to_zero CHECK (player + escrow + house + bonus + cashier = 0)
) STRICT;
-- The idempotency key of game money: each stake goes into escrow once and comes out once.
CREATE UNIQUE INDEX transfers_by_stake ON transfers (stake_id, escrow < 0) WHERE stake_id IS NOT NULL;
CREATE TRIGGER transfers_are_not_edited BEFORE UPDATE ON transfers
BEGIN SELECT RAISE(ABORT, 'the ledger is append-only'); END;
CREATE TRIGGER transfers_are_not_deleted BEFORE DELETE ON transfers
BEGIN SELECT RAISE(ABORT, 'the ledger is append-only'); END;

-- The idempotency key of every other transfer.
CREATE TABLE cashier_orders (
    transfer_id INTEGER PRIMARY KEY REFERENCES transfers,
    source TEXT NOT NULL,
    key TEXT NOT NULL,
    UNIQUE (source, key)
) STRICT;

-- Closed stakes, summed by the quarter of an hour, so that a report's day can begin at any UTC offset.
CREATE TABLE revenue (
    quarter_hour INTEGER NOT NULL,
    game TEXT NOT NULL,
    currency TEXT NOT NULL,
    return_basis_points INTEGER NOT NULL,
    stakes INTEGER NOT NULL,
    wins INTEGER NOT NULL,
    refunds INTEGER NOT NULL,
    bonus_wins INTEGER NOT NULL,
    rounds INTEGER NOT NULL,
    PRIMARY KEY (quarter_hour, game, currency, return_basis_points)
) STRICT, WITHOUT ROWID;

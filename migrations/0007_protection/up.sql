-- Returns less stakes over the account's whole life. An open stake counts as lost, and a free bet's as nothing.
ALTER TABLE accounts ADD COLUMN net_result INTEGER NOT NULL DEFAULT 0;
UPDATE accounts SET net_result = played.net
FROM (SELECT account_id, sum(player + cashier) AS net FROM transfers WHERE stake_id IS NOT NULL GROUP BY account_id) played
WHERE played.account_id = accounts.id;

-- Set while the player may have a limit or a break. The stakes of other players touch none of the tables below.
ALTER TABLE players ADD COLUMN protected INTEGER NOT NULL DEFAULT 0;

CREATE TABLE loss_limits (
    player_id INTEGER NOT NULL REFERENCES players,
    currency TEXT NOT NULL REFERENCES currencies,
    period TEXT NOT NULL CHECK (period IN ('daily', 'weekly', 'monthly')),
    party TEXT NOT NULL CHECK (party IN ('player', 'staff', 'operator')),
    amount INTEGER NOT NULL CHECK (amount > 0),
    loosens_at INTEGER,
    loosens_to INTEGER CHECK (loosens_to > amount), -- empty when the limit is then removed
    PRIMARY KEY (player_id, currency, period, party)
) STRICT, WITHOUT ROWID;

CREATE TABLE breaks (
    player_id INTEGER NOT NULL REFERENCES players,
    kind TEXT NOT NULL CHECK (kind IN ('time-out', 'exclusion')),
    party TEXT NOT NULL CHECK (party IN ('player', 'staff', 'operator')),
    until INTEGER NOT NULL,
    PRIMARY KEY (player_id, kind, party)
) STRICT, WITHOUT ROWID;

-- The accounts whose marks are complete and kept up to date.
CREATE TABLE loss_accounts (account_id INTEGER PRIMARY KEY REFERENCES accounts) STRICT;

-- What an account had lost in all the rounds that ended up to each moment. A window is the difference of two.
CREATE TABLE loss_marks (
    account_id INTEGER NOT NULL,
    at INTEGER NOT NULL,
    total INTEGER NOT NULL,
    PRIMARY KEY (account_id, at)
) STRICT, WITHOUT ROWID;

-- No mark in the ten minutes from `start` is above `total`, so a search can pass over them.
CREATE TABLE loss_peaks (
    account_id INTEGER NOT NULL,
    start INTEGER NOT NULL,
    total INTEGER NOT NULL,
    PRIMARY KEY (account_id, start)
) STRICT, WITHOUT ROWID;

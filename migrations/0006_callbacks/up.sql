-- The operator's own wallet. Its money enters escrow from the cashier account and leaves the same way, so
-- a player's ledger balance in a real currency stays zero.

-- Whose wallet holds the real currencies.
ALTER TABLE installation ADD COLUMN holder TEXT NOT NULL DEFAULT 'own' CHECK (holder IN ('own', 'operator'));

-- What the operator's wallet last said that the player has. Where it is set, it is the balance shown.
ALTER TABLE accounts ADD COLUMN reported_balance INTEGER;

-- The operator's token from a player's latest `init`.
CREATE TABLE wallet_sessions (
    account_id INTEGER PRIMARY KEY REFERENCES accounts,
    token TEXT NOT NULL
) STRICT;

-- The outbox, and the record of what it sent. A call is written in the same commit as the transfer that it
-- makes known, and shares its id.
CREATE TABLE wallet_calls (
    id INTEGER PRIMARY KEY REFERENCES transfers,
    stake_id INTEGER NOT NULL REFERENCES stakes,
    account_id INTEGER NOT NULL REFERENCES accounts,
    action TEXT NOT NULL CHECK (action IN ('bet', 'withdraw', 'rollback')),
    transaction_id TEXT NOT NULL,
    token TEXT, -- a bet hands it on to its closing call, whose end erases it
    state TEXT NOT NULL CHECK (state IN ('pending', 'ok', 'refused', 'unknown', 'not_found')),
    balance INTEGER, -- in the reply that ended the call
    attempts INTEGER NOT NULL DEFAULT 0,
    created_at INTEGER NOT NULL,
    sent_at INTEGER, -- of the latest attempt
    due_at INTEGER CHECK ((due_at IS NOT NULL) = (state = 'pending' AND action <> 'bet'))
) STRICT;
-- One bet for each stake, and one closing call.
CREATE UNIQUE INDEX wallet_calls_by_stake ON wallet_calls (stake_id, action = 'bet');
CREATE INDEX wallet_calls_queued ON wallet_calls (account_id, due_at) WHERE due_at IS NOT NULL;
CREATE TRIGGER wallet_calls_end_once BEFORE UPDATE OF state ON wallet_calls WHEN old.state <> 'pending'
BEGIN SELECT RAISE(ABORT, 'an ended call is final'); END;

CREATE TABLE wallet_attempts (
    call_id INTEGER NOT NULL REFERENCES wallet_calls,
    number INTEGER NOT NULL,
    sent_at INTEGER NOT NULL,
    answered_at INTEGER NOT NULL,
    reply TEXT NOT NULL, -- in words, without the token
    PRIMARY KEY (call_id, number)
) STRICT, WITHOUT ROWID;

-- Set by a restore, and cleared once betting is resumed. Until then the outbox sends nothing.
ALTER TABLE installation ADD COLUMN payments_held INTEGER NOT NULL DEFAULT 0;

-- The most that a stake can pay, which is unknown for those that closed before this, and the version of its game's rules.
ALTER TABLE stakes ADD COLUMN max_payout INTEGER;
ALTER TABLE stakes ADD COLUMN rules_version INTEGER NOT NULL DEFAULT 1;
UPDATE stakes SET max_payout = coalesce(
    (SELECT max_win FROM mines_rounds WHERE stake_id = stakes.id),
    (SELECT b.amount * (p.multiplier_millionths / 1000000 + 1)
     FROM color_bets b JOIN color_periods p ON p.id = b.period WHERE b.stake_id = stakes.id),
    amount * 4
) WHERE closed_at IS NULL;

-- Open stakes that could not be closed. A row whose stake has closed since is only a record.
CREATE TABLE stakes_set_aside (
    stake_id INTEGER PRIMARY KEY REFERENCES stakes,
    ending TEXT NOT NULL, -- the status that it should get
    payout INTEGER NOT NULL,
    cause TEXT NOT NULL,
    since INTEGER NOT NULL,
    tried_at INTEGER NOT NULL,
    refunded_by_staff INTEGER NOT NULL DEFAULT 0
) STRICT;

-- What a game's audit holds its rounds against: a stake that is set aside, or that staff then refunded, shows with the
-- ending that its game asked for. It has an alarm of its own, and must not fail every backup's audit too.
CREATE VIEW stakes_as_asked AS
SELECT s.id, s.game, s.player_id, s.currency, s.amount, s.max_payout, s.rules_version, s.bonus_id, s.opened_at,
       coalesce(a.ending, s.status) AS status,
       CASE WHEN a.stake_id IS NULL THEN s.payout
            WHEN a.ending = 'settled' THEN a.payout
            ELSE iif(s.bonus_id IS NULL, s.amount, 0) END AS payout
FROM stakes s LEFT JOIN stakes_set_aside a
    ON a.stake_id = s.id AND (s.closed_at IS NULL OR a.refunded_by_staff AND s.status = 'refunded');

CREATE TRIGGER stakes_keep_their_terms
BEFORE UPDATE OF id, player_id, account_id, holder, game, currency, amount, max_payout, rules_version, bonus_id ON stakes
BEGIN SELECT RAISE(ABORT, 'the terms of a stake are final'); END;
CREATE TRIGGER stakes_are_not_deleted BEFORE DELETE ON stakes
BEGIN SELECT RAISE(ABORT, 'the ledger is append-only'); END;

-- REPLACE deletes the rows in its way without running their triggers.
CREATE TRIGGER stakes_are_not_replaced BEFORE INSERT ON stakes WHEN EXISTS (SELECT 1 FROM stakes WHERE id = new.id)
BEGIN SELECT RAISE(ABORT, 'the ledger is append-only'); END;
CREATE TRIGGER transfers_are_not_replaced BEFORE INSERT ON transfers
WHEN EXISTS (SELECT 1 FROM transfers WHERE id = new.id)
  OR EXISTS (SELECT 1 FROM transfers WHERE stake_id = new.stake_id AND (escrow < 0) = (new.escrow < 0))
BEGIN SELECT RAISE(ABORT, 'the ledger is append-only'); END;
CREATE TRIGGER wallet_calls_are_not_replaced BEFORE INSERT ON wallet_calls
WHEN EXISTS (SELECT 1 FROM wallet_calls WHERE id = new.id)
  OR EXISTS (SELECT 1 FROM wallet_calls WHERE stake_id = new.stake_id AND (action = 'bet') = (new.action = 'bet'))
BEGIN SELECT RAISE(ABORT, 'an ended call is final'); END;
CREATE TRIGGER changes_are_not_replaced BEFORE INSERT ON changes WHEN EXISTS (SELECT 1 FROM changes WHERE id = new.id)
BEGIN SELECT RAISE(ABORT, 'the change log is append-only'); END;
CREATE TRIGGER monopoly_moves_are_not_replaced BEFORE INSERT ON monopoly_moves
WHEN EXISTS (SELECT 1 FROM monopoly_moves WHERE table_id = new.table_id AND number = new.number)
BEGIN SELECT RAISE(ABORT, 'moves are append-only'); END;

-- The table that a stake is played at, for the operator's wallet. Calls for older stakes keep the body that they had.
ALTER TABLE stakes ADD COLUMN table_code TEXT;
CREATE TRIGGER stakes_keep_their_table BEFORE UPDATE OF table_code ON stakes
BEGIN SELECT RAISE(ABORT, 'the terms of a stake are final'); END;

ALTER TABLE monopoly_tables ADD COLUMN listing TEXT CHECK (listing IN ('public', 'quick'));
CREATE INDEX monopoly_tables_staked ON monopoly_tables (ended_at) WHERE stake IS NOT NULL AND ended_at IS NOT NULL;

-- The player and currency of the token that took the seat, if there was one.
ALTER TABLE monopoly_seats ADD COLUMN owner_id INTEGER;
ALTER TABLE monopoly_seats ADD COLUMN currency TEXT;
ALTER TABLE monopoly_seats ADD COLUMN is_over INTEGER NOT NULL DEFAULT 0;
-- Whether the seat was given up in play. It is empty until the table ends, and at tables that ended before this.
ALTER TABLE monopoly_seats ADD COLUMN forfeited INTEGER;
UPDATE monopoly_seats SET
    (owner_id, currency) = (SELECT player_id, currency FROM stakes WHERE id = stake_id),
    is_over = EXISTS (SELECT 1 FROM monopoly_tables t WHERE t.id = monopoly_seats.table_id AND ended_at IS NOT NULL)
WHERE stake_id IS NOT NULL;
CREATE INDEX monopoly_seats_by_owner ON monopoly_seats (owner_id, currency, is_over)
WHERE owner_id IS NOT NULL AND status = 'seated';

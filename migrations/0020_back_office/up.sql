-- When the account's latest stake was placed.
ALTER TABLE accounts ADD COLUMN played_at INTEGER;
UPDATE accounts SET played_at = (
    WITH RECURSIVE chain (kind, previous_id, created_at) AS (
        SELECT kind, previous_id, created_at FROM transfers WHERE id = accounts.last_transfer_id
        UNION ALL
        SELECT t.kind, t.previous_id, t.created_at FROM chain JOIN transfers t ON t.id = chain.previous_id
        WHERE chain.kind <> 'stake'
    )
    SELECT created_at FROM chain WHERE kind = 'stake'
) WHERE last_transfer_id IS NOT NULL;

ALTER TABLE bonuses ADD COLUMN campaign TEXT;
ALTER TABLE bonuses ADD COLUMN max_win INTEGER CHECK (max_win > 0 AND win_sum <= max_win); -- of the whole grant
CREATE INDEX bonuses_by_time ON bonuses (created_at);
CREATE INDEX bonuses_by_campaign ON bonuses (campaign, created_at) WHERE campaign IS NOT NULL;

CREATE TABLE denied_countries (code TEXT PRIMARY KEY) STRICT, WITHOUT ROWID;
-- The latest that a launch named, and the latest that a sign-in came from.
ALTER TABLE players ADD COLUMN launch_country TEXT;
ALTER TABLE players ADD COLUMN seen_country TEXT;

ALTER TABLE players ADD COLUMN erased_at INTEGER;
-- The hash of a username that was erased during a break. Nobody can register it until the break ends.
ALTER TABLE players ADD COLUMN barred_login TEXT;
CREATE INDEX players_by_barred_login ON players (barred_login) WHERE barred_login IS NOT NULL;

CREATE INDEX monopoly_seats_freed ON monopoly_seats (owner_id) WHERE owner_id IS NOT NULL AND status = 'freed';

-- A move may lose what its player typed, and nothing else.
DROP TRIGGER monopoly_moves_are_not_edited;
CREATE TRIGGER monopoly_moves_are_not_edited BEFORE UPDATE ON monopoly_moves
WHEN (new.table_id, new.number, new.at, new.die) IS NOT (old.table_id, old.number, old.at, old.die)
  OR new.command NOT IN (json_replace(old.command, '$.name', 'Erased player', '$.text', '[erased]'),
                         json_replace(old.command, '$.client_seed', NULL))
BEGIN SELECT RAISE(ABORT, 'moves are append-only'); END;

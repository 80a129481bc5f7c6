-- A table's state is not stored: it follows from the terms, the seed and the moves.
CREATE TABLE monopoly_tables (
    id INTEGER PRIMARY KEY,
    code TEXT NOT NULL UNIQUE, -- the API's gameId
    -- These three are empty at a free table.
    currency TEXT REFERENCES currencies,
    decimals INTEGER,
    stake INTEGER CHECK (stake > 0),
    rake_hundredths INTEGER NOT NULL,
    turn_ms INTEGER NOT NULL,
    grace_ms INTEGER NOT NULL,
    max_turns INTEGER NOT NULL,
    server_seed TEXT NOT NULL,
    commitment TEXT NOT NULL,
    version INTEGER NOT NULL, -- the number of moves
    ending TEXT, -- JSON: the reason, the places and the prizes
    created_at INTEGER NOT NULL,
    ended_at INTEGER,
    CHECK ((currency IS NULL) = (stake IS NULL) AND (decimals IS NULL) = (stake IS NULL))
) STRICT;
CREATE INDEX monopoly_tables_open ON monopoly_tables (id) WHERE ended_at IS NULL;

CREATE TABLE monopoly_moves (
    table_id INTEGER NOT NULL REFERENCES monopoly_tables,
    number INTEGER NOT NULL,
    at INTEGER NOT NULL,
    command TEXT NOT NULL, -- JSON
    die INTEGER, -- what the move rolled, if it rolled
    PRIMARY KEY (table_id, number)
) STRICT, WITHOUT ROWID;
CREATE TRIGGER monopoly_moves_are_not_edited BEFORE UPDATE ON monopoly_moves
BEGIN SELECT RAISE(ABORT, 'moves are append-only'); END;

CREATE TABLE monopoly_seats (
    id INTEGER PRIMARY KEY,
    table_id INTEGER NOT NULL REFERENCES monopoly_tables,
    player TEXT NOT NULL, -- the playerId that the seat goes by
    token_hash TEXT, -- set on a resumable seat
    stake_id INTEGER REFERENCES stakes,
    -- paid: the stake is taken and the player has not sat down yet. freed: given back before the start.
    status TEXT NOT NULL CHECK (status = 'paid' OR status = 'seated' OR status = 'freed'),
    joined_at_move INTEGER
) STRICT;
CREATE INDEX monopoly_seats_by_table ON monopoly_seats (table_id);
CREATE UNIQUE INDEX monopoly_seats_by_stake ON monopoly_seats (stake_id) WHERE stake_id IS NOT NULL;
CREATE INDEX monopoly_seats_paid ON monopoly_seats (table_id) WHERE status = 'paid';

CREATE TABLE api_keys (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL UNIQUE COLLATE NOCASE,
    key_hash TEXT NOT NULL UNIQUE,
    scopes TEXT NOT NULL, -- a JSON array of names
    suspended INTEGER NOT NULL DEFAULT 0,
    created_at INTEGER NOT NULL,
    used_at INTEGER
) STRICT;

-- A restore renews the epoch, and any key may have been deleted since the backup.
CREATE TRIGGER a_new_epoch_suspends_keys AFTER UPDATE OF epoch ON installation
BEGIN UPDATE api_keys SET suspended = 1; END;

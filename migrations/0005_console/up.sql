CREATE TABLE staff (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL UNIQUE COLLATE NOCASE,
    role TEXT NOT NULL,
    disabled INTEGER NOT NULL DEFAULT 0,
    password_hash TEXT, -- empty until the member has used their set-up link
    totp_secret TEXT,
    totp_step INTEGER NOT NULL DEFAULT 0, -- the last step whose code was taken, so that each works once
    created_at INTEGER NOT NULL
) STRICT;

CREATE TABLE staff_links (
    token_hash TEXT PRIMARY KEY,
    staff_id INTEGER REFERENCES staff, -- empty on the link that creates the first admin
    expires_at INTEGER NOT NULL
) STRICT, WITHOUT ROWID;

CREATE TABLE staff_sessions (
    token_hash TEXT PRIMARY KEY,
    staff_id INTEGER NOT NULL REFERENCES staff,
    opened_at INTEGER NOT NULL,
    used_at INTEGER NOT NULL
) STRICT, WITHOUT ROWID;

-- Who changed what, why, from what to what; and every login, failed or not.
CREATE TABLE changes (
    id INTEGER PRIMARY KEY,
    at INTEGER NOT NULL,
    who TEXT NOT NULL,
    address TEXT,
    action TEXT NOT NULL,
    subject TEXT NOT NULL,
    reason TEXT,
    old_value TEXT NOT NULL, -- JSON, like the next
    new_value TEXT NOT NULL
) STRICT;
CREATE INDEX changes_by_subject ON changes (subject);
CREATE TRIGGER changes_are_not_edited BEFORE UPDATE ON changes
BEGIN SELECT RAISE(ABORT, 'the change log is append-only'); END;
CREATE TRIGGER changes_are_not_deleted BEFORE DELETE ON changes
BEGIN SELECT RAISE(ABORT, 'the change log is append-only'); END;

-- The casino's name, pictures, colours and texts, as one JSON document. No row means our own.
CREATE TABLE brand (
    id INTEGER PRIMARY KEY CHECK (id = 1),
    document TEXT NOT NULL
) STRICT;

ALTER TABLE launches ADD COLUMN deposit_url TEXT;
ALTER TABLE launches ADD COLUMN invite_url TEXT;

-- How long a lobby holds a seat whose player is away. It is empty at older tables, which replay with `grace_ms` alone.
ALTER TABLE monopoly_tables ADD COLUMN lobby_grace_ms INTEGER;

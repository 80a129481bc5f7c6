-- Set on a free table that is to be cleared out after it ends. Those that were stored before this are kept.
ALTER TABLE monopoly_tables ADD COLUMN temporary INTEGER NOT NULL DEFAULT 0;
CREATE INDEX monopoly_tables_temporary ON monopoly_tables (ended_at) WHERE temporary;

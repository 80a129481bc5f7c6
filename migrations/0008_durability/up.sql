-- Counts the commits that wrote anything. The folder's stamp follows it, and so tells an older copy.
ALTER TABLE installation ADD COLUMN commits INTEGER NOT NULL DEFAULT 0;
-- So that a replica, which has none of the folder's other files, is restored under the same id.
ALTER TABLE installation ADD COLUMN operator_id TEXT;

-- Of the latest restore: when it was made, the last moment that its backup knew of, and the id from which
-- stakes, transfers, periods and tables have been counted since.
ALTER TABLE installation ADD COLUMN restored_at INTEGER;
ALTER TABLE installation ADD COLUMN restored_through INTEGER;
ALTER TABLE installation ADD COLUMN first_id INTEGER NOT NULL DEFAULT 0;

-- It holds withdrawals too from now on, and only the outbox ever cleared it.
UPDATE installation SET payments_held = 0
WHERE NOT EXISTS (SELECT 1 FROM pauses WHERE game = 'all') AND (SELECT count(*) FROM pauses) < 3;

-- 'held' while a closing call that a restore made waits for staff, and 'dropped' if they never sent it.
ALTER TABLE wallet_calls ADD COLUMN hold TEXT;
UPDATE wallet_calls SET hold = 'held' WHERE due_at IS NOT NULL AND (SELECT payments_held FROM installation);

-- Up to then we meant the call to wait, so it was not stuck: it was held, or it rolls back a bet that may yet arrive.
ALTER TABLE wallet_calls ADD COLUMN waits_until INTEGER;

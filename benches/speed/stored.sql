-- The players take turns. Each stakes 1.00 a round, and by turns loses it and cashes out at 1.07. Four rounds end each second, up to now.
PRAGMA journal_mode = OFF;
PRAGMA synchronous = OFF;
PRAGMA cache_size = -500000;
BEGIN;

CREATE TEMP VIEW numbered_players AS
    WITH RECURSIVE numbers (p) AS (SELECT 1 UNION ALL SELECT p + 1 FROM numbers WHERE p < :players) SELECT p FROM numbers;
CREATE TEMP VIEW numbered_rounds AS
    WITH RECURSIVE numbers (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers WHERE n < :players * :each)
    SELECT n, (n - 1) % :players + 1 AS p, (n - 1) / :players AS k, (n - 1) / :players % 2 AS won, :began + n * 250 AS at
    FROM numbers;

INSERT INTO players (id, external_id, uuid, nickname, created_at)
    SELECT p, 'p' || p, lower(hex(randomblob(18))), 'Player ' || p, :began FROM numbered_players;
INSERT INTO accounts (id, kind, player_id, currency, balance, version, last_transfer_id, net_result, played_at)
    SELECT p, 'player', p, 'USD', 1000000 - 93 * :each / 2, 2 * :each, :players + 2 * (:players * (:each - 1) + p), -93 * :each / 2,
           :began + (:players * (:each - 1) + p) * 250
    FROM numbered_players;
INSERT INTO accounts (kind, currency, balance) VALUES
    ('escrow', 'USD', 0), ('house', 'USD', 93 * :each / 2 * :players), ('bonus', 'USD', 0), ('cashier', 'USD', -1000000 * :players)
    ON CONFLICT DO UPDATE SET balance = excluded.balance;
INSERT INTO transfers (id, kind, account_id, player, escrow, house, bonus, cashier, balance_after, created_at)
    SELECT p, 'deposit', p, 1000000, 0, 0, 0, -1000000, 1000000, :began FROM numbered_players;
INSERT INTO cashier_orders (transfer_id, source, key) SELECT p, 'operator', 'first for p' || p FROM numbered_players;
INSERT INTO mines_players (player_id, version, nonce, server_seed, user_seed, last_rounds)
    SELECT p, :each, :each + 1, lower(hex(randomblob(32))), '0123456789abcdef', json_object('USD', :players * (:each - 1) + p)
    FROM numbered_players;

INSERT INTO stakes (id, player_id, account_id, holder, game, currency, amount, return_basis_points, status, payout, opened_at, closed_at)
    SELECT n, p, p, 'own', 'mines', 'USD', 100, 9500, 'settled', 107 * won, at, at FROM numbered_rounds;
INSERT INTO transfers (id, kind, account_id, stake_id, player, escrow, house, bonus, cashier, balance_after, previous_id, created_at)
    SELECT :players + 2 * n - 1 + closing, iif(closing, 'settled', 'stake'), p, n,
           iif(closing, 107 * won, -100), iif(closing, -100, 100), closing * (100 - 107 * won), 0, 0,
           iif(closing AND NOT won, NULL, 1000000 - 100 * (k + 1) + 107 * (k / 2 + closing)),
           CASE WHEN closing THEN iif(won, :players + 2 * n - 1, NULL)
                WHEN k = 0 THEN p
                ELSE :players + 2 * (n - :players) - won END,
           at
    FROM numbered_rounds CROSS JOIN (SELECT 0 AS closing UNION ALL SELECT 1);
INSERT INTO mines_rounds (stake_id, previous_id, mines_count, max_win, server_seed, client_seed, nonce, opened, status, moved_at, move_times)
    SELECT n, iif(k, n - :players, NULL), 3, 2000000, printf('%064x', n), '0123456789abcdef', k + 1,
           opened_cell(printf('%064x', n), k + 1, won), iif(won, 'win', 'lose'), at, iif(won, '0 0 ', '0 ')
    FROM numbered_rounds;
INSERT INTO revenue (quarter_hour, game, currency, return_basis_points, stakes, wins, refunds, bonus_wins, rounds)
    SELECT closed_at / 900000, 'mines', 'USD', 9500, sum(amount), sum(payout), 0, 0, count(*) FROM stakes GROUP BY 1;

COMMIT;
PRAGMA journal_mode = WAL;

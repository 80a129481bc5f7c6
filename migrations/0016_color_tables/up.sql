-- The tables beside `classic`, whose settings stay in game_settings. Each has a random draw and takes every currency.
CREATE TABLE color_tables (
    id TEXT PRIMARY KEY,
    period_seconds INTEGER NOT NULL,
    betting_seconds INTEGER NOT NULL,
    multiplier_millionths INTEGER NOT NULL,
    enabled INTEGER NOT NULL
) STRICT;
INSERT INTO color_tables VALUES ('fair', 30, 25, 2850000, 1);

-- The most that the house may lose in one period of a random draw, where staff have set that.
CREATE TABLE color_ceilings (
    table_id TEXT NOT NULL,
    currency TEXT NOT NULL,
    amount TEXT NOT NULL, -- a decimal, since an unused currency's decimals can still change
    PRIMARY KEY (table_id, currency)
) STRICT, WITHOUT ROWID;

-- Beside `classic`, period_id begins with the table and a dash, currency is empty, and the result has these two.
ALTER TABLE color_periods ADD COLUMN table_id TEXT NOT NULL DEFAULT 'classic';
ALTER TABLE color_periods ADD COLUMN client_seed TEXT;
ALTER TABLE color_periods ADD COLUMN totals TEXT; -- JSON: green, purple and red for each currency
CREATE INDEX color_periods_by_table ON color_periods (table_id, id);
CREATE INDEX color_periods_empty ON color_periods (table_id, id) WHERE totals = '{}';

-- The highest period_id of each form that was deleted for being empty, so that none up to it opens again.
CREATE TABLE color_pruned (
    day TEXT NOT NULL, -- as a period_id begins: the table, a dash and the date
    id_length INTEGER NOT NULL,
    highest TEXT NOT NULL,
    PRIMARY KEY (day, id_length)
) STRICT, WITHOUT ROWID;

ALTER TABLE color_bets ADD COLUMN client_seed TEXT;

-- What is staked so far in a random draw that has no result yet.
CREATE TABLE color_open_totals (
    period INTEGER NOT NULL,
    currency TEXT NOT NULL,
    green INTEGER NOT NULL,
    purple INTEGER NOT NULL,
    red INTEGER NOT NULL,
    PRIMARY KEY (period, currency)
) STRICT, WITHOUT ROWID;
INSERT INTO color_open_totals
SELECT p.id, p.currency, sum(amount * (color = 'green')), sum(amount * (color = 'purple')), sum(amount * (color = 'red'))
FROM color_periods p CROSS JOIN color_bets b ON b.period = p.id
WHERE p.id = (SELECT max(id) FROM color_periods) AND p.status = 'active' AND p.draw_mode = 'random' GROUP BY p.id;

-- Where each chain of previous_id begins, and what its bets in the latest period would win on each colour.
CREATE TABLE color_bettors (
    player_id INTEGER NOT NULL,
    chain TEXT NOT NULL, -- `classic`, or another table and a currency
    last_bet_id INTEGER NOT NULL,
    last_period INTEGER NOT NULL,
    bets INTEGER NOT NULL,
    green INTEGER NOT NULL,
    purple INTEGER NOT NULL,
    red INTEGER NOT NULL,
    PRIMARY KEY (player_id, chain)
) STRICT, WITHOUT ROWID;
INSERT INTO color_bettors
SELECT player_id, 'classic', last_bet_id, last_period, bets_in_last_period, 0, 0, 0 FROM color_players;
UPDATE color_bettors SET green = wins.green, purple = wins.purple, red = wins.red FROM (
    SELECT player_id, sum(win * (color = 'green')) AS green, sum(win * (color = 'purple')) AS purple,
           sum(win * (color = 'red')) AS red
    FROM (
        SELECT player_id, color,
               amount / 1000000 * multiplier_millionths + amount % 1000000 * multiplier_millionths / 1000000 AS win
        FROM color_periods p CROSS JOIN color_bets b ON b.period = p.id
        WHERE p.id = (SELECT max(id) FROM color_periods) AND p.status = 'active'
    ) GROUP BY player_id
) AS wins WHERE wins.player_id = color_bettors.player_id;
DROP TABLE color_players;

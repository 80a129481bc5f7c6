"""Times the revenue report on a month of 10 million rounds, and bets while it runs.

Usage: python3 benches/month_report.py target/release/croupier

The month is generated: closed stakes spread evenly over 31 days, three games and six currencies, and the
quarter-hour sums that the wallet keeps of them. Transfers and moves are left out, since no report reads them.
"""

import http.client
import json
import os
import sqlite3
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import closing, contextmanager

ROUNDS = 10_000_000
BETS = 300
KEY = "the operator key of the benchmark"
REPORT = "/api/admin/reports/ggr?from=2025-01-01&to=2025-01-31"

MONTH = f"""
PRAGMA journal_mode = OFF;
PRAGMA synchronous = OFF;
INSERT INTO stakes (player_id, account_id, holder, game, currency, amount, return_basis_points, status, payout,
                    opened_at, closed_at)
    WITH RECURSIVE numbers (n) AS (SELECT 0 UNION ALL SELECT n + 1 FROM numbers WHERE n + 1 < {ROUNDS})
    SELECT 1, 1, 'own', CASE n % 3 WHEN 0 THEN 'mines' WHEN 1 THEN 'color' ELSE 'monopoly' END,
           trim(substr('DEMOUSD EUR INR BTC ETH ', n / 3 % 6 * 4 + 1, 4)), 100 + n % 97, 9500, 'settled',
           (n % 7 < 3) * (200 + n % 211), at, at
    FROM (SELECT n, 1735689600000 + n * 31 * 86400000 / {ROUNDS} AS at FROM numbers);
INSERT INTO revenue
    SELECT closed_at / 900000, game, currency, 9500, sum(amount), sum(payout), 0, 0, count(*), 0 FROM stakes GROUP BY 1, 2, 3;
PRAGMA journal_mode = WAL;
"""


@contextmanager
def server(folder):
    settings = {"OPERATOR__KEY": KEY, "LIMITS__RATE_LIMITING": "false"}
    settings |= {"COLOR__PERIOD_SECONDS": "86400", "COLOR__BETTING_SECONDS": "86399"}
    environment = os.environ | {f"CROUPIER_{name}": value for name, value in settings.items()}
    command = [sys.argv[1], "--listen", "127.0.0.1:0", "--data-dir", folder]
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield next(line.split("//")[1].strip() for line in process.stdout if "Play at" in line)
        finally:
            process.terminate()


def call(address, path, token=KEY, body=None):
    """The reply's data, and the milliseconds that it took."""
    with closing(http.client.HTTPConnection(address)) as connection:
        began = time.perf_counter()
        connection.request("GET" if body is None else "POST", path, body, {"Authorization": f"Bearer {token}"})
        text = connection.getresponse().read()
        taken = (time.perf_counter() - began) * 1000
    return json.loads(text)["data"], taken


def time_bets(address, label):
    token = call(address, "/api/auth/guest", body="")[0]["token"]
    times = [call(address, "/api/game/bet", token, '{"color": "red", "amount": 10}')[1] for _ in range(BETS)]
    print(f"{BETS} bets {label}: median {statistics.median(times):.1f} ms, slowest {max(times):.1f} ms")


with tempfile.TemporaryDirectory() as folder:
    with server(folder) as address:
        call(address, "/healthz")
    with closing(sqlite3.connect(f"{folder}/croupier.db")) as database:
        database.executescript(MONTH)
        (booked,) = database.execute("SELECT sum(amount - payout) FROM stakes").fetchone()
        print(ROUNDS, "rounds in", *database.execute("SELECT count(*) FROM revenue").fetchone(), "quarter-hour sums")
    with server(folder) as address:
        passes = [call(address, REPORT) for _ in range(9)]
        rows, times = passes[0][0], [taken for _, taken in passes]
        assert sum(row["rounds"] for row in rows) == ROUNDS
        assert sum(int(row["ggr"].replace(".", "")) for row in rows) == booked
        print(f"report of {len(rows)} rows: median {statistics.median(times):.0f} ms, slowest {max(times):.0f} ms")

        time_bets(address, "alone")
        betting = threading.Thread(target=time_bets, args=(address, "beside one report after another"))
        betting.start()
        while betting.is_alive():
            call(address, REPORT)

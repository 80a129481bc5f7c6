"""Mines, played with python-socketio against the built binary."""

import os
import queue
import subprocess
import tempfile
import unittest

import requests
import socketio

BINARY = os.environ.get("CROUPIER_BIN", "target/debug/croupier")
PATIENCE = 30


class Mines(unittest.TestCase):
    def setUp(self):
        folder = self.enterContext(tempfile.TemporaryDirectory())
        self.addCleanup(subprocess.run, [BINARY, "audit", "--data-dir", folder], check=True, capture_output=True)
        command = [BINARY, "--listen", "127.0.0.1:0", "--data-dir", folder]
        environment = {**os.environ, "RUST_LOG": "warn"}
        server = self.enterContext(subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=environment))
        self.addCleanup(server.kill)
        self.url = next(line.split()[-1] for line in server.stdout if "Play at" in line)

    def play_across_a_reconnect(self, transports):
        token = requests.post(f"{self.url}/api/auth/guest", timeout=PATIENCE).json()["data"]["token"]
        seen = queue.Queue()

        def call(action, **payload):
            return client.call("gameService", {"action": action, "payload": payload}, timeout=PATIENCE)

        def connect():
            client.connect(self.url, auth={"token": token}, transports=transports, wait_timeout=PATIENCE)
            return seen.get(timeout=PATIENCE)

        def on_balance(change):
            seen.put((change["balance"], call("get-game-state")))

        client = socketio.Client(reconnection=False)
        client.on("onBalanceChange", on_balance)
        self.addCleanup(client.disconnect)

        self.assertEqual(connect(), ("10000.00", {"status": "none"}))
        started = call("play", gameType="platform-mines", amount=0.48, currency="DEMO", value={"minesCount": 24})
        self.assertEqual(seen.get(timeout=PATIENCE), ("9999.52", started))
        client.disconnect()
        client.wait()
        self.assertEqual(connect(), ("9999.52", started))

        ended = call("step", cellPosition=13)
        self.assertEqual(ended["winAmount"], "0.00" if 13 in ended["minesCells"] else "11.40")
        if ended["isWin"]:
            self.assertEqual(seen.get(timeout=PATIENCE), ("10010.92", {"status": "none"}))
        self.assertEqual([row["betAmount"] for row in call("get-game-history")], [0.48])

    def test_websocket(self):
        self.play_across_a_reconnect(["websocket"])

    def test_polling_that_upgrades(self):
        self.play_across_a_reconnect(None)

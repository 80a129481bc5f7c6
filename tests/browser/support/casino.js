// The real binary on a free loopback port, with a data folder of its own.

import { execFileSync, spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";

const BINARY = path.resolve(import.meta.dirname, "../../..", process.env.CROUPIER_BIN ?? "target/debug/croupier");
const OPERATOR_KEY = "the-operator-key-of-the-browser-tests";

/** Where cargo puts an example, which takes the same command line. */
export const exampleBinary = (name) => path.join(path.dirname(BINARY), "examples", name);

const newFolder = () => mkdtempSync(path.join(tmpdir(), "croupier-browser-"));

export class Casino {
  folder = newFolder();
  #binary;
  #settings;
  #process;
  origin;
  /** The link that creates the first admin, while there is none. */
  setupUrl;

  /** `settings` are named as in the environment, without the prefix: `{ DEMO__ENABLED: false }`. */
  static async open(settings = {}, binary = BINARY) {
    const casino = new Casino();
    casino.#binary = binary;
    casino.#settings = { OPERATOR__KEY: OPERATOR_KEY, LIMITS__RATE_LIMITING: false, ...settings };
    await casino.start();
    return casino;
  }

  /** After `kill`, it comes back on the same port. */
  async start() {
    const inherited = Object.entries(process.env).filter(([name]) => !name.startsWith("CROUPIER_"));
    const own = Object.entries(this.#settings).map(([name, value]) => [`CROUPIER_${name}`, String(value)]);
    const listen = this.origin ? new URL(this.origin).host : "127.0.0.1:0";
    const server = spawn(this.#binary, ["serve", "--listen", listen, "--data-dir", this.folder], {
      env: Object.fromEntries([...inherited, ...own]),
    });
    this.#process = server;
    this.origin = await new Promise((resolve, reject) => {
      let printed = "";
      let logged = "";
      server.stderr.on("data", (chunk) => (logged += chunk));
      server.stdout.on("data", (chunk) => {
        const origin = /(http:\/\/127\.0\.0\.1:\d+)\D/.exec((printed += chunk))?.[1];
        this.setupUrl = /\S+#setup=\w+/.exec(printed)?.[0];
        if (printed.includes("Operator key")) resolve(origin);
      });
      server.on("error", reject);
      server.on("exit", () => reject(new Error(`The server did not start: ${logged}`)));
    });
  }

  async kill() {
    if (this.#process.kill("SIGKILL")) await once(this.#process, "exit");
  }

  /** Backs up, and starts again from that backup in another folder. */
  async restore() {
    const file = path.join(this.folder, "copy.db");
    const run = (verb) => execFileSync(this.#binary, [verb, file, "--data-dir", this.folder], { stdio: "pipe" });
    run("backup");
    await this.kill();
    this.folder = newFolder();
    run("restore");
    rmSync(path.dirname(file), { recursive: true });
    await this.start();
  }

  async close() {
    await this.kill();
    rmSync(this.folder, { recursive: true });
  }

  /** Runs a statement on its database, for a fault that no route can cause. */
  sql(statement) {
    const script = "import sqlite3, sys; sqlite3.connect(sys.argv[1]).executescript(sys.argv[2])";
    execFileSync("python3", ["-c", script, path.join(this.folder, "croupier.db"), statement]);
  }

  url(route) {
    return this.origin + route;
  }

  /** As the operator, unless a player's token is given. */
  async call(method, route, body, token = OPERATOR_KEY) {
    const headers = { Authorization: `Bearer ${token}`, "Content-Type": "application/json" };
    const response = await fetch(this.url(route), { method, headers, body: JSON.stringify(body) });
    const reply = await response.json();
    if (!response.ok) throw new Error(`${method} ${route}: ${response.status} ${reply.message}`);
    return reply.data;
  }

  /** A new operator player with `funds`, and their launch link. */
  async launch({ game, currency = "USD", funds = "100", ...rest }) {
    const playerId = randomUUID();
    await this.call("POST", "/api/operator/transfers", {
      id: randomUUID(),
      playerId,
      currency,
      type: "deposit",
      amount: funds,
    });
    const { url } = await this.call("POST", "/api/operator/launch", { playerId, currency, game, ...rest });
    return { playerId, url };
  }

  /** What a second device of that player's would get. */
  async tokenOf(playerId, currency) {
    const { url } = await this.call("POST", "/api/operator/launch", { playerId, currency, game: "mines" });
    const { operator, authToken } = Object.fromEntries(new URL(url).searchParams);
    return this.call("POST", "/api/auth", { operator, auth_token: authToken, currency, game_mode: "platform-mines" });
  }
}

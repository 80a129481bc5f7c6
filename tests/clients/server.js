// Runs the built binary for a test.
import { execFileSync, spawn } from "node:child_process";
import { on, once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import WebSocket from "ws";

const BINARY = process.env.CROUPIER_BIN ?? "target/debug/croupier";

/** A server on a new data folder. When the test ends it is stopped, and its audit must pass. */
export async function startServer(test, environment = {}) {
  const folder = mkdtempSync(join(tmpdir(), "croupier-"));
  let child;
  const server = {
    url: "http://127.0.0.1:0",
    /** Starts it, on the same port as before if it has run. */
    async start() {
      child = spawn(BINARY, ["--listen", new URL(server.url).host, "--data-dir", folder], {
        env: { ...process.env, RUST_LOG: "warn", ...environment },
        stdio: ["ignore", "pipe", "inherit"],
      });
      server.pid = child.pid;
      for await (const line of createInterface({ input: child.stdout })) {
        server.url = /Play at\s+(\S+)/.exec(line)?.[1] ?? server.url;
        if (line.includes("Operator key")) return;
      }
      throw new Error("the server did not start");
    },
    /** Resolves to the exit code. */
    async stop(signal = "SIGKILL") {
      if (child.kill(signal)) await once(child, "exit");
      return child.exitCode;
    },
    async guest() {
      const reply = await fetch(`${server.url}/api/auth/guest`, { method: "POST" });
      return (await reply.json()).data.token;
    },
  };
  await server.start();
  test.after(async () => {
    await server.stop();
    execFileSync(BINARY, ["audit", "--data-dir", folder]);
    rmSync(folder, { recursive: true });
  });
  return server;
}

export const nextEvent = (socket, event) => new Promise((resolve) => socket.once(event, resolve));

/** A plain WebSocket whose messages are JSON objects with a `type`. */
export async function openSocket(url) {
  const socket = new WebSocket(url.replace(/^http/, "ws"));
  const messages = on(socket, "message", { close: ["close"] });
  await once(socket, "open");
  const next = async () => JSON.parse((await messages.next()).value[0]);
  return {
    next,
    async until(type) {
      for (;;) {
        const message = await next();
        if (message.type === type) return message;
        if (message.type === "ERROR") throw new Error(message.message);
      }
    },
    send: (message) => socket.send(JSON.stringify(message)),
    close: () => socket.close(),
    /** Resolves to the closing code. */
    closed: new Promise((resolve) => socket.once("close", resolve)),
  };
}

import { existsSync } from "node:fs";
import path from "node:path";

const NAMES = ["chromium", "chromium-browser", "google-chrome"];

/** Launch options for the system's Chromium: the one that CHROMIUM names, else the first on PATH. */
export function systemChromium() {
  const folders = process.env.PATH.split(path.delimiter);
  const executablePath =
    process.env.CHROMIUM ?? NAMES.flatMap((name) => folders.map((folder) => path.join(folder, name))).find(existsSync);
  if (!executablePath) throw new Error("Chromium is not on PATH. Install it, or set CHROMIUM to its executable.");
  return { executablePath, args: ["--disable-gpu", "--disable-quic"] };
}

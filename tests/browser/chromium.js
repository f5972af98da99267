// Starts the Chromium that is on PATH, or the one that CHROMIUM names.

import { existsSync } from "node:fs";
import { delimiter, resolve } from "node:path";

import { chromium } from "playwright-core";

export function launch() {
  const name = process.env.CHROMIUM ?? "chromium";
  const executablePath = process.env.PATH.split(delimiter).map((folder) => resolve(folder, name)).find(existsSync);
  if (!executablePath) throw new Error(`${name} is not on PATH: install it, or set CHROMIUM`);
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
}

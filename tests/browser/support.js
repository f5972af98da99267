// Runs cfgtest, and opens what it writes in a browser that may not use the network.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { after } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";

import { launch } from "./chromium.js";

const ROOT = fileURLToPath(new URL("../..", import.meta.url));
const CFGTEST = process.env.CFGTEST ?? join(ROOT, "target/debug/cfgtest");
const scratch = mkdtempSync(join(tmpdir(), "cfgtest-browser-"));
const browser = await launch();

after(async () => {
  await browser.close();
  rmSync(scratch, { recursive: true });
});

export function fixture(name) {
  return readFileSync(join(ROOT, "fixtures", name), "utf8");
}

/** A new folder that holds `files`, an object from path to text. */
export function folderWith(files) {
  const folder = mkdtempSync(join(scratch, "case-"));
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
  }
  return folder;
}

/** What cfgtest prints when it is run in `folder`. */
export function cfgtest(folder, args, status = 0) {
  const run = spawnSync(CFGTEST, args, { cwd: folder, encoding: "utf8", maxBuffer: Infinity });
  assert.equal(run.status, status, run.stderr ?? run.error);
  return run.stdout;
}

/** Writes an HTML report of `files`, and gives its address. */
export function report(files, args = [], status = 0) {
  const folder = folderWith(files);
  cfgtest(folder, [...args, "--format", "html", "--output", "report.html"], status);
  return pathToFileURL(join(folder, "report.html")).href;
}

/** Gives `use` a page at `url`, then fails if it logged anything or asked for anything but itself. */
export async function visit(url, use, options = {}) {
  const context = await browser.newContext({ viewport: { width: 1280, height: 800 }, offline: true, ...options });
  const page = await context.newPage();
  const faults = [];
  page.on("console", (message) => faults.push(`console: ${message.text()}`));
  page.on("pageerror", (error) => faults.push(`error: ${error.stack}`));
  page.on("request", (request) => request.url().split("#")[0] === url.split("#")[0] || faults.push(request.url()));
  try {
    await page.goto(url);
    await use(page);
  } finally {
    await context.close();
    assert.deepEqual(faults, []);
  }
}

/** An attribute of each element that `selector` finds, or else its text. */
export function all(page, selector, attribute) {
  const read = (elements, name) => elements.map((element) => (name ? element.getAttribute(name) : element.textContent));
  return page.$$eval(selector, read, attribute);
}

export async function press(page, ...keys) {
  for (const key of keys) await page.keyboard.press(key);
}

/** What is lit in the graph and the source, with the step numbers of each node and line. */
export async function lit(page) {
  const pairs = async (keys, values) => Object.fromEntries((await keys).map((key, at) => [key, values[at]]));
  return {
    nodes: await pairs(all(page, ".badge", "data-node"), await all(page, ".badge")),
    edges: (await all(page, ".edge.lit", "data-edge")).sort(),
    lines: await pairs(all(page, ".line:has(.step)", "data-line"), await all(page, ".step")),
  };
}

/** The row of the requirement whose path is `route`. */
export function rowOf(page, route) {
  return page.locator(".item").filter({ has: page.getByText(route, { exact: true }) });
}

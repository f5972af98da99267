// For the benchmark: `node time-opening.js PAGE ROUNDS` prints, in seconds, the best time that each step takes to be drawn.

import { pathToFileURL } from "node:url";

import { launch } from "./chromium.js";

const [path, rounds] = process.argv.slice(2);
const browser = await launch();
const best = {};
for (let round = 0; round < Number(rounds); round++) {
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
  await page.addInitScript(watchForOverview);
  await page.goto(pathToFileURL(path).href);
  for (const [step, milliseconds] of Object.entries(await page.evaluate(timeSteps))) {
    best[step] = Math.min(best[step] ?? Infinity, milliseconds / 1000);
  }
  await page.close();
}
await browser.close();
console.log(JSON.stringify(best));

/** Runs in the page, whose clock starts when the browser is told to open it. */
function watchForOverview() {
  window.overviewDrawn = new Promise(function look(resolve) {
    const hasRows = () => document.querySelector("tbody a");
    requestAnimationFrame(() => (hasRows() ? setTimeout(() => resolve(performance.now())) : look(resolve)));
  });
}

async function timeSteps() {
  const drawn = () => new Promise((resolve) => requestAnimationFrame(() => setTimeout(() => resolve(performance.now()))));
  const [overview, loaded] = [await window.overviewDrawn, await drawn()];
  const [filter, riskiest] = [document.querySelector("input[type=search]"), document.querySelector("tbody a").href];
  filter.value = "poll";
  filter.dispatchEvent(new Event("input"));
  const filtered = await drawn();
  location.assign(riskiest);
  await new Promise((resolve) => addEventListener("hashchange", resolve));
  return { overview, loaded, filter: filtered - loaded, function: (await drawn()) - filtered };
}

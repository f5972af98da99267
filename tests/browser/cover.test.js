// The report of `cfgtest cover`.

import assert from "node:assert/strict";
import { test } from "node:test";

import { all, cfgtest, fixture, folderWith, lit, press, report, rowOf, visit } from "./support.js";

const TESTS = `
pub const fn one() -> u32 { 1 }

#[test]
fn some_paths() {
    assert_eq!(gcd(4, 2), 2);
    assert_eq!([9, 7].map(smallest_factor), [3, 7]);
    assert_eq!([ordered(3, 2, 1), ordered(1, 2, 3), ordered(3, 2, 3)], [1, 0, 0]);
}
`;
const files = {
  "Cargo.toml": '[package]\nname = "subject"\nversion = "0.1.0"\nedition = "2021"\n[workspace]\n',
  "src/lib.rs": fixture("rust/gcd.rs") + TESTS,
};
const url = report(files, ["cover"]);
const gcd = `${url}#file=src/lib.rs&fn=gcd`;

test("the overview has the riskiest first, and names what was not measured", () =>
  visit(url, async (page) => {
    assert.deepEqual(await all(page, "tbody a"), ["ordered", "smallest_factor", "gcd", "one"]);
    assert.deepEqual((await all(page, "td.column-edge")).slice(2), ["6 / 8", "not measured"]);
    await page.getByRole("link", { name: "one", exact: true }).click();
    assert.match(await page.locator(".heading .remarks").textContent(), /Not measured: .*const/);
  }));

test("what was missed stands out by more than colour", () =>
  visit(gcd, async (page) => {
    assert.deepEqual(await all(page, ".picture .edge.missed", "data-edge"), ["2 4", "4 1"]);
    assert.deepEqual(await all(page, ".node.missed", "data-node"), ["4"]);
    assert.notEqual(await page.$eval(".edge.missed .line", (line) => getComputedStyle(line).strokeDasharray), "none");
    assert.deepEqual(await all(page, '[data-line="3"] .gap-note'), ["never false"]);
    assert.deepEqual(await all(page, ".item .verdict"), ["missed", "missed", ...Array(6).fill("covered")]);
  }));

test("the pictures mark what was missed too", () => {
  const folder = folderWith(files);
  const draw = (format) => cfgtest(folder, ["cover", "--fn", "gcd", "--format", format]);
  assert.match(draw("dot"), /f0_2 -> f0_4 \[label=" false: missed", style="dashed/);
  assert.match(draw("mermaid"), /f0_2 -\.->\|"false: missed"\| f0_4/);
  assert.deepEqual(draw("svg").match(/class="[^"]*missed"/g), ['class="edge missed"', 'class="edge back missed"', 'class="node missed"']);
});

test("a missed prime path is lit", () =>
  visit(url, async (page) => {
    await page.getByRole("table").getByRole("link", { name: "gcd", exact: true }).click();
    await page.getByRole("tab", { name: "Prime-path" }).click();
    await rowOf(page, "0 1 5 6").click();
    assert.deepEqual(await all(page, ".item.open .verdict"), ["missed"]);
    const steps = { nodes: { 0: "1", 1: "2", 5: "3", 6: "4" }, edges: ["0 1", "1 5", "5 6"], lines: { 1: "1", 2: "2", 9: "3", 10: "4" } };
    assert.deepEqual(await lit(page), steps);
  }));

test("a key goes from gap to gap, through all functions and round again", () =>
  visit(url, async (page) => {
    const seen = [];
    for (const key of "nnnnnp") {
      await press(page, key);
      seen.push(`${await all(page, "h1")} ${await all(page, ".item.open.missed .label")}`);
    }
    assert.deepEqual(seen, ["ordered E1", "ordered E2", "gcd E1", "gcd E2", "ordered E1", "gcd E2"]);
  }));

// The report of a plain analysis, and of a plain graph.

import assert from "node:assert/strict";
import { test } from "node:test";

import { all, fixture, lit, press, report, rowOf, visit } from "./support.js";

const MARKUP = fixture("rust/markup_in_source.rs");
const url = report({ "src/gcd.rs": fixture("rust/gcd.rs"), "src/markup.rs": MARKUP });
const gcd = `${url}#file=src/gcd.rs&fn=gcd&criterion=prime-path`;
const ROUND_AND_OUT = {
  nodes: { 2: "1", 3: "2", 1: "3", 5: "4", 6: "5" },
  edges: ["1 5", "2 3", "3 1", "5 6"],
  lines: { 3: "1", 4: "2", 2: "3", 9: "4", 10: "5" },
};

function ifs(count) {
  return { "big.rs": `fn big(x: u32) {\n${"    if x > 1 { f(); }\n".repeat(count)}}\n` };
}

test("the overview has the riskiest first, and sorts and filters", () =>
  visit(url, async (page) => {
    const names = () => all(page, "tbody a");
    assert.deepEqual(await names(), ["markup", "smallest_factor", "ordered", "gcd"]);
    await page.getByRole("button", { name: "Function", exact: true }).click();
    assert.deepEqual(await names(), ["gcd", "markup", "ordered", "smallest_factor"]);
    await page.getByRole("searchbox").fill("gcd.rs OR");
    assert.deepEqual(await names(), ["ordered", "smallest_factor"]);
    await page.reload();
    assert.deepEqual(await names(), ["ordered", "smallest_factor"]);
    await page.getByRole("button", { name: "Files" }).click();
    assert.deepEqual(await all(page, "tbody td"), ["src/gcd.rs", "2", "8", "4"]);
  }));

test("a prime path is lit step by step in the graph and the source, and has a link", () =>
  visit(url, async (page) => {
    await page.getByRole("table").getByRole("link", { name: "gcd", exact: true }).click();
    await page.getByRole("tab", { name: "Prime-path" }).click();
    assert.deepEqual(await all(page, ".complexity b"), ["3", "3", "3"]);
    assert.equal(await page.locator(".item").count(), 13);
    await rowOf(page, "2 3 1 5 6").click();
    assert.deepEqual(await lit(page), ROUND_AND_OUT);
    assert.deepEqual(await all(page, ".item.open .words"), ["x > y is true, then x != y is false"]);
    assert.deepEqual(await all(page, ".side"), ["false", "true"]);
    await visit(page.url(), async (linked) => assert.deepEqual(await lit(linked), ROUND_AND_OUT));
    await page.goBack();
    await page.locator(".overview").waitFor();
  }));

test("a cycle numbers its first node twice, and a test path says what it tours", () =>
  visit(gcd, async (page) => {
    await rowOf(page, "1 2 3 1").click();
    assert.deepEqual((await lit(page)).nodes, { 1: "1,4", 2: "2", 3: "3" });
    const label = await page.locator(".item.open .label").textContent();
    await page.locator(".tours a").first().click();
    await page.locator('.item.open[data-item^="T"]').waitFor();
    assert.ok((await all(page, ".tours a")).includes(label));
    assert.equal((await lit(page)).nodes[0], "1");
  }));

test("a line or a node shows the requirements through it", () =>
  visit(gcd, async (page) => {
    const routes = await all(page, ".route");
    const through = (node) => routes.filter((route) => route.split(" ").includes(node));
    await page.locator('.line[data-line="4"]').click();
    assert.deepEqual(await all(page, ".route"), through("3"));
    await page.locator('.node[data-node="5"]').click();
    assert.deepEqual(await all(page, ".route"), through("5"));
    assert.equal(through("5").length, 3);
    await press(page, "Escape");
    assert.deepEqual(await all(page, ".route"), routes);
  }));

test("it all works by keyboard", () =>
  visit(url, async (page) => {
    await press(page, "/");
    await page.keyboard.type("gcd");
    await press(page, "Enter", "ArrowDown", "ArrowDown", "Enter");
    await page.getByRole("heading", { name: "gcd" }).waitFor();
    await press(page, "]");
    const row = (await all(page, ".route")).indexOf("2 3 1 5 6");
    await press(page, ...Array(row + 1).fill("ArrowDown"));
    assert.deepEqual(await lit(page), ROUND_AND_OUT);
    await press(page, "ArrowRight", "ArrowRight", "ArrowRight");
    assert.deepEqual(await all(page, ".node.current", "data-node"), ["1"]);
    assert.deepEqual(await all(page, ".piece.current"), ["x != y"]);
    assert.deepEqual(await all(page, ".stepper .words"), ["x != y is false"]);
    await press(page, "Escape", ".", ".");
    assert.deepEqual(await all(page, ".node.chosen", "data-node"), ["1"]);
    await press(page, "Escape", "Escape");
    assert.equal(await page.getByRole("searchbox").inputValue(), "gcd");
  }));

test("source text stays text, and is lit in the right place after wide characters", async () => {
  const saved = `\ufeff${MARKUP.replaceAll("\n", "\r\n")}`;
  await visit(report({ "a&b #1.rs": saved }), async (page) => {
    assert.deepEqual(await all(page, ".line code"), MARKUP.split("\n").slice(0, 13));
    assert.equal(await page.locator("#x").count(), 0);
    await page.locator(".item", { hasText: "direction > 1 is true" }).click();
    await page.reload();
    await press(page, "ArrowRight");
    assert.deepEqual(await all(page, ".piece.current"), ["direction > 1"]);
    assert.equal(await page.title(), "markup · cfgtest");
  });
});

test("functions of one name have links of their own, and a dead link says so", async () => {
  const twins = report({ "a.rs": "#[cfg(unix)]\nfn f() { one() }\n#[cfg(not(unix))]\nfn f() { two() }\n" });
  await visit(`${twins}#file=a.rs&fn=f&nth=2`, async (page) => assert.deepEqual(await all(page, ".line code"), ["fn f() { two() }"]));
  await visit(`${twins}#file=a.rs&fn=g`, async (page) => assert.deepEqual(await all(page, ".message"), ["This report has no g in a.rs."]));
});

test("a long table grows as it is scrolled, and its last function opens", () => {
  const many = Array.from({ length: 150 }, (_, n) => `fn f${n}() { call(${n}) }\n`).join("");
  return visit(report({ "a.rs": many }), async (page) => {
    await press(page, "End");
    await page.getByRole("link", { name: "f149" }).click();
    await page.getByText("fn f149() { call(149) }").waitFor();
  });
});

test("what could not be read is named", () =>
  visit(report({ "bad.rs": "fnn f() {}\n" }, [], 2), async (page) => {
    assert.match(await page.locator(".remarks.error li").textContent(), /^bad\.rs:1:1: /);
  }));

test("conditions have a truth table, and data flow a path", () =>
  visit(report({ "a.rs": fixture("rust/gcd.rs") }, ["--fn", "smallest_factor", "--criterion", "mcdc,all-uses"]), async (page) => {
    await press(page, "j");
    assert.deepEqual(await all(page, ".truth td"), ["true", "true", "true", "false", "–", "false"]);
    await press(page, "]", "j");
    assert.match(await page.locator(".item.open .words").textContent(), /^p, set at line 11, used by /);
    assert.equal((await lit(page)).nodes[0], "1");
  }));

test("a large graph pans and zooms", () =>
  visit(report(ifs(40)), async (page) => {
    const box = () => page.locator(".picture").boundingBox();
    const pane = await page.locator(".viewport").boundingBox();
    const opened = await box();
    await page.mouse.move(pane.x + 40, pane.y + 400);
    await page.mouse.down();
    await page.mouse.move(pane.x + 40, pane.y + 100, { steps: 3 });
    await page.mouse.up();
    assert.equal(Math.round(opened.y - (await box()).y), 300);
    await press(page, "+");
    assert.ok((await box()).height > opened.height * 1.2);
    await press(page, "0");
    assert.ok((await box()).height <= pane.height);
    assert.match(await page.locator(".facts").textContent(), /≈ 1\.0×1012/);
  }));

test("a huge graph says that it is not drawn, until it is asked for", () =>
  visit(report(ifs(1600), ["--criterion", "node", "--plan", "none"]), async (page) => {
    assert.equal(await page.locator(".node").count(), 0);
    await page.getByRole("button", { name: "Draw it anyway" }).click();
    assert.equal(await page.locator(".node").count(), 3202);
  }));

test("it follows the system into the dark, and fits a narrow window", async () => {
  const phone = { viewport: { width: 375, height: 700 }, colorScheme: "dark" };
  const paper = () => Number(getComputedStyle(document.body).backgroundColor.match(/\d+/)[0]);
  for (const address of [url, gcd]) {
    await visit(address, async (page) => {
      assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 375);
      assert.ok((await page.evaluate(paper)) < 40);
      await page.getByRole("button", { name: "Light or dark" }).click();
      assert.equal(await page.evaluate(paper), 255);
    }, phone);
  }
});

test("a plain graph shows what its given paths miss", () => {
  const files = { "door.txt": "initial: shut\nfinal: gone\nshut open\nopen shut\nopen open\nshut gone\n", "tests.txt": "shut open shut gone\n" };
  return visit(report(files, ["--graph", "door.txt", "--tests", "tests.txt"]), async (page) => {
    assert.deepEqual(await all(page, ".picture .edge.missed", "data-edge"), ["open open"]);
    await press(page, "n");
    await page.locator(".item.open").waitFor();
    assert.deepEqual(await lit(page), { nodes: { open: "1–2" }, edges: ["open open"], lines: {} });
  });
});

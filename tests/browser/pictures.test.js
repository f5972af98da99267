// Graphviz, Mermaid and a browser read the pictures, and show the source's text as it was written.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";

import { all, cfgtest, fixture, folderWith, visit } from "./support.js";

const folder = folderWith({
  "gcd.rs": fixture("rust/gcd.rs"),
  "loops.rs": fixture("rust/loops.rs"),
  "markup.rs": fixture("rust/markup_in_source.rs"),
  "states.txt": 'initial: end\nfinal: <b>\nend subgraph\nsubgraph subgraph\nsubgraph a&lt\\\na&lt\\ <b>\n',
  "tests.txt": 'end subgraph a&lt\\ <b>\n',
});
const CALLS = [["."], ["--graph", "states.txt", "--tests", "tests.txt"]];

/** The text of each node and the number of edges, by the JSON report. */
function expected(call) {
  const graphs = JSON.parse(cfgtest(folder, [...call, "--criterion", "node", "--format", "json"])).functions.map((fn) => fn.graph);
  const nodes = graphs.flatMap((graph) => graph.nodes).filter(({ kind }) => kind !== "entry" && kind !== "exit");
  const texts = nodes.flatMap((node) => (node.text ?? node.id).split("\n"));
  return { texts: texts.filter((text) => text.length <= 44), edges: graphs.flatMap((graph) => graph.edges).length };
}

async function assertShows(page, call, { node, edge }) {
  const { texts, edges } = expected(call);
  const shown = (await all(page, node)).map(unspaced);
  assert.ok(texts.length >= 4);
  assert.deepEqual(texts.filter((text) => !shown.some((label) => label.includes(unspaced(text)))), []);
  assert.equal(await page.locator(edge).count(), edges);
}

/** A node wraps its text. */
function unspaced(text) {
  return text.replace(/\s/g, "");
}

function saved(name, text) {
  writeFileSync(join(folder, name), text);
  return pathToFileURL(join(folder, name)).href;
}

for (const call of CALLS) {
  test(`Graphviz draws the DOT of ${call.join(" ")}`, async () => {
    const drawn = execFileSync("dot", ["-Tsvg"], { input: cfgtest(folder, [...call, "--format", "dot"]) });
    await visit(saved("dot.svg", drawn), (page) => assertShows(page, call, { node: ".node", edge: ".edge" }));
  });

  test(`Mermaid draws the flowchart of ${call.join(" ")}`, async () => {
    const chart = cfgtest(folder, [...call, "--format", "mermaid"]);
    await visit(saved("blank.html", "<!doctype html><body>"), async (page) => {
      await page.addScriptTag({ path: fileURLToPath(new URL("node_modules/mermaid/dist/mermaid.min.js", import.meta.url)) });
      await page.evaluate(async (text) => (document.body.innerHTML = (await mermaid.render("chart", text)).svg), chart);
      await assertShows(page, call, { node: ".node", edge: ".flowchart-link" });
    });
  });

  test(`the SVG of ${call.join(" ")} is well formed, and its text fits`, async () => {
    await visit(saved("own.svg", cfgtest(folder, [...call, "--format", "svg"])), async (page) => {
      assert.equal(await page.locator("parsererror").count(), 0);
      await assertShows(page, call, { node: ".node", edge: ".edge" });
      const spills = (nodes) => nodes.filter((node) => node.getBBox().width > node.firstChild.getBBox().width);
      assert.deepEqual(await page.$$eval(".node", spills), []);
    });
  });
}

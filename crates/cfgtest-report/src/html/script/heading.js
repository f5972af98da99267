// The top of a function's view: its name, its complexity three ways, and what the graph leaves out.

function heading(fn, detail) {
  const file = html("a", { href: address({ list: "functions", file: fn.file }) }, placeOf(fn));
  const name = html("div.title", {}, html("h1", {}, fn.path, fn.test && html("span.tag", {}, "test")), file);
  const facts = html(
    "dl.facts",
    {},
    detail ? complexities(fn, detail) : fact("Complexity", fn.complexity),
    fact("Prime paths", shortCount(fn.primePaths)),
    fn.edges && fact("Edges run", fraction(fn.edges), meter(fn.edges)),
  );
  const notes = [fn.reason && `Not measured: ${fn.reason}.`, ...(detail?.notes ?? [])].filter(isPresent);
  return html("header.heading", {}, name, facts, notes.length > 0 && remarkList("note", plural(notes.length, "note"), notes));
}

function fact(name, value, ...rest) {
  return html("div", {}, html("dt", {}, name), html("dd", {}, html("b", {}, value), rest));
}

function complexities(fn, { complexity, nodes, edges }) {
  const { regions, crossings, edgesNodes, predicates } = complexity;
  // A plain graph's ends are joined before it is counted, so its own edges and nodes may not add up.
  const addsUp = edges.length - nodes.length + 2 === edgesNodes;
  const working = (text) => html("span.faint", {}, text);
  return html(
    "div.complexity",
    { role: "group", "aria-label": "Cyclomatic complexity, three ways" },
    fact("Complexity: regions", fullCount(regions), crossings > 0 && working(`with ${plural(crossings, "crossing")}`)),
    fact("edges − nodes + 2", fullCount(edgesNodes), addsUp && working(`= ${edges.length} − ${nodes.length} + 2`)),
    fact("predicates + 1", fullCount(predicates), working(`= ${predicates - 1} + 1`)),
  );
}

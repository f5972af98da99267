// The report, read from the JSON in the page. index.rs, detail.rs and listing.rs write it.

const DOCUMENTS = 'script[type="application/json"]';
const parsedGroups = [];
const report = readIndex(JSON.parse(document.querySelector(DOCUMENTS).textContent));

function readIndex(index) {
  let id = 0;
  const functions = index.files.flatMap(([file, rows]) => {
    const seen = new Map();
    return rows.map(([path, line, kind, test, complexity, primePaths, measured]) => {
      const nth = (seen.get(path) ?? 0) + 1;
      seen.set(path, nth);
      return { id: id++, file, path, nth, line, kind, test, complexity, primePaths, ...measured };
    });
  });
  return { ...index, functions };
}

/** The functions come last in the file. If it is still being read, this puts off `action` until it has been. */
function waitsForFunctions(action) {
  const waits = document.readyState === "loading";
  if (waits) addEventListener("DOMContentLoaded", action);
  return waits;
}

/** The graph, source and requirements of `fn`, or null if the report has only its numbers. */
function detailOf(fn) {
  const group = Math.floor(fn.id / report.group);
  parsedGroups[group] ??= JSON.parse(document.querySelectorAll(DOCUMENTS)[1 + group].textContent);
  const raw = parsedGroups[group][fn.id % report.group];
  if (!raw) return null;
  const nodes = raw.nodes.map(readNode);
  const edges = raw.edges.map((edge) => readEdge(edge, nodes, raw.phrases));
  for (const edge of edges) edge.from.edges.set(edge.to, edge);
  const [regions, crossings, edgesNodes, predicates] = raw.complexity;
  return {
    complexity: { regions, crossings, edgesNodes, predicates },
    source: raw.source && { text: raw.source[0], firstLine: raw.source[1] },
    width: raw.size[0],
    height: raw.size[1],
    nodes,
    edges,
    tabs: raw.tabs.map((tab) => readTab(tab, nodes, raw.phrases)),
    notes: raw.notes,
  };
}

function readNode([name, line, spans, classes, tag, lines, [x, y], [width, height], [tagX, textX], outline], id) {
  const shape = { classes, tag, lines, x, y, width, height, tagX, textX, outline };
  return { id, name: name ?? String(id), line, spans, mark: markIn(classes), edges: new Map(), ...shape };
}

function readEdge([[from, to], side, phrase, gapNote, classes, line, head, label], nodes, phrases) {
  return {
    from: nodes[from],
    to: nodes[to],
    side: side === null ? null : String(side),
    words: phrases[phrase],
    mark: markIn(classes),
    label: label && { text: label[0], x: label[1][0], y: label[1][1], width: label[1][2] },
    gapNote,
    classes,
    line,
    head,
  };
}

function markIn(classes) {
  return /missed|excluded/.exec(classes)?.[0];
}

function readTab(tab, nodes, phrases) {
  const items = (list, prefix) =>
    (tab[list] ?? []).map(([walks, told, extras], index) => ({
      list,
      label: `${prefix}${index + 1}`,
      walks: walks.map((walk) => walk.map((id) => nodes[id])),
      words: told.map((phrase) => phrases[phrase]),
      ...extras,
    }));
  return { ...tab, requirements: items("requirements", tab.prefix), tests: items("tests", "T"), given: items("given", "G") };
}

/** Each visit of `item` to a node, numbered from 1, with the edge by which it leaves. */
function stepsOf(item) {
  const visits = item.walks.flatMap((walk) => walk.map((node, at) => ({ node, edge: node.edges.get(walk[at + 1]) })));
  return visits.map((visit, index) => ({ ...visit, number: index + 1 }));
}

function isMissed(item) {
  return item.covered === false;
}

function groupBy(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key).push(item);
  }
  return groups;
}

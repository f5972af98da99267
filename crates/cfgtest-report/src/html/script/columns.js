// The columns of the overview's two tables.

function functionColumns() {
  const name = (fn) => [linkTo(fn), fn.test && html("span.tag", {}, "test"), html("span.below", {}, placeOf(fn))];
  const primePaths = { key: "prime-path", title: "Prime paths", numeric: true, value: (fn) => magnitude(fn.primePaths) };
  const coverage = report.totals.map(({ criterion }, at) => coverageColumn(criterion, (fn) => fn.tallies?.[at], at === 0));
  return [
    { key: "name", title: "Function", ascending: true, value: (fn) => fn.path.toLowerCase(), cell: name },
    { key: "place", title: "Place", ascending: true, value: (fn) => fn.id, cell: placeOf },
    complexityColumn("Complexity"),
    ...(report.measured ? [...coverage, ...riskColumns()] : [{ ...primePaths, cell: (fn) => shortCount(fn.primePaths) }]),
  ];
}

function fileColumns() {
  const link = ({ file }) => html("a", { href: address({ list: "functions", file }) }, file);
  return [
    { key: "name", title: "File", ascending: true, value: (row) => row.file, cell: link },
    numberColumn("functions", "Functions", (row) => row.functions),
    numberColumn("total", "Total complexity", (row) => row.total),
    complexityColumn("Highest complexity"),
    ...(report.measured ? [coverageColumn("edge", (row) => row.edges, false), ...riskColumns()] : []),
  ];
}

/** A row for each file that `functions` are in. A file is as risky as its riskiest function. */
function filesOf(functions) {
  return [...groupBy(functions, (fn) => fn.file)].map(([file, inFile]) => {
    const measured = inFile.filter((fn) => fn.edges);
    const edges = (part) => measured.reduce((sum, fn) => sum + Number(fn.edges[part]), 0);
    return {
      file,
      functions: inFile.length,
      total: inFile.reduce((sum, fn) => sum + fn.complexity, 0),
      complexity: inFile.reduce((most, fn) => Math.max(most, fn.complexity), 0),
      edges: measured.length ? { covered: edges("covered"), count: edges("count") } : undefined,
      riskiest: measured[0],
    };
  });
}

function linkTo(fn) {
  return html("a.name", { href: addressOf(fn), title: fn.path }, fn.path);
}

function placeOf(fn) {
  return fn.kind === "graph" ? fn.file : `${fn.file}:${fn.line}`;
}

function numberColumn(key, title, value, hint) {
  const cell = (row) => (isPresent(value(row)) ? fullCount(Math.round(value(row))) : html("span.faint", {}, "–"));
  return { key, title, hint, numeric: true, value, cell };
}

function complexityColumn(title) {
  const cell = (row) => html(`span.level.band-${bandOf(row.complexity)}`, {}, fullCount(row.complexity));
  return { key: "complexity", title, numeric: true, value: (row) => row.complexity, cell };
}

function coverageColumn(criterion, tallyOf, explains) {
  const cell = (row) => {
    const tally = tallyOf(row);
    if (!tally) return html("span.faint", { title: row.reason }, explains && row.reason ? "not measured" : "–");
    return tally.count === "0" ? html("span.faint", {}, "–") : [html("span", {}, fraction(tally)), meter(tally)];
  };
  const value = (row) => tallyOf(row) && share(tallyOf(row));
  return { key: criterion, title: sentence(criterion), hint: report.criteria[criterion], numeric: true, ascending: true, value, cell };
}

function riskColumns() {
  const formula = "complexity² × (share of edges missed)³ + complexity";
  return [
    numberColumn("missed", "Missed edges", (row) => row.edges && row.edges.count - row.edges.covered),
    numberColumn("risk", "Risk", (row) => risk(row.riskiest ?? row), formula),
  ];
}

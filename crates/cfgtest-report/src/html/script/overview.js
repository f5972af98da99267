// The overview: totals, then functions or files, the riskiest first.

const COMPLEXITY_BANDS = [
  { name: "1–5", most: 5 },
  { name: "6–10", most: 10 },
  { name: "11–20", most: 20 },
  { name: "21+", most: Infinity },
];

/** The CRAP score, with edges for its coverage. What was not measured has none. */
function risk(fn) {
  return fn.edges && fn.complexity ** 2 * (1 - share(fn.edges)) ** 3 + fn.complexity;
}

function riskiestFirst() {
  const byPaths = sortedBy(report.functions, (fn) => magnitude(fn.primePaths), false);
  return sortedBy(sortedBy(byPaths, (fn) => fn.complexity, false), risk, false);
}

class Overview {
  title = "Overview";
  keys = {
    "/": () => this.filter.select(),
    j: () => this.table.move(1),
    k: () => this.table.move(-1),
  };

  constructor() {
    this.functions = riskiestFirst();
    this.table = new Table((sort, reversed) => this.#change({ sort, reversed: reversed && 1 }));
    this.filter = html("input", {
      type: "search",
      placeholder: "Filter by name or file",
      "aria-label": "Filter by name or file",
      oninput: () => this.#change({ filter: this.filter.value }),
      onkeydown: (event) => this.#leaveFilter(event),
    });
    this.tests = html("input", { type: "checkbox", onchange: () => this.#change({ tests: !this.tests.checked && "hidden" }) });
    this.lists = ["functions", "files"].map((list) =>
      html("button", { onclick: () => this.#change({ list, sort: null, reversed: null }) }, sentence(list)),
    );
    this.tally = html("span.faint", { role: "status" });
    const tests = report.functions.some((fn) => fn.test) && html("label", {}, this.tests, "Test code");
    const toolbar = html("div.toolbar", {}, html("div.segments", {}, this.lists), this.filter, tests, this.tally);
    this.element = html("main.overview", {}, totals(), remarks(), toolbar, this.table.element);
  }

  show(state) {
    this.state = state;
    const { filter = "", file, list, tests, reversed } = state;
    const words = filter.toLowerCase().split(/\s+/);
    const matches = (fn) => words.every((word) => `${fn.file} ${fn.path}`.toLowerCase().includes(word));
    const shown = this.functions.filter((fn) => (!file || fn.file === file) && !(tests && fn.test) && matches(fn));
    const [columns, rows] = list === "files" ? [fileColumns(), filesOf(shown)] : [functionColumns(), shown];
    const sort = state.sort ?? report.order ?? (report.measured ? "risk" : "complexity");
    this.table.show(columns, rows, sort, Boolean(reversed));
    if (this.filter.value !== filter) this.filter.value = filter;
    this.tests.checked = !tests;
    this.lists.forEach((button, at) => button.setAttribute("aria-pressed", (at === 1) === (list === "files")));
    const everyFile = html("button.chip", { onclick: () => this.#change({ file: null }) }, `in ${file}`, icon("cross"));
    replace(this.tally, plural(rows.length, list === "files" ? "file" : "function"), file && everyFile);
  }

  #change(changes) {
    rewriteAddress(address({ list: "functions", ...this.state, ...changes }));
    this.show(currentAddress());
  }

  #leaveFilter(event) {
    if (event.key === "Escape" && !this.filter.value) this.filter.blur();
    if (event.key !== "Enter" && event.key !== "ArrowDown") return;
    event.preventDefault();
    this.table.move(1);
  }
}

function sentence(name) {
  return name === "mcdc" ? "MC/DC" : name[0].toUpperCase() + name.slice(1);
}

function totals() {
  const { functions, files } = report;
  const card = (title, figure, ...rest) => html("div.card", {}, html("h2", {}, title), html("p.figure", {}, figure), rest);
  const aside = (...text) => html("p.faint", {}, text);
  const unmeasured = functions.filter((fn) => fn.reason).length;
  const places = aside(`in ${plural(files.length, "file")}`, unmeasured > 0 && `, ${fullCount(unmeasured)} not measured`);
  const coverage = report.totals.map(({ criterion, pooled, tally }) => {
    const figure = Number(tally.count) > 0 && !isBound(tally.count) ? percent(tally) : "–";
    const whole = `${fullCount(tally.covered)} of ${fullCount(tally.count)} covered`;
    const meaning = aside(pooled ? whole : "functions fully covered");
    return card(`${sentence(criterion)} coverage`, pooled ? figure : fraction(tally), meter(tally), meaning);
  });
  const [mostPaths] = sortedBy(functions, (fn) => magnitude(fn.primePaths), false);
  const paths = mostPaths && card("Most prime paths", shortCount(mostPaths.primePaths), aside("in ", linkTo(mostPaths)));
  return html("section.cards", {}, card("Functions", fullCount(functions.length), places), report.measured ? coverage : paths, bands());
}

/** How many functions have each level of complexity. */
function bands() {
  const groups = groupBy(report.functions, (fn) => bandOf(fn.complexity));
  const counts = COMPLEXITY_BANDS.map((_, band) => groups.get(band)?.length ?? 0);
  const row = (count, band) => [
    html("span.faint", {}, COMPLEXITY_BANDS[band].name),
    html("span", {}, count > 0 && html(`span.bar.band-${band}`, { style: `width:${(count / Math.max(...counts)) * 100}%` })),
    html("span", {}, fullCount(count)),
  ];
  return html("div.card", {}, html("h2", {}, "Functions by complexity"), html("div.bands", {}, counts.map(row)));
}

function bandOf(complexity) {
  return COMPLEXITY_BANDS.findIndex((band) => complexity <= band.most);
}

function remarks() {
  const { errors, notes } = report;
  return [
    errors.length > 0 && remarkList("error", `${plural(errors.length, "error")}: this report leaves out what could not be read`, errors),
    notes.length > 0 && remarkList("note", plural(notes.length, "note"), notes),
  ];
}

function remarkList(kind, summary, lines) {
  if (kind === "note" && lines.length === 1) return html("p.remarks", {}, withCode(lines[0]));
  const list = html("ul", {}, lines.map((line) => html("li", {}, withCode(line))));
  return html(`details.remarks.${kind}`, { open: kind === "error" && lines.length <= 3 && "" }, html("summary", {}, summary), list);
}

/** Sets what stands between backticks as code. */
function withCode(text) {
  return text.split(/`([^`]+)`/).map((part, at) => (at % 2 ? html("code", {}, part) : part));
}

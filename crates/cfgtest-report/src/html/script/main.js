// The frame of the page: which view an address shows, the keys, and the walk from gap to gap.

const KEY_HELP = [
  ["↓ ↑", "Next or previous row (or j, k)"],
  ["→ ←", "Next or previous step of the path (or l, h)"],
  ["n p", "Next or previous missed requirement"],
  ["] [", "Next or previous criterion"],
  ["t", "Requirements or test paths"],
  [". ,", "Requirements through the next or previous node"],
  ["+ - 0", "Zoom in, out, or to the whole graph"],
  ["/", "Filter the overview"],
  ["Esc", "Let go of a choice, then back to the overview"],
];
const ARROWS = { ArrowDown: "j", ArrowUp: "k", ArrowRight: "l", ArrowLeft: "h" };

const crumbs = html("nav.crumbs", { "aria-label": "Where you are" });
const message = html("span.message", { role: "status" });
const help = helpDialog();
let overview = null;
let view = null;
let tabbedTo = null;

document.body.append(topBar(), help);
addEventListener("hashchange", route);
addEventListener("keydown", pressed);
addEventListener("keyup", (event) => event.key === "Tab" && (tabbedTo = event.target));
addEventListener("pointerdown", () => (tabbedTo = null));
route();

function route() {
  const wanted = currentAddress();
  const only = report.functions.length === 1 && !wanted.list ? report.functions[0] : undefined;
  const fn = wanted.fn ? functionAt(wanted) : only;
  if (fn && waitsForFunctions(route)) return;
  const lost = wanted.fn && !fn;
  if (!view || view.fn !== fn) mount(fn ? viewOf(fn) : (overview ??= new Overview()));
  view.show(lost ? { filter: wanted.fn } : wanted);
  if (view === overview) scrollTo(0, overview.scrolled ?? 0);
  replace(message, lost && `This report has no ${wanted.fn} in ${wanted.file}.`);
}

/** Shows `hash` at once. Setting `location.hash` would lose a key that is pressed before the page follows. */
function go(hash) {
  history.pushState(null, "", hash);
  route();
}

function viewOf(fn) {
  const detail = detailOf(fn);
  if (detail) return new FunctionView(fn, detail);
  return { fn, title: fn.path, keys: {}, show() {}, element: html("main.function", {}, heading(fn, null)) };
}

function mount(next) {
  if (view && view === overview) overview.scrolled = scrollY;
  view?.element.remove();
  view = next;
  document.body.append(view.element);
  document.title = `${view.title} · cfgtest`;
  const home = view.fn ? html("a", { href: overviewAddress() }, "Overview") : html("span", {}, "Overview");
  const errors = report.errors.length > 0 && html("a.errors", { href: overviewAddress() }, plural(report.errors.length, "error"));
  replace(crumbs, home, view.fn && [icon("next"), html("span.name", {}, view.title), errors]);
  scrollTo(0, 0);
}

/** The overview as the reader left it. */
function overviewAddress() {
  return address({ list: "functions", ...overview?.state });
}

function topBar() {
  const hasGaps = report.measured || report.given;
  return html(
    "header.top",
    {},
    html("span.brand", { title: `cfgtest ${report.version}` }, icon("logo"), "cfgtest"),
    crumbs,
    message,
    hasGaps && html("button.next-gap", { onclick: () => goToGap(1) }, "Next gap", html("kbd", {}, "n")),
    iconButton("keys", "Keys (?)", () => help.showModal()),
    iconButton("theme", "Light or dark", switchTheme),
  );
}

function switchTheme() {
  const root = document.documentElement.style;
  const dark = root.colorScheme ? root.colorScheme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  root.colorScheme = dark ? "light" : "dark";
}

function helpDialog() {
  const row = ([keys, action]) => [html("dt", {}, keys.split(" ").map((key) => html("kbd", {}, key))), html("dd", {}, action)];
  const attributes = { "aria-label": "Keys", onclick: () => help.close() };
  return html("dialog", attributes, html("h2", {}, "Keys"), html("dl", {}, KEY_HELP.map(row)));
}

function pressed(event) {
  const { key, target } = event;
  const altGraph = event.getModifierState("AltGraph");
  if (!view || help.open || event.metaKey || ((event.ctrlKey || event.altKey) && !altGraph) || target.type === "search") return;
  // Arrows scroll the graph and the source once the reader has tabbed to them.
  if (key in ARROWS && tabbedTo === target && target.matches(".viewport, .source")) return;
  const keys = { n: () => goToGap(1), p: () => goToGap(-1), "?": () => help.showModal(), "/": goToFilter, ...view.keys };
  const action = keys[ARROWS[key] ?? key];
  if (!action) return;
  event.preventDefault();
  action();
}

function goToFilter() {
  go(overviewAddress());
  overview.filter.select();
}

/** Goes to the next missed requirement of the open criterion: in this function, then in those after it by risk. */
function goToGap(by) {
  if ((!report.measured && !report.given) || waitsForFunctions(() => goToGap(by))) return;
  const here = view.nextGap?.(by);
  if (here) return view.show({ criterion: view.criterion, show: here.label });
  const order = by > 0 ? riskiestFirst() : riskiestFirst().reverse();
  const at = order.indexOf(view.fn) + 1;
  const wanted = view.criterion;
  for (const fn of [...order.slice(at), ...order.slice(0, at)].filter(mayHaveGap)) {
    const gapsOf = (tab) => ((wanted ?? tab.criterion) === tab.criterion ? tab.requirements.filter(isMissed) : []);
    const tab = detailOf(fn)?.tabs.find((each) => gapsOf(each).length);
    if (tab) return go(addressOf(fn, tab.criterion, gapsOf(tab).at(Math.min(by, 0)).label));
  }
  replace(message, wanted ? `No ${wanted} requirement is missed.` : "Nothing is missed.");
}

function mayHaveGap(fn) {
  return report.given || fn.tallies?.some((tally) => tally && share(tally) < 1);
}

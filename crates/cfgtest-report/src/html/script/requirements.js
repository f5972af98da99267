// The requirements pane: a tab for each criterion, with its requirements and its test paths.

const LISTS = { requirements: "Requirements", tests: "Test paths", given: "Given paths" };
/** A row that is not chosen shows no more of a long path than this, and does not repeat `shared` phrases. */
const ABRIDGED = { phrases: 8, nodes: 40, shared: 3 };

class RequirementsPane {
  #rows = new Map();
  #item = null;

  /** `change(changes)` asks the view for another tab, list, item or filter. */
  constructor(fn, detail, change) {
    Object.assign(this, { fn, change });
    this.tabs = new Map(detail.tabs.map((tab) => [tab, this.#makeTab(tab)]));
    this.toolbar = html("div.toolbar", {});
    this.list = html("div.items", { role: "tabpanel" });
    const tabs = html("div.tabs", { role: "tablist" }, [...this.tabs.values()]);
    this.element = html("section.requirements", { "aria-label": "Requirements" }, tabs, this.toolbar, this.list);
  }

  /** `items` are those of `tab[list]` that pass through what is `chosen`. */
  show({ tab, list, chosen }, items) {
    this.tab = tab;
    for (const [each, button] of this.tabs) button.setAttribute("aria-selected", each === tab);
    const focused = [...this.toolbar.querySelectorAll("button")].indexOf(document.activeElement);
    replace(this.toolbar, this.#segments(tab, list), chosen ? this.#filter(chosen, items) : this.#description(tab, list));
    this.toolbar.querySelectorAll("button")[focused]?.focus();
    this.#item = null;
    this.above = new Map(items.map((item, at) => [item, items[at - 1]]));
    this.#rows = new Map(items.map((item) => [item, this.#makeRow(item)]));
    replace(this.list, [...this.#rows.values()], footnotes(tab, list, items).map((note) => html("p.footnote", {}, note)));
    this.list.scrollTop = 0;
  }

  /** Opens the row of `item`, and closes the one that was open. */
  select(item) {
    const hadFocus = this.list.contains(document.activeElement);
    const changed = [this.#item, item].filter((each) => this.#rows.has(each));
    this.#item = item;
    for (const each of changed) {
      const row = this.#makeRow(each);
      this.#rows.get(each).replaceWith(row);
      this.#rows.set(each, row);
    }
    const row = this.#rows.get(changed.at(-1));
    if (hadFocus) row?.firstChild.focus({ preventScroll: true });
    if (item) reveal(this.list, row, "nearest");
  }

  #makeTab(tab) {
    const count = tab.covered ? fraction(tab) : shortCount(tab.count);
    const hasGap = tab.covered && share(tab) < 1;
    const onclick = () => this.change({ tab, list: "requirements" });
    const figure = !tab.refusal && html(hasGap ? "span.count.missed" : "span.count", {}, count);
    return html("button", { role: "tab", onclick }, sentence(tab.criterion), figure);
  }

  #segments(tab, shown) {
    const lists = Object.keys(LISTS).filter((list) => list === "requirements" || tab[list].length);
    const button = (list) =>
      html("button", { "aria-pressed": String(list === shown), onclick: () => this.change({ list }) }, LISTS[list]);
    return html("div.segments", {}, lists.map(button));
  }

  #description(tab, list) {
    const toured = new Set(tab.tests.flatMap((test) => test.tours ?? [])).size;
    const text = {
      requirements: sentence(report.criteria[tab.criterion]),
      tests: `${plural(tab.tests.length, "path")} for ${plural(toured, "requirement")}`,
      given: plural(tab.given.length, "path"),
    }[list];
    return html("span.faint.description", { title: text }, text);
  }

  #filter(chosen, items) {
    const onclick = () => this.change({ chosen: null });
    return html("button.chip", { onclick, title: "Show all (Esc)" }, `${items.length} through ${chosen.name}`, icon("cross"));
  }

  #makeRow(item) {
    const open = item === this.#item;
    const onclick = (event) => {
      if (event.ctrlKey || event.metaKey || event.shiftKey) return;
      event.preventDefault();
      this.change({ item: open ? null : item });
    };
    const route = item.walks.map((walk) => abridged(walk.map((node) => node.name), open, ABRIDGED.nodes, item.words.length ? " " : " → "));
    const nodes = html(item.words.length ? "span.route" : "span.words", {}, route.join("  and  "));
    const link = html(
      "a",
      { href: this.#addressOf(item), onclick, "aria-current": open && "true" },
      html("span.label", {}, item.label),
      html("span.told", {}, item.words.length > 0 && (open ? told(item.words) : toldBriefly(item, this.above.get(item))), nodes, item.note && html("span.route", {}, item.note)),
      verdict(item.covered),
    );
    const more = open && [item.table && truthTable(item.table), this.#tours(item)];
    return html("div", { class: `item${isMissed(item) ? " missed" : ""}${open ? " open" : ""}`, "data-item": item.label }, link, more);
  }

  /** Links a test path to the requirements that it tours, and a requirement to the test paths that tour it. */
  #tours(item) {
    const index = this.tab.requirements.indexOf(item);
    const tourers = this.tab.tests.filter((test) => test.tours?.includes(index));
    const others = item.tours?.map((toured) => this.tab.requirements[toured]) ?? tourers;
    const links = others.map((other) => html("a.chip", { href: this.#addressOf(other) }, other.label));
    return links.length > 0 && html("p.tours", {}, html("span.faint", {}, item.tours ? "Tours" : "Toured by"), links);
  }

  #addressOf(item) {
    return addressOf(this.fn, this.tab.criterion, item.label);
  }
}

function abridged(names, whole, most, separator) {
  return (whole || names.length <= most ? names : [...names.slice(0, most), "…"]).join(separator);
}

function told(phrases, lead) {
  const then = () => html("span.then", {}, ", then ");
  return html("span.words", {}, lead, phrases.map((phrase, at) => [(at > 0 || lead) && then(), unquoted(phrase)]));
}

/** Type sets a statement apart here, as backticks do in a terminal. */
function unquoted(phrase) {
  const [, code, rest] = /^`(.*)`( [^`]*)$/.exec(phrase) ?? [];
  return code ? [token(code), html("span.then", {}, rest)] : token(phrase);
}

/** Long paths often start alike, so a row skips what the one `above` has said, and shows where they part. */
function toldBriefly({ words }, above) {
  const shared = above ? words.findIndex((phrase, at) => phrase !== above.words[at]) : 0;
  const skipped = shared >= ABRIDGED.shared ? shared : 0;
  const rest = words.slice(skipped, skipped + ABRIDGED.phrases);
  if (skipped + rest.length < words.length) rest.push("…");
  return told(rest, skipped > 0 && html("span.then", {}, `the first ${skipped} as in ${above.label}`));
}

function verdict(covered) {
  if (covered === undefined || covered === null) return null;
  return covered ? html("span.verdict.covered", {}, icon("tick"), "covered") : html("span.verdict.missed", {}, icon("cross"), "missed");
}

function truthTable({ line, conditions, rows }) {
  const cell = (value) => html("td", {}, value === null ? html("span.faint", {}, "–") : String(value));
  const head = html("tr", {}, conditions.map((text) => html("th", {}, token(text))), html("th.faint", {}, `decision, line ${line}`));
  const body = rows.map(([values, outcome, ran]) => html("tr", {}, values.map(cell), cell(outcome), ran !== null && html("td", {}, verdict(ran))));
  return html("div.truth", {}, html("table", {}, head, body));
}

function footnotes(tab, list, items) {
  if (tab.refusal) return [`${sentence(tab.refusal)}.`];
  const listed = `${fullCount(tab.requirements.length)} of ${fullCount(tab.count)} requirements are listed`;
  return [
    !items.length && (tab[list].length ? "None of those listed passes through here." : "This criterion asks for nothing here."),
    tab.truncated && `${listed}. Write the report with a higher --limit to see more.`,
    tab.excluded && tab.excluded !== "0" && `Not counted, as no test could run them: ${plural(tab.excluded, "requirement")}.`,
  ].filter(Boolean);
}

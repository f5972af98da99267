// The view of one function. It holds what the reader has chosen, and keeps the three panes in step with that.

class FunctionView {
  /** `chosen` is `{ nodes, name }`, and `step` an index into the steps of `item`. */
  #state = { tab: null, list: "requirements", chosen: null, item: null, step: null };
  #items = [];
  #steps = [];

  keys = {
    j: () => this.#moveItem(1),
    k: () => this.#moveItem(-1),
    l: () => this.#moveStep(1),
    h: () => this.#moveStep(-1),
    "]": () => this.#moveTab(1),
    "[": () => this.#moveTab(-1),
    ".": () => this.#moveNode(1),
    ",": () => this.#moveNode(-1),
    t: () => this.#moveList(),
    "+": () => this.graph.viewport.zoom(ZOOM.step),
    "=": () => this.graph.viewport.zoom(ZOOM.step),
    "-": () => this.graph.viewport.zoom(1 / ZOOM.step),
    0: () => this.graph.viewport.fit(),
    Escape: () => this.#retreat(),
  };

  constructor(fn, detail) {
    Object.assign(this, { fn, detail, title: fn.path });
    const choose = (nodes, name) => this.#choose(nodes, name);
    this.source = detail.source && new SourcePane(detail, choose);
    this.graph = new GraphPane(detail, choose);
    this.requirements = new RequirementsPane(fn, detail, (changes) => this.#change(changes));
    this.stepper = html("div.stepper", { "aria-live": "polite" });
    this.graph.element.append(legend(detail), this.stepper);
    const panes = html("div.panes", {}, this.source?.element, this.graph.element, this.requirements.element);
    this.element = html(this.source ? "main.function" : "main.function.no-source", {}, heading(fn, detail), panes);
  }

  /** Goes to the criterion and the item that an address names. The view is in the page by now. */
  show({ criterion, show }) {
    const { tabs, nodes } = this.detail;
    if (!this.opened) this.graph.viewport.open(nodes);
    this.opened = true;
    const tab = tabs.find((each) => each.criterion === criterion) ?? tabs[0];
    if (!tab) return;
    const item = Object.keys(LISTS).flatMap((list) => tab[list]).find((each) => each.label === show) ?? null;
    this.#change({ tab, list: item?.list ?? "requirements", chosen: null, item });
  }

  /** The next missed requirement of this tab, going down or up from the open one. */
  nextGap(by) {
    const { tab, item } = this.#state;
    const order = by > 0 ? tab?.requirements : tab?.requirements.toReversed();
    return order?.slice(order.indexOf(item) + 1).find(isMissed);
  }

  get criterion() {
    return this.#state.tab?.criterion;
  }

  #change(changes) {
    const relists = ["tab", "list", "chosen"].some((part) => part in changes);
    const state = Object.assign(this.#state, changes);
    if (!state.tab) return;
    if (relists) this.#relist();
    if (relists || "item" in changes) this.#select();
    this.#point();
    rewriteAddress(addressOf(this.fn, state.tab.criterion, state.item?.label));
  }

  #relist() {
    const { tab, list, chosen, item } = this.#state;
    const nodes = new Set(chosen?.nodes);
    this.#items = tab[list].filter((each) => !chosen || each.walks.some((walk) => walk.some((node) => nodes.has(node))));
    if (!this.#items.includes(item)) this.#state.item = null;
    this.requirements.show(this.#state, this.#items);
    for (const pane of this.#panes()) pane.outline([...nodes]);
  }

  #select() {
    const { item } = this.#state;
    this.#state.step = null;
    this.#steps = item ? stepsOf(item) : [];
    this.requirements.select(item);
    for (const pane of this.#panes()) pane.light(this.#steps);
    if (this.#steps.length) this.#reveal(this.#steps.map((step) => step.node));
  }

  #point() {
    const { item, step: at } = this.#state;
    const step = this.#steps[at];
    for (const pane of this.#panes()) pane.point(step);
    if (step) this.#reveal([step.node, step.edge?.to].filter(isPresent));
    if (!this.#steps.length) return replace(this.stepper, html("span.faint", {}, "Choose a requirement to light its path."));
    const focused = [...this.stepper.children].indexOf(document.activeElement);
    replace(
      this.stepper,
      html("b", {}, item.label),
      iconButton("previous", "Previous step (←)", () => this.#moveStep(-1)),
      html("span.faint", {}, step ? `step ${step.number} of ${this.#steps.length}` : plural(this.#steps.length, "step")),
      iconButton("next", "Next step (→)", () => this.#moveStep(1)),
      step && html("span.words", {}, token(step.edge?.words ?? step.node.lines.at(-1))),
    );
    this.stepper.children[focused]?.focus();
  }

  #panes() {
    return [this.source, this.graph].filter(isPresent);
  }

  #reveal(nodes) {
    this.graph.viewport.show(nodes);
    this.source?.reveal(nodes[0]);
  }

  /** Choosing the same thing again lets it go. */
  #choose(nodes, name) {
    const again = this.#state.chosen?.name === name;
    this.#change({ chosen: again ? null : { nodes, name } });
    this.#reveal(nodes);
  }

  #moveItem(by) {
    this.#change({ item: neighbour(this.#items, this.#state.item, by) ?? null });
  }

  #moveStep(by) {
    const step = neighbour(this.#steps, this.#steps[this.#state.step], by);
    if (step) this.#change({ step: step.number - 1 });
  }

  #moveTab(by) {
    this.#change({ tab: neighbour(this.detail.tabs, this.#state.tab, by), list: "requirements" });
  }

  #moveList() {
    const lists = Object.keys(LISTS).filter((list) => this.#state.tab?.[list].length);
    this.#change({ list: neighbour(lists, this.#state.list, 1) ?? "requirements" });
  }

  #moveNode(by) {
    const node = neighbour(this.detail.nodes, this.#state.chosen?.nodes[0], by);
    this.#choose([node], `node ${node.name}`);
  }

  #retreat() {
    if (this.#state.item) this.#change({ item: null });
    else if (this.#state.chosen) this.#change({ chosen: null });
    else go(overviewAddress());
  }
}

/** The item after or before `current`, round the ends. From none, the first or the last. */
function neighbour(items, current, by) {
  const at = items.indexOf(current);
  return items.at(at < 0 ? Math.min(by, 0) : (at + by) % items.length);
}

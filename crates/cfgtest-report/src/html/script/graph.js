// The graph pane: the layout that cfgtest worked out, with what is chosen, lit and missed marked in it.

/** A larger graph takes a browser seconds, so it is drawn only on request. */
const MOST_NODES_DRAWN = 3000;
const BASELINE = 20;
const LINE_HEIGHT = 16;

class GraphPane {
  #shapes = new Map();
  #marks = { lit: marker("lit"), current: marker("current"), chosen: marker("chosen") };
  #steps = [];

  /** `choose(nodes, name)` is called when a node is clicked. */
  constructor(detail, choose) {
    const { width, height } = detail;
    Object.assign(this, { detail, choose, edges: svg("g", {}), nodes: svg("g", {}), badges: svg("g", {}) });
    this.picture = svg("svg", { class: "picture", viewBox: `0 0 ${width} ${height}` }, this.edges, this.nodes, this.badges);
    this.viewport = new Viewport(this.picture, width, height);
    const tools = html(
      "div.tools",
      {},
      iconButton("plus", "Zoom in (+)", () => this.viewport.zoom(ZOOM.step)),
      iconButton("minus", "Zoom out (-)", () => this.viewport.zoom(1 / ZOOM.step)),
      iconButton("fit", "Show the whole graph (0)", () => this.viewport.fit()),
    );
    this.element = html("section.graph", {}, this.viewport.element, tools);
    if (detail.nodes.length <= MOST_NODES_DRAWN) this.#draw();
    else this.#offerToDraw();
  }

  /** Lights `steps` and numbers them. Everything else fades. */
  light(steps) {
    this.#steps = steps;
    if (!this.#shapes.size) return;
    this.#marks.lit(steps.flatMap((step) => [step.node, step.edge]).map((part) => this.#shapes.get(part)));
    this.#stackEdges();
    this.picture.classList.toggle("has-path", steps.length > 0);
    replace(this.badges, [...groupBy(steps, (step) => step.node)].map(([node, here]) => badge(node, here)));
  }

  point(step) {
    this.#marks.current([step?.node, step?.edge].map((part) => this.#shapes.get(part)));
  }

  outline(nodes) {
    this.#marks.chosen(nodes.map((node) => this.#shapes.get(node)));
  }

  #draw() {
    for (const edge of this.detail.edges) this.#drawEdge(edge);
    this.#stackEdges();
    fill(this.nodes, {}, this.detail.nodes.map((node) => this.#drawNode(node)));
  }

  /** Where edges share a line, a lit one lies on top, and one that ran over one that did not. */
  #stackEdges() {
    const shapes = sortedBy(this.detail.edges, (edge) => !edge.mark, true).map((edge) => this.#shapes.get(edge));
    replace(this.edges, sortedBy(shapes, (shape) => shape.classList.contains("lit"), true));
  }

  #offerToDraw() {
    const draw = () => {
      offer.remove();
      this.#draw();
      this.light(this.#steps);
    };
    const offer = html(
      "div.offer",
      {},
      html("p", {}, `This graph has ${plural(this.detail.nodes.length, "node")}, and is not drawn.`),
      html("button", { onclick: draw }, "Draw it anyway"),
    );
    this.element.append(offer);
  }

  #drawEdge(edge) {
    const shape = svg(
      "g",
      { class: edge.classes, "data-edge": `${edge.from.name} ${edge.to.name}` },
      svg("path", { class: "line", d: edge.line }),
      svg("path", { class: "head", d: edge.head }),
      edge.label && edgeLabel(edge.label),
    );
    this.#shapes.set(edge, shape);
  }

  #drawNode(node) {
    const onclick = () => this.choose([node], `node ${node.name}`);
    const shape = svg(
      "g",
      { class: node.classes, "data-node": node.name, transform: `translate(${node.x} ${node.y})`, onclick },
      node.line > 0 && svg("title", {}, `Line ${node.line}`),
      svg("path", { d: node.outline }),
      svg("text", { class: "tag", x: node.tagX, y: BASELINE }, node.tag),
      node.lines.map((line, row) => svg("text", { x: node.textX, y: BASELINE + row * LINE_HEIGHT }, line)),
    );
    this.#shapes.set(node, shape);
    return shape;
  }
}

function edgeLabel({ text, x, y, width }) {
  return [svg("rect", { x: x - width / 2, y: y - 6, width, height: 12 }), svg("text", { x, y: y + 3 }, text)];
}

/** The numbers of the steps at `node`, on its top left corner. */
function badge(node, steps) {
  const text = ranges(steps.map((step) => step.number));
  const width = Math.max(17, text.length * 6 + 9);
  return svg(
    "g",
    { class: "badge", "data-node": node.name, transform: `translate(${node.x + 10 - width / 2} ${node.y - 1})` },
    svg("rect", { x: -width / 2, y: -8.5, width, height: 17, rx: 8.5 }),
    svg("text", { y: 3.5 }, text),
  );
}

/** Explains the kinds of line that this graph has. */
function legend(detail) {
  const kinds = [
    ["back", "back edge"],
    ["missed", "missed"],
    ["excluded", "excluded"],
  ].filter(([kind]) => detail.edges.some((edge) => edge.classes.includes(kind)));
  const sample = (kind) =>
    svg(
      "svg",
      { viewBox: "0 0 28 10", width: 28, height: 10, class: `edge ${kind}` },
      svg("path", { class: "line", d: "M0 5h19" }),
      svg("path", { class: "head", d: "M27 5l-8-4v8z" }),
    );
  return html("div.legend", {}, kinds.map(([kind, text]) => html("span", {}, sample(kind), text)));
}

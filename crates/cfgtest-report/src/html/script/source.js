// The source pane: a function's text, with what is chosen, lit and missed marked in it.

class SourcePane {
  #lines = new Map();
  #pieces = new Map();
  #noted = [];
  #marks = { lit: marker("lit"), current: marker("current"), chosen: marker("chosen") };

  /** `choose(nodes, name)` is called when a line is clicked. */
  constructor(detail, choose) {
    this.detail = detail;
    this.choose = choose;
    const code = html("div.code", {}, this.#makeLines());
    this.element = html("section.source", { "aria-label": "Source", tabindex: 0 }, code);
    this.#noteGaps();
  }

  /** Lights `steps`, and numbers them in the margin. */
  light(steps) {
    for (const element of this.#noted) element.replaceChildren();
    this.#noted = [];
    const pieces = [...new Set(steps.map((step) => step.node))].flatMap((node) => this.#piecesOf(node));
    this.#marks.lit([...pieces, ...pieces.map((piece) => piece.closest(".line"))]);
    for (const [line, here] of groupBy(steps, (step) => this.#lineOf(step.node))) {
      if (!line) continue;
      line.margin.append(html("span.step", {}, ranges(here.map((step) => step.number))));
      const sides = here.map((step) => step.edge?.side).filter(isPresent);
      fill(line.sides, {}, sides.slice(0, 6).map((side) => html("span.side", {}, side)));
      if (sides.length > 6) line.sides.append("…");
      this.#noted.push(line.margin, line.sides);
    }
  }

  /** Marks the step that the reader is at, if any. */
  point(step) {
    this.#marks.current(step ? [...this.#piecesOf(step.node), this.#lineOf(step.node)?.element] : []);
  }

  outline(nodes) {
    this.#marks.chosen(nodes.flatMap((node) => this.#piecesOf(node)));
  }

  reveal(node) {
    const line = this.#lineOf(node);
    if (line) reveal(this.element, line.element);
  }

  #lineOf(node) {
    return this.#lines.get(node.line);
  }

  #piecesOf(node) {
    return this.#pieces.get(node) ?? [];
  }

  #makeLines() {
    const { text, firstLine } = this.detail.source;
    const [classes, owners] = [highlight(text), ownersOf(text, this.detail.nodes)];
    const starting = groupBy(this.detail.nodes, (node) => node.line);
    const lines = text.split("\n");
    const indent = lines.reduce((least, line) => Math.min(least, (line.search(/\S/) + 1 || Infinity) - 1), Infinity);
    let start = 0;
    return lines.map((line, index) => {
      const number = firstLine + index;
      const nodes = new Set(starting.get(number));
      const [first, last] = [Math.max(0, line.search(/\S/)), line.trimEnd().length];
      const pieces = runsOf(owners, start + first, start + last).map(([from, to, node]) => {
        const tokens = runsOf(classes, from, to).map(([a, b, name]) => token(text.slice(a, b), name));
        if (!node) return tokens;
        nodes.add(node);
        return this.#makePiece(node, tokens);
      });
      start += line.length + 1;
      return this.#makeLine(number, [...nodes], line.slice(indent, first), pieces);
    });
  }

  #makePiece(node, tokens) {
    const piece = html("span", { class: node.mark ? `piece ${node.mark}` : "piece" }, tokens);
    if (!this.#pieces.has(node)) this.#pieces.set(node, []);
    this.#pieces.get(node).push(piece);
    return piece;
  }

  #makeLine(number, nodes, indent, content) {
    const [margin, sides] = [html("span.margin", {}), html("span.sides", {})];
    const gutter = html("span.gutter", {}, html("span.line-number", {}, String(number)), margin);
    // A long line wraps to just inside its own indent.
    const style = `--hang:${indent.replaceAll("\t", "    ").length + 2}ch`;
    const text = html("div.text", { style }, html("code", {}, indent, content), sides);
    const element = html("div.line", { "data-line": number }, gutter, text);
    if (nodes.length) {
      element.classList.add("has-node");
      // A drag selects text, and is no choice.
      element.addEventListener("click", () => getSelection().isCollapsed && this.choose(nodes, `line ${number}`));
    }
    this.#lines.set(number, { element, margin, text, sides });
    return element;
  }

  /** Says beside each test that ran which side of it did not. */
  #noteGaps() {
    for (const node of this.detail.nodes) {
      if (node.mark === "missed") this.#lineOf(node)?.element.classList.add("gap");
    }
    for (const edge of this.detail.edges) {
      const line = this.#lineOf(edge.from);
      if (!line || !edge.gapNote) continue;
      line.element.classList.add("gap");
      line.text.append(html("span.gap-note", { title: `Missed: ${edge.words}` }, icon("cross"), edge.gapNote));
    }
  }
}

/** The node that runs each character. Where spans overlap, the shortest has it. */
function ownersOf(text, nodes) {
  const owners = new Array(text.length);
  const spans = nodes.flatMap((node) => node.spans.map(([start, end]) => ({ node, start, end })));
  spans.sort((a, b) => b.end - b.start - (a.end - a.start));
  for (const { node, start, end } of spans) owners.fill(node, start, end);
  return owners;
}

/** The stretches of `values[start..end]` that hold one value, as `[from, to, value]`. */
function runsOf(values, start, end) {
  const runs = [];
  for (let at = start; at < end; at++) {
    if (runs.length && runs.at(-1)[2] === values[at]) runs.at(-1)[1] = at + 1;
    else runs.push([at, at + 1, values[at]]);
  }
  return runs;
}

/** Characters that would reorder or hide the text around them are written out. */
function token(text, className) {
  const shown = text.replace(/[\0-\x08\x0b-\x1f\x7f\u202a-\u202e\u2066-\u2069]/g, (c) => `\\u{${c.charCodeAt(0).toString(16)}}`);
  return className ? html("span", { class: className }, shown) : shown;
}

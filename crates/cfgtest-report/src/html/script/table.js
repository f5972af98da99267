// A table that can be sorted by any column, and makes its rows only as the reader comes to them.

const PAGE_OF_ROWS = 100;

class Table {
  #rows = [];

  /**
   * A column is `{ key, title, hint, ascending, numeric, value(row), cell(row) }`. Rows that tie keep their order.
   * `resorted(key, reversed)` is called when a heading is clicked.
   */
  constructor(resorted) {
    Object.assign(this, { resorted, head: html("tr", {}), body: html("tbody", {}) });
    this.more = html("button.more", { onclick: () => this.#extend() }, "Show more");
    this.element = html("div.table", {}, html("table", {}, html("thead", {}, this.head), this.body), this.more);
    new IntersectionObserver(([{ isIntersecting }]) => isIntersecting && this.#extend(), { rootMargin: "600px" }).observe(this.more);
    this.body.addEventListener("click", (event) => {
      if (!event.target.closest("a") && getSelection().isCollapsed) event.target.closest("tr").querySelector("a")?.click();
    });
  }

  show(columns, rows, key, reversed) {
    const sorted = columns.find((column) => column.key === key) ?? columns[0];
    const ascending = Boolean(sorted.ascending) !== reversed;
    const hadFocus = this.head.contains(document.activeElement);
    this.columns = columns;
    this.#rows = sortedBy(rows, sorted.value, ascending);
    replace(this.head, columns.map((column) => this.#heading(column, column === sorted, reversed, ascending)));
    if (hadFocus) this.head.querySelector("[aria-sort] button").focus();
    replace(this.body, !rows.length && html("tr", {}, html("td.empty", { colspan: columns.length }, "Nothing matches.")));
    this.#extend();
  }

  /** Moves the focus down or up the rows. */
  move(by) {
    const row = document.activeElement.closest("tbody tr");
    const next = row ? this.body.rows[row.sectionRowIndex + by] : this.body.rows[0];
    next?.querySelector("a")?.focus();
  }

  #heading(column, isSorted, reversed, ascending) {
    const onclick = () => this.resorted(column.key, isSorted && !reversed);
    const sort = isSorted && (ascending ? "ascending" : "descending");
    return html("th", { class: classOf(column), "aria-sort": sort }, html("button", { title: column.hint, onclick }, column.title));
  }

  #extend() {
    const start = this.body.rows.length;
    const cells = (row) => this.columns.map((column) => html("td", { class: classOf(column) }, column.cell(row)));
    fill(this.body, {}, this.#rows.slice(start, start + PAGE_OF_ROWS).map((row) => html("tr", {}, cells(row))));
    this.more.hidden = this.body.rows.length >= this.#rows.length;
  }
}

function classOf(column) {
  return `${column.numeric ? "numeric" : "text"} column-${column.key}`;
}

/** Rows that have no value come last either way. */
function sortedBy(rows, valueOf, ascending) {
  const keyed = rows.map((row) => [valueOf(row), row]);
  const order = ([a], [b]) => isPresent(b) - isPresent(a) || (ascending ? 1 : -1) * ((a > b) - (a < b));
  return keyed.sort(order).map(([, row]) => row);
}

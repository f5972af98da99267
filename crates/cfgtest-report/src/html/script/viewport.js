// Panning and zooming a picture. It scrolls natively, so wheels, touch and arrow keys work as they do anywhere.

const ZOOM = { least: 0.02, legible: 0.72, opening: 1.4, most: 3, step: 1.25 };
const VIEW_PADDING = 28;

class Viewport {
  #scale = 1;

  constructor(picture, width, height) {
    Object.assign(this, { picture, width, height });
    this.element = html("div.viewport", { tabindex: 0, "aria-label": "Graph" }, picture);
    this.element.addEventListener("wheel", (event) => this.#wheel(event), { passive: false });
    this.element.addEventListener("pointerdown", (event) => this.#drag(event));
  }

  /** Shows all of the picture if it can then be read, or else its top, where the first of `boxes` is. */
  open(boxes) {
    const whole = this.#fittingScale();
    const across = (this.element.clientWidth - 2 * VIEW_PADDING) / this.width;
    this.#resize(whole >= ZOOM.legible ? Math.min(ZOOM.opening, whole) : Math.max(ZOOM.legible, Math.min(1, across)));
    const top = boxes.filter((box) => box.y * this.#scale < this.element.clientHeight);
    this.show([boxes[0], ...sortedBy(top, (box) => Math.abs(box.x - boxes[0].x), true)]);
  }

  fit() {
    this.#resize(Math.min(ZOOM.opening, this.#fittingScale()));
  }

  /** Zooms about a point of the window, by default the middle of the pane. */
  zoom(factor, x, y) {
    const pane = this.element.getBoundingClientRect();
    [x, y] = [x ?? pane.left + pane.width / 2, y ?? pane.top + pane.height / 2];
    const before = this.picture.getBoundingClientRect();
    this.#resize(this.#scale * factor);
    const after = this.picture.getBoundingClientRect();
    this.element.scrollBy(
      after.left + ((x - before.left) / before.width) * after.width - x,
      after.top + ((y - before.top) / before.height) * after.height - y,
    );
  }

  /** Brings into sight as many of `boxes` as fit, from the first on. */
  show(boxes) {
    const pane = this.element.getBoundingClientRect();
    const origin = this.picture.getBoundingClientRect();
    const across = boxes.map((box) => [box.x, box.x + box.width].map((x) => origin.left + x * this.#scale - pane.left));
    const down = boxes.map((box) => [box.y, box.y + box.height].map((y) => origin.top + y * this.#scale - pane.top));
    this.element.scrollBy(shiftToShow(across, this.element.clientWidth), shiftToShow(down, this.element.clientHeight));
  }

  #fittingScale() {
    const { clientWidth, clientHeight } = this.element;
    return Math.min((clientWidth - 2 * VIEW_PADDING) / this.width, (clientHeight - 2 * VIEW_PADDING) / this.height);
  }

  #resize(scale) {
    this.#scale = Math.min(ZOOM.most, Math.max(Math.min(ZOOM.least, this.#fittingScale()), scale, 1e-4));
    this.picture.setAttribute("width", this.width * this.#scale);
    this.picture.setAttribute("height", this.height * this.#scale);
  }

  /** A pinch on a touchpad arrives as the wheel with Ctrl. */
  #wheel(event) {
    if (!event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    this.zoom(Math.exp(-Math.max(-25, Math.min(25, event.deltaY)) / 100), event.clientX, event.clientY);
  }

  #drag(down) {
    if (down.pointerType !== "mouse" || down.button !== 0) return;
    const pane = this.element;
    // A press on the pane's own scroll bars is the browser's.
    if (down.target === pane && (down.offsetX >= pane.clientWidth || down.offsetY >= pane.clientHeight)) return;
    const [left, top] = [pane.scrollLeft, pane.scrollTop];
    const released = new AbortController();
    const move = (event) => {
      const [x, y] = [event.clientX - down.clientX, event.clientY - down.clientY];
      // Capturing the pointer also keeps the drag from ending in a click on a node.
      if (Math.hypot(x, y) > 4) pane.setPointerCapture(event.pointerId);
      pane.scrollTo(left - x, top - y);
    };
    addEventListener("pointermove", move, { signal: released.signal });
    addEventListener("pointerup", () => released.abort(), { signal: released.signal });
  }
}

/** How far to scroll along one axis to centre the first of `stretches` and those after it that fit in `size`. */
function shiftToShow(stretches, size) {
  let [low, high] = stretches[0];
  for (const [from, to] of stretches) {
    if (Math.max(high, to) - Math.min(low, from) > size - 2 * VIEW_PADDING) break;
    [low, high] = [Math.min(low, from), Math.max(high, to)];
  }
  return low >= VIEW_PADDING / 2 && high <= size - VIEW_PADDING / 2 ? 0 : (low + high - size) / 2;
}

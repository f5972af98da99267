// Making elements. Text only ever becomes a text node: nothing here parses markup.

/** `html("a.link.big", { href }, "text", child)`. Attributes and children that are null or false are left out. */
function html(selector, attributes, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  if (classes.length) element.className = classes.join(" ");
  return fill(element, attributes, children);
}

function svg(tag, attributes, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (isPresent(value)) element.setAttribute(name, value);
  }
  for (const child of children.flat(3)) if (isPresent(child)) element.append(child);
  return element;
}

function replace(element, ...children) {
  element.replaceChildren();
  return fill(element, {}, children);
}

function isPresent(value) {
  return value !== null && value !== undefined && value !== false;
}

const ICONS = {
  logo: "M8 1.5v4M8 5.5 3.5 10v4.5M8 5.5l4.5 4.5v4.5",
  previous: "M10 3.5 5.5 8l4.5 4.5",
  next: "M6 3.5 10.5 8 6 12.5",
  plus: "M3.5 8h9M8 3.5v9",
  minus: "M3.5 8h9",
  fit: "M2.5 6V2.5H6M10 2.5h3.5V6M13.5 10v3.5H10M6 13.5H2.5V10",
  cross: "m4 4 8 8M12 4l-8 8",
  tick: "m3 8.5 3.5 3.5L13 4.5",
  theme: "M13.5 9.5a6 6 0 1 1-7-7 4.8 4.8 0 0 0 7 7z",
  keys: "M1.5 4h13v8h-13zM5 9.5h6M4.5 6.5h0M8 6.5h0M11.5 6.5h0",
};

function icon(name) {
  return svg("svg", { class: "icon", viewBox: "0 0 16 16", "aria-hidden": "true" }, svg("path", { d: ICONS[name] }));
}

function iconButton(name, label, onclick) {
  return html("button.plain", { title: label, "aria-label": label, onclick }, icon(name));
}

/** Scrolls `pane` alone, never the page, and only if `element` is not all in sight. */
function reveal(pane, element, block = "center") {
  const [outer, inner] = [pane.getBoundingClientRect(), element.getBoundingClientRect()];
  if (inner.top >= outer.top && inner.bottom <= outer.bottom) return;
  const room = Math.max(0, outer.height - inner.height);
  const nearest = inner.top < outer.top ? 0 : room;
  pane.scrollTop += inner.top - outer.top - (block === "center" ? room / 3 : nearest);
}

/** Gives a class to some elements, and takes it from those that had it. */
function marker(className) {
  let marked = [];
  return (elements) => {
    for (const element of marked) element.classList.remove(className);
    marked = elements.filter(isPresent);
    for (const element of marked) element.classList.add(className);
  };
}

// Counts, as people read them. A count is a string of any number of digits, after a ">" if it is a lower bound.

function isBound(count) {
  return String(count).startsWith(">");
}

function digitsOf(count) {
  return String(count).replace(">", "");
}

/** Orders counts that are too large for a number. */
function magnitude(count) {
  const digits = digitsOf(count);
  return digits.length + Number(`0.${digits.slice(0, 15)}`);
}

/** With commas. `toLocaleString` would make a long table slow to draw. */
function grouped(digits) {
  const lead = digits.length % 3 || 3;
  return digits.slice(0, lead) + digits.slice(lead).replace(/\d{3}/g, ",$&");
}

function fullCount(count) {
  return (isBound(count) ? "at least " : "") + grouped(digitsOf(count));
}

/** At most about 11 characters. The whole number is in the tooltip. */
function shortCount(count) {
  const digits = digitsOf(count);
  const bound = isBound(count) ? "≥ " : "";
  if (digits.length <= 9) return bound + grouped(digits);
  const rounded = `${bound || "≈ "}${digits[0]}.${digits[1]}×10`;
  return html("span", { title: fullCount(count) }, rounded, html("sup", {}, String(digits.length - 1)));
}

function plural(count, noun) {
  return `${fullCount(count)} ${noun}${String(count) === "1" ? "" : "s"}`;
}

/** The share of `count` that is `covered`, from 0 to 1. It is 1 only if nothing is missed. */
function share({ covered, count }) {
  const [part, whole] = [covered, count].map((value) => BigInt(digitsOf(value)));
  return whole === 0n ? 1 : Number((part * 10000n) / whole) / 10000;
}

function percent(tally) {
  return `${Math.floor(share(tally) * 100 + 1e-9)}%`;
}

function fraction({ covered, count }) {
  return [shortCount(covered), html("span.faint", {}, " / ", shortCount(count))];
}

/** What is covered is solid and what is missed is hatched. */
function meter(tally) {
  return html("span.meter", { "aria-hidden": "true" }, html("span", { style: `width:${share(tally) * 100}%` }));
}

/** `[1, 2, 3, 7]` is "1–3, 7". */
function ranges(numbers) {
  const runs = [];
  for (const number of numbers) {
    if (runs.at(-1)?.[1] === number - 1) runs.at(-1)[1] = number;
    else runs.push([number, number]);
  }
  const shown = runs.slice(0, 2).map(([first, last]) => (first === last ? first : `${first}–${last}`));
  return shown.join(",") + (runs.length > 2 ? "…" : "");
}

// Colours for Rust source.

const KEYWORDS = new Set(
  `as async await break const continue crate dyn else enum extern false fn for if impl in let loop match mod move
   mut pub ref return self static struct super trait true type unsafe use where while yield`.split(/\s+/),
);

const TOKEN = new RegExp(
  [
    /(?<comment>\/\/.*|\/\*)/u,
    /(?<string>[bc]?r(?<hashes>#*)"[^]*?"\k<hashes>|[bc]?"[^"\\]*(?:\\[^][^"\\]*)*"|b?'(?:\\.[^'\n]{0,9}|[^'\\])')/u,
    /(?<keyword>'[\p{L}_]\w*|\?)/u,
    /(?<number>\d\w*(?:\.\d\w*)?)/u,
    /(?<word>(?:r#)?[\p{L}_][\p{L}\p{N}_]*)/u,
  ]
    .map((pattern) => pattern.source)
    .join("|"),
  "gu",
);

/** The class of each character of `text`, where it has one. */
function highlight(text) {
  const classes = new Array(text.length);
  TOKEN.lastIndex = 0;
  for (let match; (match = TOKEN.exec(text)); ) {
    if (match[0] === "/*") TOKEN.lastIndex = commentEnd(text, TOKEN.lastIndex);
    const kind = Object.keys(match.groups).find((name) => match.groups[name] !== undefined);
    const after = text.slice(TOKEN.lastIndex, TOKEN.lastIndex + 2);
    classes.fill(kind === "word" ? wordClass(match[0], after) : kind, match.index, TOKEN.lastIndex);
  }
  return classes;
}

function wordClass(word, after) {
  if (KEYWORDS.has(word)) return "keyword";
  if (/^(?:\p{Lu}|(?:[iu](?:8|16|32|64|128|size)|f32|f64|bool|char|str)$)/u.test(word)) return "type";
  return /^(?:\(|![^=])/.test(after) ? "call" : undefined;
}

/** Block comments nest. */
function commentEnd(text, start) {
  const delimiter = /\/\*|\*\//g;
  delimiter.lastIndex = start;
  for (let depth = 1; depth > 0; ) {
    const match = delimiter.exec(text);
    if (!match) return text.length;
    depth += match[0] === "/*" ? 1 : -1;
  }
  return delimiter.lastIndex;
}

// The address of each view: #file=src/lib.rs&fn=gcd&criterion=prime-path&show=P7

function address(parts) {
  const present = Object.entries(parts).filter(([, value]) => isPresent(value) && value !== "");
  return `#${new URLSearchParams(present)}`.replaceAll("%2F", "/").replaceAll("%3A", ":");
}

/** `nth` tells apart the functions of one file that have one name. A line would change with each edit. */
function addressOf(fn, criterion, item) {
  return address({ file: fn.file, fn: fn.path, nth: fn.nth > 1 && fn.nth, criterion, show: item });
}

function currentAddress() {
  return Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
}

/** Keeps the address bar in step with a view, without filling the history. */
function rewriteAddress(hash) {
  history.replaceState(null, "", hash);
}

function functionAt({ file, fn, nth = 1 }) {
  return report.functions.find((it) => it.file === file && it.path === fn && it.nth === Number(nth));
}

// Counts and sizes as text and as columns.

const OVERFLOW = "more than 2^63";

// A count is a number, a string of digits where a number would be rounded, or OVERFLOW.
const size = (count) => (count === OVERFLOW ? 2 ** 64 : Number(count));
const text = (count) => (count === OVERFLOW ? count : BigInt(count).toLocaleString("en"));
const plural = (count, noun) => `${text(count)} ${noun}${count === 1 ? "" : "s"}`;

function sum(a, b) {
  return a === OVERFLOW || b === OVERFLOW || BigInt(a) + BigInt(b) > 2n ** 63n ? OVERFLOW : BigInt(a) + BigInt(b);
}

function bytes(count) {
  const unit = Math.min(3, Math.floor(Math.log10(Math.max(1, count)) / 3));
  return `${Number((count / 1000 ** unit).toPrecision(3))} ${["B", "kB", "MB", "GB"][unit]}`;
}

function change(before, after, format = text) {
  if (before === OVERFLOW || after === OVERFLOW) return element("span", {}, "?");
  const delta = BigInt(after) - BigInt(before);
  if (!delta) return element("span", {}, "0");
  return element("span", {className: delta > 0 ? "bad" : "good"}, delta > 0 ? `+${format(delta)}` : `−${format(-delta)}`);
}

const countColumn = (title, get) => ({title, number: true, key: (row) => size(get(row)), show: (row) => text(get(row))});

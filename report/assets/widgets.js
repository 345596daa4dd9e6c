// Parts that know nothing of variants. Text reaches the page only as text nodes and properties.

function element(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

// Shows `quoted` parts of matgen's own sentences as code.
function prose(text) {
  return element("span", {}, ...text.split("`").map((part, i) => (i % 2 ? element("code", {}, part) : part)));
}

// A column has a `title`, a `key` to sort by, and optionally `show` and `number`. Long tables come
// a page at a time. `details` gives lines to put under a row. Gives the element, with `setRows`.
function table(columns, rows, {sortBy = -1, page = 10, empty = "None.", details = () => []} = {}) {
  let direction = columns[sortBy]?.number ? -1 : 1;
  let shown = page;
  const body = element("tbody");
  const note = element("p", {className: "soft"}, empty);
  const more = element("button", {className: "more", onclick: () => { shown *= 10; draw(); }});
  const heads = columns.map((column, index) => {
    const onclick = () => {
      direction = index === sortBy ? -direction : column.number ? -1 : 1;
      sortBy = index;
      draw();
    };
    return element("th", {className: column.number ? "number" : ""}, element("button", {onclick}, column.title));
  });
  const grid = element("table", {}, element("thead", {}, element("tr", {}, ...heads)), body);

  function compare(a, b) {
    const [left, right] = [a, b].map(columns[sortBy].key);
    if (!columns[sortBy].number) return direction * left.localeCompare(right, "en", {numeric: true});
    return direction * ((left > right) - (left < right));
  }

  function drawRow(row) {
    const cells = columns.map((column) =>
      element("td", {className: column.number ? "number" : ""}, (column.show ?? column.key)(row)));
    const lines = details(row).map((line) => element("div", {}, line));
    if (!lines.length) return [element("tr", {}, ...cells)];
    return [element("tr", {className: "continued"}, ...cells),
            element("tr", {}, element("td", {colSpan: columns.length}, ...lines))];
  }

  function draw() {
    const sorted = sortBy < 0 ? rows : [...rows].sort(compare);
    heads.forEach((head, index) => {
      head.ariaSort = index !== sortBy ? null : direction > 0 ? "ascending" : "descending";
    });
    body.replaceChildren(...sorted.slice(0, shown).flatMap(drawRow));
    more.hidden = rows.length <= shown;
    more.textContent = `Show more (${(rows.length - shown).toLocaleString("en")} left)`;
    grid.hidden = !rows.length;
    note.hidden = rows.length > 0;
  }

  draw();
  const setRows = (others) => { rows = others; draw(); };
  return element("div", {className: "table", setRows}, grid, note, more);
}

// Squarified treemap (Bruls, Huizing and van Wijk): a row grows while that makes its worst tile
// squarer. Gives {item, x, y, width, height} for each item that weighs anything.
function squarify(items, weigh, box) {
  const queue = items.map((item) => ({item, weight: weigh(item)})).filter((entry) => entry.weight > 0);
  queue.sort((a, b) => b.weight - a.weight);
  const scale = box.width * box.height / queue.reduce((sum, entry) => sum + entry.weight, 0);
  const areas = queue.map((entry) => entry.weight * scale);
  const tiles = [];
  let {x, y, width, height} = box;
  for (let first = 0, end; first < queue.length && width > 0 && height > 0; first = end) {
    const side = Math.min(width, height);
    const worst = (sum, smallest) => Math.max(side ** 2 * areas[first] / sum ** 2, sum ** 2 / (side ** 2 * smallest));
    let sum = areas[first];
    for (end = first + 1; end < queue.length && worst(sum + areas[end], areas[end]) <= worst(sum, areas[end - 1]); end++)
      sum += areas[end];
    const depth = sum / side;
    const upright = width >= height;
    for (let i = first, along = 0; i < end; along += areas[i++] / depth) {
      const length = areas[i] / depth;
      tiles.push(upright ? {item: queue[i].item, x, y: y + along, width: depth, height: length}
                         : {item: queue[i].item, x: x + along, y, width: length, height: depth});
    }
    [x, y, width, height] = upright ? [x + depth, y, width - depth, height] : [x, y + depth, width, height - depth];
  }
  return tiles;
}

function place(node, {x, y, width, height}) {
  Object.assign(node.style, {left: `${x}px`, top: `${y}px`, width: `${width}px`, height: `${height}px`});
  return node;
}

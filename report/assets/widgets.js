// Parts that know nothing of variants. Text reaches the page only as text nodes and properties.

const $ = (id) => document.getElementById(id);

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
// a page at a time. `details` gives lines to put under a row, and rows of a lower `rank` come first
// in any order. Gives the element, with `setRows`.
function table(columns, rows, {sortBy = -1, page = 10, empty = "None.", details = () => [], rank = () => 0} = {}) {
  let direction = columns[sortBy]?.number ? -1 : 1;
  let shown = page;
  const body = element("tbody");
  const note = element("p", {className: "soft"}, empty);
  const more = element("button", {className: "more", onclick: showMore});
  const heads = columns.map((column, index) => {
    const onclick = () => {
      direction = index === sortBy ? -direction : column.number ? -1 : 1;
      sortBy = index;
      draw();
    };
    return element("th", {className: column.number ? "number" : ""}, element("button", {onclick}, column.title));
  });
  const grid = element("table", {}, element("thead", {}, element("tr", {}, ...heads)), body);
  const frame = element("div", {className: "table"}, grid, note, more);

  function showMore() {
    const next = body.rows.length;
    shown *= 10;
    draw();
    body.rows[next].tabIndex = -1;
    body.rows[next].focus();
  }

  function fit() {
    frame.classList.remove("stacked");
    frame.classList.toggle("stacked", frame.scrollWidth > frame.clientWidth);
  }

  function compare(a, b) {
    if (rank(a) !== rank(b)) return rank(a) - rank(b);
    const [left, right] = [a, b].map(columns[sortBy].key);
    if (!columns[sortBy].number) return direction * left.localeCompare(right, "en", {numeric: true});
    return direction * ((left > right) - (left < right));
  }

  function drawRow(row) {
    const cells = columns.map((column) => {
      const cell = element("td", {className: column.number ? "number" : ""}, (column.show ?? column.key)(row));
      cell.dataset.title = column.title;
      return cell;
    });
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
    fit();
  }

  draw();
  const setRows = (others) => { rows = others; draw(); };
  return Object.assign(frame, {setRows, fit});
}

const fitTables = () => document.querySelectorAll(".table").forEach((frame) => frame.fit());
addEventListener("resize", fitTables);

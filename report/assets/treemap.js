// The map of materials, by variants or by bytes.

const TITLE_HEIGHT = 20;
const WIDEST_DIGIT = 8;
const ARROWS = {ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1};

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

const hasRoomForTitle = (box) => box.width > 70 && box.height > 44;
const inside = ({width, height}, top) => ({x: 0, y: top, width, height: height - top});

// Too many tiles have no room for names, so they are grouped: by what precedes the first slash of
// the name, else by folder.
function groupMaterials(materials) {
  const groups = new Map();
  for (const material of materials) {
    const name = material.name.match(/^(.+?)\//)?.[1] ?? material.file.match(/^(.+)\//)?.[1] ?? "Others";
    if (!groups.has(name)) groups.set(name, {name, materials: []});
    groups.get(name).materials.push(material);
  }
  return materials.length > 30 && groups.size > 1 ? groups : null;
}

// `target` is empty for variants. A material that has no figure gets the median's area.
function scaleOf(materials, target) {
  const figure = (row) => (target ? row.sizes?.bytes[target] : row.variants);
  const known = materials.filter((row) => figure(row) !== undefined).map((row) => size(figure(row))).sort((a, b) => a - b);
  return {
    knows: (row) => figure(row) !== undefined,
    weigh: (row) => size(figure(row) ?? (known[known.length >> 1] || 1)),
    label: (row) => (target ? bytes(figure(row)) : text(figure(row))),
  };
}

function passPart(part, title, {scale, coloured}) {
  const label = scale.label(part.item);
  const fits = part.width > Math.max(50, (label.length + 1) * WIDEST_DIGIT) && part.height > 40;
  const node = element("div", {className: "part", title: `${title}\n${part.item.name}: ${label}`},
                       ...(fits ? [part.item.name, label] : []).map((line) => element("span", {}, line)));
  return place(coloured(node, part.item), part);
}

function materialTile(box, view) {
  const material = box.item;
  const {scale} = view;
  const titled = hasRoomForTitle(box);
  const built = scale.knows(material);
  const title = `${material.name}: ${built ? scale.label(material) : "not built"}`;
  const tile = element("div", {className: "tile", material, title, role: "button", ariaLabel: title, tabIndex: -1,
                               onclick: () => view.pick(material, tile)});
  tile.classList.toggle("titled", titled);
  tile.classList.toggle("unbuilt", !built);
  if (titled) tile.append(element("b", {}, material.name), built ? "" : element("span", {}, "not built"));
  const passes = built ? material.passes.filter(scale.knows) : [];
  tile.append(...squarify(passes, scale.weigh, inside(box, titled ? TITLE_HEIGHT : 0)).map((part) => passPart(part, title, view)));
  return place(tile, box);
}

function groupTile(box, view) {
  const group = box.item;
  const opened = group.name === view.group;
  const top = hasRoomForTitle(box) ? TITLE_HEIGHT : 0;
  const title = element("button", {className: "link", group, onclick: () => address.set({group: opened ? "" : group.name})},
                        opened ? `\u2190 ${group.name}` : `${group.name} (${text(group.materials.length)})`);
  const tiles = squarify(group.materials, view.scale.weigh, inside(box, top)).map((tile) => materialTile(tile, view));
  return place(element("div", {className: "group"}, top ? title : "", ...tiles), box);
}

// The tiles are one stop for Tab, and the arrow keys move among them.
function moveAmongTiles(event) {
  const tiles = [...event.currentTarget.querySelectorAll(".tile")];
  const at = tiles.indexOf(event.target);
  const next = tiles[at + ARROWS[event.key]];
  const presses = event.key === "Enter" || event.key === " ";
  if (at < 0 || !(next || presses)) return;
  event.preventDefault();
  if (presses) return event.target.click();
  [event.target.tabIndex, next.tabIndex] = [-1, 0];
  next.focus();
}

// `view` has the `target`, the open `group`'s name, and the functions `pick` and `coloured`.
function drawTreemap(node, materials, view) {
  const scale = scaleOf(materials, view.target);
  const area = {x: 0, y: 0, width: node.clientWidth, height: node.clientHeight};
  const groups = groupMaterials(materials);
  const shown = groups?.has(view.group) ? [groups.get(view.group)] : [...(groups?.values() ?? [])];
  const weighGroup = (group) => group.materials.reduce((total, material) => total + scale.weigh(material), 0);
  const identity = (part) => part.material ?? part.group?.name;
  const focused = node.contains(document.activeElement) && identity(document.activeElement);
  node.replaceChildren(...(groups ? squarify(shown, weighGroup, area).map((box) => groupTile(box, {...view, scale}))
                                  : squarify(materials, scale.weigh, area).map((box) => materialTile(box, {...view, scale}))));
  node.onkeydown = moveAmongTiles;
  node.querySelector(".tile")?.setAttribute("tabindex", 0);
  [...node.querySelectorAll(".tile, button")].find((part) => identity(part) === focused)?.focus();
}

const $ = (id) => document.getElementById(id);
const report = JSON.parse($("data").textContent);
const STEPS = [["declared", "Declared", "Declared"], ["options", "Options", "After options"],
               ["rules", "Rules", "After rules"], ["usage", "Built", "After instances, usage"]];
const HUES = [212, 32, 150, 275, 350, 58, 185, 105, 312, 240];
const OVERFLOW = "more than 2^63";
const diagnostics = report.diagnostics.filter((row) => !row.id.startsWith("budget")); // budgets have a table
let chosen = null; // a material
let opened = null; // the group that fills the treemap

// A count is a number, a string of digits where a number would be rounded, or OVERFLOW.
const size = (count) => (count === OVERFLOW ? 2 ** 64 : Number(count));
const text = (count) => (count === OVERFLOW ? count : BigInt(count).toLocaleString("en"));
const plural = (count, noun) => `${text(count)} ${noun}${count === 1 ? "" : "s"}`;
const where = ({file, line}) => (file ? `${file}:${line}` : "");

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
const funnelColumns = STEPS.map(([key, title]) => countColumn(title, (row) => row.funnel[key]));

function sizeColumns(rows) {
  const column = (title, get, format) => ({
    title, number: true,
    key: (row) => (row.sizes ? get(row.sizes) : -1),
    show: (row) => (row.sizes ? format(get(row.sizes)) : "–"),
  });
  return !rows.some((row) => row.sizes) ? [] : [
    column("Modules", (sizes) => sizes.modules, text),
    column("Max instr.", (sizes) => sizes.most_instructions, text),
    ...report.targets.map((target) => column(target, (sizes) => sizes.bytes[target], bytes)),
  ];
}

const byName = new Map(report.materials.map((material) => [material.name, material]));

function materialLink(name) {
  const onclick = () => {
    choose(byName.get(name));
    $("scope").scrollIntoView({block: "nearest"});
  };
  return byName.has(name) ? element("button", {className: "link", onclick}, name) : name;
}

// Adds whom a summed row is about.
function withReach(content, row) {
  if (!row.materials || report.materials.length === 1) return content;
  const reach = row.materials === 1 ? materialLink(row.material) : plural(row.materials, "material");
  return element("span", {}, content, element("span", {className: "soft"}, " in ", reach));
}

function fill(id, content) {
  $(id).querySelector(".table")?.remove();
  $(id).append(content);
  $(id).hidden = false;
}

function showFigures() {
  const figure = (value, label, className = "") =>
    element("div", {className: "figure"}, element("b", {className}, value), label);
  const refused = size(report.variants) > size(report.max_variants);
  const failures = report.budgets.filter((budget) => budget.result !== "within").length;
  const errors = diagnostics.filter((row) => row.severity === "error").length;
  $("figures").append(...[
    figure(text(report.variants), refused ? `variants: over the build's limit of ${text(report.max_variants)}` : "variants",
           refused ? "bad" : ""),
    report.diff && figure(change(report.diff.before, report.diff.after), "since the baseline"),
    report.sizes && figure(text(report.sizes.modules), "distinct modules"),
    ...report.targets.map((target) => report.sizes && figure(bytes(report.sizes.bytes[target]), target)),
    !report.sizes && figure("–", "modules and bytes: build first"),
    report.budgets.length && figure(failures ? `${failures} failed` : "met", "budgets", failures ? "bad" : "good"),
    errors && figure(text(errors), "errors: the counts may be incomplete", "bad"),
  ].filter(Boolean));
  $("subtitle").textContent = [plural(report.materials.length, "material"), report.targets.join(", "),
                               report.profile && `profile ${report.profile}`].filter(Boolean).join(" · ");
}

function showFunnel(funnel) {
  $("funnel").replaceChildren(...STEPS.flatMap(([key, , label]) => {
    const bar = element("div", {className: "fill"});
    bar.style.width = `${100 * size(funnel[key]) / size(funnel.declared)}%`;
    return [element("span", {className: "soft"}, label), element("div", {className: "track"}, bar),
            element("span", {className: "number"}, text(funnel[key]))];
  }));
}

// The passes of all materials, summed by name.
function summedPasses() {
  const sums = new Map();
  for (const pass of report.materials.flatMap((material) => [...material.passes, ...material.dropped])) {
    const before = sums.get(pass.name)?.funnel;
    const funnel = Object.fromEntries(STEPS.map(([key]) => [key, sum(before?.[key] ?? 0, pass.funnel[key])]));
    sums.set(pass.name, {name: pass.name, funnel, cuts: []});
  }
  return [...sums.values()];
}

const allPasses = summedPasses().sort((a, b) => size(b.funnel.usage) - size(a.funnel.usage));
const hues = new Map(allPasses.map((pass, index) => [pass.name, HUES[index % HUES.length]]));

const cutLines = (pass) => pass.cuts.map((cut) => `${text(cut.left)} left by ${cut.by}${cut.file ? ` (${where(cut)})` : ""}`);

function choose(material) {
  chosen = material ?? (report.materials.length === 1 ? report.materials[0] : null);
  const scope = chosen ?? report;
  const passes = chosen ? [...chosen.passes, ...chosen.dropped] : allPasses;
  $("scope-name").textContent = chosen ? chosen.name : "All materials";
  $("scope-name").title = chosen?.file ?? "";
  $("passes").firstElementChild.textContent = chosen ? `Passes of ${chosen.name}` : "Passes";
  $("everything").hidden = !chosen || report.materials.length === 1;
  showFunnel(scope.funnel);
  fill("advice", table([
    {title: "What can go, each change by itself", key: (row) => row.text, show: (row) => withReach(prose(row.text), row)},
    countColumn("Saves", (row) => row.saves),
  ], scope.advice, {sortBy: 1, page: 8, empty: "No advice."}));
  fill("passes", table([{title: "Pass", key: (pass) => pass.name}, ...funnelColumns, ...sizeColumns(passes)],
                       passes, {sortBy: 4, details: cutLines}));
  fill("sets", table([
    {title: "Keyword set", key: (row) => row.keywords.join(),
     show: (row) => withReach(element("code", {title: where(row)}, `[${row.keywords.join(", ")}]`), row)},
    {title: "Factor", number: true, key: (row) => Number(row.factor), show: (row) => `×${row.factor}`},
    countColumn("Without it", (row) => row.without),
  ], scope.sets, {sortBy: 1, page: 5}));
  markTiles();
}

function matches(material) {
  const haystack = [material.name, material.file, ...material.sets.flatMap((set) => set.keywords)].join("\n").toLowerCase();
  return $("search").value.toLowerCase().split(/\s+/).every((word) => haystack.includes(word));
}

function markTiles() {
  for (const tile of $("treemap").querySelectorAll(".tile")) {
    tile.classList.toggle("chosen", tile.material === chosen && report.materials.length > 1);
    tile.classList.toggle("faded", !matches(tile.material));
  }
}

function coloured(node, pass) {
  node.style.setProperty("--hue", hues.get(pass.name));
  return node;
}

function weigh(row) {
  const target = $("measure").value;
  return target ? row.sizes?.bytes[target] ?? 0 : size(row.variants);
}

const weight = (row) => ($("measure").value ? bytes(weigh(row)) : text(row.variants));
const TITLE_HEIGHT = 20;
const hasRoomForTitle = (box) => box.width > 70 && box.height > 44;
const inside = ({width, height}, top) => ({x: 0, y: top, width, height: height - top});

function materialTile(box) {
  const material = box.item;
  const titled = hasRoomForTitle(box);
  const title = `${material.name}: ${weight(material)}`;
  const onclick = () => choose(material === chosen ? null : material);
  const parts = squarify(material.passes, weigh, inside(box, titled ? TITLE_HEIGHT : 0)).map((part) => {
    const pass = part.item;
    const lines = part.width > 50 && part.height > 40 ? [pass.name, weight(pass)] : [];
    const node = element("div", {className: "part", title: `${title}\n${pass.name}: ${weight(pass)}`},
                         ...lines.map((line) => element("span", {}, line)));
    return place(coloured(node, pass), part);
  });
  return place(element("div", {className: titled ? "tile titled" : "tile", material, title, onclick},
                       titled ? element("b", {}, material.name) : "", ...parts), box);
}

// Too many tiles have no room for names, so they are grouped: by what precedes the first slash of
// the name, else by folder.
function groupMaterials() {
  const groups = new Map();
  for (const material of report.materials) {
    const name = material.name.match(/^(.+?)\//)?.[1] ?? material.file.match(/^(.+)\//)?.[1] ?? "Others";
    if (!groups.has(name)) groups.set(name, {name, materials: []});
    groups.get(name).materials.push(material);
  }
  return report.materials.length > 30 && groups.size > 1 ? [...groups.values()] : null;
}

const groups = groupMaterials();

function groupTile(box) {
  const group = box.item;
  const titled = hasRoomForTitle(box);
  const onclick = () => {
    opened = opened ? null : group;
    drawTreemap();
  };
  const title = element("button", {className: "link", onclick},
                        opened ? `\u2190 ${group.name}` : `${group.name} (${text(group.materials.length)})`);
  const tiles = squarify(group.materials, weigh, inside(box, titled ? TITLE_HEIGHT : 0)).map(materialTile);
  return place(element("div", {className: "group"}, titled ? title : "", ...tiles), box);
}

function drawTreemap() {
  const area = {x: 0, y: 0, width: $("treemap").clientWidth, height: $("treemap").clientHeight};
  const weighGroup = (group) => group.materials.reduce((total, material) => total + weigh(material), 0);
  $("treemap").replaceChildren(...(groups ? squarify(opened ? [opened] : groups, weighGroup, area).map(groupTile)
                                          : squarify(report.materials, weigh, area).map(materialTile)));
  markTiles();
}

function showTreemap() {
  const targets = report.materials.some((material) => material.sizes) ? report.targets : [];
  $("measure").append(new Option("variants", ""), ...targets.map((target) => new Option(`bytes of ${target}`, target)));
  $("measure").onchange = () => {
    opened = null;
    drawTreemap();
  };
  $("legend").append(...allPasses.filter((pass) => size(pass.funnel.usage)).slice(0, HUES.length).map((pass) =>
    element("span", {}, coloured(element("i"), pass), pass.name)));
  drawTreemap();
  new ResizeObserver(drawTreemap).observe($("treemap"));
}

function showMaterials() {
  const list = table([
    {title: "Material", key: (material) => material.name, show: (material) => materialLink(material.name)},
    ...funnelColumns, ...sizeColumns(report.materials),
  ], report.materials, {sortBy: 4, page: 25, empty: "No material matches."});
  fill("materials", list);
  $("search").oninput = () => {
    list.setRows(report.materials.filter(matches));
    markTiles();
  };
}

function showDiff(diff) {
  const byteColumn = (target) => ({
    title: target, number: true,
    key: (row) => (row.bytes ? row.bytes.after[target] - row.bytes.before[target] : 0),
    show: (row) => (row.bytes ? change(row.bytes.before[target], row.bytes.after[target], (n) => bytes(Number(n))) : "–"),
  });
  fill("diff", table([
    {title: "Material", key: (row) => row.name, show: (row) => materialLink(row.name)},
    {title: "Cause", key: (row) => row.causes.join(), show: (row) => prose(row.causes.join(", "))},
    countColumn("Before", (row) => row.before),
    countColumn("After", (row) => row.after),
    {title: "Change", number: true, key: (row) => size(row.after) - size(row.before), show: (row) => change(row.before, row.after)},
    ...(diff.materials.some((row) => row.bytes) ? report.targets.map(byteColumn) : []),
  ], diff.materials, {sortBy: 4, page: 5, empty: "Nothing has changed."}));
}

function showBudgets(budgets) {
  const met = (row) => row.result === "within";
  fill("budgets", table([
    {title: "Result", key: (row) => row.result, show: (row) => element("span", {className: met(row) ? "good" : "bad"}, row.result)},
    {title: "Budget", key: (row) => row.measure, show: (row) => element("code", {title: where(row)}, `${row.measure}: ${row.budget}`)},
    {title: "For", key: (row) => row.material ?? "", show: (row) => materialLink(row.material ?? "") || "the project"},
    {title: "Measured", key: (row) => row.measured, show: (row) => element("span", {}, row.measured, element("div", {}, row.cause ?? ""))},
  ], budgets, {sortBy: 0, page: 5}));
}

function showDiagnostics() {
  fill("diagnostics", table([
    {title: "Kind", key: (row) => row.severity},
    {title: "Where", key: where, show: (row) => element("span", {className: "place"}, where(row))},
    {title: "Message", key: (row) => `${row.message} [${row.id}]`},
  ], diagnostics, {sortBy: 0}));
}

showFigures();
if (report.budgets.length) showBudgets(report.budgets);
if (report.diff) showDiff(report.diff);
if (diagnostics.length) showDiagnostics();
showMaterials();
$("everything").onclick = () => choose(null);
choose(null);
showTreemap();

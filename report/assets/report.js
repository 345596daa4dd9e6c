const report = JSON.parse($("data").textContent);
const STEPS = [["declared", "Declared", "Declared"], ["options", "Options", "After options"],
               ["rules", "Rules", "After rules"], ["usage", "Built", "After instances, usage"]];
const HUES = [212, 32, 150, 275, 350, 58, 185, 105, 312, 240];
const diagnostics = report.diagnostics.filter((row) => !row.id.startsWith("budget")); // budgets have a table
const byName = new Map(report.materials.map((material) => [material.name, material]));
const search = searchAmong(report.materials);
// A file with errors is on the map, with nothing known of it.
const mapped = [...report.materials, ...report.failed.map((file) => ({name: file, file}))];
let found = search("");
let chosen; // a material, or null for all
let openedFrom = null; // what gets the focus back when that is closed

const where = ({file, line}) => (file ? `${file}:${line}` : "");
const reason = (row) => (row.file ? `${row.by} (${where(row)})` : row.by);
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

function openMaterial(material, from) {
  openedFrom = from;
  address.set({material: material.name});
  $("scope-name").focus();
}

function closeMaterial() {
  const material = chosen;
  address.set({material: ""});
  const tile = [...$("treemap").querySelectorAll(".tile")].find((node) => node.material === material);
  (openedFrom?.isConnected ? openedFrom : tile ?? $("scope-name")).focus();
}

function materialLink(name) {
  const onclick = (event) => openMaterial(byName.get(name), event.currentTarget);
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
  content.fit();
}

function showFigures() {
  const figure = (value, label, className = "") =>
    element("section", {className: "figure"}, element("b", {className}, value), label);
  const refused = size(report.variants) > size(report.max_variants);
  const over = report.budgets.filter((budget) => budget.result === "over").length;
  const measured = report.budgets.every((budget) => budget.result !== "unmeasured") && !report.failed.length;
  const verdict = over ? `${over} over` : measured ? "met" : report.failed.length ? "count incomplete" : "unmeasured";
  const errors = diagnostics.filter((row) => row.severity === "error").length;
  $("figures").append(...[
    figure(text(report.variants), refused ? `variants: over the build's limit of ${text(report.max_variants)}` : "variants",
           refused ? "bad" : ""),
    report.diff && figure(change(report.diff.before, report.diff.after), "since the baseline"),
    report.sizes && figure(text(report.sizes.modules), "distinct modules"),
    ...report.targets.map((target) => report.sizes && figure(bytes(report.sizes.bytes[target]), target)),
    !report.sizes && figure("–", "modules and bytes: build first"),
    report.budgets.length && figure(verdict, "budgets", verdict === "met" ? "good" : "bad"),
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
    sums.set(pass.name, {name: pass.name, funnel});
  }
  return [...sums.values()];
}

const allPasses = summedPasses().sort((a, b) => size(b.funnel.usage) - size(a.funnel.usage));
const hues = new Map(allPasses.map((pass, index) => [pass.name, HUES[index % HUES.length]]));

// The keywords of a pass, and what took each of the others.
function passDetails(pass) {
  const keywords = (names, after) => element("div", {className: "keywords"}, ...names.map((name) =>
    element("span", {}, element("code", {}, name), after(name))));
  const kept = Object.keys(pass.keywords).sort();
  const cuts = pass.cuts.map((cut) => element("div", {}, `${text(cut.left)} left by ${reason(cut)}`,
                                              cut.keywords.length ? `, which takes ${cut.keywords.join(", ")}` : ""));
  if (!kept.length) return cuts;
  return [...cuts, element("details", {}, element("summary", {}, plural(kept.length, "keyword")),
                           keywords(kept, (name) => ` in ${text(pass.keywords[name])}`))];
}

function showPasses() {
  const nothing = Object.fromEntries(STEPS.map(([key]) => [key, 0]));
  const absent = chosen?.absent.map((pass) => ({name: pass.name, funnel: nothing, absent: pass}));
  const passes = chosen ? [...chosen.passes, ...chosen.dropped, ...absent] : allPasses;
  const details = (pass) => (pass.absent ? [`left out by ${reason(pass.absent)}`] : chosen ? passDetails(pass) : []);
  $("passes").firstElementChild.textContent = chosen ? `Passes of ${chosen.name}` : "Passes";
  fill("passes", table([{title: "Pass", key: (pass) => pass.name}, ...funnelColumns, ...sizeColumns(passes)],
                       passes, {sortBy: 4, page: 20, details}));
}

function showBranches() {
  const rows = (chosen ? [chosen] : report.materials).flatMap(({name, branches = []}) => branches.map((row) => ({...row, name})));
  const words = (row) => `${row.keywords.join(", ")} in ${row.name} (${where(row)})`;
  fill("branches", table([
    {title: "Late with if in place of #if", key: words},
    {title: "Saves modules", number: true, key: (row) => row.saves ?? -1, show: (row) => (row.saves === null ? "–" : text(row.saves))},
  ], rows, {sortBy: 1, page: 5}));
  $("branches").hidden = !rows.length;
}

function showScope() {
  const scope = chosen ?? report;
  $("scope-name").textContent = chosen ? chosen.name : "All materials";
  $("scope-name").title = chosen?.file ?? "";
  $("everything").hidden = !chosen || report.materials.length === 1;
  showFunnel(scope.funnel);
  showPasses();
  fill("advice", table([
    {title: "What can go, each change by itself", key: (row) => row.text, show: (row) => withReach(prose(row.text), row)},
    countColumn("Saves", (row) => row.saves),
  ], scope.advice, {sortBy: 1, page: 8, empty: "No advice."}));
  showBranches();
  fill("sets", table([
    {title: "Keyword set", key: (row) => row.keywords.join(),
     show: (row) => withReach(element("code", {title: where(row)}, `[${row.keywords.join(", ")}]`), row)},
    {title: "Factor", number: true, key: (row) => Number(row.factor), show: (row) => `×${row.factor}`},
    countColumn("Without it", (row) => row.without),
  ], scope.sets, {sortBy: 1, page: 5}));
}

function markTiles() {
  for (const tile of $("treemap").querySelectorAll(".tile")) {
    tile.classList.toggle("chosen", tile.material === chosen && report.materials.length > 1);
    tile.classList.toggle("faded", $("search").value !== "" && !found.has(tile.material));
  }
}

function coloured(node, pass) {
  node.style.setProperty("--hue", hues.get(pass.name));
  return node;
}

function pickTile(material, tile) {
  if (material === chosen) closeMaterial();
  else if (material.passes) openMaterial(material, tile);
  else $("diagnostics").querySelector("button").focus();
}

function showTreemap() {
  drawTreemap($("treemap"), mapped, {target: $("measure").value, group: address.get("group"), pick: pickTile, coloured});
  markTiles();
}

function startTreemap() {
  const targets = report.materials.some((material) => material.sizes) ? report.targets : [];
  $("measure").append(new Option("variants", ""), ...targets.map((target) => new Option(`bytes of ${target}`, target)));
  $("measure").onchange = () => address.set({bytes: $("measure").value});
  $("legend").append(...allPasses.filter((pass) => size(pass.funnel.usage)).slice(0, HUES.length).map((pass) =>
    element("span", {}, coloured(element("i"), pass), pass.name)));
  new ResizeObserver(showTreemap).observe($("treemap"));
}

const materialList = table([
  {title: "Material", key: (material) => material.name, show: (material) => materialLink(material.name)},
  ...funnelColumns, ...sizeColumns(report.materials),
], report.materials, {sortBy: 4, page: 25, empty: "No material matches.", rank: (material) => found.get(material)});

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

// Only what has changed is drawn again, so that the rest keeps its order, its length and the focus.
const shown = {};
function showAddress() {
  const changed = (...keys) => {
    const before = shown[keys];
    shown[keys] = JSON.stringify(keys.map(address.get));
    return before !== shown[keys];
  };
  if (changed("search")) {
    $("search").value = address.get("search");
    found = search($("search").value);
    materialList.setRows([...found.keys()]);
  }
  if (changed("material")) {
    chosen = byName.get(address.get("material")) ?? (report.materials.length === 1 ? report.materials[0] : null);
    showScope();
  }
  if (changed("bytes", "group")) {
    $("measure").value = address.get("bytes");
    $("measure").selectedIndex = Math.max(0, $("measure").selectedIndex);
    showTreemap();
  }
  markTiles();
}

showFigures();
if (report.budgets.length) showBudgets(report.budgets);
if (report.diff) showDiff(report.diff);
if (diagnostics.length) showDiagnostics();
fill("materials", materialList);
startTreemap();
$("search").oninput = () => address.set({search: $("search").value}, {replace: true});
$("everything").onclick = closeMaterial;
addEventListener("keydown", (event) => {
  if (event.key === "Escape" && event.target !== $("search") && address.get("material")) closeMaterial();
});
address.watch(showAddress);

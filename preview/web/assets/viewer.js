// The page: its panels, and what they share. preview/web/data.h describes the data.

const fill = (id, ...children) => $(id).replaceChildren(...children);

const view = {
  data: undefined,
  materials: new Map(), // by name: the last that built, if any
  settings: new Map(), // by name
  name: undefined,
  frame: undefined, // the last that could be planned for this material
  scene: {mesh: "Sphere", lights: new Set(LIGHTS.filter((light) => light.on)), shadows: true, surroundings: true, floor: true, turn: 0},
  code: {draw: undefined, stage: "fragment", target: TARGET},
  problems: {plan: "", draw: ""},
  stage: undefined,
};

// Where instances narrow the keywords, the defaults may be no variant. Then it starts from an instance.
function firstSettings(material) {
  const settings = new Settings(material);
  for (const set of material.keyword_sets)
    for (const keyword of view.data.keywords.filter((other) => set.keywords.includes(other))) settings.choose(set, keyword);
  try {
    planFrame(settings);
  } catch {
    if (!settings.switches.size) settings.chooseInstance(material.instances[0]?.name);
  }
  return settings;
}

function currentSettings() {
  const material = view.materials.get(view.name);
  if (material && !view.settings.has(view.name)) view.settings.set(view.name, firstSettings(material));
  return material && Object.assign(view.settings.get(view.name), {material});
}

// A block lists each of its members, so a shader that reads the time names it twice.
function readsTime(material, {variant}) {
  const sources = [variant.vertex, variant.fragment].map((index) => material.read(material.modules[index].files[TARGET]));
  return sources.some((source) => source.split("mg_Time").length > 2);
}

function planFrame(settings) {
  const {scene} = view, {material, instance} = settings;
  const lights = LIGHTS.filter((light) => scene.lights.has(light))
    .map((light) => ({...turnLight(light, scene.turn), casts: light.casts && scene.shadows}));
  const lit = {lights, main: lights.find((light) => light.type === "DIRECTIONAL"), surroundings: scene.surroundings};
  const draws = planDraws(material, settings.keywords, lit);
  return {
    ...lit, material, instance, draws, floor: scene.floor, objects: MESHES.get(scene.mesh),
    values: settings.values(view.data.interface), moves: draws.some((draw) => readsTime(material, draw)),
  };
}

// After any change.
function update() {
  const settings = currentSettings();
  view.problems.plan = "";
  try {
    view.frame = settings && planFrame(settings);
  } catch (error) {
    view.problems.plan = error.message;
  }
  $("picture").style.visibility = view.frame ? "" : "hidden";
  $("yaml").textContent = settings?.yaml ?? "";
  showProblems();
  showCode();
  view.stage.redraw();
}

function describeDiagnostic({severity, id, message, file, line, column, text}) {
  const place = file ? `${file}:${line}:${column}: ` : "";
  const excerpt = text ? [element("pre", {}, `${line} | ${text}`)] : [];
  return element("div", {className: "diagnostic"}, `${place}${severity}: ${message} [${id}]`, ...excerpt);
}

function showProblems() {
  const {diagnostics, materials} = view.data, errors = diagnostics.filter(({severity}) => severity === "error");
  const built = materials.some(({name, passes}) => name === view.name && passes);
  const sentences = [view.problems.plan, view.problems.draw].filter(Boolean).map((text) => element("div", {}, text));
  fill("problems", ...(built ? [] : errors.map(describeDiagnostic)), ...sentences);
  $("problems").hidden = !$("problems").children.length;
  $("diagnostics").hidden = !diagnostics.length;
  $("tally").textContent = `Diagnostics (${errors.length} of ${diagnostics.length} are errors)`;
}

function describeModule({stage, instructions, textures, constants = []}, {unused = []} = {}) {
  const read = textures.filter((name) => !unused.includes(name)).join(", ") || "no texture";
  const late = constants.length ? ` Its late keywords are ${constants.join(", ")}.` : "";
  return `The ${stage} stage has ${instructions} SPIR-V instructions and reads ${read}.${late}`;
}

function showCode() {
  const {code, frame} = view;
  $("variant").hidden = !frame || view.problems.plan;
  if ($("variant").hidden) return;
  const titled = new Map(frame.draws.map((draw) => [`${draw.pass.name}: ${draw.variant.keywords.join(" ") || "no keywords"}`, draw]));
  const titles = [...titled.keys()], samePass = (other) => other.split(":")[0] === code.draw?.split(":")[0];
  const title = titled.has(code.draw) ? code.draw : titles.find(samePass) ?? titles[0], draw = titled.get(title);
  const modules = ["vertex", "fragment"].map((stage) => frame.material.modules[draw.variant[stage]]);
  const module = modules.find(({stage}) => stage === code.stage), {files} = module, target = code.target in files ? code.target : TARGET;
  const file = files[target], key = JSON.stringify([titles, title, Object.values(files), target, modules[0].id, modules[1].id]);
  if (key === code.shown) return;
  code.shown = key;
  const chooser = (field, names, value) => dropDown(names.map((name) => [name, name]), value, (name) => {
    code[field] = name;
    showCode();
    $("choosers").querySelector(`[aria-label=${field}]`).focus();
  }, field);
  fill("choosers", chooser("draw", titles, title), chooser("stage", ["vertex", "fragment"], code.stage),
    chooser("target", Object.keys(files), target));
  fill("facts", ...modules.map((each) => element("li", {}, describeModule(each, frame.material.reads?.[draw.variant.reads]))));
  $("code").textContent = frame.material.has(file)
    ? withDefines(frame.material.read(file), target.startsWith("msl") ? "" : defines(module, draw.variant))
    : "This did not fit into the page; matgen show prints it.";
}

function uniformRow(settings, uniform) {
  const label = uniform.label || uniform.name;
  const change = (value) => {
    settings.set(uniform, value);
    if (uniform.keywords) showKeywords(settings);
    update();
  };
  const heading = uniform.editor?.header, tooltip = uniform.editor?.tooltip;
  return [
    ...(heading ? [element("h3", {}, String(heading))] : []),
    row(label, valueControl(uniform, settings.value(uniform), change, label), tooltip ? `${uniform.name}: ${tooltip}` : uniform.name),
  ];
}

function showProperties(settings) {
  const shown = settings.settable.filter((property) => !property.editor?.hide_in_inspector);
  const others = settings.otherUniforms(view.data.interface);
  fill("properties", ...shown.flatMap((property) => uniformRow(settings, property)));
  fill("uniforms", ...others.flatMap((uniform) => uniformRow(settings, uniform)));
  $("uniforms").parentNode.hidden = !others.length;
}

function showKeywords(settings) {
  const sets = new Map(settings.material.keyword_sets.map((set) => [set.keywords.join(), set]));
  fill("keywords", ...[...sets.values()].filter((set) => set.optional || set.keywords.length > 1).map((set) => {
    const on = set.keywords.find((keyword) => settings.keywords.includes(keyword)), [first] = set.keywords;
    const change = (keyword) => {
      settings.choose(set, keyword);
      showProperties(settings);
      update();
    };
    if (set.keywords.length === 1) return labelledBox(first, Boolean(on), (wanted) => change(wanted ? first : undefined));
    const all = set.keywords.join(", "), none = set.optional ? [[`none of ${all}`, undefined]] : [];
    return dropDown([...none, ...set.keywords.map((name) => [name, name])], on, change, all);
  }));
  $("keywords").parentNode.hidden = !$("keywords").children.length;
}

function showMaterial() {
  const settings = currentSettings();
  document.title = $("name").textContent = view.name ?? "No material";
  $("settings").hidden = !settings;
  if (settings) {
    const names = [["defaults", undefined], ...settings.material.instances.map(({name}) => [name, name])];
    const start = (name) => {
      settings.chooseInstance(name);
      showKeywords(settings);
      showProperties(settings);
      update();
    };
    fill("instance", dropDown(names, settings.instanceName, start, "Instance"),
      element("button", {onclick: () => start(settings.instanceName)}, "Reset"));
    showKeywords(settings);
    showProperties(settings);
  }
  update();
}

function showList() {
  const simple = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase(), sought = simple($("search").value.trim());
  const broken = new Set(view.data.materials.filter(({passes}) => !passes).map(({name}) => name));
  const names = [...view.materials.keys()].filter((name) => simple(name).includes(sought));
  const options = names.map((name) => element("option", {value: name}, broken.has(name) ? `${name} (has errors)` : name));
  fill("list", ...options);
  $("list").size = clamp(names.length, 2, 6);
  $("list").value = view.name;
  $("materials").hidden = view.materials.size < 2;
}

function select(name) {
  view.name = view.materials.has(name) ? name : [...view.materials.keys()][0];
  if (view.frame?.material.name !== view.name) view.frame = undefined;
  showMaterial();
  showList();
}

function showScene() {
  const {scene, stage} = view;
  const set = (key) => (value) => {
    scene[key] = value;
    update();
  };
  const lightSwitch = (light) => (on) => {
    scene.lights[on ? "add" : "delete"](light);
    update();
  };
  const lights = LIGHTS.map((light) => labelledBox(light.name, scene.lights.has(light), lightSwitch(light)));
  const extras = ["Shadows", "Surroundings", "Floor"].map((text) => labelledBox(text, true, set(text.toLowerCase())));
  const clock = numberField(0, (time) => {
    stage.time = time;
    stage.redraw();
  }, "Time");
  const play = (running) => {
    stage.run(running ? (time) => { clock.value = time.toFixed(1); } : null);
    Object.assign(button, {textContent: running ? "Pause" : "Play", onclick: () => play(!running)});
  };
  const button = element("button");
  clock.onfocus = () => play(false);
  play(!matchMedia("(prefers-reduced-motion: reduce)").matches);
  fill("scene",
    row("Mesh", dropDown([...MESHES.keys()].map((name) => [name, name]), scene.mesh, set("mesh"), "Mesh")),
    row("Lights", element("span", {className: "switches"}, ...lights)),
    row("Turn them", slider([-180, 180], scene.turn, set("turn"), "Turn the lights", 1)),
    row("With", element("span", {className: "switches"}, ...extras)),
    row("Seconds", element("span", {className: "fields"}, clock, button)));
}

// Takes a build. While there are errors, a material that it lacks stays as it was.
function load(data) {
  const files = new Map(Object.entries(data.files));
  const has = (path) => files.has(path);
  const read = (path) => range(files.get(path).length / 2)
    .flatMap((run) => data.lines.slice(files.get(path)[2 * run], files.get(path)[2 * run] + files.get(path)[2 * run + 1])).join("\n");
  const kept = data.diagnostics.some(({severity}) => severity === "error") ? view.materials : new Map();
  const entry = (material) => [material.name, material.passes ? {...material, has, read} : kept.get(material.name)];
  view.materials = new Map([...kept, ...data.materials.map(entry)]);
  view.data = {...data, interface: data.interface ?? view.data?.interface};
  view.stage.interface = view.data.interface;
  fill("messages", ...data.diagnostics.map(describeDiagnostic));
  select(view.name ?? address.get("material"));
}

// A page that is opened as a file can fetch nothing, but it can run a script. `matgen preview --watch`
// keeps two beside it: a small one that names the latest build, and one with its data.
function runScript(name) {
  return new Promise((resolve) => {
    const script = element("script", {src: `${encodeURIComponent(name)}?${Date.now()}`});
    script.onload = script.onerror = ({type}) => {
      script.remove();
      resolve(type === "load" ? window.matgenWatch : undefined);
    };
    document.head.append(script);
  });
}

async function watch() {
  const latest = await runScript(view.data.watch.latest);
  const data = latest && latest !== view.data.watch.build && await runScript(view.data.watch.data);
  if (data) load(data);
  $("watching").textContent = latest ? "Follows your edits" : "Not watching any more";
  setTimeout(watch, latest ? 200 : 2000);
}

async function copyYaml() {
  getSelection().selectAllChildren($("yaml"));
  await navigator.clipboard?.writeText($("yaml").textContent).catch(() => {}); // the selection will do
}

function start() {
  const data = JSON.parse($("data").text);
  view.stage = new Stage($("picture"), data.interface, () => view.frame, (problem) => {
    if (problem === view.problems.draw) return;
    view.problems.draw = problem;
    showProblems();
  });
  $("search").oninput = showList;
  $("list").onchange = ({target}) => address.set({material: target.value}, {replace: true});
  addEventListener("popstate", () => select(address.get("material")));
  $("copy").onclick = copyYaml;
  // An image that misses its field must not take the page's place.
  document.ondragover = document.ondrop = (event) => event.preventDefault();
  showScene();
  load(data);
  if (data.watch) watch();
}

start();

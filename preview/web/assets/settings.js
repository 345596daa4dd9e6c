// What the user has chosen for one material. It holds only changes, so that after a rebuild the
// rest follows the material's new defaults.

const isTexture = (property) => property.type in BINDING_POINTS;

// The keyword that a property's value turns on, if any.
function drivenKeyword({keywords}, value) {
  const keyword = keywords[keywords.length === 2 ? Number(value !== 0) : Math.trunc(value)];
  return keyword === "_" ? undefined : keyword;
}

function toYaml(value) {
  if (Array.isArray(value)) return `[${value.map(toYaml).join(", ")}]`;
  if (typeof value === "number") return String(value);
  const text = value.name ?? value;
  return /^[A-Za-z_][\w.-]*$/.test(text) && !/^(true|false|null|on|off|yes|no)$/i.test(text) ? text : JSON.stringify(text);
}

class Settings {
  constructor(material) {
    this.material = material;
    this.chooseInstance(undefined);
  }

  chooseInstance(name) {
    this.instanceName = name;
    this.edits = new Map();
    this.switches = new Map();
  }

  get instance() {
    return this.material.instances.find(({name}) => name === this.instanceName);
  }

  // An edit lapses when its property changes type.
  edited({name, type, count}) {
    const edit = this.edits.get(name);
    return edit?.type === type && edit.count === count ? edit.value : undefined;
  }

  fromInstance({name}) {
    return this.instance && Object.hasOwn(this.instance.values, name) ? this.instance.values[name] : undefined;
  }

  value(property) {
    return this.edited(property) ?? this.fromInstance(property) ?? property.default;
  }

  set(property, value) {
    this.edits.set(property.name, {type: property.type, count: property.count, value});
    if (property.keywords) this.turnOn(drivenKeyword(property, value), property.keywords);
  }

  turnOn(keyword, rivals) {
    const sets = this.material.keyword_sets.filter((set) => set.keywords.includes(keyword));
    for (const other of [...rivals, ...sets.flatMap((set) => set.keywords)]) this.switches.set(other, other === keyword);
  }

  // `keyword` is one of the set's, or undefined for none. The properties that drive them follow.
  choose(set, keyword) {
    for (const property of this.material.properties) {
      if (!property.keywords?.some((other) => set.keywords.includes(other))) continue;
      const index = property.keywords.indexOf(property.keywords.includes(keyword) ? keyword : "_");
      if (index >= 0) this.set(property, index);
    }
    this.turnOn(keyword, set.keywords);
  }

  get keywords() {
    const start = this.instance?.keywords ?? this.material.default_keywords;
    const on = new Set();
    for (const {keywords, optional} of this.material.keyword_sets) {
      const chosen = keywords.find((keyword) => this.switches.get(keyword)) ??
        keywords.find((keyword) => start.includes(keyword) && !this.switches.has(keyword));
      if (chosen || !optional) on.add(chosen ?? keywords[0]);
    }
    return [...on];
  }

  // What an instance can set: the properties, and the tiling and offset of their textures.
  get settable() {
    const {properties, blocks} = this.material, members = blocks.flatMap((block) => block.members);
    return properties.flatMap((property) => {
      const name = `${property.name}_ST`, hidden = property.editor?.hide_in_inspector || property.editor?.no_scale_offset;
      const named = (other) => other.name === name, tiling = isTexture(property) && !properties.some(named) && members.find(named);
      return tiling ? [property, {...tiling, label: "Tiling, offset", editor: {hide_in_inspector: hidden}}] : [property];
    });
  }

  // Uniforms that are no properties: the code's own and the project's globals.
  otherUniforms(engineInterface) {
    const {material} = this;
    const named = new Set([...this.settable.map(({name}) => name), ...material.keyword_sets.flatMap((set) => set.keywords)]);
    const all = [material, engineInterface].flatMap(({blocks, textures}) => [...blocks.flatMap((block) => block.members), ...textures]);
    return all.filter((uniform) => "default" in uniform && !named.has(uniform.name));
  }

  // For the engine. A dynamic_branch keyword is a uniform of the same name.
  values(engineInterface) {
    const {material, keywords} = this;
    const branches = material.keyword_sets.filter((set) => set.kind === "dynamic_branch").flatMap((set) => set.keywords);
    return new Map([
      ...[...this.settable, ...this.otherUniforms(engineInterface)].map((uniform) => [uniform.name, this.value(uniform)]),
      ...branches.map((keyword) => [keyword, Number(keywords.includes(keyword))]),
    ]);
  }

  // An entry of the material's `instances`.
  get yaml() {
    const values = this.settable
      .map((property) => [property.name, this.edited(property) ?? this.fromInstance(property)])
      .filter(([, value]) => value !== undefined).map(([name, value]) => `      ${toYaml(name)}: ${toYaml(value)}`);
    return [
      "instances:",
      `  ${toYaml(this.instance?.name ?? "new")}:`,
      `    keywords: ${toYaml(this.keywords)}`,
      ...(values.length ? ["    values:", ...values] : []),
    ].join("\n");
  }
}

// Which variants a scene draws, and why one is missing.

const SHADOW_KEYWORDS = {DIRECTIONAL: "SHADOWS_SCREEN", POINT: "SHADOWS_CUBE", SPOT: "SHADOWS_DEPTH"};

function holds(condition, on) {
  if (!Array.isArray(condition)) return on.includes(condition);
  const [operator, ...operands] = condition;
  const count = operands.filter((operand) => holds(operand, on)).length;
  return {and: count === operands.length, or: count > 0, not: !count, one: count === 1, at_most_one: count <= 1}[operator];
}

// `ofScene` starts with the kind of light. Like an engine, this leaves off those of the rest that the
// project builds no variant with.
function findVariant(material, pass, own, ofScene) {
  const built = (keyword) => pass.variants.some((variant) => variant.keywords.includes(keyword));
  const wanted = new Set([...own, ...pass.always_on, ...ofScene.filter((keyword, i) => !i || built(keyword))]);
  const keywords = pass.keywords.filter((keyword) => wanted.has(keyword)).sort();
  const variant = pass.variants.find((other) => other.keywords.join() === keywords.join());
  const what = `Pass ${pass.name} with ${keywords.join(" ") || "no keywords"}`;
  if (!variant) {
    const limit = pass.limits.find(({keep}) => !keep || !holds(keep, keywords));
    throw new Error(`${what} is not built. It is cut by ${limit.reason}.`);
  }
  if (![variant.vertex, variant.fragment].every((index) => material.has(material.modules[index].files[TARGET])))
    throw new Error(`${what} did not fit into this page. To start from it, run matgen preview with -k ${own.join(",") || "_"}.`);
  return variant;
}

// The draws of one object: those into shadow maps have `casts`. Throws when one cannot be made.
function planDraws(material, own, {lights, main, surroundings}) {
  const kinds = material.passes.map((pass) => pass.kind);
  const first = kinds.includes("forward_base") || !kinds.includes("forward_single") ? "forward_base" : "forward_single";
  const draws = [];
  const plan = (pass, light, keywords, casts) => draws.push({pass, light, casts, variant: findVariant(material, pass, own, keywords)});
  const keywordsOf = (light) => [light?.type ?? "DIRECTIONAL", ...(light?.casts ? [SHADOW_KEYWORDS[light.type]] : [])];
  const local = lights.some((light) => light.type !== "DIRECTIONAL");
  const everywhere = [...(surroundings ? ["LIGHTPROBE_SH"] : []), ...(local ? ["_ADDITIONAL_LIGHTS"] : [])];
  for (const pass of material.passes) {
    if (!pass.kind || pass.kind === first) plan(pass, main, [...keywordsOf(main), ...everywhere]);
    for (const light of lights) {
      if (pass.kind === "forward_add" && first === "forward_base" && light !== main)
        plan(pass, light, [...keywordsOf(light), ...everywhere]);
      if (pass.role === "shadow" && light.casts) plan(pass, light, [light.type === "POINT" ? "SHADOWS_CUBE" : "SHADOWS_DEPTH"], true);
    }
  }
  if (draws.every((draw) => draw.casts)) throw new Error("This material has no forward pass, and the viewer draws no other.");
  return draws;
}

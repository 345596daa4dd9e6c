// The studio of preview/assets/presets.yaml, and the values that an engine supplies for it.

const STUDIO = {
  position: [0, 1.6, 6], target: [0, -0.12, 0], fov: 28, shadowDistance: 11,
  background: [0.075, 0.082, 0.1, 1], floor: [0.3, 0.31, 0.33, 1],
  sky: [0.3, 0.32, 0.38], equator: [0.2, 0.205, 0.22], ground: [0.13, 0.125, 0.12],
};
const SHADOW_SIZE = 1024;
const SHADOW_BIAS = 0.03;

// The first is the main light.
const LIGHTS = [
  {name: "Sun", type: "DIRECTIONAL", direction: [0.58, -0.67, -0.46], color: scale([1, 0.96, 0.9], 0.85), casts: true, on: true},
  {name: "Rim", type: "DIRECTIONAL", direction: [-0.75, -0.3, 0.6], color: scale([0.7, 0.82, 1], 0.4), on: true},
  {name: "Point", type: "POINT", position: [1.8, 1.6, 1.4], color: scale([1, 0.6, 0.3], 4), casts: true},
  {name: "Spot", type: "SPOT", position: [-1.5, 3, 1.5], direction: [1.5, -3, -1.5], color: scale([0.5, 0.8, 1], 8), casts: true},
];
const LIGHT_RANGE = 10;
const SPOT_ANGLE = radians(60);

// `radius` is that of a ball which darkens the floor as the object would.
const MESHES = new Map([
  ["Sphere", [{shape: "sphere", radius: 1}]],
  ["Cube", [{shape: "cube", position: [0, -0.22, 0], turn: 35, size: 0.78, radius: 0.78 * 1.24}]],
  ["Quad", [{shape: "quad"}]],
  ["Plane", [{shape: "plane", position: [0, -0.5, 0], size: 1.2}]],
  ["Sphere on a plane", [
    {shape: "sphere", position: [0, -0.2, 0], size: 0.6, radius: 0.6},
    {shape: "plane", position: [0, -0.9, 0], size: 1.6},
  ]],
]);

function turnLight(light, degrees) {
  const turn = (vector) => transform(placement({turn: degrees}), [...vector, 0]).slice(0, 3);
  return {...light, position: turn(light.position ?? [0, 0, 0]), direction: turn(normalize(light.direction ?? [0, 0, -1]))};
}

function cameraAt(position, aspect) {
  const halfHeight = Math.tan(radians(STUDIO.fov) / 2);
  const view = lookAlong(position, subtract(STUDIO.target, position), [0, 1, 0]);
  const retreat = Math.hypot(...subtract(position, STUDIO.target)) - Math.hypot(...subtract(STUDIO.position, STUDIO.target));
  return {position, view, halfHeight, halfWidth: halfHeight * aspect, near: 0.1, far: 100, shadowDistance: STUDIO.shadowDistance + retreat};
}

function cameraValues(camera, width, height) {
  const {near, far, view} = camera, toClip = projection(camera);
  return {
    mg_ViewProjection: multiply(toClip, view),
    mg_View: view,
    mg_InverseView: invert(view),
    mg_Projection: toClip,
    mg_InverseProjection: invert(toClip),
    mg_CameraPosition: [...camera.position, 1],
    mg_ProjectionParams: [1, near, far, 1 / far],
    mg_ScreenParams: [width, height, 1 + 1 / width, 1 + 1 / height],
    mg_DepthParams: [1 - far / near, far / near, 1 / far - 1 / near, 1 / near],
    mg_OrthoParams: [camera.halfWidth, camera.halfHeight, 0, Number(camera.orthographic ?? 0)],
  };
}

// One view for a directional or spot light's shadow map, and six for a point light's.
function shadowViews(light, camera) {
  const lens = (half) => ({halfWidth: half, halfHeight: half, position: light.position, near: LIGHT_RANGE / 100, far: LIGHT_RANGE});
  const up = Math.abs(light.direction[1]) < 0.99 ? [0, 1, 0] : [0, 0, 1];
  if (light.type === "SPOT") return [{...lens(Math.tan(SPOT_ANGLE / 2)), view: lookAlong(light.position, light.direction, up)}];
  if (light.type === "POINT")
    return FACE_DIRECTIONS.map((face) => ({...lens(1), view: lookAlong(light.position, face(0, 0), subtract(face(0, 1), face(0, 0)))}));
  const reach = 50, depth = camera.shadowDistance, middle = (camera.near + depth) / 2;
  const radius = Math.hypot(camera.halfWidth * depth, camera.halfHeight * depth, depth - middle);
  const centre = transform(invert(camera.view), [0, 0, -middle, 1]).slice(0, 3);
  const position = subtract(centre, scale(light.direction, radius + reach + 1));
  const view = lookAlong(position, light.direction, up);
  return [{...lens(radius), position, view, near: 1, far: 1 + reach + 2 * radius, orthographic: true}];
}

function lightValues(light, camera) {
  const [view] = shadowViews(light, camera), outer = Math.cos(SPOT_ANGLE / 2), slope = 1 / (Math.cos(0.8 * SPOT_ANGLE / 2) - outer);
  const toMap = multiply(placement({position: [0.5, 0.5, 0.5], size: 0.5}), projection(view), view.view);
  return {
    mg_LightPosition: light.type === "DIRECTIONAL" ? [...scale(light.direction, -1), 0] : [...light.position, 1],
    mg_LightColor: [...light.color, 1],
    mg_LightFalloff: [LIGHT_RANGE ** -2, ...(light.type === "SPOT" ? [slope, -outer * slope] : [0, 1]), 0],
    mg_LightAxis: [...light.direction, 0],
    mg_WorldToCookie: toMap,
    mg_WorldToShadow: Array(4).fill(toMap),
    mg_ShadowSplits: Array(4).fill(camera.shadowDistance),
    mg_ShadowParams: [1, 0, SHADOW_BIAS / LIGHT_RANGE, 0],
    mg_ShadowBias: [SHADOW_BIAS, SHADOW_BIAS, 0, 0],
  };
}

// For forward_single, which wants the directional lights first.
function lightListValues(lights, camera) {
  const each = lights.map((light) => lightValues(light, camera));
  const directional = lights.filter((light) => light.type === "DIRECTIONAL").length;
  return {
    mg_LightCounts: [directional, lights.length - directional],
    mg_LightPositions: each.map((values) => values.mg_LightPosition),
    mg_LightColors: each.map((values) => values.mg_LightColor),
    mg_LightFalloffs: each.map((values) => values.mg_LightFalloff),
    mg_LightAxes: each.map((values) => values.mg_LightAxis),
    mg_LightLayers: each.map(() => [1, 0, 0, 0]),
  };
}

// The probe is equator + linear y + quadratic y^2, and y^2 is (1 - z^2 - (x^2 - y^2)) / 2.
function surroundingValues({sky, equator, ground} = STUDIO) {
  const quadratic = subtract(mix(sky, ground, 0.5), equator);
  return {
    mg_AmbientColor: [...add(equator, scale(quadratic, 1 / 3)), 1],
    mg_Probe: [
      ...range(3).map((c) => [0, (sky[c] - ground[c]) / 2, 0, equator[c] + quadratic[c] / 2]),
      ...range(3).map((c) => [0, 0, -quadratic[c] / 2, 0]),
      scale(quadratic, -0.5),
    ],
    mg_ReflectionProbe: "studio",
    mg_ReflectionParams: [1, PANORAMA_LEVELS - 1],
  };
}

// What holds without any light.
function baseValues(time) {
  return {
    mg_Time: [time / 20, time, 2 * time, 3 * time],
    mg_DeltaTime: [1 / 60, 60, 1 / 60, 60],
    mg_LightPosition: [0, 0, 1, 0],
    mg_AmbientColor: [0, 0, 0, 1],
    mg_ProbeOcclusion: [1, 1, 1, 1],
    mg_LightmapST: [1, 1, 0, 0],
    mg_DynamicLightmapST: [1, 1, 0, 0],
    mg_LodFade: [1, 0, 0, 0],
    mg_RenderingLayers: 1,
    ...Object.fromEntries(["mg_Cookie", "mg_CookieCube", "mg_ShadowMap", "mg_ShadowCube", "mg_ShadowMask"].map((name) => [name, "white"])),
    ...Object.fromEntries(["mg_ReflectionProbe", "mg_Lightmap", "mg_DynamicLightmap"].map((name) => [name, "black"])),
  };
}

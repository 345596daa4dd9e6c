// WebGL textures. A texture's value is a picture's name, a dropped image as {bitmap, srgb}, or a
// render target.

const BINDING_POINTS = {
  texture2d: "TEXTURE_2D", shadow2d: "TEXTURE_2D", cubemap: "TEXTURE_CUBE_MAP",
  texture3d: "TEXTURE_3D", texture2d_array: "TEXTURE_2D_ARRAY",
};

// `sampler` is one of interface.json, such as "compare_linear_clamp".
function setSampling(gl, point, sampler, lastLevel) {
  const filter = sampler.includes("nearest") ? gl.NEAREST : gl.LINEAR;
  gl.texParameteri(point, gl.TEXTURE_MAG_FILTER, filter);
  gl.texParameteri(point, gl.TEXTURE_MIN_FILTER, lastLevel ? gl.LINEAR_MIPMAP_LINEAR : filter);
  gl.texParameteri(point, gl.TEXTURE_MAX_LEVEL, lastLevel);
  for (const axis of "STR")
    gl.texParameteri(point, gl[`TEXTURE_WRAP_${axis}`], sampler.includes("clamp") ? gl.CLAMP_TO_EDGE : gl.REPEAT);
  if (sampler.includes("compare")) gl.texParameteri(point, gl.TEXTURE_COMPARE_MODE, gl.COMPARE_REF_TO_TEXTURE);
}

// A volume or an array gets the picture as its one layer.
function uploadTexels(gl, point, level, {width, height, pixels, bitmap, srgb}) {
  const [storage, type] = bitmap ? [srgb ? gl.SRGB8_ALPHA8 : gl.RGBA8, gl.UNSIGNED_BYTE] : [gl.RGBA16F, gl.FLOAT];
  const size = bitmap ? [bitmap.width, bitmap.height] : [width, height];
  if (point === gl.TEXTURE_3D || point === gl.TEXTURE_2D_ARRAY)
    gl.texImage3D(point, level, storage, ...size, 1, 0, gl.RGBA, type, bitmap ?? pixels);
  else
    gl.texImage2D(point, level, storage, ...size, 0, gl.RGBA, type, bitmap ?? pixels);
}

// Fills the bound texture, and gives its last mip level.
function fillTexture(gl, point, type, value) {
  const image = value?.bitmap ? value : namedPicture(value);
  if (type === "shadow2d") {
    gl.texImage2D(point, 0, gl.DEPTH_COMPONENT32F, 1, 1, 0, gl.DEPTH_COMPONENT, gl.FLOAT, image.pixels ?? null);
    return 0;
  }
  if (type === "cubemap") {
    const levels = cubeLevels(image.bitmap ? panoramaFrom(image) : image);
    levels.forEach((faces, level) => faces.forEach((face, i) => uploadTexels(gl, gl.TEXTURE_CUBE_MAP_POSITIVE_X + i, level, face)));
    return levels.length - 1;
  }
  uploadTexels(gl, point, 0, image);
  gl.generateMipmap(point);
  return 1000;
}

class Textures {
  constructor(gl) {
    this.gl = gl;
    this.named = new Map();
    this.dropped = new WeakMap();
    this.targets = new Map();
  }

  // `texture` is an entry of the JSON's `textures`.
  bind(unit, texture, value) {
    const {gl} = this, point = gl[BINDING_POINTS[texture.type]];
    if (!point) throw new Error(`The viewer cannot bind ${texture.name}, which is a ${texture.type}.`);
    gl.activeTexture(gl.TEXTURE0 + unit);
    const [known, key] = value?.bitmap ? [this.dropped, value] : [this.named, `${texture.type} ${texture.sampler} ${value}`];
    const made = value instanceof WebGLTexture ? value : known.get(key);
    if (!made) known.set(key, gl.createTexture());
    gl.bindTexture(point, made ?? known.get(key));
    if (!made) setSampling(gl, point, texture.sampler, fillTexture(gl, point, texture.type, value));
  }

  // The render target of this name. It is made again when its size changes.
  target(name, {type = "texture2d", storage, sampler = "nearest_clamp", width, height = width}) {
    const {gl} = this, point = gl[BINDING_POINTS[type]], known = this.targets.get(name);
    if (known?.width === width && known.height === height) return known.handle;
    const handle = gl.createTexture();
    gl.deleteTexture(known?.handle ?? null);
    gl.bindTexture(point, handle);
    gl.texStorage2D(point, 1, storage, width, height);
    setSampling(gl, point, sampler, 0);
    this.targets.set(name, {handle, width, height});
    return handle;
  }
}

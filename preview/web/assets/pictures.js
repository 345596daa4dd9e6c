// Pictures of linear RGBA floats, bottom row first: the named ones, and panoramas as
// preview/panorama.c blurs them into cube maps.

const FACE_SIZE = 128;
const PANORAMA_LEVELS = 6;

// `paint` gives the colour at a texel's centre, for u and v from 0 to 1.
function picture(width, height, paint) {
  const pixels = new Float32Array(4 * width * height);
  for (let i = 0; i < width * height; i++)
    pixels.set(paint((i % width + 0.5) / width, (Math.floor(i / width) + 0.5) / height), 4 * i);
  return {width, height, pixels};
}

// A grey room with soft boxes. Angles are in degrees.
function paintStudio(u, v) {
  const boxes = [
    [-128, 42, 20, 14, [5, 4.7, 4.2]], [112, 18, 9, 22, [2, 2.3, 2.8]],
    [-42, 22, 6, 20, [2.2, 2.2, 2.2]], [40, 62, 36, 9, [1.5, 1.5, 1.6]],
  ];
  const [turn, rise] = [(u - 0.5) * 360, (v - 0.5) * 180];
  const below = mix([0.1, 0.1, 0.105], [0.24, 0.24, 0.25], smoothstep(0, 50, -rise));
  const above = mix([0.42, 0.43, 0.46], [0.16, 0.18, 0.23], smoothstep(0, 60, rise));
  let color = mix(below, above, smoothstep(-3, 3, rise));
  for (const [x, y, halfWidth, halfHeight, light] of boxes) {
    const inside = Math.min(halfWidth - Math.abs(turn - x), halfHeight - Math.abs(rise - y));
    if (inside > -1) color = mix(color, light, smoothstep(-1, 3, inside));
  }
  return [...color, 1];
}

const plain = (...color) => () => picture(1, 1, () => color);
const PICTURES = new Map([
  ["white", plain(1, 1, 1, 1)],
  ["black", plain(0, 0, 0, 0)],
  ["gray", plain(0.5, 0.5, 0.5, 0.5)],
  ["srgbGray", plain(...Array(3).fill(decodeSrgb(0.5)), 0.5)],
  ["red", plain(1, 0, 0, 0)],
  ["bump", plain(0.5, 0.5, 1, 1)],
  ["checker", () => picture(128, 128, (u, v) => Array(4).fill((Math.floor(8 * u) + Math.floor(8 * v)) % 2 ? 0.2 : 1))],
  ["studio", () => picture(4 * FACE_SIZE, 2 * FACE_SIZE, paintStudio)],
]);

function namedPicture(name) {
  const known = [...PICTURES.keys()].find((key) => key.toLowerCase() === name?.toLowerCase());
  return PICTURES.get(known ?? "gray")();
}

// A dropped image, whose rows are already turned over, at the size of a panorama.
function panoramaFrom({bitmap, srgb}) {
  const [width, height] = [4 * FACE_SIZE, 2 * FACE_SIZE];
  const context = element("canvas", {width, height}).getContext("2d");
  context.imageSmoothingQuality = "high";
  context.drawImage(bitmap, 0, 0, width, height);
  const decode = (byte, i) => (srgb && i % 4 < 3 ? decodeSrgb(byte / 255) : byte / 255);
  return {width, height, pixels: Float32Array.from(context.getImageData(0, 0, width, height).data, decode)};
}

// Adds `weight` times the panorama's colour in a direction to `sum`. It runs a million times.
function gather(sum, {width, height, pixels}, x, y, z, weight) {
  const across = (Math.atan2(x, -z) / (2 * Math.PI) + 1.5) * width - 0.5;
  const up = clamp((Math.asin(clamp(y / Math.sqrt(x * x + y * y + z * z), -1, 1)) / Math.PI + 0.5) * height - 0.5, 0, height - 1);
  const left = Math.floor(across), low = Math.floor(up);
  for (let corner = 0; corner < 4; corner++) {
    const right = corner & 1, high = corner >> 1;
    const at = 4 * (Math.min(low + high, height - 1) * width + (left + right) % width);
    const share = weight * (right ? across - left : 1 - across + left) * (high ? up - low : 1 - up + low);
    for (let c = 0; c < 4; c++) sum[c] += share * pixels[at + c];
  }
  return sum;
}

// The deviation, in radians, of a Gaussian as wide as the reflection that reads this mip level.
function lobeWidth(level) {
  const alpha = ((1.7 - Math.sqrt(2.89 - 2.8 * level / (PANORAMA_LEVELS - 1))) / 1.4) ** 2;
  return 1.3 * alpha / (1 + alpha);
}

function blurPanorama(sharper, level) {
  const width = Math.max(4 * FACE_SIZE >> level, 32), taps = 4 * level ** 3;
  const spread = Math.sqrt(lobeWidth(level) ** 2 - lobeWidth(level - 1) ** 2);
  const offsets = range(taps).map((i) => {
    const angle = spread * Math.sqrt(-2 * Math.log((i + 0.5) / taps)), around = 2.399963 * i;
    return [Math.sin(angle) * Math.cos(around), Math.sin(angle) * Math.sin(around), Math.cos(angle)];
  });
  return picture(width, width / 2, (u, v) => {
    const turn = (u - 0.5) * 2 * Math.PI, rise = (v - 0.5) * Math.PI;
    const centre = [Math.sin(turn) * Math.cos(rise), Math.sin(rise), -Math.cos(turn) * Math.cos(rise)];
    const side = [Math.cos(turn), 0, Math.sin(turn)], other = cross(centre, side), sum = [0, 0, 0, 0];
    for (const offset of offsets) {
      const along = (i) => side[i] * offset[0] + other[i] * offset[1] + centre[i] * offset[2];
      gather(sum, sharper, along(0), along(1), along(2), 1 / taps);
    }
    return sum;
  });
}

const FACE_DIRECTIONS = [
  (s, t) => [1, -t, -s], (s, t) => [-1, -t, s], (s, t) => [s, 1, t],
  (s, t) => [s, -1, -t], (s, t) => [s, -t, 1], (s, t) => [-s, -t, -1],
];

// Six faces for each mip level, each level rougher than the last.
function cubeLevels(panorama) {
  if (panorama.width === 1) return [Array(6).fill(panorama)];
  return range(PANORAMA_LEVELS).map((level) => {
    panorama = level ? blurPanorama(panorama, level) : panorama;
    return FACE_DIRECTIONS.map((direction) => picture(FACE_SIZE >> level, FACE_SIZE >> level,
      (u, v) => gather([0, 0, 0, 0], panorama, ...direction(2 * u - 1, 2 * v - 1), 1)));
  });
}

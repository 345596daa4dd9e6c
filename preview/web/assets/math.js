// Vectors are arrays, and a matrix is 16 numbers by column, as the uniform blocks hold it.

const add = (a, b) => a.map((x, i) => x + b[i]);
const scale = (a, factor) => a.map((x) => x * factor);
const subtract = (a, b) => add(a, scale(b, -1));
const dot = (a, b) => a.reduce((sum, x, i) => sum + x * b[i], 0);
const cross = (a, b) => [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];
const normalize = (a) => scale(a, 1 / Math.hypot(...a));
const mix = (a, b, share) => a.map((x, i) => x + (b[i] - x) * share);
const clamp = (x, low, high) => Math.min(Math.max(x, low), high);
const radians = (degrees) => degrees * Math.PI / 180;
const range = (count) => Array.from({length: count}, (_, i) => i);
const decodeSrgb = (x) => (x <= 0.04045 ? x / 12.92 : ((x + 0.055) / 1.055) ** 2.4);
const encodeSrgb = (x) => (x <= 0.0031308 ? x * 12.92 : 1.055 * x ** (1 / 2.4) - 0.055);

function smoothstep(low, high, x) {
  const t = clamp((x - low) / (high - low), 0, 1);
  return t * t * (3 - 2 * t);
}

const transform = (m, v) => range(4).map((row) => dot(v, [m[row], m[4 + row], m[8 + row], m[12 + row]]));
const multiply = (...all) => all.reduce((a, b) => range(4).flatMap((column) => transform(a, b.slice(4 * column, 4 * column + 4))));

// Gauss-Jordan elimination, on columns.
function invert(m) {
  const lines = range(4).map((i) => [...m.slice(4 * i, 4 * i + 4), ...range(4).map((k) => Number(k === i))]);
  for (const i of range(4)) {
    lines.push(...lines.splice(i).sort((a, b) => Math.abs(b[i]) - Math.abs(a[i])));
    lines[i] = scale(lines[i], 1 / lines[i][i]);
    for (const k of range(4))
      if (k !== i) lines[k] = subtract(lines[k], scale(lines[i], lines[k][i]));
  }
  return lines.flatMap((line) => line.slice(4));
}

// Scales, turns about y by degrees, and then moves.
function placement({position = [0, 0, 0], turn = 0, size = 1}) {
  const [c, s] = [size * Math.cos(radians(turn)), size * Math.sin(radians(turn))];
  return [c, 0, -s, 0, 0, size, 0, 0, s, 0, c, 0, ...position, 1];
}

function lookAlong(position, direction, up) {
  const back = scale(normalize(direction), -1);
  const right = normalize(cross(up, back));
  return invert([...right, 0, ...cross(back, right), 0, ...back, 0, ...position, 1]);
}

// In perspective, the half sizes are those at a distance of 1.
function projection({halfWidth, halfHeight, near, far, orthographic}) {
  const depth = near - far;
  const rest = orthographic ? [2 / depth, 0, 0, 0, (near + far) / depth, 1] : [(near + far) / depth, -1, 0, 0, 2 * near * far / depth, 0];
  return [1 / halfWidth, 0, 0, 0, 0, 1 / halfHeight, 0, 0, 0, 0, ...rest];
}

// The shapes of preview/mesh.h. A mesh has `indices`, and a list of numbers for each attribute.

function flatPatch(cells, normal, tangent, distance) {
  const bitangent = cross(normal, tangent);
  const at = (u, v) => add(scale(normal, distance), add(scale(tangent, 2 * u - 1), scale(bitangent, 2 * v - 1)));
  return {columns: cells, rows: cells, vertex: (u, v) => ({position: at(u, v), normal, tangent})};
}

function onSphere(u, v) {
  const [a, b] = [2 * Math.PI * (u - 0.5), Math.PI * (v - 0.5)];
  const normal = [Math.sin(a) * Math.cos(b), Math.sin(b), Math.cos(a) * Math.cos(b)];
  return {position: normal, normal, tangent: [Math.cos(a), 0, -Math.sin(a)]};
}

const PATCHES = {
  sphere: [{columns: 64, rows: 32, vertex: onSphere}],
  quad: [flatPatch(16, [0, 0, 1], [1, 0, 0], 0)],
  plane: [flatPatch(16, [0, 1, 0], [1, 0, 0], 0)],
  cube: [
    [[1, 0, 0], [0, 0, -1]], [[-1, 0, 0], [0, 0, 1]], [[0, 1, 0], [1, 0, 0]],
    [[0, -1, 0], [1, 0, 0]], [[0, 0, 1], [1, 0, 0]], [[0, 0, -1], [-1, 0, 0]],
  ].map(([normal, tangent]) => flatPatch(4, normal, tangent, 1)),
};

function createMesh(shape) {
  const mesh = {indices: [], position: [], normal: [], tangent: [], texcoord: []};
  for (const {columns, rows, vertex} of PATCHES[shape]) {
    const corners = [0, 1, columns + 2, 0, columns + 2, columns + 1];
    for (const row of range(rows + 1)) {
      for (const column of range(columns + 1)) {
        if (row < rows && column < columns) mesh.indices.push(...corners.map((corner) => mesh.position.length / 4 + corner));
        const {position, normal, tangent} = vertex(column / columns, row / rows);
        mesh.position.push(...position, 1);
        mesh.normal.push(...normal, 0);
        mesh.tangent.push(...tangent, 1);
        mesh.texcoord.push(column / columns, row / rows, 0, 1);
      }
    }
  }
  return mesh;
}

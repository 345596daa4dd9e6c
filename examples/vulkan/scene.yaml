# The scene of main.c, for `matgen preview --scene scene.yaml -o preview.png`.
format: 1
preset: empty
size: [640, 400]
samples: 1
camera: {position: [1, 2.5, 6.5], target: [0, -0.2, 0], fov: 35, near: 0.1, far: 100}
background: [0.02, 0.03, 0.05, 1]
ambient: [0.08, 0.09, 0.12]
shadow_map: {size: 1024, splits: [12]}
lights:
  - {direction: [0.6, -0.64, -0.48], color: [1, 0.95, 0.85], shadows: hard, bias: 0.03, normal_bias: 0.03}
  - {type: point, position: [1.2, 0.3, 2], color: [1.5, 0.7, 0.2], range: 6}
objects:
  - material: painted
    mesh: quad
    position: [0, -1, 0]
    rotation: [-90, 0, 0]
    scale: 4
    values:
      _MainTex: {pixels: [[1, 0.4], [0.4, 1]], filter: nearest}
      _MainTex_ST: [4, 4, 0, 0]
  - {material: painted, mesh: sphere, keywords: [RIBBED], values: {_Color: [0.8, 0.1, 0.05, 1], _Smoothness: 0.6}}
  - {material: lattice, mesh: quad, position: [-2, 0, 0.5]}
  - {material: glass, mesh: sphere, position: [1.9, -0.4, 1], scale: 0.6}

# Another material's code with other defaults. Defaults are not compiled in, so the two share every shader.
name: Old copper
extends: gold.mat.yaml
properties:
  _Color: {default: [0.95, 0.38, 0.2]}
  _Smoothness: {default: 0.66}
  _Depth: {default: 0.08}
  _Patina: {default: 0.56}

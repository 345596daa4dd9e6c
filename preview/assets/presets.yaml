# What lies under a scene. `lone` adds to it, by mesh, when the scene lists no objects.

empty:
  lone:
    quad: &facing
      camera: {position: [0, 0, 5], target: [0, 0, 0], width: 2, height: 2}
      floor: ~

studio:
  camera: {position: [0, 1.6, 6], target: [0, -0.12, 0], fov: 28}
  background: [0.075, 0.082, 0.1]
  floor: [0.3, 0.31, 0.33]
  ambient: {sky: [0.3, 0.32, 0.38], equator: [0.2, 0.205, 0.22], ground: [0.13, 0.125, 0.12]}
  lights:
    - {direction: [0.58, -0.67, -0.46], color: [1, 0.96, 0.9], intensity: 0.85, shadows: soft}
    - {direction: [-0.75, -0.3, 0.6], color: [0.7, 0.82, 1], intensity: 0.4}
  shadow_map: {size: 1024, splits: [11]}
  values: {mg_ReflectionProbe: studio}
  lone:
    quad: *facing
    cube: {rotation: [0, 35, 0], scale: 0.78, position: [0, -0.22, 0]}
    plane: {scale: 1.2, position: [0, -0.5, 0]}
    file: {rotation: [0, -30, 0], fit: true}

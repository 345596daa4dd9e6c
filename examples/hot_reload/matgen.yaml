targets: [glsl]

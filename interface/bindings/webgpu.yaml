# WebGPU, within its default limits. A bind group holds one rate of change, and a resource has the
# same binding in every module, so one group serves many pipelines.
format: 1

kinds:
  block:
    slots: module
    limit: 12
    spirv: &by_rate {set: &rates {frame: 0, pass: 1, material: 2, object: 3}, by: id}
  texture: {slots: module, limit: 16, spirv: *by_rate}
  sampler:
    slots: module
    limit: 16
    spirv: {set: *rates, by: id, first: 256}
  image:
    slots: module
    limit: 4
    spirv: *by_rate
    hlsl: {after: [texture]}
    msl: {after: [texture]}
  buffer:
    slots: module
    limit: 8
    spirv: *by_rate
    hlsl: {after: [texture, image, writable_image]}
    msl: {after: [block]}
  writable_image: {shares: image, stages: [fragment, compute], spirv: *by_rate, msl: {after: [texture]}}
  writable_buffer:
    stages: [fragment, compute]
    shares: buffer
    spirv: *by_rate
    hlsl: {after: [image, writable_image]}
    msl: {after: [block]}
  attribute: {slots: fixed, limit: 16}

samplers: separate
sets: 4

// A frame, as preview/render.c draws its forward path: shadow maps, the floor, the objects, and then
// the picture for the screen.

const merged = (...layers) => new Map(layers.flatMap((layer) => (layer instanceof Map ? [...layer] : Object.entries(layer))));

class Renderer {
  // `shaders` has the text of the page's own shaders, by name.
  constructor(gl, engineInterface, shaders) {
    this.gl = gl;
    this.engine = new Engine(gl, engineInterface);
    this.shaders = shaders;
    this.framebuffer = gl.createFramebuffer();
  }

  // Binds and clears them. `color` may be null.
  begin({color, face = this.gl.TEXTURE_2D, depth, stencil = false, width, height = width, background}) {
    const {gl} = this;
    gl.bindFramebuffer(gl.FRAMEBUFFER, this.framebuffer);
    gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, face, color, 0);
    gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.DEPTH_STENCIL_ATTACHMENT, gl.TEXTURE_2D, null, 0);
    gl.framebufferTexture2D(gl.FRAMEBUFFER, stencil ? gl.DEPTH_STENCIL_ATTACHMENT : gl.DEPTH_ATTACHMENT, gl.TEXTURE_2D, depth, 0);
    gl.drawBuffers([color ? gl.COLOR_ATTACHMENT0 : gl.NONE]);
    gl.viewport(0, 0, width, height);
    this.engine.resetState();
    if (color) gl.clearBufferfv(gl.COLOR, 0, background);
    gl.clear(gl.DEPTH_BUFFER_BIT | gl.STENCIL_BUFFER_BIT);
  }

  // `supplied` gives the engine's values for a draw.
  drawObjects({material, objects, instance, values}, draws, supplied, target) {
    for (const object of objects) {
      const toWorld = placement(object), own = {mg_ObjectToWorld: toWorld, mg_WorldToObject: invert(toWorld)};
      for (const {pass, variant, light} of draws) {
        const state = {...pass.state, ...instance?.state[pass.name]};
        this.engine.draw({material, variant, state, shape: object.shape}, merged(supplied(light), own, values), target);
      }
    }
  }

  // Gives the map, as a value.
  drawShadowMap(frame, light, supplied) {
    const {gl} = this, {textures} = this.engine, cube = light.type === "POINT", width = SHADOW_SIZE / (cube ? 2 : 1);
    const depth = textures.target(`depth ${light.name}`, {storage: gl.DEPTH_COMPONENT32F, sampler: "compare_linear_clamp", width});
    const color = cube ? textures.target(`distance ${light.name}`, {type: "cubemap", storage: gl.R32F, width}) : null;
    const draws = frame.draws.filter((draw) => draw.casts && draw.light === light);
    shadowViews(light, frame.camera).forEach((view, i) => {
      this.begin({color, face: cube ? gl.TEXTURE_CUBE_MAP_POSITIVE_X + i : undefined, depth, width, background: [1, 1, 1, 1]});
      this.drawObjects(frame, draws, () => merged(supplied, cameraValues(view, width, width)), cube ? "distance" : "depth");
    });
    return cube ? {mg_ShadowCube: color} : {mg_ShadowMap: depth};
  }

  // One of the page's own shaders, over the whole target.
  drawScreen(name, defines, values) {
    const {gl, shaders} = this, head = "#version 300 es\n";
    const program = this.engine.useProgram([name, ...defines].join(), () => [
      head + shaders.screen, head + defines.map((define) => `#define ${define}\n`).join("") + shaders.common + shaders[name],
    ]);
    for (const index of range(gl.getProgramParameter(program, gl.ACTIVE_UNIFORMS))) {
      const uniform = gl.getActiveUniform(program, index), location = gl.getUniformLocation(program, uniform.name);
      const value = values.get(uniform.name.replace("[0]", ""));
      if (value instanceof WebGLTexture) {
        gl.uniform1i(location, 0);
        this.engine.textures.bind(0, {type: "texture2d"}, value);
      } else if (value && uniform.type === gl.FLOAT_MAT4) {
        gl.uniformMatrix4fv(location, false, value.flat());
      } else if (value) {
        gl.uniform4fv(location, value.flat());
      }
    }
    gl.bindVertexArray(null);
    gl.drawArrays(gl.TRIANGLES, 0, 3);
  }

  drawFloor({objects, draws, main}, values) {
    const balls = draws.some((draw) => draw.casts) ? objects.filter((object) => object.radius) : [];
    const occluders = range(4).map((i) => [...(balls[i]?.position ?? [0, 0, 0]), balls[i]?.radius ?? 0]);
    this.gl.enable(this.gl.DEPTH_TEST);
    const own = {occluders, floor_color: STUDIO.floor, background: STUDIO.background};
    this.drawScreen("floor", main?.casts ? ["SHADOWS_SCREEN"] : [], merged(values, own));
  }

  // `frame` has the scene, the material with its `values` and `draws`, and `samples`: how many times
  // wider and higher than the canvas to draw. After an exception the canvas keeps its picture.
  draw(frame) {
    const {gl} = this, {textures} = this.engine, {camera, lights, samples} = frame;
    const size = {width: gl.drawingBufferWidth * samples, height: gl.drawingBufferHeight * samples};
    const view = merged(baseValues(frame.time), frame.surroundings ? surroundingValues() : {},
      cameraValues(camera, size.width, size.height), lightListValues(lights, camera));
    const byLight = new Map(lights.map((light) => {
      const supplied = merged(view, lightValues(light, camera));
      return [light, light.casts ? merged(supplied, this.drawShadowMap(frame, light, supplied)) : supplied];
    }));
    const supplied = (light) => byLight.get(light) ?? view;
    const color = textures.target("color", {storage: gl.RGBA16F, ...size});
    const depth = textures.target("depth", {storage: gl.DEPTH32F_STENCIL8, ...size});
    this.begin({color, depth, stencil: true, background: STUDIO.background, ...size});
    if (frame.floor) this.drawFloor(frame, supplied(frame.main));
    this.drawObjects(frame, frame.draws.filter((draw) => !draw.casts), supplied, "color");

    gl.bindFramebuffer(gl.FRAMEBUFFER, null);
    gl.viewport(0, 0, gl.drawingBufferWidth, gl.drawingBufferHeight);
    this.engine.resetState();
    this.drawScreen("display", [`SAMPLES ${samples}`], merged({scene: color}));
  }
}

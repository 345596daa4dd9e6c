// Draws one variant of a material in WebGL 2, from interface.json and the material's JSON alone.
// `values` maps the name of a uniform to a list of numbers, and of a texture to what Textures takes.

const TARGET = "essl300";

// The words of `state` that are not WebGL's own in lower case.
const GL_WORDS = {
  disabled: "ALWAYS", not_equal: "NOTEQUAL", add: "FUNC_ADD", sub: "FUNC_SUBTRACT",
  rev_sub: "FUNC_REVERSE_SUBTRACT", incr_sat: "INCR", decr_sat: "DECR", off: "NONE",
};

// Lays the values out by std140, in which each column of a matrix starts a new 16 bytes.
function blockBytes(block, values) {
  const bytes = new DataView(new ArrayBuffer(block.size));
  for (const {name, type, offset, count = 1, stride = 0, default: fallback = []} of block.members) {
    const rows = type === "color" ? 4 : Number(type.match(/\d$/)?.[0] ?? 1);
    const each = type.startsWith("mat") ? rows * rows : rows;
    const store = /^(u?int|bool|[iub]vec)/.test(type) ? "setUint32" : "setFloat32";
    [values.get(name) ?? fallback].flat(2).slice(0, each * count).forEach((number, i) => {
      bytes[store](offset + Math.floor(i / each) * stride + Math.floor(i % each / rows) * 16 + i % rows * 4, number, true);
    });
  }
  return bytes;
}

// The lines that set a module's late keywords for a variant, in GLSL and HLSL.
function defines({constants = []}, {keywords}) {
  return constants.map((keyword, id) => (keywords.includes(keyword) ? `#define SPIRV_CROSS_CONSTANT_ID_${id} true\n` : "")).join("");
}

function withDefines(source, lines) {
  return source.replace(/^(#version.*\n)?/, (version) => version + lines);
}

class Engine {
  constructor(gl, engineInterface) {
    this.gl = gl;
    this.interface = engineInterface;
    this.textures = new Textures(gl);
    this.programs = new Map();
    this.buffers = new Map();
    this.meshes = new Map();
  }

  // `key` names the pair, and `sources` gives their code when it is first needed.
  useProgram(key, sources) {
    const {gl} = this;
    if (!this.programs.has(key)) this.programs.set(key, this.link(...sources()));
    const program = this.programs.get(key);
    if (program instanceof Error) throw program;
    gl.useProgram(program);
    return program;
  }

  link(vertex, fragment) {
    const {gl} = this, program = gl.createProgram();
    const shaders = [[gl.VERTEX_SHADER, vertex], [gl.FRAGMENT_SHADER, fragment]].map(([stage, source]) => {
      const shader = gl.createShader(stage);
      gl.shaderSource(shader, source);
      gl.compileShader(shader);
      gl.attachShader(program, shader);
      return shader;
    });
    gl.linkProgram(program);
    if (gl.getProgramParameter(program, gl.LINK_STATUS)) return program;
    const log = [...shaders.map((shader) => gl.getShaderInfoLog(shader)), gl.getProgramInfoLog(program)].join("\n");
    return new Error(`WebGL refuses this variant: ${log.trim()}`);
  }

  bindBlock(program, block, values) {
    const {gl} = this, {name, slot} = block.targets[TARGET];
    const index = gl.getUniformBlockIndex(program, name);
    if (index === gl.INVALID_INDEX) return;
    if (!this.buffers.has(slot)) this.buffers.set(slot, gl.createBuffer());
    gl.uniformBlockBinding(program, index, slot);
    gl.bindBufferBase(gl.UNIFORM_BUFFER, slot, this.buffers.get(slot));
    gl.bufferData(gl.UNIFORM_BUFFER, blockBytes(block, values), gl.STREAM_DRAW);
  }

  // The entries of `list`, "blocks" or "textures", that the modules use.
  used(list, material, modules) {
    return [...this.interface[list], ...material[list]].filter(({name}) => modules.some((module) => module[list].includes(name)));
  }

  // Feeds a vertex module's attributes, and gives the number of indices. What the mesh lacks is a constant.
  bindMesh(shape, attributes) {
    const {gl} = this;
    if (!this.meshes.has(shape)) this.meshes.set(shape, this.uploadMesh(createMesh(shape)));
    const {array, buffers, count} = this.meshes.get(shape);
    gl.bindVertexArray(array);
    for (const {name, type, slot} of attributes) {
      const buffer = buffers.get(name.replace(/^(texcoord)\d$/, "$1"));
      gl[buffer ? "enableVertexAttribArray" : "disableVertexAttribArray"](slot);
      if (buffer) {
        gl.bindBuffer(gl.ARRAY_BUFFER, buffer);
        gl.vertexAttribPointer(slot, 4, gl.FLOAT, false, 0, 0);
      } else if (/^[iu]/.test(type)) {
        gl[type[0] === "u" ? "vertexAttribI4ui" : "vertexAttribI4i"](slot, 0, 0, 0, 0);
      } else {
        gl.vertexAttrib4fv(slot, {color: [1, 1, 1, 1], bone_weights: [1, 0, 0, 0]}[name] ?? [0, 0, 0, 0]);
      }
    }
    return count;
  }

  uploadMesh({indices, ...streams}) {
    const {gl} = this, array = gl.createVertexArray(), buffers = new Map();
    gl.bindVertexArray(array);
    for (const [name, numbers] of Object.entries(streams)) {
      buffers.set(name, gl.createBuffer());
      gl.bindBuffer(gl.ARRAY_BUFFER, buffers.get(name));
      gl.bufferData(gl.ARRAY_BUFFER, new Float32Array(numbers), gl.STATIC_DRAW);
    }
    gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, gl.createBuffer());
    gl.bufferData(gl.ELEMENT_ARRAY_BUFFER, new Uint16Array(indices), gl.STATIC_DRAW);
    return {array, buffers, count: indices.length};
  }

  // A field may name a property, whose number is then the value, or an index into the field's words.
  setState(state, values) {
    const {gl} = this;
    const number = (field) => Number(state[field].property ? [values.get(state[field].property)].flat()[0] : state[field]);
    const word = (field) => {
      const words = this.interface.state_words[field];
      const text = state[field].property ? words[clamp(Math.trunc(number(field)), 0, words.length - 1)] : state[field];
      return gl[GL_WORDS[text] ?? text.toUpperCase()];
    };
    const mask = state.color_mask;
    for (const feature of [gl.DEPTH_TEST, gl.BLEND, gl.POLYGON_OFFSET_FILL, gl.STENCIL_TEST]) gl.enable(feature);
    gl[word("cull") ? "enable" : "disable"](gl.CULL_FACE);
    gl.cullFace(word("cull") || gl.BACK);
    gl.depthFunc(word("depth_test"));
    gl.depthMask(number("depth_write") !== 0);
    gl.blendFuncSeparate(...["blend_src", "blend_dst", "blend_src_alpha", "blend_dst_alpha"].map(word));
    gl.blendEquationSeparate(word("blend_op"), word("blend_op_alpha"));
    gl.colorMask(...[..."rgba"].map((channel, i) => (mask.property ? number("color_mask") & 8 >> i : mask.includes(channel))));
    gl.polygonOffset(number("offset_factor"), number("offset_units"));
    gl.stencilFunc(word("stencil_compare"), number("stencil_ref"), number("stencil_read_mask"));
    gl.stencilMask(number("stencil_write_mask"));
    gl.stencilOp(...["stencil_fail", "stencil_depth_fail", "stencil_pass"].map(word));
  }

  resetState() {
    const {gl} = this;
    for (const feature of [gl.CULL_FACE, gl.DEPTH_TEST, gl.BLEND, gl.POLYGON_OFFSET_FILL, gl.STENCIL_TEST]) gl.disable(feature);
    gl.depthFunc(gl.LEQUAL);
    gl.depthMask(true);
    gl.colorMask(true, true, true, true);
    gl.stencilMask(255);
  }

  // `material.read` gives the text of a file of the output folder. `target` is "color" for a colour
  // target, "distance" for a cube shadow map's, which cannot blend, or "depth" for none.
  draw({material, variant, state, shape}, values, target) {
    const {gl} = this, modules = [variant.vertex, variant.fragment].map((index) => material.modules[index]);
    const files = modules.map((module) => module.files[TARGET]);
    const lines = modules.map((module) => defines(module, variant));
    const program = this.useProgram([files, lines].join(), () => files.map((file, i) => withDefines(material.read(file), lines[i])));
    for (const block of this.used("blocks", material, modules)) this.bindBlock(program, block, values);
    this.used("textures", material, modules).forEach((texture, unit) => {
      gl.uniform1i(gl.getUniformLocation(program, texture.shader_name), unit);
      this.textures.bind(unit, texture, values.get(texture.name) ?? texture.default);
    });
    this.setState(state, values);
    if (target !== "color") gl.disable(gl.BLEND);
    // WebGL refuses to draw to a target that the shader does not write.
    gl.drawBuffers([target !== "depth" && modules[1].render_targets.includes(0) ? gl.COLOR_ATTACHMENT0 : gl.NONE]);
    const attributes = modules[0].bindings.map((index) => material.bindings[index]).filter(({kind}) => kind === "attribute");
    gl.drawElements(gl.TRIANGLES, this.bindMesh(shape, attributes), gl.UNSIGNED_SHORT, 0);
  }
}

// The canvas: it draws a frame when asked to, and all the time while time runs.

class Stage {
  // `describe` gives the frame to draw, but for the camera and the time, or nothing. `report` takes
  // what went wrong in drawing it, or "".
  constructor(canvas, engineInterface, describe, report) {
    Object.assign(this, {canvas, interface: engineInterface, describe, report, time: 0});
    this.orbit = new Orbit(canvas, () => this.redraw());
    // The last good picture stays while a variant cannot be drawn.
    this.gl = canvas.getContext("webgl2", {alpha: false, antialias: false, depth: false, preserveDrawingBuffer: true});
    this.open();
    canvas.addEventListener("webglcontextlost", (event) => event.preventDefault());
    canvas.addEventListener("webglcontextrestored", () => this.open());
    new ResizeObserver(() => this.redraw()).observe(canvas);
  }

  open() {
    const scripts = [...document.querySelectorAll("script[type='x-shader']")];
    const shaders = Object.fromEntries(scripts.map((script) => [script.dataset.name, script.text]));
    this.renderer = this.gl?.getExtension("EXT_color_buffer_float") && new Renderer(this.gl, this.interface, shaders);
    this.redraw();
  }

  // `tick` is called with each new time, or is null to pause.
  run(tick) {
    this.tick = tick;
    this.last = undefined;
    this.redraw();
  }

  redraw() {
    this.dirty = true;
    this.pending ||= requestAnimationFrame((now) => this.step(now));
  }

  step(now) {
    this.pending = 0;
    if (this.tick) {
      this.time += Math.min((now - (this.last ?? now)) / 1000, 1);
      this.last = now;
      this.tick(this.time);
      this.pending = requestAnimationFrame((later) => this.step(later));
    }
    const frame = this.describe();
    if (this.dirty || (this.tick && frame?.moves)) this.report(this.draw(frame));
    this.dirty = false;
  }

  draw(frame) {
    if (!this.renderer)
      return `This browser has no WebGL 2${this.gl ? " with float render targets" : ""}, so nothing can be drawn.`;
    const {canvas} = this;
    const [width, height] = [canvas.clientWidth, canvas.clientHeight].map((size) => Math.max(Math.round(size * devicePixelRatio), 1));
    if (!frame || this.gl.isContextLost()) return "";
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, {width, height});
    try {
      this.renderer.engine.interface = this.interface;
      const samples = devicePixelRatio < 2 && Math.max(width, height) <= 2048 ? 2 : 1;
      this.renderer.draw({...frame, samples, time: this.time, camera: cameraAt(this.orbit.position, width / height)});
    } catch (error) {
      return error.message;
    }
    const failure = this.dirty && this.gl.getError();
    return failure ? `Drawing failed with WebGL error 0x${failure.toString(16)}; the browser's console says more.` : "";
  }
}

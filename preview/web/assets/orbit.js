// A camera that circles the studio's target: by dragging, the wheel or a pinch, or the keyboard.

const ORBIT_KEYS = {
  "ArrowLeft": [10, 0], "ArrowRight": [-10, 0], "ArrowUp": [0, -10], "ArrowDown": [0, 10], "+": [0, 0, 0.9], "-": [0, 0, 1 / 0.9],
};

class Orbit {
  constructor(canvas, changed) {
    this.changed = changed;
    this.pointers = new Map();
    this.reset();
    canvas.onpointerdown = (event) => {
      canvas.setPointerCapture(event.pointerId);
      this.pointers.set(event.pointerId, [event.clientX, event.clientY]);
    };
    canvas.onpointerup = canvas.onpointercancel = (event) => this.pointers.delete(event.pointerId);
    canvas.onpointermove = (event) => this.drag(event.pointerId, [event.clientX, event.clientY]);
    canvas.ondblclick = () => this.reset();
    canvas.addEventListener("wheel", (event) => {
      event.preventDefault();
      this.move(0, 0, 1.002 ** clamp(event.deltaY * (event.deltaMode ? 30 : 1), -200, 200));
    }, {passive: false});
    canvas.onkeydown = (event) => {
      const step = ORBIT_KEYS[event.key];
      if (event.ctrlKey || event.metaKey || event.altKey || (!step && event.key !== "Home")) return;
      event.preventDefault();
      if (step) this.move(...step);
      else this.reset();
    };
  }

  reset() {
    const offset = subtract(STUDIO.position, STUDIO.target);
    this.distance = Math.hypot(...offset);
    this.turn = Math.atan2(offset[0], offset[2]);
    this.rise = Math.asin(offset[1] / this.distance);
    this.changed();
  }

  // The angles are in degrees.
  move(turn, rise, zoom = 1) {
    this.turn += radians(turn);
    this.rise = clamp(this.rise + radians(rise), -1.55, 1.55);
    this.distance = clamp(this.distance * zoom, 1.3, 40);
    this.changed();
  }

  drag(id, to) {
    const from = this.pointers.get(id), other = [...this.pointers].find(([key]) => key !== id)?.[1];
    if (!from) return;
    this.pointers.set(id, to);
    if (other) this.move(0, 0, (Math.hypot(...subtract(from, other)) + 1) / (Math.hypot(...subtract(to, other)) + 1));
    else this.move((from[0] - to[0]) * 0.4, (to[1] - from[1]) * 0.4);
  }

  get position() {
    const {turn, rise} = this;
    return add(STUDIO.target, scale([Math.sin(turn) * Math.cos(rise), Math.sin(rise), Math.cos(turn) * Math.cos(rise)], this.distance));
  }
}

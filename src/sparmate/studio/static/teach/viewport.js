// Which part of a mission is shown, and what the pointer and the keys do on it.
import { clamp, h } from "../viewer/dom.js";

const PADDING = 18; // pixels round the whole mission
const MAX_ZOOM = 8;
const SLIP = 4; // pixels that a click may move
const GRIP = 11; // pixels within which the pointer takes hold of something
const STEPS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };

export class Viewport {
  /**
   * `hands.grab(at)` may give a thing to drag, with `move(at)` and `drop(moved)`. Otherwise a drag pans, and a click
   * goes to `hands.click(at)`. `hands.hover(at)` follows the pointer, and `hands.nudge(step)` gets Shift and an arrow.
   */
  constructor(canvas, draw, hands = {}) {
    Object.assign(this, { canvas, draw, hands, size: null, zoom: 1, cursor: null, press: null });
    const button = (label, text, factor) => h("button", { "aria-label": label, title: label, onclick: () => this.zoomBy(factor) }, text);
    this.controls = h(".camera", {}, button("Zoom in", "+", 1.5), button("Zoom out", "−", 1 / 1.5));
    const listen = (type, act, options) => canvas.addEventListener(type, (event) => this.size && act(event), options);
    listen("wheel", (event) => this.wheel(event), { passive: false });
    listen("pointerdown", (event) => this.down(event));
    listen("pointermove", (event) => this.move(event));
    listen("pointerup", (event) => this.up(event));
    listen("pointercancel", () => (this.press = null));
    if (!hands.click) return;
    Object.assign(canvas, { tabIndex: 0, role: "application" });
    listen("keydown", (event) => this.key(event));
    listen("blur", draw);
  }

  /** A mission of the same size keeps the zoom. */
  fit(size) {
    if (size && String(size) !== this.fitted) Object.assign(this, { fitted: String(size), zoom: 1, centre: size.slice(0, 2).map((extent) => (extent - 1) / 2) });
    Object.assign(this, { size, press: null });
  }

  get scale() {
    const [columns, rows] = this.size;
    return this.zoom * Math.min((this.canvas.clientWidth - 2 * PADDING) / columns, (this.canvas.clientHeight - 2 * PADDING) / rows);
  }

  toScreen([x, y]) {
    const { scale, centre, canvas } = this;
    return [canvas.clientWidth / 2 + (x - centre[0]) * scale, canvas.clientHeight / 2 - (y - centre[1]) * scale];
  }

  /** The voxel under a pointer. */
  toMap({ offsetX, offsetY }) {
    const [left, bottom] = this.toScreen([0, 0]);
    return this.within([(offsetX - left) / this.scale, (bottom - offsetY) / this.scale]);
  }

  within(at) {
    return at.map((value, axis) => clamp(Math.round(value), 0, this.size[axis] - 1));
  }

  /** The nearest of some things with an `at`, if it is within the pointer's grip. */
  nearest(things, [x, y]) {
    const away = ({ at }) => Math.hypot(at[0] - x, at[1] - y) * this.scale;
    return things.filter((thing) => away(thing) < GRIP).sort((a, b) => away(a) - away(b))[0];
  }

  /** Moves the view by pixels, as far as the mission goes. */
  pan(right, down) {
    const moved = [this.centre[0] + right / this.scale, this.centre[1] - down / this.scale];
    this.centre = moved.map((value, axis) => {
      const [middle, play] = [(this.size[axis] - 1) / 2, (this.size[axis] / 2) * (1 - 1 / this.zoom)];
      return clamp(value, middle - play, middle + play);
    });
    this.draw();
  }

  /** The place that lies `right` and `down` from the middle stays where it is. */
  zoomBy(factor, right = 0, down = 0) {
    if (!this.size) return;
    const before = this.zoom;
    this.zoom = clamp(before * factor, 1, MAX_ZOOM);
    this.pan(...[right, down].map((pixels) => pixels * (this.zoom / before - 1)));
  }

  wheel(event) {
    event.preventDefault();
    this.zoomBy(Math.exp(-event.deltaY / 400), event.offsetX - this.canvas.clientWidth / 2, event.offsetY - this.canvas.clientHeight / 2);
  }

  down(event) {
    if (event.button) return;
    this.canvas.setPointerCapture(event.pointerId);
    this.cursor = null;
    this.press = { x: event.offsetX, y: event.offsetY, moved: false, held: this.hands.grab?.(this.toMap(event)) };
  }

  move(event) {
    const { press } = this;
    if (!press) return this.hands.hover?.(this.toMap(event));
    const [right, down] = [event.offsetX - press.x, event.offsetY - press.y];
    if (!press.moved && Math.hypot(right, down) < SLIP) return;
    Object.assign(press, { x: event.offsetX, y: event.offsetY, moved: true });
    if (press.held) press.held.move?.(this.toMap(event));
    else this.pan(-right, -down);
  }

  up(event) {
    const { press } = this;
    this.press = null;
    if (press?.held) press.held.drop?.(press.moved);
    else if (press && !press.moved) this.hands.click?.(this.toMap(event));
  }

  /** The arrow keys move a cursor, and Enter clicks at it. */
  key(event) {
    const step = STEPS[event.key];
    if (!step && event.key !== "Enter") return;
    event.preventDefault();
    const from = this.cursor ?? this.centre;
    this.cursor = (step && event.shiftKey && this.hands.nudge?.(step)) || this.within(from.map((value, axis) => value + 2 * (step?.[axis] ?? 0)));
    if (!step) this.hands.click(this.cursor);
    this.centre = [...this.cursor];
    this.pan(0, 0);
  }
}

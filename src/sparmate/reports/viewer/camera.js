// Which part of the map is shown: moved by wheel, drag and keys, or left to follow the fighting.
import { calm, clamp, h } from "./dom.js";

const MAX_ZOOM = 6;
const FIGHT_TILES = 30; // across the view, while it follows a fight
const LARGE_MAP = 80; // tiles, above which a fight is too small to read on the whole map
const LINGER = 2.5; // seconds for which it stays after the last blow
const PANS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

export class Camera {
  constructor(canvas) {
    this.canvas = canvas;
    const button = (label, text, onclick) => h("button", { "aria-label": label, title: label, onclick }, text);
    this.followButton = button("Follow the fighting", "Follow", () => this.follow(!this.following));
    this.controls = h(".camera", {}, this.followButton,
      button("Zoom in", "+", () => this.zoomBy(1.5)), button("Zoom out", "−", () => this.zoomBy(1 / 1.5)));
    canvas.addEventListener("wheel", (event) => this.wheel(event), { passive: false });
    canvas.addEventListener("pointerdown", (event) => canvas.setPointerCapture(event.pointerId));
    canvas.addEventListener("pointermove", (event) => event.buttons && this.pan(-event.movementX, -event.movementY));
    canvas.addEventListener("keydown", (event) => {
      if (!PANS[event.key] || this.zoom === 1) return;
      event.preventDefault();
      this.pan(...PANS[event.key].map((way) => 40 * way));
    });
    this.reset(1, 1);
  }

  reset(columns, rows) {
    Object.assign(this, { columns, rows, x: columns / 2, y: rows / 2, zoom: 1, fight: null, quiet: 0 });
    this.follow(Math.max(columns, rows) > LARGE_MAP && !calm());
  }

  /** Pixels a tile, and the pixel of the map's top left corner. */
  view() {
    const { clientWidth: width, clientHeight: height } = this.canvas;
    const tile = this.zoom * Math.min(width / this.columns, height / this.rows) || 1;
    const within = (centre, tiles, pixels) => {
      const half = Math.min(pixels / tile, tiles) / 2;
      return clamp(centre, half, tiles - half);
    };
    [this.x, this.y] = [within(this.x, this.columns, width), within(this.y, this.rows, height)];
    return { tile, left: width / 2 - this.x * tile, top: height / 2 - this.y * tile, width, height };
  }

  follow(following) {
    this.following = following;
    this.followButton.setAttribute("aria-pressed", following);
  }

  zoomBy(factor) {
    this.follow(false);
    this.zoom = clamp(this.zoom * factor, 1, MAX_ZOOM);
  }

  pan(right, down) {
    const { tile } = this.view();
    this.follow(false);
    this.x += right / tile;
    this.y += down / tile;
  }

  wheel(event) {
    event.preventDefault();
    const [right, down] = [event.offsetX - this.canvas.clientWidth / 2, event.offsetY - this.canvas.clientHeight / 2];
    this.pan(right, down);
    this.zoomBy(Math.exp(-event.deltaY / 400));
    this.pan(-right, -down);
  }

  /** Glides towards the fighters nearest to the last fight, or back to the whole map. */
  track(units, seconds) {
    if (!this.following) return;
    const fighters = units.filter((unit) => unit.target);
    this.quiet = fighters.length ? 0 : this.quiet + seconds;
    if (fighters.length) {
      const away = (unit, from) => Math.hypot(unit.x - from.x, unit.y - from.y);
      const anchor = fighters.reduce((a, b) => (away(a, this.fight ?? this) < away(b, this.fight ?? this) ? a : b));
      const group = fighters.filter((unit) => away(unit, anchor) < FIGHT_TILES / 2);
      const mean = (axis) => group.reduce((sum, unit) => sum + unit[axis], 0) / group.length;
      this.fight = { x: mean("x"), y: mean("y"), zoom: clamp(this.columns / FIGHT_TILES, 1, MAX_ZOOM) };
    } else if (this.quiet > LINGER) this.fight = null;
    const goal = this.fight ?? { x: this.x, y: this.y, zoom: 1 };
    for (const key of ["x", "y", "zoom"]) {
      const gap = goal[key] - this[key];
      if (Math.abs(gap) > (key === "zoom" ? 0.002 : 0.5)) this[key] += gap * (1 - Math.exp(-2.5 * seconds));
    }
  }
}

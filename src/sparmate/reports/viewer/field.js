// The battlefield: draws the units of one moment, for a replay or a live game.
import { sprite } from "./art.js";
import { Camera } from "./camera.js";
import { colour, h, sharpContext } from "./dom.js";
import { paintGround } from "./ground.js";

const UNIT_TILES = 1.35; // a unit is drawn larger than its tile, and never too small to tell its kind
const LEAST_UNIT = 15;
const SHOT_CYCLES = 24;
const BUSY = new Set(["train", "research", "upgrade"]);

export class Field {
  constructor() {
    this.back = h("canvas", { "aria-hidden": "true" });
    this.front = h("canvas", { tabindex: 0, role: "img", "aria-label": "The battlefield" });
    this.camera = new Camera(this.front);
    this.banner = h(".banner", { role: "status" });
    this.element = h(".field", {}, this.back, this.front, this.banner, this.camera.controls);
    this.colours = Object.fromEntries(["a-pale", "b-pale", "night", "text", "bad"].map((name) => [name, colour(name)]));
    this.front.addEventListener("pointermove", (event) => this.name(event));
    this.units = [];
  }

  setScene(scene) {
    const byName = (side) => new Map(scene.sides[side].kinds.map((kind) => [kind.name, kind]));
    Object.assign(this, { scene, kinds: { a: byName("a"), b: byName("b") }, ground: paintGround(scene), painted: "" });
    this.camera.reset(scene.rows[0].length, scene.rows.length);
  }

  kindOf(unit) {
    return this.kinds[unit.side].get(unit.kind);
  }

  /** Draws `units` at `cycle`; `seconds` have passed on the screen since the last call. */
  draw(units, cycle, seconds = 0) {
    this.camera.track(units, seconds);
    const view = this.camera.view();
    const key = `${Object.values(view)} ${devicePixelRatio}`;
    if (key === this.painted && units === this.units) return;
    if (key !== this.painted) {
      const { columns, rows } = this.camera;
      sharpContext(this.back).drawImage(this.ground, view.left, view.top, columns * view.tile, rows * view.tile);
    }
    [this.painted, this.units] = [key, units];
    const context = sharpContext(this.front);
    const placed = new Map(units.map((unit) => [unit.id, this.place(unit, view)]));
    const spots = [...placed.values()];
    for (const spot of spots) if (spot.kind.size) this.drawBody(context, spot, cycle);
    for (const spot of spots) if (!spot.kind.size) this.drawBody(context, spot, cycle);
    for (const spot of spots) if (placed.has(spot.unit.target)) this.drawBlow(context, spot, placed.get(spot.unit.target), cycle);
    for (const spot of spots) if (spot.unit.hp < spot.kind.hp) this.drawHealth(context, spot);
  }

  place(unit, { tile, left, top }) {
    const kind = this.kindOf(unit);
    const size = kind.size ? kind.size * tile : Math.max(UNIT_TILES * tile, LEAST_UNIT);
    return { unit, kind, size, x: left + unit.x * tile, y: top + unit.y * tile };
  }

  drawBody(context, { unit, kind, size, x, y }, cycle) {
    const pixels = Math.ceil(size * devicePixelRatio);
    const side = pixels / devicePixelRatio;
    const snap = (centre) => Math.round((centre - side / 2) * devicePixelRatio) / devicePixelRatio;
    context.globalAlpha = unit.doing === "rise" ? 0.45 : 1;
    context.drawImage(sprite(kind, unit.side, pixels), snap(x), snap(y), side, side);
    context.globalAlpha = 1;
    if (BUSY.has(unit.doing)) {
      context.fillStyle = this.colours[`${unit.side}-pale`];
      context.fillRect(x - size * 0.35 + ((cycle % 90) / 90) * size * 0.5, y + size * 0.34, size * 0.2, Math.max(size * 0.05, 1.5));
    }
  }

  drawBlow(context, from, to, cycle) {
    const flown = ((cycle + 7 * from.unit.id) % SHOT_CYCLES) / SHOT_CYCLES;
    const at = (share) => [from.x + (to.x - from.x) * share, from.y + (to.y - from.y) * share];
    context.strokeStyle = this.colours[`${from.unit.side}-pale`];
    context.lineWidth = Math.max(from.size / 12, 1.5);
    context.beginPath();
    context.moveTo(...at(flown * 0.8));
    context.lineTo(...at(flown * 0.8 + 0.2));
    context.stroke();
  }

  drawHealth(context, { unit, kind, size, x, y }) {
    const [width, height, share] = [Math.round(size * 0.65), size > 22 ? 3 : 2, unit.hp / kind.hp];
    const [left, top] = [Math.round(x - width / 2), Math.round(y - size * 0.4 - height)];
    context.fillStyle = this.colours.night;
    context.fillRect(left, top, width, height + 1);
    context.fillStyle = share < 0.35 ? this.colours.bad : this.colours.text;
    context.fillRect(left, top, Math.max(width * share, 1), height);
  }

  /** Names the unit under the pointer. */
  name({ offsetX, offsetY }) {
    const view = this.camera.view();
    const under = ({ x, y, size }) => Math.max(Math.abs(x - offsetX), Math.abs(y - offsetY)) < size / 2;
    const spot = this.units.map((unit) => this.place(unit, view)).findLast(under);
    this.front.title = spot ? `${spot.kind.name}: ${spot.unit.hp} of ${spot.kind.hp} health` : "";
  }
}

// The map of a Strike mission, seen from above with north up. Red's threats are round and its targets square.
import { colour, h, sharpContext } from "./viewer/dom.js";

const PADDING = 18;
const GRID = 8; // squares across
const MAX_LABELS = 16;
const COLOURS = ["a", "a-pale", "a-deep", "red", "night", "card", "raised", "line", "muted", "text"];

/** The distance flown up to each waypoint. */
export function distances(route) {
  let sum = 0;
  return route.map((at, n) => (sum += n && Math.hypot(...at.map((value, axis) => value - route[n - 1][axis]))));
}

/** The part of a route that is flown by a time. */
export function flownBy(route, time) {
  const times = distances(route);
  const next = times.findIndex((reached) => reached > time);
  if (next < 0) return route;
  const share = (time - times[next - 1]) / (times[next] - times[next - 1]);
  return [...route.slice(0, next), route[next - 1].map((value, axis) => value + (route[next][axis] - value) * share)];
}

export class MissionMap {
  /** `paint` draws what lies over the mission. */
  constructor(label, paint) {
    this.canvas = h("canvas", { role: "img", "aria-label": label });
    this.element = h(".field.mission", {}, this.canvas);
    Object.assign(this, { paint, mission: null, colours: Object.fromEntries(COLOURS.map((name) => [name, colour(name)])) });
    new ResizeObserver(() => this.draw()).observe(this.canvas);
  }

  get scale() {
    const [columns, rows] = this.mission.size;
    return Math.min((this.canvas.clientWidth - 2 * PADDING) / columns, (this.canvas.clientHeight - 2 * PADDING) / rows);
  }

  toScreen([x, y]) {
    const [columns, rows] = this.mission.size;
    return [this.canvas.clientWidth / 2 + (x - (columns - 1) / 2) * this.scale, this.canvas.clientHeight / 2 - (y - (rows - 1) / 2) * this.scale];
  }

  /** The voxel under a pointer. */
  toMap({ offsetX, offsetY }) {
    const [left, bottom] = this.toScreen([0, 0]);
    return this.within([(offsetX - left) / this.scale, (bottom - offsetY) / this.scale]);
  }

  within(at) {
    return at.map((value, axis) => Math.min(Math.max(Math.round(value), 0), this.mission.size[axis] - 1));
  }

  /** Lets the arrow keys move a cursor, and Enter act at it. */
  useCursor(act) {
    const steps = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };
    this.canvas.tabIndex = 0;
    this.canvas.setAttribute("role", "application");
    this.canvas.addEventListener("blur", () => this.draw());
    this.canvas.addEventListener("pointerdown", () => (this.cursor = null));
    this.canvas.addEventListener("keydown", (event) => {
      if (!this.mission || !(steps[event.key] || event.key === "Enter")) return;
      event.preventDefault();
      const from = this.cursor ?? this.mission.size.slice(0, 2).map((extent) => extent / 2);
      this.cursor = this.within(from.map((value, axis) => value + 2 * (steps[event.key]?.[axis] ?? 0)));
      act(event, this.cursor, steps[event.key]);
      this.draw();
    });
  }

  draw() {
    if (!this.mission || this.scale <= 0) return;
    this.context = sharpContext(this.canvas);
    Object.assign(this.context, { lineJoin: "round", lineCap: "round", textAlign: "center", textBaseline: "middle" });
    this.drawGround();
    this.paint(this);
    if (this.cursor && document.activeElement === this.canvas) this.disc(this.cursor, 10, { stroke: "text", dash: [3, 4] });
  }

  drawGround() {
    const [columns, rows] = this.mission.size;
    this.box([0, 0], [columns - 1, rows - 1], { fill: "card" });
    for (let n = 1; n < GRID; n++) {
      const [x, y] = [(n * columns) / GRID - 0.5, (n * rows) / GRID - 0.5];
      for (const ends of [[[x, -0.5], [x, rows - 0.5]], [[-0.5, y], [columns - 0.5, y]]]) this.line(ends, { stroke: "raised", width: 1 });
    }
    for (const { low, high } of this.mission.terrain) this.box(low, high, { fill: "line", stroke: "muted", width: 1 });
  }

  /** Red's sites and Blue's homes. `seen(site)` tells whether Blue knows of one, and `left(site)` how much of it stands. */
  drawSites(seen, left) {
    const { threats, platforms } = this.mission;
    this.context.save();
    this.box([0, 0], this.mission.size.map((extent) => extent - 1), {}); // a threat's ring ends at the map's edge
    this.context.clip();
    for (const threat of threats) {
      const [radius, known] = [threat.radius * this.scale, seen(threat)];
      if (known) this.disc(threat.at, radius, { fill: "red", alpha: threat.popup ? 0.3 : 0.12 });
      this.disc(threat.at, radius, { stroke: "red", width: 1.2, alpha: known ? 0.7 : 0.9, dash: known ? [] : [4, 6] });
      this.disc(threat.at, threat.kind ? 5 : 2.5, { fill: "red", alpha: 0.3 + 0.7 * left(threat) });
    }
    this.context.restore();
    for (const threat of threats) if (threat.popup) this.label(threat.at, seen(threat) ? threat.name : "hidden", "text", -16);
    for (const { at } of platforms) this.disc(at, 8, { fill: "a-deep", stroke: "a" });
  }

  drawTargets(seen, left) {
    for (const target of this.mission.targets) {
      const [x, y] = this.toScreen(target.at);
      const height = 14 * left(target);
      this.shape({ fill: "night", stroke: "red", dash: seen(target) ? [] : [2, 4], width: 1.5 }, (path) => path.rect(x - 7, y - 7, 14, 14));
      if (seen(target)) this.shape({ fill: "red" }, (path) => path.rect(x - 7, y + 7 - height, 14, height));
      if (this.mission.targets.length <= MAX_LABELS) this.label(target.at, target.name, "muted", 20);
    }
  }

  shape({ fill, stroke, width = 2, alpha = 1, dash = [] }, trace) {
    const context = Object.assign(this.context, { globalAlpha: alpha, lineWidth: width, fillStyle: this.colours[fill], strokeStyle: this.colours[stroke] });
    context.setLineDash(dash);
    context.beginPath();
    trace(context);
    if (fill) context.fill();
    if (stroke) context.stroke();
  }

  line(points, style) {
    this.shape(style, (path) => points.forEach((at) => path.lineTo(...this.toScreen(at))));
  }

  disc(at, radius, style) {
    this.shape(style, (path) => path.arc(...this.toScreen(at), radius, 0, 2 * Math.PI));
  }

  box(low, high, style) {
    const [[left, bottom], [right, top]] = [this.toScreen(low.map((value) => value - 0.5)), this.toScreen(high.map((value) => value + 0.5))];
    this.shape(style, (path) => path.rect(left, top, right - left, bottom - top));
  }

  /** An arrowhead at `at` that points away from `from`. */
  arrow(from, at, size, style) {
    const [[x0, y0], [x, y]] = [this.toScreen(from), this.toScreen(at)];
    const angle = Math.atan2(y - y0, x - x0);
    const corner = (turn, reach) => [x + size * reach * Math.cos(angle + turn), y + size * reach * Math.sin(angle + turn)];
    this.shape(style, (path) => {
      for (const [turn, reach] of [[0, 1], [2.4, 1], [Math.PI, 0.35], [-2.4, 1]]) path.lineTo(...corner(turn, reach));
      path.closePath();
    });
  }

  label(at, text, tone, down = 0) {
    const [x, y] = this.toScreen(at);
    const font = "0.85rem Inter, system-ui, sans-serif";
    Object.assign(this.context, { globalAlpha: 1, fillStyle: this.colours[tone], strokeStyle: this.colours.card, lineWidth: 4, font });
    this.context.setLineDash([]);
    this.context.strokeText(text, x, y + down);
    this.context.fillText(text, x, y + down);
  }
}

// The map of a Strike mission, seen from above with north up. Red's threats are round and its targets square.
import { colour, h, sharpContext } from "../viewer/dom.js";
import { Viewport } from "./viewport.js";

const GRID = 8; // squares across
const LINE = 13; // pixels of a label's height
const LABEL_PLACES = [[0, 1], [0, -1], [1, 0], [-1, 0]]; // below a site if that is free, and else above or beside it
const COLOURS = ["a", "a-pale", "a-deep", "red", "night", "card", "raised", "line", "muted", "text"];

export class MissionMap {
  /** `paint` draws what lies over the mission. `hands` are those of `Viewport`. */
  constructor(label, paint, hands) {
    this.canvas = h("canvas", { role: "img", "aria-label": label });
    this.view = new Viewport(this.canvas, () => this.draw(), hands);
    this.element = h(".field.mission", {}, this.canvas, this.view.controls);
    Object.assign(this, { paint, mission: null, colours: Object.fromEntries(COLOURS.map((name) => [name, colour(name)])) });
    new ResizeObserver(() => this.draw()).observe(this.canvas);
  }

  /** With no mission the map is blank, and takes no clicks. */
  show(mission) {
    this.mission = mission;
    this.view.fit(mission?.size);
    this.draw();
  }

  draw() {
    this.context = sharpContext(this.canvas);
    if (!this.mission || this.view.scale <= 0) return;
    Object.assign(this.context, { lineJoin: "round", lineCap: "round", textAlign: "center", textBaseline: "middle" });
    this.labelled = [];
    this.drawGround();
    this.paint(this);
    if (this.view.cursor && document.activeElement === this.canvas) this.disc(this.view.cursor, 10, { stroke: "text", dash: [3, 4] });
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
      const [radius, known] = [threat.radius * this.view.scale, seen(threat)];
      if (known) this.disc(threat.at, radius, { fill: "red", alpha: threat.popup ? 0.3 : 0.12 });
      this.disc(threat.at, radius, { stroke: "red", width: 1.2, alpha: known ? 0.7 : 0.9, dash: known ? [] : [4, 6] });
      this.disc(threat.at, threat.kind ? 5 : 2.5, { fill: "red", alpha: 0.3 + 0.7 * left(threat) });
    }
    this.context.restore();
    for (const threat of threats) if (threat.popup) this.label(threat.at, seen(threat) ? threat.name : `${threat.name}, hidden`, "text");
    for (const { at } of platforms) this.disc(at, 8, { fill: "a-deep", stroke: "a" });
  }

  drawTargets(seen, left) {
    for (const target of this.mission.targets) {
      const [x, y] = this.view.toScreen(target.at);
      const height = 14 * left(target);
      this.shape({ fill: "night", stroke: "red", dash: seen(target) ? [] : [2, 4], width: 1.5 }, (path) => path.rect(x - 7, y - 7, 14, 14));
      if (seen(target)) this.shape({ fill: "red" }, (path) => path.rect(x - 7, y + 7 - height, 14, height));
    }
    for (const target of this.mission.targets) this.label(target.at, target.name, "muted");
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
    this.shape(style, (path) => points.forEach((at) => path.lineTo(...this.view.toScreen(at))));
  }

  disc(at, radius, style) {
    this.shape(style, (path) => path.arc(...this.view.toScreen(at), radius, 0, 2 * Math.PI));
  }

  box(low, high, style) {
    const [[left, bottom], [right, top]] = [this.view.toScreen(low.map((value) => value - 0.5)), this.view.toScreen(high.map((value) => value + 0.5))];
    this.shape(style, (path) => path.rect(left, top, right - left, bottom - top));
  }

  /** An arrowhead at `at` that points away from `from`. */
  arrow(from, at, size, style) {
    const [[x0, y0], [x, y]] = [this.view.toScreen(from), this.view.toScreen(at)];
    const angle = Math.atan2(y - y0, x - x0);
    const corner = (turn, reach) => [x + size * reach * Math.cos(angle + turn), y + size * reach * Math.sin(angle + turn)];
    this.shape(style, (path) => {
      for (const [turn, reach] of [[0, 1], [2.4, 1], [Math.PI, 0.35], [-2.4, 1]]) path.lineTo(...corner(turn, reach));
      path.closePath();
    });
  }

  /** Names a site, on a side where that hides no other site or name. Zooming in makes room for the rest. */
  label(at, text, tone) {
    Object.assign(this.context, { globalAlpha: 1, fillStyle: this.colours[tone], strokeStyle: this.colours.card, lineWidth: 4, font: "0.85rem Inter, system-ui, sans-serif" });
    const [[x, y], half] = [this.view.toScreen(at), this.context.measureText(text).width / 2];
    const sites = this.mission.targets.map((target) => [...this.view.toScreen(target.at), 7]);
    const isFree = ([left, top]) => left > half && left < this.canvas.clientWidth - half &&
      [...sites, ...this.labelled].every(([otherX, otherY, otherHalf]) => Math.abs(otherX - left) > half + otherHalf || Math.abs(otherY - top) >= LINE);
    const place = LABEL_PLACES.map(([right, down]) => [x + right * (half + 11), y + down * (LINE + 3)]).find(isFree);
    if (!place) return;
    this.labelled.push([...place, half]);
    this.context.setLineDash([]);
    this.context.strokeText(text, ...place);
    this.context.fillText(text, ...place);
  }
}

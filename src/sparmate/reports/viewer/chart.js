// A line chart that fills its element. Lines differ in dashes as well as in colour.
import { fill, h, svg, whole } from "./dom.js";

const MARGIN = { left: 46, right: 12, top: 10, bottom: 22 };
const TONES = ["a", "b", "good", "plum", "text"];
const DASHES = ["", "6 5", "1 4", "9 4 1 4", "3 7"];

const stroke = (n) => ({ class: `line ${TONES[n % TONES.length]}`, "stroke-dasharray": DASHES[n % DASHES.length] });

/** Round values from 0 to `most`, about `count` of them, in multiples of `unit`. */
function ticks(most, count, unit = 1) {
  const rough = most / unit / count;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = [1, 2, 5, 10].find((factor) => factor * power >= rough) * power * unit;
  return Array.from({ length: Math.floor(most / step + 1e-9) + 1 }, (_, n) => n * step);
}

export function legend(names) {
  const sample = (n) => svg("svg", { width: 20, height: 8 }, svg("path", { d: "M0 4h20", ...stroke(n) }));
  return h(".legend", {}, names.map((name, n) => h("span", {}, sample(n), h("span.cut", {}, name))));
}

export class Chart {
  constructor(label, { xText = whole, yText = whole, xUnit = 1 } = {}) {
    Object.assign(this, { xText, yText, xUnit, lines: [], marks: [] }); // a mark is [x, tone], a tick on the axis
    this.picture = svg("svg", { role: "img", "aria-label": label });
    this.element = h(".chart", {}, this.picture);
    new ResizeObserver(() => this.draw()).observe(this.element);
  }

  /** `lines` are lists of [x, y]. Both axes start at 0. */
  show(lines, xMost, yMost = 1.05 * Math.max(10, ...lines.flat().map(([, y]) => y))) {
    Object.assign(this, { lines, xMost: Math.max(xMost, 1), yMost });
    this.draw();
  }

  draw() {
    const { clientWidth: width, clientHeight: height } = this.element;
    if (!width || !this.lines.length) return;
    const [right, bottom] = [width - MARGIN.right, height - MARGIN.bottom];
    const x = (value) => (MARGIN.left + (value / this.xMost) * (right - MARGIN.left)).toFixed(1);
    const y = (value) => (bottom - (value / this.yMost) * (bottom - MARGIN.top)).toFixed(1);
    const path = (points) => points.map(([a, b], n) => `${n ? "" : `M${x(a)} ${y(b)}`}L${x(a)} ${y(b)}`).join("");
    const anchor = (value) => (x(value) > right - 12 ? "end" : "middle");
    fill(this.picture,
      ticks(this.yMost, Math.max(height / 56, 4)).map((value) => [
        svg("path", { class: "rule", d: `M${MARGIN.left} ${y(value)}H${right}` }),
        svg("text", { x: MARGIN.left - 6, y: y(value), dy: 4, "text-anchor": "end" }, this.yText(value)),
      ]),
      ticks(this.xMost, Math.max(width / 100, 2), this.xUnit).map((value) =>
        svg("text", { x: x(value), y: height - 5, "text-anchor": anchor(value) }, this.xText(value))),
      this.marks.map(([at, tone]) => svg("path", { class: `line mark ${tone}`, d: `M${x(at)} ${bottom - (tone === "a" ? 7 : 0)}v-5` })),
      this.lines.map((points, n) => svg("path", { d: path(points), ...stroke(n) })));
  }
}

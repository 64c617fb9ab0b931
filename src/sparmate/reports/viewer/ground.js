// The map's terrain, painted once. It is dim, so that the two sides' colours stand out on it.

const GRASS = ["#2a3b33", "#2c3d35", "#293932", "#2b3c33"];
const LEAVES = ["#24503c", "#2a5a43", "#204836", "#2f6149"];
const STONES = ["#566069", "#626c75", "#4d565f", "#5b656e"];
const PIXELS = 1536; // of the longer side

/** A number from 0 to 3 that looks random and is the same for a tile each time. */
const variety = (x, y) => Math.imul(Math.imul(x + 1, 73856093) ^ Math.imul(y + 1, 19349663), 0x9e3779b1) >>> 30;

function blob(context, style, x, y, radius) {
  context.fillStyle = style;
  context.beginPath();
  context.arc(x, y, radius, 0, 2 * Math.PI);
  context.fill();
}

function polygon(context, style, x, y, corners) {
  context.fillStyle = style;
  context.beginPath();
  for (let n = 0; n < corners.length; n += 2) context.lineTo(x + corners[n], y + corners[n + 1]);
  context.fill();
}

// Each layer is painted over the whole map before the next, so that neighbouring tiles merge.
const LAYERS = [
  { "~": (c, x, y) => blob(c, "#2b4a55", x + 0.5, y + 0.5, 1), T: (c, x, y) => blob(c, "#1a2a23", x + 0.5, y + 0.6, 0.8) },
  { "~": (c, x, y) => blob(c, "#1c3850", x + 0.5, y + 0.5, 0.76), X: (c, x, y) => blob(c, "#333c43", x + 0.5, y + 0.5, 0.78) },
  {
    T: (c, x, y, v) => polygon(c, LEAVES[v], x + (v - 1.5) * 0.08, y, [0.5, -0.2 - v * 0.05, 0.98, 0.9, 0.02, 0.9]),
    X: (c, x, y, v) => polygon(c, STONES[v], x, y, [0.05, 0.85, 0.2, 0.25, 0.45 + v * 0.1, 0.02, 0.95, 0.45, 0.85, 0.9]),
    "~": (c, x, y, v) => v || polygon(c, "#2d5270", x, y, [0.1, 0.45, 0.9, 0.45, 0.9, 0.55, 0.1, 0.55]),
  },
];

function paintMine(context, [x, y, size]) {
  context.save();
  context.translate(x, y);
  context.scale(size, size);
  polygon(context, "#59616a", 0, 0, [0, 0.95, 0.12, 0.35, 0.42, 0.03, 0.8, 0.2, 1, 0.95]);
  for (const [left, top] of [[0.47, 0.24], [0.3, 0.56], [0.66, 0.54]]) {
    polygon(context, "#f0e442", left, top, [0, 0, 0.13, 0.15, 0, 0.3, -0.13, 0.15]);
  }
  context.restore();
}

export function paintGround({ rows, mines }) {
  const tile = Math.ceil(PIXELS / Math.max(rows.length, rows[0].length));
  const canvas = Object.assign(document.createElement("canvas"), { width: tile * rows[0].length, height: tile * rows.length });
  const context = canvas.getContext("2d");
  const eachTile = (paint) => rows.forEach((row, y) => [...row].forEach((letter, x) => paint(letter, x, y)));
  context.scale(tile, tile);
  eachTile((_, x, y) => {
    context.fillStyle = GRASS[variety(x, y)];
    context.fillRect(x, y, 1, 1);
  });
  for (const layer of LAYERS) eachTile((letter, x, y) => layer[letter]?.(context, x, y, variety(x, y)));
  for (const mine of mines) paintMine(context, mine);
  return canvas;
}

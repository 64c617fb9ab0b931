// Every picture, as a path on a 24 by 24 grid. Kinds differ in outline, so that colour only tells the side.
import { colour, svg } from "./dom.js";

const disc = (x, y, r) => `M${x - r} ${y}a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0z`;

const UNITS = {
  worker: disc(12, 12, 5.5),
  soldier: "M4 3.5h16V13c0 4-4 7-8 9-4-2-8-5-8-9z",
  archer: "M12 1.5 22.5 21.5 12 16.5 1.5 21.5z",
  catapult: `M6.5 2.5h11L23 12l-5.5 9.5h-11L1 12z${disc(12, 12, 4)}`,
  knight: "M5 23c0-5 3-7 6-11l-6 3-3.5-3.5L8 4l1-3.5L12 3c7 1 10 8 9.5 20z",
  mage: "m12 .5 3.2 8.3 8.3 3.2-8.3 3.2-3.2 8.3-3.2-8.3L.5 12l8.3-3.2z",
  flyer: "M12 9 .5 3.5 4 14.5l5 1 3 6.5 3-6.5 5-1 3.5-11z",
};

const BUILDINGS = {
  hall: "M12 3 22 12h-3v9h-5v-6h-4v6H5v-9H2z",
  keep: "M4 4h4v3h2V4h4v3h2V4h4v17h-6v-6h-4v6H4z",
  castle: "M1 21V8l3-5 3 5v3h2V6l3-5 3 5v5h2V8l3-5 3 5v13h-9v-5h-4v5z",
  farm: "M11 22v-7C5 15 2 12 2 6c5 0 9 2 10 6 0-6 4-9 10-9 0 7-3 11-9 11v8z",
  barracks: "M3 3h4l14 15-3 3L3 7zM21 3v4l-4.5 4.2-3.3-3.6L17 3zM7.5 13l3.4 3.4L6 21l-3-3z",
  mill: "m12 2 6 8h-3l6 8h-7.5v4h-3v-4H3l6-8H6z",
  smithy: "M1 6h21v5l-6 2v3l3 2v2H7v-2l3-2v-3C5 13 2 10 1 6z",
  stables: "M4 3h6v3C6 11 8 17 12 17s6-6 2-11V3h6v3h-1c4 7 1 15-7 15S1 13 5 6H4z",
  temple: "m12 2 10 6v2H2V8zM4 11h3v7H4zM10.5 11h3v7h-3zM17 11h3v7h-3zM2 19h20v3H2z",
  academy: "M2 5c3-1 6-1 9 1v14c-3-2-6-2-9-1zM22 5c-3-1-6-1-9 1v14c3-2 6-2 9-1z",
  aviary: UNITS.flyer,
  tower: "M6 2h3v3h1.5V2h3v3H15V2h3v7l-2 2 1 11H7l1-11-2-2z",
};

const SIGNS = {
  play: "M7 4v16l13-8z",
  pause: "M6 4h4v16H6zM14 4h4v16h-4z",
  gold: "M7 4h10l5 6-10 11L2 10z",
  wood: BUILDINGS.mill,
  units: `${disc(12, 7, 4)}M4 21c0-6 4-8 8-8s8 2 8 8z`,
  research: "M9 2h6v7l6 11-1 2H4l-1-2L9 9z",
};

const SPRITES = new Map();
const MAX_SPRITES = 2000; // zooming asks for ever new sizes

function pathOf(kind) {
  const paths = kind.size ? BUILDINGS : UNITS;
  return Object.hasOwn(paths, kind.name) ? paths[kind.name] : paths[kind.role];
}

const picture = (shape, name) => svg("svg", { viewBox: "0 0 24 24", class: `icon ${name}`, "aria-hidden": "true" }, shape);
const outline = (d) => svg("path", { d, "fill-rule": "evenodd" });

export const icon = (name) => picture(outline(SIGNS[name]), name);

export function kindIcon(kind) {
  const initial = () => svg("text", { x: 12, y: 19, "text-anchor": "middle" }, kind.name[0].toUpperCase());
  return picture(pathOf(kind) ? outline(pathOf(kind)) : initial(), "kind");
}

/** A kind's picture on a canvas of `pixels` a side. Copying it is many times faster than filling its path. */
export function sprite(kind, side, pixels) {
  const key = `${side} ${kind.name} ${kind.role} ${kind.size} ${pixels}`;
  if (!SPRITES.has(key)) {
    if (SPRITES.size > MAX_SPRITES) SPRITES.clear();
    const canvas = Object.assign(document.createElement("canvas"), { width: pixels, height: pixels });
    const context = canvas.getContext("2d");
    context.scale(pixels / 28, pixels / 28);
    (kind.size ? paintBuilding : paintUnit)(context, kind, side);
    SPRITES.set(key, canvas);
  }
  return SPRITES.get(key);
}

function paintUnit(context, kind, side) {
  const path = new Path2D(pathOf(kind));
  context.translate(2, 2);
  Object.assign(context, { strokeStyle: colour("night"), lineWidth: 4, lineJoin: "round", fillStyle: colour(side) });
  context.stroke(path);
  context.fill(path, "evenodd");
}

function paintBuilding(context, kind, side) {
  Object.assign(context, { fillStyle: colour(`${side}-deep`), strokeStyle: colour(side), lineWidth: 3 / kind.size });
  context.roundRect(1.5, 1.5, 25, 25, 4);
  context.fill();
  context.stroke();
  context.translate(5.6, 5.6);
  context.scale(0.7, 0.7);
  Object.assign(context, { fillStyle: colour(`${side}-pale`), font: "bold 22px sans-serif", textAlign: "center" });
  if (pathOf(kind)) context.fill(new Path2D(pathOf(kind)), "evenodd");
  else context.fillText(kind.name[0].toUpperCase(), 12, 20);
}

// Drawing a route on the mission's map, by pointer or keys.
import { MissionMap } from "./mission.js";

const GRIP = 11; // pixels within which the pointer takes hold of something
const LEAST_ARROW = 40; // pixels of a leg that shows its direction

function distanceToLeg([x, y], [x0, y0], [x1, y1]) {
  const share = Math.min(Math.max(((x - x0) * (x1 - x0) + (y - y0) * (y1 - y0)) / ((x1 - x0) ** 2 + (y1 - y0) ** 2) || 0, 0), 1);
  return Math.hypot(x - x0 - share * (x1 - x0), y - y0 - share * (y1 - y0));
}

export class Sketch {
  /** `before` is called ahead of each edit, and `after` whenever the draft or the selection has changed. */
  constructor(before, after) {
    Object.assign(this, { before, after, draft: null, sortie: null, selected: null, dragging: false, alive: {} });
    this.map = new MissionMap("The mission. Arrow keys move a cursor, Enter adds or selects a stop, Shift and arrows move it.", () => this.paint());
    const { canvas } = this.map;
    canvas.addEventListener("pointerdown", (event) => {
      if (!this.draft || event.button) return;
      canvas.setPointerCapture(event.pointerId);
      this.take(this.map.toMap(event));
      this.dragging = this.selected && !this.selected.site;
    });
    canvas.addEventListener("pointermove", (event) => this.draft && this.hover(this.map.toMap(event)));
    canvas.addEventListener("lostpointercapture", () => (this.dragging = false));
    this.map.useCursor((event, cursor, step) => {
      if (!step) this.take(cursor);
      else if (event.shiftKey && this.selected && !this.selected.site) {
        this.before();
        this.map.cursor = this.move(this.selected.at.slice(0, 2).map((value, axis) => value + step[axis]));
      }
    });
  }

  /** What lies at a place: a waypoint, a site, another platform's home, or a leg of the route. */
  find(at) {
    const pixel = this.map.toScreen(at);
    const away = (thing) => Math.hypot(...this.map.toScreen(thing.at).map((value, axis) => value - pixel[axis]));
    const near = (things) => things.filter((thing) => away(thing) < GRIP).sort((a, b) => away(a) - away(b))[0];
    const { stops, platform } = this.sortie;
    const corners = [platform, ...stops].map((stop) => this.map.toScreen(stop.at));
    return {
      waypoint: near(stops.filter((stop) => !stop.site)),
      site: near(this.map.mission.sites),
      home: near(this.map.mission.platforms.filter((other) => other !== platform)),
      leg: stops.findIndex((_, n) => distanceToLeg(pixel, corners[n], corners[n + 1]) < GRIP / 2),
    };
  }

  take(at) {
    const { waypoint, site, home, leg } = this.find(at);
    const visit = site && this.sortie.stops.find((stop) => stop.site === site.name);
    if (waypoint || !(visit || home)) this.before();
    if (waypoint || visit) this.selected = waypoint ?? visit;
    else if (site) this.selected = this.draft.strike(this.sortie, site);
    else if (home) [this.sortie, this.selected] = [this.draft.sorties.find(({ platform }) => platform === home), null];
    else this.selected = this.draft.addWaypoint(this.sortie, at, leg < 0 ? undefined : leg);
    this.after();
  }

  hover(at) {
    if (this.dragging) return this.move(at);
    const { waypoint, site, home, leg } = this.find(at);
    this.map.canvas.style.cursor = waypoint ? "grab" : site || home ? "pointer" : leg < 0 ? "crosshair" : "copy";
    this.map.canvas.title = site ? `${site.name}: ${site.kind}, worth ${site.value}` : home?.name ?? "";
  }

  move(at) {
    const place = this.map.within(at);
    this.selected.at = [...place, this.selected.at[2]];
    this.after();
    return place;
  }

  paint() {
    const { map, draft } = this;
    const [seen, left] = [(site) => !site.popup, (site) => this.alive[site.name] ?? 1];
    map.drawSites(seen, left);
    for (const sortie of draft.sorties) {
      const [route, own] = [draft.route(sortie), sortie === this.sortie];
      const drawn = sortie.stops.length + 1;
      map.line(route.slice(drawn - 1), { stroke: "a", width: 1.5, alpha: own ? 0.8 : 0.25, dash: [2, 6] });
      map.line(route.slice(0, drawn), { stroke: "a", width: own ? 2.5 : 1.5, alpha: own ? 1 : 0.35 });
      if (own) route.slice(1, drawn).forEach((at, n) => this.paintDirection(route[n], at));
    }
    map.drawTargets(seen, left);
    map.disc(this.sortie.platform.at, 4, { fill: "a-pale" });
    for (const stop of this.sortie.stops) if (!stop.site) map.disc(stop.at, 5.5, { fill: "night", stroke: "a-pale" });
    if (this.selected) map.disc(this.selected.at, 13, { stroke: "text", width: 1.5 });
  }

  paintDirection(from, to) {
    if (Math.hypot(to[0] - from[0], to[1] - from[1]) * this.map.scale < LEAST_ARROW) return;
    this.map.arrow(from, from.map((value, axis) => (value + to[axis]) / 2), 7, { fill: "a" });
  }
}

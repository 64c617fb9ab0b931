// Drawing a route on the mission's map, by pointer or keys.
import { MissionMap } from "./mission.js";

const LEG_GRIP = 6; // pixels within which the pointer takes hold of a leg
const LEAST_ARROW = 40; // pixels of a leg that shows its direction

function distanceToLeg([x, y], [x0, y0], [x1, y1]) {
  const share = Math.min(Math.max(((x - x0) * (x1 - x0) + (y - y0) * (y1 - y0)) / ((x1 - x0) ** 2 + (y1 - y0) ** 2) || 0, 0), 1);
  return Math.hypot(x - x0 - share * (x1 - x0), y - y0 - share * (y1 - y0));
}

export class Sketch {
  /** `before` is called ahead of each edit, and `after` whenever the draft or the selection has changed. */
  constructor(before, after) {
    Object.assign(this, { before, after, draft: null, sortie: null, selected: null, alive: {} });
    const hands = { grab: (at) => this.grab(at), click: (at) => this.take(at), hover: (at) => this.hover(at), nudge: (step) => this.nudge(step) };
    this.map = new MissionMap("The mission. Arrow keys move a cursor, Enter adds or selects a stop, Shift and arrows move it.", () => this.paint(), hands);
  }

  /** What lies at a place: a waypoint, a site, another platform's home, or a leg of the route. */
  find(at) {
    const { view, mission } = this.map;
    const { stops, platform } = this.sortie;
    const corners = [platform, ...stops].map((stop) => stop.at);
    const leg = stops.findIndex((_, n) => distanceToLeg(at, corners[n], corners[n + 1]) * view.scale < LEG_GRIP);
    return {
      waypoint: view.nearest(stops.filter((stop) => !stop.site), at),
      site: view.nearest(mission.sites, at),
      home: view.nearest(mission.platforms.filter((other) => other !== platform), at),
      leg: leg < 0 ? undefined : leg,
    };
  }

  /** On a zoomed map, dragging the bare ground moves the view. */
  grab(at) {
    if (this.map.view.zoom > 1 && Object.values(this.find(at)).every((found) => found === undefined)) return null;
    this.take(at);
    return { move: (to) => this.move(to) };
  }

  take(at) {
    const { waypoint, site, home, leg } = this.find(at);
    const aimed = site && this.sortie.aims.find((stop) => stop?.site === site.name);
    this.before();
    if (waypoint || aimed) this.selected = waypoint ?? aimed;
    else if (site) this.selected = this.draft.strike(this.sortie, site);
    else if (home) [this.sortie, this.selected] = [this.draft.sorties.find(({ platform }) => platform === home), null];
    else this.selected = this.draft.addWaypoint(this.sortie, at, leg);
    this.after();
  }

  hover(at) {
    const { waypoint, site, home, leg } = this.find(at);
    this.map.canvas.style.cursor = waypoint ? "grab" : site || home ? "pointer" : leg === undefined ? "crosshair" : "copy";
    this.map.canvas.title = site ? `${site.name}: ${site.kind}, worth ${site.value}` : home?.name ?? "";
  }

  nudge(step) {
    this.before();
    return this.selected && this.move(this.map.view.within(step.map((way, axis) => this.selected.at[axis] + way)));
  }

  /** Only a waypoint moves. */
  move(at) {
    if (!this.selected || this.selected.site) return null;
    this.selected.at = [...at, this.selected.at[2]];
    this.after();
    return at;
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
    if (Math.hypot(to[0] - from[0], to[1] - from[1]) * this.map.view.scale < LEAST_ARROW) return;
    this.map.arrow(from, from.map((value, axis) => (value + to[axis]) / 2), 7, { fill: "a" });
  }
}

// A planner's flight on a map, and the controls that play one or more in step.
import { call } from "../shared/server.js";
import { figure } from "../shared/widgets.js";
import { icon } from "../viewer/art.js";
import { animate, calm, fill, h, whole } from "../viewer/dom.js";
import { MissionMap } from "./mission.js";

export const FIGURES = { fitness: "Score", damage_red: "Damage to Red", damage_blue: "Damage to Blue", distance: "Distance" };
const CROSSING = 3.5; // seconds in which a platform crosses the map
const RIPPLE = 0.15; // of the map's width, flown while a pop-up's ring spreads

/** The distance flown up to each waypoint. */
function distances(route) {
  let sum = 0;
  return route.map((at, n) => (sum += n && Math.hypot(...at.map((value, axis) => value - route[n - 1][axis]))));
}

/** The part of a route that is flown by a time. */
function flownBy(route, time) {
  const times = distances(route);
  const next = times.findIndex((reached) => reached > time);
  if (next < 0) return route;
  const share = (time - times[next - 1]) / (times[next] - times[next - 1]);
  return [...route.slice(0, next), route[next - 1].map((value, axis) => value + (route[next][axis] - value) * share)];
}

export class FlightView {
  constructor(label, hands) {
    Object.assign(this, { map: new MissionMap(label, () => this.paint(), hands), flight: null, time: 0, length: 0, figures: h(".figures") });
  }

  async load(fields) {
    this.flight = await call("teach/fly", fields);
    this.length = Math.max(...this.flight.stages.at(-1).plan.platforms.map(({ route }) => distances(route).at(-1)));
    this.map.show(this.flight.mission);
    fill(this.figures, Object.entries(FIGURES).map(([key, label]) => figure(label, h("b", {}, whole(this.flight[key])))));
  }

  clear() {
    Object.assign(this, { flight: null, length: 0 });
    this.map.show(null);
    fill(this.figures);
  }

  paint() {
    const { map, time } = this;
    const stages = this.flight.stages.filter((stage) => stage.time <= time);
    const sorties = stages.at(-1).plan.platforms;
    const struck = new Set(sorties.flatMap(({ route, strikes }) => {
      const times = distances(route);
      return strikes.filter(({ waypoint }) => times[waypoint] <= time).map(({ target }) => target);
    }));
    const seen = (site) => !site.popup || stages.some((stage) => stage.popups.includes(site.name));
    const left = (site) => (struck.has(site.name) ? this.flight.alive[site.name] : 1);
    map.drawSites(seen, left);
    for (const { route } of stages.at(-2)?.plan.platforms ?? []) map.line(route, { stroke: "muted", width: 1.5, alpha: 0.6, dash: [1, 6] });
    for (const { route } of sorties) map.line(route, { stroke: "a", width: 1.5, alpha: 0.6, dash: [6, 5] });
    const flown = sorties.map(({ route }) => flownBy(route, time));
    for (const route of flown) map.line(route, { stroke: "a", width: 2.5 });
    map.drawTargets(seen, left);
    this.paintRipples(stages.at(-1));
    for (const route of flown) map.arrow(route.at(-2) ?? route[0], route.at(-1), 12, { fill: "a-pale", stroke: "night", width: 1.5 });
  }

  paintRipples({ time, popups }) {
    const { threats, size } = this.map.mission;
    const spread = (this.time - time) / (RIPPLE * size[0]);
    for (const { name, at, radius } of spread < 1 ? threats : []) {
      if (popups.includes(name)) this.map.disc(at, radius * this.map.view.scale * (1 + spread / 2), { stroke: "red", width: 3, alpha: 1 - spread });
    }
  }
}

/** Plays one or more flights in step. */
export class Transport {
  constructor(views) {
    Object.assign(this, { views, time: 0 });
    this.button = h("button.primary.round", { title: "Play or pause (Space)", onclick: () => this.toggle() });
    this.slider = h("input.grow", { type: "range", min: 0, step: "any", "aria-label": "Distance flown", oninput: () => this.seek(+this.slider.value) });
    this.element = h(".row.transport", {}, this.button, this.slider);
    this.play(false);
    animate(this.element, (seconds) => {
      if (!this.playing || !views[0].flight) return;
      this.seek(this.time + (seconds * Math.max(...views[0].map.mission.size)) / CROSSING);
      if (this.time >= this.length) this.play(false);
    });
  }

  get length() {
    return Math.max(...this.views.map((view) => view.length));
  }

  start(time = 0) {
    this.slider.max = this.length;
    this.seek(calm() ? this.length : time);
    this.play(!calm());
  }

  play(playing) {
    if (playing && this.time >= this.length) this.seek(0);
    this.playing = playing && Boolean(this.views[0].flight);
    fill(this.button, icon(this.playing ? "pause" : "play")).setAttribute("aria-label", this.playing ? "Pause" : "Play");
  }

  seek(time) {
    this.time = this.slider.value = Math.min(time, this.length);
    for (const view of this.views) Object.assign(view, { time: this.time }).map.draw();
  }

  toggle() {
    this.play(!this.playing);
  }
}

// Teach, second and third steps: two planners side by side, and Red's pop-ups against one.
import { distances, flownBy, MissionMap } from "./mission.js";
import { call, latest } from "./server.js";
import { icon } from "./viewer/art.js";
import { animate, calm, fill, h, segments, setText, whole } from "./viewer/dom.js";
import { card, covered, empty, figure, labelled, offer } from "./widgets.js";

const CROSSING = 3.5; // seconds in which a platform crosses the map
const RIPPLE = 0.15; // of the map's width, flown while a pop-up's ring spreads

/** One planner's flight on a map, at a time that the transport sets. */
class FlightView {
  constructor(label) {
    Object.assign(this, { map: new MissionMap(label, () => this.paint()), flight: null, time: 0, length: 0, figures: h(".figures") });
  }

  async load(fields) {
    this.flight = await call("teach/fly", fields);
    this.map.mission = this.flight.mission;
    this.length = Math.max(...this.flight.stages.at(-1).plan.platforms.map(({ route }) => distances(route).at(-1)));
    const figures = { Score: "fitness", "Damage to Red": "damage_red", "Damage to Blue": "damage_blue", Distance: "distance" };
    fill(this.figures, Object.entries(figures).map(([label, key]) => figure(label, h("b", {}, whole(this.flight[key])))));
  }

  clear() {
    Object.assign(this, { flight: null, length: 0 });
    fill(this.figures);
  }

  paint() {
    if (!this.flight) return;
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
      if (popups.includes(name)) this.map.disc(at, radius * this.map.scale * (1 + spread / 2), { stroke: "red", width: 3, alpha: 1 - spread });
    }
  }
}

/** Plays one or more flights in step. */
class Transport {
  constructor(views) {
    Object.assign(this, { views, time: 0 });
    this.button = h("button.primary.round", { title: "Play or pause (Space)", onclick: () => this.play(!this.playing) });
    this.slider = h("input.grow", { type: "range", min: 0, step: "any", "aria-label": "Time", oninput: () => this.seek(+this.slider.value) });
    this.element = h(".row.transport", {}, this.button, this.slider);
    this.play(false);
    animate(this.element, (seconds) => {
      if (!this.playing) return;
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

  press(event) {
    if (event.key !== " ") return;
    event.preventDefault();
    this.play(!this.playing);
  }
}

export class Compare {
  constructor() {
    this.views = [new FlightView("The untaught planner's flight"), new FlightView("The taught planner's flight")];
    this.transport = new Transport(this.views);
    this.load = latest(() => this.fly());
    [this.mission, this.style] = [h("select", { onchange: () => this.load() }), h("select", { onchange: () => this.load() })];
    this.words = h("p.muted.grow.words");
    const half = (title, view) => h(".half", {}, view.map.element, h("section.card", { "aria-label": title }, h("h2", {}, title), view.figures));
    this.element = h(".compare", {},
      h("section.card", {}, h(".row.fields", {}, labelled("Mission", this.mission), labelled("Style", this.style), this.words, this.transport.element)),
      half("Untaught", this.views[0]), half("Taught", this.views[1]));
  }

  async enter({ missions, styles }, { mission, style }) {
    offer(this.mission, missions, mission ?? (this.mission.value || "alternate"));
    offer(this.style, styles.length ? styles.toReversed() : [["", "none yet"]], style).disabled = !styles.length;
    await this.load();
  }

  async fly() {
    const [untaught, taught] = this.views;
    const fields = { mission: this.mission.value, style: null, popups: [] };
    this.transport.play(false);
    for (const view of this.views) view.clear();
    await Promise.all([
      covered(untaught.map.element, "Planning", () => untaught.load(fields)),
      covered(taught.map.element, "Planning in your style", () => this.style.value && taught.load({ ...fields, style: this.style.value })),
    ]);
    if (!this.style.value) {
      taught.map.element.append(h(".cover", {}, empty("Nothing taught yet", "Draw a plan, save it and learn a style from it.", h("a.button", { href: "#teach" }, "Draw a plan"))));
    }
    setText(this.words, taught.flight?.words.join(" ") ?? "");
    this.transport.start();
  }

  press(event) {
    this.transport.press(event);
  }
}

export class Ambush {
  constructor() {
    Object.assign(this, { view: new FlightView("The mission. Arrow keys move a cursor, and Enter places a pop-up."), popups: [] });
    const { map } = this.view;
    this.transport = new Transport([this.view]);
    this.load = latest((from) => this.fly(from));
    const reset = () => {
      this.popups = [];
      this.load();
    };
    [this.mission, this.style] = [h("select", { onchange: reset }), h("select", { onchange: () => this.load() })];
    this.trigger = segments("When a pop-up shows itself", [["entered", "When Blue enters it"], ["now", "At once"]], "entered");
    this.events = h(".list.grow", { role: "status" });
    map.canvas.style.cursor = "crosshair";
    map.canvas.addEventListener("click", (event) => this.view.flight && this.place(map.toMap(event)));
    map.useCursor((event, cursor, step) => step || this.place(cursor));
    this.element = h(".stage", {}, map.element, h(".beside", {},
      h("section.card.roomy", {}, h("h1", {}, "You are Red"),
        h("p.muted", {}, "Click on Blue's route to hide a pop-up threat there. When it shows itself, Blue plans again from where it is."),
        h(".row.fields", {}, labelled("Mission", this.mission), labelled("Blue's style", this.style)),
        h(".row.fields", {}, h(".labelled", {}, h("span.hint", {}, "A new pop-up shows itself"), this.trigger), h("button", { onclick: reset }, "Clear pop-ups"))),
      card("The flight", this.view.figures, this.transport.element), h("section.card.grow", {}, h("h3", {}, "What happens"), this.events)));
  }

  async enter({ missions, styles }) {
    offer(this.mission, missions);
    offer(this.style, [["", "untaught"], ...styles]);
    if (!this.view.flight) await this.load();
  }

  place(at) {
    const { time, length } = this.transport;
    const appears = this.trigger.value === "now" ? (time < length ? time : 0) : null;
    this.popups.push({ at, appears });
    this.load(appears ?? 0);
  }

  async fly(from = 0) {
    this.transport.play(false);
    await covered(this.view.map.element, "Blue is planning", async () => {
      await this.view.load({ mission: this.mission.value, style: this.style.value || null, popups: this.popups });
      this.showEvents(this.view.flight);
      this.transport.start(from);
    });
  }

  showEvents({ stages, fitness, planned_fitness, without_replanning }) {
    const row = (tone, tag, text) => h(".row", {}, h(`span.tag.${tone}`, {}, tag), h("span", {}, text));
    const quiet = this.popups.length ? "Blue never enters a pop-up. Place one on its route." : "Nothing is in its way yet.";
    fill(this.events, row("a", "Take-off", `Blue expects a score of ${whole(planned_fitness)}.`),
      stages.slice(1).map(({ time, popups }) => row("red", `At ${whole(time)}`, `Blue sees ${popups.join(", ")}, and plans again.`)),
      row("a", "Landing", stages.length > 1 ? `It scores ${whole(fitness)}. Its first plan would have scored ${whole(without_replanning)}.` : quiet));
  }

  press(event) {
    this.transport.press(event);
  }
}

// Teach, third step: Red's pop-ups against the planner.
import { catalog } from "../shared/catalog.js";
import { recall, remember } from "../shared/memory.js";
import { inStep, whenChanged } from "../shared/pacing.js";
import { toast } from "../shared/server.js";
import { captioned, card, covered, keptSegments, labelled, Picker } from "../shared/widgets.js";
import { fill, h, whole } from "../viewer/dom.js";
import { FlightView, Transport } from "./flight.js";

const MAX_POPUPS = 20;

export class Ambush {
  constructor() {
    const hands = { grab: (at) => this.grab(at), click: (at) => this.place(at), hover: (at) => this.hover(at) };
    Object.assign(this, { view: new FlightView("The mission. Arrow keys move a cursor, and Enter places a pop-up.", hands), from: 0, undone: [] });
    this.transport = new Transport([this.view]);
    this.fly = inStep((fields) => this.load(fields));
    const otherMission = () => {
      this.undone = [];
      this.update();
    };
    [this.mission, this.style] = [new Picker("ambush mission", "corridor", otherMission), new Picker("ambush style", "", () => this.update())];
    this.trigger = keptSegments("ambush trigger", "When a pop-up shows itself", [["entered", "When Blue enters it"], ["now", "At once"]], "entered");
    [this.events, this.list] = [h(".list.grow", { role: "status" }), h(".chips.popups")];
    this.showPopups = whenChanged((popups) => fill(this.list, popups.map(({ at }, n) =>
      h("button.chip", { "aria-label": `Remove pop-up ${n + 1}`, title: "Remove", onclick: () => this.change(this.popups.toSpliced(n, 1)) }, `pop-up ${n + 1} at ${at.join(", ")} ✕`))));
    this.element = h(".stage", {}, this.view.map.element, h(".beside", {},
      h("section.card", {}, h("h1", {}, "You are Red"),
        h("p.muted", {}, "Click on Blue's route to hide a pop-up threat there, and drag one to move it. When it shows itself, Blue plans again from where it is."),
        h(".row.fields", {}, labelled("Mission", this.mission.element), labelled("Blue's style", this.style.element)),
        h(".row.fields", {}, captioned("A new pop-up shows itself", this.trigger), h("button", { onclick: () => this.change([]) }, "Clear pop-ups")), this.list),
      card("The flight", this.view.figures, this.transport.element), h("section.card.grow", {}, h("h3", {}, "What happens"), this.events)));
  }

  get popups() {
    return recall(`pop-ups ${this.mission.item.name}`, []);
  }

  update() {
    this.mission.offer(catalog.missions);
    this.style.offer([{ name: "", title: "untaught" }, ...catalog.styles]);
    this.showPopups(this.popups);
    this.fly({ mission: this.mission.ref, style: this.style.item.name ? this.style.ref : null, popups: this.popups });
  }

  /** The flight is then shown `from` a distance on. */
  change(popups, from = 0) {
    this.undone.push(this.popups);
    this.keep(popups, from);
  }

  keep(popups, from = 0) {
    remember(`pop-ups ${this.mission.item.name}`, popups);
    this.from = from;
    this.update();
  }

  undo(redo) {
    if (!redo && this.undone.length) this.keep(this.undone.pop());
  }

  place(at) {
    if (this.popups.length >= MAX_POPUPS) return toast(`Red has at most ${MAX_POPUPS} pop-ups. Move one, or remove one first.`, "bad");
    const { time, length } = this.transport;
    const appears = this.trigger.value === "now" ? (time < length ? time : 0) : null;
    this.change([...this.popups, { at, appears }], appears ?? 0);
  }

  grab(at) {
    const { popups, view: { map } } = this;
    const held = map.view.nearest(popups, at);
    const drawn = held && map.mission.threats.findLast((threat) => threat.popup && String(threat.at.slice(0, 2)) === String(held.at));
    const move = (to) => {
      [held.at, drawn.at] = [to, [...to, 0]];
      map.draw();
    };
    return drawn && { move, drop: (moved) => moved && this.change(popups) };
  }

  hover(at) {
    const { canvas, view } = this.view.map;
    canvas.style.cursor = view.nearest(this.popups, at) ? "grab" : "crosshair";
  }

  /** The last flight stays under the cover only while it is of the same mission. */
  async load(fields) {
    const mission = JSON.stringify(fields.mission);
    this.transport.play(false);
    if (mission !== this.flown) this.view.clear();
    this.flown = mission;
    const loaded = await covered(this.view.map.element, "Blue is planning", () => this.view.load(fields));
    if (!loaded) this.view.clear();
    fill(this.events, loaded && eventsOf(this.view.flight, fields.popups));
    this.transport.start(this.from);
    this.from = 0;
    return loaded;
  }

  toggle() {
    this.transport.toggle();
  }
}

function eventsOf({ stages, fitness, planned_fitness, without_replanning }, placed) {
  const row = (tone, tag, text) => h(".row", {}, h(`span.tag.${tone}`, {}, tag), h("span", {}, text));
  const quiet = placed.length ? "Blue never enters a pop-up. Place one on its route." : "Nothing is in its way yet.";
  return [
    row("a", "Take-off", `Blue expects a score of ${whole(planned_fitness)}.`),
    stages.slice(1).map(({ time, popups }) => row("red", `Distance ${whole(time)}`, `Blue sees ${popups.join(", ")}, and plans again.`)),
    row("a", "Landing", stages.length > 1 ? `It scores ${whole(fitness)}. Its first plan would have scored ${whole(without_replanning)}.` : quiet),
  ];
}

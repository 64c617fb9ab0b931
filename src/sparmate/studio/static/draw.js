// Teach, first step: draw a plan, see its score, save it and learn a style from it.
import { Draft } from "./draft.js";
import { call, latest, toast } from "./server.js";
import { Sketch } from "./sketch.js";
import { fill, h, percent, setText, whole } from "./viewer/dom.js";
import { action, covered, figure, labelled, link, offer } from "./widgets.js";

const FIGURES = { fitness: "Score", damage_red: "Damage to Red", damage_blue: "Damage to Blue", distance: "Distance" };
const HELP = "Click the map to add a waypoint, and a square target to strike it. Drag a waypoint or a leg to keep clear of the round threats.";

export class Draw {
  constructor() {
    Object.assign(this, { undone: [], plans: [], unticked: new Set(), name: null });
    this.sketch = new Sketch(() => this.remember(), () => this.changed());
    this.score = latest(() => this.showScore());
    this.load = latest((name, plan) => covered(this.sketch.map.element, "Opening the mission", () => this.open(name, plan)));
    this.mission = h("select", { onchange: () => this.load(this.mission.value) });
    this.platform = h("select", { onchange: () => this.choose(this.platform.selectedIndex) });
    this.retrace = h("input", { type: "checkbox", onchange: () => this.edit(() => (this.draft.retrace = this.retrace.checked)) });
    this.figures = Object.fromEntries(Object.keys(FIGURES).map((key) => [key, h("b", { id: key }, "0")]));
    [this.fault, this.assets, this.stop, this.saved] = [h("p.hint.fault", { role: "status" }), h(".assets"), h(".row.stop"), h(".list")];
    this.saveButton = action("button", "Save plan", () => this.save());
    this.learnButton = action("button.primary", "Learn a style", () => this.learn());
    this.element = h(".stage", {}, this.sketch.map.element, h(".beside", {},
      h("section.card", {}, h(".row.fields", {}, labelled("Mission", this.mission), labelled("Platform", this.platform),
        h("button", { onclick: () => this.undo(), title: "Z" }, "Undo"), h("button", { onclick: () => this.replace() }, "Clear"),
        action("button", "Let the planner draw", () => this.usePlanner()))),
      h("section.card", {}, h(".figures", {}, Object.entries(FIGURES).map(([key, label]) => figure(label, this.figures[key]))), this.fault),
      h("section.card.grow", {}, h("header", {}, h("h3.grow", {}, "Assets"), h("label.row.hint", {}, this.retrace, "Come home the way it went")), this.assets, this.stop),
      h("section.card.saved", {}, h("header", {}, h("h3.grow", {}, "Your plans"), this.saveButton, this.learnButton), this.saved)));
  }

  get draft() {
    return this.sketch.draft;
  }

  async enter({ missions, plans }) {
    offer(this.mission, missions);
    this.plans = plans;
    this.showPlans();
    if (!this.draft) await this.load(this.mission.value);
  }

  async open(name, planName) {
    const mission = await call("teach/mission", { mission: name });
    const plan = planName && await call("teach/plan", { mission: name, name: planName });
    Object.assign(this, { name, undone: [], key: `draft ${JSON.stringify([name, mission.platforms, mission.sites.map((site) => site.at)])}` });
    this.mission.value = name;
    this.sketch.map.mission = mission;
    this.sketch.draft = new Draft(mission);
    if (sessionStorage[this.key]) this.draft.restore(JSON.parse(sessionStorage[this.key]));
    offer(this.platform, mission.platforms.map((platform) => platform.name));
    this.choose(0);
    if (plan) this.replace(plan);
    await this.score();
  }

  choose(index) {
    Object.assign(this.sketch, { sortie: this.draft.sorties[index], selected: null });
    this.changed();
  }

  remember() {
    this.undone.push(this.draft.store());
  }

  edit(change) {
    if (!this.draft) return;
    this.remember();
    change();
    this.changed();
  }

  replace(plan) {
    this.edit(() => this.draft.restore(new Draft(this.draft.mission, plan).store()));
  }

  undo() {
    const now = JSON.stringify(this.draft?.store());
    while (this.undone.length && JSON.stringify(this.undone.at(-1)) === now) this.undone.pop(); // a click that only selected
    if (!this.undone.length) return;
    this.draft.restore(this.undone.pop());
    this.changed();
  }

  async usePlanner() {
    const { name } = this;
    const { stages } = await call("teach/fly", { mission: name, style: null, popups: [] });
    if (name === this.name) this.replace(stages[0].plan);
  }

  changed() {
    const { sketch, draft } = this;
    if (!sketch.sortie.stops.includes(sketch.selected)) sketch.selected = null;
    sessionStorage[this.key] = JSON.stringify(draft.store());
    this.platform.selectedIndex = draft.sorties.indexOf(sketch.sortie);
    this.retrace.checked = draft.retrace;
    if (!sketch.dragging) this.showAssets();
    this.showStop();
    sketch.map.draw();
    this.score();
  }

  async showScore() {
    const score = await call("teach/score", { mission: this.name, plan: this.draft.toPlan() });
    for (const [key, element] of Object.entries(this.figures)) setText(element, score.fault ? "–" : whole(score[key]));
    const hidden = score.with_popups ? `If the hidden threats fire, the score is ${whole(score.with_popups.fitness)}.` : "";
    setText(this.fault, score.fault ? `This plan cannot be flown: ${score.fault}.` : (!this.draft.isEmpty && hidden) || HELP);
    this.fault.classList.toggle("bad", Boolean(score.fault));
    this.saveButton.disabled = Boolean(score.fault) || this.draft.isEmpty;
    this.sketch.alive = score.alive ?? {};
    this.sketch.map.draw();
  }

  showAssets() {
    const { sortie } = this.sketch;
    const { sites } = this.draft.mission;
    const focused = [...this.assets.querySelectorAll("select")].indexOf(document.activeElement);
    fill(this.assets, sortie.platform.assets.map((weapon, asset) => {
      const select = h("select", { onchange: () => this.edit(() => this.draft.aim(sortie, asset, sites[select.selectedIndex - 1])) });
      offer(select, [["", "unused"], ...sites.map((site) => [site.name, `${site.name} · ${percent(site.chances[weapon])}`])], sortie.aims[asset]?.site ?? "");
      return h(`label.row${sortie.aims[asset] ? "" : ".muted"}`, {}, h("span.cut", {}, weapon), select);
    }));
    this.assets.querySelectorAll("select")[focused]?.focus();
  }

  showStop() {
    const { selected: stop } = this.sketch;
    if (this.stop.contains(document.activeElement) && stop) return;
    if (!stop) return fill(this.stop, h("span.hint", {}, "Select a stop to change or remove it."));
    const onchange = ({ target }) => target.reportValidity() && this.edit(() => (stop.at = [stop.at[0], stop.at[1], +target.value]));
    const height = h("input", { type: "number", min: 0, max: this.draft.mission.size[2] - 1, step: "any", value: stop.at[2], onchange });
    fill(this.stop, h("span.cut.grow", {}, `${stop.site ?? "Waypoint"} at ${stop.at.slice(0, 2).map(whole).join(", ")}`),
      !stop.site && h("label.row.hint", {}, "Height", height), h("button", { onclick: () => this.remove() }, "Remove", h("kbd", {}, "Del")));
  }

  remove() {
    const { sortie, selected } = this.sketch;
    if (selected) this.edit(() => this.draft.remove(sortie, selected));
  }

  showPlans() {
    const row = ([mission, name]) => {
      const key = `${mission}/${name}`;
      const onchange = ({ target }) => {
        this.unticked[target.checked ? "delete" : "add"](key);
        this.learnButton.disabled = !this.ticked().length;
      };
      return h(".row", {}, h("label.row.grow", {}, h("input", { type: "checkbox", checked: !this.unticked.has(key), onchange }), h("b.cut", {}, name), h("span.hint.cut", {}, mission)),
        h("button.small", { "aria-label": `Open ${name} of ${mission}`, onclick: () => this.load(mission, name) }, "Open"));
    };
    fill(this.saved, this.plans.length ? this.plans.map(row) : h("p.hint", {}, "Save a plan, and the planner can learn to fly as you do. Try going round the threats, not between them."));
    this.learnButton.disabled = !this.ticked().length;
  }

  ticked() {
    return this.plans.filter(([mission, name]) => !this.unticked.has(`${mission}/${name}`));
  }

  async save() {
    const { name: mission } = this;
    const name = await call("teach/save", { mission, plan: this.draft.toPlan() });
    this.plans.unshift([mission, name]);
    this.showPlans();
    toast(`Saved as plans/${mission}/${name}.json`);
  }

  async learn() {
    const plans = this.ticked();
    const style = await call("teach/learn", { plans });
    const unseen = [...this.mission.options].find(({ value }) => plans.every(([mission]) => mission !== value));
    location.hash = link("teach/compare", { style, mission: unseen?.value ?? this.name });
  }

  press(event) {
    if (["Delete", "Backspace"].includes(event.key)) this.remove();
    if (event.key === "z") this.undo();
  }
}

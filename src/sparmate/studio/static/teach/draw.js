// Teach, first step: draw a plan, see its score, save it and learn a style from it.
import { catalog, named, ref, refresh } from "../shared/catalog.js";
import { confirmed, freeName, withName } from "../shared/dialogs.js";
import { inStep } from "../shared/pacing.js";
import { call, failureOf, sentence, toast } from "../shared/server.js";
import { action, covered, figure, labelled, Picker } from "../shared/widgets.js";
import { h, setText, whole } from "../viewer/dom.js";
import { draftOf } from "./draft.js";
import { Drawing } from "./drawing.js";
import { FIGURES } from "./flight.js";
import { Plans, savedPlan } from "./plans.js";
import { Sketch } from "./sketch.js";
import { SortiePanel } from "./sortie.js";

const HELP = "Click the map to add a waypoint, and a square target to strike it. Drag a waypoint or a leg to keep clear of the round threats.";

export class Draw {
  constructor() {
    this.sketch = new Sketch(() => this.drawing.beforeEdit(), () => this.changed());
    this.sortie = new SortiePanel(this.sketch, (change) => this.edit(change));
    this.load = inStep((mission) => covered(this.sketch.map.element, "Opening the mission", () => this.open(mission)));
    this.score = inStep((fields) => this.showScore(fields));
    this.mission = new Picker("draw mission", "corridor", () => this.update());
    this.platform = new Picker("draw platform", "", () => this.choosePlatform());
    this.figures = Object.fromEntries(Object.keys(FIGURES).map((key) => [key, h("b", { id: key }, "–")]));
    this.fault = h("p.hint.fault", { role: "status" });
    this.saveButton = h("button", { onclick: () => this.save() }, "Save plan");
    this.plans = new Plans({ open: (plan) => this.openPlan(plan), renamed: (plan, name) => this.renamed(plan, name) }, this.saveButton);
    this.tools = [h("button", { onclick: () => this.undo(), title: "Ctrl+Z" }, "Undo"), h("button", { onclick: () => this.replace() }, "Clear"),
      action("button", "Let the planner draw", "Nothing was drawn", () => this.usePlanner())];
    this.element = h(".stage", {}, this.sketch.map.element, h(".beside", {},
      h("section.card", {}, h(".row.fields.wrap", {}, labelled("Mission", this.mission.element), labelled("Platform", this.platform.element), h(".row", {}, this.tools))),
      h("section.card", {}, h(".figures", {}, Object.entries(FIGURES).map(([key, label]) => figure(label, this.figures[key]))), this.fault),
      this.sortie.element, this.plans.element));
  }

  enter({ mission }) {
    if (mission) this.mission.choose(mission);
    history.replaceState(null, "", "#teach");
  }

  async update() {
    this.mission.offer(catalog.missions);
    this.plans.update();
    await this.load(this.mission.ref);
    this.changed();
  }

  /** Until the mission has loaded there is no drawing, so nothing can be drawn on the last one or saved to it. */
  async open(shown) {
    const { sketch } = this;
    Object.assign(this, { shown, drawing: null });
    Object.assign(sketch, { draft: null, selected: null }).map.show(null);
    this.platform.offer([]);
    this.changed();
    const mission = await call("mission/open", { mission: shown });
    this.drawing = new Drawing(shown.name, mission);
    this.platform.offer(mission.platforms);
    sketch.draft = this.drawing.draft;
    this.choosePlatform();
    sketch.map.show(mission);
  }

  choosePlatform() {
    Object.assign(this.sketch, { sortie: this.sketch.draft.sorties[this.platform.element.selectedIndex], selected: null });
    this.changed();
  }

  edit(change) {
    if (!this.drawing) return;
    this.drawing.beforeEdit();
    change();
    this.changed();
  }

  replace(plan) {
    this.edit(() => this.sketch.draft.restore(plan && draftOf(plan, this.sketch.draft.mission)));
    this.drawing?.markSaved(null, null);
  }

  undo(redo) {
    this.drawing?.undo(redo);
    this.changed();
  }

  async usePlanner() {
    const { drawing } = this;
    const { stages } = await call("teach/fly", { mission: this.shown, style: null, popups: [] });
    if (drawing === this.drawing) this.replace(stages[0].plan);
  }

  async openPlan(item) {
    const { plan, score } = await call("teach/plan", savedPlan(item));
    this.mission.choose(item.mission);
    await this.update();
    const { drawing } = this;
    if (drawing?.name !== item.mission || (drawing.dirty && !(await confirmed("Your drawing on this mission is not saved.", "Drop it")))) return;
    this.replace(plan);
    drawing.markSaved(ref(item), score.fault ? null : drawing.text);
    if (score.fault) toast("The mission has changed since this plan was saved. The plan is fitted to it here: check it, and save it.");
  }

  renamed(item, name) {
    const { drawing } = this;
    if (drawing?.name === item.mission && drawing.source?.name === item.name) drawing.markSaved({ ...drawing.source, name }, drawing.saved);
  }

  changed() {
    const { sketch, drawing } = this;
    for (const tool of this.tools) tool.disabled = !drawing;
    if (drawing) {
      if (!sketch.sortie.stops.includes(sketch.selected)) sketch.selected = null;
      this.platform.choose(sketch.sortie.platform.name);
      drawing.keep();
      sketch.map.draw();
    }
    this.sortie.show();
    this.score(drawing ? { mission: this.shown, plan: drawing.draft.toPlan() } : null);
  }

  async showScore(fields) {
    let score = {};
    const failure = fields && await failureOf(async () => (score = await call("teach/score", fields)));
    for (const [key, element] of Object.entries(this.figures)) setText(element, key in score ? whole(score[key]) : "–");
    const drawn = this.drawing && !this.drawing.draft.isEmpty;
    const fault = failure ? `There is no score: ${failure.message}` : score.fault && `This plan cannot be flown: ${score.fault}`;
    const hidden = drawn && score.with_popups && `If the hidden threats fire, the score is ${whole(score.with_popups.fitness)}.`;
    setText(this.fault, fault ? sentence(fault) : hidden || (fields ? HELP : ""));
    this.fault.classList.toggle("bad", Boolean(fault));
    this.saveButton.disabled = !drawn || Boolean(score.fault);
    this.sketch.alive = score.alive ?? {};
    this.sketch.map.draw();
    return !failure;
  }

  /** Under the name of the plan that was opened, it replaces that version of it. */
  save() {
    const { drawing, shown } = this;
    const others = catalog.plans.filter((plan) => plan.mission === shown.name);
    const source = named(others, drawing.source?.name) && drawing.source;
    const question = source ? `Keep the name to replace "${source.name}", or give a new one` : "A name for the plan";
    return withName(question, source?.name ?? freeName("plan", others), "Save", async (name) => {
      const saved = { mission: shown, plan: name === source?.name ? source : { name, version: "" } };
      drawing.markSaved(await call("teach/save", { saved, plan: drawing.draft.toPlan() }));
      toast(`Saved as plans/${shown.name}/${name}.json`);
      await refresh();
    });
  }

  press(event) {
    if (["Delete", "Backspace"].includes(event.key)) this.sortie.remove();
    if (event.key === "z") this.undo();
  }
}

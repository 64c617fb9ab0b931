// The saved plans with their scores, and learning a style from those that are ticked.
import { catalog, named, ref } from "../shared/catalog.js";
import { confirmed, freeName, withName } from "../shared/dialogs.js";
import { recall, remember } from "../shared/memory.js";
import { call } from "../shared/server.js";
import { Shelf, slowFacts } from "../shared/shelf.js";
import { action, link } from "../shared/widgets.js";
import { h, whole } from "../viewer/dom.js";

const keyOf = ({ mission, name }) => `${mission}/${name}`;
export const savedPlan = (item) => ({ mission: ref(named(catalog.missions, item.mission)), plan: ref(item) });

export class Plans {
  /** `page` opens a plan and hears of a new name, as for a `Shelf`. */
  constructor(page, saveButton) {
    this.score = slowFacts("teach/plan", () => this.update());
    const lead = (item) => h("input", { type: "checkbox", checked: item.ticked, "aria-label": `Learn from ${item.name}`, onchange: () => this.tick(item) });
    this.shelf = new Shelf("Save a plan, and the planner can learn to fly as you do. Try going round the threats, not between them.", { ...page, lead });
    this.learnButton = action("button.primary", "Learn a style", "No style was learnt", () => this.learn());
    this.element = h("section.card.saved", {}, h("header", {}, h("h3.grow", {}, "Your plans"), saveButton, this.learnButton), this.shelf.element);
  }

  /** Until the person ticks others, it is the newest plan alone: an early attempt would spoil the style. */
  get ticked() {
    const { newest, keys } = recall("ticked", {});
    const [first] = catalog.plans;
    return catalog.plans.filter((plan) => (newest === first.date ? keys.includes(keyOf(plan)) : plan === first));
  }

  tick(item) {
    const keys = this.ticked.map(keyOf);
    remember("ticked", { newest: catalog.plans[0].date, keys: item.ticked ? keys.filter((key) => key !== keyOf(item)) : [...keys, keyOf(item)] });
    this.update();
  }

  update() {
    const { ticked } = this;
    this.shelf.show(catalog.plans.map((plan) => ({ ...plan, kind: "plan", ticked: ticked.includes(plan), facts: [plan.mission, this.scoreText(plan)].filter(Boolean).join(" · ") })));
    this.learnButton.disabled = !ticked.length;
  }

  scoreText(plan) {
    const known = this.score(savedPlan(plan));
    if (!known) return "";
    return known.failure ? "cannot be read" : known.answer.score.fault ? "needs mending" : `score ${whole(known.answer.score.fitness)}`;
  }

  async learn() {
    const plans = this.ticked.map(savedPlan);
    const disagreements = await call("teach/disagreements", { plans });
    if (disagreements.length && !(await confirmed(["The ticked plans disagree.", ...disagreements], "Learn from all"))) return;
    await withName("A name for the style", freeName("style", catalog.styles), "Learn", async (style) => {
      await call("teach/learn", { plans, name: style });
      const unseen = catalog.missions.find(({ name }) => plans.every(({ mission }) => mission.name !== name));
      location.hash = link("teach/compare", { style, mission: (unseen ?? plans[0].mission).name });
    });
  }
}

// The form for a new training run.
import { catalog, sides } from "../shared/catalog.js";
import { attempt, call } from "../shared/server.js";
import { keptInput, labelled, Picker } from "../shared/widgets.js";
import { h } from "../viewer/dom.js";
import { GameChoice, nameInput } from "./games.js";

const METHODS = [{ name: "default", title: "Default" }, { name: "paper", title: "Paper" }];
const QUICK_BUDGET = 10_000;

export class RunForm {
  /** `started(name)` hears of each run that it starts. */
  constructor(started) {
    [this.name, this.game] = [nameInput("opponent"), new GameChoice("run game", () => this.update(true))];
    [this.against, this.map, this.method] = ["against", "map", "method"].map((key) => new Picker(`run ${key}`, ""));
    this.method.offer(METHODS);
    this.budget = keptInput("run budget", { type: "number", min: 100, value: QUICK_BUDGET, required: true });
    this.button = h("button.primary", { disabled: true }, "Start training");
    const onsubmit = async (event) => {
      event.preventDefault();
      const asked = { name: this.name.value.trim(), game: this.game.ref, map: this.map.ref, method: this.method.item.name, budget: +this.budget.value };
      const against = this.against.item.name ? [this.against.ref] : [];
      if (await attempt("Training did not start", () => call("train/start", { ...asked, against }))) started(asked.name);
    };
    this.element = h("form.card", { onsubmit }, h("h3", {}, "New opponent"),
      h(".row.fields", {}, labelled("Name", this.name), labelled("Matches", this.budget)), this.game.elements, labelled("Train against", this.against.element),
      h(".row.fields", {}, labelled("Map", this.map.element), labelled("Method", this.method.element)), this.button);
  }

  /** A slow game's own budget caps the one in the form. */
  async update(otherGame) {
    this.name.avoid([...catalog.runs, ...catalog.sides.opponent]);
    if (otherGame) this.button.disabled = true;
    const { maps = [], rivals = [], skirmish, budget } = await this.game.update();
    const builtIn = rivals.map((title) => ({ name: `built-in:${title}`, version: "", title, group: "Built in" }));
    this.against.offer([{ name: "", title: "its own league" }, ...builtIn, ...(skirmish ? sides(["script", "game"]) : [])]);
    this.map.offer(skirmish ? catalog.maps : maps.map((name) => ({ name, version: "", title: name || "its one" })));
    if (otherGame && budget) this.budget.value = Math.min(budget, +this.budget.value);
    this.button.disabled = !budget;
  }
}

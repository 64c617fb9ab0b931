// The form for a new training run.
import { catalog, named, sides } from "../shared/catalog.js";
import { freeName } from "../shared/dialogs.js";
import { inStep } from "../shared/pacing.js";
import { attempt, call, failureOf, sentence } from "../shared/server.js";
import { keptInput, labelled, Picker } from "../shared/widgets.js";
import { h, setText } from "../viewer/dom.js";
import { gameItems, ownGameHint } from "./games.js";

const METHODS = [{ name: "default", title: "Default" }, { name: "paper", title: "Paper" }];
const QUICK_BUDGET = 10_000;

export class RunForm {
  /** `started(name)` hears of each run that it starts. */
  constructor(started) {
    this.game = new Picker("run game", "", () => this.update(true));
    [this.against, this.map, this.method] = ["against", "map", "method"].map((key) => new Picker(`run ${key}`, ""));
    this.method.offer(METHODS);
    this.name = h("input", { required: true, maxlength: 60 });
    this.budget = keptInput("run budget", { type: "number", min: 100, value: QUICK_BUDGET, required: true });
    [this.fault, this.button] = [h("p.refusal", { role: "alert" }), h("button.primary", {}, "Start training")];
    this.describe = inStep((game) => this.readGame(game));
    const onsubmit = async (event) => {
      event.preventDefault();
      const asked = { name: this.name.value.trim(), game: this.game.ref, map: this.map.ref, method: this.method.item.name, budget: +this.budget.value };
      const against = this.against.item.name ? [this.against.ref] : [];
      if (await attempt("Training did not start", () => call("train/start", { ...asked, against }))) started(asked.name);
    };
    this.element = h("form.card", { onsubmit }, h("h3", {}, "New opponent"),
      h(".row.fields", {}, labelled("Name", this.name), labelled("Game", this.game.element)), this.fault,
      h(".row.fields", {}, labelled("Train against", this.against.element), labelled("Method", this.method.element)),
      h(".row.fields", {}, labelled("Map", this.map.element), labelled("Matches", this.budget)), this.button, ownGameHint());
  }

  async readGame(game) {
    this.described = null;
    const failure = await failureOf(async () => (this.described = await call("train/game", { game })));
    setText(this.fault, failure ? sentence(failure.message) : "");
    return !failure;
  }

  /** Another game brings its own budget. */
  async update(otherGame) {
    const taken = [...catalog.runs, ...catalog.sides.opponent];
    if (!this.name.value || named(taken, this.name.value)) this.name.value = freeName("opponent", taken);
    this.game.offer(gameItems());
    await this.describe(this.game.ref);
    const { maps = [], rivals = [], skirmish, budget } = this.described ?? {};
    const builtIn = rivals.map((title) => ({ name: `built-in:${title}`, version: "", title, group: "Built in" }));
    this.against.offer([{ name: "", title: "its league" }, ...builtIn, ...(skirmish ? sides(["script", "game"]) : [])]);
    this.map.offer(skirmish ? catalog.maps : maps.map((name) => ({ name, version: "", title: name || "its only one" })));
    if (otherGame && budget) this.budget.value = Math.min(budget, QUICK_BUDGET);
    this.button.disabled = !this.described;
  }
}

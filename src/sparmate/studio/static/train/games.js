// What the forms of Runs and Balance share: a name, and the choice of Skirmish or one of the user's own games.
import { catalog, named } from "../shared/catalog.js";
import { freeName } from "../shared/dialogs.js";
import { inStep } from "../shared/pacing.js";
import { call, failureOf, sentence } from "../shared/server.js";
import { labelled, Picker } from "../shared/widgets.js";
import { h, setText } from "../viewer/dom.js";

export const gameTitle = ({ name }) => name || "Skirmish";
export const gameItems = () => [{ name: "", version: "" }, ...catalog.gameFiles].map((game) => ({ ...game, title: gameTitle(game) }));

/** An input that `avoid(items)` gives a free name, unless the person is typing one. */
export function nameInput(stem) {
  const input = h("input", { required: true, maxlength: 60 });
  input.avoid = (items) => {
    if (input !== document.activeElement && (!input.value || named(items, input.value))) input.value = freeName(stem, items);
  };
  return input;
}

export class GameChoice {
  constructor(key, onChange) {
    Object.assign(this, { picker: new Picker(key, "", onChange), fault: h("p.refusal", { role: "alert" }), described: {} });
    this.elements = [labelled("Game", this.picker.element), this.fault, h("p.hint", {}, "To add your own, put its game file or rules in the workspace.")];
    this.describe = inStep(async (game) => {
      this.described = {};
      const failure = await failureOf(async () => (this.described = await call("train/game", { game })));
      setText(this.fault, failure ? sentence(failure.message) : "");
      return !failure;
    });
  }

  get ref() {
    return this.picker.ref;
  }

  /** Gives what the chosen game has to offer, which is nothing if its file has a fault. */
  async update() {
    this.picker.offer(gameItems());
    await this.describe(this.ref);
    return this.described;
  }
}

// How a piece of long work stands: its state, its count of matches, and what can be done with it.
import { h, setText, whole } from "../viewer/dom.js";

export const POLL = 400; // milliseconds
const TONES = { running: "a", finished: "good", failed: "bad" };

export class JobCard {
  constructor() {
    [this.title, this.state, this.count, this.message] = [h("h1"), h("span", { role: "status" }), h("span.hint.grow.matches"), h("p.muted.message")];
    [this.buttons, this.bar] = [h(".row.wrap"), h("progress", { "aria-label": "Matches played" })];
    this.element = h("section.card.job", {}, h("header.wrap", {}, this.title, this.state, this.count, this.buttons), this.bar, this.message);
  }

  /** Finished work tells what it played, which may be less than its budget. */
  show(name, state, done, budget) {
    setText(this.title, name);
    setText(this.state, state);
    this.state.className = `tag ${TONES[state] ?? "text"}`;
    setText(this.count, !budget ? "" : state === "finished" ? `${whole(done)} matches` : `${whole(done)} of ${whole(budget)} matches`);
    Object.assign(this.bar, { hidden: !budget || state === "finished", max: budget || 1, value: done ?? 0 });
  }
}

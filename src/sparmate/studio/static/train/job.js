// How a piece of long work stands: its state, its count of matches, and what can be done with it.
import { refresh } from "../shared/catalog.js";
import { latest, sleep } from "../shared/pacing.js";
import { call, failureOf, Offline, sentence } from "../shared/server.js";
import { h, setText, whole } from "../viewer/dom.js";

const POLL = 400; // milliseconds
const TONES = { running: "a", finished: "good", failed: "bad" };

/** Gives a function that asks `route` how a page's `item` stands, and has the page `show(item, job)` it until it ends. */
export const follower = (page, route) => latest(async () => {
  for (let going = true; going && page.item && !page.element.hidden; await sleep(going ? POLL : 0)) {
    const { item } = page;
    let job;
    const failure = await failureOf(async () => (job = await call(route, { name: item.name })));
    if (failure instanceof Offline) return;
    going = job?.state === "running";
    if (!going) await refresh(); // so that the list has its last version by the time that it is seen to have ended
    page.show(page.item?.name === item.name ? page.item : item, job ?? { state: "failed", message: sentence(failure.message) });
  }
});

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

// Watch: a match between any two sides, or a recorded game, in the replay viewer.
import { call, latest } from "./server.js";
import { h } from "./viewer/dom.js";
import { Viewer } from "./viewer/viewer.js";
import { covered, labelled, offer, offerGroups, sideGroups } from "./widgets.js";

export class Watch {
  constructor() {
    this.load = latest((route, fields) => covered(this.viewer.field.element, "Playing the match",
      async () => this.viewer.show(await call(route, fields))));
    [this.a, this.b, this.map] = [h("select"), h("select"), h("select")];
    this.seed = h("input", { type: "number", min: 0, max: 2 ** 31 - 1, value: 0, required: true });
    const onsubmit = (event) => {
      event.preventDefault();
      history.replaceState(null, "", "#watch");
      this.watch();
    };
    this.viewer = new Viewer(h("form.card.picker", { onsubmit },
      labelled("Blue", this.a), labelled("Orange", this.b), labelled("Map", this.map), labelled("Seed", this.seed),
      h("button.primary", {}, "Watch")));
    this.element = this.viewer.element;
  }

  /** `game` names a recorded game to show; `a` a side to show against the one chosen. */
  async enter({ sides, maps }, { game, a }) {
    offerGroups(this.a, sideGroups(sides), a ?? (this.a.value || "opponent:starter"));
    offerGroups(this.b, sideGroups(sides), this.b.value || "built-in:knight-rush");
    offer(this.map, maps);
    if (game) await this.load("watch/game", { name: game });
    else if (a || !this.viewer.tracks) await this.watch();
  }

  watch() {
    return this.load("watch/match", { a: this.a.value, b: this.b.value, map: this.map.value, seed: +this.seed.value });
  }

  press(event) {
    this.viewer.press(event);
  }
}

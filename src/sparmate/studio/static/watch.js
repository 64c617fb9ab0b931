// Watch: a match between any two sides, or a recorded game, in the replay viewer.
import { catalog, isPlayable, named, ref, sides } from "./shared/catalog.js";
import { recall, remember } from "./shared/memory.js";
import { inStep } from "./shared/pacing.js";
import { call } from "./shared/server.js";
import { covered, keptInput, labelled, Picker } from "./shared/widgets.js";
import { h, setText } from "./viewer/dom.js";
import { Viewer } from "./viewer/viewer.js";

export class Watch {
  constructor() {
    const chosen = () => {
      if (!this.seed.reportValidity()) return;
      history.replaceState(null, "", "#watch");
      this.game = null;
      this.update();
    };
    this.load = inStep(([route, fields]) => this.show(route, fields));
    [this.a, this.b, this.map] = [["a", "opponent:starter"], ["b", "built-in:knight-rush"], ["map", "small"]].map(([key, first]) => new Picker(`watch ${key}`, first, chosen));
    this.seed = keptInput("watch seed", { type: "number", min: 0, max: 2 ** 31 - 1, value: 0, required: true, onchange: chosen });
    this.form = h("section.card.picker", {}, labelled("Blue", this.a.element), labelled("Orange", this.b.element), labelled("Map", this.map.element), labelled("Seed", this.seed));
    this.title = h("b.grow");
    this.recorded = h("section.card", {}, h(".row", {}, this.title, h("button", { onclick: chosen }, "Watch other sides")));
    this.viewer = new Viewer([this.form, this.recorded]);
    this.element = this.viewer.element;
    this.viewer.speed.choose(recall("watch speed", this.viewer.speed.value));
    addEventListener("pagehide", () => remember("watch speed", this.viewer.speed.value));
  }

  /** `game` names a recorded game to show; `a` a side to show against the one chosen. */
  enter({ game, a }) {
    this.game = game;
    if (!a) return;
    this.a.choose(a);
    history.replaceState(null, "", "#watch");
  }

  update() {
    for (const side of [this.a, this.b]) side.offer(sides().filter(({ kind, title }) => kind !== "opponent" || isPlayable(title)));
    this.map.offer(catalog.maps);
    [this.form.hidden, this.recorded.hidden] = [Boolean(this.game), !this.game];
    setText(this.title, `Your game ${this.game}`);
    if (this.game) this.load(["watch/game", { game: ref(named(catalog.games, this.game) ?? { name: this.game }) }]);
    else this.load(["watch/match", { a: this.a.ref, b: this.b.ref, map: this.map.ref, seed: +this.seed.value }]);
  }

  /** If the match cannot be played, nothing of the last one stays beside its sides' names. */
  async show(route, fields) {
    const { viewer } = this;
    viewer.play(false);
    const shown = await covered(viewer.field.element, "Playing the match", async () => viewer.show(await call(route, fields)));
    viewer.sides.hidden = viewer.timeline.hidden = viewer.news.hidden = !shown;
    if (!shown) viewer.tracks = null;
    return shown;
  }

  toggle() {
    if (this.viewer.tracks) this.viewer.play(!this.viewer.playing);
  }

  press(event) {
    this.viewer.press(event);
  }
}

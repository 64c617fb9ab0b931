// Teach, second step: the planner without a style and with it, side by side.
import { catalog, ref } from "../shared/catalog.js";
import { inStep } from "../shared/pacing.js";
import { Shelf } from "../shared/shelf.js";
import { covered, empty, labelled, Picker } from "../shared/widgets.js";
import { fill, h } from "../viewer/dom.js";
import { FlightView, Transport } from "./flight.js";

export class Compare {
  constructor() {
    this.views = [new FlightView("The untaught planner's flight"), new FlightView("The taught planner's flight")];
    this.transport = new Transport(this.views);
    this.fly = inStep((fields) => this.load(fields));
    [this.mission, this.style] = [new Picker("compare mission", "alternate", () => this.update()), new Picker("compare style", "", () => this.update())];
    this.words = h("ul.words");
    const choose = (name) => {
      this.style.choose(name);
      this.update();
    };
    this.styles = new Shelf("None yet.", { open: ({ name }) => choose(name), renamed: (_, name) => this.style.choose(name) });
    const half = (title, view) => h(".half", {}, view.map.element, h("section.card", { "aria-label": title }, h("h2", {}, title), view.figures));
    this.element = h(".compare", {},
      h("section.card", {}, h(".row.fields", {}, labelled("Mission", this.mission.element), labelled("Style", this.style.element),
        h("details.menu", {}, h("summary", {}, "All styles"), this.styles.element), this.transport.element), this.words),
      half("Untaught", this.views[0]), half("Taught", this.views[1]));
  }

  enter({ mission, style }) {
    if (mission) this.mission.choose(mission);
    if (style) this.style.choose(style);
    history.replaceState(null, "", "#teach/compare");
  }

  update() {
    const { missions, styles } = catalog;
    this.mission.offer(missions);
    this.style.offer(styles.length ? styles : [{ name: "", title: "none yet" }]);
    this.styles.show(styles.map((style) => ({ ...style, kind: "style", facts: style.words, current: style === this.style.item })));
    this.fly({ mission: this.mission.ref, style: styles.length ? ref(this.style.item) : null, popups: [] });
  }

  async load(fields) {
    const [untaught, taught] = this.views;
    this.transport.play(false);
    fill(this.words);
    for (const view of this.views) view.clear();
    const loaded = await Promise.all([
      covered(untaught.map.element, "Planning", () => untaught.load({ ...fields, style: null })),
      covered(taught.map.element, "Planning in your style", () => fields.style && taught.load(fields)),
    ]);
    if (!fields.style) {
      taught.map.element.append(h(".cover", {}, empty("Nothing taught yet", "Draw a plan, save it and learn a style from it.", h("a.button", { href: "#teach" }, "Draw a plan"))));
    }
    const habit = ({ words, kept }) => h(`li.row${kept ? "" : ".muted"}`, {}, h(`span.tag.${kept ? "good" : "text"}`, {}, kept ? "In this flight" : "Not in this flight"), h("span", {}, words));
    fill(this.words, taught.flight?.habits.map(habit));
    this.transport.start();
    return loaded.every(Boolean);
  }

  toggle() {
    this.transport.toggle();
  }
}

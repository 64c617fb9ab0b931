// The controls for one platform's part of a drawing: what each asset strikes, and the selected stop.
import { whenChanged } from "../shared/pacing.js";
import { fill, h, percent, setText, whole } from "../viewer/dom.js";

export class SortiePanel {
  /** `edit(change)` makes a change to the sketch's draft. */
  constructor(sketch, edit) {
    Object.assign(this, { sketch, edit, assets: h(".assets"), stopName: h("span.grow") });
    this.retrace = h("input", { type: "checkbox", onchange: () => edit(() => (sketch.draft.retrace = this.retrace.checked)) });
    this.height = h("input", { type: "number", min: 0, step: "any", required: true, oninput: () => this.raise() });
    this.heightLabel = h("label.row.hint", {}, "Height", this.height);
    this.removeButton = h("button", { onclick: () => this.remove() }, "Remove", h("kbd", {}, "Del"));
    this.element = h("section.card.grow.sortie", {}, h("header", {}, h("h3.grow", {}, "Assets"), h("label.row.hint", {}, this.retrace, "Come home the way it went")),
      this.assets, h(".row.stop", {}, this.stopName, this.heightLabel, this.removeButton));
    this.showAssets = whenChanged(([assets, aims, sites]) => this.drawAssets(assets, aims, sites));
  }

  show() {
    const { draft, sortie, selected: stop } = this.sketch;
    this.retrace.checked = draft?.retrace ?? true;
    this.showAssets(draft ? [sortie.platform.assets, sortie.aims.map((aim) => aim?.site), draft.mission.sites] : [[], [], []]);
    const idle = stop?.site && !sortie.aims.includes(stop) ? ", which nothing strikes," : "";
    setText(this.stopName, stop ? `${stop.site ?? "Waypoint"}${idle} at ${stop.at.slice(0, 2).map(whole).join(", ")}` : "Select a stop to change or remove it.");
    this.stopName.classList.toggle("hint", !stop);
    [this.heightLabel.hidden, this.removeButton.hidden] = [!stop || Boolean(stop.site), !stop];
    if (stop && stop !== this.stop) Object.assign(this.height, { max: draft.mission.size[2] - 1, value: stop.at[2] });
    this.stop = stop;
  }

  drawAssets(assets, aims, sites) {
    const focused = [...this.assets.querySelectorAll("select")].indexOf(document.activeElement);
    fill(this.assets, assets.map((weapon, asset) => {
      const onchange = ({ target }) => this.edit(() => this.sketch.draft.aim(this.sketch.sortie, asset, sites[target.selectedIndex - 1]));
      const option = (site) => h("option", { value: site.name, selected: site.name === aims[asset] }, `${site.name} · ${percent(site.chances[weapon])}`);
      return h(`label.row${aims[asset] ? "" : ".muted"}`, {}, h("span", {}, weapon), h("select", { onchange }, h("option", { value: "" }, "unused"), sites.map(option)));
    }));
    this.assets.querySelectorAll("select")[focused]?.focus();
  }

  raise() {
    const { stop, height } = this;
    if (height.value && height.reportValidity()) this.edit(() => (stop.at = [stop.at[0], stop.at[1], +height.value]));
  }

  remove() {
    const { draft, sortie, selected } = this.sketch;
    if (selected) this.edit(() => draft.remove(sortie, selected));
  }
}

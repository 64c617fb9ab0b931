// Teach: each mission's file beside its map. A mission of one's own starts as a copy of another.
import { catalog } from "../shared/catalog.js";
import { Editor } from "../shared/editor.js";
import { Shelf } from "../shared/shelf.js";
import { action, counted, link } from "../shared/widgets.js";
import { h } from "../viewer/dom.js";
import { moveDrawing } from "./drawing.js";
import { MissionMap } from "./mission.js";

export class Missions {
  constructor() {
    this.map = new MissionMap("The mission as the text describes it", (map) => {
      const [seen, left] = [(site) => !site.popup, () => 1];
      map.drawSites(seen, left);
      map.drawTargets(seen, left);
    });
    const renamed = (item, name) => {
      moveDrawing(item.name, name);
      this.editor.renamed(item, name);
    };
    this.shelf = new Shelf("", { open: (item) => this.editor.open(item), renamed });
    this.drawButton = action("button.primary", "Draw on it", "Not saved", async () => {
      if (this.editor.dirty || !this.editor.source) await this.editor.save();
      location.hash = link("teach", { mission: this.editor.source.name });
    });
    this.editor = new Editor("mission", "Mission file", this, this.drawButton);
    this.element = h(".split.missions", {}, h(".beside", {}, this.map.element,
      h("section.card.grow", {}, h("h3", {}, "Missions"), h("p.hint", {}, "To make your own, open one, change its text, and save it to the workspace."), this.shelf.element)),
    this.editor.element);
  }

  update() {
    this.editor.update();
  }

  items() {
    return catalog.missions.map((item) => ({ ...item, kind: "mission", title: item.name, own: Boolean(item.version) }));
  }

  itemName(title) {
    return title;
  }

  showList() {
    const row = (item) => ({ ...item, facts: item.own ? "" : "built in", current: item.name === this.editor?.source?.name });
    this.shelf.show(this.items().map(row));
  }

  verdict({ mission }) {
    return `${counted(mission.targets.length, "target")}, ${counted(mission.threats.length, "threat")}`;
  }

  checked({ mission }) {
    this.drawButton.disabled = !mission;
    this.map.show(mission);
  }
}

// How one side stands: its score, resources, forces and script.
import { icon, kindIcon } from "./art.js";
import { fill, h, setText, whole } from "./dom.js";

export function geneText(gene) {
  const [verb, ...rest] = gene.split(" ");
  return [h("b", {}, verb), ` ${rest.join(" ")}`];
}

function centre(list, line) {
  list.scrollTop = line.offsetTop - (list.clientHeight - line.offsetHeight) / 2;
}

export class SidePanel {
  constructor(side, { name, kinds, states }) {
    this.side = side;
    this.labels = new Map(states);
    this.parts = Object.fromEntries(["score", "gold", "wood", "units", "state"].map((key) => [key, h(`span.${key}`)]));
    this.label = h("bdi");
    this.counts = new Map(kinds.filter((kind) => !kind.size).map((kind) => [kind.name, h("b")]));
    this.genes = h("ol.genes", { tabindex: 0, "aria-label": `The script of ${name}` });
    this.reactions = h("ol.genes.reactions", { hidden: true, tabindex: 0, "aria-label": `The reactions of ${name}` });
    const stock = (key, title) => h("span", { title }, icon(key), h("span.unseen", {}, title), this.parts[key]);
    const force = (kind) => h("span", { title: kind.name }, kindIcon(kind), h("span.cut", {}, kind.name), this.counts.get(kind.name));
    this.element = h(`section.card.side.${side}`, { "aria-label": name },
      h("header", {}, h("h2.cut", { title: name }, name), h("span.muted", {}, "score"), this.parts.score),
      h(".stocks", {}, stock("gold", "Gold"), stock("wood", "Wood"), stock("units", "Units and food")),
      h(".forces", {}, kinds.filter((kind) => !kind.size).map(force)),
      h("p.row.muted.state-line", {}, this.parts.state, h("span.cut.start.grow", {}, this.label)),
      this.genes, this.reactions);
  }

  setScript(genes) {
    fill(this.genes, genes.map((gene) => h("li", { title: gene }, geneText(gene))));
    this.running = null;
  }

  setReactions(lines) {
    fill(this.reactions, lines.map((line) => h("li", {}, geneText(line)))).hidden = !lines.length;
  }

  show(status, units) {
    for (const key of ["score", "gold", "wood"]) setText(this.parts[key], whole(status[key]));
    setText(this.parts.units, `${status.units}/${status.food}`);
    setText(this.parts.state, `State ${status.state}`);
    setText(this.label, this.labels.get(status.state));
    for (const [kind, element] of this.counts) {
      const count = units.reduce((sum, unit) => sum + (unit.side === this.side && unit.kind === kind), 0);
      setText(element, count);
      element.parentElement.classList.toggle("none", !count);
    }
    if (status.running !== this.running) this.mark(status.running);
    [...this.reactions.children].forEach((line, index) => {
      const [before, now] = [line.classList.contains("in-force"), status.reacting.includes(index)];
      line.classList.toggle("in-force", now);
      if (now && !before) centre(this.reactions, line);
    });
  }

  mark(running) {
    this.genes.children[this.running]?.removeAttribute("aria-current");
    const line = this.genes.children[(this.running = running)];
    line?.setAttribute("aria-current", "step");
    if (line) centre(this.genes, line);
  }
}

// Train: the script editor, which shows each fault on its line as you type.
import { catalog, named, ref, sides } from "../shared/catalog.js";
import { Editor } from "../shared/editor.js";
import { attempt } from "../shared/server.js";
import { Shelf, slowFacts } from "../shared/shelf.js";
import { action, counted, link } from "../shared/widgets.js";
import { h, percent, whole } from "../viewer/dom.js";

const NEW_SCRIPT = `# The opening: a gene a line, run in order. The last attack repeats.
workers 10
attack soldier 4

# Reactions: while one is true, its genes take the place of the opening's.
when their.air > 0: defend archer 6
`;
const GENES = [["workers 10", "keep so many workers"], ["build smithy", "put one up, and wait for it"], ["research weapons", "order the next level"],
  ["defend soldier 2", "keep a guard at home"], ["attack soldier 6, archer 4", "train a force, and send it"]];
const REACTIONS = [["when their.flyer >= 2: defend archer 6", "answer what they field"], ["when my.army < their.army: hold", "keep the force at home"],
  ["when time > 5:00: workers 20", "go by the clock"]];

export class Scripts {
  constructor() {
    this.score = slowFacts("script/score", () => this.showList());
    this.shelf = new Shelf("", { open: (item) => this.editor.open(item), renamed: (item, name) => this.editor.renamed(item, name) });
    this.observed = h("p.hint");
    this.tryButton = action("button.primary", "Watch it play", "Not saved", async () => {
      if (this.editor.dirty || !this.editor.source) await this.editor.save();
      location.hash = link("watch", { a: this.editor.source.name });
    });
    this.editor = new Editor("script", "Script", this, this.tryButton);
    const example = ([line, meaning]) => h("button.example", { title: "Add this line", onclick: () => this.editor.sheet.append(line) }, h("code", {}, line), h("span.hint", {}, meaning));
    const examples = (title, lines, ...more) => h("details", { name: "examples" }, h("summary", {}, title), h(".list", {}, lines.map(example), more));
    this.element = h(".split", {}, h(".beside", {},
      h("section.card.grow", {}, h("header", {}, h("h3.grow", {}, "Scripts"), action("button.small", "New", "Not opened", () => this.editor.open(null, NEW_SCRIPT))),
        this.shelf.element, h("p.hint", {}, "A score is the share of games won against the three plain built-in scripts.")),
      h("section.card", {}, examples("Genes", GENES), examples("Reactions", REACTIONS, this.observed))),
    this.editor.element);
  }

  enter({ open }) {
    history.replaceState(null, "", "#train/scripts");
    const item = named(this.items(), open);
    if (item) attempt("Not opened", () => this.editor.open(item));
  }

  update() {
    this.editor.update();
  }

  items() {
    return sides(["script", "built-in", "game"]).map((item) => ({ ...item, own: item.kind === "script", fixed: item.kind === "game" }));
  }

  itemName(title) {
    return `script:${title}`;
  }

  showList() {
    const facts = (item) => {
      const played = item.kind === "game" && named(catalog.games, item.title);
      if (played) return `${played.outcome}, ${played.scores.map(whole).join(" to ")}`;
      const known = this.score({ file: ref(item) });
      return known && (known.answer == null ? "has faults" : `wins ${percent(known.answer)}`);
    };
    this.shelf.show(this.items().map((item) => ({ ...item, facts: facts(item), current: item.name === this.editor?.source?.name })));
  }

  verdict({ genes, reactions }) {
    return [counted(genes, "gene"), reactions && counted(reactions, "reaction")].filter(Boolean).join(", ");
  }

  checked({ faults, observed }) {
    this.tryButton.disabled = faults.length > 0;
    this.observed.textContent = `A condition may name: ${observed.join(", ")}.`;
  }
}

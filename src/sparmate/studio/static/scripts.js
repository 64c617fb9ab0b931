// Train: the script editor, which shows each fault on its line as you type.
import { call, latest, toast } from "./server.js";
import { fill, h, setText } from "./viewer/dom.js";
import { action, card, confirmed, link, sideGroups } from "./widgets.js";

const NEW_SCRIPT = "# A gene a line, run in order. The last attack repeats.\nworkers 10\nattack soldier 4\n";
const GENES = [["workers 10", "keep so many workers"], ["build smithy", "put one up, and wait for it"], ["research weapons", "order the next level"],
  ["defend soldier 2", "keep a guard at home"], ["attack soldier 6, archer 4", "train a force, and send it"]];

export class Scripts {
  constructor() {
    // `side` is what was opened, and `saved` its text then. The browser keeps an edit through a reload.
    this.file = JSON.parse(sessionStorage.script ?? "null");
    this.check = latest(() => this.showNotes());
    this.text = h("textarea", { spellcheck: "false", wrap: "off", "aria-label": "Script", oninput: () => this.changed() });
    this.name = h("input", { "aria-label": "Name", maxlength: 60, oninput: () => this.changed() });
    [this.lines, this.list, this.verdict, this.faults] = [h(".lines", { "aria-hidden": "true" }), h(".list"), h("span", { role: "status" }), h(".list.faults")];
    this.saveButton = action("button", "Save", () => this.save());
    this.tryButton = action("button.primary", "Watch it play", async () => {
      if (this.dirty || !this.file.side) await this.save();
      location.hash = link("watch", { a: this.file.side });
    });
    const onkeydown = (event) => {
      if (event.key !== "s" || !(event.ctrlKey || event.metaKey)) return;
      event.preventDefault();
      this.save();
    };
    this.element = h(".split", { onkeydown }, h(".beside", {},
      h("section.card.grow", {}, h("header", {}, h("h3.grow", {}, "Scripts"), action("button.small", "New", () => this.open(null))), this.list),
      card("Genes", GENES.map(([gene, meaning]) => h("div", {}, h("code", {}, gene), h("p.hint", {}, meaning))))),
    h("section.card", {}, h("header", {}, this.name, this.verdict, h("span.grow"), this.saveButton, this.tryButton),
      h(".editor", {}, h(".sheet", {}, this.lines, this.text)), this.faults));
    if (this.file) [this.text.value, this.name.value] = [this.file.text, this.file.name];
  }

  get dirty() {
    return Boolean(this.file) && this.text.value !== this.file.saved;
  }

  async enter({ sides }, { open }) {
    this.sides = sides;
    history.replaceState(null, "", "#train/scripts");
    if (open || !this.file) await this.open(open ?? "built-in:balanced");
    else this.changed();
    this.showList();
  }

  async open(side) {
    if (this.dirty && !(await confirmed("This script has changes that are not saved.", "Drop them"))) return;
    this.text.value = side ? await call("script/read", { side }) : NEW_SCRIPT;
    const name = side?.replace(/^.*?:/, "") ?? "script";
    this.name.value = side?.startsWith("script:") ? name : `my-${name}`;
    this.file = { side, saved: this.text.value };
    this.changed();
    this.showList();
  }

  async save() {
    const [name, text] = [this.name.value.trim(), this.text.value];
    await call("script/save", { name, text, overwrite: this.file.side === `script:${name}` });
    this.file = { side: `script:${name}`, saved: text };
    this.sides.script = [...new Set([...this.sides.script, name])].sort();
    this.changed();
    this.showList();
    toast(`Saved as scripts/${name}.txt`);
  }

  showList() {
    const row = ([side, name]) => h("button.row", { onclick: () => this.open(side), "aria-current": side === this.file?.side && "true" }, h("span.cut", {}, name));
    fill(this.list, sideGroups(this.sides, ["script", "built-in", "game"]).map(([label, items]) => [h("p.hint", {}, label), items.map(row)]));
  }

  changed() {
    sessionStorage.script = JSON.stringify({ ...this.file, text: this.text.value, name: this.name.value });
    setText(this.saveButton, this.dirty ? "Save changes" : "Save");
    this.showLines([]);
    this.check();
  }

  /** The lines lie under the text area, and give it its size. Each holds its own text unseen, then its note. */
  showLines(notes) {
    const byLine = new Map(notes.map((note) => [note.line, note]));
    fill(this.lines, this.text.value.split("\n").map((text, n) => {
      const note = byLine.get(n + 1);
      return h(note?.fault ? ".faulty" : "div", {}, h("span.ghost", {}, text), note && h("span.note", {}, note.text));
    }));
  }

  async showNotes() {
    const text = this.text.value;
    const { faults, notes, genes } = await call("script/check", { text });
    if (text !== this.text.value) return;
    this.showLines([...notes, ...faults.map((fault) => ({ ...fault, fault: true }))]);
    setText(this.verdict, faults.length ? `${faults.length} to fix` : `${genes} genes, no faults`);
    this.verdict.className = `tag ${faults.length ? "bad" : "good"}`;
    this.tryButton.disabled = faults.length > 0;
    fill(this.faults, faults.map(({ line, text: cause }) => h("button.row", { onclick: () => this.select(line) }, h("span.tag.bad", {}, `Line ${line}`), cause)));
  }

  select(line) {
    const lines = this.text.value.split("\n");
    const start = lines.slice(0, line - 1).reduce((sum, text) => sum + text.length + 1, 0);
    this.text.focus({ preventScroll: true });
    this.text.setSelectionRange(start, start + lines[line - 1].length);
    this.lines.children[line - 1].scrollIntoView({ block: "nearest" });
  }
}

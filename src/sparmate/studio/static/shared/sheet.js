// A text area with numbered lines, which shows a note or a fault at the end of any line.
import { fill, h } from "../viewer/dom.js";

export class Sheet {
  constructor(label, oninput) {
    this.text = h("textarea", { spellcheck: "false", wrap: "off", "aria-label": label, oninput });
    [this.lines, this.faults] = [h(".lines", { "aria-hidden": "true" }), h(".list.faults")];
    this.elements = [h(".editor", {}, h(".sheet", {}, this.lines, this.text)), this.faults];
  }

  /** The lines lie under the text area, and give it its size. Each holds its own text unseen, then its note. */
  showLines(notes = []) {
    const byLine = new Map(notes.map((note) => [note.line, note]));
    fill(this.lines, this.text.value.split("\n").map((text, n) => {
      const note = byLine.get(n + 1);
      return h(note?.fault ? ".faulty" : "div", {}, h("span.ghost", {}, text), note && h("span.note", { title: note.text }, note.text));
    }));
  }

  showNotes(notes, faults) {
    this.showLines([...notes, ...faults.map((fault) => ({ ...fault, fault: true }))]);
    fill(this.faults, faults.map(({ line, text }) => h("button.row", { onclick: () => this.select(line) }, h("span.tag.bad", {}, `Line ${line}`), text)));
  }

  /** Types a new line at the end, in a way that the browser's own undo knows of. */
  append(line) {
    const { value } = this.text;
    this.text.focus();
    this.text.setSelectionRange(value.length, value.length);
    document.execCommand("insertText", false, `${/(^|\n)$/.test(value) ? "" : "\n"}${line}\n`);
  }

  select(line) {
    const lines = this.text.value.split("\n");
    const start = lines.slice(0, line - 1).reduce((sum, text) => sum + text.length + 1, 0);
    this.text.focus({ preventScroll: true });
    this.text.setSelectionRange(start, start + (lines[line - 1]?.length ?? 0));
    this.lines.children[line - 1]?.scrollIntoView({ block: "nearest" });
  }
}

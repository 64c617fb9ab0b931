// Editing a text file of the workspace. It follows the file on the disk, and never overwrites a version that it has not shown.
import { h, setText } from "../viewer/dom.js";
import { named, ref, refresh } from "./catalog.js";
import { confirmed, freeName } from "./dialogs.js";
import { noteUnsaved, recall, remember } from "./memory.js";
import { inStep, latest } from "./pacing.js";
import { call, failureOf, sentence, toast } from "./server.js";
import { Sheet } from "./sheet.js";
import { action } from "./widgets.js";

export class Editor {
  /**
   * `kind` names the routes. The `page` gives its `items()`, each with a `title`, and `own` if it may be overwritten;
   * `itemName(title)` for an own one; a `verdict(answer)` on a sound text; and hears of each check by `checked(answer)`.
   */
  constructor(kind, label, page, ...buttons) {
    // `source` is the version that was opened, and `saved` its text.
    Object.assign(this, { kind, page, file: recall(kind, null), saving: false });
    this.sheet = new Sheet(label, () => this.edited());
    this.name = h("input", { "aria-label": "Name", maxlength: 60, oninput: () => this.edited() });
    [this.verdict, this.place] = [h("span", { role: "status" }), h("p.hint")];
    this.saveButton = action("button", "Save", "Not saved", () => this.save());
    this.conflict = h(".row.wrap.conflict", { role: "alert", hidden: true }, h("span.grow", {}, "The file has changed since you opened it, and you have unsaved changes."),
      action("button.small", "Load the file", "Not opened", () => this.load(this.source)),
      action("button.small", "Replace it with mine", "Not saved", () => this.save(this.source.version)));
    this.check = inStep((text) => this.showCheck(text));
    this.update = latest(() => failureOf(() => this.followFile()).then((failure) => failure && this.showVerdict("bad", sentence(failure.message))));
    const onkeydown = (event) => {
      if (event.key !== "s" || !(event.ctrlKey || event.metaKey)) return;
      event.preventDefault();
      this.saveButton.click();
    };
    this.element = h("section.card.file", { onkeydown }, h("header.wrap", {}, this.name, this.verdict, h("span.grow"), this.saveButton, buttons),
      this.place, this.conflict, this.sheet.elements);
    if (this.file) this.show(this.file);
  }

  get dirty() {
    return Boolean(this.file) && this.file.text !== this.file.saved;
  }

  /** The open file as the catalog has it now. */
  get source() {
    return named(this.page.items(), this.file?.source?.name);
  }

  /** Opens an item, or else a new file with this text. */
  async open(item, text) {
    if (this.dirty && !(await confirmed(`This ${this.kind} has changes that are not saved.`, "Drop them"))) return;
    if (item) await this.load(item);
    else this.show({ source: null, name: this.freeName(this.kind), text, saved: text });
  }

  async load(item, check = () => true) {
    const text = await call(`${this.kind}/read`, { file: ref(item) });
    if (check()) this.show({ source: ref(item), name: item.own ? item.title : this.freeName(item.title), text, saved: text });
  }

  freeName(stem) {
    const taken = this.page.items().filter(({ own }) => own).map(({ title }) => ({ name: title }));
    return named(taken, `my-${stem}`) ? freeName(`my-${stem}`, taken) : `my-${stem}`;
  }

  renamed(item, title) {
    if (item.name === this.file?.source?.name) this.show({ ...this.file, source: { ...this.file.source, name: this.page.itemName(title) }, name: title });
  }

  async followFile() {
    const { file, source } = this;
    const changed = !file || (file.source && source?.version !== file.source.version);
    if (this.saving || !changed) return this.file && this.edited();
    if (!this.dirty) await this.load(source ?? this.page.items()[0], () => this.file === file && !this.dirty);
    else this.show({ ...file, ...(source ? {} : { source: null, saved: "" }) });
  }

  async save(version = this.file.source?.version) {
    const [name, { text }] = [this.file.name.trim(), this.file];
    const replaces = this.source?.own && this.source.title === name;
    this.saving = true;
    try {
      const saved = await call(`${this.kind}/save`, { file: { name, version: replaces ? version : "" }, text });
      Object.assign(this.file, { source: { ...saved, name: this.page.itemName(name) }, saved: text });
      await refresh();
    } finally {
      this.saving = false;
      this.edited();
    }
    toast(`Saved as ${this.source?.file ?? name}`);
  }

  show(file) {
    this.file = file;
    if (this.sheet.text.value !== file.text) this.sheet.text.value = file.text;
    this.name.value = file.name;
    this.edited();
  }

  edited() {
    const { file, source, sheet } = this;
    const typed = sheet.text.value !== this.drawn;
    remember(this.kind, Object.assign(file, { text: (this.drawn = sheet.text.value), name: this.name.value }));
    noteUnsaved(this.kind, this.dirty);
    setText(this.saveButton, !source?.own ? "Save to the workspace" : source.title !== file.name.trim() ? "Save a copy" : this.dirty ? "Save changes" : "Save");
    setText(this.place, source?.file ? `The file ${source.file} in your workspace.` : source ? "This one comes with Sparmate. Saving makes a copy of your own." : "Not saved yet.");
    this.conflict.hidden = this.saving || !source || !this.dirty || source.version === file.source.version;
    if (typed) sheet.showLines();
    this.check(file.text);
    this.page.showList();
  }

  async showCheck(text) {
    let answer;
    const failure = await failureOf(async () => (answer = await call(`${this.kind}/check`, { text })));
    if (failure) this.showVerdict("text", "not checked");
    if (failure || text !== this.file.text) return false;
    this.sheet.showNotes(answer.notes ?? [], answer.faults);
    if (answer.faults.length) this.showVerdict("bad", `${answer.faults.length} to fix`);
    else this.showVerdict("good", `${this.page.verdict(answer)}, no faults`);
    this.page.checked(answer);
  }

  showVerdict(tone, text) {
    Object.assign(this.verdict, { textContent: text, className: `tag ${tone}` });
  }
}

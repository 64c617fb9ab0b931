// The drawing on one mission: its draft, its undo list, and whether it is saved. The browser keeps it for each mission.
import { noteUnsaved, recall, remember } from "../shared/memory.js";
import { Draft } from "./draft.js";

const keyOf = (mission) => `drawing ${mission}`;

/** A drawing follows its mission to a new name. */
export function moveDrawing(from, to) {
  remember(keyOf(to), recall(keyOf(from), {}));
  remember(keyOf(from), {});
  noteUnsaved(keyOf(from), false);
}

export class Drawing {
  constructor(name, mission) {
    this.key = keyOf(name);
    // `source` is the saved plan that was last opened or written, and `saved` the draft as it was then.
    const { stored, source = null, saved = null } = recall(this.key, {});
    Object.assign(this, { name, source, saved, draft: new Draft(mission), undone: [], redone: [] });
    this.draft.restore(stored);
  }

  get text() {
    return JSON.stringify(this.draft.store());
  }

  get dirty() {
    return !this.draft.isEmpty && this.text !== this.saved;
  }

  keep() {
    remember(this.key, { stored: this.draft.store(), source: this.source, saved: this.saved });
    noteUnsaved(this.key, this.dirty);
  }

  markSaved(source, text = this.text) {
    Object.assign(this, { source, saved: text });
    this.keep();
  }

  beforeEdit() {
    this.undone.push(this.text);
    this.redone = [];
  }

  undo(redo) {
    const [from, to, now] = redo ? [this.redone, this.undone, this.text] : [this.undone, this.redone, this.text];
    while (from.at(-1) === now) from.pop(); // a click that only selected
    if (!from.length) return;
    to.push(now);
    this.draft.restore(JSON.parse(from.pop()));
  }
}

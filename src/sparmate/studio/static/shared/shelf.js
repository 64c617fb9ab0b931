// A list of the workspace's things: each with its facts and date, to open, rename or delete.
import { fill, h, svg } from "../viewer/dom.js";
import { refresh } from "./catalog.js";
import { confirmed, withName } from "./dialogs.js";
import { inTurn, whenChanged } from "./pacing.js";
import { attempt, call, failureOf, Offline, Stale, toast } from "./server.js";

const SIGNS = { Rename: "M3 17v4h4L18 10l-4-4zM15.5 4.5l4 4L22 6l-4-4z", Delete: "M9 3h6v2h5v2H4V5h5zM6 9h12l-1 12H7z" };
const DATE = new Intl.DateTimeFormat("en", { month: "short", day: "numeric", hour: "2-digit", minute: "2-digit", hourCycle: "h23" });

export class Shelf {
  /**
   * An item is the catalog's, with its `kind`, and may have a `title`, a `group`, `facts`, and `current`.
   * `open(item)` shows one, `renamed(item, name)` hears of a new name, and `lead(item)` goes in front of its row.
   */
  constructor(blank, { open, renamed, lead }) {
    Object.assign(this, { open, renamed, lead, element: h(".list.shelf") });
    this.show = whenChanged((items) => fill(this.element, items.length ? this.rows(items) : h("p.hint", {}, blank)));
  }

  rows(items) {
    return items.map((item, n) => [item.group !== items[n - 1]?.group && item.group && h("p.hint", {}, item.group), this.row(item)]);
  }

  row(item) {
    const title = item.title ?? item.name;
    const tool = (label, onclick) => h("button.tool", { "aria-label": `${label} ${title}`, title: label, onclick },
      svg("svg", { viewBox: "0 0 24 24", class: "icon" }, svg("path", { d: SIGNS[label] })));
    const fields = { kind: item.kind, thing: { name: title, version: item.version }, mission: item.mission };
    const details = [item.facts, item.date && DATE.format(1000 * item.date)].filter(Boolean).join(" · ");
    return h(".item", { "aria-current": item.current && "true" }, this.lead?.(item),
      h("button.opener", { "aria-label": `Open ${title}`, onclick: () => attempt("Not opened", () => this.open(item)) }, h("b", {}, title), h("span.hint", {}, details)),
      item.version && !item.fixed ? [tool("Rename", () => this.rename(item, fields)), tool("Delete", () => remove(fields))] : null);
  }

  rename(item, fields) {
    return withName(`A new name for "${fields.thing.name}"`, fields.thing.name, "Rename", async (name) => {
      if (name === fields.thing.name) return;
      await call("rename", { ...fields, name });
      this.renamed?.(item, name);
      await refresh();
    });
  }
}

export async function remove(fields, question = `Delete "${fields.thing.name}"?`) {
  if (!(await confirmed(`${question} Its files go to the workspace's trash folder.`, "Delete"))) return;
  await attempt("Not deleted", async () => toast(`Moved to ${await call("delete", fields)}`));
  await refresh();
}

/** Answers that are slow to get, such as scores. Gives one if it is known, and else asks and calls `arrived` later. */
export function slowFacts(route, arrived) {
  const known = new Map();
  const ask = inTurn(async (key) => {
    const failure = await failureOf(async () => known.set(key, { answer: await call(route, JSON.parse(key)) }));
    if (failure instanceof Offline || failure instanceof Stale) return known.delete(key);
    if (failure) known.set(key, { failure });
    arrived();
  });
  return (fields) => {
    const key = JSON.stringify(fields);
    if (!known.has(key)) {
      known.set(key, null);
      ask(key);
    }
    return known.get(key);
  };
}

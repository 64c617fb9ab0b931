// Controls that several pages share.
import { fill, h, segments } from "../viewer/dom.js";
import { geneText } from "../viewer/panels.js";
import { named, ref } from "./catalog.js";
import { recall, remember } from "./memory.js";
import { whenChanged } from "./pacing.js";
import { attempt, failureOf, sentence } from "./server.js";

export const labelled = (text, control) => h("label.labelled", {}, h("span.hint", {}, text), control);
export const captioned = (text, ...controls) => h(".labelled", {}, h("span.hint", {}, text), controls);
export const link = (page, values = {}) => `#${page}?${new URLSearchParams(values)}`.replace(/\?$/, "");
export const empty = (title, ...more) => h(".empty", {}, h("h2", {}, title), more.map((part) => h("p.muted", {}, part)));
export const waiting = (text) => h(".empty", { role: "status" }, h(".spinner"), h("p.muted", {}, text));
export const card = (title, ...children) => h("section.card", {}, h("header", {}, h("h3.grow", {}, title)), children);
export const figure = (label, value) => h(".figure", {}, h("span.hint", {}, label), value);
export const chips = (genes) => h(".chips", {}, genes.map((gene) => h("span.chip", {}, geneText(gene))));
export const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

/** A choice among the catalog's items, which a reload keeps. An item may have a `title` and a `group`. */
export class Picker {
  constructor(key, first, onChange) {
    Object.assign(this, { key, wanted: recall(key, first), items: [] });
    const onchange = () => {
      this.choose(this.element.value);
      onChange?.();
    };
    this.element = h("select", { onchange });
    this.list = whenChanged((rows) => fill(this.element, [...Map.groupBy(rows, ([group]) => group)].map(([label, own]) => {
      const options = own.map(([, value, title]) => h("option", { value }, title));
      return label ? h("optgroup", { label }, options) : options;
    })));
  }

  choose(name) {
    this.wanted = this.element.value = remember(this.key, name);
  }

  offer(items) {
    this.items = items;
    this.list(items.map(({ group, name, title }) => [group, name, title ?? name]));
    this.element.value = this.item?.name;
  }

  get item() {
    return named(this.items, this.wanted) ?? this.items[0];
  }

  get ref() {
    return ref(this.item);
  }
}

/** A row of buttons of which one is chosen, which a reload keeps. */
export function keptSegments(key, label, options, first, onChange) {
  return segments(label, options, recall(key, first), (value) => {
    remember(key, value);
    onChange?.(value);
  });
}

/** An input whose value a reload keeps. */
export function keptInput(key, attributes) {
  return h("input", { ...attributes, value: recall(key, attributes.value), oninput: ({ target }) => remember(key, target.value) });
}

/** Covers an element while `work` runs, and with the cause if it fails. Gives whether it went through. */
export async function covered(element, text, work) {
  element.querySelector(":scope > .cover")?.remove();
  const cover = element.appendChild(h(".cover", {}, waiting(text)));
  cover.firstChild.append(h("p.hint.later", {}, "The first time after installing takes up to a minute, while the game compiles."));
  const failure = await failureOf(work);
  if (failure) fill(cover, empty("That did not work", sentence(failure.message))).setAttribute("role", "alert");
  else cover.remove();
  return !failure;
}

/** A button that is busy while its work runs, and tells of a refusal as `attempt` does. */
export function action(tag, label, refusal, work) {
  const button = h(tag, { type: "button" }, label);
  button.onclick = async () => {
    if (button.ariaBusy) return;
    button.ariaBusy = "true";
    await attempt(refusal, work).finally(() => (button.ariaBusy = null));
  };
  return button;
}

// Controls that several pages share.
import { Failure } from "./server.js";
import { fill, h } from "./viewer/dom.js";

const KINDS = { "built-in": "Built in", script: "Your scripts", game: "Your games, as scripts", opponent: "Opponents" };

export const labelled = (text, control) => h("label.labelled", {}, h("span.hint", {}, text), control);
export const link = (page, values = {}) => `#${page}?${new URLSearchParams(values)}`.replace(/\?$/, "");
export const empty = (title, ...more) => h(".empty", {}, h("h2", {}, title), more.map((part) => h("p.muted", {}, part)));
export const waiting = (text) => h(".empty", { role: "status" }, h(".spinner"), h("p.muted", {}, text));
export const card = (title, ...children) => h("section.card", {}, h("header", {}, h("h3.grow", {}, title)), children);
export const figure = (label, value) => h(".figure", {}, h("span.hint.cut", {}, label), value);

const option = (item) => (Array.isArray(item) ? h("option", { value: item[0] }, item[1]) : h("option", { value: item }, item));

/** Gives a select new options, and keeps `wanted` chosen if it is among them. */
function refill(select, options, wanted) {
  fill(select, options).value = wanted;
  if (select.selectedIndex < 0) select.selectedIndex = 0;
  return select;
}

/** `items` are names, or [value, label] pairs. */
export const offer = (select, items, wanted = select.value) => refill(select, items.map(option), wanted);

export const sideGroups = (sides, kinds = Object.keys(KINDS)) => kinds.filter((kind) => sides[kind].length)
  .map((kind) => [KINDS[kind], sides[kind].map((name) => [`${kind}:${name}`, name])]);

export function offerGroups(select, groups, wanted = select.value) {
  return refill(select, groups.map(([label, items]) => h("optgroup", { label }, items.map(option))), wanted);
}

/** Covers an element while `work` runs, and with the cause if it fails. */
export async function covered(element, text, work) {
  element.querySelector(":scope > .cover")?.remove();
  const cover = element.appendChild(h(".cover", {}, waiting(text)));
  cover.firstChild.append(h("p.hint.later", {}, "The first time after installing takes up to a minute, while the game compiles."));
  try {
    await work();
    cover.remove();
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    fill(cover, empty("That did not work", error.message)).setAttribute("role", "alert");
  }
}

/** A button that is disabled while its work runs. */
export function action(tag, label, work) {
  const button = h(tag, { type: "button" }, label);
  button.onclick = async () => {
    if (button.ariaBusy) return;
    button.ariaBusy = "true";
    await Promise.resolve(work()).finally(() => (button.ariaBusy = null));
  };
  return button;
}

/** Asks before something that cannot be undone. */
export function confirmed(question, yes) {
  const dialog = h("dialog.card", {}, h("p", {}, question),
    h("form.row", { method: "dialog" }, h("span.grow"), h("button", {}, "Cancel"), h("button.primary", { value: "yes" }, yes)));
  document.body.appendChild(dialog).showModal();
  return new Promise((resolve) => dialog.addEventListener("close", () => {
    dialog.remove();
    resolve(dialog.returnValue === "yes");
  }));
}

/** A weight as a bar, with a mark where it stood before, and the change in words and by an arrow. */
export function weightBar(before, after, most) {
  if (after == null) return h("span.hint", {}, "never played");
  const change = Math.round(after) - Math.round(before);
  const [bar, mark] = [h("i.bar"), h("i.was")];
  bar.style.width = `${(100 * after) / most}%`;
  mark.style.left = `${(100 * before) / most}%`;
  return h(".weight", { title: `Weight ${Math.round(before)} → ${Math.round(after)}` }, h(".track", {}, bar, change ? mark : null),
    h("b", {}, String(Math.round(after))), h(`span.change.${change > 0 ? "good" : "bad"}`, {}, change ? `${change > 0 ? "▲" : "▼"} ${Math.abs(change)}` : ""));
}

// Weights, shown and explained in one way on every page.
import { h } from "../viewer/dom.js";

const MEANINGS = {
  default: "A tactic's weight is the chance, out of 100, that the opponent gives itself of beating you with it.",
  paper: "As in the paper, a tactic's weight starts at 100, and the heavier one is picked more often.",
};

export const weightMeaning = (method) => MEANINGS[method] ?? "";

/** A weight as a bar, with a mark where it stood before, and the change by an arrow. */
export function weightBar(before, after, most) {
  if (after == null) return h("span.hint", {}, "no weight");
  const change = Math.round(after) - Math.round(before);
  const [bar, mark] = [h("i.bar"), h("i.was")];
  bar.style.width = `${(100 * after) / most}%`;
  mark.style.left = `${(100 * before) / most}%`;
  return h(".weight", { title: `Weight ${Math.round(before)} → ${Math.round(after)}` }, h(".track", {}, bar, change ? mark : null),
    h("b", {}, String(Math.round(after))), h(`span.change.${change > 0 ? "good" : "bad"}`, {}, change ? `${change > 0 ? "▲" : "▼"} ${Math.abs(change)}` : ""));
}

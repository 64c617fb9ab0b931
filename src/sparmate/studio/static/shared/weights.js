// What an opponent has learnt about a tactic, named and shown in one way on every page.
// "Weight" is only ever the number of opponent.json that starts at 100. The default method learns a chance.
import { h, whole } from "../viewer/dom.js";

const CHANCE = { name: "Chance", unit: "%", meaning: "A tactic's chance is how likely the opponent thinks it is to beat you with it." };
const WEIGHT = { name: "Weight", unit: "", meaning: "As in the paper, a tactic's weight starts at 100, and the heavier one is picked more often." };

export const measureOf = (method) => (method === "paper" ? WEIGHT : CHANCE);
export const measured = (value, { unit }) => (value == null ? "–" : `${whole(value)}${unit}`);

/** A bar, with a mark where it stood before, and the change by an arrow. */
export function measureBar(before, after, most, measure) {
  if (after == null) return h("span.hint", {}, "not rated");
  const change = Math.round(after) - Math.round(before);
  const [bar, mark] = [h("i.bar"), h("i.was")];
  bar.style.width = `${(100 * after) / most}%`;
  mark.style.left = `${(100 * before) / most}%`;
  return h(".weight", { title: `${measure.name} ${measured(before, measure)} → ${measured(after, measure)}` }, h(".track", {}, bar, change ? mark : null),
    h("b", {}, measured(after, measure)), h(`span.change.${change > 0 ? "good" : "bad"}`, {}, change ? `${change > 0 ? "▲" : "▼"} ${Math.abs(change)}` : ""));
}

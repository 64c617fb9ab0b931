// The guide beside a game: the steps of a first one, or in a rematch the advised orders as their times come.
import { recall, remember } from "../shared/memory.js";
import { clock, h, setText } from "../viewer/dom.js";

const ordered = (verb) => ({ orders }) => orders.some((order) => order.startsWith(verb));

// Each step says what to do, tells when that is done, and names the group of buttons that it brings in.
const STEPS = [
  ["You are blue, at the top left. Workers gather your gold and wood. Press W, or +, until you keep 12 of them.", ({ menu }) => menu.workers >= 12, "workers"],
  ["Now a guard. The chosen force is four soldiers. Press D, or Defend: they are trained, and stay at home.", ordered("defend"), "army"],
  ["Press Space to let the game run, and again whenever you want to think. Orders can be given while it is paused.", ({ cycle }) => cycle > 0, ""],
  ["A barracks trains one soldier at a time. Press B for a second one. It is built as soon as you can pay for it.", ordered("build"), "build"],
  ["Press 1 until the force has 8 soldiers, then A. Each time 8 are ready, they march on the orange base.", ordered("attack"), "attack"],
  ["Raze every orange building to win. After 30 minutes the higher score wins. Try 4× or 16× while you wait, and point at any button to see what it does.", () => false, "research"],
];

export class Coach {
  /** `panel` holds the order buttons, whose groups have a `data-group`. */
  constructor({ id, guided, rematch }, panel) {
    const cues = recall("cues", {});
    Object.assign(this, { panel, guided, cues: rematch && cues.game === rematch ? cues.orders : [] });
    [this.title, this.text] = [h("b.grow"), h("p", { role: "status" })];
    const onclick = () => {
      remember("unguided", id);
      this.element.hidden = true;
      this.reveal(STEPS.length);
    };
    this.element = h("section.card.coach", { hidden: !(guided || this.cues.length) || recall("unguided") === id, "aria-label": "Guide" },
      h(".row", {}, this.title, h("button.small", { onclick }, "Close the guide")), this.text);
  }

  show(moment) {
    if (this.element.hidden) return;
    if (this.guided) this.showStep(moment);
    else this.showCues(moment);
  }

  showStep(moment) {
    const step = Math.max(this.step ?? 0, STEPS.findIndex(([, done]) => !done(moment)));
    if (step === this.step) return;
    this.step = step;
    setText(this.title, `Step ${step + 1} of ${STEPS.length}`);
    setText(this.text, STEPS[step][0]);
    this.reveal(step + 1);
  }

  reveal(steps) {
    const later = STEPS.slice(steps).map(([, , group]) => group);
    for (const element of this.panel.querySelectorAll("[data-group]")) element.classList.toggle("later-step", later.includes(element.dataset.group));
    this.panel.classList.toggle("guided", later.length > 0);
  }

  /** The next orders of the advice that have not been given. */
  showCues({ orders }) {
    const given = [...orders];
    const left = this.cues.filter(([, gene]) => !(given.includes(gene) && given.splice(given.indexOf(gene), 1)));
    setText(this.title, "The advised orders");
    setText(this.text, left.slice(0, 3).map(([seconds, gene]) => `${clock(seconds)} ${gene}`).join(" · ") || "You have given them all.");
  }
}

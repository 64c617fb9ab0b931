// Train: an opponent's states and tactics, with pins and bans.
import { chips } from "./debrief.js";
import { call, inTurn, latest } from "./server.js";
import { fill, h, setText } from "./viewer/dom.js";
import { covered, labelled, offer, weightBar } from "./widgets.js";

const MARKS = { pin: "Pin", ban: "Ban" };

export class Tactics {
  constructor() {
    this.load = latest(() => covered(this.board, "Reading the opponent", async () => {
      this.name = this.opponent.value;
      this.show(await call("opponent/read", { name: this.name }));
    }));
    this.mark = inTurn(async (name, tactic, mark) => {
      const knowledge = await call("opponent/mark", { name, tactic, mark });
      if (name === this.name) this.show(knowledge);
    });
    this.opponent = h("select", { onchange: () => this.load() });
    [this.about, this.states, this.title, this.tactics] = [h("p.hint"), h(".list"), h("h1.cut.grow"), h("ol.list.grow")];
    this.board = h("section.card.board", {}, h("header", {}, this.title),
      h("p.muted", {}, "On entering a state the opponent picks one of its tactics. Pin some to have it pick only those; ban one to rule it out. The weights are those against you, and a mark shows where one started."),
      this.tactics);
    this.element = h(".split", {}, h(".beside", {}, h("section.card", {}, labelled("Opponent", this.opponent), this.about),
      h("section.card.grow", {}, h("header", {}, h("h3.grow", {}, "States"), h("h3", {}, "Tactics")), this.states)), this.board);
  }

  async enter({ sides }, { opponent }) {
    offer(this.opponent, sides.opponent, opponent);
    await this.load();
  }

  show(knowledge = this.knowledge) {
    const { states, games, method } = (this.knowledge = knowledge);
    const shown = states.find(({ state }) => state === this.state) ?? states[0];
    const focused = this.element.contains(document.activeElement) && document.activeElement.dataset.key;
    const count = states.reduce((sum, { tactics }) => sum + tactics.length, 0);
    setText(this.about, `${count} tactics, by the ${method} method. Games against you: ${games}.`);
    setText(this.title, [`State ${shown.state}`, shown.label].filter(Boolean).join(" · "));
    fill(this.states, states.map((one) => this.stateRow(one, one === shown)));
    const most = Math.max(100, ...shown.tactics.flatMap(({ before, after }) => [before, after]));
    fill(this.tactics, shown.tactics.map((tactic) => this.tacticRow(tactic, most)));
    if (focused) [...this.element.querySelectorAll("[data-key]")].find(({ dataset }) => dataset.key === focused)?.focus();
  }

  stateRow({ state, label, tactics }, current) {
    const onclick = () => {
      this.state = state;
      this.show();
      this.tactics.scrollTop = 0;
    };
    const marks = Object.keys(MARKS).filter((mark) => tactics.some((tactic) => tactic.mark === mark));
    return h("button.row", { onclick, "aria-current": current && "true", "data-key": `state ${state}` }, h("b.number.cut", {}, state),
      h("span.hint.grow", {}, label), marks.map((mark) => h(`span.tag.${mark === "pin" ? "a" : "bad"}`, {}, mark)), h("span", {}, String(tactics.length)));
  }

  tacticRow({ id, name, genes, next, mark, before, after }, most) {
    const button = ([own, label]) => {
      const onclick = () => this.mark(this.name, id, own === mark ? "none" : own);
      return h("button.small", { onclick, "aria-pressed": String(own === mark), "data-key": `${own} ${id}` }, label);
    };
    return h(`li.tactic.${mark}`, {}, h("div", {}, name && h("b", {}, name), chips(genes)), h("span.hint.cut", {}, next ? `→ state ${next}` : "stays"),
      weightBar(before, after, most), h(".row", {}, Object.entries(MARKS).map(button)));
  }
}

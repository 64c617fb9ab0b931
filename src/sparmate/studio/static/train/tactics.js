// Train: an opponent's states and tactics, with pins and bans.
import { catalog, named, ref, refresh } from "../shared/catalog.js";
import { recall, remember } from "../shared/memory.js";
import { inStep, inTurn } from "../shared/pacing.js";
import { attempt, call } from "../shared/server.js";
import { remove } from "../shared/shelf.js";
import { measureBar, measureOf } from "../shared/weights.js";
import { chips, counted, covered, labelled, Picker } from "../shared/widgets.js";
import { fill, h, setText } from "../viewer/dom.js";

const MARKS = { pin: "Pin", ban: "Ban" };
const REFUSALS = { pin: "Not pinned", ban: "Not banned", none: "The mark stays" };

const planList = (plans) => h("details.hint", {}, h("summary", {}, plans.length > 1 ? `In ${plans.length} plans` : `In the plan ${plans[0][0]}`),
  plans.map(([name, about]) => h("p", {}, h("b", {}, name), ` ${about}`)));

export class Tactics {
  constructor() {
    this.load = inStep(({ opponent }) => this.read(opponent));
    this.mark = inTurn(async (name, tactic, mark) => {
      await attempt(REFUSALS[mark], () => call("opponent/mark", { name, tactic, mark }));
      await refresh();
    });
    this.opponent = new Picker("tactics opponent", "starter", () => this.update());
    [this.about, this.belief, this.meaning, this.states, this.title, this.tactics] = [h("p.hint"), h("p"), h("p.muted"), h(".list"), h("h1.grow"), h("ol.list.grow")];
    this.heading = h("h3");
    this.forget = h("button.small", { onclick: () => remove({ kind: "profile", thing: ref(this.profile) }, "Delete all that it has learnt about you?") }, "Make it forget you");
    this.board = h("section.card.board", {}, h("header", {}, this.title, this.heading), this.meaning, this.tactics);
    this.element = h(".split", {}, h(".beside", {}, h("section.card", {}, labelled("Opponent", this.opponent.element), this.about, this.belief, this.forget),
      h("section.card.grow", {}, h("header", {}, h("h3.grow", {}, "States"), h("h3", {}, "Tactics")), this.states)), this.board);
  }

  enter({ opponent }) {
    if (opponent) this.opponent.choose(opponent);
    history.replaceState(null, "", "#train/tactics");
  }

  update() {
    this.opponent.offer(catalog.sides.opponent);
    this.profile = named(catalog.profiles, this.opponent.item.name);
    this.forget.hidden = !this.profile;
    this.load({ opponent: this.opponent.ref, profile: this.profile?.version });
  }

  async read(opponent) {
    const clear = () => [this.about, this.belief, this.meaning, this.states, this.title, this.tactics].forEach((part) => fill(part));
    if (opponent.name !== this.name) clear();
    this.name = opponent.name;
    const loaded = await covered(this.board, "Reading the opponent", async () => this.show(await call("opponent/read", { opponent })));
    if (!loaded) clear();
    return loaded;
  }

  show(knowledge = this.knowledge) {
    const { states, games, method, belief } = (this.knowledge = knowledge);
    const shown = states.find(({ state }) => state === recall("tactics state")) ?? states[0];
    const focused = this.element.contains(document.activeElement) && document.activeElement.dataset.key;
    const measure = measureOf(method);
    const count = states.reduce((sum, { tactics }) => sum + tactics.length, 0);
    setText(this.about, `${counted(count, "tactic")}, by the ${method} method. It has played ${counted(games, "game")} against you.`);
    setText(this.heading, `${measure.name} now`);
    setText(this.belief, belief);
    setText(this.meaning, `On entering a state the opponent picks one of its tactics. Pin some to have it pick only those; ban one to rule it out. ${measure.meaning} A mark shows where it started.`);
    setText(this.title, [`State ${shown.state}`, shown.label].filter(Boolean).join(" · "));
    fill(this.states, states.map((one) => this.stateRow(one, one === shown)));
    const most = Math.max(100, ...shown.tactics.flatMap(({ before, after }) => [before, after]));
    fill(this.tactics, shown.tactics.map((tactic) => this.tacticRow(tactic, most, measure)));
    if (focused) [...this.element.querySelectorAll("[data-key]")].find(({ dataset }) => dataset.key === focused)?.focus();
  }

  stateRow({ state, label, tactics }, current) {
    const onclick = () => {
      remember("tactics state", state);
      this.show();
      this.tactics.scrollTop = 0;
    };
    const marks = Object.keys(MARKS).filter((mark) => tactics.some((tactic) => tactic.mark === mark));
    return h("button.row", { onclick, "aria-current": current && "true", "data-key": `state ${state}` }, h("b.number", {}, state),
      h("span.hint.grow", {}, label), marks.map((mark) => h(`span.tag.${mark === "pin" ? "a" : "bad"}`, {}, mark)), h("span", {}, String(tactics.length)));
  }

  tacticRow({ id, name, genes, plans, next, mark, before, after }, most, measure) {
    const button = ([own, label]) => {
      const onclick = () => this.mark(this.name, id, own === mark ? "none" : own);
      return h("button.small", { onclick, "aria-pressed": String(own === mark), "data-key": `${own} ${id}` }, label);
    };
    return h(`li.tactic.${mark}`, {}, h("div", {}, name && h("b", {}, name), chips(genes), plans.length > 0 && planList(plans)), h("span.hint", {}, next ? `→ state ${next}` : "stays"),
      measureBar(before, after, most, measure), h(".row", {}, Object.entries(MARKS).map(button)));
  }
}

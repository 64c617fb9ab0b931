// Train: judging a game's balance, comparing it with other rules, or tuning one of its numbers.
import { catalog, named, ref, refresh } from "../shared/catalog.js";
import { recall, remember } from "../shared/memory.js";
import { whenChanged } from "../shared/pacing.js";
import { attempt, call } from "../shared/server.js";
import { Shelf } from "../shared/shelf.js";
import { action, counted, empty, keptInput, labelled, Picker } from "../shared/widgets.js";
import { fill, h, setText } from "../viewer/dom.js";
import { GameChoice, gameItems, gameTitle, nameInput } from "./games.js";
import { follower, JobCard } from "./job.js";

const asked = ({ game, versus, tune }) => gameTitle(game) + (versus ? `, compared with ${gameTitle(versus)}` : "") + (tune.length ? `, tuning ${tune.join(", ")}` : "");

export class Balance {
  constructor() {
    this.shelf = new Shelf("A judgement can be stopped at any time, and goes on from there.", { open: ({ name }) => this.choose(name), renamed: (_, name) => remember("judgement", name) });
    [this.job, this.question, this.outdated, this.findings] = [new JobCard(), h("h3"), h("p.refusal"), h("ul.sentences.findings")];
    this.blank = h("section.card.grow", {}, empty("No judgement yet", "Balance searches for strong strategies, and tells which of them dominates, which units are never worth their price, and whether a seat or a faction has an edge."));
    this.result = h("section.card", {}, this.question, this.outdated, this.findings);
    this.follow = follower(this, "balance/look");
    this.showResult = whenChanged(([name, state, findings, outdated]) => {
      fill(this.findings, findings.map((text) => h("li", {}, text)));
      fill(this.job.buttons, buttonsOf(name, state, outdated));
    });
    this.element = h(".split", {}, h(".beside", {}, this.form(), h("section.card.grow", {}, h("h3", {}, "Your judgements"), this.shelf.element)),
      h(".beside", {}, this.blank, this.job.element, this.result));
  }

  form() {
    [this.name, this.game, this.more] = [nameInput("balance"), new GameChoice("balance game", () => this.update()), new Picker("balance more", "")];
    const budget = keptInput("balance budget", { type: "number", min: 200, placeholder: "usual" });
    const onsubmit = async (event) => {
      event.preventDefault();
      const [name, { versus = null, tune = [] }] = [this.name.value.trim(), this.more.item];
      const question = { game: this.game.ref, versus, tune, budget: +budget.value || null };
      if (await attempt("It did not start", () => call("balance/start", { name, question }))) refresh().then(() => this.choose(name));
    };
    return h("form.card", { onsubmit }, h("h3", {}, "New judgement"), h(".row.fields", {}, labelled("Name", this.name), labelled("Matches", budget)),
      this.game.elements, labelled("And", this.more.element), h("button.primary", {}, "Judge the balance"));
  }

  choose(name) {
    remember("judgement", name);
    this.update();
  }

  get item() {
    return named(catalog.judgements, recall("judgement")) ?? catalog.judgements[0];
  }

  async update() {
    const { item } = this;
    const facts = ({ question, state, findings }) => `${asked(question)} · ${state === "finished" ? counted(findings.length, "finding") : state}`;
    this.shelf.show(catalog.judgements.map((one) => ({ ...one, kind: "judgement", facts: facts(one), current: one === item })));
    this.blank.hidden = Boolean(item);
    this.job.element.hidden = this.result.hidden = !item;
    this.name.avoid(catalog.judgements);
    this.follow();
    const { tunable = [] } = await this.game.update();
    this.more.offer([
      { name: "", title: "nothing more" },
      ...gameItems().filter(({ name }) => name !== this.game.ref.name).map((game) => ({ name: `versus ${game.name}`, title: `compare with ${gameTitle(game)}`, group: "Older rules", versus: ref(game) })),
      ...tunable.map((key) => ({ name: `tune ${key}`, title: `tune ${key}`, group: "Numbers", tune: [key] })),
    ]);
  }

  show({ name }, { question = null, state, done, total, message, findings = [] }) {
    const changed = [question?.game, question?.versus].filter((game) => game && named(gameItems(), game.name)?.version !== game.version);
    this.job.show(name, state, done, total);
    setText(this.job.message, message);
    setText(this.question, question ? asked(question) : "");
    setText(this.outdated, changed.length ? `${changed.map(gameTitle).join(" and ")} has changed since, so this may no longer hold.` : "");
    this.showResult([name, state, findings, changed.length > 0]);
  }
}

function buttonsOf(name, state, outdated) {
  const goOn = () => call("balance/go-on", { judgement: ref(named(catalog.judgements, name) ?? { name }) }).then(refresh);
  if (state === "running") return action("button", "Stop", "Not stopped", () => call("train/stop", { kind: "judgement", name }).then(refresh));
  return [
    action("button", state === "finished" || outdated ? "Judge again" : "Resume", "It did not start", goOn),
    state === "finished" && h("a.button.primary", { href: `balance/${encodeURIComponent(name)}/report.html`, target: "_blank" }, "Open report"),
  ];
}

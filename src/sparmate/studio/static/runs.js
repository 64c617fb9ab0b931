// Train: starting, following and stopping a run.
import { call, latest, Offline, sleep } from "./server.js";
import { Chart, legend } from "./viewer/chart.js";
import { fill, h, percent, segments, setText, whole } from "./viewer/dom.js";
import { action, empty, labelled, link, offer, offerGroups, sideGroups } from "./widgets.js";

const POLL = 400; // milliseconds
const TONES = { running: "a", finished: "good", stopped: "text", failed: "bad" };

export class Runs {
  constructor() {
    Object.assign(this, { name: null, names: [], list: h(".list"), drawn: "" });
    this.follow = latest(() => this.poll());
    this.element = h(".split", {}, h(".beside", {}, this.form(), h("section.card.grow", {}, h("h3", {}, "Your runs"), this.list)), this.board());
  }

  form() {
    this.fields = {
      name: h("input", { required: true, maxlength: 60 }), against: h("select"), map: h("select"),
      budget: h("input", { type: "number", min: 100, value: 10000, required: true }),
      method: segments("Method", [["default", "Default"], ["paper", "As in the paper"]], "default"),
    };
    const { name, against, map, budget, method } = this.fields;
    const onsubmit = (event) => {
      event.preventDefault();
      this.start({ name: name.value, against: against.value ? [against.value] : [], map: map.value, budget: +budget.value, method: method.value });
    };
    this.startButton = h("button.primary", {}, "Start training");
    return h("form.card", { onsubmit }, h("h3", {}, "New opponent"), labelled("Name", name), labelled("Train against", against),
      h(".row.fields", {}, labelled("Map", map), labelled("Matches", budget)), h(".labelled", {}, h("span.hint", {}, "Method"), method), this.startButton);
  }

  board() {
    [this.title, this.state, this.count, this.message] = [h("h1.cut"), h("span", { role: "status" }), h("span.hint.grow"), h("p.muted")];
    [this.buttons, this.key, this.bar] = [h(".row"), h(".grow"), h("progress", { "aria-label": "Matches played" })];
    this.wins = new Chart("Games won against each rival, by matches of training", { yText: percent });
    this.size = new Chart("Tactics, by matches of training");
    this.blank = h("section.card.grow", {}, empty("No run yet", "Training evolves scripts, and cuts the best into tactics for an opponent that you can play.", "Its curves grow here as it goes."));
    this.run = h(".beside.grow", { hidden: true },
      h("section.card", {}, h("header", {}, this.title, this.state, this.count, this.buttons), this.bar, this.message),
      h("section.card.wins", {}, h("header", {}, h("h3", {}, "Test games won"), this.key), this.wins.element),
      h("section.card.grow", {}, h("header", {}, h("h3.grow", {}, "Tactics"), h("span.hint", {}, "by matches of training")), this.size.element));
    return h(".beside", {}, this.blank, this.run);
  }

  async enter({ sides, maps, runs, training }, { run }) {
    offerGroups(this.fields.against, [["No script", [["", "the method's own rivals"]]], ...sideGroups(sides, ["built-in", "script", "game"])]);
    offer(this.fields.map, maps);
    this.startButton.disabled = Boolean(training);
    [this.names, this.taken] = [runs, sides.opponent];
    this.choose(run ?? training ?? this.name ?? runs.at(-1));
  }

  choose(name) {
    this.name = name;
    let number = 1;
    while ([...this.names, ...this.taken].includes(`opponent-${number}`)) number++;
    if (/^(opponent-\d+)?$/.test(this.fields.name.value)) this.fields.name.value = `opponent-${number}`;
    const row = (run) => h("a.row", { href: link("train", { run }), "aria-current": run === name && "true" }, h("span.cut", {}, run));
    fill(this.list, this.names.length ? this.names.map(row) : h("p.hint", {}, "A run can be stopped at any time, and goes on from there."));
    if (name) this.follow();
  }

  async start(settings) {
    const { name } = (await call("train/start", settings)).settings;
    history.replaceState(null, "", link("train", { run: name }));
    this.names = [...new Set([...this.names, name])];
    this.choose(name);
  }

  async poll() {
    for (let going = true; going && !this.element.hidden;) {
      try {
        const run = await call("train/look", { name: this.name });
        this.show(run);
        going = run.state === "running";
      } catch (error) {
        if (!(error instanceof Offline)) throw error;
      }
      if (going) await sleep(POLL);
    }
  }

  show({ settings, state, done, points, message, busy }) {
    [this.blank.hidden, this.run.hidden, this.startButton.disabled] = [true, false, busy];
    setText(this.title, settings.name);
    setText(this.state, state);
    this.state.className = `tag ${TONES[state]}`;
    setText(this.count, `${whole(done)} of ${whole(settings.budget)} matches`);
    Object.assign(this.bar, { max: settings.budget, value: done });
    const note = state === "finished" ? `Its report and scripts are in opponents/${settings.name}.` : "At each point the opponent so far plays a few short series against each rival, and learns as it goes.";
    setText(this.message, message || note);
    const drawn = JSON.stringify([settings, state, points.length]);
    if (drawn === this.drawn) return;
    this.drawn = drawn;
    const rivals = Object.keys(points[0]?.won ?? {});
    fill(this.key, legend(rivals));
    this.wins.show(rivals.length ? rivals.map((rival) => points.map(({ matches, won }) => [matches, won[rival]])) : [[]], settings.budget, 1);
    this.size.show([points.map(({ matches, tactics }) => [matches, tactics])], settings.budget);
    if (state === "running") return this.buttons.firstChild?.textContent === "Stop" || fill(this.buttons, action("button", "Stop", () => call("train/stop")));
    const goOn = state === "finished" ? ["Train more", { ...settings, budget: 2 * settings.budget }] : ["Resume", settings];
    fill(this.buttons, action("button", goOn[0], () => this.start(goOn[1])), points.length > 0 && [
      h("a.button", { href: link("train/tactics", { opponent: settings.name }) }, "Its tactics"),
      h("a.button.primary", { href: link("play", { opponent: settings.name }) }, "Play it"),
    ]);
  }
}

// Train: starting, following and stopping a run.
import { catalog, named, ref, refresh } from "../shared/catalog.js";
import { recall, remember } from "../shared/memory.js";
import { whenChanged } from "../shared/pacing.js";
import { call } from "../shared/server.js";
import { Shelf } from "../shared/shelf.js";
import { action, empty, link } from "../shared/widgets.js";
import { Chart, legend } from "../viewer/chart.js";
import { fill, h, percent, setText } from "../viewer/dom.js";
import { follower, JobCard } from "./job.js";
import { RunForm } from "./run-form.js";

export class Runs {
  constructor() {
    this.form = new RunForm((name) => refresh().then(() => this.choose(name)));
    this.shelf = new Shelf("A run can be stopped at any time, and goes on from there.", { open: ({ name }) => this.choose(name), renamed: (_, name) => remember("run", name) });
    this.follow = follower(this, "train/look");
    [this.job, this.key] = [new JobCard(), h(".grow")];
    this.wins = new Chart("Games won against each rival, by matches of training", { yText: percent });
    this.size = new Chart("Tactics, by matches of training");
    this.blank = h("section.card.grow", {}, empty("No run yet", "Training evolves scripts, and cuts the best into tactics for an opponent that you can play.", "Its curves grow here as it goes."));
    this.charts = [
      h("section.card.wins", {}, h("header.wrap", {}, h("h3", {}, "Test games won"), this.key), this.wins.element),
      h("section.card.grow", {}, h("header", {}, h("h3.grow", {}, "Tactics"), h("span.hint", {}, "by matches of training")), this.size.element),
    ];
    this.showCurves = whenChanged(([points, budget]) => this.drawCurves(points, budget));
    this.showButtons = whenChanged(([item, state, opponent]) => fill(this.job.buttons, buttonsOf(item, state, opponent)));
    this.element = h(".split", {}, h(".beside", {}, this.form.element, h("section.card.grow", {}, h("h3", {}, "Your opponents"), this.shelf.element)),
      h(".beside", {}, this.blank, this.job.element, this.charts));
  }

  choose(name) {
    remember("run", name);
    this.update();
  }

  get item() {
    return named(catalog.runs, recall("run")) ?? catalog.runs[0];
  }

  update() {
    const { item } = this;
    this.form.update();
    this.shelf.show(catalog.runs.map((run) => ({ ...run, facts: run.won === null ? "" : `wins ${percent(run.won)} of its test games`, current: run === item })));
    [this.blank.hidden, this.job.element.hidden] = [Boolean(item), !item];
    for (const chart of this.charts) chart.hidden = item?.kind !== "run";
    this.follow();
  }

  show(item, { settings, state, done, points = [], message, edited = [] }) {
    const note = state === "finished" ? `Its files are in opponents/${item.name}.` : "At each point the opponent so far plays a few short series against each rival, and learns as it goes.";
    const since = edited.length ? ` The script ${edited.join(", ")} has since changed; this run keeps to the text that it began with.` : "";
    this.job.show(item.name, state, done, settings?.budget);
    setText(this.job.message, (message || note) + since);
    this.showCurves([points, Math.max(settings?.budget ?? 0, done ?? 0)]);
    this.showButtons([{ name: item.name, report: item.report, kind: item.kind }, state, named(catalog.sides.opponent, item.name) && { playable: item.playable }]);
  }

  drawCurves(points, budget) {
    const rivals = Object.keys(points.at(-1)?.won ?? {});
    fill(this.key, legend(rivals));
    this.wins.show(rivals.length ? rivals.map((rival) => points.filter(({ won }) => rival in won).map(({ matches, won }) => [matches, won[rival]])) : [[]], budget, 1);
    this.size.show([points.map(({ matches, tactics }) => [matches, tactics])], budget);
  }
}

function buttonsOf({ name, report, kind }, state, opponent) {
  const goOn = async () => {
    await refresh();
    await call("train/go-on", { run: ref(named(catalog.runs, name) ?? { name }) });
    await refresh();
  };
  const running = state === "running";
  return [
    running && action("button", "Stop", "Not stopped", () => call("train/stop", { kind, name }).then(refresh)),
    !running && kind === "run" && action("button", state === "finished" ? "Train more" : "Resume", "Training did not go on", goOn),
    report && h("a.button", { href: `opponents/${encodeURIComponent(name)}/report.html`, target: "_blank" }, "Open report"),
    opponent && h("a.button", { href: link("train/tactics", { opponent: name }) }, "Its tactics"),
    opponent?.playable && h("a.button.primary", { href: link("play", { opponent: name }) }, "Play it"),
  ];
}

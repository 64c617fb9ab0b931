// The replay viewer: the battlefield, both sides, and a score graph that is also the scrubber.
import { icon } from "./art.js";
import { Chart, legend } from "./chart.js";
import { animate, calm, clamp, clock, fill, h, segments, setText } from "./dom.js";
import { Field } from "./field.js";
import { SidePanel } from "./panels.js";
import { Tracks } from "./tracks.js";

const SPEEDS = [1, 4, 16, 64];
const JUMP = 10; // seconds that an arrow key skips
const NEWS_TIME = 60; // seconds for which a reaction that has fired is shown on the field: about four at the usual speed
const MOST_NEWS = 3;
const COLOURS = { a: "Blue", b: "Orange" };

export class Viewer {
  /** `heading` stands above the sides: a title, or the controls that choose a match. */
  constructor(heading) {
    Object.assign(this, { field: new Field(), cycle: 0, playing: false, tracks: null });
    this.chart = new Chart("Both sides' scores over time", { xText: clock, xUnit: 60 });
    this.scrubber = h("input.scrubber", { type: "range", min: 0, "aria-label": "Time", oninput: () => this.seek(+this.scrubber.value) });
    this.chart.element.append(this.scrubber);
    this.button = h("button.primary.round", { title: "Play or pause (Space)", onclick: () => this.play(!this.playing) });
    this.speed = segments("Speed", SPEEDS.map((speed) => [speed, `${speed}×`]), 16);
    [this.time, this.sides, this.key] = [h("span.time"), h(".sides"), h(".grow")];
    this.field.element.append((this.news = h("ol.news", { "aria-label": "Reactions that have just fired" })));
    this.timeline = h("section.card.timeline", { hidden: true },
      h("header", {}, h("h3", {}, "Score"), this.key), this.chart.element,
      h(".row", {}, this.button, this.time, h("span.hint.grow.cut", {}, h("kbd", {}, "Space"), " ", h("kbd", {}, "←"), h("kbd", {}, "→"), " ", h("kbd", {}, "["), h("kbd", {}, "]")), this.speed));
    this.element = h(".stage", {}, this.field.element, h(".beside", {}, heading, this.sides, this.timeline));
    animate(this.element, (seconds) => this.tracks && this.step(seconds));
  }

  async show(replay) {
    const tracks = await Tracks.read(replay);
    const { scene, scripts, cycles } = replay;
    Object.assign(this, { tracks, replay, firings: tracks.firings(), told: null });
    const alike = scene.sides.a.name === scene.sides.b.name;
    const nameOf = (side) => (alike ? `${COLOURS[side]}: ` : "") + scene.sides[side].name;
    this.field.setScene(scene);
    this.panels = ["a", "b"].map((side) => new SidePanel(side, { ...scene.sides[side], name: nameOf(side) }));
    for (const panel of this.panels) {
      panel.setScript(scripts[panel.side]);
      panel.setReactions(tracks.reactions(panel.side));
    }
    fill(this.sides, this.panels.map((panel) => panel.element));
    fill(this.key, legend([nameOf("a"), nameOf("b")]));
    this.timeline.hidden = false;
    this.chart.marks = this.firings.map(({ side, cycle }) => [cycle / scene.second, side]);
    this.chart.show([tracks.scores("a"), tracks.scores("b")], cycles / scene.second);
    this.scrubber.max = cycles;
    this.seek(0);
    this.play(!calm());
  }

  play(playing) {
    if (playing && this.cycle >= this.replay.cycles) this.seek(0);
    this.playing = playing;
    fill(this.button, icon(playing ? "pause" : "play")).setAttribute("aria-label", playing ? "Pause" : "Play");
  }

  seek(cycle) {
    const { cycles, scene } = this.replay;
    this.cycle = this.scrubber.value = clamp(cycle, 0, cycles);
    this.units = this.tracks.unitsAt(this.cycle);
    for (const panel of this.panels) panel.show(this.tracks.statusAt(panel.side, this.cycle), this.units);
    setText(this.time, `${clock(this.cycle / scene.second)} / ${clock(cycles / scene.second)}`);
    this.scrubber.setAttribute("aria-valuetext", this.time.textContent);
    setText(this.field.banner, this.cycle < cycles ? "" : this.verdict());
    this.tell();
  }

  /** Shows the reactions that have fired lately, each at its last firing. */
  tell() {
    const { second } = this.replay.scene;
    const lately = this.firings.filter(({ cycle }) => cycle <= this.cycle && this.cycle < cycle + NEWS_TIME * second);
    const latest = lately.filter((one) => one === lately.findLast(({ side, index }) => side === one.side && index === one.index));
    const news = latest.slice(-MOST_NEWS);
    const told = JSON.stringify(news);
    if (told !== this.told) fill(this.news, news.map(({ side, text, cycle }) => h(`li.${side}`, {}, h("b", {}, `${clock(cycle / second)} ${COLOURS[side]}`), ` ${text}`)));
    this.told = told;
  }

  verdict() {
    const { finished, winner, cycles, scene } = this.replay;
    if (!finished) return "The game was given up here";
    return winner ? `${COLOURS[winner]} wins${cycles === scene.end ? " on points" : ""} (${scene.sides[winner].name})` : "A draw";
  }

  step(seconds) {
    if (this.playing) {
      this.seek(this.cycle + seconds * this.speed.value * this.replay.scene.second);
      if (this.cycle >= this.replay.cycles) this.play(false);
    }
    this.field.draw(this.units, this.cycle, seconds);
  }

  press(event) {
    if (!this.tracks) return;
    const jump = (seconds) => () => this.seek(this.cycle + seconds * this.replay.scene.second);
    const shift = (by) => () => this.speed.choose(SPEEDS[SPEEDS.indexOf(this.speed.value) + by] ?? this.speed.value);
    const action = {
      " ": () => this.play(!this.playing), ArrowLeft: jump(-JUMP), ArrowRight: jump(JUMP),
      Home: jump(-Infinity), End: jump(Infinity), "[": shift(-1), "]": shift(1),
      f: () => this.field.camera.follow(!this.field.camera.following),
    }[event.key];
    if (action) event.preventDefault();
    action?.();
  }
}

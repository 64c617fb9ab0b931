// A game in progress: asks the server to move it on, and shows each moment that comes back.
import { refresh } from "../shared/catalog.js";
import { confirmed } from "../shared/dialogs.js";
import { inTurn, sleep } from "../shared/pacing.js";
import { attempt, call, failureOf, Offline, sentence, Stale, toast } from "../shared/server.js";
import { action, keptSegments } from "../shared/widgets.js";
import { icon } from "../viewer/art.js";
import { clock, fill, h, setText } from "../viewer/dom.js";
import { geneText, SidePanel } from "../viewer/panels.js";
import { Coach } from "./coach.js";
import { OrderPanel } from "./orders.js";

const TICK = 50; // milliseconds between moments
const IDLE_TICK = 1000; // and between those of a paused game, which another page may be playing
const SPEEDS = [1, 2, 4, 16, 64];
const LOGGED = 4; // orders shown on the map

export class Live {
  constructor(field, moment, running) {
    Object.assign(this, { field, id: moment.id, scene: moment.scene, open: true, units: [], pending: [], closing: new AbortController() });
    this.send = inTurn(async (route, fields) => this.show(await call(route, { game: this.id, ...fields }))); // ticks do not queue here
    field.setScene(this.scene);
    this.sides = ["a", "b"].map((side) => new SidePanel(side, this.scene.sides[side]));
    this.orders = new OrderPanel(moment, field.kinds.a, (gene) => this.order(gene));
    this.coach = new Coach(moment, this.orders.element);
    this.button = h("button.primary.round", { title: "Pause or go on (Space)", onclick: () => this.run(!this.running) });
    this.speed = keptSegments("speed", "Speed", SPEEDS.map((speed) => [speed, `${speed}×`]), 1);
    [this.time, this.alarm] = [h("span.time"), h("span.tag.bad.alarm", { role: "status" })];
    this.log = h("ol.log", { "aria-label": "Your last orders", "aria-live": "polite" });
    field.element.append(this.log, this.alarm);
    const limit = h("span.hint", { title: "When the time is up, the higher score wins" }, `of ${clock(this.scene.end / this.scene.second)}`);
    this.panels = [
      h(".row.controls", {}, this.button, this.time, limit, h("span.grow"), this.speed, action("button", "Give up", "You have not given up", () => this.giveUp())),
      h(".sides.compact", {}, this.sides.map((side) => side.element)),
      this.orders.element, h(".advisers", {}, this.coach.element, this.orders.help),
    ];
    // The server saves at a tick of speed 0.
    addEventListener("pagehide", () => failureOf(() => call("play/tick", { game: this.id, speed: 0 }, { keepalive: true })), { signal: this.closing.signal });
    this.show(moment);
    this.run(running);
    this.loop();
  }

  close() {
    this.open = false;
    this.closing.abort();
    this.log.remove();
    this.alarm.remove();
  }

  run(running) {
    this.running = running;
    fill(this.button, icon(running ? "pause" : "play")).setAttribute("aria-label", running ? "Pause" : "Go on");
    setText(this.field.banner, running ? "" : "Paused. Press Space to go on.");
  }

  /** An order shows at once, and is dim until the server has taken it. */
  async order(gene) {
    this.pending.push(gene);
    this.showLog();
    await attempt(`"${gene}" was not ordered`, () => this.send("play/order", { gene }));
    this.pending.shift();
    this.showLog();
  }

  showLog() {
    const lines = (tag, genes) => genes.slice(-LOGGED).map((gene) => h(tag, {}, geneText(gene)));
    fill(this.log, [...lines("li", this.moment.orders), ...lines("li.pending", this.pending)].slice(-LOGGED));
  }

  async loop() {
    for (let resting = 0; this.open;) {
      const pause = sleep(TICK);
      const moving = this.running && !document.hidden && this.log.offsetParent;
      if (moving || resting % IDLE_TICK === 0) await this.tick(moving ? this.speed.value : 0);
      resting = moving ? 0 : resting + TICK;
      await pause;
    }
  }

  async tick(speed) {
    const failure = await failureOf(async () => this.show(await call("play/tick", { game: this.id, speed })));
    if (!failure || !this.open || !this.running) return;
    this.run(false);
    if (!(failure instanceof Offline || failure instanceof Stale)) toast(sentence(`The game is paused: ${failure.message}`), "bad");
  }

  async giveUp() {
    const running = this.running;
    this.run(false);
    if (await confirmed("Give up this game? It is saved as it stands.", "Give up")) await this.send("play/give-up");
    else this.run(running);
  }

  show(moment) {
    if (!this.open) return;
    if (moment.ended) {
      this.open = false;
      return refresh();
    }
    if (moment.orders.length < this.moment?.orders.length) return; // a tick that an order has overtaken
    for (const panel of this.sides) {
      const status = moment.sides[panel.side];
      if (status.gene !== this.moment?.sides[panel.side].gene) panel.setScript([status.gene || "no orders yet"]);
      panel.show({ ...status, running: status.gene ? 0 : null, reacting: [] }, moment.units);
    }
    const [ordered, jumped] = [moment.orders.length !== this.moment?.orders.length, !this.running && moment.cycle !== this.moment?.cycle];
    this.moment = moment;
    if (ordered && !this.pending.length) this.showLog();
    if (jumped) this.units = moment.units;
    this.orders.show(moment.menu, moment.sides.a.counts);
    this.coach.show(moment);
    setText(this.time, clock(moment.cycle / this.scene.second));
    setText(this.alarm, moment.sides.a.alarm ? "Under attack" : "");
  }

  /** The game moves a unit a whole tile at once. Here it walks there at its own pace. */
  draw(seconds) {
    if (this.running) {
      const drawn = new Map(this.units.map((unit) => [unit.id, unit]));
      const cycles = seconds * this.speed.value * this.scene.second;
      this.units = this.moment.units.map((unit) => {
        const { x, y } = drawn.get(unit.id) ?? unit;
        const away = Math.hypot(unit.x - x, unit.y - y);
        const share = Math.min(1, ((cycles / (this.field.kindOf(unit).pace ?? 1)) * Math.max(away, 1)) / away || 1);
        return { ...unit, x: x + (unit.x - x) * share, y: y + (unit.y - y) * share };
      });
    }
    this.field.draw(this.units, this.moment.cycle, seconds);
  }
}

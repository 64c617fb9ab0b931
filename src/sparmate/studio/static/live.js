// A game in progress: asks the server to move it on, and shows each moment that comes back.
import { OrderPanel } from "./orders.js";
import { call, Failure, inTurn, Offline, sleep, toast } from "./server.js";
import { icon } from "./viewer/art.js";
import { clock, fill, h, segments, setText } from "./viewer/dom.js";
import { geneText, SidePanel } from "./viewer/panels.js";
import { action, confirmed } from "./widgets.js";

const TICK = 50; // milliseconds between moments
const RETRY = 1000;
const SPEEDS = [1, 2, 4, 16, 64];
const LOGGED = 4; // orders shown on the map

export class Live {
  constructor(field, moment, running, onEnd) {
    Object.assign(this, { field, onEnd, scene: moment.scene, open: true, units: [], pending: [] });
    this.send = inTurn(async (route, fields) => this.open && this.show(await call(route, fields))); // ticks do not queue here
    field.setScene(this.scene);
    this.sides = ["a", "b"].map((side) => new SidePanel(side, this.scene.sides[side]));
    this.orders = new OrderPanel(moment.menu, field.kinds.a, (gene) => this.order(gene));
    this.button = h("button.primary.round", { title: "Pause or go on (Space)", onclick: () => this.run(!this.running) });
    this.speed = segments("Speed", SPEEDS.map((speed) => [speed, `${speed}×`]), 2);
    [this.time, this.alarm] = [h("span.time"), h("span.tag.bad", { role: "status" })];
    this.log = field.element.appendChild(h("ol.log", { "aria-label": "Your last orders", "aria-live": "polite" }));
    this.panels = [
      h(".row", {}, this.button, this.time, this.speed, this.alarm, h("span.grow"), action("button", "Give up", () => this.giveUp())),
      h(".sides.compact", {}, this.sides.map((side) => side.element)),
      this.orders.element,
    ];
    this.show(moment);
    this.showLog();
    this.run(running);
    this.loop();
  }

  close() {
    this.open = false;
    this.log.remove();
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
    try {
      await this.send("play/order", { gene });
    } finally {
      this.pending.shift();
      this.showLog();
    }
  }

  showLog() {
    const lines = (tag, genes) => genes.map((gene) => h(tag, {}, geneText(gene)));
    fill(this.log, [...lines("li", this.moment.orders), ...lines("li.pending", this.pending)].slice(-LOGGED));
  }

  async loop() {
    while (this.open) {
      const pause = sleep(TICK);
      try {
        if (this.running && !document.hidden && this.log.offsetParent) this.show(await call("play/tick", { speed: this.speed.value }));
      } catch (error) {
        if (!(error instanceof Failure)) throw error;
        if (error instanceof Offline) await sleep(RETRY);
        else {
          this.run(false);
          toast(error.message, "bad");
        }
      }
      await pause;
    }
  }

  async giveUp() {
    const running = this.running;
    this.run(false);
    if (await confirmed("Give up this game? It is saved as it stands.", "Give up")) await this.send("play/give-up");
    else this.run(running);
  }

  show(moment) {
    if (!this.open) return;
    if (moment.ended || moment.name !== (this.moment ?? moment).name) { // another page may have ended it
      this.close();
      return this.onEnd(moment.ended ?? this.moment.name);
    }
    if (moment.orders.length < this.moment?.orders.length) return; // a tick that an order has overtaken
    for (const panel of this.sides) {
      const status = moment.sides[panel.side];
      if (status.gene !== this.moment?.sides[panel.side].gene) panel.setScript([status.gene || "no orders yet"]);
      panel.show({ ...status, running: status.gene ? 0 : null }, []);
    }
    this.moment = moment;
    this.orders.show(moment.menu, moment.sides.a.counts);
    setText(this.time, clock(moment.cycle / this.scene.second));
    setText(this.alarm, moment.sides.a.alarm ? "Under attack" : "");
  }

  /** The game moves a unit a whole tile at once. Here it walks there at its own pace. */
  draw(seconds) {
    if (this.running || !this.units.length) {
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

  press(event) {
    if (event.key === " ") this.run(!this.running);
    else if (!this.orders.press(event)) return;
    event.preventDefault();
  }
}

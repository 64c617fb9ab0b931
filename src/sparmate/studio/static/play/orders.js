// The order buttons and their keys. What is open, and at what price, comes from the server's menu.
import { recall, remember } from "../shared/memory.js";
import { whenChanged } from "../shared/pacing.js";
import { toast } from "../shared/server.js";
import { icon, kindIcon } from "../viewer/art.js";
import { clamp, fill, h, setText, whole } from "../viewer/dom.js";
import { geneText } from "../viewer/panels.js";

const WORKER_STEP = 2;
const FIRST_FORCE = 4;
const LETTERS = [..."abcdefghijklmnopqrstuvwxy"]; // Z takes back
const UNDER_WAY = ["building", "waiting", "ordered"];
const SHUT = { "no room": "your base has no room for another", built: "one is all that you need", done: "it has no more levels" };
const HELP = {
  defend: "Trains the chosen force and keeps it at home, in place of the last guard.",
  attack: "Trains the chosen force and sends it, wave on wave, until you order another or take it back.",
};

const price = ({ gold, wood }) => [h("span", {}, icon("gold"), whole(gold)), wood ? h("span", {}, icon("wood"), whole(wood)) : null];

export class OrderPanel {
  constructor({ id, menu, glossary }, kinds, order) {
    const kept = recall("force", {});
    Object.assign(this, { id, menu, glossary, order, keys: new Map(), sending: 0, force: kept.id === id ? kept.force : { [menu.units[0].name]: FIRST_FORCE } });
    this.worker = [...kinds.values()].find((kind) => kind.role === "worker").name;
    this.help = h("p.hint.help", {}, "Point at a button to see what it does.");
    [this.workers, this.working, this.waiting] = [h("b.count"), h("span.hint.grow"), h(".chips.waiting", { "aria-label": "Orders that can be taken back" })];
    const fewer = this.keyed("q", "Fewer workers", this.worker, "button", "−", () => this.hire(-WORKER_STEP));
    const more = this.keyed("w", "More workers", this.worker, "button", "+", () => this.hire(WORKER_STEP));
    const defend = this.keyed("d", "Defend", "defend", "button", "Defend", () => this.muster("defend"));
    const attack = this.keyed("a", "Attack", "attack", "button.primary", "Attack", () => this.muster("attack"));
    attack.dataset.group = "attack";
    this.tiles = {
      build: menu.build.map(({ name }) => this.purchaseTile("build", name, kindIcon(kinds.get(name)))),
      research: menu.research.map(({ name }) => this.purchaseTile("research", name, icon("research"))),
      units: menu.units.map(({ name }, n) => this.unitTile(name, n < 9 ? String(n + 1) : undefined, kindIcon(kinds.get(name)))),
    };
    const group = (name, heading, tiles) => h(".group", { "data-group": name }, heading, h(`.tiles.${name}`, {}, tiles.map((tile) => tile.element)));
    this.element = h("section.card.orders.a", { "aria-label": "Orders" },
      h(".row", { "data-group": "workers" }, h("h3", {}, "Workers"), fewer, this.workers, more, this.working),
      group("army", h(".row", {}, h("h3", {}, "Force"), h("span.hint.grow", {}, "Choose it, then"), defend, attack), this.tiles.units),
      group("build", h("h3", {}, "Build"), this.tiles.build), group("research", h("h3", {}, "Research"), this.tiles.research), this.waiting);
    this.showMenu = whenChanged(([fresh, built]) => this.drawMenu(fresh, built));
  }

  /** A button with a key of its own, which says in the help line what its `subject` is for. */
  keyed(key, label, subject, tag, content, act) {
    const explain = () => fill(this.help, h("b", {}, subject), " ", this.glossary[subject] ?? HELP[subject]);
    const onclick = (event) => {
      explain();
      // An order on its way may be about to open this button, so then the server decides.
      if (button.dataset.shut && !this.sending) toast(`No ${subject} now: ${button.dataset.shut}.`, "bad");
      else act(event);
    };
    const button = h(tag, { "aria-label": label, "aria-keyshortcuts": key, onclick, onpointerenter: explain, onfocus: explain }, content, key && h("kbd", {}, key.toUpperCase()));
    if (key) this.keys.set(key, onclick);
    return button;
  }

  tile(key, label, name, picture, act) {
    const [line, have] = [h("span.price"), h("span.have")];
    const button = this.keyed(key, label, name, "button.tile", [picture, h("span.name", {}, name, have), line], act);
    return { element: button, button, line, have };
  }

  purchaseTile(verb, name, picture) {
    const key = [...name, ...LETTERS].find((letter) => LETTERS.includes(letter) && !this.keys.has(letter));
    return this.tile(key, `${verb} ${name}`, name, picture, () => this.send(`${verb} ${name}`));
  }

  unitTile(name, key, picture) {
    const change = (by) => {
      this.force[name] = clamp((this.force[name] ?? 0) + by, 0, this.menu.limits.attack[1]);
      remember("force", { id: this.id, force: this.force });
      this.showForce();
    };
    const tile = this.tile(key, `One more ${name}`, name, picture, (event) => change(event.shiftKey ? -1 : 1));
    const count = h("b.count");
    const less = h("button.less", { "aria-label": `One ${name} fewer`, title: "One fewer (Shift and the number)", onclick: () => change(-1) }, count, h("span.minus", {}, "−"));
    return { ...tile, element: h(".unit", {}, tile.button, less), count, less, name };
  }

  async send(gene) {
    this.sending++;
    await this.order(gene);
    if (!--this.sending) this.wanted = this.menu.workers;
  }

  /** A second press counts from the first, even before the server has answered. */
  hire(change) {
    this.wanted = clamp(this.wanted + change, ...this.menu.limits.workers);
    this.send(`workers ${this.wanted}`);
  }

  muster(verb) {
    const force = Object.entries(this.force).filter(([, count]) => count);
    if (force.length) this.send(`${verb} ${force.map((item) => item.join(" ")).join(", ")}`);
    else toast("The force is empty. First add units to it, with their buttons or number keys.", "bad");
  }

  takeBackLast() {
    const last = this.menu.waiting.at(-1);
    if (last) this.send(`cancel ${last.name}`);
    else toast("No order is waiting. What is paid for cannot be taken back.", "bad");
  }

  showForce() {
    for (const { count, less, name } of this.tiles.units) {
      setText(count, this.force[name] ?? 0);
      less.disabled = !this.force[name];
    }
  }

  show(menu, counts) {
    setText(this.working, `You have ${counts[this.worker] ?? 0}.`);
    if (!this.sending) this.wanted = menu.workers;
    this.showMenu([menu, menu.build.map(({ name }) => counts[name] ?? 0)]);
  }

  drawMenu(menu, built) {
    this.menu = menu;
    setText(this.workers, menu.workers);
    for (const [group, tiles] of Object.entries(this.tiles)) tiles.forEach((tile, n) => showTile(tile, menu[group][n]));
    this.tiles.build.forEach(({ have }, n) => setText(have, built[n] ? `×${built[n]}` : ""));
    const chip = ({ name, order }) => h("button.chip", { "aria-label": `Take back ${order}`, title: "Take back (Z takes back the last)", onclick: () => this.send(`cancel ${name}`) }, h("span", {}, geneText(order)), "✕");
    fill(this.waiting, menu.waiting.map(chip));
    this.showForce();
  }

  press(event) {
    const digit = event.code.startsWith("Digit");
    const key = digit ? event.code.at(-1) : event.key.toLowerCase();
    const act = key === "z" ? () => this.takeBackLast() : this.keys.get(key);
    if (act && (digit || !event.repeat)) act(event);
    return Boolean(act);
  }
}

/** A shut button is not disabled, so that it can still say what it is for and why it is shut. */
function showTile({ button, line }, entry) {
  const locked = entry.needs.length > 0;
  const shut = locked ? `first build ${entry.needs.join(", ")}` : SHUT[entry.full ? "no room" : entry.note] ?? "it is already ordered";
  Object.assign(button.dataset, { note: locked ? "locked" : entry.note, shut: entry.open ? "" : shut });
  button.setAttribute("aria-disabled", !entry.open);
  button.title = `${entry.name}: ${entry.gold} gold, ${entry.wood} wood`;
  fill(line, locked ? `needs ${entry.needs.at(-1)}` : entry.open && !UNDER_WAY.includes(entry.note) ? price(entry) : entry.note);
}

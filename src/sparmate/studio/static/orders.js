// The order buttons and their keys. What is open, and at what price, comes from the server's menu.
import { icon, kindIcon } from "./viewer/art.js";
import { clamp, fill, h, setText, whole } from "./viewer/dom.js";

const WORKER_STEP = 2;
const FIRST_FORCE = 4;
const LETTERS = [..."abcdefghijklmnopqrstuvwxyz"];

const price = ({ gold, wood }) => [icon("gold"), whole(gold), wood ? [" ", icon("wood"), whole(wood)] : null];

export class OrderPanel {
  constructor(menu, kinds, send) {
    Object.assign(this, { menu, send, keys: new Map(), force: new Map([[menu.units[0].name, FIRST_FORCE]]), sending: 0 });
    [this.workers, this.working] = [h("b.count"), h("span.hint.cut.grow")];
    const fewer = this.keyed("q", "Fewer workers", "button", "−", () => this.hire(-WORKER_STEP));
    const more = this.keyed("w", "More workers", "button", "+", () => this.hire(WORKER_STEP));
    this.standing = { defend: h("span.hint.cut"), attack: h("span.hint.cut") };
    this.defend = this.keyed("d", "Defend", "button", "Defend", () => this.muster("defend"));
    this.attack = this.keyed("a", "Attack", "button.primary", "Attack", () => this.muster("attack"));
    this.tiles = {
      build: menu.build.map(({ name }) => this.tile("build", name, kindIcon(kinds.get(name)))),
      research: menu.research.map(({ name }) => this.tile("research", name, icon("research"))),
      units: menu.units.map(({ name }, n) => this.unitTile(name, String(n + 1), kindIcon(kinds.get(name)))),
    };
    this.worker = [...kinds.values()].find((kind) => kind.role === "worker").name;
    const group = (title, tiles, hint) => h(".group", {}, h(".row", {}, h("h3", {}, title), h("span.hint.cut", {}, hint)), h(`.tiles.${title.toLowerCase()}`, {}, tiles.map((tile) => tile.element)));
    this.element = h("section.card.orders.a", { "aria-label": "Orders" },
      h(".row", {}, h("h3", {}, "Workers"), fewer, this.workers, more, this.working),
      group("Build", this.tiles.build, "Farms go up by themselves."), group("Research", this.tiles.research),
      group("Army", this.tiles.units, "Choose a force, then give it an order. Shift takes away."),
      h(".commands", {}, this.defend, this.standing.defend, this.attack, this.standing.attack));
  }

  /** A button with a key of its own. */
  keyed(key, label, tag, content, onclick) {
    const button = h(tag, { "aria-label": label, "aria-keyshortcuts": key, onclick }, content, key && h("kbd", {}, key.toUpperCase()));
    if (key) this.keys.set(key, (event) => button.disabled || onclick(event));
    return button;
  }

  tile(verb, name, picture) {
    const key = [...name, ...LETTERS].find((letter) => LETTERS.includes(letter) && !this.keys.has(letter));
    const line = h("span.price.cut");
    const button = this.keyed(key, `${verb} ${name}`, "button.tile", [picture, h("span.name.cut", {}, name), line], () => this.send(`${verb} ${name}`));
    return { element: button, button, line };
  }

  unitTile(name, key, picture) {
    const [line, count] = [h("span.price.cut"), h("b.count")];
    const change = (by) => {
      this.force.set(name, clamp((this.force.get(name) ?? 0) + by, 0, this.menu.limits.attack[1]));
      this.showForce();
    };
    const button = this.keyed(key.length > 1 ? undefined : key, `One more ${name}`, "button.tile",
      [picture, h("span.name.cut", {}, name), line], (event) => change(event.shiftKey ? -1 : 1));
    const less = h("button.less", { "aria-label": `One ${name} fewer`, onclick: () => change(-1) }, count, h("span.minus", {}, "−"));
    return { element: h(".unit", {}, button, less), button, line, count, less, name };
  }

  async hire(change) {
    const wanted = clamp(this.wanted + change, ...this.menu.limits.workers);
    this.wanted = wanted; // a second press counts from here, even before the server has answered
    this.sending++;
    await this.send(`workers ${wanted}`).finally(() => this.sending--);
  }

  muster(verb) {
    return this.send(`${verb} ${[...this.force].filter(([, count]) => count).map((item) => item.join(" ")).join(", ")}`);
  }

  showForce() {
    for (const { count, less, name } of this.tiles.units) {
      setText(count, this.force.get(name) ?? 0);
      less.disabled = !this.force.get(name);
    }
    this.defend.disabled = this.attack.disabled = ![...this.force.values()].some(Boolean);
  }

  show(menu, counts) {
    setText(this.working, `${counts[this.worker] ?? 0} now. They gather your gold and wood.`);
    if (!this.sending) this.wanted = menu.workers;
    const text = JSON.stringify(menu);
    if (text === this.shown) return;
    [this.menu, this.shown] = [menu, text];
    setText(this.workers, menu.workers);
    setText(this.standing.defend, menu.standing.defend ?? "keeps it at home");
    setText(this.standing.attack, menu.standing.attack ?? "sends wave on wave");
    for (const [group, tiles] of Object.entries(this.tiles)) tiles.forEach((tile, n) => this.showTile(tile, menu[group][n]));
    this.showForce();
  }

  showTile({ button, line }, entry) {
    const needs = entry.needs.length ? `needs ${entry.needs.join(", ")}` : "";
    button.disabled = !entry.open;
    button.dataset.note = entry.note;
    button.title = [`${entry.name}: ${entry.gold} gold, ${entry.wood} wood`, needs, entry.note].filter(Boolean).join("; ");
    fill(line, needs ? `needs ${entry.needs.at(-1)}` : (entry.open && !["building", "waiting", "ordered"].includes(entry.note) ? price(entry) : entry.note));
  }

  press(event) {
    const act = this.keys.get(event.code.startsWith("Digit") ? event.code.at(-1) : event.key.toLowerCase());
    if (act && (!event.repeat || event.code.startsWith("Digit"))) act(event);
    return Boolean(act);
  }
}

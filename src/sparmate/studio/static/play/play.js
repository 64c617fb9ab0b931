// Play: choosing a game, playing it, and the debrief, all beside one battlefield.
import { catalog, named, ref, refresh } from "../shared/catalog.js";
import { inStep } from "../shared/pacing.js";
import { call, failureOf, Offline, sentence, Stale } from "../shared/server.js";
import { Shelf } from "../shared/shelf.js";
import { action, card, covered, empty, link } from "../shared/widgets.js";
import { animate, fill, h, setText } from "../viewer/dom.js";
import { Field } from "../viewer/field.js";
import { Debrief, gameFacts } from "./debrief.js";
import { Live } from "./live.js";
import { justStarted, Setup } from "./setup.js";

export class Play {
  constructor() {
    Object.assign(this, { field: new Field(), beside: h(".beside"), still: [], live: null, game: null, debrief: new Debrief() });
    this.element = h(".stage", {}, this.field.element, this.beside);
    this.setup = new Setup(() => this.update());
    this.games = new Shelf("Each game is kept here, as a replay and as a script.", { open: ({ name }) => (location.hash = link("play", { game: name })) });
    this.lobby = [this.setup.element, h("section.card.grow", {}, h("h3", {}, "Your games"), this.games.element)];
    this.show = inStep(([view, fields]) => this[view](fields));
    animate(this.element, (seconds) => {
      if (this.live) this.live.draw(seconds);
      else if (this.field.scene) this.field.draw(this.still, 0, seconds);
    });
  }

  enter({ game, opponent }) {
    this.game = game;
    this.live?.run(false);
    if (!opponent) return;
    this.setup.opponent.choose(opponent);
    history.replaceState(null, "", "#play");
  }

  update() {
    const ended = this.live && catalog.games.find(({ id }) => id === this.live.id);
    if (ended && !this.game) history.replaceState(null, "", link("play", { game: (this.game = ended.name) }));
    this.setup.update();
    this.games.show(catalog.games.map((game) => ({ ...game, kind: "game", facts: `${game.outcome} · ${gameFacts(game)}` })));
    if (this.game) {
      const game = named(catalog.games, this.game) ?? { name: this.game };
      const versionOf = (items) => named(items, game.opponent)?.version;
      this.show(["showDebrief", { game: ref(game), since: [versionOf(catalog.profiles), versionOf(catalog.sides.opponent), catalog.playing] }]);
    } else if (catalog.playing) this.show(["showGame", { game: catalog.playing.id }]);
    else this.show(["showLobby", { map: this.setup.map.ref }]);
  }

  showLobby(fields) {
    if (!this.setup.element.isConnected) this.showPanels(this.lobby);
    return covered(this.field.element, "Laying out the map", async () => this.showStill(await call("play/preview", fields)));
  }

  showDebrief({ game }) {
    if (this.debrief.game?.version !== game.version) this.showPanels([]);
    return covered(this.field.element, "Opening the game", async () => {
      const told = await call("play/debrief", { game });
      this.showStill(told);
      this.showPanels(this.debrief.panels(game, told));
    });
  }

  async showGame({ game }) {
    let failure;
    this.showPanels([]);
    await covered(this.field.element, "Opening the game", async () => {
      failure = await failureOf(async () => this.begin(await call("play/look", { game })));
    });
    if (failure && !(failure instanceof Offline || failure instanceof Stale)) {
      const setAside = action("button", "Set it aside", "Not set aside", () => call("play/set-aside", { game }).then(refresh));
      this.showPanels(card("Game in progress", empty("This game cannot go on", sentence(failure.message), setAside)));
    }
    return !failure;
  }

  begin(moment) {
    if (moment.ended) return refresh();
    this.live = new Live(this.field, moment, moment.id === justStarted && !moment.cycle);
    this.element.classList.add("live");
    fill(this.beside, this.live.panels);
  }

  showPanels(panels) {
    this.live?.close();
    this.live = null;
    this.element.classList.remove("live");
    fill(this.beside, panels);
  }

  showStill({ scene, units }) {
    this.field.setScene(scene);
    this.still = units;
    setText(this.field.banner, "");
  }

  get toggle() {
    return this.live && (() => this.live.run(!this.live.running));
  }

  undo(redo) {
    if (!redo) this.live?.orders.takeBackLast();
  }

  press(event) {
    if (this.live?.orders.press(event)) event.preventDefault();
  }
}

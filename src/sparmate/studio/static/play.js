// Play: choosing a game, playing it, and the debrief, all beside one battlefield.
import { debriefPanel, gameList } from "./debrief.js";
import { Live } from "./live.js";
import { call, Failure, latest, Offline, toast } from "./server.js";
import { animate, fill, h, segments, setText } from "./viewer/dom.js";
import { Field } from "./viewer/field.js";
import { action, card, covered, empty, labelled, link, offer } from "./widgets.js";

const LEVELS = {
  easy: "It aims to win three games in ten, and never rushes.",
  normal: "It aims to win half of your games.",
  hard: "It plays its best, and drops whatever you have beaten.",
};

export class Play {
  constructor() {
    [this.field, this.beside, this.still, this.live] = [new Field(), h(".beside"), [], null];
    this.element = h(".stage", {}, this.field.element, this.beside);
    this.preview = latest(() => covered(this.field.element, "Laying out the map", async () => {
      const view = await call("play/preview", { map: this.map.value });
      if (this.setup.isConnected) this.showStill(view);
    }));
    this.opponent = h("select");
    this.map = h("select", { onchange: () => this.preview() });
    const about = h("p.muted", {}, LEVELS.normal);
    this.level = segments("Difficulty", [["easy", "Easy"], ["normal", "Normal"], ["hard", "Hard"]], "normal", (level) => setText(about, LEVELS[level]));
    this.setup = h("section.card.roomy", {}, h("h1", {}, "Play an opponent that learns you"),
      h("p.muted", {}, "You are blue. Grow your workers, build, and send armies: your units carry out the orders by themselves. Raze every orange building to win. The opponent remembers each game, and picks its tactics for the next."),
      h(".row.fields", {}, labelled("Opponent", this.opponent), labelled("Map", this.map)),
      h(".labelled", {}, h("span.hint", {}, "Difficulty"), h(".row", {}, this.level, about)),
      action("button.primary.large", "Start game", () => this.start()));
    animate(this.element, (seconds) => {
      if (this.live) this.live.draw(seconds);
      else if (this.field.scene) this.field.draw(this.still, 0, seconds);
    });
  }

  async enter(catalog, { game, opponent }) {
    this.live?.close();
    this.live = null;
    offer(this.opponent, catalog.sides.opponent, opponent);
    offer(this.map, catalog.maps);
    if (game) return this.showDebrief(game, catalog.playing);
    if (catalog.playing) return this.resume();
    fill(this.beside, this.setup, h("section.card.grow", {}, h("h3", {}, "Your games"), gameList(catalog.games)));
    await this.preview();
  }

  async start(settings = { opponent: this.opponent.value, level: this.level.value, map: this.map.value }) {
    const moment = await call("play/start", settings);
    if (moment.level !== settings.level) toast("An opponent of the paper's method always plays at full strength.");
    this.begin(moment, true);
  }

  async resume() {
    try {
      this.begin(await call("play/look"), false);
    } catch (error) {
      if (!(error instanceof Failure) || error instanceof Offline) throw error;
      const setAside = async () => {
        await call("play/set-aside");
        location.reload();
      };
      fill(this.beside, card("Game in progress", empty("This game cannot go on", error.message, action("button", "Set it aside", setAside))));
    }
  }

  begin(moment, running) {
    history.replaceState(null, "", "#play");
    const onEnd = (game) => {
      if (!this.element.hidden) location.hash = link("play", { game });
    };
    if (moment.ended) return onEnd(moment.ended);
    this.field.element.querySelector(".cover")?.remove();
    this.live = new Live(this.field, moment, running, onEnd);
    fill(this.beside, this.live.panels);
  }

  async showDebrief(name, playing) {
    const game = await call("play/debrief", { name });
    const again = () => (playing ? (location.hash = "#play") : this.start({ opponent: game.opponent, level: game.level, map: game.map }));
    this.showStill(game);
    fill(this.beside, debriefPanel(game, action("button.primary", playing ? "Back to your game" : "Play again", again)));
  }

  showStill({ scene, units }) {
    this.field.setScene(scene);
    this.still = units;
    setText(this.field.banner, "");
  }

  press(event) {
    this.live?.press(event);
  }
}

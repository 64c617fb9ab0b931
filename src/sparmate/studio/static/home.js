// The start page: what this is, and the way into a first game.
import { startGuidedGame } from "./play/setup.js";
import { catalog } from "./shared/catalog.js";
import { action } from "./shared/widgets.js";
import { h, setText } from "./viewer/dom.js";

const PARTS = [
  ["play", "Play", "Meet the opponent at any level. After each game it tells you what it has learnt, and how you could have won."],
  ["watch", "Watch", "See any two scripts or opponents play each other, or one of your own games again."],
  ["teach", "Teach", "In a second game, about flying past air defences, draw a route and see a planner take on your habits."],
  ["train", "Train", "Evolve an opponent of your own, for this game or for yours. Pin its tactics, write scripts, and judge the balance."],
];

export class Home {
  constructor() {
    this.button = action("button.primary.large", "", "The game did not start", async () => {
      if (!catalog.playing) await startGuidedGame();
      location.hash = "#play";
    });
    this.about = h("span.hint", {}, "It starts paused, at the lowest level, and explains each step.");
    this.element = h(".home", {},
      h("section.card.roomy", {}, h("h1", {}, "A computer opponent that learns how you play"),
        h("p.muted", {}, "Sparmate gives a strategy game an opponent that evolves its own tactics, and adapts them to each player. This studio shows it in Skirmish, a small real-time strategy game: you give the orders, and your units carry them out."),
        h(".row.wrap", {}, this.button, this.about)),
      PARTS.map(([page, title, text]) => h("a.card", { href: `#${page}` }, h("h2", {}, title), h("p.muted", {}, text))));
  }

  update() {
    this.about.hidden = Boolean(catalog.playing);
    setText(this.button, catalog.playing ? "Back to your game" : "Play a guided first game");
  }
}

// Choosing a game: the opponent, the map and the level.
import { catalog, named, ref, refresh } from "../shared/catalog.js";
import { remember } from "../shared/memory.js";
import { call, toast } from "../shared/server.js";
import { action, captioned, keptSegments, labelled, Picker } from "../shared/widgets.js";
import { h, setText } from "../viewer/dom.js";

const LEVELS = {
  easy: "It aims to win three games in ten.",
  normal: "It aims to win half of your games.",
  hard: "It plays its best, and drops whatever you have beaten.",
};

/** The id of the game that this page has just started, which begins unpaused. */
export let justStarted = null;

/** Starts a game by one of the routes that do. Play shows it once the catalog has it. */
export async function startGame(route, terms) {
  const moment = await call(route, terms);
  justStarted = moment.guided || moment.rematch ? null : moment.id;
  if (terms.level && moment.level !== terms.level) toast("An opponent of the paper's method always plays at full strength.");
  await refresh();
}

export function startGuidedGame() {
  remember("speed", 1);
  return startGame("play/start", { opponent: ref(named(catalog.sides.opponent, "starter")), map: ref(catalog.maps[0]), level: "easy", guided: true });
}

export class Setup {
  constructor(onChange) {
    [this.opponent, this.map] = [new Picker("play opponent", "starter", onChange), new Picker("play map", "small", onChange)];
    this.about = h("p.muted");
    this.level = keptSegments("play level", "Difficulty", [["easy", "Easy"], ["normal", "Normal"], ["hard", "Hard"]], "normal", onChange);
    const start = () => startGame("play/start", { opponent: this.opponent.ref, map: this.map.ref, level: this.level.value });
    this.element = h("section.card.roomy", {}, h("h1", {}, "Play an opponent that learns you"),
      h("p.muted", {}, "You are blue. Raze every orange building to win, or have the higher score after 30 minutes. The opponent remembers each game."),
      h(".row.fields", {}, labelled("Opponent", this.opponent.element), labelled("Map", this.map.element)),
      captioned("Difficulty", h(".row.wrap", {}, this.level, this.about)),
      h(".row", {}, action("button.primary.large.grow", "Start game", "The game did not start", start),
        action("button.large", "Guided first game", "The game did not start", startGuidedGame)));
  }

  update() {
    this.opponent.offer(catalog.sides.opponent);
    this.map.offer(catalog.maps);
    setText(this.about, LEVELS[this.level.value]);
  }
}

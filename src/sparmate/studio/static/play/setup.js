// Choosing a game: the opponent, its persona, the map and the level.
import { catalog, isPlayable, named, ref, refresh } from "../shared/catalog.js";
import { remember } from "../shared/memory.js";
import { inStep } from "../shared/pacing.js";
import { call, failureOf, toast } from "../shared/server.js";
import { action, captioned, keptSegments, labelled, Picker } from "../shared/widgets.js";
import { h, setText } from "../viewer/dom.js";

const LEVELS = {
  easy: "It aims to win three games in ten.",
  normal: "It aims to win half of your games.",
  hard: "It plays its best, and drops whatever you have beaten.",
};

const FIXED = [1, 2, 3, 4, 5, 6, 7, 8, 9, 10];
const ANY_PERSONA = { name: "", title: "any", about: "" };

const levelAbout = (level) => LEVELS[level] ?? `Level ${level} of 10: a fixed strength, which does not follow yours.`;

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
  return startGame("play/start", { opponent: ref(named(catalog.sides.opponent, "starter")), map: ref(catalog.maps[0]), level: 1, guided: true });
}

export class Setup {
  constructor(onChange) {
    [this.opponent, this.map] = [new Picker("play opponent", "starter", onChange), new Picker("play map", "small", onChange)];
    this.persona = new Picker("play persona", "", onChange);
    [this.about, this.personaAbout, this.personaField] = [h("p.muted"), h("p.muted.persona"), labelled("Persona", this.persona.element)];
    this.readPersonas = inStep(async (opponent) => {
      this.showPersonas([]);
      return !(await failureOf(async () => this.showPersonas(await call("opponent/personas", { opponent }))));
    });
    this.level = keptSegments("play level", "Difficulty", [["easy", "Easy"], ["normal", "Normal"], ["hard", "Hard"], ...FIXED.map((level) => [level, String(level)])], "normal", onChange);
    this.level.classList.add("levels");
    const start = () => startGame("play/start", { opponent: this.opponent.ref, map: this.map.ref, level: this.level.value, persona: this.persona.item.name || null });
    this.element = h("section.card.roomy", {}, h("h1", {}, "Play an opponent that learns you"),
      h("p.muted", {}, "You are blue. Raze every orange building to win, or have the higher score after 30 minutes. The opponent remembers each game."),
      h(".row.fields", {}, labelled("Opponent", this.opponent.element), this.personaField, labelled("Map", this.map.element)), this.personaAbout,
      captioned("Difficulty", this.level, this.about),
      h(".row", {}, action("button.primary.large.grow", "Start game", "The game did not start", start),
        action("button.large", "Guided first game", "The game did not start", startGuidedGame)));
  }

  update() {
    this.opponent.offer(catalog.sides.opponent.filter(({ name }) => isPlayable(name)));
    this.map.offer(catalog.maps);
    setText(this.about, levelAbout(this.level.value));
    setText(this.personaAbout, this.persona.item?.about ?? "");
    this.readPersonas(this.opponent.ref);
  }

  showPersonas(personas) {
    this.persona.offer([ANY_PERSONA, ...personas]);
    this.personaField.hidden = !personas.length;
    setText(this.personaAbout, this.persona.item.about);
  }
}

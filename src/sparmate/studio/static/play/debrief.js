// After a game: why it ended as it did, advice, and what the opponent played and has learnt.
import { catalog, ref } from "../shared/catalog.js";
import { remember } from "../shared/memory.js";
import { inStep } from "../shared/pacing.js";
import { call, failureOf, sentence } from "../shared/server.js";
import { measureBar, measured, measureOf } from "../shared/weights.js";
import { action, card, chips, counted, link, waiting } from "../shared/widgets.js";
import { Chart, legend } from "../viewer/chart.js";
import { clock, fill, h, percent, whole } from "../viewer/dom.js";
import { Tracks } from "../viewer/tracks.js";
import { startGame } from "./setup.js";

const VERDICTS = { won: "You won", lost: "You lost", draw: "A draw", "gave up": "You gave up" };

const levelText = ({ rematch, level, persona }) => [persona, rematch ? "rematch" : typeof level === "number" ? `level ${level}` : level].filter(Boolean).join(" · ");
export const gameFacts = (game) => `${game.scores.map(whole).join(" to ")} · ${game.opponent} · ${levelText(game)} · ${game.map} · ${clock(game.seconds)} min`;
const rate = ({ won, interval }) => [h("b.rate", {}, percent(won)), ` (${interval})`];

export class Debrief {
  constructor() {
    [this.advice, this.chart] = [h("div"), new Chart("Both sides' scores over time", { xText: clock, xUnit: 60 })];
    this.showAdvice = inStep((game) => this.loadAdvice(game));
    this.showScores = inStep(async (game) => !(await failureOf(async () => {
      this.chart.show([[]], 1);
      const tracks = await Tracks.read(await call("watch/game", { game }));
      this.chart.show([tracks.scores("a"), tracks.scores("b")], tracks.replay.cycles / tracks.replay.scene.second);
    })));
  }

  /** `told` is the server's debrief of the game. */
  panels(game, told) {
    this.game = game;
    this.showScores(game);
    this.showAdvice(game);
    return [
      h("section.card", {}, h("header.wrap", {}, h("h1", {}, VERDICTS[told.outcome]), h("span.hint.grow.right", {}, gameFacts(told))),
        h("ul.sentences.story", {}, [told.ending, ...told.causes].map((text) => h("li", {}, text))),
        h(".row.wrap", {}, againButton(told), h("a.button", { href: link("watch", { game: game.name }) }, "Watch replay"),
          h("a.button", { href: link("train/scripts", { open: `game:${game.name}` }) }, "Your script"), h("a.button", { href: "#play" }, "All games"))),
      h("section.card.advice", {}, h("h3", {}, "Advice"), this.advice),
      Boolean(told.belief) && card("What it believes about you", h("p.belief", {}, told.belief), h("p.muted", {}, told.reason)),
      reactionsCard(told), tacticsCard(told),
      h("section.card.graph", {}, h("header", {}, h("h3.grow", {}, "Score"), legend(["You", told.opponent])), this.chart.element),
    ];
  }

  async loadAdvice(game) {
    fill(this.advice, waiting("Playing your orders again, with small changes"));
    const failure = await failureOf(async () => {
      const { games, given, changes, orders } = await call("play/advice", { game });
      const rematch = () => {
        remember("cues", { game: game.name, orders });
        return play("play/rematch", { game });
      };
      const none = given.won > 0.9 ? "They need no change against this plan." : "None of the small changes that were tried helps.";
      fill(this.advice, h("p", {}, "Given at the same times against the same plan, your orders win ", rate(given), ` of ${games} games. `, changes.length ? "Each change adds to the ones before it:" : none),
        h("ol.sentences", {}, changes.map((change, n) => h("li", {}, `${change.text}: `, change.won > (changes[n - 1] ?? given).won ? "" : "a better score, and still ", rate(change), "."))),
        changes.length > 0 && h("details", {}, h("summary", {}, "All your orders, with these changes"), chips(orders.map(([seconds, gene]) => `${clock(seconds)} ${gene}`))),
        h(".row", {}, action("button", "Try it against this plan", "The game did not start", rematch), h("span.hint", {}, "In a new game it may choose another plan.")));
    });
    if (failure) fill(this.advice, h("p.muted", {}, sentence(`There is no advice: ${failure.message}`)));
    return !failure;
  }
}

async function play(route, terms) {
  await startGame(route, terms);
  location.hash = "#play";
}

function againButton({ opponent, level, persona, map }) {
  if (catalog.playing) return h("a.button.primary", { href: "#play" }, "Back to your game");
  const latest = (items, name) => ref(items.find((item) => item.name.toLowerCase() === name.toLowerCase()) ?? { name }); // a game has its map in lower case
  return action("button.primary", "Play again", "The game did not start",
    () => play("play/start", { opponent: latest(catalog.sides.opponent, opponent), map: latest(catalog.maps, map), level, persona }));
}

function reactionsCard({ fired, unfired }) {
  if (!fired.length && !unfired) return null;
  return card("What it reacted to", h("ol.list.fired", {}, fired.map(({ seconds, line, words }) => h("li.row", {}, h("span.tag.b", {}, clock(seconds)), h("div", {}, `It ${words}.`, chips([line]))))),
    unfired > 0 && h("p.hint", {}, `Its plan had ${counted(unfired, fired.length ? "other reaction" : "reaction")} that you never set off.`));
}

function tacticsCard({ picks, method, rematch }) {
  const measure = measureOf(method);
  const most = Math.max(100, ...picks.flatMap((pick) => [pick.before, pick.after]));
  const row = (pick) => h("li.pick", {}, h("span.tag.b", { title: pick.label }, `State ${pick.state}`), chips(pick.genes),
    measureBar(pick.before, pick.after, most, measure), h("b.now", {}, measured(pick.now, measure)));
  return h("section.card", {}, h("header.pick", {}, h("h3", {}, "Its tactics"), h("h3", {}, `${measure.name} then`), h("h3.now", {}, "Now")),
    h("ol.list", { "aria-label": "The opponent's tactics" }, picks.map(row)),
    h("p.hint", {}, rematch ? "It learns nothing from a rematch." : `${measure.meaning} The arrow shows what this game changed.`));
}

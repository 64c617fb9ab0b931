// After a game: the result, the opponent's tactics with their weights, and advice.
import { call, Failure } from "./server.js";
import { Chart, legend } from "./viewer/chart.js";
import { clock, fill, h, whole } from "./viewer/dom.js";
import { geneText } from "./viewer/panels.js";
import { Tracks } from "./viewer/tracks.js";
import { empty, link, waiting, weightBar } from "./widgets.js";

const VERDICTS = { won: "You won", lost: "You lost", draw: "A draw", "gave up": "You gave up" };

const facts = (game) => `${game.opponent} · ${game.level} · ${game.map} · ${clock(game.seconds)}`;
export const chips = (genes) => h(".chips", {}, genes.map((gene) => h("span.chip", {}, geneText(gene))));

export function gameList(games) {
  if (!games.length) return empty("No games yet", "Each game is saved here, as a replay and as a script.");
  return h(".list", {}, games.map((game) => h("a.row", { href: link("play", { game: game.name }) },
    h(`span.tag.${game.outcome === "won" ? "good" : "text"}`, {}, game.outcome), h("b.cut", {}, game.name), h("span.hint.cut.grow.right", {}, facts(game)))));
}

export function debriefPanel(game, again) {
  const most = Math.max(100, ...game.picks.flatMap((pick) => [pick.before, pick.after]));
  const pickRow = (pick) => h("li.pick", {}, h("span.tag.b", { title: pick.label }, `State ${pick.state}`), chips(pick.genes),
    pick.before !== null ? weightBar(pick.before, pick.after, most) : h("span.hint", {}, "fallback"));
  return [
    h("section.card", {},
      h("header", {}, h("h1", {}, VERDICTS[game.outcome]), h("span.hint.cut.grow.right", {}, `${facts(game)} · score ${game.scores.map(whole).join(" to ")}`)),
      h(".row.wrap", {}, again, h("a.button", { href: link("watch", { game: game.name }) }, "Watch replay"),
        h("a.button", { href: link("train/scripts", { open: `game:${game.name}` }) }, "Your script"), h("a.button", { href: "#play" }, "All games"))),
    scoreGraph(game),
    h("section.card.grow.picks", {}, h("header", {}, h("h3.grow", {}, "Its tactics"), h("h3", {}, "Weight now")),
      h("ol.list", { tabindex: 0, "aria-label": "The opponent's tactics" }, game.picks.map(pickRow)),
      h("p.hint", {}, "A tactic that beats you gains weight, and one that you beat loses it.")),
    h("section.card.advice", {}, h("h3", {}, "Advice"), advice(game.name)),
  ];
}

function scoreGraph({ name, opponent, seconds }) {
  const chart = new Chart("Both sides' scores over time", { xText: clock, xUnit: seconds > 240 ? 60 : 1 });
  call("watch/game", { name }).then(Tracks.read).then((tracks) => chart.show([tracks.scores("a"), tracks.scores("b")], seconds));
  return h("section.card.grow", {}, h("header", {}, h("h3.grow", {}, "Score"), legend(["You", opponent])), chart.element);
}

function advice(name) {
  const element = h("div", {}, waiting("Trying small changes to your orders"));
  call("play/advice", { name }).then(
    (lines) => fill(element, h("ul", {}, lines.map((line) => h("li", {}, line)))),
    (error) => fill(element, h("p.muted", {}, error instanceof Failure ? error.message : "There is no advice.")));
  return element;
}

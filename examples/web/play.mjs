// Plays a game at each click. It needs the files of `sparmate export opponent.json --to js` beside it.
import { load } from "./sparmate.mjs";
import data from "./sparmate_opponent.mjs";
import { Base } from "./toy.mjs";

const opponent = load(data);

document.querySelector("button").onclick = () => {
  const game = opponent.begin(localStorage.getItem("profile"), { seed: Date.now() });
  const base = new Base();
  while (base.advance()) base.carryOut(game.look(base.observe()));

  const outcome = base.beatThePlayer() ? "won" : "lost";
  game.finish(outcome);
  localStorage.setItem("profile", game.save());
  document.querySelector("p").textContent = `The opponent ${outcome}.`;
  document.querySelector("pre").textContent = base.log.join("\n");
};

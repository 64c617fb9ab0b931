// Prints the milliseconds that each call took, for ports.py. Each choice is a game's first, among all plans.
import { load } from "./sparmate.mjs";
import data from "./sparmate_opponent.mjs";

const times = { load: [], begin: [], update: [], look: [], save: [] };

function timed(call, work) {
  const began = performance.now();
  const answer = work();
  times[call].push(performance.now() - began);
  return answer;
}

const opponent = timed("load", () => load(data));
let profile = null;
for (let number = 1; number <= 1000; number++) {
  const game = timed("begin", () => opponent.begin(profile));
  const outcome = (number * number) % 7 < 2 ? "won" : "lost";
  timed("update", () => [game.choose(opponent.start), game.finish(outcome, [number, 500])]);
  profile = timed("save", () => game.save());
}
const game = opponent.begin(profile);
for (let number = 1; number <= 1000; number++) {
  const seen = { time: 5 * number };
  for (let kind = 1; kind <= 60; kind++) seen[`their.kind${kind}`] = kind;
  timed("look", () => game.look(seen));
}
console.log(JSON.stringify(times));

// Plays Sparmate's training matches in Node: the side that sends more units wins.
import { createInterface } from "node:readline";
import { Base } from "./toy.mjs";

const lines = createInterface({ input: process.stdin })[Symbol.asyncIterator]();
const hear = async () => JSON.parse((await lines.next()).value ?? "null");
const say = (message) => console.log(JSON.stringify(message));

say({ sparmate: "ready", protocol: 1 });
for (let match = await hear(); match; match = await hear()) {
  const bases = [new Base(), new Base()];
  while (bases[0].advance() && bases[1].advance()) {
    for (const [seat, base] of bases.entries()) {
      say({ sparmate: "look", id: match.id, seat, observation: base.observe() });
      base.carryOut((await hear()).genes);
    }
  }
  say({ sparmate: "result", id: match.id, scores: bases.map((base) => base.sent) });
}

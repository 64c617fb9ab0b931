// Makes the calls of calls.jsonl. See hosts.py.
import { readFileSync, writeFileSync } from "node:fs";
import { load, SparmateError } from "./export0/sparmate.mjs";

let opponent, game;

async function answer(name, ...args) {
  if (name === "load") {
    opponent = load((await import(`./${args[0]}/sparmate_opponent.mjs`)).default);
    return opponent.start;
  }
  if (name === "begin" || name === "again") {
    const { win_rate: winRate, ...others } = args.at(-1);
    game = opponent.begin(name === "again" ? game.save() : args[0], { winRate, ...others });
    return null;
  }
  const found = game[name](...args);
  return name === "save" ? JSON.parse(found) : (found ?? null);
}

function refused(error) {
  if (!(error instanceof SparmateError)) throw error;
  return "refused";
}

const answers = [];
for (const line of readFileSync("calls.jsonl", "utf8").trimEnd().split("\n")) {
  const call = JSON.parse(line, (_, value) => (value === "NaN" ? NaN : value));
  answers.push(JSON.stringify(await answer(...call).catch(refused)) + "\n");
}
writeFileSync("answers.jsonl", answers.join(""));

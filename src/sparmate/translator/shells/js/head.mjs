// Sparmate's run-time for browsers and Node (MIT licence).
//
//   const opponent = load(data);
//   const game = opponent.begin(savedProfile);   // null for a new player
//   const orders = game.look(observation);       // as often as you like; carry out these genes
//   game.finish("lost");
//   savedProfile = game.save();
//
// A bad call or a damaged profile throws a SparmateError, and changes nothing. The calls are at the end of this
// file. The functions before them were generated from Sparmate's Python, so they make the same choices.

export class SparmateError extends Error {
  name = "SparmateError";
}

// What the core asks of JavaScript ------------------------------------------------------------------------

const jsonKinds = { undefined: "null", boolean: "flag", number: "number", string: "text", object: "object" };
const itself = (value) => value;

const fail = (message) => {
  throw new SparmateError(message);
};
const quoted = (text) => JSON.stringify(text);
const hint = (_, choices) => "choose from " + choices.slice(0, 12).join(", ");
const floor = Math.floor;
const lower = (text) => text.replace(/[A-Z]+/g, (letters) => letters.toLowerCase());

const json_kind = (value) => (value === null ? "null" : Array.isArray(value) ? "list" : (jsonKinds[typeof value] ?? "other"));
const json_keys = (value) => Object.keys(value).sort();
const json_get = (value, key) => (Object.prototype.hasOwnProperty.call(value, key) ? value[key] : null);
const json_flag = itself, json_number = itself, json_text = itself, json_items = itself;

const make_null = () => null;
const make_object = (keys, values) => Object.fromEntries(keys.map((key, index) => [key, values[index]]));
const make_flag = itself, make_number = itself, make_text = itself, make_list = itself;

// What the workspace holds, each thing with its version. It is asked for all the time, so every page notices a change.
import { latest, sleep } from "./pacing.js";
import { call, connection, failureOf, Offline, sentence, toast } from "./server.js";

const POLL = 1000; // milliseconds
const SIDE_KINDS = { "built-in": "Built in", script: "Your scripts", game: "Your games, as scripts", opponent: "Opponents" };

export let catalog = null;
let [onChange, outage] = [null, false];

export const ref = ({ name, version }) => ({ name, version });
export const named = (items, name) => items.find((item) => item.name === name);

/** Whether an opponent is one of Skirmish. */
export const isPlayable = (name) => named(catalog.runs, name)?.playable ?? true;

/** The sides of some kinds, each under the name by which requests call it. */
export const sides = (kinds = Object.keys(SIDE_KINDS)) => kinds.flatMap((kind) =>
  catalog.sides[kind].map((item) => ({ ...item, kind, title: item.name, name: `${kind}:${item.name}`, group: SIDE_KINDS[kind] })));

/** After an outage the pages hear of it even if nothing has changed, so that they ask again for what failed. */
export const refresh = latest(async () => {
  const failure = await failureOf(async () => {
    const fresh = await call("catalog", { known: catalog?.stamp ?? "" });
    if (fresh && catalog && fresh.workspace !== catalog.workspace) return location.reload();
    if (!fresh && !outage) return;
    [catalog, outage] = [fresh ?? catalog, false];
    onChange();
  });
  if (failure && !(failure instanceof Offline)) toast(sentence(`The workspace cannot be read: ${failure.message}`), "bad");
});

export async function watchCatalog(listener) {
  onChange = listener;
  connection.addEventListener("stale", () => refresh());
  connection.addEventListener("back", () => (outage = true));
  document.addEventListener("visibilitychange", () => refresh());
  for (;; await sleep(POLL)) if (!document.hidden) await refresh().catch(reportError);
}

// Calls to the studio's Python side, and the notices that say how they went.

const TOAST_TIME = 7000;
let toastTimer;

/** A call that was refused, or that did not get through. Its message is for the person. */
export class Failure extends Error {}
export class Offline extends Failure {}

export async function call(route, fields = {}) {
  const request = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(fields) };
  let response, text;
  try {
    response = await fetch(`api/${route}`, request);
    text = await response.text();
  } catch {
    throw new Offline("The studio does not answer.");
  } finally {
    document.getElementById("offline").hidden = text !== undefined;
  }
  if (response.ok) return JSON.parse(text);
  throw new Failure(text.startsWith("{") ? JSON.parse(text).detail : "The studio failed; its terminal tells why.");
}

export function toast(text, tone = "good") {
  const element = document.getElementById("toast");
  Object.assign(element, { textContent: text, className: `notice ${tone}`, hidden: !text });
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => (element.hidden = true), TOAST_TIME);
}

export const sleep = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

/** Wraps slow work so that one runs at a time, and of the calls made meanwhile only the last follows. */
export function latest(work) {
  let [running, next] = [null, null];
  const drain = async () => {
    try {
      while (next) {
        const values = next;
        next = null;
        await work(...values);
      }
    } finally {
      running = null;
    }
  };
  return (...values) => {
    next = values;
    return (running ??= drain());
  };
}

/** Wraps slow work so that each call waits for the one before. Requests sent at once may overtake each other. */
export function inTurn(work) {
  let queue = Promise.resolve();
  return (...values) => {
    const done = queue.then(() => work(...values));
    queue = done.catch(() => {});
    return done;
  };
}

// A failure that no page shows in place ends up here.
addEventListener("unhandledrejection", (event) => {
  if (!(event.reason instanceof Failure)) return;
  event.preventDefault();
  if (!(event.reason instanceof Offline)) toast(event.reason.message, "bad");
});

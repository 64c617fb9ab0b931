// Calls to the studio's Python side, and the notices that say how they went.

const TOAST_TIME = { good: 5000, bad: 12000 }; // milliseconds
let toastTimer;

/** A call that was refused, or that did not get through. Its message is for the person. */
export class Failure extends Error {}
export class Offline extends Failure {}
/** The call meant a version of something that has since changed. */
export class Stale extends Failure {}

/** Tells of "stale" answers, and that the server is "back" after an outage. */
export const connection = new EventTarget();

export async function call(route, fields = {}, options = {}) {
  const request = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(fields), ...options };
  const notice = document.getElementById("offline");
  let response, text;
  try {
    response = await fetch(`api/${route}`, request);
    text = await response.text();
  } catch {
    notice.hidden = false;
    throw new Offline("the studio does not answer");
  }
  if (!notice.hidden) connection.dispatchEvent(new Event("back"));
  notice.hidden = true;
  if (response.ok) return JSON.parse(text);
  const cause = text.startsWith("{") ? JSON.parse(text).detail : "the studio failed, and its terminal tells why";
  if (response.status !== 409) throw new Failure(cause);
  connection.dispatchEvent(new Event("stale"));
  throw new Stale(cause);
}

export function toast(text, tone = "good") {
  const element = document.getElementById("toast");
  Object.assign(element, { textContent: text, className: `notice ${tone}`, hidden: false });
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => (element.hidden = true), TOAST_TIME[tone]);
}

export const sentence = (text) => text.replace(/^./, (first) => first.toUpperCase()).replace(/[^.?!]$/, "$&.");

/** The failure of some work, or nothing if it went through. */
export async function failureOf(work) {
  try {
    await work();
  } catch (error) {
    if (error instanceof Failure) return error;
    throw error;
  }
}

/** Does what the person asked for. If that fails, they are told `refusal`, such as "Not saved", and why. */
export async function attempt(refusal, work) {
  const failure = await failureOf(work);
  if (failure) toast(sentence(`${refusal}: ${failure.message}`), "bad");
  return !failure;
}

addEventListener("unhandledrejection", ({ reason }) => toast(sentence(`Something went wrong: ${reason?.message}`), "bad"));

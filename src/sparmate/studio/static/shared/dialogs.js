// Questions that hold the page until they are answered.
import { h, setText } from "../viewer/dom.js";
import { failureOf, sentence } from "./server.js";

/** `onsubmit` may keep the dialog open, by preventing its event. Gives whether it ended with yes. */
function ask(content, yes, onsubmit = () => {}) {
  const cancel = h("button", { type: "button", onclick: () => dialog.close() }, "Cancel");
  const buttons = h(".row", {}, h("span.grow"), cancel, h("button.primary", { value: "yes" }, yes));
  const dialog = h("dialog", {}, h("form.card", { method: "dialog", onsubmit: (event) => onsubmit(event, dialog) }, content, buttons));
  document.body.appendChild(dialog).showModal();
  return new Promise((resolve) => dialog.addEventListener("close", () => {
    dialog.remove();
    resolve(dialog.returnValue === "yes");
  }));
}

export const confirmed = (question, yes) => ask([question].flat().map((text) => h("p", {}, text)), yes);

/** Asks for a name until `work(name)` takes one, and shows each refusal. Gives whether it did. */
export function withName(question, suggestion, yes, work) {
  const input = h("input", { value: suggestion, required: true, maxlength: 60, "aria-label": "Name", onfocus: () => input.select() });
  const refusal = h("p.refusal", { role: "alert" });
  return ask([h("p", {}, question), input, refusal], yes, async (event, dialog) => {
    event.preventDefault();
    const button = dialog.querySelector(".primary");
    if (button.ariaBusy) return;
    button.ariaBusy = "true";
    const failure = await failureOf(() => work(input.value.trim())).finally(() => (button.ariaBusy = null));
    if (failure) setText(refusal, sentence(failure.message));
    else dialog.close("yes");
  });
}

/** The first numbered name that none of the items has. */
export function freeName(stem, items) {
  const taken = new Set(items.map(({ name }) => name.toLowerCase()));
  for (let number = 1; ; number++) if (!taken.has(`${stem}-${number}`)) return `${stem}-${number}`;
}

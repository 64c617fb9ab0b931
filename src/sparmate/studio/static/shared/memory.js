// What the browser keeps for a workspace: choices and unsaved work. A tab has its own, and a new tab starts from the last.
import { catalog } from "./catalog.js";

const keyOf = (name) => `${catalog.workspace} ${name}`;

export const recall = (name, otherwise) => JSON.parse(sessionStorage[keyOf(name)] ?? localStorage[keyOf(name)] ?? "null") ?? otherwise;

export function remember(name, value) {
  sessionStorage[keyOf(name)] = localStorage[keyOf(name)] = JSON.stringify(value);
  return value;
}

const unsaved = () => JSON.parse(sessionStorage.unsaved ?? "[]");

/** While any work is unsaved, the browser asks before it closes the tab. */
export function noteUnsaved(name, isUnsaved) {
  const others = unsaved().filter((other) => other !== name);
  sessionStorage.unsaved = JSON.stringify(isUnsaved ? [...others, name] : others);
}

addEventListener("beforeunload", (event) => unsaved().length && event.preventDefault());

// The frame of the studio: which page is shown, and who gets the keys.
import { Ambush, Compare } from "./flights.js";
import { Play } from "./play.js";
import { Runs } from "./runs.js";
import { Scripts } from "./scripts.js";
import { call, toast } from "./server.js";
import { Tactics } from "./tactics.js";
import { Draw } from "./draw.js";
import { fill, h, isShortcut } from "./viewer/dom.js";
import { Watch } from "./watch.js";

// A page has an `element` and `enter(catalog, values)`, and may have `press(key event)`.
const PARTS = {
  Watch: [["watch", "", Watch]],
  Play: [["play", "", Play]],
  Teach: [["teach", "1 Draw", Draw], ["teach/compare", "2 Compare", Compare], ["teach/ambush", "3 Ambush", Ambush]],
  Train: [["train", "Runs", Runs], ["train/tactics", "Tactics", Tactics], ["train/scripts", "Scripts", Scripts]],
};

const main = document.querySelector("main");
const pages = new Map();
let shown = null;

const tab = (path, label, current) => h("a", { href: `#${path}`, "aria-current": current && "page" }, label);
const tabs = Object.entries(PARTS).map(([name, [[path]]]) => tab(path, name));
fill(document.getElementById("parts"), tabs);

async function route() {
  const hash = location.hash;
  const catalog = await call("catalog");
  if (hash !== location.hash) return;
  const [wanted, query] = (hash.slice(1) || (catalog.playing ? "play" : "watch")).split("?");
  const [part, steps] = Object.entries(PARTS).find(([, known]) => known.some(([path]) => path === wanted)) ?? ["Watch", PARTS.Watch];
  const [path, , Page] = steps.find(([own]) => own === wanted) ?? steps[0];
  for (const link of tabs) link.ariaCurrent = link.textContent === part ? "page" : null;
  fill(document.getElementById("steps"), steps.length > 1 && steps.map(([own, label]) => tab(own, label, own === path)));
  Object.assign(document.getElementById("workspace"), { textContent: catalog.workspace, title: "The workspace: your games, scripts and opponents are kept here" });
  document.title = `${part} · Sparmate studio`;
  if (!pages.has(path)) {
    pages.set(path, new Page());
    main.append(pages.get(path).element);
  }
  shown = pages.get(path);
  for (const page of pages.values()) page.element.hidden = page !== shown;
  toast("");
  await shown.enter(catalog, Object.fromEntries(new URLSearchParams(query)));
}

addEventListener("hashchange", route);
addEventListener("keydown", (event) => isShortcut(event) && shown?.press?.(event));
// A button that was clicked with the pointer lets go of the focus, so that Space is the page's again.
addEventListener("click", (event) => event.detail && event.target.closest("button, a")?.blur());
route();

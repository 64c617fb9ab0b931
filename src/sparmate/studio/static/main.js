// The frame of the studio: which page is shown, and who gets the keys.
import { Home } from "./home.js";
import { Play } from "./play/play.js";
import { catalog, refresh, watchCatalog } from "./shared/catalog.js";
import { Ambush } from "./teach/ambush.js";
import { Compare } from "./teach/compare.js";
import { Draw } from "./teach/draw.js";
import { Missions } from "./teach/missions.js";
import { Balance } from "./train/balance.js";
import { Runs } from "./train/runs.js";
import { Scripts } from "./train/scripts.js";
import { Tactics } from "./train/tactics.js";
import { fill, h, isShortcut } from "./viewer/dom.js";
import { Watch } from "./watch.js";

// A page has an `element`, and `update()`, which brings it in step with the catalog and may be called at any time.
// It may have `enter(values of the address)`, `press(key event)`, `undo(redo)`, and `toggle()` for Space.
const PARTS = {
  Start: [["home", "", Home]],
  Play: [["play", "", Play]],
  Watch: [["watch", "", Watch]],
  Teach: [["teach", "1 Draw", Draw], ["teach/compare", "2 Compare", Compare], ["teach/ambush", "3 Ambush", Ambush], ["teach/missions", "Missions", Missions]],
  Train: [["train", "Runs", Runs], ["train/tactics", "Tactics", Tactics], ["train/scripts", "Scripts", Scripts], ["train/balance", "Balance", Balance]],
};
const TYPING = "textarea, dialog, input:not([type])";

const main = document.querySelector("main");
const pages = new Map();
let shown = null;

const tab = (path, label, current) => h("a", { href: `#${path}`, "aria-current": current && "page" }, label);
const tabs = Object.entries(PARTS).map(([name, [[path]]]) => tab(path, name));
fill(document.getElementById("parts"), tabs);

function route() {
  const [wanted, query] = (location.hash.slice(1) || (catalog.playing ? "play" : "home")).split("?");
  const [part, steps] = Object.entries(PARTS).find(([, known]) => known.some(([path]) => path === wanted)) ?? ["Start", PARTS.Start];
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
  shown.enter?.(Object.fromEntries(new URLSearchParams(query)));
  shown.update();
}

/** Space is the page's wherever the focus is, unless text is being typed. Enter still presses a button. */
const pauses = (event) => event.key === " " && shown?.toggle && !event.target.closest(TYPING);

function press(event) {
  const letter = event.key?.toLowerCase();
  if (pauses(event)) {
    event.preventDefault();
    if (!event.repeat) shown.toggle();
  } else if ((event.ctrlKey || event.metaKey) && ["z", "y"].includes(letter)) {
    if (!shown?.undo || event.target.closest(TYPING)) return;
    event.preventDefault();
    shown.undo(letter === "y" || event.shiftKey);
  } else if (isShortcut(event)) shown?.press?.(event);
}

addEventListener("hashchange", async () => {
  await refresh();
  if (catalog) route();
});
addEventListener("keydown", press);
addEventListener("keyup", (event) => pauses(event) && event.preventDefault()); // Firefox clicks a button on this
// A control that was used with the pointer lets go of the focus, so that the letter keys are the page's again.
addEventListener("click", (event) => event.detail && event.target.closest("button, a")?.blur());
watchCatalog(() => (shown ? shown.update() : route()));

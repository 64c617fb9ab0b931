// The choice of a game: Skirmish, or one of the user's own files in the workspace.
import { catalog } from "../shared/catalog.js";
import { h } from "../viewer/dom.js";

export const gameItems = () => [{ name: "", version: "", title: "Skirmish" }, ...catalog.gameFiles];

export const ownGameHint = () => h("p.hint", {}, "For a game of your own, put its game file or rules file in the workspace, or in a folder there.");

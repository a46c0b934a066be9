// The figures of the whole game.

import { fill, make, onButton, sentence } from "./dom.js";
import { ask } from "./server.js";

/** @import {View} from "./turns.js" */

let counting = new AbortController();
/** The game whose figures are shown, and one of its positions. @type {{title?: string, position: string | null}} */
let game = { position: null };

/** @param {(position: string) => void} visit */
export function listenForFigures(visit) {
  onButton("stats", ({ action, position }) => {
    if (position !== undefined) visit(position);
    else if (action === "stop") counting.abort();
    else void count("stats");
  });
}

/** Counts a game when it is first shown. A typed position may be another game's. @param {View} view */
export function showFigures({ board: { title }, place: { position } }) {
  if (title === game.title) return;
  game = { title, position };
  counting.abort();
  void count("quickStats");
}

/** @param {"stats" | "quickStats"} how */
async function count(how) {
  const { signal } = (counting = new AbortController());
  fill("stats", make("p", { class: "working" }, "Counting…"), make("button", { "data-action": "stop" }, "Stop"));
  /** @param {string} why */
  const offer = (why) => fill("stats", make("p", { class: "quiet" }, why), make("button", { "data-action": "count" }, "Count every state"));
  try {
    const stats = await ask(how, { position: game.position, after: [] }, signal);
    if (!stats) return offer("This game is large, so counting it may take long.");
    const rows = stats.figures.map(([label, figure]) => make("tr", {}, make("th", { scope: "row" }, label), make("td", {}, figure)));
    const hardest = stats.hardest.map((position) => make("button", { "data-position": position }, position));
    const title = hardest.length > 0 && make("span", { class: "quiet" }, "Hardest:");
    fill("stats", make("table", {}, ...rows), make("div", { class: "chips" }, title, ...hardest));
  } catch (error) {
    if (signal === counting.signal) offer(signal.aborted ? "Stopped." : sentence(error));
  }
}

// The figures of the whole game.

import { fill, make, onButton, sentence } from "./dom.js";
import { ask, START } from "./server.js";

let counting = new AbortController();

/** @param {(position: string) => void} visit */
export function showFigures(visit) {
  onButton("stats", ({ action, position }) => {
    if (position !== undefined) visit(position);
    else if (action === "stop") counting.abort();
    else void count("stats");
  });
  void count("quickStats");
}

/** @param {"stats" | "quickStats"} how */
async function count(how) {
  const { signal } = (counting = new AbortController());
  fill("stats", make("p", { class: "working" }, "Counting…"), make("button", { "data-action": "stop" }, "Stop"));
  /** @param {string} why */
  const offer = (why) => fill("stats", make("p", { class: "quiet" }, why), make("button", { "data-action": "count" }, "Count every state"));
  try {
    const stats = await ask(how, START, signal);
    if (!stats) return offer("This game is large, so counting it may take long.");
    const rows = stats.figures.map(([label, figure]) => make("tr", {}, make("th", { scope: "row" }, label), make("td", {}, figure)));
    const hardest = stats.hardest.map((position) => make("button", { "data-position": position }, position));
    const title = hardest.length > 0 && make("span", { class: "quiet" }, "Hardest:");
    fill("stats", make("table", {}, ...rows), make("div", { class: "chips" }, title, ...hardest));
  } catch (error) {
    offer(signal.aborted ? "Stopped." : sentence(error));
  }
}

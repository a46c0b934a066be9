// The explorer's page. Whatever comes from the game goes in as text, never as markup.

/**
 * @typedef {{position: string | null, after: string[]}} Place
 * @typedef {Place & {title: string, singlePlayer: boolean}} Game
 * @typedef {{text: string, disc: string | null, dark: boolean, faded: boolean}} Tile
 * @typedef {{move: string, from: number | null, to: number}} Click
 * @typedef {{columns: number, tiles: Tile[], clicks: Click[], rowLabels: string[], columnLabels: string[]}} Picture
 * @typedef {{name: string, diagram: string | null, picture: Picture | null, moves: string[],
 *   firstToMove: boolean, soFar: string | null, roll: string | null}} Board
 * @typedef {{verdict: string, kind: string, best: string | null}} Verdict
 * @typedef {{move: string, value: string, badge: string, distance: number | null, probability: string | null,
 *   kind: string, best: boolean}} Rating
 * @typedef {{game: Game, board: Board, value: Verdict, moves: Rating[], line: {moves: string[], note: string},
 *   stats: Stats, quickStats: Stats | null}} Answers
 * @typedef {{rows: string[][], hardest: string[]}} Stats
 * @typedef {{place: Place, board: Board, verdict?: Verdict, ratings?: Rating[], picked?: number}} View
 */

/** So long, in milliseconds, that one's own move is seen before the solver's. */
const PAUSE = 350;
const START = { position: null, after: [] };

/** @param {string} id */
const byId = (id) => /** @type {HTMLInputElement} */ (document.getElementById(id));

/** @type {View | undefined} */
let view;
/** The moves of the history, those that were taken back included. @type {string[]} */
let path = [];
/** Aborting it makes the server drop the work on the position that was left. */
let leaving = new AbortController();
let counting = new AbortController();

/**
 * @param {string} tag
 * @param {string} classes
 * @param {...(Node | string)} content
 */
function make(tag, classes, ...content) {
  const element = document.createElement(tag);
  element.className = classes;
  element.append(...content);
  return element;
}

/**
 * @param {() => void} action
 * @param {...(Node | string)} content
 */
function button(action, ...content) {
  const element = make("button", "", ...content);
  element.addEventListener("click", action);
  return element;
}

/**
 * Replaces what an element holds, and keeps the keyboard's focus in it.
 * @param {string} id
 * @param {(Node | string)[]} content
 */
function fill(id, content) {
  const [element, focus] = [byId(id), document.activeElement];
  const hadFocus = element.contains(focus);
  element.replaceChildren(...content);
  if (hadFocus && focus instanceof HTMLElement) {
    const buttons = [...element.querySelectorAll("button")];
    const target = buttons.find((other) => other.dataset.key === focus.dataset.key) ?? buttons[0];
    element.tabIndex = -1;
    (target ?? element).focus({ preventScroll: true });
  }
}

/**
 * @template {keyof Answers} Topic
 * @param {Topic} about
 * @param {Place} place
 * @param {AbortSignal} [signal]
 * @returns {Promise<Answers[Topic]>}
 */
async function ask(about, { position, after }, signal) {
  const [headers, body] = [{ "Content-Type": "application/json" }, JSON.stringify({ about, position, after })];
  const response = await fetch("/ask", { method: "POST", headers, body, signal }).catch(() => {
    throw new Error("the program does not answer. Is it still running?");
  });
  const answer = await response.json().catch(() => ({ error: `the request was refused: ${response.statusText}` }));
  signal?.throwIfAborted();
  if (!response.ok) throw new Error(answer.error);
  return answer;
}

/** @param {unknown} error */
function sentence(error) {
  const text = error instanceof Error ? error.message : String(error);
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** @param {Place} place */
function addressOf({ position, after }) {
  const fields = new URLSearchParams(position === null ? {} : { position });
  fields.set("after", after.join(" "));
  return `#${fields}`;
}

/** @returns {Place} */
function placeInAddress() {
  const fields = new URLSearchParams(location.hash.slice(1));
  return { position: fields.get("position"), after: (fields.get("after") ?? "").split(" ").filter(Boolean) };
}

/**
 * Turns to a position. The board comes at once, and each answer as soon as it is known.
 * @param {Place} place
 * @param {{remember?: boolean, reply?: boolean}} how
 */
async function visit(place, { remember = true, reply = false } = {}) {
  leaving.abort();
  const { signal } = (leaving = new AbortController());
  const previous = view;
  try {
    const board = await ask("board", place, signal);
    const isOnPath = view?.place.position === place.position && place.after.every((move, at) => path[at] === move);
    path = isOnPath ? path : place.after;
    if (remember && addressOf(place) !== location.hash) history.pushState(null, "", addressOf(place));
    view = { place, board };
    byId("message").hidden = true;
    byId("position").value = board.name;
    await analyse(view, reply, signal);
  } catch (error) {
    if (signal.aborted) return;
    if (view === previous) {
      // The position was refused, so the work on the one that is shown begins again.
      if (place !== (view?.place ?? START)) void visit(view?.place ?? START, { remember: false }).then(() => warn(error));
    } else {
      document.querySelectorAll("#verdict .working, #line .working, #moves .working").forEach((sign) => sign.remove());
    }
    warn(error);
  }
}

/** @param {unknown} error */
function warn(error) {
  byId("message").textContent = sentence(error);
  byId("message").hidden = false;
}

/**
 * @param {View} shown
 * @param {boolean} reply
 * @param {AbortSignal} signal
 */
async function analyse(shown, reply, signal) {
  fill("line", [make("span", "working", "Working…")]);
  draw();
  const pause = new Promise((resolve) => setTimeout(resolve, PAUSE));
  shown.verdict = await ask("value", shown.place, signal);
  draw();
  const next = nextMove(shown);
  if (reply && isSolversTurn(shown) && next !== null) {
    await pause;
    signal.throwIfAborted();
    return play(next);
  }
  shown.ratings = await ask("moves", shown.place, signal);
  draw();
  const line = await ask("line", shown.place, signal);
  const steps = line.moves.map((move, at) => {
    const after = [...shown.place.after, ...line.moves.slice(0, at + 1)];
    return button(() => void visit({ ...shown.place, after }), move);
  });
  fill("line", [...steps, make("span", "quiet", steps.length ? line.note : shown.board.roll === null ? "None." : "Chance moves next.")]);
}

/** A roll where chance moves, and otherwise a best move. @param {View} shown */
function nextMove({ board, verdict }) {
  return board.roll ?? verdict?.best ?? null;
}

/** Against the solver, it makes the rolls of both sides. @param {View} shown */
function isSolversTurn({ board }) {
  const side = byId("solver").value;
  return side === (board.firstToMove ? "first" : "second") || (side !== "" && board.roll !== null);
}

/** @param {string} move */
function play(move) {
  if (view) void visit({ ...view.place, after: [...view.place.after, move] }, { reply: true });
}

/** @param {number} moves */
function travel(moves) {
  if (view && moves >= 0 && moves <= path.length) void visit({ ...view.place, after: path.slice(0, moves) });
}

function draw() {
  if (!view) return;
  const { place, board, verdict } = view;
  const [isOver, showsValues] = [board.moves.length === 0, byId("values").checked];
  document.body.classList.toggle("unspoilt", !showsValues);
  const told = verdict && (showsValues || isOver ? make("span", verdict.kind, verdict.verdict) : "");
  fill("verdict", [told ?? make("span", "working", "Working out this position…")]);
  fill("board", [board.picture ? drawPicture(view, board.picture) : make("pre", "", board.diagram ?? board.name)]);

  const singlePlayer = byId("opponent").hidden;
  // Nothing says whose turn it was in a position that was typed in.
  const sides = place.position === null ? ["the first player", "the second player"] : ["the side that began here", "the other side"];
  document.querySelectorAll("#solver option:not([value=''])").forEach((option, side) => (option.textContent = sides[side]));
  const turn = isOver || singlePlayer ? "" : `${sentence(sides[board.firstToMove ? 0 : 1])} is to ${board.roll === null ? "move" : "roll"}. `;
  const soFar = board.soFar === null ? "" : `So far ${singlePlayer ? "the total" : `the lead of ${sides[0]}`} is ${board.soFar}.`;
  byId("turn").textContent = turn + soFar;
  drawMoves(view, showsValues);

  const steps = [place.position ?? "start", ...path].map((move, at) => {
    const step = button(() => travel(at), ...(at ? [make("span", "quiet", `${at}. `)] : []), move);
    step.dataset.key = String(at);
    if (at === place.after.length) step.ariaCurrent = "step";
    return step;
  });
  fill("history", steps);
  byId("back").disabled = place.after.length === 0;
  byId("forward").disabled = place.after.length === path.length;
  byId("best").disabled = isOver || (verdict !== undefined && nextMove(view) === null);
  byId("best").textContent = board.roll === null ? "Play best" : "Roll";
}

/** @param {Rating} rating */
function told({ value, distance }) {
  return distance === null ? value : `${value} in ${distance}`;
}

/**
 * @param {View} shown
 * @param {boolean} showsValues
 */
function drawMoves({ board, ratings }, showsValues) {
  /** @type {(move: string, ...notes: Node[]) => Node} */
  const item = (move, ...notes) => {
    const choice = button(() => play(move), make("span", "name", move), ...notes);
    choice.dataset.key = move;
    return make("li", "", choice);
  };
  const items = showsValues && ratings
    ? ratings.map((rating) => item(rating.move, make("span", "quiet", rating.probability ?? (rating.best ? "best" : "")), make("span", rating.kind, told(rating))))
    : board.moves.map((move) => item(move, make("span", showsValues ? "working" : "")));
  fill("moves", items.length ? items : [make("li", "quiet", "None: the game is over.")]);
}

/**
 * @param {View} shown
 * @param {Picture} picture
 */
function drawPicture(shown, picture) {
  const { columns, tiles, rowLabels, columnLabels } = picture;
  const [grid, rows] = [make("div", "tiles"), tiles.length / columns];
  grid.style.gridTemplateColumns = `auto repeat(${columns}, minmax(0, 1fr))`;
  grid.style.maxWidth = `${columns * Math.min(110, 470 / rows) + 20}px`;
  grid.style.setProperty("--letters", String(Math.max(1, ...tiles.map(({ text }) => [...text].length))));
  grid.style.setProperty("--largest", tiles.some(({ disc }) => disc) ? "40" : tiles.some(({ text }) => /\d/.test(text)) ? "44" : "80");
  tiles.forEach((_, at) => {
    if (at % columns === 0) grid.append(make("span", "label", rowLabels[at / columns] ?? ""));
    grid.append(drawTile(shown, picture, at));
  });
  if (columnLabels.length) grid.append(...["", ...columnLabels].map((label) => make("span", "label", label)));
  return grid;
}

/**
 * @param {View} shown
 * @param {Picture} picture
 * @param {number} at
 */
function drawTile(shown, { tiles, clicks }, at) {
  const { text, disc, dark, faded } = tiles[at];
  const face = make("span", `face ${disc ?? ""}`, text);
  const click = clicks.find(({ from, to }) => to === at && (from === null || from === shown.picked));
  let tile = make("div", "", face);
  if (click) {
    const rating = byId("values").checked ? shown.ratings?.find(({ move }) => move === click.move) : undefined;
    tile = button(() => play(click.move), face);
    tile.title = tile.ariaLabel = `Play ${click.move}${rating ? `: ${told(rating)}` : ""}`;
    // Of several tiles for one move, the first shows its value and takes the keyboard's focus.
    if (clicks.find(({ move }) => move === click.move) !== click) tile.tabIndex = -1;
    else if (rating) tile.append(make("span", `badge ${rating.kind}`, brief(rating)));
  } else if (clicks.some(({ from }) => from === at)) {
    const pick = () => {
      shown.picked = shown.picked === at ? undefined : at;
      draw();
    };
    tile = button(pick, face);
    tile.ariaLabel = `Pick up ${text}`;
    tile.ariaPressed = String(shown.picked === at);
  }
  tile.dataset.key = String(at);
  tile.className = ["tile", dark && "dark", faded && "faded", shown.picked === at && "picked"].filter(Boolean).join(" ");
  return tile;
}

/** Such as `W3`, `D`, `12` or `23.3`: short enough for a tile. @param {Rating} rating */
function brief({ badge, distance }) {
  return ["win", "loss", "draw"].includes(badge) ? badge[0].toUpperCase() + (distance ?? "") : badge;
}

/** @param {"stats" | "quickStats"} how */
async function count(how) {
  const { signal } = (counting = new AbortController());
  fill("stats", [make("p", "working", "Counting…"), button(() => counting.abort(), "Stop")]);
  /** @param {string} why */
  const offer = (why) => fill("stats", [make("p", "quiet", why), button(() => void count("stats"), "Count every state")]);
  try {
    const stats = await ask(how, START, signal);
    if (!stats) return offer("This game is large, so counting it may take long.");
    const rows = stats.rows.map((cells) => make("tr", "", ...cells.map((cell) => make("td", "", cell))));
    const hardest = stats.hardest.map((position) => button(() => void visit({ position, after: [] }), position));
    fill("stats", [make("table", "", ...rows), make("div", "chips", make("span", "quiet", hardest.length ? "Hardest:" : ""), ...hardest)]);
  } catch (error) {
    offer(signal.aborted ? "Stopped." : sentence(error));
  }
}

function listen() {
  byId("jump").addEventListener("submit", (event) => {
    event.preventDefault();
    void visit({ position: byId("position").value.trim() || null, after: [] });
  });
  byId("start").addEventListener("click", () => void visit(START, { reply: true }));
  byId("back").addEventListener("click", () => travel((view?.place.after.length ?? 0) - 1));
  byId("forward").addEventListener("click", () => travel((view?.place.after.length ?? 0) + 1));
  byId("best").addEventListener("click", () => {
    const move = view && nextMove(view);
    if (move) play(move);
  });
  byId("values").addEventListener("change", draw);
  byId("solver").addEventListener("change", () => view && isSolversTurn(view) && visit(view.place, { reply: true }));
  addEventListener("popstate", () => void visit(placeInAddress(), { remember: false }));
  addEventListener("keydown", ({ key, target, altKey, ctrlKey, metaKey }) => {
    const id = { ArrowLeft: "back", ArrowRight: "forward", b: "best", B: "best" }[key];
    if (id && !altKey && !ctrlKey && !metaKey && target !== byId("position") && target !== byId("solver")) byId(id).click();
  });
}

try {
  const game = await ask("game", START);
  document.title = byId("title").textContent = game.title;
  byId("opponent").hidden = game.singlePlayer;
  listen();
  if (!location.hash) history.replaceState(null, "", addressOf(game));
  void visit(placeInAddress(), { remember: false });
  void count("quickStats");
} catch (error) {
  warn(error);
}

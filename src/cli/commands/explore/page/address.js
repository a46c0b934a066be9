// The page's address, which holds the position and the options.

/**
 * @import {Place} from "./server.js"
 * @typedef {{solver: number | null, showsValues: boolean, picksRolls: boolean, seed: number}} Options
 */

export const SIDES = ["first", "second"];

/** In `was`, each move has a letter for the side that the solver had when it was made. */
const [NEITHER, LETTERS] = ["n", ["f", "s"]];

export const newSeed = () => Math.floor(Math.random() * 1e6);

/** @returns {{place: Place | null, options: Options, solvers: (number | null)[]}} */
export function readAddress() {
  const fields = new URLSearchParams(location.hash.slice(1));
  const [position, after, seed] = [fields.get("position"), fields.get("after"), fields.get("seed") ?? ""];
  const solver = SIDES.indexOf(fields.get("solver") ?? "");
  return {
    place: position === null && after === null ? null : { position, after: after?.split(" ").filter(Boolean) ?? [] },
    solvers: [...(fields.get("was") ?? "")].map((letter) => (LETTERS.includes(letter) ? LETTERS.indexOf(letter) : null)),
    options: {
      solver: solver < 0 ? null : solver,
      showsValues: fields.get("values") !== "off",
      picksRolls: fields.get("rolls") === "pick",
      seed: /^\d{1,15}$/.test(seed) ? Number(seed) : newSeed(),
    },
  };
}

/**
 * Moves are written by name, which still holds if a later version lists them in another order.
 * @param {{position: string | null, moves: {name: string, solver: number | null}[], options: Options, hasChance: boolean}} content
 * @param {boolean} isNewEntry Whether the browser's own Back should return to the present address.
 */
export function writeAddress({ position, moves, options, hasChance }, isNewEntry) {
  const fields = new URLSearchParams(position === null ? {} : { position });
  fields.set("after", moves.map(({ name }) => name).join(" "));
  if (options.solver !== null) fields.set("solver", SIDES[options.solver]);
  const earlier = moves.slice(0, moves.findLastIndex(({ solver }) => solver !== options.solver) + 1);
  if (earlier.length) fields.set("was", earlier.map(({ solver }) => (solver === null ? NEITHER : LETTERS[solver])).join(""));
  if (!options.showsValues) fields.set("values", "off");
  if (options.picksRolls) fields.set("rolls", "pick");
  if (hasChance) fields.set("seed", String(options.seed));
  const address = `#${fields}`;
  if (address === location.hash) return;
  try {
    history[isNewEntry ? "pushState" : "replaceState"](null, "", address);
  } catch {
    // Browsers limit how often the address may change. The next change brings it up to date.
  }
}

// The game's picture, as a grid of tiles.

import { SIDES } from "./address.js";
import { make, signClass } from "./dom.js";

/**
 * @import {Content} from "./dom.js"
 * @import {Click, Picture, Rating, Tile} from "./server.js"
 * @import {View} from "./turns.js"
 * @typedef {{view: View, picture: Picture, ratings: Rating[], path: number[][], isLocked: boolean}} Scene
 */

/** Which of nine places, in reading order, have a pip on each face of a die. */
const PIPS = ["", "4", "26", "246", "0268", "02468", "023568"];
/** Unicode's white men are outlines, which read as black on a dark page. So all are drawn solid, and coloured. */
const [WHITE_MEN, BLACK_MEN] = ["♔♕♖♗♘♙", "♚♛♜♝♞♟"];

/** @param {string} text */
const letters = (text) => [...text].length;

/**
 * @param {string} always
 * @param {Record<string, boolean>} sometimes
 */
const classList = (always, sometimes) => [always, ...Object.keys(sometimes).filter((name) => sometimes[name])].join(" ");

/** @param {Scene} scene */
export function drawPicture(scene) {
  const { columns, tiles, rowLabels, columnLabels } = scene.picture;
  /** @param {string} [text] */
  const label = (text) => make("span", { class: "label", "aria-hidden": true }, text);
  // Numbers that stand side by side share one size.
  const digits = Math.max(1, ...tiles.map(({ text }) => (/\d/.test(text) ? letters(text) : 0)));
  const cells = tiles.flatMap((_, at) => [at % columns === 0 && label(rowLabels[at / columns]), drawTile(scene, at, digits)]);
  const below = columnLabels.length ? ["", ...columnLabels.slice(0, columns)].map(label) : [];
  return make("div", { class: "tiles", style: `--columns: ${columns}; --rows: ${tiles.length / columns}` }, ...cells, ...below);
}

/**
 * Says that the picture is a part of the board. If there is a best path, a map shows the whole of it.
 * @param {Picture} picture
 * @param {number[][]} path
 */
export function drawPart({ part, columns, tiles }, path) {
  if (!part) return [];
  const [[height, width], [y, x]] = [part.size, part.corner];
  const words = make("p", {}, "Only a part of the board is shown.", path.length > 0 && " The map has all of it, with that part and the best line.");
  const points = path.map(([row, column]) => `${column + 0.5},${row + 0.5}`).join(" ");
  const shapes = [make("rect", { x, y, width: columns, height: tiles.length / columns }), make("polyline", { points })];
  return [path.length > 0 && make("svg", { viewBox: `0 0 ${width} ${height}`, preserveAspectRatio: "none", "aria-hidden": true }, ...shapes), words];
}

/**
 * The move that a click on a tile makes, with the tiles that are selected now.
 * @param {Scene} scene
 * @param {number} at
 */
function moveTo({ view: { selected }, picture }, at) {
  const clicks = picture.clicks.filter(({ to }) => to === at);
  const fits = clicks.find((click) => click.selected.length === selected.length && selected.every((tile) => click.selected.includes(tile)));
  return fits ?? (clicks.every((click) => click.selected.length === 0) ? clicks[0] : undefined);
}

/**
 * The selection after a click on a tile. The tile joins those that moves take with it, and replaces others.
 * @param {Scene} scene
 * @param {number} at
 */
function selectionWith({ view: { selected }, picture }, at) {
  if (selected.includes(at)) return selected.filter((tile) => tile !== at);
  /** @param {number} other */
  const goesWith = (other) => picture.clicks.some((click) => click.selected.includes(other) && click.selected.includes(at));
  return selected.every(goesWith) ? [...selected, at] : [at];
}

/**
 * @param {Scene} scene
 * @param {number} at
 * @param {number} digits
 */
function drawTile(scene, at, digits) {
  const { view, picture, ratings, path, isLocked } = scene;
  const tile = picture.tiles[at];
  const [click, lifts] = [moveTo(scene, at), picture.clicks.filter(({ selected }) => selected.includes(at))];
  const isSelected = view.selected.includes(at);
  const [top, left] = picture.part?.corner ?? [0, 0];
  const classes = classList("tile", {
    selected: isSelected,
    numbered: tile.pips === null && /\d/.test(tile.text),
    dark: tile.dark,
    faded: tile.faded,
    bare: tile.bare,
    captioned: tile.caption !== "",
    changed: picture.changed.includes(at),
    ahead: path.some(([row, column]) => row - top === Math.floor(at / picture.columns) && column - left === at % picture.columns),
  });
  const name = spoken(scene, at);
  /** The best of these moves. @param {Click[]} clicks */
  const bestOf = (clicks) => ratings.find(({ move }) => clicks.some((click) => click.move === move));
  /** What is seen, and the words that a screen reader says in its place. @type {(words: string, rating?: Rating) => Content[]} */
  const content = (words, rating) => {
    const caption = tile.caption && make("span", { class: "caption" }, tile.caption);
    const badge = rating && make("span", { class: `badge ${signClass(rating.sign)}${rating.best ? " best" : ""}`, style: `--letters: ${letters(rating.badge) + (rating.sign === null ? 0 : 2)}` }, rating.badge);
    return [make("span", { "aria-hidden": true }, drawFace(tile, digits), caption, badge), make("span", { class: "unseen" }, words)];
  };

  if (click && !isSelected) {
    const rating = bestOf([click]);
    const move = rating ?? view.board.choices.find(({ id }) => id === click.id);
    const title = `Play ${click.move}${move?.description ? `, ${move.description}` : ""}${rating ? `: ${rating.label}` : ""}`;
    // Of several tiles for one move, the first shows its value and takes the keyboard's focus.
    const isFirst = picture.clicks.find(({ id }) => id === click.id)?.to === at;
    const attributes = { "aria-disabled": isLocked, "data-move": JSON.stringify(click.id), title, tabindex: isFirst ? null : -1 };
    return make("button", { class: classes, ...attributes }, ...content(`${title}; ${name}`, isFirst ? rating : undefined));
  } else if (lifts.length) {
    const isPiece = view.selected.length === 0 && lifts.every(({ selected }) => selected.length === 1);
    const attributes = { "aria-disabled": isLocked, "data-select": JSON.stringify(selectionWith(scene, at)), "aria-pressed": isSelected };
    return make("button", { class: classes, ...attributes }, ...content(`Select ${name}`, isPiece ? bestOf(lifts) : undefined));
  }
  return make("div", { class: classes }, ...content(tile.text || tile.disc ? name : ""));
}

/**
 * @param {Tile} tile
 * @param {number} digits
 */
function drawFace({ text, pips, disc, upsideDown }, digits) {
  if (pips) {
    const places = Array.from({ length: 9 }, (_, place) => make("i", { class: PIPS[pips].includes(String(place)) ? "pip" : null }));
    return make("span", { class: "face die" }, ...places);
  }
  const man = letters(text) === 1 ? (WHITE_MEN + BLACK_MEN).indexOf(text) : -1;
  const classes = classList("face", {
    [`disc ${disc}`]: disc !== null,
    [`man ${man < 6 ? "white" : "black"}`]: man >= 0,
    symbol: /^[^\p{L}\p{N}]$/u.test(text),
    emoji: /^\p{Emoji_Presentation}$/u.test(text),
    "upside-down": upsideDown,
  });
  const size = /\d/.test(text) ? digits : letters(text) || 1;
  // The variation selector keeps a man from being drawn as an emoji.
  return make("span", { class: classes, style: `--letters: ${size}` }, man >= 0 ? `${BLACK_MEN[man % 6]}\uFE0E` : text);
}

/**
 * What a screen reader says of a tile: what is on it, whose that is, and where.
 * @param {Scene} scene
 * @param {number} at
 */
function spoken({ view, picture: { tiles, columns, rowLabels, columnLabels } }, at) {
  const { text, caption, disc, faded } = tiles[at];
  const [row, column] = [Math.floor(at / columns), at % columns];
  const owner = disc && (view.board.sides[SIDES.indexOf(disc)] ?? "token");
  const where = `row ${rowLabels[row] || row + 1}, column ${columnLabels[column] || column + 1}`;
  return [text, caption, owner !== text && owner, faded && "out of play", where].filter(Boolean).join(", ");
}

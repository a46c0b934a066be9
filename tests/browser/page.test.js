// The page's layout and controls.

import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { test } from "node:test";

import { isFirefox, open, PHONE, serve } from "./explorer.js";

test("on a phone, a move from the list brings the board and any error into view", async (context) => {
  const game = await open(context, "connect_four --max-states 1000", { touch: !isFirefox });
  await game.page.setViewportSize(PHONE);
  await game.press("#dismiss", game.page.locator("#moves button").last());
  assert.deepEqual([await game.isOnScreen("#board"), await game.isOnScreen("#message")], [true, true]);
  assert.ok(await game.page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
});

test("Play best stays under the pointer", async (context) => {
  const game = await open(context, "kalah --holes 3 --seeds 2");
  for (const size of [{ width: 1100, height: 800 }, PHONE]) {
    await game.page.setViewportSize(size);
    await game.press("#start");
    const place = await game.page.locator("#best").boundingBox();
    while ((await game.phase()) !== "over") {
      await game.press("#best");
      assert.deepEqual(await game.page.locator("#best").boundingBox(), place);
    }
  }
});

test("on a slow position, Play best says that it looks, and then plays once", async (context) => {
  const game = await open(context, "tic_tac_toe", { hash: "after=1", delay: 1500 });
  await game.page.locator("#turn", { hasText: "O is to move." }).waitFor();
  await game.poke("#best");
  assert.deepEqual([await game.text("#turn"), await game.page.isEnabled("#best")], ["Looking for a best move…", false]);
  await game.poke("#best");
  await game.settled();
  assert.equal(await game.moves(), "1 5");
});

test("Start returns to --position and --after", async (context) => {
  const game = await open(context, "tic_tac_toe --position x../.../... --after 5");
  await game.type("xox/.../...");
  await game.press("#start");
  assert.deepEqual(await game.address(), { position: "x../.../...", after: "5" });
});

test("the history scrolls to the current move", async (context) => {
  const game = await open(context, "number_line --pos 200 --moves 1", { hash: `after=${"1+".repeat(150)}` });
  const isShown = () =>
    game.page.locator("#history [aria-current]").evaluate((current) => {
      const [inner, outer] = [current, current.parentElement ?? current].map((element) => element.getBoundingClientRect());
      return inner.top >= outer.top && inner.bottom <= outer.bottom;
    });
  await game.settled();
  assert.ok(await isShown());
  await game.press("#start");
  assert.ok(await isShown());
});

test("a typed game of Connect Four keeps its order, and Back steps through it", async (context) => {
  const game = await open(context, "connect_four --width 4 --height 4");
  await game.type("3412");
  await game.settled();
  assert.deepEqual([await game.page.inputValue("#position"), await game.text("#history button")], ["3412", "start|3|4|1|2"]);
  await game.press("#back");
  assert.deepEqual([await game.page.inputValue("#position"), await game.text("#turn")], ["341", "O is to move."]);
});

test("a large heap that is typed is solved for its outcome, and a small one for its distance", async (context) => {
  const game = await open(context, "octal_game");
  await game.type("100");
  assert.equal(await game.verdict(), "good: The player to move wins.");
  await game.type("3");
  assert.equal(await game.verdict(), "good: The player to move wins in 3 moves.");
});

/** Numbers of four digits, in which the diagonal and the squares to its right are the cheapest way. */
const LARGE_GRID = Array.from({ length: 80 }, (_, row) => Array.from({ length: 80 }, (_, column) => (column === row || column === row + 1 ? 1000 : 9999)).join(" ")).join("\n");

test("a long list of moves says how long it is, and any move can be found", async (context) => {
  const game = await open(context, "grid_path --start anywhere", { input: LARGE_GRID });
  await game.settled();
  assert.deepEqual([await game.text("#range"), await game.page.locator("#moves button").count()], ["1 to 100 of 6,400", 100]);
  assert.equal(await game.page.locator("#board .badge").count(), 64);
  await game.poke("#later");
  await game.page.locator("#range", { hasText: "101 to 200 of 6,400" }).waitFor();
  await game.page.fill("#find", "80,80");
  await game.page.locator("#range", { hasText: "1 to 1 of 1" }).waitFor();
  assert.equal(await game.text("#moves .value"), "total 1000");
  await game.poke("#values");
  await game.page.locator("#moves .value").waitFor({ state: "detached" });
  await game.poke("#moves button");
  await game.page.locator("#history", { hasText: "80,80" }).waitFor();
  assert.ok(await game.page.isHidden("#pages"));
});

test("of over a million moves, the list says that it has only the first", async (context) => {
  const game = await open(context, "octal_game", { hash: "position=2000000" });
  await game.page.locator("#unlisted", { hasText: "more moves than the 1,000,000 that are listed" }).waitFor();
  assert.deepEqual([await game.page.locator("#moves button").count(), await game.page.locator("#moves .working").count()], [100, 0]);
});

test("a large grid maps its whole path, and marks all of it that is in view", async (context) => {
  const game = await open(context, "grid_path --start top-left --end bottom-right --minimize", { input: LARGE_GRID });
  await game.settled();
  assert.match(await game.text("#part"), /^Only a part of the board is shown/);
  assert.equal(await game.page.locator("#board .ahead").count(), 15);
  const points = (await game.page.getAttribute("#part polyline", "points"))?.split(" ");
  assert.deepEqual([points?.length, points?.at(-1)], [159, "79.5,79.5"]);
});

test("no badge covers a number, wide or on a phone", async (context) => {
  for (const [command, input] of [["grid_path --start anywhere", LARGE_GRID], ["coin_line", "1234 5 6 7 8 9 10 11 12 9999"], ["royal_ur --pieces 1 --after r1", ""]]) {
    const game = await open(context, command, { input });
    await game.settled();
    assert.ok(await game.page.locator("#board .numbered .badge").count());
    assert.deepEqual(await game.covered(), []);
    await game.page.setViewportSize(PHONE);
    assert.deepEqual(await game.covered(), []);
  }
});

test("a best line that circles says so, however long it is", async (context) => {
  for (const length of [2, 500]) {
    const input = `from,to\n${Array.from({ length }, (_, at) => `s${at},s${(at + 1) % length}\n`).join("")}`;
    const game = await open(context, "game_graph", { input });
    await game.settled();
    assert.match(await game.text("#line-ending"), /The line circles/);
  }
});

test("an idle page notices that the program has stopped, and that it is back", async (context) => {
  const game = await open(context, "tic_tac_toe", { hash: "after=5" });
  await game.settled();
  game.server.kill();
  await once(game.server, "exit");
  await game.page.locator("#message", { hasText: "The program has stopped" }).waitFor();
  assert.equal(await game.phase(), "paused");
  await serve(context, "tic_tac_toe", { port: new URL(game.page.url()).port });
  await game.page.locator("#message").waitFor({ state: "hidden" });
  await game.play("1");
  assert.equal(await game.moves(), "5 1");
});

test("the keyboard alone plays a game, and keeps its place", async (context) => {
  const game = await open(context, "tic_tac_toe", { hash: "solver=second" });
  await game.settled();
  const isOnBoard = () => game.page.evaluate(() => document.getElementById("board")?.contains(document.activeElement));
  while (!(await isOnBoard())) await game.page.keyboard.press("Tab");
  while ((await game.phase()) !== "over") {
    await game.page.keyboard.press("Enter");
    await game.settled();
    assert.ok(await isOnBoard());
  }
  assert.equal(await game.verdict(), "bad: O wins: three in a row.");
  const moves = await game.moves();
  for (const [key, expected] of [["ArrowLeft", moves.slice(0, -4)], ["ArrowRight", moves]]) {
    await game.page.keyboard.press(key);
    await game.settled();
    assert.equal(await game.moves(), expected);
  }
});

const checker = readFileSync(createRequire(import.meta.url).resolve("accessibility-checker-engine/ace.js"), "utf8");
for (const command of ["tic_tac_toe --after 5", "kalah --holes 3 --seeds 2", "yahtzee --position C/0/11346/2", "nim"]) {
  test(`${command} passes an accessibility checker, light and dark`, async (context) => {
    const game = await open(context, command);
    await game.type("nonsense");
    await game.settled();
    await game.page.evaluate(`${checker}; window.ace = ace;`);
    const backgrounds = new Set();
    for (const colorScheme of /** @type {const} */ (["light", "dark"])) {
      if (!isFirefox) await game.page.emulateMedia({ colorScheme });
      backgrounds.add(await game.page.evaluate(() => getComputedStyle(document.documentElement).backgroundColor));
      const faults = await game.page.evaluate(`new ace.Checker().check(document, ["WCAG_2_2"]).then(({ results }) =>
        results.filter(({ value }) => value.join() === "VIOLATION,FAIL").map(({ message, snippet }) => message + snippet))`);
      assert.deepEqual(faults, []);
    }
    assert.equal(backgrounds.size, isFirefox ? 1 : 2);
  });
}

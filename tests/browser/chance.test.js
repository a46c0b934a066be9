// Games with dice.

import assert from "node:assert/strict";
import { test } from "node:test";

import { open } from "./explorer.js";

test("Pig gives chances in percent, with what a move loses", async (context) => {
  const game = await open(context, "pig --goal 10");
  // Neller and Presser give 70.94% for a goal of 10.
  assert.equal(await game.verdict(), "good: The first player wins 70.9% of the time.");
  await game.type("0,0+8");
  await game.settled();
  const [roll, hold] = (await game.texts("#moves .value")).map(parseFloat);
  const [best, loses] = await game.texts("#moves .note");
  assert.equal(best, "best");
  assert.ok(Math.abs(roll - hold - Number(loses.match(/^loses (.*)%$/)?.[1])) < 0.11);
});

test("the page rolls, shows the die, and rolls the same after Back or a reload", async (context) => {
  const game = await open(context, "pig --goal 10");
  await game.press(game.tile(3));
  const moves = await game.moves();
  assert.match(await game.text("#last"), new RegExp(`^The first player rolled ${moves.at(-1)}`));
  assert.equal(`roll ${await game.page.locator("#board .pip").count()}`, moves);
  for (let tries = 0; tries < 3; tries++) {
    await game.press("#back");
    await game.page.reload();
    await game.press(game.tile(3));
    assert.equal(await game.moves(), moves);
  }
});

test("Pig tells the solver's whole turn, and its last board counts the winning one", async (context) => {
  const game = await open(context, "pig --goal 20", { hash: "solver=second&after=roll+1+roll+4+roll+6+roll+5+hold+roll+1+roll+2+roll+6" });
  await game.settled();
  assert.equal(await game.text("#board .disc"), "0|23|8");
  await game.press("#history [data-moves='9']");
  assert.equal(await game.text("#last"), "You rolled 1. The solver rolled 4, 6, 5 (15 in this turn); played hold (bank 15).");
});

test("Ur tells every roll and move of a turn with a rosette", async (context) => {
  const game = await open(context, "royal_ur --pieces 2", { hash: "solver=first&rolls=pick&after=r4+0+r2+4" });
  await game.settled();
  assert.equal(await game.text("#last"), "The solver rolled r4 (move by 4); played 0 (enter on 4, roll again); rolled r2 (move by 2); played 4 (to 6).");
});

test("rolls can be picked, and each side of Ur keeps its row", async (context) => {
  const game = await open(context, "royal_ur --pieces 2", { hash: "rolls=pick" });
  await game.settled();
  assert.deepEqual([await game.text("#turn"), await game.text("#best")], ["Pick the roll for White, or press Roll.", "Roll"]);
  assert.match(await game.text("#moves .words"), /r2 move by 2; 37\.5% of rolls/);
  await game.play("r3");
  assert.equal(await game.text("#board .tile:nth-last-child(-n+8) .face"), "▲|▲|▲|△|3|||");
  await game.press(game.tile(20));
  await game.play("r1");
  await game.press(game.tile(4), "#best");
  assert.deepEqual([await game.tile(17).locator(".first").count(), await game.tile(3).locator(".second").count()], [1, 1]);
  assert.match(await game.moves(), /^r3 0 r1 0 r\d$/);
});

test("in Yahtzee, dice are kept by selecting them, and the card is filled", async (context) => {
  const game = await open(context, "yahtzee --position YC/0/11346/2");
  await game.settled();
  assert.equal(await game.text("#board .tile:nth-child(n+8) .badge"), "23.3|17.3");
  await game.press(game.tile(4), game.tile(1), game.tile(3), game.tile(3), game.tile(5));
  assert.match(await game.moves(), /^keep16 \d \d \d$/);
  const sum = await game.page.locator("#board .pip").count();
  await game.press(game.tile(18));
  assert.deepEqual([await game.tile(18).locator(".face").textContent(), await game.tile(23).locator(".face").textContent()], [`${sum}`, `${sum}`]);
  await game.playOut("first");
  assert.match(await game.verdict(), new RegExp(`^: The total is (${sum}|${sum + 50})\\.$`));
});

test("Yahtzee's bonuses stand beside the boxes", async (context) => {
  const game = await open(context, "yahtzee --position 6+/45/66666/0");
  const faces = () => Promise.all([11, 21, 22, 23].map((at) => game.tile(at).locator(".face").textContent()));
  await game.settled();
  assert.deepEqual(await faces(), ["+30", "0", "0", "0"]);
  assert.equal(await game.text("#moves .words"), "sixes score 30, and 35 as the upper bonus, and 100 as a Yahtzee bonus");
  await game.play("sixes");
  assert.deepEqual(await faces(), ["30", "35", "100", "165"]);
});

test("Yahtzee marks every move that ties for best", async (context) => {
  const game = await open(context, "yahtzee --position Y/0/12345/2");
  await game.settled();
  // With only the Yahtzee box open, one die is as good as another, and as none.
  const best = await game.texts("#moves button:has(.note:text-is('best')) .name");
  assert.deepEqual(best.sort(), ["keep1", "keep2", "keep3", "keep4", "keep5", "reroll"]);
});

test("Yahtzee's kept dice stay in their places, and stay picked", async (context) => {
  const game = await open(context, "yahtzee --position C/0/12366/2", { hash: "rolls=pick" });
  const dice = () => game.page.locator("#board .tile:has(.die)").evaluateAll((tiles) => tiles.map((tile) => tile.querySelectorAll(".pip").length + (tile.matches(".selected") ? "*" : "")).join(" "));
  await game.press(game.tile(1), game.tile(4), game.tile(3), game.tile(5));
  await game.play("5 1");
  assert.equal(await dice(), "5 2* 1 6* 6*");
  await game.press(game.tile(1), game.tile(0), game.tile(5));
  assert.equal(await game.moves(), "keep266 5 1 keep566");
  await game.press("#history [data-moves='0']");
  assert.equal(await dice(), "1 2* 3 6* 6*");
});

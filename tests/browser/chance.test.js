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

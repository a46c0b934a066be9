// The person moves on their own turn, and on no other.

import assert from "node:assert/strict";
import { test } from "node:test";

import { isFirefox, open } from "./explorer.js";

for (const delay of [0, 700]) {
  test(`clicks and keys on the turn of a solver that takes ${delay} ms are ignored`, async (context) => {
    const game = await open(context, "tic_tac_toe", { hash: "solver=second", delay });
    await game.settled();
    await game.page.evaluate(async () => {
      const tiles = /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll("#board .tile"));
      tiles[0].click();
      tiles[1].click();
      await new Promise((resolve) => setTimeout(resolve, 200));
      tiles[2].click();
      /** @type {HTMLElement} */ (document.querySelector("#moves button")).click();
      dispatchEvent(new KeyboardEvent("keydown", { key: "b" }));
    });
    await game.settled();
    assert.deepEqual([await game.moves(), await game.text("#turn")], ["1 5", "Your move, as X."]);
  });
}

test("a double click makes one move", { skip: isFirefox }, async (context) => {
  const game = await open(context, "connect_four --width 4 --height 4");
  await game.settled();
  await game.tile(0).dblclick({ delay: 80 });
  await game.settled();
  await game.page.locator("#moves button").first().dblclick({ delay: 80 });
  await game.settled();
  assert.match(await game.moves(), /^1 \d$/);
});

test("the solver does not move for a side that the arrow keys pass, and Tab lets it go on", async (context) => {
  const game = await open(context, "tic_tac_toe");
  await game.settled();
  await game.page.press("#solver", "ArrowDown");
  assert.equal(await game.phase(), "paused");
  await game.page.press("#solver", "ArrowDown");
  await game.settled();
  assert.deepEqual([await game.address(), await game.text("#history")], [{ after: "", solver: "second" }, "start"]);
  await game.page.press("#solver", "ArrowUp");
  await game.page.press("#solver", "Tab");
  await game.settled();
  assert.equal(await game.moves(), "1");
});

test("Back undoes the move and the reply, and elsewhere the solver moves or is paused", async (context) => {
  const game = await open(context, "tic_tac_toe", { hash: "solver=second" });
  await game.play("1 9");
  await game.press("#back");
  assert.equal(await game.moves(), "1 5");
  await game.press("#back", "#forward");
  assert.equal(await game.moves(), "1 5");

  await game.press("#history [data-moves='1']", game.tile(2));
  assert.deepEqual([await game.moves(), await game.text("#turn")], ["1", "Paused before the solver's move. Press Resume."]);
  await game.press("#pause");
  assert.equal(await game.moves(), "1 5");

  await game.type("x../.../...");
  await game.settled();
  assert.deepEqual(await game.address(), { position: "x../.../...", after: "5", solver: "second" });
  await game.page.goBack();
  await game.page.locator("#history [aria-current][data-moves='2']").waitFor();
});

test("a change of sides keeps the history, and each move stays with whoever made it", async (context) => {
  const game = await open(context, "tic_tac_toe", { hash: "solver=first" });
  const makers = () => game.page.locator("#history button[title]").evaluateAll((steps) => steps.map((step) => String(step.getAttribute("title")).split(" plays")[0]));
  await game.settled();
  await game.page.selectOption("#solver", "second");
  await game.settled();
  const credits = ["X (the solver)", "O (the solver)"];
  assert.deepEqual([await game.moves(), await makers()], ["1 5", credits]);
  assert.equal(await game.text("#last"), "The solver, as X, played 1 (top left). The solver played 5 (centre).");
  await game.page.reload();
  await game.play("9");
  assert.deepEqual(await makers(), [...credits, "X (you)", "O (the solver)"]);

  await game.press("#back");
  await game.page.selectOption("#solver", "first");
  await game.settled();
  assert.deepEqual([await game.phase(), await game.moves(), await makers()], ["paused", "1 5", [...credits, "X (you)", "O (the solver)"]]);
});

test("a change of sides does not hand over the win", async (context) => {
  const game = await open(context, "tic_tac_toe", { hash: "after=1+2+5+3+9&solver=first" });
  const told = async () => [await game.verdict(), await game.text("#turn"), await game.text("#standing .side"), await game.text("#last")];
  const before = await told();
  assert.deepEqual(before.slice(0, 3), ["bad: X wins: three in a row.", "The game is over. You lose.", "X (the solver)|O (you)"]);
  await game.page.selectOption("#solver", "second");
  assert.deepEqual(await told(), [...before.slice(0, 3), "The solver, as X, played 9 (bottom right)."]);
});

test("an address that is refused leaves the solver its side", async (context) => {
  const game = await open(context, "tic_tac_toe", { hash: "after=1+5&solver=second" });
  await game.settled();
  await game.page.evaluate(() => (location.hash = "after=zz&solver=first"));
  await game.page.locator("#message", { hasText: "'zz'" }).waitFor();
  assert.equal(await game.page.inputValue("#solver"), "second");
});

test("Enter in an untouched Position leaves the game as it is", async (context) => {
  const game = await open(context, "quixo --size 3", { hash: "after=a1-c1" });
  await game.settled();
  await game.page.press("#position", "Enter");
  await game.settled();
  assert.deepEqual([await game.moves(), await game.text("#turn")], ["a1-c1", "O is to move."]);
});

test("a slow solver shows that it thinks, and can be paused or taken back", async (context) => {
  const game = await open(context, "tic_tac_toe", { hash: "solver=second", delay: 1500 });
  await game.settled();
  await game.poke(game.tile(0));
  await game.page.locator("#turn", { hasText: "The solver is thinking…" }).waitFor();
  await game.poke("#pause");
  await game.settled();
  assert.deepEqual([await game.phase(), await game.moves()], ["paused", "1"]);
  await game.press("#back");
  assert.deepEqual([await game.phase(), await game.moves()], ["waiting", ""]);
});

test("a solver that fails, or that could keep the turn for ever, pauses", async (context) => {
  const limited = await open(context, "connect_four --max-states 1000", { hash: "solver=first" });
  await limited.press(limited.tile(0));
  assert.deepEqual([await limited.phase(), await limited.moves()], ["paused", ""]);
  assert.match(await limited.text("#message"), /1,000/);

  const circling = await open(context, "game_graph", { input: "from,to,keeps_turn\na,b,true\nb,a,true\n", hash: "solver=first" });
  await circling.settled();
  assert.deepEqual([await circling.phase(), await circling.moves()], ["paused", "b a"]);
});

for (const [wins, loses] of [["go left", "go_left"], ["go_left", "go left"]]) {
  test(`the best move leads to "${wins}", and not to "${loses}"`, async (context) => {
    const game = await open(context, "game_graph", { input: `from,to\nstart,${loses}\nstart,${wins}\n${loses},end\n` });
    for (const best of ["#moves button:has-text('best')", "#best", "#line button"]) {
      await game.press("#start", best);
      assert.equal(await game.text("#board"), wins);
    }
    await game.page.reload();
    assert.deepEqual([await game.verdict(), await game.text("#board")], ["good: The first player wins.", wins]);
  });
}

test("a refused position and its error stay while a slow one is solved", async (context) => {
  const game = await open(context, "connect_four", { hash: "position=44444433333352", delay: 1000 });
  await game.page.locator("#verdict .working").waitFor({ state: "attached" });
  await game.type("4459");
  await game.settled();
  assert.match(await game.text("#message"), /move 4, '9', is not one of the 7 columns/);
  assert.ok(await game.isOnScreen("#message"));
  assert.equal(await game.page.inputValue("#position"), "4459");
});

test("on the empty board of 7×6, which takes long, an error stays and nothing is held up", async (context) => {
  const game = await open(context, "connect_four");
  await game.page.locator("#verdict .working").waitFor();
  await game.type("4459");
  await game.page.waitForTimeout(1000);
  assert.ok(await game.isOnScreen("#message"));
  assert.equal(await game.page.inputValue("#position"), "4459");
  await game.type("445566");
  await game.page.locator("#verdict", { hasText: "X wins in 1 move." }).waitFor();
  assert.ok(!(await game.isOnScreen("#message")));
});

test("the address keeps the position and the options", async (context) => {
  const game = await open(context, "tic_tac_toe");
  await game.page.selectOption("#solver", "second");
  await game.press("#values", game.tile(0));
  await game.page.reload();
  await game.settled();
  const { page } = game;
  assert.deepEqual([await page.inputValue("#solver"), await page.isChecked("#values")], ["second", false]);
  assert.deepEqual([await page.inputValue("#position"), await game.text("#verdict, .badge, .value")], ["x../.o./...", ""]);
});

test("a bad address gives its error, and the start", async (context) => {
  const game = await open(context, "tic_tac_toe", { hash: "after=5+5" });
  await game.page.locator("#message", { hasText: "Move 2, '5', is not legal" }).waitFor();
  await game.settled();
  assert.deepEqual([await game.moves(), await game.isOnScreen("#message")], ["", true]);
});

/** @type {[string, number][]} */
const RANDOM_GAMES = [["tic_tac_toe", 1], ["kalah --holes 3 --seeds 3", 0], ["pig --goal 20", 1]];
for (const [command, solver] of RANDOM_GAMES) {
  test(`random clicks in ${command} never move for the solver or the dice`, async (context) => {
    const game = await open(context, command, { hash: `solver=${["first", "second"][solver]}&seed=1`, delay: 20 });
    await game.settled();
    const { checked, faults } = await game.page.evaluate(async (solver) => {
      let seed = 2024;
      /** @param {number} count */
      const random = (count) => (seed = (seed * 48271) % 2147483647) % count;
      const groups = ["#board", "#board", "#board", "#moves", "#moves", "#line", "#history", "#buttons"];
      const addresses = new Set();
      for (let click = 0; click < 300; click++) {
        const buttons = document.querySelectorAll(`${groups[random(groups.length)]} button:not([hidden])`);
        if (buttons.length) /** @type {HTMLElement} */ (buttons[random(buttons.length)]).click();
        await new Promise((resolve) => setTimeout(resolve, [0, 0, 5, 20, 60, 200][random(6)]));
        addresses.add(location.hash);
      }

      // Each move of the solver's must be a best one, and each roll the one that the seed gives.
      /** @type {(about: string, after: string[], seed: number) => Promise<any>} */
      const ask = async (about, after, seed) => {
        const body = JSON.stringify({ about, after, seed });
        return (await fetch("/ask", { method: "POST", headers: { "Content-Type": "application/json" }, body })).json();
      };
      const [checked, faults] = [new Set(), /** @type {string[]} */ ([])];
      for (const address of addresses) {
        const fields = new URLSearchParams(address.slice(1));
        const [moves, seed] = [fields.get("after")?.split(" ").filter(Boolean) ?? [], Number(fields.get("seed"))];
        for (const [at, move] of moves.entries()) {
          const [before, key] = [moves.slice(0, at), `${seed} ${moves.slice(0, at + 1)}`];
          const board = checked.has(key) ? null : await ask("board", before, seed);
          if (!board || (board.roll === null && board.side !== solver)) continue;
          checked.add(key);
          /** @type {{move: string, id: number, best: boolean}[]} */
          const ratings = await ask("moves", before, seed);
          if (!ratings.some((rating) => rating.move === move && (rating.best || rating.id === board.roll))) faults.push(key);
        }
      }
      return { checked: checked.size, faults };
    }, solver);
    assert.deepEqual(faults, []);
    assert.ok(checked >= 2, `only ${checked} replies were made`);
  });
}

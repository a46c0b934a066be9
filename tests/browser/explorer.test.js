// The explorer's page, in headless Chromium. The examples must have been built with the feature
// `explore`. `CHROMIUM` may name the browser, and `EXAMPLES` the folder of the examples.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { after, test } from "node:test";

import { chromium } from "playwright-core";

const examples = process.env.EXAMPLES ?? join(import.meta.dirname, "../../target/debug/examples");
const executablePath = process.env.CHROMIUM ?? execFileSync("sh", ["-c", "command -v chromium"]).toString().trim();
const browser = await chromium.launch({ executablePath });
after(() => browser.close());

/**
 * Starts an example's server, and opens its page.
 * @param {import("node:test").TestContext} context
 * @param {string} command The example's name, and any options.
 */
async function open(context, command, input = "") {
  const [example, ...options] = command.split(" ");
  const server = spawn(join(examples, example), ["explore", "--port", "0", "--quiet", ...options], { stdio: ["pipe", "pipe", "inherit"] });
  context.after(() => server.kill());
  server.stdin.end(input);
  const address = String((await once(server.stdout, "data"))[0]).trim();
  const page = await browser.newPage();
  page.on("pageerror", (error) => assert.fail(error));
  await page.goto(address);
  return page;
}

/**
 * @param {import("playwright-core").Page} page
 * @param {number} moves
 */
async function settled(page, moves) {
  await page.locator(`#history [aria-current][data-key="${moves}"]`).waitFor();
  await page.locator("#line .working").waitFor({ state: "detached" });
}

test("tic-tac-toe is played to a draw by clicking, and its address restores a position", async (context) => {
  const page = await open(context, "tic_tac_toe");
  await settled(page, 0);
  await page.selectOption("#solver", "second");
  for (const moves of [2, 4, 6, 8, 9]) {
    await page.locator("#board button[aria-label$=': draw']").first().click();
    await settled(page, moves);
  }
  assert.equal(await page.textContent("#verdict"), "The game is over: it is a draw.");
  assert.equal(await page.locator("#board .first").count(), 5);

  await page.keyboard.press("ArrowLeft");
  await settled(page, 8);
  const [address, position] = [page.url(), await page.inputValue("#position")];
  await page.goto("about:blank");
  await page.goto(address);
  await settled(page, 8);
  assert.equal(await page.inputValue("#position"), position);
  await page.locator("#stats", { hasText: "765" }).waitFor();
});

test("a bad position gives a message, and a narrow screen needs no scrolling sideways", async (context) => {
  const page = await open(context, "tic_tac_toe");
  await page.setViewportSize({ width: 320, height: 600 });
  await settled(page, 0);
  await page.fill("#position", "xxx/xxx/xxx");
  await page.keyboard.press("Enter");
  await page.locator("#message:visible", { hasText: "the players take turns" }).waitFor();
  assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
});

test("names stay text", async (context) => {
  const page = await open(context, "game_graph", "from,to\n<b>x</b>,<i>y</i>\n");
  await settled(page, 0);
  assert.equal(await page.textContent("#board"), "<b>x</b>");
  assert.equal(await page.textContent("#moves .name"), "<i>y</i>");
  assert.equal(await page.locator("b, i").count(), 0);
});

test("an expected value is rounded to fit its tile, and a button rolls", async (context) => {
  const page = await open(context, "yahtzee --position YC/0/11346/2");
  await settled(page, 0);
  assert.deepEqual(await page.locator("#board .badge").allTextContents(), ["23.3", "17.3"]);
  await page.locator("#moves button").first().click();
  await settled(page, 1);
  await page.getByRole("button", { name: "Roll", exact: true }).click();
  await settled(page, 2);
  assert.notEqual(await page.inputValue("#position"), "YC/0/11346/2");
});

test("an exact score keeps every digit on its tile", async (context) => {
  const page = await open(context, "coin_line", "1234.5\n0.25\n");
  await settled(page, 0);
  assert.deepEqual(await page.locator("#board .badge").allTextContents(), ["1234.25", "-1234.25"]);
});

test("a slow position shows that it is worked on, and holds nothing up", async (context) => {
  const page = await open(context, "connect_four");
  await page.locator("#verdict .working").waitFor();
  await page.fill("#position", "445566");
  await page.keyboard.press("Enter");
  await page.locator("#verdict", { hasText: "wins in 1 move" }).waitFor();
});

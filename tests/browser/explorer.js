// Opens an example's page in a headless browser. The examples must have been built with the feature `explore`.
//
//   EXAMPLES  their folder
//   BROWSER   the path of Chromium, or of Firefox
//   TOUCH=1   taps in place of clicks

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { after } from "node:test";

// Version 1.66 sends Firefox a command that it does not know, so `package.json` asks for 1.63.
import { chromium, firefox } from "playwright-core";

/** @import {Locator, Page} from "playwright-core" */

const root = join(import.meta.dirname, "../..");
const examples = process.env.EXAMPLES ?? join(root, "target/debug/examples");
const executablePath = process.env.BROWSER ?? execFileSync("sh", ["-c", "command -v chromium"]).toString().trim();
/** Its driver cannot tap, double-click or choose a theme. */
export const isFirefox = executablePath.includes("firefox");
const browser = await (isFirefox ? firefox.launch({ executablePath, channel: "moz-firefox" }) : chromium.launch({ executablePath }));
after(() => browser.close());

export const PHONE = { width: 320, height: 600 };

/**
 * @param {import("node:test").TestContext} context
 * @param {string} command The example's name, and any options.
 */
export async function serve(context, command, { input = "", port = "0" } = {}) {
  const [example, ...options] = command.split(" ").map((word) => word.replaceAll("~", " "));
  const server = spawn(join(examples, example), ["explore", "--port", port, "--quiet", ...options], { cwd: root, stdio: ["pipe", "pipe", "inherit"] });
  context.after(() => server.kill());
  server.stdin.end(input);
  return { server, address: String((await once(server.stdout, "data"))[0]).trim() };
}

/**
 * Starts an example's server, and opens its page. In `command`, `~` is a space within an argument.
 * @param {import("node:test").TestContext} context
 * @param {string} command
 * @param {{input?: string, hash?: string, delay?: number, touch?: boolean}} how `delay` holds back each value, in milliseconds.
 */
export async function open(context, command, { input = "", hash = "", delay = 0, touch = process.env.TOUCH === "1" } = {}) {
  const { server, address } = await serve(context, command, { input });
  const page = await browser.newPage({ hasTouch: touch });
  /** @type {Error[]} */
  const errors = [];
  page.on("pageerror", (error) => errors.push(error));
  context.after(() => page.close().then(() => assert.deepEqual(errors, [])));
  await page.addInitScript((delay) => {
    const { fetch } = window;
    window.fetch = async (url, request) => {
      if (String(request?.body).includes('"about":"value"')) await new Promise((resolve) => setTimeout(resolve, delay));
      return fetch(url, request);
    };
  }, delay);
  await page.goto(`${address}#${hash}`);
  return new Explorer(page, server, touch);
}

export class Explorer {
  /**
   * @param {Page} page
   * @param {import("node:child_process").ChildProcess} server
   * @param {boolean} touch
   */
  constructor(page, server, touch) {
    this.page = page;
    this.server = server;
    this.touch = touch;
  }

  /** Waits until the page has every answer, and will do nothing more by itself. */
  async settled() {
    await this.page.waitForFunction(() => {
      const isStill = ["waiting", "paused", "over"].includes(document.body.dataset.phase ?? "");
      return isStill && !document.querySelector("#game[aria-busy=true], #verdict .working, #line .working, #moves .working");
    });
  }

  /** Presses at once, even where the page says that it will do nothing. @param {string | Locator} target */
  async poke(target) {
    await (typeof target === "string" ? this.page.locator(target) : target)[this.touch ? "tap" : "click"]({ force: true });
  }

  /** @param {...(string | Locator)} targets */
  async press(...targets) {
    for (const target of targets) {
      await this.settled();
      // Quick taps on one place are a double click.
      if (this.touch) await this.page.waitForTimeout(450);
      await this.poke(target);
    }
    await this.settled();
  }

  /** Plays moves from the list. @param {string} names */
  async play(names) {
    await this.press(...names.split(" ").map((name) => this.page.locator("#moves button", { has: this.page.getByText(name, { exact: true }) })));
  }

  /** @param {"first" | "last"} which The best move each time, or the worst. */
  async playOut(which) {
    await this.settled();
    while ((await this.phase()) !== "over") await this.press(this.page.locator("#moves button")[which]());
  }

  /** @param {string} position */
  async type(position) {
    await this.page.fill("#position", position);
    await this.page.keyboard.press("Enter");
  }

  /** @param {number} at */
  tile(at) {
    return this.page.locator("#board .tile").nth(at);
  }

  /** @param {string} selector */
  texts(selector) {
    return this.page.locator(selector).allTextContents();
  }

  /** @param {string} selector */
  async text(selector) {
    return (await this.texts(selector)).join("|");
  }

  /** The result, after its sign. */
  async verdict() {
    await this.settled();
    return `${await this.page.getAttribute("#verdict span", "class")}: ${await this.text("#verdict")}`;
  }

  phase() {
    return this.page.getAttribute("body", "data-phase");
  }

  address() {
    return this.page.evaluate(() => Object.fromEntries(new URLSearchParams(location.hash.slice(1))));
  }

  /** The names of the moves so far. */
  async moves() {
    return (await this.address()).after;
  }

  /** The numbers on the board that a badge covers, or whose badge is wider than its tile. */
  covered() {
    return this.page.locator("#board .numbered:has(.badge)").evaluateAll((tiles) =>
      tiles.flatMap((tile) => {
        const [face, badge] = [".face", ".badge"].map((part) => /** @type {HTMLElement} */ (tile.querySelector(part)));
        const [whole, number, value] = [tile, face, badge].map((element) => element.getBoundingClientRect());
        // Digits reach about 0.4 em to either side of their middle.
        const [middle, reach] = [(number.top + number.bottom) / 2, 0.4 * parseFloat(getComputedStyle(face).fontSize)];
        return (value.top < middle + reach && value.bottom > middle - reach) || value.width > whole.width + 1 ? [face.textContent] : [];
      }),
    );
  }

  /** @param {string} selector */
  isOnScreen(selector) {
    return this.page.locator(selector).evaluate((element) => {
      const { top, bottom, height } = element.getBoundingClientRect();
      return height > 0 && top >= 0 && bottom <= innerHeight;
    });
  }
}

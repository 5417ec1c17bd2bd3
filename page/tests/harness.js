// Drives the page in the Chromium on PATH, or the one named by CHROMIUM.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { after } from "node:test";
import { gzipSync } from "node:zlib";
import { chromium } from "playwright-core";
import { BINARY, fileHost, intercept, serve, SITE } from "./hosts.js";

/** Only a hang takes this long, however busy the machine. */
const PATIENCE_MS = Number(process.env.PATIENCE_MS ?? 180_000);

export const PHONE = { viewport: { width: 375, height: 667 }, hasTouch: true };
export const SIDEWAYS = { viewport: { width: 667, height: 331 }, hasTouch: true };
export const TABLET = { viewport: { width: 820, height: 1180 }, hasTouch: true };

const scratch = mkdtempSync(join(tmpdir(), "dicerace-"));
const browser = await launch();

/** The headless shell does half the work of the whole browser, so it is used where it is installed and will do. */
export function launch({ args = [], isWhole = false } = {}) {
  const names = isWhole ? ["chromium"] : ["chromium-headless-shell", "chromium"];
  const onPath = names.flatMap((name) => process.env.PATH.split(delimiter).map((folder) => join(folder, name)));
  return chromium.launch({
    executablePath: process.env.CHROMIUM ?? onPath.find(existsSync),
    args: ["--disable-background-networking", "--disable-component-update", "--disable-quic", ...args],
    timeout: PATIENCE_MS,
  });
}

after(async () => {
  await browser.close();
  rmSync(scratch, { recursive: true });
});

/** Runs the command line in the scratch folder, and returns what it printed. */
export function dicerace(...args) {
  return execFileSync(BINARY, args, { cwd: scratch, input: "", encoding: "utf8", stdio: "pipe", maxBuffer: 2 ** 26 });
}

/** The path of a file in the scratch folder, which is written if there are contents. */
export function scratchFile(name, contents) {
  if (contents !== undefined) writeFileSync(join(scratch, name), contents);
  return join(scratch, name);
}

/** A blank page. The test fails if it ever throws, breaks its security policy or asks for anything outside `home`. */
export async function blankPage(t, home, { inBrowser = browser, ...options } = {}) {
  const context = await inBrowser.newContext({ reducedMotion: "reduce", ...options });
  const page = await context.newPage();
  const trouble = [];
  context.setDefaultTimeout(PATIENCE_MS);
  page.on("pageerror", (error) => trouble.push(error.message));
  page.on("console", (line) => line.text().includes("Content Security Policy") && trouble.push(line.text()));
  const isOwn = (address) => [home, "blob:", "data:"].some((beginning) => address.startsWith(beginning));
  context.on("request", (request) => isOwn(request.url()) || trouble.push(`asked for ${request.url()}`));
  t.after(async () => {
    await context.close();
    assert.deepEqual(trouble, []);
  });
  return page;
}

/**
 * The page, from a host of its own unless there is an `address`. `args` are those of `serve`. `dice` seeds every game
 * that it starts, unless it is null. `stored` is what the browser has kept from earlier visits.
 */
export async function visit(t, { args = [], hash = "", dice = 1, stored = {}, address, ...options } = {}) {
  const home = address ?? (SITE ? (await fileHost(t)).address : await serve(t, args));
  const catalog = SITE && args.length > 0 && (await (await fetch(`${await serve(t, args)}api/v1/games`)).text());
  const localStorage = Object.entries(stored).map(([name, value]) => ({ name, value }));
  const storageState = {
    cookies: [],
    origins: localStorage.length > 0 ? [{ origin: new URL(home).origin, localStorage }] : [],
  };
  const page = await blankPage(t, home, { storageState, ...options });
  await page.context().addInitScript(intercept, { seed: dice, catalog });
  await page.goto(home + hash);
  await page.locator("main > :visible").waitFor();
  return page;
}

export async function anotherTab(page, address = page.url()) {
  const tab = await page.context().newPage();
  await tab.goto(address);
  await tab.locator("main > :visible").waitFor();
  return tab;
}

/** The part of a link that holds a game. */
export const fragment = (contents) => `#game=${gzipSync(JSON.stringify(contents)).toString("base64url")}`;

export async function openLink(page, shared, choice) {
  await page.goto(page.url().split("#")[0] + fragment({ format: 1, ...shared }));
  await page.getByRole("dialog").getByRole("button", { name: choice }).click();
  await page.waitForURL(/#(play|table|design)$/);
}

/** Opens a list of what was put aside, and returns the row that has this text. */
export async function earlier(page, list, text) {
  if ((await page.locator(list).getAttribute("open")) === null) await page.locator(`${list} summary`).click();
  return page.locator(`${list} .reopen`).filter({ hasText: text });
}

/** Holds back requests on these routes until the function that it returns is called. */
export async function hold(page, ...routes) {
  await page.evaluate((held) => (window.requests.hold = held), routes);
  return () =>
    page.evaluate(() => {
      window.requests.hold = [];
      window.requests.held.splice(0).forEach((release) => release());
    });
}

/** Has the next request on a route fail as its host can, even after a reload, and returns what the page should say. */
export async function failOnce(page, route) {
  await page.evaluate((failing) => (sessionStorage.failOnce = failing), route);
  return SITE ? "needs more memory" : "Is `dicerace serve` still running?";
}

export async function savedGame(page) {
  return JSON.parse(readFileSync((await download(page, "Save to a file")).path, "utf8"));
}

export function button(page, name) {
  return page.getByRole("button", { name });
}

/** Opens the view of the draft's file, and returns its editor. */
export async function rulesFile(page) {
  const editor = page.getByLabel("Rules file");
  await page.locator("#file").waitFor();
  if (await editor.isHidden()) await page.locator("#file > summary").click();
  return editor;
}

export async function writeRules(page, text) {
  await (await rulesFile(page)).fill(text);
}

export function designSquare(page, number) {
  return page.locator(`#design-board [data-square="${number}"]`);
}

/** Picks a square in Design, and presses one of the things that it can do. */
export async function makeSquare(page, number, purpose) {
  await designSquare(page, number).click();
  await shows(page, "#square-title:visible", new RegExp(`^Square ${number}$`));
  await page.locator("#purposes").getByRole("button", { name: purpose }).click();
}

/** Waits until the element has this text. */
export async function shows(page, selector, text) {
  await page.locator(selector).filter({ hasText: text }).first().waitFor();
}

/** Presses a button that downloads, and returns the file's suggested name and where it now is. */
export async function download(page, name) {
  const [file] = await Promise.all([page.waitForEvent("download"), button(page, name).click()]);
  return { name: file.suggestedFilename(), path: await file.path() };
}

/** Presses a button that asks for a file, and gives it one. */
export async function upload(page, name, path) {
  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), button(page, name).click()]);
  await chooser.setFiles(path);
}

/** Starts the chosen game from the lobby, at the fast speed. */
export async function start(page) {
  await button(page, "Start the race!").click();
  await page.getByLabel("Fast").check();
}

/** Opens a save from the terminal in which people stand on `squares` and will throw `throws`. */
export async function stage(page, game, squares, throws) {
  const path = scratchFile("staged.json", "");
  dicerace("play", game, "--at", squares, "--dice", throws, "--save", path);
  await upload(page, "Open a saved game", path);
  await awaitTurn(page);
}

/** Waits until a person must choose or the game is over, and says whether it goes on. */
export async function awaitTurn(page) {
  await page.locator('#actions [aria-disabled="false"]:visible, #play-again:visible').first().waitFor();
  return !(await page.locator("#play-again").isVisible());
}

/** Takes the last action on the menu, and waits for the next choice. */
export async function takeTurn(page) {
  await page.locator("#actions button").last().click();
  return awaitTurn(page);
}

/**
 * The square under each token on the board, by seat, or the score on each bar. A crowd spills over its tile, so it is
 * found by its middle.
 */
export async function tokenSquares(page) {
  const scores = await page.locator(".score b").allTextContents();
  if (scores.length > 0) return scores.map(Number);
  return page.locator(".token").evaluateAll((tokens) => {
    const tiles = [...document.querySelectorAll("#play-board .tiles rect")];
    const squareUnder = (token) => {
      const crowd = tokens.filter(({ dataset }) => dataset.square === token.dataset.square);
      const places = crowd.map((one) => one.transform.baseVal.consolidate().matrix);
      const mean = (axis) => places.reduce((sum, place) => sum + place[axis], 0) / places.length;
      return Number(tiles.find((tile) => tile.isPointInFill(new DOMPoint(mean("e"), mean("f")))).dataset.square);
    };
    return tokens.toSorted((a, b) => a.dataset.seat - b.dataset.seat).map(squareUnder);
  });
}

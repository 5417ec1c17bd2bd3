// No tap, button or second tab may lose a game or a draft.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import test from "node:test";
import {
  anotherTab,
  awaitTurn,
  button,
  dicerace,
  download,
  earlier,
  failOnce,
  PHONE,
  scratchFile,
  shows,
  start,
  takeTurn,
  tokenSquares,
  upload,
  visit,
  writeRules,
} from "./harness.js";

const stepping = (goal) =>
  scratchFile("steps.toml", `name = "Steps"\n[board]\ngoal = ${goal}\n[[actions]]\nname = "step"\nmove = 1`);

/** Taps whichever button is in the place of the actions, every 300 ms of a stopped clock. */
async function keepTapping(page, taps) {
  for (let tap = 0; tap < taps; tap += 1) {
    await page.locator(".actions button:visible").dispatchEvent("click");
    await page.locator('#slow[data-waiting="0"]').waitFor({ state: "attached" });
    await page.clock.runFor(300);
  }
}

async function stopClock(page) {
  await awaitTurn(page);
  await page.clock.install();
  await page.clock.pauseAt(Date.now() + 600_000);
}

async function reopen(page, list, name) {
  await (await earlier(page, list, name)).click();
}

test("a child who keeps tapping sees the win, and Play again waits for a pause", async (t) => {
  const page = await visit(t, { args: [stepping(3)], ...PHONE });
  await start(page);
  await stopClock(page);
  await keepTapping(page, 15);
  assert.match(await page.locator("#turn").textContent(), /wins!/);
  await page.clock.runFor(1200);
  await keepTapping(page, 2);
  assert.deepEqual(await tokenSquares(page), [0]);
  await button(page, "New game").click();
  await reopen(page, "#earlier-games", "wins!");
  await shows(page, "#turn", "wins!");
});

test("a run of taps does not take the next person's turn", async (t) => {
  const page = await visit(t, { args: [stepping(20)], ...PHONE });
  await button(page, "Add a player").click();
  await start(page);
  await stopClock(page);
  await keepTapping(page, 6);
  assert.deepEqual(await tokenSquares(page), [1, 0]);
  assert.ok(await page.getByText("Stop tapping").isVisible());
  await page.clock.runFor(700);
  assert.ok(await page.getByText("Stop tapping").isHidden());
  await keepTapping(page, 2);
  assert.deepEqual(await tokenSquares(page), [1, 1]);
});

test("tapping that never stops does not hold up the next turn for ever", async (t) => {
  const page = await visit(t, { args: [stepping(20)], ...PHONE });
  await button(page, "Add a player").click();
  await start(page);
  await stopClock(page);
  await keepTapping(page, 16);
  assert.deepEqual(await tokenSquares(page), [1, 1]);
});

test("every way to begin a game leaves a way back to the one in hand", async (t) => {
  const page = await visit(t, { args: [stepping(20)] });
  const save = scratchFile("other.json", "");
  dicerace("play", "goose", "--save", save);
  const ways = [
    () => button(page, "Start the race!").click(),
    () => page.getByLabel("Name of player 1").press("Enter"),
    () => upload(page, "Open a saved game", save),
    () =>
      page
        .getByRole("link", { name: "Design" })
        .click()
        .then(() => button(page, "Play it!").click())
        .then(() => button(page, "Start the race!").click()),
  ];
  await start(page);
  for (const [index, begin] of ways.entries()) {
    await takeTurn(page);
    await button(page, "New game").click();
    await begin();
    await button(page, "New game").click();
    await page.reload();
    await reopen(page, "#earlier-games", "Steps");
    await awaitTurn(page);
    assert.deepEqual(await tokenSquares(page), [index + 1]);
    assert.equal(await page.locator("#story li").count(), index + 1);
  }
});

test("a game that fails to resume stays kept, to try again, download or remove", async (t) => {
  const page = await visit(t, { args: [stepping(20)] });
  await start(page);
  await takeTurn(page);
  const cause = await failOnce(page, "resume");
  await page.reload();
  await shows(page, "#notice", cause);
  await start(page);
  await button(page, "New game").click();
  await reopen(page, "#earlier-games", "1 turn");
  await awaitTurn(page);
  assert.deepEqual(await tokenSquares(page), [1]);

  await button(page, "New game").click();
  await start(page);
  await button(page, "New game").click();
  assert.equal(JSON.parse(readFileSync((await download(page, "Download Steps")).path, "utf8")).turns, 1);
  await button(page, "Remove Steps").click();
  page.once("dialog", (dialog) => dialog.accept());
  await button(page, "Delete Steps").click();
  assert.ok(await page.locator("#earlier-games").isHidden());
});

test("two tabs share one game, and keep two games apart", async (t) => {
  const older = await visit(t, { args: [stepping(20)] });
  await start(older);
  await takeTurn(older);
  const newer = await anotherTab(older);
  await takeTurn(newer);
  await takeTurn(newer);
  await shows(older, "#standings", "On 3");
  await takeTurn(older);
  await shows(newer, "#standings", "On 4");

  await button(newer, "New game").click();
  await start(newer);
  await takeTurn(newer);
  await takeTurn(older);
  await newer.reload();
  await shows(newer, "#standings", "On 1");
  const third = await anotherTab(older);
  await button(third, "New game").click();
  await reopen(third, "#earlier-games", "1 turn");
  await shows(third, "#standings", "On 1");
});

test("an older tab shows the newer draft, and one that missed the news keeps both", async (t) => {
  const older = await visit(t, { args: [stepping(20)] });
  const newer = await anotherTab(older);
  const text = (goal) => `[board]\ngoal = ${goal}`;
  for (const [tab, goal] of [
    [newer, 30],
    [older, 40],
  ]) {
    await tab.getByRole("link", { name: "Design" }).click();
    await tab.locator(`#design-board [data-square="${goal - 10}"]`).waitFor();
    await writeRules(tab, text(goal));
  }
  await newer.locator('#design-board [data-square="40"]').waitFor();

  await older.addInitScript(() => addEventListener("storage", (event) => event.stopImmediatePropagation()));
  await older.reload();
  await older.locator('#design-board [data-square="40"]').waitFor();
  await writeRules(newer, text(50));
  await older.waitForFunction(() => JSON.stringify(localStorage).includes("goal = 50"));
  await writeRules(older, text(60));
  await older.reload();
  await older.locator('#design-board [data-square="60"]').waitFor();
  await reopen(older, "#earlier-drafts", "Goal 50");
  assert.equal(await older.getByLabel("Rules file").inputValue(), text(50));
});

test("with storage full the page says so, and drops no work to make room", async (t) => {
  const page = await visit(t, { args: [stepping(20)] });
  await start(page);
  await takeTurn(page);
  await button(page, "New game").click();
  await page.evaluate(() => {
    Storage.prototype.setItem = () => {
      throw new DOMException("full", "QuotaExceededError");
    };
  });
  await button(page, "Start the race!").click();
  await shows(page, "#notice:visible", "cannot keep your work");
  await page.reload();
  await button(page, "Carry on with Steps").click();
  assert.deepEqual(await tokenSquares(page), [1]);
});

test("a cut-off save is called that", async (t) => {
  const page = await visit(t);
  dicerace("play", "--save", scratchFile("whole.json", ""));
  await upload(
    page,
    "Open a saved game",
    scratchFile("cut.json", readFileSync(scratchFile("whole.json")).subarray(0, 300)),
  );
  await shows(page, "#notice", "its end is missing");
});

// What the page of 0.1.0 kept in the browser's storage must open whole in every later version.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import test from "node:test";
import {
  awaitTurn,
  button,
  download,
  scratchFile,
  shows,
  takeTurn,
  tokenSquares,
  visit,
  rulesFile,
} from "./harness.js";

const stored = JSON.parse(
  readFileSync(new URL("../../tests/fixtures/browser-storage-1.json", import.meta.url), "utf8"),
);
const kept = (name) => JSON.parse(stored[`dicerace.v1.${name}`]);

test("a kept game goes on where it stood, with its story, switches and seats", async (t) => {
  const page = await visit(t, { stored });
  await awaitTurn(page);
  assert.deepEqual(await tokenSquares(page), [10, 7, 38]);
  assert.equal(await page.locator("#turn").textContent(), "Zoë’s turn");
  assert.equal(await page.locator("#speech").textContent(), "Bear throws 2 and moves from 5 to 7.");
  assert.equal(await page.locator("#dice").getAttribute("aria-label"), "Last move: 2");
  assert.deepEqual(await page.locator("#story li").allTextContents(), kept("race").story.toReversed());
  assert.equal(readFileSync((await download(page, "Save to a file")).path, "utf8"), kept("race").save);
  const switches = ["Hints", "Win odds", "Fast"].map((name) => page.getByLabel(name).isChecked());
  assert.deepEqual(await Promise.all(switches), [true, false, true]);
  await takeTurn(page);
  assert.deepEqual(await tokenSquares(page), [10, 7, 42]);

  await button(page, "New game").click();
  assert.ok(await page.getByRole("radio", { name: /^Chutes and Ladders/ }).isChecked());
  const seats = await page
    .locator("#seats li")
    .evaluateAll((cards) => cards.map((card) => card.querySelectorAll("input")).map(([a, b]) => [a.value, b.checked]));
  assert.deepEqual(seats, [
    ["Ann", false],
    ["", true],
    ["Zoë", false],
  ]);
});

test("a kept draft opens unfinished, with its last good board, its starting version and its pace", async (t) => {
  const page = await visit(t, { stored, hash: "#design" });
  const editor = await rulesFile(page);
  await page.locator('#design-board [data-square="120"]').waitFor();
  assert.equal(await editor.inputValue(), kept("draft").text);
  assert.equal(await page.locator("#draft-name").textContent(), "chutes-and-ladders.toml");
  assert.equal(await page.getByLabel("A turn takes").inputValue(), "30");
  await editor.fill(kept("draft").lastGood);
  await shows(page, "#turns-change", "longer");
});

test("a tab's own game opens in that tab, and the later one of another tab is kept too", async (t) => {
  const page = await visit(t);
  const own = JSON.stringify({ ...kept("race"), story: ["This tab's own."] });
  await page.evaluate(
    ([key, latest, mine]) => (localStorage.setItem(key, latest), sessionStorage.setItem(key, mine)),
    ["dicerace.v1.race", stored["dicerace.v1.race"], own],
  );
  await page.reload();
  await button(page, "Carry on with Chutes and Ladders").click();
  assert.deepEqual(await page.locator("#story li").allTextContents(), ["This tab's own."]);
  await button(page, "New game").click();
  await page.getByText("Earlier games").click();
  await button(page, /^A kept game/).click();
  await awaitTurn(page);
  assert.equal(await page.locator("#story li").count(), kept("race").story.length);
});

test("a server started with the same game as then opens on the kept game", async (t) => {
  const page = await visit(t, { stored, args: [scratchFile("chutes-and-ladders.toml", kept("featured"))] });
  assert.ok(await page.locator("#table").isVisible());
});

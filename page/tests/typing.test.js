// What is typed in Design reaches the file whole, and what is refused does not reach it at all.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import test from "node:test";
import { button, designSquare, download, hold, makeSquare, scratchFile, shows, visit } from "./harness.js";

const FORTY = 'name = "Forty"\n[board]\ngoal = 40\n';

async function design(t) {
  const page = await visit(t, { args: [scratchFile("forty.toml", FORTY)], hash: "#design" });
  await shows(page, "#method", "Solved");
  return page;
}

const fileOf = async (page) => readFileSync((await download(page, /^Download$/)).path, "utf8");

async function typeOver(field, text) {
  await field.selectText();
  await field.pressSequentially(text);
}

test("a number that is refused leaves nothing of its first digits", async (t) => {
  const page = await design(t);
  const amount = page.locator("#amount");
  for (const [square, kind, typed, fault] of [
    [20, "Ladder", "99", "Square 99 is off the board"],
    [5, "Ladder", "99", "Square 99 is off the board"],
    [20, "Ladder", "9", "must end on a higher square"],
    [30, "Chute", "35", "must end on a lower square"],
  ]) {
    await makeSquare(page, square, kind);
    await amount.pressSequentially(typed);
    await shows(page, "#square-fault", fault);
    assert.equal(await fileOf(page), FORTY);
    await button(page, "Done").click();
  }

  await makeSquare(page, 5, "Ladder");
  await amount.pressSequentially("30");
  await typeOver(amount, "99");
  await page.getByLabel("Words").pressSequentially("Beanstalk");
  assert.match(await fileOf(page), /name = "Beanstalk"\njumps = \{ 5 = 30 \}/);

  await makeSquare(page, 12, "Forward");
  const before = await fileOf(page);
  for (const typed of ["77", "7x"]) {
    await typeOver(amount, typed);
    assert.equal(await fileOf(page), before);
  }
  await typeOver(page.getByRole("spinbutton", { name: "goal" }), "50.5");
  assert.equal(await fileOf(page), before);
});

test("a square keeps its words and icon when its kind changes", async (t) => {
  const page = await design(t);
  await makeSquare(page, 7, "Miss a turn");
  await page.getByLabel("Words").fill("Mud");
  await button(page, "💤").click();
  for (const kind of ["Back", "Roll again", "Chance card", "Safe", "Nothing", "Forward", "Ladder"]) {
    await page.locator("#purposes").getByRole("button", { name: kind }).click();
    if (kind === "Ladder") await designSquare(page, 30).click();
    if (kind === "Nothing") assert.doesNotMatch(await fileOf(page), /rules|7/);
    else assert.match(await fileOf(page), /name = "Mud"\n(on = \[7\]\n)?icon = "💤"/, kind);
  }
  await makeSquare(page, 8, "Back");
  assert.equal((await fileOf(page)).match(/Mud/g).length, 1);
});

test("words are not cut short by a click that comes before they are all in the file", async (t) => {
  const page = await design(t);
  await makeSquare(page, 7, "Miss a turn");
  await shows(page, "#square-rule", /miss/i);
  const release = await hold(page, "edit");
  await page.getByLabel("Words").pressSequentially("Stuck in the mud");
  await page.locator("#square-title").click();
  await page.waitForFunction(() => window.requests.held.length > 0);
  await page.evaluate(() => window.requests.held.shift()());
  await page.waitForFunction(() => document.getElementById("rules-text").value.includes('name = "S"'));
  await shows(page, "#method", "Solved");
  await button(page, "💤").click();
  await typeOver(page.getByLabel("Name", { exact: true }), "Frog pond");
  const file = page.waitForEvent("download");
  await button(page, /^Download$/).click();
  await button(page, "Play it!").click();
  await release();
  const text = readFileSync(await (await file).path(), "utf8");
  assert.match(text, /name = "Frog pond"[^]*name = "Stuck in the mud"\non = \[7\]\nicon = "💤"/);
  await shows(page, "#games .game:has(:checked)", "Frog pond");
});

// Making a board without opening its file.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import test from "node:test";
import { button, designSquare, dicerace, download, makeSquare, PHONE, scratchFile, shows, visit } from "./harness.js";

const LADDERS = dicerace("show", "chutes-and-ladders");

async function design(t, args = [], options = {}) {
  const page = await visit(t, { args, hash: "#design", ...options });
  await shows(page, "#method", "Solved");
  assert.ok(await page.getByLabel("Rules file").isHidden());
  return page;
}

const fileOf = (page) => page.getByLabel("Rules file").inputValue();
const written = (page, text) =>
  page.waitForFunction((part) => document.getElementById("rules-text").value.includes(part), text);
const solved = (rules, ...args) => JSON.parse(dicerace("analyze", scratchFile("made.toml", rules), "--json", ...args));

test("a teacher makes a named board of 40 on a phone, and plays it", async (t) => {
  const page = await design(t, ["goose"], PHONE);
  await button(page, "New board").click();
  await designSquare(page, 100).waitFor();
  await page.getByLabel("Name", { exact: true }).fill("Frog pond");
  await page.waitForFunction(() => document.querySelector('[name="about"]').value === "The first to reach 100 wins.");
  await page.getByLabel("Description").fill("Hop to 100!");
  await written(page, "Hop to {goal}!");
  await page.getByRole("spinbutton", { name: "goal" }).fill("40");
  await page.getByRole("combobox", { name: "Dice" }).selectOption("Two dice");
  await page.getByRole("combobox", { name: "Finish" }).selectOption("bounce");
  await page.getByLabel("Landing on another player").selectOption("bump");
  await written(page, 'occupied = "bump"');
  await makeSquare(page, 7, "Miss a turn");
  await page.getByLabel("Words").pressSequentially("Stuck in the mud");
  await button(page, "💤").click();
  await shows(page, "#design-board .icon", "💤");
  assert.match(
    await fileOf(page),
    /goal = 40\novershoot = "bounce"[^]*"2d6"[^]*name = "Stuck in the mud"\non = \[7\]\nicon = "💤"\nskip = 1/,
  );
  assert.equal((await download(page, /^Download$/)).name, "frog-pond.toml");

  await button(page, "Play it!").click();
  await shows(page, "#games .game:has(:checked)", "Frog pondHop to 40!");
  await page.getByLabel("Name of player 1").fill("Ann");
  await button(page, "Start the race!").click();
  await shows(page, "#game-name", "Frog pond");
  await shows(page, "#turn", "Ann");
});

test("a square can be given each thing to do, and Undo takes it back", async (t) => {
  const page = await design(t);
  const blank = await fileOf(page);
  await page.getByLabel("Landing on another player").selectOption("bump");
  const purposes = {
    Forward: "forward",
    Back: "back",
    "Miss a turn": "skip",
    "Roll again": "again",
    "Chance card": "other",
    Safe: "safe",
  };
  for (const [index, [purpose, sign]] of Object.entries(purposes).entries()) {
    await makeSquare(page, 11 + 10 * index, purpose);
    await page.locator(`#design-board .${sign}[data-square="${11 + 10 * index}"]`).waitFor();
  }
  await makeSquare(page, 4, "Ladder");
  await designSquare(page, 35).click();
  await page.locator('#design-board .ladder[data-from="4"][data-to="35"]').waitFor();
  await makeSquare(page, 88, "Chute");
  await page.getByLabel("Down to square").fill("200");
  await shows(page, "#square-fault", "Square 200 is off the board.");
  await page.getByLabel("Down to square").fill("66");
  await page.locator('#design-board .chute[data-from="88"][data-to="66"]').waitFor();
  await shows(page, "#findings", "Nothing wrong found");

  await designSquare(page, 21).click();
  await shows(page, '#purposes [aria-pressed="true"]', /^Back$/);
  await page.getByLabel("Squares back").fill("5");
  await written(page, '"square - 5"');
  while (await button(page, "Undo").isEnabled()) await button(page, "Undo").click();
  assert.equal(await fileOf(page), blank);
});

test("a picked square says what it does to the length, and can be cleared", async (t) => {
  const page = await design(t, ["chutes-and-ladders"]);
  const { turns } = solved(LADDERS, "--impact").impact[0];
  await designSquare(page, 87).click();
  await shows(page, "#square-effect", `It makes a game ${turns.toFixed(1)} turns longer.`);
  assert.equal(await page.getByLabel("Down to square").inputValue(), "24");
  await button(page, "Nothing").click();
  await shows(page, "#turns-change", `${turns.toFixed(1)} shorter`);
  assert.equal(await fileOf(page), LADDERS.replace("87 = 24, ", ""));
  await designSquare(page, 100).click();
  await shows(page, "#jump-help", "The game ends on the goal");
});

test("shrinking a board offers to drop what no longer fits", async (t) => {
  const page = await design(t, ["chutes-and-ladders"]);
  await page.getByRole("spinbutton", { name: "goal" }).fill("40");
  await button(page, "Drop what no longer fits").waitFor();
  assert.equal(await page.locator("#faults li:visible").count(), 0);
  await button(page, "Drop what no longer fits").click();
  await designSquare(page, 41).waitFor({ state: "detached" });
  assert.match(await fileOf(page), /# The boxed game[^]*\{ 1 = 38, 4 = 14, 9 = 31 \}[^]*\{ 16 = 6 \}/);
  assert.ok(await button(page, "Drop what no longer fits").isHidden());
});

test("a board is invented for some minutes, tuned to others, and an impossible wish is explained", async (t) => {
  const page = await design(t);
  const wish = async (minutes, action) => {
    await page.getByRole("dialog").getByLabel("Minutes").fill(minutes);
    await button(page, action).click();
  };
  await button(page, "Invent one for me").click();
  await page.getByRole("dialog").getByLabel("Squares").fill("60");
  await page.getByRole("dialog").getByLabel("Players").fill("3");
  await wish("8", "Invent a new board");
  await shows(page, "#jump-help", "A game for 3 players lasts");
  await written(page, "goal = 60");
  const invented = await fileOf(page);
  assert.ok(Math.abs(solved(invented).turns.mean - 48) <= 1);

  await shows(page, "#method", "Solved");
  await button(page, "Invent one for me").click();
  await wish("600", "Tune this board");
  await shows(page, "dialog", /No board of .* the nearest length reached is/);
  await wish("8.5", "Tune this board");
  await shows(page, "#jump-help", /^Moved \d+→\d+ to/);
  assert.ok(Math.abs(solved(await fileOf(page)).turns.mean - 51) <= 1.02);
  await button(page, "Undo").click();
  assert.equal(await fileOf(page), invented);
});

test("an unwinnable board is marked and cannot be started", async (t) => {
  const walled = `name = "Wall"\n[board]\ngoal = 20\n[[rules]]\nname = "wall"\non = [5, 6, 7, 8, 9, 10]\nto = 0`;
  const page = await design(t, [scratchFile("wall.toml", walled)]);
  assert.ok((await page.locator("#unwinnable").isVisible()) && (await button(page, "Play it!").isDisabled()));
  await page.getByRole("link", { name: "Play" }).click();
  await shows(page, "#games .game:has(:checked)", "Nobody can win");
  assert.ok(await button(page, "Start the race!").isDisabled());
  await page.getByRole("link", { name: "Design" }).click();
  await makeSquare(page, 7, "Nothing");
  await page.locator("#unwinnable").waitFor({ state: "hidden" });
  assert.ok(await button(page, "Play it!").isEnabled());
});

test("fairness and the further questions are answered in words", async (t) => {
  const page = await design(t, ["shots-and-lattes"]);
  await shows(page, "#fairness-words", "whoever goes first wins 56% of games");
  await page.getByText("More questions").click();
  await page.getByLabel("Is it over by turn").fill("12");
  const { within } = JSON.parse(dicerace("analyze", "shots-and-lattes", "--within", "12", "--json"));
  await shows(page, "#answers", `by turn 12 in ${(100 * within).toFixed(4)}% of games`);
  await shows(page, "#answers", /start player 2 on \d.*The lead changes.*shot.*latte.*chance of ever landing/s);
});

test("Print board prints one page of the sheet alone, and Report is the command's", async (t) => {
  const page = await design(t, ["chutes-and-ladders"]);
  await page.evaluate(() => (window.print = () => (window.wasPrinted = true)));
  await page.getByLabel("A turn takes").fill("20");
  await button(page, "Print board").click();
  await page.waitForFunction(() => window.wasPrinted);
  assert.match(await page.locator("#paper").textContent(), /How long will it take.*at\s20\sseconds/s);
  for (const format of ["A4", "Letter"])
    assert.equal((await page.pdf({ format })).toString("latin1").match(/\/Type \/Page\b/g).length, 1);

  const report = await download(page, "Report");
  dicerace("analyze", "chutes-and-ladders", "--report", "report.html");
  assert.equal(report.name, "chutes-and-ladders-report.html");
  assert.equal(readFileSync(report.path, "utf8"), readFileSync(scratchFile("report.html"), "utf8"));
});

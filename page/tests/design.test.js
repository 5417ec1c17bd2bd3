import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import test from "node:test";
import {
  button,
  dicerace,
  download,
  hold,
  scratchFile,
  shows,
  upload,
  visit,
  designSquare,
  makeSquare,
  rulesFile,
} from "./harness.js";
import { SITE } from "./hosts.js";

const LADDERS = dicerace("show", "chutes-and-ladders");

async function design(t, game = "chutes-and-ladders") {
  const page = await visit(t, { args: [game], hash: "#design" });
  await page.locator("#design-board svg").waitFor();
  return { page, editor: await rulesFile(page) };
}

function analysis(...args) {
  return JSON.parse(dicerace("analyze", "--brief", "--json", ...args));
}

test("a broken file is marked at its line, keeps its board, and can be mended", async (t) => {
  const { page, editor } = await design(t);
  await shows(page, "#method", "Solved");
  const broken = LADDERS.replace("goal = 100", "gaol = 100");
  await editor.fill(broken);
  await shows(page, "#faults", /Error on line 11.*Did you mean goal/);
  assert.equal(await page.locator("#rules-lines > :nth-child(11).faulty mark").textContent(), "gaol");
  assert.equal(await page.locator("#design-board [data-square]").count(), 101);
  assert.ok(await button(page, "Play it!").isDisabled());

  await page.reload();
  await designSquare(page, 100).waitFor();
  assert.equal(await editor.inputValue(), broken);

  await button(page, "Error on line 11").click();
  await page.keyboard.type("goal");
  await shows(page, "#method", "Solved");
  assert.equal(await editor.inputValue(), LADDERS);
  assert.equal(await page.locator(".faulty, #faults li, #stale:visible").count(), 0);
  assert.equal(await page.locator("#rules-lines").textContent(), LADDERS.replaceAll("\n", ""));
});

test("a number field edits the file, and the figures show the change", async (t) => {
  const { page, editor } = await design(t);
  await page.getByRole("spinbutton", { name: "sides" }).fill("12");
  const [before, after] = [analysis("chutes-and-ladders"), analysis("chutes-and-ladders", "--set", "sides=12")];
  const gap = ({ wins }) => 100 * (wins[0] - wins[1]);
  await shows(page, "#turns-change", new RegExp(`^${(before.turns.mean - after.turns.mean).toFixed(1)} shorter`));
  assert.equal(await page.locator("#turns").textContent(), after.turns.mean.toFixed(1));
  await shows(page, "#gap-change", `${(gap(after) - gap(before)).toFixed(1)} less fair`);
  assert.equal(await editor.inputValue(), LADDERS.replace("sides = 6", "sides = 12"));

  await page.getByLabel("A turn takes").fill("30");
  assert.equal(await page.locator("#minutes").textContent(), (after.turns.mean / 2).toFixed(1));
});

test("Undo and Redo go in small steps through typing, fields and clicks", async (t) => {
  const { page, editor } = await design(t);
  const withRule = `${LADDERS}[[rules]]\nname = "nap"\non = [2]\nskip = 1\n`;
  await editor.press("Control+End");
  await editor.pressSequentially(withRule.slice(LADDERS.length));
  await button(page, "Play it!").click();
  await button(page, "Start the race!").click();
  await button(page, "Roll").waitFor();
  await page.getByRole("link", { name: "Design" }).click();
  await editor.press("x");
  await button(page, "Undo").click();
  assert.equal(await editor.inputValue(), withRule);
  await button(page, "Redo").click();
  assert.equal(await editor.inputValue(), `${withRule}x`);
  await editor.press("Control+z");
  await page.keyboard.press("Control+z");
  await page.keyboard.press("Control+z");
  await page.keyboard.type("2\n");
  const typed = withRule.replace(/1\n$/, "2\n");
  assert.equal(await editor.inputValue(), typed);
  assert.ok(await button(page, "Redo").isDisabled());

  await shows(page, "#method", "Solved");
  await makeSquare(page, 4, "Nothing");
  await page.locator('#design-board [data-from="4"]').waitFor({ state: "detached" });
  const sides = page.getByRole("spinbutton", { name: "sides" });
  await sides.press("ArrowUp");
  await sides.press("ArrowUp");
  await shows(page, "#rules-lines", "sides = 8");
  await page.keyboard.press("Control+z");
  await shows(page, "#method", "Solved");
  assert.equal(await sides.inputValue(), "7");
  await page.keyboard.press("Meta+z");
  await page.keyboard.press("Control+z");
  assert.equal(await editor.inputValue(), typed);
  await page.keyboard.press("Control+y");
  await page.keyboard.press("Control+Shift+z");
  assert.equal(await editor.inputValue(), typed.replace("4 = 14, ", "").replace("sides = 6", "sides = 7"));
});

test("old findings never stand beside a broken file", async (t) => {
  const { page, editor } = await design(t);
  await shows(page, "#findings", "Nothing wrong found");
  await editor.fill("[board");
  await shows(page, "#faults", "Error on line 1");
  assert.equal(await page.locator("#findings").textContent(), "Not checked.");
});

test("a stopped server is not blamed on the file", { skip: SITE && "there is no server" }, async (t) => {
  const { page, editor } = await design(t);
  await editor.fill("[board");
  await shows(page, "#faults", "Error on line 1");
  await page.route("**/api/v1/*", (route) => route.abort());
  await editor.fill(LADDERS);
  await shows(page, "#unanswered", "Is `dicerace serve` still running?");
  assert.equal(await page.locator("#method").textContent(), "No answer");
  assert.equal(await page.locator(".faulty, #faults li, #stale:visible").count(), 0);
  await page.unroute("**/api/v1/*");
  await shows(page, "#findings", "Nothing wrong found");
  assert.ok(await page.locator("#unanswered").isHidden());
});

test("a draft survives a reload, downloads as a rules file and plays at once", async (t) => {
  const { page, editor } = await design(t);
  const draft = LADDERS.replace("Chutes and Ladders", "My game");
  await editor.fill(draft);
  await page.reload();
  const file = await download(page, /^Download$/);
  assert.deepEqual([file.name, readFileSync(file.path, "utf8")], ["my-game.toml", draft]);
  await button(page, "Play it!").click();
  await button(page, "Start the race!").click();
  await button(page, "Roll").waitFor();
  assert.equal(await page.locator("#game-name").textContent(), "My game");
});

test("a changed draft is replaced only with consent, by a file in any usual encoding", async (t) => {
  const { page, editor } = await design(t);
  await editor.fill(`${LADDERS}# mine`);
  page.once("dialog", (dialog) => dialog.dismiss());
  await button(page, "Start from this").click();
  assert.match(await editor.inputValue(), /# mine/);

  page.once("dialog", (dialog) => dialog.accept());
  const saved = Buffer.from('\ufeffname = "Café"\r\n[board]\r\ngoal = 20\r\n', "utf16le");
  await upload(page, "Open a file", scratchFile("notepad.toml", saved));
  await shows(page, "#draft-name", "notepad.toml");
  assert.equal(await editor.inputValue(), 'name = "Café"\n[board]\ngoal = 20\n');
});

test("a game too large to solve is sampled, and says so", async (t) => {
  const crowded = dicerace("show", "goose").replace("players = 3", "players = 8");
  const { page } = await design(t, scratchFile("crowded.toml", crowded));
  await shows(page, "#method", /^Sample of [\d,]+ games$/);
  assert.match(await page.locator("#turns").textContent(), /^≈ \d/);
});

test("a slow solution takes the place of the sample that came first", async (t) => {
  const { page } = await design(t);
  await shows(page, "#method", "Solved");
  const release = await hold(page, "analyze");
  await page.getByRole("spinbutton", { name: "goal" }).fill("120");
  await shows(page, "#method", "Sample of");
  await release();
  await shows(page, "#method", "Solved");
  assert.match(await page.locator("#turns").textContent(), /^\d/);
});

test("findings, landings and best actions are shown", async (t) => {
  const { page } = await design(t, "hundred");
  await shows(page, "#findings", /Warning on line \d+.*65/);
  await page.getByLabel("Best action").check();
  await page.locator("#design-board .action-1").first().waitFor();
  const { strategy } = JSON.parse(dicerace("analyze", "hundred", "--json"));
  assert.deepEqual(await page.locator("#design-board .caption").allTextContents(), Object.values(strategy));
  await page.getByLabel("Landings", { exact: true }).check();
  await shows(page, "#design-board-note", /never.*under 0\.\d+.*Landings on each square/);
});

test("the key on the cursor's line is explained, and every key is listed", async (t) => {
  const { page, editor } = await design(t);
  await page.getByText("Every key").click();
  await shows(page, "#keys", /Under rules.*skip: Turns to miss\.skip = 1/s);
  await editor.evaluate((input) => {
    input.focus();
    input.setSelectionRange(input.value.indexOf("jumps"), input.value.indexOf("jumps"));
  });
  await editor.press("ArrowRight");
  await shows(page, "#key-help", /^jumps: Ladders and chutes/);
  await editor.press("ArrowUp");
  await shows(page, "#key-help", /^name: What the rule is called/);
});

// What was put aside, or came by link, can be found again as it last stood.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import test from "node:test";
import {
  anotherTab,
  awaitTurn,
  button,
  designSquare,
  dicerace,
  download,
  earlier,
  openLink,
  scratchFile,
  shows,
  start,
  takeTurn,
  visit,
  writeRules,
} from "./harness.js";

const board = (goal) => `name = "My board"\n[board]\ngoal = ${goal}\n`;
const linked = (goal) => ({ rules: { name: "my-board.toml", text: board(goal) } });
const downloaded = async (page, name) => readFileSync((await download(page, name)).path, "utf8");
const cards = (page) => page.locator("#games .game").filter({ hasText: "My board" }).count();

async function putAside(page, text) {
  await writeRules(page, text);
  page.once("dialog", (dialog) => dialog.accept());
  await button(page, "New board").click();
  await designSquare(page, 100).waitFor();
}

test("an earlier draft is listed and downloaded as another tab has left it", async (t) => {
  const page = await visit(t, { hash: "#design" });
  await writeRules(page, board(30));
  const tab = await anotherTab(page);
  await putAside(page, board(30));
  await (await earlier(page, "#earlier-drafts", "Goal 30")).waitFor();
  await writeRules(tab, board(40));
  await shows(page, "#earlier-drafts", "Goal 40");
  assert.equal(await downloaded(page, "Download My board"), board(40));
});

test("an earlier game is downloaded as it stands, even in a tab that missed the news", async (t) => {
  const page = await visit(t);
  await start(page);
  await takeTurn(page);
  const tab = await anotherTab(page);
  await button(page, "New game").click();
  await start(page);
  await button(page, "New game").click();
  await page.addInitScript(() => addEventListener("storage", (event) => event.stopImmediatePropagation()));
  await page.reload();
  await (await earlier(page, "#earlier-games", "1 turn")).waitFor();
  await takeTurn(tab);
  await page.waitForFunction(() => JSON.stringify(localStorage).includes("2 turns"));
  assert.equal(JSON.parse(await downloaded(page, "Download Hundred")).turns, 2);
});

test("earlier drafts are told apart, and one that was removed comes back after a reload", async (t) => {
  const page = await visit(t, { hash: "#design" });
  await putAside(page, `${board(30)}[[rules]]\nname = "ladder"\njumps = { 3 = 9 }`);
  await putAside(page, board(40).replace("My board", "Frog pond"));
  await (await earlier(page, "#earlier-drafts", "My board Goal 30 · 1 ladder, 0 chutes")).waitFor();
  assert.equal((await download(page, "Download Frog pond")).name, "frog-pond.toml");
  await button(page, "Remove Frog pond").click();
  await button(page, "New board").click();
  await page.reload();
  await (await earlier(page, "#earlier-drafts", "Frog pond Removed")).click();
  await button(page, "Frog pond Goal 40").click();
  await designSquare(page, 41).waitFor({ state: "detached" });
});

test("every board from a link stays in the list of games until it is removed", async (t) => {
  const page = await visit(t, { stored: { "dicerace.v1.received": JSON.stringify(linked(20).rules) } });
  for (const goal of [21, 22, 21]) await openLink(page, linked(goal), "Play it");
  assert.equal(await cards(page), 3);
  await openLink(await anotherTab(page), linked(23), "Play it");
  await page.reload();
  await (await earlier(page, "#received-boards", "Goal 22")).click();
  assert.equal(await cards(page), 4);
  await page.locator("#games .game:has(:checked) [data-square='22']").waitFor();
  await page.locator("#received-boards li", { hasText: "Goal 22" }).getByTitle("Remove").click();
  assert.equal(await cards(page), 3);
  await page.reload();
  await (await earlier(page, "#received-boards", "Removed")).waitFor();
  assert.equal(await cards(page), 3);
});

test("every board opened in Design from a link is kept, unchanged and through Undo", async (t) => {
  const page = await visit(t, { hash: "#design" });
  for (let goal = 21; goal <= 28; goal += 1) await openLink(page, linked(goal), "Open in Design");
  await button(page, "Undo").click();
  await designSquare(page, 28).waitFor({ state: "detached" });
  await page.reload();
  for (const goal of [21, 28]) await (await earlier(page, "#earlier-drafts", `Goal ${goal}`)).waitFor();
  assert.equal(await page.locator("#earlier-drafts li").count(), 7);
});

test("a game received in its first turn is kept when more are opened", async (t) => {
  const page = await visit(t);
  const saveOf = (players, fields) => {
    const rules = scratchFile("ask.toml", `${board(20)}[[rules]]\nname = "card"\non = [3]\noptional = true\nto = 9`);
    dicerace("play", rules, "--players", players, "--save", scratchFile("sent.json", ""));
    return JSON.stringify({ ...JSON.parse(readFileSync(scratchFile("sent.json"), "utf8")), ...fields });
  };
  const throwOfThree = { action: "roll", move: 3, low: 3, high: 3, doubles: false, dice: [3], since: [] };
  await openLink(page, { save: saveOf("Ann,Bo", { format: 2, open_move: throwOfThree }) }, "Carry on");
  await shows(page, "#question", "Does Ann take it");
  for (let more = 1; more <= 7; more += 1) await openLink(page, { save: saveOf(`Cy${more},Di`) }, "Carry on");
  await button(page, "New game").click();
  await (await earlier(page, "#earlier-games", "Cy1")).waitFor();
  await (await earlier(page, "#earlier-games", "Ann")).click();
  await awaitTurn(page);
  await shows(page, "#question", "Does Ann take it");
});

import assert from "node:assert/strict";
import test from "node:test";
import { awaitTurn, button, scratchFile, shows, stage, takeTurn, tokenSquares, visit } from "./harness.js";

const CARDS = `[board]
goal = 20
[constants]
red = [3, 8]
[[rules]]
name = "card"
when = "square in red"
optional = true
roll = [-2, 4]
labels = { -2 = "a storm", 4 = "a gale" }
to = "square + rolled"
[[rules]]
name = "pit"
on = [5]
lose = true
`;
const cards = scratchFile("cards.toml", CARDS);

const choices = (page) => page.locator("#actions button").evaluateAll((buttons) => buttons.map(({ value }) => value));

test("a question stops the move, lasts through a reload, and is told with its answer as one move", async (t) => {
  const page = await visit(t);
  await stage(page, cards, "0", "3,4");
  await takeTurn(page);
  await page.reload();
  await shows(page, "#question", "Card! Does Player 1 take it");
  assert.deepEqual([await choices(page), await tokenSquares(page)], [["yes", "no"], [3]]);
  await page.getByLabel("Hints").check();
  await shows(page, "#actions .best", "Best");

  await button(page, /^Yes/).click();
  await button(page, /^Roll/).waitFor();
  assert.deepEqual(await tokenSquares(page), [7]);
  assert.equal(await page.locator("#dice").textContent(), "a gale");
  assert.match((await page.locator("#story li").allTextContents()).join("\n"), /^[^\n]*throws 3.*says yes.*a gale.*$/);
  assert.ok(await page.locator("#question").isHidden());
});

test("only the actions offered have buttons, and variables stand beside their player", async (t) => {
  const page = await visit(t);
  await stage(page, "pig", "0,0", "5");
  assert.deepEqual(await choices(page), ["roll"]);
  await button(page, "Roll").press("Enter");
  await shows(page, "#turn", "pot 5");
  assert.deepEqual(await choices(page), ["roll", "hold"]);
  await shows(page, "#actions :focus", "Roll");
  await takeTurn(page);
  assert.deepEqual(await page.locator("#standings .aside").allTextContents(), ["5 points", "0 points"]);
});

test("dice of two sizes are both shown", async (t) => {
  const page = await visit(t);
  await stage(
    page,
    scratchFile("mixed.toml", '[board]\ngoal = 30\n[[actions]]\nname = "roll"\nmove = "d8+d4"'),
    "0",
    "7+2",
  );
  await takeTurn(page);
  assert.equal(await page.locator("#dice").getAttribute("aria-label"), "Last move: 9, from 7 and 2");
});

test("a seat that is out leaves the board, and the rest play on without a word of it", async (t) => {
  const page = await visit(t);
  await stage(page, cards, "4,10", "1,1,2");
  for (let turn = 0; turn < 3; turn += 1) await takeTurn(page);
  await awaitTurn(page);
  assert.deepEqual(await page.locator("#standings .aside").allTextContents(), ["Out", "On 13"]);
  assert.equal(await page.locator(".token:visible").count(), 1);
  assert.equal(await page.locator("#story li").count(), 3);
});

test("a list has a field in Design", async (t) => {
  const page = await visit(t, { args: [cards], hash: "#design" });
  await page.getByRole("textbox", { name: "red", exact: true }).fill("3, 8,12");
  await shows(page, "#turns-change", /shorter|longer/);
  assert.equal(await page.getByLabel("Rules file").inputValue(), CARDS.replace("[3, 8]", "[3, 8, 12]"));
});

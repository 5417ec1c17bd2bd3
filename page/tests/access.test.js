import assert from "node:assert/strict";
import test from "node:test";
import axe from "axe-core";
import {
  awaitTurn,
  button,
  PHONE,
  shows,
  SIDEWAYS,
  stage,
  start,
  TABLET,
  takeTurn,
  tokenSquares,
  visit,
  makeSquare,
  rulesFile,
} from "./harness.js";

async function tabTo(page, target) {
  for (let presses = 0; presses < 60; presses += 1) {
    if (await target.evaluate((element) => element === document.activeElement)) return;
    await page.keyboard.press("Tab");
  }
  assert.fail(`Tab never reaches ${target}`);
}

async function assertAccessible(page) {
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate(() => window.axe.run());
  assert.deepEqual(
    violations.map(({ id, nodes }) => `${id}: ${nodes[0].target}`),
    [],
  );
  const overflow = await page.evaluate(() => document.documentElement.scrollWidth - innerWidth);
  assert.ok(overflow <= 0, `the page is ${overflow} px too wide`);
  const tooSmall = (targets) =>
    targets
      .filter((target) => Math.min(target.offsetWidth, target.offsetHeight) < 44)
      .map(({ outerHTML }) => outerHTML);
  const targets = page.locator(":is(a, button, select, summary, label:has(input), [type=text], [type=number]):visible");
  assert.deepEqual(await targets.evaluateAll(tooSmall), []);
}

test("a whole game needs only the keyboard", async (t) => {
  const page = await visit(t);
  await tabTo(page, page.getByRole("radio", { name: /^Hundred/ }));
  await page.keyboard.press("ArrowRight");
  await tabTo(page, page.getByLabel("Name of player 1"));
  await page.keyboard.type("Ann\n");
  await shows(page, "#game-name", "Shots and Lattés");
  await tabTo(page, page.getByLabel("Fast"));
  await page.keyboard.press("Space");
  await tabTo(page, button(page, "Roll"));
  while (await awaitTurn(page)) await page.keyboard.press("Enter");
  assert.ok((await tokenSquares(page)).includes(35));

  await tabTo(page, button(page, "Play again"));
  await page.keyboard.press("Enter");
  await shows(page, "#actions :focus", "Roll");
  assert.match(await page.locator("#announcer").textContent(), /wins!Bear’s turn, on square 0\./);
});

test("a ladder can be built by keyboard", async (t) => {
  const page = await visit(t, { args: ["chutes-and-ladders"], hash: "#design" });
  await page.locator("#design-board svg").waitFor();
  await tabTo(page, page.locator("#design-board"));
  for (const key of ["ArrowUp", "ArrowRight", "Enter"]) await page.keyboard.press(key);
  await page.locator("#square:focus").waitFor();
  await tabTo(page, button(page, /^Ladder$/));
  for (const key of ["Enter", "ArrowUp", "ArrowUp", "Enter"]) await page.keyboard.press(key);
  await page.locator('#design-board [data-from="2"]').waitFor();
  assert.match(await page.getByLabel("Rules file").inputValue(), /1 = 38, 2 = 22, 4 = 14/);
});

test("with reduced motion nothing is animated", async (t) => {
  const page = await visit(t, { args: ["shots-and-lattes"] });
  await page.evaluate(() => {
    window.motions = 0;
    addEventListener("animationstart", () => (window.motions += 1));
    window.requestAnimationFrame = (draw) => ((window.motions += 1), setTimeout(draw));
  });
  await start(page);
  while (await takeTurn(page));
  assert.equal(await page.evaluate(() => window.motions), 0);
});

for (const [screen, options] of Object.entries({
  "a light desktop": {},
  "a dark phone": { ...PHONE, colorScheme: "dark" },
})) {
  test(`on ${screen} every view fits, passes axe and has targets of 44 px`, async (t) => {
    const page = await visit(t, { args: ["hundred"], ...options });
    await button(page, "Add a player").click();
    await page.getByLabel("Bot plays for player 2").check();
    await assertAccessible(page);
    await button(page, "Creature of player 1").click();
    await assertAccessible(page);
    await page.keyboard.press("Escape");
    await start(page);
    await page.getByLabel("Hints").check();
    await page.getByLabel("Win odds").check();
    await takeTurn(page);
    await shows(page, "#odds-note", "Exact odds");
    await assertAccessible(page);
    await button(page, "Share").click();
    await page.getByRole("dialog").waitFor();
    await assertAccessible(page);
    await button(page, "Close").click();
    await button(page, "New game").click();
    await stage(page, "hundred", "99,3", "2");
    await button(page, /^Step/).click();
    await page.locator('#play-again[aria-disabled="false"]:visible').waitFor();
    await assertAccessible(page);
    await page.getByRole("link", { name: "Design" }).click();
    await shows(page, "#method", "Solved");
    await makeSquare(page, 7, "Forward");
    await page.getByText("More questions").click();
    await shows(page, "#answers", "each rule add");
    await rulesFile(page);
    await page.getByText("Every key").click();
    await assertAccessible(page);
    await button(page, "Invent one for me").click();
    await assertAccessible(page);
  });
}

for (const [screen, options, leastBoard] of [
  ["a phone", PHONE, 270],
  ["a phone held sideways", SIDEWAYS, 240],
  ["a tablet", TABLET, 540],
]) {
  test(`on ${screen} the board, buttons and standings are all in view, and a crowd is legible`, async (t) => {
    const page = await visit(t, options);
    await stage(page, "hundred", "42,42,42,42,42", "2");
    await page.evaluate(() => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve))));
    const parts = "#actions button, #dice, #standings li, #play-board .road, .token, .square-numbers g";
    const boxes = (selector) =>
      page.locator(selector).evaluateAll((all) => all.map((one) => one.getBoundingClientRect().toJSON()));
    for (const { left, top, right, bottom } of await boxes(parts)) {
      assert.ok(left >= 0 && top >= 0 && right <= options.viewport.width && bottom <= options.viewport.height);
    }
    const [board, ...tokens] = (await boxes("#play-board .road, .token")).map(({ width }) => width);
    assert.ok(board >= leastBoard && Math.min(...tokens) >= 19.5, `the board is ${board} px, and its tokens ${tokens}`);
    const [{ x, y, width, height }] = await boxes(".square-numbers text");
    const onTop = (point) => document.elementFromPoint(...point).textContent;
    assert.equal(await page.evaluate(onTop, [x + width / 2, y + height / 2]), "42");
  });
}

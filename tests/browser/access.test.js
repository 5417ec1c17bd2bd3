import assert from "node:assert/strict";
import test from "node:test";
import axe from "axe-core";
import { awaitTurn, button, PHONE, shows, start, takeTurn, tokenSquares, visit } from "./harness.js";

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

  await page.keyboard.press("Tab");
  await page.keyboard.press("Enter");
  await shows(page, "#actions :focus", "Roll");
  assert.match(await page.locator("#announcer").textContent(), /wins!Ann’s turn, on square 0\.$/);
});

test("a ladder can be built by keyboard", async (t) => {
  const page = await visit(t, { args: ["chutes-and-ladders"], hash: "#design" });
  await page.locator("#design-board svg").waitFor();
  await tabTo(page, page.locator("#design-board"));
  for (const key of ["ArrowUp", "ArrowRight", "Enter", "ArrowUp", "ArrowUp", "Enter"]) await page.keyboard.press(key);
  await shows(page, "#jump-help", "Added a jump from 2 to 22.");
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
  test(`on ${screen} every view fits and passes axe`, async (t) => {
    const page = await visit(t, { args: ["hundred"], ...options });
    await assertAccessible(page);
    await start(page);
    await page.getByLabel("Hints").check();
    await page.getByLabel("Win odds").check();
    await takeTurn(page);
    await shows(page, "#odds-note", "Exact odds");
    await assertAccessible(page);
    await page.getByRole("link", { name: "Design" }).click();
    await shows(page, "#method", "Solved");
    await assertAccessible(page);
  });
}

test("on a phone the whole board and its buttons are in view together", async (t) => {
  const page = await visit(t, { args: ["hundred"], ...PHONE });
  await button(page, "Start the race!").click();
  for (const part of [button(page, "Roll"), page.locator("#play-board svg")]) {
    const { x, y, width, height } = await part.boundingBox();
    assert.ok(x >= 0 && y >= 0 && x + width <= PHONE.viewport.width && y + height <= PHONE.viewport.height);
  }
});

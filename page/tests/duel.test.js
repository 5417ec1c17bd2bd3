// Perfect play on the page: the bots' skill, hints with chances, and the choices that cost most.
import assert from "node:assert/strict";
import test from "node:test";
import {
  awaitTurn,
  button,
  dicerace,
  hold,
  savedGame,
  scratchFile,
  shows,
  stage,
  start,
  upload,
  visit,
} from "./harness.js";

const pig = scratchFile("pig.toml", dicerace("show", "pig", "--set", "goal=20"));
const choose = (page, action) => page.locator(`#actions [value="${action}"][aria-disabled="false"]`).click();

test("a bot is easy, good or perfect, where there is anything to choose", async (t) => {
  const page = await visit(t, { args: [pig] });
  for (const seat of [3, 4]) {
    await button(page, "Add a player").click();
    await page.getByLabel(`Bot plays for player ${seat}`).check();
  }
  await page.getByLabel("Skill of the bot for player 2").selectOption("Easy");
  await page.getByLabel("Skill of the bot for player 4").selectOption("Perfect");
  await hold(page, "duel");
  await start(page);
  assert.deepEqual(
    (await savedGame(page)).seats.map(({ strategy }) => strategy),
    ["fastest", "random", "fastest", "duel"],
  );
  await button(page, "New game").click();
  await page.locator("#games").getByText("Chutes and Ladders").click();
  assert.equal(await page.locator("#seats select:visible").count(), 0);
});

test("a game against a perfect bot is played without waiting for the solve, and goes as in the terminal", async (t) => {
  const page = await visit(t, { args: [pig], dice: 5 });
  await page.getByLabel("Skill of the bot for player 2").selectOption("Perfect");
  await hold(page, "duel");
  await start(page);
  const played = dicerace("play", pig, "--auto", "--strategy", "duel", "--seed", "5", "--json");
  const moves = played
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  for (const { seat, action } of moves) if (seat === 1) await choose(page, action);
  assert.equal(await awaitTurn(page), false);
  assert.deepEqual(
    (await savedGame(page)).seats.map(({ square }) => square),
    moves.at(-1).squares,
  );

  // The choices wait to be judged through a reload.
  await shows(page, "#review", "Looking back");
  await page.reload();
  await shows(page, "#review", "Every choice was the best");
});

test("with a rival, hints give each choice's chance of winning", async (t) => {
  const page = await visit(t);
  await stage(page, "hundred", "40,50", "2");
  await page.getByLabel("Hints").check();
  const level = JSON.parse(dicerace("analyze", "hundred", "--at", "40,50", "--strategy", "duel", "--brief", "--json"));
  await shows(page, "#actions .best", `${(100 * level.wins[0]).toFixed(1)}% to win`);
  await shows(page, "#actions button:not(.best)", "% to win");
});

test("the finish shows the three choices that cost most, but none that was taken back", async (t) => {
  const page = await visit(t);
  const rules = '[board]\ngoal = 6\n[[actions]]\nname = "wait"\nmove = 0\n[[actions]]\nname = "roll"\nmove = "d2"';
  const save = scratchFile("slow.json", "");
  dicerace(
    "play",
    scratchFile("slow.toml", rules),
    "--players",
    "Ann,bot",
    "--at",
    "2,0",
    "--dice",
    "1,1,1,1,1,1",
    "--save",
    save,
  );
  await upload(page, "Open a saved game", save);
  await page.getByLabel("Fast").check();
  await choose(page, "wait");
  await awaitTurn(page);
  await button(page, "Take back").click();
  const kept = () => page.evaluate(() => Object.values(localStorage).join());
  assert.doesNotMatch(await kept(), /"cost"|"unjudged"/);
  while (await awaitTurn(page)) await choose(page, "wait");
  await shows(page, "#review", "The choices that cost most");
  const told = await page.locator("#review li").allTextContents();
  assert.ok(told.length === 3 && told.every((line) => line.includes("roll")), told.join("\n"));
});

for (const level of ["Easy", "Good", "Perfect"]) {
  test(`odds and hints describe one game against a bot that is ${level}`, async (t) => {
    const tiny = scratchFile(
      "tiny.toml",
      dicerace("show", "pig", "--set", "goal=12").replace("players = 2", "players = 3"),
    );
    for (const game of [pig, "hundred", tiny]) {
      const page = await visit(t, { args: [game] });
      if (game === "hundred") await button(page, "Add a player").click();
      await page.getByLabel("Bot plays for player 2").check();
      await page.getByLabel("Skill of the bot for player 2").selectOption(level);
      await start(page);
      await page.getByLabel("Hints").check();
      await page.getByLabel("Win odds").check();
      while ((await awaitTurn(page)) && (await page.locator("#actions button").count()) < 2) await choose(page, "roll");
      await shows(page, "#actions .best", "% to win");
      await shows(page, "#odds-note", "Exact odds of winning. They assume that Cat plays perfectly");
      const points = async (selector) => Number(/[\d.]+/.exec(await page.locator(selector).first().textContent()));
      const [hint, odds] = [await points("#actions .best small"), await points(".odds")];
      assert.ok(Math.abs(hint - odds) <= 0.5, `${game}: a hint of ${hint} beside odds of ${odds}`);
    }
  });
}

test("where perfect play is out of reach, the odds are those of good bots", async (t) => {
  const page = await visit(t, { args: ["pig"] });
  for (let seat = 3; seat <= 4; seat += 1) await button(page, "Add a player").click();
  await page.getByLabel("Skill of the bot for player 2").selectOption("Perfect");
  await start(page);
  await page.getByLabel("Win odds").check();
  await shows(page, "#odds-note", "Exact odds of winning. They assume that Cat, Bear, Frog and Rabbit play as a good");
  const { wins } = JSON.parse(dicerace("analyze", "pig", "--players", "4", "--brief", "--json"));
  assert.equal(await page.locator(".odds").first().textContent(), `${Math.round(100 * wins[0])}% to win`);
});

import assert from "node:assert/strict";
import test from "node:test";
import {
  awaitTurn,
  button,
  dicerace,
  download,
  failOnce,
  hold,
  savedGame,
  scratchFile,
  shows,
  stage,
  start,
  takeTurn,
  tokenSquares,
  upload,
  visit,
} from "./harness.js";

/** `tokens.test.js` plays these. */
const PLAYED_ELSEWHERE = ["ludo", "ur"];
const builtIns = JSON.parse(dicerace("games", "--json")).games;

for (const { id, name } of builtIns.filter((game) => !PLAYED_ELSEWHERE.includes(game.id))) {
  test(`${name} plays to the end that the terminal gives, and then afresh`, async (t) => {
    const page = await visit(t, { dice: 4 });
    await page.locator("#games").getByText(name, { exact: true }).click();
    await start(page);
    const moves = dicerace("play", id, "--auto", "--seed", "4", "--json").trim().split("\n");
    const own = moves.map((line) => JSON.parse(line)).filter(({ seat, action }) => seat === 1 && action);
    for (const { action } of own) await page.locator(`#actions [value="${action}"][aria-disabled="false"]`).click();
    assert.equal(await awaitTurn(page), false);

    const last = JSON.parse(moves.at(-1));
    assert.deepEqual(await tokenSquares(page), last.squares);
    assert.equal(await page.locator("#story li").count(), moves.length);
    assert.match(await page.locator("#turn").innerText(), last.won ? /wins!|You won/ : /Nobody wins/);

    await hold(page, "move");
    await button(page, "Play again").click();
    await page.locator("#actions button").first().waitFor();
    assert.deepEqual(
      await tokenSquares(page),
      last.squares.map(() => JSON.parse(moves[0]).from),
    );
    assert.equal(await page.locator("#story li").count(), 0);
  });
}

test("a reload in mid-game loses nothing", async (t) => {
  const page = await visit(t, { args: ["chutes-and-ladders"] });
  await page.getByLabel("Name of player 1").fill("Ann");
  await start(page);
  for (let turn = 0; turn < 3; turn += 1) await takeTurn(page);
  const state = async () => [
    await tokenSquares(page),
    await page.locator("#table").textContent(),
    await savedGame(page),
  ];
  const before = await state();

  await page.reload();
  await awaitTurn(page);
  assert.deepEqual(await state(), before);
  assert.equal(before[2].turns, 6);
  assert.ok(await page.getByLabel("Fast").isChecked());
});

test("a reload while a token travels keeps that move", async (t) => {
  const page = await visit(t, { reducedMotion: "no-preference" });
  await stage(page, "chutes-and-ladders", "22", "6,1");
  await button(page, "Roll").click();
  await shows(page, "#speech", "throws 6");
  await page.reload();
  await awaitTurn(page);
  assert.deepEqual(await tokenSquares(page), [84]);
});

test("a token hops square by square, then follows the chute", async (t) => {
  const page = await visit(t, { reducedMotion: "no-preference" });
  await stage(page, "chutes-and-ladders", "84", "3");
  const seen = await page.locator(".token").evaluateHandle((token) => {
    const squares = [];
    const note = (changes) => squares.push(...changes.map(({ oldValue }) => Number(oldValue)));
    new MutationObserver(note).observe(token, { attributeFilter: ["data-square"], attributeOldValue: true });
    const route = document.querySelector('#play-board [data-from="87"] .route');
    const follow = route.getPointAtLength.bind(route);
    route.getPointAtLength = (length) => (route.classList.add("followed"), follow(length));
    return squares;
  });
  await takeTurn(page);
  assert.deepEqual([...new Set(await seen.jsonValue())], [84, 85, 86, 87, 24]);
  assert.equal(await page.locator(".followed").count(), 1);
  assert.equal(await page.locator("#dice").getAttribute("aria-label"), "Last move: 3");
});

test("each rule is explained, on the screen and to a screen reader", async (t) => {
  const page = await visit(t);
  await stage(page, "hundred", "29", "4+6");
  await takeTurn(page);
  for (const place of ["#speech", "#announcer"]) {
    assert.match(await page.locator(place).textContent(), /goes from 39 to 19\.\s*A multiple of 13: go back 2 times/);
  }
});

test("a downloaded game goes on in the terminal", async (t) => {
  const page = await visit(t, { args: ["goose"] });
  await start(page);
  await takeTurn(page);
  const { path } = await download(page, "Save to a file");
  const next = JSON.parse(dicerace("play", "--resume", path, "--auto", "--json").split("\n")[0]);
  assert.equal(next.from, (await tokenSquares(page))[next.seat - 1]);
  assert.ok(next.from > 0);
});

test("a file that is no save is refused, and the game in play is kept", async (t) => {
  const page = await visit(t);
  await start(page);
  await takeTurn(page);
  const squares = await tokenSquares(page);
  await button(page, "New game").click();
  await upload(page, "Open a saved game", scratchFile("notes.txt", "milk, eggs"));
  await shows(page, "#notice", "not a dicerace saved game");
  await button(page, "Carry on with Hundred").click();
  assert.deepEqual(await tokenSquares(page), squares);
});

test("hints and odds agree with analyze", async (t) => {
  const page = await visit(t);
  await stage(page, "hundred", "94", "2");
  await page.getByLabel("Hints").check();
  await shows(page, "#actions .best", /^Step★ Best: 1\.0 turns/);
  await button(page, "New game").click();

  await stage(page, "shots-and-lattes", "12,20", "2");
  await page.getByLabel("Win odds").check();
  await shows(page, "#odds-note", "Exact odds");
  const { wins } = JSON.parse(dicerace("analyze", "shots-and-lattes", "--at", "12,20", "--json"));
  const expected = wins.map((chance) => `${Math.round(chance * 100)}% to win`);
  assert.deepEqual(await page.locator(".odds").allTextContents(), expected);
});

test("bots play by themselves, and can be paused", async (t) => {
  const endless = scratchFile("long.toml", "players = 2\n[board]\ngoal = 5000");
  const page = await visit(t, { args: [endless] });
  await page.getByLabel("Bot plays for player 1").check();
  await start(page);
  await page.locator("#story li").nth(3).waitFor({ state: "attached" });
  await button(page, "Pause").click();
  await button(page, "Go on").click();
  await page.locator("#story li").nth(8).waitFor({ state: "attached" });
  assert.ok((await tokenSquares(page)).every((square) => square > 0));
});

test("a request that fails has its cause named, and play goes on", async (t) => {
  const page = await visit(t);
  await start(page);
  const cause = await failOnce(page, "move");
  await takeTurn(page);
  await shows(page, "#notice", cause);
  await takeTurn(page);
  assert.equal((await savedGame(page)).turns, 1);
});

test("a name makes a seat a person's, unless it was switched to a bot", async (t) => {
  const page = await visit(t, { args: ["goose"] });
  await page.getByLabel("Name of player 2").pressSequentially("Bo");
  await page.getByLabel("Name of player 3").pressSequentially("Ro");
  await page.getByLabel("Bot plays for player 3").check();
  await page.getByLabel("Name of player 3").pressSequentially("b");
  await start(page);
  assert.deepEqual(
    (await savedGame(page)).seats.map(({ bot }) => bot),
    [false, false, true],
  );
});

test("seats are added, removed, named and handed to bots", async (t) => {
  const page = await visit(t, { args: ["goose"] });
  await button(page, "Add a player").click();
  await page.keyboard.type("Cat");
  await button(page, "Remove player 2").click();
  await page.reload();
  await start(page);
  const seats = (await savedGame(page)).seats.map(({ name, bot }) => [name, bot]);
  assert.deepEqual(seats, [
    ["Player 1", false],
    ["Bear", true],
    ["Cat", false],
  ]);
});

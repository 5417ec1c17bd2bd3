// Several tokens on their own boards, places, decks, and the looks of each game.
import assert from "node:assert/strict";
import test from "node:test";
import {
  awaitTurn,
  button,
  dicerace,
  hold,
  PHONE,
  savedGame,
  scratchFile,
  shows,
  stage,
  start,
  takeTurn,
  upload,
  visit,
} from "./harness.js";

const pick = (page, name) => page.locator("#games").getByText(name, { exact: true }).click();
const choose = (page, action) => page.locator(`#actions [value="${action}"][aria-disabled="false"]`).click();

/** The squares of each seat's tokens as they are drawn, least first. */
function drawnTokens(page) {
  return page.locator(".token").evaluateAll((tokens) => {
    const seats = [];
    for (const { dataset } of tokens) (seats[dataset.seat - 1] ??= []).push(Number(dataset.square));
    return seats.map((squares) => squares.sort((a, b) => a - b));
  });
}

test("a token is chosen by a tap on the board, captures, and is taken back", async (t) => {
  const page = await visit(t, PHONE);
  await stage(page, "ludo", "4+20,33", "3");
  await takeTurn(page);
  await page.reload();
  await shows(page, "#turn", "Which token moves?");
  assert.deepEqual(await page.locator("#actions button").allTextContents(), ["A 34 to go", "B capture"]);
  const [landing, rival] = [page.locator(".mark.capture .halo"), page.locator('.token[data-square="33"]')];
  const [{ x, y, width, height }, victim] = [await landing.boundingBox(), await rival.boundingBox()];
  assert.ok(Math.hypot(x + width / 2 - victim.x - victim.width / 2, y + height / 2 - victim.y - victim.height / 2) < 8);
  await page.getByLabel("Hints").check();
  await shows(page, "#actions .best", /capture★ Best: 0% risk/);
  await shows(page, "#hints-note", "next throw could capture");

  await page.locator('.mark.movable[data-choice="4 to 7"]').tap();
  await shows(page, "#speech", "back to the yard");
  await awaitTurn(page);
  assert.deepEqual(await drawnTokens(page), [
    [0, 0, 7, 20],
    [0, 0, 0, 0],
  ]);
  await button(page, "Take back").click();
  await page.locator(".mark.capture").waitFor();
  assert.deepEqual((await drawnTokens(page))[1], [0, 0, 0, 33]);
});

test("a token is chosen by keyboard, and a wall is shown and explains a lost throw", async (t) => {
  const page = await visit(t);
  await stage(page, "ludo", "30+33,5+57+57+57", "3,4");
  await button(page, "Roll").press("Enter");
  await shows(page, "#actions :focus", "A 21 to go");
  await page.keyboard.press("Tab");
  await page.keyboard.press("Enter");
  await page.locator("#play-board .wall").waitFor();
  assert.deepEqual(await page.locator(".pile").allTextContents(), ["2", "3"]);
  await choose(page, "roll");
  await shows(page, "#speech", /no token can move.*A wall is in the way/);
});

test("Ur against the good bot goes as in the terminal, and is reviewed", async (t) => {
  const rules = dicerace("show", "ur").replace("tokens = 7", "tokens = 7\nhome = 1");
  const page = await visit(t, { args: [scratchFile("short-ur.toml", rules)], dice: 3 });
  await start(page);
  assert.equal((await savedGame(page)).seats[1].strategy, "lookahead");
  const played = dicerace("play", "short-ur.toml", "--auto", "--strategy", "lookahead", "--seed", "3", "--json");
  const moves = played.trim().split("\n");
  for (const { from, to } of moves.map((line) => JSON.parse(line)).filter(({ seat }) => seat === 1)) {
    await choose(page, "throw");
    await awaitTurn(page);
    if ((await page.locator(".mark").count()) > 0) await choose(page, `${from} to ${to}`);
  }
  assert.equal(await awaitTurn(page), false);
  assert.deepEqual(await drawnTokens(page), JSON.parse(moves.at(-1)).tokens);
  await shows(page, "#review", /^(\d+) of \1 choices matched/);
});

test("the review of a game too large to solve names a chance that was missed", async (t) => {
  const path = scratchFile("missed.json", "");
  const rules = scratchFile("near.toml", dicerace("show", "ludo").replace("tokens = 4", "tokens = 4\nhome = 7"));
  dicerace("play", rules, "--players", "Ann,bot", "--at", "4+20+21+22,33", "--dice", "3,1,3", "--save", path);
  const page = await visit(t);
  await upload(page, "Open a saved game", path);
  for (const choice of ["roll", "22 to 25", "roll", "4 to 7"]) await choose(page, choice);
  await shows(page, "#review", "In round 1, a good bot in Ann’s place would have captured a token.");
});

test("Ur's dice show a mark or none", async (t) => {
  const page = await visit(t);
  await stage(page, "ur", "0,0", "2+1+2+2");
  await takeTurn(page);
  assert.deepEqual([await page.locator(".pyramid").count(), await page.locator(".pyramid circle").count()], [4, 3]);
});

test("house rules are switches in the lobby, and a ring limits the seats", async (t) => {
  const page = await visit(t, PHONE);
  await pick(page, "Ludo");
  const { y, height } = await button(page, "Start the race!").boundingBox();
  assert.ok(y + height <= PHONE.viewport.height && (await button(page, "Add a player").isDisabled()));
  await page.getByLabel("Two tokens make a wall").uncheck();
  await page.getByLabel("Three tries for a six").check();
  await start(page);
  assert.match(JSON.stringify(await savedGame(page)), /walls = 0.*capture_throw = 1.*three_tries = 1/);
});

test("play goes on for places, and only a person's win gets confetti", async (t) => {
  const steps = scratchFile("steps.toml", 'players = 3\n[board]\ngoal = 1\n[[actions]]\nname = "step"\nmove = 1');
  const page = await visit(t, { args: [steps], reducedMotion: "no-preference" });
  await page.getByLabel("Play on for places").check();
  await start(page);
  await choose(page, "step");
  await page.locator("#confetti i").first().waitFor({ state: "attached" });
  await page.locator("#finish").waitFor();
  assert.deepEqual(await page.locator("#places .place").allTextContents(), ["1st", "2nd", "3rd"]);
  assert.equal(await page.locator("#story li").count(), 2);

  await page.reload();
  await button(page, "Play again").click();
  await shows(page, "#turn", "Bear wins!");
  assert.equal(await page.locator("#confetti i").count(), 0);
});

test("a deck runs down, a pot is lost, and the hare is a hare", async (t) => {
  const page = await visit(t);
  await stage(page, "colour-trail", "0,0", "red");
  await takeTurn(page);
  await shows(page, "#decks", "37 of 38 cards left");

  await button(page, "New game").click();
  await stage(page, "pig", "10,0", "5,1");
  await choose(page, "roll");
  await shows(page, ".pot text", /^5$/);
  await choose(page, "roll");
  await shows(page, "#speech", "loses 5 points and the turn");
  await shows(page, ".pot text", /^0$/);

  await button(page, "New game").click();
  await pick(page, "Tortoise and Hare");
  await button(page, "Creature of player 2: Hare").waitFor();
});

test("on a phone a setback is told whole, and the board can be enlarged", async (t) => {
  const page = await visit(t, PHONE);
  await stage(page, "hundred", "29", "4+6");
  await takeTurn(page);
  assert.match(await page.locator("#speech").innerText(), /throws 4 \+ 6[^]*Setback![^]*A multiple of 13/);
  const width = async () => (await page.locator('#play-board rect[data-square="19"]').boundingBox()).width;
  const before = await width();
  await button(page, "Larger squares").tap();
  const { x, y } = await page.locator(".token").boundingBox();
  assert.ok((await width()) > 1.5 * before && x > 0 && x < 375 && y > 0 && y < 400);
});

test("Design gives a board tokens, routes and a deck, and the browser's own Print gives its sheet", async (t) => {
  const page = await visit(t, { args: [scratchFile("lane.toml", "players = 2\n[board]\ngoal = 9")], hash: "#design" });
  await shows(page, "#method", "Solved");
  await hold(page, "sheet");
  await page.getByText("Tokens, routes and cards").click();
  for (const [label, value] of [
    ["Tokens each", "2"],
    ["First and last square in common", "3, 7"],
    ["A deck to draw from", "1, 2, 2"],
  ]) {
    await page.getByLabel(label).fill(value);
    await page.getByLabel(label).press("Tab");
  }
  await page.locator("#design-board .routes").waitFor();
  await shows(page, "#dice-fields", "A deck of cards");
  await page.evaluate(() => dispatchEvent(new Event("beforeprint")));
  assert.match(await page.locator("#paper").textContent(), /deck/);
  assert.match(await page.getByLabel("Rules file").inputValue(), /tokens = 2\nshared = \[3, 7\][^]*deck = true/);
});

test("a link whose beginning is damaged says so, and Share warns of a board that cannot be played", async (t) => {
  const page = await visit(t, { hash: `#gme=${"H4sI".repeat(20)}` });
  await shows(page, "#notice", "This link is damaged");
  await page.getByRole("link", { name: "Design" }).click();
  await page.getByRole("spinbutton", { name: "goal" }).fill("0");
  await page.locator("#stale").waitFor();
  await button(page, "Share").click();
  await shows(page, "dialog", "cannot be played yet");
});

// What makes a family come back: creatures, dice to tap, taking back, the finish, sound and a voice.
import assert from "node:assert/strict";
import test from "node:test";
import {
  anotherTab,
  awaitTurn,
  button,
  download,
  hold,
  PHONE,
  savedGame,
  scratchFile,
  shows,
  stage,
  start,
  takeTurn,
  tokenSquares,
  visit,
} from "./harness.js";

const sprint = scratchFile("sprint.toml", 'name = "Sprint: é/1"\nplayers = 3\n[board]\ngoal = 1');
const colours = (page) =>
  page.locator("#standings .creature").evaluateAll((all) => all.map((one) => one.getAttribute("fill")));
const lines = async (page, selector) =>
  (await page.locator(selector).allInnerTexts()).map((text) => text.replace(/\s+/g, " "));

test("Back leaves the game and not the site, even in a tab that opened on the game", async (t) => {
  const page = await visit(t);
  await start(page);
  await takeTurn(page);
  const tab = await anotherTab(page);
  for (const one of [page, tab]) {
    await awaitTurn(one);
    await one.goBack();
    await button(one, "Carry on with Hundred").waitFor();
    await one.goForward();
    await awaitTurn(one);
  }
});

test("a creature can be chosen, and whoever had it gets the other", async (t) => {
  const page = await visit(t, { args: ["goose"], ...PHONE });
  await button(page, "Creature of player 1").tap();
  await page.getByRole("dialog").getByRole("button", { name: "Frog" }).tap();
  await button(page, "Creature of player 3: Cat").waitFor();
  await start(page);
  await page.reload();
  await awaitTurn(page);
  assert.deepEqual(await lines(page, "#standings strong"), ["Frog", "Bear", "Cat"]);
  assert.deepEqual(await colours(page), ["#62d96b", "#5db8ff", "#ff9f43"]);
});

test("tapping the dice throws them", async (t) => {
  const page = await visit(t, PHONE);
  await stage(page, "hundred", "0", "3+4");
  await page.locator("#dice.ready").tap();
  await shows(page, "#standings", "On 7");
});

test("a tap can be taken back with the bots' replies, and the dice then fall as before", async (t) => {
  const page = await visit(t, { args: ["goose"] });
  await start(page);
  assert.ok(await button(page, "Take back").isDisabled());
  const saves = [await savedGame(page)];
  for (let turn = 0; turn < 2; turn += 1) {
    await takeTurn(page);
    saves.push(await savedGame(page));
  }
  await button(page, "Take back").click();
  assert.deepEqual(await savedGame(page), saves[1]);
  await button(page, "Take back").click();
  await page.reload();
  await awaitTurn(page);
  assert.deepEqual([await savedGame(page), await page.locator("#story li").count()], [saves[0], 0]);
  await takeTurn(page);
  assert.deepEqual(await savedGame(page), saves[1]);
});

test("the finish gives places, shared where they are level", async (t) => {
  const page = await visit(t);
  await stage(page, "hundred", "99,20,60,20", "2");
  await button(page, "Step").click();
  await shows(page, "#turn", /^Player 1 wins!$/);
  assert.deepEqual(await lines(page, "#places li"), [
    "1st Player 1 in 1 turn 1 win",
    "2nd Player 3 on 60 0 wins",
    "3rd Player 2 on 20 0 wins",
    "3rd Player 4 on 20 0 wins",
  ]);
  await button(page, "Show the board").click();
  assert.ok(await page.locator("#finish").isHidden());
});

test("a round that is finished can end in a tie, which gives each winner first place and a win", async (t) => {
  const page = await visit(t);
  await stage(page, scratchFile("tie.toml", "[board]\ngoal = 9\nfinish_round = true"), "8,2,7", "1,1,2");
  assert.deepEqual([await takeTurn(page), await takeTurn(page), await takeTurn(page)], [true, true, false]);
  await shows(page, "#turn", /^It is a tie between Player 1 and Player 3!$/);
  assert.deepEqual(await lines(page, "#places li"), [
    "1st Player 1 in 1 turn 1 win",
    "1st Player 3 in 1 turn 1 win",
    "3rd Player 2 on 3 0 wins",
  ]);
});

test("the first player rotates, and wins are tallied by player through reloads and a win taken back", async (t) => {
  const page = await visit(t, { args: [sprint] });
  await start(page);
  const [cat, bear, frog] = await colours(page);
  await takeTurn(page);
  await button(page, "Take back").click();
  await takeTurn(page);
  for (const first of ["Bear", "Frog"]) {
    await shows(page, "#next-first", `${first} goes first`);
    await button(page, "Play again").click();
    await shows(page, "#turn", `${first} wins!`);
    await page.reload();
  }
  await button(page, "Play again").click();
  await shows(page, "#turn", "Cat’s turn");
  assert.deepEqual(await colours(page), [cat, bear, frog]);
  await takeTurn(page);
  assert.deepEqual(await lines(page, "#places .tally"), ["2 wins", "1 win", "1 win"]);
  assert.equal((await download(page, "Save to a file")).name, "sprint-é-1-saved.json");
});

test("a token that runs past the goal does not rest on it, and a rule shows its picture", async (t) => {
  const page = await visit(t);
  await stage(page, "hundred", "96,1", "4+4,2+2");
  await page.clock.install();
  await page.clock.pauseAt(Date.now() + 600_000);
  await button(page, "Roll").click();
  await shows(page, "#speech", "Wrap!");
  assert.deepEqual(await tokenSquares(page), [4, 1]);
  assert.match(await page.locator("#speech").textContent(), /^Player 1 throws 4 \+ 4 = 8 and moves from 96 to 104\./);
  await page.clock.resume();
  await takeTurn(page);
  await shows(page, "#speech .icon", "🚀");
  await shows(page, "#play-board .icon", "🚀");
});

test("a slow request is shown to be at work", async (t) => {
  const page = await visit(t);
  await start(page);
  const release = await hold(page, "move");
  await button(page, "Roll").click();
  await shows(page, "#slow", "Working…");
  await release();
  await awaitTurn(page);
  assert.equal(await page.locator("#slow").textContent(), "");
});

test("sounds and the device's own voice are heard only when switched on", async (t) => {
  const page = await visit(t);
  await page.evaluate(() => {
    window.heard = { notes: 0, lines: [] };
    const { start: play } = OscillatorNode.prototype;
    OscillatorNode.prototype.start = function (when) {
      window.heard.notes += 1;
      play.call(this, when);
    };
    // No test machine can be counted on to have a voice.
    window.SpeechSynthesisUtterance = function (text) {
      this.text = text;
    };
    speechSynthesis.getVoices = () => [false, true].map((localService) => ({ localService, lang: "en-GB" }));
    speechSynthesis.speak = ({ text, voice, onend }) => (window.heard.lines.push([text, voice.localService]), onend());
  });
  const heard = () => page.evaluate(() => window.heard);
  await stage(page, "shots-and-lattes", "0", "1,6");
  await takeTurn(page);
  assert.deepEqual(await heard(), { notes: 0, lines: [] });

  await page.getByLabel("Sound").check();
  await page.getByLabel("Read aloud").check();
  const before = await heard();
  await takeTurn(page);
  const after = await heard();
  assert.ok(after.notes > before.notes);
  assert.deepEqual(after.lines.slice(before.lines.length), [
    ["Player 1 throws 6 and moves from 1 to 7.", true],
    ["Mmm, a latté! Player 1 speeds on to 12.", true],
  ]);
});

test("where every voice is called the default, as in Safari, the one for the browser's language reads", async (t) => {
  const page = await visit(t, { locale: "en-GB" });
  await page.evaluate(() => {
    window.SpeechSynthesisUtterance = function () {};
    const voices = ["de-DE", "en-US", "en-GB"].map((lang) => ({ lang, localService: true, default: true }));
    speechSynthesis.getVoices = () => voices;
    speechSynthesis.speak = ({ voice, onend }) => ((window.spokenIn = voice.lang), onend());
  });
  await start(page);
  await page.getByLabel("Read aloud").check();
  assert.equal(await page.evaluate(() => window.spokenIn), "en-GB");
});

test("with nothing to choose there is no hint", async (t) => {
  const page = await visit(t, { args: ["goose"] });
  await start(page);
  await page.getByLabel("Hints").check();
  await page.getByLabel("Win odds").check();
  await shows(page, "#standings", "to win");
  assert.equal(await page.locator("#actions").textContent(), "Roll");
});

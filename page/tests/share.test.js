import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import test from "node:test";
import {
  awaitTurn,
  button,
  fragment,
  savedGame,
  shows,
  start,
  takeTurn,
  tokenSquares,
  visit,
  writeRules,
} from "./harness.js";

const RULES = 'name = "Zoë’s 🐸 <b>"\n[board]\ngoal = 17 # kept\n';
/** Made by the first version that shared games. It must open in every later one. */
const FIRST_FORMAT =
  "#game=H4sIAAAAAAACA6tWSssvyk0sUbIy1FEqKs1JLVayqlbKS8xNVbJScsssKi5R0lEq" +
  "Sa0AKlCKTspPLEqJjclLz0_MUbBVsFSqrQUAOEdbQEAAAAA";

const home = (page) => page.url().split("#")[0];
const link = (page) => page.getByRole("textbox", { name: "Link" }).inputValue();

/** Opens the link in a browser that has never been there. */
function elsewhere(t, address) {
  const [site, hash] = address.split("#");
  return visit(t, { address: site, hash: `#${hash}` });
}

test("a draft's link is copied, and plays or opens in Design for someone else", async (t) => {
  const page = await visit(t, { hash: "#design", permissions: ["clipboard-read", "clipboard-write"] });
  await writeRules(page, RULES);
  await button(page, "Share").click();
  await button(page, "Copy").click();
  await shows(page, "dialog", "Copied");
  const address = await page.evaluate(() => navigator.clipboard.readText());

  const friend = await elsewhere(t, `${address}).`);
  await shows(friend, "dialog", "Open Zoë’s 🐸 <b>?");
  await button(friend, /^Play it$/).click();
  await shows(friend, ".game:has(:checked)", "Zoë’s");
  await friend.reload();
  await start(friend);
  assert.equal(await friend.locator("#game-name").textContent(), "Zoë’s 🐸 <b>");

  await friend.goto(address);
  await button(friend, "Open in Design").click();
  await friend.locator("#design-board svg").waitFor();
  assert.equal(await friend.getByLabel("Rules file").inputValue(), RULES);
});

test("a game under way goes on elsewhere with the same throws, or is shared without its players", async (t) => {
  const page = await visit(t, { args: ["goose"] });
  await page.getByLabel("Name of player 1").fill("Ann");
  await start(page);
  await takeTurn(page);
  await button(page, "Share").click();
  const friend = await elsewhere(t, await link(page));
  await button(friend, /^Carry on$/).click();
  await page.getByLabel("With the players").uncheck();
  const rulesAlone = await link(page);
  await button(page, "Close").click();
  await Promise.all([takeTurn(page), takeTurn(friend)]);
  assert.deepEqual(await savedGame(friend), await savedGame(page));

  await friend.goto(rulesAlone);
  await button(friend, /^Play it$/).waitFor();
});

test("a link asks first, and the game and draft in hand are kept whatever the answer", async (t) => {
  const page = await visit(t, { hash: "#design" });
  await writeRules(page, RULES);
  await page.getByRole("link", { name: "Play" }).click();
  await start(page);
  await takeTurn(page);
  const kept = () =>
    page.evaluate(() =>
      Object.entries(localStorage)
        .filter(([key]) => /\.(race|draft)\./.test(key))
        .sort(),
    );
  const [before, squares] = [await kept(), await tokenSquares(page)];

  await page.goto(home(page) + FIRST_FORMAT);
  await shows(page, "dialog", /Open First\?.*Your game of Hundred will be kept.*Your draft will be kept/s);
  await button(page, "Not now").click();
  await page.waitForURL(/#play$/);
  assert.deepEqual(await kept(), before);

  await page.goto(home(page) + FIRST_FORMAT);
  await button(page, "Open in Design").click();
  await page.getByText("Earlier drafts", { exact: true }).click();
  await page.locator("#earlier-drafts .reopen").click();
  assert.equal(await page.getByLabel("Rules file").inputValue(), RULES);
  await page.getByRole("link", { name: "Play" }).click();
  await button(page, "Carry on with Hundred").click();
  await awaitTurn(page);
  assert.deepEqual(await tokenSquares(page), squares);
});

test("a link that is damaged, too large or too new says so", async (t) => {
  const page = await visit(t);
  const withText = (text) => fragment({ format: 1, rules: { name: "a.toml", text } });
  const changed = FIRST_FORMAT.replace(/(?<=^.{40})./, (letter) => (letter === "A" ? "B" : "A"));
  for (const [hash, message] of [
    [FIRST_FORMAT.slice(0, -9), "This link is damaged"],
    [withText(" ".repeat(30 << 20)), "more than a link may"],
    [changed, "This link is damaged"],
    [withText(randomBytes(60_000).toString("base64")), "more than a link may"],
    ["#game=", "This link is damaged"],
    [fragment({ format: 2 }), "made by a newer dicerace"],
    [fragment(null), "This link is damaged"],
    [fragment({ format: 1, save: "milk" }), "not a dicerace saved game"],
  ]) {
    await page.goto(home(page) + hash);
    await shows(page, "#notice:visible", message);
    await button(page, /^OK$/).click();
  }
  await page.goto(home(page) + withText("[board]\ngaol = 9"));
  await shows(page, "dialog", "The rules do not load");
  assert.deepEqual(await page.locator("dialog button").allTextContents(), ["Open in Design", "Not now"]);
});

test("a game too large for a link is not given one", async (t) => {
  const page = await visit(t, { hash: "#design" });
  await writeRules(page, `${RULES}# ${randomBytes(60_000).toString("base64")}`);
  await button(page, "Share").click();
  await shows(page, "#notice", "too large for a link");
});

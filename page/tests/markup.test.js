import assert from "node:assert/strict";
import test from "node:test";
import { pathToFileURL } from "node:url";
import {
  blankPage,
  button,
  dicerace,
  scratchFile,
  shows,
  start,
  takeTurn,
  visit,
  writeRules,
  rulesFile,
} from "./harness.js";

const MARKUP = `"'></text></svg><img src=x onerror=alert(1)><b>&amp;`;
const text = JSON.stringify(MARKUP);
const rules = scratchFile(
  "<b>.toml",
  `name = ${text}
about = ${text}
players = 2
[board]
goal = 12
[[actions]]
name = "<b>"
move = 1
[[actions]]
name = ${text}
move = "d2"
says = ${text}
[[rules]]
name = ${text}
when = "square < 3"
to = 5
says = ${text}
about = ${text}
[[rules]]
name = "<b>"
on = [1]
[text]
won = ${JSON.stringify(`{player} ${MARKUP}`)}
`,
);

async function assertOnlyText(page, places) {
  for (const place of places) await shows(page, place, MARKUP);
  assert.equal(await page.locator("img[src=x], b, parsererror").count(), 0);
}

test("markup in every name stays text in play", async (t) => {
  const page = await visit(t, { args: [rules] });
  await page.getByLabel("Name of player 1").fill(MARKUP);
  await page.reload();
  await assertOnlyText(page, [".game strong", ".game .aside"]);
  await page.getByLabel("Name of player 2").fill(MARKUP);
  await button(page, "Start the race!").click();
  await assertOnlyText(page, ["#notice"]);

  await page.getByLabel("Name of player 2").fill("<b>");
  await start(page);
  await page.getByLabel("Hints").check();
  await assertOnlyText(page, ["#game-name", "#turn", "#standings", "#actions", "#speech"]);
  while (await takeTurn(page));
  await page.getByText("How to play").click();
  await page.getByText("What happened").click();
  await assertOnlyText(page, ["#turn", "#story", "#play-rules", "#announcer", "#play-board"]);
});

test("markup in every name stays text in design", async (t) => {
  const page = await visit(t, { args: [rules], hash: "#design" });
  await page.getByLabel("Best action").check();
  await page.locator("#design-board .shaded").waitFor();
  await rulesFile(page);
  await page.getByText("More questions").click();
  await assertOnlyText(page, ["#findings", "#rules-lines", "#starting-game", "#answers"]);
  await writeRules(page, `${text} = 1`);
  await assertOnlyText(page, ["#faults"]);
});

test("markup stays text in the report and the board, which ask for nothing else", async (t) => {
  dicerace("analyze", rules, "--players", `${MARKUP},<b>`, "--report", "report.html");
  scratchFile("board.svg", dicerace("show", rules, "--svg"));
  for (const [file, place] of [
    ["report.html", "h1"],
    ["board.svg", "svg"],
  ]) {
    const address = pathToFileURL(scratchFile(file)).href;
    const page = await blankPage(t, address);
    await page.goto(address);
    await assertOnlyText(page, [place]);
    assert.equal(await page.locator(".board").first().locator("[data-square]").count(), 13);
  }
});

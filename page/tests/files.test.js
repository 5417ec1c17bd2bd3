// Files that the page opens and saves.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import test from "node:test";
import {
  awaitTurn,
  button,
  designSquare,
  dicerace,
  download,
  openLink,
  scratchFile,
  shows,
  start,
  upload,
  visit,
} from "./harness.js";

const colours = (page) =>
  page.locator("#standings .creature").evaluateAll((all) => all.map((one) => one.getAttribute("fill")));

test("a saved file brings the creatures back, even by way of the terminal", async (t) => {
  const page = await visit(t, { args: ["goose"] });
  await page.getByLabel("Name of player 1").fill("Ann");
  await page.getByLabel("Name of player 2").fill("Cat");
  await button(page, "Creature of player 1").click();
  await page.getByRole("dialog").getByRole("button", { name: "Robot" }).click();
  await button(page, "Creature of player 1: Robot").waitFor();
  await start(page);
  const chosen = await colours(page);
  const saved = readFileSync((await download(page, "Save to a file")).path, "utf8");
  dicerace("play", "--resume", scratchFile("page.json", saved), "--save", scratchFile("terminal.json"));

  for (const file of ["page.json", "terminal.json"]) {
    const other = await visit(t);
    await upload(other, "Open a saved game", scratchFile(file));
    await awaitTurn(other);
    assert.deepEqual(await colours(other), chosen);
    assert.equal(readFileSync((await download(other, "Save to a file")).path, "utf8"), saved);
  }
});

test("valid UTF-8 is read as that whatever stands beside it, and any other file is called so", async (t) => {
  const page = await visit(t, { hash: "#design" });
  const utf16 = () => Buffer.from("\ufeffChâteau 🐸", "utf16le");
  const files = [
    [Buffer.from("\ufeffChâteau 🐸 € \ufffd"), "Château 🐸 € \ufffd"],
    [
      Buffer.concat([Buffer.from("\ufeffChâteau "), Buffer.of(0x92, 0xe9), Buffer.from("é🐸")]),
      "Château ’éé🐸",
      "1252",
    ],
    [Buffer.from("Ch\xe2teau \x80 \xe0\x80\x80 \xed\xa0\x80 \xe2\x82", "latin1"), "Château € à€€ í\xa0€ â‚", "1252"],
    [utf16(), "Château 🐸", "UTF-16"],
    [utf16().swap16(), "Château 🐸", "UTF-16"],
  ];
  for (const [index, [bytes, text, encoding]] of files.entries()) {
    await upload(page, "Open a file", scratchFile(`file${index}.toml`, bytes));
    await shows(page, "#draft-name", `file${index}`);
    assert.equal(await page.getByLabel("Rules file").inputValue(), text);
    if (encoding) await shows(page, "#notice:visible", new RegExp(`file${index}.toml is not UTF-8.*${encoding}`));
    else assert.ok(await page.locator("#notice").isHidden());
  }
});

test("a broken file or link shows no other draft's board or figures", async (t) => {
  const page = await visit(t, { args: ["goose"], hash: "#design" });
  const rules = { name: "broken.toml", text: "[board]\ngaol = 9" };
  const ways = [
    () => upload(page, "Open a file", scratchFile(rules.name, rules.text)),
    () => openLink(page, { rules }, "Open in Design"),
  ];
  for (const open of ways) {
    await shows(page, "#method", "Solved");
    await open();
    await shows(page, "#stale:visible", "There is no board until the file is mended");
    assert.equal(await page.locator("#design-board svg, #charts svg, .controls input:visible").count(), 0);
    assert.equal(await page.locator("#turns").textContent(), "–");
    await button(page, "Undo").click();
    await designSquare(page, 63).waitFor();
  }
  await button(page, "Redo").click();
  await page.getByLabel("Rules file").fill("[board]\ngoal = 9");
  await designSquare(page, 63).waitFor({ state: "detached" });
  await designSquare(page, 9).waitFor();
  await page.getByLabel("Rules file").fill("[board");
  await shows(page, "#stale:visible", "the last version that worked");

  page.once("dialog", (dialog) => dialog.accept());
  await button(page, "Start from this").click();
  await designSquare(page, 63).waitFor();
  await button(page, "Undo").click();
  await shows(page, "#stale:visible", "the last version that worked");
  assert.equal(await page.locator("#design-board .tiles [data-square]").count(), 10);
});

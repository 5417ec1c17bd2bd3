// What only the page with no server does.
import assert from "node:assert/strict";
import { copyFileSync, cpSync, readdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import test from "node:test";
import { pathToFileURL } from "node:url";
import {
  anotherTab,
  awaitTurn,
  blankPage,
  button,
  dicerace,
  download,
  launch,
  savedGame,
  scratchFile,
  shows,
  start,
  takeTurn,
  tokenSquares,
  visit,
  writeRules,
} from "../harness.js";
import { fileHost, SITE } from "../hosts.js";

const DRAFT = 'name = "Mine </script><!--"\n[board]\ngoal = 9\n';

async function visitAndKeep(t, options = {}) {
  const host = await fileHost(t);
  const page = await visit(t, { address: host.address, hash: "#design", ...options });
  await page.waitForFunction(() => navigator.serviceWorker.controller);
  return { host, page };
}

async function draftAndPlay(page) {
  await writeRules(page, DRAFT);
  await page.getByRole("link", { name: "Play" }).click();
  await start(page);
  await takeTurn(page);
  return savedGame(page);
}

async function assertKept(page, save) {
  await awaitTurn(page);
  assert.deepEqual(await savedGame(page), save);
  await page.getByRole("link", { name: "Design" }).click();
  await shows(page, "#method", "Solved");
  assert.equal(await page.getByLabel("Rules file").inputValue(), DRAFT);
}

/** A copy of the site under another version, whose heading says so. */
function nextVersion() {
  const [folder, next] = [scratchFile("next"), "0123456789abcdef"];
  const version = /engine-(\w+)\.wasm/.exec(readdirSync(SITE).join())[1];
  cpSync(SITE, folder, { recursive: true });
  renameSync(join(folder, `engine-${version}.wasm`), join(folder, `engine-${next}.wasm`));
  for (const file of ["index.html", "service-worker.js"].map((name) => join(folder, name))) {
    writeFileSync(file, readFileSync(file, "utf8").replaceAll(version, next).replace("dicerace</h1>", "next</h1>"));
  }
  return folder;
}

test("after one visit it plays, designs and downloads a page with its host gone", async (t) => {
  const { host, page } = await visitAndKeep(t);
  host.stop();
  await page.reload();
  const save = await draftAndPlay(page);
  await page.goto(`${host.address}?from=home-screen`);
  await assertKept(page, save);
  assert.equal((await download(page, "Download as a page")).name, "mine-script.html");
});

test("Chromium finds it fit for a home screen", async (t) => {
  const inBrowser = await launch({ isWhole: true });
  const { page } = await visitAndKeep(t, { inBrowser });
  t.after(() => inBrowser.close());
  const devTools = await page.context().newCDPSession(page);
  const { installabilityErrors } = await devTools.send("Page.getInstallabilityErrors");
  assert.deepEqual(
    installabilityErrors.filter(({ errorId }) => errorId !== "in-incognito"),
    [],
  );
  const { url, errors } = await devTools.send("Page.getAppManifest");
  assert.deepEqual([url.split("/").at(-1), errors], ["manifest.webmanifest", []]);
});

test("a new version is offered, and has the game and the draft", async (t) => {
  const { host, page } = await visitAndKeep(t);
  const save = await draftAndPlay(page);
  host.folder = nextVersion();
  await page.reload();
  await button(page, "New version").click();
  await shows(page, "h1", "next");
  host.stop();
  await page.reload();
  await assertKept(page, save);
  assert.equal((await page.evaluate(() => caches.keys())).length, 1);
});

test("a downloaded page plays its one game from disk, with the terminal's throws", async (t) => {
  const designer = await visit(t, { hash: "#design" });
  await writeRules(designer, DRAFT);
  const file = scratchFile("mine.html");
  copyFileSync((await download(designer, "Download as a page")).path, file);

  const page = await visit(t, { address: pathToFileURL(file).href, dice: 5, offline: true });
  assert.deepEqual(
    [await page.title(), ...(await page.locator(".game strong").allTextContents())],
    Array(2).fill("Mine </script><!--"),
  );
  await start(page);
  const moves = dicerace("play", scratchFile("mine.toml", DRAFT), "--auto", "--seed", "5", "--json").trim().split("\n");
  for (const move of moves) {
    await takeTurn(page);
    assert.deepEqual(await tokenSquares(page), JSON.parse(move).squares);
  }
  await shows(page, "#turn", "wins!");
});

test("downloaded pages that share one storage each keep their own games", async (t) => {
  const designer = await visit(t, { hash: "#design" });
  const host = await fileHost(t);
  host.folder = dirname(scratchFile("Ants.html"));
  for (const name of ["Ants", "Bees"]) {
    await writeRules(designer, `name = "${name}"\n[board]\ngoal = 30\n`);
    copyFileSync((await download(designer, "Download as a page")).path, scratchFile(`${name}.html`));
  }

  const ants = await blankPage(t, host.address);
  await ants.goto(`${host.address}Ants.html`);
  await start(ants);
  await takeTurn(ants);
  const save = await savedGame(ants);
  const bees = await anotherTab(ants, `${host.address}Bees.html`);
  assert.deepEqual(await bees.locator("#lobby:visible .game strong").allTextContents(), ["Bees"]);
  assert.equal(await bees.locator("#carry-on:visible, #earlier-games:visible").count(), 0);
  await start(bees);
  assert.deepEqual(await savedGame(await anotherTab(ants, `${host.address}Ants.html`)), save);
});

test("a long solve holds up no move, and its worker is ended once it is stale", async (t) => {
  const page = await visit(t, { args: ["goose"] });
  await start(page);
  await page.evaluate(() => {
    // As far as the page can tell, the worker that is asked to solve never finishes.
    const { postMessage } = Worker.prototype;
    Worker.prototype.postMessage = function ({ module, job }) {
      if (job.route === "analyze") this.onmessage = () => {};
      return postMessage.call(this, { module, job });
    };
  });
  await page.getByLabel("Win odds").check();
  await shows(page, "#odds-note", "sample");
  await takeTurn(page);
  await page.waitForFunction(() => window.requests.ended.includes("analyze"));
});

test("running out of memory is a message, and loses nothing", async (t) => {
  const inBrowser = await launch({ args: [`--js-flags=--wasm-max-mem-pages=${(32 << 20) / 65536}`] });
  const page = await visit(t, { inBrowser, hash: "#design" });
  t.after(() => inBrowser.close());
  const save = await draftAndPlay(page);
  await page.getByRole("link", { name: "Design" }).click();
  await writeRules(page, "[board]\ngoal = 8000000");
  await shows(page, "#faults", "needs more memory than the browser can give");
  await button(page, "Undo").click();
  await page.getByRole("link", { name: "Play" }).click();
  await assertKept(page, save);
});

// One dialog and one game in Safari's engine, through the WebKitWebDriver and Xvfb on PATH.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import test from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { gzipSync } from "node:zlib";
import { BINARY, fileHost, serve, SITE } from "../hosts.js";

const PATIENCE_MS = Number(process.env.PATIENCE_MS ?? 180_000);

/** The driver cannot choose its own port, and does not say when it listens. */
async function freePort() {
  const server = createServer();
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

/** Starts WebKit on a screen of its own, and returns a function that sends it one WebDriver command. */
async function webkit(t) {
  const screen = spawn("Xvfb", ["-displayfd", "1", "-nolisten", "tcp"], { stdio: ["ignore", "pipe", "ignore"] });
  const [[display], port] = [await once(createInterface(screen.stdout), "line"), await freePort()];
  const env = { ...process.env, DISPLAY: `:${display}` };
  const driver = spawn("WebKitWebDriver", [`--port=${port}`], { env, stdio: "ignore" });
  const send = async (path, body, method = "POST") => {
    const response = await fetch(`http://127.0.0.1:${port}${path}`, { method, body: JSON.stringify(body) });
    const { value } = await response.json();
    assert.ok(response.ok, value?.message ?? value?.error);
    return value;
  };
  const session = {};
  t.after(async () => {
    if (session.id) await send(`/session/${session.id}`, undefined, "DELETE").catch(() => {});
    driver.kill();
    screen.kill();
  });
  for (const began = Date.now(); !(await send("/status", undefined, "GET").catch(() => null)); await sleep(100)) {
    assert.ok(Date.now() - began < PATIENCE_MS, "WebKitWebDriver does not answer");
  }
  const { sessionId } = await send("/session", { capabilities: {} });
  session.id = sessionId;
  await send(`/session/${sessionId}/timeouts`, { implicit: PATIENCE_MS });
  return (path, body) => send(`/session/${sessionId}${path}`, body);
}

test("in WebKit a dialog is no taller than it needs, and a token is chosen and wins", async (t) => {
  const [address, send] = [SITE ? (await fileHost(t)).address : await serve(t, []), await webkit(t)];
  const find = async (value) => Object.values(await send("/element", { using: "css selector", value }))[0];
  const click = async (selector) => send(`/element/${await find(selector)}/click`, {});
  const run = (script) => send("/execute/sync", { script: `return ${script}`, args: [] });
  const choose = (action) => click(`#actions [value="${action}"][aria-disabled="false"]`);

  const folder = mkdtempSync(join(tmpdir(), "dicerace-"));
  t.after(() => rmSync(folder, { recursive: true }));
  const save = join(folder, "save.json");
  const args = ["play", "ludo", "--at", "50+56+57+57,0", "--dice", "1,6,1", "--save", save];
  execFileSync(BINARY, args, { input: "", stdio: "pipe" });
  const link = gzipSync(JSON.stringify({ format: 1, save: readFileSync(save, "utf8") })).toString("base64url");

  await send("/url", { url: `${address}#game=${link}` });
  await find("dialog .go");
  const heights = await run("[...document.querySelectorAll('dialog, dialog h2')].map((one) => one.offsetHeight)");
  assert.ok(heights[1] < 50 && heights[0] < 450, `the dialog and its heading are ${heights} px tall`);
  await click("dialog .go");
  await find(".token");
  assert.equal(await run("getComputedStyle(document.querySelector('#play-board svg')).webkitUserSelect"), "none");

  for (const action of ["roll", "56 to 57", "roll", "roll"]) await choose(action);
  await find("#finish:not([hidden])");
  assert.equal(await run("document.getElementById('turn').textContent"), "Player 1 wins!");
});

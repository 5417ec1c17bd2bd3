// One whole game in Firefox, through the geckodriver on PATH. FIREFOX names the browser if that cannot find it.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, readFileSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import test from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import { gzipSync } from "node:zlib";
import { BINARY, fileHost } from "../hosts.js";

const PATIENCE_MS = Number(process.env.PATIENCE_MS ?? 180_000);

/** Starts Firefox, and returns a function that sends it one WebDriver command. */
async function firefox(t, host, downloads) {
  const driver = spawn("geckodriver", ["--port", "0", "--websocket-port", "0"], {
    stdio: ["ignore", "pipe", "ignore"],
  });
  const [line] = await once(createInterface(driver.stdout), "line");
  const send = async (path, body, method = "POST") => {
    const response = await fetch(`http://${line.split(" ").at(-1)}/session${path}`, {
      method,
      headers: { "content-type": "application/json" },
      body: JSON.stringify(body),
    });
    const { value } = await response.json();
    assert.ok(response.ok, value?.message);
    return value;
  };
  const session = {};
  t.after(async () => {
    if (session.id) await send(`/${session.id}`, undefined, "DELETE");
    driver.kill();
  });
  // Firefox's own background requests go to the test's file host, and no further.
  const { port } = new URL(host.address);
  const proxy = { proxyType: "manual", httpProxy: `127.0.0.1:${port}`, sslProxy: `127.0.0.1:${port}` };
  const prefs = { "browser.download.folderList": 2, "browser.download.dir": downloads, "ui.prefersReducedMotion": 1 };
  const options = { args: ["-headless"], binary: process.env.FIREFOX, prefs };
  const timeouts = { implicit: PATIENCE_MS };
  const { sessionId } = await send("", {
    capabilities: { alwaysMatch: { "moz:firefoxOptions": options, proxy, timeouts } },
  });
  session.id = sessionId;
  return (path, body, method) => send(`/${sessionId}${path}`, body, method);
}

test("in Firefox a shared game plays to the end that the terminal gives, and its page plays from disk", async (t) => {
  const [host, folder] = [await fileHost(t), mkdtempSync(join(tmpdir(), "dicerace-"))];
  const send = await firefox(t, host, folder);
  t.after(() => rmSync(folder, { recursive: true }));
  const find = async (value) => Object.values(await send("/element", { using: "css selector", value }))[0];
  const click = async (selector) => send(`/element/${await find(selector)}/click`, {});
  const text = async (selector) => send(`/element/${await find(selector)}/text`, undefined, "GET");
  const roll = () => click('#actions [aria-disabled="false"]');

  const play = (...args) => execFileSync(BINARY, ["play", ...args], { input: "", encoding: "utf8", stdio: "pipe" });
  const save = join(folder, "save.json");
  play("shots-and-lattes", "--players", "Ann,bot", "--seed", "4", "--save", save);
  const link = gzipSync(JSON.stringify({ format: 1, save: readFileSync(save, "utf8") })).toString("base64url");
  const moves = play("--resume", save, "--auto", "--json")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));

  await send("/url", { url: `${host.address}#game=${link}` });
  await click("dialog .go");
  await click("#go-fast");
  for (const { seat } of moves) if (seat === 1) await roll();
  await find("#finish:not([hidden])");
  for (const [seat, square] of moves.at(-1).squares.entries()) {
    assert.equal(
      await send(`/element/${await find(`.token[data-seat="${seat + 1}"]`)}/attribute/data-square`, undefined, "GET"),
      `${square}`,
    );
  }

  await click("#page-of-table");
  const file = join(folder, "shots-and-lattés.html");
  for (const began = Date.now(); !existsSync(file) || statSync(file).size === 0; await sleep(100)) {
    assert.ok(Date.now() - began < PATIENCE_MS, "nothing was downloaded");
  }
  await send("/url", { url: pathToFileURL(file).href });
  await click("#lobby:not([hidden]) #start");
  await roll();
  await find("#story li");
  assert.equal(await text("#game-name"), "Shots and Lattés");
});

// What stands behind the page in a test: the built dicerace named by DICERACE, or the site in the folder named by SITE.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join, resolve } from "node:path";
import { createInterface } from "node:readline";

export const BINARY = resolve(process.env.DICERACE ?? "target/debug/dicerace");
export const SITE = process.env.SITE;

const SUB_PATH = "/class/5b/";
/** Like many hosts, this one does not know WebAssembly's type. */
const TYPES = { ".html": "text/html", ".js": "text/javascript", ".png": "image/png" };

/** Starts `dicerace serve`, and returns its address. */
export async function serve(t, args) {
  const server = spawn(BINARY, ["serve", "--port", "0", "--time-limit", "3600", ...args], {
    stdio: ["ignore", "pipe", "ignore"],
  });
  t.after(() => server.kill());
  const failed = once(server, "exit").then(([status]) => [`dicerace serve ended with status ${status}`]);
  const [address] = await Promise.race([once(createInterface(server.stdout), "line"), failed]);
  assert.match(address, /^http:/);
  return address;
}

/** A plain file host, with the site under a sub-path. Its `folder` can be changed, and it can be stopped. */
export async function fileHost(t) {
  const server = createServer(async (request, response) => {
    const path = request.url.split("?")[0];
    const name = path.startsWith(SUB_PATH) ? path.slice(SUB_PATH.length) || "index.html" : "missing";
    const body = await readFile(join(host.folder, name)).catch(() => null);
    const type = TYPES[extname(name)] ?? "application/octet-stream";
    response.writeHead(body ? 200 : 404, { "content-type": type, "cache-control": "no-store" }).end(body);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const stop = () => server.close().closeAllConnections();
  const host = { folder: SITE, address: `http://127.0.0.1:${server.address().port}${SUB_PATH}`, stop };
  t.after(stop);
  return host;
}

/**
 * Runs in the page, between it and either host. It seeds each new game, and lets a test hold requests back or have one
 * fail. On the site it also stands in for `serve GAME`, by giving that server's list of games.
 */
export function intercept({ seed, catalog }) {
  const requests = (window.requests = { hold: [], held: [], ended: [] });
  const seeded = (route, body) =>
    route === "start" && seed !== null ? JSON.stringify({ ...JSON.parse(body), seed }) : body;
  const admitted = (route) => requests.hold.includes(route) && new Promise((release) => requests.held.push(release));
  const fails = (route) => sessionStorage.failOnce === route && delete sessionStorage.failOnce;

  const { fetch } = window;
  window.fetch = async (address, options) => {
    const route = String(address).split("api/v1/")[1];
    if (!route) return fetch(address, options);
    await admitted(route);
    if (fails(route)) throw new TypeError("no connection");
    return fetch(address, { ...options, body: seeded(route, options.body) });
  };

  window.Worker = class extends Worker {
    async postMessage({ module, job }) {
      this.route = job.route;
      await admitted(job.route);
      if (fails(job.route)) this.onerror();
      else if (job.route === "games" && catalog) this.onmessage({ data: { answer: catalog } });
      else super.postMessage({ module, job: { ...job, request: seeded(job.route, job.request) } });
    }

    terminate() {
      requests.ended.push(this.route);
      super.terminate();
    }
  };
}

// The page with no server: as a site, or as one downloaded file.
/** @import { Host } from "../../page/js/types.js" */
import { run } from "../../page/js/app.js";
import { byId } from "../../page/js/dom.js";
import { Engine } from "./engine.js";
import { workOffline } from "./offline.js";
import { asPage, embedded, fetchBytes } from "./single-file.js";

const inFile = embedded();
const engine = new Engine(inFile?.engine ?? fetchBytes(byId("engine", HTMLLinkElement).href));
/** @type {Host["send"]} */
const send = (route, request, signal) => engine.send(route, request, signal);

if (inFile) {
  const catalog = async () => ({ ...(await send("games", undefined)), games: [inFile.rules], featured: 0, covers: {} });
  run({
    address: inFile.address,
    linkNote: "It opens on the site that this page came from.",
    send: async (route, request, signal) => (route === "games" ? catalog() : send(route, request, signal)),
  });
} else {
  const address = new URL(location.pathname, location.href).href;
  run({ address, send, asPage: (rules, title) => asPage(address, rules, title) });
  workOffline();
}

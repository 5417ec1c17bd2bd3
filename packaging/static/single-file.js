// The site as one HTML file: its page, with the engine and one game written into it.
/** @import { RulesText } from "../../page/js/types.js" */
import { base64, fromBase64, gunzipped, gzipped } from "../../page/js/share/packing.js";

const ID = "embedded";

/** @param {string | URL} address */
export async function fetchBytes(address) {
  const response = await fetch(address).catch(() => null);
  if (!response?.ok)
    throw new Error("Part of dicerace could not be fetched. Check the connection, and reload the page.");
  return response.arrayBuffer();
}

/**
 * @param {string} address of the site
 * @param {RulesText} rules
 * @param {string} title
 */
export async function asPage(address, rules, title) {
  const text = async (/** @type {string} */ name) => new TextDecoder().decode(await fetchBytes(new URL(name, address)));
  // The page is fetched afresh and names its own engine, so the two are of one version.
  const page = new DOMParser().parseFromString(await text(address), "text/html");
  const bytes = await fetchBytes(new URL(page.getElementById("engine")?.getAttribute("href") ?? "", address));
  const contents = {
    address,
    rules,
    engine: base64(await gzipped(new Blob([bytes]))),
    licences: await text("licences.txt"),
  };

  const data = Object.assign(page.createElement("script"), { id: ID, type: "application/json" });
  // No text of the game can then end the element.
  data.textContent = JSON.stringify(contents).replaceAll("<", "\\u003c");
  page.body.append(data);
  page.title = title;
  page.documentElement.dataset.store = `page-${checksum(rules.text)}`;
  page.querySelectorAll("[data-site-only]").forEach((element) => element.remove());
  // eslint-disable-next-line no-restricted-properties -- this writes markup out, and parses none
  return `<!doctype html>\n${page.documentElement.outerHTML}\n`;
}

/**
 * Enough to tell one game's page from another's.
 * @param {string} text
 */
function checksum(text) {
  const sum = new TextEncoder().encode(text).reduce((before, byte) => (Math.imul(before, 31) + byte) >>> 0, 0);
  return sum.toString(36);
}

/**
 * What this page holds, if it is such a file.
 * @returns {{ address: string, rules: RulesText, engine: Promise<ArrayBuffer> } | undefined}
 */
export function embedded() {
  const text = document.getElementById(ID)?.textContent;
  if (!text) return undefined;
  const { address, rules, engine } = JSON.parse(text);
  return { address, rules, engine: /** @type {Promise<ArrayBuffer>} */ (gunzipped(fromBase64(engine), Infinity)) };
}

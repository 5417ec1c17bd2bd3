// A game in the fragment of an address, which no browser sends anywhere: JSON, in gzip, in base64url.
/** @import { RulesText } from "../types.js" */
import { Refusal } from "../api.js";
import { base64, fromBase64, gunzipped, gzipped } from "./packing.js";

const PREFIX = "#game=";
const FORMAT = 1;
/** Every browser opens an address of this length. */
const MAX_CHARACTERS = 64_000;
/** The most that a request may carry. */
const MAX_BYTES = 4 << 20;
const DAMAGED =
  "This link is damaged: part of it was lost or changed on its way. Ask for it again, and copy all of it.";

/** @typedef {{ rules: RulesText } | { save: string, creatures: number[] }} Shared */

/**
 * @param {string} address
 * @param {Shared} shared
 */
export async function linkTo(address, shared) {
  const packed = base64(await gzipped(new Blob([JSON.stringify({ format: FORMAT, ...shared })])));
  if (packed.length > MAX_CHARACTERS) throw refusal("This game is too large for a link. Send it as a file.");
  return address + PREFIX + packed.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

/**
 * Whether it does, or did before its beginning was damaged. The page's own fragments are single short words.
 * @param {string} fragment
 */
export function holdsGame(fragment) {
  return /^#game|[\w-]{40}/i.test(fragment);
}

/**
 * @param {string} fragment
 * @returns {Promise<Shared>}
 */
export async function gameIn(fragment) {
  if (!fragment.startsWith(PREFIX)) throw refusal(DAMAGED);
  // A message's full stop or bracket often clings to a link.
  const packed = /^[\w-]*/.exec(fragment.slice(PREFIX.length))?.[0] ?? "";
  const tooLarge = refusal("This link holds more than a link may. Ask for the game as a file.");
  if (packed.length > MAX_CHARACTERS) throw tooLarge;
  let found;
  try {
    const bytes = await gunzipped(fromBase64(packed.replaceAll("-", "+").replaceAll("_", "/")), MAX_BYTES);
    found = bytes && { ...JSON.parse(new TextDecoder().decode(bytes)) };
  } catch {
    throw refusal(DAMAGED);
  }
  if (!found) throw tooLarge;
  const { format, rules, save, creatures } = found;
  if (format > FORMAT) throw refusal("This link was made by a newer dicerace. Reload the page and open it again.");
  if (typeof save === "string") return { save, creatures: Array.isArray(creatures) ? creatures : [] };
  if (typeof rules?.name !== "string" || typeof rules.text !== "string") throw refusal(DAMAGED);
  return { rules: { name: rules.name, text: rules.text } };
}

/** @param {string} message */
function refusal(message) {
  return new Refusal({ code: "refused", message });
}

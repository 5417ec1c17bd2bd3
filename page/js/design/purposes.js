// What a square can be given to do, and the number that goes with each.
/** @import { Purpose } from "../types.js" */

/**
 * @typedef {object} Kind
 * @property {string} label
 * @property {string} [field] the name of its number, if it has one
 * @property {string} [usual] that number at first; a jump has none until its end is picked
 * @property {(numbers: number[]) => Purpose} purpose
 */

/** @satisfies {Record<string, Kind>} */
export const KINDS = {
  ladder: { label: "Ladder", field: "Up to square", purpose: ([jump = 0]) => ({ jump }) },
  forward: { label: "Forward", field: "Squares forward", usual: "3", purpose: ([by = 0]) => ({ move: by }) },
  again: { label: "Roll again", purpose: () => "again" },
  chute: { label: "Chute", field: "Down to square", purpose: ([jump = 0]) => ({ jump }) },
  back: { label: "Back", field: "Squares back", usual: "3", purpose: ([by = 0]) => ({ move: -by }) },
  skip: {
    label: "Miss a turn",
    field: "Turns to miss",
    usual: "1",
    purpose: ([skip = 0]) => ({ skip: Math.max(skip, 1) }),
  },
  card: {
    label: "Chance card",
    field: "The cards’ moves, with a minus for back",
    usual: "-3, -2, -1, 1, 2, 3",
    purpose: (card) => ({ card }),
  },
  safe: { label: "Safe", purpose: () => "safe" },
  nothing: { label: "Nothing", purpose: () => "nothing" },
};

/**
 * The kind of a square's purpose, and its number as text.
 * @param {Purpose} purpose
 * @param {number} square
 * @returns {[Kind, string]}
 */
export function kindOf(purpose, square) {
  if (typeof purpose === "string") return [KINDS[purpose], ""];
  if ("jump" in purpose) return [purpose.jump > square ? KINDS.ladder : KINDS.chute, String(purpose.jump)];
  if ("move" in purpose) return [purpose.move > 0 ? KINDS.forward : KINDS.back, String(Math.abs(purpose.move))];
  return "skip" in purpose ? [KINDS.skip, String(purpose.skip)] : [KINDS.card, purpose.card.join(", ")];
}

/**
 * The whole numbers in a field, unless it has anything else.
 * @param {string} text
 */
export function numbersIn(text) {
  const items = text
    .replaceAll("−", "-")
    .split(/[\s,;]+/)
    .filter(Boolean);
  return items.length > 0 && items.every((item) => /^[+-]?\d{1,9}$/.test(item)) ? items.map(Number) : null;
}

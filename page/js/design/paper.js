// The printed sheet, for Print board and for the browser's own Print.
/** @import { RulesText } from "../types.js" */
import { ask } from "../api.js";
import { byId, drawing } from "../dom.js";
import { wait } from "../motion.js";

/** How long a game takes is added to the sheet once the draft has rested this long. */
const REST_MS = 1000;

/** The browser's own Print cannot wait for an answer, so this is kept ready. */
let sheet = "";

/** @param {string | null} drawn the sheet that comes with the board, and does not say how long a game takes */
export function keepSheet(drawn) {
  clearPaper();
  sheet = drawn ?? "";
}

/**
 * @param {RulesText} rules
 * @param {number} pace
 * @param {AbortSignal} [signal]
 */
export async function drawSheet(rules, pace, signal) {
  sheet = (await ask("sheet", { rules, pace }, signal)).svg;
}

/**
 * A failure is left for Print board to meet and to tell.
 * @param {RulesText} rules
 * @param {() => number} paceOf
 * @param {AbortSignal} signal
 */
export function drawSheetAhead(rules, paceOf, signal) {
  wait(REST_MS, signal)
    .then(() => drawSheet(rules, paceOf(), signal))
    .catch(() => {});
}

export function layPaper() {
  if (sheet) byId("paper").replaceChildren(drawing(sheet));
}

/** Some browsers print only after `print` has returned, so the sheet stays until it is out of date. */
export function clearPaper() {
  sheet = "";
  byId("paper").replaceChildren();
}

addEventListener("beforeprint", layPaper);

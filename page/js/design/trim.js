/** @import { RulesText } from "../types.js" */
import { ask, wasAborted } from "../api.js";
import { byId } from "../dom.js";

/**
 * Offers to drop what is off the board, if that alone would mend the file.
 * @param {RulesText} rules
 * @param {AbortSignal} signal
 */
export async function offerToTrim(rules, signal) {
  const mended = ask("edit", { rules, edit: { trim: {} } }, signal).then((trimmed) => ask("describe", trimmed, signal));
  await mended.then(
    () => showTrim(true),
    (error) => wasAborted(error) || showTrim(false),
  );
}

/** @param {boolean} isOffered one offer stands in for all the faults, unless the file is open */
export function showTrim(isOffered) {
  byId("too-small").hidden = !isOffered;
  byId("faults").hidden = isOffered && !byId("file", HTMLDetailsElement).open;
}

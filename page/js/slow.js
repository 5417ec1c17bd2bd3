// The sign that a request is taking its time.
import { byId } from "./dom.js";

const PATIENCE_MS = 500;

let waiting = 0;
let timer = 0;

/**
 * @template Result
 * @param {Promise<Result>} work
 */
export function showIfSlow(work) {
  count(1);
  return work.finally(() => count(-1));
}

/** @param {1 | -1} change */
function count(change) {
  const sign = byId("slow");
  if (waiting === 0) timer = setTimeout(() => (sign.textContent = "Working…"), PATIENCE_MS);
  waiting += change;
  sign.dataset.waiting = String(waiting);
  if (waiting > 0) return;
  clearTimeout(timer);
  sign.textContent = "";
}

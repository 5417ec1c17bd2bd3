import { Refusal, wasAborted } from "./api.js";
import { byId, html, onPress } from "./dom.js";
import { capitalised } from "./format.js";

const ANNOUNCEMENTS_KEPT = 12;

/**
 * Shows what went wrong. Work that was abandoned on purpose is no error.
 * @param {unknown} error
 */
export function showError(error) {
  if (wasAborted(error)) return;
  byId("notice").hidden = false;
  byId("notice-text").textContent = sentence(error);
}

/** @param {unknown} error */
export function sentence(error) {
  const message = error instanceof Error ? error.message : String(error);
  const begun = message.startsWith("dicerace") ? message : capitalised(message);
  return /[.?!]$|\n/.test(begun) ? begun : `${begun}.`;
}

export function dismissNotice() {
  byId("notice").hidden = true;
}

/**
 * Has a screen reader say a line.
 * @param {string} line
 */
export function announce(line) {
  const announcer = byId("announcer");
  announcer.append(html("p", {}, line));
  if (announcer.childElementCount > ANNOUNCEMENTS_KEPT) announcer.firstElementChild?.remove();
}

onPress(byId("notice-close"), dismissNotice);
addEventListener("keydown", (event) => event.key === "Escape" && dismissNotice());
// Any button's request may be refused, and this one place shows why. Only real faults reach the console as well.
addEventListener("unhandledrejection", (event) => {
  if (wasAborted(event.reason) || event.reason instanceof Refusal) event.preventDefault();
  showError(event.reason);
});

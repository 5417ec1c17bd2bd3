// The switches beside the board.
import { byId } from "../dom.js";
import { Stored } from "../storage.js";

const SWITCHES = { hints: "show-hints", odds: "show-odds", fast: "go-fast", sound: "make-sound", aloud: "read-aloud" };

/** @typedef {keyof SWITCHES} Option */

const stored = new Stored("options", /** @type {Partial<Record<Option, boolean>>} */ ({}));

for (const [option, id] of Object.entries(SWITCHES)) {
  const input = byId(id, HTMLInputElement);
  input.checked = isOn(/** @type {Option} */ (option));
  input.addEventListener("change", () => stored.set({ ...stored.value, [option]: input.checked }));
}

/** @param {Option} option */
export function isOn(option) {
  return stored.value[option] === true;
}

/**
 * @param {Option} option
 * @param {() => void} react
 */
export function onSwitch(option, react) {
  byId(SWITCHES[option]).addEventListener("change", react);
}

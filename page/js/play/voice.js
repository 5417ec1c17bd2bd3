// Reading aloud, for players who cannot read yet.
import { showError } from "../notice.js";
import { isOn, onSwitch } from "./options.js";

/** Some browsers never say that they have finished, so a line gets this long. */
const MAX_MS_A_LETTER = 150;

/** Only a voice on the device itself will do: the others send the players' names to their maker. */
function voice() {
  const own = globalThis.speechSynthesis?.getVoices().filter(({ localService }) => localService) ?? [];
  const english = own.filter(({ lang }) => lang.startsWith("en"));
  // Safari calls every voice the default, which then says nothing.
  const defaults = english.filter((one) => one.default);
  const usual = defaults.length === 1 ? defaults[0] : undefined;
  const chosen = usual ?? english.find(({ lang }) => lang === navigator.language);
  return chosen ?? english[0] ?? own[0];
}

/**
 * Says a line after those before it, and resolves when it has been said.
 * @param {string} line
 * @returns {Promise<unknown>}
 */
export async function readAloud(line) {
  const chosen = isOn("aloud") && line && voice();
  if (!chosen) return undefined;
  const utterance = Object.assign(new SpeechSynthesisUtterance(line), { voice: chosen, lang: chosen.lang });
  return new Promise((resolve) => {
    utterance.onend = utterance.onerror = resolve;
    setTimeout(resolve, MAX_MS_A_LETTER * (line.length + 20));
    speechSynthesis.speak(utterance);
  });
}

export function stopReading() {
  if (isOn("aloud")) globalThis.speechSynthesis?.cancel();
}

// The first request for the list of voices sets it loading.
addEventListener("click", voice, { once: true });
if (isOn("aloud")) voice();
onSwitch("aloud", () => {
  globalThis.speechSynthesis?.cancel();
  if (isOn("aloud") && !voice()) showError("This browser has no voice of its own to read with.");
  readAloud("I will read aloud.");
});

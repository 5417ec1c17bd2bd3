// Sounds, made on the spot so that there is nothing to fetch.
import { isOn, onSwitch } from "./options.js";

const MIDDLE_C_HERTZ = 261.63;

/**
 * Notes in semitones above middle C, the seconds from one to the next, and their timbre.
 * @satisfies {Record<string, [number[], number, OscillatorType]>}
 */
const TUNES = {
  dice: [[-5, 2, -8, 0, -3, -10], 0.055, "square"],
  step: [[12], 0.07, "sine"],
  up: [[0, 4, 7, 12, 16], 0.08, "triangle"],
  down: [[9, 6, 3, 0, -5], 0.11, "triangle"],
  stay: [[7, 4], 0.14, "triangle"],
  win: [[0, 4, 7, 12, 7, 12, 16, 19, 24], 0.13, "triangle"],
};

/** @type {AudioContext | undefined} */
let audio;

/** @param {keyof TUNES} tune */
export function playSound(tune) {
  if (!isOn("sound") || !audio) return;
  const [notes, beat, type] = TUNES[tune];
  for (const [index, note] of notes.entries()) {
    const [start, volume] = [audio.currentTime + index * beat, new GainNode(audio)];
    const tone = new OscillatorNode(audio, { type, frequency: MIDDLE_C_HERTZ * 2 ** (note / 12) });
    volume.gain.setValueAtTime(type === "square" ? 0.05 : 0.2, start);
    volume.gain.exponentialRampToValueAtTime(0.001, start + 2 * beat);
    tone.connect(volume).connect(audio.destination);
    tone.start(start);
    tone.stop(start + 2 * beat);
  }
}

/** A browser lets sound begin only during a tap. */
function wake() {
  // It rejects on a device with no speaker, where there is nothing to be done.
  if (isOn("sound")) (audio ??= new AudioContext()).resume().catch(() => {});
}

addEventListener("click", wake, { capture: true });
onSwitch("sound", () => (wake(), playSound("up")));

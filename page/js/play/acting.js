/** @import { Beat, Game } from "../types.js" */
/** @import { ScoreBars } from "./score-bars.js" */
/** @import { Tokens } from "./tokens.js" */
import { wait } from "../motion.js";
import { announce } from "../notice.js";
import { throwDice } from "./dice.js";
import { isOn } from "./options.js";
import { addSpeech } from "./panel.js";
import { playSound } from "./sound.js";
import { readAloud } from "./voice.js";

const READING_MS = 650;
const FAST_TEMPO = 0.15;

/** What share of the usual time every animation and pause takes. */
export function tempo() {
  return isOn("fast") ? FAST_TEMPO : 1;
}

/**
 * Shows a move, beat by beat.
 * @param {Game} game
 * @param {Tokens | ScoreBars} tokens
 * @param {Beat[]} beats
 * @param {AbortSignal} signal
 */
export async function actOut(game, tokens, beats, signal) {
  for (const [index, beat] of beats.entries()) {
    if (beat.throw) await throwDice(game, beat.throw, tempo(), signal);
    addSpeech(beat);
    if (beat.says) announce([beat.says, beat.because ?? ""].join(" ").trim());
    const reading = readAloud(beat.says ?? "");
    // A rule is read on the square where it applies, before the token leaves.
    // But resting on the goal would look like a win.
    if (index > 0 && !beats[index - 1]?.overshoots) await wait(READING_MS * tempo(), signal);
    if (beat.motion === "stay" && !beat.throw) playSound("stay");
    await tokens.act(beat, tempo(), signal);
    if (!beat.overshoots) await reading;
    signal.throwIfAborted();
  }
}

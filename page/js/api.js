/** @import { Host, Problem, Routes } from "./types.js" */
import { showIfSlow } from "./slow.js";

/** The codes that say something about the game that was sent, and not about the server or the way to it. */
const ABOUT_THE_GAME = ["bad-rules", "refused", "too-large"];
/** Nobody waits for these, and each shows its own progress. */
const IN_THE_BACKGROUND = ["analyze", "simulate", "check", "hint", "duel", "questions", "invent", "sheet"];
export const UNREACHABLE = {
  code: "unreachable",
  message: "dicerace does not answer. Is `dicerace serve` still running?",
};

/** @type {Host["send"]} */
let send;

/** The reason for there being no answer. */
export class Refusal extends Error {
  /** @param {{ code: string, message: string, faults?: Problem[] }} error */
  constructor({ code, message, faults = [] }) {
    super(message);
    this.faults = faults;
    this.isAboutTheGame = ABOUT_THE_GAME.includes(code);
    this.isUnreachable = code === UNREACHABLE.code;
  }
}

/** @param {Host["send"]} way */
export function connect(way) {
  send = way;
}

/**
 * Asks the library. Aborting stops its work too.
 * @template {keyof Routes} Route
 * @param {Route} route
 * @param {Routes[Route][0]} request
 * @param {AbortSignal} [signal]
 * @returns {Promise<Routes[Route][1]>}
 */
export async function ask(route, request, signal) {
  const sent = send(route, request && JSON.stringify(request), signal);
  const answer = await (IN_THE_BACKGROUND.includes(route) ? sent : showIfSlow(sent));
  signal?.throwIfAborted();
  if (answer.error) throw new Refusal(answer.error);
  return answer;
}

/** Hands out abort signals, each of which ends when the next begins. */
export class Latest {
  #controller = new AbortController();

  begin() {
    this.end();
    this.#controller = new AbortController();
    return this.#controller.signal;
  }

  end() {
    this.#controller.abort();
  }
}

/** @param {unknown} error */
export function wasAborted(error) {
  return error instanceof DOMException && error.name === "AbortError";
}

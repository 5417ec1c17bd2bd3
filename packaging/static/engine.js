/** @import { Routes } from "../../page/js/types.js" */
/** @import { Job } from "./worker.js" */
import { Runner } from "./runner.js";

const GRACE_MS = 100;
/** A solved game is worth more patience. */
const SOLVED_GRACE_MS = 1000;
const MAX_IDLE_WORKERS = 3;
const MAX_IDLE_BYTES = 128 << 20;
const OUT_OF_MEMORY = {
  code: "too-large",
  message: "this needs more memory than the browser can give. Nothing is lost, and the `dicerace` command can use more",
};
const UNSUPPORTED = "This browser cannot run dicerace, which needs WebAssembly and a browser from 2024 or later.";

/** The JSON interface in workers, shared out so that a move never waits behind other work. */
export class Engine {
  #runners;
  /** For solving, sampling and checking: one to a job. */
  #pool = /** @type {Runner[]} */ ([]);

  /** @param {Promise<ArrayBuffer>} bytes the WebAssembly module */
  constructor(bytes) {
    this.#runners = bytes.then(compiled).then((module) => ({
      module,
      play: new Runner(module, GRACE_MS),
      design: new Runner(module, GRACE_MS),
      hints: new Runner(module, SOLVED_GRACE_MS),
      bestPlay: new Runner(module, SOLVED_GRACE_MS),
    }));
  }

  /**
   * @param {keyof Routes} route
   * @param {string} [request]
   * @param {AbortSignal} [signal]
   */
  async send(route, request = "", signal = undefined) {
    const { answer } = await this.#run({ route, request, isQuick: false }, signal);
    return answer ? JSON.parse(answer) : { error: OUT_OF_MEMORY };
  }

  /**
   * @param {Job} job
   * @param {AbortSignal} [signal]
   */
  async #run(job, signal) {
    const { module, play, design, hints, bestPlay } = await this.#runners;
    switch (job.route) {
      case "analyze":
      case "simulate":
      case "check":
      case "questions":
      case "invent":
      case "report":
      case "sheet":
        return this.#runApart(module, job, signal);
      case "describe":
      case "edit":
      case "square":
        return design.run(job, signal);
      case "hint":
        return hints.run(job, signal);
      case "duel":
        return bestPlay.run(job, signal);
      case "move": {
        // Only a bot that needs a long solve goes to the worker that may have done it already.
        const outcome = await play.run({ ...job, isQuick: true }, signal);
        return outcome.isOverBudget ? bestPlay.run(job, signal) : outcome;
      }
      default:
        return play.run(job, signal);
    }
  }

  /**
   * @param {WebAssembly.Module} module
   * @param {Job} job
   * @param {AbortSignal} [signal]
   */
  async #runApart(module, job, signal) {
    const runner = this.#pool.find(({ isIdle }) => isIdle) ?? new Runner(module, GRACE_MS);
    if (!this.#pool.includes(runner)) this.#pool.push(runner);
    const outcome = await runner.run(job, signal);
    if (outcome.bytes > MAX_IDLE_BYTES && runner.isIdle) runner.end();
    for (const spare of this.#pool.filter(({ isIdle }) => isIdle).slice(MAX_IDLE_WORKERS)) spare.end();
    return outcome;
  }
}

/** @param {ArrayBuffer} bytes */
async function compiled(bytes) {
  try {
    return await WebAssembly.compile(bytes);
  } catch (cause) {
    throw new Error(UNSUPPORTED, { cause });
  }
}

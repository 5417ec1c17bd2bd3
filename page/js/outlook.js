/** @import { Outlook, Question } from "./types.js" */
import { ask } from "./api.js";

/** How long a solution may take before a sample is asked for meanwhile. */
const PATIENCE_MS = 120;

/**
 * Finds how a game will go. `show` gets a sample if solving is slow or refused, and then the solution if one comes.
 * Rejects only if there is neither.
 * @param {Question} question
 * @param {AbortSignal} signal
 * @param {(outlook: Outlook) => void} show
 */
export async function findOutlook(question, signal, show) {
  const solved = new AbortController();
  /** @type {Promise<void> | undefined} */
  let sampling;
  const sample = () => (sampling ??= ask("simulate", question, AbortSignal.any([signal, solved.signal])).then(show));
  // A failure of the sample matters only if solving fails too, and is then met below.
  const timer = setTimeout(() => sample().catch(() => {}), PATIENCE_MS);

  const solution = await ask("analyze", question, signal).catch(() => null);
  clearTimeout(timer);
  signal.throwIfAborted();
  if (!solution) return sample();
  solved.abort();
  return show(solution);
}

// After a game against a bot: the choices that cost a person most. Each is judged in the background as it is made.
/** @import { StoredList } from "../stored-list.js" */
/** @import { Mistake, Race } from "../types.js" */
/** @import { Memory } from "./memory.js" */
import { ask, Latest, Refusal } from "../api.js";
import { byId, html } from "../dom.js";
import { counted } from "../format.js";
import { choicesOf } from "./choices.js";

const MAX_MISTAKES = 3;

/**
 * Those that are still `unjudged` are kept with the game, so that a reload or a move taken back leaves it right.
 * Where perfect play is out of reach for several tokens, each choice is `compared` with a good bot's instead.
 * @typedef {object} Review
 * @property {{ save: string, action: string }[]} unjudged
 * @property {Mistake[]} worst
 * @property {boolean} isRefused
 * @property {{ same: number, all: number, missed?: string[] }} [compared]
 */

/** @type {Review} */
const NO_CHOICES = { unjudged: [], worst: [], isRefused: false };

/**
 * @param {Memory} memory
 * @param {Race} race as it stood when the person chose
 * @param {string | undefined} action
 * @returns {Memory}
 */
export function withChoice(memory, race, action) {
  const { review = NO_CHOICES } = memory;
  if (!action || review.isRefused || choicesOf(race).length < 2 || !race.seats.some(({ bot }) => bot)) return memory;
  const compared = review.compared ?? (race.moves.length > 0 ? { same: 0, all: 0 } : undefined);
  return { ...memory, review: { ...review, compared, unjudged: [...review.unjudged, { save: race.save, action }] } };
}

/** Works through the unjudged choices of the open game. */
export class Reviewer {
  #games;
  #judging = new Latest();
  /** @type {AbortSignal | undefined} */
  #running;

  /** @param {StoredList<Memory>} games */
  constructor(games) {
    this.#games = games;
  }

  async catchUp() {
    if (this.#running?.aborted === false) return;
    const signal = (this.#running = this.#judging.begin());
    try {
      while (await this.#judgeNext(signal)) showReview(this.#games.value);
    } catch (error) {
      // With the server gone, the choice waits for the next try.
      if (!signal.aborted && !(error instanceof Refusal)) throw error;
    } finally {
      if (this.#running === signal) this.#running = undefined;
    }
  }

  stop() {
    this.#judging.end();
  }

  /** @param {AbortSignal} signal */
  async #judgeNext(signal) {
    const choice = this.#games.value.review?.unjudged[0];
    if (!choice) return false;
    const { mistake, refusal } = await ask("duel", choice, signal).catch((error) => {
      if (error instanceof Refusal && !error.isUnreachable) return { mistake: null, refusal: error.message };
      throw error;
    });
    const isCompared = refusal !== null && this.#games.value.review?.compared !== undefined;
    const { hints, missed } = isCompared ? await ask("hint", choice, signal) : { hints: [], missed: null };
    if (this.#games.catchUp()) return false;
    const { review } = this.#games.value;
    if (review?.unjudged[0] !== choice) return true;
    const worst = [...review.worst, ...(mistake ? [mistake] : [])].sort((a, b) => b.cost - a.cost);
    const judged = { ...review, unjudged: review.unjudged.slice(1), worst: worst.slice(0, MAX_MISTAKES) };
    if (isCompared && review.compared) {
      const isSame = hints.some(({ action, best }) => best && action === choice.action);
      const { same, all, missed: earlier = [] } = review.compared;
      const latest = [...earlier, ...(missed ? [missed] : [])].slice(-MAX_MISTAKES);
      judged.compared = { same: same + Number(isSame), all: all + 1, missed: latest };
    }
    const isRefused = refusal !== null && !isCompared;
    this.#games.set({ ...this.#games.value, review: isRefused ? { ...NO_CHOICES, isRefused } : judged });
    return true;
  }
}

/** @param {Memory} memory */
export function showReview({ review }) {
  const holder = byId("review");
  if (!review || review.isRefused) return holder.replaceChildren();
  if (review.unjudged.length > 0) return holder.replaceChildren(html("p", {}, "Looking back at your choices…"));
  if (review.compared?.all) {
    const { same, all, missed = [] } = review.compared;
    const heading = html("h3", {}, `${same} of ${counted(all, "choice")} matched a good bot’s.`);
    return holder.replaceChildren(heading, listOf(missed));
  }
  if (review.worst.length === 0) return holder.replaceChildren(html("h3", {}, "Every choice was the best there was!"));
  const costliest = listOf(review.worst.map(({ says }) => says));
  return holder.replaceChildren(html("h3", {}, "The choices that cost most"), costliest);
}

/** @param {string[]} lines */
function listOf(lines) {
  return lines.length > 0 ? html("ol", {}, ...lines.map((line) => html("li", {}, line))) : "";
}

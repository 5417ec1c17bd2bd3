/** @import { Race } from "../types.js" */
import { byId, html } from "../dom.js";
import { wantsStillness } from "../motion.js";
import { colourOf } from "./creatures.js";

const PIECES = 70;

export function throwConfetti() {
  if (wantsStillness()) return;
  const piece = (/** @type {unknown} */ _, /** @type {number} */ index) => {
    const paper = html("i");
    paper.style.left = `${Math.random() * 100}%`;
    paper.style.background = colourOf(index);
    paper.style.animationDelay = `${Math.random() * 1.5}s`;
    paper.addEventListener("animationend", () => paper.remove());
    return paper;
  };
  byId("confetti").replaceChildren(...Array.from({ length: PIECES }, piece));
}

/**
 * Whether someone has just come first. Nobody cheers a bot, unless only bots play.
 * @param {Race} before
 * @param {Race} after
 */
export function isWorthCheering(before, { seats, winners }) {
  const isFirst = (/** @type {number} */ seat) => winners.includes(seat + 1) || seats[seat]?.place === 1;
  const isUnattended = seats.every(({ bot }) => bot);
  return seats.some(({ bot }, seat) => isFirst(seat) && !before.seats[seat]?.place && (!bot || isUnattended));
}

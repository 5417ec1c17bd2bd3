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

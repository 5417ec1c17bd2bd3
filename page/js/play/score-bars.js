/** @import { Beat, Game, Race } from "../types.js" */
import { html, svg } from "../dom.js";
import { wait } from "../motion.js";
import { colourOf, portrait } from "./creatures.js";
import { playSound } from "./sound.js";

const GROWING_MS = 400;
const COINS_IN_ROWS = [6, 5, 6, 5, 4, 3, 2, 1];

/** In place of a board, for a game whose squares are scores: a bar for each player, and the pot. */
export class ScoreBars {
  #board;
  #rows;
  #pot = html("div", { class: "pot" });
  /** What was last shown of the seat to move, to tell a pot that is lost from one that is banked. */
  #last = { seat: 0, score: 0, pot: 0 };

  /**
   * @param {HTMLElement} frame
   * @param {Game} game
   * @param {Race} race
   * @param {number[]} creatures
   */
  constructor(frame, { board, looks }, race, creatures) {
    this.#board = board;
    this.#rows = race.seats.map(({ name }, seat) => {
      const [score, banked, atRisk] = [html("b"), html("i", { class: "banked" }), html("i", { class: "at-risk" })];
      const bar = html("span", { class: "bar" }, banked, atRisk);
      const row = html(
        "div",
        { class: "score" },
        portrait(creatures[seat] ?? seat),
        html("span", {}, name),
        score,
        bar,
      );
      row.style.setProperty("--colour", colourOf(creatures[seat] ?? seat));
      return { row, score, banked, atRisk };
    });
    this.#pot.hidden = !looks.pot;
    const goal = html("p", { class: "target" }, `First to ${board.goal}`);
    const bars = html("div", { class: "bars", tabindex: 0, role: "group", "aria-label": "Scores" });
    bars.append(goal, ...this.#rows.map(({ row }) => row));
    frame.classList.remove("fitted");
    frame.replaceChildren(html("div", { class: "card scores" }, this.#pot, bars));
  }

  /** @param {Race} race */
  show({ seats, to_move: mover, over, winners }) {
    seats.forEach(({ square, pot }, seat) => {
      const isMoving = seat === mover - 1 && !over;
      this.#showScore(seat, square, isMoving ? (pot ?? 0) : 0);
      this.#rows[seat]?.row.classList.toggle("winner", winners.includes(seat + 1));
    });
    const [last, pot] = [this.#last, over ? 0 : (seats[mover - 1]?.pot ?? 0)];
    const isLost = last.pot > 0 && pot === 0 && seats[last.seat]?.square === last.score;
    this.#pot.replaceChildren(potOf(pot, isLost ? last.pot : 0));
    if (isLost) playSound("down");
    this.#last = { seat: mover - 1, score: seats[mover - 1]?.square ?? 0, pot };
  }

  /**
   * @param {Beat} beat
   * @param {number} tempo what share of the usual time to take
   * @param {AbortSignal} signal
   */
  async act({ seat, path }, tempo, signal) {
    const score = path.at(-1);
    if (score === undefined) return;
    this.#showScore(seat - 1, score, 0);
    playSound("up");
    await wait(GROWING_MS * tempo, signal);
  }

  /**
   * @param {number} seat counted from 0
   * @param {number} score
   * @param {number} pot
   */
  #showScore(seat, score, pot) {
    const [row, { lowest, goal }] = [this.#rows[seat], this.#board];
    if (!row) return;
    const width = (/** @type {number} */ points) => `${(100 * Math.max(0, points)) / (goal - lowest)}%`;
    row.score.textContent = String(score);
    row.banked.style.width = width(score - lowest);
    row.atRisk.style.width = width(Math.min(pot, goal - score));
  }
}

/**
 * A pot with a coin for each point, for as long as the heap has room.
 * @param {number} points
 * @param {number} [lost] coins to show falling away
 */
export function potOf(points, lost = 0) {
  const places = COINS_IN_ROWS.flatMap((count, row) =>
    Array.from({ length: count }, (_, place) => ({ cx: (place - (count - 1) / 2) * 19, cy: -30 - row * 11, r: 11 })),
  );
  const coins = places.slice(0, Math.max(0, points || lost)).map((place) => svg("circle", place));
  return svg(
    "svg",
    { class: "pot-drawing", viewBox: "-100 -122 200 196", "aria-hidden": "true" },
    svg("g", { class: lost > 0 ? "coins lost" : "coins" }, ...coins.reverse()),
    svg("path", { class: "belly", d: "M-56-16q-30 26-14 58q8 16 28 22v6h16v-4h52v4h16v-6q20-6 28-22q16-32-14-58z" }),
    svg("path", { class: "brim", d: "M-62-26h124a7 7 0 0 1 0 14h-124a7 7 0 0 1 0-14z" }),
    svg("text", { y: 42 }, String(points)),
  );
}

/** The picture on such a game's card in the lobby. */
export function barsPicture() {
  const bar = (/** @type {number} */ width, /** @type {number} */ seat) => [
    svg("rect", { class: "groove", x: 4, y: 8 + seat * 32, width: 112, height: 22, rx: 11 }),
    svg("rect", { x: 4, y: 8 + seat * 32, width, height: 22, rx: 11, fill: colourOf(seat) }),
  ];
  return svg("svg", { class: "bars-drawing", viewBox: "0 0 120 102" }, ...[92, 48, 70].flatMap(bar));
}

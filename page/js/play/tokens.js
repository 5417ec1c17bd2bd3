/** @import { BoardView, Point } from "../board-view.js" */
/** @import { Beat, Race } from "../types.js" */
import { centreOf } from "../board-view.js";
import { svg } from "../dom.js";
import { animate, wantsStillness } from "../motion.js";
import { creature } from "./creatures.js";
import { playSound } from "./sound.js";

const STRIDE_MS = 190;
const FULL_SIZE = 1.15;
/** Tokens stand low, to leave room for the square's number. */
const FOOTING = 16;
const HEAD_WIDTH = 52;
/** A crowd spills over its tile sooner than shrink below these, unless it is too large to make out anyway. */
const MIN_SIZE = 0.75;
const MIN_PIXELS = 20;
const GREATEST_SIZE = 1.6;
const MAX_OVERLAPPING = 9;
/** How far a crowd may stand over the side of the board. */
const SPILL = 20;

/** @typedef {{ shape: SVGGElement, square: number, at: Point, size: number, isOut: boolean }} Token */

/** The creatures on a board. */
export class Tokens {
  #view;
  #layer = svg("g", { class: "tokens" });
  #numbers = svg("g", { class: "square-numbers" });
  /** @type {Token[]} */
  #tokens;
  #isActing = false;

  /**
   * @param {BoardView} view
   * @param {Race} race
   * @param {number[]} creatures
   */
  constructor(view, race, creatures) {
    this.#view = view;
    this.#tokens = race.seats.map(({ square }, seat) => ({
      shape: svg("g", { class: "token", "data-seat": seat + 1 }, creature(creatures[seat] ?? seat)),
      square,
      at: { x: 0, y: 0 },
      size: FULL_SIZE,
      isOut: false,
    }));
    this.#layer.append(...this.#tokens.map(({ shape }) => shape));
    view.root.append(this.#layer, this.#numbers);
    view.onResize(() => this.#isActing || this.#arrange());
  }

  /**
   * Puts every token where the race has it, with the one to move in front.
   * @param {Race} race
   */
  show(race) {
    this.#tokens.forEach((token, seat) => {
      token.square = squareShown(race, seat);
      token.isOut = race.seats[seat]?.out === true;
      token.shape.classList.toggle("out", token.isOut);
      token.shape.classList.toggle("waiting", !race.over && race.to_move === seat + 1);
      token.shape.classList.toggle("winner", race.winners.includes(seat + 1));
    });
    this.#arrange();
    const mover = this.#tokens[race.to_move - 1];
    if (!mover || mover.isOut) return;
    this.#layer.append(mover.shape);
    this.#view.reveal(mover.at);
  }

  /**
   * @param {Beat} beat
   * @param {number} tempo what share of the usual time to take
   * @param {AbortSignal} signal
   */
  async act({ seat, motion, path }, tempo, signal) {
    const token = this.#tokens[seat - 1];
    if (!token) return;
    this.#isActing = true;
    token.shape.classList.remove("waiting");
    const size = Math.max(FULL_SIZE, this.#leastSize);
    if (path.length > 0) this.#showNumbers(this.#tokens.filter((other) => other !== token));
    for (const square of path) {
      if (motion === "jump") playSound(square > token.square ? "up" : "down");
      const [from, to] = [token.at, this.#footing(square)];
      const route = motion === "jump" ? this.#view.route(token.square, square) : null;
      const distance = Math.hypot(to.x - from.x, to.y - from.y);
      const time = motion === "walk" ? STRIDE_MS : Math.min(450 + distance, 1400);
      const place = route ? onRoute(route, from, to) : leap(from, to, motion === "walk" ? 26 : 30 + distance / 6);
      await animate(time * tempo, signal, (share) => {
        put(token, place(share * share * (3 - 2 * share)), size);
        this.#view.reveal(token.at);
      });
      if (motion === "walk" && !wantsStillness()) playSound("step");
      token.square = square;
      token.shape.dataset.square = String(square);
    }
    this.#arrange();
  }

  /** @param {number} square */
  #footing(square) {
    const { x, y } = centreOf(this.#view.tile(square));
    return { x, y: y + FOOTING };
  }

  get #leastSize() {
    const pixelsToAUnit = this.#view.root.getScreenCTM()?.a || 1;
    return Math.min(Math.max(MIN_SIZE, MIN_PIXELS / HEAD_WIDTH / pixelsToAUnit), GREATEST_SIZE);
  }

  /** Tokens that share a tile stand in rows. */
  #arrange() {
    const { root } = this.#view;
    const leastSize = this.#leastSize;
    this.#isActing = false;
    for (const [tile, crowd] of this.#crowds(this.#tokens)) {
      const [width, height] = [tile.width.baseVal.value, tile.height.baseVal.value];
      const across = Math.min(crowd.length, Math.ceil(Math.sqrt((crowd.length * width) / height)));
      const [rows, fitted] = [Math.ceil(crowd.length / across), width / across / 50];
      const size = Math.max(Math.min(FULL_SIZE, fitted), crowd.length > MAX_OVERLAPPING ? 0 : leastSize);
      const [gapX, gapY] = [size * 52, size * 44];
      const centre = centreOf(tile);
      const [reach, { x: left, width: room }] = [(across * gapX) / 2, root.viewBox.baseVal];
      const x = Math.min(Math.max(centre.x, left + reach - SPILL), left + room - reach + SPILL);
      crowd.forEach((token, place) => {
        const [row, column] = [Math.floor(place / across), place % across];
        const inRow = Math.min(across, crowd.length - row * across);
        const y = centre.y + FOOTING + (row - (rows - 1) / 2) * gapY;
        put(token, { x: x + (column - (inRow - 1) / 2) * gapX, y }, size);
        token.shape.dataset.square = String(token.square);
      });
    }
    this.#showNumbers(this.#tokens);
  }

  /**
   * Those of these tokens that are on the board, by tile.
   * @param {Token[]} tokens
   */
  #crowds(tokens) {
    const crowds = /** @type {Map<SVGRectElement, Token[]>} */ (new Map());
    for (const token of tokens.filter(({ isOut }) => !isOut)) {
      const tile = this.#view.tile(token.square);
      crowds.set(tile, [...(crowds.get(tile) ?? []), token]);
    }
    return crowds;
  }

  /**
   * Writes the number of each tile that these tokens hide on a plate in front of them.
   * @param {Token[]} tokens
   */
  #showNumbers(tokens) {
    const plates = [...this.#crowds(tokens)].map(([tile, crowd]) => {
      const squares = new Set(crowd.map(({ square }) => square));
      const number = squares.size === 1 ? [...squares].join() : `${tile.dataset.square}+`;
      const width = 14 + 20 * number.length;
      const overHeads = Math.min(...crowd.map(({ at, size }) => at.y - 28 * size)) - 16;
      const place = `translate(${tile.x.baseVal.value - 4 + width / 2} ${overHeads})`;
      const plate = svg("rect", { x: -width / 2, y: -19, width, height: 38, rx: 14 });
      return svg("g", { transform: place }, plate, svg("text", { dy: ".35em" }, number));
    });
    this.#numbers.replaceChildren(...plates);
  }
}

/**
 * A move that has stopped at a question has not left its square yet, but is shown where it has come to.
 * @param {Race} race
 * @param {number} seat counted from 0
 */
export function squareShown({ seats, question, to_move: mover }, seat) {
  return (seat === mover - 1 ? question?.square : undefined) ?? seats[seat]?.square ?? 0;
}

/**
 * @param {Token} token
 * @param {Point} at
 * @param {number} size
 */
function put(token, at, size) {
  Object.assign(token, { at, size });
  token.shape.setAttribute("transform", `translate(${at.x} ${at.y}) scale(${size})`);
}

/**
 * @param {Point} from
 * @param {Point} to
 * @param {number} height
 * @returns {(share: number) => Point}
 */
function leap(from, to, height) {
  return (share) => ({
    x: from.x + (to.x - from.x) * share,
    y: from.y + (to.y - from.y) * share - 4 * height * share * (1 - share),
  });
}

/**
 * Follows a drawn route, easing on to it from `from` and off it to `to`.
 * @param {SVGPathElement} route
 * @param {Point} from
 * @param {Point} to
 * @returns {(share: number) => Point}
 */
function onRoute(route, from, to) {
  const length = route.getTotalLength();
  const [first, last] = [route.getPointAtLength(0), route.getPointAtLength(length)];
  return (share) => {
    const { x, y } = route.getPointAtLength(length * share);
    const [on, off] = [(1 - share) ** 6, share ** 6];
    return {
      x: x + (from.x - first.x) * on + (to.x - last.x) * off,
      y: y + (from.y - first.y) * on + (to.y - last.y) * off,
    };
  };
}

/** @import { BoardView, Point } from "../board-view.js" */
/** @import { Beat, Race } from "../types.js" */
/** @import { Token } from "./piles.js" */
import { centreOf } from "../board-view.js";
import { svg } from "../dom.js";
import { animate, wantsStillness } from "../motion.js";
import { colourOf, creature } from "./creatures.js";
import { moveMarks } from "./move-marks.js";
import { isYard, pileSigns, pilesOn, put, stack } from "./piles.js";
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
const YARD_SIZE = 2.3;

/** The creatures on a board. */
export class Tokens {
  #view;
  #layer = svg("g", { class: "tokens" });
  #numbers = svg("g", { class: "square-numbers" });
  #marks = svg("g", { class: "marks" });
  /** @type {Token[]} */
  #tokens;
  #hasSeveral;
  #drawMarks = () => {};
  #isActing = false;

  /**
   * @param {BoardView} view
   * @param {Race} race
   * @param {number[]} creatures
   */
  constructor(view, race, creatures) {
    this.#view = view;
    this.#tokens = race.seats.flatMap(({ tokens, route }, seat) =>
      tokens.map((square) => {
        const shape = svg("g", { class: "token", "data-seat": seat + 1 }, creature(creatures[seat] ?? seat));
        return { shape, seat, route, square, at: { x: 0, y: 0 }, size: FULL_SIZE, isOut: false, isInWall: false };
      }),
    );
    this.#hasSeveral = this.#tokens.length > race.seats.length;
    this.#layer.append(...this.#tokens.map(({ shape }) => shape));
    view.paintRoutes(new Map(race.seats.map(({ route }, seat) => [route, colourOf(creatures[seat] ?? seat)])));
    view.root.append(this.#layer, this.#numbers, this.#marks);
    view.onResize(() => this.#isActing || this.#arrange());
  }

  /**
   * Puts every token where the race has it, with those of the seat to move in front.
   * @param {Race} race
   */
  show(race) {
    race.seats.forEach(({ tokens, walls, out }, seat) => {
      this.#ofSeat(seat).forEach((token, index) => {
        token.square = this.#hasSeveral ? (tokens[index] ?? token.square) : squareShown(race, seat);
        token.isOut = out;
        token.isInWall = walls.includes(token.square);
        token.shape.classList.toggle("out", out);
        token.shape.classList.toggle("waiting", !race.over && race.to_move === seat + 1);
        token.shape.classList.toggle("winner", race.winners.includes(seat + 1));
      });
    });
    this.#layer.append(...this.#ofSeat(race.to_move - 1).map(({ shape }) => shape));
    this.withdrawOffer();
    this.#arrange();
    this.#revealSeat(race.to_move - 1);
  }

  /**
   * Lights up the tokens that may move.
   * @param {Race} race
   * @param {(choice: string) => void} choose
   */
  offer({ moves, seats, to_move: mover }, choose) {
    const placeOf = (/** @type {number} */ square) => this.#find(mover - 1, square)?.at ?? { x: 0, y: 0 };
    this.#drawMarks = () => {
      const placed = moves.map((move) => ({ ...move, at: placeOf(move.from) }));
      this.#marks.replaceChildren(...moveMarks(this.#view, seats[mover - 1]?.route ?? 0, placed, choose));
    };
    this.#drawMarks();
  }

  withdrawOffer() {
    this.#drawMarks = () => {};
    this.#marks.replaceChildren();
  }

  /**
   * @param {boolean} isEnlarged
   * @param {number} seat to keep in view, counted from 0
   */
  enlarge(isEnlarged, seat) {
    this.#view.enlarge(isEnlarged);
    if (!this.#isActing) this.#arrange();
    this.#revealSeat(seat);
  }

  /** @param {number} seat */
  #ofSeat(seat) {
    return this.#tokens.filter((token) => token.seat === seat);
  }

  /**
   * The seat's one token, or of several, the top one on this square.
   * @param {number} seat
   * @param {number | null} [square]
   */
  #find(seat, square) {
    return this.#ofSeat(seat).findLast((token) => !this.#hasSeveral || token.square === square);
  }

  /** @param {number} seat */
  #revealSeat(seat) {
    const own = this.#ofSeat(seat).filter(({ isOut }) => !isOut);
    const middle = own[Math.floor(own.length / 2)];
    if (middle) this.#view.reveal(middle.at);
  }

  /**
   * @param {Beat} beat
   * @param {number} tempo what share of the usual time to take
   * @param {AbortSignal} signal
   */
  async act({ seat, from: origin, motion, path }, tempo, signal) {
    const token = this.#find(seat - 1, origin);
    if (!token) return;
    this.#isActing = true;
    for (const { shape } of this.#ofSeat(seat - 1)) shape.classList.remove("waiting");
    if (this.#hasSeveral) this.#layer.append(token.shape);
    const size = Math.max(FULL_SIZE, this.#leastSize);
    if (path.length > 0) this.#showNumbers(this.#tokens.filter((other) => other !== token));
    for (const square of path) {
      if (motion === "jump") playSound(square > token.square ? "up" : "down");
      const [from, to] = [token.at, this.#footing(this.#view.tile(square, token.route))];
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
      token.isInWall = false;
      token.shape.dataset.square = String(square);
    }
    this.#arrange();
  }

  /** @param {SVGRectElement} tile */
  #footing(tile) {
    const { x, y } = centreOf(tile);
    return { x, y: y + (this.#hasSeveral ? FOOTING / 2 : FOOTING) };
  }

  get #leastSize() {
    const pixelsToAUnit = this.#view.root.getScreenCTM()?.a || 1;
    return Math.min(Math.max(MIN_SIZE, MIN_PIXELS / HEAD_WIDTH / pixelsToAUnit), GREATEST_SIZE);
  }

  /** Piles that share a tile stand in rows. */
  #arrange() {
    const { root } = this.#view;
    const leastSize = this.#leastSize;
    this.#isActing = false;
    for (const [tile, tokens] of this.#crowds(this.#tokens)) {
      const crowd = pilesOn(tile, tokens);
      const [width, height] = [tile.width.baseVal.value, tile.height.baseVal.value];
      const across = Math.min(crowd.length, Math.ceil(Math.sqrt((crowd.length * width) / height)));
      const [rows, fitted] = [Math.ceil(crowd.length / across), width / across / (isYard(tile) ? 75 : 50)];
      const size = Math.max(
        Math.min(isYard(tile) ? YARD_SIZE : FULL_SIZE, fitted),
        crowd.length > MAX_OVERLAPPING ? 0 : leastSize,
      );
      const [gapX, gapY] = isYard(tile) ? [size * 64, size * 64] : [size * 52, size * 44];
      const centre = this.#footing(tile);
      const [reach, { x: left, width: room }] = [(across * gapX) / 2, root.viewBox.baseVal];
      const x = Math.min(Math.max(centre.x, left + reach - SPILL), left + room - reach + SPILL);
      crowd.forEach((pile, place) => {
        const [row, column] = [Math.floor(place / across), place % across];
        const inRow = Math.min(across, crowd.length - row * across);
        const y = centre.y + (row - (rows - 1) / 2) * gapY;
        stack(pile, { x: x + (column - (inRow - 1) / 2) * gapX, y }, size);
      });
    }
    this.#showNumbers(this.#tokens);
    this.#drawMarks();
  }

  /**
   * Those of these tokens that are on the board, by tile.
   * @param {Token[]} tokens
   */
  #crowds(tokens) {
    const crowds = /** @type {Map<SVGRectElement, Token[]>} */ (new Map());
    for (const token of tokens.filter(({ isOut }) => !isOut)) {
      const tile = this.#view.tile(token.square, token.route);
      crowds.set(tile, [...(crowds.get(tile) ?? []), token]);
    }
    return crowds;
  }

  /**
   * Writes the number of each tile that these tokens hide on a plate in front of them. Where each seat has several, so
   * many plates would hide the board, and only piles are marked.
   * @param {Token[]} tokens
   */
  #showNumbers(tokens) {
    if (this.#hasSeveral) {
      const piles = [...this.#crowds(tokens)].flatMap(([tile, crowd]) => pilesOn(tile, crowd));
      this.#numbers.replaceChildren(...piles.flatMap(pileSigns));
      return;
    }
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

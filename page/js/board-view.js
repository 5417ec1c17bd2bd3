/** @import { Board } from "./types.js" */
import { drawing } from "./dom.js";

/** A board wider than this scrolls, at a size that can be read, instead of shrinking to fit. */
const MAX_FITTED_COLUMNS = 14;
const SCROLLING_SCALE = 0.42;

/** @typedef {{ x: number, y: number }} Point */

/** The server's drawing of a board, set in a frame, and where its squares lie. */
export class BoardView {
  #frame;
  #board;

  /**
   * @param {HTMLElement} frame
   * @param {Board} board
   * @param {string} [markup] another drawing of the same board
   */
  constructor(frame, board, markup = board.svg) {
    this.#frame = frame;
    this.#board = board;
    this.root = drawing(markup);
    /** In the order of the track. */
    this.tiles = [...this.root.querySelectorAll("rect")];
    frame.classList.toggle("fitted", board.columns <= MAX_FITTED_COLUMNS);
    if (board.columns > MAX_FITTED_COLUMNS) {
      const { width, height } = this.root.viewBox.baseVal;
      this.root.style.minWidth = `${width * SCROLLING_SCALE}px`;
      this.root.style.minHeight = `${height * SCROLLING_SCALE}px`;
    }
    frame.replaceChildren(this.root);
  }

  /** @param {() => void} react called for as long as this is the drawing in its frame */
  onResize(react) {
    const observer = new ResizeObserver(() => (this.root.isConnected ? react() : observer.disconnect()));
    observer.observe(this.#frame);
  }

  /** @param {number} square */
  tile(square) {
    const { lowest, goal, group } = this.#board;
    const tile = square === goal ? this.tiles.at(-1) : this.tiles[Math.floor((square - lowest) / group)];
    if (!tile) throw new Error(`square ${square} is not on the board`);
    return tile;
  }

  /**
   * The middle line of the ladder, chute or arrow between two squares, if one is drawn.
   * @param {number} from
   * @param {number} to
   */
  route(from, to) {
    const route = this.root.querySelector(`[data-from="${from}"][data-to="${to}"] .route`);
    return route instanceof SVGPathElement ? route : null;
  }

  /**
   * Scrolls a large board, and never the page, so that a point of it is well in view.
   * @param {Point} point
   */
  reveal({ x, y }) {
    const toScreen = this.#board.columns > MAX_FITTED_COLUMNS && this.root.getScreenCTM();
    if (!toScreen) return;
    const spot = new DOMPoint(x, y).matrixTransform(toScreen);
    const { left, top, width, height } = this.#frame.getBoundingClientRect();
    this.#frame.scrollBy(beyondMiddle(spot.x - left, width), beyondMiddle(spot.y - top, height));
  }
}

/**
 * @param {SVGRectElement} tile
 * @returns {Point}
 */
export function centreOf({ x, y, width, height }) {
  return { x: x.baseVal.value + width.baseVal.value / 2, y: y.baseVal.value + height.baseVal.value / 2 };
}

/**
 * How far `offset` lies outside the middle half of `length`.
 * @param {number} offset
 * @param {number} length
 */
function beyondMiddle(offset, length) {
  return offset - Math.min(Math.max(offset, length / 4), (length * 3) / 4);
}

/** @import { Board } from "./types.js" */
import { drawing } from "./dom.js";

/** A board wider than this scrolls, at a size that can be read, instead of shrinking to fit. */
const MAX_FITTED_COLUMNS = 14;
/** A board of several routes has few numbers to read, and is of no use in part. */
const MAX_FITTED_ROUTE_COLUMNS = 22;
const SCROLLING_SCALE = 0.42;
const ENLARGED_SCALE = 0.72;

/** @typedef {{ x: number, y: number }} Point */

/** The server's drawing of a board, set in a frame, and where its squares lie. */
export class BoardView {
  #frame;
  #board;
  #routes;
  #scrolls = false;

  /**
   * @param {HTMLElement} frame
   * @param {Board} board
   * @param {string} [markup] another drawing of the same board
   */
  constructor(frame, board, markup = board.svg) {
    this.#frame = frame;
    this.#board = board;
    this.root = drawing(markup);
    this.#routes = markup === board.svg ? board.routes : null;
    /** In the order of the track, unless players have routes of their own. */
    this.tiles = [...this.root.querySelectorAll("rect")];
    this.enlarge(false);
    frame.replaceChildren(this.root);
  }

  /** @param {boolean} isEnlarged whether to draw the squares large, and let the board scroll */
  enlarge(isEnlarged) {
    const isWide = this.#board.columns > (this.#routes ? MAX_FITTED_ROUTE_COLUMNS : MAX_FITTED_COLUMNS);
    const scale = isEnlarged ? ENLARGED_SCALE : SCROLLING_SCALE;
    const { width, height } = this.root.viewBox.baseVal;
    this.#scrolls = isEnlarged || isWide;
    this.#frame.classList.toggle("fitted", !this.#scrolls);
    this.root.style.minWidth = this.#scrolls ? `${width * scale}px` : "";
    this.root.style.minHeight = this.#scrolls ? `${height * scale}px` : "";
  }

  /**
   * Gives each route's own squares a colour, and greys those of a route that nobody takes.
   * @param {Map<number, string>} colours by route
   */
  paintRoutes(colours) {
    for (const tile of this.tiles.filter(({ dataset }) => dataset.route)) {
      const colour = colours.get(Number(tile.dataset.route));
      tile.style.fill = colour ?? "";
      tile.classList.toggle("unused", !colour);
    }
  }

  /** @param {() => void} react called for as long as this is the drawing in its frame */
  onResize(react) {
    const observer = new ResizeObserver(() => (this.root.isConnected ? react() : observer.disconnect()));
    observer.observe(this.#frame);
  }

  /**
   * @param {number} square
   * @param {number} [route] whose square it is, where players have their own
   */
  tile(square, route = 0) {
    const { lowest, goal, group } = this.#board;
    const onTrack = square === goal ? this.tiles.length - 1 : Math.floor((square - lowest) / group);
    const tile = this.tiles[this.#routes?.[route]?.[square - lowest] ?? onTrack];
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
    // On a board of several routes, it may be another player's.
    return route instanceof SVGPathElement && !this.#routes ? route : null;
  }

  /**
   * Scrolls a large board, and never the page, so that a point of it is well in view.
   * @param {Point} point
   */
  reveal({ x, y }) {
    const toScreen = this.#scrolls && this.root.getScreenCTM();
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

// Where a token stands, alone or in a pile of its own kind.
/** @import { Point } from "../board-view.js" */
import { svg } from "../dom.js";

/** A taller tile is a yard, where tokens stand apart. */
const MAX_TILE_HEIGHT = 100;
/** How far each token of a pile shows from under the one above it, and how many do. */
const PILE = { step: 9, shown: 3 };

/**
 * @typedef {object} Token
 * @property {SVGGElement} shape
 * @property {number} seat counted from 0
 * @property {number} route
 * @property {number} square
 * @property {Point} at
 * @property {number} size
 * @property {boolean} isOut
 * @property {boolean} isInWall
 */

/** @param {SVGRectElement} tile */
export function isYard(tile) {
  return tile.height.baseVal.value > MAX_TILE_HEIGHT;
}

/**
 * Each seat's tokens on a tile make one pile, except in a yard.
 * @param {SVGRectElement} tile
 * @param {Token[]} tokens
 */
export function pilesOn(tile, tokens) {
  if (isYard(tile)) return tokens.map((token) => [token]);
  return [...new Set(tokens.map(({ seat }) => seat))].map((seat) => tokens.filter((token) => token.seat === seat));
}

/**
 * @param {Token[]} pile from the bottom
 * @param {Point} at
 * @param {number} size
 */
export function stack(pile, { x, y }, size) {
  pile.forEach((token, index) => {
    put(token, { x, y: y + PILE.step * Math.min(pile.length - 1 - index, PILE.shown - 1) }, size);
    token.shape.dataset.square = String(token.square);
  });
}

/**
 * The count of a pile, and the bricks round it if it is a wall.
 * @param {Token[]} pile
 */
export function pileSigns(pile) {
  const top = pile.at(-1);
  if (!top || (pile.length === 1 && !top.isInWall)) return [];
  const { x, y } = top.at;
  const count = [svg("circle", { r: 25 }), svg("text", { dy: ".35em" }, String(pile.length))];
  return [
    ...(top.isInWall ? [svg("path", { class: "wall", d: `M${x - 48} ${y - 54}h96v100h-96z` })] : []),
    svg("g", { class: "pile", transform: `translate(${x + 32} ${y + 28})` }, ...count),
  ];
}

/**
 * @param {Token} token
 * @param {Point} at
 * @param {number} size
 */
export function put(token, at, size) {
  Object.assign(token, { at, size });
  token.shape.setAttribute("transform", `translate(${at.x} ${at.y}) scale(${size})`);
}

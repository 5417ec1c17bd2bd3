// What the seat to move can choose, and what each choice is called.
/** @import { Board, Race, TokenMove } from "../types.js" */
import { capitalised } from "../format.js";

/**
 * An answer to the open question, a token's move, or an action, as the `move` route takes it.
 * @param {Race} race
 */
export function choicesOf({ question, moves, offered }) {
  if (question) return ["yes", "no"];
  return moves.length > 0 ? moves.map(({ action }) => action) : offered;
}

/**
 * The letter that a token's move has, on the board and on its button.
 * @param {number} index
 */
export function letterOf(index) {
  return String.fromCodePoint("A".charCodeAt(0) + index);
}

/**
 * Each choice with the words on its button. A token's move also has a `detail`.
 * @param {Race} race
 * @param {Board} board
 * @returns {{ value: string, label: string, detail?: string }[]}
 */
export function menuOf(race, board) {
  if (race.moves.length === 0) return choicesOf(race).map((value) => ({ value, label: capitalised(value) }));
  return race.moves.map((move, index) => ({ value: move.action, label: letterOf(index), detail: gist(move, board) }));
}

/**
 * The best thing that a move does, or else how far its token would have left. A ring has no numbers to go by.
 * @param {TokenMove} move
 * @param {Board} board
 */
function gist({ to, does }, { home }) {
  return does[0] ?? (to < home ? `${home - to} to go` : `to ${to}`);
}

/**
 * The same for as long as the same player chooses among the same things.
 * @param {Race} race
 */
export function menuKey(race) {
  return JSON.stringify([race.to_move, choicesOf(race)]);
}

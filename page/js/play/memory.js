// What the browser keeps of a game.
/** @import { Beat, OpenGame, Race, Throw } from "../types.js" */
/** @import { Review } from "./review.js" */
import { counted } from "../format.js";
import { creaturesFor, withRoles } from "./creatures.js";

const MOVES_REMEMBERED = 200;

/**
 * @typedef {object} Memory
 * @property {string} save
 * @property {string[]} story
 * @property {Throw | null} lastThrow
 * @property {Beat[]} lastBeats
 * @property {Party} [party]
 * @property {Review} [review]
 * @property {boolean} [isReceived] it came by link or file, and may be in the middle of its first turn
 * @property {Summary} [summary] 0.1.0 kept none
 */

/**
 * For each seat, its creature and the games that its player has won before this one.
 * @typedef {{ creatures: number[], wins?: number[] }} Party
 */

/** @typedef {{ name: string, standing: string, begun: boolean, over: boolean }} Summary */

/** @type {Memory} */
export const NO_GAME = { save: "", story: [], lastThrow: null, lastBeats: [] };

/**
 * @param {OpenGame} opened
 * @param {Memory} [before]
 * @returns {Memory}
 */
export function memoryOf({ game, race }, before = NO_GAME) {
  const names = race.seats.map(({ name }) => name).join(", ");
  const standing = race.ending ?? `${names} · ${counted(race.turns, "turn")}`;
  const begun = race.turns > 0 || isInMidMove(race) || before.story.length > 0 || before.isReceived === true;
  return { ...before, save: race.save, summary: { name: game.name, standing, begun, over: race.over } };
}

/**
 * @param {Memory} before
 * @param {OpenGame} opened as it stands after the move
 * @param {Beat[]} beats
 * @param {boolean} goesOn whether they are the rest of a move that had stopped for a choice
 */
export function withBeats(before, opened, beats, goesOn) {
  if (beats.length === 0) return memoryOf(opened, before);
  const lastBeats = goesOn ? [...before.lastBeats, ...beats] : beats;
  const earlier = goesOn && before.lastBeats.length > 0 ? before.story.slice(0, -1) : before.story;
  return memoryOf(opened, {
    ...before,
    story: [...earlier, lastBeats.flatMap(({ says }) => says ?? []).join(" ")].slice(-MOVES_REMEMBERED),
    lastThrow: beats.findLast((beat) => beat.throw)?.throw ?? before.lastThrow,
    lastBeats,
  });
}

/**
 * Whether a move has stopped for an answer or for the choice of a token.
 * @param {Race} race
 */
export function isInMidMove({ question, moves }) {
  return question !== null || moves.length > 0;
}

/** @param {Memory} memory */
export function isUnderWay({ summary }) {
  return !summary || (summary.begun && !summary.over);
}

/**
 * @param {Memory} memory
 * @param {Race} race
 * @returns {Required<Party>}
 */
export function partyOf({ party }, { seats }) {
  return {
    creatures: creaturesFor(seats.map((_, seat) => party?.creatures[seat])),
    wins: seats.map((_, seat) => party?.wins?.[seat] ?? 0),
  };
}

/**
 * The party as it is shown: a game may have creatures of its own for its seats.
 * @param {Memory} memory
 * @param {OpenGame} opened
 */
export function shownParty(memory, { game, race }) {
  const party = partyOf(memory, race);
  return { ...party, creatures: withRoles(party.creatures, game.looks.creatures) };
}

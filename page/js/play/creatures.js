// Each player has a creature of its own shape, so that colour is never all that tells tokens apart.
// A creature is known by a number from 0. Past the last kind they repeat, and wear that number.
import { svg } from "../dom.js";

const HEAD = "M-26 2a26 23 0 1 0 52 0a26 23 0 1 0-52 0z";
const EYES = "M-10-2h0M10-2h0";
const SMILE = "M-8 10q8 8 16 0";

/**
 * Two circles, one on each side of the head.
 * @param {number} x
 * @param {number} y
 * @param {number} radius
 */
function pair(x, y, radius) {
  const arc = `a${radius} ${radius} 0 1 0`;
  return [-x, x].map((centre) => `M${centre - radius} ${y}${arc} ${2 * radius} 0${arc} ${-2 * radius} 0z`).join("");
}

/** @typedef {{ name: string, colour: string, behind: string, head?: string, eyes?: string, face?: string }} Kind */

/** @type {Kind} */
const CAT = {
  name: "Cat",
  colour: "#ff9f43",
  behind: "M-25-4l-2-28 21 12zM25-4l2-28-21 12z",
  face: "M-8 10q4 5 8-1q4 6 8 1M-17 7h-13M17 7h13",
};

/** @type {Kind[]} */
const CREATURES = [
  CAT,
  { name: "Bear", colour: "#5db8ff", behind: pair(19, -18, 10), face: `${SMILE}M-2 6h4` },
  { name: "Frog", colour: "#62d96b", behind: pair(14, -21, 11), eyes: "M-14-23h0M14-23h0", face: "M-15 4q15 16 30 0" },
  { name: "Rabbit", colour: "#ff9ec7", behind: "M-19-12q-12-28 4-29q12 1 11 25zM19-12q12-28-4-29q-12 1-11 25z" },
  { name: "Chick", colour: "#ffe14d", behind: "M-7-18l-6-15 10 6 3-10 4 10 10-6-7 15z", face: "M-6 6h12l-6 9z" },
  { name: "Monster", colour: "#b79cff", behind: "M-23-8q-12-12-6-27q4 14 19 15zM23-8q12-12 6-27q-4 14-19 15z" },
  { name: "Mouse", colour: "#cfd3e0", behind: pair(22, -19, 14), face: "M-2 8h4M-14 9l-14 5M14 9l14 5" },
  {
    name: "Robot",
    colour: "#4fe0cf",
    behind: "M0-18v-10l-5-5 5-5 5 5-5 5M-31-4h62v12h-62z",
    head: "M-24-19h48v43h-48z",
  },
];

/** Those that only a game can give a seat. They are numbered after all that a player can have. */
const ROLES = [
  {
    name: "Tortoise",
    colour: "#8fd14f",
    behind: "M-30 14h12v12h-12zM2 14h12v12h-12zM14 2a14 14 0 1 1 8 10z",
    head: "M-36 16q0-42 29-42t29 42z",
    eyes: "M29-3h0",
    face: "M-17 16l-3-16 13-9 13 9-3 16M-20 0l-11-5M6 0l11-5M-7-9v-17M30 6q4 1 7-2",
  },
  {
    name: "Hare",
    colour: "#d9a56b",
    behind: "M-17-14q-16-30-2-32q13 2 15 28zM6-18q0-26 12-27q10 0 20 14l-15-3q0 10-5 20z",
    face: "M-2 6h4M-8 11q8 4 16 0M-4 14v7h8v-7M-15 8h-14M15 8h14",
  },
];

export const KINDS = CREATURES.length;
const MAX_CREATURES = 64;

/** @param {number} id */
function kindOf(id) {
  return ROLES[id - MAX_CREATURES] ?? CREATURES[id % KINDS] ?? CAT;
}

/** @param {number} id */
function wearsNumber(id) {
  return id >= KINDS && id < MAX_CREATURES;
}

/** @param {number} id */
export function creatureName(id) {
  return kindOf(id).name + (wearsNumber(id) ? ` ${id + 1}` : "");
}

/** @param {number} id */
export function colourOf(id) {
  return kindOf(id).colour;
}

/**
 * About 64 units across, around the origin.
 * @param {number} id
 */
export function creature(id) {
  const { colour, behind, head = HEAD, eyes = EYES, face = SMILE } = kindOf(id);
  return svg(
    "g",
    { class: "creature", fill: colour },
    svg("path", { class: "rim", d: behind + head }),
    svg("path", { d: behind }),
    svg("path", { d: head }),
    svg("path", { class: "eyes", d: eyes }),
    svg("path", { class: "face", d: face }),
    ...(wearsNumber(id) ? [svg("text", { x: 8, y: 34 }, String(id + 1))] : []),
  );
}

/** @param {number} id */
export function portrait(id) {
  return svg("svg", { class: "portrait", viewBox: "-38 -44 76 76", "aria-hidden": "true" }, creature(id));
}

/**
 * The creature of this name, or -1.
 * @param {string} name
 */
export function creatureNamed(name) {
  return [...Array(MAX_CREATURES).keys()].findIndex((id) => creatureName(id) === name);
}

/**
 * A different creature for each seat: the one wished for, else the seat's usual one, else the first that is free.
 * @param {(number | undefined)[]} wishes
 */
export function creaturesFor(wishes) {
  const free = new Set(Array(MAX_CREATURES).keys());
  const take = (/** @type {number | undefined} */ id) => (id !== undefined && free.delete(id) ? id : undefined);
  return wishes
    .map(take)
    .map((id, seat) => id ?? take(seat))
    .map((id) => id ?? take([...free][0]) ?? 0);
}

/**
 * The players' creatures, except where the game gives a seat its own.
 * @param {number[]} creatures
 * @param {string[]} [roles] the game's, by seat
 */
export function withRoles(creatures, roles = []) {
  const ids = [...Array(MAX_CREATURES + ROLES.length).keys()];
  const cast = roles.map((role) => ids.findIndex((id) => creatureName(id).toLowerCase() === role));
  const spare = ids.filter((id) => !cast.includes(id) && !creatures.includes(id));
  return creatures.map((own, seat) => cast[seat] ?? (cast.includes(own) ? (spare.shift() ?? own) : own));
}

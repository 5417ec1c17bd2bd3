/** @import { Action, Game, OpenGame, Throw } from "../types.js" */
import { byId, html, svg } from "../dom.js";
import { wait, wantsStillness } from "../motion.js";
import { playSound } from "./sound.js";

const TUMBLE_MS = 450;
const MAX_LARGE_DICE = 3;
/** Of a rule's own dice, only the total is known. */
const RULE_DICE = { dice: 1, sides: null };
const CORNERS = "M-22-22h0M22 22h0M22-22h0M-22 22h0";
const PIPS = [
  "M0 0h0",
  "M-22 22h0M22-22h0",
  "M-22 22h0M0 0h0M22-22h0",
  CORNERS,
  `${CORNERS}M0 0h0`,
  `${CORNERS}M-22 0h0M22 0h0`,
];

/**
 * Shows the dice of a move, or unthrown ones if there has been none.
 * @param {Game} game
 * @param {Throw | null} last
 */
export function showDice({ actions }, last) {
  const tray = byId("dice");
  if (last?.label) {
    tray.replaceChildren(html("strong", { class: "die labelled" }, last.label));
    tray.ariaLabel = `Last move: ${last.label}`;
  } else if (last) {
    tray.replaceChildren(
      ...thrown(actions.find(({ name }) => name === last.action) ?? RULE_DICE, last.dice, last.move),
    );
    const isSum = last.dice.length > 1 && last.dice.reduce((sum, face) => sum + face) === last.move;
    tray.ariaLabel = `Last move: ${last.move}${isSum ? `, from ${last.dice.join(" and ")}` : ""}`;
  } else {
    const count = Math.max(1, ...actions.map(({ dice }) => dice));
    tray.replaceChildren(...Array.from({ length: count }, () => die(numeral("?"))));
    tray.ariaLabel = "No dice thrown yet";
  }
  tray.classList.toggle("many", tray.querySelectorAll(".die").length > MAX_LARGE_DICE);
}

/**
 * @param {Game} game
 * @param {Throw} last
 * @param {number} tempo
 * @param {AbortSignal} signal
 */
export async function throwDice(game, last, tempo, signal) {
  showDice(game, last);
  const tray = byId("dice");
  if (tray.querySelector(".footstep")) return;
  playSound("dice");
  if (wantsStillness()) return;
  tray.classList.add("tumbling");
  await wait(TUMBLE_MS * tempo, signal).finally(() => tray.classList.remove("tumbling"));
}

/**
 * What a tap on the dice means: the only action on offer, or the only one that throws them.
 * @param {OpenGame} opened
 */
export function actionOfDice({ game, race: { offered } }) {
  const throwing = game.actions.filter(({ name, dice }) => dice > 0 && offered.includes(name));
  return offered.length === 1 ? offered[0] : throwing.length === 1 ? throwing[0]?.name : undefined;
}

/**
 * @param {Pick<Action, "dice" | "sides">} action
 * @param {number[]} faces
 * @param {number} total
 */
function thrown({ dice, sides }, faces, total) {
  if (dice === 0) return [die(numeral(total > 0 ? `+${total}` : String(total)), "footstep")];
  // Two-sided dice that are counted from 0, as in Ur, each show a mark or none.
  const marks = faces.filter((value) => value === 2).length;
  if (sides === 2 && faces.length > 1 && total === marks) {
    return [...faces.map((value) => pyramid(value === 2)), html("span", {}, `= ${total}`)];
  }
  const hasPips = sides !== null && sides <= PIPS.length;
  const face = (/** @type {number} */ value) => {
    const pips = hasPips && PIPS[value - 1];
    return die(pips ? svg("path", { d: pips }) : numeral(String(value)));
  };
  const isJustTheTotal = faces.length === 0 || (faces.length === 1 && faces[0] === total);
  return isJustTheTotal ? [face(total)] : [...faces.map(face), html("span", {}, `= ${total}`)];
}

/**
 * @param {SVGElement} face
 * @param {string} [kind]
 */
function die(face, kind = "") {
  const body = svg("rect", { x: -45, y: -45, width: 90, height: 90, rx: 20 });
  return svg("svg", { class: `die ${kind}`, viewBox: "-50 -50 100 100" }, body, face);
}

/** @param {boolean} isMarked */
function pyramid(isMarked) {
  const body = svg("polygon", { points: "0,-44 48,40 -48,40" });
  const tip = isMarked ? [svg("circle", { cy: 12, r: 15 })] : [];
  return svg("svg", { class: "die pyramid", viewBox: "-50 -50 100 100" }, body, ...tip);
}

/** @param {string} text */
function numeral(text) {
  return svg("text", { dy: ".35em", "font-size": Math.min(54, 120 / text.length) }, text);
}

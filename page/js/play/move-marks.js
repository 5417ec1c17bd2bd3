// The tokens that may move, lit up on the board, and where each would land.
/** @import { BoardView, Point } from "../board-view.js" */
/** @import { TokenMove } from "../types.js" */
import { centreOf } from "../board-view.js";
import { svg } from "../dom.js";
import { letterOf } from "./choices.js";

const RADIUS = 52;

/**
 * A tap on either mark makes the move. The buttons beside the board do the same for a keyboard or a screen reader.
 * @param {BoardView} view
 * @param {number} route the mover's
 * @param {(TokenMove & { at: Point })[]} moves each with the place of its token
 * @param {(choice: string) => void} choose
 */
export function moveMarks(view, route, moves, choose) {
  /**
   * @param {string} kind
   * @param {number} index
   * @param {Point} point
   */
  const mark = (kind, index, { x, y }) => {
    const choice = moves[index]?.action ?? "";
    const tag = [svg("circle", { r: 27 }), svg("text", { dy: ".35em" }, letterOf(index))];
    const group = svg(
      "g",
      { class: `mark ${kind}`, transform: `translate(${x} ${y})`, "data-choice": choice },
      svg("circle", { class: "halo", r: kind === "movable" ? RADIUS : RADIUS * 0.8 }),
      svg("g", { class: "tag", transform: kind === "movable" ? "translate(-40 -40)" : "" }, ...tag),
    );
    group.addEventListener("click", () => choose(choice));
    return group;
  };
  const landings = moves.map(({ to, captures }, index) =>
    mark(captures > 0 ? "landing capture" : "landing", index, centreOf(view.tile(to, route))),
  );
  // Where one token would land on another that can move, the tap is for the one that stands there.
  return [...landings, ...moves.map(({ at }, index) => mark("movable", index, at))];
}

/** @import { ShadedBoard } from "../types.js" */
import { html, svg } from "../dom.js";

/**
 * What each colour of a shaded board means.
 * @param {ShadedBoard} board
 */
export function keyOf({ key }) {
  const entry = (/** @type {ShadedBoard["key"][number]} */ { class: colour, meaning }) => {
    const patch = svg("rect", { class: colour, x: 1, y: 1, width: 14, height: 14, rx: 3 });
    return html(
      "li",
      {},
      svg("svg", { class: "swatch", viewBox: "0 0 16 16", "aria-hidden": "true" }, patch),
      ` ${meaning}`,
    );
  };
  return html("ul", { class: "key", "aria-label": "Key" }, ...key.map(entry));
}

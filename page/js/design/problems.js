/** @import { Place, Problem } from "../types.js" */
import { byId, enable, html, onPress } from "../dom.js";
import { capitalised } from "../format.js";

/**
 * Lists faults or findings. One that has a place is a button that leads there.
 * @param {HTMLElement} list
 * @param {Problem[]} problems
 * @param {(place: Place) => void} goTo
 */
export function listProblems(list, problems, goTo) {
  const entry = (/** @type {Problem} */ { message, help, place, level = "error" }) => {
    const heading = `${capitalised(level)}${place ? ` on line ${place.line}` : ""}: `;
    const words = [
      html("strong", {}, heading),
      ...withCode(message),
      html("span", { class: "aside" }, ...withCode(capitalised(help ?? ""))),
    ];
    const problem = html(place ? "button" : "div", { class: `problem ${level}` }, ...words);
    if (place) onPress(problem, () => goTo(place));
    return html("li", {}, problem);
  };
  list.replaceChildren(...problems.map(entry));
}

/**
 * Messages quote the file in backticks.
 * @param {string} message
 */
export function withCode(message) {
  return message.split(/`([^`]*)`/).map((part, index) => (index % 2 === 1 ? html("code", {}, part) : part));
}

/** @param {boolean} isWinnable */
export function showWinnable(isWinnable) {
  byId("unwinnable").hidden = isWinnable;
  for (const id of ["play-draft", "page-of-draft"]) enable(byId(id), isWinnable);
}

/** @import { Described } from "../types.js" */
/** @import { Draft } from "./draft.js" */
import { byId, html } from "../dom.js";
import { followNumber } from "./typing.js";

/**
 * Gives the goal, the number of players and each constant a field.
 * @param {Described} described
 * @param {boolean} overTyping whether to change even the field being typed in
 * @param {Draft} draft
 */
export function showNumbers({ game: { board, players, constants }, lists }, overTyping, draft) {
  const values = new Map([
    ["goal", String(board.goal)],
    ["players", String(players)],
  ]);
  for (const { name, value } of [...constants, ...lists]) values.set(name, value);
  const isList = (/** @type {string} */ name) => lists.some((list) => list.name === name);

  const holder = byId("numbers");
  const shown = [...holder.querySelectorAll("input")].map(({ name, type }) => [name, type === "text"]);
  if (shown.join() !== [...values.keys()].map((name) => [name, isList(name)]).join()) {
    holder.replaceChildren(...[...values.keys()].map((name) => field(name, isList(name), draft)));
  }
  for (const input of holder.querySelectorAll("input")) {
    if (input === document.activeElement && !overTyping) continue;
    input.value = values.get(input.name) ?? "";
    input.ariaInvalid = "false";
  }
}

/**
 * @param {string} name
 * @param {boolean} isList
 * @param {Draft} draft
 */
function field(name, isList, draft) {
  const input = html("input", isList ? { type: "text", name } : { type: "number", step: 1, name });
  const type = followNumber(draft, input);
  input.addEventListener("input", (event) => {
    const isWhole = input.value.split(",").every((item) => /^ *-?\d+ *$/.test(item));
    type(isWhole ? { set: { name, value: input.value } } : null, event instanceof InputEvent ? `number ${name}` : "");
  });
  return html("label", isList ? { class: "wide" } : {}, name.replaceAll("_", " "), input);
}

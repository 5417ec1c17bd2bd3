/** @import { Game } from "../types.js" */
import { byId, html } from "../dom.js";

/**
 * Gives the goal, the number of players and each constant a field. The field being typed in is left alone.
 * @param {Game} game
 * @param {(name: string, value: string) => void} set
 */
export function showNumbers({ board, players, constants }, set) {
  const values = new Map([
    ["goal", String(board.goal)],
    ["players", String(players)],
  ]);
  for (const { name, value } of constants) values.set(name, value);

  const holder = byId("numbers");
  const shown = [...holder.querySelectorAll("input")].map(({ name }) => name);
  if (shown.join() !== [...values.keys()].join()) {
    holder.replaceChildren(...[...values.keys()].map((name) => field(name, set)));
  }
  for (const input of holder.querySelectorAll("input")) {
    if (input !== document.activeElement) input.value = values.get(input.name) ?? "";
  }
}

/**
 * @param {string} name
 * @param {(name: string, value: string) => void} set
 */
function field(name, set) {
  const input = html("input", { type: "number", step: 1, name });
  input.addEventListener("input", () => {
    const isWhole = /^-?\d+$/.test(input.value);
    input.ariaInvalid = String(!isWhole);
    if (isWhole) set(name, input.value);
  });
  return html("label", {}, name, input);
}

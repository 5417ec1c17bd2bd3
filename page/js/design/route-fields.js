/** @import { Edit, Game } from "../types.js" */
/** @import { Draft } from "./draft.js" */
import { byId, setText } from "../dom.js";
import { sentence } from "../notice.js";

/** The fields for several tokens, the players' routes and a deck. An empty one takes its key out of the file. */
export class RouteFields {
  #draft;
  #inputs = [...byId("route-fields").querySelectorAll("input")];
  /** The action that a deck is for: the first that is left to chance. */
  #action = "";

  /** @param {Draft} draft */
  constructor(draft) {
    this.#draft = draft;
    // Half of a pair or a list means nothing, so these wait until the field is left.
    for (const input of this.#inputs) input.addEventListener("change", () => this.#apply(input));
  }

  /**
   * @param {Game} game
   * @param {boolean} overTyping whether to change even the field being typed in
   */
  show({ board, actions }, overTyping) {
    const action = actions.find(({ dice }) => dice > 0) ?? actions[0];
    const cards = action?.cards?.flatMap(([face, copies]) => Array(Math.min(copies, 1000)).fill(face));
    /** @type {Record<string, unknown>} */
    const values = { ...board, shared: board.shared?.join(", "), cards: cards?.join(", ") };
    this.#action = action?.name ?? "";
    for (const input of this.#inputs.filter((field) => overTyping || field !== document.activeElement)) {
      input.value = String(values[input.name] ?? "");
    }
  }

  /** @param {HTMLInputElement} input */
  async #apply({ name, value }) {
    const action = this.#action;
    /** @type {Edit} */
    const ofCards = value.trim() ? { deck: { action, value } } : { dice: { action, value: "d6" } };
    const edited = this.#draft.edit(name === "cards" ? ofCards : { set: { name, value } });
    setText(byId("route-fault"), await edited.then(() => "", sentence));
  }
}

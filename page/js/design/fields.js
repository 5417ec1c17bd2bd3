/** @import { Action, Described } from "../types.js" */
/** @import { Draft } from "./draft.js" */
import { byId, html } from "../dom.js";
import { showNumbers } from "./numbers.js";

/** @type {Record<string, string | undefined>} */
const DICE = {
  d4: "One die with 4 sides",
  d6: "One die",
  "2d6": "Two dice",
  "3d6": "Three dice",
  d3: "A spinner, 1 to 3",
  d8: "One die with 8 sides",
  d10: "One die with 10 sides",
  d12: "One die with 12 sides",
  d20: "One die with 20 sides",
};
const MAX_DICE_FIELDS = 8;

/** The fields of the game as a whole: its name, numbers, dice, finish and meetings. */
export class Fields {
  #draft;
  #inputs = [...byId("texts").querySelectorAll("input"), ...byId("choices").querySelectorAll("select")];

  /** @param {Draft} draft */
  constructor(draft) {
    this.#draft = draft;
    for (const input of this.#inputs) {
      input.addEventListener("input", () => {
        const { name: key, value } = input;
        draft.edit(
          { text: { key, value } },
          input instanceof HTMLInputElement ? `${key} ${value.split(/ \S/).length}` : "",
        );
      });
    }
  }

  /**
   * @param {Described} described
   * @param {boolean} overTyping whether to change even the field being typed in
   */
  show(described, overTyping) {
    for (const input of this.#inputs.filter((field) => overTyping || field !== document.activeElement)) {
      const value = described.texts[input.name];
      if (input instanceof HTMLInputElement) input.value = value?.replace(/\s*\n\s*/g, " ") ?? "";
      else input.value = value?.trim().toLowerCase() ?? input.options[0]?.value ?? "";
    }
    showNumbers(described, overTyping, this.#draft);

    const thrown = described.game.actions.filter(({ dice }) => dice > 0).slice(0, MAX_DICE_FIELDS);
    const focused = [...byId("dice-fields").querySelectorAll("select")].findIndex((menu) => menu.matches(":focus"));
    byId("dice-fields").replaceChildren(...thrown.map((action) => this.#diceField(action, thrown.length > 1)));
    byId("dice-fields").querySelectorAll("select")[focused]?.focus();
  }

  /**
   * @param {Action} action
   * @param {boolean} isOneOfMany
   */
  #diceField({ name, notation }, isOneOfMany) {
    const option = (/** @type {string} */ value) => html("option", { value }, DICE[value] ?? value);
    const menu = html("select", {}, ...[...new Set([...Object.keys(DICE), notation])].map(option));
    menu.value = notation;
    menu.addEventListener("input", () => this.#draft.edit({ dice: { action: name, value: menu.value } }));
    return html("label", { class: "wide" }, isOneOfMany ? `Dice for ${name}` : "Dice", menu);
  }
}

/** @import { Action, Described } from "../types.js" */
/** @import { Draft } from "./draft.js" */
import { byId, html } from "../dom.js";
import { showNumbers } from "./numbers.js";
import { RouteFields } from "./route-fields.js";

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
  #routeFields;
  /** The numbers that the description has by name, such as `{goal}`. The field shows their values. */
  #named = /** @type {{ name: string, value: string }[]} */ ([]);
  #chain = byId("chain", HTMLInputElement);
  #inputs = [
    ...byId("texts").querySelectorAll("input"),
    ...["choices", "route-fields"].flatMap((id) => [...byId(id).querySelectorAll("select")]),
  ];

  /** @param {Draft} draft */
  constructor(draft) {
    this.#draft = draft;
    this.#routeFields = new RouteFields(draft);
    this.#chain.addEventListener("input", () => draft.edit({ chain: { value: this.#chain.checked } }));
    for (const input of this.#inputs) {
      input.addEventListener("input", () => {
        const key = input.name;
        const value = key === "about" ? this.#withNames(input.value) : input.value;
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
      const value = input.name === "about" ? described.game.about : described.texts[input.name];
      if (input instanceof HTMLInputElement) input.value = value?.replace(/\s*\n\s*/g, " ") ?? "";
      else input.value = value?.trim().toLowerCase() ?? input.options[0]?.value ?? "";
    }
    const { board, constants, chains } = described.game;
    const ends = Object.entries({ goal: board.goal, start: board.start, lowest: board.lowest });
    const numbers = [...ends.map(([name, value]) => ({ name, value: String(value) })), ...constants];
    const names = [...(described.texts.about ?? "").matchAll(/\{\s*(\w+)\s*\}/g)].map(([, name]) => name);
    this.#named = names.flatMap((name) => numbers.find((number) => number.name === name) ?? []);
    byId("chain-field").hidden = chains === null;
    this.#chain.checked = chains === true;
    showNumbers(described, overTyping, this.#draft);
    this.#routeFields.show(described.game, overTyping);

    const thrown = described.game.actions.filter(({ dice }) => dice > 0).slice(0, MAX_DICE_FIELDS);
    const focused = [...byId("dice-fields").querySelectorAll("select")].findIndex((menu) => menu.matches(":focus"));
    byId("dice-fields").replaceChildren(...thrown.map((action) => this.#diceField(action, thrown.length > 1)));
    byId("dice-fields").querySelectorAll("select")[focused]?.focus();
  }

  /**
   * Puts the names back, so that the description still follows those numbers.
   * @param {string} about
   */
  #withNames(about) {
    const whole = (/** @type {string} */ value) => new RegExp(`(?<!\\w|\\d[.,])${value}(?!\\w|[.,]\\d)`);
    return this.#named.reduce((text, { name, value }) => text.replace(whole(value), `{${name}}`), about);
  }

  /**
   * @param {Action} action
   * @param {boolean} isOneOfMany
   */
  #diceField({ name, notation, cards }, isOneOfMany) {
    const option = (/** @type {string} */ value) =>
      html("option", { value }, DICE[value] ?? (cards ? "A deck of cards" : value));
    const menu = html("select", {}, ...[...new Set([...Object.keys(DICE), notation])].map(option));
    menu.value = notation;
    menu.addEventListener("input", () => this.#draft.edit({ dice: { action: name, value: menu.value } }));
    return html("label", { class: "wide" }, isOneOfMany ? `Dice for ${name}` : "Dice", menu);
  }
}

/** @import { RulesText } from "../types.js" */
/** @import { Offer } from "./lobby.js" */
import { ask } from "../api.js";
import { byId, html } from "../dom.js";

/** The lobby's switches for the constants that a game offers as house rules. */
export class HouseRules {
  /** For each game, the switches that are not as its file has them. */
  #flipped = /** @type {WeakMap<Offer, Set<string>>} */ (new WeakMap());

  /** @param {Offer | undefined} offer */
  show(offer) {
    const flipped = (offer && this.#flipped.get(offer)) ?? new Set();
    if (offer) this.#flipped.set(offer, flipped);
    const switches = (offer?.game.looks.switches ?? []).map(({ name, label, on }) => {
      const input = html("input", { type: "checkbox" });
      input.checked = on !== flipped.has(name);
      input.addEventListener("change", () => (input.checked === on ? flipped.delete(name) : flipped.add(name)));
      return html("label", { class: "switch" }, input, label);
    });
    byId("house-rules").replaceChildren(...switches);
  }

  /**
   * The game's rules with the switches written in, so that saves and links keep them.
   * @param {Offer} offer
   * @param {AbortSignal} signal
   * @returns {Promise<RulesText>}
   */
  async rulesOf(offer, signal) {
    let { rules } = offer;
    for (const { name, on } of offer.game.looks.switches) {
      if (!this.#flipped.get(offer)?.has(name)) continue;
      ({ rules } = await ask("edit", { rules, edit: { set: { name, value: on ? "0" : "1" } } }, signal));
    }
    return rules;
  }
}

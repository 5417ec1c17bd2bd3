/** @import { Answers, RulesText } from "../types.js" */
import { ask, Latest, wasAborted } from "../api.js";
import { byId, drawing, html } from "../dom.js";
import { sentence } from "../notice.js";
import { keyOf } from "./shading.js";

/** The questions that take more solving, which are asked only while they are open. */
export class Questions {
  /** @type {RulesText | null} */
  #rules = null;
  #asking = new Latest();
  #details = byId("questions", HTMLDetailsElement);
  #within = byId("within", HTMLInputElement);

  constructor() {
    this.#details.addEventListener("toggle", () => this.show(this.#rules));
    this.#within.addEventListener("input", () => this.show(this.#rules));
  }

  /** @param {RulesText | null} rules null while there is no sound game to ask about */
  async show(rules) {
    this.#rules = rules;
    const [signal, holder] = [this.#asking.begin(), byId("answers")];
    holder.ariaBusy = "true";
    if (!this.#details.open) holder.replaceChildren("Working…");
    if (!rules || !this.#details.open) return;
    const within = this.#within.value && this.#within.validity.valid ? this.#within.valueAsNumber : undefined;
    try {
      holder.replaceChildren(...told(await ask("questions", { rules, within }, signal)));
    } catch (error) {
      if (wasAborted(error)) return;
      holder.replaceChildren(sentence(error));
    }
    holder.ariaBusy = "false";
  }
}

/** @param {Answers} answers */
function told({ within, head_start: headStart, drama, impact, visits }) {
  const part = (/** @type {string} */ heading, /** @type {Node[]} */ ...contents) => [
    html("h3", {}, heading),
    ...contents,
  ];
  const rows = impact?.map(({ part: name, turns, remark }) =>
    html("tr", {}, html("td", {}, turns), html("td", {}, name, html("span", { class: "aside" }, remark))),
  );
  const tooLarge = "This game is too large to work that out here, or nobody can win it. Try dicerace analyze --impact.";
  return [
    ...(within ? [html("p", {}, within)] : []),
    ...(headStart ? part("Could it be fairer?", html("p", {}, headStart)) : []),
    ...(drama ? part("Is it exciting?", html("p", {}, drama)) : []),
    ...(rows?.length === 0
      ? []
      : part("How many turns does each rule add?", rows ? html("table", {}, ...rows) : html("p", {}, tooLarge))),
    ...(visits
      ? part("Which squares get landed on?", html("p", {}, visits.note), drawing(visits.svg), keyOf(visits))
      : []),
  ];
}

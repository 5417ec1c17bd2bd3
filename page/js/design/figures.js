/** @import { Outlook } from "../types.js" */
import { byId, drawing } from "../dom.js";
import { amount, counted, percent } from "../format.js";
import { Stored } from "../storage.js";

const USUAL_SECONDS_A_TURN = 10;
/** A change smaller than this would print as 0.0. */
const MIN_CHANGE = 0.05;
const TWO_FIGURES = { maximumSignificantDigits: 2 };

/** The length and fairness of the draft, beside those of the version that it started from. */
export class Figures {
  #pace = new Stored("pace", USUAL_SECONDS_A_TURN);
  /** @type {Outlook | null} */
  #draft = null;
  /** @type {Outlook | null} */
  #start = null;

  constructor() {
    const input = byId("pace", HTMLInputElement);
    input.value = String(this.#pace.value);
    input.addEventListener("input", () => {
      if (!input.value || !input.validity.valid) return;
      this.#pace.set(input.valueAsNumber);
      this.#showFacts();
    });
  }

  /** The seconds that a turn takes. */
  get pace() {
    return this.#pace.value;
  }

  get minutes() {
    return this.#draft?.turns ? (this.#draft.turns.mean * this.pace) / 60 : undefined;
  }

  /**
   * Dims figures that are no longer about the text in the editor.
   * @param {string} status
   */
  outdate(status) {
    byId("figures").classList.add("outdated");
    showMethod(status, false);
  }

  /** @param {Outlook} outlook */
  show(outlook) {
    const { sample, pictures } = outlook;
    this.#draft = outlook;
    byId("figures").classList.remove("outdated");
    showMethod(sample ? `Sample of ${counted(sample.games, "game")}` : "Solved", sample !== null);
    byId("figures-note").textContent = notesOn(outlook).join(" ");
    byId("charts").replaceChildren(
      ...[pictures?.length, pictures?.wins].flatMap((chart) => (chart ? drawing(chart) : [])),
    );
    this.#showFacts();
  }

  /** @param {string} reason */
  showNone(reason) {
    this.#draft = null;
    showMethod("No figures", false);
    byId("figures-note").textContent = reason;
    byId("charts").replaceChildren();
    this.#showFacts();
  }

  /** @param {Outlook | null} start */
  compareWith(start) {
    this.#start = start;
    this.#showFacts();
  }

  #showFacts() {
    const minutes = this.#pace.value / 60;
    this.#showFact("turns", ({ turns }) => turns?.mean, "", ["shorter", "longer"]);
    this.#showFact("minutes", ({ turns }) => turns && turns.mean * minutes, "", ["shorter", "longer"]);
    this.#showFact("gap", advantage, " points", ["fairer", "less fair"]);
    byId("fairness").hidden = this.#draft?.wins.length === 1;
    const { fairness, advice, sample } = this.#draft ?? {};
    byId("fairness-words").textContent = [fairness, fairness && sample && "That is from a sample.", advice]
      .filter(Boolean)
      .join(" ");
  }

  /**
   * @param {string} id
   * @param {(outlook: Outlook) => number | null | undefined} measure
   * @param {string} unit
   * @param {[string, string]} words for less and for more
   */
  #showFact(id, measure, unit, [less, more]) {
    const [now, before] = [this.#draft, this.#start].map((outlook) => (outlook && measure(outlook)) ?? NaN);
    const change = Number(now) - Number(before);
    const about = (/** @type {unknown} */ isSampled) => (isSampled ? "≈ " : "");
    const words =
      Math.abs(change) < MIN_CHANGE
        ? "no change"
        : `${amount(Math.abs(change))} ${change < 0 ? less : more} (was ${amount(Number(before))})`;
    byId(id).textContent = Number.isNaN(now) ? "–" : `${about(this.#draft?.sample)}${amount(Number(now))}${unit}`;
    byId(`${id}-change`).textContent = Number.isNaN(change)
      ? ""
      : about(this.#draft !== this.#start && (this.#draft?.sample ?? this.#start?.sample)) + words;
  }
}

/**
 * How much likelier the best seat is to win than the worst, in percentage points.
 * @param {Outlook} outlook
 */
function advantage({ wins, turns }) {
  return wins.length > 1 && turns ? 100 * (Math.max(...wins) - Math.min(...wins)) : null;
}

/**
 * @param {string} text
 * @param {boolean} isSampled
 */
function showMethod(text, isSampled) {
  byId("method").textContent = text;
  byId("method").classList.toggle("sampled", isSampled);
}

/** @param {Outlook} outlook */
function notesOn({ wins, turns, sample, finish_chance: chance, notes }) {
  const players = counted(wins.length, "player");
  return [
    turns ? `Averages for ${players}${wins.length > 1 ? " together" : ""}.` : `No game with ${players} is won.`,
    turns && chance < 1 - 1e-9 ? `They cover the ${percent(chance)} of games that someone wins.` : "",
    turns?.se ? `The sample’s mean has a standard error of ${turns.se.toLocaleString("en", TWO_FIGURES)} turns.` : "",
    sample?.cut_off ? `${counted(sample.cut_off, "game")} went on too long to finish.` : "",
    ...notes,
  ].filter(Boolean);
}

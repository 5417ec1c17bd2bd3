import { complain } from "./notice.js";

let hasWarned = false;

/**
 * A value that outlives a reload. Each tab keeps its own, and a new tab begins with the latest of any.
 * @template Value
 */
export class Kept {
  #key;

  /**
   * @param {string} name
   * @param {Value} initial
   */
  constructor(name, initial) {
    this.#key = `dicerace.v1.${name}`;
    /** @type {Value} */
    this.value = initial;
    try {
      const stored = sessionStorage.getItem(this.#key) ?? localStorage.getItem(this.#key);
      if (stored === null) return;
      this.value = JSON.parse(stored);
      sessionStorage.setItem(this.#key, stored);
    } catch {
      // Storage is off or damaged, so the page starts afresh. `set` says so if it matters.
    }
  }

  /** @param {Value} value */
  set(value) {
    this.value = value;
    try {
      const text = JSON.stringify(value);
      sessionStorage.setItem(this.#key, text);
      localStorage.setItem(this.#key, text);
    } catch {
      if (!hasWarned) complain("This browser cannot keep your work through a reload. Download it to be safe.");
      hasWarned = true;
    }
  }
}

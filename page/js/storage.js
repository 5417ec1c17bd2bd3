import { showError } from "./notice.js";

/** Begins every key. Downloaded pages may all share one storage, so each names a part of its own. */
export const PREFIX = `dicerace.${document.documentElement.dataset.store ?? "v1"}.`;

let hasWarned = false;

export function warnOfNoStorage() {
  if (hasWarned) return;
  hasWarned = true;
  // Later, since the change of screen that often comes with a write dismisses any notice.
  setTimeout(showError, 0, "This browser cannot keep your work through a reload. Download it, or remove earlier work.");
}

/**
 * A setting that outlives a reload. Each tab keeps its own, and a new tab begins with the latest of any.
 * @template Value
 */
export class Stored {
  #key;

  /**
   * @param {string} name
   * @param {Value} initial
   */
  constructor(name, initial) {
    this.#key = PREFIX + name;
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
      warnOfNoStorage();
    }
  }
}

import { byId } from "../dom.js";

/** Keeps a run of taps that was meant for one button from pressing the next to appear in its place. */
export class TapGuard {
  isOn = false;
  #onEnd;
  #lastTap = -Infinity;
  #pause = 0;
  #timer = 0;
  #refused = 0;

  /** @param {() => void} onEnd */
  constructor(onEnd) {
    this.#onEnd = onEnd;
    const noteTap = () => {
      this.#lastTap = performance.now();
      if (!this.isOn) return;
      this.awaitPause(this.#pause);
      // One stray tap needs no telling off.
      this.#refused += 1;
      byId("hands-off").hidden = this.#refused < 2;
    };
    addEventListener("click", noteTap, { capture: true });
    // Whoever moves the focus knows which button they are about to press.
    addEventListener("keydown", ({ key }) => key === "Tab" && this.isOn && this.#end());
  }

  /**
   * Is on until there has been no tap for this long.
   * @param {number} milliseconds
   * @param {number} [since] when the pause began, if not at the last tap
   */
  awaitPause(milliseconds, since = this.#lastTap) {
    const left = since + milliseconds - performance.now();
    this.#pause = milliseconds;
    this.isOn = left > 0;
    clearTimeout(this.#timer);
    if (this.isOn) {
      this.#timer = setTimeout(() => this.#end(), left);
    } else {
      this.#refused = 0;
      byId("hands-off").hidden = true;
    }
  }

  #end() {
    this.awaitPause(0);
    this.#onEnd();
  }
}

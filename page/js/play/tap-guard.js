import { byId } from "../dom.js";

/** Tapping that goes on stretches a wait to at most this many times its pause. */
const MAX_PAUSES = 4;

/** Keeps a run of taps that was meant for one button from pressing the next to appear in its place. */
export class TapGuard {
  isOn = false;
  #onEnd;
  #lastTap = -Infinity;
  #pause = 0;
  #deadline = 0;
  #timer = 0;
  #refused = 0;

  /** @param {() => void} onEnd */
  constructor(onEnd) {
    this.#onEnd = onEnd;
    const noteTap = () => {
      this.#lastTap = performance.now();
      // Past the deadline, the timer is about to end the wait.
      if (!this.isOn || this.#lastTap >= this.#deadline) return;
      // One stray tap needs no telling off.
      this.#refused += 1;
      byId("hands-off").hidden = this.#refused < 2;
      this.#waitFrom(this.#lastTap);
    };
    addEventListener("click", noteTap, { capture: true });
    // Whoever moves the focus knows which button they are about to press.
    addEventListener("keydown", ({ key }) => key === "Tab" && this.isOn && this.#end());
  }

  /**
   * Is on until there has been no tap for this long, or the tapping has gone on too long to be a slip.
   * @param {number} milliseconds
   * @param {number} [since] when the pause began, if not at the last tap
   */
  awaitPause(milliseconds, since = this.#lastTap) {
    this.#pause = milliseconds;
    this.#deadline = performance.now() + MAX_PAUSES * milliseconds;
    this.#waitFrom(since);
  }

  /** @param {number} since */
  #waitFrom(since) {
    const left = Math.min(since + this.#pause, this.#deadline) - performance.now();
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

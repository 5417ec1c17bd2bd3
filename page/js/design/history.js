/** A run of changes is one step only while they follow each other this closely, and up to this many. */
const RUN_GAP_MS = 1000;
const MAX_RUN_LENGTH = 20;
/** The oldest steps go once the texts together are this long. */
const MAX_CHARACTERS = 30_000_000;

/**
 * The versions that Undo and Redo lead to.
 * @template {{ text: string }} Version
 */
export class History {
  /** @type {Version[]} */
  #past = [];
  /** @type {Version[]} */
  #future = [];
  #run = { name: "", time: 0, length: 0 };

  get canUndo() {
    return this.#past.length > 0;
  }

  get canRedo() {
    return this.#future.length > 0;
  }

  /**
   * Notes that a version is about to be changed.
   * @param {Version} before
   * @param {string} [name] shared by changes that belong together, such as the letters of a word
   */
  record(before, name = "") {
    const [run, time] = [this.#run, performance.now()];
    const goesOn = name !== "" && name === run.name && time - run.time < RUN_GAP_MS && run.length < MAX_RUN_LENGTH;
    this.#run = { name, time, length: goesOn ? run.length + 1 : 1 };
    this.#future = [];
    if (goesOn) return;
    this.#past.push(before);
    let characters = 0;
    this.#past.splice(0, this.#past.findLastIndex(({ text }) => (characters += text.length) > MAX_CHARACTERS) + 1);
  }

  endRun() {
    this.#run.name = "";
  }

  /**
   * The version to show in place of the present one, if there is any.
   * @param {"undo" | "redo"} way
   * @param {Version} present
   */
  step(way, present) {
    const [from, to] = way === "undo" ? [this.#past, this.#future] : [this.#future, this.#past];
    this.endRun();
    if (from.length > 0) to.push(present);
    return from.pop();
  }
}

/**
 * Takes Undo and Redo over from the browser, whose own know nothing of changes that were not typed.
 * @param {(target: EventTarget | null) => boolean} applies
 * @param {(way: "undo" | "redo") => void} step
 */
export function onHistoryKeys(applies, step) {
  addEventListener("keydown", (event) => {
    if (!(event.ctrlKey || event.metaKey) || event.altKey || !applies(event.target)) return;
    // On a keyboard of another alphabet, shortcuts go by the key's place.
    const key = /^[ -~]$/.test(event.key) ? event.key.toUpperCase() : event.code.replace("Key", "");
    if (key !== "Z" && !(key === "Y" && event.ctrlKey)) return;
    event.preventDefault();
    step(key === "Z" && !event.shiftKey ? "undo" : "redo");
  });
  addEventListener("beforeinput", (event) => {
    if (!event.inputType.startsWith("history") || !applies(event.target)) return;
    event.preventDefault();
    step(event.inputType === "historyUndo" ? "undo" : "redo");
  });
}

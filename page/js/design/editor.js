/** @import { Place } from "../types.js" */
import { byId, html } from "../dom.js";

const COLOURED =
  /(?<comment>#.*)|(?<string>"(?:\\.|[^"\\])*"?|'[^']*'?)|(?<heading>^\s*\[+[a-z][\w.]*\]+)|(?<number>-?\b\d[\d_]*\b)/g;
/** A longer line, such as a table of thousands of jumps, is left plain to keep typing quick. */
const MAX_COLOURED_LENGTH = 2000;
const KEYSTROKES = ["insertText", "insertCompositionText", "deleteContentBackward", "deleteContentForward"];

/** A textarea over numbered, coloured lines on which faults are marked. */
export class Editor {
  #input = byId("rules-text", HTMLTextAreaElement);
  #sheet = byId("rules-lines");
  /** @type {string[]} */
  #lines = [];
  /** The last keystroke, and the number of its run: one word typed, or one stretch deleted, in one place. */
  #last = { run: 0, kind: "", caret: -1, endsWord: false };

  /** @param {(text: string, run: string) => void} onType */
  constructor(onType) {
    this.#input.addEventListener("beforeinput", ({ inputType: kind, data }) => {
      const { selectionStart: start, selectionEnd: end } = this.#input;
      const [last, endsWord] = [this.#last, /\s$/.test(data ?? "")];
      const isAlike = kind === last.kind && KEYSTROKES.includes(kind) && (endsWord || !last.endsWord);
      const goesOn = isAlike && start === end && start === last.caret;
      this.#last = { run: goesOn ? last.run : last.run + 1, kind, caret: -1, endsWord };
    });
    this.#input.addEventListener("input", () => {
      this.#last.caret = this.#input.selectionEnd;
      this.#paint();
      onType(this.#input.value, `typing ${this.#last.run}`);
    });
  }

  /**
   * Leaves the caret at the end of what has changed.
   * @param {string} text
   */
  show(text) {
    const old = this.#input.value;
    if (old !== text) {
      const caret = text.length - sharedEnds(old, text).tail;
      this.#input.value = text;
      this.#input.setSelectionRange(caret, caret);
      this.#paint();
      const line = this.#sheet.children[text.slice(0, caret).split("\n").length - 1];
      if (document.activeElement === this.#input) line?.scrollIntoView({ block: "nearest" });
    }
    if (this.#lines.length === 0) this.#paint();
  }

  /** @param {Place[]} places */
  mark(places) {
    const rows = [...this.#sheet.children];
    rows.forEach((row, index) => row.matches(".faulty") && row.replaceWith(coloured(this.#lines[index] ?? "")));
    for (const place of places.toReversed()) {
      this.#sheet.children[place.line - 1]?.replaceWith(faulty(this.#lines[place.line - 1] ?? "", place));
    }
    this.#input.ariaInvalid = String(places.length > 0);
  }

  /** @param {Place} place */
  goTo(place) {
    const [before, marked] = split(this.#lines[place.line - 1] ?? "", place);
    const start = this.#lines.slice(0, place.line - 1).reduce((sum, line) => sum + line.length + 1, before.length);
    byId("file", HTMLDetailsElement).open = true;
    this.#input.focus({ preventScroll: true });
    this.#input.setSelectionRange(start, start + marked.length);
    this.#sheet.children[place.line - 1]?.scrollIntoView({ block: "nearest" });
  }

  /** Redraws only the lines between the first and the last that changed. */
  #paint() {
    const [old, lines] = [this.#lines, this.#input.value.split("\n")];
    const { head, tail } = sharedEnds(old, lines);

    const rows = [...this.#sheet.children];
    const changed = new DocumentFragment();
    for (const line of lines.slice(head, lines.length - tail)) changed.append(coloured(line));
    this.#sheet.insertBefore(changed, rows[old.length - tail] ?? null);
    for (const row of rows.slice(head, old.length - tail)) row.remove();
    this.#lines = lines;
    // The browser may have scrolled the textarea before the sheet grew to fit it.
    this.#input.scrollTop = 0;
  }
}

/**
 * How many characters or lines are the same at the beginning, and of the rest at the end.
 * @param {string | string[]} a
 * @param {string | string[]} b
 */
function sharedEnds(a, b) {
  const shared = Math.min(a.length, b.length);
  let [head, tail] = [0, 0];
  while (head < shared && a[head] === b[head]) head += 1;
  while (head + tail < shared && a.at(-1 - tail) === b.at(-1 - tail)) tail += 1;
  return { head, tail };
}

/** @param {string} line */
function coloured(line) {
  const row = html("div");
  let done = 0;
  for (const { 0: text, index, groups = {} } of line.length > MAX_COLOURED_LENGTH ? [] : line.matchAll(COLOURED)) {
    const kind = Object.keys(groups).find((name) => groups[name]) ?? "";
    row.append(line.slice(done, index), html("span", { class: kind }, text));
    done = index + text.length;
  }
  row.append(line.slice(done));
  return row;
}

/**
 * @param {string} line
 * @param {Place} place
 */
function faulty(line, place) {
  const [before, marked, after] = split(line, place);
  return html("div", { class: "faulty" }, before, html("mark", {}, marked), after);
}

/**
 * The line before, at and after a place. Places count characters, which JavaScript's indices do not.
 * @param {string} line
 * @param {Place} place
 * @returns {[string, string, string]}
 */
function split(line, { column, length }) {
  const characters = [...line];
  const part = (/** @type {number} */ start, end = Infinity) => characters.slice(start, end).join("");
  return [part(0, column - 1), part(column - 1, column - 1 + length), part(column - 1 + length)];
}

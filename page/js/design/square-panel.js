/** @import { BoardEditor } from "./board-editor.js" */
/** @import { Draft } from "./draft.js" */
/** @import { Kind } from "./purposes.js" */
/** @import { Described, Edit, RulesText } from "../types.js" */
import { ask, Latest, wasAborted } from "../api.js";
import { byId, html, onPress, setText } from "../dom.js";
import { amount } from "../format.js";
import { sentence } from "../notice.js";
import { kindOf, KINDS, numbersIn } from "./purposes.js";
import { followNumber } from "./typing.js";

const ICONS = ["🐍", "🚀", "⭐", "🎁", "💤", "🐸"];

/** The picked square: what it does, the controls that change that, and what it does to the length. */
export class SquarePanel {
  #draft;
  #board;
  /** @type {Described | null} */
  #described = null;
  /** @type {number | null} */
  #square = null;
  /** Null for a rule that only the file can express. */
  #kind = /** @type {Kind | null} */ (null);
  /** Whether the next pick is the end of a jump. */
  #awaitsEnd = false;
  #asking = new Latest();
  #number = byId("amount", HTMLInputElement);
  #words = byId("square-words", HTMLInputElement);
  #typeNumber;
  #icon = byId("square-icon", HTMLInputElement);
  /** @type {Map<Kind, HTMLElement>} */
  #buttons = new Map(Object.values(KINDS).map((kind) => [kind, html("button", { type: "button" }, kind.label)]));

  /**
   * @param {Draft} draft
   * @param {BoardEditor} board
   */
  constructor(draft, board) {
    this.#draft = draft;
    this.#board = board;
    this.#typeNumber = followNumber(draft, this.#number);
    this.#buttons.forEach((button, kind) => onPress(button, () => this.#choose(kind)));
    byId("purposes").replaceChildren(...this.#buttons.values());
    for (const icon of ICONS) {
      const button = byId("icons").appendChild(html("button", { type: "button" }, icon));
      onPress(button, () => ((this.#icon.value = this.#icon.value === icon ? "" : icon), this.#applyWords()));
    }
    this.#number.addEventListener("input", () => this.#applyNumber());
    for (const input of [this.#words, this.#icon])
      input.addEventListener("input", () => this.#applyWords(`${input.id} ${this.#square}`));
    const leave = () => (this.pick(null), board.focus());
    onPress(byId("close-square"), leave);
    byId("square").addEventListener("keydown", ({ key }) => key === "Escape" && leave());
  }

  /** @param {number | null} square */
  pick(square) {
    if (this.#awaitsEnd && square !== null && square !== this.#square) {
      this.#number.value = String(square);
      this.#apply();
      return;
    }
    const isGoal = square === this.#described?.game.board.goal;
    this.#square = isGoal || square === this.#square ? null : square;
    this.#awaitsEnd = false;
    this.#board.mark(this.#square);
    this.#board.prompt(isGoal ? "The game ends on the goal, so nothing else can happen there." : undefined);
    setText(byId("square-fault"), "");
    // Until it is loaded, the panel still has the last square's words.
    byId("square").inert = true;
    this.#load(true);
  }

  /**
   * @param {Described} described
   * @param {boolean} overTyping whether to change even the field being typed in
   */
  show(described, overTyping) {
    this.#described = described;
    const hasSnakes = described.texts.down?.trim().toLowerCase() === "snake";
    this.#buttons.get(KINDS.chute)?.replaceChildren(hasSnakes ? "Snake" : KINDS.chute.label);
    const { lowest, goal, group } = described.game.board;
    if (this.#square !== null && (this.#square < lowest || this.#square >= goal || group > 1)) this.pick(null);
    else if (!this.#awaitsEnd) this.#load(overTyping);
  }

  /** @param {boolean} overTyping */
  async #load(overTyping) {
    const [at, signal, panel] = [this.#square, this.#asking.begin(), byId("square")];
    if (at === null) {
      panel.hidden = true;
      return;
    }
    setText(byId("square-effect"), "");
    const asked = await this.#draft.settled();
    let rules = asked;
    const { square, words } = await ask("square", { rules, at }, signal).catch(() => {
      rules = { ...rules, text: this.#draft.lastGood };
      return ask("square", { rules, at }, signal);
    });
    // More may have been typed meanwhile.
    const { text } = await this.#draft.settled();
    if (signal.aborted) return;
    if (text !== asked.text) return void this.#load(overTyping);
    const [kind, number] = square.does ? kindOf(square.does, at) : [null, ""];
    const isFree = (/** @type {HTMLInputElement} */ input) => input !== document.activeElement;
    const isReplaced = overTyping || panel.inert;
    // A refused number stays beside its reason, and a cleared square's words wait for its next kind.
    if (isReplaced || (isFree(this.#number) && this.#number.ariaInvalid !== "true")) {
      this.#number.value = number;
      this.#showKind(kind);
    }
    if (isReplaced || (isFree(this.#words) && kind !== KINDS.nothing)) this.#words.value = square.name ?? "";
    if (isReplaced || (isFree(this.#icon) && kind !== KINDS.nothing)) this.#icon.value = square.icon ?? "";
    const isIdle = kind === KINDS.safe && (this.#described?.texts.occupied ?? "share") === "share";
    setText(byId("square-title"), `Square ${at}`);
    setText(
      byId("square-rule"),
      isIdle ? "Players share every square in this game, so being safe changes nothing." : (words ?? ""),
    );
    panel.hidden = false;
    if (panel.inert) {
      panel.inert = false;
      panel.focus({ preventScroll: true });
      byId("purposes").scrollIntoView({ block: "nearest" });
    }
    if (kind !== KINDS.nothing && !isIdle) showEffect(rules, at, signal);
  }

  /** @param {Kind | null} kind */
  #showKind(kind) {
    this.#kind = kind;
    this.#buttons.forEach((button, own) => (button.ariaPressed = String(own === kind)));
    byId("square-fields").hidden = !kind || kind === KINDS.nothing;
    byId("amount-field").hidden = !kind?.field;
    setText(byId("amount-name"), kind?.field ?? "");
    this.#number.ariaInvalid = "false";
  }

  /** @param {Kind} kind */
  #choose(kind) {
    const isJump = kind.field !== undefined && kind.usual === undefined;
    if (kind === this.#kind && !isJump) return;
    if (kind !== this.#kind) this.#number.value = kind.usual ?? "";
    this.#asking.end();
    this.#showKind(kind);
    this.#awaitsEnd = isJump;
    if (!isJump) return this.#apply();
    const request = `Now pick the square where the ${kind.label.toLowerCase()} from ${this.#square} ends.`;
    this.#board.prompt(request);
    setText(byId("square-rule"), request);
    setText(byId("square-effect"), "");
    this.#board.focus();
  }

  /**
   * The edit that the panel stands for, unless its number is not one.
   * @returns {Edit | null}
   */
  get #edit() {
    const [at, kind] = [this.#square, this.#kind];
    const numbers = kind?.field ? numbersIn(this.#number.value) : [];
    if (at === null || !kind || !numbers || (numbers.length > 1 && kind !== KINDS.card)) return null;
    const look = kind === KINDS.nothing ? {} : { name: this.#words.value, icon: this.#icon.value };
    return { square: { at, does: kind.purpose(numbers), ...look } };
  }

  #apply() {
    const [edit, awaited] = [this.#edit, this.#awaitsEnd];
    this.#awaitsEnd = false;
    this.#number.ariaInvalid = "false";
    if (!edit) return;
    this.#follow(this.#draft.edit(edit), () => {
      this.#awaitsEnd = awaited;
      this.#number.ariaInvalid = "true";
    });
  }

  #applyNumber() {
    const [at, kind, end] = [this.#square ?? 0, this.#kind, Number(numbersIn(this.#number.value)?.[0])];
    const { lowest = 0, goal = 0 } = this.#described?.game.board ?? {};
    const isUp = kind === KINDS.ladder;
    const isWrongWay = isUp ? end >= lowest && end < at : kind === KINDS.chute && end <= goal && end > at;
    const fault = `A ${kind?.label.toLowerCase()} from ${at} must end on a ${isUp ? "higher" : "lower"} square.`;
    const typed = this.#typeNumber(isWrongWay ? null : this.#edit, `amount ${at}`);
    this.#awaitsEnd = false;
    this.#follow(isWrongWay ? typed.then(() => Promise.reject(new Error(fault))) : typed);
  }

  /**
   * Words and icon go with what the square does in the file, whatever has been typed for its number.
   * @param {string} [run]
   */
  #applyWords(run) {
    const [at, name, icon] = [this.#square, this.#words.value, this.#icon.value];
    if (at === null || this.#awaitsEnd) return;
    const edit = async (/** @type {RulesText} */ rules) => {
      const { does } = (await ask("square", { rules, at })).square;
      return does && does !== "nothing" ? { square: { at, does, name, icon } } : null;
    };
    this.#follow(this.#draft.edit(edit, run));
  }

  /**
   * Says how an edit of the picked square went.
   * @param {Promise<void>} edited
   * @param {() => void} [onRefusal]
   */
  #follow(edited, onRefusal) {
    const at = this.#square;
    this.#board.tell(`Changed square ${at}.`);
    edited.then(
      () => setText(byId("square-fault"), ""),
      (error) => {
        this.#board.prompt(sentence(error));
        if (at !== this.#square) return;
        onRefusal?.();
        setText(byId("square-fault"), sentence(error));
      },
    );
  }
}

/**
 * Solves the game with the square and without it. A sample would be too rough to tell the two apart.
 * @param {RulesText} rules
 * @param {number} at
 * @param {AbortSignal} signal
 */
async function showEffect(rules, at, signal) {
  const mean = async (/** @type {RulesText} */ game) =>
    (await ask("analyze", { rules: game, brief: true }, signal)).turns?.mean;
  try {
    const plain = await ask("edit", { rules, edit: { square: { at, does: "nothing" } } }, signal);
    const [now, without] = [await mean(rules), await mean(plain.rules)];
    if (now === undefined || without === undefined) {
      setText(byId("square-effect"), now === without ? "" : `Nobody can win ${now ? "without" : "with"} this square.`);
      return;
    }
    const change = `${amount(Math.abs(now - without))} turns ${now > without ? "longer" : "shorter"}`;
    const isSlight = Math.abs(now - without) < 0.05;
    setText(byId("square-effect"), isSlight ? "It hardly changes the length." : `It makes a game ${change}.`);
  } catch (error) {
    if (!wasAborted(error)) setText(byId("square-effect"), "What it does to the length could not be worked out.");
  }
}

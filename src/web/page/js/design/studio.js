/** @import { Offer } from "../play/lobby.js" */
/** @import { Edit, Game, Outlook, Problem, RulesFile } from "../types.js" */
import { ask, Latest, Refusal, wasAborted } from "../api.js";
import { byId, enable, html, onPress } from "../dom.js";
import { download, onUpload } from "../files.js";
import { complain, explained } from "../notice.js";
import { foresee } from "../outlook.js";
import { titleOf } from "../play/lobby.js";
import { Kept } from "../storage.js";
import { Editor } from "./editor.js";
import { Figures } from "./figures.js";
import { showNumbers } from "./numbers.js";
import { listProblems } from "./problems.js";
import { Workbench } from "./workbench.js";

const UNDO_DEPTH = 100;

/**
 * `start` is the version that it is compared with, and `lastGood` the latest text that loaded.
 * @typedef {RulesFile & { start: string, lastGood: string }} Draft
 */

/** Design: one draft, and the editor, board and figures that follow it. */
export class Studio {
  /** @type {Kept<Draft>} */
  #draft;
  /** @type {Draft[]} */
  #past = [];
  /** What made the last change. A run of changes from one source is undone as one. */
  #lastSource = "";
  /** @type {Game | null} */
  #game = null;
  #editor = new Editor((text) => this.#change({ ...this.#draft.value, text }, "typing"));
  #workbench = new Workbench((edit) => this.#edit(edit));
  #figures = new Figures();
  #edits = Promise.resolve();
  #studying = new Latest();
  #studyingStart = new Latest();
  /** The starting version whose figures are known or on their way. */
  #startStudied = /** @type {string | null} */ (null);

  /**
   * @param {Offer[]} offers
   * @param {RulesFile | undefined} featured a game to start from, unless that would lose changes
   * @param {(rules: RulesFile, game: Game) => Promise<void>} play
   */
  constructor(offers, featured, play) {
    this.#draft = new Kept("draft", draftOf(featured ?? offers[0]?.rules ?? { name: "game.toml", text: "" }));
    if (featured && !this.#hasChanges) this.#draft.set(draftOf(featured));

    const menu = byId("starting-game", HTMLSelectElement);
    menu.replaceChildren(...offers.map((offer) => html("option", {}, titleOf(offer, offers))));
    menu.selectedIndex = Math.max(
      0,
      offers.findIndex(({ rules }) => rules.name === this.#draft.value.name),
    );
    onPress(byId("start-from"), () => this.#startFrom(offers[menu.selectedIndex]?.rules));
    onUpload(byId("open-rules"), byId("rules-file", HTMLInputElement), (file) => this.#startFrom(file));
    onPress(byId("undo"), () => this.#undo());
    onPress(byId("download-rules"), () => download(this.#rules.name, this.#rules.text));
    onPress(byId("play-draft"), async () => {
      const rules = this.#rules;
      await play(rules, (await ask("describe", { rules })).game);
    });
  }

  /** @param {boolean} isShown */
  setShown(isShown) {
    if (isShown) return this.#refresh();
    this.#studying.end();
    this.#studyingStart.end();
    this.#startStudied = null;
  }

  /** @returns {RulesFile} */
  get #rules() {
    return { name: this.#draft.value.name, text: this.#draft.value.text };
  }

  get #hasChanges() {
    return this.#draft.value.text !== this.#draft.value.start;
  }

  /** @param {RulesFile | undefined} rules */
  #startFrom(rules) {
    if (!rules || (this.#hasChanges && !confirm("Replace your draft? Download it first if you want to keep it.")))
      return;
    this.#change(draftOf(rules));
  }

  /**
   * @param {Draft} draft
   * @param {string} [source]
   */
  #change(draft, source = "") {
    if (!source || source !== this.#lastSource) this.#past = [...this.#past, this.#draft.value].slice(-UNDO_DEPTH);
    this.#lastSource = source;
    this.#draft.set(draft);
    this.#refresh();
  }

  #undo() {
    this.#draft.set(this.#past.pop() ?? this.#draft.value);
    this.#lastSource = "";
    this.#refresh();
  }

  /**
   * Edits wait their turn, so that each is made on the result of the last.
   * @param {Edit} edit
   */
  #edit(edit) {
    /** @returns {Promise<void>} */
    const apply = async () => {
      const rules = this.#rules;
      const { text } = (await ask("edit", { rules, edit })).rules;
      // What was typed while the server worked must not be overwritten.
      if (this.#rules.text !== rules.text) return apply();
      return this.#change({ ...this.#draft.value, text }, "set" in edit ? `set ${edit.set.name}` : "");
    };
    const done = this.#edits.then(apply);
    this.#edits = done.catch(() => {});
    return done;
  }

  #refresh() {
    this.#editor.show(this.#rules.text);
    byId("draft-name").textContent = this.#rules.name;
    enable(byId("undo"), this.#past.length > 0);
    this.#figures.outdate("Working…");
    this.#study(this.#rules, this.#studying.begin()).catch(complain);
  }

  /**
   * @param {RulesFile} rules
   * @param {AbortSignal} signal
   */
  async #study(rules, signal) {
    const described = await ask("describe", { rules }, signal).catch((error) => {
      if (error instanceof Refusal) return error;
      throw error;
    });
    if (described instanceof Refusal) {
      this.#showFaults(described.faults.length > 0 ? described.faults : [{ message: described.message, place: null }]);
      return this.#recallLastGood(signal);
    }
    // These are asked for first, so that the server works on them while the board is drawn.
    const answers = Promise.all([this.#solve(rules, signal), this.#check(rules, signal), this.#studyStart()]);
    this.#showGame(described.game);
    this.#showFaults([]);
    this.#draft.set({ ...this.#draft.value, lastGood: rules.text });
    return answers;
  }

  /**
   * After a reload, a broken draft has no board on show yet.
   * @param {AbortSignal} signal
   */
  async #recallLastGood(signal) {
    if (this.#game) return;
    const rules = { ...this.#rules, text: this.#draft.value.lastGood };
    const described = await ask("describe", { rules }, signal).catch(() => null);
    if (described) this.#showGame(described.game);
  }

  /** @param {Game} game */
  #showGame(game) {
    this.#game = game;
    this.#workbench.show(game);
    showNumbers(game, (name, value) => this.#edit({ set: { name, value } }).catch(complain));
  }

  /** @param {Problem[]} faults */
  #showFaults(faults) {
    this.#editor.mark(faults.flatMap(({ place }) => place ?? []));
    listProblems(byId("faults"), faults, (place) => this.#editor.goTo(place));
    byId("stale").hidden = faults.length === 0;
    enable(byId("play-draft"), faults.length === 0);
    if (faults.length > 0) this.#figures.outdate("Mend the file first");
  }

  /**
   * @param {RulesFile} rules
   * @param {AbortSignal} signal
   */
  async #solve(rules, signal) {
    const show = (/** @type {Outlook} */ outlook) => {
      this.#figures.show(outlook);
      this.#workbench.shade(outlook.pictures);
      if (!this.#hasChanges) this.#figures.compareWith(outlook);
    };
    await foresee({ rules }, signal, show).catch((error) => {
      if (!wasAborted(error)) this.#figures.showNone(`${explained(error)}.`);
    });
  }

  /**
   * @param {RulesFile} rules
   * @param {AbortSignal} signal
   */
  async #check(rules, signal) {
    const unchecked = (/** @type {unknown} */ error) => {
      return { findings: [{ message: `Not checked. ${explained(error)}.`, place: null, level: "note" }] };
    };
    const { findings } = await ask("check", { rules }, signal).catch(unchecked);
    signal.throwIfAborted();
    listProblems(byId("findings"), findings, (place) => this.#editor.goTo(place));
    if (findings.length === 0) byId("findings").append(html("li", {}, "✓ Nothing wrong found."));
  }

  /** An unchanged draft is its own starting version, so only a changed one needs a second analysis. */
  async #studyStart() {
    const { name, start } = this.#draft.value;
    if (start === this.#startStudied) return;
    const signal = this.#studyingStart.begin();
    this.#startStudied = this.#hasChanges ? start : null;
    this.#figures.compareWith(null);
    if (!this.#hasChanges) return;
    const question = { rules: { name, text: start }, brief: true };
    // A starting version that does not load or solve simply gives nothing to compare with.
    await foresee(question, signal, (outlook) => this.#figures.compareWith(outlook)).catch(() => {});
  }
}

/**
 * @param {RulesFile} rules
 * @returns {Draft}
 */
function draftOf({ name, text }) {
  // A textarea has only this line ending, and the draft must equal what it shows.
  const plain = text.replace(/\r\n?/g, "\n");
  return { name, text: plain, start: plain, lastGood: plain };
}

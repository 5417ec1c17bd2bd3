/** @import { Edit, Game, RulesText } from "../types.js" */
import { ask } from "../api.js";
import { byId, enable, onPress } from "../dom.js";
import { boardLabel, gameOf, listEarlier } from "../earlier.js";
import { download } from "../files.js";
import { StoredList } from "../stored-list.js";
import { History, onHistoryKeys } from "./history.js";

/**
 * `start` is the text that it is compared with, and `lastGood` the latest that loaded. One that `isReceived` came by
 * link, and so may be the only copy.
 * @typedef {RulesText & { start: string, lastGood: string, isReceived?: boolean }} Version
 */

/** The rules file being designed: every way to change it, its history, and the drafts that were put aside. */
export class Draft {
  /** @type {StoredList<Version>} */
  #stored;
  /** @type {History<Version>} */
  #history = new History();
  /** Stored only with the next change, so that merely looking at a draft writes nothing. */
  lastGood;
  #queue = Promise.resolve();
  #onChange;
  showEarlier;

  /**
   * @param {RulesText} initial to start from if the browser has kept none
   * @param {RulesText | undefined} featured to start from unless the kept one has changes
   * @param {(name: string, game?: Game) => string} fileOf the name under which a draft is downloaded
   * @param {(isReplaced: boolean) => void} onChange `isReplaced` unless it was typed or edited here and now
   */
  constructor(initial, featured, fileOf, onChange) {
    this.#onChange = onChange;
    this.#stored = new StoredList("draft", versionOf(initial), holdsWork, (before) => {
      this.#history.record(before, "another tab");
      this.#showReplaced();
    });
    if (featured && !this.holdsWork) this.#stored.begin(versionOf(featured));
    this.lastGood = this.#stored.value.lastGood;

    onPress(byId("undo"), () => this.#step("undo"));
    onPress(byId("redo"), () => this.#step("redo"));
    onHistoryKeys(
      (target) => !byId("design").hidden && target !== byId("pace"),
      (way) => this.#step(way),
    );
    byId("design").addEventListener("focusout", () => this.#queue.then(() => this.#history.endRun()));
    const lastGame = async (/** @type {Version} */ { name, text, lastGood }) =>
      (await gameOf({ name, text })) ?? gameOf({ name, text: lastGood });
    this.showEarlier = listEarlier(byId("earlier-drafts", HTMLDetailsElement), this.#stored, {
      isListed: ({ value }) => holdsWork(value) && value.text !== this.rules.text,
      label: ({ name }) => ({ title: name }),
      fullLabel: (version) => lastGame(version).then(boardLabel),
      open: (entry) =>
        this.#inTurn(() => {
          this.#history = new History();
          this.#stored.open(entry);
          if (!this.#stored.catchUp()) this.#showReplaced();
        }),
      download: async (version) => download(fileOf(version.name, await lastGame(version)), version.text),
    });
    this.#showButtons();
    this.showEarlier();
  }

  /** The rules once every edit is made, which may be a while after the last keystroke. */
  async settled() {
    for (let last; last !== this.#queue;) await (last = this.#queue);
    return this.rules;
  }

  /** @returns {RulesText} */
  get rules() {
    return { name: this.#stored.value.name, text: this.#stored.value.text };
  }

  get start() {
    return this.#stored.value.start;
  }

  get hasChanges() {
    return hasChanges(this.#stored.value);
  }

  get holdsWork() {
    return holdsWork(this.#stored.value);
  }

  /**
   * @param {string} text
   * @param {string} [run] shared by changes that are undone together
   */
  change(text, run) {
    if (text === this.rules.text) return;
    this.#history.record(this.#version, run);
    this.#stored.set({ ...this.#version, text });
    this.#showButtons();
    this.#onChange(false);
  }

  /**
   * @param {Edit | ((rules: RulesText) => Promise<Edit | null>)} edit or a way to find it once its turn has come
   * @param {string} [run]
   */
  edit(edit, run) {
    return this.rewrite(async (rules) => {
      const found = typeof edit === "function" ? await edit(rules) : edit;
      return found ? (await ask("edit", { rules, edit: found })).rules.text : rules.text;
    }, run);
  }

  /**
   * @param {(rules: RulesText) => Promise<string>} rewritten
   * @param {string} [run]
   */
  rewrite(rewritten, run) {
    /** @returns {Promise<void>} */
    const apply = async () => {
      const { rules } = this;
      const text = await rewritten(rules);
      // What was typed while the server worked must not be overwritten.
      return this.rules.text === rules.text ? this.change(text, run) : apply();
    };
    return this.#inTurn(apply);
  }

  /** @param {RulesText} rules */
  async startFrom(rules) {
    await this.settled();
    if (this.hasChanges && !confirm("Put your draft aside? You will find it under Earlier drafts.")) return;
    await this.open(rules);
  }

  /**
   * @param {RulesText} rules
   * @param {Partial<Version>} [more] such as the text, if it is already a change from `rules`
   */
  open(rules, more) {
    return this.#inTurn(() => {
      this.#history.record(this.#version);
      this.#goTo({ ...versionOf(rules), ...more });
      this.#showReplaced();
    });
  }

  get #version() {
    return { ...this.#stored.value, lastGood: this.lastGood };
  }

  /**
   * Edits and steps wait for those before them, so that each is made on the result of the last.
   * @param {() => void | Promise<void>} work
   */
  #inTurn(work) {
    const done = this.#queue.then(work);
    this.#queue = done.catch(() => {});
    return done;
  }

  /** @param {"undo" | "redo"} way */
  #step(way) {
    return this.#inTurn(() => {
      const version = this.#history.step(way, this.#version);
      if (!version) return;
      // A step to another draft must not write over this one.
      if (version.start === this.start) this.#stored.set(version);
      else this.#goTo(version);
      this.#showReplaced();
    });
  }

  /** @param {Version} version opened where it is kept already, or else begun */
  #goTo(version) {
    const isSame = (/** @type {Version} */ { name, text, start }) =>
      name === version.name && text === version.text && start === version.start;
    const kept = holdsWork(version) && this.#stored.entries.find(({ value }) => holdsWork(value) && isSame(value));
    if (kept) this.#stored.open(kept);
    else this.#stored.begin(version);
  }

  #showReplaced() {
    this.lastGood = this.#stored.value.lastGood;
    this.#showButtons();
    this.showEarlier();
    this.#onChange(true);
  }

  #showButtons() {
    enable(byId("undo"), this.#history.canUndo);
    enable(byId("redo"), this.#history.canRedo);
  }
}

/** @param {Version} version */
function hasChanges({ text, start }) {
  return text !== start;
}

/** @param {Version} version */
function holdsWork(version) {
  return hasChanges(version) || version.isReceived === true;
}

/**
 * @param {RulesText} rules
 * @returns {Version}
 */
function versionOf({ name, text }) {
  // A textarea has only this line ending, and the draft must equal what it shows.
  const plain = text.replace(/\r\n?/g, "\n");
  return { name, text: plain, start: plain, lastGood: plain };
}

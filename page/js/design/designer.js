/** @import { Offer } from "../play/lobby.js" */
/** @import { Described, Game, Outlook, Problem, RulesText } from "../types.js" */
import { ask, Latest, Refusal, wasAborted } from "../api.js";
import { byId, enable, html, onPress, setText } from "../dom.js";
import { gameOf } from "../earlier.js";
import { fileName } from "../files.js";
import { wait } from "../motion.js";
import { sentence, showError } from "../notice.js";
import { findOutlook } from "../outlook.js";
import { BoardEditor } from "./board-editor.js";
import { Draft } from "./draft.js";
import { Editor } from "./editor.js";
import { Fields } from "./fields.js";
import { Figures } from "./figures.js";
import { invent } from "./inventor.js";
import { offerKeyHelp } from "./key-help.js";
import { clearPaper, drawSheetAhead, keepSheet } from "./paper.js";
import { listProblems, showWinnable } from "./problems.js";
import { Questions } from "./questions.js";
import { SquarePanel } from "./square-panel.js";
import { offerBeginnings, offerOutputs } from "./tools.js";
import { offerToTrim, showTrim } from "./trim.js";

const RETRY_MS = 2000;

/** Design: the board, fields, figures and file that follow the draft. */
export class Designer {
  #draft;
  #blank;
  /** @type {Game | null} */
  #game = null;
  /** The text of that game. */
  #shownText = "";
  #editor = new Editor((text, run) => this.#draft.change(text, run));
  /** @type {BoardEditor} */
  #boardEditor = new BoardEditor((square) => this.#square.pick(square));
  #square;
  #fields;
  #questions = new Questions();
  #figures = new Figures();
  #isShown = false;
  /** Whether the number being typed may be at odds with the draft, as after Undo. */
  #wasReplaced = false;
  #studying = new Latest();
  #studyingStart = new Latest();
  /** The starting version whose figures are known or on their way. */
  #startStudied = /** @type {string | null} */ (null);

  /**
   * @param {Offer[]} offers
   * @param {RulesText | undefined} featured a game to start from, unless that would lose changes
   * @param {RulesText} blank
   * @param {(offer: Offer) => void} play
   */
  constructor(offers, featured, blank, play) {
    this.#blank = blank;
    // A file of the user's own keeps its name. One of ours is named for its game, once that has been renamed.
    const fileFor = (/** @type {string} */ name, /** @type {Game | null | undefined} */ game) => {
      const wasRenamed = offers.some((offer) => offer.rules.name === name && offer.game.name !== game?.name);
      return game?.name && (wasRenamed || name === blank.name) ? fileName(game.name, ".toml") : name;
    };
    const fileOf = async () => fileFor(this.#draft.rules.name, (await gameOf(this.#draft.rules)) ?? this.#game);
    this.#draft = new Draft(blank, featured, fileFor, (isReplaced) => {
      this.#wasReplaced = isReplaced;
      if (this.#isShown) this.#refresh();
    });
    this.#square = new SquarePanel(this.#draft, this.#boardEditor);
    this.#fields = new Fields(this.#draft);

    offerBeginnings(this.#draft, offers, blank);
    offerOutputs(this.#draft, fileOf, () => this.#figures.pace);
    offerKeyHelp();
    onPress(byId("invent"), () => this.#invent(blank, false));
    onPress(byId("tune"), () => this.#invent(blank, true));
    onPress(byId("trim"), () => this.#draft.edit({ trim: {} }));
    onPress(byId("play-draft"), async () => {
      const rules = { ...(await this.#draft.settled()), name: await fileOf() };
      play({ rules, game: (await ask("describe", { rules })).game });
    });
  }

  /**
   * @param {RulesText} blank
   * @param {boolean} onlyTunes
   */
  async #invent(blank, onlyTunes) {
    const rules = await this.#draft.settled();
    const { pace, minutes } = this.#figures;
    const invented = await invent({ blank, rules, game: (await gameOf(rules)) ?? null, pace, minutes, onlyTunes });
    if (!invented) return;
    this.#square.pick(null);
    this.#boardEditor.tell(invented.says);
    if (invented.isNew) this.#draft.open(blank, { text: invented.rules.text });
    else this.#draft.change(invented.rules.text);
  }

  settledRules() {
    return this.#draft.settled();
  }

  get holdsWork() {
    return this.#draft.holdsWork;
  }

  /**
   * Begins a draft from a link, for someone who has already agreed to put this one aside.
   * @param {RulesText} rules
   */
  receive(rules) {
    return this.#draft.open(rules, { isReceived: true });
  }

  /** @param {boolean} isShown */
  setShown(isShown) {
    this.#isShown = isShown;
    this.#draft.showEarlier();
    if (isShown) return this.#refresh();
    clearPaper();
    this.#questions.show(null);
    this.#studying.end();
    this.#studyingStart.end();
    this.#startStudied = null;
  }

  #refresh() {
    this.#questions.show(null);
    this.#editor.show(this.#draft.rules.text);
    byId("draft-name").textContent = this.#draft.rules.name;
    byId("findings").ariaBusy = "true";
    this.#figures.outdate("Working…");
    this.#study(this.#draft.rules, this.#studying.begin()).catch(showError);
  }

  /**
   * @param {RulesText} rules
   * @param {AbortSignal} signal
   */
  async #study(rules, signal) {
    const described = await ask("describe", { rules, sheet: true }, signal).catch((error) => {
      if (error instanceof Refusal) return error;
      throw error;
    });
    if (described instanceof Refusal && this.#shownText !== this.#draft.lastGood) this.#showNoGame();
    if (described instanceof Refusal && !described.isAboutTheGame)
      return this.#showUnanswered(described, rules, signal);
    byId("unanswered").textContent = "";
    if (described instanceof Refusal) {
      await this.#recallLastGood(signal);
      // With no board, the file is all that there is to work on.
      if (!this.#game) byId("file", HTMLDetailsElement).open = true;
      this.#showFaults(described.faults.length > 0 ? described.faults : [{ message: described.message, place: null }]);
      this.#showUnchecked("Mend the file first");
      return offerToTrim(rules, signal);
    }
    // These are asked for first, so that the server works on them while the board is drawn.
    const answers = Promise.all([this.#solve(rules, signal), this.#check(rules, signal), this.#studyStart()]);
    this.#draft.lastGood = rules.text;
    this.#showGame(described, signal);
    this.#showFaults([]);
    showWinnable(described.game.winnable);
    this.#questions.show(rules);
    await answers;
    return drawSheetAhead(rules, () => this.#figures.pace, signal);
  }

  /**
   * Nothing is known about the file, so nothing is said of it. A server that has gone is tried again.
   * @param {Refusal} refusal
   * @param {RulesText} rules
   * @param {AbortSignal} signal
   * @returns {Promise<unknown>}
   */
  async #showUnanswered(refusal, rules, signal) {
    this.#showFaults([]);
    this.#showUnchecked("No answer");
    setText(byId("unanswered"), `Your draft is kept, but not checked. ${sentence(refusal)}`);
    if (!refusal.isUnreachable) return undefined;
    await wait(RETRY_MS, signal);
    return this.#study(rules, signal);
  }

  /** @param {string} reason */
  #showUnchecked(reason) {
    this.#figures.outdate(reason);
    this.#showFindings([], "Not checked.");
  }

  /**
   * @param {Problem[]} findings
   * @param {string} otherwise to say if there are none
   */
  #showFindings(findings, otherwise) {
    listProblems(byId("findings"), findings, (place) => this.#editor.goTo(place));
    if (findings.length === 0) byId("findings").append(html("li", {}, otherwise));
    byId("findings").ariaBusy = "false";
  }

  /**
   * A broken draft that has just been opened has no board on show yet, and may never have had one.
   * @param {AbortSignal} signal
   */
  async #recallLastGood(signal) {
    if (this.#game) return;
    const rules = { ...this.#draft.rules, text: this.#draft.lastGood };
    const described = await ask("describe", { rules, sheet: true }, signal).catch(() => null);
    signal.throwIfAborted();
    if (described) this.#showGame(described, signal);
  }

  /**
   * @param {Described} described the draft's last version that loaded
   * @param {AbortSignal} signal
   */
  async #showGame(described, signal) {
    this.#game = described.game;
    this.#shownText = this.#draft.lastGood;
    byId("design").classList.remove("no-board");
    enable(byId("tune"), described.game.jumps.length > 0);
    this.#boardEditor.show(described.game);
    keepSheet(described.sheet);
    // A field may hold keystrokes that are still on their way to the draft.
    await this.#draft.settled();
    if (signal.aborted) return;
    this.#fields.show(described, this.#wasReplaced);
    this.#square.show(described, this.#wasReplaced);
    this.#wasReplaced = false;
  }

  /** Takes away all that was shown of another draft. */
  #showNoGame() {
    this.#game = null;
    this.#shownText = "";
    byId("design").classList.add("no-board");
    byId("unwinnable").hidden = true;
    this.#square.pick(null);
    this.#boardEditor.clear();
    clearPaper();
    this.#figures.showNone("");
  }

  /** @param {Problem[]} faults */
  #showFaults(faults) {
    this.#editor.mark(faults.flatMap(({ place }) => place ?? []));
    listProblems(byId("faults"), faults, (place) => this.#editor.goTo(place));
    const state = this.#game ? "This is the last version that worked." : "There is no board until the file is mended.";
    setText(byId("stale"), `${state} ${sentence(faults[0]?.message.replaceAll("`", "") ?? "")}`);
    byId("stale").hidden = faults.length === 0;
    if (faults.length === 0) showTrim(false);
    for (const id of ["play-draft", "page-of-draft", "print-board", "download-report"])
      enable(byId(id), faults.length === 0);
  }

  /**
   * @param {RulesText} rules
   * @param {AbortSignal} signal
   */
  async #solve(rules, signal) {
    const show = (/** @type {Outlook} */ outlook) => {
      this.#figures.show(outlook);
      this.#boardEditor.shade(outlook.pictures);
      if (!this.#draft.hasChanges && this.#hasOriginal) this.#figures.compareWith(outlook);
    };
    await findOutlook({ rules }, signal, show).catch((error) => {
      if (!wasAborted(error)) this.#figures.showNone(sentence(error));
    });
  }

  /**
   * @param {RulesText} rules
   * @param {AbortSignal} signal
   */
  async #check(rules, signal) {
    await ask("check", { rules }, signal).then(
      ({ findings }) => {
        this.#showFindings(findings, "✓ Nothing wrong found.");
        showWinnable(findings.every(({ code }) => code !== "unwinnable"));
      },
      (error) => wasAborted(error) || this.#showFindings([], `Not checked. ${sentence(error)}`),
    );
  }

  /** A new board has nothing worth being compared with. */
  get #hasOriginal() {
    return this.#draft.start !== this.#blank.text;
  }

  /** An unchanged draft is its own starting version, so only a changed one needs a second analysis. */
  async #studyStart() {
    const { rules, start } = this.#draft;
    if (start === this.#startStudied) return;
    const signal = this.#studyingStart.begin();
    this.#startStudied = this.#draft.hasChanges ? start : null;
    this.#figures.compareWith(null);
    if (!this.#draft.hasChanges || !this.#hasOriginal) return;
    const question = { rules: { ...rules, text: start }, brief: true };
    // A starting version that does not load or solve simply gives nothing to compare with.
    await findOutlook(question, signal, (outlook) => this.#figures.compareWith(outlook)).catch(() => {});
  }
}

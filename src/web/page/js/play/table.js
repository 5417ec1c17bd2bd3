/** @import { Beat, MoveEvent, Played, Sitting } from "../types.js" */
import { ask, Latest, wasAborted } from "../api.js";
import { BoardView } from "../board-view.js";
import { byId, onPress } from "../dom.js";
import { download } from "../files.js";
import { wait } from "../motion.js";
import { announce, complain, dismissNotice } from "../notice.js";
import { Kept } from "../storage.js";
import { advise, stopAdvising } from "./advice.js";
import { throwConfetti } from "./confetti.js";
import { showDice, throwDice } from "./dice.js";
import * as panel from "./panel.js";
import { Tokens } from "./tokens.js";

const MOVES_REMEMBERED = 200;
const READING_MS = 650;
const BOT_PAUSE_MS = 900;
const FAST_TEMPO = 0.15;

/**
 * What a reload must bring back.
 * @typedef {{ save: string, story: string[], lastThrow: MoveEvent | null, lastBeats: Beat[] }} Memory
 */

/** A game being played: it asks for each move, acts it out, and lets bots take their turns. */
export class Table {
  /** @type {Sitting | null} */
  sitting = null;
  /** @type {Kept<Memory>} */
  #memory = new Kept("race", freshMemory(""));
  #options = new Kept("options", { hints: false, odds: false, fast: false });
  /** @type {Tokens | null} */
  #tokens = null;
  #acting = new Latest();
  #isMoving = false;
  #isPaused = false;

  constructor() {
    const switches = /** @type {const} */ ([
      ["show-hints", "hints"],
      ["show-odds", "odds"],
      ["go-fast", "fast"],
    ]);
    for (const [id, option] of switches) {
      const input = byId(id, HTMLInputElement);
      input.checked = this.#options.value[option];
      input.addEventListener("change", () => {
        this.#options.set({ ...this.#options.value, [option]: input.checked });
        if (!this.#isMoving) this.#advise();
      });
    }
    onPress(byId("download-save"), () => download("saved-game.json", this.#memory.value.save));
    onPress(byId("pause"), () => this.#togglePause());
    onPress(byId("play-again"), async () => {
      this.open(await ask("restart", { save: this.#memory.value.save }));
      this.setShown(true);
      this.focus();
    });
  }

  /** Takes up the game that was in play before a reload. */
  async restore() {
    const { save } = this.#memory.value;
    if (save) this.sitting = await ask("resume", { save });
  }

  /** @param {Sitting} sitting */
  open(sitting) {
    this.#acting.end();
    this.sitting = sitting;
    this.#isPaused = false;
    this.#memory.set(freshMemory(sitting.race.save));
  }

  /**
   * Nothing moves while the table is out of sight.
   * @param {boolean} isShown
   */
  setShown(isShown) {
    this.#acting.end();
    stopAdvising();
    if (!isShown || !this.sitting) return;
    const { game, race } = this.sitting;
    const { lastThrow, lastBeats } = this.#memory.value;
    const welcome = { says: game.about || (game.words[0] ?? ""), because: null };
    this.#tokens = new Tokens(new BoardView(byId("play-board"), game.board), race);
    panel.showGame(game, (action) => this.#move(action));
    panel.showSpeech(lastBeats.length > 0 ? lastBeats : [welcome], this.#moveBefore);
    showDice(game, lastThrow);
    this.#settle();
  }

  focus() {
    const controls = [...panel.actionButtons(), byId("pause"), byId("turn")];
    controls.find((control) => control.offsetParent !== null)?.focus({ preventScroll: true });
  }

  get #tempo() {
    return this.#options.value.fast ? FAST_TEMPO : 1;
  }

  get #moveBefore() {
    return this.sitting?.race.seats.length === 1 ? "" : this.#memory.value.story.at(-2);
  }

  /** Whether the next move needs a person to choose it. */
  get #awaitsPerson() {
    const race = this.sitting?.race;
    return race !== undefined && !race.over && !race.must_miss && !race.seats[race.to_move - 1]?.bot;
  }

  /** Shows the game at rest, and sets off the next move if nobody has to choose it. */
  #settle() {
    if (!this.sitting) return;
    const { race } = this.sitting;
    const signal = this.#acting.begin();
    this.#isMoving = false;
    this.#tokens?.show(race);
    announce(panel.showStanding(race));
    panel.showStory(this.#memory.value.story);
    this.#showControls();
    this.#advise();
    if (race.over || this.#awaitsPerson || this.#isPaused) return;
    wait(BOT_PAUSE_MS * this.#tempo, signal).then(() => this.#move(), complain);
  }

  #showControls() {
    if (!this.sitting) return;
    const { over, seats } = this.sitting.race;
    const isUnattended = seats.every(({ bot }) => bot);
    const hadFocus = document.activeElement?.closest(".console");
    byId("actions").hidden = over || isUnattended || this.#isPaused;
    byId("play-again").hidden = !over;
    byId("pause").hidden = over || !(isUnattended || this.#isPaused);
    byId("pause").textContent = this.#isPaused ? "Go on" : "Pause";
    panel.enableActions(this.#awaitsPerson && !this.#isMoving);
    if (hadFocus && document.activeElement?.closest(".console :is([hidden], [hidden] *)")) this.focus();
  }

  #togglePause() {
    this.#isPaused = !this.#isPaused;
    if (this.#isMoving) byId("pause").textContent = this.#isPaused ? "Go on" : "Pause";
    else this.#settle();
  }

  #advise() {
    if (!this.sitting) return;
    const { race } = this.sitting;
    const { hints, odds } = this.#options.value;
    advise(race, { hints: hints && this.#awaitsPerson, odds: odds && !race.over });
  }

  /** @param {string} [action] what a person chose */
  async #move(action) {
    const { sitting } = this;
    if (!sitting) return;
    const signal = this.#acting.begin();
    this.#isMoving = true;
    panel.enableActions(false);
    stopAdvising();
    try {
      const played = await ask("move", { save: sitting.race.save, action }, signal);
      dismissNotice();
      // Kept before it is shown, so that a reload in mid-air neither loses the move nor throws it again.
      sitting.race = played.race;
      this.#remember(played);
      await this.#actOut(sitting, played, signal);
      if (played.race.winner !== null) throwConfetti();
    } catch (error) {
      if (wasAborted(error)) return;
      complain(error);
      this.#isPaused = !this.#awaitsPerson;
    }
    this.#settle();
  }

  /** @param {Played} played */
  #remember({ race, event, beats }) {
    const { story, lastThrow } = this.#memory.value;
    this.#memory.set({
      save: race.save,
      story: [...story, beats.flatMap(({ says }) => says ?? []).join(" ")].slice(-MOVES_REMEMBERED),
      lastThrow: event.move === null ? lastThrow : event,
      lastBeats: beats,
    });
  }

  /**
   * @param {Sitting} sitting
   * @param {Played} played
   * @param {AbortSignal} signal
   */
  async #actOut({ game }, { event, beats }, signal) {
    panel.showSpeech([], this.#moveBefore);
    if (event.move !== null) await throwDice(game, event, this.#tempo, signal);
    for (const [index, beat] of beats.entries()) {
      panel.addSpeech(beat);
      if (beat.says) announce([beat.says, beat.because ?? ""].join(" ").trim());
      // A rule is read on the square where it applies, before the token leaves.
      if (index > 0) await wait(READING_MS * this.#tempo, signal);
      await this.#tokens?.act(beat, this.#tempo, signal);
    }
  }
}

/**
 * @param {string} save
 * @returns {Memory}
 */
function freshMemory(save) {
  return { save, story: [], lastThrow: null, lastBeats: [] };
}

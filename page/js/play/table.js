/** @import { Entry } from "../stored-list.js" */
/** @import { OpenGame, Race } from "../types.js" */
/** @import { Memory, Party } from "./memory.js" */
import { ask, Latest, wasAborted } from "../api.js";
import { BoardView } from "../board-view.js";
import { byId, enable, onPress } from "../dom.js";
import { wait } from "../motion.js";
import { announce, showError, dismissNotice } from "../notice.js";
import { StoredList } from "../stored-list.js";
import { actOut, tempo } from "./acting.js";
import { advise, prepareDuel, stopAdvising } from "./advice.js";
import { menuKey, menuOf } from "./choices.js";
import { isWorthCheering, throwConfetti } from "./confetti.js";
import { actionOfDice, showDice } from "./dice.js";
import { nextParty, showFinish } from "./finish.js";
import { isInMidMove, isUnderWay, memoryOf, NO_GAME, partyOf, shownParty, withBeats } from "./memory.js";
import { isOn, onSwitch } from "./options.js";
import * as panel from "./panel.js";
import { Reviewer, showReview, withChoice } from "./review.js";
import { downloadSave } from "./save-file.js";
import { ScoreBars } from "./score-bars.js";
import { playSound } from "./sound.js";
import { TapGuard } from "./tap-guard.js";
import { Tokens } from "./tokens.js";
import { readAloud, stopReading } from "./voice.js";

const BOT_PAUSE_MS = 900;
const MAX_TAKEN_BACK = 10;
/** The pause in tapping that another person's turn or other buttons wait for, and the one that Play again does. */
const HANDOVER_MS = 700;
const ENDING_MS = 1200;

/** A game being played: it asks for each move, acts it out, and lets bots take their turns. */
export class Table {
  /** @type {OpenGame | null} */
  opened = null;
  /** @type {StoredList<Memory>} */
  games = new StoredList("race", NO_GAME, isUnderWay, () => this.#follow());
  /** How things stood before each of the latest choices that a person made. */
  #beforeChoices = /** @type {{ memory: Memory, race: Race }[]} */ ([]);
  /** @type {Tokens | ScoreBars | null} */
  #tokens = null;
  #reviewer = new Reviewer(this.games);
  #acting = new Latest();
  #following = new Latest();
  #guard = new TapGuard(() => this.#isMoving || this.#showControls());
  /** Who last chose, and among what. */
  #lastMenu = "";
  #isShown = false;
  #isMoving = false;
  #isPaused = false;
  #isEnlarged = false;

  constructor() {
    for (const option of /** @type {const} */ (["hints", "odds"])) {
      onSwitch(option, () => prepareDuel(this.opened));
      onSwitch(option, () => this.#isMoving || this.#advise());
    }
    onPress(byId("download-save"), () => downloadSave(this.games.value));
    onPress(byId("pause"), () => this.#togglePause());
    onPress(byId("enlarge"), () => this.#enlarge(!this.#isEnlarged));
    onPress(byId("take-back"), () => this.#takeBack());
    onPress(byId("play-again"), () => this.#playAgain());
    onPress(byId("dice"), () => this.opened && byId("dice").matches(".ready") && this.#move(actionOfDice(this.opened)));
  }

  get creatures() {
    return this.opened ? partyOf(this.games.value, this.opened.race).creatures : [];
  }

  /**
   * Takes up a game that the browser has kept. If that fails, it stays kept.
   * @param {Entry<Memory>} entry
   */
  async reopen(entry) {
    const opened = await ask("resume", { save: entry.value.save }, this.#following.begin());
    this.games.open(entry);
    this.#take(opened);
    if (!this.games.catchUp() && !entry.value.summary) this.games.set(memoryOf(opened, entry.value));
    this.#reviewer.catchUp();
  }

  /**
   * Begins a game. The one in hand stays among the earlier games.
   * @param {OpenGame} opened
   * @param {Party} party
   * @param {boolean} [isReceived] whether it came by link or file
   */
  open(opened, party, isReceived = false) {
    this.#following.end();
    this.games.begin(memoryOf(opened, { ...NO_GAME, party, isReceived }));
    this.#take(opened);
  }

  /** @param {OpenGame} opened */
  #take(opened) {
    this.#acting.end();
    this.#reviewer.stop();
    this.opened = opened;
    this.#isPaused = false;
    this.#lastMenu = "";
    this.#beforeChoices = [];
  }

  async #playAgain() {
    if (!this.opened) return;
    const party = nextParty(this.opened.race, partyOf(this.games.value, this.opened.race));
    this.open(await ask("restart", { save: this.games.value.save, rotate: true }, this.#acting.begin()), party);
    this.setShown(true);
    this.focus();
  }

  /** Undoes a person's last choice and the bots' replies. The dice go back too, so they will fall as they did. */
  #takeBack() {
    const before = this.#beforeChoices.pop();
    if (!before || !this.opened || this.games.catchUp()) return;
    this.opened.race = before.race;
    this.games.set(before.memory);
    this.#isPaused = false;
    this.#reviewer.catchUp();
    announce("Taken back.");
    this.setShown(true);
  }

  /** Shows the moves that another tab has made in this game, and leaves the bots to that tab. */
  async #follow() {
    this.#acting.end();
    this.#isMoving = true;
    this.#beforeChoices = [];
    this.#showControls();
    try {
      this.#take(await ask("resume", { save: this.games.value.save }, this.#following.begin()));
    } catch (error) {
      if (wasAborted(error)) return;
      showError(error);
    }
    this.#isPaused = !this.#awaitsPerson;
    this.setShown(this.#isShown);
  }

  /**
   * Nothing moves while the table is out of sight.
   * @param {boolean} isShown
   */
  setShown(isShown) {
    this.#isShown = isShown;
    this.#acting.end();
    stopAdvising();
    stopReading();
    prepareDuel(isShown ? this.opened : null);
    if (!isShown || !this.opened) return;
    const { game, race } = this.opened;
    const { lastThrow, lastBeats } = this.games.value;
    const welcome = { says: game.about || (game.words[0] ?? ""), because: null };
    const [frame, { creatures }] = [byId("play-board"), shownParty(this.games.value, this.opened)];
    this.#tokens = game.looks.scores
      ? new ScoreBars(frame, game, race, creatures)
      : new Tokens(new BoardView(frame, game.board), race, creatures);
    byId("enlarge").hidden = game.looks.scores;
    if (this.#isEnlarged) this.#enlarge(true);
    panel.showGame(game);
    panel.showSpeech(lastBeats.length > 0 ? lastBeats : [welcome], this.#moveBefore);
    showDice(game, lastThrow);
    this.#settle();
  }

  /** @param {boolean} isEnlarged */
  #enlarge(isEnlarged) {
    this.#isEnlarged = isEnlarged;
    byId("enlarge").ariaPressed = String(isEnlarged);
    if (this.#tokens instanceof Tokens) this.#tokens.enlarge(isEnlarged, (this.opened?.race.to_move ?? 1) - 1);
  }

  focus() {
    const controls = [...panel.actionButtons(), byId("pause"), byId("turn")];
    controls.find((control) => control.offsetParent !== null)?.focus({ preventScroll: true });
  }

  get #moveBefore() {
    return this.opened?.race.seats.length === 1 ? "" : this.games.value.story.at(-2);
  }

  /** Whether the next move needs a person to choose it. */
  get #awaitsPerson() {
    const race = this.opened?.race;
    return race !== undefined && !race.over && !race.must_miss && !race.seats[race.to_move - 1]?.bot;
  }

  /** Shows the game at rest, and sets off the next move if nobody has to choose it. */
  #settle() {
    if (!this.opened) return;
    const { game, race } = this.opened;
    const mover = race.seats[race.to_move - 1];
    const signal = this.#acting.begin();
    this.#isMoving = false;
    this.#tokens?.show(race);
    // Nothing is shown of the turns of a seat that is out, or has its place.
    if ((mover?.out || mover?.place) && !race.over && !this.#isPaused) {
      this.#move();
      return;
    }
    // A bot's tokens get no buttons, which would only flicker past.
    if (race.moves.length === 0 || this.#awaitsPerson) {
      panel.showChoices(menuOf(race, game.board), (choice) => this.#move(choice));
    }
    if (this.#awaitsPerson && this.#tokens instanceof Tokens) this.#tokens.offer(race, (choice) => this.#move(choice));
    const party = shownParty(this.games.value, this.opened);
    const standing = panel.showStanding(game, race, party);
    announce(standing);
    if (race.over || race.question || (this.#awaitsPerson && race.seats.length > 1)) readAloud(standing);
    showFinish(game, race, party);
    showReview(this.games.value);
    panel.showStory(this.games.value.story);
    if (race.over) this.#guard.awaitPause(ENDING_MS, performance.now());
    else this.#guard.awaitPause(menuKey(race) === this.#lastMenu ? 0 : HANDOVER_MS);
    this.#showControls();
    this.#advise();
    if (race.over || this.#awaitsPerson || this.#isPaused) return;
    wait((race.moves.length > 0 ? BOT_PAUSE_MS / 2 : BOT_PAUSE_MS) * tempo(), signal).then(
      () => this.#move(),
      showError,
    );
  }

  #showControls() {
    if (!this.opened) return;
    const { over, seats } = this.opened.race;
    const isUnattended = seats.every(({ bot }) => bot);
    const hadFocus = document.activeElement?.closest(".console");
    byId("actions").hidden = over || isUnattended || this.#isPaused;
    byId("play-again").hidden = !over;
    byId("pause").hidden = over || !(isUnattended || this.#isPaused);
    byId("pause").textContent = this.#isPaused ? "Go on" : "Pause";
    enable(byId("play-again"), !this.#guard.isOn);
    enable(byId("take-back"), this.#beforeChoices.length > 0);
    byId("take-back").hidden = isUnattended;
    const isReady = this.#awaitsPerson && !this.#isMoving && !this.#guard.isOn;
    panel.enableActions(isReady);
    byId("dice").classList.toggle("ready", isReady && actionOfDice(this.opened) !== undefined);
    if (hadFocus && document.activeElement?.closest(".console :is([hidden], [hidden] *)")) this.focus();
  }

  #togglePause() {
    this.#isPaused = !this.#isPaused;
    if (this.#isMoving) byId("pause").textContent = this.#isPaused ? "Go on" : "Pause";
    else this.#settle();
  }

  #advise() {
    if (!this.opened) return;
    const { over } = this.opened.race;
    advise(this.opened, { hints: isOn("hints") && this.#awaitsPerson, odds: isOn("odds") && !over });
  }

  /** @param {string} [action] what a person chose */
  async #move(action) {
    const [opened, tokens, earlier] = [this.opened, this.#tokens, this.#beforeChoices];
    if (!opened || !tokens) return;
    const signal = this.#acting.begin();
    this.#isMoving = true;
    if (tokens instanceof Tokens) tokens.withdrawOffer();
    if (action) {
      this.#lastMenu = menuKey(opened.race);
      this.#beforeChoices = [...earlier, { memory: this.games.value, race: opened.race }].slice(-MAX_TAKEN_BACK);
      stopReading();
    }
    this.#showControls();
    stopAdvising();
    try {
      const played = await ask("move", { save: this.games.value.save, action }, signal);
      if (this.games.catchUp()) return;
      dismissNotice();
      // Kept before it is shown, so that a reload in mid-air neither loses the move nor throws it again.
      const goesOn = isInMidMove(opened.race);
      const before = opened.race;
      const chosen = withChoice(this.games.value, opened.race, action);
      opened.race = played.race;
      this.games.set(withBeats(chosen, opened, played.beats, goesOn));
      this.#reviewer.catchUp();
      byId("question").textContent = "";
      if (played.beats.length > 0 && !goesOn) panel.showSpeech([], this.#moveBefore);
      await actOut(opened.game, tokens, played.beats, signal);
      if (isWorthCheering(before, played.race)) {
        throwConfetti();
        playSound("win");
      }
    } catch (error) {
      if (wasAborted(error)) return;
      showError(error);
      this.#beforeChoices = earlier;
      this.#isPaused = !this.#awaitsPerson;
    }
    this.#settle();
  }
}

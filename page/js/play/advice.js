// Hints and win odds. Play never waits for either.
/** @import { Duel, Hint, Odds, OpenGame, Race } from "../types.js" */
import { ask, Latest, wasAborted } from "../api.js";
import { byId, html } from "../dom.js";
import { amount, counted, percent } from "../format.js";
import { sentence, showError } from "../notice.js";
import { findOutlook } from "../outlook.js";
import { choicesOf } from "./choices.js";
import { isOn } from "./options.js";
import { actionButtons } from "./panel.js";

/** Chances nearer to 1 than this are certainties, as far as the solver promises. */
const CERTAIN = 1 - 1e-9;

const RISK_NOTE = "★ is a good bot’s move. Risk is the chance that a rival’s next throw could capture that token.";

const asking = new Latest();
const preparing = new Latest();
/** The game whose duel is being solved, or has been. */
let prepared = /** @type {OpenGame | null} */ (null);

/**
 * Has perfect play worked out before a bot, a hint or the odds need it. Unlike a hint, this goes on when someone moves.
 * @param {OpenGame | null} opened
 */
export function prepareDuel(opened) {
  const hasPerfectBot = opened?.race.seats.some(({ bot, strategy }) => bot && strategy === "duel");
  const isWanted = opened && isContest(opened) && (hasPerfectBot || isOn("hints") || isOn("odds"));
  if (isWanted && opened === prepared) return;
  const signal = preparing.begin();
  prepared = isWanted ? opened : null;
  byId("duel-note").textContent = "";
  if (!isWanted || opened.race.over) return;
  const tell = (/** @type {string | null} */ refusal) => {
    if (refusal && hasPerfectBot)
      byId("duel-note").textContent = `Perfect bots play as good ones. ${sentence(refusal)}`;
  };
  // A failure that matters is met again by the move or hint that needs the answer.
  ask("duel", { save: opened.race.save }, signal).then(
    ({ refusal }) => tell(refusal),
    () => {},
  );
}

/** @param {OpenGame} opened */
function isContest({ game, race }) {
  return game.has_choices && race.seats.length > 1;
}

/**
 * @param {OpenGame} opened
 * @param {{ hints: boolean, odds: boolean }} wanted
 */
export function advise(opened, wanted) {
  const { race } = opened;
  const signal = asking.begin();
  const mover = race.seats[race.to_move - 1];
  const isFree = !race.must_miss && (!mover?.bot || mover.strategy === "duel");
  // Hints and odds go by this one answer, so that they describe one game.
  const duel =
    (wanted.hints || wanted.odds) && isFree && isContest(opened)
      ? ask("duel", { save: race.save }, signal).catch(() => null)
      : undefined;
  showHints([]);
  if (!wanted.hints) byId("hints-note").textContent = "";
  showOdds(null);
  if (wanted.hints && choicesOf(race).length > 1) {
    showHints(choicesOf(race).map((action) => ({ action, best: false, words: "…" })));
    findHints(race, duel, signal).then(showHints, (error) => wasAborted(error) || (showHints([]), showError(error)));
  }
  if (wanted.odds) {
    byId("odds-note").textContent = "Working out the odds…";
    findOdds(opened, duel, signal).catch((error) => {
      if (!wasAborted(error)) byId("odds-note").textContent = `No odds. ${sentence(error)}`;
    });
  }
}

export function stopAdvising() {
  asking.end();
}

/** @typedef {{ action: string, best: boolean, words: string, tip?: string }} Advice */

/**
 * Each choice's chance of winning. With no rival, or where that is out of reach, the turns that it leaves.
 * @param {Race} race
 * @param {Promise<Duel | null> | undefined} asked
 * @param {AbortSignal} signal
 * @returns {Promise<Advice[]>}
 */
async function findHints({ save }, asked, signal) {
  const duel = await asked;
  if (duel?.chances) return duel.chances.map((one) => ({ ...one, words: `${percent(one.win_chance, 1)} to win` }));
  const { hints } = await ask("hint", { save }, signal);
  if (hints.some(({ risk }) => risk !== null)) byId("hints-note").textContent = RISK_NOTE;
  const tip = (/** @type {number | null} */ turns) => (turns ? `With the best of luck, ${counted(turns, "turn")}` : "");
  return hints.map((hint) => ({ ...hint, words: prospect(hint), tip: tip(hint.fewest_turns) }));
}

/**
 * Shows the odds of the game that hints describe: that of perfect play, unless it is out of reach.
 * @param {OpenGame} opened
 * @param {Promise<Duel | null> | undefined} asked nothing if the seat to move would get no hints
 * @param {AbortSignal} signal
 */
async function findOdds(opened, asked, signal) {
  const question = { save: opened.race.save, brief: true };
  const duel = await asked;
  signal.throwIfAborted();
  if (duel?.odds) return showOdds(duel.odds);
  if (asked ? duel?.chances : isContest(opened)) {
    // A sample of perfect play is no quicker than its solution, but needs less memory.
    const perfect = { ...question, perfect: true };
    try {
      return showOdds(await ask("analyze", perfect, signal).catch(() => ask("simulate", perfect, signal)));
    } catch (error) {
      if (asked || wasAborted(error)) throw error;
    }
  }
  return findOutlook({ ...question, perfect: false }, signal, showOdds);
}

/** @param {Advice[]} hints */
function showHints(hints) {
  actionButtons().forEach((button) => {
    const hint = hints.find(({ action }) => action === button.value);
    const isBest = hint?.best === true;
    const star = ["★ ", html("span", { class: "unseen" }, "Best: ")];
    button.title = hint?.tip ?? "";
    button.classList.toggle("best", isBest);
    button.querySelector("small")?.replaceChildren(...(isBest ? star : []), hint?.words ?? "");
  });
  for (const mark of byId("play-board").querySelectorAll(".mark")) {
    const isBest = hints.some(({ action, best }) => best && action === mark.getAttribute("data-choice"));
    mark.classList.toggle("best", isBest);
  }
}

/** @param {Hint} hint */
function prospect({ turns_left: turns, finish_chance: chance, risk }) {
  if (risk !== null) return `${percent(risk)} risk`;
  // In a game that is too large to solve, only the choice of a good bot is known.
  if (chance === null) return "";
  if (turns === null) return "cannot finish";
  return `${amount(turns)} turns left${chance < CERTAIN ? `, ${percent(1 - chance)} risk of never finishing` : ""}`;
}

/** @param {Odds | null} outlook */
function showOdds(outlook) {
  document.querySelectorAll("#standings .odds").forEach((odds, seat) => {
    const chance = outlook?.wins[seat];
    if (chance === undefined) return odds.replaceChildren();
    const meter = html("meter", { value: chance, "aria-hidden": "true" });
    const words = html("span", { class: "unseen" }, " to win");
    return odds.replaceChildren(`${outlook?.sample ? "≈ " : ""}${percent(chance)}`, words, meter);
  });
  byId("odds-note").textContent = outlook ? oddsNote(outlook) : "";
}

/** @param {Odds} outlook */
function oddsNote({ sample, finish_chance: chance, assumes }) {
  const source = sample ? `Odds from a sample of ${counted(sample.games, "game")}.` : "Exact odds of winning.";
  const nobody = 1 - chance - (sample ? sample.cut_off / sample.games : 0);
  return [source, assumes, nobody > 1 - CERTAIN && `Nobody wins: ${percent(nobody)}.`].filter(Boolean).join(" ");
}

// Opening a link that holds a game. Nothing changes until the person says so.
/** @import { Offer } from "../play/lobby.js" */
/** @import { OpenGame, RulesText } from "../types.js" */
import { ask, Refusal } from "../api.js";
import { closer, showDialog } from "../dialog.js";
import { drawing, html } from "../dom.js";
import { counted } from "../format.js";
import { sentence } from "../notice.js";
import { gameIn } from "./link.js";

/**
 * What the page can do with a shared game, and what that would put aside.
 * @typedef {object} Uses
 * @property {(opened: OpenGame, creatures: number[]) => void} carryOn
 * @property {(offer: Offer) => void} play
 * @property {(rules: RulesText) => Promise<void>} design
 * @property {string | undefined} gameInHand
 * @property {boolean} hasDraft
 */

/**
 * @param {string} fragment
 * @param {Uses} uses
 */
export async function receive(fragment, uses) {
  const shared = await gameIn(fragment);
  if ("save" in shared) {
    const opened = await ask("resume", { save: shared.save });
    const { game, race } = opened;
    const about = `${race.seats.map(({ name }) => name).join(", ")} · ${counted(race.turns, "turn")} played`;
    const choice = await askWhich(game.name, [drawing(game.board.svg), html("p", {}, about)], "Carry on", uses);
    if (choice === "play") uses.carryOn(opened, shared.creatures);
    if (choice === "design") await uses.design((await ask("rules", { save: shared.save })).rules);
    return;
  }

  const { rules } = shared;
  const found = await ask("describe", { rules }).catch((error) => {
    // A pupil may well share a draft in order to ask what is wrong with it.
    if (error instanceof Refusal && error.isAboutTheGame) return error;
    throw error;
  });
  const game = found instanceof Refusal ? undefined : found.game;
  const about = game ? [drawing(game.board.svg), html("p", {}, game.about)] : [html("p", {}, sentence(found))];
  const choice = await askWhich(game?.name ?? rules.name, about, game && "Play it", uses);
  if (choice === "play" && game) uses.play({ rules, game });
  if (choice === "design") await uses.design(rules);
}

/**
 * @param {string} name
 * @param {Node[]} about
 * @param {string | undefined} play the label of the button that plays it, if it can be played
 * @param {Uses} uses
 */
function askWhich(name, about, play, { gameInHand, hasDraft }) {
  const kept = [
    gameInHand && `Your game of ${gameInHand} will be kept under Earlier games.`,
    hasDraft && "Your draft will be kept under Earlier drafts.",
  ];
  const buttons = [closer("play", play ?? ""), closer("design", "Open in Design"), closer("", "Not now")];
  if (!play) buttons.shift();
  buttons[0]?.classList.add("go");
  return showDialog(
    `Open ${name}?`,
    ...about,
    html("p", { class: "aside" }, kept.filter(Boolean).join(" ")),
    html("div", { class: "row centred" }, ...buttons),
  );
}

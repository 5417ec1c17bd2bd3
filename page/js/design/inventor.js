/** @import { Game, RulesText } from "../types.js" */
import { ask, Latest, wasAborted } from "../api.js";
import { closer, showDialog } from "../dialog.js";
import { html, setText } from "../dom.js";
import { sentence } from "../notice.js";

/**
 * Asks for squares, players and minutes, and then invents a board or tunes the one in hand.
 * @param {object} at what the dialog begins from
 * @param {RulesText} at.blank
 * @param {RulesText} at.rules
 * @param {Game | null} at.game the board in hand, unless it is broken
 * @param {number} at.pace
 * @param {number | undefined} at.minutes
 * @param {boolean} at.onlyTunes whether a new board is left off the menu
 * @returns {Promise<{ rules: RulesText, says: string, isNew: boolean } | undefined>}
 */
export async function invent({ blank, rules, game, pace, minutes = 10, onlyTunes }) {
  const number = (/** @type {number} */ value, /** @type {number} */ min, /** @type {number} */ max, step = "1") =>
    html("input", { type: "number", required: "", min, max, step, value: Math.min(Math.max(value, min), max) });
  const squares = number(game?.board.goal ?? 100, 10, 1000);
  const players = number(game?.players ?? 2, 1, 64);
  const length = number(Math.round(minutes), 1, 600, "any");
  const field = (/** @type {string} */ name, /** @type {HTMLElement} */ input) => html("label", {}, name, input);
  const tunes = (game?.jumps.length ?? 0) > 0;
  const fresh = html("button", { class: "go" }, "Invent a new board");
  const inHand = html(
    "button",
    { class: onlyTunes ? "go" : "" },
    tunes ? "Tune this board" : "Add ladders and chutes to this board",
  );
  const status = html("p", { role: "status" });
  const form = html(
    "form",
    { class: "wishes" },
    html("div", { class: "fields" }, field("Squares", squares), field("Players", players), field("Minutes", length)),
    html(
      "p",
      { class: "aside" },
      `A turn is taken to last ${pace} seconds.${tunes ? " Tuning moves as little as it can." : ""}`,
    ),
    html(
      "div",
      { class: "row centred" },
      ...(onlyTunes ? [] : [fresh]),
      ...(game ? [inHand] : []),
      closer("", "Cancel"),
    ),
    status,
  );

  const working = new Latest();
  /** @type {Awaited<ReturnType<typeof invent>>} */
  let invented;
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    const isNew = event.submitter !== inHand;
    const wish = { goal: squares.valueAsNumber, players: players.valueAsNumber, minutes: length.valueAsNumber, pace };
    setText(status, "Working…");
    try {
      const request = { ...wish, rules: isNew ? blank : rules, tune: tunes && !isNew };
      invented = { ...(await ask("invent", request, working.begin())), isNew };
      form.closest("dialog")?.close();
    } catch (error) {
      if (!wasAborted(error)) setText(status, sentence(error));
    }
  });
  await showDialog(onlyTunes ? "Tune the board" : "Invent a board", form);
  working.end();
  return invented;
}

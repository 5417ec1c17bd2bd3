// What stands beside the board: whose turn it is, their buttons, and how everyone is doing.
/** @import { Beat, Game, Race, Seat } from "../types.js" */
import { byId, enable, html, onPress } from "../dom.js";
import { capitalised, counted } from "../format.js";
import { portrait } from "./creatures.js";

/**
 * @param {Game} game
 * @param {(action: string) => void} choose
 */
export function showGame(game, choose) {
  byId("game-name").textContent = game.name;
  byId("play-board-note").textContent = game.board.note;
  byId("play-rules").replaceChildren(...game.words.map((line) => html("li", {}, line)));
  const buttons = game.actions.map(({ name }) => {
    const button = html("button", { type: "button", class: "big go" }, capitalised(name), html("small"));
    onPress(button, () => choose(name));
    return button;
  });
  byId("actions").replaceChildren(...buttons);
}

export function actionButtons() {
  return [...byId("actions").querySelectorAll("button")];
}

/** @param {boolean} enabled */
export function enableActions(enabled) {
  for (const button of actionButtons()) enable(button, enabled);
}

/**
 * Shows how the race stands, and returns that as a sentence.
 * @param {Race} race
 */
export function showStanding(race) {
  const mover = race.seats[race.to_move - 1];
  const heading = race.ending ?? `${mover?.name}’s turn`;
  const face = race.over && race.winner === null ? [] : [portrait((race.winner ?? race.to_move) - 1)];
  byId("turn").replaceChildren(...face, html("span", {}, heading));

  const rows = race.seats.map((seat, index) => {
    const who = html(
      "span",
      { class: "who" },
      html("strong", {}, seat.name),
      html("span", { class: "aside" }, situation(seat, race.winner === index + 1)),
    );
    const row = html("li", {}, portrait(index), who, html("span", { class: "odds" }));
    row.ariaCurrent = !race.over && race.to_move === index + 1 ? "true" : null;
    return row;
  });
  byId("standings").replaceChildren(...rows);
  return race.over ? heading : `${heading}, on square ${mover?.square}.`;
}

/**
 * @param {Seat} seat
 * @param {boolean} hasWon
 */
function situation({ square, bot, held, skip }, hasWon) {
  const facts = [
    hasWon ? "Winner!" : `On ${square}`,
    held && "stuck",
    skip > 0 && `misses ${counted(skip, "turn")}`,
    bot && "bot",
  ];
  return facts.filter(Boolean).join(" · ");
}

/**
 * @param {Pick<Beat, "says" | "because">[]} lines
 * @param {string} [earlier] the move before, which a bot's reply would otherwise sweep away unread
 */
export function showSpeech(lines, earlier = "") {
  byId("earlier").textContent = earlier;
  byId("speech").replaceChildren();
  lines.forEach(addSpeech);
}

/** @param {Pick<Beat, "says" | "because">} line */
export function addSpeech({ says, because }) {
  if (says) byId("speech").append(html("p", {}, says));
  if (because) byId("speech").append(html("p", { class: "because" }, because));
}

/** @param {string[]} story oldest first */
export function showStory(story) {
  byId("story").replaceChildren(...story.map((move) => html("li", {}, move)).reverse());
}

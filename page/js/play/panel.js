// What stands beside the board: whose turn it is, their buttons, and how everyone is doing.
/** @import { Beat, Game, Race, Seat, Variables } from "../types.js" */
/** @import { Party } from "./memory.js" */
import { byId, enable, html, onPress } from "../dom.js";
import { capitalised, counted } from "../format.js";
import { portrait } from "./creatures.js";
import { squareShown } from "./tokens.js";

/** @param {Game} game */
export function showGame(game) {
  byId("game-name").textContent = game.name;
  byId("play-board-note").textContent = game.board.note;
  byId("play-rules").replaceChildren(...game.words.map((line) => html("li", {}, line)));
}

/**
 * What the seat to move can choose: an answer to the open question, or an action.
 * @param {Race} race
 */
export function choicesOf({ question, offered }) {
  return question ? ["yes", "no"] : offered;
}

/**
 * Gives each choice a button. The buttons stay, and keep the focus, for as long as the choices are the same.
 * @param {string[]} choices
 * @param {(choice: string) => void} choose
 */
export function showChoices(choices, choose) {
  const shown = actionButtons();
  const isSame = shown.length === choices.length && shown.every(({ value }, index) => value === choices[index]);
  if (isSame || choices.length === 0) return;
  const focused = shown.find((button) => button === document.activeElement);
  const buttons = choices.map((value) => {
    const button = html("button", { type: "button", class: "big go", value }, capitalised(value), html("small"));
    onPress(button, () => choose(value));
    return button;
  });
  byId("actions").replaceChildren(...buttons);
  if (focused) (buttons.find(({ value }) => value === focused.value) ?? buttons[0])?.focus({ preventScroll: true });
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
 * @param {Required<Party>} party
 */
export function showStanding(race, { creatures, wins }) {
  const faceOf = (/** @type {number} */ seat) => portrait(creatures[seat] ?? seat);
  const mover = race.seats[race.to_move - 1];
  const heading = race.ending ?? `${mover?.name}’s turn`;
  const face = (race.over ? race.winners : [race.to_move]).map((seat) => faceOf(seat - 1));
  const values = race.over ? "" : inWords(mover?.variables ?? {});
  byId("turn").replaceChildren(...face, html("span", {}, heading, html("span", { class: "aside" }, values)));
  const question = race.question ? (race.question.asks ?? `${capitalised(race.question.rule)}?`) : "";
  byId("question").textContent = question;

  const rows = race.seats.map((seat, index) => {
    const who = html(
      "span",
      { class: "who" },
      html("strong", {}, seat.name, tally(wins[index] ?? 0)),
      html(
        "span",
        { class: "aside" },
        situation({ ...seat, square: squareShown(race, index) }, race.winners.includes(index + 1)),
      ),
    );
    const row = html("li", {}, faceOf(index), who, html("span", { class: "odds" }));
    row.ariaCurrent = !race.over && race.to_move === index + 1 ? "true" : null;
    return row;
  });
  byId("standings").replaceChildren(...rows);
  // A long list scrolls, and the page must not.
  const [list, row] = [byId("standings"), rows[race.to_move - 1]];
  if (row) list.scrollTop = row.offsetTop + row.offsetHeight / 2 - list.clientHeight / 2;
  if (race.over) return heading;
  return `${heading}, on square ${squareShown(race, race.to_move - 1)}${values && `, ${values}`}. ${question}`.trim();
}

/** @param {number} wins in earlier games */
function tally(wins) {
  return wins > 0 ? html("small", { role: "img", "aria-label": counted(wins, "win") }, ` ★${wins}`) : "";
}

/** @param {Variables} variables */
function inWords(variables) {
  return Object.entries(variables)
    .map(([name, value]) => `${name.replaceAll("_", " ")} ${value}`)
    .join(" · ");
}

/**
 * @param {Seat} seat
 * @param {boolean} hasWon
 */
function situation({ square, bot, held, skip, out, variables }, hasWon) {
  if (out) return bot ? "Out · bot" : "Out";
  const facts = [
    hasWon ? "Winner!" : `On ${square}`,
    inWords(variables),
    held && "stuck",
    skip > 0 && `misses ${counted(skip, "turn")}`,
    bot && "bot",
  ];
  return facts.filter(Boolean).join(" · ");
}

/**
 * @param {Pick<Beat, "says" | "because" | "icon">[]} lines
 * @param {string} [earlier] the move before, which a bot's reply would otherwise sweep away unread
 */
export function showSpeech(lines, earlier = "") {
  byId("earlier").textContent = earlier;
  byId("speech").replaceChildren();
  lines.forEach(addSpeech);
}

/** @param {Pick<Beat, "says" | "because" | "icon">} line */
export function addSpeech({ says, because, icon }) {
  const [speech, picture] = [byId("speech"), icon ? html("span", { class: "icon", "aria-hidden": "true" }, icon) : ""];
  const lines = [says && html("p", {}, picture, says), because && html("p", { class: "because" }, because)];
  speech.append(...lines.flatMap((line) => line || []));
  // The box keeps its size, so that the board does too. The story has the lines that make way.
  const earlier = [...speech.querySelectorAll("p")].filter((line) => !lines.includes(line));
  for (const line of earlier) line.hidden ||= speech.offsetHeight > byId("speech-box").clientHeight - 6;
}

/** @param {string[]} story oldest first */
export function showStory(story) {
  byId("story").replaceChildren(...story.map((move) => html("li", {}, move)).reverse());
}

// What stands beside the board: whose turn it is, their buttons, and how everyone is doing.
/** @import { Beat, Game, Race, Seat, Variables } from "../types.js" */
/** @import { Party } from "./memory.js" */
import { byId, enable, html, onPress } from "../dom.js";
import { capitalised, counted, ordinal } from "../format.js";
import { portrait } from "./creatures.js";
import { squareShown } from "./tokens.js";

/** @param {Game} game */
export function showGame(game) {
  byId("game-name").textContent = game.name;
  byId("play-board-note").textContent = game.board.note;
  byId("play-rules").replaceChildren(...game.words.map((line) => html("li", {}, line)));
}

/**
 * Gives each choice a button. The buttons stay, and keep the focus, for as long as the choices are the same.
 * @param {{ value: string, label: string, detail?: string }[]} choices
 * @param {(choice: string) => void} choose
 */
export function showChoices(choices, choose) {
  const shown = actionButtons();
  const key = JSON.stringify(choices);
  if (key === byId("actions").dataset.choices || choices.length === 0) return;
  byId("actions").dataset.choices = key;
  const focused = shown.find((button) => button === document.activeElement);
  const buttons = choices.map(({ value, label, detail }) => {
    const words = detail ? [label, html("span", { class: "detail" }, ` ${detail}`)] : [label];
    const button = html("button", { type: "button", class: "big go", value }, ...words, html("small"));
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
 * @param {Game} game
 * @param {Race} race
 * @param {Required<Party>} party
 */
export function showStanding(game, race, { creatures, wins }) {
  const faceOf = (/** @type {number} */ seat) => portrait(creatures[seat] ?? seat);
  const mover = race.seats[race.to_move - 1];
  const heading = race.ending ?? `${mover?.name}’s turn`;
  const face = (race.over ? race.winners : [race.to_move]).map((seat) => faceOf(seat - 1));
  const prompt = race.moves.length > 0 && !mover?.bot ? "Which token moves?" : "";
  const values = race.over ? "" : prompt || inWords(mover?.variables ?? {});
  byId("turn").replaceChildren(...face, html("span", {}, heading, html("span", { class: "aside" }, values)));
  const question = race.question ? (race.question.asks ?? `${capitalised(race.question.rule)}?`) : "";
  byId("question").textContent = question;
  showDecks(race.decks);

  const rows = race.seats.map((seat, index) => {
    const who = html(
      "span",
      { class: "who" },
      html("strong", {}, seat.name, tally(wins[index] ?? 0)),
      html(
        "span",
        { class: "aside" },
        situation(game, { ...seat, square: squareShown(race, index) }, race.winners.includes(index + 1)),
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
  if (game.board.tokens > 1) return prompt || `${heading}, with tokens on ${mover?.tokens.join(", ")}.`;
  const square = squareShown(race, race.to_move - 1);
  const where = game.looks.scores ? `with ${counted(square, "point")}` : `on square ${square}`;
  return `${heading}, ${where}${values && `, ${values}`}. ${question}`.trim();
}

/** @param {Race["decks"]} decks */
function showDecks(decks) {
  const deck = (/** @type {Race["decks"][0]} */ { name, left, cards }) => {
    const label = `${decks.length > 1 ? `${capitalised(name)}: ` : ""}${left} of ${counted(cards, "card")} left`;
    return html("span", {}, html("meter", { value: left / cards, "aria-hidden": "true" }), label);
  };
  byId("decks").replaceChildren(...decks.map(deck));
}

/**
 * "On 12", "12 points", or with several tokens, "1 of 4 home".
 * @param {Game} game
 * @param {Seat} seat
 */
export function progressOf({ board: { home }, looks }, { square, tokens }) {
  if (looks.scores) return counted(square, "point");
  if (tokens.length === 1) return `On ${square}`;
  return `${tokens.filter((token) => token >= home).length} of ${tokens.length} home`;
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
 * @param {Game} game
 * @param {Seat} seat
 * @param {boolean} hasWon
 */
function situation(game, seat, hasWon) {
  const { bot, held, skip, out, place, variables } = seat;
  if (out) return bot ? "Out · bot" : "Out";
  const facts = [
    hasWon ? "Winner!" : place ? ordinal(place) : progressOf(game, seat),
    // A pot has its own picture.
    !(game.looks.pot && Object.keys(variables).length === 1) && inWords(variables),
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
  fitSpeech();
}

/** The box keeps its size, so that the board does too. The type shrinks first, and then the reasons make way. */
function fitSpeech() {
  const [speech, box] = [byId("speech"), byId("speech-box")];
  const overflows = () => speech.offsetHeight > box.clientHeight - 6;
  const lines = [...speech.querySelectorAll("p")];
  const [reasons, events] = [true, false].map((wanted) => lines.filter((line) => line.matches(".because") === wanted));
  speech.classList.remove("tight");
  speech.classList.toggle("tight", overflows() || lines.some(({ hidden }) => hidden));
  for (const line of [...(reasons ?? []), ...(events ?? []).slice(0, -1)]) line.hidden ||= overflows();
}

/** @param {string[]} story oldest first */
export function showStory(story) {
  byId("story").replaceChildren(...story.map((move) => html("li", {}, move)).reverse());
}

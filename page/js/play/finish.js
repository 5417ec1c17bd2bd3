// The end of a game: everyone's place, and their wins so far.
/** @import { Race, Seat } from "../types.js" */
/** @import { Party } from "./memory.js" */
import { byId, html, onPress } from "../dom.js";
import { counted, ordinal } from "../format.js";
import { portrait } from "./creatures.js";

/**
 * @param {Race} race
 * @param {Required<Party>} party
 */
export function showFinish(race, party) {
  const { seats, over, winners } = race;
  byId("finish").hidden = !over;
  if (!over) return;
  const { wins } = after(race, party);
  const hasWon = (/** @type {number} */ seat) => winners.includes(seat + 1);
  const progress = seats.map(({ out, square }, seat) => (hasWon(seat) ? Infinity : out ? -Infinity : square));
  const places = progress.map((own) => 1 + progress.filter((other) => other > own).length);
  const row = (/** @type {Seat} */ { name, square, out }, /** @type {number} */ seat) => {
    const place = winners.length === 0 || out ? "–" : ordinal(places[seat] ?? 0);
    const where = hasWon(seat) ? `in ${counted(Math.ceil(race.turns / seats.length), "turn")}` : `on ${square}`;
    const item = html(
      "li",
      {},
      html("strong", { class: "place", "data-place": place }, place),
      portrait(party.creatures[seat] ?? seat),
      html(
        "span",
        { class: "who" },
        html("strong", {}, name),
        " ",
        html("span", { class: "aside" }, out ? "out" : where),
      ),
      html("span", { class: "tally" }, counted(wins[seat] ?? 0, "win")),
    );
    return { item, place: places[seat] ?? 0 };
  };
  const rows = seats.map(row).sort((a, b) => a.place - b.place);
  byId("places").replaceChildren(...rows.map(({ item }) => item));
  byId("next-first").textContent = seats[1] ? `${seats[1].name} goes first next time.` : "";
}

/**
 * The party of the next game, in which everyone has moved up a seat.
 * @param {Race} race
 * @param {Required<Party>} party
 * @returns {Party}
 */
export function nextParty(race, party) {
  const rotated = (/** @type {number[]} */ list) => [...list.slice(1), ...list.slice(0, 1)];
  return { creatures: rotated(party.creatures), wins: rotated(after(race, party).wins) };
}

/**
 * A game is counted only as the next begins, so taking back its last move takes back the win.
 * @param {Race} race
 * @param {Required<Party>} party
 */
function after({ winners }, party) {
  return { ...party, wins: party.wins.map((wins, seat) => wins + Number(winners.includes(seat + 1))) };
}

onPress(byId("hide-finish"), () => {
  byId("finish").hidden = true;
  byId("play-again").focus();
});

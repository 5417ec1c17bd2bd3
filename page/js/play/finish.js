// The end of a game: everyone's place, and their wins so far.
/** @import { Game, Race, Seat } from "../types.js" */
/** @import { Party } from "./memory.js" */
import { byId, html, onPress, svg } from "../dom.js";
import { counted, ordinal } from "../format.js";
import { portrait } from "./creatures.js";
import { progressOf } from "./panel.js";

const CROWN = "M-17-24l-4-19 12 8 9-14 9 14 12-8-4 19z";

/**
 * @param {Game} game
 * @param {Race} race
 * @param {Required<Party>} party
 */
export function showFinish(game, race, party) {
  const { seats, over, winners } = race;
  byId("finish").hidden = !over;
  if (!over) return;
  const { wins } = after(race, party);
  const hasWon = (/** @type {number} */ seat) => winners.includes(seat + 1);
  const progress = seats.map(({ out, place, tokens }, seat) => {
    if (hasWon(seat) || place) return Infinity;
    return out ? -Infinity : tokens.reduce((sum, square) => sum + square);
  });
  const places = progress.map((own, seat) => seats[seat]?.place ?? 1 + progress.filter((other) => other > own).length);
  const row = (/** @type {Seat} */ player, /** @type {number} */ seat) => {
    const { name, out } = player;
    const place = winners.length === 0 || out ? "–" : ordinal(places[seat] ?? 0);
    // In a game played for places, the turns went on after the win.
    const isTimed = hasWon(seat) && !player.place;
    const turns = counted(Math.ceil(race.turns / seats.length), "turn");
    const where = isTimed ? `in ${turns}` : progressOf(game, player).toLowerCase();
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
  byId("champion").replaceChildren(...winners.map((seat) => crowned(party.creatures[seat - 1] ?? seat - 1)));
  byId("next-first").textContent = seats[1] ? `${seats[1].name} goes first next time.` : "";
}

/** @param {number} creature */
function crowned(creature) {
  const picture = portrait(creature);
  picture.append(svg("path", { class: "crown", d: CROWN }));
  return picture;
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

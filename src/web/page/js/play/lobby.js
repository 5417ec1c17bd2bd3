/** @import { Game, NewSeat, RulesFile, Sitting } from "../types.js" */
import { ask } from "../api.js";
import { byId, drawing, enable, html, onPress } from "../dom.js";
import { onUpload } from "../files.js";
import { Kept } from "../storage.js";
import { portrait } from "./creatures.js";

const MOST_SEATS = 64;
const LONGEST_NAME = 60;

/** @typedef {{ rules: RulesFile, game: Game }} Offer */

/** Choosing a game and who plays it. */
export class Lobby {
  /** @type {Offer | undefined} */
  #chosen;
  #chosenName = new Kept("game", "");
  /** Until someone changes the seats, each game brings its own number of them. */
  #ownSeats = new Kept("seats", /** @type {NewSeat[] | null} */ (null));

  /**
   * @param {Offer[]} offers
   * @param {RulesFile | undefined} featured a game to choose in place of the last one chosen
   * @param {(sitting: Sitting) => void} sitDown
   */
  constructor(offers, featured, sitDown) {
    if (featured) this.#chosenName.set(featured.name);
    this.#chosen = offers.find(({ rules }) => rules.name === this.#chosenName.value) ?? offers[0];
    byId("games").replaceChildren(...offers.map((offer) => this.#card(offer)));
    this.#showSeats();

    onPress(byId("add-seat"), () => {
      this.#ownSeats.set([...this.#seats, { name: "", bot: false }]);
      this.#showSeats();
      byId("seats").lastElementChild?.querySelector("input")?.focus();
    });
    byId("lobby").addEventListener("submit", async (event) => {
      event.preventDefault();
      if (this.#chosen) sitDown(await ask("start", { rules: this.#chosen.rules, seats: this.#seats }));
    });
    onUpload(byId("open-save"), byId("save-file", HTMLInputElement), async ({ text }) => {
      sitDown(await ask("resume", { save: text }));
    });
  }

  /**
   * As many seats as the game asks for: the players named here, and then bots.
   * @param {Game} game
   * @returns {NewSeat[]}
   */
  seatsFor({ players }) {
    return Array.from({ length: players }, (_, seat) => this.#ownSeats.value?.[seat] ?? { name: "", bot: seat > 0 });
  }

  /** @param {Sitting | null} sitting */
  offerToCarryOn(sitting) {
    byId("carry-on").hidden = !sitting || sitting.race.over;
    byId("carry-on").textContent = `Carry on with ${sitting?.game.name}`;
  }

  focus() {
    byId("games").querySelector("input:checked")?.closest("label")?.control?.focus({ preventScroll: true });
  }

  get #seats() {
    return this.#ownSeats.value ?? (this.#chosen ? this.seatsFor(this.#chosen.game) : []);
  }

  /** @param {Offer} offer */
  #card(offer) {
    const { name, about, board } = offer.game;
    const choice = html("input", { type: "radio", name: "game" });
    choice.checked = offer === this.#chosen;
    choice.addEventListener("change", () => {
      this.#chosen = offer;
      this.#chosenName.set(offer.rules.name);
      this.#showSeats();
    });
    const picture = drawing(board.svg);
    picture.ariaHidden = "true";
    const words = [html("strong", {}, name), html("span", { class: "aside" }, about)];
    return html("label", { class: "card game" }, choice, picture, ...words);
  }

  #showSeats() {
    byId("seats").replaceChildren(...this.#seats.map((seat, index) => this.#seatCard(seat, index)));
    enable(byId("add-seat"), this.#seats.length < MOST_SEATS);
  }

  /**
   * @param {NewSeat} seat
   * @param {number} index
   */
  #seatCard(seat, index) {
    const label = `player ${index + 1}`;
    const name = html("input", { type: "text", maxlength: LONGEST_NAME, autocomplete: "off", value: seat.name });
    const bot = html("input", { type: "checkbox", "aria-label": `Bot plays for ${label}` });
    const remove = html("button", { type: "button", "aria-label": `Remove ${label}` }, "✕");
    const suggestName = () => (name.placeholder = bot.checked ? "Bot" : `Player ${index + 1}`);
    name.ariaLabel = `Name of ${label}`;
    bot.checked = seat.bot;
    remove.hidden = this.#seats.length === 1;
    suggestName();

    const card = html(
      "li",
      { class: "card seat" },
      portrait(index),
      name,
      html("label", { class: "switch" }, bot, "Bot"),
      remove,
    );
    card.addEventListener("input", () => {
      this.#ownSeats.set(this.#seats.with(index, { name: name.value, bot: bot.checked }));
      suggestName();
    });
    onPress(remove, () => {
      this.#ownSeats.set(this.#seats.toSpliced(index, 1));
      this.#showSeats();
      byId("add-seat").focus();
    });
    return card;
  }
}

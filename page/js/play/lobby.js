/** @import { Cover, RulesText, OpenGame } from "../types.js" */
/** @import { Party } from "./memory.js" */
import { ask, Latest } from "../api.js";
import { byId, drawing, enable, html } from "../dom.js";
import { onUpload } from "../files.js";
import { Stored } from "../storage.js";
import { HouseRules } from "./house-rules.js";
import { openSave } from "./save-file.js";
import { barsPicture, potOf } from "./score-bars.js";
import { Seats } from "./seats.js";

/** @typedef {{ rules: RulesText, game: Cover }} Offer */

/** Choosing a game, and starting it. */
export class Lobby {
  #offers;
  /** @type {Offer | undefined} */
  #chosen;
  #chosenName = new Stored("game", "");
  #seats = new Seats();
  #houseRules = new HouseRules();
  #starting = new Latest();
  /** @type {Offer | undefined} */
  #draft;

  /**
   * @param {Offer[]} offers
   * @param {RulesText | undefined} featured a game to choose in place of the last one chosen
   * @param {(opened: OpenGame, party: Party, isReceived?: boolean) => void} begin
   */
  constructor(offers, featured, begin) {
    this.#offers = offers;
    if (featured) this.#chosenName.set(featured.name);
    this.#chosen = offers.find(({ rules }) => rules.name === this.#chosenName.value) ?? offers[0];
    this.#show();

    byId("lobby").addEventListener("submit", async (event) => {
      event.preventDefault();
      if (!this.#chosen || this.#chosen.game.winnable === false) return;
      const { seats, creatures } = this.#seats.filled(this.#seats.count);
      const signal = this.#starting.begin();
      const places = seats.length > 2 && byId("for-places", HTMLInputElement).checked;
      const rules = await this.#houseRules.rulesOf(this.#chosen, signal);
      begin(await ask("start", { rules, seats, places }, signal), { creatures });
    });
    onUpload(byId("open-save"), byId("save-file", HTMLInputElement), async ({ text }) => {
      const { opened, creatures } = await openSave(text, this.#starting.begin());
      begin(opened, { creatures }, true);
    });
  }

  /**
   * Offers the draft in place of its last version, and chooses it.
   * @param {Offer} offer
   */
  addDraft(offer) {
    this.#offers = this.#offers.filter((other) => other !== this.#draft);
    const isNew = this.#offers.every(({ rules }) => rules.text !== offer.rules.text);
    const chosen = this.#add(offer, "my");
    this.#draft = isNew ? chosen : undefined;
  }

  /**
   * Offers a board from a link, chooses it, and gives its rules under the name that they have here.
   * @param {Offer} offer
   */
  addReceived(offer) {
    const chosen = this.#add(offer, "shared");
    if (chosen === this.#draft) this.#draft = undefined;
    return chosen.rules;
  }

  /** @param {RulesText} dropped */
  drop(dropped) {
    this.#offers = this.#offers.filter(({ rules }) => rules.text !== dropped.text);
    if (this.#chosen?.rules.text === dropped.text) this.#chosen = this.#offers[0];
    this.#show();
  }

  /**
   * @param {Offer} offer
   * @param {string} way goes before the name of its file, if another game has that name
   */
  #add({ rules, game }, way) {
    let { name } = rules;
    const isTaken = () => this.#offers.some((other) => other.rules.name === name);
    for (let copy = 1; isTaken(); copy += 1) name = `${way}-${copy > 1 ? `${copy}-` : ""}${rules.name}`;
    const known = this.#offers.find((other) => other.rules.text === rules.text);
    this.#chosen = known ?? { rules: { ...rules, name }, game };
    if (!known) this.#offers = [...this.#offers, this.#chosen];
    this.#chosenName.set(this.#chosen.rules.name);
    this.#show();
    return this.#chosen;
  }

  focus() {
    byId("games").querySelector("input:checked")?.closest("label")?.control?.focus({ preventScroll: true });
  }

  /** Scrolls past the games, for someone who has chosen already. */
  showStart() {
    byId("open-save").scrollIntoView({ block: "nearest" });
  }

  #show() {
    byId("games").replaceChildren(...this.#offers.map((offer) => this.#card(offer)));
    this.#showChosen();
  }

  #showChosen() {
    this.#seats.show(this.#chosen?.game);
    this.#houseRules.show(this.#chosen);
    byId("chosen-about").textContent = this.#chosen?.game.about ?? "";
    enable(byId("start"), this.#chosen !== undefined && this.#chosen.game.winnable !== false);
  }

  /** @param {Offer} offer */
  #card(offer) {
    const { about, board, looks, winnable = true } = offer.game;
    const choice = html("input", { type: "radio", name: "game" });
    choice.checked = offer === this.#chosen;
    choice.addEventListener("change", () => {
      this.#chosen = offer;
      this.#chosenName.set(offer.rules.name);
      this.#showChosen();
    });
    const picture = board && !looks.scores ? drawing(board.svg) : looks.pot ? potOf(23) : barsPicture();
    picture.ariaHidden = "true";
    const words = [html("strong", {}, titleOf(offer, this.#offers)), html("span", { class: "aside" }, about)];
    if (!winnable) words.push(html("strong", {}, "Nobody can win this game."));
    return html("label", { class: "card game" }, choice, picture, ...words);
  }
}

/**
 * A game's name, with its file's where a copy has kept the name of the original.
 * @param {Offer} offer
 * @param {Offer[]} offers
 */
export function titleOf({ game, rules }, offers) {
  const isShared = offers.filter((other) => other.game.name === game.name).length > 1;
  return isShared ? `${game.name} (${rules.name})` : game.name;
}

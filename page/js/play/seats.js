// Who is playing: the seats of the lobby.
/** @import { Cover } from "../types.js" */
import { closer, showDialog } from "../dialog.js";
import { byId, enable, html, onPress } from "../dom.js";
import { Stored } from "../storage.js";
import { creatureName, creaturesFor, KINDS, portrait, withRoles } from "./creatures.js";

const MAX_NAME_LENGTH = 60;
const LEVELS = { random: "Easy", fastest: "Good", duel: "Perfect" };

/** @typedef {{ name: string, bot: boolean, creature?: number, strategy?: string }} Wish */

export class Seats {
  #own = new Stored("seats", /** @type {Wish[]} */ ([]));
  /** Until someone adds or removes a seat, each game brings its own number of them. */
  #ownCount = new Stored("seat-count", /** @type {number | null} */ (null));
  /** @type {Cover | undefined} */
  #game;

  constructor() {
    onPress(byId("add-seat"), () => {
      this.#reseat([...this.#first(this.count), { name: "", bot: false }]);
      byId("seats").lastElementChild?.querySelector("input")?.focus();
    });
  }

  get count() {
    return Math.min(this.#ownCount.value ?? this.#game?.players ?? 1, this.#most);
  }

  get #most() {
    return this.#game?.max_players ?? 1;
  }

  /** @param {Cover} [game] */
  show(game = this.#game) {
    this.#game = game;
    const seats = this.#first(this.count);
    const creatures = withRoles(creaturesOf(seats), game?.looks.creatures);
    byId("seats").replaceChildren(...seats.map((seat, index) => this.#card(seat, index, creatures[index] ?? index)));
    enable(byId("add-seat"), seats.length < this.#most);
  }

  /**
   * The players named here, and then bots. A seat with no name takes its creature's, unless someone else has.
   * @param {number} count
   */
  filled(count) {
    const wishes = this.#first(count);
    const creatures = creaturesOf(wishes);
    const taken = new Set(wishes.map(({ name }) => name.trim().toLowerCase()));
    const spare = (/** @type {string} */ name) => (taken.has(name.toLowerCase()) ? "" : name);
    const seats = wishes.map(({ name, bot, strategy }, seat) => ({
      name: name.trim() || (this.#hasRole(seat) ? "" : spare(creatureName(creatures[seat] ?? seat))),
      bot,
      // The engine knows what a good bot plays in each game.
      strategy: bot && strategy !== "fastest" ? this.#offered(strategy) : undefined,
    }));
    return { seats, creatures };
  }

  /**
   * A creature that belongs to a seat cannot name a player, who moves to another seat for the next game.
   * @param {number} seat
   */
  #hasRole(seat) {
    return this.#game?.looks.creatures[seat] !== undefined;
  }

  /**
   * A strategy that was chosen for another game may be that game's own.
   * @param {string} [strategy]
   */
  #offered(strategy = "") {
    return strategy in LEVELS || this.#game?.strategies.includes(strategy) ? strategy : undefined;
  }

  /**
   * @param {number} length
   * @returns {Wish[]}
   */
  #first(length) {
    return Array.from({ length }, (_, seat) => this.#own.value[seat] ?? { name: "", bot: seat > 0 });
  }

  /** @param {Wish[]} seats */
  #reseat(seats) {
    this.#own.set(seats);
    this.#ownCount.set(seats.length);
    this.show();
  }

  /**
   * @param {number} index
   * @param {Partial<Wish>} change
   */
  #change(index, change) {
    const known = this.#first(Math.max(index + 1, this.#own.value.length));
    this.#own.set(known.map((seat, other) => (other === index ? { ...seat, ...change } : seat)));
  }

  /** @param {number} index */
  async #chooseCreature(index) {
    const creatures = creaturesOf(this.#first(this.count));
    const buttons = Array.from({ length: KINDS }, (_, kind) => closer(`${kind}`, portrait(kind), creatureName(kind)));
    const chosen = await showDialog("Who will you be?", html("div", { class: "creatures" }, ...buttons));
    if (chosen === "") return;
    // Whoever had it gets this seat's in exchange.
    const holder = creatures.indexOf(Number(chosen));
    if (holder >= 0) this.#change(holder, { creature: creatures[index] });
    this.#change(index, { creature: Number(chosen) });
    this.show();
    byId("seats").children[index]?.querySelector("button")?.focus();
  }

  /**
   * @param {Wish} seat
   * @param {number} index
   * @param {number} creature
   */
  #card(seat, index, creature) {
    const label = `player ${index + 1}`;
    const face = html("button", { type: "button", class: "face", title: "Choose a creature" }, portrait(creature));
    const name = html("input", { type: "text", maxlength: MAX_NAME_LENGTH, autocomplete: "off", value: seat.name });
    const bot = html("input", { type: "checkbox", "aria-label": `Bot plays for ${label}` });
    const remove = html("button", { type: "button", class: "remove", "aria-label": `Remove ${label}` }, "✕");
    face.ariaLabel = `Creature of ${label}: ${creatureName(creature)}`;
    name.placeholder = this.#hasRole(index) ? `Player ${index + 1}` : creatureName(creature);
    enable(face, !this.#hasRole(index));
    name.ariaLabel = `Name of ${label}`;
    bot.checked = seat.bot;
    remove.hidden = this.count === 1;

    const own = (this.#game?.strategies ?? []).map((strategy) => html("option", { value: strategy }, strategy));
    const levels = [...Object.entries(LEVELS).map(([value, word]) => html("option", { value }, word)), ...own];
    const level = html("select", { "aria-label": `Skill of the bot for ${label}` }, ...levels);
    level.value = this.#offered(seat.strategy) ?? "fastest";
    // In a game of pure luck, every bot plays alike.
    level.hidden = !this.#game?.has_choices;

    const kind = html("div", { class: "row" }, html("label", { class: "switch" }, bot, "Bot"), level);
    const card = html("li", { class: "card seat" }, face, name, remove, kind);
    // A name means a person, unless someone has said that this seat is a bot's.
    let isBotChosen = seat.bot && (seat.name !== "" || index === 0);
    card.addEventListener("input", ({ target }) => {
      if (target !== name) isBotChosen = true;
      else if (!isBotChosen && name.value.trim()) bot.checked = false;
      this.#change(index, { name: name.value, bot: bot.checked, strategy: level.value });
    });
    onPress(face, () => this.#chooseCreature(index));
    onPress(remove, () => {
      this.#reseat(this.#first(this.count).toSpliced(index, 1));
      byId("add-seat").focus();
    });
    return card;
  }
}

/** @param {Wish[]} seats */
function creaturesOf(seats) {
  return creaturesFor(seats.map(({ creature }) => creature));
}

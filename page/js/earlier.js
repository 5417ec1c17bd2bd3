/** @import { Entry, StoredList } from "./stored-list.js" */
/** @import { Game, RulesText } from "./types.js" */
import { ask } from "./api.js";
import { drawing, html, onPress } from "./dom.js";
import { counted } from "./format.js";

const WHEN = new Intl.DateTimeFormat("en", { dateStyle: "medium", timeStyle: "short" });

/** @typedef {{ title: string, detail?: string, picture?: string }} Label */

/**
 * @template Value
 * @typedef {object} Uses
 * @property {(entry: Entry<Value>) => boolean} isListed
 * @property {(value: Value) => Label} label
 * @property {(value: Value) => Promise<Label | undefined>} [fullLabel] asked for only once the list is opened
 * @property {(entry: Entry<Value>) => unknown} open
 * @property {(value: Value) => unknown} download
 * @property {(value: Value, isRemoved: boolean) => unknown} [onRemoval] told that one was removed or brought back
 */

/**
 * Lists the games, drafts or boards that were put aside, each with a way back to it.
 * @template Value
 * @param {HTMLDetailsElement} holder
 * @param {StoredList<Value>} stored
 * @param {Uses<Value>} uses
 * @returns {() => void} brings the list up to date
 */
export function listEarlier(holder, stored, uses) {
  let shown = "";

  /**
   * @param {Entry<Value>} entry
   * @param {Label} label
   */
  function buttons(entry, { title, detail, picture }) {
    const small = (/** @type {string} */ sign, /** @type {string} */ verb, /** @type {() => unknown} */ act) => {
      const button = html("button", { type: "button", title: verb, "aria-label": `${verb} ${title}` }, sign);
      onPress(button, act);
      return button;
    };
    const changed = () => (show(), holder.querySelector("summary")?.focus({ preventScroll: true }));
    const setRemoved = (/** @type {boolean} */ isRemoved) => {
      stored.setRemoved(entry, isRemoved);
      uses.onRemoval?.(entry.value, isRemoved);
      changed();
    };
    const words = entry.removed ? ["Removed. Press to bring it back."] : [detail, WHEN.format(entry.changed)];
    const aside = html("span", { class: "aside" }, words.filter(Boolean).join(" · "));
    const opener = html("button", { type: "button", class: "reopen" }, html("span", {}, title, " ", aside));
    if (picture) opener.prepend(Object.assign(drawing(picture), { ariaHidden: "true" }));
    onPress(opener, () => (entry.removed ? setRemoved(false) : uses.open(stored.latest(entry))));
    const erase = () => confirm(`Delete ${title} for good?`) && (stored.erase(entry), changed());
    const saver = small("↓", "Download", () => uses.download(stored.latest(entry).value));
    return [opener, saver, entry.removed ? small("✕", "Delete", erase) : small("✕", "Remove", () => setRemoved(true))];
  }

  /** @param {Entry<Value>} entry */
  function row(entry) {
    const item = html("li", entry.removed ? { class: "removed" } : {}, ...buttons(entry, uses.label(entry.value)));
    const relabel = (/** @type {Label | undefined} */ label) => label && item.replaceChildren(...buttons(entry, label));
    if (holder.open) uses.fullLabel?.(entry.value).then(relabel);
    return item;
  }

  function show() {
    const entries = stored.withRemoved.filter(uses.isListed);
    // Rows that have not changed stay, with the keyboard's focus.
    const state = JSON.stringify([holder.open, entries.map(({ key, changed, removed }) => [key, changed, removed])]);
    if (state === shown) return;
    shown = state;
    holder.hidden = entries.length === 0;
    holder.querySelector("ul")?.replaceChildren(...entries.map(row));
  }

  holder.addEventListener("toggle", show);
  stored.onChangeElsewhere(show);
  return show;
}

/**
 * The game of these rules, if they load and the host answers.
 * @param {RulesText} rules
 */
export async function gameOf({ name, text }) {
  return (await ask("describe", { rules: { name, text } }).catch(() => undefined))?.game;
}

/**
 * Enough to tell boards apart, even if nobody has named them.
 * @param {Game | undefined} game
 * @returns {Label | undefined}
 */
export function boardLabel(game) {
  if (!game) return undefined;
  const ladders = game.jumps.filter(({ from, to }) => to > from).length;
  const jumps =
    game.jumps.length > 0 && `${counted(ladders, "ladder")}, ${counted(game.jumps.length - ladders, "chute")}`;
  const detail = [`Goal ${game.board.goal}`, jumps].filter(Boolean).join(" · ");
  return { title: game.name, detail, picture: game.board.svg };
}

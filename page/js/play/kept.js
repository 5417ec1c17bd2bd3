/** @import { Table } from "./table.js" */
import { byId } from "../dom.js";
import { listEarlier } from "../earlier.js";
import { downloadSave } from "./save-file.js";

/**
 * Offers the ways back to the game in hand and to those before it.
 * @param {Table} table
 * @param {() => void} goToTable
 * @returns {() => void} brings them up to date
 */
export function offerKeptGames(table, goToTable) {
  const inHand = () => (table.opened && !table.opened.race.over ? table.games.current.key : "");
  const showEarlier = listEarlier(byId("earlier-games", HTMLDetailsElement), table.games, {
    isListed: ({ key, value }) => key !== inHand() && value.summary?.begun !== false,
    label: ({ summary }) => ({ title: summary?.name ?? "A kept game", detail: summary?.standing }),
    open: (entry) => table.reopen(entry).then(goToTable),
    download: downloadSave,
  });
  return () => {
    byId("carry-on").hidden = !inHand();
    byId("carry-on").textContent = `Carry on with ${table.opened?.game.name}`;
    showEarlier();
  };
}

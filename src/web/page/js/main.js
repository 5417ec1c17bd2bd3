/** @import { RulesFile, Sitting } from "./types.js" */
import { ask } from "./api.js";
import { Studio } from "./design/studio.js";
import { byId, onPress } from "./dom.js";
import { complain, dismissNotice } from "./notice.js";
import { Lobby } from "./play/lobby.js";
import { Table } from "./play/table.js";
import { Kept } from "./storage.js";

async function main() {
  const shelf = await ask("games", undefined);
  const described = async (/** @type {RulesFile} */ rules) => ({ rules, ...(await ask("describe", { rules })) });
  const results = await Promise.allSettled(shelf.games.map(described));
  const offers = results.flatMap((result) => (result.status === "fulfilled" ? result.value : []));

  // A server that was started with another game than last time should open on that game.
  const featured = shelf.games[shelf.featured ?? -1];
  const lastFeatured = new Kept("featured", "");
  const fresh = featured && featured.text !== lastFeatured.value ? featured : undefined;
  lastFeatured.set(featured?.text ?? "");

  const atTable = new Kept("at-table", false);
  const table = new Table();
  const lobby = new Lobby(offers, fresh, sitDown);
  const studio = new Studio(offers, fresh, async (rules, game) => {
    sitDown(await ask("start", { rules, seats: lobby.seatsFor(game) }));
  });

  /** @param {Sitting} sitting */
  function sitDown(sitting) {
    table.open(sitting);
    goToPlay(true);
  }

  /** @param {boolean} toTable */
  function goToPlay(toTable) {
    atTable.set(toTable);
    if (location.hash === "#design") history.pushState(null, "", "#play");
    show();
    scrollTo(0, 0);
    (toTable ? table : lobby).focus();
  }

  function show() {
    const mode = location.hash === "#design" ? "design" : "play";
    const screen = mode === "design" ? mode : atTable.value && table.sitting ? "table" : "lobby";
    dismissNotice();
    for (const id of ["lobby", "table", "design"]) byId(id).hidden = id !== screen;
    for (const id of ["play", "design"]) byId(`to-${id}`).ariaCurrent = id === mode ? "page" : null;
    lobby.offerToCarryOn(table.sitting);
    table.setShown(screen === "table");
    studio.setShown(screen === "design");
  }

  onPress(byId("new-game"), () => goToPlay(false));
  onPress(byId("carry-on"), () => goToPlay(true));
  addEventListener("hashchange", show);
  if (fresh) atTable.set(false);
  try {
    await table.restore();
  } finally {
    show();
  }
  for (const result of results) if (result.status === "rejected") complain(result.reason);
}

main().catch(complain);

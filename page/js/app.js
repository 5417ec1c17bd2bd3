// The three screens, and the ways between them.
/** @import { Party } from "./play/memory.js" */
/** @import { Host, OpenGame, RulesText } from "./types.js" */
import { ask, connect } from "./api.js";
import { Designer } from "./design/designer.js";
import { byId, onPress } from "./dom.js";
import { boardLabel, gameOf, listEarlier } from "./earlier.js";
import { download } from "./files.js";
import { dismissNotice, showError } from "./notice.js";
import { offerKeptGames } from "./play/kept.js";
import { Lobby } from "./play/lobby.js";
import { isUnderWay } from "./play/memory.js";
import { Table } from "./play/table.js";
import { holdsGame } from "./share/link.js";
import { receive } from "./share/receiving.js";
import { offerToSend } from "./share/sending.js";
import { Stored } from "./storage.js";
import { StoredList } from "./stored-list.js";

const ADDRESSES = { lobby: "#play", table: "#table", design: "#design" };

/** @param {Host} host */
export function run(host) {
  connect(host.send);
  open(host).catch(showError);
}

/** @param {Host} host */
async function open(host) {
  const catalog = await ask("games", undefined);
  const described = async (/** @type {RulesText} */ rules) => ({ rules, ...(await ask("describe", { rules })) });
  const received = new StoredList("received", catalog.blank, () => true);
  const isNew = (/** @type {RulesText} */ rules) => catalog.games.every(({ text }) => text !== rules.text);
  const games = [
    ...catalog.games,
    ...received.entries
      .map(({ value }) => value)
      .filter(isNew)
      .reverse(),
  ];
  const offered = (/** @type {RulesText} */ rules) => {
    const cover = catalog.games.includes(rules) && catalog.covers[rules.name];
    return cover ? { rules, game: cover } : described(rules);
  };
  const results = await Promise.allSettled(games.map(offered));
  const offers = results.flatMap((result) => (result.status === "fulfilled" ? result.value : []));

  // A server that was started with another game than last time should open on that game.
  const featured = catalog.games[catalog.featured ?? -1];
  const lastFeatured = new Stored("featured", "");
  const fresh = featured && featured.text !== lastFeatured.value ? featured : undefined;
  lastFeatured.set(featured?.text ?? "");

  const atTable = new Stored("at-table", false);
  const table = new Table();
  const lobby = new Lobby(offers, fresh, begin);
  const designer = new Designer(offers, fresh, catalog.blank, (offer) => {
    lobby.addDraft(offer);
    askWhoPlays();
  });
  const showKeptGames = offerKeptGames(table, () => goTo("table"));
  const showReceived = listEarlier(byId("received-boards", HTMLDetailsElement), received, {
    isListed: () => true,
    label: ({ name }) => ({ title: name }),
    fullLabel: (rules) => gameOf(rules).then(boardLabel),
    open: async ({ value }) => (lobby.addReceived(await described(value)), lobby.showStart()),
    download: ({ name, text }) => download(name, text),
    onRemoval: async (rules, isRemoved) => (isRemoved ? lobby.drop(rules) : lobby.addReceived(await described(rules))),
  });

  /**
   * @param {OpenGame} opened
   * @param {Party} party
   * @param {boolean} [isReceived]
   */
  function begin(opened, party, isReceived) {
    table.open(opened, party, isReceived);
    goTo("table");
  }

  /**
   * Each screen is a step of the browser's history, so that Back leaves the game and not the site.
   * @param {keyof ADDRESSES} screen
   */
  function goTo(screen) {
    if (location.hash !== ADDRESSES[screen]) history.pushState("visited", "", ADDRESSES[screen]);
    show();
    scrollTo(0, 0);
    if (screen !== "design") ({ table, lobby })[screen].focus();
  }

  function askWhoPlays() {
    goTo("lobby");
    lobby.showStart();
  }

  function show() {
    const wantsTable = location.hash === ADDRESSES.table && table.opened !== null;
    const screen = location.hash === ADDRESSES.design ? "design" : wantsTable ? "table" : "lobby";
    if (screen !== "design" && atTable.value !== wantsTable) atTable.set(wantsTable);
    dismissNotice();
    for (const id of Object.keys(ADDRESSES)) byId(id).hidden = id !== screen;
    byId("to-design").ariaCurrent = screen === "design" ? "page" : null;
    byId("to-play").ariaCurrent = screen === "design" ? null : "page";
    byId("to-play").setAttribute("href", atTable.value ? ADDRESSES.table : ADDRESSES.lobby);
    if (screen === "lobby") for (const list of [showKeptGames, showReceived]) list();
    table.setShown(screen === "table");
    designer.setShown(screen === "design");
  }

  /** The link stays in the address until it has been dealt with, so that a reload asks again. */
  async function openLink() {
    const fragment = location.hash;
    if (!holdsGame(fragment)) return;
    const leave = () => location.hash === fragment && history.replaceState(null, "", ADDRESSES.lobby);
    await receive(fragment, {
      gameInHand: table.opened && isUnderWay(table.games.value) ? table.opened.game.name : undefined,
      hasDraft: designer.holdsWork,
      carryOn: (opened, creatures) => (leave(), begin(opened, { creatures }, true)),
      design: async (rules) => (await designer.receive(rules), leave(), goTo("design")),
      play: (offer) => {
        const rules = lobby.addReceived(offer);
        const known = received.withRemoved.find(({ value }) => value.text === rules.text);
        if (known) received.setRemoved(known, false);
        else if (isNew(rules)) received.begin(rules);
        leave();
        askWhoPlays();
      },
    }).finally(leave);
  }

  offerToSend(host, "draft", async () => ({ rules: await designer.settledRules() }));
  offerToSend(host, "table", async () => {
    const { save } = table.games.value;
    const underWay = isUnderWay(table.games.value) ? { save, creatures: table.creatures } : undefined;
    return { ...(await ask("rules", { save })), underWay };
  });
  onPress(byId("new-game"), () => goTo("lobby"));
  onPress(byId("carry-on"), () => goTo("table"));

  if (fresh) atTable.set(false);
  let failure;
  if (table.games.value.save) await table.reopen(table.games.current).catch((error) => (failure = error));
  if (location.hash !== ADDRESSES.design && !holdsGame(location.hash)) {
    const resumes = atTable.value && table.opened !== null;
    // A tab that opens straight on the game has no lobby behind it yet.
    if (!resumes || location.hash !== ADDRESSES.table || !history.state) {
      history.replaceState(null, "", ADDRESSES.lobby);
      if (resumes) history.pushState("visited", "", ADDRESSES.table);
    }
  }
  addEventListener("hashchange", () => (show(), openLink()));
  show();
  if (failure) showError(failure);
  for (const result of results) if (result.status === "rejected") showError(result.reason);
  await openLink();
}

// The buttons that begin a draft, and those that take it away: as a file, a report or a printed board.
/** @import { Offer } from "../play/lobby.js" */
/** @import { Draft } from "./draft.js" */
/** @import { RulesText } from "../types.js" */
import { ask } from "../api.js";
import { byId, html, onPress } from "../dom.js";
import { download, fileName, onUpload } from "../files.js";
import { titleOf } from "../play/lobby.js";
import { showIfSlow } from "../slow.js";
import { drawSheet, layPaper } from "./paper.js";

/**
 * @param {Draft} draft
 * @param {Offer[]} offers
 * @param {RulesText} blank
 */
export function offerBeginnings(draft, offers, blank) {
  const menu = byId("starting-game", HTMLSelectElement);
  menu.replaceChildren(...offers.map((offer) => html("option", {}, titleOf(offer, offers))));
  menu.selectedIndex = Math.max(
    0,
    offers.findIndex(({ rules }) => rules.name === draft.rules.name),
  );
  onPress(byId("start-from"), () => {
    const offer = offers[menu.selectedIndex];
    if (offer) draft.startFrom(offer.rules);
  });
  onPress(byId("new-board"), () => draft.startFrom(blank));
  onUpload(byId("open-rules"), byId("rules-file", HTMLInputElement), (file) => draft.startFrom(file));
}

/**
 * @param {Draft} draft
 * @param {() => Promise<string>} fileOf the name that the draft is downloaded under
 * @param {() => number} paceOf
 */
export function offerOutputs(draft, fileOf, paceOf) {
  onPress(byId("download-rules"), async () => {
    const { text } = await draft.settled();
    download(await fileOf(), text);
  });
  onPress(byId("download-report"), async () => {
    const rules = await draft.settled();
    const name = fileName((await fileOf()).replace(/\.\w+$/, ""), "-report.html");
    download(name, (await ask("report", { rules })).html);
  });
  onPress(byId("print-board"), async () => {
    await showIfSlow(drawSheet(await draft.settled(), paceOf()));
    layPaper();
    print();
  });
}

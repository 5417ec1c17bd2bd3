// Share, and Download as a page.
/** @import { Host, RulesText } from "../types.js" */
/** @import { Shared } from "./link.js" */
import { ask } from "../api.js";
import { closer, showDialog } from "../dialog.js";
import { byId, html, onPress } from "../dom.js";
import { gameOf } from "../earlier.js";
import { download, fileName } from "../files.js";
import { showIfSlow } from "../slow.js";
import { linkTo } from "./link.js";

/**
 * Wires up the two buttons of one screen.
 * @param {Host} host
 * @param {"table" | "draft"} screen
 * @param {() => Promise<{ rules: RulesText, underWay?: Shared }>} inHand
 */
export function offerToSend(host, screen, inHand) {
  onPress(byId(`share-${screen}`), async () => {
    const { rules, underWay } = await inHand();
    const [fresh, asItStands] = await Promise.all([
      linkTo(host.address, { rules }),
      underWay && linkTo(host.address, underWay),
    ]);
    const isPlayable = screen === "table" || (await gameOf(rules))?.winnable === true;
    await showLink(fresh, asItStands, isPlayable, host.linkNote);
  });

  const { asPage } = host;
  if (!asPage) return;
  byId(`page-of-${screen}`).hidden = false;
  onPress(byId(`page-of-${screen}`), async () => {
    const { rules } = await inHand();
    const { name } = (await ask("describe", { rules })).game;
    download(fileName(name, ".html"), await showIfSlow(asPage(rules, name)));
  });
}

/**
 * @param {string} fresh a link to the rules alone
 * @param {string | undefined} asItStands a link to the game under way
 * @param {boolean} isPlayable
 * @param {string} [note]
 */
function showLink(fresh, asItStands, isPlayable, note = "") {
  const field = html("input", { type: "text", readonly: "", "aria-label": "Link", value: asItStands ?? fresh });
  const status = html("p", { role: "status", class: "aside" }, `The whole game is in the link itself. ${note}`);
  field.addEventListener("focus", () => field.select());

  const withPlayers = html("input", { type: "checkbox", checked: "" });
  const choice = html("label", { class: "switch" }, withPlayers, "With the players, where they stand now");
  choice.hidden = !asItStands;
  withPlayers.addEventListener("change", () => (field.value = (withPlayers.checked && asItStands) || fresh));

  // A page that came over plain HTTP has neither of these, and its link is copied from the field.
  const copy = html("button", { type: "button", class: "go" }, "Copy");
  copy.hidden = !navigator.clipboard;
  onPress(copy, async () => {
    status.textContent = await navigator.clipboard.writeText(field.value).then(
      () => "Copied. Paste it into a message.",
      () => "The browser would not copy it. Select the link and copy it yourself.",
    );
  });
  const send = html("button", { type: "button" }, "Send…");
  send.hidden = !navigator.share;
  // It rejects when the person thinks better of it.
  onPress(send, () => navigator.share({ url: field.value }).catch(() => {}));

  const buttons = html("div", { class: "row centred" }, copy, send, closer("", "Close"));
  const warning = html("p", { class: "stale" }, "This board cannot be played yet. The link will open it in Design.");
  return showDialog("Share this game", ...(isPlayable ? [] : [warning]), field, choice, status, buttons);
}

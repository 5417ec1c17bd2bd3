/** @import { Key } from "../types.js" */
import { ask } from "../api.js";
import { byId, html } from "../dom.js";
import { withCode } from "./problems.js";

const HEADING = /^\s*\[+\s*(\w+)/;
const KEY = /(?:^|[{,])\s*"?(\w+)"?\s*=/g;

/** Once the file is opened: explains the key on the caret's line, and lists them all. */
export function offerKeyHelp() {
  const [file, input] = [byId("file", HTMLDetailsElement), byId("rules-text", HTMLTextAreaElement)];
  /** @type {Key[]} */
  let keys = [];
  const follow = () => {
    const key = keyAt(input.value, input.selectionStart, keys);
    byId("key-help").replaceChildren(
      key ? entry(key) : html("p", { class: "aside" }, "Put the cursor on a line to see what it means."),
    );
  };
  for (const event of ["input", "keyup", "click", "focus"]) input.addEventListener(event, follow);
  file.addEventListener("toggle", async () => {
    if (!file.open || keys.length > 0) return;
    keys = (await ask("keys", undefined)).keys;
    const listed = keys.flatMap((key, place) => {
      const heading = key.section ? `Under ${key.section}` : "At the top of the file";
      return [...(key.section === keys[place - 1]?.section ? [] : [html("h3", {}, heading)]), entry(key)];
    });
    byId("keys").replaceChildren(...listed);
    follow();
  });
}

/** @param {Key} key */
function entry({ key, help, example }) {
  return html("div", {}, html("p", {}, html("strong", {}, key), ": ", ...withCode(help)), html("pre", {}, example));
}

/**
 * The key on the caret's line, or else the heading that the line stands under.
 * @param {string} text
 * @param {number} caret
 * @param {Key[]} keys
 */
function keyAt(text, caret, keys) {
  const before = text.slice(0, caret).split("\n");
  const line = before.pop() + (/.*/.exec(text.slice(caret))?.[0] ?? "");
  const section = HEADING.exec([...before, line].findLast((one) => HEADING.test(one)) ?? "")?.[1] ?? "";
  const find = (/** @type {string} */ under, /** @type {string | undefined} */ name) =>
    keys.find((key) => key.section === under && key.key === name);
  return [...line.matchAll(KEY)].map(([, name]) => find(section, name)).find(Boolean) ?? find("", section);
}

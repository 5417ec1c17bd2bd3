import { html, onPress } from "./dom.js";

/**
 * Shows a dialog until one of its buttons closes it, and gives that button's value: nothing after Escape.
 * @param {string} title
 * @param {...(Node | string)} contents
 * @returns {Promise<string>}
 */
export function showDialog(title, ...contents) {
  const dialog = html("dialog", { class: "card", "aria-label": title }, html("h2", {}, title), ...contents);
  document.querySelector("dialog")?.close();
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => {
      dialog.remove();
      resolve(dialog.returnValue);
    });
  });
}

/**
 * A button that closes its dialog.
 * @param {string} value
 * @param {...(Node | string)} label
 */
export function closer(value, ...label) {
  const button = html("button", { type: "button" }, ...label);
  onPress(button, () => button.closest("dialog")?.close(value));
  return button;
}

// Back leaves a dialog too.
addEventListener("popstate", () => document.querySelector("dialog")?.close());

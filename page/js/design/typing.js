/** @import { Edit } from "../types.js" */
/** @import { Draft } from "./draft.js" */
import { ask } from "../api.js";

/**
 * Follows a field in which a number is typed. Each keystroke edits the draft as it was before that number, so the
 * first digits of one that is refused leave nothing behind.
 * @param {Draft} draft
 * @param {HTMLInputElement} input
 * @returns {(edit: Edit | null, run: string) => Promise<void>} to call at each keystroke, with null for no number
 */
export function followNumber(draft, input) {
  /** The draft before this number, and after its latest keystroke. */
  let texts = { before: "", after: "" };
  let [last, wasDeleting] = ["", false];
  input.addEventListener("blur", () => ((texts = { before: "", after: "" }), (last = "")));

  return async (edit, run) => {
    const { value, validity } = input;
    // A number that someone begins to delete or type over was finished.
    if (!value.startsWith(last) && !wasDeleting && !validity.badInput) texts = { before: "", after: "" };
    [last, wasDeleting] = [value, value !== last && last.startsWith(value)];
    const own = texts;
    let refusal;
    await draft.rewrite(async ({ name, text }) => {
      if (text !== own.after) own.before = text;
      const asked = edit && ask("edit", { rules: { name, text: own.before }, edit });
      const edited = await asked?.catch((error) => void (refusal = error));
      return (own.after = edited?.rules.text ?? own.before);
    }, run);
    input.ariaInvalid = String(!edit || refusal !== undefined);
    if (refusal) throw refusal;
  };
}

// A saved game as a file. A save has no field for creatures, so they go in a comment on the last line of its rules,
// which every version of the terminal reads past and keeps.
/** @import { Memory } from "./memory.js" */
import { ask } from "../api.js";
import { download, fileName } from "../files.js";
import { creatureName, creatureNamed, creaturesFor } from "./creatures.js";

/** The rules are the last field of a save. */
const END_OF_RULES = /\n *\]\s*\}\s*$/;
const COMMENT = /,\s*"# Creatures: ([\w, ]*)"(?=\s*\]\s*\}\s*$)/;

/** @param {Memory} memory */
export function downloadSave({ save, summary, party }) {
  /** @type {{ name: string }[]} */
  const seats = party ? JSON.parse(save).seats : [];
  const creatures = creaturesFor(seats.map((_, seat) => party?.creatures[seat]));
  const followNames = creatures.join() === creaturesFor(seats.map(({ name }) => creatureNamed(name))).join();
  const comment = followNames ? "" : `,\n    "# Creatures: ${creatures.map(creatureName).join(", ")}"`;
  download(
    summary ? fileName(summary.name, "-saved.json") : "saved-game.json",
    save.replace(END_OF_RULES, `${comment}$&`),
  );
}

/**
 * @param {string} text
 * @param {AbortSignal} signal
 */
export async function openSave(text, signal) {
  const opened = await ask("resume", { save: text.replace(COMMENT, "") }, signal);
  const names = COMMENT.exec(text)?.[1]?.split(", ") ?? opened.race.seats.map(({ name }) => name);
  return { opened, creatures: names.map(creatureNamed) };
}

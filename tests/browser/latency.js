// A benchmark, not a test: the time from a keystroke in Design to the frame that shows its board and solved figures.
import assert from "node:assert/strict";
import test from "node:test";
import { dicerace, shows, visit } from "./harness.js";

const EDITS = 21;

/** Runs in the page. Each edit moves the goal, so that the board and every figure change. */
async function timeEdit(longerBy) {
  const [editor, method] = ["rules-text", "method"].map((id) => document.getElementById(id));
  const solved = new Promise((resolve) => {
    new MutationObserver(() => method.textContent === "Solved" && resolve()).observe(method, { childList: true });
  });
  const began = performance.now();
  editor.value = editor.value.replace(/^goal = (\d+)/m, (_, goal) => `goal = ${Number(goal) + longerBy}`);
  editor.dispatchEvent(new Event("input"));
  await solved;
  await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
  return performance.now() - began;
}

for (const { id } of JSON.parse(dicerace("games", "--json")).games) {
  test(id, async (t) => {
    const page = await visit(t, { args: [id], hash: "#design", dice: null });
    await shows(page, "#method", "Solved");
    const times = [];
    for (let edit = 0; edit < EDITS; edit += 1) times.push(await page.evaluate(timeEdit, edit % 2 === 0 ? 1 : -1));
    assert.equal(await page.locator("#faults li").count(), 0);
    times.sort((a, b) => a - b);
    t.diagnostic(`median ${times[EDITS >> 1].toFixed(0)} ms, slowest ${times.at(-1).toFixed(0)} ms`);
  });
}

// A benchmark, not a test: the time from a keystroke in Design to the frame that shows its board and solved figures.
// Usage: npm run latency -- GAME...
import assert from "node:assert/strict";
import test from "node:test";
import { shows, visit, rulesFile } from "./harness.js";

const EDITS = 21;

/** Runs in the page. Each edit moves the goal, so that the board and every figure change. */
async function timeEdit(longerBy) {
  const [editor, method] = ["rules-text", "method"].map((id) => document.getElementById(id));
  const solved = new Promise((resolve) => {
    new MutationObserver(() => method.textContent === "Solved" && resolve()).observe(method, { childList: true });
  });
  const [start, end] = /^goal = (\d+)/dm.exec(editor.value).indices[1];
  editor.focus();
  editor.setSelectionRange(start, end);
  // A person pauses between keys, so the last edit's drawing is not counted against this one.
  await new Promise((resolve) => setTimeout(resolve, 200));
  const began = performance.now();
  document.execCommand("insertText", false, String(Number(editor.value.slice(start, end)) + longerBy));
  await solved;
  await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
  return performance.now() - began;
}

for (const id of process.argv.slice(2)) {
  test(id, async (t) => {
    const page = await visit(t, { args: [id], hash: "#design", dice: null });
    await shows(page, "#method", "Solved");
    await rulesFile(page);
    const times = [];
    for (let edit = 0; edit < EDITS; edit += 1) times.push(await page.evaluate(timeEdit, edit % 2 === 0 ? 1 : -1));
    assert.equal(await page.locator("#faults li").count(), 0);
    times.sort((a, b) => a - b);
    t.diagnostic(`median ${times[EDITS >> 1].toFixed(0)} ms, slowest ${times.at(-1).toFixed(0)} ms`);
  });
}

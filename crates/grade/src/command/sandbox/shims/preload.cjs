// Has Math.random take its numbers from the grader, and runs timers without waiting. Node loads this first.
const crypto = require("crypto");
const fs = require("fs");
const timers = require("timers");

const WORD = 2 ** 31;
const terminal = fs.openSync(String(process.env.DICERACE_TERMINAL), "w");
const replies = fs.openSync(String(process.env.DICERACE_DRAWS), "r");

/** @param {number} count */
function draw(count) {
  const frames = String(new Error().stack).split("\n").slice(3, 7);
  const callers = frames.map((frame) => frame.replace(/.*[/\\]|[^!-~]/g, ""));
  fs.writeSync(terminal, `\x1e${count} ${callers.join(" ")}\x1f`);
  const reply = Buffer.alloc(4);
  fs.readSync(replies, reply, 0, 4, null);
  return reply.readUInt32LE(0);
}

/** @typedef {{ due: number, run: () => void, ref: () => Timer, unref: () => Timer }} Timer */
/** @type {Timer[]} */
let pending = [];
let now = 0;

/** @type {(run: () => void, delay: number, repeats: boolean) => Timer} */
function schedule(run, delay, repeats) {
  /** @type {Timer} */
  const timer = { due: now, run, ref: () => timer, unref: () => (cancel(timer), timer) };
  const add = () => {
    timer.due = now + (Number(delay) || 1);
    pending.push(timer);
    timers.setImmediate(runEarliest);
  };
  if (repeats) timer.run = () => (add(), run());
  add();
  return timer;
}

function runEarliest() {
  const timer = pending.sort((a, b) => a.due - b.due).shift();
  if (!timer) return;
  now = timer.due;
  timer.run();
}

/** @param {Timer} timer */
function cancel(timer) {
  pending = pending.filter((other) => other !== timer);
}

/** @type {(repeats: boolean) => (run: Function, delay: number, ...values: unknown[]) => Timer} */
const starter = (repeats) => (run, delay, ...values) => schedule(() => run(...values), delay, repeats);
/** @type {(delay: number, value?: unknown) => Promise<unknown>} */
const pause = (delay, value) => new Promise((resolve) => schedule(() => resolve(value), delay, false));
/** @type {(low: number, high?: number) => number} */
const randomInt = (low, high) => (high === undefined ? draw(low) : low + draw(high - low));

Math.random = () => (draw(WORD) + 0.5) / WORD;
Object.assign(crypto, { randomInt });
Object.assign(Atomics, { wait: () => "timed-out" });
Object.assign(globalThis, {
  setTimeout: Object.assign(starter(false), { [require("util").promisify.custom]: pause }),
  setInterval: starter(true),
  clearTimeout: cancel,
  clearInterval: cancel,
});
if (require("module").builtinModules.includes("timers/promises")) {
  Object.assign(require("timers/promises"), { setTimeout: pause });
}

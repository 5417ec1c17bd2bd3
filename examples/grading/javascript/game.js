// The dialogue of Hundred, for Node.
/* global console, process */
import { createInterface } from "readline";

import { move, roll } from "./utils.js";

async function play() {
  const lines = createInterface({ input: process.stdin, terminal: false })[Symbol.asyncIterator]();
  let position = 0;
  while (position !== 100) {
    console.log(`You are now at position ${position}`);
    console.log("What do you want to do?\n0 to exit\n1 to move 1 space,\n2 to roll");
    const choice = Number((await lines.next()).value);
    if (!choice) break;
    const movement = choice === 1 ? 1 : roll() + roll();
    const next = move(position, movement);
    if (choice !== 1) console.log(`You rolled ${movement} and moved ${next - position} spaces`);
    position = next;
  }
  if (position === 100) console.log("You won");
  console.log("Bye");
  process.exit(0);
}

play();

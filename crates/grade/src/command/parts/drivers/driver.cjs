// Calls a module's exports, or those of OWNER in it, as the grader asks, and answers each request with one line.
const fs = require("fs");
const path = require("path");
const url = require("url");

/** @param {string} line */
const tell = (line) => fs.writeSync(1, `\n@dicerace@${line.replace(/[\r\n]/g, " ")}\n`);

/** @returns {Promise<Map<string, Function>>} */
async function load() {
  const loaded = await import(url.pathToFileURL(path.join(__dirname, "MODULE")).href);
  const found = new Map();
  for (const holder of [loaded, loaded.default, loaded.OWNER, loaded.default?.OWNER].filter(Boolean)) {
    for (const name of Object.getOwnPropertyNames(holder)) {
      const { value } = Object.getOwnPropertyDescriptor(holder, name) ?? {};
      if (typeof value === "function") found.set(name, value.bind(holder));
    }
  }
  return found;
}

/** @param {string[]} words */
async function answer([verb, name, ...numbers]) {
  const functions = await load();
  if (verb === "call") return JSON.stringify(await functions.get(name)?.(...numbers.map(Number)));
  // A function takes any number of arguments.
  for (const own of functions.keys()) [0, 2].forEach((count) => tell(`+function|${own}|${count}|n|${own}`));
  return "";
}

(async () => {
  const buffer = Buffer.alloc(4096);
  for (let length; (length = fs.readSync(0, buffer)) > 0; ) {
    const request = buffer.toString("utf8", 0, length).trim();
    if (!request.includes(" ")) continue;
    tell(await answer(request.split(" ")).then((result) => `=${result}`, (error) => `!${error}`));
  }
})();

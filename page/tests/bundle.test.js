// The bundler of the site, with no engine in it.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { cpSync, mkdtempSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import test from "node:test";

test("a checkout with CRLF line endings gives the same page, styles and all", (t) => {
  const copy = mkdtempSync(join(tmpdir(), "dicerace-"));
  t.after(() => rmSync(copy, { recursive: true }));
  for (const part of ["package.json", "page", "packaging", "crates/studio/src/render/picture/templates"]) {
    cpSync(part, join(copy, part), { recursive: true });
  }
  const paths = readdirSync(copy, { recursive: true }).filter((path) => /\.(js|css|html|svg)$/.test(path));
  symlinkSync(resolve("node_modules"), join(copy, "node_modules"), "junction");
  for (const name of ["engine.wasm", "licences.txt"]) writeFileSync(join(copy, name), "");

  const [plain, windows] = ["\n", "\r\n"].map((ending) => {
    for (const path of paths.map((name) => join(copy, name))) {
      writeFileSync(path, readFileSync(path, "utf8").replace(/\r?\n/g, ending));
    }
    execFileSync(process.execPath, ["packaging/bundle.js", "engine.wasm", "."], { cwd: copy });
    return readFileSync(join(copy, "index.html"), "utf8");
  });
  assert.match(windows, /<style>[^]*\.lobby\{[^]*\.board \.road\{/);
  assert.ok(windows === plain && !windows.includes('rel="stylesheet"'));
});

// The second half of `packaging/site`: writes the page, with its scripts and styles inside it, and all that it needs.
// Usage: node packaging/bundle.js ENGINE.wasm DIR, where DIR already has licences.txt
import { createHash } from "node:crypto";
import { readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";
import { initWasm, Resvg } from "@resvg/resvg-wasm";
import { buildSync, transformSync } from "esbuild";

const MAX_COMPRESSED_BYTES = 1_500_000;

const [enginePath, site] = process.argv.slice(2);
const source = (path) => fileURLToPath(new URL(path, import.meta.url));
// A checkout on Windows may have other line endings.
const text = (path) => readFileSync(source(path), "utf8").replaceAll("\r\n", "\n");
const hash = (...parts) => parts.reduce((sum, part) => sum.update(part), createHash("sha256"));

/** `dicerace serve` has the drawings' styles at the page's addresses too. */
function styleSheet(name) {
  return text(`../${name.startsWith("picture") ? "crates/studio/src/render/picture/templates" : "page/css"}/${name}`);
}

/** The icon with the margin that a home screen may cut away. */
function paddedIcon(icon, width) {
  const padded = icon.replace(/viewBox="[^"]*"/, 'viewBox="-70 -70 140 140"');
  return new Resvg(padded, { fitTo: { mode: "width", value: width }, background: "#bfe7ff" }).render().asPng();
}

function page(icon, engineName) {
  const served = text("../page/index.html");
  const sheets = /^ *<link rel="stylesheet" href="css\/(.*)">\n/gm;
  const css = [...served.matchAll(sheets)].map(([, name]) => styleSheet(name)).join("\n");
  const style = transformSync(css, { loader: "css", minify: true }).code;
  const options = { entryPoints: [source("static/main.js")], bundle: true, minify: true, format: "esm", write: false };
  const script = buildSync(options).outputFiles[0].text;
  const allowed = (inline) => `'sha256-${hash(inline).digest("base64")}'`;
  const policy = [
    "default-src 'none'",
    `script-src ${allowed(script)} 'wasm-unsafe-eval'`,
    `style-src ${allowed(style)}`,
    "worker-src 'self' blob:",
    "img-src 'self' data:",
    "connect-src 'self'",
    "manifest-src 'self'",
    "base-uri 'none'",
    "form-action 'none'",
  ];
  const head = [
    `<meta http-equiv="Content-Security-Policy" content="${policy.join("; ")}">`,
    `<link data-site-only id="engine" rel="preload" as="fetch" crossorigin href="${engineName}">`,
    '<link data-site-only rel="manifest" href="manifest.webmanifest">',
    '<link data-site-only rel="apple-touch-icon" href="icon-192.png">',
    '<link data-site-only rel="license" href="licences.txt">',
    `<style>${style}</style>`,
    `<script type="module">${script}</script>`,
  ];
  return served
    .replace(sheets, "")
    .replaceAll('"icon.svg"', `"data:image/svg+xml,${encodeURIComponent(icon)}"`)
    .replace(/<script .*<\/script>/, () => head.join("\n  "));
}

await initWasm(readFileSync(fileURLToPath(import.meta.resolve("@resvg/resvg-wasm/index_bg.wasm"))));
const [icon, engine, keeper] = [text("../page/icon.svg"), readFileSync(enginePath), text("static/service-worker.js")];
const files = {
  "manifest.webmanifest": text("static/manifest.webmanifest"),
  "icon-192.png": paddedIcon(icon, 192),
  "icon-512.png": paddedIcon(icon, 512),
  "licences.txt": readFileSync(join(site, "licences.txt")),
};
const version = hash(engine, keeper, page(icon, ""), ...Object.values(files))
  .digest("hex")
  .slice(0, 16);
const engineName = `engine-${version}.wasm`;
Object.assign(files, { [engineName]: engine, "index.html": page(icon, engineName) });
const define = { VERSION: JSON.stringify(version), FILES: JSON.stringify(Object.keys(files)) };
files["service-worker.js"] = transformSync(keeper, { define }).code;

for (const name of readdirSync(site)) if (/^engine-[0-9a-f]{16}\.wasm$/.test(name)) rmSync(join(site, name));
for (const [name, contents] of Object.entries(files)) writeFileSync(join(site, name), contents);

const size = Object.values(files).reduce((sum, contents) => sum + gzipSync(contents).length, 0);
console.log(`${site}: ${Math.ceil(size / 1000)} kB with gzip`);
if (size > MAX_COMPRESSED_BYTES) throw new Error(`the site is over its limit of ${MAX_COMPRESSED_BYTES / 1000} kB`);

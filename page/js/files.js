import { html, onPress } from "./dom.js";
import { showError } from "./notice.js";

/** The most that the server takes in one request. */
const MAX_MEBIBYTES = 4;
const MAX_STEM_LENGTH = 50;
/** Bytes in the shape of one character of UTF-8, or else any one byte beyond ASCII. */
const SEQUENCES = /[\xc2-\xdf][\x80-\xbf]|[\xe0-\xef][\x80-\xbf]{2}|[\xf0-\xf4][\x80-\xbf]{3}|[\x80-\xff]/g;

/**
 * @param {string} name
 * @param {string} text
 */
export function download(name, text) {
  const address = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  html("a", { href: address, download: name }).click();
  // The browser reads the address after the click has returned.
  setTimeout(() => URL.revokeObjectURL(address), 60_000);
}

/**
 * A name that every system takes, made from a title.
 * @param {string} title
 * @param {string} ending
 */
export function fileName(title, ending) {
  const words = title.toLowerCase().match(/[\p{L}\p{M}\p{N}]+/gu) ?? ["game"];
  return [...words.join("-")].slice(0, MAX_STEM_LENGTH).join("") + ending;
}

/**
 * Makes `button` ask for a file, and hands its name and text to `use`.
 * @param {HTMLElement} button
 * @param {HTMLInputElement} input
 * @param {(file: { name: string, text: string }) => unknown} use
 */
export function onUpload(button, input, use) {
  onPress(button, () => input.click());
  input.addEventListener("change", async () => {
    const file = input.files?.[0];
    // Otherwise choosing the same file again would do nothing.
    input.value = "";
    if (!file) return;
    if (file.size > MAX_MEBIBYTES * 2 ** 20) {
      showError(`The file ${file.name} is over the limit of ${MAX_MEBIBYTES} MiB.`);
      return;
    }
    const { text, readAs } = decoded(new Uint8Array(await file.arrayBuffer()));
    await use({ name: file.name, text });
    if (readAs) showError(`The file ${file.name} is not UTF-8, so ${readAs}.`);
  });
}

/**
 * UTF-16 after its byte order mark. Otherwise UTF-8, in which any byte that is not valid is read as Windows-1252.
 * @param {Uint8Array} bytes
 * @returns {{ text: string, readAs?: string }}
 */
function decoded(bytes) {
  const wide = { "255,254": "utf-16le", "254,255": "utf-16be" }[bytes.subarray(0, 2).join()];
  if (wide) return { text: new TextDecoder(wide).decode(bytes), readAs: "it was read as UTF-16" };
  const [utf8, windows] = [new TextDecoder("utf-8", { ignoreBOM: true }), new TextDecoder("windows-1252")];
  let readAs;
  const binary = Array.from(bytes, (byte) => String.fromCharCode(byte)).join("");
  const text = binary.replace(SEQUENCES, ({ length }, at) => {
    const sequence = bytes.subarray(at, at + length);
    const read = utf8.decode(sequence);
    if (length > 1 && [...read].length === 1) return read;
    readAs = "some of its letters were read as Windows-1252";
    return windows.decode(sequence);
  });
  return { text: text.replace(/^\ufeff/, ""), readAs };
}

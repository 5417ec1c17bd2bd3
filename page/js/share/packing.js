// Bytes made small, and fit to stand in an address or a page.

/** @param {Blob} blob */
export async function gzipped(blob) {
  return new Uint8Array(await new Response(blob.stream().pipeThrough(new CompressionStream("gzip"))).arrayBuffer());
}

/**
 * Null as soon as there is more than `most`. Rejects if the checksum is wrong.
 * @param {Uint8Array<ArrayBuffer>} bytes
 * @param {number} most
 */
export async function gunzipped(bytes, most) {
  const reader = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip")).getReader();
  const parts = [];
  for (let size = 0; size <= most;) {
    const { done, value } = await reader.read();
    if (done) return new Blob(parts).arrayBuffer();
    parts.push(value);
    size += value.length;
  }
  reader.cancel().catch(() => {});
  return null;
}

/** @param {Uint8Array} bytes */
export function base64(bytes) {
  return btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
}

/** @param {string} text */
export function fromBase64(text) {
  return Uint8Array.from(atob(text), (character) => character.charCodeAt(0));
}

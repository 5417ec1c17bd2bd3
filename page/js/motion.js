const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");

export function wantsStillness() {
  return reducedMotion.matches;
}

/**
 * @param {number} milliseconds
 * @param {AbortSignal} signal
 */
export async function wait(milliseconds, signal) {
  await new Promise((resolve) => setTimeout(resolve, milliseconds));
  signal.throwIfAborted();
}

/**
 * Calls `draw` on each frame with the share done, ending on 1. With reduced motion there is only that last call.
 * @param {number} milliseconds
 * @param {AbortSignal} signal
 * @param {(share: number) => void} draw
 */
export async function animate(milliseconds, signal, draw) {
  const began = performance.now();
  while (!wantsStillness()) {
    await new Promise(requestAnimationFrame);
    signal.throwIfAborted();
    const share = (performance.now() - began) / milliseconds;
    if (share >= 1) break;
    draw(share);
  }
  draw(1);
}

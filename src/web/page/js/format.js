/** @param {string} text */
export function capitalised(text) {
  return text.replace(/^./u, (first) => first.toUpperCase());
}

/**
 * One decimal where that means something, and powers of ten where digits would not fit.
 * @param {number} value
 */
export function amount(value) {
  if (value >= 1e12) return value.toExponential(2);
  const decimals = value < 1000 ? 1 : 0;
  return value.toLocaleString("en", { minimumFractionDigits: decimals, maximumFractionDigits: decimals });
}

/**
 * A whole percentage that never rounds a possibility to 0 or a doubt to 100.
 * @param {number} chance
 */
export function percent(chance) {
  const CERTAIN = 1e-9;
  if (chance > 0 && chance < 0.005) return "<1%";
  if (chance < 1 - CERTAIN && chance >= 0.995) return ">99%";
  return `${Math.round(chance * 100)}%`;
}

/**
 * @param {number} count
 * @param {string} noun
 */
export function counted(count, noun) {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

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
 * A percentage that never rounds a possibility to 0 or a doubt to 100.
 * @param {number} chance
 * @param {number} [decimals]
 */
export function percent(chance, decimals = 0) {
  const CERTAIN = 1e-9;
  const [points, least] = [chance * 100, 10 ** -decimals];
  if (chance > 0 && points < least / 2) return `<${least.toFixed(decimals)}%`;
  if (chance < 1 - CERTAIN && points >= 100 - least / 2) return `>${(100 - least).toFixed(decimals)}%`;
  return `${points.toFixed(decimals)}%`;
}

/**
 * @param {number} count
 * @param {string} noun
 */
export function counted(count, noun) {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

const ORDINALS = new Intl.PluralRules("en", { type: "ordinal" });

/** @param {number} place */
export function ordinal(place) {
  /** @type {Record<string, string>} */
  const endings = { one: "st", two: "nd", few: "rd" };
  return place + (endings[ORDINALS.select(place)] ?? "th");
}

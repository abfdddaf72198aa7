// The ways to read digits that were pressed for several players with no Next between them.

/**
 * Every way to part the digits into so many numbers. No number is above `most`, or starts with a needless 0.
 * @param {string} digits @param {number} numbers @param {number} most
 * @returns {string[][]} Those whose first numbers are longest come first.
 */
export function splits(digits, numbers, most) {
  if (!numbers) return digits ? [] : [[]];
  const found = [];
  for (let length = Math.min(digits.length, String(most).length); length > 0; length -= 1) {
    const first = digits.slice(0, length);
    if (Number(first) > most || String(Number(first)) !== first) continue;
    found.push(...splits(digits.slice(length), numbers - 1, most).map((rest) => [first, ...rest]));
  }
  return found;
}

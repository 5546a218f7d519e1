// Describes and compares pictures, given as RGBA values from 0 to 1.

/** One step of an 8-bit colour. */
const VISIBLE = 1 / 255;

/** Counts 8-bit colours, so that a blank picture shows. */
export function describe(picture) {
  const colours = new Set();
  const level = (at) => Math.round(Math.min(Math.max(picture[at], 0), 1) * 255);
  for (let at = 0; at < picture.length; at += 4) {
    colours.add((level(at) << 16) | (level(at + 1) << 8) | level(at + 2));
  }
  return { colours: colours.size, nans: picture.filter(Number.isNaN).length / picture.length };
}

/** The largest difference, and the share of values that visibly differ. A screen shows NaN as 0. */
export function compare(before, after) {
  let [largest, visible] = [0, 0];
  for (let at = 0; at < before.length; at++) {
    const difference = Math.abs((before[at] || 0) - (after[at] || 0)) || 0;
    largest = Math.max(largest, difference);
    if (difference > VISIBLE * 1.5) visible++;
  }
  return { largest, visible: visible / before.length };
}

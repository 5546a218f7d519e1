// What the two ways to draw have in common.

/**
 * @typedef {object} Drawing A compiled shader.
 * @property {(width: number, height: number) => Promise<ImageData>} draw
 * @property {() => void} free
 * @typedef {(code: string) => Promise<Drawing>} Compile Rejects with the browser's own complaint.
 */

/**
 * Makes every pixel opaque, so that the page's colour never passes for the shader's.
 * @param {Uint8ClampedArray<ArrayBuffer>} pixels RGBA, from the bottom row up.
 * @param {number} width
 */
export function toImage(pixels, width) {
  const row = 4 * width;
  const image = new ImageData(width, pixels.length / row);
  for (let at = 0; at < pixels.length; at += row) {
    image.data.set(pixels.subarray(at, at + row), pixels.length - row - at);
  }
  for (let at = 3; at < pixels.length; at += 4) image.data[at] = 255;
  return image;
}

/**
 * The share of pixels in which an eye could tell two pictures apart.
 * @type {(a: ImageData, b: ImageData) => number}
 */
export function difference({ data: a }, { data: b }) {
  const isApart = (/** @type {number} */ at) => Math.abs(a[at] - b[at]) > 8;
  let apart = 0;
  for (let at = 0; at < a.length; at += 4) {
    if (isApart(at) || isApart(at + 1) || isApart(at + 2)) apart++;
  }
  return apart / (a.length / 4);
}

// The picture that effects and materials read.

export const TEXTURE_SIZE = [256, 224];

/**
 * RGBA bytes, like a frame of a game: tiles of flat colour, some of them black or white, over
 * gradients with fine detail. `alphaAt` maps a position across the picture, from 0 to 1, to alpha.
 */
export function testTexture(alphaAt = () => 1) {
  const [width, height] = TEXTURE_SIZE;
  const bytes = new Uint8Array(width * height * 4);
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++) {
      const tile = ((x >> 4) * 7 + (y >> 4) * 13) % 24;
      const flat = [1, 2, 4].map((bit) => (tile & bit ? 255 : 0));
      const gradient = [x, y + 16, 64 + ((x ^ y) & 15) * 10];
      bytes.set([...(tile < 8 ? flat : gradient), 255 * alphaAt(x / width)], (y * width + x) * 4);
    }
  }
  return bytes;
}

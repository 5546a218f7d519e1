// Bytes as text that gzips nearly as well as they do. Base64 hides their repeats, and costs a third more.
// Each of the commonest bytes is one character, and any other is two.

/** No bundler escapes these, and none can end a string or a script element. */
const ALPHABET =
  ' !#%&()*+,-.0123456789:;=>?@ABCDEFGHIJKLMNOPQRSTUVWXYZ[]^_abcdefghijklmnopqrstuvwxyz{|';

/** The first character of two, and the one after it, which are above all of the alphabet. */
const FIRST_ESCAPE = 0x7d;

/** @param {number} rank A byte's place, from the commonest. */
function spell(rank) {
  const page = Math.floor(rank / ALPHABET.length);
  const prefix = page === 0 ? '' : String.fromCharCode(FIRST_ESCAPE + page - 1);
  return prefix + ALPHABET[rank % ALPHABET.length];
}

/** @param {Uint8Array} bytes */
export function encode(bytes) {
  const counts = Array(256).fill(0);
  for (const byte of bytes) counts[byte]++;
  const order = [...counts.keys()].sort((a, b) => counts[b] - counts[a]);
  const spellings = counts.map((_, byte) => spell(order.indexOf(byte)));
  return { order, text: Array.from(bytes, (byte) => spellings[byte]).join('') };
}

/** @param {ReturnType<typeof encode>} encoded */
export function decode({ order, text }) {
  // By a spelling's last character, and 128 further on for each page.
  const table = new Uint8Array(3 * 128);
  order.forEach((byte, rank) => {
    const page = Math.floor(rank / ALPHABET.length);
    table[128 * page + ALPHABET.charCodeAt(rank % ALPHABET.length)] = byte;
  });
  const bytes = new Uint8Array(text.length);
  let length = 0;
  for (let at = 0; at < text.length; at++) {
    let code = text.charCodeAt(at);
    if (code >= FIRST_ESCAPE) code = 128 * (code - FIRST_ESCAPE + 1) + text.charCodeAt(++at);
    bytes[length++] = table[code];
  }
  return bytes.subarray(0, length);
}

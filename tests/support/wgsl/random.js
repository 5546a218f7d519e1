// Seeded shaders for property tests. `rng` is from tests/judge/native/inputs.js.

const pick = (rng, items) => items[rng.whole(0, items.length - 1)];

/** Drops, repeats or replaces a token or two. Like for like is the most likely to parse. */
export function damaged(source, rng) {
  const tokens = source.match(/[\p{L}\w]+\s*|.\s*/gsu);
  const kind = (token) => [/^\d/, /^\p{L}/u, /^[-+*%]/].findIndex((it) => it.test(token));
  for (let count = rng.whole(1, 2); count > 0; count--) {
    const at = rng.whole(0, tokens.length - 1);
    const alike = pick(
      rng,
      tokens.filter((token) => kind(token) === kind(tokens[at])),
    );
    tokens[at] = pick(rng, ['', pick(rng, tokens) + tokens[at], alike, alike, alike, alike]);
  }
  return tokens.join('');
}

/**
 * A body for `shaderOf` with remainders in every position. It works on small whole numbers and
 * never divides by zero, so that the built-ins are exact too.
 */
export function randomBody(rng) {
  const gap = () => pick(rng, ['', ' ', ' ', '\n', ' /* % ( */ ']);
  const index = (depth) => pick(rng, ['1', 'next() & 1', `u32(abs(${value(depth - 1)})) & 1`]);
  const divisor = (depth) => pick(rng, ['three', '7', '5.0', `(1 + abs(${value(depth - 1)}))`]);
  const place = (depth) => pick(rng, ['s', 'v.y', '(*p).x', `a[${index(depth)}]`]);
  function value(depth) {
    if (depth <= 0) return pick(rng, ['big', 'three', 's', 'v.x']);
    const [left, rest] = [value(depth - 1), `${gap()}%${gap()}${divisor(depth)}`];
    return pick(rng, [
      `${left}${rest}`,
      `(${left} + ${place(depth)})${rest}`,
      `${left} - 3 * ${place(depth)}${rest}`,
      `(vec2(${left}, 11)${rest}).x`,
      `(${left} + (-big % vec2(three, 7)).y)`,
      `sign(asinh(${left}))`,
    ]);
  }
  const statement = () => {
    const remainder = `${pick(rng, ['v', place(2), place(2)])}${gap()}%=${gap()}${divisor(2)}`;
    const sum = `${place(2)} += ${value(3)};`;
    return pick(rng, [sum, `${remainder};`, `for (${remainder};;) { ${sum} break; }`]);
  };
  return `var s = big; var v = vec2(big, 17); var a = array(29, big); let p = &v;
    ${Array.from({ length: 5 }, statement).join('\n')}
    out = s + 3 * v.x + 5 * v.y + 7 * a[0] + 11 * a[1] + 13 * f32(calls);`;
}

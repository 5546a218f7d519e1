/** A seeded function that picks one of its choices. */
export function picker(seed) {
  let state = seed;
  return (choices) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return choices[(state >>> 12) % choices.length];
  };
}

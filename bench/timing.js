// What every benchmark measures with.

export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

/** In milliseconds. */
export function timed(work) {
  const start = performance.now();
  work();
  return performance.now() - start;
}

// What the benchmarks of real shaders share on their command lines.

export const MODES = ['precise', 'fast'];

export function listOf(text, allowed) {
  const names = text.split(',');
  const unknown = names.find((name) => !allowed.includes(name));
  if (unknown !== undefined) throw new Error(`${unknown} is not one of ${allowed.join(', ')}`);
  return names;
}

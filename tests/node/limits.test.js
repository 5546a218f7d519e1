// Input past a limit is refused, where an engine has little memory to do it in.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { outputOf } from '../support/command.js';

const MEMORY_CAP = `--wasm-max-mem-pages=${(256 << 20) / 65536}`;
const CASES = new URL('../support/oversized.js', import.meta.url);

/** Runs a table's cases in a process of their own, and gives how each ends. */
function outcomes(entry, table) {
  const script = `
    import { lower } from '${entry}';
    import { ${table} } from '${CASES}';
    for (const [make] of ${table}) {
      try {
        lower(make(), { target: 'vulkan' });
        console.log('accepted');
      } catch ({ code, message }) {
        console.log(code, message);
      }
    }`;
  const flags = [MEMORY_CAP, '--input-type=module'];
  return outputOf(process.execPath, flags, { input: script }).trimEnd().split('\n');
}

for (const [entry, table] of [
  ['lowerkit', 'LLVM'],
  ['lowerkit', 'SPIRV'],
  ['lowerkit/wgsl', 'WGSL'],
]) {
  test(`${table} at or past each limit`, async () => {
    const found = outcomes(entry, table);
    for (const [index, [make, wanted]] of (await import(CASES))[table].entries()) {
      const pattern = wanted ? new RegExp(`^limit .*${wanted}`) : /^accepted$/;
      assert.match(found[index], pattern, `${make}: ${found[index]}`);
    }
  });
}
